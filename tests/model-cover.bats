#!/usr/bin/env bats
load helpers

# A model that predicts 0, and a table of M rows whose errors are 1 to M in no order.
errors_up_to() {
	table 'v y / 1 -1 / 2 1' | tree-grow --cart --regress -k 0 >zero.tsv
	awk -v m="$1" 'BEGIN { print "v\ty"; for (i = 0; i < m; i++) print 3 + i % 4 / 7 "\t" (i % 2 ? -1 : 1) * (i * 101 % m + 1.5) }' >rows.tsv
}

@test "--on-average takes the error of rank ceil(P (m + 1))" {
	for m in 9 10 19 20 29; do
		errors_up_to $m
		rank=$(((9 * (m + 1) + 9) / 10))
		[ "$(model-cover --coverage 0.9 --on-average rows.tsv zero.tsv | field width)" = $((2 * rank + 1)) ]
	done
	errors_up_to 8
	refuses 1 'too few*best that they can is 0.888*at least 9 rows' model-cover --coverage 0.9 --on-average rows.tsv zero.tsv
}

@test "a proof takes Wilks's numbers of rows: 59 for the largest error, and 93 for the next" {
	errors_up_to 58
	refuses 1 'at least 59 rows' model-cover --coverage 0.95 rows.tsv zero.tsv
	for case in 59:119 92:185 93:185; do
		errors_up_to ${case%:*}
		[ "$(model-cover --coverage 0.95 rows.tsv zero.tsv | field width)" = ${case#*:} ]
	done
}

@test "a range from held rows is proven, and covers new rows" {
	data-draw wave -n 2000 | data-hold >held.tsv
	data-draw wave -n 3000 --seed 2 >new.tsv
	for fit in 'tree-boost --regress -k 20' 'tree-grow --cart --regress -k 9' ridge-fit; do
		$fit held.tsv | bound -q | model-cover --coverage 0.9 held.tsv | bound >range.tsv
		[ "$(field status range.tsv) $(field bound range.tsv)" = 'proven NA' ]
		holds "$(field coverage_floor range.tsv)" '>=' 0.9
		model-apply range.tsv new.tsv >out.tsv
		[[ $(head -n 1 out.tsv) == *$'y\tlow\thigh\tpredicted' ]]
		share=$(awk 'NR > 1 { n += $(NF - 2) <= $(NF - 3) && $(NF - 3) <= $(NF - 1) } END { print n / (NR - 1) }' out.tsv)
		near "$share" 0.95 0.05
		near "$(model-score new.tsv range.tsv | field test_coverage)" "$share" 1e-5
	done
}

@test "rows whose error ties with the radius are inside the range, however it rounds" {
	table 'v y / 1 0.1 / 2 0.1' | tree-grow --cart --regress -k 0 >model.tsv
	for y in 0.45 0.7 1.3 -0.2 -0.9 3.3; do
		awk -v y=$y 'BEGIN { print "v\ty"; for (i = 0; i < 30; i++) print i * 7 % 30 / 3 "\t" y }' >rows.tsv
		[ "$(model-cover --coverage 0.5 rows.tsv model.tsv | model-score rows.tsv | field test_coverage)" = 1 ]
	done
}

@test "sets of classes hold the prediction, and the truth often enough" {
	draw() { data-draw gauss "$@" | awk -F '\t' -v OFS='\t' 'NR > 1 && $2 + (NR % 5) / 5 > 0.9 { $3 = "c" } 1'; }
	draw -n 2000 | data-hold >held.tsv
	draw -n 2000 --seed 2 >new.tsv
	for fit in 'tree-boost -k 10' 'tree-grow --cart -k 5' svm-dual logit-fit; do
		$fit held.tsv | model-cover --coverage 0.9 held.tsv >sets.tsv
		[ "$(field status sets.tsv)" = proven ]
		bound sets.tsv | cmp - sets.tsv
		model-apply sets.tsv new.tsv | awk -F '\t' -v width="$(field width sets.tsv)" '
			NR == 1 { named = $4 == "classes"; next }
			{ size += split($4, set, "|"); for (c in set) { held += set[c] == $3; own += set[c] == $5 } }
			END { n = NR - 1; exit !(named && own == n && held > 0.9 * n && (size / n - width) ^ 2 < 0.02 && width < 2.9) }'
	done
}

@test "bad command lines and tables are refused" {
	data-draw wave -n 300 >in.tsv
	ridge-fit in.tsv >model.tsv
	refuses 2 '--coverage is missing' model-cover in.tsv model.tsv
	refuses 2 '--coverage' model-cover --coverage 1 in.tsv model.tsv
	refuses 1 'was trained on rows of in.tsv' model-cover --coverage 0.9 in.tsv model.tsv
	table 'v y / 1 a / 9 b' | erm-stump >stump.tsv
	refuses 1 'labels that the model never saw' model-cover -q --coverage 0.5 --on-average <(table 'v y / 2 c / 3 c / 4 a') stump.tsv
}
