#!/usr/bin/env bats
# What the cells of a table mean, as vckit-columns(5) describes it.
# shellcheck disable=SC2154 # bats sets stderr
load helpers
load spellings

# predictions MODEL FILE [OPTION]...
predictions() {
	model-apply -q "$@" | field predicted | paste -sd ' '
}

# same_model FILE [OPTION]...: as a file and through a filter it gives the clean tree, which
# predicts alike in either spelling. The model of FILE needs no option to read it again.
same_model() {
	local wanted
	wanted=$(predictions clean.model clean.tsv)
	tree-grow -q --cart -k max "$@" >form.model || return
	data-convert -q "$1" | tree-grow -q --cart -k max "${@:2}" >filtered.model || return
	same "$(model-show form.model)" "$(model-show clean.model)" || return
	same "$(model-show filtered.model)" "$(model-show clean.model)" || return
	same "$(predictions clean.model "$@")" "$wanted" && same "$(predictions form.model "$1")" "$wanted"
}

# tree [OPTION]...: the full tree of standard input, as rules.
tree() {
	tree-grow -q --cart -k max "$@" | model-show --as tree
}

# rewrite PROGRAM: clean.tsv with the awk PROGRAM applied to each row of data.
rewrite() {
	awk -F '\t' -v OFS='\t' "NR > 1 { $1 } 1" clean.tsv
}

# values CELL...: the numbers that one column of these cells is read as.
values() {
	printf '%s\t1\n' x "$@" | sed '1s/1$/y/' | data-convert --to libsvm | sed 's/^1 1://' | paste -sd ' '
}

@test "spellings of numbers, dates and missing cells give the same model" {
	clean
	# shellcheck disable=SC2016 # awk programs
	for change in 'sub(/\./, ",", $2)' 'sub(/^-/, "−", $1)' '$2 = "$" $2' '$2 = $2 * 100 "%"' \
		'if ($2 > 1000) sub(/^./, "&,", $2)' 'sub(/\./, ",", $2); if (length($2) > 6) sub(/^./, "&.", $2); $2 = $2 " €"' \
		'split("N/A #N/A null None .", w, " "); if ($1 == "NA") $1 = w[NR % 5 + 1]' \
		'split($4, d, "-"); $4 = d[3] "." d[2] "." d[1]' 'split($4, d, "-"); $4 = d[2] + 0 "/" d[3] + 0 "/24"' \
		'$4 = $4 "T01:00:00+01:00"'; do
		rewrite "$change" >form
		run -1 cmp -s form clean.tsv
		same_model form
	done
	# shellcheck disable=SC2016
	rewrite 'if ($1 == "NA") $1 = NR % 2 ? "-999.0" : "none given"' >form
	same_model form --na '-999,none given'
}

@test "a stray word is an error, unless its column is text or left out" {
	for line in 2 500 100000; do
		awk -v at="$line" 'BEGIN { print "x\tu\ty"; for (i = 2; i <= 100000; i++) print (i == at ? "4o" : i % 9) "\t1\t" i % 2 }' >in.tsv
		refuses 1 "in.tsv:$line: column 'x': \"4o\" is not a number*--text" erm-stump in.tsv
	done
	[ "$(erm-stump -q --text x in.tsv | field d)" = 2 ]
	[ "$(erm-stump -q --ignore x in.tsv | field d)" = 1 ]
	[ "$(erm-stump -q --na 4o in.tsv | field d)" = 2 ]
}

@test "codes that are mostly numbers are text, with a warning" {
	run -0 --separate-stderr erm-stump <<<"$(table 'doors y / 2 a / 4 b / more a / 2 a / 4 b / more a / 2 a / more a')"
	[[ $stderr == *"warning: stdin: column 'doors' mixes numbers"* ]]
	[ "$(field errors <<<"$output")" = 0 ]
}

@test "an infinity, or a word in a numeric label, is an error with its line" {
	for cell in inf -Infinity 1e999; do
		refuses 1 "stdin:3: column 'x': \"$cell\" is not a finite" tree-grow <<<"$(table "x y / 1 a / $cell b")"
	done
	refuses 1 "stdin:2: column 'y': \"a\" is not a number" tree-grow --regress <<<$'x,y\n1,a\n2,b'
}

