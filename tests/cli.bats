#!/usr/bin/env bats
# The command line, output files, signals and terminals, which all programs share.
load helpers

programs() {
	basename -s .c "$ROOT"/cmd/*.c
}

@test "every program has help with an example, a version, and exits 2 on an unknown option" {
	for program in $(programs); do
		run -0 "$program" --help
		[[ $output == "usage: $program "*Example:*"$program"* ]]
		[ "$("$program" -h)" = "$output" ]
		[[ $("$program" --version) == "$program (vckit) "[0-9]* ]]
		refuses 2 "$program: unknown option --nonesuch" "$program" --nonesuch
	done
}

@test "values may be joined or apart, and options may follow files" {
	data-draw gauss -n 30 >./-data
	svm-dual -C 1,2 --kernel linear ./-data >wanted
	svm-dual ./-data -qC1,2 --kernel=linear | cmp - wanted
	svm-dual -C 1 -C 2 --kernel linear -- -data | cmp - wanted
	svm-dual -C 1..2 --kernel linear - <./-data | cmp - wanted
}

@test "a bad value names its option" {
	refuses 2 '-C: "x" is not a number' svm-dual -C 1,x
	refuses 2 '-C: 0 is too small' svm-dual -C 0
	refuses 2 '--kernel: "gauss" is not one of linear, poly, rbf, sigmoid' svm-dual --kernel gauss
	refuses 2 '--folds needs a value' svm-dual --folds
	refuses 2 '--folds: "2.5" is not a whole number' svm-dual --folds 2.5
	refuses 2 '--header takes no value' svm-dual --header=yes
	refuses 2 'write --kernel' svm-dual -kernel rbf
	refuses 2 'clash' svm-dual --header --no-header
}

@test "control bytes in a message are escaped" {
	refuses 1 'a\\x1B\[2J\\nb' tree-grow $'a\e[2J\nb'
}

@test "-o replaces its file only on success, and keeps its mode and a link to it" {
	echo old >real
	chmod 640 real
	ln -s real link
	refuses 1 absent tree-grow -o link absent
	[ "$(cat real)" = old ]
	data-draw gauss -n 5 -o link
	[ -L link ]
	data-draw gauss -n 5 | cmp - real
	[ "$(find real -perm 640)" = real ]
	[ -z "$(find . -name '.vckit*')" ]
}

@test "-o may name the input of a filter, a device or standard output" {
	data-draw gauss -n 50 >data.tsv
	feature-map --degree 2 data.tsv >wanted
	feature-map --degree 2 -o data.tsv data.tsv
	cmp data.tsv wanted
	data-draw gauss -n 5 -o /dev/null
	echo first >log
	data-draw gauss -n 5 -o /dev/stdout >>log
	[ "$(wc -l <log)" -eq 7 ]
	refuses 1 'no/such: cannot write' data-draw gauss -n 5 -o no/such
}

@test "-o never replaces an input by something of another kind" {
	data-draw gauss -n 50 >data.tsv
	erm-stump data.tsv >model.tsv
	ln -s data.tsv link.tsv
	cat data.tsv model.tsv >before
	for command in 'erm-stump data.tsv -o data.tsv' 'erm-stump link.tsv -o ./data.tsv' \
		'erm-stump -o link.tsv <data.tsv' 'model-score data.tsv model.tsv -o data.tsv' \
		'model-apply model.tsv data.tsv -o model.tsv' 'model-show model.tsv -o model.tsv' \
		'model-show --as boundary --data data.tsv model.tsv -o data.tsv' 'srm-plot model.tsv -o model.tsv' \
		'data-split --train 0.5 data.tsv -o data.tsv' 'data-split --train 0.5 data.tsv --rest data.tsv'; do
		refuses 2 'is also an input' sh -c "$command"
	done
	cat data.tsv model.tsv | cmp - before
	refuses 2 'name the same file' data-split --train 0.5 data.tsv --rest new.tsv -o ./new.tsv
	bound model.tsv -o model.tsv
	model-score data.tsv model.tsv -o model.tsv
	same "$(field test_n model.tsv)" 50
}

@test "-o writes through a link to a file that is not there yet" {
	mkdir folder
	ln -s new.tsv folder/link
	data-draw gauss -n 5 -o folder/link
	[ -L folder/link ]
	data-draw gauss -n 5 | cmp - folder/new.tsv
	ln -s loop loop
	refuses 1 'loop: cannot write' data-draw gauss -n 5 -o loop
}

@test "a signal during -o leaves the old file and no temporary one" {
	set -m # so that the background job does not ignore SIGINT
	for signal in INT TERM HUP; do
		echo old >out.tsv
		data-draw gauss -n 30000000 -o out.tsv 3>&- &
		until [ -n "$(find . -name '.vckit*')" ]; do kill -0 $!; done
		kill -s $signal $!
		# A suite run in the background passes on an ignored SIGINT, and under nohup SIGHUP.
		[ $signal = TERM ] || kill -s TERM $! 2>/dev/null || true
		status=0
		wait $! || status=$?
		[ "$status" -gt 128 ]
		[ "$(cat out.tsv)" = old ]
		[ -z "$(find . -name '.vckit*')" ]
	done
}

@test "a closed pipe is quiet, even if the parent ignores the signal" {
	run -0 --separate-stderr bash -c "trap '' PIPE; data-draw gauss -n 1000000 | head -n 1"
	[ ${#lines[@]} -eq 1 ]
	[ -z "$stderr" ]
}

@test "a full disk is exit 1 with one message from every program" {
	[ -w /dev/full ] || skip "no /dev/full"
	data-draw gauss -n 2000 -d 2 >data.tsv
	erm-stump data.tsv | bound >model.tsv
	for command in 'data-draw gauss -n 5' 'data-draw gauss -n 99999' 'data-split -n 1999 data.tsv' \
		'data-convert --to csv data.tsv' 'feature-code data.tsv' 'feature-map --degree 2 data.tsv' \
		'tree-grow data.tsv' 'bound model.tsv' 'srm-select model.tsv' 'model-apply model.tsv data.tsv' \
		'model-score data.tsv model.tsv' 'model-show model.tsv' 'srm-plot model.tsv' \
		'vc-shatter --class plane -d 2 --dim' 'bound --help'; do
		refuses 1 'No space left' sh -c "$command >/dev/full"
	done
}

@test "a file size limit during -o leaves the old file" {
	echo old >out.tsv
	refuses 1 'too large' bash -c 'ulimit -f 8; data-draw gauss -n 100000 -o out.tsv'
	[ "$(cat out.tsv)" = old ]
}

@test "a decimal-comma locale changes no byte" {
	need localedef
	localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 || skip "no German locale source"
	pipeline() {
		data-draw gauss -n 200 | feature-code | svm-dual -C 0.5 | bound -q
		data-draw people -n 300 | tree-grow | bound | srm-select -q | model-show
	}
	pipeline >wanted
	export LOCPATH=$PWD
	[ "$(env LC_ALL=de_DE.UTF-8 locale decimal_point)" = , ]
	LC_ALL=de_DE.UTF-8 pipeline 2>/dev/null | cmp - wanted
}

@test "a terminal gets an aligned table, and progress after two seconds" {
	need script
	data-draw gauss -n 50 >data.tsv
	script -qec 'erm-stump data.tsv' /dev/null >screen </dev/null
	grep -q '^family .* errors  *risk.$' screen
	table 'family risk bound cv_risk model / tree 0.123449 0.200001 NA secret' >row.tsv
	script -qec 'srm-select -q row.tsv' /dev/null >screen </dev/null
	[ "$(tr -d '\r' <screen)" = $'family  risk    bound\ntree    0.1234  0.2001' ]
	data-draw plane -n 3000 -d 8 --noise 0.3 >hard.tsv
	script -qec '{ sleep 2.1; cat hard.tsv; } | tree-grow --exact --depth 4 -k max --time-limit 0.3 >rows.tsv' /dev/null >screen </dev/null
	grep -q $'\rtree-grow: .* s' screen
	[ "$(field optimal rows.tsv)" = no ]
}
