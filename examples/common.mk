# What the experiments share. Each writes into $(OUT), and ends in results.tsv and picture.svg.
OUT = out
SHELL = bash
.SHELLFLAGS = -eu -o pipefail -c
.DEFAULT_GOAL = all

# The programs on the PATH, else those built in this tree.
export PATH := $(PATH):$(abspath $(dir $(lastword $(MAKEFILE_LIST)))../build/bin)

# Joins tables that share a header.
JOIN = awk 'NR == 1 || FNR > 1'

# The n-th part of a target's stem, where parts are joined by underscores.
part = $(word $1,$(subst _, ,$*))

all: $(OUT)/results.tsv $(OUT)/picture.svg

# A rule that depends on $(OUT)/NAME.value is redone when the variable NAME changes.
$(OUT)/%.value: FORCE | $(OUT)
	@echo '$($*)' | cmp -s - $@ || echo '$($*)' >$@

$(OUT):
	mkdir -p $@

clean:
	rm -rf $(OUT)

.PHONY: all clean FORCE
.PRECIOUS: $(OUT)/%.value
.SECONDARY:
.DELETE_ON_ERROR:
