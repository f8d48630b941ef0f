/* Passes over the residuals: nearly all of the solver's arithmetic, on all threads.
 *
 * Each residual gets its own sum, in the order of the terms, so neither the threads nor what the
 * cache holds can change a bit of it. */
#include "learn/svm/kernel/smo.h"
#include <string.h>

enum { TASK_WORK = 1 << 21 }; /* multiplications that make a task worth handing out */

struct pass {
	struct vc_smo *smo;
	double *out;
	const uint32_t *points;
	size_t first, end;  /* in `out` and `points` */
	bool by_place;      /* so the cache applies */
	size_t kept_panels; /* how many, from the first, are kept for the next pass */

	/* For the chunk of terms in hand. */
	size_t strip; /* points in one task */
	size_t terms, missing;
	bool cached; /* some terms have rows in the cache */
};

static size_t bytes_of_panel(const struct vc_smo *smo)
{
	return smo->ops->width * vc_panel_cells(&smo->data->points) * smo->ops->cell_size;
}

static struct vc_meeting call_meeting(const struct pass *pass, size_t first, size_t columns,
                                      const struct vc_smo_scratch *scratch)
{
	const struct vc_smo *smo = pass->smo;
	const struct vc_smo_field *field = &smo->field;
	const struct vc_points *points = &smo->data->points;
	const size_t number = first / smo->ops->width;
	const bool kept = number < pass->kept_panels;
	void *panel = kept ? field->panels + number * bytes_of_panel(smo) : scratch->panel;

	if (!kept || !field->packed)
		smo->ops->pack_panel(panel, points, pass->points + first, columns);
	for (size_t c = 0; scratch->seeds && c < columns; c++)
		vc_postings_meet(scratch->seeds + c, VC_SEED_STRIDE, &field->index, &points->rare,
		                 pass->points[first + c]);
	return (struct vc_meeting){&field->sources, smo->counting,  pass->missing,
	                           panel,           scratch->seeds, VC_SEED_STRIDE};
}

static void sum_with_cache(double *sums, const struct pass *pass, size_t first, size_t columns,
                           const struct vc_smo_scratch *scratch)
{
	const struct vc_simd_ops *ops = pass->smo->ops;
	const struct vc_smo_field *field = &pass->smo->field;
	char *fresh = scratch->values;

	if (pass->missing) {
		const struct vc_meeting meeting = call_meeting(pass, first, columns, scratch);

		ops->values(fresh, ops->width, &meeting);
	}
	for (size_t r = 0; r < pass->terms; r++) {
		const struct vc_smo_row *row = &field->rows[r];

		if (row->known) {
			scratch->rows[r] = row->cells + first * ops->cell_size;
			continue;
		}
		if (row->cells)
			memcpy(row->cells + first * ops->cell_size, fresh,
			       columns * ops->cell_size);
		scratch->rows[r] = fresh;
		fresh += ops->width * ops->cell_size;
	}
	ops->stored_sums(sums, field->weights, scratch->rows, 0, pass->terms);
}

static int meet_strip(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct pass *pass = context;
	const struct vc_smo *smo = pass->smo;
	const struct vc_smo_scratch *scratch = &smo->field.scratch[worker];
	const size_t start = pass->first + index * pass->strip;
	const size_t end = vc_min_size(start + pass->strip, pass->end);

	(void)err;
	for (size_t first = start; first < end; first += smo->ops->width) {
		const size_t columns = vc_min_size(smo->ops->width, end - first);
		_Alignas(64) double sums[VC_WIDTH_MAX] = {0};

		if (pass->cached) {
			sum_with_cache(sums, pass, first, columns, scratch);
		} else {
			const struct vc_meeting meeting =
			        call_meeting(pass, first, columns, scratch);

			smo->ops->sums(sums, smo->field.weights, &meeting);
		}
		for (size_t c = 0; c < columns; c++)
			pass->out[first + c] -= sums[c];
	}
	return 0;
}

int vc_smo_pack_sources(struct vc_smo *smo, size_t count, struct vc_err *err)
{
	struct vc_smo_field *field = &smo->field;

	for (size_t r = 0; r < count; r++)
		smo->ops->pack_source(&field->sources, r, field->points[r]);
	if (!smo->data->points.rare.sparse)
		return 0;
	return vc_postings_build(&field->index, &smo->data->points, field->points, count, err);
}

static int take_chunk(struct pass *pass, struct vc_smo_terms chunk, struct vc_err *err)
{
	struct vc_smo *smo = pass->smo;
	struct vc_smo_field *field = &smo->field;

	pass->terms = chunk.count;
	pass->missing = 0;
	pass->cached = pass->by_place && vc_smo_cache_claim(field->rows, smo, chunk.variables,
	                                                    chunk.count, pass->first, pass->end);
	for (size_t r = 0; r < chunk.count; r++)
		if (!pass->cached || !field->rows[r].known)
			field->points[pass->missing++] = smo->variables[chunk.variables[r]].point;
	return vc_smo_pack_sources(smo, pass->missing, err);
}

static int meet_chunk(struct pass *pass, struct vc_smo_terms chunk, struct vc_err *err)
{
	struct vc_smo *smo = pass->smo;
	const size_t width = smo->ops->width, count = pass->end - pass->first;

	if (take_chunk(pass, chunk, err))
		return -1;
	pass->strip = (TASK_WORK / (width * smo->data->cost * (pass->missing + 20)) + 1) * width;
	if (pass->cached) /* so that two threads seldom write to one page */
		pass->strip =
		        vc_max_size(pass->strip, vc_min_size(count / 16, 1024) / width * width);
	if (vc_parallel(&smo->run, (count + pass->strip - 1) / pass->strip, meet_strip, pass, err))
		return -1;
	smo->field.packed |= pass->kept_panels && pass->missing;
	smo->computed += (double)pass->missing * (double)count;
	return 0;
}

static int run_pass(struct pass *pass, struct vc_smo_terms terms, struct vc_err *err)
{
	struct vc_smo *smo = pass->smo;
	const size_t count = pass->end - pass->first;

	for (size_t first = 0; count && first < terms.count; first += VC_SMO_CHUNK) {
		const struct vc_smo_terms chunk = vc_smo_some_terms(terms, first, VC_SMO_CHUNK);
		bool done;

		for (size_t r = 0; r < chunk.count; r++)
			vc_simd_set(smo->ops, smo->field.weights, r, chunk.weights[r]);
		if (vc_smo_share_subtract(&done, pass->out + pass->first,
		                          pass->points + pass->first, count, chunk, smo, err) ||
		    (!done && meet_chunk(pass, chunk, err)))
			return -1;
	}
	smo->values += (double)terms.count * (double)count;
	return 0;
}

int vc_smo_subtract(double *out, const uint32_t *points, size_t count, struct vc_smo_terms terms,
                    struct vc_smo *smo, struct vc_err *err)
{
	struct pass pass = {.smo = smo, .points = points, .end = count};

	pass.out = out;
	return run_pass(&pass, terms, err);
}

int vc_smo_update(struct vc_smo *smo, size_t first, size_t end, struct vc_err *err)
{
	struct pass pass = {smo, smo->residual, smo->points, first, end, .by_place = true};

	if (first == 0)
		pass.kept_panels = smo->field.panel_bytes / bytes_of_panel(smo);
	return run_pass(&pass, smo->terms, err);
}

void vc_smo_list_support(struct vc_smo *smo)
{
	smo->terms.count = 0;
	for (uint32_t v = 0; v < smo->count; v++)
		vc_smo_add_term(&smo->terms, v, smo->variables[v].beta);
}
