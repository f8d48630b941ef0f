#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets `stderr`
load helpers

# A stump that says pos above 2 and neg below 1, and eight rows to try it on.
stump() {
	table 'v y / 0 neg / 1 neg / 2 pos / 3 pos' | erm-stump >model.tsv
	table 'y v / pos 3 / pos 3 / pos 0 / neg 3 / neg 3 / neg 0 / neg 0 / neg 0' >test.tsv
}

@test "two classes: every figure is the one worked out by hand" {
	stump
	model-score test.tsv model.tsv >out.tsv
	cmp <(cut -f 1-13,16 out.tsv) <(cut -f 1-13,16 model.tsv)
	for pair in test_risk=0.375 test_n=8 test_errors=3 test_models=1 precision=0.5 recall=0.666666666667 \
		balanced_error=0.366666666667 test_auc=0.633333333333 ki=0.266666666667 auc=1; do
		near "$(field "${pair%=*}" out.tsv)" "${pair#*=}" 1e-9
	done
	# The curves are 2q and 4q/3 up to q = 1/2, so the sum of their gaps is 10/3.
	near "$(field kr out.tsv)" "$(awk 'BEGIN {
		for (i = 1; i < 20; i++) s += (i < 7.5 ? i / 7.5 : 1) - i / 20
		printf "%.12f", 1 - 10 / 3 / s }')" 1e-9
	model-score --positive neg test.tsv model.tsv >out.tsv
	holds "$(field precision out.tsv)" == 0.75
	holds "$(field recall out.tsv)" == 0.6
}

@test "many classes are averaged, unless one is named" {
	table 'v y / 1 a / 2 b / 3 c' | tree-grow --cart -k max >model.tsv
	table 'v y / 1 a / 2 a / 2 b / 2 c' >test.tsv
	model-score test.tsv model.tsv >out.tsv
	near "$(field precision out.tsv)" 0.444444444444 1e-9
	holds "$(field recall out.tsv)" == 0.5
	[ "$(field test_auc out.tsv)" = NA ]
	holds "$(model-score --positive a test.tsv model.tsv | field test_auc)" == 0.75
}

@test "regression: mse, mae and r2" {
	table 'v y / 0 1 / 1 5' | tree-grow --regress --cart -k max >model.tsv
	table 'v y / 0 0 / 1 8' | model-score - model.tsv >out.tsv
	[ "$(for key in test_risk mse mae r2 test_errors; do field $key out.tsv; done | xargs)" = '5 5 2 0.6875 NA' ]
	[ "$(table 'v y / 0 0.1 / 1 0.1 / 1 0.1' | model-score - model.tsv | field r2)" = NA ]
	refuses 1 'no confusion matrix' model-score --confusion <(table 'v y / 0 0') model.tsv
}

@test "on its training rows each model repeats its risk and auc, and kr is 1" {
	data-draw people -n 600 >in.tsv
	{ tree-grow -k 0..9 in.tsv && feature-code in.tsv | svm-dual -C 1,10; } | model-score in.tsv >out.tsv 2>errors
	[ ! -s errors ]
	diff <(field risk out.tsv) <(field test_risk out.tsv)
	paste <(field auc out.tsv) <(field test_auc out.tsv) <(field kr out.tsv) |
		awk '($1 - $2) ^ 2 > 1e-8 || $3 < 0.999 { bad++ } END { exit bad || NR < 10 }'
}

@test "its errors and auc are those that awk gets from model-apply" {
	data-draw people -n 200 | feature-code | svm-dual >model.tsv
	data-draw people -n 12000 --seed 2 >test.tsv
	model-apply --scores model.tsv test.tsv >applied.tsv
	same_with_threads model-score test.tsv model.tsv
	holds "$(field test_errors one-thread.out)" == "$(awk -F '\t' 'NR > 1 { n += $7 != $NF } END { print n }' applied.tsv)"
	near "$(field test_auc one-thread.out)" "$(tail -n +2 applied.tsv | LC_ALL=C sort -t $'\t' -g -k 9,9 |
		awk -F '\t' '$7 == "low" { low++; wins += high; next } { high++ } END { print wins / low / high }')" 1e-4
}

@test "the confusion matrix, of one model and of several" {
	stump
	model-score --confusion test.tsv model.tsv | diff - <(table 'actual predicted(neg) predicted(pos) / neg 3 2 / pos 1 2')
	model-score --confusion test.tsv model.tsv model.tsv | sed -n '1p;5p' |
		diff - <(table 'row actual predicted(neg) predicted(pos) / 2 pos 1 2')
}

