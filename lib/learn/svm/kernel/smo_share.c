/* A pass sums over whole panels of the store's columns, which is faster than picking out those of
 * the problem. Each column's sum has the bits that smo_gradient.c would give it. */
#include "learn/svm/kernel/smo_share.h"
#include "base/sort.h"
#include <string.h>

enum { LINE = 64 }; /* bytes that memory delivers together */

/* Pieces to compute: the sources of the chunk against one segment. */
struct filling {
	const struct vc_smo_share *share;
	size_t segment;
	size_t kept, count; /* the first `kept` go to `cells`, and the others to the spare room */
	char *cells;
};

void vc_smo_share_open(struct vc_smo_share *share)
{
	const struct vc_smo_store *store = share->store;
	const size_t chunk = vc_min_size(share->smo->capacity, VC_SMO_CHUNK);
	struct vc_arena *arena = &share->smo->arena;

	if (!store->capacity)
		return;
	VC_TAKE(arena, share->wanted, store->segments);
	VC_TAKE(arena, share->points, chunk);
	VC_TAKE(arena, share->missing, chunk);
	VC_TAKE(arena, share->listed_at, share->smo->data->batch->rows->n);
	VC_TAKE(arena, share->rows, chunk);
	VC_TAKE(arena, share->spare, chunk * store->piece_bytes);
	VC_TAKE(arena, share->sums, store->segments * VC_SMO_SEGMENT);
	VC_TAKE(arena, share->members, chunk);
	VC_TAKE(arena, share->offsets, chunk);
	VC_TAKE(arena, share->keys, chunk);
	VC_TAKE(arena, share->ends, store->segments);
}

int vc_smo_chunk_pack(struct vc_smo_chunk *chunk, const struct vc_smo *smo, size_t count,
                      struct vc_err *err)
{
	for (size_t r = 0; r < count; r++)
		smo->ops->pack_source(&chunk->sources, r, chunk->points[r]);
	if (!smo->data->points.rare.sparse)
		return 0;
	return vc_postings_build(&chunk->index, &smo->data->points, chunk->points, count, err);
}

static bool is_usable(const struct vc_smo_share *share)
{
	return share->store->capacity && share->store->ops == share->smo->ops;
}

static bool holds_all(const struct vc_smo_store *store)
{
	return store->capacity == store->segments * store->columns;
}

static size_t panels_per_segment(const struct vc_smo_share *share)
{
	return VC_SMO_SEGMENT / share->smo->ops->width;
}

static size_t length_of(const struct vc_smo_store *store, size_t segment)
{
	return vc_min_size(VC_SMO_SEGMENT, store->columns - segment * VC_SMO_SEGMENT);
}

static _Atomic uint32_t *entry_of(const struct vc_smo_store *store, size_t segment, uint32_t point)
{
	return &store->pieces[segment * store->columns + store->column_of[point]];
}

static char *piece_of(const struct vc_smo_store *store, size_t segment, uint32_t point)
{
	const uint32_t entry = *entry_of(store, segment, point);

	return entry ? store->cells + (entry - 1) * store->piece_bytes : NULL;
}

static void mark_panels(struct vc_smo_share *share, const uint32_t *points, size_t count)
{
	const uint32_t width = (uint32_t)share->smo->ops->width;

	memset(share->wanted, 0, share->store->segments * sizeof *share->wanted);
	for (size_t i = 0; i < count; i++) {
		const uint32_t column = share->store->column_of[points[i]];

		share->wanted[column / VC_SMO_SEGMENT] |= (uint64_t)1
		                                          << column % VC_SMO_SEGMENT / width;
	}
}

/* List in share.missing the points that have no piece in a segment, and return their number. Two
 * variables can have one point, which is listed once. */
static size_t list_missing(struct vc_smo_share *share, size_t segment, const uint32_t *points,
                           size_t count)
{
	uint32_t missing = 0;

	for (size_t r = 0; r < count; r++) {
		uint32_t *at = &share->listed_at[points[r]];

		if (*entry_of(share->store, segment, points[r]) ||
		    (*at < missing && share->missing[*at] == points[r]))
			continue;
		*at = missing;
		share->missing[missing++] = points[r];
	}
	return missing;
}

/* How many pieces of these points, in the wanted segments, the store has no room for. */
static size_t count_unstored(struct vc_smo_share *share, const uint32_t *points, size_t count)
{
	const size_t room = share->store->capacity - share->store->used;
	size_t missing = 0;

	if (holds_all(share->store))
		return 0;
	for (size_t segment = 0; segment < share->store->segments; segment++)
		if (share->wanted[segment])
			missing += list_missing(share, segment, points, count);
	return missing > room ? missing - room : 0;
}

