#!/usr/bin/env bats
# make install, uninstall and dist.
load helpers

in_tree() {
	make -s -C "$ROOT" BUILD="$BUILD" "$@"
}

@test "install fills DESTDIR and PREFIX, and uninstall empties them" {
	need_plain_build
	in_tree install DESTDIR="$PWD/a stage" PREFIX=/opt/v
	cd 'a stage/opt/v'
	same "$(ls bin)" "$(basename -s .c "$ROOT"/cmd/*.c)"
	same "$(ls share/bash-completion/completions)" "$(ls bin)"
	ls share/man/man1/bound.1 share/man/man3/vckit.3 share/man/man5/vckit-data.5 share/man/man7/vckit.7
	grep -q -e --kernel share/zsh/site-functions/_svm-dual
	grep -qx prefix=/opt/v lib/pkgconfig/vckit.pc
	# shellcheck disable=SC2016 # pkg-config expands it
	grep -qxF 'libdir=${prefix}/lib' lib/pkgconfig/vckit.pc
	in_tree uninstall DESTDIR="$BATS_TEST_TMPDIR/a stage" PREFIX=/opt/v
	[ -z "$(find . -type f)" ]
}

@test "a change of flags rebuilds, and install takes those of the last build" {
	need_plain_build
	need cc
	unset MAKEFLAGS CC CPPFLAGS CFLAGS LDFLAGS LDLIBS
	mkdir -p cmd lib/api lib/base
	cp "$ROOT/Makefile" .
	touch lib/api/vckit.h
	echo 'int vc_one = 1;' >lib/base/one.c
	printf '%s\n' '#include <stdio.h>' '#ifndef WORD' '#define WORD "plain"' '#endif' \
		'int main(void) { return puts(WORD) < 0; }' >cmd/say.c
	make -s
	[ "$(build/bin/say)" = plain ]
	make -s CPPFLAGS="-DWORD='\"a, #b\"'"
	[ "$(build/bin/say)" = 'a, #b' ]
	make -q CPPFLAGS="-DWORD='\"a, #b\"'"
	run -1 make -q CPPFLAGS="-DWORD='\"a, #b\"'" CC='cc -g'
	make -s install PREFIX="$PWD/usr"
	[ "$(usr/bin/say)" = 'a, #b' ]
	make -s install PREFIX="$PWD/usr" CPPFLAGS='-DWORD=\"c\"'
	[ "$(usr/bin/say)" = c ]
	make -s
	[ "$(build/bin/say)" = plain ]
}

@test "the example program builds against the installed library, and agrees with the pipeline" {
	need_plain_build
	need cc pkg-config
	in_tree install PREFIX="$PWD/usr"
	PKG_CONFIG_PATH=usr/lib/pkgconfig pkg-config --cflags --libs vckit |
		xargs cc -std=c99 -Wall -Wextra -Werror -o choose "$ROOT/examples/api/choose.c"
	data-draw people -n 2000 >people.tsv
	./choose people.tsv >chosen.tsv
	tree-grow people.tsv | bound | srm-select | cmp - chosen.tsv
	echo 'x,y' >empty.csv
	refuses 1 'empty.csv' ./choose empty.csv
}

@test "the library can be linked into a shared object" {
	need_plain_build
	need cc nm
	printf '#include "vckit.h"\nint fit(void) { return vckit_fit_trees(vckit_open(0), 0, 0, 0, 0); }\n' >use.c
	cc -shared -fPIC -I"$ROOT/lib/api" -o use.so use.c "$BUILD/lib/libvckit.a" -pthread -lm
	nm -D --defined-only use.so >names
	grep -qw vckit_open names
	run -1 grep ' vc_' names
}

@test "no name is defined twice in the library, and all have its prefix" {
	need_plain_build
	need nm
	nm -g "$BUILD/obj/all.a" | awk '$2 ~ /^[TDRB]$/ { print $3 }' | sort >names
	[ -s names ]
	[ -z "$(uniq -d names)" ]
	run -1 grep -Ev '^_?(vc|vckit)_' names
}
