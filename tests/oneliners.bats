#!/usr/bin/env bats
# The lines of vckit-oneliners(7), under each awk, against what the programs say.
load helpers
load manual

line() {
	examples "$ROOT/man/vckit-oneliners.7" "$1" | PATH=$PWD/bin:$PATH bash -e -o pipefail
}

fields() {
	model-show --fields "$1" | sed 1d | tr '\t' ' '
}

check_all() {
	need "$1"
	mkdir bin
	ln -s "$(command -v "$1")" bin/awk
	line 1
	same "$(line 2)" "$(fields k,risk,bound,test_risk <all.tsv)"
	same "$(line 3 | cut -d ' ' -f 1)" "$(srm-select --top 3 all.tsv | fields bound)"
	same "$(line 4 | fields bound)" "$(srm-select -q --per k all.tsv | fields k,bound | grep '^[0-5] ' | cut -c 3- | sort | sed -n 1p)"
	same "$(line 5 | sort)" "$(srm-select --per family all.tsv | fields family,bound | sort)"
	[ "$(line 6)" = 0 ]
	same "$(line 7)" "$(fields auc <all.tsv)"
	line 8 >small.tsv
	srm-select --by cv_risk all.tsv >best.tsv
	holds "$(field k small.tsv)" '<=' "$(field k best.tsv)"
	near "$(field cv_risk small.tsv)" "$(field cv_risk best.tsv)" 0.07
	line 9 >cheap.tsv
	near "$(field cost cheap.tsv)" "$(fields risk,k <all.tsv | awk '{ print $1 + $2 / 100 }' | sort -n | sed -n 1p)" 1e-9
	[ -z "$(line 10)" ] # no line of the page goes unchecked
}

@test "under mawk" {
	check_all mawk
}

@test "under gawk" {
	check_all gawk
}
