#!/usr/bin/env bats
# Held rows, groups, weights and times, as the reader and the feature filters treat them.
# shellcheck disable=SC2016,SC2154 # awk programs; bats sets stderr
load helpers

held_table() {
	awk 'BEGIN {
		OFS = "\t"; print "n", "m", "c", "day", "none", "y"
		for (i = 1; i <= 80; i++)
			print i * 7 % 23, (i % 9 ? i * 5 % 17 ".125" : "NA"), "c" i * i % 5, sprintf("2024-%02d-11", i * 5 % 12 + 1), "", i * i * i % 7 < 2
	}' | data-hold >held.tsv
}

# change PROGRAM: held.tsv with the awk PROGRAM applied to each held row.
change() {
	awk -F '\t' -v OFS='\t' "NR > 1 && \$1 { $1 } 1" held.tsv
}

unheld() {
	awk -F '\t' 'NR == 1 || !$1'
}

@test "no type, level, class, mean or bin comes from a held row" {
	held_table
	change '$2 = NR % 2 ? "" : 1e6; $3 = 0.5; $4 = NR % 3 ? "new" NR : "C1"; $5 = "13/01/1999"; $6 = "word"; $7 = NR % 5 ? "maybe" : ""' >other.tsv
	for filter in 'feature-code' 'feature-code --bins 4 --max-levels 3' 'feature-code --scale rank --merge-case' \
		'feature-code --scale log' 'feature-code --scale none' 'feature-map --degree 2 --ignore c'; do
		same "$($filter -q other.tsv | unheld)" "$($filter -q held.tsv | unheld)"
		$filter -q other.tsv | cut -f 1 | sed 1d | cmp - <(cut -f 1 held.tsv | sed 1d)
	done
	same "$(tree-grow -q --cart -k max other.tsv | field model)" "$(tree-grow -q --cart -k max held.tsv | field model)"
}

@test "a held row settles no decimal mark and no order of dates" {
	held_table
	change '$3 = "2,5"' >other.tsv
	refuses 1 "column 'm': \"2,5\" has a decimal comma" feature-code -q other.tsv
	awk -F '\t' -v OFS='\t' 'NR > 1 { $5 = ($1 ? 25 : 3) "/04/2024" } 1' held.tsv >other.tsv
	refuses 1 "column 'day': *ambiguous" tree-grow -q other.tsv
}

@test "held rows are coded as new rows are" {
	held_table
	change '$2 = 100; $4 = NR % 2 ? "new" : "C1"' >other.tsv
	feature-code -q other.tsv >coded.tsv
	same "$(feature-code -q --like coded.tsv other.tsv | cut -f 2-)" "$(cut -f 2- coded.tsv)"
	same "$(unheld <held.tsv | cut -f 2- | feature-code -q | head -n 1)" "$(head -n 1 coded.tsv | cut -f 2-)"
}

@test "a filter charges a held table for its options, and keeps it edited" {
	held_table
	bits() { head -n 1 | cut -f 1 | sed 's/.*bits=//; s/,.*//'; }
	holds "$(feature-code -q held.tsv | bits)" '>' "$(bits <held.tsv)"
	holds "$(feature-code -q --bins 7 held.tsv | bits)" '>' "$(feature-code -q held.tsv | bits)"
	feature-code -q held.tsv >coded.tsv
	holds "$(feature-map --degree 1 coded.tsv | bits)" '>' "$(bits <coded.tsv)"
	[ "$(feature-code -q --like coded.tsv held.tsv | bits)" = inf ]
	[[ $(head -n 1 coded.tsv) == *check=* ]]
	for edit in 'sed 5d' 'cut -f 1,3-'; do
		[[ $($edit held.tsv | feature-code -q | feature-map -q --degree 1 | head -n 1) == *',edited)'* ]]
	done
}