static int fill_panel(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct filling *filling = context;
	const struct vc_smo_share *share = filling->share;
	const struct vc_smo_store *store = share->store;
	const size_t width = share->smo->ops->width,
	             offset = index * width * share->smo->ops->cell_size;
	const size_t first = filling->segment * VC_SMO_SEGMENT + index * width;
	double *seeds = share->chunk->seeds[worker];
	struct vc_kernel_block block = {&share->chunk->sources,
	                                share->smo->counting,
	                                filling->kept,
	                                store->panels + first / width * store->panel_bytes,
	                                seeds,
	                                VC_SEED_STRIDE};

	(void)err;
	for (size_t c = 0; seeds && c < vc_min_size(width, store->columns - first); c++)
		vc_postings_compare(seeds + c, VC_SEED_STRIDE, &share->chunk->index,
		                    &share->smo->data->points.rare, store->point_at[first + c]);
	share->smo->ops->values(filling->cells + offset, VC_SMO_SEGMENT, &block);
	block.which += filling->kept;
	block.count = filling->count - filling->kept;
	block.seeds = seeds ? seeds + filling->kept * VC_SEED_STRIDE : NULL;
	share->smo->ops->values(share->spare + offset, VC_SMO_SEGMENT, &block);
	return 0;
}

/* Make sources of the missing points, unless the last segment missed the same. */
static int pack_missing(struct vc_smo_share *share, size_t count, struct vc_err *err)
{
	const size_t bytes = count * sizeof *share->missing;

	if (count == share->packed && !memcmp(share->chunk->points, share->missing, bytes))
		return 0;
	memcpy(share->chunk->points, share->missing, bytes);
	share->packed = count;
	return vc_smo_chunk_pack(share->chunk, share->smo, count, err);
}

/* Point share.rows at the pieces of `points`, computing those that are missing. The caller holds
 * the segment's lock if there may be any and the store has room. */
static int gather_pieces(struct vc_smo_share *share, size_t segment, const uint32_t *points,
                         size_t count, struct vc_err *err)
{
	struct vc_smo *smo = share->smo;
	struct vc_smo_store *store = share->store;
	struct filling filling = {share, segment,
	                          .count = list_missing(share, segment, points, count)};
	const size_t length = length_of(store, segment), width = smo->ops->width;
	size_t first = 0;

	if (filling.count) {
		filling.kept = vc_smo_store_claim(&first, store, filling.count);
		filling.cells = store->cells + first * store->piece_bytes;
		if (pack_missing(share, filling.count, err) < 0)
			return -1;
		if (vc_parallel(&smo->run, (length + width - 1) / width, fill_panel, &filling,
		                err) < 0)
			return -1;
		smo->computed += (double)filling.count * (double)length;
	}
	for (size_t m = 0; m < filling.kept; m++)
		*entry_of(store, segment, share->missing[m]) = (uint32_t)(first + m + 1);
	for (size_t r = 0; r < count; r++) {
		share->rows[r] = piece_of(store, segment, points[r]);
		if (!share->rows[r])
			share->rows[r] =
			        share->spare +
			        (share->listed_at[points[r]] - filling.kept) * store->piece_bytes;
	}
	return 0;
}

/* A few rows at a time, so that each is read from start to end. */
static void sum_segment(struct vc_smo_share *share, size_t segment, size_t count)
{
	const struct vc_simd_ops *ops = share->smo->ops;
	double *sums = share->sums + segment * VC_SMO_SEGMENT;

	memset(sums, 0, VC_SMO_SEGMENT * sizeof *sums);
	for (size_t first = 0; first < count; first += VC_SUM_RUN) {
		const size_t run = vc_min_size(VC_SUM_RUN, count - first);
		const char *weights = (const char *)share->chunk->weights + first * ops->cell_size;

		for (size_t panel = 0; panel < panels_per_segment(share); panel++)
			if (share->wanted[segment] >> panel & 1)
				ops->stored_sums(sums + panel * ops->width, weights,
				                 share->rows + first, panel * ops->width, run);
	}
}

/* Fill in the wanted segments, and sum them if asked. Those that another solver is filling are
 * left until last, so that solvers which want the same rows divide the work. */
