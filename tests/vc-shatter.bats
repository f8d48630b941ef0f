load helpers

# count CLASS 'x y / 0 0': the labelings of those points, and whether they are shattered.
count() {
	table "$2" | vc-shatter --class "$1" | awk 'NR == 2 { print $4, $6 }'
}

# scattered N D: N points with no pattern.
scattered() {
	awk -v n="$1" -v d="$2" 'BEGIN {
		for (j = 1; j <= d; j++) printf "x%d%s", j, j < d ? "\t" : "\n"
		for (i = s = 1; i <= n * d; i++) printf "%.4f%s", (s = s * 16807 % 2147483647) / 2^30 - 1, i % d ? "\t" : "\n"
	}'
}

@test "lines shatter three points in the plane, but not three on a line and never four" {
	[ "$(count plane 'x y / 0 0 / 1 0 / 0 1')" = '8 yes' ]
	[ "$(count plane 'x y / 0 0 / 1 1 / 2 2')" = '6 no' ]
	[ "$(vc-shatter --class plane -d 2 --growth 4 | cut -f 4,6 | tail -n 1)" = $'14\texact' ]
	refuses 1 'the VC dimension is 3' vc-shatter --class plane -d 2 --witness -n 4
}

@test "conics shatter six points, but not six on a circle" {
	[ "$(vc-shatter --class poly:2 -d 2 --witness | vc-shatter --class poly:2 | tail -n 1)" = $'poly:2\t6\t2\t64\t64\tyes' ]
	[ "$(count poly:2 'x y / 1 0 / 0 1 / -1 0 / 0.6 0.8 / 0.8 -0.6 / -0.28 0.96')" = '62 no' ]
}

@test "a sine shatters twenty points with one parameter" {
	[ "$(vc-shatter --class sine --witness -n 20 | vc-shatter --class sine | tail -n 1)" = $'sine\t20\t1\t1048576\t1048576\tyes' ]
	[ "$(vc-shatter --class sine --witness -n 200 | vc-shatter --class sine | field shattered)" = yes ]
	[ "$(count sine 'x / 1 / 2 / 3 / 4' | cut -d ' ' -f 2)" = no ]
}

@test "stumps in 14 dimensions have VC dimension 6, not 15" {
	same "$(vc-shatter --class stump -d 14 --dim)" "$(table 'class d vc kind / stump 14 6 exact')"
}

@test "decimals are taken as written, not as doubles" {
	[ "$(count plane 'x y / 0.1 0.3 / 0.2 0.6 / 0.3 0.9')" = '6 no' ]
	[ "$(count plane 'x y / 1e-1 .30 / +0.2 6E-1 / 0.3 0.90000000000000000000000001')" = '8 yes' ]
	[ "$(count threshold 'x / 1 / 1.00000000000000000000000001')" = '4 yes' ]
	[ "$(count threshold 'x / -0 / 0e5')" = '2 no' ]
}

@test "every row of the reference table is matched" {
	[ -f "$SHARED/reference/shatter.tsv" ] || skip "no reference values; set VCKIT_SHARED"
	need_plain_build
	local rows=0
	while IFS=$'\t' read -r class d k n quantity value _ points; do
		case $class in
		class | *-one) continue ;;
		threshold-both) class=threshold ;;
		hyperplane) class=plane ;;
		polynomial) class=poly:$k ;;
		tree) class=tree:$k ;;
		esac
		case $quantity in
		vc) vc-shatter --class "$class" -d "$d" --dim ;;
		growth) vc-shatter --class "$class" -d "$d" --growth "$n" ;;
		labelings) tr ' ,' '\n\t' <<<"$points" | vc-shatter --class "$class" --no-header ;;
		esac >got.tsv </dev/null
		cat got.tsv
		[ "$(field "$quantity" got.tsv)" = "$value" ]
		[ "$(field kind got.tsv)" != upper ]
		rows=$((rows + 1))
	done <"$SHARED/reference/shatter.tsv"
	holds "$rows" '>' 50
}

