/* Bounds from numbers alone, and the rows that a wanted penalty needs. */
#ifndef VC_BOUND_CALCULATOR_H
#define VC_BOUND_CALCULATOR_H
#include "base/list.h"
#include "bound/certify.h"

/* In the order of the columns. */
enum vc_calculator_input {
	VC_IN_N,
	VC_IN_ERRORS,
	VC_IN_RISK,
	VC_IN_VC,
	VC_IN_K,
	VC_IN_D,
	VC_IN_BITS,
	VC_IN_LOG_GROWTH,
	VC_IN_GIBBS,
	VC_IN_KL,
	VC_IN_EPSILON,
	VC_INPUT_COUNT
};

/* Fill an empty table with a row for each combination of the lists that are not empty; the last
 * varies fastest. Each row is a question of its own, with the whole of delta. Given epsilon, the
 * answer is n; otherwise it is the bound. Bad numbers are VC_EUSAGE. */
int vc_calculate(struct vc_candidates *candidates, const struct vc_numbers inputs[VC_INPUT_COUNT],
                 const struct vc_method *method, double delta, struct vc_buf *explanation,
                 struct vc_err *err);
#endif
