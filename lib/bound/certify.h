/* From the evidence in a candidate table to its bounds. */
#ifndef VC_BOUND_CERTIFY_H
#define VC_BOUND_CERTIFY_H
#include "base/run.h"
#include "bound/method.h"

#define VC_DELTA_DEFAULT 0.05
#define VC_DELTA_AUTO 0.0 /* stands for 1 / sqrt(n + 1) */

/* What is asked of vc_certify_as. */
struct vc_certification {
	const struct vc_method *method;
	double delta;               /* in (0, 1), or VC_DELTA_AUTO */
	bool once;                  /* the table is the only look at its test rows */
	struct vc_buf *explanation; /* if not NULL, it gets a paragraph for each row */
};

/* Fill in penalty, bound, method and status, and the key delta, appending the columns that the
 * table lacks. A row without the method's inputs gets NA; it is an error if all do. A cut or cover
 * without held errors keeps what it has under the default method. */
int vc_certify_as(struct vc_candidates *candidates, const struct vc_certification *asked,
                  const struct vc_run *run, struct vc_err *err);

double vc_delta_for(double delta, const struct vc_facts *facts);

/* Write the four cells of one row. The bound is rounded up, at its tenth digit. */
int vc_bound_store(struct vc_candidates *candidates, size_t row,
                   const struct vc_bound_result *result, double risk, struct vc_err *err);
#endif
