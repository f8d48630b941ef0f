/* Trees of short description, whose length in a fixed code gives them an Occam bound. */
#ifndef VC_LEARN_TREE_MDL_MDL_H
#define VC_LEARN_TREE_MDL_MDL_H
#include "learn/tree/mdl/mdl_search.h"
#include "learn/tree/params.h"

enum { VC_CODED_CLASSES_MAX = 1000 }; /* every node costs its bins times its classes */

/* The ladders of --mdl, one for each code. */
int vc_fit_mdl_trees(const struct vc_tree_params *params, const struct vc_task *task,
                     struct vc_fits *fits, struct vc_err *err);

struct vc_tree_coding {
	struct vc_pilot pilot;
	bool guided;
	enum vc_mdl_effort effort;
};

/* One ladder, with the pilot given. The bounds hold only if it was drawn without a look at the
 * data.
 */
int vc_fit_coded_trees(const struct vc_tree_params *params, const struct vc_tree_coding *coding,
                       const struct vc_task *task, struct vc_fits *fits, struct vc_err *err);
#endif
