/* The whole-table reader and the streaming one, held against each other. */
#ifndef VC_TESTS_BOTH_READERS_H
#define VC_TESTS_BOTH_READERS_H
#include "data/reader.h"
#include <math.h>
#include <string.h>

static inline bool same_bits(double a, double b)
{
	return isnan(a) ? isnan(b) != 0 : a == b && signbit(a) == signbit(b);
}

/* Row i of `a` against row k of `b`. */
static inline bool same_cell(const struct vc_column *a, size_t i, const struct vc_column *b,
                             size_t k)
{
	if (a->type == VC_TEXT)
		return a->codes[i] == b->codes[k];
	if (a->type != VC_SPARSE)
		return same_bits(a->values[i], b->values[k]);
	const size_t count = a->starts[i + 1] - a->starts[i];
	bool same = count == b->starts[k + 1] - b->starts[k];

	for (size_t p = 0; same && p < count; p++)
		same = a->codes[a->starts[i] + p] == b->codes[b->starts[k] + p] &&
		       same_bits(a->values[a->starts[i] + p], b->values[b->starts[k] + p]);
	return same;
}

enum agreement { AGREE, DIFFER, REFUSED };

static inline enum agreement compare_batch(struct vc_reader *reader, const struct vc_batch *batch,
                                           const struct vc_data *data, size_t first)
{
	enum agreement result = first + batch->n <= data->n ? AGREE : DIFFER;
	struct vc_arena arena = {0};
	struct vc_err err;

	for (size_t j = 0; result == AGREE && j < data->d; j++) {
		const uint32_t index =
		        vc_dict_find(vc_reader_names(reader), vc_span_of(data->x[j].name));
		struct vc_column column;

		if (vc_reader_column(reader, &column, index, &data->x[j], &arena, &err))
			result = REFUSED;
		const double *plain = NULL;

		if (result == AGREE && column.type == VC_NUMBER && !column.format &&
		    vc_reader_numbers(reader, &plain, &(size_t){index}, 1, &arena, &err) < 0)
			result = REFUSED;
		for (size_t i = 0; result == AGREE && i < batch->n; i++)
			if ((plain && !same_bits(plain[i], column.values[i])) ||
			    batch->lines[i] != data->lines[first + i] ||
			    !same_cell(&column, i, &data->x[j], first + i))
				result = DIFFER;
	}
	vc_arena_free(&arena);
	return result;
}

/* Stream `source`, from which `data` was read. */
static inline enum agreement compare_stream(const struct vc_data *data,
                                            const struct vc_source *source)
{
	const struct vc_run run = {0};
	struct vc_reader *reader;
	struct vc_batch batch;
	struct vc_err err;
	enum agreement result = AGREE;
	size_t first = 0;

	if (vc_reader_open(&reader, source, &run, &err))
		return DIFFER;
	do {
		result = vc_reader_next(reader, &batch, &err)
		                 ? DIFFER
		                 : compare_batch(reader, &batch, data, first);
		first += batch.n;
	} while (result == AGREE && batch.n);
	vc_reader_close(reader);
	return result == AGREE && first != data->n ? DIFFER : result;
}
#endif
