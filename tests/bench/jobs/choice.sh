# shellcheck shell=bash
# How tight the guarantees are, and what each way of choosing a tree gives.

# The main pipeline on five shuffles of the census rows.
job_census() {
	local seed rows
	row seed seconds k bound status test_risk
	rows=$(($(wc -l <"$(table census-train)") - 1))
	for seed in 1 2 3 4 5; do
		data-split -n $rows --seed $seed census-train >shuffled
		row $seed "$(RUNS=1 measure best sh -c 'tree-grow shuffled | bound | srm-select' | cut -d ' ' -f 1)" \
			"$(model-score "$(table census-test)" best | field k,bound,status,test_risk -)"
	done
}

# chosen DATA WAY: score the row on standard input, whose bound is kept, on the test rows.
chosen() {
	cat >best
	row "$(title "$1")" "$2" "$(field k,bound,status best)" "$(model-score -q fresh best | field test_risk -)"
}

# The census has its own test rows; the others give up a quarter.
job_choice() {
	local name
	row data way k bound status test_risk
	for name in census-train spam magic letter dna banknote wdbc iris; do
		if [ $name = census-train ]; then
			cp "$(table $name)" train
			cp "$(table census-test)" fresh
		else
			data-split --train 0.75 "$(table $name)" >train
			data-split --test 0.25 $name >fresh
		fi
		tree-grow train | bound | srm-select -q | chosen $name bound
		tree-grow --cart --folds 10 train >ladder
		bound -q --method castro-tree ladder | srm-select -q | chosen $name lecture
		srm-select --by cv_risk ladder | chosen $name folds
		data-hold train | tree-grow --cart | bound | srm-select -q | chosen $name held
	done
}

median() {
	sort -g | sed -n 3p
}

# proven DATA TARGET TEST_TARGET PIPELINE: the medians over five shuffles of the rows. The census has
# its own test rows; the others give up every fourth.
proven() {
	local seed
	for seed in 1 2 3 4 5; do
		data-split --train 1 --seed $seed "$(table "$1")" >shuffled
		if [ "$1" = census-train ]; then
			cp shuffled train
			cp "$(table census-test)" fresh
		else
			awk 'NR == 1 || NR % 4 != 1' shuffled >train
			awk 'NR % 4 == 1' shuffled >fresh
		fi
		data-hold train | sh -c "$4" | bound | srm-select -q | model-score -q fresh |
			field bound,test_risk,held_bits,status -
	done >shuffles
	row "$(title "$1")" "$4" "$(cut -f 1 shuffles | median)" "$(cut -f 2 shuffles | median)" \
		"$(cut -f 3 shuffles | median)" "$(grep -c proven shuffles)" "$2" "$3" |
		awk -F '\t' -v OFS='\t' '{ print $0, ($6 == 5 && $3 <= $7 && ($8 == "NA" || $4 <= $8) ? "met" : "missed") }'
}

# The proven error of the best models, from held rows.
job_proven() {
	local svm='feature-code | svm-dual -C 1,10,100'
	row data pipeline bound test_risk held_bits proven_of_5 target test_target verdict
	proven census-train 0.148 0.131 tree-boost
	proven spam 0.090 NA tree-boost
	proven dna 0.083 NA tree-boost
	proven magic 0.148 NA tree-boost
	proven letter 0.066 NA tree-boost
	proven letter 0.058 NA "$svm"
	proven magic 0.165 NA "$svm"
}

# data-hold may take twice the time of a plain copy.
job_hold() {
	local copy
	header
	copy=$(measure copy.out data-convert "$(table noisy-1000000)")
	ours data-hold noisy-1000000
	versus hold noisy-1000000 "$(wc -l <ours.out)" 0.5 0 data-convert "$copy $(wc -l <copy.out)"
	rm ours.out copy.out
}

# How often independent tables show a sign of dependent rows. At most one in a hundred may.
job_signs() {
	"$BENCH/../false-signs" "${SAMPLES:-200}" |
		awk '{ print } NR > 1 && $3 > 0.01 * $2 { bad = 1 } END { exit bad }'
}

# In each case at most delta of the samples may fail, and more must once complexity is free.
job_validity() {
	"$BENCH/../simulate" "${SAMPLES:-200}" |
		awk '{ print } NR > 1 && !($5 <= 0.05 * $2 && $6 > 0.05 * $2) { bad = 1 } END { exit bad }'
}
