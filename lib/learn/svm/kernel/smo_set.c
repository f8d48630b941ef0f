/* The kernel values within the working set: each row when it is first needed, from the cache if
 * it is there. Wide points do not fit the processor's own cache, so they go by whole tiles. */
#include "learn/svm/kernel/smo_set.h"

/* In full features: from where to go by tiles, and from where copying beats computing. */
enum { WIDE = 96, VERY_WIDE = 256 };

void vc_smo_set_open(struct vc_smo_set *set, struct vc_smo *smo, struct vc_smo_share *share)
{
	const size_t most = vc_min_size(smo->capacity, VC_SMO_SET);

	set->smo = smo;
	set->share = share;
	VC_TAKE(&smo->arena, set->members, 2 * most);
	VC_TAKE(&smo->arena, set->points, most);
	VC_TAKE(&smo->arena, set->places, most);
	VC_TAKE(&smo->arena, set->before, most);
	VC_TAKE(&smo->arena, set->rows, most);
	VC_TAKE(&smo->arena, set->seeds, most);
	VC_TAKE(&smo->arena, set->candidates, most);
	set->block.residual = vc_smo_take_cells(smo, most);
	set->block.up = vc_smo_take_cells(smo, most);
	set->block.down = vc_smo_take_cells(smo, most);
	set->block.diagonal = vc_smo_take_cells(smo, most);
	set->panels = vc_smo_take_cells(smo, most * vc_panel_cells(&smo->data->points));
	set->store = vc_smo_take_cells(smo, most * most);
	set->sources = vc_sources_take(&smo->data->points, most, &smo->arena);
}

static const char *cached_row(const struct vc_smo_set *set, size_t member)
{
	return set->smo->data->points.common.dense < VERY_WIDE
	               ? NULL
	               : vc_smo_cache_find(set->share->cache, set->members[member]);
}

static char *new_row(struct vc_smo_set *set, size_t member)
{
	return set->rows[member] =
	               set->store + set->stored++ * set->block.size * set->smo->ops->cell_size;
}

static const void *copy_row(struct vc_smo_set *set, size_t member, const char *cached)
{
	char *row = new_row(set, member);

	for (size_t i = 0; i < set->block.size; i++)
		vc_simd_set(set->smo->ops, row, i,
		            i < set->count ? vc_simd_get(set->smo->ops, cached, set->places[i])
		                           : 0);
	return row;
}

static void *panel_at(const struct vc_smo_set *set, size_t member)
{
	return set->panels +
	       member * vc_panel_cells(&set->smo->data->points) * set->smo->ops->cell_size;
}

static void pack_set_panel(const struct vc_smo_set *set, size_t first)
{
	const struct vc_smo *smo = set->smo;

	smo->ops->pack_panel(panel_at(set, first), &smo->data->points, set->points + first,
	                     vc_min_size(smo->ops->width, set->count - first));
}

static const void *compute_row(struct vc_smo_set *set, size_t member)
{
	struct vc_smo *smo = set->smo;
	const struct vc_simd_ops *ops = smo->ops;
	const struct vc_kernel_points *points = &smo->data->points;
	char *row = new_row(set, member);
	struct vc_kernel_block request = {&set->sources, smo->counting, .count = 1};

	smo->computed += (double)set->count;
	ops->pack_source(&set->sources, 0, set->points[member]);
	if (points->rare.sparse)
		vc_postings_compare(set->seeds, 1, &set->index, &points->rare, set->points[member]);
	for (size_t i = 0; i < set->block.size; i += ops->width) {
		request.panel = panel_at(set, i);
		request.seeds = points->rare.sparse ? set->seeds + i : NULL;
		ops->values(row + i * ops->cell_size, 0, &request);
	}
	return row;
}

const void *vc_smo_find_row(struct vc_smo_set *set, size_t member)
{
	if (set->shared) {
		char *row = new_row(set, member);

		vc_smo_share_row(row, set->block.size, set->share, member);
		return row;
	}
	const char *cached = cached_row(set, member);

	return cached ? copy_row(set, member, cached) : compute_row(set, member);
}

static int fill_panel(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct vc_smo_set *set = context;
	const size_t first = index * set->smo->ops->width;
	const struct vc_kernel_block request = {&set->sources, set->smo->counting, set->stored,
	                                        .panel = panel_at(set, first)};

	(void)worker;
	(void)err;
	pack_set_panel(set, first);
	set->smo->ops->values(set->store + first * set->smo->ops->cell_size, set->block.size,
	                      &request);
	return 0;
}

static int fill_rows(struct vc_smo_set *set, struct vc_err *err)
{
	struct vc_smo *smo = set->smo;

	for (size_t i = 0; i < set->count; i++) {
		if (cached_row(set, i))
			continue;
		smo->ops->pack_source(&set->sources, set->stored, set->points[i]);
		new_row(set, i);
	}
	smo->computed += (double)set->stored * (double)set->count;
	return vc_parallel(&smo->run, set->block.size / smo->ops->width, fill_panel, set, err);
}

int vc_smo_arrange_set(struct vc_smo_set *set, struct vc_err *err)
{
	const struct vc_smo *smo = set->smo;
	const struct vc_simd_ops *ops = smo->ops;
	const struct vc_kernel_points *points = &smo->data->points;

	set->block.size = (set->count + ops->width - 1) / ops->width * ops->width;
	for (size_t i = 0; i < set->count; i++) {
		set->points[i] = vc_smo_member(set, i)->point;
		set->places[i] = vc_smo_member(set, i)->place;
		set->rows[i] = NULL;
		vc_simd_set(ops, set->block.diagonal, i, smo->data->diagonal[set->points[i]]);
	}
	for (size_t i = set->count; i < set->block.size; i++) {
		vc_simd_set(ops, set->block.diagonal, i, 0);
		set->seeds[i] = 0;
	}
	set->stored = 0;
	set->layout = smo->layout;
	const int shared = vc_smo_share_set(set->share, set->points, set->count, err);

	if (shared < 0)
		return -1;
	set->shared = shared;
	if (shared)
		return 0;
	if (points->common.dense >= WIDE && !points->rare.sparse)
		return fill_rows(set, err);
	for (size_t i = 0; i < set->count; i += ops->width)
		pack_set_panel(set, i);
	return points->rare.sparse
	               ? vc_postings_build(&set->index, points, set->points, set->count, err)
	               : 0;
}
