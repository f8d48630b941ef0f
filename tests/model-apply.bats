#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets `stderr`
load helpers

predictions() {
	model-apply "$@" | awk -F '\t' 'NR > 1 { printf "%s ", $NF }'
}

colours() {
	table 'n colour y / 1 red +1 / 2 red +1 / 3 blue no / 1 blue no / 9 red no / 8 red no' >train.tsv
	tree-grow --cart -k max train.tsv >model.tsv
}

@test "cells pass through, and classes come back in their own spelling" {
	colours
	table 'note colour n / a red 1.50 / b blue 01' | model-apply model.tsv >out.tsv
	table 'note colour n predicted / a red 1.50 +1 / b blue 01 no' | diff - out.tsv
	table 'n colour' | model-apply --scores model.tsv | diff - <(table 'n colour score(+1) score(no) predicted')
}

@test "the model may come from a pipe, and the data from several files" {
	colours
	table 'colour y n / red no 1' >more.tsv
	[ "$(predictions - train.tsv more.tsv <model.tsv)" = '+1 +1 no no no no +1 ' ]
}

@test "unseen levels get a prediction each and one counted warning" {
	colours
	run -0 --separate-stderr model-apply model.tsv <(table 'n colour / 1 pink / 1 grey / 1 red')
	[ "${#lines[@]}" -eq 4 ]
	[[ $stderr == *'warning: 2 cells have an unseen level'* && $stderr != *$'\n'* ]]
}

@test "a name or level that differs only in case is matched, with a note" {
	colours
	[ "$(table 'N Colour / 1 RED / 1 Blue' | predictions model.tsv 2>errors)" = '+1 no ' ]
	grep -q 'note: 2 columns are matched by ignoring case' errors
	grep -q 'note: 2 cells have a level' errors
}

@test "one column does not stand for two inputs, nor the label for one" {
	table 'a A Y y / 0 0 0 p / 1 1 1 q' | svm-dual --kernel linear >model.tsv
	refuses 1 "column 'A' is absent" model-apply model.tsv <(table 'a Y / 1 1')
	refuses 1 "column 'a' is absent" model-apply model.tsv <(table 'A Y / 1 1')
	refuses 1 "column 'Y' is absent" model-apply model.tsv <(table 'a A y / 1 1 1')
}

@test "raw and derived columns give the same scores, and no warning" {
	data-draw people -n 300 >train.tsv
	data-draw people -n 300 --seed 2 >test.tsv
	feature-code train.tsv >coded.tsv
	feature-code --like coded.tsv test.tsv >test-coded.tsv
	feature-map --degree 2 test-coded.tsv >test-mapped.tsv
	svm-dual coded.tsv >rbf.tsv
	tree-grow --cart -k 9 coded.tsv >tree.tsv
	feature-map --degree 2 coded.tsv | svm-dual --kernel linear -C 0.01 >linear.tsv
	for model in rbf tree linear; do
		for data in test test-coded test-mapped; do
			model-apply --scores "$model.tsv" "$data.tsv" 2>>errors | awk '{ print $(NF - 1), $NF }' >"$data.out"
		done
		cmp test.out test-coded.out
		cmp test.out test-mapped.out
		[ "$(sort -u test.out | wc -l)" -gt 5 ]
	done
	[ ! -s errors ]
}

@test "a missing number that training lacked counts as the mean, or as 0 if unscaled" {
	table 'v y / 1 a / 2 a / 4 b / 9 b' >train.tsv
	feature-code train.tsv | svm-dual >scaled.tsv
	svm-dual --kernel linear train.tsv >raw.tsv
	table 'id v / 1 NA / 2 4 / 3 0' >new.tsv
	model-apply --scores scaled.tsv new.tsv 2>errors | cut -f 3- >out
	awk 'NR == 2 { row = $0 } NR == 3 { same = $0 == row } END { exit !same }' out
	model-apply --scores raw.tsv new.tsv 2>>errors | cut -f 3- >out
	awk 'NR == 2 { row = $0 } NR == 4 { same = $0 == row } END { exit !same }' out
	[ "$(grep -c "warning: new.tsv:2: column 'v': a number is missing" errors)" -eq 2 ]
}

