#!/usr/bin/env bats
load helpers

# rows N: numbered rows, sorted by class, a tenth of them rare.
rows() {
	awk -v n="$1" 'BEGIN { print "x\ty"; for (i = 1; i <= n; i++) print i "\t" (10 * i <= n ? "rare" : i % 2 ? "1" : "+1") }'
}

@test "the test part is exactly what the training part leaves" {
	for n in 5 15 105; do
		rows "$n" >in.tsv
		for shares in '0.8 0.2' '0.7 0.3' '0.5 0.5' '0.7 0.3 --stratify'; do
			read -r train test flag <<<"$shares"
			data-split --train "$train" ${flag:+"$flag"} in.tsv >train.tsv
			data-split --test "$test" ${flag:+"$flag"} in.tsv >test.tsv
			{ cat train.tsv && tail -n +2 test.tsv; } | sort -n | cmp - in.tsv
		done
	done
	[ "$(wc -l <train.tsv)" = 75 ]
}

@test "-n gives nested samples, and the seed alone decides the order" {
	rows 100 >in.tsv
	data-split -n 50 in.tsv >fifty
	data-split -n 10 in.tsv | cmp - <(head -n 11 fifty)
	tr '\t' , <in.tsv | data-split --train 0.5 --seed 1 | cmp - fifty
	run -1 cmp -s fifty <(data-split -n 50 --seed 2 in.tsv)
}

@test "each row is as likely as any to come first" {
	rows 4 >in.tsv
	for seed in {1..200}; do data-split -n 1 --seed "$seed" in.tsv; done | grep -v x | sort | uniq -c >counts
	[ "$(awk '$1 >= 30 && $1 <= 70' counts | wc -l)" = 4 ]
}

@test "--stratify keeps the share of each class" {
	rows 200 >in.tsv
	for seed in 1 2 3 4 5; do
		[ "$(data-split --test 0.25 --stratify --seed "$seed" in.tsv | grep -c rare)" = 5 ]
		[ "$(data-split -n 20 --stratify --seed "$seed" in.tsv | grep -c rare)" = 2 ]
	done
}

@test "cells are not rewritten, and --ignore drops a column" {
	[ "$(data-split -n 1 --ignore b <<<$'a;b;y\n1,50;2;+1')" = "$(table 'a y / 1,50 +1')" ]
}

@test "a part that cannot be made is refused" {
	rows 3 >in.tsv
	refuses 2 'one of --train, --test and -n' data-split in.tsv
	refuses 2 'one of --train, --test and -n' data-split --train 0.5 --test 0.5 in.tsv
	refuses 2 '--train' data-split --train 1.5 in.tsv
	refuses 1 'the table has 3' data-split -n 4 in.tsv
	refuses 1 'is no row' data-split --test 0.01 in.tsv
	refuses 1 'no rows' data-split -n 1 <<<$'x\ty'
}

@test "a share in per cent is refused with the number to write" {
	refuses 2 '--train: "80%" is not a number; write 0.8' data-split --train 80% absent.tsv
	refuses 2 'write 0.007' data-split --test 0.7% absent.tsv
	refuses 2 'write 0.05' svm-dual --regress --epsilon 5% absent.tsv
}