@test "the constructed set is shattered, and as large as the dimension" {
	for case in threshold:1 interval:1 stump:{2,3,4,5,10,18,35,63,231} rectangle:{3,40} ball:5 plane:60 poly:3:3 tree:0:2 tree:5:1 tree:2:2; do
		class=${case%:*} d=${case##*:}
		vc-shatter --class "$class" -d "$d" --witness | vc-shatter --class "$class" | tee got.tsv
		[ "$(field shattered got.tsv)" = yes ]
		same "$(field n got.tsv)" "$(vc-shatter --class "$class" -d "$d" --dim | field vc)"
	done
	for case in 2:3:7 3:3:8 4:2:7 3:5:10 2:2:1; do
		IFS=: read -r k d n <<<"$case"
		[ "$(vc-shatter --class "tree:$k" -d "$d" --witness -n "$n" | vc-shatter --class "tree:$k" | cut -f 2,6 | tail -n 1)" = "$n"$'\tyes' ]
	done
}

@test "each witness, run by awk, gives its labeling" {
	scattered 7 2 >plane.tsv
	scattered 6 1 >line.tsv
	vc-shatter --class sine --witness -n 8 >halves.tsv
	for case in {stump,tree:3,rectangle,ball,plane,poly:2}/plane {threshold,interval,sine}/line sine/halves; do
		vc-shatter --class "${case%/*}" --labelings "${case#*/}.tsv" >list.tsv
		awk '
			BEGIN { print "NR > 1 { pi = atan2(0, -1); x1 = $1 + 0; x2 = $2 + 0" }
			$2 == "yes" { printf "got[%d] = got[%d] ((%s) ? \"+\" : \"-\")\n", NR, NR, $3 }
			END { print "} END { for (i = 1; i <= " NR "; i++) if (i in got) print got[i] }" }
		' list.tsv >rules.awk
		awk -f rules.awk "${case#*/}.tsv" >got.txt
		awk '$2 == "yes" { print $1 }' list.tsv | cmp - got.txt
		holds "$(wc -l <got.txt)" == "$(vc-shatter --class "${case%/*}" "${case#*/}.tsv" | field labelings)"
	done
}

@test "points in general position attain the growth function" {
	scattered 30 3 >points.tsv
	for class in plane ball; do
		holds "$(vc-shatter --class $class points.tsv | field labelings)" == "$(vc-shatter --class $class -d 3 --growth 30 | field growth)"
	done
}

@test "growth is written in full, and a mere bound is marked" {
	[ "$(vc-shatter --class plane -d 3 --growth 1000000000 | field growth)" = 333333332333333336000000000 ]
	vc-shatter --class sine --growth 100,100000 >sine.tsv
	[ "$(field growth sine.tsv | paste -s)" = $'1267650600228229401496703205376\tNA' ]
	near "$(field log_growth sine.tsv | tail -n 1)" 69314.718056 1e-9
	[ "$(vc-shatter --class rectangle -d 2 --growth 4,50 | field kind | paste -s)" = $'exact\tupper' ]
	[ "$(vc-shatter --class tree:5 -d 4 --dim | field kind)" = upper ]
}

@test "a sine whose period is too long to search is undecided" {
	need_plain_build
	[ "$(count sine 'x / 1e-12 / 1 / 1.1')" = 'NA undecided' ]
}

@test "a request that is too large is refused with the limit" {
	scattered 100 10 >many.tsv
	for class in plane ball poly:2 rectangle tree:3; do
		refuses 1 'too many labelings*limit' vc-shatter --class $class many.tsv
	done
	refuses 1 'limit is 20 points' vc-shatter --class stump --labelings many.tsv
	refuses 1 'limit' vc-shatter --class poly:9 -d 50 --witness
	refuses 1 'limit' vc-shatter --class poly:900 -d 500 --dim
	refuses 1 'limit is 1100 decimal places' vc-shatter --class plane <<<$'x\n1e-99999999999999999999'
}

@test "bad points are refused with their place" {
	table 'x y / 1 2 / 3 NA' >holed.tsv
	refuses 1 "holed.tsv:3: column 'y': *not a finite number" vc-shatter --class plane holed.tsv
	refuses 1 '2 columns, but interval needs 1' vc-shatter --class interval holed.tsv
	refuses 1 'no points' vc-shatter --class plane --header <<<$'x\ty'
}

@test "a bad command line is refused" {
	refuses 2 '--class' vc-shatter --dim -d 2
	refuses 2 'unknown class' vc-shatter --class cube --dim -d 2
	refuses 2 'whole number from 1' vc-shatter --class poly:0 --dim -d 2
	refuses 2 'with -d' vc-shatter --class plane --dim
	refuses 2 'only one of' vc-shatter --class plane -d 2 --dim --witness
	refuses 2 'only for -d 1' vc-shatter --class sine -d 2 --dim
	refuses 2 'with -n' vc-shatter --class sine --witness
}

@test "-o with a name in .svg implies --svg" {
	table 'u v / 0 0 / 1 0' >in.tsv
	vc-shatter --class plane --labelings -o out.svg in.tsv
	vc-shatter --class plane --labelings --svg in.tsv | cmp - out.svg
	refuses 2 'goes with --labelings' vc-shatter --class plane -o out.svg in.tsv
}
