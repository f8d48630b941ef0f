#!/usr/bin/env bats
# What svm-dual and ridge-fit share: weights, landmarks, and many classes on sparse rows.
load helpers

# classes ROWS COUNT: overlapping classes round a circle.
classes() {
	awk -v n="$1" -v k="$2" -v OFS='\t' 'BEGIN {
		srand(3); print "u", "v", "y"
		for (i = 0; i < n; i++) print cos(6.283 * (i % k) / k) + 3 * rand(), sin(6.283 * (i % k) / k) + 3 * rand(), "c" i % k
	}'
}

# words ROWS CLASSES KEYS_PER_ROW [DENSE]: a few common keys, which hint at the class, and many rare.
words() {
	awk -v n="$1" -v k="$2" -v each="$3" 'BEGIN {
		srand(4)
		for (i = 0; i < n; i++) {
			printf "%d %d:1 %d:0.5", i % k, 1 + (i + (rand() < 0.3)) % k, 100 + int(20 * rand())
			for (j = 0; j < each; j++) printf " %d:%.2f", 1000 + 3000 * j + int(3000 * rand()), 0.05 + rand() / 4
			print ""
		}
	}' | data-convert -q --from libsvm --sparse |
		awk -v dense="${4:-}" '{ print (!dense ? "" : NR == 1 ? "z\t" : NR * NR % 7 "\t") $0 }'
}

