#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
load helpers

@test "LIBSVM's format becomes dense or sparse columns, and comes back" {
	printf '1 1:0.5 3:-2\n-1\n2.5 2:1e-07\n' >in
	[ "$(data-convert --from libsvm in)" = "$(table 'x[1] x[2] x[3] label / 0.5 0 -2 1 / 0 0 0 -1 / 0 1e-07 0 2.5')" ]
	[ "$(data-convert --from libsvm --sparse in)" = "$(table 'x[] label / 1:0.5,3:-2 1 / 0 -1 / 2:1e-07 2.5')" ]
	data-convert --from libsvm in | data-convert --to libsvm >dense
	data-convert --from libsvm --sparse --to csv in | data-convert --to libsvm | cmp - dense
	[ "$(head -n 2 dense)" = "$(head -n 2 in)" ]
}

@test "comments, query numbers and indices from zero are taken" {
	[ "$(data-convert -q --from libsvm <<<$'# made\r\n+1 qid:4 0:7 01:8 # note\r')" = "$(table 'x[0] x[1] label / 7 8 +1')" ]
}

@test "indices survive when a column or a key is absent" {
	[ "$(table 'x[2] x[9] y / 1 2 3' | data-convert --to libsvm)" = '3 2:1 9:2' ]
	[ "$(table 'a s[] y / 1 70:2,8:3 3' | data-convert --to libsvm)" = '3 1:1 9:3 71:2' ]
	[ "$(table 'a b c y / 1 2 3 4' | data-convert --to libsvm -x 2,3)" = '4 2:2 3:3' ]
	[ "$(printf 'a,b,y\n,2,4\n' | data-convert -q --to libsvm)" = '4 2:2' ]
}

@test "features without an index of their own are numbered as in the file of --like" {
	table 'a s[] y / 5 dog:2,cat:3,emu:1 1' >train.tsv
	refuses 1 'train.tsv: *--like' data-convert --to libsvm train.tsv
	[ "$(data-convert --to libsvm --like train.tsv train.tsv)" = '1 1:5 2:3 3:2 4:1' ]
	[ "$(table 's[] a y / emu:7,bee:9 6 0' | data-convert --to libsvm --like train.tsv)" = '0 1:6 4:7' ]
	refuses 1 "column 'a' of train.tsv is absent" data-convert --to libsvm --like train.tsv <<<"$(table 's[] y / emu:7 0')"
	for zero in 'x[0] x[1] y / 7 8 1' 'x[] y / 0:7,1:8 1'; do
		table "$zero" >zero.tsv
		refuses 1 '--like' data-convert --to libsvm zero.tsv
		[ "$(data-convert --to libsvm --like zero.tsv zero.tsv)" = '1 1:7 2:8' ]
	done
}

@test "a subnormal number, which LIBSVM refuses, becomes 0" {
	[ "$(table 'a b y / 1e-310 1e-300 1e-310' | data-convert --to libsvm)" = '0 2:1e-300' ]
}

@test "files that are converted separately work together" {
	printf '1 1:1 3:1\n-1 1:-1 2:1\n' >train
	printf '1 1:2\n-1 1:-2\n' >new
	for flag in '' --sparse; do
		data-convert --from libsvm ${flag:+"$flag"} train | svm-dual --kernel linear >model
		[ "$(data-convert --from libsvm ${flag:+"$flag"} new | model-apply -q model | field predicted | paste -sd ' ')" = '1 -1' ]
	done
}

@test "a label has the same number in any case or width, and with a final dot" {
	labels() { table "x y / 1 $1 / 2 $2" | data-convert -q --to libsvm "${@:3}" | cut -d ' ' -f 1 | xargs; }
	same "$(labels cat '>50K')" "$(labels CAT '>50K.')"
	same "$(labels cat '>50K')" "$(labels ｃａｔ ＞５０Ｋ)"
	[ "$(labels ｎｏ Yes.) $(labels ２ ３)" = '0 1 2 3' ]
	table 'x y / 1 a / 2 A / 3 cat' >train.tsv
	refuses 1 'get the same number*--like' data-convert --to libsvm train.tsv
	local small capital cat
	read -r small capital cat < <(data-convert -q --to libsvm --like train.tsv train.tsv | cut -d ' ' -f 1 | xargs)
	[ "$small" != "$capital" ]
	[ "$(labels A A --like train.tsv) $(labels Cat cat. --like train.tsv)" = "$capital $capital $cat $cat" ]
	svm-dual -q train.tsv | model-show -q --as libsvm | grep -x "label $capital $small $cat"
}

