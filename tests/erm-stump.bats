load helpers

@test "finds the fewest errors where impurity would choose another cut" {
	table 'x y / 1 a / 2 a / 3 a / 4 a / 5 b / 6 a / 7 b / 8 a / 9 a / 10 b' >in.tsv
	erm-stump in.tsv >out.tsv
	[ "$(field family out.tsv) $(field k out.tsv) $(field errors out.tsv)" = 'stump 1 2' ]
	[ "$(field optimal out.tsv) $(field floor out.tsv)" = 'yes 2' ]
	errors_match out.tsv in.tsv
}

@test "a cut between adjacent doubles still separates them after saving" {
	for pair in '1.0000000000000002 a / 1.0000000000000004 b' '0 a / 1e-300 b' '-1e308 a / 1e308 b'; do
		table "x y / $pair" >in.tsv
		erm-stump in.tsv >out.tsv
		[ "$(field errors out.tsv)" = 0 ]
		errors_match out.tsv in.tsv
	done
}

@test "equal values are never separated, and a leaf is kept where no test helps" {
	table 'x y / 1 a / 1 b / 1 a / 2 a / 2 b / 2 a' >in.tsv
	erm-stump in.tsv >out.tsv
	[ "$(field errors out.tsv) $(field optimal out.tsv)" = '2 yes' ]
	errors_match out.tsv in.tsv
}

@test "missing cells go to whichever side is better, or alone" {
	for rows in '1 a / 2 b / NA a' '1 a / 2 b / NA b' '1 a / 2 a / NA b' 'u a / v a / NA b' 'u a / v b / NA b'; do
		table "x y / $rows" >in.tsv
		erm-stump in.tsv >out.tsv
		[ "$(field errors out.tsv)" = 0 ]
		errors_match out.tsv in.tsv
	done
}

@test "the best subset of 300 levels is exact with many classes" {
	# Each level has three rows of class p or q, and one of twenty other classes.
	awk 'BEGIN { print "x\ty"
		for (i = 0; i < 1200; i++) print "l" i % 300 "\t" (i >= 900 ? "c" i % 20 : i % 300 % 7 < 3 ? "p" : "q")
	}' >in.tsv
	erm-stump in.tsv >out.tsv
	[ "$(field errors out.tsv) $(field optimal out.tsv)" = '300 yes' ]
	errors_match out.tsv in.tsv
}

@test "--each writes one row for each column, and the best of them is the stump" {
	data-draw people -n 400 >in.tsv
	erm-stump --each in.tsv >each.tsv
	head -n 1 in.tsv | sed 's/\t[^\t]*$//' >wanted
	field feature each.tsv | paste -s | cmp - wanted
	holds "$(field errors each.tsv | sort -n | sed -n 1p)" == "$(erm-stump in.tsv | field errors)"
	errors_match each.tsv in.tsv
}

@test "threads and the order of the rows change nothing" {
	data-draw people -n 2000 >in.tsv
	same_with_threads erm-stump --each --folds 3 in.tsv
	(head -n 1 in.tsv && tail -n +2 in.tsv | sort) >sorted.tsv
	erm-stump --each sorted.tsv >wanted
	erm-stump --each in.tsv | cmp - wanted
}

@test "the bound is proven for numbers and heuristic for levels" {
	[ "$(data-draw gauss -n 500 | erm-stump | bound | field status)" = proven ]
	[ "$(table 'x y / u a / u a / v b / v b' | erm-stump | bound | field status)" = heuristic ]
}

@test "matches the reference at depth 1" {
	local name errors
	need_data banknote wdbc iris spam magic letter
	awk '$2 == 1 { print $1, $3 }' "$SHARED/reference/optimal-trees.tsv" >wanted
	[ -s wanted ]
	while read -r name errors; do
		[ "$(erm-stump "$name.tsv" | field errors)" = "$errors" ]
	done <wanted
}

@test "a blank where training had none, and new text, go the way of most rows" {
	local rows
	table 'x z / NA 1' >blank.tsv
	for rows in '1 a / 2 a / 3 b' '3 a / 2 a / 1 b' 'u b / v a / w a' 'u a / v a / w b' 'u a / u a / u a / u c / v b / v b / w c'; do
		table "x y / $rows" | erm-stump >model.tsv
		[ "$(model-apply -q model.tsv blank.tsv | field predicted)" = a ]
	done
	table 'x y / u a / u a / u a / u b / u b / v b / v b' | erm-stump >model.tsv
	[ "$(table 'x / new' | model-apply -q model.tsv | field predicted)" = a ]
}

@test "with held rows, --each pays for its column" {
	data-draw gauss -n 200 -d 2 | data-hold >two.tsv
	data-draw gauss -n 200 -d 16 | data-hold >sixteen.tsv
	near "$(erm-stump --each sixteen.tsv | field held_bits | sort -u)" \
		"$(erm-stump --each two.tsv | field held_bits | awk 'NR == 1 { print $1 + 3 }')" 0.002
}