@test "test_models counts every model scored, and never falls" {
	data-draw rings -n 200 --noise 0.2 >in.tsv
	tree-grow --cart -k 0..6 in.tsv >ladder.tsv
	models=$(($(wc -l <ladder.tsv) - 1))
	model-score in.tsv ladder.tsv >scored.tsv
	[ "$(model-score in.tsv scored.tsv | field test_models | uniq)" = "$models" ]
	srm-select --by test_risk scored.tsv >best.tsv
	[ "$(model-score in.tsv best.tsv | field test_models)" = "$models" ]
	[ "$(erm-stump in.tsv | model-score in.tsv best.tsv - | field test_models | uniq)" = "$models"$'\n'2 ]
}

@test "scoring again replaces the old figures, and clears only a binomial bound" {
	stump
	table 'v y / 0 neg' >other.tsv
	model-score test.tsv model.tsv | bound --method binomial | model-score other.tsv >out.tsv
	model-score other.tsv model.tsv | cmp - out.tsv
	[ "$(field test_auc out.tsv)" = NA ]
	holds "$(bound -q model.tsv | model-score test.tsv | field bound)" == "$(bound -q model.tsv | field bound)"
}

@test "labels that the model never saw are errors, and the warning names the cause" {
	stump
	run -0 --separate-stderr model-score <(table 'v y / 0 neg! / 3 pos! / 3 pos') model.tsv model.tsv
	[ "$(field test_errors <<<"$output" | uniq)" = 2 ]
	[[ $stderr == *":2: "*"'neg!' (2 of 3 rows"*"final '!'"* && $stderr != *$'\n'* ]]
	run -0 --separate-stderr model-score --confusion <(table 'v y / 0 maybe') model.tsv
	[[ $stderr == *"its classes are 'neg', 'pos'" && ${lines[3]} == "$(table 'maybe 1 0')" ]]
}

@test "labels match across case and across spellings of a number" {
	stump
	[ "$(table 'v Y / 0 NEG / 3 Pos' | model-score - model.tsv 2>errors | field test_errors)" = 0 ]
	grep -q "note: label 'NEG' is taken for 'neg'" errors
	table 'v y / 0 -1 / 3 +1' | erm-stump >model.tsv
	[ "$(table 'v truth / 0 -1.0 / 3 1' | model-score -y truth - model.tsv | field test_errors)" = 0 ]
}

@test "the published census test file is scored despite its final dot" {
	[ -f "$SHARED/data/raw/adult.test" ] || skip "no real data; set VCKIT_SHARED"
	erm-stump -q "$SHARED/data/raw/adult.data" >model.tsv
	model-score "$SHARED/data/raw/adult.test" model.tsv 2>&1 >out.tsv | grep 'warning: .*final dot'
	holds "$(field test_risk out.tsv)" '<' 0.21
}

@test "bad command lines and tables are refused" {
	stump
	refuses 2 'DATA is missing' model-score
	refuses 2 'both be standard input' model-score -
	refuses 1 "no column 'model'; give the data first" model-score model.tsv test.tsv
	refuses 1 "label column 'y' is absent" model-score <(table 'v w / 1 2') model.tsv
	refuses 1 "column 'y': every label is missing" model-score <(table 'v y / 1 ? / 2 ?') model.tsv
	refuses 1 'no rows' model-score <(table 'v y') model.tsv
	refuses 1 "'yes' is not a class" model-score --positive yes test.tsv model.tsv
}

@test "only the held rows of a held table count, and give the fitter's own figures" {
	data-draw people -n 1200 | data-hold >held.tsv
	for fit in 'tree-boost -k 5' 'tree-grow --cart -k 5'; do
		$fit held.tsv | model-score held.tsv >out.tsv
		for pair in test_n:held_n test_errors:held_errors test_auc:held_auc log_loss:held_loss; do
			near "$(field ${pair%:*} out.tsv)" "$(field ${pair#*:} out.tsv)" 1e-12
		done
		[ "$(field test_why out.tsv)" = NA ]
	done
}

