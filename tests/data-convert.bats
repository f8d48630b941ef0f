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
	run -0 --separate-stderr data-convert --to libsvm <<<"$(table 's[] y / dog:2,cat:3 1')"
	[ "$output" = '1 1:3 2:2' ]
	[[ $stderr == *'warning: sparse keys are numbered'* ]]
}

@test "files that are converted separately work together" {
	printf '1 1:1 3:1\n-1 1:-1 2:1\n' >train
	printf '1 1:2\n-1 1:-2\n' >new
	for flag in '' --sparse; do
		data-convert --from libsvm ${flag:+"$flag"} train | svm-dual --kernel linear >model
		[ "$(data-convert --from libsvm ${flag:+"$flag"} new | model-apply -q model | field predicted | paste -sd ' ')" = '1 -1' ]
	done
}

@test "text labels are numbered in the order of the classes" {
	run -0 --separate-stderr data-convert --to libsvm <<<"$(table 'x y / 1 yes / 2 no')"
	[ "$output" = $'1 1:1\n0 1:2' ]
	[[ $stderr == *'0 is "no", 1 is "yes"'* ]]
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
	refuses 1 'empty' data-convert --from libsvm </dev/null
	refuses 2 '--sparse needs --from libsvm' data-convert --sparse </dev/null
	refuses 2 'do not apply' data-convert --from libsvm -y 1 </dev/null
}

@test "CSV is quoted, and no text becomes a formula" {
	table '=name y / =1+2 -5 / +A1 +1 / -2+3 @x / a,"b" c\nd / x;=1 \t=1' | data-convert --to csv >out
	printf '%s\n' "'=name,y" "'=1+2,-5" "'+A1,+1" "'-2+3,'@x" '"a,""b""","c' 'd"' $'"x;=1","\'\t=1"' | cmp - out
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
