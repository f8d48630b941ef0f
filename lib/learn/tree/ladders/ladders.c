#include "learn/tree/ladders/ladders.h"
#include "learn/tree/cart/cart.h"
#include "learn/tree/dyadic/dyadic.h"
#include "learn/tree/exact/exact.h"
#include "learn/tree/mdl/mdl.h"
#include <limits.h>

struct tree_ladder {
	bool wanted;
	int (*fit)(const struct vc_tree_params *params, const struct vc_task *task,
	           struct vc_fits *fits, struct vc_err *err);
	unsigned first, last; /* the variants of its fits */
};

static int check_exact(const struct vc_tree_params *params, struct vc_err *err)
{
	const char *clash = params->learner.regress        ? "--regress"
	                    : params->learner.class_weight ? "--class-weight"
	                    : params->min_leaf > 1         ? "--min-leaf"
	                                                   : NULL;

	if (clash && (params->exact || params->dyadic))
		return vc_fail(
		        err, VC_EUSAGE,
		        "%s finds the fewest errors among all trees of a size, and cannot take "
		        "%s; use --cart",
		        params->exact ? "--exact" : "--dyadic", clash);
	return 0;
}

static int check_settings(struct vc_learner *self, struct vc_err *err)
{
	struct vc_tree_params *params = (struct vc_tree_params *)self;

	if (!params->cart && !params->mdl && !params->exact && !params->dyadic) {
		params->cart = true;
		params->mdl = !self->regress;
	}

	if (self->regress && params->mdl)
		return vc_fail(err, VC_EUSAGE, "--mdl needs classes; use --cart with --regress");
	if (params->time_limit > 0 && !params->exact)
		return vc_fail(err, VC_EUSAGE, "--time-limit needs --exact");
	if (params->code != VC_BOTH_CODES && !params->mdl)
		return vc_fail(err, VC_EUSAGE, "--code needs --mdl");
	return check_exact(params, err);
}

/* A ladder's fits lie side by side. */
static struct vc_fits own_fits(const struct vc_fits *fits, const struct tree_ladder *ladder)
{
	struct vc_fits own = {0};

	for (struct vc_fit *fit = fits->items; fit < fits->items + fits->count; fit++)
		if (fit->variant >= ladder->first && fit->variant <= ladder->last &&
		    own.count++ == 0)
			own.items = fit;
	return own;
}

static int fit_ladders(const struct vc_learner *self, const struct vc_task *task,
                       struct vc_fits *fits, struct vc_err *err)
{
	const struct vc_tree_params *params = (const struct vc_tree_params *)self;
	const struct tree_ladder ladders[] = {
	        {params->cart, vc_fit_cart_trees, VC_GREEDY_TREES, VC_GREEDY_TREES},
	        {params->mdl, vc_fit_mdl_trees, VC_PLAIN_TREES, VC_GUIDED_TREES},
	        {params->exact, vc_fit_exact_trees, VC_EXACT_TREES, VC_EXACT_TREES},
	        {params->dyadic, vc_fit_dyadic_trees, VC_DYADIC_TREES, UINT_MAX},
	};

	for (size_t i = 0; i < VC_COUNT(ladders); i++) {
		struct vc_task part = *task;
		struct vc_fits like = {0};

		if (task->like) {
			like = own_fits(task->like, &ladders[i]);
			part.like = &like;
		}
		if (ladders[i].wanted && (!task->like || like.count > 0) &&
		    ladders[i].fit(params, &part, fits, err) < 0)
			return -1;
	}
	return 0;
}

struct vc_tree_params vc_tree_defaults(void)
{
	return (struct vc_tree_params){.learner = {.takes = VC_TAKES_TEXT | VC_TAKES_MISSING,
	                                           .check = check_settings,
	                                           .fit = fit_ladders},
	                               .depth = VC_ANY_DEPTH,
	                               .min_leaf = 1};
}
