#!/usr/bin/env bats
# The shape of the sources that vckit-internals(7) promises.
load helpers

LAYERS='base numeric theory shatter parse csv data convert candidates feature model score bound learn
	describe export plot api cli'

# Each include in lib, as two paths: the file, and what it includes.
includes() {
	(cd "$ROOT/lib" && grep -r '^#include "' .) | sed 's|^\./||; s|:#include "| |; s|".*||'
}

# Fails if the pairs on standard input run in a circle.
no_cycle() {
	awk '$1 != $2' | tsort >order 2>cycle || true # not every tsort fails at a cycle
	cat cycle
	[ -s order ] && [ ! -s cycle ]
}

@test "a folder of lib includes only those above it" {
	includes | awk -v layers="${LAYERS//[[:space:]]/ }" '
		BEGIN { for (i = split(layers, name, " "); i > 0; i--) rank[name[i]] = i }
		{ split($1, from, "/"); split($2, to, "/") }
		!(from[1] in rank) || !(to[1] in rank) || rank[to[1]] > rank[from[1]] { print; bad = 1 }
		END { exit bad || NR == 0 }'
}

@test "no includes run in a circle, among files or among folders and subfolders" {
	includes | no_cycle
	includes | sed 's|/[^/ ]* | |; s|/[^/ ]*$||' | no_cycle
	run -1 no_cycle <<<$'a b\nb c\nc a'
}

@test "every file name and every tag in lib is unique" {
	find "$ROOT/lib" -type f | sed 's|.*/||' | sort >files
	grep -rhoE '(struct|union|enum) [a-z_0-9]+ \{' "$ROOT/lib" | cut -d ' ' -f 2 | sort >tags
	[ -s files ]
	[ -s tags ]
	run -0 uniq -d files
	[ -z "$output" ]
	run -0 uniq -d tags
	[ -z "$output" ]
}

@test "no code outside model asks which form a model has" {
	cd "$ROOT"
	grep -rq 'enum vc_form' lib/model
	run -1 grep -rnE --exclude-dir=model 'model(\.|->)(form|ops)\b|[!=]= *VC_(TREE|LINEAR|EXPANSION|ENSEMBLE)\b|_form\b *[!=]=' lib cmd
}

@test "the library never prints or exits" {
	need_plain_build
	need nm
	nm -u "$BUILD/lib/libvckit.a" >used
	grep -qw malloc used
	run -1 grep -wE 'stdout|stderr|printf|puts|perror|exit|abort' used
}