@test "the column settles its decimal mark, and 1,234 alone is refused" {
	[ "$(values 1,234 2,5)" = '1.234 2.5' ]
	[ "$(values 1,234 1,234,567)" = '1234 1234567' ]
	[ "$(values 1.234 1.234,5)" = '1234 1234.5' ]
	[ "$(values 1.234 2.345)" = '1.234 2.345' ]
	table 'x y / 1,234 1 / 5,678 2' >in.tsv
	refuses 1 'in.tsv:2: *ambiguous*--decimal' tree-grow in.tsv
	[ "$(data-convert --to libsvm --decimal comma in.tsv | head -n 1)" = '1 1:1.234' ]
	[ "$(data-convert --to libsvm --decimal point in.tsv | head -n 1)" = '1 1:1234' ]
	refuses 1 'stdin:4: *decimal comma' tree-grow <<<"$(table 'x y / 1.5 a / 2.5 b / 3,5 a')"
}

@test "a decimal mark that is taken from the rest of the file draws a warning" {
	run -0 --separate-stderr data-convert --to libsvm <<<$'a;b;y\n1.234;2,5;1'
	[ "$output" = '1 1:1234 2:2.5' ]
	[[ $stderr == *"warning: stdin: column 'a'"*'--decimal point'* ]]
}

@test "day and month that could be swapped need --dates" {
	table 'day y / 01/02/1970 1 / 03/04/1970 2' >in.tsv
	refuses 1 "in.tsv:2: column 'day': *swapped; use --dates" tree-grow in.tsv
	[ "$(data-convert --to libsvm --dates dmy in.tsv | head -n 1)" = "1 1:$((31 * 86400))" ]
	[ "$(data-convert --to libsvm --dates mdy in.tsv | head -n 1)" = '1 1:86400' ]
	[ "$(values 01/02/1970 01/13/1970)" = "86400 $((12 * 86400))" ]
}

@test "levels that differ in letter case draw a warning, and --merge-case joins them" {
	table 'city y / Köln a / KÖLN b / Köln a / Oslo b' >in.tsv
	run -0 --separate-stderr erm-stump in.tsv
	[[ $stderr == *'"Köln" and "KÖLN" differ only in letter case or width; --merge-case'* ]]
	[ "$(field errors <<<"$output")" = 0 ]
	[ "$(erm-stump --merge-case in.tsv | field errors)" = 1 ]
	[ "$(table 'x y / 1 Yes / 2 yes / 3 Yes / 4 no' | erm-stump --merge-case | field errors)" = 0 ]
}

@test "at prediction, case is forgiven with a note and unseen levels are counted" {
	table 'city y / Oslo a / Paris b' | tree-grow --cart -k max >model
	run -0 --separate-stderr model-apply model <<<"$(table 'id City / 1 OSLO / 2 paris / 3 Rome / 4 Bern / 5 Rome')"
	[ "$(field predicted <<<"$output" | head -n 2 | paste -sd ' ')" = 'a b' ]
	[[ $stderr == *"column 'City' is taken for 'city'"* ]]
	[[ $stderr == *'warning: 3 cells have an unseen level, such as "Rome" at stdin:4'* ]]
	[[ $stderr == *'note: 2 cells have a level that matches only'* ]]
}

@test "identifiers and empty columns are left out unless -x names them" {
	awk 'BEGIN { print "id,none,x,y"; for (i = 0; i < 40; i++) print "u" i ",," i "," i % 2 }' >in.csv
	run -0 --separate-stderr erm-stump in.csv
	[ "$(field d <<<"$output")" = 1 ]
	[[ $stderr == *"'id' is text that is nearly all distinct"*"'none' has no value"* ]]
	[ "$(erm-stump -x id,none in.csv | field d)" = 2 ]
	[ "$(table 'x y / NA a / NA b' | erm-stump | field errors)" = 1 ]
}

@test "a label that looks continuous names --regress, and --text overrules" {
	awk 'BEGIN { print "x,y"; for (i = 0; i < 30; i++) print i "," i * 1.5 }' >in.csv
	refuses 1 'looks continuous*--regress' tree-grow in.csv
	[ "$(erm-stump --text y in.csv | field errors)" = 28 ]
}

