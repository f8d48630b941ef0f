#!/usr/bin/env bats
# The experiments, at small size, and the demo.
load helpers
export DEMO_DIR=kept

# experiment NAME SETTING...: it runs in parallel, ends in a table and a picture, and is then up to date.
experiment() {
	local name=$1
	shift
	make -s -j 3 -C "$ROOT/examples/$name" OUT="$PWD/out" "$@"
	[ "$(wc -l <out/results.tsv)" -gt 1 ]
	grep -q '</svg>' out/picture.svg
	touch stamp
	make -s -C "$ROOT/examples/$name" OUT="$PWD/out" "$@"
	[ -z "$(find out -type f -newer stamp)" ]
}

# every CONDITION: it holds in each row of the results, where v[NAME] is a cell.
every() {
	awk -F '\t' 'NR == 1 { split($0, name); next } { for (i = 1; i <= NF; i++) v[name[i]] = $i }
		!('"$1"') { print "not in: " $0; exit 1 }' out/results.tsv
}

# mean COLUMN PATTERN: its mean over the rows that match.
mean() {
	sed -n "1p;/$2/p" out/results.tsv | field "$1" | awk '{ sum += $1 } END { printf "%.6f", sum / NR }'
}

# adult SEED SUFFIX [ROWS]: rows in the form of the published files.
adult() {
	data-draw people -n "${3:-600}" --seed "$1" | awk -F '\t' -v suffix="$2" 'NR > 1 {
		printf "%d, %s, %d, %s, 9, Divorced, %s, Wife, White, Female, 0, 0, %d, Peru, %s%s\n",
			$1, $5, 1000 * $6, $2, $3 ~ /^(NA|)$/ ? "?" : $3, $4, $7 == "high" ? ">50K" : "<=50K", suffix }'
}

@test "census, from files that it downloads" {
	need curl
	mkdir site
	adult 1 '' >site/adult.data
	{ echo '|1x3 Cross validator' && adult 2 .; } >site/adult.test
	experiment census URL="file://$PWD/site" COSTS=1
	[ "$(field family out/results.tsv | xargs)" = 'mdl-tree tree svm svm' ]
	every 'v["test_risk"] < 0.3 && v["test_risk"] < v["hold_out_bound"]'
}

@test "census, from a path to samples of the published files" {
	need_data
	experiment census ADULT="$SHARED/data/raw" COSTS=1
	every 'v["test_risk"] < 0.35'
}

@test "targeting" {
	need curl
	mkdir site
	adult 1 '' 4000 >site/adult.data
	{ echo '|1x3 Cross validator' && adult 2 . 4000; } >site/adult.test
	experiment targeting URL="file://$PWD/site" SHARES='0.1 0.3'
	every 'v["status"] == "proven" && v["recall_floor"] <= v["recall"] && v["recall"] > 2 * v["share"]'
	grep -q Gain out/picture.svg
}

@test "srm" {
	experiment srm N=200 DEGREES='1 2' COSTS=0.1,10 SECONDS=0.5
	[ "$(field family out/results.tsv | uniq | xargs)" = 'tree plane svm' ]
	every 'v["test_risk"] < v["tight_bound"]'
	every 'v["family"] == "svm" || v["tight_bound"] < v["lecture_bound"]'
	grep -q '</svg>' out/degree.svg
	grep -q '</svg>' out/norm.svg
}

@test "consistency" {
	experiment consistency SIZES='20 1000' SEEDS=4 TEST=5000
	near "$(mean risk '^plane.1000')" 0.1587 0.12
	near "$(mean test_risk '^plane.1000')" 0.1587 0.12
	holds "$(mean risk '^tree.1000')" == 0
	holds "$(mean test_risk '^tree.1000')" '>' 0.2
}

@test "excess-risk" {
	experiment excess-risk SIZES='30 200' SEEDS=5
	every 'v["erm_excess"] < v["erm_bound"] && v["srm_excess"] < v["oracle_bound"]'
	holds "$(mean erm_excess '^200')" '<' "$(mean erm_excess '^30')"
}

