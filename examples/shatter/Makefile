# The labelings of random points in the plane, counted, beside Sauer's bound and 2^n.
# Past the VC dimension only 2^n stays exponential.
include ../common.mk
CLASSES = stump plane ball rectangle
MOST = 14

$(OUT)/%.counts: $(OUT)/MOST.value sauer.awk
	for n in $$(seq $(MOST)); do \
		data-draw plane -n $$n | cut -f 1,2 | vc-shatter --class $*; \
	done | awk -v h="$$(vc-shatter --class $* -d 2 --dim | awk 'NR == 2 { print $$3 }')" -f sauer.awk >$@

$(OUT)/results.tsv: $(CLASSES:%=$(OUT)/%.counts) $(OUT)/CLASSES.value
	$(JOIN) $(filter %.counts,$^) >$@

$(OUT)/picture.svg: $(OUT)/results.tsv
	srm-plot -x n -y counted,sauer,possible --per class --xlabel points --ylabel labelings --svg $< -o $@
