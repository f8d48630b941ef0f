#!/bin/sh
# demo.sh [FILE [OPTION]...]: fit a ladder of trees, put a guarantee on each, and choose one.
# A fifth of the rows is kept back, only to set a test error beside the guarantee.
# The options are those for reading data, such as -y and --na.
# A run that succeeds leaves its files in DEMO_DIR, by default build/demo.
set -eu
kept=${DEMO_DIR:-${BUILD:-$(dirname "$0")/../build}/demo}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

show() {
	printf '\n== %s\n$ %s\n' "$1" "$2"
	eval "$2"
}

# fail STATUS MESSAGE
fail() {
	printf 'demo: %s\n' "$2" >&2
	cat >&2 <<'END'
The demo is for classification: the label is a class, in the last column unless -y names it.
  make demo DATA=my.csv OPTIONS='-y churn --na n/a'
OPTIONS are those for reading data, in vckit(7): -y, -x, --ignore, --text, --na, --delimiter,
--header, --no-header, --decimal, --dates and --merge-case.
To predict a number, see --regress in tree-grow(1).
END
	exit "$1"
}

# A bound has three digits, rounded up, as in srm-plot and model-show.
up='function up(x,    near, part) {
	near = sprintf("%.2e", x)
	split(near, part, "e")
	return sprintf("%#.3g", near + (near + 0 < x + 0) * 10 ^ (part[2] - 2))
} '

# A word as the shell must be given it.
quote() {
	case $1 in
	'' | *[!A-Za-z0-9_.,/=+-]*) printf "'%s'" "$(printf '%s\n' "$1" | sed "s/'/'\\\\''/g")" ;;
	*) printf %s "$1" ;;
	esac
}

# Share the options between `splitting` and `reading`. The parts are tab-separated, with a header
# and every column, and their cells are as they were.
sort_options() {
	splitting='' reading=''
	while [ $# -gt 0 ]; do
		name=${1%%=*} words=" $(quote "$1")"
		case $1 in
		-[xy] | --ignore | --text | --na | --delimiter | --decimal | --dates)
			[ $# -gt 1 ] || fail 2 "$1 needs a value"
			shift
			words="$words $(quote "$1")"
			;;
		-[xy]?* | --ignore=* | --text=* | --na=* | --delimiter=* | --decimal=* | --dates=*) ;;
		--header | --no-header | --merge-case) ;;
		*) fail 2 "$1 is not one of its options" ;;
		esac
		case $name in
		--delimiter | --header | --no-header) splitting=$splitting$words ;;
		--decimal | --na) splitting=$splitting$words reading=$reading$words ;;
		*) reading=$reading$words ;;
		esac
		shift
	done
}

data=${1:-}
[ $# -eq 0 ] || shift
sort_options "$@"
if [ -z "$data" ]; then
	data=$work/people.tsv
	data-draw people -n 25000 >"$data"
	echo 'The data is 25,000 made-up people. For your own table, label last: make demo DATA=FILE'
fi

# Fit the file as it stands first, so that an error names a line of it and not of the shuffle.
message=$(erm-stump -q "$@" -- "$data" 2>&1 >/dev/null) || {
	status=$? message=${message#erm-stump: }
	fail "$status" "${message%; see --help}"
}

eval "set -- $splitting"
data-split "$@" --train 0.8 -- "$data" >"$work/train.tsv"
data-split "$@" -q --test 0.2 -- "$data" >"$work/test.tsv"
mkdir -p "$kept"
kept=$(CDPATH='' cd "$kept" && pwd)
cd "$work"

show 'Four fifths of the rows, to learn from' 'head -n 4 train.tsv | cut -c 1-100'
show 'Three ladders of trees, each tree with a bound on its true error rate' \
	"tree-grow$reading train.tsv | bound >ladder.tsv"
echo 'Of those, the tree with the least proven bound at each size, for up to 16 sizes:'
echo '  splits  training error    bound  status  ladder'
awk 'NR == 1 || $12 == "proven"' ladder.tsv | srm-select -q --per k | sort -n -k 5,5 |
	awk "$up"'$5 != "k" && ++rows <= 16 { printf "%8d %#15.3g %8s  %s  %s, %s\n", $5, $8, up($10), $12, $1, $2 }'
show 'The greedy ladder, and the coded one with the least bound, as a picture' 'srm-plot ladder.tsv'
show 'The tree with the least bound' 'srm-select ladder.tsv >best.tsv; model-show best.tsv'
show 'On the rows that were kept back' "model-score$reading test.tsv best.tsv >scored.tsv"
awk "$up"'NR == 2 {
	printf "training error %#.3g\ntest error     %#.3g\n", $8, $14
	printf "bound          %s (%s, at 95%% confidence; every bound is rounded up)\n", up($10), $12
}' scored.tsv

mv -f train.tsv test.tsv ladder.tsv best.tsv scored.tsv "$kept"
printf '\nThe model is %s, and the other files are beside it. To predict:\n' "$kept/best.tsv"
printf '  %s %s NEW-DATA\n' "$(quote "$(command -v model-apply)")" "$(quote "$kept/best.tsv")"