# values CANDIDATE DATA: each score, or the predicted number, one on a line.
values() {
	local scores=--scores
	[ "$(field errors "$1")" != NA ] || scores=-q
	model-apply $scores "$1" "$2" | awk -F '\t' -v scores=$scores '
		NR == 1 { for (j = 1; j <= NF; j++) wanted[j] = scores == "-q" ? $j == "predicted" : $j ~ /^score\(/; next }
		{ for (j = 1; j <= NF; j++) if (wanted[j]) print $j }'
}

# agree A B DATA TOLERANCE: two models have the same values on these rows.
agree() {
	values "$1" "$3" >a.values
	values "$2" "$3" >b.values
	paste a.values b.values | awk -v limit="$4" '
		NF != 2 || ($1 - $2) ^ 2 > limit ^ 2 { print NR, $0; bad = 1; exit }
		END { exit bad || NR == 0 }'
}

# weighs_as_repeats DATA TOLERANCE COMMAND...: weights of 0 to 3, against so many copies.
weighs_as_repeats() {
	local data=$1 tolerance=$2
	shift 2
	echo "$*"
	awk '{ print (NR == 1 ? "w" : NR * NR % 7 % 4) "\t" $0 }' "$data" >weighted.tsv
	awk '{ for (i = NR == 1 ? 1 : NR * NR % 7 % 4; i > 0; i--) print }' "$data" >repeated.tsv
	"$@" -q --weight w weighted.tsv >weighted.fit
	"$@" -q repeated.tsv >repeated.fit
	"$@" -q "$data" >plain.fit
	agree weighted.fit repeated.fit "$data" "$tolerance"
	near "$(field norm2 weighted.fit)" "$(field norm2 repeated.fit)" "$tolerance"
	run -1 agree weighted.fit plain.fit "$data" "$tolerance"
}

@test "svm-dual: a weight acts as so many copies of its row" {
	classes 120 2 >two.tsv
	data-draw wave -n 120 -d 2 >wave.tsv
	weighs_as_repeats two.tsv 1e-4 svm-dual --tol 1e-7 --class-weight c0=3
	weighs_as_repeats two.tsv 1e-4 svm-dual --tol 1e-7 --kernel linear
	weighs_as_repeats two.tsv 1e-4 svm-dual --landmarks 12
	weighs_as_repeats wave.tsv 1e-4 svm-dual --tol 1e-7 --regress
	weighs_as_repeats wave.tsv 1e-4 svm-dual --landmarks 12 --regress --gamma 4
}

@test "ridge-fit: a weight acts as so many copies of its row, by every method" {
	classes 90 3 >three.tsv
	data-draw wave -n 90 -d 2 >wave.tsv
	local method
	for method in --primal --dual '--kernel rbf' '--kernel rbf --landmarks 12'; do
		# shellcheck disable=SC2086 # several words
		weighs_as_repeats wave.tsv 1e-6 ridge-fit $method
		near "$(field dof weighted.fit)" "$(field dof repeated.fit)" 1e-6
		# shellcheck disable=SC2086
		weighs_as_repeats three.tsv 1e-6 ridge-fit --classify $method
	done
	words 7000 2 2 >long.tsv
	weighs_as_repeats long.tsv 1e-5 ridge-fit --classify
	[ "$(field converged weighted.fit)" = yes ]
}

@test "ridge-fit: loo leaves out a weighted row whole" {
	data-draw wave -n 12 -d 2 | awk '{ print (NR == 1 ? "w" : 0.5 + NR % 3) "\t" $0 }' >data.tsv
	local method row
	for method in --primal --dual; do
		for row in {2..13}; do
			sed "${row}d" data.tsv | ridge-fit -q $method --weight w >rest.fit
			sed -n "1p;${row}p" data.tsv | model-apply rest.fit | sed 1d
		done | awk '{ sum += ($NF - $(NF - 1)) ^ 2 } END { printf "%.12g\n", sum / NR }' >wanted
		near "$(ridge-fit -q $method --weight w data.tsv | field loo)" "$(cat wanted)" 1e-8
	done
}

@test "landmarks that span the kernel's space give the exact ridge model, with its loo" {
	data-draw wave -n 400 -d 3 >data.tsv
	classes 300 3 >three.tsv
	ridge-fit --kernel poly --degree 2 data.tsv >exact.fit
	ridge-fit --kernel poly --degree 2 --landmarks 150 data.tsv >few.fit
	agree exact.fit few.fit data.tsv 1e-5
	near "$(field loo few.fit)" "$(field loo exact.fit)" 1e-5
	near "$(field dof few.fit)" "$(field dof exact.fit)" 1e-5
	ridge-fit --kernel poly --degree 2 --landmarks 250 --lambda 1,5 data.tsv | sed -n 1,2p >list.fit
	near "$(field loo list.fit)" "$(field loo exact.fit)" 1e-5
	near "$(field dof list.fit)" "$(field dof exact.fit)" 1e-5
	ridge-fit --classify --kernel poly --degree 2 three.tsv >exact.fit
	ridge-fit --classify --kernel poly --degree 2 --landmarks 20 three.tsv >few.fit
	agree exact.fit few.fit three.tsv 1e-5
}

@test "an SVM on landmarks has the objective that it reports, just above the exact one" {
	data-draw checker -n 3000 --noise 0.05 >data.tsv
	svm-dual -C 100 --gamma 10 --landmarks 200 data.tsv >few.fit
	svm-dual -C 100 --gamma 10 data.tsv >exact.fit
	[ "$(field sv few.fit) $(field converged few.fit)" = '200 yes' ]
	errors_match few.fit data.tsv
	model-apply --scores few.fit data.tsv | awk -v norm2="$(field norm2 few.fit)" '
		NR > 1 && $3 * $5 < 1 { sum += 1 - $3 * $5 } END { printf "%.9g\n", norm2 / 2 + 100 * sum }' >primal
	near "$(field objective few.fit)" "$(cat primal)" 1e-5
	holds "$(field objective few.fit)" '>=' "$(field objective exact.fit)"
	near "$(field objective few.fit)" "$(field objective exact.fit)" 0.02
}

@test "landmarks predict as the exact machines do: a long table, classes, numbers and sparse rows" {
	data-draw rings -n 12000 --noise 0.1 >long.tsv
	data-draw rings -n 2000 --seed 2 >clean.tsv
	svm-dual --landmarks 30 long.tsv >long.fit
	holds "$(model-score clean.tsv long.fit | field test_risk)" '<' 0.002
	classes 900 4 >four.tsv
	data-draw wave -n 900 >wave.tsv
	words 300 2 3 >words.tsv
	local job
	for job in four.tsv 'four.tsv --probability' 'wave.tsv --regress --gamma 10' 'words.tsv --gamma 0.3'; do
		# shellcheck disable=SC2086 # several words
		svm-dual $job --folds 3 --landmarks 60,1000 >both.fit
		field cv_risk both.fit >risks
		near "$(head -n 1 risks)" "$(tail -n 1 risks)" 0.1
	done
}

@test "as many landmarks as rows give the exact machine" {
	classes 100 3 >data.tsv
	local fitter
	for fitter in svm-dual 'ridge-fit --classify --kernel rbf'; do
		$fitter --landmarks 100 data.tsv >all.fit
		$fitter data.tsv >exact.fit
		cmp <(field model all.fit) <(field model exact.fit)
	done
}

@test "landmarks claim none of the evidence that rests on an exact solution" {
	classes 200 2 >data.tsv
	svm-dual --landmarks 20 data.tsv >few.fit
	local key
	for key in loo gibbs kl margin margin_vc; do
		[ "$(field $key few.fit)" = NA ]
	done
	[ "$(bound -q few.fit | field status)" != proven ]
	[ "$(data-hold data.tsv | svm-dual --landmarks 20 | bound | field status)" = proven ]
}

@test "a model on landmarks depends on no other setting, nor on folds or threads" {
	classes 3000 3 >data.tsv
	local fitter
	for fitter in 'svm-dual -C' 'ridge-fit --classify --kernel rbf --lambda'; do
		$fitter 4 --landmarks 40 --gamma 2 -j 1 data.tsv >alone.fit
		$fitter 1,4 --landmarks 10,40 --gamma 1,2 --folds 2 -j 3 data.tsv >grid.fit
		field model grid.fit | tail -n 1 | cmp - <(field model alone.fit)
		$fitter 4 --landmarks 40 --gamma 2 --seed 2 data.tsv >other.fit
		run -1 cmp <(field model other.fit) <(field model alone.fit)
	done
}

@test "landmarks are refused where they cannot serve" {
	classes 20 2 >data.tsv
	refuses 2 'linear kernel has no --landmarks' ridge-fit --landmarks 5 data.tsv
	refuses 2 'sigmoid kernel has no --landmarks' svm-dual --kernel sigmoid --landmarks 5 data.tsv
	refuses 2 'coef0 of 0 or more' svm-dual --kernel poly --coef0 -1 --landmarks 5 data.tsv
	refuses 2 'finite -C' svm-dual -C 1,inf --landmarks 5 data.tsv
	refuses 2 '--landmarks' svm-dual --landmarks 0 data.tsv
}

@test "landmarks that cannot fit in memory are refused, with the size" {
	need_plain_build
	data-draw rings -n 20000 >data.tsv
	ulimit -v 2000000
	refuses 1 'needs 5.4 GB of memory*--landmarks' svm-dual --landmarks 10,15000 data.tsv
	refuses 1 'needs 5.4 GB of memory*--landmarks' ridge-fit --kernel rbf --landmarks 10,15000 data.tsv
}

@test "models that cannot fit in memory are refused, with the size and the remedy" {
	need_plain_build
	awk 'BEGIN {
		print "x[]\ty"
		for (i = 0; i < 18000; i++) print "a" i ":1,b" i ":1,c" i ":1,d" i % 7 ":1\tc" i % 900
	}' >sparse.tsv
	awk 'BEGIN { print "u\tv\ty"; for (i = 0; i < 27000; i++) print sin(i) "\t" cos(7 * i) "\tc" i % 900 }' >dense.tsv
	ulimit -v 400000
	refuses 1 'each row and class needs 0.?? GB*fewer classes' ridge-fit -j 2 --classify sparse.tsv
	refuses 1 'each landmark and class, at each lambda, needs 1.?? GB*fewer values' \
		ridge-fit -j 2 --classify --kernel rbf --landmarks 500 --lambda 1..60 dense.tsv
	for options in '--kernel rbf' '--kernel linear' '--landmarks 300'; do
		# shellcheck disable=SC2086 # the options are several words
		refuses 1 'each pair of classes needs * GB*fewer classes' svm-dual -q -j 2 $options dense.tsv
	done
	refuses 1 'each setting needs * GB*fewer settings' svm-dual -q -j 2 -C 1..100 dense.tsv
}

