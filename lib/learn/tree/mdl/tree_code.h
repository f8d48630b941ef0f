/* The two tree codes: what a test or a label costs, in bits. tree_code.c states both.
 * At any node the weights 2^-bits of the tests add up to at most 1, and so do those of the labels.
 * They depend on the pilot's rows and on the tests above, and on nothing else. */
#ifndef VC_LEARN_TREE_MDL_TREE_CODE_H
#define VC_LEARN_TREE_MDL_TREE_CODE_H
#include "learn/tree/mdl/walk.h"

enum { VC_LEANINGS = 4 }; /* the ways in which the guided code expects levels to part */

/* Call it before asking the price of a test at this node. False if memory ran out. */
bool vc_code_prepare(struct vc_walk *walk, struct vc_path_node *here);

/* `barred` is a label that this leaf cannot have, or VC_NONE. */
double vc_label_bits(struct vc_walk *walk, struct vc_path_node *here, uint32_t label,
                     uint32_t barred);

/* INFINITY for a test that the tests above make pointless, if the code leaves those out. */
double vc_test_bits(const struct vc_codebook *codebook, const struct vc_path_node *here,
                    const struct vc_coded_test *test);
double vc_cut_bits(const struct vc_codebook *codebook, const struct vc_path_node *here,
                   const struct vc_coded_feature *feature, size_t cut);

static inline bool vc_is_open(const struct vc_path_node *here,
                              const struct vc_coded_feature *feature, size_t bin)
{
	return !here->open || here->open[feature->first + bin];
}

/* The price of a set of open levels, kept up as they are added and taken out. */
struct vc_subset_price {
	const struct vc_codebook *codebook;
	const struct vc_path_node *here;
	const struct vc_coded_feature *feature;
	size_t size, open;
	double log_weights[VC_LEANINGS];
};

struct vc_subset_price vc_empty_subset(const struct vc_codebook *codebook,
                                       const struct vc_path_node *here,
                                       const struct vc_coded_feature *feature);
void vc_reprice_subset(struct vc_subset_price *price, size_t level, bool add);
double vc_subset_bits(const struct vc_subset_price *price);

/* What every subset of this feature pays, for naming it. */
double vc_least_subset_bits(const struct vc_codebook *codebook, const struct vc_path_node *here,
                            const struct vc_coded_feature *feature);

/* How much of a divided node's subtree the pilot expects on the left, in whole parts. */
unsigned vc_left_parts(struct vc_walk *walk, const struct vc_path_node *here);

/* What a split with so many splits below it on each side pays for the tree's shape. Over all the
 * ways to share out one number of splits, the weights add up to 1. */
double vc_share_bits(const struct vc_codebook *codebook, unsigned left_parts, size_t left,
                     size_t right);

/* What a tree of k splits pays besides its splits and labels. */
double vc_frame_bits(const struct vc_codebook *codebook, size_t k);
#endif
