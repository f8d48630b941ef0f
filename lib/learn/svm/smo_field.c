/* Passes over the residuals: nearly all of the solver's arithmetic, on all threads.
 *
 * Each residual gets its own sum, in the order of the terms, so neither the threads nor what the
 * cache holds can change a bit of it. */
#include "learn/svm/smo.h"

enum { TASK_WORK = 1 << 21 }; /* multiplications that make a task worth handing out */

struct pass {
	struct vc_smo *smo;
	double *out;
	const uint32_t *points;
	size_t count, strip; /* in all, and in one task */
	size_t terms;
	size_t kept_panels; /* those that live in the cache */
	bool packed;        /* and are already there */
};

static size_t bytes_of_panel(const struct vc_smo *smo)
{
	return smo->ops->width * vc_panel_cells(&smo->data->points) * smo->ops->cell_size;
}

static void meet_panel(const struct pass *pass, size_t first, const struct vc_smo_scratch *scratch)
{
	const struct vc_smo *smo = pass->smo;
	const struct vc_smo_field *field = &smo->field;
	const struct vc_points *points = &smo->data->points;
	const size_t number = first / smo->ops->width;
	const size_t columns = vc_min_size(smo->ops->width, pass->count - first);
	const bool kept = number < pass->kept_panels;
	void *panel = kept ? field->panels + number * bytes_of_panel(smo) : scratch->panel;
	const struct vc_meeting meeting = {&field->sources, smo->counting,  pass->terms,
	                                   panel,           scratch->seeds, VC_SMO_SEED_STRIDE};
	_Alignas(64) double sums[VC_WIDTH_MAX] = {0};

	if (!kept || !pass->packed)
		smo->ops->pack_panel(panel, points, pass->points + first, columns);
	for (size_t c = 0; scratch->seeds && c < columns; c++)
		vc_postings_meet(scratch->seeds + c, VC_SMO_SEED_STRIDE, &field->index,
		                 &points->rare, pass->points[first + c]);
	smo->ops->sums(sums, field->weights, &meeting);
	for (size_t c = 0; c < columns; c++)
		pass->out[first + c] -= sums[c];
}

static int meet_strip(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct pass *pass = context;
	const size_t end = vc_min_size((index + 1) * pass->strip, pass->count);

	(void)err;
	for (size_t first = index * pass->strip; first < end; first += pass->smo->ops->width)
		meet_panel(pass, first, &pass->smo->field.scratch[worker]);
	return 0;
}

static int run_pass(struct pass *pass, struct vc_smo_terms terms, struct vc_err *err)
{
	struct vc_smo *smo = pass->smo;
	const struct vc_points *points = &smo->data->points;
	const size_t width = smo->ops->width, cost = vc_source_cells(points) + 10;

	for (size_t first = 0; first < terms.count; first += VC_SMO_CHUNK) {
		pass->terms = vc_min_size(VC_SMO_CHUNK, terms.count - first);
		pass->strip = (TASK_WORK / (width * cost * (pass->terms + 20)) + 1) * width;
		for (size_t r = 0; r < pass->terms; r++) {
			smo->ops->pack_source(&smo->field.sources, r, terms.points[first + r]);
			vc_simd_set(smo->ops, smo->field.weights, r, terms.weights[first + r]);
		}
		if (points->rare.sparse &&
		    vc_postings_build(&smo->field.index, points, terms.points + first, pass->terms,
		                      err))
			return -1;
		if (vc_parallel(&smo->run, (pass->count + pass->strip - 1) / pass->strip,
		                meet_strip, pass, err))
			return -1;
		pass->packed = true;
	}
	smo->values += (double)terms.count * (double)pass->count;
	return 0;
}

int vc_smo_subtract(double *out, const uint32_t *points, size_t count, struct vc_smo_terms terms,
                    struct vc_smo *smo, struct vc_err *err)
{
	struct pass pass = {.smo = smo, .points = points, .count = count};

	pass.out = out;
	return count ? run_pass(&pass, terms, err) : 0;
}

int vc_smo_update_active(struct vc_smo *smo, struct vc_err *err)
{
	struct pass pass = {smo,
	                    smo->residual,
	                    smo->points,
	                    smo->active,
	                    .kept_panels = smo->field.panel_bytes / bytes_of_panel(smo),
	                    .packed = smo->field.packed};

	if (run_pass(&pass, smo->terms, err))
		return -1;
	smo->field.packed = pass.packed;
	return 0;
}

void vc_smo_list_support(struct vc_smo *smo)
{
	smo->terms.count = 0;
	for (size_t v = 0; v < smo->count; v++)
		vc_smo_add_term(&smo->terms, smo->variables[v].point, smo->variables[v].beta);
}
