#!/bin/sh
# demo.sh [FILE]: fit a ladder of trees, put a guarantee on each, and choose one.
# A fifth of the rows is kept back, only to set a test error beside the guarantee.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

show() {
	printf '\n== %s\n$ %s\n' "$1" "$2"
	eval "$2"
}

# Bounds are shown to four places, rounded up.
up='function up(x) { x *= 10000; return (int(x) + (x > int(x))) / 10000 } '

if [ $# -gt 0 ]; then
	data=$1
else
	data=$work/people.tsv
	data-draw people -n 25000 >"$data"
	echo 'The data is 25,000 made-up people. For your own table, label last: make demo DATA=FILE'
fi
data-split --train 0.8 -- "$data" >"$work/train.tsv"
data-split -q --test 0.2 -- "$data" >"$work/test.tsv"
cd "$work"

show 'Four fifths of the rows, to learn from' 'head -n 4 train.tsv | cut -c 1-100'
show 'A ladder of trees, each with a bound on its true error rate' \
	'tree-grow train.tsv | bound >ladder.tsv'
echo '  splits  training error    bound  status'
awk 'NR == 1 || $12 == "proven"' ladder.tsv | srm-select -q --per k | sort -n -k 5,5 |
	awk "$up"'$5 != "k" && ++rows <= 16 { printf "%8d %15.4f %8.4f  %s\n", $5, $8, up($10), $12 }'
show 'The whole ladder as a picture' 'srm-plot ladder.tsv'
show 'The tree with the least bound' 'srm-select ladder.tsv >best.tsv; model-show best.tsv'
show 'On the rows that were kept back' 'model-score test.tsv best.tsv >scored.tsv'
awk "$up"'NR == 2 {
	printf "training error %.4f\ntest error     %.4f\n", $8, $14
	printf "bound          %.4f (%s, at 95%% confidence)\n", up($10), $12
}' scored.tsv
