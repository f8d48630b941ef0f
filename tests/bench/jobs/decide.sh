# shellcheck shell=bash
# What cuts and covers give on test rows, for five shuffles of the training rows.

# shuffled FILE SEED
shuffled() {
	data-split -n $(($(wc -l <"$1") - 1)) --seed "$2" "$1"
}

job_cut() {
	local seed
	row seed recall_at_0.8 precision_at_0.8 flagged_at_top_0.3 recall_at_top_0.3
	for seed in 1 2 3 4 5; do
		shuffled "$(table census-train)" $seed | data-hold >held
		tree-boost held | bound | srm-select >best
		row $seed \
			"$(model-cut -q --recall 0.8 held best | model-score -q "$(table census-test)" | field recall,precision -)" \
			"$(model-cut -q --top 0.3 held best | model-score -q census-test | field flagged,recall -)"
	done
}

# Every fourth house is kept for testing.
job_cover() {
	local seed way
	row seed way width coverage_floor test_coverage
	have_real_data || return 0
	awk 'NR == 1 || (NR - 1) % 4' "$(table ames)" >train
	awk '(NR - 1) % 4 == 0' ames >fresh
	for seed in 1 2 3 4 5; do
		shuffled train $seed | data-hold >held
		tree-boost -q --regress held | bound -q | srm-select -q >best
		for way in '' --on-average; do
			row $seed "${way:-proven}" "$(model-cover -q --coverage 0.9 ${way:+"$way"} held best |
				model-score -q fresh | field width,coverage_floor,test_coverage -)"
		done
	done
}
