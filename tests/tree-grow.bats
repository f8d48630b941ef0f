load helpers

# least FIELD: the smallest value of that field in the candidates on standard input.
least() {
	field "$1" | sort -g | sed -n 1p
}

reversed() {
	awk 'NR == 1 { print; next } { line[NR] = $0 } END { for (i = NR; i > 1; i--) print line[i] }' "$1"
}

# predicted MODEL DATA: the predictions, run together.
predicted() {
	model-apply -q "$1" "$2" | awk -F '\t' 'NR > 1 { printf "%s", $NF }'
}

@test "the usual ladders start at a leaf, and thin out past 32 splits" {
	data-draw coin -n 600 | tree-grow >all.tsv
	[ "$(cut -f 1,2 all.tsv | uniq | tr '\t\n' ' /')" = \
		'family params/tree search=greedy/mdl-tree code=plain/mdl-tree code=guided/' ]
	[ "$(awk '$5 == 0' all.tsv | wc -l)" -eq 3 ]
	[[ $(awk '$1 == "tree" { printf "%s ", $5 }' all.tsv) == "$(seq -s ' ' 0 32) 40 50 62 77 "* ]]
	[ "$(awk '$1 == "tree" { errors = $7 } END { print errors }' all.tsv)" -eq 0 ]
}

@test "the best pruning is no depth cut: it keeps a useless split for the sake of those below" {
	table 'u v y / 0 0 a / 0 1 b / 1 0 b / 1 1 a' >xor.tsv
	[ "$(tree-grow --cart xor.tsv | field errors | tr '\n' ' ')" = '2 2 1 0 ' ]
}

@test "sizes beyond the whole tree give it once, and a row does not depend on the other sizes" {
	data-draw people -n 400 >in.tsv
	tree-grow in.tsv >all.tsv
	tree-grow -k 3,7,5000,max in.tsv >some.tsv
	[ "$(grep -c greedy some.tsv)" -eq 3 ]
	[ "$(grep -c mdl-tree some.tsv)" -ge 4 ]
	[ "$(grep -cvxFf all.tsv some.tsv)" -eq 0 ]
	tree-grow --mdl --code guided in.tsv | tail -n +2 | cmp - <(grep guided all.tsv)
}

@test "errors is what model-apply gets, with text, missing cells, weights and limits" {
	data-draw people -n 300 --noise 0.1 >in.tsv
	tree-grow -k 0,2,9,max in.tsv >trees.tsv
	tree-grow -k 4,max --class-weight balanced --depth 4 --min-leaf 5 in.tsv | tail -n +2 >>trees.tsv
	errors_match trees.tsv in.tsv
}

@test "one thread and four write the same bytes on a table large enough to share out" {
	data-draw people -n 6000 --noise 0.1 >people.tsv
	same_with_threads tree-grow --cart people.tsv
	same_with_threads tree-grow --mdl --depth 3 --folds 2 people.tsv
	data-draw wave -n 6000 -d 3 >wave.tsv
	same_with_threads tree-grow --regress wave.tsv
}

@test "reversed rows give the same greedy trees" {
	data-draw people -n 3000 --noise 0.1 >in.tsv
	data-draw wave -n 3000 -d 2 | awk -v OFS='\t' 'NR > 1 { $1 = int($1 * 400) } { print "g" NR * 7 % 300, $0 }' >wave.tsv
	tree-grow --cart in.tsv | cmp - <(reversed in.tsv | tree-grow --cart)
	tree-grow --cart --class-weight balanced in.tsv | field model |
		cmp - <(reversed in.tsv | tree-grow --cart --class-weight balanced | field model)
	tree-grow --regress wave.tsv | field model | cmp - <(reversed wave.tsv | tree-grow --regress | field model)
}

@test "neighbouring, tiny and huge doubles are parted, also once saved" {
	local pair
	for pair in '1.0000000000000002 1.0000000000000004' '0 1e-300' '-5e-324 0' '-1.7e308 1.7e308'; do
		table "x y / ${pair% *} a / ${pair#* } b" >in.tsv
		tree-grow --cart -k max in.tsv >model.tsv
		[ "$(predicted model.tsv in.tsv)" = ab ]
	done
}

