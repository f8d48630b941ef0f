#!/usr/bin/env bats
# Ordinary mistakes that would give a false proof. Every model of a coin errs 0.5.
# shellcheck disable=SC2154 # bats sets stderr
load helpers

# signs [FILE]: the signs of dependent rows that the first candidate has, or none.
signs() {
	field why "$@" | sed -n 1p | tr + '\n' | { grep -xE 'copies|groups|time|leak|edited' || echo none; } | xargs
}

# shows SIGN FILE OPTION...: the table has that sign and no proven bound, whole, held or coded.
shows() {
	local sign=$1 file=$2 route
	shift 2
	tree-grow -q "$@" "$file" >whole.rows
	data-hold "$file" | tree-grow -q "$@" >held.rows
	data-hold "$file" | feature-code -q "$@" | ridge-fit -q --classify >coded.rows
	for route in whole held coded; do
		echo "# $route: $(signs $route.rows)"
		[[ " $(signs $route.rows) " == *" $sign "* ]] || return
		[ "$(bound -q $route.rows | field status | uniq)" = heuristic ] || return
	done
}

# is_clean FILE OPTION...: there is no sign and a proven bound, whole, held or coded.
is_clean() {
	local file=$1
	shift
	[ "$(tree-grow -q --cart -k 1 "$@" "$file" | signs)" = none ] &&
		[ "$(data-hold "$file" | tree-grow -q --cart -k 1 "$@" | bound | field status)" = proven ] &&
		[ "$(data-hold "$file" | feature-code -q "$@" | ridge-fit -q --classify | bound | field status)" = proven ]
}

# generate HEADER ROWS BODY: awk's BODY prints row i.
generate() {
	awk -v header="$1" -v n="$2" -v OFS=, 'BEGIN { srand(1); print header; for (i = 1; i <= n; i++) { '"$3"' } }'
}

# customers NAME PREFIX: ten rows for each of 200, which share a label, in no order.
customers() {
	data-draw coin -n 200 | awk -v OFS='\t' -v name="$1" -v prefix="$2" '
		NR == 1 { print name, $0; srand(1); next }
		{ for (i = 0; i < 10; i++) print prefix NR, $1 + rand() / 1000, rand(), $3 }' | data-split --train 1
}

@test "a file that is joined to itself has copies" {
	data-draw coin -n 200 >s.tsv
	cat s.tsv{,,,,,,,,,} >ten.tsv
	shows copies ten.tsv
	cat s.tsv{,} >two.tsv
	shows copies two.tsv
	sed 1d ten.tsv | grep -v x | data-split --no-header --train 1 | awk '{ print (NR > 1 ? NR : "row") "\t" $0 }' >numbered.tsv
	shows copies numbered.tsv
	run -0 --separate-stderr erm-stump ten.tsv
	[[ $stderr == *'rows repeat'*--independent* && $stderr != *$'\n'* ]]
}

@test "files that share a small part of their rows have copies" {
	data-draw coin -n 20000 >all.tsv
	sed 10001q all.tsv >a.tsv
	sed 2,9001d all.tsv >b.tsv
	cat a.tsv b.tsv >joined.tsv
	shows copies joined.tsv
	[ "$(erm-stump -q a.tsv b.tsv | signs)" = copies ]
	{ cat all.tsv && sed 1001q all.tsv && sed 501q all.tsv; } >three.tsv
	shows copies three.tsv
	generate a,b,c,d,e,f,y 4000 'for (j = 0; j < 6; j++) printf "%c,", 97 + int(20 * rand()); print rand() < 0.5' >once.csv
	{ cat once.csv && sed 601q once.csv; } >categories.csv
	shows copies categories.csv
}

@test "copies show in a table of categories too" {
	generate a,b,c,d,e,f,y 400 'for (j = 0; j < 6; j++) printf "%c,", 97 + int(4 * rand()); print rand() < 0.5' >once.csv
	is_clean once.csv
	cat once.csv{,,} >thrice.csv
	shows copies thrice.csv
}