@test "classes that differ only in a final dot draw a warning" {
	table 'x y / 1 low / 2 high / 3 low. / 4 etc.' >in.tsv
	run -0 --separate-stderr erm-stump in.tsv
	[[ $stderr == *'"low" and "low." differ only in a final dot'* ]]
	[ -z "$(erm-stump --text y in.tsv 2>&1 >/dev/null)" ]
	[ -z "$(sed 4d in.tsv | erm-stump 2>&1 >/dev/null)" ]
	[[ $(erm-stump -y x in.tsv 2>&1) == *"column 'y'"*'final dot'* ]]
}

@test "columns are chosen by name, position or range" {
	table 'a b c,d 1 y / 1 2 3 4 5' >in.tsv
	[ "$(data-convert --to libsvm -y 2 -x 'c%2Cd,1' in.tsv)" = '2 2:3 3:4' ]
	[ "$(data-convert --to libsvm --ignore 2..4 in.tsv)" = '5 1:1' ]
	refuses 1 "for the label, there is no column 'z'*-y" tree-grow -q -y z in.tsv
	refuses 1 'among the inputs, there is no column 9' tree-grow -q -x 9 in.tsv
	refuses 2 "'y' is the label" tree-grow -q -x y in.tsv
	refuses 2 '--delimiter' tree-grow --delimiter ab in.tsv
}

@test "a broken sparse cell is refused with its place" {
	refuses 1 "stdin:3: column 'x\[\]': \"2\" is not a key" data-convert --to libsvm <<<"$(table 'x[] y / 1:1 1 / 1:1,2 2')"
	refuses 1 'stdin:2: *"3" occurs twice' data-convert --to libsvm <<<"$(table 'x[] y / 3:1,4:1,3:2 1')"
}

@test "separate accents and no-break spaces make no new level" {
	clean
	sed $'1~2s/ö/o\xcc\x88/' clean.tsv >form
	same_model form
	printf 'a,y\nNew\xc2\xa0York,Vie\xcc\xa3\xcc\x82t\n\xe3\x81\x8b\xe3\x82\x99,' >in.csv
	printf '\xe1\x84\x92\xe1\x85\xa1\xe1\x86\xab\n\xcc\x81q\xcc\x81,\xd0\xb8\xcc\x86\n' >>in.csv
	[ "$(data-convert in.csv)" = $'a\ty\nNew York\tViệt\nが\t한\n\xcc\x81q\xcc\x81\tй' ]
}

@test "a number in --na is missing in any spelling" {
	printf 'a;y\n1,5;p\n-999,0;q\n2,5;p\n' | feature-code --na -999 >coded
	[ "$(cut -f 2 coded | paste -sd ' ')" = 'miss(a:comma=decimal:na=-999) 0 1 0' ]
}

@test "a filter that copies 1.234 from among semicolons warns, as a fitter does" {
	run -0 --separate-stderr data-split --train 1 <<<$'a;y\n1.234;p\n2.345;q'
	[[ $stderr == *"warning: stdin: column 'a'"*'--decimal comma'* ]]
}

@test "a label like 250.000 keeps its value through the feature filters" {
	printf 'a;price\n1,5;250.000\n2,5;980\n' >in.csv
	feature-code -q in.csv >coded
	[ "$(field price coded | paste -sd ' ')" = '250000 980' ]
	feature-code -q --like coded in.csv | cmp - coded
	feature-map -q --degree 1 in.csv | field price | cmp - <(field price coded)
}

@test "accounting zeros, quarters and invisible marks are read as values" {
	# shellcheck disable=SC2016 # money
	[ "$(values ' $-   ' '$ 1.50' '- $')" = '1 1.5 1' ] # a zero leaves only the label
	[ "$(values 2024Q3 '2024 Q4' Q1-2025)" = \
		"$(values 2024-07-01 2024-10-01 2025-01-01)" ]
	[ "$(values $'\xe2\x80\x8e12' $'\xe2\x80\xaa3\xe2\x80\xac' $'4\xe2\x80\x8b')" = '12 3 4' ]
	for cell in 2024Q5 Q1 2024Q12 Mar-24; do
		refuses 1 "\"$cell\" is not a date" tree-grow <<<$'x,y\n2024Q1,a\n2024Q2,b\n'"$cell,a"
	done
}

