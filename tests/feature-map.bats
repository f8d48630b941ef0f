#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets `stderr`
load helpers

@test "every monomial is written once, by rising degree, and the label last" {
	table 'y a id b / p 2.0 7 3' | feature-map --degree 3 -y y --ignore id >out.tsv
	table 'a b pow(a,2) mul(a,b) pow(b,2) pow(a,3) mul(pow(a,2),b) mul(a,pow(b,2)) pow(b,3) y / 2.0 3 4 6 9 8 12 18 27 p' |
		diff - out.tsv
}

@test "five primes at degree 4 give 125 different products" {
	table 'a b c d e y / 2 3 5 7 11 p' | feature-map --degree 4 | tail -n 1 | tr '\t' '\n' | grep -v p >products
	[ "$(wc -l <products)" -eq 125 ]
	[ "$(sort -u products | wc -l)" -eq 125 ]
}

@test "degree 1 changes nothing, and a header alone gives a header" {
	data-draw rings -n 50 >in.tsv
	feature-map --degree 1 in.tsv | cmp - in.tsv
	table 'a y' | feature-map --degree 2 | diff - <(table 'a pow(a,2) y')
}

@test "odd names, dates and missing cells" {
	table 'size(cm) day y / NA 1970-01-02 a' | feature-map --degree 2 | cut -f 1,2,4,5 >out.tsv
	table 'size(cm) epoch(day) mul(size%28cm%29,epoch(day)) pow(epoch(day),2) / NA 86400 NA 7464960000' | diff - out.tsv
}

@test "after feature-code, the nested recipes give the same bits from raw rows" {
	data-draw people -n 300 >raw.tsv
	feature-code raw.tsv | feature-map --degree 2 >mapped.tsv
	head -n 1 mapped.tsv | grep -q 'pow(z(age,'
	feature-code --like mapped.tsv raw.tsv | cmp - mapped.tsv
}

@test "the bytes do not depend on the threads" {
	data-draw gauss -n 20000 -d 3 >in.tsv
	same_with_threads feature-map --degree 2 in.tsv
	[ "$(wc -l <one-thread.out)" -eq 20001 ]
}

@test "it streams in constant memory" {
	need_plain_build
	awk 'BEGIN { print "a\tb\ty"; for (i = 0; i < 1500000; i++) print i "\t0\t" i }' |
		(ulimit -v 30000 && feature-map -j 1 --degree 2) | tail -n 1 | grep -q '^1499999.0.2249997000001'
}

@test "what cannot be multiplied is refused" {
	refuses 2 '--degree is missing' feature-map /dev/null
	refuses 1 "'c' is text; run feature-code" feature-map --degree 2 <(table 'c y / a p / b q')
	refuses 1 'sparse vector' feature-map --degree 2 <(table 'x[] y / a:1 p')
	refuses 1 ':3: pow(a,2) overflows' feature-map --degree 2 <(table 'a y / 1 p / 1e200 q')
}

@test "too wide a map is refused at once" {
	need_plain_build
	data-draw gauss -n 3 -d 200 >in.tsv
	ulimit -v 200000
	refuses 1 'limit of 1000000 columns' timeout 10 feature-map --degree 1000 in.tsv
}

@test "a late failure ends the output with the error line" {
	{ data-draw rings -n 30000 && table '1 oops 1'; } >in.tsv
	run -1 --separate-stderr feature-map --degree 2 -o out.tsv in.tsv
	[[ $stderr == *':30002: '*oops* && ! -e out.tsv ]]
	run -1 sh -c 'feature-map --degree 2 in.tsv >out.tsv'
	[ "$(tail -n 1 out.tsv)" = '#vckit-error' ]
}
