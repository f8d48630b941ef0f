# The programs that model-show writes, run by their own engines beside model-apply.
load helpers
load show

# PostgreSQL refuses to run as root, and listens here only on a socket in a folder of its own.
as_postgres_owner() {
	if [ "$(id -u)" = 0 ]; then
		(cd "$PGHOST" && setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@")
	else
		"$@"
	fi
}

setup_file() {
	local folder
	for folder in /usr/lib/postgresql/*/bin; do
		[ ! -x "$folder/initdb" ] || export PG_BIN=$folder
	done
	[ -n "${PG_BIN:-}" ] || return 0
	PGHOST=$(mktemp -d /tmp/vckit-pg.XXXXXX)
	export PGHOST PGUSER=vckit PGDATABASE=postgres PGPORT=5432 PGCLIENTENCODING=UTF8
	unset PGHOSTADDR PGSERVICE PGOPTIONS
	[ "$(id -u)" != 0 ] || chown nobody "$PGHOST"
	as_postgres_owner "$PG_BIN/initdb" -D "$PGHOST/db" -U vckit -A trust -E UTF8 --locale=C --no-sync >/dev/null
	as_postgres_owner "$PG_BIN/pg_ctl" -D "$PGHOST/db" -l "$PGHOST/log" -w \
		-o "-c listen_addresses= -k $PGHOST -c fsync=off" start >/dev/null 3>&-
}

teardown_file() {
	[ -n "${PG_BIN:-}" ] || return 0
	as_postgres_owner "$PG_BIN/pg_ctl" -D "$PGHOST/db" -m immediate stop >/dev/null
	rm -rf "$PGHOST"
}

# The awk functions of the helpers below: a cell of TSV as its text, and what a column holds.
CELLS='
	function text(s,    out, at) {
		if (s ~ /^"/) { s = substr(s, 2, length(s) - 2); gsub(/""/, "\"", s) }
		for (; (at = index(s, "\\")); s = substr(s, at + 1)) {
			out = out substr(s, 1, at - 1)
			if (substr(s, at + 1, 1) == "t") { out = out "\t"; at++ }
			else { out = out "\\"; at += substr(s, at + 1, 1) == "\\" }
		}
		return out s
	}
	function blank(s) { return s == "" || s == "NA" || s == "?" }
	function numeric(s) { return s ~ /^[-+]?[0-9]*\.?[0-9]+(e[-+]?[0-9]+)?$/ }
	function wrap(s, mark) { gsub(mark, mark mark, s); return mark s mark }'

# load_table DATA: SQL that makes the table `data`, with typed columns and NULL for missing cells.
# Its first column numbers the rows, as a database keeps no order.
load_table() {
	awk -F '\t' "$CELLS"'
		NR == FNR { for (j = 1; FNR > 1 && j <= NF; j++) if (!blank($j) && !numeric($j)) words[j] = 1; next }
		FNR == 1 {
			printf "CREATE TEMPORARY TABLE data (line INTEGER, "
			for (j = 1; j <= NF; j++) printf "%s %s%s", wrap(text($j), "\""), j in words ? "TEXT" : "DOUBLE PRECISION", j < NF ? ", " : ");\n"
			next
		}
		{
			printf "%s(%d, ", FNR % 400 == 2 ? (FNR > 2 ? ";\n" : "") "INSERT INTO data VALUES " : ",\n", FNR
			for (j = 1; j <= NF; j++) printf "%s%s", blank($j) ? "NULL" : j in words ? wrap(text($j), "\047") : $j, j < NF ? ", " : ")"
		}
		END { print ";" }' "$1" "$1"
}

# same_outputs GOT SEPARATOR SKIP: its columns after the first SKIP are those that wanted.tsv adds to
# the data, with the same names. Numbers may differ by 1e-9, or by that share of a large one.
same_outputs() {
	awk -F '\t' -v separator="$2" -v skip="$3" -v width="$(<width)" "$CELLS"'
		NR == FNR { wanted[rows = FNR] = $0; next }
		{
			n = split(wanted[++seen], a, "\t") - width
			bad = split($0, b, separator) - skip != n || n < 1
			for (j = 1; j <= n && !bad; j++) {
				x = a[width + j]; y = b[skip + j]
				bad = numeric(x) && numeric(y) ? (x - y) ^ 2 > 1e-18 * (x * x > 1 ? x * x : 1) : (separator == "\t" ? x : text(x)) != y ""
			}
			if (bad) { print "wanted: " wanted[seen] "\ngot:    " $0; exit }
		}
		END { exit bad || seen != rows || rows < 2 }' wanted.tsv "$1"
}

# apply MODEL DATA: what every export must give.
apply() {
	head -n 1 "$2" | awk -F '\t' '{ print NF }' >width
	model-apply -q --scores "$1" "$2" >wanted.tsv 2>/dev/null || model-apply -q "$1" "$2" >wanted.tsv
}

# sql_agrees MODEL DATA [SUMS]: the query adds SUMS columns of its own before the scores.
sql_agrees() {
	need sqlite3 psql
	[ -n "${PG_BIN:-}" ] || skip "PostgreSQL's server is not installed"
	apply "$1" "$2"
	{ load_table "$2" && model-show --as sql "$1"; } >query.sql
	sqlite3 -bail -header -separator $'\037' <query.sql >got.txt
	same_outputs got.txt $'\037' $(($(<width) + 1 + ${3:-0}))
	psql -X -q -A -F $'\037' -P footer=off -v ON_ERROR_STOP=1 -f query.sql | sort -n >got.txt
	same_outputs got.txt $'\037' $(($(<width) + 1 + ${3:-0}))
}

c_agrees() {
	need cc
	apply "$1" "$2"
	model-show --as c "$1" >model.c
	cc -std=c99 -Wall -Wextra -Wpedantic -Werror -c model.c
	cc -I . -o score -x c "$ROOT/tests/export/score.c.in" -x none model.o -lm
	awk -F '\t' -v OFS='\037' "$CELLS"'{ for (j = 1; j <= NF; j++) $j = blank($j) ? "" : text($j); print }' "$2" |
		./score >got.txt
	same_outputs got.txt $'\037' 0
}

# Without scores, the script writes the bytes that model-apply does, under each awk and locale.
awk_agrees() {
	local awk locale
	model-show --as awk "$1" >score.awk
	model-apply -q "$1" "$2" >plain.tsv
	apply "$1" "$2"
	for awk in mawk gawk awk; do
		command -v "$awk" >/dev/null || continue
		[ "$awk" != awk ] || [ -z "${locale:-}" ] || continue
		for locale in C C.UTF-8; do
			LC_ALL=$locale "$awk" -f score.awk "$2" | cmp plain.tsv -
		done
		"$awk" -v scores=1 -f score.awk "$2" >got.txt
		same_outputs got.txt $'\t' "$(<width)"
	done
}

all_agree() {
	awk_agrees "$@"
	c_agrees "$@"
	sql_agrees "$@"
}

# libsvm_agrees MODEL DATA [TOLERANCE [OPTION]...]: labels are numbers, so they compare as they are.
libsvm_agrees() {
	model-show -q --as libsvm "${@:4}" "$1" >model.txt
	data-convert -q --to libsvm "$2" >data.txt
	svm-predict -q data.txt model.txt got.txt
	model-apply -q "$1" "$2" | awk -F '\t' 'NR > 1 { print $NF }' | paste - got.txt |
		awk -v tolerance="${3:-0}" 'NF != 2 || ($1 - $2) ^ 2 > tolerance ^ 2 { print; bad = 1 } END { exit bad || !NR }'
}

# People to train on, and new ones with missing cells and unseen levels.
people() {
	data-draw people -n "${1:-400}" >train.tsv
	data-draw people -n 120 --seed 2 | awk -F '\t' -v OFS='\t' '
		NR > 1 { j = NR % (NF - 1) + 1; $j = NR % 3 == 1 ? "NA" : NR % 3 && $j ~ /^[a-z]/ ? "novel" : $j } 1' >new.tsv
}

@test "trees and linear models, through every recipe" {
	people
	for coding in cat feature-code 'feature-code --scale range --max-levels 3' 'feature-code --bins 4' \
		'feature-code --scale none' 'feature-code --scale log' 'feature-code --scale rank'; do
		$coding new.tsv train.tsv >coded.tsv
		tree-grow --cart -k max coded.tsv >model.tsv
		all_agree model.tsv new.tsv
		[ "$coding" != cat ] || continue
		logit-fit -q coded.tsv >model.tsv
		all_agree model.tsv new.tsv
		awk_agrees model.tsv coded.tsv
	done
}

@test "every way in which sums decide: votes with ties, calibrated, largest and softmax" {
	five_classes 60 1 >five.tsv
	five_classes 200 2 >new.tsv
	data-draw gauss -n 60 >two.tsv
	printf '%s\t%s\t2\n' 1e5 -3e4 -1e5 1e5 0 0 >>new.tsv
	for fit in 'svm-dual --kernel linear' 'svm-dual --kernel linear --probability' 'ridge-fit --classify --lambda 1' \
		logit-fit 'tree-boost -k 5' 'tree-grow --cart -k 9'; do
		for data in five.tsv two.tsv; do
			$fit -q "$data" >model.tsv
			all_agree model.tsv new.tsv
		done
	done
}

@test "cuts and covers" {
	people 1200
	data-hold train.tsv >held.tsv
	five_classes 600 1 | data-hold >five.tsv
	five_classes 100 2 >five-new.tsv
	data-draw wave -n 400 | data-hold >wave.tsv
	for fit in 'tree-grow --cart -k 6' 'tree-boost -k 8' 'feature-code | svm-dual --kernel linear'; do
		eval "<held.tsv $fit" | model-cut -q --on-average --recall 0.9 held.tsv >model.tsv
		all_agree model.tsv new.tsv
		eval "<five.tsv $fit" | model-cover -q --on-average --coverage 0.7 five.tsv >model.tsv
		all_agree model.tsv five-new.tsv
	done
	tree-boost -k 8 held.tsv | model-cut -q --top 0.3 --positive "$(sed -n '2s/.*\t//p' train.tsv)" held.tsv >model.tsv
	all_agree model.tsv new.tsv
	tree-boost --regress -k 8 wave.tsv | model-cover -q --on-average --coverage 0.9 wave.tsv >model.tsv
	data-draw wave -n 50 --seed 2 >new.tsv
	all_agree model.tsv new.tsv
}

@test "a tree with no split, a chain of 1500, a bush of 1024 leaves, and 1000 rounds" {
	people
	tree-grow --cart -k 0 train.tsv >model.tsv
	all_agree model.tsv new.tsv
	tree-boost -k 1000 --leaves 6 --rate 0.01 train.tsv >model.tsv
	all_agree model.tsv new.tsv
	data-hold train.tsv >held.tsv
	tree-boost --regress -y age -k 1000 --leaves 6 --rate 0.01 held.tsv | model-cover -q --on-average --coverage 0.8 held.tsv >model.tsv
	sql_agrees model.tsv train.tsv
	grep -F 'd."low" +' query.sql
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 1501; i++) print i "\t" i % 2 }' >chain.tsv
	tree-grow --cart -k max chain.tsv >model.tsv
	all_agree model.tsv chain.tsv
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 1024; i++) print i "\t" i }' >bush.tsv
	tree-grow --regress -k max --min-leaf 1 bush.tsv >model.tsv
	all_agree model.tsv bush.tsv
	tree-boost --regress -k 2 --leaves 256 --min-leaf 1 bush.tsv >model.tsv
	all_agree model.tsv bush.tsv
}

@test "more 0/1 columns than a database has room for, and sums too long to repeat for each class" {
	awk 'BEGIN { print "id\tx\ty"; for (i = 0; i < 3600; i++) print "k" i % 1800 "\t" i % 7 "\t" i % 1800 % 3 }' >train.tsv
	head -n 40 train.tsv >new.tsv
	feature-code -q --max-levels 2000 train.tsv | logit-fit -q >model.tsv
	all_agree model.tsv new.tsv 3
}

@test "the census" {
	need_plain_build
	need_data census-train census-test
	tree-boost -k 5 census-train.tsv >model.tsv
	all_agree model.tsv census-test.tsv
}

@test "kernel models in C, dense and sparse" {
	five_classes 60 1 >five.tsv
	five_classes 100 2 >new.tsv
	for kernel in poly rbf sigmoid; do
		feature-code five.tsv | svm-dual -q --kernel "$kernel" --probability >model.tsv
		c_agrees model.tsv new.tsv
	done
	ridge-fit --kernel rbf five.tsv >model.tsv
	c_agrees model.tsv new.tsv
	refuses 1 'kernel model; try --as c' model-show --as sql model.tsv
	table 'w[] x u[] y / b:1,a:0.3 1 p:1 2 / c:2 0 q:2 5 / 0 2 0 1 / c:0.7,a:1,b:3 1 p:3,q:1 4' >in.tsv
	table 'x w[] u[] / 1 c:0.1,z:4,b:0.7,a:0.3 q:1 / 2 0 0 / NA b:1 p:2' >new.tsv
	for kernel in rbf poly linear; do
		svm-dual --kernel "$kernel" --regress in.tsv >model.tsv
		c_agrees model.tsv new.tsv
	done
	awk_agrees model.tsv new.tsv
	refuses 1 "sparse column such as 'w" model-show --as sql model.tsv
}

@test "quotes, backslashes and markup in names, levels and classes stay text" {
	awkward_table >in.tsv
	for fit in 'feature-code -q | svm-dual --kernel linear' 'tree-grow -q --cart -k max' 'tree-boost -q -k 3'; do
		eval "<in.tsv $fit" >model.tsv
		all_agree model.tsv in.tsv
	done
	{ cat in.tsv && printf '\303\251T\303\211\t1\tz\n"1"\t5\tz\r\n'; } >new.tsv
	awk_agrees model.tsv new.tsv
	table "*/a??/ y / ';--x??) /*p / q*/ :q" >in.tsv
	erm-stump in.tsv >model.tsv
	all_agree model.tsv in.tsv
	table 'x y / 1 a / 2 A' | erm-stump -q >model.tsv
	refuses 1 'cannot tell the scores' model-show --as sql model.tsv
}

@test "SQL reads the dates, whole numbers and NaN of a database, from the table that is named" {
	dated_table >in.tsv
	feature-code in.tsv | ridge-fit --lambda 1 >model.tsv
	sql_agrees model.tsv in.tsv
	printf 'when\tx\n2020-02-29 21:30:00\t3\n1950-01-01\tNA\n' >new.tsv
	apply model.tsv new.tsv
	{
		echo "SET timezone = 'Asia/Kolkata'; CREATE TEMPORARY TABLE \"my rows\" (\"when\" timestamptz, x numeric);"
		echo "INSERT INTO \"my rows\" VALUES ('2020-02-29 21:30:00+00', 3), ('1950-01-01 00:00+00', 'NaN');"
		model-show --as sql --table 'pg_temp.my rows' model.tsv
	} | psql -X -q -A -F $'\037' -P footer=off -v ON_ERROR_STOP=1 >got.txt
	same_outputs got.txt $'\037' 2
	run -1 sqlite3 -bail <<<"CREATE TABLE data (x); $(model-show --as sql model.tsv)"
	[[ $output == *'no such column: d.when'* ]]
}

@test "SQL gives NULL, and no class, where a number or a date is other text" {
	need sqlite3
	table 'x d y / 10% 2020-01-01 a / 90% 2024-01-01 b' | feature-code | logit-fit >model.tsv
	run -0 --separate-stderr model-show --as sql model.tsv
	# shellcheck disable=SC2154 # bats sets stderr
	[[ $stderr == *"'x' had a unit"* ]]
	sqlite3 -bail >got.txt <<<"CREATE TABLE data (x, d); INSERT INTO data VALUES ('-1.5e-3', '2020-01-01'), (0.9, NULL),
		('12%', '2020-01-01'), ('3.016,76', '2020-01-01'), (0.1, '21.07.2024'), (0.1, '21-07-2024'), (0.1, '7/21/24'); $output"
	[ "$(cut -d '|' -f 5 got.txt | paste -s -d ,)" = a,b,,,,, ]
}

@test "awk: a locale with a decimal comma changes nothing" {
	need localedef mawk gawk
	localedef -i de_DE -f UTF-8 "$PWD/de_DE.UTF-8" || skip "the sources of locales are not installed"
	[ "$(LOCPATH=$PWD LC_ALL=de_DE.UTF-8 mawk 'BEGIN { print 1 / 2 }')" = 0,5 ]
	data-draw wave -n 60 >in.tsv
	tree-boost --regress -k 5 in.tsv >model.tsv
	awk_agrees model.tsv in.tsv
	for awk in mawk 'gawk --posix'; do
		# shellcheck disable=SC2086 # a command and its option
		LOCPATH=$PWD LC_ALL=de_DE.UTF-8 $awk -f score.awk in.tsv | cmp plain.tsv -
	done
}

@test "awk: text is tidied as the reader does it, or refused" {
	printf 'city\ty\nNew York\ta\nNew York\ta\nOrl\303\251ans\ta\nRome\tb\nOslo\tb\nRiga\tb\nBern\tb\n' | tree-grow --cart -k 1 >model.tsv
	printf 'city\nNew\302\240York\nNew\342\200\213 York\342\200\257\nNEW YORK\nRome\n' >new.tsv
	awk_agrees model.tsv new.tsv
	[ "$(field predicted plain.tsv | xargs)" = 'a a a b' ]
	for locale in C C.UTF-8; do
		run -1 env LC_ALL=$locale awk -f score.awk <(printf 'city\nOrle\314\201ans\n')
		[[ $output == *':2: '*accents* ]]
	done
}

@test "the awk script reads a column as training did" {
	for cells in '1 2 8 9 -999 0' '2024-01-01 2024-01-02 2024-01-08 2024-01-09 1900-01-01 1970-01-01'; do
		read -r a b c d marker zero <<<"$cells"
		table "a y / $a p / $b p / $c q / $d q / $marker q / $marker q / $zero q / NA q" >in.tsv
		tree-grow --cart -k 2 --na "$marker,$zero" in.tsv >model.tsv
		awk_agrees model.tsv in.tsv
		feature-code --na "$marker,$zero" in.tsv | svm-dual --kernel linear -C 100 >model.tsv
		awk_agrees model.tsv in.tsv
	done
	table 'a y / 900 p / 950 p / 1.500 q / 2.500 q' | tree-grow --cart -k 1 --decimal comma >model.tsv
	table 'a / 900 / 2500' >in.tsv
	awk_agrees model.tsv in.tsv
	run -1 awk -f score.awk <(table 'a / 2.500')
	[[ $output == *':2: '*'thousands'* ]]
}

@test "awk: regression to the last digit, with dates, products and any size of number" {
	dated_table >in.tsv
	tree-grow --regress -k 40 in.tsv >model.tsv
	awk_agrees model.tsv in.tsv
	feature-code in.tsv | feature-map --degree 3 | svm-dual -q --kernel linear --regress >model.tsv
	awk_agrees model.tsv in.tsv
	table 'x y / -1 -1 / 1 1' | svm-dual --kernel linear --regress --epsilon 0 >model.tsv
	awk 'BEGIN { print "x"; for (e = -25; e < 25; e++) print "1e" e "\n-1.2345678901234567e" e }' >new.tsv
	awk_agrees model.tsv new.tsv
	table 'x y / 0 a / 1e-310 b' | tee in.tsv | erm-stump >model.tsv
	awk_agrees model.tsv in.tsv
}

@test "awk: what the script cannot read exactly, it refuses" {
	table 'x t d y / 1 p 2020-01-01 a / 2 q 2021-01-01 b' | feature-code | svm-dual --kernel linear | model-show --as awk >score.awk
	refuses 1 "column 'd' is absent" awk -f score.awk <(table 'x t / 1 p')
	refuses 1 'no tab*data-convert' awk -f score.awk <(echo x,t,d)
	refuses 1 'carriage return' awk -f score.awk <(printf 'x\tt\td\tk\r1\tp\tNA\tq\r')
	refuses 1 'empty' awk -f score.awk /dev/null
	for row in '1,5 p NA' '12% p NA' '1e999 p NA' '1 p 02/03/2020' '1 p 2021-02-29' '1 "p NA' '1 p' $'1 \xe9 NA' '#vckit-error'; do
		run -1 --separate-stderr awk -f score.awk <(table "x t d / $row")
		# shellcheck disable=SC2154 # bats sets stderr
		[[ $output == *$'\n#vckit-error' && $stderr == *':2: '* ]]
	done
}

@test "libsvm: svm-predict agrees for every kernel, with tied votes" {
	need svm-predict
	five_classes 80 1 >train.tsv
	five_classes 1000 2 >new.tsv
	data-draw wave -n 80 -d 2 >wave.tsv
	for kernel in linear poly rbf sigmoid; do
		svm-dual -q --kernel "$kernel" --probability train.tsv >model.tsv
		libsvm_agrees model.tsv new.tsv
		svm-dual -q --kernel "$kernel" --regress wave.tsv >model.tsv
		libsvm_agrees model.tsv wave.tsv 1e-9
	done
}

@test "libsvm: ridge classifiers and regressions" {
	need svm-predict ridge-fit
	five_classes 80 1 >five.tsv
	data-draw rings -n 80 >two.tsv
	for kernel in linear rbf; do
		for data in five.tsv two.tsv; do
			ridge-fit --classify --kernel "$kernel" "$data" >model.tsv
			libsvm_agrees model.tsv "$data"
		done
		ridge-fit --kernel "$kernel" five.tsv >model.tsv
		libsvm_agrees model.tsv five.tsv 1e-9
	done
}

@test "libsvm: a value of exactly 0, sparse keys and text classes" {
	need svm-predict
	table 'x y / -1 3 / 1 7' | svm-dual --kernel linear >model.tsv
	table 'x y / 0 3 / 1e-300 3 / -1e-300 7' >new.tsv
	[ "$(model-apply --scores model.tsv new.tsv | awk 'NR == 2 { print $4 ^ 2 < 1e-300 }')" = 1 ]
	libsvm_agrees model.tsv new.tsv
	table 'x[] y / 2:1,10:3 1 / 7:2 2 / 2:-1,300:1 3 / 10:1 1 / 0 2' >in.tsv
	for kernel in linear rbf; do
		svm-dual --kernel "$kernel" -C 10 in.tsv >model.tsv
		libsvm_agrees model.tsv in.tsv
	done
	table 'x y / 1 pear / 2 pear / 8 apple / 9 apple' | tee in.tsv | svm-dual | model-show --as libsvm >model.txt
	data-convert -q --to libsvm in.tsv >data.txt
	svm-predict data.txt model.txt got.txt | grep -F '(4/4)'
}

@test "libsvm: features keep their places, and what the converted file cannot serve is refused" {
	need svm-predict
	data-draw gauss -n 80 -d 4 | awk -F '\t' -v OFS='\t' 'NR > 1 { $5 = $3 + $4 > 0 } 1' >in.tsv
	for fit in 'svm-dual --kernel linear' 'svm-dual --kernel poly' logit-fit; do
		$fit -x 3,4 in.tsv >model.tsv
		libsvm_agrees model.tsv in.tsv
	done
	data-hold -x 3,4 in.tsv | svm-dual --kernel linear >model.tsv
	refuses 1 'data-hold*--data' model-show --as libsvm model.tsv
	libsvm_agrees model.tsv in.tsv 0 --data in.tsv
	svm-dual -x 3,4 in.tsv >model.tsv
	refuses 1 'every column*--data' model-show --as libsvm model.tsv
	cut -f 3- in.tsv >part.tsv
	libsvm_agrees model.tsv part.tsv 0 --data part.tsv
	feature-code in.tsv | tee coded.tsv | svm-dual >model.tsv
	refuses 1 'no recipes*--data' model-show --as libsvm model.tsv
	refuses 1 'absent' model-show --as libsvm --data in.tsv model.tsv
	libsvm_agrees model.tsv coded.tsv 0 --data coded.tsv
	five_classes 80 1 | tee five.tsv | logit-fit >model.tsv
	libsvm_agrees model.tsv five.tsv
}

@test "libsvm: a cut moves rho, and a cover is refused" {
	need svm-predict
	data-draw gauss -n 600 | awk -F '\t' -v OFS='\t' 'NR > 1 { $3 = $1 + NR % 3 > 1 } 1' | tee in.tsv | data-hold >held.tsv
	for fit in svm-dual 'svm-dual --probability' logit-fit; do
		for positive in 0 1; do
			$fit held.tsv | model-cut -q --top 0.2 --positive "$positive" held.tsv >model.tsv
			libsvm_agrees model.tsv in.tsv 0 --data in.tsv
		done
	done
	logit-fit held.tsv | model-cover -q --on-average --coverage 0.9 held.tsv >model.tsv
	refuses 1 'no interval or set' model-show --as libsvm model.tsv
}
