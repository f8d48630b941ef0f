#include "convert/shuffle.h"
#include "base/rng.h"
#include "base/sort.h"
#include "convert/copy.h"
#include "csv/writer.h"
#include "data/levels.h"
#include "parse/spelling.h"
#include <stdlib.h>

struct shuffle_strata {
	struct vc_dict classes;
	struct vc_buf key, folded;
	uint32_t *of; /* for each row */
	size_t capacity;
};

static int add_label(struct shuffle_strata *strata, size_t row, struct vc_span label,
                     const struct vc_source *source, struct vc_err *err)
{
	if (vc_is_missing(label, &source->na))
		label.length = 0;
	if (source->merge_case) {
		vc_buf_clear(&strata->folded);
		vc_fold_case(&strata->folded, label);
		label = vc_span_of(vc_buf_string(&strata->folded));
	}
	vc_buf_clear(&strata->key);
	vc_class_key(&strata->key, label);
	if (strata->key.failed || strata->folded.failed ||
	    !VC_RESERVE(strata->of, strata->capacity, row + 1))
		return vc_fail_memory(err);
	strata->of[row] = vc_dict_add(&strata->classes, vc_span_of(vc_buf_string(&strata->key)));
	return strata->of[row] == VC_NONE ? vc_fail_memory(err) : 0;
}

static int read_rows(struct vc_shuffle *shuffle, struct shuffle_strata *strata,
                     struct vc_copier *copier, const struct vc_source *source, struct vc_err *err)
{
	size_t capacity = 0;

	vc_write_header(&shuffle->text, copier->cells, copier->width);
	for (;; shuffle->n++) {
		vc_buf_char(&shuffle->text, '\n');
		if (shuffle->text.failed || !VC_RESERVE(shuffle->ends, capacity, shuffle->n + 1))
			return vc_fail_memory(err);
		shuffle->ends[shuffle->n] = shuffle->text.length;
		const int found = vc_copier_next(copier, err);

		if (found < 0)
			return -1;
		if (!found)
			return shuffle->n ? 0
			                  : vc_fail(err, VC_EDATA, "%s: a header but no rows",
			                            copier->file);
		if (shuffle->n == VC_ROWS_MAX)
			return vc_fail(err, VC_ELIMIT, "more rows than the limit of %zu",
			               VC_ROWS_MAX);
		if (strata &&
		    add_label(strata, shuffle->n, copier->cells[copier->label], source, err) < 0)
			return -1;
		vc_copier_write(&shuffle->text, copier);
	}
}

/* The k-th of a class's m rows moves to (k + 1/2) / m of the way along. */
static int spread_classes(struct vc_shuffle *shuffle, const struct shuffle_strata *strata,
                          struct vc_err *err)
{
	struct vc_arena arena = {0};
	double *sizes, *passed, *places;
	uint32_t *moved;

	VC_TAKE(&arena, sizes, strata->classes.count);
	VC_TAKE(&arena, passed, strata->classes.count);
	VC_TAKE(&arena, places, shuffle->n);
	VC_TAKE(&arena, moved, shuffle->n);
	for (size_t i = 0; !arena.failed && i < shuffle->n; i++)
		sizes[strata->of[i]]++;
	for (size_t i = 0; !arena.failed && i < shuffle->n; i++) {
		const uint32_t class = strata->of[shuffle->order[i]];

		places[i] = (passed[class]++ + 0.5) / sizes[class];
	}
	const int status =
	        arena.failed ? vc_fail_memory(err) : vc_sort_order(moved, places, shuffle->n, err);

	for (size_t i = 0; status == 0 && i < shuffle->n; i++)
		moved[i] = shuffle->order[moved[i]];
	for (size_t i = 0; status == 0 && i < shuffle->n; i++)
		shuffle->order[i] = moved[i];
	vc_arena_free(&arena);
	return status;
}

static int draw_order(struct vc_shuffle *shuffle, const struct shuffle_strata *strata,
                      uint64_t seed, struct vc_err *err)
{
	struct vc_rng rng = vc_rng_seed(seed, "split");

	if (!VC_NEW(shuffle->order, shuffle->n))
		return vc_fail_memory(err);
	vc_rng_permutation(&rng, shuffle->order, shuffle->n);
	return strata->of ? spread_classes(shuffle, strata, err) : 0;
}

int vc_shuffle_read(struct vc_shuffle *shuffle, const struct vc_source *source, uint64_t seed,
                    bool stratify, const struct vc_run *run, struct vc_err *err)
{
	struct vc_copier copier = {0};
	struct shuffle_strata strata = {0}, *wanted = stratify ? &strata : NULL;
	int status = vc_copier_open(&copier, source, run, err);

	if (status == 0)
		status = read_rows(shuffle, wanted, &copier, source, err);
	if (status == 0)
		status = draw_order(shuffle, &strata, seed, err);
	vc_copier_close(&copier);
	vc_dict_free(&strata.classes);
	vc_buf_free(&strata.key);
	vc_buf_free(&strata.folded);
	free(strata.of);
	return status;
}

void vc_shuffle_free(struct vc_shuffle *shuffle)
{
	vc_buf_free(&shuffle->text);
	free(shuffle->ends);
	free(shuffle->order);
}
