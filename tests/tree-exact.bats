# tree-grow --exact and --dyadic. tests/unit/exact.c compares both with enumeration.
load helpers

# The labels are the exclusive or of u and v; the decoy agrees with them in 3 rows of 4.
decoy() {
	awk 'BEGIN { print "decoy\tu\tv\ty"
		for (i = 0; i < 64; i++) {
			u = i % 2; v = int(i / 2) % 2
			print (u + v + (i < 16)) % 2 "\t" u "\t" v "\t" (u == v ? "same" : "differ")
		} }'
}

# never_rises: the numbers on standard input, of which there are several.
never_rises() {
	awk 'NR > 1 && $1 > last { bad = 1 } { last = $1 } END { exit bad || NR < 2 }'
}

@test "finds the tree that a greedy search misses" {
	decoy >in.tsv
	[ "$(tree-grow --cart --depth 2 -k max in.tsv | field errors)" = 16 ]
	tree-grow --exact --depth 2 -k max in.tsv >out.tsv
	[ "$(field family out.tsv) $(field params out.tsv)" = 'tree search=exact,depth=2' ]
	[ "$(field k out.tsv) $(field errors out.tsv) $(field optimal out.tsv)" = '3 0 yes' ]
	errors_match out.tsv in.tsv
}

@test "the ladder starts at 0 and ends when no error can be removed" {
	table 'x y / 1 a / 2 b / 2 b / 3 a / 3 a / 3 b / 4 b' >in.tsv
	tree-grow --exact in.tsv >out.tsv
	[ "$(field k out.tsv | xargs)" = '0 1 2 3' ]
	[ "$(field errors out.tsv | xargs)" = '3 2 2 1' ]
	[ "$(field floor out.tsv | xargs)" = '3 2 2 1' ]
}

@test "splits and depth limit the class together" {
	table 'x y / 1 a / 2 b / 3 a / 4 b / 5 a / 6 b / 7 a / 8 b' >in.tsv
	[ "$(tree-grow --exact -k 3,5,7,9 in.tsv | field errors | xargs)" = '2 1 0 0' ]
	[ "$(tree-grow --exact -k 3,5,7,9 --depth 2 in.tsv | field errors | xargs)" = '2 2 2 2' ]
	[ "$(tree-grow --exact --depth 0 in.tsv | field errors)" = 4 ]
}

@test "text and missing cells: proven, saved faithfully, and no worse than greedy" {
	data-draw people -n 200 >in.tsv
	tree-grow --exact -k 0..3 in.tsv >out.tsv
	[ "$(field optimal out.tsv | xargs)" = 'yes yes yes yes' ]
	errors_match out.tsv in.tsv
	paste <(field errors out.tsv) <(tree-grow --cart -k 0..3 in.tsv | field errors) |
		awk '$1 > $2 { exit 1 }'
}

@test "a row depends on neither threads, vector path, row order nor the other sizes" {
	data-draw checker -n 300 -d 3 --noise 0.1 >in.tsv
	same_with_threads tree-grow --exact --depth 3 in.tsv
	VCKIT_SIMD=portable tree-grow --exact --depth 3 in.tsv | cmp - one-thread.out
	(head -n 1 in.tsv && tail -n +2 in.tsv | sort) | tree-grow --exact --depth 3 | cmp - one-thread.out
	tree-grow --exact --depth 3 -k 4,7 in.tsv | cmp - <(sed -n '1p;6p;9p' one-thread.out)
}

@test "every vector path counts past 16 bits" {
	local level classes errors
	for classes in 2 3; do
		data-draw people -n 200 | awk -F '\t' -v OFS='\t' -v classes="$classes" '
			NR > 1 && classes > 2 && NR % 7 == 0 { $NF = "third" } { print }' >once.tsv
		errors=$(tree-grow --exact --depth 2 -k max once.tsv | field errors)
		awk '{ for (i = NR > 1 ? 400 : 1; i > 0; i--) print }' once.tsv >often.tsv
		for level in portable neon avx2 avx512; do
			VCKIT_SIMD=$level tree-grow --exact --depth 2 -k max often.tsv >out.tsv
			[ "$(field errors out.tsv) $(field optimal out.tsv)" = "$((400 * errors)) yes" ]
		done
	done
}

@test "a search that is cut short says so, and is no worse than greedy" {
	data-draw gauss -n 3000 -d 8 --noise 0.2 >in.tsv
	tree-grow --exact --depth 5 -k 12,max --time-limit 0.2 in.tsv >out.tsv
	[ "$(field optimal out.tsv | xargs)" = 'no no' ]
	errors_match out.tsv in.tsv
	paste <(field floor out.tsv) <(field errors out.tsv) \
		<(tree-grow --cart --depth 5 -k 12,max in.tsv | field errors) |
		awk '$1 >= $2 || $2 > $3 { exit 1 }'
}

