#!/bin/sh
# demo.sh [FILE [OPTION]...]: fit a ladder of trees, put a guarantee on each, and choose one.
# A fifth of the rows is kept back, only to set a test error beside the guarantee.
# The options are those for reading data, such as -y and --na.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

show() {
	printf '\n== %s\n$ %s\n' "$1" "$2"
	eval "$2"
}

# Bounds are shown to four places, rounded up.
up='function up(x) { x *= 10000; return (int(x) + (x > int(x))) / 10000 } '

# A word as the shell must be given it.
quote() {
	case $1 in
	'' | *[!A-Za-z0-9_.,/=+-]*) printf "'%s'" "$(printf '%s\n' "$1" | sed "s/'/'\\\\''/g")" ;;
	*) printf %s "$1" ;;
	esac
}

data=${1:-}
[ $# -eq 0 ] || shift
if [ -z "$data" ]; then
	data=$work/people.tsv
	data-draw people -n 25000 >"$data"
	echo 'The data is 25,000 made-up people. For your own table, label last: make demo DATA=FILE'
fi

# Fit the file as it stands first, so that an error names a line of it and not of the shuffle.
erm-stump -q "$@" -- "$data" >/dev/null

# The parts are tab-separated, with a header and every column, and their cells are as they were.
splitting='' reading=''
while [ $# -gt 0 ]; do
	words=" $(quote "$1")"
	case $1 in
	--delimiter | --decimal | --na) words="$words $(quote "$2")" taken=2 ;;
	*) taken=1 ;;
	esac
	case ${1%%=*} in
	--delimiter | --header | --no-header) splitting=$splitting$words ;;
	--decimal | --na) splitting=$splitting$words reading=$reading$words ;;
	*) reading=$reading$words ;;
	esac
	shift "$taken"
done
eval "set -- $splitting"
data-split "$@" --train 0.8 -- "$data" >"$work/train.tsv"
data-split "$@" -q --test 0.2 -- "$data" >"$work/test.tsv"
cd "$work"

show 'Four fifths of the rows, to learn from' 'head -n 4 train.tsv | cut -c 1-100'
show 'A ladder of trees, each with a bound on its true error rate' \
	"tree-grow$reading train.tsv | bound >ladder.tsv"
echo '  splits  training error    bound  status'
awk 'NR == 1 || $12 == "proven"' ladder.tsv | srm-select -q --per k | sort -n -k 5,5 |
	awk "$up"'$5 != "k" && ++rows <= 16 { printf "%8d %15.4f %8.4f  %s\n", $5, $8, up($10), $12 }'
show 'The whole ladder as a picture' 'srm-plot ladder.tsv'
show 'The tree with the least bound' 'srm-select ladder.tsv >best.tsv; model-show best.tsv'
show 'On the rows that were kept back' "model-score$reading test.tsv best.tsv >scored.tsv"
awk "$up"'NR == 2 {
	printf "training error %.4f\ntest error     %.4f\n", $8, $14
	printf "bound          %.4f (%s, at 95%% confidence)\n", up($10), $12
}' scored.tsv