@test "a colon may join the day to the time, as in SAS and web logs" {
	[ "$(values 01JAN2024:10:00:00 01JAN24:10:00:00.5 01JAN15:10:00 '01/Jan/2024:11:00:00 +0100')" = \
		'1704103200 1704103200.5 1420106400 1704103200' ]
	for cell in 01JAN2024:25:00:00 JAN2024:10:00:00 01JAN2024:10 :10:00 1:10:00:00; do
		refuses 1 "\"$cell\" is not a date" tree-grow <<<$'x,y\n2024-01-01,a\n2024-01-02,b\n'"$cell,a"
	done
}

@test "mixed currencies, and per cent beside plain numbers, are refused" {
	refuses 1 "stdin:2: column 'x': \"5 €\" is in another currency" erm-stump <<<$'x,y\n5 €,a\n-£7,b'
	refuses 1 "stdin:3: column 'x': \"7\" lacks the %" erm-stump <<<$'x,y\n5%,a\n7,b'
	for late in 5% £5; do
		awk -v late="$late" 'BEGIN { print "x,y"; for (i = 0; i < 40000; i++) print (late ~ /%/ ? "" : "$") i % 9 "," i % 2; print late ",1" }' >in.csv
		refuses 1 "in.csv:*: column 'x'" erm-stump in.csv
	done
	run -0 --separate-stderr erm-stump <<<$'u,v,y\n5%,EUR 3,a\n0.07,4 €,b\n0,5,b'
	[ -z "$stderr" ]
}

@test "an index that was saved twice is left out, and a numeric identifier draws a note" {
	sorted() { awk -v names="$1" 'BEGIN { print names ",x,y"; for (i = 0; i < 30; i++) print i "," i "," i % 2 "," (i < 15) }'; }
	for names in ',Unnamed: 0' 'Unnamed: 0.1,Unnamed: 0' '"","X"' ',...1'; do
		run -0 --separate-stderr erm-stump < <(sorted "$names")
		[[ $(field errors <<<"$output") = 14 && $stderr == *'is an old row index'* ]]
	done
	[ "$(sorted ,X | erm-stump -q -x X | field errors)" = 0 ]
	run -0 --separate-stderr erm-stump < <(sorted 'paid,Order ID' | awk -F , -v OFS=, 'NR > 1 { $1 = $2 = $1 * 7 % 30 } 1')
	[[ $stderr == *"note: stdin: column 'Order ID' looks like an identifier"* && $stderr != *paid* ]]
}

@test "text that looks like quantities, and a label that looks like none, draw a warning" {
	column() { awk -v form="$1" 'BEGIN { print "v,u,y"; for (i = 0; i < 60; i++) printf form ",1,%d\n", 10 + i % 30, i % 2 }'; }
	for form in '%d kg' '%d days 03:00:00' '%d:30:00 EST' "'%d" 'Mar-%d'; do
		run -0 --separate-stderr erm-stump < <(column "$form")
		[[ $stderr == *"warning: stdin: column 'v': cells like"*10*'has no order'* ]]
		[ -z "$(column "$form" | erm-stump --independent --text v 2>&1 >/dev/null)" ]
	done
	run -0 --separate-stderr erm-stump <<<$'v,y\nJan-24,1\nFeb-24,2'
	[[ $stderr == *'write the year in full'* ]]
	for form in 'SKU %d' '555-%d1'; do
		[ -z "$(column "$form" | erm-stump --independent 2>&1 >/dev/null)" ]
	done
	run -0 --separate-stderr erm-stump -y v < <(column 'note %d')
	[[ $stderr == *"'v' is the label, and has 30 classes in 60 rows"* ]]
}

@test "one message names every stray word, and a name that was nearly right" {
	{ echo x,y && seq -f %g,a 40 && printf '%s,b\n' '#DIV/0!' - '#REF!' -; } >in.csv
	refuses 1 '"#DIV/0!" is not a number*4 cells do not fit, among them "-", "#REF!"' tree-grow in.csv
	printf 'Start date,Churned\n1,a\n2,b\n' >in.csv
	refuses 1 "no column 'churn'; is it 'Churned'" tree-grow -y churn in.csv
	erm-stump in.csv >model
	refuses 1 "'Start date' is absent; if it is 'Start.date'" model-apply model <<<$'Start.date\n1'
}

