/* A bound in plain words. */
#ifndef VC_BOUND_BOUND_TEXT_H
#define VC_BOUND_BOUND_TEXT_H
#include "base/run.h"
#include "bound/method.h"

/* Append a paragraph on one row, whose result is already stored: the evidence that gave its bound,
 * and for each flaw what would mend it. `asked` is the method that the user named. */
void vc_explain_bound(struct vc_buf *out, const struct vc_candidates *candidates, size_t row,
                      const struct vc_method *asked, const struct vc_bound_result *result,
                      const struct vc_facts *facts);

/* A clause that says why a result with flaws is heuristic. */
const char *vc_first_reason(const struct vc_bound_result *result);

/* One warning for each of `doubts`, with what to do. */
void vc_tell_doubts(const struct vc_run *run, unsigned doubts);

/* Whether the row has errors on a test table, other than its own held rows. */
bool vc_has_unused_test(const struct vc_facts *facts);

/* Every method, as a table or, for a terminal, as paragraphs. */
void vc_list_methods(struct vc_buf *out, bool terminal);
#endif
