#!/usr/bin/env bats
# How files are cut into rows and cells, as vckit-data(5) describes it.
# shellcheck disable=SC2154 # bats sets stderr
load helpers
load spellings

# The full tree's tests and leaves. Stored bytes differ, as a model remembers how cells were written.
shown() {
	model-show -q --as tree
}

# same_model FILE [OPTION]...: as a file, from a pipe and through a filter it gives the clean model,
# and the streaming reader gets no row wrong that the fitter got right.
same_model() {
	tree-grow -q --cart -k max "$@" | shown | cmp - clean.tree || return
	tree-grow -q --cart -k max "${@:2}" < <(cat "$1") | shown | cmp - clean.tree || return
	data-convert -q "$@" | tree-grow -q --cart -k max | shown | cmp - clean.tree || return
	model-apply -q clean.model "$@" | field predicted | cmp - <(model-apply clean.model clean.tsv | field predicted)
}

@test "every separator gives the same model" {
	clean
	for separator in ',' ';' '|' '   ' ', ' ' | '; do
		sed "s/\t/$separator/g" clean.tsv >form
		same_model form
	done
	sed 's/\t/;/g; s/$/;/' clean.tsv >form
	same_model form
	sed 's/\t/,/g; 2,$s/$/,/' clean.tsv >form
	same_model form
	sed 's/\t/","/g; s/.*/"&"/' clean.tsv >form
	same_model form
	sed 's/\t/ \t /g; s/^/  /' clean.tsv >form
	same_model form
	{ echo 'sep=~' && tr '\t' '~' <clean.tsv; } >form
	same_model form
	tr '\t' '^' <clean.tsv | tree-grow --cart -k max --delimiter '^' | shown | cmp - clean.tree
}

@test "every line end and encoding gives the same model" {
	need iconv
	clean
	sed 's/$/\r/' clean.tsv >crlf
	tr '\n' '\r' <clean.tsv >cr
	printf '%s' "$(cat clean.tsv)" >unended
	{ printf '\xef\xbb\xbf' && cat clean.tsv; } >marked
	for form in crlf cr unended marked; do
		same_model "$form"
	done
	for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32 WINDOWS-1252; do
		iconv -f UTF-8 -t "$encoding" crlf >form
		same_model form --encoding "$encoding"
		refuses 1 'form:*--encoding' tree-grow form
	done
}

@test "text that is not UTF-8 is refused with its line, and --encoding reads it" {
	need iconv
	printf 'c,n\nOslo,1\n\xcc\xee\xf1\xea\xe2\xe0,2\n' >in.csv
	refuses 1 'in.csv:3: the text is not UTF-8; *--encoding' data-convert in.csv
	[ "$(data-convert --encoding CP1251 in.csv)" = "$(table 'c n / Oslo 1 / Москва 2')" ]
	refuses 1 'in.csv:3: the text is not valid ASCII' data-convert --encoding ASCII in.csv
	refuses 2 '--encoding: "runic" is unknown' data-convert --encoding runic in.csv
	{ printf 'n\tc\n' && seq -f $'%g\t東京' 20000; } >long.tsv
	iconv -f UTF-8 -t SHIFT_JIS long.tsv | data-convert --encoding SHIFT_JIS | cmp - long.tsv
	refuses 1 ':20002: the text is not UTF-8' tree-grow <(cat long.tsv && printf '1\t\xe9\n')
	printf '1 1:2\n' | iconv -t UTF-16 | data-convert --from libsvm --encoding UTF-16 | cmp - <(table 'x[1] label / 2 1')
}

@test "titles, comments, empty rows and repeated headers give the same model" {
	clean
	tr '\t' , <clean.tsv >clean.csv
	for title in 'Survey, March 2024\n' 'Survey,,,,\nMade:,2024-01-02,,,\n,,,,\n' '# one\n# two, three\n\n'; do
		{ printf %b "$title" && cat clean.csv; } >form
		same_model form
	done
	sed '1s/^/# /' clean.csv >form
	same_model form
	sed '5s/$/\n/; 9s/$/\n,,,,/; 12s/$/\n# a remark/; 20s/$/\nage,pay,city,day,y/' clean.csv >form
	same_model form
}

