#!/usr/bin/env bats
# Every threaded path, on tables large enough to be shared out. CI runs these under ThreadSanitizer too.
load helpers

@test "reading and coding" {
	data-draw people -n 60000 >people.tsv
	same_with_threads erm-stump --each people.tsv
	feature-code people.tsv >coded.tsv
	same_with_threads ridge-fit --classify --lambda 1,10 coded.tsv
}

@test "greedy trees" {
	data-draw people -n 20000 >people.tsv
	same_with_threads tree-grow --cart --folds 2 people.tsv
	data-draw people -n 3000 >people.tsv
	same_with_threads tree-grow --mdl people.tsv
	data-draw wave -n 40000 -d 4 >wave.tsv
	same_with_threads tree-grow --regress -k max wave.tsv
}

@test "boosting, logistic regression and decisions" {
	data-draw people -n 40000 | data-hold >held.tsv
	same_with_threads tree-boost -k 3,6 --folds 2 held.tsv
	same_with_threads tree-boost -k 6 held.tsv
	mv one-thread.out model.tsv
	same_with_threads model-apply --scores --explain model.tsv held.tsv
	same_with_threads model-cut --recall 0.8 held.tsv model.tsv
	same_with_threads tree-boost -k 3 -y region held.tsv
	feature-code held.tsv >coded.tsv
	same_with_threads logit-fit --l1 0.5 --lambda 1,10 coded.tsv
}

@test "exact searches" {
	data-draw checker -n 300 -d 3 --noise 0.1 >data.tsv
	same_with_threads tree-grow --exact --depth 3 -k max data.tsv
	same_with_threads tree-grow --exact -k 0..3 data.tsv
	same_with_threads tree-grow --dyadic -k 0..8 data.tsv
	data-draw plane -n 200 -d 3 --noise 0.1 >data.tsv
	same_with_threads erm-plane data.tsv
}

@test "kernel machines and their predictions" {
	data-draw gauss -n 5000 -d 6 >data.tsv
	same_with_threads svm-dual data.tsv
	mv one-thread.out model.tsv
	same_with_threads model-apply --scores model.tsv data.tsv
	same_with_threads model-score data.tsv model.tsv
	head -n 600 data.tsv | awk -F '\t' -v OFS='\t' 'NR > 1 && $1 > 1 { $NF = "far" } 1' >three.tsv
	same_with_threads svm-dual -C 1,10 --folds 3 --probability three.tsv
	same_with_threads ridge-fit --classify --kernel rbf --lambda 1,10 three.tsv
}

@test "linear machines, dense and sparse" {
	data-draw gauss -n 20000 -d 10 >data.tsv
	same_with_threads svm-dual --kernel linear -C 0.1,1 data.tsv
	awk 'BEGIN { srand(1); for (i = 0; i < 20000; i++) {
		printf "%d", i % 2
		for (j = 0; j < 10; j++) printf " %d:%.3f", 5000 * j + int(4000 * rand()) + 500 * (i % 2) + 1, rand()
		print "" } }' | data-convert --from libsvm --sparse >sparse.tsv
	same_with_threads svm-dual --kernel linear sparse.tsv
	same_with_threads ridge-fit --classify sparse.tsv
}
