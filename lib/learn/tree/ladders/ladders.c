#include "learn/tree/ladders/ladders.h"
#include "learn/tree/cart/cart.h"
#include "learn/tree/dyadic/dyadic.h"
#include "learn/tree/exact/exact.h"
#include "learn/tree/mdl/mdl.h"
#include <limits.h>
#include <math.h>

struct tree_ladder {
	bool wanted;
	int (*fit)(const struct vc_tree_params *params, const struct vc_task *task,
	           struct vc_fits *fits, struct vc_err *err);
	unsigned first, last; /* the variants of its fits */
	double cost;          /* a rough guide to its share of the time */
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
		params->cart = params->unnamed = true;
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

/* Coded trees that nobody named are left out where they cannot serve. */
static int check_table(bool *coded, const struct vc_tree_params *params, const struct vc_task *task,
                       struct vc_err *err)
{
	const struct vc_data *data = task->data;
	const size_t classes = vc_class_count(&data->target);
	const bool named = params->mdl && (!params->unnamed || params->code != VC_BOTH_CODES);
	const char *search = named            ? "coded"
	                     : params->exact  ? "exact"
	                     : params->dyadic ? "dyadic"
	                                      : NULL;

	*coded = params->mdl && !data->weights && classes <= VC_CODED_CLASSES_MAX;
	if (data->weights && search)
		return vc_fail(err, VC_EDATA,
		               "%s: the rows have weights, and the search for %s trees counts "
		               "every row once; use --cart, or leave out --weight",
		               vc_data_file(data, 0), search);
	if (named && !*coded)
		return vc_fail(err, VC_ELIMIT,
		               "%s: column '%.80s': it has %zu classes, and coded trees take at "
		               "most %d; use --cart, or choose another label with -y",
		               vc_data_file(data, 0), data->target.name, classes,
		               VC_CODED_CLASSES_MAX);
	return 0;
}

/* A row pays for its search, its code and its size, in one prefix code, and so the options that ask
 * for them are free: no search lets the other ladders or sizes change a tree. A size is a usual
 * rung, the largest tree, or an escape and its binary digits. Coded trees have one tree from each
 * usual rung up to the next. */
static void declare_choices(struct vc_fit *fit)
{
	enum { LARGEST = 62, ESCAPE, SYMBOLS };
	const bool coded = fit->variant == VC_PLAIN_TREES || fit->variant == VC_GUIDED_TREES;
	size_t rung = 0, size = 0;

	vc_fit_variant(fit, vc_min_size(fit->variant, VC_DYADIC_TREES), VC_DYADIC_TREES + 1);
	for (; rung < LARGEST && (double)vc_next_tree_size(size) <= fit->setting; rung++)
		size = vc_next_tree_size(size);
	if (isinf(fit->setting)) {
		vc_fit_variant(fit, LARGEST, SYMBOLS);
	} else if (rung < LARGEST && (coded || (double)size == fit->setting)) {
		vc_fit_variant(fit, rung, SYMBOLS);
	} else {
		/* Any size past the most rows gives the same tree. */
		const size_t k = (size_t)fmin(fit->setting, (double)VC_ROWS_MAX);
		const size_t digits = (size_t)ilogb((double)k), first = (size_t)1 << digits;

		vc_fit_variant(fit, ESCAPE, SYMBOLS);
		vc_fit_variant(fit, digits, 32);
		vc_fit_variant(fit, k - first, first);
	}
}

static int fit_ladders(const struct vc_learner *self, const struct vc_task *task,
                       struct vc_fits *fits, struct vc_err *err)
{
	const struct vc_tree_params *params = (const struct vc_tree_params *)self;
	bool coded;

	if (check_table(&coded, params, task, err) < 0)
		return -1;
	const struct tree_ladder ladders[] = {
	        {params->cart, vc_fit_cart_trees, VC_GREEDY_TREES, VC_GREEDY_TREES, 1},
	        {coded, vc_fit_mdl_trees, VC_PLAIN_TREES, VC_GUIDED_TREES, 4},
	        {params->exact, vc_fit_exact_trees, VC_EXACT_TREES, VC_EXACT_TREES, 20},
	        {params->dyadic, vc_fit_dyadic_trees, VC_DYADIC_TREES, UINT_MAX, 4},
	};
	double total = 0, done = 0;

	for (size_t i = 0; i < VC_COUNT(ladders); i++)
		total += ladders[i].wanted ? ladders[i].cost : 0;
	if (coded)
		vc_progress_advice(task->run, "use --cart");
	for (size_t i = 0; i < VC_COUNT(ladders); i++) {
		struct vc_fits like =
		        task->like ? own_fits(task->like, &ladders[i]) : (struct vc_fits){0};
		struct vc_task own = *task;
		struct vc_run_part part;

		if (!ladders[i].wanted || (task->like && like.count == 0))
			continue;
		own.like = task->like ? &like : NULL;
		own.run = vc_run_part(&part, task->run, NULL, done / total,
		                      (done + ladders[i].cost) / total, false);
		done += ladders[i].cost;
		if (ladders[i].fit(params, &own, fits, err) < 0)
			return -1;
	}
	for (size_t i = 0; i < fits->count; i++)
		declare_choices(&fits->items[i]);
	return 0;
}

struct vc_tree_params vc_tree_defaults(void)
{
	return (struct vc_tree_params){
	        .learner = {.takes = VC_TAKES_TEXT | VC_TAKES_MISSING | VC_TAKES_WEIGHTS,
	                    .check = check_settings,
	                    .fit = fit_ladders},
	        .depth = VC_ANY_DEPTH,
	        .min_leaf = 1};
}