@test "numbers that a table would take for codes are read from LIBSVM's format in normal form" {
	printf '%s\n' '01 1:007 2:000' '1 1:7 2:0' '2.50 1:-007.5 2:0.50' '+2.5 1:00' '+1 2:1' >in.svm
	data-convert --from libsvm in.svm >out.tsv
	table 'x[1] x[2] label / 7 0 1 / 7 0 1 / -7.5 0.50 2.5 / 0 0 2.5 / 0 1 +1' | cmp - out.tsv
	[ "$(data-convert --to libsvm out.tsv | xargs)" = '1 1:7 1 1:7 2.5 1:-7.5 2:0.5 2.5 1 2:1' ]
	[ "$(erm-stump -q out.tsv | field classes)" = 2 ]
}

@test "a text label has the same number whatever other classes its file holds" {
	run -0 --separate-stderr data-convert --to libsvm <<<"$(table 'x y / 1 yes / 2 no')"
	[ "$output" = $'1 1:1\n0 1:2' ]
	[[ $stderr == *'0 is "no", 1 is "yes"'* ]]
	table 'x y / 1 ant / 2 bee / 3 7' | data-convert -q --to libsvm >all
	table 'x y / 2 bee / 3 7' | data-convert -q --to libsvm | cmp - <(sed 1d all)
	[ "$(cut -d ' ' -f 1 all | sort -u | wc -l)" = 3 ]
	refuses 1 'get the same number' data-convert --to libsvm <<<"$(table 'x y / 1 yes / 2 true')"
}

@test "svm-predict is right on a test file that lacks a class" {
	need svm-train svm-predict
	need_data iris
	data-convert -q --to libsvm iris.tsv >train
	sed -n '1p;102,$p' iris.tsv | data-convert -q --to libsvm >new
	svm-train -q train model
	holds "$(svm-predict new model out | sed 's/.*= \(.*\)%.*/\1/')" '>=' 90
}

@test "ARFF becomes a table" {
	cat >in.arff <<-'END'
		% a comment
		@RELATION 'the weather'
		@attribute 'wind speed' NUMERIC
		@attribute note string
		@attribute day date "yyyy-MM-dd"
		@attribute sky{clear, 'part, cloud'} % levels
		@data
		1.5, 'it\'s\ta', 2024-01-02, 'part, cloud'
		?,"b c",?,clear % a remark
		{1 50%, 2 2024-01-03}
		2	x	?	clear
	END
	printf '%s\t%s\t%s\t%s\n' 'wind speed' note day sky 1.5 "it's\\ta" 2024-01-02 'part, cloud' \
		NA 'b c' NA clear 0 50% 2024-01-03 clear 2 x NA clear | cmp - <(data-convert --from arff in.arff)
	for fault in '1,a,?|3 values for 4' '1,a,?,b c|more values' "1,'a,?,b|a quote opens" '{4 1}|"4" where' \
		'1,a,?,clear,{2}|the row has a weight'; do
		refuses 1 "stdin:12: ${fault#*|}" data-convert --from arff < <(cat in.arff - <<<"${fault%|*}")
	done
	refuses 1 'stdin:1: the type "relational"' data-convert --from arff <<<'@attribute bag relational'
	refuses 1 'stdin:1: "x" where ARFF has' data-convert --from arff <<<'x,y'
	run -0 --separate-stderr data-convert --from arff <<<$'@attribute zone {1,2,3}\n@data\n2'
	[[ $stderr == *"such as 'zone'"*--text* ]]
}

@test "Weka's own samples are read" {
	need_data
	[ "$(data-convert --from arff "$SHARED/data/raw/iris.arff" | erm-stump | field errors)" = 50 ]
	data-convert --from arff "$SHARED/data/raw/credit-g.arff" >credit.tsv
	[ "$(field class credit.tsv | sort | uniq -c | xargs)" = '300 bad 700 good' ]
	[ "$(field credit_history credit.tsv | head -n 1)" = 'critical/other existing credit' ]
}