@test "cross-validated probabilities give a log loss, and change no label" {
	local count
	for count in 2 3; do
		classes 300 $count >data.tsv
		svm-dual --probability --folds 3 data.tsv >fit
		holds "$(field cv_risk fit)" == "$(svm-dual --folds 3 data.tsv | field cv_risk)"
		near "$(field cv_loss fit)" "$(model-score -q data.tsv fit | field log_loss)" 0.2
	done
}

@test "many classes on sparse rows keep vectors, and predict as the kernel u.v does" {
	words 400 20 20 dense >data.tsv
	svm-dual --kernel linear --tol 1e-6 --folds 2 data.tsv >linear.fit
	svm-dual --kernel poly --degree 1 --gamma 1 --coef0 0 --tol 1e-6 --folds 2 data.tsv >kernel.fit
	[[ $(field model linear.fit) == *:form=expansion:* ]]
	near "$(field objective linear.fit)" "$(field objective kernel.fit)" 1e-6
	near "$(field cv_risk linear.fit)" "$(field cv_risk kernel.fit)" 0.03
	agree linear.fit kernel.fit data.tsv 1e-3
	errors_match linear.fit data.tsv

	words 300 60 90 dense >data.tsv
	ridge-fit --classify --text label data.tsv >linear.fit
	ridge-fit --classify --text label --kernel poly --degree 1 --gamma 1 --coef0 0 data.tsv >kernel.fit
	[[ $(field model linear.fit) == *:form=expansion:* ]]
	agree linear.fit kernel.fit data.tsv 1e-7
}

@test "ridge-fit: iterating on many classes at once fits each as if alone" {
	local keys
	for keys in 1 12; do # fewer features than rows, and more
		words 7000 19 $keys >data.tsv
		ridge-fit -q --classify data.tsv >all.fit
		[ "$(field converged all.fit)" = yes ]
		awk -F '\t' -v OFS='\t' 'NR > 1 { $NF = $NF == 18 ? 1 : -1 } 1' data.tsv | ridge-fit -q >last.fit
		head -n 50 data.tsv >some.tsv
		values all.fit some.tsv | awk 'NR % 19 == 0' | paste - <(values last.fit some.tsv) |
			awk '($1 - $2) ^ 2 > 1e-12 { exit 1 } END { if (NR != 49) exit 1 }'
	done
}
