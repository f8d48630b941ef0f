# A campaign on the Adult census data: whom to call, to reach those who earn over 50K.
# For each share of people called, what is proven from held rows stands beside what the test rows show.
include ../common.mk
include ../adult.mk
SHARES = 0.05 0.1 0.2 0.3 0.5

$(OUT)/held.tsv: $(OUT)/census.data.tsv
	data-hold $< -o $@

$(OUT)/best.tsv: $(OUT)/held.tsv
	tree-boost $< | bound | srm-select --by held_auc -o $@

$(OUT)/call_%.tsv: $(OUT)/held.tsv $(OUT)/best.tsv
	model-cut --top $* $^ -o $@

$(OUT)/result_%.tsv: $(OUT)/census.test.tsv $(OUT)/call_%.tsv
	model-score $^ | model-show --fields status,recall_floor,recall,precision_floor,precision | \
		awk -v OFS='\t' '{ print NR == 1 ? "share" : $*, $$0 }' >$@

$(OUT)/results.tsv: $(SHARES:%=$(OUT)/result_%.tsv) $(OUT)/SHARES.value
	$(JOIN) $(filter %.tsv,$^) >$@

$(OUT)/picture.svg: $(OUT)/census.test.tsv $(OUT)/best.tsv
	model-score --curve gain $^ | srm-plot -o $@
