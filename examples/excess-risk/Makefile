# How far exact ERM, and SRM, fall short of the Bayes risk, beside what the theory allows on average.
# The data is four stripes on a line, with noisy labels. The Bayes rule is a tree of three splits,
# and such trees have VC dimension 4.
include ../common.mk
SIZES = 30 100 300 1000
SEEDS = 100
NOISE = 0.1
DRAW = data-draw checker -d 1

# A rule's excess risk is (1 - 2 NOISE) times its error on labels without noise.
$(OUT)/clean.tsv: | $(OUT)
	$(DRAW) -n 20000 --seed 0 -o $@

$(OUT)/%.ladders: $(OUT)/clean.tsv $(OUT)/SEEDS.value $(OUT)/NOISE.value
	for seed in $$(seq $(SEEDS)); do \
		$(DRAW) -n $* --noise $(NOISE) --seed $$seed | tree-grow --exact -k 1..4 --tag seed=$$seed | \
			bound --method castro-tree --delta auto; \
	done | model-score $< -o $@

$(OUT)/%.excess: $(OUT)/%.ladders excess.awk
	{ model-show --fields seed,k,optimal,test_risk,penalty $< | sed 's/^/ladder\t/'; \
	  srm-select -q --per seed $< | model-show --fields seed,test_risk | sed 's/^/chosen\t/'; } | \
		awk -v n=$* -v noise=$(NOISE) -f excess.awk >$@

$(OUT)/results.tsv: $(SIZES:%=$(OUT)/%.excess) $(OUT)/SIZES.value
	$(JOIN) $(filter %.excess,$^) >$@

$(OUT)/picture.svg: $(OUT)/results.tsv
	srm-plot -x n -y erm_excess,erm_bound,srm_excess,oracle_bound --xlabel 'training rows' \
		--ylabel 'excess risk' --svg $< -o $@