static int visit_segments(struct vc_smo_share *share, const uint32_t *points, size_t count,
                          bool sum, struct vc_err *err)
{
	struct vc_smo_store *store = share->store;

	share->packed = 0;
	for (size_t turn = 0; turn < 2 * store->segments; turn++) {
		const bool waits = turn >= store->segments;
		const size_t segment = waits ? turn - store->segments : turn;

		if (!share->wanted[segment])
			continue;
		/* What a full store of every piece lacks, another solver is still computing. */
		const bool fills = (store->used < store->capacity || holds_all(store)) &&
		                   list_missing(share, segment, points, count);

		if (fills && waits)
			pthread_mutex_lock(&store->locks[segment]);
		else if (fills && pthread_mutex_trylock(&store->locks[segment]))
			continue;
		const int status = gather_pieces(share, segment, points, count, err);

		if (fills)
			pthread_mutex_unlock(&store->locks[segment]);
		if (status < 0)
			return -1;
		if (sum)
			sum_segment(share, segment, count);
		share->wanted[segment] = 0;
	}
	return 0;
}

int vc_smo_share_subtract(double *out, const uint32_t *points, size_t count,
                          struct vc_smo_terms terms, struct vc_smo_share *share, struct vc_err *err)
{
	uint32_t *sources = share->points;
	size_t uncached = 0;

	if (!is_usable(share))
		return 0;
	for (size_t r = 0; r < terms.count; r++) {
		sources[r] = share->smo->variables[terms.variables[r]].point;
		uncached += !vc_smo_cache_find(share->cache, terms.variables[r]);
	}
	mark_panels(share, points, count);
	/* The solver's own way computes only the columns that it needs, and may keep them. */
	if ((double)count_unstored(share, sources, terms.count) * VC_SMO_SEGMENT >
	    0.8 * (double)uncached * (double)count)
		return 0;
	if (visit_segments(share, sources, terms.count, true, err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++)
		out[i] -= share->sums[share->store->column_of[points[i]]];
	return 1;
}

/* Put the working set in the order of its columns, so that a row is read from start to end. */
static int list_picks(struct vc_smo_share *share, struct vc_err *err)
{
	for (size_t i = 0; i < share->set_count; i++)
		share->keys[i] = share->store->column_of[share->set_points[i]];
	if (vc_sort_order(share->members, share->keys, share->set_count, err) < 0)
		return -1;
	memset(share->ends, 0, share->store->segments * sizeof *share->ends);
	for (uint32_t k = 0; k < share->set_count; k++) {
		const uint32_t column =
		        share->store->column_of[share->set_points[share->members[k]]];

		share->offsets[k] = column % VC_SMO_SEGMENT;
		share->ends[column / VC_SMO_SEGMENT] = k + 1;
	}
	return 0;
}

int vc_smo_share_set(struct vc_smo_share *share, const uint32_t *points, size_t count,
                     struct vc_err *err)
{
	share->set_points = points;
	share->set_count = count;
	if (!is_usable(share))
		return 0;
	mark_panels(share, points, count);
	if (count_unstored(share, points, count))
		return 0;
	if (visit_segments(share, points, count, false, err) < 0)
		return -1;
	/* Another solver may have taken the room meanwhile. */
	mark_panels(share, points, count);
	for (size_t segment = 0; segment < share->store->segments; segment++)
		if (share->wanted[segment] && list_missing(share, segment, points, count))
			return 0;
	return list_picks(share, err) < 0 ? -1 : 1;
}

/* `size` is a constant at each call. */
static inline void pick_cells(char *restrict row, const struct vc_smo_share *share, size_t member,
                              size_t size)
{
	const uint32_t *members = share->members, *offsets = share->offsets;

	for (size_t segment = 0, k = 0; k < share->set_count; segment++) {
		const char *piece = piece_of(share->store, segment, share->set_points[member]);

		for (const size_t end = share->ends[segment]; k < end; k++)
			memcpy(row + members[k] * size, piece + offsets[k] * size, size);
	}
}

/* Ask memory at once for the pieces that will be read nearly whole. */
static void prefetch_row(const struct vc_smo_share *share, size_t member)
{
	const size_t bytes = share->store->piece_bytes;

	for (size_t segment = 0, k = 0; k < share->set_count; segment++) {
		const char *piece = piece_of(share->store, segment, share->set_points[member]);
		const size_t end = vc_max_size(k, share->ends[segment]);

		for (size_t at = 0; 2 * (end - k) * LINE > bytes && at < bytes; at += LINE)
			__builtin_prefetch(piece + at);
		k = end;
	}
}

void vc_smo_share_row(char *row, size_t size, const struct vc_smo_share *share, size_t member)
{
	const size_t cell_size = share->smo->ops->cell_size;

	memset(row + share->set_count * cell_size, 0, (size - share->set_count) * cell_size);
	prefetch_row(share, member);
	if (cell_size == sizeof(float))
		pick_cells(row, share, member, sizeof(float));
	else
		pick_cells(row, share, member, sizeof(double));
}
