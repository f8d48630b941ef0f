/* The inner loops of boosting. Every instruction set gives the same bits. */
#ifndef VC_LEARN_TREE_BOOST_BOOST_LOOPS_H
#define VC_LEARN_TREE_BOOST_BOOST_LOOPS_H
#include "learn/tree/boost/boost_rows.h"

/* A sampled row, or the sum of some. Gradients, hessians and weights are scaled to whole numbers,
 * so that sums are exact in any order and one histogram can be taken from another. All four add
 * in one instruction; `g` is signed, and in a sum `row` means nothing. */
struct vc_grad_sum {
	_Alignas(16) uint32_t g;
	uint32_t h, weight, row;
};

static inline struct vc_grad_sum vc_grad_sum_plus(struct vc_grad_sum a, struct vc_grad_sum b)
{
	return (struct vc_grad_sum){a.g + b.g, a.h + b.h, a.weight + b.weight, a.row + b.row};
}

static inline struct vc_grad_sum vc_grad_sum_minus(struct vc_grad_sum a, struct vc_grad_sum b)
{
	return (struct vc_grad_sum){a.g - b.g, a.h - b.h, a.weight - b.weight, a.row - b.row};
}

/* Sums over all the rows, unscaled. */
struct vc_totals {
	double g, h, weight;
	double spare; /* so that one vector holds it */
};

static inline void vc_totals_add(struct vc_totals *to, const struct vc_totals *more)
{
	to->g += more->g;
	to->h += more->h;
	to->weight += more->weight;
}

/* A row's hessian follows from its gradient g: it is flat + curved |g| (1 - |g|). */
struct vc_curvature {
	float flat, curved;
};

/* A row is drawn with probability (|g| + h_share h) pull rate, if that is below 1. */
struct vc_row_draw {
	struct vc_curvature curvature;
	float h_share, rate;
	float g_scale, h_scale, weight_scale;
	uint32_t salt;
};

/* The sample of one tree, with its own copy of the lanes that the tree may test. */
struct vc_drawn_rows {
	const struct vc_boost_rows *rows;
	struct vc_grad_sum *drawn;
	uint32_t *lanes;
	size_t lane_count;
	uint8_t *bytes; /* those of lanes[k] start at k * rows->stride */
};

/* A search for the best place to cut a run of bins. */
struct vc_cut_scan {
	struct vc_grad_sum total;
	float l2;
	int32_t least; /* weight on each side */
	float best;    /* the score to beat, and then the one that beat it */
};

/* The sum over both sides of G^2 / (H + l2), or 0 if one is too light. */
static inline float vc_cut_score(const struct vc_cut_scan *scan, struct vc_grad_sum left)
{
	const struct vc_grad_sum right = vc_grad_sum_minus(scan->total, left);
	const float gl = (float)(int32_t)left.g, hl = (float)(int32_t)left.h + scan->l2;
	const float gr = (float)(int32_t)right.g, hr = (float)(int32_t)right.h + scan->l2;

	if ((int32_t)left.weight < scan->least || (int32_t)right.weight < scan->least)
		return 0;
	return (gl * gl * hr + gr * gr * hl) / (hl * hr);
}

enum { VC_SCAN_PADDING = 8 };

/* Loops over rows take those from `first`, a multiple of VC_LANE_BLOCK, and at most that many. */
struct vc_boost_loops {
	const struct vc_lane_loops *lanes;
	/* Gradients of the log loss. Scores and gradients are by output, `stride` apart. */
	void (*logistic)(float *g, const double *scores, const uint32_t *labels, size_t n);
	void (*softmax)(float *g, const double *scores, const uint32_t *labels, size_t n,
	                size_t classes, size_t stride);
	/* The sums of |g| and h, each times the row's mass. */
	struct vc_totals (*magnitude)(const float *g, const float *mass, size_t n,
	                              struct vc_curvature curvature);
	/* Returns how many rows were drawn, and gives the sum of their squared gradients. */
	size_t (*draw)(struct vc_grad_sum *out, double *squares, const struct vc_boost_rows *rows,
	               const float *g, size_t first, size_t n, const struct vc_row_draw *draw);
	/* Copy the bytes of n drawn rows. */
	void (*pick)(uint8_t *out, const uint8_t *bytes, const struct vc_grad_sum *drawn, size_t n);
	/* Add the n drawn rows that are listed to the bins of each lane. */
	void (*count)(struct vc_grad_sum *histogram, const struct vc_drawn_rows *sample,
	              const uint32_t *list, size_t n);
	void (*add)(struct vc_grad_sum *to, const struct vc_grad_sum *bins, size_t count);
	void (*subtract)(struct vc_grad_sum *from, const struct vc_grad_sum *bins, size_t count);
	/* Copy rows that pass to the start of `out`, and the others to its end. Returns how many
	 * pass. `passes` is 1 or 0 for each byte. */
	size_t (*divide)(uint32_t *out, const uint32_t *list, size_t n, const uint8_t *bytes,
	                 const uint8_t *passes);
	/* How many of the bins to add to `left` for the best score, or 0 if none beats scan->best.
	 * The fewest wins a tie. May read VC_SCAN_PADDING bins too far. */
	size_t (*scan)(struct vc_cut_scan *scan, struct vc_grad_sum left,
	               const struct vc_grad_sum *bins, size_t count);
	/* Add each row to sums[4 leaf + i] for some i below 4. */
	void (*gather)(struct vc_totals *sums, const uint16_t *leaves,
	               const struct vc_boost_rows *rows, const float *g, size_t first, size_t n,
	               struct vc_curvature curvature);
};

extern const struct vc_boost_loops vc_boost_portable, vc_boost_avx2;
const struct vc_boost_loops *vc_best_boost_loops(void);
#endif