@test "copies that were saved with fewer digits are still copies, and still overlap" {
	local format
	data-draw coin -n 4000 -d 30 >all.tsv
	sed 3001q all.tsv >a.tsv
	tree-grow --cart -k max a.tsv >m.tsv
	for format in %.2f %.5f %.7g; do
		awk -v OFS='\t' -v format=$format 'NR > 1 { for (j = 1; j < NF; j++) $j = sprintf(format, $j) } 1' all.tsv >rounded.tsv
		sed 2,1001d rounded.tsv >b.tsv
		sed 2,3001d rounded.tsv >fresh.tsv
		cat a.tsv b.tsv >joined.tsv
		shows copies joined.tsv
		[[ $(model-score -q b.tsv m.tsv | bound -q --method binomial | field why) == *overlap* ]]
		cat a.tsv fresh.tsv >apart.tsv
		is_clean apart.tsv
		[ "$(model-score fresh.tsv m.tsv | bound --method binomial | field status)" = proven ]
	done
}

@test "an oversampled class has copies, and its test rows prove nothing" {
	data-draw gauss -n 2000 -d 3 | awk 'NR == 1 || $NF < 0 || NR % 10 == 0' >rare.tsv
	awk 'NR == 1 { srand(1) } NR > 1 && $NF > 0 { row[n++] = $0 } 1; END { for (i = 0; i < 5 * n; i++) print row[int(n * rand())] }' rare.tsv >over.tsv
	is_clean rare.tsv
	shows copies over.tsv
	data-split --train 0.75 --rest test.tsv over.tsv | tree-grow -q --cart -k max | model-score -q test.tsv >rows
	[ "$(bound -q --method binomial rows | field status)" = heuristic ]
}

@test "copies with noise in one column show as groups, in any order" {
	data-draw gauss -n 2000 -d 4 | awk 'NR == 1 || $NF < 0 || NR % 10 == 0' |
		awk -v OFS='\t' '1; NR > 1 && $NF > 0 { for (i = 0; i < 8; i++) { $2 += rand() / 100; print } }' |
		data-split --train 1 >in.tsv
	shows groups in.tsv
}

@test "a few rare rows that were drawn again and again are copies" {
	generate a,b,y 600 's = int(20 * rand()); if (i % 2) print rand(), rand(), 0; else print sin(s * s), cos(7 * s), 1' >in.csv
	shows copies in.csv
	generate a,y 2000 'if (i % 20 == 1) a = rand(); print i % 2 ? a : rand(), i % 2' >one-column.csv
	shows copies one-column.csv
}

@test "an identifier that repeats shows groups, whatever its name and type, used or not" {
	customers customer c >text.tsv
	shows groups text.tsv
	shows groups text.tsv --ignore customer
	customers ref c >unnamed.tsv
	shows groups unnamed.tsv -x x1,x2
	customers ref 100 >numbers.tsv
	shows groups numbers.tsv
	data-draw gauss -n 600 | awk '{ print (NR > 1 ? NR * 7 % 150 : "patientId") "\t" $0 }' >named.tsv
	shows groups named.tsv
	generate source,x,y 3000 'if (i % 100 == 1) { s++; y = rand() < 0.5 } print "S" s, rand(), y' >few.csv
	shows groups few.csv
}

@test "runs of alike rows show groups whose identifier was deleted" {
	data-draw people -n 600 | awk -F '\t' -v OFS='\t' 'NR == 1 { print; srand(1); next }
		{ for (i = 0; i <= NR % 5; i++) { $6 = int(40 * rand()); print } }' >visits.tsv
	shows groups visits.tsv
	run -0 --separate-stderr erm-stump visits.tsv
	[[ $stderr == *'runs of neighbouring rows'*'data-hold --group'* && $stderr != *$'\n'* ]]
	{ sed 1q visits.tsv && sed 1d visits.tsv | sort -s -k 7,7; } >by-class.tsv
	shows groups by-class.tsv
	generate a,b,c,u,v,y 1200 'if (i % 2) { a = rand(); b = int(9 * rand()); c = rand(); y = rand() < 0.5 }
		print a, b, c, rand(), rand(), y' >pairs.csv
	shows groups pairs.csv
}

@test "sorting independent rows makes no sign" {
	data-draw people -n 2000 >in.tsv
	sed -i '1s/hours/hours_per_week/' in.tsv
	local keys
	for keys in '-k 1' '-k 2' '-k 4,4n' '-k 7,7 -k 3,3 -k 1,1nr'; do
		# shellcheck disable=SC2086 # several words
		[ "$({ sed 1q in.tsv && sed 1d in.tsv | sort $keys; } | erm-stump | signs)" = none ]
	done
}

