/* A candidate table cut down to what a person can take in on a terminal. */
#ifndef VC_CLI_GLANCE_H
#define VC_CLI_GLANCE_H
#include "table/sheet.h"

/* True if the sheet's rows hold models. */
bool vc_glance_suits(const struct vc_sheet *sheet);

/* Write it aligned, without evidence, models and empty columns. Risks get four digits, and bounds
 * are rounded up. */
int vc_glance_write(FILE *stream, const struct vc_sheet *sheet, struct vc_err *err);
#endif