@test "an overflow is an error with its line" {
	table 'u v y / 1 0 0 / 0 1 9 / 2 2 5' | svm-dual --regress --kernel poly >model.tsv
	refuses 1 ':3: *overflows' model-apply model.tsv <(table 'u v / 1 1 / 1e200 1')
}

@test "LIBSVM files that are converted apart, dense or sparse, work together" {
	printf '1 1:1 3:2\n-1 2:1\n1 1:2 12:1\n-1 2:3 3:1\n' >train.svm
	printf '1 1:1.5\n-1 2:2 3:0.5\n' >test.svm
	data-convert --from libsvm test.svm >dense.tsv
	data-convert --from libsvm --sparse test.svm >sparse.tsv
	for shape in '' --sparse; do
		data-convert --from libsvm $shape train.svm | svm-dual --kernel linear >model.tsv
		for data in dense sparse; do
			[ "$(predictions model.tsv "$data.tsv")" = '1 -1 ' ]
			model-apply --scores model.tsv "$data.tsv" | awk '{ print $(NF - 1) }' >"$data.out"
		done
		cmp dense.out sparse.out
		refuses 1 "column 'x\[*' is absent" model-apply model.tsv <(table 'u v / 1 2')
	done
}

@test "the predicted class has the top score, and probabilities sum to 1" {
	data-draw gauss -n 200 | awk -F '\t' -v OFS='\t' 'NR > 1 && NR % 2 { $3 = "c" NR % 3 } 1' >in.tsv
	svm-dual in.tsv >votes.tsv
	svm-dual --probability in.tsv >odds.tsv
	tree-grow --cart -k 6 in.tsv >tree.tsv
	model-apply votes.tsv in.tsv >voted
	model-apply odds.tsv in.tsv | cmp - voted
	for model in votes odds tree; do
		model-apply --scores "$model.tsv" in.tsv | awk -v model="$model" '
			NR == 1 { split($0, name); next }
			{ top = 4; sum = 0; for (i = 4; i < NF; i++) { sum += $i; if ($i > $top) top = i } }
			name[top] != "score(" $NF ")" || (model != "votes" && (sum - 1) ^ 2 > 1e-20) { bad++ }
			END { exit bad || NR != 201 || NF != 9 }'
	done
}

@test "the bytes do not depend on the threads" {
	data-draw rings -n 300 --noise 0.1 | svm-dual >model.tsv
	data-draw rings -n 20000 --seed 2 >in.tsv
	same_with_threads model-apply --scores model.tsv in.tsv
}

@test "it streams in constant memory" {
	need_plain_build
	colours
	awk 'BEGIN { print "n\tcolour"; for (i = 0; i < 2000000; i++) print i "\tred" }' |
		(ulimit -v 30000 && model-apply -j 1 model.tsv) | tail -n 1 | grep -q '^1999999.red.no$'
}

@test "a model survives awk, sort and the shell, whatever its names" {
	printf '%s\t%s\ty\n' "it's \$HOME" 'a:b/c' >in.tsv
	printf '%s\t%s\t%s\n' 1 '* ;' 'é t' 1 '%41=' 'n"o&' 5 '* ;' 'n"o&' 1 '* ;' 'é t' >>in.tsv
	tree-grow --cart -k max in.tsv | sort -r | awk '{ $1 = $1; print }' OFS='\t' | while read -r line; do
		eval "echo '$line'"
	done >model.tsv
	[ "$(predictions model.tsv in.tsv)" = 'é t n"o& n"o& é t ' ]
}

