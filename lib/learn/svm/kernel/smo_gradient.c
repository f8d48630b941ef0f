/* Passes over the residuals: nearly all of the solver's arithmetic, on all threads.
 *
 * Each residual gets its own sum, in the order of the terms, so neither the threads nor what the
 * cache holds can change a bit of it. */
#include "learn/svm/kernel/smo_gradient.h"
#include <string.h>

enum { TASK_WORK = 1 << 21 }; /* multiplications that make a task worth handing out */

struct gradient_pass {
	struct vc_smo_gradient *gradient;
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

/* Memory for one thread of a pass. */
struct vc_smo_scratch {
	void *panel;
	double *seeds;
	char *values; /* those that the cache lacks */
	void **rows;
};

static void take_scratch(struct vc_smo_gradient *gradient, size_t worker, size_t chunk)
{
	struct vc_smo *smo = gradient->smo;
	struct vc_smo_scratch *scratch = &gradient->scratch[worker];

	scratch->panel = vc_smo_take_cells(smo, smo->data->exact->width *
	                                                vc_panel_cells(&smo->data->points));
	if (smo->data->points.rare.sparse)
		gradient->chunk.seeds[worker] =
		        VC_TAKE(&smo->arena, scratch->seeds, chunk * VC_SEED_STRIDE);
	if (gradient->cache.bytes) {
		scratch->values = vc_smo_take_cells(smo, chunk * smo->data->exact->width);
		VC_TAKE(&smo->arena, scratch->rows, chunk);
	}
}

/* The cache holds panels first, in up to half of it, and then kernel rows. */
void vc_smo_gradient_open(struct vc_smo_gradient *gradient, struct vc_smo *smo,
                          struct vc_smo_store *store, size_t cache_bytes)
{
	const size_t chunk = vc_min_size(smo->capacity, VC_SMO_CHUNK),
	             workers = vc_workers(&smo->run);
	const size_t point_bytes = vc_panel_cells(&smo->data->points) *
	                           (smo->data->single ? sizeof(float) : sizeof(double));

