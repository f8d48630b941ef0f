/* The game is that of Lundberg et al. (2020). On the path to a leaf, let z be the share of training
 * rows that a player's tests pass, o be 1 if the row passes them all and else 0, and q(t) = z (1 -
 * t)
 * + o t. The player gets from that leaf its value times (o - z) times the integral over [0, 1] of
 * the other players' q (Owen 1972). That is a polynomial, so Gauss-Legendre quadrature is exact,
 * and as in Linear TreeShap (Yu et al. 2022) all leaves share one pass down the tree and one pass
 * up. */
#include "score/apply/shapley.h"
#include <math.h>

struct vc_shapley_edge {
	uint32_t parent;
	uint32_t previous; /* the nearest edge above with the same player; or 0, the root */
	uint32_t distinct; /* players on the path */
	double rows, z;
	double reach; /* the share of all training rows */
};

/* An edge's tables, where the row passed the player's earlier tests. For o = 0 and then o = 1: at
 * each point the factor by which q changes, and the weight of the sum over the leaves below. */
enum { TABLES = 4 };

/* Point k of n and its weight on [0, 1], by Newton's method on the Legendre polynomial. */
static double gauss_point(double *weight, size_t k, size_t n)
{
	double x = cos(M_PI * ((double)k + 0.75) / ((double)n + 0.5)), slope = 1;

	for (int round = 0; round < 8; round++) {
		double p = x, before = 1;

		for (size_t j = 2; j <= n; j++) {
			const double next =
			        ((double)(2 * j - 1) * x * p - (double)(j - 1) * before) /
			        (double)j;

			before = p;
			p = next;
		}
		slope = (double)n * (x * p - before) / (x * x - 1);
		x -= p / slope;
	}
	*weight = 1 / ((1 - x * x) * slope * slope);
	return (1 + x) / 2;
}

static uint32_t player_of(const struct vc_shapley_tree *laid, uint32_t edge)
{
	return laid->players[laid->tree->nodes[laid->edges[edge].parent].input];
}

static void link_edges(struct vc_shapley_tree *laid)
{
	const struct vc_node *nodes = laid->tree->nodes;
	struct vc_shapley_edge *edges = laid->edges;

	for (uint32_t n = (uint32_t)laid->tree->count; n-- > 0;) {
		edges[n].rows = nodes[n].left
		                        ? edges[nodes[n].left].rows + edges[nodes[n].right].rows
		                        : nodes[n].rows;
		if (nodes[n].left)
			edges[nodes[n].left].parent = edges[nodes[n].right].parent = n;
	}
	edges[0].z = edges[0].reach = 1;
	for (uint32_t n = 1; n < laid->tree->count; n++) {
		struct vc_shapley_edge *edge = &edges[n];
		const struct vc_shapley_edge *parent = &edges[edge->parent];
		const double share = parent->rows > 0 ? edge->rows / parent->rows : 0.5;

		edge->previous = edge->parent;
		while (edge->previous && player_of(laid, edge->previous) != player_of(laid, n))
			edge->previous = edges[edge->previous].parent;
		edge->distinct = parent->distinct + !edge->previous;
		edge->z = edges[edge->previous].z * share;
		edge->reach = parent->reach * share;
		laid->points = vc_max_size(laid->points, (edge->distinct + 1) / 2);
	}
}

void vc_shapley_open(struct vc_shapley_tree *out, const struct vc_tree *tree,
                     const uint32_t *players, struct vc_arena *arena)
{
	*out = (struct vc_shapley_tree){.tree = tree, .players = players};
	if (!VC_TAKE(arena, out->edges, tree->count))
		return;
	link_edges(out);
	if (!VC_TAKE(arena, out->tables, tree->count * TABLES * out->points))
		return;
	for (size_t k = 0; k < out->points; k++) {
		double weight;
		const double t = gauss_point(&weight, k, out->points);

		for (size_t n = 1; n < tree->count; n++) {
			const double z = out->edges[n].z,
			             z_before = out->edges[out->edges[n].previous].z;
			const double q_before = z_before * (1 - t) + t;

			for (size_t o = 0; o < 2; o++) {
				double *table = out->tables + (n * TABLES + 2 * o) * out->points;
				const double q = z * (1 - t) + (double)o * t;

				table[k] = q / q_before;
				table[out->points + k] =
				        q > 0 ? weight * (((double)o - z) / q -
				                          (1 - z_before) / q_before)
				              : 0;
			}
		}
	}
}

double vc_shapley_baseline(const struct vc_shapley_tree *laid, const double *values, size_t stride)
{
	double mean = 0;

	for (size_t n = 0; n < laid->tree->count; n++)
		if (!laid->tree->nodes[n].left)
			mean += laid->edges[n].reach * values[n * stride];
	return mean;
}

size_t vc_shapley_scratch(const struct vc_shapley_tree *laid)
{
	return laid->tree->count * (laid->points + 1);
}

/* Where the row failed an earlier test of the player, q only shrinks with z, and the edge's weight
 * is 0. */
static void descend(double *products, double *passed, const struct vc_shapley_tree *laid,
                    uint32_t n, bool taken)
{
	const struct vc_shapley_edge *edge = &laid->edges[n];
	const size_t points = laid->points;
	const double *above = products + edge->parent * points;
	const double *factors = laid->tables + (n * (size_t)TABLES + 2 * (size_t)taken) * points;

	passed[n] = passed[edge->previous] * taken;
	if (passed[edge->previous] > 0) {
		for (size_t k = 0; k < points; k++)
			products[n * points + k] = above[k] * factors[k];
		return;
	}
	const double share = edge->z > 0 ? edge->z / laid->edges[edge->previous].z : 0;

	for (size_t k = 0; k < points; k++)
		products[n * points + k] = above[k] * share;
}

void vc_shapley_add(double *shares, const struct vc_shapley_tree *laid, const double *values,
                    size_t stride, const struct vc_column *x, size_t i, double *scratch)
{
	const struct vc_tree *tree = laid->tree;
	const size_t points = laid->points;
	double *passed = scratch, *products = scratch + tree->count;

	passed[0] = 1;
	for (size_t k = 0; k < points; k++)
		products[k] = 1;
	for (const struct vc_node *node = tree->nodes; node < tree->nodes + tree->count; node++) {
		if (!node->left)
			continue;
		const bool left = vc_goes_left(tree, node, &x[node->input], i);

		descend(products, passed, laid, node->left, left);
		descend(products, passed, laid, node->right, !left);
	}
	/* On the way up, a node's products give way to the sum of value times product below it. */
	for (uint32_t n = (uint32_t)tree->count - 1; n > 0; n--) {
		const struct vc_node *node = &tree->nodes[n];
		const double *weights =
		        laid->tables + (n * (size_t)TABLES + (passed[n] > 0 ? 3 : 1)) * points;
		double *sums = products + n * points, gain = 0;

		for (size_t k = 0; k < points; k++) {
			sums[k] = node->left ? products[node->left * points + k] +
			                               products[node->right * points + k]
			                     : sums[k] * values[n * stride];
			gain += sums[k] * weights[k];
		}
		shares[player_of(laid, n)] += gain * passed[laid->edges[n].previous];
	}
}
