# Structural risk minimisation along three ladders: the size of a tree, the degree of a polynomial,
# and the norm of an SVM's w. Each has the lecture's bound beside the tight one. For the SVM
# the lecture's is the margin formula, which is lower but proves nothing.
include ../common.mk
N = 2000
DEGREES = 1 2 3 4
COSTS = 2^-8..2^8:x4
SECONDS = 5

all: $(OUT)/degree.svg $(OUT)/norm.svg

$(OUT)/%.train: $(OUT)/N.value
	data-draw $* -n $(N) --noise 0.1 -o $@

$(OUT)/%.test: $(OUT)/N.value
	data-draw $* -n $$((10 * $(N))) --noise 0.1 --seed 2 -o $@

$(OUT)/size.ladder: $(OUT)/rings.train
	tree-grow --cart $< -o $@

$(OUT)/degree_%.row: $(OUT)/rings.train $(OUT)/SECONDS.value
	feature-map --degree $* $< | erm-plane -q --time-limit $(SECONDS) -o $@

$(OUT)/degree.ladder: $(DEGREES:%=$(OUT)/degree_%.row) $(OUT)/DEGREES.value
	cat $(filter %.row,$^) >$@

$(OUT)/norm.ladder: $(OUT)/rings.train $(OUT)/COSTS.value
	svm-dual -C $(COSTS) $< -o $@

size_RUNG = k
size_LECTURE = castro-tree
degree_RUNG = k
degree_LECTURE = castro
norm_RUNG = norm2
norm_LECTURE = margin

$(OUT)/%.curve: $(OUT)/%.ladder $(OUT)/rings.test
	paste <(bound $< | model-score $(OUT)/rings.test | model-show --fields family,$($*_RUNG),risk,test_risk,bound) \
		<(bound -q --method $($*_LECTURE) $< | model-show --fields bound) | \
		sed '1s/.*/family\t$*\trisk\ttest_risk\ttight_bound\tlecture_bound/' >$@

$(OUT)/results.tsv: $(OUT)/size.curve $(OUT)/degree.curve $(OUT)/norm.curve
	$(JOIN) $^ | sed 1s/size/rung/ >$@

PLOT = srm-plot -y risk,test_risk,tight_bound,lecture_bound --ylabel 'error rate' --svg -o $@ $<

$(OUT)/picture.svg: $(OUT)/size.curve
	$(PLOT) -x size --xlabel splits --log xy

$(OUT)/degree.svg: $(OUT)/degree.curve
	$(PLOT) -x degree --log y

$(OUT)/norm.svg: $(OUT)/norm.curve
	$(PLOT) -x norm --xlabel 'squared norm of w'