@test "missing cells go to the better side, or are split off alone" {
	local rows
	for rows in '1 a / 2 b / NA a' '1 a / 2 b / NA b' '1 a / 2 a / NA b' 'u a / v a / NA b' 'u a / v b / NA b'; do
		table "x y / $rows" >in.tsv
		tree-grow --cart -k 1 in.tsv >model.tsv
		awk 'NR > 1 { printf "%s", $2 }' in.tsv >wanted
		predicted model.tsv in.tsv | cmp - wanted
	done
}

@test "a level that the tree never saw follows most of the rows" {
	table 'x / w' >new.tsv
	table 'x y / u a / u a / v b' | tree-grow --cart -k 1 >model.tsv
	[ "$(predicted model.tsv new.tsv)" = a ]
	table 'x y / u a / v b / v b' | tree-grow --cart -k 1 >model.tsv
	[ "$(predicted model.tsv new.tsv)" = b ]
}

@test "a blank in a column that had none goes the way of most rows, in every search" {
	local search side
	table 'x z / NA 1' >blank.tsv
	for side in 1 -1; do
		awk -v side="$side" 'BEGIN { print "x\tz\ty"
			for (i = 0; i < 400; i++) print side * (i % 5 ? i % 3 : 9) "\t1\t" (i % 5 ? "most" : "few") }' >in.tsv
		for search in --cart '--mdl --code plain' '--mdl --code guided' --exact --dyadic; do
			# shellcheck disable=SC2086 # several words
			tree-grow $search -k 1 in.tsv >model.tsv
			[ "$(field errors model.tsv) $(predicted model.tsv blank.tsv)" = '0 most' ]
			bound model.tsv | field bound >"bound$side$search"
		done
	done
	cmp bound1--cart bound-1--cart
	cmp bound1--exact bound-1--exact
}

@test "blank and new text goes the way of most rows" {
	local search most
	table 'x z / NA 1' >blank.tsv
	table 'x z / new 1' >new.tsv
	for most in u v; do
		awk -v most="$most" 'BEGIN { print "x\tz\ty"
			for (i = 0; i < 400; i++) print (i % 5 ? most : "u2" i % 2) "\t1\t" (i % 5 ? "most" : "few") }' >in.tsv
		for search in --cart '--mdl --code plain' '--mdl --code guided' --exact; do
			# shellcheck disable=SC2086 # several words
			tree-grow $search -k 1 in.tsv >model.tsv
			[ "$(field errors model.tsv) $(predicted model.tsv blank.tsv)" = '0 most' ]
			[[ $search == --mdl* ]] || [ "$(predicted model.tsv new.tsv)" = most ]
		done
	done
}

@test "the scores of a coded tree are its leaves' shares of all rows" {
	data-draw people -n 700 --noise 0.15 >in.tsv
	for code in plain guided; do
		tree-grow --mdl --code "$code" -k max in.tsv | model-apply -q --scores - in.tsv | awk -F '\t' '
			NR == 1 { class = substr($(NF - 1), 7, length($(NF - 1)) - 7); next }
			{ score = $(NF - 1); rows[score]++; hits[score] += $(NF - 3) == class }
			score != 0.5 && (score > 0.5) != ($NF == class) { exit bad = 1 }
			END { for (score in rows) { kinds++; bad += (hits[score] / rows[score] - score) ^ 2 > 1e-10 }
				exit bad || kinds < 3 }'
	done
}

@test "a row of weight 2 is a repeated row, and one of weight 0 an absent one" {
	local options k
	data-draw people -n 600 --noise 0.1 | awk -F '\t' -v OFS='\t' '
		NR == 1 { print "w", "u", "three", "amount", $0; next }
		{ print NR * 7 % 11 % 4, NR % 13 ? sin(NR) : "NA", "c" ($1 + NR % 2) % 3, $1 % 7 / 10 + NR % 3, $0 }' >weighed.tsv
	awk '{ for (i = NR > 1 ? $1 : 1; i > 0; i--) print }' weighed.tsv | cut -f 2- >repeated.tsv
	for options in '' '--min-leaf 7 --class-weight balanced' '-y three --class-weight c0=0.3' \
		'--regress -y amount' '--regress -y amount --min-leaf 4'; do
		for k in 25 max; do
			# shellcheck disable=SC2086 # several words
			tree-grow -q $options -k "$k" --weight w weighed.tsv >model.tsv
			# shellcheck disable=SC2086
			tree-grow -q $options -k "$k" --cart repeated.tsv >wanted.tsv
			model-apply -q --scores wanted.tsv weighed.tsv >wanted.out 2>/dev/null ||
				model-apply -q wanted.tsv weighed.tsv >wanted.out
			{ model-apply -q --scores model.tsv weighed.tsv 2>/dev/null || model-apply -q model.tsv weighed.tsv; } |
				cmp - wanted.out
		done
	done
}

