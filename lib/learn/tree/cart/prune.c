/* The best pruning of every size, by dynamic programming (Bohanec and Bratko 1994). These include
 * every tree of cost-complexity pruning, and fill the sizes between them.
 *
 * A subtree's curve is its least loss for each number of splits. A node's curve is the min-plus
 * convolution of its children's, which done plainly is quadratic. But the curves are nearly convex,
 * and their convex hulls bound each sum from below, so only a narrow band need be tried. */
#include "learn/tree/cart/prune.h"
#include <stdlib.h>
#include <string.h>

struct loss_curve {
	const double *loss;
	double *hull;
	size_t last; /* the most splits */
};

struct prune_scratch {
	double *curves, *hulls, *merged;
	uint32_t *corners;
	uint32_t *places; /* for each node, where its curve begins: it has a point for each leaf */
	bool whole;
};

static void fill_hull(const struct loss_curve *curve, uint32_t *corners)
{
	const double *loss = curve->loss;
	size_t count = 0;

	for (uint32_t i = 0; i <= curve->last; i++) {
		for (; count >= 2; count--) {
			const uint32_t a = corners[count - 2], b = corners[count - 1];

			if ((loss[b] - loss[a]) * (i - a) < (loss[i] - loss[a]) * (b - a))
				break;
		}
		corners[count++] = i;
	}
	for (size_t c = 0; c + 1 < count; c++) {
		const uint32_t a = corners[c], b = corners[c + 1];
		const double slope = (loss[b] - loss[a]) / (b - a);

		for (uint32_t i = a; i < b; i++)
			curve->hull[i] = loss[a] + slope * (i - a);
	}
	curve->hull[curve->last] = loss[curve->last];
}

/* A sum whose bound is not below this cannot beat `best`, but for rounding. */
static double worth_trying(double best, bool whole)
{
	return whole ? best - 0.999 : best * (1 - 1e-14);
}

/* The best share of k splits for `a`, searching outwards from where the hulls' sum is least. */
static size_t best_share(const struct loss_curve *a, const struct loss_curve *b, size_t k,
                         size_t start, bool whole)
{
	const size_t low = k > b->last ? k - b->last : 0, high = vc_min_size(k, a->last);
	size_t share = start, down = start, up = start;
	double best = a->loss[start] + b->loss[k - start];

	for (bool moved = true; moved;) {
		const double limit = worth_trying(best, whole);
		const bool lower = down > low && a->hull[down - 1] + b->hull[k - down + 1] < limit;
		const bool higher = up < high && a->hull[up + 1] + b->hull[k - up - 1] < limit;

		down -= lower;
		up += higher;
		if (a->loss[down] + b->loss[k - down] < best)
			share = down, best = a->loss[down] + b->loss[k - down];
		if (a->loss[up] + b->loss[k - up] < best)
			share = up, best = a->loss[up] + b->loss[k - up];
		moved = lower || higher;
	}
	return share;
}

static void convolve(struct prune_scratch *work, const struct loss_curve *a,
                     const struct loss_curve *b, uint32_t *shares)
{
	fill_hull(a, work->corners);
	fill_hull(b, work->corners);
	for (size_t k = 0, i = 0; k <= a->last + b->last; k++) {
		const size_t share = best_share(a, b, k, i, work->whole), j = k - i;

		shares[k] = (uint32_t)share;
		work->merged[k] = a->loss[share] + b->loss[k - share];
		if (i < a->last)
			i += j == b->last ||
			     a->hull[i + 1] - a->hull[i] <= b->hull[j + 1] - b->hull[j];
	}
}

static void fill_curve(struct prune_scratch *work, struct vc_prunings *prunings,
                       const struct vc_node *node, size_t at)
{
	double *curve = work->curves + work->places[at];

	if (node->left) {
		const size_t left = prunings->splits[node->left];
		const struct loss_curve a = {curve, work->hulls, left};
		const struct loss_curve b = {curve + left + 1, work->hulls + left + 1,
		                             prunings->splits[node->right]};

		if (a.last && b.last)
			convolve(work, &a, &b, prunings->shares + prunings->starts[at]);
		else
			for (size_t k = 0; k <= a.last + b.last; k++)
				work->merged[k] =
				        a.last ? a.loss[k] + b.loss[0] : a.loss[0] + b.loss[k];
		memcpy(curve + 1, work->merged, prunings->splits[at] * sizeof *curve);
	}
	curve[0] = node->loss;
}

/* Returns the room that `shares` needs. */
static size_t lay_out(struct vc_prunings *prunings, const struct vc_tree *tree, uint32_t *places)
{
	uint32_t *splits = prunings->splits;
	size_t total = 0;

	for (size_t at = tree->count; at-- > 0;) {
		const struct vc_node *node = &tree->nodes[at];

		splits[at] = node->left ? splits[node->left] + splits[node->right] + 1 : 0;
		prunings->starts[at] = total;
		if (node->left && splits[node->left] && splits[node->right])
			total += splits[at];
	}
	for (size_t at = 0; at < tree->count; at++) {
		const struct vc_node *node = &tree->nodes[at];

		if (node->left) {
			places[node->left] = places[at];
			places[node->right] = places[at] + splits[node->left] + 1;
		}
	}
	return total;
}

int vc_find_prunings(struct vc_prunings *prunings, const struct vc_tree *tree, bool whole,
                     struct vc_err *err)
{
	const size_t leaves = tree->count / 2 + 1;
	struct prune_scratch work = {.whole = whole};
	struct vc_arena arena = {0};

	VC_TAKE(&prunings->arena, prunings->splits, tree->count);
	VC_TAKE(&prunings->arena, prunings->starts, tree->count);
	VC_TAKE(&arena, work.curves, leaves);
	VC_TAKE(&arena, work.hulls, leaves);
	VC_TAKE(&arena, work.merged, leaves);
	VC_TAKE(&arena, work.corners, leaves);
	VC_TAKE(&arena, work.places, tree->count);
	const bool ready =
	        !arena.failed && !prunings->arena.failed &&
	        VC_TAKE(&prunings->arena, prunings->shares, lay_out(prunings, tree, work.places));

	for (size_t at = tree->count; ready && at-- > 0;)
		fill_curve(&work, prunings, &tree->nodes[at], at);
	vc_arena_free(&arena);
	return ready ? 0 : vc_fail_memory(err);
}

size_t vc_left_share(const struct vc_prunings *prunings, const struct vc_tree *tree, size_t at,
                     size_t k)
{
	const struct vc_node *node = &tree->nodes[at];

	if (prunings->splits[node->left] == 0)
		return 0;
	if (prunings->splits[node->right] == 0)
		return k - 1;
	return prunings->shares[prunings->starts[at] + k - 1];
}