@test "a model that is cut, edited or newer is refused, saying which" {
	colours
	refuses 1 ':2: the model is cut short' model-apply <(sed '2s/.\{30\}$//' model.tsv) train.tsv
	refuses 1 ':2: the model was edited' model-apply <(sed '2s/blue/blau/' model.tsv) train.tsv
	refuses 1 ':2: the model has the newer format 3' model-apply <(sed '2s/vckit2/vckit3/' model.tsv) train.tsv
}

@test "a model in a file of its own is found, and checked" {
	colours
	tree-grow --cart -k max --models 'my models' train.tsv >small.tsv
	[ "$(predictions small.tsv train.tsv)" = '+1 +1 no no no no ' ]
	file=$(echo my\ models/*)
	erm-stump train.tsv | field model >"$file"
	refuses 1 'another model' model-apply small.tsv train.tsv
	rm "$file"
	refuses 1 'small.tsv:2: model file */my models/*No such file' model-apply small.tsv train.tsv
}

@test "bad command lines and tables are refused" {
	colours
	refuses 2 'MODEL is missing' model-apply
	refuses 2 'both be standard input' model-apply -
	refuses 1 "no column 'model'; give the model first" model-apply train.tsv model.tsv
	refuses 1 'choose one with srm-select' model-apply <(tree-grow --cart train.tsv) train.tsv
	refuses 1 "column 'colour' is absent" model-apply model.tsv <(cut -f 1,3 train.tsv)
	refuses 1 ":2: column 'n': *4o" model-apply model.tsv <(table 'n colour / 4o red')
}

# fit_each_way FILE [OPTION]...: models that reach the raw columns by every route, as *.model.
fit_each_way() {
	tree-grow -q --cart -k 2 "$@" >tree.model
	feature-code -q "$@" | svm-dual -C 100 >coded.model
	feature-code -q --scale none "$@" | tree-grow --cart -k 2 >unscaled.model
	feature-map -q --degree 2 "$@" | tree-grow --cart -k 2 >mapped.model
}

@test "one row with 1.234 is read as it was in training" {
	table 'a y / 900 p / 950 p / 1.500 q / 2.500 q' >train.tsv
	fit_each_way train.tsv --decimal comma
	for model in *.model; do
		[ "$(table 'a / 2.500' | model-apply -q "$model" | field predicted)" = q ]
		[ "$(table 'a / 2.500' | model-apply --decimal point "$model" | field predicted)" != q ] ||
			[ "$model" = coded.model ]
	done
	refuses 1 '"2.500" is ambiguous' model-apply tree.model <<<"$(table 'a / 2.500 / 2.5')"
	table 'a / 2.500' | model-apply -q --scores coded.model | cut -f 2- >got
	table 'a / 2500' | model-apply --scores coded.model | cut -f 2- | cmp - got
}

@test "a number or date that --na named in training is missing at prediction" {
	for cells in '1 2 8 9 -999' '2024-01-01 2024-01-02 2024-01-08 2024-01-09 1900-01-01'; do
		read -r a b c d marker <<<"$cells"
		table "a y / $a p / $b p / $c q / $d q / $marker q / $marker q" >train.tsv
		fit_each_way train.tsv --na "$marker"
		for model in *.model; do
			table "a / $marker" | model-apply --scores "$model" | cut -f 2- >got
			table 'a / NA' | model-apply --scores "$model" | cut -f 2- | cmp - got
			[ "$(model-score train.tsv "$model" | field test_risk)" = 0 ]
		done
	done
}

@test "a small file that cannot get one plain prediction a row says why" {
	table 'a b y / 1 1 p / 2 1 q' | tree-grow --cart -k 1 >model
	for rows in $'a\n1\n""\n2' $'a\n1\n\n2' $'a,b\n1,1\n,\n2,1'; do
		run -0 --separate-stderr model-apply model <<<"$rows"
		[[ $stderr == *'note: stdin:3: 1 empty row is skipped'* ]]
	done
	run -0 --separate-stderr model-apply model <<<$'a,b\n1,1\n\n2,1\n,\n,'
	[[ $stderr == *'3 empty rows are skipped'* ]]
	run -0 --separate-stderr model-apply model <<<$'a,predicted\n1,q'
	[[ $stderr == *"already a column 'predicted'"* ]]
}

@test "one row from R's write.table gets its prediction" {
	table 'a b y / 1 u p / 2 u q' | tree-grow --cart -k 1 >model
	for mark in ' ' ',' $'\t'; do
		[ "$(printf '"b" "a"\n"7" "u" 2\n' | tr ' ' "$mark" | model-apply -q model | field predicted)" = q ]
	done
	refuses 1 '3 fields where the header has 2' model-apply model <<<$'"b","a"\n7,"u",2'
}

@test "a model file of LIBSVM or LIBLINEAR is refused as such" {
	table 'x y / 0 1 / 1 2' >in.tsv
	svm-dual in.tsv | model-show --as libsvm >svm.model
	refuses 1 'svm.model: this is a model file of LIBSVM' model-apply svm.model in.tsv
	refuses 1 'model file of LIBSVM' model-score in.tsv svm.model
	printf 'solver_type L2R_LR\nnr_class 2\nw\n0.5\n' >linear.model
	refuses 1 'model file of LIBLINEAR' model-show linear.model
	table 'svm_type k / c_svc 1' | model-show --fields k
}

@test "data in the model's place is named as such, even with cells of several lines" {
	colours
	printf 'a,b,y\n1,"call\nback",Y\n2,z,N\n' >lines.csv
	refuses 1 "lines.csv: there is no column 'model'; give the model first" model-apply lines.csv model.tsv
	refuses 1 "lines.csv: there is no column 'model'; give the data first" model-score model.tsv lines.csv
	refuses 1 "lines.csv: there is no column 'model'; give a table" model-show lines.csv
	refuses 1 ':2: 3 fields, but the header has 16' model-apply <(head -n 1 model.tsv && table 'a 1 2') train.tsv
}

@test "help says which of the shared options do nothing, and they do nothing" {
	colours
	[ "$(model-apply --help | awk '/no effect/ { print $1 }' | xargs)" = '-y -x --ignore --text' ]
	[ "$(model-score --help | awk '/no effect/ { print $1 }' | xargs)" = '-x --ignore --text' ]
	model-apply -y n -x n --ignore colour --text n model.tsv train.tsv | cmp - <(model-apply model.tsv train.tsv)
	model-score -x n --ignore colour --text n train.tsv model.tsv | cmp - <(model-score train.tsv model.tsv)
}

# adds_up MODEL DATA EXPRESSION: on each row the explanation adds up to that expression of awk, in
# which p is the score of the last class and top that of the predicted one.
adds_up() {
	model-apply -q --scores --explain "$1" "$2" | awk -F '\t' '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{
			sum = 0; p = $(at["baseline"] - 1); top = $at["score(" $NF ")"]
			for (i = at["baseline"]; i < NF; i++) sum += $i
			bad += (sum - ('"$3"')) ^ 2 > 1e-18
		}
		END { exit bad || NR < 2 }'
}

@test "explanations add up, for each form and task" {
	data-draw people -n 400 >two.tsv
	awk -F '\t' -v OFS='\t' 'NR > 1 && $1 > 55 { $NF = "old" } 1' two.tsv >three.tsv
	data-draw wave -n 300 -d 3 | awk -F '\t' -v OFS='\t' 'NR > 1 { $NF *= 300000 } 1' >value.tsv
	adds_up <(tree-boost -k 9 two.tsv) two.tsv 'log(p / (1 - p))'
	adds_up <(tree-boost -k 9 --positive high two.tsv) two.tsv 'log((1 - p) / p)'
	adds_up <(feature-code two.tsv | logit-fit) two.tsv 'log(p / (1 - p))'
	adds_up <(feature-code two.tsv | svm-dual --kernel linear) two.tsv p
	adds_up <(feature-code two.tsv | tree-grow --cart -k 9) two.tsv p
	adds_up <(tree-grow --cart -k 9 three.tsv) three.tsv top
	adds_up <(feature-code three.tsv | ridge-fit --classify) three.tsv top
	# shellcheck disable=SC2016 # awk's field
	for fit in 'tree-boost --regress -k 60' 'tree-grow --cart --regress -k 40' ridge-fit; do
		adds_up <(feature-map --degree 2 value.tsv | $fit) value.tsv '$NF'
	done
	for fit in 'tree-boost -k 5' logit-fit; do
		feature-code three.tsv | $fit >model.tsv
		model-apply --scores --explain model.tsv three.tsv >out.tsv
		# Over the rows that share a prediction, the parts follow that class's log probability.
		awk -F '\t' '$NF == "old" { sum = 0; for (i = 11; i < NF; i++) sum += $i; n++; bad += sum <= $11 } END { exit bad || !n }' out.tsv
	done
	refuses 1 'kernel model*--as importance' model-apply --explain <(svm-dual --regress -q value.tsv) value.tsv
}

@test "a linear model's parts are weight times distance from the mean, by raw column" {
	table 'u c y / 0 p 0 / 2 p 4 / 4 q 18 / 6 q 22' | feature-code | ridge-fit --lambda 1e-9 >model.tsv
	table 'u c / 5 p' | model-apply --explain model.tsv >out.tsv
	[ "$(head -n 1 out.tsv)" = "$(table 'u c baseline from(u) from(c) predicted')" ]
	near "$(field baseline out.tsv)" 11 1e-6
	near "$(field 'from(u)' out.tsv)" 4 1e-6
	near "$(field 'from(c)' out.tsv)" -5 1e-6
}

@test "an rbf model counts the x[N] that training never saw, dense or sparse" {
	printf '1 1:1 2:2\n-1 2:1\n1 1:2 2:1\n-1 1:0.5 2:3\n' >train.svm
	printf '1 1:1 2:1\n1 1:1 2:1 5:2\n1 1:900 2:900\n' >test.svm
	for trained in '' --sparse; do
		data-convert --from libsvm $trained train.svm | svm-dual --gamma 0.25 >model.tsv
		for tested in '' --sparse; do
			# The third row has the bias alone; the second is the first at a squared distance of 4 more.
			data-convert --from libsvm $tested test.svm | model-apply --scores model.tsv |
				awk '{ f[NR] = $(NF - 1) } END { exit !(((f[3] - f[4]) / (f[2] - f[4]) - exp(-1)) ^ 2 < 1e-20) }'
		done
	done
	data-convert --from libsvm test.svm >test.tsv
	data-convert --from libsvm train.svm | svm-dual -x 1 | model-apply --scores - test.tsv |
		awk '{ f[NR] = $(NF - 1) } END { exit f[2] != f[3] }'
}

@test "blanks where training had none get one counted warning, in stored models too" {
	table 'u c y / 1 p a / 2 p a / 3 p a / 9 q b' >train.tsv
	table 'id u / 1 NA / 2 9 / 3 NA' >new.tsv
	run -0 --separate-stderr model-apply <(erm-stump -x u train.tsv) new.tsv
	[[ $stderr == *"warning: new.tsv:2: column 'u': a cell is missing where training had none (2 in all)"* ]]
	[ "$(field predicted <<<"$output" | tr -d '\n')" = aba ]
	run -0 --separate-stderr model-apply <(table 'u y / 1 a / NA b / 9 b' | erm-stump) new.tsv
	[ -z "$stderr" ]
	stored=$ROOT/tests/formats/v1
	awk -F '\t' -v OFS='\t' 'NR > 1 { for (i = 1; i < NF; i++) $i = "NA" } 1' "$stored/data.tsv" >blank.tsv
	run -0 --separate-stderr model-apply "$stored/tree.tsv" blank.tsv
	[[ $stderr == *'this older model'* ]]
}