@test "a sign outlives the column that feature-code drops" {
	customers customer c >in.tsv
	data-split --train 0.75 --rest test.tsv in.tsv | feature-code -q --ignore customer | svm-dual -q --gamma 50 >row
	[ "$(signs row)" = groups ]
	[ "$(model-score -q test.tsv row | bound -q --method binomial | field status)" = heuristic ]
}

@test "a sign outlives the column that data-hold drops" {
	customers customer c | tr '\t' , >in.csv
	run -0 --separate-stderr data-hold --ignore customer -o held.tsv in.csv
	[[ $stderr == *"in.csv: column 'customer' seems to identify"* ]]
	[ "$(erm-stump held.tsv | signs) $(feature-code held.tsv | erm-stump | signs)" = 'groups groups' ]
	[ "$(erm-stump --independent held.tsv | bound | field status)" = proven ]
	[ "$(data-hold --group customer --ignore x2 in.csv | erm-stump | bound | field status)" = proven ]
	[ "$(data-draw people -n 300 | data-hold -x age | awk -F '\t' '{ print NF }' | uniq)" = 3 ]
}

@test "with --group the bound is proven on held groups, and true" {
	customers customer c >in.tsv
	data-hold --group customer in.tsv | tree-grow | bound | srm-select -q >best
	[ "$(field status best) $(field unit best) $(signs best)" = 'proven group none' ]
	holds "$(field bound best)" '>=' 0.5
	[ "$(tree-grow -q --group customer in.tsv | bound -q | field status | uniq)" = heuristic ]
}

@test "runs of labels along a counter or a date show time" {
	generate day,y 2000 'if (rand() < .005) y = !y; print i, y + 0' >days.csv
	shows time days.csv
	generate when,x,y 900 'if (rand() < .02) y = !y; d = 2700 - 3 * i
		print sprintf("%d-%02d-%02d", 2000 + d / 336, 1 + d / 28 % 12, 1 + d % 28), rand(), y + 0' >falling.csv
	shows time falling.csv
	shows time falling.csv --ignore when
	generate store,week,x,y 1000 'if (rand() < .05) y = !y; print "s" int(i / 200), i % 200, rand(), y + 0' >panel.csv
	shows time panel.csv
	generate seen,x,y 2000 't += 1 + int(1000 * rand()); if (rand() < .01) y = !y; print 1700000000 + t, rand(), y + 0' >unix.csv
	shows time unix.csv
}

@test "a rule that changes along a counter shows time, though the labels do not" {
	generate t,x,y 2000 'x = rand(); print i, x, ((x > 0.5) + int(i / 250)) % 2' >in.csv
	shows time in.csv
}

@test "a counter on a file that is sorted by class is harmless unless it is an input" {
	data-draw coin -n 1000 | { IFS= read -r header && echo "$header" && sort -k 3; } |
		awk '{ print (NR > 1 ? NR : "row") "\t" $0 }' >in.tsv
	is_clean in.tsv
	holds "$(tree-grow -q in.tsv | bound | srm-select -q | field bound)" '>=' 0.5
	shows time in.tsv -x row,x1
}

@test "a model's output among the inputs is a leak, and --independent does not excuse it" {
	data-draw coin -n 500 >c.tsv
	tree-grow --cart -k max c.tsv >m.tsv
	model-apply m.tsv c.tsv >applied.tsv
	shows leak applied.tsv -y y --independent
	is_clean applied.tsv -y y --ignore predicted
	model-apply --scores m.tsv c.tsv >scored.tsv
	shows leak scored.tsv -y y --ignore predicted
	sed '1s/x1/low/' applied.tsv >beside.tsv
	shows leak beside.tsv -y y --ignore predicted
	sed '1s/x1/low/' c.tsv >alone.tsv
	is_clean alone.tsv
}

@test "--independent vouches against copies, groups and time, and is recorded" {
	customers customer c >in.tsv
	cat in.tsv in.tsv >twice.tsv
	run -0 --separate-stderr erm-stump --independent -x x1,x2 twice.tsv
	[ -z "$stderr" ]
	[ "$(bound <<<"$output" | field status) $(field independent <<<"$output")" = 'proven yes' ]
}

