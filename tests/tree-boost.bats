#!/usr/bin/env bats
load helpers

# rung K CANDIDATES: the header, and the row of K rounds.
rung() {
	awk -F '\t' -v k="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "k") at = i } NR == 1 || $at == k' "$2"
}

# last CANDIDATES: the header and the last row.
last() {
	sed -n '1p;$p' "$1"
}

# scored KEY TEST: that figure of each candidate on standard input.
scored() {
	model-score -q "$2" | field "$1"
}

# mixed ROWS SEED: three classes, from a number with blanks, text with blanks, and a date.
mixed() {
	awk -v n="$1" -v seed="$2" -v OFS='\t' 'BEGIN {
		srand(seed)
		print "x", "kind", "day", "y"
		for (i = 0; i < n; i++) {
			x = int(1000 * rand()); kind = int(6 * rand()); month = 1 + int(12 * rand())
			y = x > 700 ? "far" : (kind % 2 == 0) == (month > 6) ? "both" : "one"
			if (rand() < 0.1) { x = ""; y = "far" }
			print x, (kind == 5 ? "" : "k" kind), sprintf("2024-%02d-15", month), y
		}
	}'
}

@test "one full round of a stump predicts the mean of each side" {
	table 'x y / 1 1 / 2 2 / 4 3 / 7 10 / 8 11 / 9 15' >in.tsv
	tree-boost --regress -k 1 --rate 1 --leaves 2 --l2 0 in.tsv >model.tsv
	same "$(model-apply model.tsv in.tsv | field predicted | xargs)" '2 2 2 12 12 12'
	near "$(field risk model.tsv)" 2.666667 1e-6
	same "$(field family model.tsv)" boost
}

@test "no rounds predict the shares of the classes, and class weights move them" {
	table 'x y / 1 a / 5 a / 3 a / 4 b' >in.tsv
	tree-boost -k 0 in.tsv >plain.tsv
	near "$(model-apply --scores plain.tsv in.tsv | field 'score(b)' | sed -n 1p)" 0.25 1e-5
	tree-boost -k 0 --class-weight b=9 in.tsv >weighted.tsv
	near "$(model-apply --scores weighted.tsv in.tsv | field 'score(b)' | sed -n 1p)" 0.75 1e-3
}

@test "text, dates, blanks and three classes are learnt, and the errors are those of the stored model" {
	mixed 900 1 >train.tsv
	mixed 900 2 >test.tsv
	tree-boost -k 1,40 train.tsv >ladder.tsv
	errors_match ladder.tsv train.tsv
	holds "$(last ladder.tsv | scored test_risk test.tsv)" '<' 0.02
}

@test "a rung does not depend on the others, on folds, on threads or on the instruction set" {
	data-draw people -n 5000 >two.tsv
	mixed 2500 1 >three.tsv
	data-draw wave -n 2500 -d 6 >number.tsv
	for arguments in two.tsv three.tsv '--regress number.tsv'; do
		# shellcheck disable=SC2086 # several words
		set -- $arguments
		tree-boost -k 10 -j 1 "$@" >alone.tsv
		tree-boost -k 20,3,10 --folds 2 -j 2 "$@" >ladder.tsv
		same "$(field k ladder.tsv | xargs)" '3 10 20'
		same "$(rung 10 ladder.tsv | field model)" "$(field model alone.tsv)"
		tree-boost -k 10 -j 4 "$@" | cmp - alone.tsv
		VCKIT_SIMD=portable tree-boost -k 10 -j 2 "$@" | cmp - alone.tsv
	done
}

@test "the order of the rows does not matter, and the seed does" {
	data-draw people -n 600 >in.tsv
	{ head -n 1 in.tsv && tail -n +2 in.tsv | sort; } >sorted.tsv
	tree-boost -k 20 in.tsv | model-apply --scores - in.tsv >scores.tsv
	tree-boost -k 20 sorted.tsv | model-apply --scores - in.tsv | cmp - scores.tsv
	tree-boost -k 20 --seed 7 in.tsv | model-apply --scores - in.tsv >other.tsv
	run -1 cmp -s scores.tsv other.tsv
}

