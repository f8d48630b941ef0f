#!/bin/sh
# demo.sh [FILE [OPTION]...]: a tree that can be read, and a boosted model, each with its proof.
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
--header, --no-header, --encoding, --skip, --decimal, --dates, --independent and --merge-case.
To predict a number, see vckit-tutorial(7).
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

# Share the options among `splitting`, `choosing` (the columns) and `reading` (the cells). The parts
# are tab-separated, with a header and every column, and their cells are as they were.
sort_options() {
	splitting='' choosing='' reading='' text=''
	while [ $# -gt 0 ]; do
		name=${1%%=*} words=" $(quote "$1")"
		case $1 in
		-[xy] | --ignore | --text | --na | --delimiter | --decimal | --dates | --encoding | --skip)
			[ $# -gt 1 ] || fail 2 "$1 needs a value"
			shift
			words="$words $(quote "$1")"
			;;
		-[xy]?* | --ignore=* | --text=* | --na=* | --delimiter=* | --decimal=* | --dates=*) ;;
		--encoding=* | --skip=* | --header | --no-header | --merge-case | --independent) ;;
		*) fail 2 "$1 is not one of its options" ;;
		esac
		case $name in
		--delimiter | --header | --no-header | --encoding | --skip) splitting=$splitting$words ;;
		--decimal | --na) splitting=$splitting$words reading=$reading$words ;;
		-[xy]* | --ignore) choosing=$choosing$words ;;
		--text) text=$text${text:+,}${1#--text=} ;;
		*) reading=$reading$words ;;
		esac
		shift
	done
}

# by_name LIST: with names for the numbers of train.tsv's columns, which data-hold will move.
by_name() {
	LIST=$1 awk -F '\t' '{
		for (j = 1; j <= NF; j++) { gsub(/^"|"$/, "", $j); gsub(/,/, "%2C", $j); named[$j] = 1 }
		for (i = split(ENVIRON["LIST"], item, ","); i > 0; i--) {
			if (item[i] in named || item[i] !~ /^[0-9]+(\.\.[0-9]+)?$/) list = item[i] "," list
			else for (j = end[split(item[i], end, /\.\./)] + 0; j >= end[1] + 0; j--) list = $j "," list
		}
		print substr(list, 1, length(list) - 1)
		exit
	}' train.tsv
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

[ -z "$text" ] || reading="$reading --text $(quote "$(by_name "$text")")"

show 'Four fifths of the rows, to learn from' 'head -n 4 train.tsv | cut -c 1-100'
show 'Trees of many sizes, each with a bound on its true error rate' \
	"tree-grow$choosing$reading train.tsv | bound >ladder.tsv; srm-plot ladder.tsv"
show 'The tree with the least bound' 'srm-select ladder.tsv >best.tsv; model-show best.tsv'
show 'A boosted model, proven on a quarter of those rows that it never sees' \
	"data-hold$choosing train.tsv | tree-boost$reading | bound | srm-select >boosted.tsv
model-show boosted.tsv"
show 'Both, on the fifth that was kept back' \
	"model-score$choosing$reading test.tsv best.tsv boosted.tsv >scored.tsv"
awk "$up"'NR == 1 { print "model    size       test error  bound" }
	NR > 1 { printf "%-8s %-10s %-#11.3g %s (%s)\n", NR == 2 ? "tree" : "boosted", $5 (NR == 2 ? " splits" : " rounds"), $14, up($10), $12 }
	END { print "The proven bounds hold together with 95% confidence; each is rounded up." }' scored.tsv

mv -f train.tsv test.tsv ladder.tsv best.tsv boosted.tsv scored.tsv "$kept"
printf '\nThe tree is %s, and boosted.tsv is beside it. To predict:\n' "$kept/best.tsv"
printf '  %s %s NEW-DATA\n' "$(quote "$(command -v model-apply)")" "$(quote "$kept/boosted.tsv")"
