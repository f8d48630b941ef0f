#!/usr/bin/env bats
# Every allocation and thread start fails in turn.
load helpers

# survive COMMAND...: each argument is one command line.
survive() {
	local command words
	need_plain_build
	need cc
	getconf GNU_LIBC_VERSION >/dev/null || skip "needs glibc"
	cc -shared -fPIC -o fail.so "$ROOT/tests/faults/fail.c" -ldl
	data-draw people -n 40 >people.tsv
	data-draw rings -n 24 --noise 0.1 >rings.tsv
	data-draw wave -n 24 >wave.tsv
	awk -F '\t' -v OFS='\t' 'NR > 1 { $NF = "c" NR % 3 } 1' rings.tsv >three.tsv
	printf '1 1:0.5 3:2\n-1 2:1\n1 1:2\n-1 2:3 4:1\n' >data.svm
	data-convert --from libsvm --sparse data.svm >sparse.tsv
	table 'u v / 0 0 / 1 0 / 0 1 / 0.3 0.3' >points.tsv
	feature-code people.tsv >coded.tsv
	tree-grow --cart -k 3 people.tsv >tree.tsv
	tree-grow -k 0..2 rings.tsv | bound >ladder.tsv
	svm-dual --kernel linear coded.tsv >linear.tsv
	svm-dual --probability three.tsv >rbf.tsv
	awk -v OFS='\t' '{ print NR == 1 ? "g" : NR % 9, NR == 1 ? "w" : NR % 3, $0 }' rings.tsv >roles.tsv
	data-draw people -n 120 | data-hold >held.tsv
	tree-boost -k 2 held.tsv | bound >boost.tsv
	tree-boost -k 2 --additive held.tsv >additive.tsv
	for command; do
		read -r -a words <<<"$command"
		"$ROOT/tests/faults/each-failure" "$PWD/fail.so" "${words[@]}"
	done
}

@test "the data filters" {
	survive 'data-draw people -n 5' 'data-split --train 0.5 --stratify people.tsv' \
		'data-convert --to csv people.tsv' 'data-convert --from libsvm data.svm' \
		'data-convert --to libsvm rings.tsv' 'feature-code --bins 3 people.tsv' \
		'feature-code --like coded.tsv people.tsv' 'feature-map --degree 2 rings.tsv'
}

@test "held rows and roles" {
	survive 'data-hold people.tsv' 'data-hold --group g roles.tsv' 'data-split --train 0.5 --time g --rest rest.tsv roles.tsv' \
		'feature-code --scale rank held.tsv' 'erm-stump held.tsv' 'bound --explain boost.tsv' \
		'tree-grow --cart -k 2 --folds 2 --group g --weight w roles.tsv' 'erm-stump --folds 2 --time g roles.tsv'
}

@test "boosting and logistic regression" {
	survive 'tree-boost -k 1,2 --folds 2 held.tsv' 'tree-boost -k 2 three.tsv' 'tree-boost -k 2 --additive people.tsv' \
		'tree-boost -k 2 --regress --monotone x1=up wave.tsv' 'logit-fit --l1 0.5 three.tsv' 'logit-fit sparse.tsv'
}

@test "decisions and explanations" {
	survive 'model-cut --top 0.3 held.tsv boost.tsv' 'model-cover --coverage 0.5 --on-average held.tsv boost.tsv' \
		'model-score --curve roc held.tsv boost.tsv' 'model-apply --explain boost.tsv people.tsv' \
		'model-show --as sql boost.tsv' 'model-show --as c rbf.tsv' 'model-show --as scorecard additive.tsv' \
		'model-show --as importance --data people.tsv tree.tsv' 'model-show --as effect --data people.tsv tree.tsv'
}

@test "the tree fitters" {
	survive 'erm-stump -j 3 --each --folds 2 --models models people.tsv' 'tree-grow -k 0..3 people.tsv' \
		'tree-grow --regress -k 2 wave.tsv' 'tree-grow --exact -k 3 three.tsv' \
		'tree-grow --exact --depth 2 -k max people.tsv' 'tree-grow --dyadic -k 3 rings.tsv'
}

@test "the linear and kernel fitters" {
	survive 'svm-dual --folds 2 three.tsv' 'svm-dual --probability --class-weight balanced rings.tsv' \
		'svm-dual --kernel linear coded.tsv' 'svm-dual --kernel linear sparse.tsv' \
		'svm-dual --regress wave.tsv' 'ridge-fit --lambda 1,2 wave.tsv' \
		'ridge-fit --classify --kernel rbf three.tsv' 'ridge-fit --classify sparse.tsv' \
		'svm-dual --landmarks 5 --folds 2 --probability three.tsv' 'ridge-fit --kernel rbf --landmarks 5 wave.tsv' \
		'erm-plane rings.tsv'
}

@test "the filters of candidates" {
	survive 'bound ladder.tsv' 'bound --explain ladder.tsv' 'bound --method vapnik -n 100,200 --vc 3 --errors 5' \
		'srm-select --per family ladder.tsv' 'model-score rings.tsv ladder.tsv' \
		'model-score --confusion people.tsv tree.tsv' 'model-apply --scores linear.tsv people.tsv' \
		'model-apply --scores rbf.tsv three.tsv'
}

@test "the pictures and exports" {
	survive 'model-show tree.tsv' 'model-show --as svg tree.tsv' 'model-show --as dot tree.tsv' \
		'model-show --as importance linear.tsv' 'model-show --as awk linear.tsv' \
		'model-show --as support rbf.tsv' 'model-show --as boundary --data three.tsv rbf.tsv' \
		'srm-plot ladder.tsv' 'srm-plot --svg ladder.tsv'
}

@test "shattering" {
	survive 'vc-shatter --class plane --labelings points.tsv' 'vc-shatter --class tree:2 points.tsv' \
		'vc-shatter --class ball --labelings --svg points.tsv' 'vc-shatter --class poly:2 -d 2 --witness'
}
