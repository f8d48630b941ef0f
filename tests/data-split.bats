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

@test "--rest gets the other part, before a pipe gets a row" {
	rows 50 >in.tsv
	data-split --train 0.8 --rest rest.tsv in.tsv | { IFS= read -r _ && cp rest.tsv early.tsv && cat >/dev/null; }
	data-split --test 0.2 in.tsv | cmp - early.tsv
	data-split --test 0.2 --rest rest.tsv -o test.tsv in.tsv
	cmp test.tsv early.tsv
	data-split --train 0.8 in.tsv | cmp - rest.tsv
	refuses 1 'no row for the rest' data-split --train 1 --rest none.tsv in.tsv
	refuses 1 'absent/rest.tsv' data-split --train 0.5 --rest absent/rest.tsv -o none.tsv in.tsv
	refuses 2 'in.tsv' data-split --train 0.5 --rest in.tsv in.tsv
	refuses 2 'the same file' data-split --train 0.5 --rest none.tsv -o ./none.tsv in.tsv
	[ ! -e none.tsv ]
}

@test "--group sends each group to one part" {
	awk 'BEGIN { print "who\tx\ty"; for (i = 0; i < 200; i++) print "p" i * i % 41 "\t" i "\t" i % 2 }' >in.tsv
	data-split --group who --test 0.33 --rest train.tsv in.tsv >test.tsv
	[ "$(head -n 1 test.tsv)" = "$(table 'group(by=who) x y')" ]
	[ "$(sed 1d test.tsv | cut -f 1 | sort -u | wc -l) $(sed 1d train.tsv | cut -f 1 | sort -u | wc -l)" = '7 14' ]
	tail -q -n +2 train.tsv test.tsv | sort -k 2,2n | cmp - <(sed 1d in.tsv)
	data-split --group who -n 25 in.tsv >few.tsv
	holds "$(wc -l <few.tsv)" '<=' 26
	same "$(sed 1d few.tsv | wc -l)" "$(cut -f 1 few.tsv | grep -cwFf - in.tsv)"
	refuses 1 'only one group' data-split --group who --train 0.5 <(table 'who x y / a 1 0 / a 2 1')
	refuses 2 '--stratify' data-split --group who --stratify --train 0.5 in.tsv
}

@test "--time tests on the latest rows, and never parts one time" {
	table 'day y / 2024-03-01 a / 2023-12-31 b / 2024-01-15 c / 2024-01-15 d / 2024-01-15 e / 2024-02-01 f' >in.tsv
	[ "$(data-split --time day --test 0.33 in.tsv | cut -f 2 | xargs)" = 'y f a' ]
	[ "$(data-split --time day --train 0.5 in.tsv | cut -f 2 | xargs)" = 'y b c d e' ]
	[ "$(data-split --time day -n 3 in.tsv | cut -f 2 | xargs)" = 'y b' ]
}

@test "a split of a held table is paid for, unless labels steer it" {
	data-draw gauss -n 400 | data-hold >held.tsv
	erm-stump held.tsv | bound >whole
	data-split --train 1 --seed 5 held.tsv | erm-stump | bound >shuffled
	[ "$(field status shuffled) $(field held_n shuffled)" = 'proven 100' ]
	holds "$(field held_bits shuffled)" '>' "$(field held_bits whole)"
	[ "$(data-split -n 200 held.tsv | erm-stump | bound | field status)" = proven ]
	[ "$(data-split -n 200 --stratify held.tsv | erm-stump -q | bound -q | field status)" = heuristic ]
	[ "$(sed 2d held.tsv | data-split -n 200 | erm-stump -q | field why | grep -o edited)" = edited ]
	refuses 1 'before data-hold' data-split -n 1 held.tsv
}
