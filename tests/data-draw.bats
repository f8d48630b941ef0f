load helpers

# bayes_matches AWK_RULE NAME OPTION...: the rule's error rate is the listed risk, within 4 sigma.
bayes_matches() {
	local rule=$1 risk
	shift
	risk=$(data-draw --list "$@" | field bayes_risk)
	data-draw "$@" -n 100000 | awk -F '\t' -v risk="$risk" '
		NR > 1 {
			sum = square = 0
			for (j = 1; j < NF; j++) { sum += sprintf("%.0f", $j * 1e6); square += $j * $j }
			wrong += ('"$rule"') != ($NF == 1 || $NF == "high")
		}
		END {
			n = NR - 1
			print "seen", wrong / n, "listed", risk
			exit n != 100000 || (wrong / n - risk) ^ 2 > 16 * risk * (1 - risk) / n
		}'
}

@test "gauss has its Bayes risk in any dimension" {
	near "$(data-draw --list gauss | field bayes_risk)" 0.1586552539 1e-9
	bayes_matches 'sum >= 0' gauss -d 1
	bayes_matches 'sum >= 0' gauss -d 5 --noise 0.1
}

@test "plane, rings and checker are separable until labels are flipped" {
	bayes_matches 'sum >= 0' plane -d 3
	bayes_matches 'sum < 0' plane --noise 0.8
	bayes_matches 'square < 0.65 ^ 2' rings -d 3
	# shellcheck disable=SC2016 # awk's fields
	bayes_matches '(int(2 * $1 + 2) + int(2 * $2 + 2)) % 2 == 0' checker -d 3
	bayes_matches 'sum >= 0' coin
}

@test "people has its Bayes risk under the documented rule" {
	# shellcheck disable=SC2016 # awk's fields
	local rule='$2 ~ /bachelor|master/ ? $1 >= 30 && ($4 == "NA" || $4 >= 35) : $3 ~ /engineer|manager/ && $1 >= 40'
	bayes_matches "$rule" people
	bayes_matches "$rule" people --noise 0.2
	data-draw people -n 500 >people.tsv
	[ "$(field job people.tsv | LC_ALL=C sort -u | xargs)" = 'NA clerk craft engineer manager sales service' ]
	field hours people.tsv | grep -c NA
}

@test "wave's Bayes risk is the variance of its noise" {
	same "$(data-draw --list wave --noise 0.3 | tail -n 1)" "$(table 'wave regression 1 0.09')"
	near "$(data-draw wave -n 100000 -d 2 --noise 0.3 |
		awk 'NR > 1 { s += ($3 - sin(3.141592653589793 * $1)) ^ 2 } END { print s / (NR - 1) }')" 0.09 0.02
}

@test "a seed fixes the sample, a longer sample extends it, and noise leaves the features" {
	local name
	for name in $(data-draw --list | field name); do
		data-draw "$name" -n 50 >short.tsv
		[ "$(wc -l <short.tsv)" -eq 51 ]
		data-draw "$name" -n 80 --seed 1 | sed -n 1,51p | cmp - short.tsv
		[ "$(data-draw "$name" -n 50 --seed 2)" != "$(cat short.tsv)" ]
		same "$(data-draw "$name" -n 50 --noise 0.4 | awk '{ $NF = "" } 1')" "$(awk '{ $NF = "" } 1' short.tsv)"
	done
}

@test "a bad command line is refused" {
	refuses 2 "no distribution 'moons'" data-draw moons -n 5
	refuses 2 'name one distribution' data-draw -n 5
	refuses 2 'with -n' data-draw gauss
	refuses 2 'always has 6 features' data-draw people -n 5 -d 3
	refuses 2 'noise' data-draw gauss -n 5 --noise 2
	refuses 2 'leave out -n' data-draw --list -n 5
}
