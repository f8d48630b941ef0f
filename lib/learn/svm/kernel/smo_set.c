/* The kernel values within the working set: each row when it is first needed, from the cache if
 * it is there. Wide points do not fit the processor's own cache, so they go by whole tiles. */
#include "learn/svm/kernel/smo.h"

/* In full features: from where to go by tiles, and from where copying beats computing. */
enum { WIDE = 96, VERY_WIDE = 256 };

static const char *cached_row(const struct vc_smo *smo, size_t member)
{
	return smo->data->points.common.dense < VERY_WIDE
	               ? NULL
	               : vc_smo_cache_find(smo, smo->set.members[member]);
}

static char *new_row(struct vc_smo *smo, size_t member)
{
	struct vc_smo_set *set = &smo->set;

	return set->rows[member] =
	               set->store + set->stored++ * set->block.size * smo->ops->cell_size;
}

static const void *copy_row(struct vc_smo *smo, size_t member, const char *cached)
{
	const struct vc_smo_set *set = &smo->set;
	char *row = new_row(smo, member);

	for (size_t i = 0; i < set->block.size; i++)
		vc_simd_set(smo->ops, row, i,
		            i < set->count ? vc_simd_get(smo->ops, cached, set->places[i]) : 0);
	return row;
}

static void *panel_at(const struct vc_smo *smo, size_t member)
{
	return smo->set.panels + member * vc_panel_cells(&smo->data->points) * smo->ops->cell_size;
}

static void pack_set_panel(const struct vc_smo *smo, size_t first)
{
	smo->ops->pack_panel(panel_at(smo, first), &smo->data->points, smo->set.points + first,
	                     vc_min_size(smo->ops->width, smo->set.count - first));
}

static const void *compute_row(struct vc_smo *smo, size_t member)
{
	struct vc_smo_set *set = &smo->set;
	const struct vc_simd_ops *ops = smo->ops;
	const struct vc_points *points = &smo->data->points;
	char *row = new_row(smo, member);
	struct vc_meeting meeting = {&set->sources, smo->counting, .count = 1};

	smo->computed += (double)set->count;
	ops->pack_source(&set->sources, 0, set->points[member]);
	if (points->rare.sparse)
		vc_postings_meet(set->seeds, 1, &set->index, &points->rare, set->points[member]);
	for (size_t i = 0; i < set->block.size; i += ops->width) {
		meeting.panel = panel_at(smo, i);
		meeting.seeds = points->rare.sparse ? set->seeds + i : NULL;
		ops->values(row + i * ops->cell_size, 0, &meeting);
	}
	return row;
}

const void *vc_smo_find_row(struct vc_smo *smo, size_t member)
{
	if (smo->set.shared) {
		char *row = new_row(smo, member);

		vc_smo_share_row(row, smo, member);
		return row;
	}
	const char *cached = cached_row(smo, member);

	return cached ? copy_row(smo, member, cached) : compute_row(smo, member);
}

static int fill_panel(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct vc_smo *smo = context;
	const struct vc_smo_set *set = &smo->set;
	const size_t first = index * smo->ops->width;
	const struct vc_meeting meeting = {&set->sources, smo->counting, set->stored,
	                                   .panel = panel_at(smo, first)};

	(void)worker;
	(void)err;
	pack_set_panel(smo, first);
	smo->ops->values(set->store + first * smo->ops->cell_size, set->block.size, &meeting);
	return 0;
}

static int fill_rows(struct vc_smo *smo, struct vc_err *err)
{
	struct vc_smo_set *set = &smo->set;

	for (size_t i = 0; i < set->count; i++) {
		if (cached_row(smo, i))
			continue;
		smo->ops->pack_source(&set->sources, set->stored, set->points[i]);
		new_row(smo, i);
	}
	smo->computed += (double)set->stored * (double)set->count;
	return vc_parallel(&smo->run, set->block.size / smo->ops->width, fill_panel, smo, err);
}

int vc_smo_arrange_set(struct vc_smo *smo, struct vc_err *err)
{
	struct vc_smo_set *set = &smo->set;
	const struct vc_simd_ops *ops = smo->ops;
	const struct vc_points *points = &smo->data->points;

	set->block.size = (set->count + ops->width - 1) / ops->width * ops->width;
	for (size_t i = 0; i < set->count; i++) {
		set->points[i] = vc_smo_member(smo, i)->point;
		set->places[i] = vc_smo_member(smo, i)->place;
		set->rows[i] = NULL;
		vc_simd_set(ops, set->block.diagonal, i, smo->data->diagonal[set->points[i]]);
	}
	for (size_t i = set->count; i < set->block.size; i++) {
		vc_simd_set(ops, set->block.diagonal, i, 0);
		set->seeds[i] = 0;
	}
	set->stored = 0;
	set->ready = true;
	if (vc_smo_share_set(smo, err))
		return -1;
	if (set->shared)
		return 0;
	if (points->common.dense >= WIDE && !points->rare.sparse)
		return fill_rows(smo, err);
	for (size_t i = 0; i < set->count; i += ops->width)
		pack_set_panel(smo, i);
	return points->rare.sparse
	               ? vc_postings_build(&set->index, points, set->points, set->count, err)
	               : 0;
}