@test "levels too many to enumerate never give a false proof" {
	# The label is the exclusive or of x and a property of the level; each level has 4 rows.
	awk 'BEGIN { print "level\tx\ty"
		for (i = 0; i < 400; i++) print "l" int(i / 4) "\t" i % 2 "\t" (i + (int(i / 4) % 3 == 0)) % 2 }' >in.tsv
	tree-grow --exact -k 2,3 --time-limit 0.3 in.tsv >out.tsv
	[ "$(field errors out.tsv | tail -n 1)" = 0 ]
	# Two splits: set aside the 34 odd levels, whose 136 rows then hold 68 errors.
	holds "$(field floor out.tsv | sed -n 1p)" '<=' 68
	errors_match out.tsv in.tsv
}

@test "a search that too many levels defeat gives up, and names the column" {
	data-draw coin -n 3000 | awk -v OFS='\t' '{ print (NR > 1 ? "v" NR % 200 : "town"), $0 }' >in.tsv
	tree-grow --exact --depth 2 -k max --independent in.tsv >out.tsv 2>notes
	[ "$(field optimal out.tsv)" = no ]
	grep -q "1 exact tree is not proven.*200 levels of column 'town'" notes
}

@test "held rows prove nothing about a search that the clock cut short" {
	data-draw gauss -n 3000 -d 8 --noise 0.2 | data-hold >in.tsv
	[ "$(tree-grow -q --exact -k 12 --time-limit 0.05 in.tsv | bound -q | field status)" = heuristic ]
	[ "$(tree-grow --exact -k 1 --time-limit 1000 in.tsv | bound | field status)" = proven ]
	[ "$(erm-plane --time-limit 0.05 in.tsv | bound -q | field status)" = heuristic ]
}

@test "both ladders are cross-validated, and carry proven bounds" {
	data-draw checker -n 200 --noise 0.05 >in.tsv
	same_with_threads tree-grow --exact --dyadic --depth 3 --folds 3 in.tsv
	[ "$(field cv_risk one-thread.out | grep -c NA)" = 0 ]
	[ "$(bound one-thread.out | field status | sort -u)" = proven ]
}

@test "settings that would not be exact are refused" {
	decoy >in.tsv
	for search in --exact --dyadic; do
		refuses 2 '--min-leaf' tree-grow "$search" --min-leaf 2 in.tsv
		refuses 2 '--class-weight' tree-grow "$search" --class-weight balanced in.tsv
		refuses 2 '--regress' tree-grow "$search" --regress in.tsv
	done
}

@test "matches the quick rows of the reference" {
	local name depth errors
	need_plain_build
	need_data banknote wdbc iris spam magic letter
	awk 'NR > 1 && ($2 < 3 || $1 ~ /iris|banknote/ || ($1 == "wdbc" && $2 == 3)) { print $1, $2, $3 }' \
		"$SHARED/reference/optimal-trees.tsv" >wanted
	[ -s wanted ]
	while read -r name depth errors; do
		tree-grow --exact --depth "$depth" -k max "$name.tsv" >out.tsv
		[ "$(field errors out.tsv) $(field optimal out.tsv)" = "$errors yes" ]
	done <wanted
}

@test "a column of many rare levels does not keep census from a proof at depth 3" {
	need_plain_build
	need_data census-train
	tree-grow --exact --depth 3 -k max census-train.tsv >out.tsv
	[ "$(field optimal out.tsv)" = yes ]
	errors_match out.tsv census-train.tsv
}

@test "a dyadic tree pays for its shape, columns and labels, and not for its cuts" {
	decoy >in.tsv
	tree-grow --dyadic in.tsv >out.tsv
	[ "$(field family out.tsv | sort -u)" = dyadic-tree ]
	[ "$(field errors out.tsv | xargs)" = '32 16 16 0' ]
	errors_match out.tsv in.tsv
	# 5 shapes, 3^3 columns and 2^4 labels; a quarter of 64 rows is the pilot.
	near "$(field bits out.tsv | tail -n 1)" "$(awk 'BEGIN { printf "%.12f", log(5 * 27 * 16) / log(2) }')" 1e-9
	near "$(field prior out.tsv | tail -n 1)" 0.003125 1e-6
	[ "$(field counted_n out.tsv | sort -u)" = 48 ]
	holds "$(tree-grow --dyadic -x u,v -k 3 in.tsv | field bits)" == "$(field bits out.tsv | tail -n 1)"
}

@test "dyadic trees take missing cells, and leave text out with a note" {
	data-draw people -n 300 >in.tsv
	tree-grow --dyadic --depth 4 in.tsv >out.tsv 2>notes
	grep -q 'leave out the text' notes
	field errors out.tsv | never_rises
	errors_match out.tsv in.tsv
	table 'x y / u a / v b / u a' >text.tsv
	refuses 1 "column 'x'*all inputs are text" tree-grow --dyadic text.tsv
}

@test "a dyadic tree on derived columns is heuristic" {
	[ "$(data-draw gauss -n 200 | feature-code | tree-grow --dyadic -k 2 | bound | field status)" = heuristic ]
}

@test "a dyadic depth out of reach is refused with the limit" {
	data-draw gauss -n 500 -d 30 >in.tsv
	refuses 1 '30 columns reach depth * at most' tree-grow --dyadic --depth 12 in.tsv
}
