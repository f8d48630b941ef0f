/* Thresholds, stumps, trees, intervals and rectangles. */
#include "shatter/capacity.h"
#include "shatter/cuts.h"
#include "shatter/judge.h"
#include <math.h>

struct axis {
	struct vc_judge judge;
	struct vc_cuts cuts;
	struct vc_big middle;
	size_t node_count;
};

/* An axis and a direction: side 2j runs up column j, and side 2j + 1 down it. */
static size_t point_along(const struct vc_points *points, size_t side, size_t place)
{
	return points->orders[side / 2 * points->n + (side % 2 ? points->n - 1 - place : place)];
}

static size_t rank_along(const struct vc_points *points, size_t side, size_t point)
{
	const size_t rank = points->ranks[point * points->d + side / 2];

	return side % 2 ? points->levels[side / 2] - 1 - rank : rank;
}

/* Can the first `size` points of `side` be cut off `other`, if none is past rank `reach` there? */
static bool cuts_off(const struct vc_points *points, size_t other, size_t size, size_t reach)
{
	return rank_along(points, other, point_along(points, other, size)) > reach;
}

/* Count each set that a side cuts off, unless an earlier side cuts off the same. */
static int count_stumps(struct vc_judge *judge, struct vc_shattering *out, struct vc_err *err)
{
	struct vc_points *points = judge->points;
	const size_t n = points->n, sides = 2 * points->d;
	int64_t total = 2;
	size_t *reach;

	if (vc_judge_afford(judge, 4.0 * (double)sides * (double)sides * (double)n, err) < 0)
		return -1;
	if (!VC_TAKE(&points->exact.arena, reach, sides))
		return vc_fail_memory(err);
	for (size_t side = 0; side < sides; side++) {
		vc_progress(judge->run, "counting labelings", pow((double)side / (double)sides, 2));
		for (size_t size = 1; size < n; size++) {
			const size_t point = point_along(points, side, size - 1);
			size_t first = sides;

			for (size_t other = side + 1; other-- > 0;) {
				reach[other] = vc_max_size(size > 1 ? reach[other] : 0,
				                           rank_along(points, other, point));
				if (cuts_off(points, other, size, reach[other]))
					first = other;
			}
			total += first == side;
		}
	}
	vc_big_set(&points->exact, &out->labelings, total);
	return 0;
}

/* Boxes shatter the points if each one alone is the first on some side. */
static bool all_stick_out(const struct vc_points *points)
{
	for (size_t i = 0; i < points->n; i++) {
		size_t side = 0;

		while (side < 2 * points->d &&
		       (point_along(points, side, 0) != i || !cuts_off(points, side, 1, 0)))
			side++;
		if (side == 2 * points->d)
			return false;
	}
	return true;
}

static int place(struct axis *axis, double decisions, struct vc_err *err)
{
	const struct vc_judge *judge = &axis->judge;
	struct vc_points *points = judge->points;

	if (vc_judge_afford(judge, decisions * vc_cuts_cost(judge->class, points->n), err) < 0)
		return -1;
	if (vc_cuts_open(&axis->cuts, judge->class, points->n, &points->exact.arena, err) < 0)
		return -1;
	vc_cuts_place(&axis->cuts, points->ranks, points->n);
	return 0;
}

static int count(struct vc_judge *judge, struct vc_shattering *out, struct vc_err *err)
{
	struct axis *axis = (struct axis *)judge;
	struct vc_points *points = judge->points;
	const struct vc_shatter_class *class = judge->class;
	const bool tree = class->shape == VC_SHAPE_TREE;
	double decisions = 0;

	if (tree ? class->order + 1 >= points->distinct : points->n == 1 || all_stick_out(points)) {
		vc_judge_count_all(judge, out);
		return 0;
	}
	if (points->d == 1 || (tree && class->order == 0)) {
		vc_growth_formula(&points->exact, &out->labelings, class, points->distinct);
		return 0;
	}
	if (tree && class->order == 1)
		return count_stumps(judge, out, err);
	if (points->n > VC_CUT_POINTS_MAX)
		return vc_fail(
		        err, VC_ELIMIT,
		        "too many labelings to enumerate: there are %zu points, and the limit for "
		        "this class is %d; use fewer points, or --growth",
		        points->n, VC_CUT_POINTS_MAX);
	for (size_t done = 1; done < points->n; done++)
		decisions += exp(vc_log_growth_formula(class, done));
	if (place(axis, decisions, err) < 0)
		return -1;
	axis->cuts.run = judge->run;
	axis->cuts.most_steps = decisions * vc_cuts_cost(class, points->n);
	vc_progress_budget(judge->run, "use fewer points, or --growth");
	vc_big_set(&points->exact, &out->labelings, (int64_t)vc_cuts_count(&axis->cuts));
	return 0;
}