@test "log loss, rmse and weighted risk by hand, without the rows that have no label" {
	table 'v y / 1 a / 1 a / 1 a / 1 b / 9 b' | tree-grow --cart -k 0 >shares.tsv
	table 'v w y / 2 1 a / 3 5 NA / 4 3 b / 5 0 b' >test.tsv
	model-score --weight w test.tsv shares.tsv 2>errors >out.tsv
	grep -q 'without a label are left out (1 of 4)' errors
	near "$(field log_loss out.tsv)" 0.781135695838100 1e-12 # -(ln 0.6 + 2 ln 0.4) / 3
	[ "$(field test_n out.tsv) $(field test_errors out.tsv) $(field weighted_risk out.tsv)" = '3 2 0.75' ]
	table 'v y / 1 -1 / 2 1' | tree-grow --cart --regress -k 0 >zero.tsv
	table 'v w y / 5 3 1 / 6 1 -7' | model-score --weight w - zero.tsv >out.tsv
	[ "$(field rmse out.tsv) $(field weighted_risk out.tsv)" = '5 13' ]
}

@test "training rows, copies and groups in a test table give no proof" {
	data-draw coin -n 1000 >coin.tsv
	data-draw coin -n 300 --seed 2 >new.tsv
	why() { model-score -q "$@" | field test_why; }
	tree-grow --cart -k max coin.tsv >tree.tsv
	feature-code coin.tsv | svm-dual -C 100 >kernel.tsv
	for model in tree.tsv kernel.tsv; do
		[ "$(data-split --test 0.2 coin.tsv | why - $model)" = overlap ]
		[ "$(sed '$d' coin.tsv | why - $model)" = overlap ]
		[ "$(why new.tsv $model)" = NA ]
	done
	[ "$(sed '$d' coin.tsv | model-score - tree.tsv | bound -q --method binomial | field status)" = heuristic ]
	[ "$(tree-grow --cart -k 0,50 coin.tsv | why <(sed '$d' coin.tsv) | uniq)" = overlap ]
	[ "$(cat new.tsv new.tsv new.tsv | why - tree.tsv)" = copies ]
	[ "$(cat new.tsv new.tsv new.tsv | why --independent - tree.tsv)" = NA ]
	[ "$(awk -v OFS='\t' '{ print (NR > 1 ? NR % 50 : "who"), $0 }' new.tsv | why --group who - tree.tsv)" = grouped ]
}

@test "a few hundred rows of a large table with text and repeats are seen to be training rows" {
	data-draw people -n 20000 >people.tsv
	tree-grow --cart -k max people.tsv >tree.tsv
	[ "$(sed 401q people.tsv | model-score -q - tree.tsv | field test_why)" = overlap ]
	[ "$(data-draw people -n 400 --seed 2 | model-score -q - tree.tsv | field test_why)" = NA ]
}

@test "curves by hand" {
	table 'v y / 1 a / 1 a / 1 a / 1 b / 5 a / 5 b / 9 b / 9 b' | tree-grow --cart -k 2 >tree.tsv
	table 'v y / 9 b / 9 a / 5 b / 1 b / 1 a / 1 a / 1 a / 1 b' >test.tsv
	curve() { model-score --curve "$1" test.tsv tree.tsv | cut -f "${2:-1,2}"; }
	curve gain 1-5 | cmp - <(table 'share recall cut flagged positives / 0 0 inf 0 0 / 0.25 0.25 1 2 1 / 0.375 0.5 0.5 3 2 / 1 1 0.25 8 4')
	curve roc | cmp - <(table 'alarms recall / 0 0 / 0.25 0.25 / 0.25 0.5 / 1 1')
	curve lift | cmp - <(table 'share lift / 0.25 1 / 0.375 1.3333333333333333 / 1 1')
	curve precision | cmp - <(table 'recall precision / 0.25 0.5 / 0.5 0.6666666666666666 / 1 0.5')
	curve calibration | cmp - <(table 'score observed / 0.25 0.4 / 0.5 1 / 1 0.5')
	[ "$(model-score --curve lift test.tsv tree.tsv tree.tsv | field candidate | uniq | tr -d '\n')" = 12 ]
	refuses 1 'no row has the label' model-score --curve roc <(table 'v y / 1 a') tree.tsv
	refuses 1 'not probabilities' model-score --curve calibration test.tsv <(svm-dual -q test.tsv)
	refuses 2 'give one' model-score --curve roc --confusion test.tsv tree.tsv
	table 'v y / 1 1 / 2 2 / 3 3' >three.tsv
	refuses 1 'name it with --positive' model-score --curve roc three.tsv <(erm-stump three.tsv)
	refuses 1 'regression' model-score --curve roc three.tsv <(ridge-fit three.tsv)
}
