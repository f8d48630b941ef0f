#!/usr/bin/env bats
load helpers

@test "numbers are scaled by the population deviation, and each level gets a column" {
	table 'y n c / p 1 b / q 1 a / p 5 ? / q 5 b' >in.tsv
	feature-code -y y in.tsv >out.tsv
	table 'z(n,3,2) is(c,a) is(c,b) is(c,NA) y / -1 0 1 0 p / -1 1 0 0 q / 1 0 0 1 p / 1 0 1 0 q' | diff - out.tsv
}

@test "a missing number gets the mean and a mark" {
	table 'n y / 0 a / NA b / 4 a / ? b' >in.tsv
	feature-code --scale none in.tsv | diff - <(table 'fill(n,2) miss(n) y / 0 0 a / 2 1 b / 4 0 a / 2 1 b')
	feature-code --scale range in.tsv | cut -f 1 | diff - <(table 'range(fill(n,2),0,4) / 0 / 0.5 / 1 / 0.5')
	[ "$(feature-code in.tsv | head -n 1)" = "$(table 'z(fill(n,2),2,1.4142135623730951) miss(n) y')" ]
}

@test "every scaled column has mean 0 and variance 1, whatever its size" {
	awk 'BEGIN { print "tiny\thuge\tfar\ty"; for (i = 1; i <= 50; i++)
		printf "%de-300\t%de300\t%d\ta\n", i * i, i, 1700000000 + i % 7 }' | feature-code >out.tsv
	for column in 1 2 3; do
		near "$(awk -v c="$column" 'NR > 1 { s += $c } END { print 1 + s / 50 }' out.tsv)" 1 1e-5
		near "$(awk -v c="$column" 'NR > 1 { s += $c * $c } END { print s / 50 }' out.tsv)" 1 1e-5
	done
}

@test "a constant column is 0 for ever" {
	awk 'BEGIN { print "v\ty"; for (i = 0; i < 1000; i++) print "14.62\ta" }' >in.tsv
	for how in '--scale=z' '--scale=range' '--scale=log' '--scale=rank' '--bins=4'; do
		feature-code "$how" in.tsv >coded.tsv
		[ "$(table 'v y / 14.63 a' | feature-code --like coded.tsv | tail -n +2)" = "$(table '0 a')" ]
	done
}

@test "cells that pass through are not rewritten" {
	table 'n x[] y / 1.50 b:1.0,a:2 +1 / 2e0 0 1.0' >in.tsv
	feature-code --scale none in.tsv | cmp - in.tsv
	feature-code --like in.tsv in.tsv | cmp - in.tsv
	feature-code in.tsv | cut -f 2,3 | cmp - <(cut -f 2,3 in.tsv)
}

@test "a number that only its own file explains is written plainly" {
	printf 'n;y\n1.234,5;a\n1,25;b\n' | feature-code --scale none | diff - <(table 'pow(n:decimal=comma,1) y / 1234.5 a / 1.25 b')
}

@test "names and levels are encoded, and a name that only looks like a recipe stays raw" {
	printf 'size(cm)\ta b\ty\n1\tx,y\tp\n3\t5%%=(\tq\n3\tx,y\tq\n1\tx,y\tq\n' >in.tsv
	feature-code in.tsv >coded.tsv
	[ "$(head -n 1 coded.tsv)" = "$(table 'z(size%28cm%29,2,1) is(a%20b,5%25%3D%28) is(a%20b,x%2Cy) y')" ]
	feature-code --like coded.tsv in.tsv | cmp - coded.tsv
}

@test "the log keeps sign and order, whatever the unit" {
	table 'n y / -300 a / 0 a / 100 a / 200 a / 5000 a / NA a' >in.tsv
	feature-code --scale log in.tsv >out.tsv
	[[ $(head -n 1 out.tsv) == 'z(fill(log(n,30),'*$'\tmiss(n)\ty' ]]
	awk 'NR > 1 && $1 != "NA" { print $1 < 0 ? -log(1 - $1 / 30) : log(1 + $1 / 30) }' OFMT=%.17g in.tsv |
		sed '1i n' | sed '$a NA' | paste - <(cut -f 2 in.tsv) | feature-code | sed 1d | cmp - <(sed 1d out.tsv)
	sed '2,6s/\t/e-9&/' in.tsv | feature-code --scale log >small.tsv
	near "$(sed -n 4p small.tsv | cut -f 1)" "$(sed -n 4p out.tsv | cut -f 1)" 1e-12
}

