#!/usr/bin/env bats
# Held rows, groups, times and weights, in every filter and fitter.
# shellcheck disable=SC2317 # each() calls the checks
load helpers
load fitters

# scramble SEED FILE: the held table, with other cells and labels in its held rows: numbers far
# away, and levels and classes that no other row has.
scramble() {
	awk -F '\t' -v OFS='\t' -v seed="$1" 'BEGIN { srand(seed) }
		NR > 1 && $1 == 1 {
			for (i = 2; i <= NF; i++)
				$i = $i ~ /^(-?[0-9]|NA$|$)/ ? (i < NF ? int(rand() * 9000) / 8 - 300 : int(rand() * 5)) : "new" int(rand() * 4)
		} 1' "$2"
}

# unmoved PIPELINE: no cell of a held row changes a byte of any model.
unmoved() {
	local seed
	sh -c "$*" <held.tsv >wanted.tsv
	for seed in 1 2; do
		scramble $seed held.tsv | sh -c "$*" >got.tsv
		same "$(field model got.tsv)" "$(field model wanted.tsv)"
		same "$(field held_bits got.tsv)" "$(field held_bits wanted.tsv)"
		[ "$(field held_risk got.tsv)" != "$(field held_risk wanted.tsv)" ]
	done
}

@test "no fitter learns from a held row" {
	data-draw rings -n 200 --noise 0.1 | data-hold >held.tsv
	each unmoved
	data-draw people -n 300 | data-hold >held.tsv
	each unmoved 'tree-grow --folds 2' 'erm-stump --each' 'tree-boost -k 9 --additive' 'tree-grow --cart --class-weight balanced'
	data-draw wave -n 120 | data-hold >held.tsv
	each unmoved 'tree-grow --regress' ridge-fit 'svm-dual --regress' 'tree-boost --regress -k 9'
}

@test "no filter learns from a held row" {
	data-draw people -n 300 | data-hold >held.tsv
	for filter in feature-code 'feature-code --scale range' 'feature-code --scale log' \
		'feature-code --scale rank' 'feature-code --bins 4' \
		'feature-code -x age,hours | feature-map --degree 2' 'data-convert --to csv | feature-code'; do
		echo "# $filter"
		unmoved "$filter | ridge-fit --classify"
	done
}

@test "n and errors are those of the other rows, and the held figures those of model-apply" {
	data-draw rings -n 200 --noise 0.2 | data-hold >held.tsv
	check() {
		"$@" held.tsv | sed -n '1p;$p' >row.tsv
		model-apply row.tsv held.tsv |
			awk -F '\t' 'NR > 1 { n[$1]++; wrong[$1] += $NF != $(NF - 1) } END { print n[0], wrong[0], n[1], wrong[1] }' >wanted
		same "$(field n row.tsv) $(field errors row.tsv) $(field held_n row.tsv) $(field held_errors row.tsv)" "$(cat wanted)"
		same "$(bound row.tsv | field method) $(bound row.tsv | field status)" 'held proven'
	}
	each check
}