@test "weights of any scale steer the tree, and errors count each row once" {
	local unit
	for unit in e-200 e-3 e99; do
		table "x w y / 1 1$unit a / 1 1$unit a / 1 5$unit b / 2 1$unit a" >in.tsv
		tree-grow --weight w -k max in.tsv >model.tsv
		[ "$(field errors model.tsv) $(predicted model.tsv in.tsv)" = '2 bbba' ]
	done
	for search in --mdl --exact --dyadic; do
		refuses 1 'have weights*use --cart' tree-grow "$search" --weight w in.tsv
	done
}

@test "with held rows, a row's model and price depend on neither the other sizes, folds nor threads" {
	data-draw checker -n 300 --noise 0.1 | data-hold >in.tsv
	grow() { tree-grow --cart --mdl --exact --dyadic --depth 3 "$@" in.tsv | model-show --fields family,k,held_bits,model | sort; }
	grow -k 0..7,max --folds 2 -j 3 >all
	grow -k 2,7 -j 1 >some
	holds "$(wc -l <some)" '>=' 9
	run -1 grep -w NA some
	[ -z "$(comm -13 all some)" ]
}

@test "the weights of all searches and sizes add up to at most 1" {
	data-draw coin -n 300 | data-hold >in.tsv
	tree-grow --cart --mdl --exact --dyadic --depth 2 -k 0..70,max in.tsv | field held_bits >bits
	holds "$(wc -l <bits)" '>' 140
	# A usual size takes one of 5 searches and one of 64 symbols.
	awk 'NR == 1 { whole = 2 ^ -$1 * 5 * 64 } { sum += 2 ^ -$1 } END { exit !(sum < whole && sum > whole / 5) }' bits
	[ "$(sort -u bits | wc -l)" -gt 1 ]
}

@test "labels that alternate give no tree as deep as the table is long" {
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 20000; i++) print i "\t" i % 2 }' >in.tsv
	[ "$(tree-grow --cart -k 3,max in.tsv | field errors | xargs)" = '9998 0' ]
	[ "$(tree-grow --cart --depth 3000 -k max in.tsv | field errors)" = 0 ]
}

@test "trees that would fill the memory are refused, with the size and the remedy" {
	data-draw coin -n 20000 >in.tsv
	refuses 1 'trees with * nodes in all would take * GB*fewer sizes' tree-grow --cart -k 0..5000 in.tsv
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 12000; i++) print sin(i) "\tw" i % 4000 }' >words.tsv
	refuses 1 '4000 classes these trees would take * GB' tree-grow --text y words.tsv
	refuses 1 '4000 classes, and coded trees take at most 1000' tree-grow --mdl --text y words.tsv
	[ "$(tree-grow -k 0..3 --text y words.tsv | field family | xargs)" = 'tree tree tree tree' ]
}

@test "hundreds of levels and several classes are sorted out by subsets" {
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 6000; i++) print "v" i % 400 "\tc" i % 400 * 7 % 3 }' >in.tsv
	[ "$(tree-grow --cart -k 2 in.tsv | field errors)" -eq 0 ]
}

@test "tiny tables and constant columns work" {
	table 'x y / 1 a / 2 b' | tree-grow | bound >out.tsv
	[ "$(field status out.tsv | sort -u)" = proven ]
	table 'x t y / 1 u a / 1 u b / 1 u a' | tree-grow >out.tsv
	[ "$(field k out.tsv | sort -u)" = 0 ]
}

@test "a tree thousands deep is grown and pruned on a small stack" {
	need_plain_build
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 6000; i++) print i "\t" i % 2 }' >in.tsv
	(ulimit -s 256 && tree-grow -k 100,max in.tsv) >out.tsv
	[ "$(grep greedy out.tsv | cut -f 5,7 | tr '\t\n' ' /')" = '100 2950/5999 0/' ]
}

