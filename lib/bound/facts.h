/* What one row says, as numbers. vckit-candidates(5) describes each field. */
#ifndef VC_BOUND_FACTS_H
#define VC_BOUND_FACTS_H
#include "candidates/candidates.h"

/* A number that the row lacks is NaN. */
struct vc_facts {
	double n, errors, risk, d, k, vc, classes;
	double counted_n, counted_errors, prior, bits, log_growth, gibbs, kl, margin_vc, dof;
	double held_n, held_errors, held_risk, held_bits, held_groups, held_group_risk;
	double test_n, test_errors, test_models, test_twins, test_baseline, code_bits;
	double shares, delta, baseline, test_risk, cv_risk;
	struct vc_span family, method; /* empty if absent */
	unsigned unproven;             /* a set of vc_evidence_kind */
	unsigned why, test_why;        /* sets of vc_doubt */
	bool by_group;                 /* unit=group */
	bool vouched;                  /* independent=yes */
	bool test_is_held; /* the test results are those of the rows that chose it or its cut */
	bool decided;      /* the row is of model-cut or model-cover */
	bool has_model;    /* so `errors` was counted on the training rows */
	bool only_risk;    /* the table has no `errors`, and `risk` stands in */
};

/* Read a row, and refuse numbers that are impossible, alone or together. With `summed`, `errors`
 * is a sum of real losses, and so need not be whole or at most n. */
int vc_facts_read(struct vc_facts *facts, const struct vc_candidates *candidates, size_t row,
                  bool summed, struct vc_err *err);

/* The errors, or the least whole number that `risk` allows; NaN in regression. */
double vc_facts_errors(const struct vc_facts *facts);

/* The risk, or errors / n. */
double vc_facts_risk(const struct vc_facts *facts);
#endif
