#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
load helpers

# scores MODEL DATA: the last score of each row.
scores() {
	model-apply -q --scores "$1" "$2" | awk -F '\t' 'NR > 1 { print $(NF - 1) }'
}

@test "without a penalty an indicator gives each group its share of rows" {
	table 'x y / 0 a / 0 a / 0 a / 0 b / 1 a / 1 b / 1 b' >in.tsv
	logit-fit --lambda 0 in.tsv >model
	near "$(scores model in.tsv | head -n 1)" 0.25 1e-6
	near "$(scores model in.tsv | tail -n 1)" 0.6666667 1e-6
	near "$(field objective model)" "$(awk 'BEGIN { printf "%.15g", -log(27 / 256 * 4 / 27) }')" 1e-9
	table 'x y / 0 a / 0 a / 0 b / 0 c / 1 a / 1 b / 1 c / 1 c / 1 c' >in.tsv
	logit-fit --lambda 0 in.tsv >model
	near "$(scores model in.tsv | head -n 1)" 0.25 1e-5
	near "$(scores model in.tsv | tail -n 1)" 0.6 1e-5
}

@test "the objective is that of LIBLINEAR where the best intercept is 0" {
	need liblinear-train
	need_data wdbc
	# LIBLINEAR has no free intercept, so each row gets a mirror image of the other class.
	feature-code wdbc.tsv | data-convert -q --to libsvm | awk '{ first = first ? first : $1; $1 = $1 == first; print
		$1 = 1 - $1; gsub(/:/, ":-"); gsub(/--/, ""); print }' >in.svm
	data-convert --from libsvm in.svm >in.tsv
	for pair in 0:0 6:1; do
		liblinear-train -q -s "${pair%:*}" -c 0.5 -e 1e-9 in.svm peer
		wanted=$(awk -v l1="${pair#*:}" '
			NR == FNR { if (found) w[++d] = $1; if ($1 == "label") first = $2; if ($1 == "w") found = 1; next }
			{
				z = 0
				for (i = 2; i <= NF; i++) { split($i, pair, ":"); z += w[pair[1]] * pair[2] }
				sum += log(1 + exp($1 == first ? -z : z))
			}
			END { for (j = 1; j <= d; j++) sum += 2 * (l1 ? sqrt(w[j] ^ 2) : w[j] ^ 2 / 2); printf "%.15g", sum }' peer in.svm)
		near "$(logit-fit --lambda 2 --l1 "${pair#*:}" in.tsv | field objective)" "$wanted" 1e-8
	done
}

@test "the lasso drops columns as lambda grows" {
	data-draw gauss -n 300 -d 8 >in.tsv
	logit-fit --l1 1 --lambda 0.001,1000 in.tsv >out
	[ "$(field nonzero out | paste -sd ' ')" = '8 0' ]
	errors_match out in.tsv
}

@test "a model does not depend on the other lambdas, on folds or on threads" {
	data-draw people -n 6000 | feature-code >in.tsv
	for share in 0 1; do
		logit-fit --l1 $share --lambda 0.003 in.tsv | field model >alone
		logit-fit --l1 $share --lambda 5,0.003,0.1,0.0001 --folds 3 in.tsv | field model | sed -n 2p | cmp - alone
	done
	data-draw gauss -n 20000 -d 8 >in.tsv
	same_with_threads logit-fit --l1 0.5 in.tsv
	awk -v OFS='\t' 'NR > 1 { $NF = $NF ($1 > $2) } 1' in.tsv >classes.tsv
	same_with_threads logit-fit --l1 0.5 classes.tsv
}

@test "separable rows end with a finite model" {
	for rows in '1 a / 2 a / 3 b / 4 b' '1 a / 2 b / 3 c'; do
		table "x y / $rows" >in.tsv
		run -0 --separate-stderr logit-fit --lambda 0,1e-12 in.tsv
		[ "$(field errors <<<"$output" | paste -sd ' ')" = '0 0' ]
		[[ $stderr == *'lambda 0: the classes are fully separated'* && $stderr != *warning* ]]
		cat <<<"$output" >out
		errors_match out in.tsv
	done
}

@test "a weight of 2 is a repeated row, for rows and for classes" {
	table 'x w y / 1 2 a / 2 1 b / 3 2 a / 4 1 b / 9 0 a' >weighted.tsv
	wanted=$(table 'x y / 1 a / 1 a / 2 b / 3 a / 3 a / 4 b' | logit-fit | field objective)
	near "$(logit-fit --weight w weighted.tsv | field objective)" "$wanted" 1e-10
	near "$(sed '$d' weighted.tsv | logit-fit --ignore w --class-weight a=2 | field objective)" "$wanted" 1e-10
}

@test "dense and sparse tables, and an offset, give the same fit" {
	data-draw gauss -n 200 -d 5 >in.tsv
	wanted=$(logit-fit --l1 0.3 in.tsv | field objective)
	near "$(data-convert -q --to libsvm in.tsv | data-convert --from libsvm --sparse | logit-fit --l1 0.3 | field objective)" "$wanted" 1e-9
	near "$(awk -v OFS='\t' 'NR > 1 { $1 = sprintf("%.8f", $1 + 1e7) } 1' in.tsv | logit-fit --l1 0.3 | field objective)" "$wanted" 1e-8
}

@test "a class that a fold lacks is never predicted there" {
	run -0 --separate-stderr logit-fit --folds 3 <<<"$(table 'x y / -9 a / -8 a / -7 a / 7 b / 8 b / 9 b / 30 c')"
	near "$(field cv_risk <<<"$output")" 0.142857143 1e-6
}

@test "what it cannot fit is refused" {
	refuses 1 "column 'x': *feature-code" logit-fit <<<"$(table 'x y / u a / v b')"
	refuses 1 'too large to fit' logit-fit <<<"$(table 'x y / 1e200 a / -1e200 b')"
	refuses 2 '--l1' logit-fit --l1 2 </dev/null
	refuses 2 '--lambda' logit-fit --lambda -1 </dev/null
}