static int prepare(struct vc_judge *judge, struct vc_err *err)
{
	struct vc_points *points = judge->points;
	struct vc_arena *arena = &points->exact.arena;

	if (!VC_TAKE(arena, judge->witness.nodes, 2 * points->n) ||
	    !VC_TAKE(arena, judge->witness.low, points->d) ||
	    !VC_TAKE(arena, judge->witness.high, points->d))
		return vc_fail_memory(err);
	return place((struct axis *)judge, exp2((double)points->n), err);
}

/* Write a comparison with the value halfway across `cut`, and return that value. */
static double write_test(struct axis *axis, const struct vc_axis_cut *cut, const char *relation)
{
	struct vc_points *points = axis->judge.points;
	const uint32_t *order = points->orders + cut->feature * points->n;
	const struct vc_big *column = points->cells + cut->feature;

	while (cut->below >> order[1] & 1)
		order++;
	vc_big_add(&points->exact, &axis->middle, &column[order[0] * points->d],
	           &column[order[1] * points->d]);
	vc_big_scale(&points->exact, &axis->middle, 5, 0);
	vc_buf_printf(&axis->judge.witness.text, "x%zu%s", (size_t)cut->feature + 1, relation);
	return vc_write_decimal(&points->exact, &axis->judge.witness.text, &axis->middle,
	                        points->places + 1);
}

static size_t add_leaf(struct axis *axis, uint64_t points)
{
	axis->judge.witness.nodes[axis->node_count] =
	        (struct vc_witness_node){.positive = (points & axis->cuts.positives) != 0};
	return axis->node_count++;
}

/* Write the least tree for `points`, whose every leaf is pure, and return its root. */
static size_t write_tree(struct axis *axis, uint64_t points, size_t limit)
{
	struct vc_buf *text = &axis->judge.witness.text;
	size_t first = 0;
	const size_t splits = vc_cuts_splits(&axis->cuts, points, limit, &first);
	const size_t root = add_leaf(axis, points);
	struct vc_witness_node *node = &axis->judge.witness.nodes[root];

	if (splits == 0) {
		vc_buf_char(text, node->positive ? '1' : '0');
		return root;
	}
	const struct vc_axis_cut *cut = &axis->cuts.items[first];
	const uint64_t left = points & cut->below;

	node->feature = cut->feature;
	if (splits == 1) {
		node->cut = write_test(axis, cut, left & axis->cuts.positives ? "<=" : ">");
		node->left = add_leaf(axis, left);
		node->right = add_leaf(axis, points ^ left);
		return root;
	}
	vc_buf_text(text, root ? "(" : "");
	node->cut = write_test(axis, cut, "<=");
	vc_buf_char(text, '?');
	node->left = write_tree(axis, left, splits - 1);
	vc_buf_char(text, ':');
	node->right = write_tree(axis, points ^ left, splits - 1);
	vc_buf_text(text, root ? ")" : "");
	return root;
}

static void write_box(struct axis *axis, uint64_t positives)
{
	struct vc_witness *witness = &axis->judge.witness;
	const struct vc_axis_cut *cuts = axis->cuts.items, *end = cuts + axis->cuts.count;

	for (size_t j = 0; j < witness->d; j++) {
		witness->low[j] = positives ? -INFINITY : INFINITY;
		witness->high[j] = INFINITY;
	}
	for (const struct vc_axis_cut *cut = cuts; cut < end && positives; cut++) {
		const bool lowest = cut == cuts || cut[-1].feature != cut->feature;
		const bool highest = cut + 1 == end || cut[1].feature != cut->feature;
		const bool low = !(positives & cut->below) && (highest || positives & cut[1].below);
		const bool high =
		        !(positives & ~cut->below) && (lowest || positives & ~cut[-1].below);

		if ((low || high) && witness->text.length > 0)
			vc_buf_text(&witness->text, "&&");
		if (low)
			witness->low[cut->feature] = write_test(axis, cut, ">");
		if (high)
			witness->high[cut->feature] = write_test(axis, cut, "<");
	}
	if (witness->text.length == 0)
		vc_buf_char(&witness->text, positives ? '1' : '0');
}

static enum vc_verdict decide(struct vc_judge *judge, uint64_t positives)
{
	struct axis *axis = (struct axis *)judge;
	const size_t n = judge->points->n;

	if (!vc_cuts_realise(&axis->cuts, vc_first_points(n), positives))
		return VC_VERDICT_NO;
	axis->node_count = 0;
	if (judge->class->shape == VC_SHAPE_BOX)
		write_box(axis, positives);
	else
		write_tree(axis, vc_first_points(n), vc_min_size(judge->class->order, n));
	return VC_VERDICT_YES;
}

struct vc_judge *vc_axis_judge(struct vc_arena *arena)
{
	struct axis *axis;

	if (!VC_TAKE(arena, axis, 1))
		return NULL;
	axis->judge = (struct vc_judge){.count = count, .prepare = prepare, .decide = decide};
	return &axis->judge;
}
