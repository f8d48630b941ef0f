# Loaded by every bats file. A test runs in its own empty folder, with the programs on the PATH.
bats_require_minimum_version 1.7.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
SHARED=${VCKIT_SHARED:-$ROOT/../shared}
PATH=$BUILD/bin:$PATH
stderr= # set by `run --separate-stderr`

setup() {
	set -o pipefail
	cd "$BATS_TEST_TMPDIR" || return
}

# need PROGRAM...: skip the test unless they are installed.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

# need_data NAME...: put NAME.tsv of the real data sets here, or skip the test.
need_data() {
	local name
	[ -d "$SHARED/data" ] || skip "no real data; set VCKIT_SHARED"
	for name; do
		if [ -f "$SHARED/data/$name.tsv" ]; then
			cat "$SHARED/data/$name.tsv"
		else
			gzip -dc "$SHARED/data/$name.tsv.gz"
		fi >"$name.tsv"
	done
}

# Skip a test that a sanitizer cannot run: one under `ulimit -v` or LD_PRELOAD, or a long search.
need_plain_build() {
	[ -z "${VCKIT_SANITIZED:-}" ] || skip "runs in the plain build"
}

# table 'x y / 1 a / 2 b': TSV, where a space is a tab and ` / ` a new line.
table() {
	local text=${1// \/ /$'\n'}
	printf '%s\n' "${text// /$'\t'}"
}

# field NAME [FILE]: that column, or key of params or evidence, of each row; NA where absent.
field() {
	awk -F '\t' -v name="$1" '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		name in at { print $at[name]; next }
		{
			value = "NA"
			keys = ("params" in at ? $at["params"] : "") "," ("evidence" in at ? $at["evidence"] : "")
			for (i = split(keys, pair, ","); i > 0; i--)
				if (index(pair[i], name "=") == 1) value = substr(pair[i], length(name) + 2)
			print value
		}' "${2:--}"
}

# holds A OP B: compare two numbers. Fails if either is not a number.
holds() {
	local number='^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$'
	[[ $1 =~ $number && $3 =~ $number ]] && awk "BEGIN { exit !(($1) $2 ($3)) }" && return
	echo "not true: $*" >&2
	return 1
}

# near GOT WANTED RELATIVE_TOLERANCE
near() {
	local slack
	slack=$(awk -v x="$2" -v t="$3" 'BEGIN { s = (x < 0 ? -x : x) * t; printf "%.17g %.17g", x - s, x + s }')
	holds "$1" '>=' "${slack% *}" && holds "$1" '<=' "${slack#* }"
}

# refuses STATUS PATTERN COMMAND...: it exits so, with no output and one line that matches the glob.
refuses() {
	local wanted=$1 pattern=$2
	shift 2
	run "-$wanted" --separate-stderr "$@"
	# shellcheck disable=SC2053,SC2154 # the pattern is a glob, and bats sets `output`
	[[ -z $output && $stderr != *$'\n'* && $stderr == *$pattern* ]] && return
	printf 'wanted: %s\nstderr: %s\nstdout: %.300s\n' "$pattern" "$stderr" "$output" >&2
	return 1
}

# errors_match CANDIDATES DATA: each row's `errors` is what model-apply gets. The label is last.
errors_match() {
	local row rows wrong
	rows=$(wc -l <"$1")
	[ "$rows" -gt 1 ] || return
	for ((row = 2; row <= rows; row++)); do
		sed -n "1p;${row}p" "$1" >one-row.tsv
		wrong=$(model-apply one-row.tsv "$2" | awk -F '\t' 'NR > 1 { n += $NF != $(NF - 1) } END { print n + 0 }') || return
		holds "$wrong" == "$(field errors one-row.tsv)" || return
	done
}

# same_with_threads PROGRAM ARGUMENT...: -j 1 and -j 4 write the same bytes.
same_with_threads() {
	"$@" -j 1 >one-thread.out && "$@" -j 4 >four-threads.out && [ -s one-thread.out ] &&
		cmp one-thread.out four-threads.out
}

# same A B: two texts are equal, and not empty, as the output of a command that failed would be.
same() {
	[[ -n $1 && $1 == "$2" ]] && return
	printf 'not the same:\n%.300s\n%.300s\n' "$1" "$2" >&2
	return 1
}