@test "shatter" {
	experiment shatter MOST=7
	every 'v["counted"] <= v["sauer"] && v["sauer"] <= v["possible"]'
	holds "$(mean counted '^plane.3.7')" == 44
}

@test "grid joins to a single run's rows, and runs only the jobs that are missing" {
	need parallel
	export PARALLEL_HOME=$PWD/parallel
	experiment grid N=200 COSTS='1 10' GAMMAS='1 10'
	svm-dual --folds 5 -C 1,10 --gamma 1,10 out/coded.tsv | sort | cmp - <(sort out/all.tsv)
	make -s -C "$ROOT/examples/grid" OUT="$PWD/out" N=200 COSTS='1 10 100' GAMMAS='1 10'
	[ "$(find out -name '*.row' -newer stamp | sort | xargs)" = 'out/100_1.row out/100_10.row' ]
}

@test "the demo shows a tree and a boosted model, each proven, on drawn data and on a user's file" {
	run -0 "$ROOT/examples/demo.sh"
	[[ $output == *splits*education*$'\ntree '*' 0.1'??' (proven)'$'\nboosted '*' 0.1'??' (proven)'* ]]
	data-draw checker -n 3000 | tr '\t' ';' >'my data.csv'
	run -0 "$ROOT/examples/demo.sh" 'my data.csv'
	[[ $output == *x1*'(proven'* ]]
}

@test "the demo takes options for reading data, and its errors name the user's lines" {
	data-draw checker -n 3000 |
		awk -v OFS='!' 'NR == 1 { $3 = "it\047s y" } NR == 7 { $1 = "lost" } { print NR, $3, $1, $2 }' >in.txt
	run -1 "$ROOT/examples/demo.sh" in.txt --delimiter '!' --header -y 2
	[[ $output == *'in.txt:7: '*lost* && $output != *train.tsv* ]]
	run -0 "$ROOT/examples/demo.sh" in.txt --delimiter '!' --header -y "it's y" --na lost --ignore 1
	[[ $output == *x1*'test error'*'(proven)'*'(proven)'* ]]
	run -0 "$ROOT/examples/demo.sh" in.txt --delimiter='!' --header -y2 --na=lost -x 3,4 --text 2
	[[ $output == *x1*'test error'*'(proven)'*'(proven)'* ]]
	make -n -C "$ROOT" demo OPTIONS='-y 2' | grep 'demo.sh .* -y 2$'
}

@test "the demo's errors are its own, and say what it is for and what it takes" {
	data-draw checker -n 100 >in.tsv
	run -1 "$ROOT/examples/demo.sh" absent.csv
	[[ $output == 'demo: absent.csv: No such file'* && $output != *erm-stump* ]]
	run -2 "$ROOT/examples/demo.sh" in.tsv --regress
	[[ $output == 'demo: --regress is not'*classification*--merge-case* && $output != *erm-stump* ]]
	run -1 "$ROOT/examples/demo.sh" in.tsv -y absent
	[[ $output == 'demo: '*absent*classification* && $output != *erm-stump* ]]
	[ ! -e kept ]
}

@test "the demo keeps its models, and shows one bound one way, rounded up" {
	data-draw checker -n 3000 >in.tsv
	run -0 "$ROOT/examples/demo.sh" in.tsv
	[[ $output == *"The tree is $PWD/kept/best.tsv"* ]]
	errors_match kept/best.tsv kept/train.tsv
	same "$(field family kept/boosted.tsv)" boost
	shown=$(awk '$1 == "tree" && $3 == "splits" { print $5 }' <<<"$output")
	holds "$shown" '>=' "$(field bound kept/best.tsv)"
	[[ $output == *"at most $(awk -v x="$shown" 'BEGIN { print 100 * x }')%"* ]]
	DEMO_DIR='' BUILD=$PWD/built "$ROOT/examples/demo.sh" in.tsv
	cmp built/demo/best.tsv kept/best.tsv
}
