#include "data/marks.h"
#include <math.h>

static int read_held(const bool **out, const struct vc_cells *cells, struct vc_arena *arena,
                     struct vc_err *err)
{
	bool *held;

	if (!VC_TAKE(arena, held, cells->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < cells->n; i++) {
		const struct vc_span cell = vc_cell_at(cells, i);
		struct vc_place place = vc_cell_place(cells, i);

		place.column = "held(...)";
		if (cell.length != 1 || (*cell.text != '0' && *cell.text != '1'))
			return vc_fail_at(err, place,
			                  "\"%.*s\" is neither 0 nor 1; run data-hold on the first "
			                  "table again",
			                  VC_QUOTE(cell));
		held[i] = *cell.text == '1';
	}
	*out = held;
	return 0;
}

/* Groups are told apart by their spelling, and NA may be one. */
static int read_groups(const uint32_t **out, const struct vc_matcher *matcher,
                       const struct vc_cells *cells, struct vc_dict *names, struct vc_err *err)
{
	uint32_t *groups;

	if (!VC_TAKE(matcher->arena, groups, cells->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < cells->n; i++) {
		if (!vc_cell_at(cells, i).length)
			return vc_fail_at(err, vc_cell_place(cells, i),
			                  "the group is missing; give every row one");
		groups[i] = vc_dict_add(names, vc_cell_at(cells, i));
		if (groups[i] == VC_NONE)
			return vc_fail_memory(err);
	}
	*out = groups;
	return 0;
}

static int read_values(const double **out, enum vc_type type, struct vc_matcher *matcher,
                       struct vc_column_format *seen, const struct vc_cells *cells,
                       struct vc_err *err)
{
	const struct vc_column like = {.type = type,
	                               .format = seen->signs.percent ? ":unit=percent" : NULL};
	struct vc_column column;

	if (vc_match_column(&column, matcher, seen, cells, &like, err) < 0)
		return -1;
	*out = column.values;
	return 0;
}

static int read_weights(const double **out, struct vc_matcher *matcher,
                        struct vc_column_format *seen, const struct vc_cells *cells,
                        struct vc_err *err)
{
	/* Sums of weights, and their products with squares, must stay finite. */
	const double most = 1e100;

	if (read_values(out, VC_NUMBER, matcher, seen, cells, err) < 0)
		return -1;
	for (size_t i = 0; i < cells->n; i++) {
		if (isnan((*out)[i]))
			return vc_fail_at(err, vc_cell_place(cells, i),
			                  "the weight is missing; write 1 for an ordinary row, or "
			                  "0 for one that is not to count");
		if ((*out)[i] < 0 || (*out)[i] > most)
			return vc_fail_at(err, vc_cell_place(cells, i),
			                  "the weight %.*s is %s; weights run from 0 to %g",
			                  VC_QUOTE(vc_cell_at(cells, i)),
			                  (*out)[i] < 0 ? "negative" : "too large", most);
	}
	return 0;
}

static int read_times(const double **out, struct vc_matcher *matcher, struct vc_column_format *seen,
                      const struct vc_cells *cells, struct vc_err *err)
{
	if (seen->type == VC_TEXT && cells->n)
		return vc_fail_at(err, vc_cell_place(cells, 0),
		                  "the times are neither dates nor numbers, so they have no order; "
		                  "name another column with --time");
	if (read_values(out, seen->type == VC_DATE ? VC_DATE : VC_NUMBER, matcher, seen, cells,
	                err) < 0)
		return -1;
	for (size_t i = 0; i < cells->n; i++)
		if (isnan((*out)[i]))
			return vc_fail_at(err, vc_cell_place(cells, i),
			                  "the time is missing; give every row one");
	return 0;
}

int vc_read_marks(struct vc_row_marks *marks, enum vc_row_role role, struct vc_matcher *matcher,
                  struct vc_column_format *seen, const struct vc_cells *cells,
                  struct vc_dict *groups, struct vc_err *err)
{
	switch (role) {
	case VC_HELD:
		return read_held(&marks->held, cells, matcher->arena, err);
	case VC_GROUP:
		return read_groups(&marks->groups, matcher, cells, groups, err);
	case VC_WEIGHT:
		return read_weights(&marks->weights, matcher, seen, cells, err);
	case VC_TIME:
		return read_times(&marks->times, matcher, seen, cells, err);
	default:
		return 0;
	}
}
