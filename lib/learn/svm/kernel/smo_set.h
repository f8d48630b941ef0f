/* The working set: its choice (smo_choose.c), its kernel rows (smo_set.c) and its steps
 * (smo_block.c). */
#ifndef VC_LEARN_SVM_KERNEL_SMO_SET_H
#define VC_LEARN_SVM_KERNEL_SMO_SET_H
#include "learn/svm/kernel/smo_share.h"

enum { VC_SMO_SET = 1024 }; /* the most variables in a working set */

struct vc_smo_candidate {
	double slope;
	uint32_t place;
};

struct vc_smo_set {
	struct vc_smo *smo;
	struct vc_smo_share *share;
	struct vc_smo_candidate *candidates;
	size_t count;
	uint32_t *members; /* variables */
	uint32_t *points, *places;
	size_t layout; /* smo->layout while the rest describes these members */
	bool shared;   /* the batch's store has all their values */
	struct vc_block block;
	double *before; /* beta at the start of the round */
	struct vc_sources sources;
	struct vc_postings index;
	char *panels, *store;
	void **rows; /* for each member, its row in `store`, or NULL */
	size_t stored;
	double *seeds;
};

static inline struct vc_smo_variable *vc_smo_member(const struct vc_smo_set *set, size_t member)
{
	return &set->smo->variables[set->members[member]];
}

void vc_smo_set_open(struct vc_smo_set *set, struct vc_smo *smo, struct vc_smo_share *share);
void vc_smo_choose(struct vc_smo_set *set);
int vc_smo_arrange_set(struct vc_smo_set *set, struct vc_err *err);
const void *vc_smo_find_row(struct vc_smo_set *set, size_t member); /* one that `rows` lacks */

/* Improve the set until its own gap is `goal`, or for a while, and list what moved in smo->terms.
 * Sets *unbounded if the objective can rise for ever. */
int vc_smo_improve(struct vc_smo_set *set, double goal, bool *unbounded, struct vc_err *err);
#endif
