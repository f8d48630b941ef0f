/* The methods of bound(1). Each is one function, and one entry in vc_methods. */
#ifndef VC_BOUND_METHOD_H
#define VC_BOUND_METHOD_H
#include "bound/facts.h"

/* Bits of a set: the conditions of a theorem that a row does not meet. */
enum vc_flaw {
	VC_FLAW_FORMULA = 1 << 0,   /* the method itself is no theorem at a confidence level */
	VC_FLAW_UNPROVEN = 1 << 1,  /* the fitter lists the evidence as unproven */
	VC_FLAW_NO_PRIOR = 1 << 2,  /* nothing shows that the class was named beforehand */
	VC_FLAW_OVERSPENT = 1 << 3, /* the table's priors add up to more than 1 */
	VC_FLAW_CLASSES = 1 << 4,   /* more than two classes */
	VC_FLAW_INFINITE = 1 << 5,  /* infinite VC dimension */
	VC_FLAW_COUNTED = 1 << 6,   /* the formula counts rows that helped to fix the class */
	VC_FLAW_LADDER = 1 << 7,    /* the rows are not one nested ladder */
	VC_FLAW_NOT_TREE = 1 << 8,  /* the class may be richer than k(d+1) allows */
	VC_FLAW_FEW_ROWS = 1 << 9,
	VC_FLAW_TRAINING = 1 << 10,  /* a hold-out bound on what seem to be training errors */
	VC_FLAW_NOT_VOTE = 1 << 11,  /* the model errs more than its Gibbs classifier allows */
	VC_FLAW_UNBOUNDED = 1 << 12, /* the loss has no limit */
	VC_FLAW_TEST_ROWS = 1 << 13, /* model-score doubts that the test rows are independent */
	VC_FLAW_DOUBTED = 1 << 14    /* the test rows show one of the result's `doubts` */
};

/* What a row's bound takes from outside the row. */
struct vc_terms {
	double delta;
	double shares;   /* rows without a prior get one part in this many */
	bool lone;       /* the row is a question of its own, put to the calculator */
	bool has_priors; /* some row of the table has a prior, and those may use all of delta */
	bool overspent;  /* the distinct shares add up to more than 1 */
	bool once;       /* this table is the only look at its test rows */
};

/* The bound is proven if there are no flaws. */
struct vc_bound_result {
	const struct vc_method *method; /* that gave the bound; NULL if the row lacks its inputs */
	double bound;
	unsigned flaws;
	unsigned doubts;        /* the reasons behind VC_FLAW_UNPROVEN and VC_FLAW_DOUBTED */
	double n, errors, size; /* as the formula took them; `size` is of the method's `measure` */
	double delta, weight;   /* it fails with probability delta * weight; `weight` may be NaN */
	double shares; /* outside the joint guarantee, the rows that share delta; else NaN */
	bool by_group; /* `n` counts groups, and `errors` is the sum of their error rates */
};

/* The bound is NaN if the row lacks an input. */
typedef struct vc_bound_result vc_theorem_fn(const struct vc_facts *facts,
                                             const struct vc_terms *terms);

struct vc_method {
	const char *name;
	vc_theorem_fn *apply;
	const char *measure; /* what it charges for, in words; NULL if nothing */
	const char *inputs, *formula, *conditions, *source;
	unsigned spends; /* the kinds of evidence on which it spends a prior */
	bool estimate;   /* never proven */
	bool ladder;     /* proven only if the rows of the table are one ladder */
	bool tests;      /* it counts errors on test rows */
	bool regress;    /* `errors` is a sum of squares */
};

extern const struct vc_method vc_methods[]; /* `best` is first; ends with a NULL name */

const struct vc_method *vc_method_find(const char *name); /* NULL if there is none */

struct vc_bound_result vc_apply_method(const struct vc_method *method, const struct vc_facts *facts,
                                       const struct vc_terms *terms);

/* What one kind of evidence spends of delta. Rows of one class have equal shares, and spend once.
 */
struct vc_delta_share {
	unsigned kind; /* a vc_evidence_kind */
	double prior, n;
	double size; /* of the class; 0 where the evidence tells only of one model */
};

enum { VC_DELTA_SHARES_MAX = 3 };

/* The shares that `method` spends with the row's prior. Returns their number. */
size_t vc_delta_shares(struct vc_delta_share shares[VC_DELTA_SHARES_MAX],
                       const struct vc_method *method, const struct vc_facts *facts);
#endif
