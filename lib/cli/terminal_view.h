/* A candidate table cut down to what a person can take in on a terminal. */
#ifndef VC_CLI_TERMINAL_VIEW_H
#define VC_CLI_TERMINAL_VIEW_H
#include "candidates/candidates.h"

/* True if the table's rows hold models. */
bool vc_terminal_view_suits(const struct vc_candidates *candidates);

/* Write it aligned, without evidence, models and empty columns. Risks get four digits, and bounds
 * are rounded up. */
int vc_terminal_view_write(FILE *stream, const struct vc_candidates *candidates,
                           struct vc_err *err);
#endif