@test "--depth and --min-leaf hold in every ladder" {
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 800; i++) print i "\t" int(i / 50) }' >in.tsv
	[ "$(tree-grow -k max --depth 2 in.tsv | field k | sort -n | tail -n 1)" -eq 3 ]
	local ladder
	for ladder in --cart '--mdl --code plain' '--mdl --code guided'; do
		# shellcheck disable=SC2086 # several words
		tree-grow $ladder -k max --min-leaf 120 in.tsv >model.tsv
		holds "$(field k model.tsv)" '>=' 2
		holds "$(model-apply model.tsv in.tsv | sed 1d | cut -f 3 | uniq -c | awk '{ print $1 }' | sort -n | sed -n 1p)" '>=' 120
	done
}

@test "class weights change the labels, and errors stay unweighted" {
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 400; i++) print i % 2 "\t" (i % 8 == 1 ? "rare" : "usual") }' >in.tsv
	[ "$(tree-grow -k 1 in.tsv | field errors | sort -u)" -eq 50 ]
	[ "$(tree-grow -k 1 --class-weight rare=10 in.tsv | field errors | sort -u)" -eq 150 ]
}

@test "a regression tree predicts the means of its leaves, at any scale" {
	table 'x y / 1 1 / 2 3 / 3 10 / 4 14' >in.tsv
	tree-grow --regress in.tsv >out.tsv
	[ "$(field risk out.tsv | tr '\n' ' ')" = '27.5 2.5 0.5 0 ' ]
	[ "$(field dof out.tsv | tr '\n' ' ')" = '1 2 3 4 ' ]
	table 'x y / 1 1e-200 / 2 1e-200 / 3 3e-200' >in.tsv
	tree-grow --regress -k max in.tsv >model.tsv
	[ "$(predicted model.tsv in.tsv)" = 1e-2001e-2003e-200 ]
}

@test "regression trees have rpart's training error at each of its sizes" {
	need Rscript
	Rscript -e 'library(rpart)' 2>/dev/null || skip "rpart is not installed"
	data-draw wave -n 800 -d 3 >wave.tsv
	data-draw people -n 800 | awk -F '\t' -v OFS='\t' '
		NR > 1 { $(NF + 1) = $1 / 10 + length($2) + 3 * length($3) + sin(NR) } NR == 1 { $(NF + 1) = "t" }
		!/\t(NA|\?)?\t/' >mixed.tsv
	[ ! -d "$SHARED/data" ] || need_data diabetes
	cat >peer.R <<-'END'
		d <- read.delim(commandArgs(TRUE), stringsAsFactors = TRUE)
		y <- d[[ncol(d)]]
		cp <- rpart::rpart(y ~ ., d[-ncol(d)], minsplit = 2, minbucket = 1, cp = 0, xval = 0)$cptable
		cp <- cp[cp[, "nsplit"] <= 20, ]
		cat(sprintf("%d %.15g\n", cp[, "nsplit"], cp[, "rel error"] * mean((y - mean(y))^2)), sep = "")
	END
	local file k mse
	for file in *.tsv; do
		Rscript peer.R "$file" >rpart.out
		holds "$(wc -l <rpart.out)" '>=' 8
		tree-grow --regress -k 0..20 "$file" >ours.out
		while read -r k mse; do
			near "$(awk -v k="$k" '$5 == k "" { print $8 }' ours.out)" "$mse" 1e-9
		done <rpart.out
	done
}

@test "growth evidence pays for unused columns, and is heuristic after text tests or recipes" {
	data-draw plane -n 200 -d 5 >in.tsv
	holds "$(tree-grow --cart -k 2 -x 1 in.tsv | field log_growth)" == "$(tree-grow --cart -k 2 in.tsv | field log_growth)"
	[ "$(feature-code in.tsv | tree-grow --cart -k 2 | bound | field status)" = proven ]
	[ "$(feature-code in.tsv | tree-grow --mdl -k 2 | bound -q | field status | sort -u)" = heuristic ]
	[ "$(feature-code --bins 4 in.tsv | tree-grow --cart -k 2 | field why)" = recipe ]
	[ "$(table 'x y / u a / v b' | tree-grow --cart -k 1 | field why)" = levels ]
}