@test "a row index is never an input, and passes through a filter" {
	clean
	awk '{ print (NR > 1 ? NR - 2 : "") "\t" $0 }' clean.tsv | tr '\t' , >pandas.csv
	awk '{ print (NR > 1 ? "\"" NR - 1 "\" " : "") $0 }' clean.tsv | tr '\t' ' ' >r.txt
	same_model pandas.csv
	same_model r.txt
	[ "$(data-convert -q pandas.csv | sed -n 4p | cut -f 1)" = 2 ]
	refuses 1 'row index' tree-grow -q -x 1 pandas.csv
}

@test "files with their columns in different orders are one table" {
	clean
	head -n 30 clean.tsv >first
	sed 2,30d clean.tsv | awk -F '\t' -v OFS=';' '{ print $5, $3, $1, $4, $2 }' >second
	tree-grow --cart -k max first second | shown | cmp - clean.tree
	data-convert first second | cmp - clean.tsv
	cut -f 2- first >narrow
	refuses 1 "narrow: column 'age' is absent" tree-grow first narrow
	refuses 1 "first: column 'age' is not in the first file" tree-grow narrow first
	sed '9s/;/;;/' second >broken
	refuses 1 'broken:9: 6 fields' tree-grow first broken
}

@test "quoted cells keep their separators and line breaks, and later lines their numbers" {
	printf 'x,y\n"a,b","c\r\n""d"""\n"e \\"f\\"",C:\\temp\n' >in.csv
	[ "$(data-convert in.csv)" = $'x\ty\na,b\tc\\r\\n"d"\ne "f"\tC:\\\\temp' ]
	echo short >>in.csv
	refuses 1 'in.csv:5: 1 field where the header has 2' tree-grow in.csv
	refuses 1 'stdin:3: a quote opens' tree-grow <<<$'x,y\n1,a\n"2,b\n3,a'
	refuses 1 'stdin:2: a quoted cell seems to take in whole rows' tree-grow <<<$'x\ty\n"a\t1\nb"\t2'
}

@test "cells of a tab-separated file pass through a filter as they are" {
	table 'x y / 1,50 \\host\share / #N/A a\tb\\n / 007 5" / #fff +1' >in.tsv
	data-convert in.tsv | cmp - in.tsv
}

@test "without a header the columns are numbered, with a note" {
	run -0 --separate-stderr data-convert <<<$'1,2,a\n3,4,b'
	[ "$output" = "$(table 'x1 x2 x3 / 1 2 a / 3 4 b')" ]
	[[ $stderr == *'note: stdin: no header'*--header* ]]
	[ "$(table 'red a / blue b / red b / blue a' | data-convert -q | wc -l)" = 5 ]
	[ "$(table 'x y / 1 a' | data-convert --no-header | wc -l)" = 3 ]
	[ "$(table '5 3 / 1 2' | data-convert --header | data-convert --to libsvm)" = '2 1:1' ]
}

@test "a header of numbers is recognised, with a warning" {
	for text in '0 1 2 / 0.5 0.1 1' 'id 2019 2020 y / u 5 6 a'; do
		run -0 --separate-stderr data-convert <<<"$(table "$text")"
		[ "${#lines[@]}" = 2 ]
		[[ $stderr == *'warning: stdin: line 1 is taken as the header'*--no-header* ]]
	done
}

@test "empty and repeated names are made distinct" {
	run -0 --separate-stderr data-convert <<<$'a,a,,a.2,y\n1,2,3,4,5'
	[ "${lines[0]}" = "$(table 'a a.3 x3 a.2 y')" ]
	[[ $stderr == *'2 names are empty or repeated'* ]]
}