@test "a row has the same model and bits alone, in a grid, with folds and with any threads" {
	data-draw rings -n 200 --noise 0.1 | data-hold >held.tsv
	check() {
		local list=${*: -1} value
		"$@" --folds 3 -j 3 --tag a=b held.tsv >grid.tsv
		for value in ${list//,/ }; do
			"${@:1:$#-1}" "$value" -j 1 held.tsv
		done >alone.tsv
		same "$(paste <(field held_bits alone.tsv) <(field model alone.tsv) | grep vckit | sort)" \
			"$(paste <(field held_bits grid.tsv) <(field model grid.tsv) | sort)"
	}
	each check 'svm-dual -C 0.5,1,10' 'svm-dual --kernel linear -C 0.5,1,10' 'svm-dual --gamma 0.1,2' \
		'ridge-fit --classify --lambda 0.1,1,10' 'tree-grow -k 1,2,5' 'tree-grow --exact -k 1,2,3' \
		'tree-grow --dyadic -k 1,3' 'tree-boost -k 1,4,20' 'tree-boost -k 5 --rate 0.1,0.3' \
		'logit-fit --l1 0.5 --lambda 0.1,1,10'
}

@test "the rows of a run weigh at most what one pipeline to their fitter does" {
	data-draw rings -n 300 --noise 0.1 | data-hold >held.tsv
	check() {
		holds "$("$@" held.tsv | field held_bits | awk '{ sum += 2 ^ -$1 } END { print sum }')" '<=' "$(awk 'BEGIN { print 3 / 16 / 4 }')"
	}
	each check
	each check tree-grow tree-boost 'erm-stump --each'
}

@test "every stage and every choice of columns is paid for" {
	data-draw gauss -n 200 -d 12 >data.tsv
	bits() { sh -c "$1 | erm-stump $2" <data.tsv | field held_bits; }
	plain=$(bits data-hold)
	holds "$(bits 'data-hold --seed 7')" '>' "$(awk "BEGIN { print $plain + 3 }")"
	holds "$(bits 'data-hold --share 0.3')" '>' "$(awk "BEGIN { print $plain + 3 }")"
	holds "$(bits 'data-hold | feature-code')" '>' "$plain"
	# 924 ways to take six of twelve
	holds "$(bits data-hold '-x 2..7')" '>' "$(awk "BEGIN { print $plain + log(924) / log(2) }")"
	holds "$(bits 'data-hold | feature-code -x 2..7')" '>' "$(awk "BEGIN { print $plain + log(924) / log(2) }")"
}

@test "a group's rows stay in one fold, and the held groups are the unit" {
	# A label that only the group's own rows could tell.
	data-draw coin -n 60 | awk -F '\t' -v OFS='\t' 'NR == 1 { print "customer", $0; next }
		{ for (i = 0; i < 5; i++) print "c" NR, $0 }' >data.tsv
	holds "$(tree-grow -q --cart -k max --folds 5 --ignore customer data.tsv | field cv_risk)" '<' 0.1
	tree-grow --cart -k max --folds 5 --group customer data.tsv | bound -q >row.tsv
	holds "$(field cv_risk row.tsv)" '>' 0.3
	same "$(field status row.tsv)" heuristic
	same "$(ridge-fit --classify --kernel rbf --group customer data.tsv | field loo)" NA
	refuses 1 '60 groups cannot make 61 folds' erm-stump --folds 61 --group customer data.tsv
	data-hold --group customer data.tsv | feature-code | svm-dual | bound >row.tsv
	same "$(field unit row.tsv) $(field held_groups row.tsv) $(field status row.tsv)" 'group 15 proven'
	same "$(data-hold data.tsv | erm-stump -q --group customer | bound -q | field status)" heuristic
}

@test "with a time column the folds are periods" {
	# The label is constant within each period, and only the input that follows the time tells it.
	awk -v OFS='\t' 'BEGIN { print "day", "x", "y"; for (i = 0; i < 80; i++) print (i * 37) % 80, (i * 37) % 80 + 0.5, int((i * 37) % 80 / 20) % 2 }' >data.tsv
	holds "$(tree-grow -q --cart -k max --folds 4 -x x data.tsv | field cv_risk)" '<' 0.1
	holds "$(tree-grow -q --cart -k max --folds 4 -x x --time day data.tsv | field cv_risk)" '>' 0.7
	table 'day x y / 1 1 a / 1 2 b / 2 3 a / 2 4 b' >few.tsv
	refuses 1 '2 different times cannot make 3 folds' erm-stump --folds 3 --time day few.tsv
}

@test "weight 2 is a repeated row and weight 0 a removed one, and counts take in every row" {
	data-draw rings -n 150 --noise 0.15 | awk -v OFS='\t' '{ print NR == 1 ? "w" : NR % 3, $0 }' >weighted.tsv
	awk '{ for (i = NR == 1 ? 1 : $1; i > 0; i--) print }' weighted.tsv | cut -f 2- >repeated.tsv
	data-draw rings -n 200 --seed 2 >new.tsv
	check() {
		"$@" -q --weight w weighted.tsv >one.tsv
		"$@" -q repeated.tsv >other.tsv
		paste <(model-apply --scores one.tsv new.tsv) <(model-apply --scores other.tsv new.tsv) |
			awk -F '\t' 'NR > 1 && ($(NF - 1) - $(NF / 2 - 1)) ^ 2 > 1e-8 { exit 1 } END { exit NR != 201 }'
		same "$(field n one.tsv)" 150
		errors_match one.tsv weighted.tsv
	}
	each check 'tree-grow --cart -k 6' 'tree-grow --cart -k 6 --class-weight balanced' 'svm-dual --tol 1e-8' \
		'svm-dual --kernel linear --tol 1e-8' 'ridge-fit --classify' 'ridge-fit --classify --kernel rbf' \
		logit-fit 'tree-boost -k 10'
	refuses 1 'weights' erm-plane --weight w weighted.tsv
	table 'w x y / 1 1 a / 0 2 b / 1 3 a' >lone.tsv
	refuses 1 'only one class has rows of a weight above 0' svm-dual --weight w lone.tsv
}

@test "cv_se is the standard error of the mean over the folds" {
	data-draw rings -n 30 --noise 0.2 >data.tsv
	erm-stump --folds 30 data.tsv >row.tsv
	near "$(field cv_se row.tsv)" "$(awk -v p="$(field cv_risk row.tsv)" 'BEGIN { printf "%.12f", sqrt(p * (1 - p) / 29) }')" 1e-9
	data-draw wave -n 30 | ridge-fit --folds 3 >row.tsv
	same "$(field cv_loss row.tsv)" "$(field cv_risk row.tsv)"
}

@test "--once saves nothing on held rows, or on a part of them" {
	data-draw coin -n 800 -d 4 | data-hold >held.tsv
	tree-boost -k 20 held.tsv >model.tsv
	data-split -n 200 held.tsv | model-score - model.tsv >scored.tsv
	same "$(bound --method binomial --once scored.tsv | field bound)" "$(bound --method binomial scored.tsv | field bound)"
}
