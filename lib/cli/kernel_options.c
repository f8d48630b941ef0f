#include "cli/kernel_options.h"

struct vc_kernel_options vc_kernel_options_for(struct vc_kernel_grid *grid)
{
	const char *help = grid->kind == VC_KERNEL_RBF ? "the kernel (rbf)" : "the kernel (linear)";

	return (struct vc_kernel_options){{
	        VC_CHOICE("kernel", "NAME", &grid->kind, vc_kernel_names, help),
	        VC_NUMBERS("gamma", &grid->gamma,
	                   "scale of the rbf, poly and sigmoid kernels (1/d)",
	                   VC_INSIDE(0, INFINITY)),
	        VC_NUMBERS("degree", &grid->degree, "power of the poly kernel (3)",
	                   VC_WHOLE(1, VC_KERNEL_DEGREE_MAX)),
	        VC_NUMBERS("coef0", &grid->coef0,
	                   "constant term of the kernel (1 for poly, 0 for sigmoid)",
	                   VC_INSIDE(-INFINITY, INFINITY)),
	        VC_NUMBERS("landmarks", &grid->landmarks,
	                   "build the model on so many rows: much faster on a large table (all)",
	                   VC_WHOLE(1, VC_LANDMARKS_MAX)),
	        {0},
	}};
}
