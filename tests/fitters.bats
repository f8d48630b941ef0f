#!/usr/bin/env bats
# What every fitter does alike.
# shellcheck disable=SC2317 # each() calls the checks
load helpers
load fitters

draw() {
	data-draw rings -n "${1:-120}" --noise 0.1 >data.tsv
}

@test "errors is what model-apply gets from the saved row" {
	draw
	check() {
		"$@" data.tsv >rows.tsv
		errors_match rows.tsv data.tsv
	}
	each check
}

@test "one thread and four write the same bytes, folds included" {
	draw 300
	check() { same_with_threads "$@" --folds 3 data.tsv; }
	each check
}

@test "all write the same sixteen columns, with no spaces and no exponents in 3 to 14" {
	draw
	sed -i '1s/x1/first input/' data.tsv
	check() { "$@" --folds 2 --tag 'run=a b' data.tsv >>all.tsv; }
	each check
	same "$(grep '^family' all.tsv | sort -u)" "$(table 'family params n d k vc errors risk penalty bound method status cv_risk test_risk evidence model')"
	bound all.tsv | model-score data.tsv >filled.tsv
	awk 'NF != 16 { exit 1 }
	     NR > 1 { for (i = 3; i <= 14; i++) if (i != 11 && i != 12 && $i !~ /^(-?[0-9.]+|NA|inf)$/) exit 1 }' filled.tsv
	[ "$(field run filled.tsv | sort -u)" = 'a%20b' ]
}

@test "one class only is the same refusal from all" {
	table 'x y / 1 a / 2 a / 3 a' >data.tsv
	check() { refuses 1 "data.tsv: column 'y': the label has only one class" "$@" data.tsv; }
	each check
}

@test "a fold that would train on one class is the same refusal from all" {
	table 'x y / 1 a / 2 a / 3 b / 4 a' >data.tsv
	check() { refuses 1 "data.tsv:4: *only row of class \"b\"" "$@" --folds 2 data.tsv; }
	each check
}

@test "empty input, a header alone and a failed upstream filter are refused" {
	: >empty.tsv
	table 'x y' >header.tsv
	table 'x y / 1 a / 2 b / #vckit-error' >failed.tsv
	check() {
		refuses 1 empty.tsv "$@" empty.tsv
		refuses 1 header.tsv "$@" header.tsv
		refuses 1 failed.tsv "$@" failed.tsv
	}
	each check
}

@test "a label that looks continuous is refused with the option to use" {
	data-draw wave -n 200 >data.tsv
	check() {
		case $1 in
		ridge-fit) refuses 1 '; leave out --classify,' "$@" data.tsv ;;
		erm-* | logit-fit) refuses 1 '; use tree-grow --regress,' "$@" data.tsv ;;
		*) refuses 1 '; use --regress,' "$@" data.tsv ;;
		esac
	}
	each check
}

@test "a text label in regression is refused with the option for classes" {
	table 'x y / 1 a / 2 b' >data.tsv
	refuses 1 'use --classify if' ridge-fit data.tsv
	refuses 1 'leave out --regress if' svm-dual --regress data.tsv
	refuses 1 'leave out --regress if' tree-grow --regress data.tsv
}

@test "--positive draws a warning where there is no auc for it to affect" {
	run -0 --separate-stderr svm-dual --positive a <(table 'x y / 1 a / 2 b / 3 c')
	[[ $stderr == *'--positive has no effect'*'3 classes'*model-score* ]]
	run -0 --separate-stderr svm-dual --positive a <(table 'x y / 1 a / 2 b')
	[ -z "$stderr" ]
}

@test "--class-weight refuses a class that is named twice, in any spelling" {
	table 'x y / 1 1 / 2 2' >data.tsv
	refuses 2 'class "1" is given twice' svm-dual --class-weight 1=2,1=3 data.tsv
	refuses 2 'class "1" is given twice' tree-grow --class-weight 1=1,2=2,+1.0=3 data.tsv
}

@test "with a fold for each row, cv_risk is the error of refitting without each" {
	draw 24
	check() {
		local line wrong=0
		for line in $(seq 2 25); do
			sed "${line}d" data.tsv | "$@" >model.tsv
			wrong=$((wrong + $(sed -n "1p;${line}p" data.tsv | model-apply model.tsv | awk 'NR > 1 { print $NF != $(NF - 1) }')))
		done
		near "$("$@" --folds 24 data.tsv | field cv_risk)" "$(awk "BEGIN { printf \"%.12f\", $wrong / 24 }")" 1e-9
	}
	check erm-stump
	check tree-grow --cart -k 3
	check svm-dual --gamma 2 --tol 1e-6
	check ridge-fit --classify --kernel rbf
}

@test "the seed deals the folds, and nothing else of a CART row" {
	draw 300
	tree-grow --cart --folds 3 data.tsv >one.tsv
	tree-grow --cart --folds 3 --seed 2 data.tsv >two.tsv
	[ "$(field cv_risk one.tsv)" != "$(field cv_risk two.tsv)" ]
	same "$(field model one.tsv)" "$(field model two.tsv)"
}

@test "--models stores files that later filters find from any folder" {
	draw
	tree-grow --cart -k 2 data.tsv >inline.tsv
	tree-grow --cart -k 2 --models 'my models' data.tsv >linked.tsv
	[[ $(field model linked.tsv) == @/*/my%20models/* ]]
	same "$(cat 'my models'/*)" "$(field model inline.tsv)"
	cd /
	model-apply "$OLDPWD/linked.tsv" "$OLDPWD/data.tsv" | cmp - <(model-apply "$OLDPWD/inline.tsv" "$OLDPWD/data.tsv")
}

@test "bad shared options are refused" {
	table 'x y / 1 a / 2 b / 3 a / 4 b' >data.tsv
	refuses 2 'built-in field' erm-stump --tag risk=1 data.tsv
	refuses 2 'not KEY=VALUE' erm-stump --tag run data.tsv
	refuses 2 'given twice' erm-stump --tag a=1 --tag a=2 data.tsv
	refuses 1 '4 rows cannot make 5 folds' erm-stump --folds 5 data.tsv
	refuses 1 'no class "c"' erm-stump --positive c data.tsv
	refuses 1 'no class "c"' svm-dual --class-weight c=2 data.tsv
	refuses 2 'LABEL=W' svm-dual --class-weight a=-1 data.tsv
	refuses 1 'cannot keep models' erm-stump --models data.tsv data.tsv
}

@test "text and missing cells send the users of numeric fitters to feature-code" {
	table 'u v y / 1 p a / 2 q b' >text.tsv
	table 'u v y / 1 5 a / 2 NA b / 3 6 a' >holed.tsv
	for fitter in svm-dual erm-plane; do
		refuses 1 "column 'v'*feature-code" $fitter text.tsv
		refuses 1 "holed.tsv:3: column 'v'*feature-code" $fitter holed.tsv
	done
}