@test "rows without a label are left out, as if the file lacked them" {
	for task in --cart --regress; do
		printf 'x,c,y\n1,p,0\n3,q,1\n4,q,1\n' | tree-grow "$task" -k max >wanted
		for cell in '' NA N/A; do
			run -0 --separate-stderr tree-grow "$task" -k max <<<$'x,c,y\n1,p,0\n2o,r,'"$cell"$'\n3,q,1\n,,NA\n4,q,1'
			same "$output" "$(cat wanted)"
			[[ $stderr == *"note: stdin:3: column 'y': 2 rows have no label"* ]]
		done
	done
	refuses 1 "column 'y': the label is missing in every row" tree-grow <<<$'x,y\n1,\n2,NA'
}

@test "a dot that may mark thousands needs --decimal, also after a filter" {
	printf 'p;y\n800;a\n950;a\n1.200;b\n2.500;b\n' >in.csv
	refuses 1 'in.csv:4: *"1.200" is ambiguous*--decimal comma' tree-grow in.csv
	data-convert -q in.csv >in.tsv
	refuses 1 'in.tsv:4: *ambiguous*--decimal comma' tree-grow in.tsv
	refuses 1 'in.tsv:4: *ambiguous*--decimal comma' feature-map --degree 2 in.tsv
	[[ $(tree --decimal comma <in.csv) == *'p <= 1'[01]??* ]]
	{ echo 'p;y' && seq -f '%g;a' 40000 && echo '1.234;b'; } >late.csv
	refuses 1 'late.csv:40002: *ambiguous' tree-grow late.csv
	[ "$(values 800 1.25 1.200)" = '800 1.25 1.2' ]
}

@test "a year of two digits may come first or last, and its century must be clear" {
	printf 'd,y\n24/01/13,a\n24/02/20,a\n24/08/13,b\n24/09/20,b\n' >in.csv
	refuses 1 'in.csv:2: *ambiguous*--dates' tree-grow in.csv
	[[ $(tree --dates ymd <in.csv) == *'d <= 2024-0'* ]]
	same "$(values 15-Mar-24 3/16/24)" "$(values 2024-03-15 2024-03-16)"
	refuses 1 "stdin:3: column 'born': *century" tree-grow <<<$'born,y\n13/01/75,a\n13/01/55,b'
}

@test "times with dots are ordered, unless they could be dates" {
	[ "$(values 9.00.00 10.30.00 23.59.59)" = '32400 37800 86399' ]
	[ "$(values '1970-01-02 01.00.00' '13.01.1970 0.30')" = "90000 $((12 * 86400 + 1800))" ]
	refuses 1 'a date or a time; use --dates*hms' tree-grow <<<$'t,y\n10.11.12,a\n11.12.13,b'
}

@test "a minus after a number is a sign only in an amount" {
	[[ $(printf 'grade,y\n1,a\n1-,a\n2,a\n2-,b\n3,b\n3-,b\n' | tree) == *'grade in {'* ]]
	refuses 1 '"1-" is ambiguous*--text' tree-grow < <(echo x,y && seq -f %g,a 12 && seq -f %g-,b 15)
	[ "$(values 12.50- '€3-')" = '-12.5 -3' ]
}

@test "codes that spell one number stay apart, or are refused" {
	[ "$(printf 'x,y\n1,250.1\n2,250.10\n3,V10\n4,E11\n' | erm-stump | field classes)" = 4 ]
	refuses 1 '"250.1" and "250.10" may be one number or two codes*--text' erm-stump <<<$'x,y\n1,250.1\n2,250.10\n3,401'
	refuses 1 'stdin:2: *"01234" and "1234" may be' erm-stump <<<$'zip,y\n01234,a\n1234,b'
	[ "$(values 007 010 123)" = '7 10 123' ]
	refuses 1 '"01" and "1" may be' erm-stump <<<$'x,y\n1,01\n2,1\n3,2'
	[ "$(printf 'x,y\n1,1\n2,1.0\n3,2\n' | erm-stump | field classes)" = 2 ]
}