@test "ragged rows are refused with their line, wherever they are" {
	refuses 1 'stdin:3: 2 fields where the header has 3' tree-grow <<<"$(table 'u v y / 1 2 a / 4 b')"
	refuses 1 'stdin:2: 2 fields where the header has 3' tree-grow <<<$'u,v,y\n1,2\n3,4'
	refuses 1 'stdin:3: 3 fields where the header has 2' tree-grow <<<"$(table 'x y / 1 a / 2 b c / 3 d e')"
	awk 'BEGIN { print "x\ty"; for (i = 2; i < 200000; i++) print i (i % 90000 ? "\ta" : "") }' >long.tsv
	refuses 1 'long.tsv:90000: 1 field' tree-grow -j 4 long.tsv
	run -1 --separate-stderr data-convert long.tsv
	[ "${lines[-1]}" = '#vckit-error' ]
}

@test "other formats are named, with the way to convert them" {
	table 'x y / 1 a' | gzip >in.gz
	refuses 1 'gzip -dc' tree-grow in.gz
	printf 'PK\3\4\24\0\0\0data.csv' >in.zip
	refuses 1 'unzip -p' tree-grow in.zip
	printf 'PK\3\4\24\0\0\0[Content_Types].xml' >in.xlsx
	refuses 1 'xlsx2csv' tree-grow in.xlsx
	refuses 1 'data-convert --from libsvm' tree-grow <<<$'-1\n+1 1:0.5 3:2'
	refuses 1 'ARFF*data-convert --from arff' tree-grow <<<$'% weather\n@RELATION w'
	refuses 1 'JSON' tree-grow <<<'[{"x": 1, "y": 2}]'
}

@test "nothing, damage and an upstream failure are errors" {
	refuses 1 'the input is empty' tree-grow </dev/null
	refuses 1 'a header but no rows' tree-grow <<<$'x\ty'
	refuses 1 'absent.tsv: No such file' tree-grow absent.tsv
	refuses 1 'NUL' tree-grow /dev/zero
	refuses 1 ':2: a NUL byte' tree-grow <(printf 'x,y\n1,a\0\n')
	refuses 1 'stdin:3: the program that wrote this input failed' tree-grow <<<$'x\ty\n1\ta\n#vckit-error'
	seq 50000 | sed 's/$/\ta/' >long.tsv
	refuses 1 ':50001: the program that wrote' tree-grow -q <(cat long.tsv && echo '#vckit-error')
	refuses 1 ':50001: a NUL byte' tree-grow -q <(cat long.tsv && printf '1\ta\0\n')
	refuses 1 '"4\\x1[bB]\[2J" is not a number' tree-grow <<<$'x\ty\n1\ta\n2\tb\n4\e[2J\ta'
}

@test "past the limits, input is refused quickly and in bounded memory" {
	need_plain_build
	need timeout
	limited() { (ulimit -v 600000 && exec timeout 60 "$@"); }
	refuses 1 ':1: the row is longer than the limit of 64 MiB' limited data-convert <(yes | tr -d '\n')
	refuses 1 ':2: the row is longer than the limit' limited data-convert <(printf 'x,y\n"' && yes 1,2)
	refuses 1 'more columns than the limit' limited data-convert <(head -c 3000000 /dev/zero | tr '\0' '\t')
	refuses 1 'memory' limited tree-grow -q -j 1 <(yes 1,2)
	refuses 1 '10001 classes, and the limit is 10000' limited tree-grow -q -j 1 <(seq 10001 | sed 's/.*/1,c&/')
}

@test "the published Adult files are read as they are" {
	need_data census-train
	tail -n +2 census-train.tsv | sed -n 1,300p >wanted
	data-convert -q "$SHARED/data/raw/adult.data" | tail -n +2 | cmp - wanted
	[ "$(data-convert -q "$SHARED/data/raw/adult.test" | wc -l)" = 300 ]
}

