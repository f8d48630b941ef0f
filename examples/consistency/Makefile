# Training and test error against sample size. For planes, whose VC dimension is finite, they meet
# at the Bayes risk, 0.159. For unpruned trees they never meet.
include ../common.mk
SIZES = 20 50 100 200 500 1000 2000 5000
SEEDS = 10
TEST = 50000

plane_FIT = erm-plane
tree_FIT = tree-grow --cart -k max
RUNS = $(foreach family,plane tree,$(SIZES:%=$(OUT)/$(family)_%.runs))

$(OUT)/test.tsv: $(OUT)/TEST.value
	data-draw gauss -n $(TEST) --seed 0 -o $@

$(OUT)/%.runs: $(OUT)/test.tsv $(OUT)/SEEDS.value
	for seed in $$(seq $(SEEDS)); do \
		data-draw gauss -n $(call part,2) --seed $$seed | $($(call part,1)_FIT) --tag seed=$$seed; \
	done | model-score $< | model-show --fields family,n,seed,risk,test_risk -o $@

$(OUT)/results.tsv: $(RUNS) $(OUT)/SIZES.value
	$(JOIN) $(RUNS) >$@

$(OUT)/picture.svg: $(OUT)/results.tsv
	srm-plot -x n -y risk,test_risk --per family --xlabel 'training rows' --ylabel 'error rate' --svg $< -o $@
