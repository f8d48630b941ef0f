/* A solver's use of the batch's store.
 *
 * A pass sums over whole panels of the store's columns, which is faster than picking out those of
 * the problem. Each column's sum has the bits that smo_field.c would give it. */
#include "base/sort.h"
#include "learn/svm/kernel/smo.h"
#include <string.h>

enum { LINE = 64 }; /* bytes that memory delivers together */

/* Pieces to compute: the sources in smo->field against one segment. */
struct filling {
	const struct vc_smo *smo;
	size_t segment;
	size_t kept, count; /* the first `kept` go to `cells`, and the others to the spare room */
	char *cells;
};

static bool is_usable(const struct vc_smo *smo)
{
	return smo->store->capacity && smo->store->ops == smo->ops;
}

static bool holds_all(const struct vc_smo_store *store)
{
	return store->capacity == store->segments * store->columns;
}

static size_t panels_per_segment(const struct vc_smo *smo)
{
	return VC_SMO_SEGMENT / smo->ops->width;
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

static void mark_panels(struct vc_smo *smo, const uint32_t *points, size_t count)
{
	const uint32_t width = (uint32_t)smo->ops->width;

	memset(smo->share.wanted, 0, smo->store->segments * sizeof *smo->share.wanted);
	for (size_t i = 0; i < count; i++) {
		const uint32_t column = smo->store->column_of[points[i]];

		smo->share.wanted[column / VC_SMO_SEGMENT] |= (uint64_t)1
		                                              << column % VC_SMO_SEGMENT / width;
	}
}

/* List in share.missing the points that have no piece in a segment, and return their number. Two
 * variables can have one point, which is listed once. */
static size_t list_missing(struct vc_smo *smo, size_t segment, const uint32_t *points, size_t count)
{
	struct vc_smo_share *share = &smo->share;
	uint32_t missing = 0;

	for (size_t r = 0; r < count; r++) {
		uint32_t *at = &share->listed_at[points[r]];

		if (*entry_of(smo->store, segment, points[r]) ||
		    (*at < missing && share->missing[*at] == points[r]))
			continue;
		*at = missing;
		share->missing[missing++] = points[r];
	}
	return missing;
}

/* How many pieces of these points, in the wanted segments, the store has no room for. */
static size_t count_homeless(struct vc_smo *smo, const uint32_t *points, size_t count)
{
	const size_t room = smo->store->capacity - smo->store->used;
	size_t missing = 0;

	if (holds_all(smo->store))
		return 0;
	for (size_t segment = 0; segment < smo->store->segments; segment++)
		if (smo->share.wanted[segment])
			missing += list_missing(smo, segment, points, count);
	return missing > room ? missing - room : 0;
}

static int fill_panel(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct filling *filling = context;
	const struct vc_smo *smo = filling->smo;
	const struct vc_smo_store *store = smo->store;
	const size_t width = smo->ops->width, offset = index * width * smo->ops->cell_size;
	const size_t first = filling->segment * VC_SMO_SEGMENT + index * width;
	double *seeds = smo->field.scratch[worker].seeds;
	struct vc_meeting meeting = {&smo->field.sources,
	                             smo->counting,
	                             filling->kept,
	                             store->panels + first / width * store->panel_bytes,
	                             seeds,
	                             VC_SEED_STRIDE};

	(void)err;
	for (size_t c = 0; seeds && c < vc_min_size(width, store->columns - first); c++)
		vc_postings_meet(seeds + c, VC_SEED_STRIDE, &smo->field.index,
		                 &smo->data->points.rare, store->point_at[first + c]);
	smo->ops->values(filling->cells + offset, VC_SMO_SEGMENT, &meeting);
	meeting.which += filling->kept;
	meeting.count = filling->count - filling->kept;
	meeting.seeds = seeds ? seeds + filling->kept * VC_SEED_STRIDE : NULL;
	smo->ops->values(smo->share.spare + offset, VC_SMO_SEGMENT, &meeting);
	return 0;
}

/* Make sources of the missing points, unless the last segment missed the same. */
static int pack_missing(struct vc_smo *smo, size_t count, struct vc_err *err)
{
	const size_t bytes = count * sizeof *smo->share.missing;

	if (count == smo->share.packed && !memcmp(smo->field.points, smo->share.missing, bytes))
		return 0;
	memcpy(smo->field.points, smo->share.missing, bytes);
	smo->share.packed = count;
	return vc_smo_pack_sources(smo, count, err);
}

/* Point share.rows at the pieces of `points`, computing those that are missing. The caller holds
 * the segment's lock if there may be any and the store has room. */
static int gather_pieces(struct vc_smo *smo, size_t segment, const uint32_t *points, size_t count,
                         struct vc_err *err)
{
	struct vc_smo_store *store = smo->store;
	struct vc_smo_share *share = &smo->share;
	struct filling filling = {smo, segment, .count = list_missing(smo, segment, points, count)};
	const size_t length = length_of(store, segment), width = smo->ops->width;
	size_t first = 0;

	if (filling.count) {
		filling.kept = vc_smo_store_claim(&first, store, filling.count);
		filling.cells = store->cells + first * store->piece_bytes;
		if (pack_missing(smo, filling.count, err) ||
		    vc_parallel(&smo->run, (length + width - 1) / width, fill_panel, &filling, err))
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
static void sum_segment(struct vc_smo *smo, size_t segment, size_t count)
{
	const struct vc_simd_ops *ops = smo->ops;
	double *sums = smo->share.sums + segment * VC_SMO_SEGMENT;

	memset(sums, 0, VC_SMO_SEGMENT * sizeof *sums);
	for (size_t first = 0; first < count; first += VC_SUM_RUN) {
		const size_t run = vc_min_size(VC_SUM_RUN, count - first);
		const char *weights = (const char *)smo->field.weights + first * ops->cell_size;

		for (size_t panel = 0; panel < panels_per_segment(smo); panel++)
			if (smo->share.wanted[segment] >> panel & 1)
				ops->stored_sums(sums + panel * ops->width, weights,
				                 smo->share.rows + first, panel * ops->width, run);
	}
}

/* Fill in the wanted segments, and sum them if asked. Those that another solver is filling are
 * left until last, so that solvers which want the same rows divide the work. */
static int visit_segments(struct vc_smo *smo, const uint32_t *points, size_t count, bool sum,
                          struct vc_err *err)
{
	struct vc_smo_store *store = smo->store;

	smo->share.packed = 0;
	for (size_t turn = 0; turn < 2 * store->segments; turn++) {
		const bool waits = turn >= store->segments;
		const size_t segment = waits ? turn - store->segments : turn;

		if (!smo->share.wanted[segment])
			continue;
		/* What a full store of every piece lacks, another solver is still computing. */
		const bool fills = (store->used < store->capacity || holds_all(store)) &&
		                   list_missing(smo, segment, points, count);

		if (fills && waits)
			pthread_mutex_lock(&store->locks[segment]);
		else if (fills && pthread_mutex_trylock(&store->locks[segment]))
			continue;
		const int status = gather_pieces(smo, segment, points, count, err);

		if (fills)
			pthread_mutex_unlock(&store->locks[segment]);
		if (status)
			return -1;
		if (sum)
			sum_segment(smo, segment, count);
		smo->share.wanted[segment] = 0;
	}
	return 0;
}

int vc_smo_share_subtract(bool *done, double *out, const uint32_t *points, size_t count,
                          struct vc_smo_terms chunk, struct vc_smo *smo, struct vc_err *err)
{
	uint32_t *sources = smo->share.points;
	size_t uncached = 0;

	*done = false;
	if (!is_usable(smo))
		return 0;
	for (size_t r = 0; r < chunk.count; r++) {
		sources[r] = smo->variables[chunk.variables[r]].point;
		uncached += !vc_smo_cache_find(smo, chunk.variables[r]);
	}
	mark_panels(smo, points, count);
	/* The solver's own way computes only the columns that it needs, and may keep them. */
	if ((double)count_homeless(smo, sources, chunk.count) * VC_SMO_SEGMENT >
	    0.8 * (double)uncached * (double)count)
		return 0;
	if (visit_segments(smo, sources, chunk.count, true, err))
		return -1;
	for (size_t i = 0; i < count; i++)
		out[i] -= smo->share.sums[smo->store->column_of[points[i]]];
	*done = true;
	return 0;
}

/* Put the working set in the order of its columns, so that a row is read from start to end. */
static int list_picks(struct vc_smo *smo, struct vc_err *err)
{
	struct vc_smo_share *share = &smo->share;
	const struct vc_smo_set *set = &smo->set;

	for (size_t i = 0; i < set->count; i++)
		share->keys[i] = smo->store->column_of[set->points[i]];
	if (vc_sort_order(share->members, share->keys, set->count, err))
		return -1;
	memset(share->ends, 0, smo->store->segments * sizeof *share->ends);
	for (uint32_t k = 0; k < set->count; k++) {
		const uint32_t column = smo->store->column_of[set->points[share->members[k]]];

		share->offsets[k] = column % VC_SMO_SEGMENT;
		share->ends[column / VC_SMO_SEGMENT] = k + 1;
	}
	return 0;
}

int vc_smo_share_set(struct vc_smo *smo, struct vc_err *err)
{
	struct vc_smo_set *set = &smo->set;

	set->shared = false;
	if (!is_usable(smo))
		return 0;
	mark_panels(smo, set->points, set->count);
	if (count_homeless(smo, set->points, set->count))
		return 0;
	if (visit_segments(smo, set->points, set->count, false, err))
		return -1;
	/* Another solver may have taken the room meanwhile. */
	mark_panels(smo, set->points, set->count);
	for (size_t segment = 0; segment < smo->store->segments; segment++)
		if (smo->share.wanted[segment] &&
		    list_missing(smo, segment, set->points, set->count))
			return 0;
	set->shared = true;
	return list_picks(smo, err);
}

/* `size` is a constant at each call. */
static inline void pick_cells(char *restrict row, const struct vc_smo *smo, size_t member,
                              size_t size)
{
	const struct vc_smo_share *share = &smo->share;
	const uint32_t *members = share->members, *offsets = share->offsets;

	for (size_t segment = 0, k = 0; k < smo->set.count; segment++) {
		const char *piece = piece_of(smo->store, segment, smo->set.points[member]);

		for (const size_t end = share->ends[segment]; k < end; k++)
			memcpy(row + members[k] * size, piece + offsets[k] * size, size);
	}
	memset(row + smo->set.count * size, 0, (smo->set.block.size - smo->set.count) * size);
}

/* Ask memory at once for the pieces that will be read nearly whole. */
static void prefetch_row(const struct vc_smo *smo, size_t member)
{
	const size_t bytes = smo->store->piece_bytes;

	for (size_t segment = 0, k = 0; k < smo->set.count; segment++) {
		const char *piece = piece_of(smo->store, segment, smo->set.points[member]);
		const size_t end = vc_max_size(k, smo->share.ends[segment]);

		for (size_t at = 0; 2 * (end - k) * LINE > bytes && at < bytes; at += LINE)
			__builtin_prefetch(piece + at);
		k = end;
	}
}

void vc_smo_share_row(char *row, const struct vc_smo *smo, size_t member)
{
	prefetch_row(smo, member);
	if (smo->ops->cell_size == sizeof(float))
		pick_cells(row, smo, member, sizeof(float));
	else
		pick_cells(row, smo, member, sizeof(double));
}