	gradient->smo = smo;
	gradient->share =
	        (struct vc_smo_share){smo, store, &gradient->cache, .chunk = &gradient->chunk};
	gradient->panel_bytes = vc_min_size(cache_bytes / 2, smo->capacity * point_bytes);
	vc_smo_share_open(&gradient->share);
	vc_smo_cache_open(&gradient->cache, smo, cache_bytes - gradient->panel_bytes);
	gradient->chunk.sources = vc_sources_take(&smo->data->points, chunk, &smo->arena);
	gradient->chunk.weights = vc_smo_take_cells(smo, chunk);
	VC_TAKE(&smo->arena, gradient->chunk.points, chunk);
	VC_TAKE(&smo->arena, gradient->chunk.seeds, workers);
	VC_TAKE(&smo->arena, gradient->rows, chunk);
	VC_TAKE(&smo->arena, gradient->panels, gradient->panel_bytes);
	VC_TAKE(&smo->arena, gradient->scratch, workers);
	for (size_t worker = 0; !smo->arena.failed && worker < workers; worker++)
		take_scratch(gradient, worker, chunk);
}

static size_t bytes_of_panel(const struct vc_smo *smo)
{
	return smo->ops->width * vc_panel_cells(&smo->data->points) * smo->ops->cell_size;
}

static struct vc_kernel_block prepare_block(const struct gradient_pass *pass, size_t first,
                                            size_t columns, const struct vc_smo_scratch *scratch)
{
	const struct vc_smo *smo = pass->gradient->smo;
	const struct vc_smo_gradient *gradient = pass->gradient;
	const struct vc_kernel_points *points = &smo->data->points;
	const size_t number = first / smo->ops->width;
	const bool kept = number < pass->kept_panels;
	void *panel = kept ? gradient->panels + number * bytes_of_panel(smo) : scratch->panel;

	if (!kept || gradient->panel_layout != smo->layout)
		smo->ops->pack_panel(panel, points, pass->points + first, columns);
	for (size_t c = 0; scratch->seeds && c < columns; c++)
		vc_postings_compare(scratch->seeds + c, VC_SEED_STRIDE, &gradient->chunk.index,
		                    &points->rare, pass->points[first + c]);
	return (struct vc_kernel_block){
	        &gradient->chunk.sources, smo->counting, pass->missing, panel,
	        scratch->seeds,           VC_SEED_STRIDE};
}

static void sum_with_cache(double *sums, const struct gradient_pass *pass, size_t first,
                           size_t columns, const struct vc_smo_scratch *scratch)
{
	const struct vc_simd_ops *ops = pass->gradient->smo->ops;
	const struct vc_smo_gradient *gradient = pass->gradient;
	char *fresh = scratch->values;

	if (pass->missing) {
		const struct vc_kernel_block block = prepare_block(pass, first, columns, scratch);

		ops->values(fresh, ops->width, &block);
	}
	for (size_t r = 0; r < pass->terms; r++) {
		const struct vc_smo_row *row = &gradient->rows[r];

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
	ops->stored_sums(sums, gradient->chunk.weights, scratch->rows, 0, pass->terms);
}

static int sum_strip(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct gradient_pass *pass = context;
	const struct vc_smo *smo = pass->gradient->smo;
	const struct vc_smo_scratch *scratch = &pass->gradient->scratch[worker];
	const size_t start = pass->first + index * pass->strip;
	const size_t end = vc_min_size(start + pass->strip, pass->end);

	(void)err;
	for (size_t first = start; first < end; first += smo->ops->width) {
		const size_t columns = vc_min_size(smo->ops->width, end - first);
		_Alignas(64) double sums[VC_WIDTH_MAX] = {0};

		if (pass->cached) {
			sum_with_cache(sums, pass, first, columns, scratch);
		} else {
			const struct vc_kernel_block block =
			        prepare_block(pass, first, columns, scratch);

			smo->ops->sums(sums, pass->gradient->chunk.weights, &block);
		}
		for (size_t c = 0; c < columns; c++)
			pass->out[first + c] -= sums[c];
	}
	return 0;
}

static int take_chunk(struct gradient_pass *pass, struct vc_smo_terms chunk, struct vc_err *err)
{
	struct vc_smo *smo = pass->gradient->smo;
	struct vc_smo_gradient *gradient = pass->gradient;

	pass->terms = chunk.count;
	pass->missing = 0;
	pass->cached = pass->by_place &&
	               vc_smo_cache_claim(gradient->rows, &gradient->cache, chunk.variables,
	                                  chunk.count, pass->first, pass->end);
	for (size_t r = 0; r < chunk.count; r++)
		if (!pass->cached || !gradient->rows[r].known)
			gradient->chunk.points[pass->missing++] =
			        smo->variables[chunk.variables[r]].point;
	return vc_smo_chunk_pack(&gradient->chunk, smo, pass->missing, err);
}

static int sum_chunk(struct gradient_pass *pass, struct vc_smo_terms chunk, struct vc_err *err)
{
	struct vc_smo *smo = pass->gradient->smo;
	const size_t width = smo->ops->width, count = pass->end - pass->first;

	if (take_chunk(pass, chunk, err) < 0)
		return -1;
	pass->strip = (TASK_WORK / (width * smo->data->cost * (pass->missing + 20)) + 1) * width;
	if (pass->cached) /* so that two threads seldom write to one page */
		pass->strip =
		        vc_max_size(pass->strip, vc_min_size(count / 16, 1024) / width * width);
	if (vc_parallel(&smo->run, (count + pass->strip - 1) / pass->strip, sum_strip, pass, err) <
	    0)
		return -1;
	if (pass->kept_panels && pass->missing)
		pass->gradient->panel_layout = smo->layout;
	smo->computed += (double)pass->missing * (double)count;
	return 0;
}

static int run_pass(struct gradient_pass *pass, struct vc_smo_terms terms, struct vc_err *err)
{
	struct vc_smo *smo = pass->gradient->smo;
	const size_t count = pass->end - pass->first;

	for (size_t first = 0; count && first < terms.count; first += VC_SMO_CHUNK) {
		const struct vc_smo_terms chunk = vc_smo_some_terms(terms, first, VC_SMO_CHUNK);

		for (size_t r = 0; r < chunk.count; r++)
			vc_simd_set(smo->ops, pass->gradient->chunk.weights, r, chunk.weights[r]);
		int status =
		        vc_smo_share_subtract(pass->out + pass->first, pass->points + pass->first,
		                              count, chunk, &pass->gradient->share, err);

		if (status == 0)
			status = sum_chunk(pass, chunk, err);
		if (status < 0)
			return -1;
		const double work =
		        (double)chunk.count * (double)count * vc_smo_value_work(smo, smo->ops);

		smo->work += work;
		smo->work_ahead = fmax(smo->work_ahead - work, smo->work / 50);
		if (smo->count > VC_SMO_CHUNK)
			vc_progress(smo->progress, "solving",
			            smo->work / (smo->work + smo->work_ahead));
	}
	smo->values += (double)terms.count * (double)count;
	return 0;
}

int vc_smo_subtract(double *out, const uint32_t *points, size_t count, struct vc_smo_terms terms,
                    struct vc_smo_gradient *gradient, struct vc_err *err)
{
	struct gradient_pass pass = {.gradient = gradient, .points = points, .end = count};

	pass.out = out;
	return run_pass(&pass, terms, err);
}

int vc_smo_update(struct vc_smo_gradient *gradient, size_t first, size_t end, struct vc_err *err)
{
	const struct vc_smo *smo = gradient->smo;
	struct gradient_pass pass = {gradient, smo->residual, smo->points,
	                             first,    end,           .by_place = true};

	if (first == 0)
		pass.kept_panels = gradient->panel_bytes / bytes_of_panel(smo);
	return run_pass(&pass, smo->terms, err);
}