@test "a held table that another program changed is edited" {
	data-draw coin -n 300 | data-hold >held.tsv
	local change
	for change in 'sed 5d' 'sed 5p' 'cut -f 1,2,4' "sed 1s/x1/z/" 'sed 2,20s/^1/0/' 'sed 1s/bits=/bits=0/'; do
		$change held.tsv >changed.tsv
		erm-stump -q --independent changed.tsv | bound -q >row
		[ "$(signs row) $(field status row)" = 'edited heuristic' ]
		[ "$(feature-code -q changed.tsv | erm-stump -q | signs)" = edited ]
	done
}

@test "test rows that were trained on prove nothing" {
	data-draw coin -n 1000 >c.tsv
	tree-grow --cart -k max c.tsv >m.tsv
	local rows
	for rows in 'data-split --test 0.2' "sed \$d"; do
		$rows c.tsv | model-score -q - m.tsv | bound -q --method binomial >row
		[[ "$(field status row) $(field why row)" == 'heuristic '*overlap ]]
	done
}

@test "a test table of one class, or joined to itself, proves nothing" {
	data-draw gauss -n 400 | erm-stump >m.tsv
	data-draw gauss -n 200 --seed 2 >test.tsv
	status_on() { model-score -q - m.tsv | bound -q --method binomial | field status; }
	[ "$(status_on <test.tsv)" = proven ]
	[ "$(awk 'NR == 1 || $NF > 0' test.tsv | status_on)" = heuristic ]
	[ "$(cat test.tsv{,,,} | status_on)" = heuristic ]
}

@test "the luckiest of many runs on a test table has paid for its columns" {
	data-draw coin -n 100 -d 50 >train.tsv
	local seed j
	for j in {1..50}; do erm-stump -x "$j" train.tsv; done >rows
	for seed in 2 3 4 5; do
		data-draw coin -n 100 -d 50 --seed $seed >test.tsv
		model-score test.tsv rows | sed -E 's/test_models=50/test_models=1/' | sort -k 14,14n | uniq | sed -n 1,2p >lucky
		holds "$(bound --method binomial lucky | field bound)" '>=' 0.5
	done
}

@test "columns that were chosen on all the rows are paid for" {
	data-draw coin -n 200 -d 1000 >all.tsv
	local best
	best=$(erm-stump --each all.tsv | srm-select --by risk --top 30 | field feature | paste -s -d , -)
	data-split --train 0.5 --rest test.tsv all.tsv | svm-dual -q -x "$best" | model-score test.tsv >row
	holds "$(bound --method binomial row | field bound)" '>=' 0.5
	holds "$(data-hold --share 0.5 all.tsv | svm-dual -q -x "$best" | bound | field bound)" '>=' 0.5
}

@test "no row reads proven beside a test error that refutes it, in either order" {
	data-draw gauss -n 2000 | erm-stump >m.tsv
	data-draw coin -n 1000 --seed 2 >other.tsv
	bound m.tsv | model-score -q other.tsv >first
	model-score -q other.tsv m.tsv | bound -q >second
	[[ "$(field status first) $(field why first)" == 'heuristic '*refuted ]]
	[[ "$(field status second) $(field why second)" == 'heuristic '*refuted ]]
}

@test "the real tables show no sign" {
	local names=(banknote census-train census-test dna iris letter magic spam wdbc) name
	need_plain_build
	need_data "${names[@]}" ames diabetes
	for name in "${names[@]}"; do
		echo "# $name"
		is_clean "$name.tsv"
	done
	[ "$({ sed 1q census-train.tsv && sed 1d census-train.tsv | sort -s -n -t $'\t' -k 3,3; } | erm-stump -q | signs)" = none ]
	for name in ames diabetes; do
		[ "$(tree-grow -q --regress -k 1 "$name.tsv" | signs)" = none ]
	done
}

@test "independent tables that come near a sign seldom show one" {
	need_plain_build
	"$ROOT/tests/false-signs" 14 >counts.tsv
	cat counts.tsv
	[ "$(field samples counts.tsv | uniq)" = 14 ]
	holds "$(field signs counts.tsv | awk '{ n += $1 } END { print n }')" '<=' 1
}