@test "NA beside empty cells is a level, or a class" {
	printf 'region,y\nNA,a\nNA,a\n,b\n,b\nEU,b\n' >in.csv
	tree-grow -q --cart -k max in.csv >tree.model
	feature-code -q in.csv | ridge-fit --classify >coded.model
	for model in tree.model coded.model; do
		[ "$(predictions "$model" - <<<$'region,k\nNA,1')" = a ]
		[ "$(predictions "$model" - <<<$'region,k\n,1')" = b ]
	done
	[ "$(tree-grow -q --cart -k max --na NA in.csv | field errors)" = 2 ]
	printf 'x,y\n1,NA\n2,EU\n3,\n4,AS\n' >in.csv
	[ "$(erm-stump -q in.csv | field classes)" = 3 ]
	[ "$(feature-code in.csv | erm-stump -q | field classes)" = 3 ]
	[ "$(feature-map --degree 1 in.csv | erm-stump -q | field classes)" = 3 ]
	[ "$(sed 4d in.csv | erm-stump -q | field classes)" = 2 ]
	[ "$(sed 4d in.csv | erm-stump -q --text y | field classes)" = 3 ]
}

@test "a label of thousands of distinct words is refused at once" {
	awk 'BEGIN { print "x,y"; for (i = 0; i < 9000; i++) print i % 97 ",w" i % 8999 }' >in.csv
	refuses 1 '8999 classes in 9000 rows*-y*--text' tree-grow in.csv
}

# models FILE [OPTION]...: a tree, and linear models through each filter that can take the file.
models() {
	tree-grow -q --cart -k max "$@" >tree.model
	feature-code -q "$@" | ridge-fit --classify --lambda 0.001 >coded.model
	feature-code -q --scale none "$@" | feature-map --degree 1 | ridge-fit --classify --lambda 1e-6 >mapped.model
}

@test "a model remembers its units" {
	printf 'x,p,y\n10%%,€1,a\n90%%,€2,b\n' >in.csv
	models in.csv -x x
	for model in *.model; do
		[ "$(predictions "$model" - <<<$'x\n25%\n0.8')" = 'a b' ]
		refuses 1 "stdin:2: column 'x': \"25\" lacks the %" model-apply -o out "$model" <<<$'x\n25'
	done
	printf 'x,y\n10%%,a\n20%%,a\n-999,b\n' | tree-grow --cart -k max --na -999 >marked
	[ "$(predictions marked - <<<$'x\n15%\n-999')" = 'a b' ]
	table 'x y / 0.1 a / 0.9 b' | feature-code | ridge-fit --classify >shares
	[ "$(predictions shares - <<<$'x\n25%\n80%')" = 'a b' ]
	table 'x y / 10 a / 90 b' | feature-code | ridge-fit --classify >points
	refuses 1 '"80%" has a % that training lacked' model-apply -o out points <<<$'x\n80%'
	models in.csv -x p
	for model in *.model; do
		[ "$(predictions "$model" - <<<$'p\n1 EUR\n2')" = 'a b' ]
		refuses 1 'another currency' model-apply -o out "$model" <<<$'p\n$1'
	done
}

@test "a model remembers its decimal mark" {
	printf 'x;y\n1,5;a\n1.234,50;b\n' >in.csv
	models in.csv
	for model in *.model; do
		[ "$(predictions "$model" - <<<$'x\tk\n1.200\t1\n1,200\t1')" = 'b a' ]
		[ "$(predictions "$model" - <<<$'x\tk\n1200.5\t1\n2.5\t1')" = 'b a' ]
		refuses 1 'stdin:2: *"1.300" is ambiguous' model-apply -o out "$model" <<<$'x;k\n1.300;1\n2.5;1'
	done
	printf 'x;y\n1,5;a\n950,5;b\n' >in.csv
	models in.csv
	for model in *.model; do
		[ "$(predictions "$model" - <<<$'x,k\n"1,200",1')" = a ]
		refuses 1 'ambiguous' model-apply -o out "$model" <<<$'x\tk\n1.200\t1'
	done
	table 'x y / 1.5 a / 1,234.5 b' >in.tsv
	models in.tsv
	for model in *.model; do
		[ "$(predictions "$model" - <<<$'x;k\n1,200;1\n1.200;1')" = 'b a' ]
	done
}

