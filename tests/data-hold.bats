#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
load helpers

# marks OPTION...: the cells of the held column, on one line.
marks() {
	data-hold "$@" | sed 1d | cut -f 1 | xargs
}

@test "a quarter of the rows are marked, and the rest of the table is as it was" {
	data-draw people -n 1002 >in.tsv
	data-hold in.tsv >held.tsv
	[[ $(head -n 1 held.tsv) == 'held('*n=1002,m=250,* ]]
	[ "$(sed 1d held.tsv | cut -f 1 | sort | uniq -c | xargs)" = '752 0 250 1' ]
	cut -f 2- held.tsv | cmp - in.tsv
	[ "$(data-hold --share 0.1 in.tsv | grep -c '^1')" = 100 ]
}

@test "the choice depends on the seed and the number of rows, and not on the cells" {
	data-draw people -n 100 >a.tsv
	data-draw coin -n 100 --seed 7 >b.tsv
	same "$(marks a.tsv)" "$(marks b.tsv)"
	[ "$(marks --seed 2 a.tsv)" != "$(marks a.tsv)" ]
}

@test "each pair of rows is as likely as any to be held" {
	table 'x y / 1 a / 2 b / 3 a / 4 b' >in.tsv
	for seed in {1..180}; do marks --share 0.5 --seed "$seed" in.tsv; done | sort | uniq -c >counts
	[ "$(awk '$1 >= 15 && $1 <= 45' counts | wc -l)" = 6 ]
}

@test "--group holds a share of the groups, whole, and the next program knows them" {
	data-draw gauss -n 400 | awk '{ print (NR > 1 ? "p" NR * NR % 79 : "who") "\t" $0 }' >in.tsv
	data-hold --group who in.tsv >held.tsv
	[ "$(sed 1d held.tsv | cut -f 1,2 | sort -u | cut -f 1 | uniq -c | xargs)" = '30 0 10 1' ]
	erm-stump held.tsv | bound >row
	[ "$(field unit row) $(field held_groups row) $(field status row) $(field d row)" = 'group 10 proven 2' ]
}

@test "--time holds the latest rows, keeps one time together, and proves nothing" {
	table 'day x y / 2024-03-01 1 a / 2023-12-31 2 b / 2024-01-15 3 a / 2024-01-15 4 b / 2024-01-15 5 a / 2024-02-01 6 b' >in.tsv
	[ "$(marks --time day --share 0.33 in.tsv)" = '1 0 0 0 0 1' ]
	[ "$(marks --time day --share 0.5 in.tsv)" = '1 0 0 0 0 1' ]
	[ "$(marks --time x --share 0.5 in.tsv)" = '0 0 0 1 1 1' ]
	[ "$(data-hold --time day in.tsv | erm-stump -q | bound -q | field status)" = heuristic ]
}

@test "every setting that is tried costs bits" {
	data-draw gauss -n 200 -d 4 >in.tsv
	local plain options
	plain=$(data-hold in.tsv | erm-stump | field held_bits)
	for options in '--seed 2' '--share 0.3' '-x x1,x2' '--ignore x3'; do
		# shellcheck disable=SC2086 # two words
		holds "$(data-hold $options in.tsv | erm-stump | field held_bits)" '>' "$plain"
	done
}

@test "a table that was coded before it was held is not proven, and one that was mapped is" {
	data-draw gauss -n 200 >in.tsv
	run -0 --separate-stderr data-hold -o held.tsv <(feature-code in.tsv)
	[[ $stderr == *'run data-hold before feature-code' ]]
	[ "$(svm-dual -q held.tsv | bound -q | field status)" = heuristic ]
	[ "$(feature-map --degree 2 in.tsv | data-hold | svm-dual | bound | field status)" = proven ]
}

@test "a row index stays no input behind the held column" {
	data-draw gauss -n 100 | awk '{ print (NR > 1 ? NR * 37 % 101 : "") "\t" $0 }' >in.tsv
	data-hold -q in.tsv | erm-stump -q | bound >row
	[ "$(field d row) $(field status row)" = '2 proven' ]
}

@test "what cannot be held is refused" {
	table 'g t x y / a 1 1 p / a 1 2 q / a 1 3 p' >in.tsv
	refuses 1 'held only once' data-hold <(data-hold in.tsv)
	refuses 1 'no row held; raise --share' data-hold --share 0.1 in.tsv
	refuses 1 'no row to learn from; lower --share' data-hold --share 0.9 in.tsv
	refuses 2 '--share' data-hold --share 1 in.tsv
	refuses 1 'only one group' data-hold --group g in.tsv
	refuses 1 'only one distinct time' data-hold --time t in.tsv
	refuses 1 "column 'g'" data-hold --time g in.tsv
	refuses 1 "no column 'h'" data-hold --group h in.tsv
	refuses 2 'clash' data-hold --group g --time t in.tsv
	refuses 1 ':3:*weight' data-hold --weight w <(table 'w x y / 1 1 a / -1 2 b')
	refuses 1 'no rows' data-hold <(table 'x y')
}

@test "-y moves the label to where the next program looks for it" {
	data-draw gauss -n 100 >last.tsv
	awk -v OFS='\t' '{ print $3, $1, $2 }' last.tsv >first.tsv
	data-hold -q -y y first.tsv | cut -f 2- | cmp - last.tsv
	same "$(data-hold first.tsv | erm-stump -y 2 | field held_errors)" "$(data-hold last.tsv | erm-stump | field held_errors)"
}

@test "--ignore does not change how the other cells are read" {
	awk 'BEGIN { print "customer,day,income,mins,y"
		for (i = 0; i < 200; i++) printf "c%d,0%d/0%d/2024,\"$%d,000\",%d,%d\n", i / 4, 1 + i % 9, 1 + i % 7, 10 + i % 83, i * i % 41, i / 4 % 2 }' >in.csv
	data-hold -q --group customer in.csv | cut -f 2-4,6 >all.tsv
	data-hold -q --group customer --ignore mins in.csv | cut -f 2- | cmp - all.tsv
	data-hold -q --ignore customer in.csv | sed -n 1p | grep 'doubt(.*groups'
}