@test "ranks share ties, and new values fall between them" {
	table 'n y / 0 a / 0 a / 10 a / 1000 a' | feature-code --scale rank >coded.tsv
	[[ $(head -n 1 coded.tsv) == 'z(rank(n,0,0.25,10,0.625,1000,0.875),0.5,'* ]]
	table 'rank(n,0,0.25,10,0.625,1000,0.875) y' >plain.tsv
	[ "$(table 'n / -5 / 4 / 505 / 1e9 / NA' | feature-code -q --header --like plain.tsv | sed 1d | paste -sd ' ')" = '0.25 0.4 0.75 0.875 NA' ]
	awk 'BEGIN { print "n\ty"; for (i = 0; i < 1000; i++) print exp(i / 50) "\ta" }' | feature-code --scale rank |
		awk 'NR > 1 { off = $1 / sqrt(12) - (NR - 501.5) / 1000; if (off * off > 1e-4) exit 1 } END { exit NR != 1001 }'
}

@test "dates are numbers of seconds" {
	table 'day y / 1970-01-02 a / 1970-01-04 b' >in.tsv
	feature-code in.tsv | diff - <(table 'z(epoch(day),172800,86400) y / -1 a / 1 b')
	feature-code --scale none in.tsv | diff - <(table 'epoch(day) y / 86400 a / 259200 b')
}

@test "bins share the rows equally, and a common value uses up only one" {
	{ echo v y && seq -f '%g a' 12; } | feature-code --bins 3 >out.tsv
	[ "$(head -n 1 out.tsv)" = "$(table 'bin(v,-inf,4) bin(v,4,8) bin(v,8,inf) y')" ]
	[ "$(awk 'NR > 1 { printf "%d", $1 + 2 * $2 + 3 * $3 }' out.tsv)" = 111122223333 ]
	{ echo v y && seq -f '%g a' 4 && seq 40 | sed 's/.*/0 a/' && echo NA a; } | feature-code --bins 3 >out.tsv
	[ "$(head -n 1 out.tsv)" = "$(table 'bin(v,-inf,0) bin(v,0,2) bin(v,2,inf) miss(v) y')" ]
	[ "$(tail -n 1 out.tsv)" = "$(table '0 0 0 1 a')" ]
}

@test "past --max-levels the rarest share a column, with new levels" {
	table 'c y / a 1 / a 1 / a 1 / d 1 / d 1 / A 1 / b 1' >in.tsv
	feature-code -q --max-levels 3 in.tsv >coded.tsv
	sed -n '1,2p;6,7p' coded.tsv | diff - <(table 'is(c:case=exact,a) is(c:case=exact,d) other(c:case=exact,a,d) y / 1 0 0 1 / 0 1 0 1 / 0 0 1 1')
	feature-code --like coded.tsv in.tsv 2>errors | cmp - coded.tsv
	[ ! -s errors ]
	[ "$(table 'c y / new 1' | feature-code --like coded.tsv | tail -n 1)" = "$(table '0 0 1 1')" ]
}

@test "--like gives the same bytes as the coding, in batches and with any threads" {
	data-draw people -n 20000 >in.tsv
	for how in --scale=z --scale=range --scale=none --scale=log --scale=rank --bins=5 --max-levels=3; do
		feature-code -q "$how" in.tsv >coded.tsv
		feature-code --like coded.tsv <in.tsv | cmp - coded.tsv
	done
	same_with_threads feature-code in.tsv
}

@test "--like takes reordered columns without a label, and says what is new" {
	table 'n c y / 1 a p / 5 b q' | feature-code >coded.tsv
	table 'c extra n / b 0 9 / w 0 NA' | feature-code --like coded.tsv >out.tsv 2>errors
	table 'z(n,3,2) is(c,a) is(c,b) / 3 0 1 / 0 0 0' | diff - out.tsv
	grep -q 'warning: 1 cell has an unseen level' errors
	grep -q "warning: stdin:3: column 'n': a number is missing where training had none" errors
	table 'n c / 1 a' | feature-code --like out.tsv | diff - <(table 'z(n,3,2) is(c,a) is(c,b) / -1 1 0')
}

@test "census has the 108 columns of the reference" {
	need_data census-train
	[ "$(feature-code census-train.tsv | awk -F '\t' '{ print NF }' | uniq)" = 109 ]
}

@test "bad requests are refused" {
	table 'n c y / 1e-300 a p / 5e-300 b q' >in.tsv
	feature-code in.tsv >coded.tsv
	refuses 2 '--like*--bins' feature-code --like coded.tsv --bins 3 in.tsv
	refuses 2 'bins' feature-code --bins 1 in.tsv
	refuses 1 "column 'c' is absent" feature-code --like coded.tsv <(cut -f 1,3 in.tsv)
	refuses 1 ':2: z(n,*overflows' feature-code --like coded.tsv <(table 'n c y / 1e300 a p')
	refuses 1 'both the label and an input' feature-code <(table 'n miss(n) / 1 a / NA b / 2 b')
}

@test "recipes nest only to the stated depth" {
	table 'n y / 1 a / 3 b' >in.tsv
	cp in.tsv coded.tsv
	for _ in $(seq 32); do
		feature-code -o coded.tsv coded.tsv
	done
	feature-code --like coded.tsv in.tsv | cmp - coded.tsv
	refuses 1 'nested 32 deep' feature-code coded.tsv
}