@test "a model remembers its order of dates" {
	printf 'd,y\n13/01/2024,a\n13/11/2024,b\n' >in.csv
	models in.csv
	for model in *.model; do
		[ "$(predictions "$model" - <<<$'d\n12/02/2024\n02/12/2024\n2024-12-02')" = 'a b b' ]
		refuses 1 'a time alone' model-apply -o out "$model" <<<$'d\n14:30'
		refuses 1 'century' model-apply -o out "$model" <<<$'d\n13/01/50'
		refuses 1 'order of the column*--dates' model-apply -o out "$model" <<<$'d\n12/25/2024'
		[ "$(predictions "$model" - --dates mdy <<<$'d\n12/02/2024')" = b ]
	done
}

@test "times of day and dates do not mix" {
	printf 't,y\n09:30,a\n12:30,b\n' >in.csv
	models in.csv
	for model in *.model; do
		[ "$(predictions "$model" - <<<$'t\n9:00 am')" = a ]
		refuses 1 'has a day, where the column has times alone' model-apply -o out "$model" <<<$'t\n2024-01-01 09:00'
	done
	refuses 1 'stdin:3: *"10:30" is a time alone' tree-grow <<<$'t,y\n2024-01-01,a\n10:30,b\n2024-01-02,b'
}

@test "a model remembers the words that mean missing" {
	printf 'c,x,y\nnone,-,b\nnone,-,b\nred,1,a\nred,1,a\nred,1,a\nblue,1,b\n' >in.csv
	for column in c x; do
		models in.csv --na none,- -x "$column"
		for model in *.model; do
			run -0 --separate-stderr model-apply "$model" <<<$'c,x\nnone,-'
			[[ $(field predicted <<<"$output") = b && -z $stderr ]]
		done
	done
}

@test "full-width letters are told, merged and matched as another letter case is" {
	printf 'dept,y\nR&D,yes\nsales,no\nsales,no\nR&D,yes\nsales,no\n' >in.csv
	printf 'dept,y\nＲ＆Ｄ,ｙｅｓ\nｓａｌｅｓ,ＮＯ\n' >wide.csv
	erm-stump in.csv >model
	run -0 --separate-stderr model-score wide.csv model
	[[ $(field test_errors <<<"$output") == 0 && $stderr == *"'ｙｅｓ' is taken for 'yes'"* ]]
	run -0 --separate-stderr erm-stump in.csv wide.csv
	[[ $stderr == *'"no" and "ＮＯ" differ only in letter case or width'* ]]
	[ "$(erm-stump -q --merge-case in.csv wide.csv | field classes)" = 2 ]
	model-show --as awk model >model.awk
	[ "$(tr , '\t' <wide.csv | awk -f model.awk | field predicted | xargs)" = 'yes no' ]
}

@test "a tree on coded text forgives letter case, unless training told the cases apart" {
	table 'c y / red a / red a / blue b / green b' | feature-code | tree-grow --cart -k max >model
	[ "$(predictions model - <<<$'c,k\nRED,1\nBlue,1')" = 'a b' ]
	table 'c y / red a / red a / RED b / blue b' | feature-code -q | tree-grow --cart -k max >model
	[ "$(predictions model - <<<$'c,k\nRED,1\nred,1')" = 'b a' ]
}

@test "a name that begins with # is found in any place" {
	printf '# visits,y\n1,a\n9,b\n' | erm-stump -q >model
	[ "$(predictions model - <<<$'k,# visits\np,2\nq,8')" = 'a b' ]
}

@test "a test label with a final dot is the class without it" {
	table 'x y / 1 low / 9 high' | erm-stump >model
	[ "$(table 'x y / 1 low. / 9 high. / 9 low.' | model-score -q - model | field test_errors)" = 1 ]
}