@test "whole weights give the model of repeated rows" {
	data-draw people -n 500 >two.tsv
	mixed 500 1 >three.tsv
	data-draw wave -n 500 -d 5 >number.tsv
	for arguments in 'two.tsv --class-weight balanced' three.tsv 'number.tsv --regress'; do
		# shellcheck disable=SC2086 # several words
		set -- $arguments
		awk '{ print (NR == 1 ? "w" : NR % 4) "\t" $0 }' "$1" | tree-boost -q -k 25 --weight w "${@:2}" >weighted.tsv
		awk '{ for (i = NR == 1 ? 1 : NR % 4; i > 0; i--) print }' "$1" | tree-boost -q -k 25 "${@:2}" >repeated.tsv
		[ "$1" = number.tsv ] && scores=() || scores=(--scores)
		same "$(model-apply "${scores[@]}" weighted.tsv "$1")" "$(model-apply "${scores[@]}" repeated.tsv "$1")"
	done
}

@test "weights of any size give a useful model" {
	data-draw rings -n 800 >train.tsv
	data-draw rings -n 800 --seed 2 >test.tsv
	for weight in 1e-300 0.001 1e6 1e90; do
		awk -v w=$weight '{ print (NR == 1 ? "w" : w * (1 + NR % 3)) "\t" $0 }' train.tsv |
			tree-boost -k 30 --weight w >model.tsv
		holds "$(scored test_risk test.tsv <model.tsv)" '<' 0.08
	done
}

@test "a regression does not depend on the size of its numbers" {
	data-draw wave -n 300 >in.tsv
	tree-boost --regress -k 20 in.tsv >model.tsv
	wanted=$(model-apply model.tsv in.tsv | field predicted | sed -n 1p)
	for power in -400 400; do
		awk -v OFS='\t' -v p=$power 'NR > 1 { $NF = sprintf("%.17g", $NF * 2 ^ p) } 1' in.tsv |
			tree-boost --regress -k 20 >scaled.tsv
		near "$(model-apply scaled.tsv in.tsv | awk -v p=$power 'NR == 2 { printf "%.12g", $NF / 2 ^ p }')" "$wanted" 1e-9
	done
	table 'x y / 1 0.1 / 5 0.1 / 3 0.1' >flat.tsv
	same "$(tree-boost --regress flat.tsv | field risk | sort -u)" 0
}

@test "a blank or a level that training did not have goes the way of most rows" {
	for most in 0 1; do
		awk -v most=$most -v OFS='\t' 'BEGIN {
			print "x", "kind", "y"
			for (i = 0; i < 100; i++) print (i % 5 ? most : 1 - most), "k" (i % 5 ? most : 1 - most), (i % 5 ? "many" : "few")
		}' >in.tsv
		printf 'x\tkind\tnote\n\t\tblank\n\tnew\tunseen\n' >new.tsv
		for input in x kind; do
			tree-boost -q -k 30 -x $input in.tsv >model.tsv
			same "$(model-apply -q model.tsv new.tsv | field predicted | xargs)" 'many many'
		done
	done
}

@test "two columns that mean nothing apart are found in a balanced design" {
	awk -v OFS='\t' 'BEGIN {
		print "idle", "a", "b", "y"
		for (i = 0; i < 240; i++) print i % 3, i % 2, "k" int(i / 2) % 2, (i % 2 == int(i / 2) % 2 ? "same" : "other")
	}' >in.tsv
	same "$(tree-boost -q -k 30 in.tsv | field errors)" 0
}

@test "classes of ten rows do not make it diverge" {
	for seed in 1 2; do
		awk -v seed=$seed -v OFS='\t' 'BEGIN {
			srand(seed)
			print "a", "b", "y"
			for (i = 0; i < 3000; i++) {
				a = rand(); b = rand(); y = a > 0.7 ? "high" : "low"
				if (i % 100 == 0) { b += 2 + 2 * (i % 300) / 100; y = "rare" i % 300 }
				print a, b, y
			}
		}' >part$seed.tsv
	done
	tree-boost -k 30,150 --l2 0.1,0 part1.tsv | scored test_risk part2.tsv >risks
	holds "$(sort -g risks | tail -n 1)" '<' 0.005
}

