/* What feature-code and feature-map share. */
#ifndef VC_CLI_DERIVE_FILTER_H
#define VC_CLI_DERIVE_FILTER_H
#include "cli/cli.h"
#include "feature/derive.h"

/* If `result`, that of beginning the deriver, is 0: charge a held table for the program's options,
 * record any signs of dependent rows, and write the table. Closes the deriver, and returns as
 * vc_cli_finish does. */
int vc_derive_filter_finish(struct vc_cli *cli, struct vc_deriver *deriver, int result);
#endif