@test "a model remembers where its label stood in a file without a header" {
	printf '0,1,9\n0,2,8\n1,8,9\n1,9,8\n' >in.csv
	models in.csv -y 1
	for model in *.model; do
		[ "$(predictions "$model" - <<<$'1,9\n9,8')" = '0 1' ]
		[ "$(predictions "$model" - <<<$'1,1,9\n0,9,8')" = '0 1' ]
		refuses 1 '4 columns without a header, where training had 3' model-apply -q "$model" <<<'7,0,1,9'
		refuses 1 'taken for names*--no-header' model-apply "$model" <<<$'u,v\n1,9'
		refuses 1 'may or may not include the label' model-apply "$model" <<<$'x1,x2\n1,9'
		refuses 1 "label column 'x1' is absent" model-score -q - "$model" <<<$'1,9\n9,8'
	done
}

@test "a blank where training had none draws one counted warning" {
	table 'n c y / 1 p a / 5 q b' | feature-code | ridge-fit --classify >model
	run -0 --separate-stderr model-apply model <<<$'n,c\n1,\n,p\n2,NA'
	[[ $stderr == *'missing where training had none (3 in all)'* && $stderr != *$'\n'* ]]
}

@test "a row gets the same prediction alone, in its file and through a filter" {
	for seed in 1 2 3 4; do
		awk -v seed="$seed" 'function draw(n) { state = (state * 16807 + seed) % 2147483647; return state % n }
		function amount(v) { return v < 1000 ? v : sprintf("%d%s%03d", v / 1000, comma ? "." : ",", v % 1000) }
		BEGIN {
			state = seed; comma = seed % 2; OFS = seed < 3 ? ";" : "\t"; mark = comma ? "," : "."
			split("NA,,EU,none,Asia", place, ",")
			print "pay", "rate", "day", "place", "y"
			for (i = 0; i < 14; i++) {
				month = 1 + draw(12); day = i ? 1 + draw(14) : 28
				print amount(500 + draw(3000)) (i && draw(3) ? "" : mark "5"), draw(5) ? draw(90) mark sprintf("%03d%%", draw(1000)) : "none",
					sprintf("%02d/%02d/2024", seed % 3 ? day : month, seed % 3 ? month : day), place[1 + draw(5)], draw(2) ? "yes" : "no"
			}
		}' >in.csv
		tree-grow -q --cart -k max --na none in.csv >tree.model
		feature-code -q --na none in.csv >coded.tsv
		ridge-fit --classify coded.tsv >coded.model
		for model in tree.model coded.model; do
			model-apply -q --scores "$model" in.csv | cut -f 6- >wanted
			[ "$(wc -l <wanted)" = 15 ]
			data-convert -q in.csv | model-apply -q --scores "$model" | cut -f 6- | cmp - wanted
			for line in $(seq 2 15); do
				sed -n "1p;${line}p" in.csv | model-apply -q --scores "$model" | tail -n 1
			done | cut -f 6- | cmp - <(sed 1d wanted)
		done
		feature-code -q --like coded.tsv in.csv | cmp - coded.tsv
		same "$(predictions coded.model coded.tsv)" "$(predictions coded.model in.csv)"
	done
}

@test "a column that counts the rows is no input, unless it is named or alone" {
	counted() { awk "BEGIN { print \"k,x,y\"; for (i = 0; i < 40; i++) print $1 \",\" i % 3 \",\" (i < 20) }"; }
	for count in 'i' '1001 + i' '500 - i' 'i + int(i / 3)'; do
		run -0 --separate-stderr erm-stump < <(counted "$count")
		[[ $(field d <<<"$output") = 1 && $stderr == *"'k' only counts the rows"* ]]
	done
	for value in '1980 + i' 'i * 10' 'i / 2'; do
		[ "$(counted "$value" | erm-stump -q | field d)" = 2 ]
	done
	[ "$(counted i | erm-stump -q -x k | field errors)" = 0 ]
	[ "$(counted i | erm-stump -q --ignore x | field errors)" = 0 ]
}

@test "what model-apply appends is never the default label" {
	table 'x y / 1 a / 2 b / 3 a / 4 b' >in.tsv
	erm-stump in.tsv >model
	run -0 --separate-stderr erm-stump -x x < <(model-apply --scores model in.tsv)
	[[ $(field errors <<<"$output") = 1 && $stderr == *"the label is 'y'"* ]]
	[ "$(table 'x score(math) / 1 a / 2 b' | erm-stump | field errors)" = 0 ]
}
