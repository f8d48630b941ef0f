#!/usr/bin/env bats
# The guarantee itself, by simulation. `make bench JOBS=validity` is the long form.
load helpers

total() {
	field "$1" counts.tsv | awk '{ sum += $1 } END { print sum }'
}

@test "proven bounds hold on all but delta of the samples, and would not if complexity were free" {
	need_plain_build
	"$ROOT/tests/simulate" 4 noise sorted people levels wide classes >counts.tsv
	cat counts.tsv
	holds "$(field proven_rows counts.tsv | sort -n | head -n 1)" '>=' 100
	holds "$(total failed)" '<=' 1.2
	holds "$(total failed_if_free)" '>=' 12
}

@test "choosing on the test rows before bound is paid for" {
	need_plain_build
	"$ROOT/tests/simulate" 20 selection >counts.tsv
	cat counts.tsv
	holds "$(total proven_rows)" '>=' 19
	holds "$(total failed)" '<=' 1
	holds "$(total failed_if_free)" '>' 1
}

@test "a user who tunes on the held rows is not misled, and would be without the bits" {
	need_plain_build
	"$ROOT/tests/simulate" 5 held held-noise grouped >counts.tsv
	cat counts.tsv
	holds "$(total proven_rows)" == 15
	holds "$(total failed)" '<=' 0.75
	holds "$(total failed_if_free)" '>=' 6
}
