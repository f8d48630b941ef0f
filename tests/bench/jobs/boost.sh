# shellcheck shell=bash
# Boosted trees beside LightGBM: speed and accuracy.

lightgbm() {
	! python_has lightgbm || "$PYTHON" "$BENCH/peers/boost.py" "$@"
}

# boost_parts NAME: make NAME.train and NAME.test, which has every fourth row but for the census.
boost_parts() {
	if [ "$1" = census ]; then
		cp "$(table census-train)" census.train
		cp "$(table census-test)" census.test
	else
		awk 'NR == 1 || NR % 4 != 1' "$(table "$1")" >"$1.train"
		awk 'NR == 1 || NR % 4 == 1' "$1" >"$1.test"
	fi
}

# 100 rounds: our whole process beside its fit or predict call alone. The answer is the error on
# fresh rows, which must be within a tenth of the peer's.
job_boost() {
	local name train test target risk peer
	header
	data-draw plane -n 100000 -d 20 --noise 0.1 --seed 2 >noisy-1000000.test
	for name in census:1.5 magic:1.5 letter:2.5 noisy-1000000:2.5; do
		target=${name#*:} name=${name%:*}
		train=$name.train test=$name.test
		if [ "$name" = noisy-1000000 ]; then train=$(table "$name"); else boost_parts "$name"; fi
		ours tree-boost -k 100 "$train"
		cp ours.out boosted
		risk=$(model-score -q "$test" boosted | field test_risk -)
		peer=$(lightgbm fit "$train" "$test")
		versus boost "$(title "$name")" "$risk" "$target" 0.1 LightGBM "$peer"
		[ "$target" = 2.5 ] || continue
		ours model-apply boosted "$train"
		peer=$(lightgbm predict "$train" | awk '{ print $1, $2, "NA" }')
		versus boost-apply "$(title "$name")" NA 4 0 LightGBM "$peer"
	done
	peer=$(measure ours.out tree-boost -k 100 "$(table noisy-100000)")
	ours tree-boost -k 100 noisy-1000000
	within boost-tenfold 1000000x20 NA "$(awk '{ print 13 * $1 }' <<<"$peer")"
}

# The test risk after choosing the rounds by folds, over that of LightGBM at its defaults.
job_boost_accuracy() {
	local name wanted options
	have_real_data || return 0
	row data k test_risk lightgbm ratio
	while read -r name _ wanted _; do
		options=()
		[[ $name != ames && $name != diabetes ]] || options=(--regress)
		boost_parts "$name"
		tree-boost -q --folds 5 "${options[@]}" "$name.train" | srm-select -q --by cv_loss >best
		row "$name" "$(model-score -q "$name.test" best | field k,test_risk -)" "$wanted"
	done < <(tail -n +2 "$SHARED/reference/boosting.tsv") | awk -v OFS='\t' '
		{ print $0, sprintf("%.3f", $3 / $4); sum += log($3 / $4) }
		END { print "geometric-mean", "NA", "NA", "NA", sprintf("%.3f", exp(sum / NR)) }'
}
