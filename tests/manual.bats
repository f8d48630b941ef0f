#!/usr/bin/env bats
# The manual and the README say what the programs do, and their examples run.
load helpers
load manual

# helped PROGRAM Options|Shared: the options in that part of its help.
helped() {
	"$1" --help | awk -v part="$2" '
		/^[A-Z]/ { inside = $1 ~ "^" part }
		inside && /^  -/ { sub(/,/, "", $1); print $1; if ($2 ~ /^-/) print $2 }' | sort -u
}

# listed PAGE: the options that head an item of a list.
listed() {
	awk '$1 == ".It" && $2 == "Fl" { for (i = 2; i < NF; i++) if ($i == "Fl") print "-" $(i + 1) }' "$1" |
		sed 's/\\-/-/g' | sort -u
}

@test "each program's page lists exactly its own options" {
	for program in $(basename -s .c "$ROOT"/cmd/*.c); do
		echo "# $program"
		diff <(helped "$program" Options) <(listed "$ROOT/man/$program.1")
	done
}

@test "vckit(7) lists exactly the shared options" {
	diff <(helped erm-stump Shared) <(listed "$ROOT/man/vckit.7")
}

@test "every page that the manual names in its own family exists" {
	awk '$1 == ".Xr" && $2 ~ /^(vckit|data-|feature-|erm-|tree-|svm-dual|ridge-|bound|srm-|model-|vc-)/ { print $2 "." $3 }' \
		"$ROOT"/man/* | sort -u >named
	[ -s named ]
	while read -r page; do
		ls "$ROOT/man/$page"
	done <named
}

@test "the examples of every page run" {
	for page in "$ROOT"/man/*.1 "$ROOT"/man/vckit*.[57]; do
		echo "# $page"
		cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXXXXX")"
		examples "$page" >../script
		[[ -s ../script || $page != *.1 ]]
		sh -e ../script >../output 2>../errors || { cat ../errors && false; }
		# A failure early in a pipeline may leave no other trace.
		run -1 grep -Ev '^[a-z-]+: (note|warning): ' ../errors
	done
}

@test "no line of a page begins with an apostrophe, which the formatter would swallow" {
	run -1 grep -n "^'" "$ROOT"/man/*
}

@test "the example in each help is shell that uses its program" {
	for program in $(basename -s .c "$ROOT"/cmd/*.c); do
		"$program" --help | sed -n '/^Example:/,/^$/s/^  //p' >script
		grep -q "$program" script
		sh -n script
	done
}

@test "the README's sessions print what it shows" {
	awk '/^```/ { inside = $0 == "```console"; next } inside' "$ROOT/README.md" >shown
	grep -q '^\$ ' shown
	awk '/^\$ / { quoted = $0; gsub(/\047/, "\047\"\047\"\047", quoted)
	              print "printf \047%s\\n\047 \047" quoted "\047"; print substr($0, 3) }' shown >script
	bash -e -o pipefail script 2>&1 | diff -b - shown
}

@test "bash completes options and their values, also after = and in POSIX mode" {
	svm-dual --completion bash >script
	complete() {
		# shellcheck disable=SC2016 # the inner shell expands it
		bash --posix -c '. ./script; COMP_WORDS=(svm-dual "$@") COMP_CWORD=$#; _vckit_svm_dual; echo "${COMPREPLY[*]}"' - "$@"
	}
	same "$(complete --ke)" --kernel
	same "$(complete --kernel '')" 'linear poly rbf sigmoid'
	same "$(complete --kernel =)" 'linear poly rbf sigmoid'
	same "$(complete --kernel = p)" poly
}

@test "zsh's completion is given every option of every program" {
	need zsh
	for program in $(basename -s .c "$ROOT"/cmd/*.c); do
		"$program" --completion zsh >script
		zsh -c '_arguments() { print -rl -- "${@[3,-2]}" }; source ./script' | sed 's/[=+]\{0,1\}\[.*//' | sort >given
		{ helped "$program" Options && helped "$program" Shared; } | sort | diff - given
	done
}

@test "the README's picture is what its command draws" {
	data-draw people -n 20000 | tree-grow --mdl | bound | srm-plot --svg | cmp - "$ROOT/examples/ladder.svg"
}