@test "a tree that sends missing cells left pays for the larger class" {
	local left right
	left=$(table 'x y / 1 a / 2 b / 3 b / 4 b / NA a' | tree-grow --cart -k 1 | field log_growth)
	right=$(table 'x y / 1 a / 2 b / 3 b / 4 b / NA b' | tree-grow --cart -k 1 | field log_growth)
	holds "$left" '>' "$right"
	# It also pays where only a column without blanks sends them left, if another test meets one.
	left=$(table 'x z y / 1 1 a / 1 1 a / 1 2 b / 1 NA b / 2 1 c / 2 2 c / 2 2 c' | tree-grow --cart -k 2 | field log_growth)
	right=$(table 'x z y / 3 1 a / 3 1 a / 3 2 b / 3 NA b / 2 1 c / 2 2 c / 2 2 c' | tree-grow --cart -k 2 | field log_growth)
	holds "$left" '>' "$right"
}

@test "no coded tree certifies noise, even with a column that names each pair of rows" {
	data-draw coin -n 1200 | awk -v OFS='\t' '{ print "g" int(NR / 2), $0 }' >in.tsv
	tree-grow --mdl -x 1,2,3 in.tsv | bound -q >out.tsv
	holds "$(least risk <out.tsv)" '<' 0.3
	holds "$(least bound <out.tsv)" '>' 0.5
}

@test "the guided code gives a tighter bound than the plain one, and it holds" {
	data-draw people -n 3000 | tree-grow --mdl | bound | srm-select --per code >best.tsv
	data-draw people -n 20000 --seed 2 >test.tsv
	grep -v plain best.tsv | model-score test.tsv >guided.tsv
	holds "$(field bound guided.tsv)" '<' "$(grep -v guided best.tsv | field bound)"
	holds "$(field bound guided.tsv)" '>' "$(field test_risk guided.tsv)"
}

@test "clashing options are refused" {
	refuses 2 '--mdl needs classes' tree-grow --mdl --regress /dev/null
	refuses 2 '--time-limit needs --exact' tree-grow --time-limit 1 /dev/null
	refuses 2 '--code needs --mdl' tree-grow --cart --code plain /dev/null
	refuses 2 '-k' tree-grow -k 1.5 /dev/null
	refuses 2 '--min-leaf' tree-grow --min-leaf 0 /dev/null
}

@test "census: the plain code gives the known figures" {
	need_data census-train
	"$BUILD/unit/tree_bits" census-train.tsv
}

@test "census: a proven bound of at most 0.171, and a test error of at most 0.147" {
	need_plain_build
	need_data census-train census-test
	tree-grow census-train.tsv | bound | srm-select | model-score census-test.tsv >best.tsv
	[ "$(field status best.tsv)" = proven ]
	holds "$(field bound best.tsv)" '<=' 0.171
	holds "$(field test_risk best.tsv)" '<=' 0.147
}

@test "census: the greedy tree that five folds choose has a test error of at most 0.146" {
	need_data census-train census-test
	tree-grow --cart --folds 5 census-train.tsv | srm-select --by cv_risk | model-score census-test.tsv >best.tsv
	holds "$(field test_risk best.tsv)" '<=' 0.146
}

@test "census: a column that is blank in new rows does not make everyone rich" {
	need_plain_build
	need_data census-train census-test
	awk -F '\t' -v OFS='\t' 'NR > 1 { $11 = "" } { print }' census-test.tsv >blanked.tsv
	tree-grow census-train.tsv | bound | srm-select | model-score -q blanked.tsv >best.tsv
	holds "$(field test_risk best.tsv)" '<=' 0.19
}

@test "greedy trees are the same with and without vector instructions" {
	local options
	data-draw rings -n 6000 -d 3 --noise 0.2 | awk -v OFS='\t' 'NR > 1 { $2 = int($2 * 200); if (NR % 9 == 0) $3 = "NA" } 1' >in.tsv
	for options in '' '--min-leaf 5' '--class-weight balanced'; do
		read -r -a options <<<"$options"
		tree-grow --cart -k max "${options[@]}" in.tsv >best.tsv
		holds "$(field k <best.tsv)" '>=' 200
		VCKIT_SIMD=portable tree-grow --cart -k max "${options[@]}" in.tsv | cmp - best.tsv
	done
}
