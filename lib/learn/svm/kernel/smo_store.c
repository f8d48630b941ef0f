/* The kernel values that the problems of a batch share: values of C, folds and class pairs.
 *
 * The batch's distinct rows are the columns of one matrix, cut into segments. A piece is one row's
 * values over one segment. The first solver to want a piece computes it, and it then stays, so
 * readers need no lock; once the store is full, the pieces that it lacks are computed at each use.
 * A grid with folds is 3 to 4 times as fast for it on rows of hundreds of features. */
#include "learn/svm/kernel/smo_store.h"
#include "base/sort.h"
#include <math.h>

enum {
	CHEAPEST = 64,   /* a value that costs less is computed as fast as it is fetched */
	KEEPING = 200,   /* the cost of keeping a value, most of which is for fresh memory */
	FEW_THREADS = 4, /* one problem keeps no more busy on a segment */
};

/* The typical cost of a value, where data->cost is the worst. A thin feature takes a load too. */
static double usual_cost(const struct vc_smo_data *data)
{
	const struct vc_rows *common = &data->points.common;

	return (double)(data->cost - data->points.longest) +
	       2 * (double)common->starts[common->n] / (double)common->n;
}

/* The number of problems that want a typical value, and the precision in which any starts. */
static double survey(const struct vc_simd_ops **ops, const struct vc_smo_data *data)
{
	const struct vc_svm_batch *batch = data->batch;
	const double n = (double)batch->rows->n;
	double uses = 0;

	*ops = data->exact;
	for (size_t p = 0; p < batch->count; p++) {
		const struct vc_svm_problem *problem = &batch->problems[p];

		uses += (double)problem->n * (double)(problem->n + problem->probe_count) / (n * n);
		if (vc_smo_first_ops(data, problem) != data->exact)
			*ops = data->single;
	}
	return uses;
}

/* Rows that the problems take together become neighbours: by class, and within a class by fold. */
static int order_columns(struct vc_smo_store *store, const struct vc_smo_data *data,
                         struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_svm_batch *batch = data->batch;
	const size_t n = batch->rows->n;
	double *keys = vc_arena_take(arena, 2 * n, sizeof *keys);
	size_t count = 0;

	VC_TAKE(arena, store->point_at, n);
	VC_TAKE(arena, store->column_of, n);
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t p = batch->count; p-- > 0;) {
		const struct vc_svm_problem *problem = &batch->problems[p];

		for (size_t i = 0; i < problem->n; i++)
			keys[problem->rows[i]] =
			        (double)(2 * p + (!problem->regress && problem->target[i] > 0));
		for (size_t i = 0; i < problem->probe_count; i++)
			keys[n + problem->probes[i]] = (double)p / (double)batch->count;
	}
	for (size_t i = 0; i < n; i++)
		keys[i] += keys[n + i];
	if (vc_sort_order(store->point_at, keys, n, err) < 0)
		return -1;
	for (size_t i = 0; i < n; i++) {
		const uint32_t point = store->point_at[i];

		if (data->twin[point] != point)
			continue;
		store->column_of[point] = (uint32_t)count;
		store->point_at[count++] = point;
	}
	for (size_t i = 0; i < n; i++)
		store->column_of[i] = store->column_of[data->twin[i]];
	return 0;
}

static int take_memory(struct vc_smo_store *store, const struct vc_smo_data *data,
                       struct vc_arena *arena, struct vc_err *err)
{
	const size_t width = store->ops->width;

	VC_TAKE(arena, store->locks, store->segments);
	VC_TAKE(arena, store->pieces, store->segments * store->columns);
	VC_TAKE(arena, store->panels,
	        store->columns / width * store->panel_bytes + store->panel_bytes);
	VC_TAKE(arena, store->cells, store->capacity * store->piece_bytes);
	if (arena->failed)
		return vc_fail_memory(err);
	for (; store->lock_count < store->segments; store->lock_count++)
		if (pthread_mutex_init(&store->locks[store->lock_count], NULL))
			return vc_fail_memory(err);
	for (size_t first = 0; first < store->columns; first += width)
		store->ops->pack_panel(store->panels + first / width * store->panel_bytes,
		                       &data->points, store->point_at + first,
		                       vc_min_size(width, store->columns - first));
	return 0;
}

int vc_smo_store_open(struct vc_smo_store *store, const struct vc_smo_data *data, size_t workers,
                      struct vc_arena *arena, struct vc_err *err)
{
	/* A quarter is left for the solvers' own caches, which follow the variables that move. */
	const size_t allowed = vc_min_size(data->batch->cache_bytes, vc_memory_limit() / 4) / 4 * 3;
	const bool alone = data->batch->count == 1;

	/* A problem wants many of its values twice, so the first use too saves something. */
	if (usual_cost(data) < CHEAPEST || (alone && workers > FEW_THREADS) ||
	    (survey(&store->ops, data) - 1.0 / 3) * usual_cost(data) < KEEPING)
		return 0;
	for (size_t i = 0; i < data->batch->rows->n; i++)
		store->columns += data->twin[i] == i;
	store->segments = (store->columns + VC_SMO_SEGMENT - 1) / VC_SMO_SEGMENT;
	store->piece_bytes = VC_SMO_SEGMENT * store->ops->cell_size;
	store->panel_bytes =
	        store->ops->width * vc_panel_cells(&data->points) * store->ops->cell_size;
	const size_t panels = store->columns / store->ops->width + 1;
	const double pieces = (double)store->segments * (double)store->columns;
	const double overhead =
	        pieces * sizeof *store->pieces + (double)panels * (double)store->panel_bytes;

	/* One problem that does not fit is better served by its own cache, which can evict. */
	if (overhead + (alone ? pieces * (double)store->piece_bytes : overhead) > (double)allowed)
		return 0;
	store->capacity = (size_t)fmin(fmin(pieces, INT32_MAX),
	                               ((double)allowed - overhead) / (double)store->piece_bytes);
	store->bytes = (size_t)overhead + store->capacity * store->piece_bytes;
	if (order_columns(store, data, arena, err) < 0)
		return -1;
	return take_memory(store, data, arena, err);
}

void vc_smo_store_close(struct vc_smo_store *store)
{
	while (store->lock_count)
		pthread_mutex_destroy(&store->locks[--store->lock_count]);
}

size_t vc_smo_store_claim(size_t *first, struct vc_smo_store *store, size_t wanted)
{
	size_t granted;

	*first = store->used;
	do
		granted = vc_min_size(wanted, store->capacity - *first);
	while (!atomic_compare_exchange_weak(&store->used, first, *first + granted));
	return granted;
}
