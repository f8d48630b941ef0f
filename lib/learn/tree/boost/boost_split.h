/* The best test for a leaf, from its histogram. */
#ifndef VC_LEARN_TREE_BOOST_BOOST_SPLIT_H
#define VC_LEARN_TREE_BOOST_BOOST_SPLIT_H
#include "learn/tree/boost/boost_loops.h"

/* What holds for one whole tree. Its numbers are scaled as the tallies are. */
struct vc_split_rules {
	const struct vc_boost_rows *rows;
	const struct vc_boost_loops *loops;
	const struct vc_drawn_rows *sample;
	float l2;
	int32_t least;          /* weight in a leaf */
	int32_t one_row;        /* the weight of a row */
	float squares;          /* the drawn rows' squared gradients, for each unit of weight */
	const int8_t *monotone; /* NULL, or for each input 1, 0 or -1 */
	const bool *cut_before; /* NULL, or for each bin whether an earlier tree cuts after it */
	bool varied;            /* let luck choose among tests whose gains are alike */
};

struct vc_boost_split {
	float gain; /* 0 if no test is worth making */
	struct vc_grad_sum left;
	struct vc_lane_step step; /* but for `from` */
};

void vc_boost_best_split(struct vc_boost_split *split, const struct vc_split_rules *rules,
                         const struct vc_grad_sum *histogram, struct vc_grad_sum total,
                         uint64_t luck);
#endif