@test "what LIBSVM's format cannot hold is refused" {
	refuses 1 "column 'x': *feature-code" data-convert --to libsvm <<<"$(table 'x y / u 1 / v 2')"
	refuses 1 "stdin:3: column 'x': *missing*feature-code" data-convert --to libsvm <<<"$(table 'x y / 1 1 / NA 2')"
	refuses 1 'stdin:3: *label is missing' data-convert --to libsvm <<<"$(table 'x y / 1 1 / 2 NA')"
}

@test "a fault in LIBSVM's format is refused with its line" {
	refuses 1 'stdin:2: index 2 follows 3' data-convert --from libsvm <<<$'1 1:1\n1 3:1 2:1'
	refuses 1 'stdin:1: "2:nan" is not' data-convert --from libsvm <<<'1 2:nan'
	refuses 1 'stdin:1: the label "1,2"' data-convert --from libsvm <<<'1,2 1:1'
	refuses 1 'use --sparse' data-convert --from libsvm <<<'1 2000000000:1'
	refuses 1 '1000 rows of 50000 features*use --sparse' data-convert --from libsvm < <(yes '1 1:1 50000:1' | head -n 1000)
	refuses 1 'empty' data-convert --from libsvm </dev/null
	refuses 2 '--sparse needs --from libsvm' data-convert --sparse </dev/null
	refuses 2 'do not apply' data-convert --from libsvm -y 1 </dev/null
}

@test "CSV is quoted, and no text becomes a formula" {
	table '=name y / =1+2 -5 / +A1 +1 / -2+3 @x / a,"b" c\nd / x;=1 \t=1' | data-convert --to csv >out
	printf '%s\n' "'=name,y" "'=1+2,-5" "'+A1,+1" "'-2+3,'@x" '"a,""b""","c' 'd"' $'"x;=1","\'\t=1"' | cmp - out
}

@test "cells come back from CSV as they were" {
	table "x y / 1 + / 2 - / 3 =A1 / 4 '=A1 / 5 'a / 6 x\\r\\ny" >in.tsv
	data-convert --to csv in.tsv >out.csv
	[ "$(sed -n 2,5p out.csv | paste -sd ' ')" = "1,+ 2,- 3,'=A1 4,''=A1" ]
	data-convert out.csv | cmp - in.tsv
}

@test "held rows and roles pass through, and a choice of columns is paid for" {
	data-draw people -n 400 | awk -v OFS='\t' '{ print (NR > 1 ? 1 + NR % 2 : "w"), $0 }' | data-hold --weight w >held.tsv
	data-convert --to csv held.tsv | data-convert | cmp - held.tsv
	data-convert --ignore 3 held.tsv >less.tsv
	[ "$(head -n 1 less.tsv | cut -f 2)" = 'weight(by=w)' ]
	tree-grow --cart -k 1 held.tsv >all
	tree-grow --cart -k 1 less.tsv >less
	holds "$(field held_bits less)" '>' "$(field held_bits all)"
	[ "$(bound less | field status)" = proven ]
	refuses 1 'cannot mark held rows' data-convert --to libsvm <(feature-code held.tsv)
}

@test "a number keeps its value when the column that shows its decimal comma is left out" {
	printf 'a;b;y\n1.234;2,5;1\n2,000;1;0\n' >in.csv
	for form in tsv csv; do
		[ "$(data-convert -q --ignore b --to $form in.csv | data-convert --to libsvm)" = $'1 1:1234\n0 1:2' ]
	done
	data-convert -q in.csv | tr '\t' ';' | cmp - in.csv
}

@test "svm-train gets the same model from a file and from its round trip" {
	need svm-train
	need_data iris
	data-convert -q --to libsvm iris.tsv >one
	data-convert --from libsvm one | data-convert --to libsvm >two
	svm-train -q one one.model
	svm-train -q two two.model
	cmp one.model two.model
	grep -qx 'nr_class 3' one.model
}