@test "what database shells print gives the same model" {
	clean
	{ sed 's/\t/ | /g; s/^/ /; 1a -----+-----+------+-----+---' clean.tsv && printf '(60 rows)\n\n'; } >psql
	{ tr '\t' , <clean.tsv && printf '\r\n(60 rows affected)\r\n'; } >sqlcmd
	{ cat clean.tsv && printf '\n60 rows selected.\n'; } >oracle
	border=+-----+-----+------+-----+---+
	{ echo $border && sed "s/\t/ | /g; s/.*/| & |/; 1a $border" clean.tsv &&
		printf '%s\n' $border '60 rows in set (0.00 sec)'; } >mysql
	for form in psql sqlcmd oracle mysql; do
		same_model $form
	done
	[ "$(printf ' a | y\n---+---\n 1 | b\n(1 row)\n' | data-convert)" = "$(table 'a y / 1 b')" ]
	[ "$(printf 'a,y\n(3 rows),b\n3 rows,c\n' | data-convert | wc -l)" -eq 3 ]
}

@test "totals and footnotes under the table give the same model" {
	clean
	tr '\t' , <clean.tsv >clean.csv
	for footer in 'Total,"120,015.00",,,\r\n' ',,Grand Total:,7,\n,,,,\n' 'Do not distribute,,,,\n' \
		'\nSource: the census\n' 'TOTAL,9,,,\n,,,,\nMade:,2024-01-02,,,\n"Firm, Inc. 2024"'; do
		{ cat clean.csv && printf %b "$footer"; } >form
		same_model form
	done
	run -0 --separate-stderr tree-grow form
	[[ $stderr == *'note: form: totals or notes'*'"TOTAL,9"'* ]]
}

@test "a footer is found wherever a batch ends" {
	for rows in {32762..32769}; do
		{ echo a,b,y && awk -v n="$rows" 'BEGIN { while (n--) print "10,20,c" }'; } >clean.csv
		{ cat clean.csv && printf 'Total,9,\n\nSource: a b\nand c d\n'; } | data-convert -q | tr '\t' , | cmp - clean.csv
	done
}

