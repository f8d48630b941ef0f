/* --kernel, --gamma, --degree, --coef0 and --landmarks, for the fitters that take a kernel. */
#ifndef VC_CLI_KERNEL_OPTIONS_H
#define VC_CLI_KERNEL_OPTIONS_H
#include "cli/option.h"
#include "learn/kernel_grid.h"

struct vc_kernel_options {
	struct vc_option table[6]; /* for vc_program.more_options */
};

/* Options that fill `grid`. Its kind on entry is the default, and must be linear or rbf. */
struct vc_kernel_options vc_kernel_options_for(struct vc_kernel_grid *grid);
#endif