@test "thousands of levels are ignored if they mean nothing, and used if they do" {
	for seed in 1 2; do
		awk -v seed=$seed -v OFS='\t' 'BEGIN {
			srand(seed)
			print "x", "noise", "place", "y"
			for (i = 0; i < 9000; i++) {
				x = rand(); place = int(400 * rand())
				print x, "n" int(2000 * rand()), "p" place, (x + place % 2 + rand() > 1.5 ? "yes" : "no")
			}
		}' >part$seed.tsv
	done
	without=$(tree-boost -q -k 50 -x x part1.tsv | scored test_risk part2.tsv)
	holds "$(tree-boost -q -k 50 -x x,noise part1.tsv | scored test_risk part2.tsv)" '<' "$(awk "BEGIN { print $without + 0.015 }")"
	tree-boost -q -k 50 -x x,place part1.tsv >model.tsv
	errors_match model.tsv part1.tsv
	holds "$(scored test_risk part2.tsv <model.tsv)" '<' 0.14
}

@test "the ladder ends soon on noise and later on a pattern, by held rows, folds or neither" {
	data-draw coin -n 300 >coin.tsv
	data-draw checker -n 1500 >checker.tsv
	holds "$(tree-boost coin.tsv | field k | tail -n 1)" '<=' 10
	holds "$(tree-boost --folds 3 coin.tsv | field k | tail -n 1)" '<=' 50
	holds "$(data-hold coin.tsv | tree-boost | field k | tail -n 1)" '<=' 50
	tree-boost checker.tsv >own.tsv
	same "$(field k own.tsv | head -n 5 | xargs)" '5 10 20 30 50'
	data-hold checker.tsv >held.tsv
	tree-boost held.tsv >ladder.tsv
	holds "$(field k ladder.tsv | tail -n 1)" '>=' 100
	same "$(rung 50 ladder.tsv | field model)" "$(tree-boost -k 50 held.tsv | field model)"
}

@test "held rows prove a bound that the test error keeps, for under 14 bits" {
	data-draw people -n 3000 --seed 2 >test.tsv
	data-draw people -n 3000 | data-hold | tree-boost | bound | srm-select >best.tsv
	same "$(field status best.tsv)" proven
	holds "$(field held_bits best.tsv)" '<' 14
	holds "$(scored test_risk test.tsv <best.tsv)" '<' "$(field bound best.tsv)"
}

@test "the labels of held rows do not change a model" {
	data-draw people -n 600 | data-hold >held.tsv
	awk -v OFS='\t' '$1 == 1 { $NF = "low"; $2 += 100 } 1' held.tsv >changed.tsv
	same "$(tree-boost -q -k 10 held.tsv | field model)" "$(tree-boost -q -k 10 changed.tsv | field model)"
}

@test "folds see no label of their own rows" {
	data-draw coin -n 600 | tree-boost -k 100 --folds 4 >model.tsv
	holds "$(field risk model.tsv)" '<' 0.3
	holds "$(field cv_risk model.tsv)" '>' 0.43
	holds "$(field cv_loss model.tsv)" '>' 0.69
}

@test "a grid has a row for each setting, the same as if it were alone" {
	data-draw people -n 400 >in.tsv
	tree-boost -k 5,8 --rate 0.1,0.3 --leaves 4 --min-leaf 3,30 --l2 2 --depth 2 in.tsv >grid.tsv
	same "$(field model grid.tsv | sort -u | wc -l)" 8
	same "$(field params grid.tsv | tail -n 1)" rate=0.3,leaves=4,min_leaf=30,l2=2,depth=2
	tree-boost -k 8 --rate 0.3 --leaves 4 --min-leaf 30 --l2 2 --depth 2 in.tsv | cmp - <(last grid.tsv)
}

