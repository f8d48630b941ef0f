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

# The census has its own test rows; the others give up a quarter. The hold-out is a further fifth.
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
		data-split --test 0.2 train >held
		data-split --train 0.8 train | tree-grow --cart | model-score -q held |
			bound --method binomial | srm-select -q | chosen $name hold-out
	done
}

# In each case at most delta of the samples may fail, and more must once complexity is free.
job_validity() {
	"$BENCH/../simulate" "${SAMPLES:-200}" |
		awk '{ print } NR > 1 && !($5 <= 0.05 * $2 && $6 > 0.05 * $2) { bad = 1 } END { exit bad }'
}
