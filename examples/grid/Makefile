# A search over C and gamma, spread by GNU parallel. Each job writes its own file, and only on
# success, so a search that is stopped or widened runs just the jobs that are missing.
include ../common.mk
DATA = $(OUT)/drawn.tsv
N = 5000
COSTS = 0.1 1 10 100
GAMMAS = 0.1 1 10

# The one line to change. Both other forms need vckit and this folder on every machine.
#   SPREAD = parallel --sshloginfile machines.txt --workdir $(CURDIR)
#   SPREAD = parallel -j 50 srun --exclusive -N 1 -n 1
SPREAD = parallel

JOBS = $(foreach gamma,$(GAMMAS),$(foreach cost,$(COSTS),$(cost)_$(gamma)))

$(OUT)/drawn.tsv: $(OUT)/N.value
	data-draw checker -n $(N) --noise 0.05 -o $@

$(OUT)/coded.tsv: $(DATA) $(OUT)/DATA.value
	feature-code $< -o $@

$(OUT)/all.tsv: $(OUT)/coded.tsv $(OUT)/JOBS.value
	for job in $(JOBS); do [ $(OUT)/$$job.row -nt $< ] || echo $$job; done | \
		PARALLEL='--colsep _' $(SPREAD) svm-dual -j 1 --folds 5 -C {1} --gamma {2} -o $(OUT)/{1}_{2}.row $<
	$(JOIN) $(JOBS:%=$(OUT)/%.row) >$@

$(OUT)/results.tsv: $(OUT)/all.tsv
	srm-select --by cv_risk --top all $< | model-show --fields C,gamma,sv,risk,cv_risk -o $@

$(OUT)/picture.svg: $(OUT)/results.tsv
	srm-plot -x C -y cv_risk --per gamma --svg $< -o $@
