# Trees and SVMs side by side on the Adult census data.
include ../common.mk
include ../adult.mk
COSTS = 0.1,1,10

$(OUT)/trees.tsv: $(OUT)/census.data.tsv
	tree-grow --mdl $< | bound | srm-select -o $@

$(OUT)/cart.tsv: $(OUT)/census.data.tsv
	tree-grow --cart --folds 5 $< | srm-select --by cv_risk | bound -q -o $@

$(OUT)/svm_%.tsv: $(OUT)/census.data.tsv $(OUT)/COSTS.value
	feature-code $< | svm-dual --kernel $* -C $(COSTS) --folds 5 | srm-select --by cv_risk | bound -q -o $@

$(OUT)/scored.tsv: $(addprefix $(OUT)/,census.test.tsv trees.tsv cart.tsv svm_linear.tsv svm_rbf.tsv)
	model-score $^ -o $@

# Each model's bound from its training rows, beside the one that the test rows give it.
$(OUT)/results.tsv: $(OUT)/scored.tsv
	paste <(model-show --fields family,kernel,C,k,risk,test_risk,bound,status $<) \
		<(bound --method binomial $< | model-show --fields bound | sed 1s/^/hold_out_/) >$@

$(OUT)/picture.svg: $(OUT)/results.tsv
	awk -v OFS='\t' '{ $$1 = NR == 1 ? "fitter" : $$1 == "svm" ? $$2 "-svm" : $$1; print }' $< | \
		srm-plot -x fitter -y risk,test_risk,hold_out_bound,bound --log y --ylabel 'error rate' --svg -o $@