# steps MODEL [OPTION]: the numbers of rises and of falls along x, over 21 lines of the square.
steps() {
	awk 'BEGIN { print "x\tz"; for (z = 0; z <= 20; z++) for (x = 0; x <= 50; x++) print x / 50 "\t" z / 20 }' |
		model-apply "$@" | awk -v at=$# 'NR > 1 {
			value = at > 1 ? $(NF - 1) : $NF
			if ($1 > 0) { rises += value > before; falls += value < before }
			before = value
		} END { print (rises > 0), (falls > 0) }'
}

@test "a monotone column moves the prediction one way, whatever the rows say" {
	awk 'BEGIN { srand(1); print "x\tz\ty"; for (i = 0; i < 1500; i++) { x = rand(); z = rand(); print x "\t" z "\t" sin(9 * x) * (1 + z) + rand() } }' >number.tsv
	awk -v OFS='\t' 'NR > 1 { $3 = $3 > 0.5 ? "b" : "a" } 1' number.tsv >class.tsv
	tree-boost --regress -k 40 number.tsv >free.tsv
	same "$(steps free.tsv)" '1 1'
	tree-boost --regress -k 40 --monotone x=up number.tsv >up.tsv
	same "$(steps up.tsv)" '1 0'
	tree-boost -k 40 --monotone x=down,z=up class.tsv >down.tsv
	same "$(steps down.tsv --scores)" '0 1'
	tree-boost -k 40 --monotone x=down --positive a class.tsv >other.tsv
	same "$(steps other.tsv --scores)" '1 0'
}

@test "an additive model adds one part for each column" {
	awk 'BEGIN { srand(1); print "a\tb\ty"; for (i = 0; i < 400; i++) { a = int(2 * rand()); b = int(2 * rand()); print a "\tk" b "\t" 8 * a * b } }' >in.tsv
	table 'a b / 0 k0 / 0 k1 / 1 k0 / 1 k1' >corners.tsv
	tree-boost -q --regress -k 80 in.tsv | model-apply - corners.tsv >free.tsv
	tree-boost -q --regress -k 80 --additive in.tsv | model-apply - corners.tsv >additive.tsv
	# shellcheck disable=SC2016 # awk's own
	twist='NR > 1 { sum += $2 == "k" $1 ? $3 : -$3 } END { printf "%.9f", sum < 0 ? -sum : sum }'
	near "$(awk "$twist" free.tsv)" 8 0.01
	holds "$(awk "$twist" additive.tsv)" == 0
	near "$(field predicted additive.tsv | tail -n 1)" 6 0.1
}

@test "settings that cannot be met are refused" {
	mixed 100 1 >three.tsv
	data-draw people -n 100 >two.tsv
	refuses 2 '"age" is not COL=up or COL=down' tree-boost --monotone age two.tsv
	refuses 2 'cannot go both up and down' tree-boost --monotone age=up,age=down two.tsv
	refuses 1 "no input column 'size'" tree-boost --monotone size=up two.tsv
	refuses 1 "column 'job': it is text" tree-boost --monotone job=up two.tsv
	refuses 1 'more than two classes' tree-boost --monotone x=up three.tsv
	refuses 2 '--rate' tree-boost --rate 0 two.tsv
	refuses 2 '--leaves' tree-boost --leaves 1 two.tsv
	refuses 2 'the grid has more than' tree-boost -k 1..1000 --leaves 2..200 two.tsv
}

@test "a ladder or a grid that cannot fit in memory is refused, with the size" {
	need_plain_build
	data-draw rings -n 2000 >data.tsv
	ulimit -v 400000
	refuses 1 'boosting these rows needs * GB*lower -k' tree-boost -k 1..3000 data.tsv
	refuses 1 'boosting these rows needs * GB*fewer settings' tree-boost -k 5000 --l2 1..40 data.tsv
}

@test "on the census it matches LightGBM, and a short scorecard comes close" {
	need_plain_build
	need_data census-train census-test
	holds "$(tree-boost -k 100 census-train.tsv | scored test_risk census-test.tsv)" '<' 0.131
	tree-boost --additive census-train.tsv >ladder.tsv
	holds "$(last ladder.tsv | scored test_auc census-test.tsv)" '>=' 0.922
	holds "$(last ladder.tsv | model-show --as scorecard | wc -l)" '<=' 250
}