@test "a last row that could be data is never skipped" {
	run -0 --separate-stderr data-convert <<<$'firm,n,y\nEni,1,0\nBP,2,1\nTotal,3,1'
	[ "${#lines[@]}" = 4 ]
	[[ $stderr == *'warning: stdin:4: the row looks like totals'* ]]
	for last in 'New York,,' $'Total,2,a\nTotal,3,' $'Bern,2,"a\nb c"'; do
		run -0 --separate-stderr data-convert <<<$'city,n,y\nOslo,1,a\nRome,2,b\n'"$last"
		[[ -z $stderr && ${#lines[@]} -ge 4 ]]
	done
	refuses 1 'stdin:4: 1 field' tree-grow <<<$'day,n,y\n1 May 2024,1,a\n2 May 2024,2,b\n3 Ma'
}

@test "thousands in CSV keep their value through data-split and data-convert" {
	printf 'pay,y\n"1,200",1\n950,2\n"45,000",3\n' >in.csv
	data-convert -q --to libsvm in.csv >wanted
	[ "$(head -n 1 wanted)" = '1 1:1200' ]
	data-split -q --train 1 in.csv | data-convert -q | data-convert -q --to libsvm | sort | cmp - wanted
	data-convert -q in.csv | data-convert -q --to csv | cmp - in.csv
	refuses 1 'ambiguous' tree-grow <<<$'"pay"\t"y"\n"1,200"\t"a"\n"950"\t"b"'
}

@test "totals are known by their sums, wherever they stand" {
	run -0 --separate-stderr erm-stump <<<$'item,x,y\nu,1,0\nv,2,0\nSubtotal,3,0\nw,5,1\nz,6,1'
	[ "$(field n <<<"$output")" = 4 ]
	[[ $stderr == *'on 1 line from line 4: "Subtotal,3,0"'* ]]
	printf 'shop;sales;share\na;1.000,5;10%%\nb;2;20%%\nNorth Total;1.002,5;15%%\nc;7;5%%\nSouth Total;7;5%%\nGrand Total;1.009,5;12%%\n' >in.csv
	[ "$(data-convert -q in.csv | cut -f 1 | paste -sd ' ')" = 'shop a b c' ]
	[ "$(data-convert -q <<<$'area,item,x\nN,u,1\nN,v,2\nN,Total,3\nS,w,5\nS,Total,5' | field item | paste -sd ' ')" = 'u v w' ]
	{ echo name,x,y && seq -f 'shop,%g,1' 50000; } >long.csv
	cat long.csv - <<<'Total,1250025000,50000' >summed.csv
	data-convert -q --to csv summed.csv | cmp - long.csv
	[ "$(erm-stump -q -y name <(cat summed.csv - <<<'other,1,1') | field n)" = 50001 ]
}

@test "Total is a value like any other if it is no sum" {
	printf 'surgery,age,y\npartial,61,0\npartial,55,1\npartial,50,1\nsubtotal,70,1\ntotal,48,0\nTotal Wine,3,0\ntotal,61,1\n' >in.csv
	run -0 --separate-stderr data-convert --to csv in.csv
	[[ $output == "$(cat in.csv)" && -z $stderr ]]
	[ "$(data-convert <<<$'a,b,y\n"x\nTotal,5,6\nz","q",1\n2,r,3' | field a | head -n 1)" = 'x\nTotal,5,6\nz' ]
}

@test "at prediction every row that has a cell gets one, and empty rows are counted" {
	printf 'x,y\n1,a\n9,b\n' | erm-stump >model
	for rows in 'Shell,1,\nTotal,9,' 'a,2,\nb,3,\nc,4,\nTotal,9,' 'Shell,1,\n\nTotal,9,' 'Shell,1,\n\nNew York,,'; do
		printf 'firm,x,y\n%b\n' "$rows" >in.csv
		model-apply -q model in.csv | cut -f 1 | cmp - <(grep . in.csv | cut -d , -f 1)
	done
	table 'x y / 1 a / none_given b / 9 b' | erm-stump --na none_given >blanks
	[ "$(printf 'x\nnone_given\n2\n' | model-apply -q blanks | wc -l)" = 3 ]
	[ "$(printf 'x\ncm\n2\n' | model-apply -q blanks | wc -l)" = 2 ]
	run -0 --separate-stderr model-apply model <<<$'firm,x\na,1\n,\n\nb,9\n,\n\n'
	[[ ${#lines[@]} == 3 && $stderr == *'stdin:3: 3 empty rows are skipped'* ]]
}

@test "stray quotes that take in rows are refused, and real cells of several lines are read" {
	refuses 1 'stdin:2: a quoted cell seems to take in whole rows' data-convert <<<$'id,name,y\n1,"Bob,a\n2,Ann",b\n3,Eve,a'
	refuses 1 'stdin:2: a quoted cell seems' data-convert <<<$'name,y\n"Bob,a\nEve,a\nAnn",b'
	[ "$(data-convert <<<$'id,address,y\n1,"Smith, J\nBath, UK",b' | field address)" = 'Smith, J\nBath, UK' ]
	[ "$(data-convert <<<$'id,name,y\n1,"Bob,a\n2,Ann","b"' | field name)" = 'Bob,a\n2,Ann' ]
}

@test "a file that may have been cut short draws a note" {
	printf 'x,y\n1,no\n2,ye' >in.csv
	for program in data-convert erm-stump; do
		run -0 --separate-stderr $program in.csv
		[[ $stderr == *'in.csv: the last line has no line end'* ]]
	done
	refuses 1 'stdin:3: 1 field' erm-stump < <(printf 'x,y\n1,no\n2')
}

@test "a second header or a row of units is no row" {
	clean
	for second in 'years\tEUR\t\t\t' '[a]\t[EUR]\tname\tISO\tflag' 'a\tb\t\t\t\nreal\treal\ttext\tdate\ttext'; do
		sed "1a $second" clean.tsv >form
		same_model form
		cat <(head -n 20 form) <(grep -v '^[-0-9N]' form) <(sed 1,20d form) >stacked
		same_model stacked
	done
	run -0 --separate-stderr data-convert <<<$',X1,X2,Y\nID,limit,age,default\n1,200,24,1\n2,120,26,0'
	[ "$output" = "$(table 'ID limit age default / 1 200 24 1 / 2 120 26 0')" ]
	[[ $stderr == *'lines 1 to 2 hold names or units'* ]]
	refuses 1 'stdin:2: *"n.d." is not a number' erm-stump <<<$'x,u,y\nn.d.,n.d.,c\n1,5,a\n2,6,b'
	refuses 1 'stdin:2: *"4o" is not a number' erm-stump <<<$'x,y\n4o,c\n1,a\n2,b'
}

@test "stacked tables are one, without their titles" {
	clean
	tr '\t' , <clean.tsv >clean.csv
	for between in ',,,,\nSouth,,,,' 'South' '\nSource: a b\n\n2024,,,,' 'Total,9,,,\nSouth, May'; do
		{ echo North,,,, && sed "20a $between\nage,pay,city,day,y" clean.csv; } >form
		same_model form
	done
	[ "$(data-convert -q <<<$'North,,\nc,b,y\nu,2,p\nSouth,,\nc,b,y\nv,4,p' | paste -sd ' ')" = $'c\tb\ty u\t2\tp v\t4\tp' ]
	[ "$(data-convert -q <<<$'c,b,y\nu,2,p\nw,,\nc,b,y\nv,4,p' | wc -l)" = 4 ]
	[ "$(data-convert -q <<<$'a,b,y\n1,2,p\n2,3,q\nSouth,,\n"a", "b", "y",\n3,4,p' | field a | paste -sd ' ')" = '1 2 3' ]
	[ "$(data-convert -q <<<$'"1","2"\n3,4\n1,2' | wc -l)" = 3 ]
	refuses 1 'stdin:5: a second header has the columns in another order' data-convert <<<$'a,b,y\nu,v,p\nu,w,q\nu,v,p\nb,a,y\nv,u,p'
	for rows in {32764..32768}; do
		awk -v n="$rows" 'BEGIN { print "a,b,y"; while (n--) print "10,20,c"; print ",,\nSouth,,\na,b,y\n1,2,c" }' >long.csv
		[ "$(data-convert -q long.csv | wc -l)" = $((rows + 2)) ]
	done
}

@test "the Algerian fires open, and the row that a typing error left without a label is named" {
	need_data
	run -0 --separate-stderr erm-stump "$SHARED/data/raw/algerian.csv"
	[[ $(field n <<<"$output") == 243 && $stderr == *algerian.csv:171:* ]]
	[ "$(sed 's/14.6 9/14.6,9/' "$SHARED/data/raw/algerian.csv" | erm-stump -q | field n)" = 244 ]
}

@test "--skip passes over lines, which keep their numbers" {
	clean
	{ printf 'a\tb\tc\td\te\n1\t2\t3\t4\t5\n"\xff\n' && cat clean.tsv; } >form
	same_model form --skip 3
	refuses 1 'stdin:4: 1 field' data-convert --skip 1 <<<$'junk\nx,y\n1,a\n2'
	refuses 1 'nothing follows the first 99 lines' data-convert --skip 99 form
	[ "$(cat <(seq 100000) clean.tsv | data-convert --skip 100000 | wc -l)" = 61 ]
}

@test "input that does not block is waited for" {
	need perl
	{ sleep 0.2 && printf 'x,y\n1,a\n'; } |
		perl -MFcntl -e 'fcntl STDIN, F_SETFL, O_NONBLOCK; exec "data-convert"' | cmp - <(table 'x y / 1 a')
}

@test "a file that shrinks while it streams is an error" {
	seq -f '%g,a' 200000 >in.csv
	shrink() { data-convert -q in.csv | { head -c 1 >/dev/null && : >in.csv && cat >/dev/null; }; }
	refuses 1 'in.csv: the file shrank' shrink
}

@test "held rows do not steer how a table is cut" {
	# Every held row would show semicolons and decimal commas.
	awk 'BEGIN { print "held(by=row)\tfirm\tx"; for (i = 0; i < 9000; i++) print "1\ta;b;c;d\t2,5"
		print "0\tu\t1.234\n0\tv\t2.345" }' >held.tsv
	run -0 --separate-stderr data-convert held.tsv
	[[ $output == "$(cat held.tsv)" && $stderr != *decimal* ]]
}

@test "a model fitted behind a copy reads the raw file's decimal mark" {
	printf 'p;y\n800;a\n950;a\n1.200;b\n2.500;b\n3.100;b\n' >p.csv
	for copy in data-hold data-convert; do
		$copy --decimal comma p.csv | tree-grow --cart -k max >m
		model-apply m <<<$'p\n1.300' | cmp - <(table 'p predicted / 1.300 b')
		[ "$(model-apply m p.csv | cut -f3 | paste -sd' ')" = 'predicted a a b b b' ]
	done
	data-convert --decimal point <<<$'p;y\n1,200;a\n950;b' | cmp - <(table 'p y / 1,200.0 a / 950 b')
	data-convert --decimal comma --text p p.csv | cmp - <(tr ';' '\t' <p.csv)
}

@test "a last row of sums or means is left out, or its line is named" {
	local rows=$'item,x,y\nu,1,2\nv,2,3\nw,5,4\nz,6,9\n'
	for last in ,14,18 All,14,18 Average,3.5,4.5; do
		run -0 --separate-stderr data-convert <<<"$rows$last"
		[[ ${#lines[@]} == 5 && $stderr == *"from line 6: \"$last\""* ]]
	done
	for last in ,14,3 All,7,3 t,3.5,4.5; do
		[ "$(data-convert <<<"$rows$last" | wc -l)" = 6 ]
	done
	run -0 --separate-stderr data-convert <<<$'x,y\n1,2\n2,3\n5,4\n8,9'
	[[ ${#lines[@]} == 5 && $stderr == *'stdin:5: the last row seems to hold the sums'* ]]
}

# sales ROWS FIRST LAST: FIRST is the format of a row's name, and LAST that of the sums, or means.
sales() {
	awk -v n="$1" -v first="$2" -v last="$3" 'BEGIN { srand(1); print "name,units,amount"
		for (i = 1; i <= n; i++) { u = 1 + int(9 * rand()); a = int(exp(9 * rand())); us += u; as += a
			printf first ",%d,%d\n", i, u, a }
		by = last ~ /Mean/ ? n : 1; printf last "\n", us / by, as / by }'
}

@test "a last row of sums is left out of a table of any size, read whole or in pieces" {
	local case
	for case in 's%d|,%d,%d' '%d|,%d,%d' 's%d|Mean,%.3f,%.3f' '"s\n%d"|,%d,%d\n,,\n,,'; do
		sales 60000 "${case%|*}" "${case#*|}" >in.csv
		[ "$(tree-grow -q --regress -k 0 -x units in.csv | field n)" = 60000 ]
		[ "$(data-convert -q <in.csv | wc -l)" = 60001 ]
	done
	sales 60000 s%d ,%d,7 >in.csv
	run -0 --separate-stderr tree-grow --regress -k 0 -x units in.csv
	[[ $(field n <<<"$output") == 60001 && $stderr == *'in.csv:60002: the last row seems'* ]]
	sales 60000 s%d ,5,7%.0s%.0s >in.csv
	[ "$(data-convert in.csv 2>&1 | wc -l)" = 60002 ]
}

@test "a last row of sums is found wherever a piece of the stream ends" {
	local rows
	for rows in 16382 16383 16384 16385 16638 16639 16640 16641; do # of 16 bytes each
		awk -v n=$rows 'BEGIN { print "name,units,sold"; for (i = 1; i <= n; i++) printf "s%010d,2,3\n", i
			printf ",%d,%d\n", 2 * n, 3 * n }' | data-convert -q >out.tsv
		[ "$(wc -l <out.tsv)" = $((rows + 1)) ]
	done
}

@test "a mapped file that shrinks ends the program with one line, and leaves no output" {
	data-draw coin -n 20000 >in.tsv
	mkfifo later
	# The program opens the pipe after it has mapped the file, and reads the rows after both.
	{ : >in.tsv && data-draw coin -n 5; } >later 3>&- &
	refuses 1 'erm-stump: an input file shrank while it was read' erm-stump -o out.tsv in.tsv later
	[ -z "$(find . -name '*out*')" ]
}

@test "a first name that begins as a comment does is kept above text" {
	data-convert <<<$'# items,y\nfew,a\nmany,b\nfew,a' | tail -n +2 | cmp - <(table 'few a / many b / few a')
	data-convert --header <<<$'# items,y\nfew,a\nmany,b' | tail -n +2 | cmp - <(table 'few a / many b')
	data-convert --header <<<$'# made, today\nx,y\n1,a' | cmp - <(table 'x y / 1 a')
}

@test "joined files of text may each have a byte-order mark" {
	part() { printf '\xef\xbb\xbfc,s,y\nblue,small,b\n' && printf 'red,big,a\n%.0s' {1..50}; }
	{ part && part; } | data-convert >out
	[[ $(head -n 1 out) == $'c\ts\ty' && $(wc -l <out) == 103 ]]
	printf '1,a\n\xef\xbb\xbf2,a\n' | data-convert | cmp - <(table 'x1 x2 / 1 a / 2 a')
}

@test "a missing value in the first row does not make it a header" {
	data-convert <<<$'?,red\n9,blue\n1,red' | cmp - <(table 'x1 x2 / ? red / 9 blue / 1 red')
}

@test "a file of one column keeps its cells" {
	data-convert <<<$'x\n1,5\n8,5' | cmp - <(table 'x / 1,5 / 8,5')
	data-convert --to csv <<<$'c\n-a\nb' | data-convert | cmp - <(table 'c / -a / b')
	data-convert <<<$'"a"\n"v"\n"a\nb"\n"w"' | cmp - <(printf '%s\n' a v 'a\nb' w)
	run -0 --separate-stderr data-convert <<<$'home city\nNew York\nLos Angeles'
	[[ $stderr == *'cut at spaces'*'--delimiter tab'* ]]
}

@test "stray quotes on adjacent rows of text are refused" {
	refuses 1 'stdin:3: a quoted cell seems to take in whole rows' \
		data-convert <<<$'c,s,y\nred,big,a\nred,"big,a\nblue,small",b\nred,big,a'
}

@test "a model fitted behind data-hold reads cells as data-hold was told to" {
	{ echo 'code;day;size;y' && printf '1.100;01/02/2020;none;a\n2.200;02/01/2020;1.500;b\n%.0s' 1 2 3 4; } >d.csv
	data-hold --decimal comma --dates dmy --na none --text code d.csv >held 2>err
	[[ $(head -n 1 held) == *')read(decimal=comma,dates=dmy,na=none,text=code)'$'\t'* && ! -s err ]]
	tail -n +2 held | cut -f2- | cmp - <(tail -n +2 d.csv | tr ';' '\t')
	data-convert held | cmp - held
	data-convert --to csv held | data-convert | cmp - held
	for column in code day size; do
		tree-grow --cart -k max -x $column held >direct
		data-convert -x $column held | feature-code | tree-grow --cart -k max >coded
		for model in direct coded; do
			model-apply $model d.csv | tail -n +2 | cut -f5 | cmp - <(printf 'a\nb\n%.0s' 1 2 3 4)
		done
	done
}