@test "roles are said once, and pass through the filters" {
	table 'x who w at y / 1 p 2 2024-01-01 a / 2 q 1 2024-01-02 b / 4 p 0.5 2024-01-03 a' >in.tsv
	table 'group(by=who) weight(by=w) time(by=at) / p 2 2024-01-01 / q 1 2024-01-02 / p 0.5 2024-01-03' >wanted
	for filter in feature-code 'feature-map --degree 1'; do
		$filter --group who --weight 3 --time at in.tsv >out.tsv
		cut -f 1-3 out.tsv | cmp - wanted
		feature-code --weight w out.tsv | feature-map --degree 1 | cut -f 1-3 | cmp - wanted
		[ "$(feature-code out.tsv | awk '{ print NF }' | uniq)" = 5 ]
	done
	[ "$(table 'weight(kg) time(s) y / 1 2 a / 3 4 b' | erm-stump | field d)" = 2 ]
	[ "$(table 'x y w / 1 a 1 / 3 b 2' | feature-code --weight w | head -n 1 | cut -f 3)" = y ]
}

@test "in coding, weight 2 is a repeated row and weight 0 an absent one" {
	awk 'BEGIN { print "w\tx\tc\ty"; for (i = 1; i <= 60; i++) print i % 3 "\t" (i % 11 ? i * i % 37 : "NA") "\t" (i % 3 ? i * i % 7 : 9) "c\ta" }' >in.tsv
	awk -F '\t' 'NR == 1 { print } NR > 1 { for (i = 0; i < $1; i++) print }' in.tsv | cut -f 2- >repeated.tsv
	for how in --scale=z --scale=range --scale=log --scale=rank --bins=5 --max-levels=3; do
		same "$(feature-code -q "$how" --weight w in.tsv | head -n 1 | cut -f 2-)" \
			"$(feature-code -q --independent "$how" repeated.tsv | head -n 1)"
	done
}

@test "bad roles are refused with their place" {
	for program in feature-code 'feature-map --degree 1 -o out' tree-grow; do
		bad() {
			# shellcheck disable=SC2086 # a program and its options
			refuses "$1" "$2" $program "${@:4}" <<<"$(table "r x y / $3")"
		}
		bad 1 "stdin:3: column 'r': the weight -1 is negative" '1 1 a / -1 2 b' --weight r
		bad 1 "stdin:3: column 'r': the weight is missing" '1 1 a / NA 2 b' --weight r
		bad 1 "column 'r': the times are neither dates nor numbers" 'early 1 a / late 2 b' --time r
		bad 1 "stdin:3: column 'r': the time is missing" '1 1 a / NA 2 b' --time r
		bad 1 "column 'r' has another role" '1 1 a / 2 2 b' --time r --weight r
		bad 2 "-x: column 'r' says how rows are used" '1 1 a / 2 2 b' --weight r -x r
		bad 2 "-y: column 'r' says how rows are used" '1 1 a / 2 2 b' --group r -y r
	done
	refuses 1 "column 'r': all rows are in one group" tree-grow --group r <<<"$(table 'r x y / p 1 a / p 2 b')"
	refuses 1 "column 'r': every weight is 0" feature-code --weight r <<<"$(table 'r x y / 0 1 a / 0 2 b')"
	held_table
	sed '3s/^./2/' held.tsv >other.tsv
	refuses 1 'other.tsv:3: *neither 0 nor 1' tree-grow other.tsv
}

@test "a sign of dependent rows outlives the column that showed it" {
	data-draw coin -n 200 | awk -v OFS='\t' 'BEGIN { srand(1) } NR == 1 { print "customer", $0; next }
		{ for (i = 0; i < 10; i++) print "c" NR, $1, rand(), $3 }' >in.tsv
	feature-code -q --ignore customer in.tsv | feature-map --degree 1 >coded.tsv
	[ "$(head -n 1 coded.tsv | cut -f 1)" = 'doubt(by=groups)' ]
	run -0 erm-stump -q coded.tsv
	[[ $(field why <<<"$output") == *groups* && $(field d <<<"$output") = 2 ]]
	[[ $(feature-code -q --independent --ignore customer in.tsv | head -n 1) != *doubt* ]]
}
