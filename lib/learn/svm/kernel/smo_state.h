/* The variables of one problem, and its gradient.
 *
 * We maximise  sum target beta - epsilon sum |beta| - beta' K beta / 2  with sum beta = 0 and each
 * beta in its box, which covers classification and regression. A variable's residual is its target
 * less (K beta); the objective's slope as it moves up or down is the residual give or take epsilon.
 * At the optimum no slope upwards is above any slope downwards; the largest violation is the gap.
 */
#ifndef VC_LEARN_SVM_KERNEL_SMO_STATE_H
#define VC_LEARN_SVM_KERNEL_SMO_STATE_H
#include "learn/svm/kernel/smo_data.h"
#include <math.h>

enum { VC_SMO_CHUNK = 86 * VC_SUM_RUN }; /* terms in one pass over the residuals */

/* All the rows of a problem that have the same features and target. */
struct vc_smo_variable {
	double beta, low, high, target;
	uint32_t point;
	uint32_t place; /* in the arrays of vc_smo that go by place */
	uint32_t next;  /* 1 + another variable with the same features, or 0 */
	uint32_t slot;  /* 1 + its slot in the cache, or 0 */
	bool chosen;
};

/* Weighted variables whose kernel values are to be taken off some residuals. */
struct vc_smo_terms {
	size_t count;
	uint32_t *variables;
	double *weights;
};

struct vc_smo {
	const struct vc_smo_data *data;
	struct vc_run run;
	const struct vc_simd_ops *ops;
	double epsilon;

	size_t count, capacity;
	struct vc_smo_variable *variables;
	uint32_t *variable_of;    /* for each row of the problem */
	uint32_t *first_variable; /* for each row of the batch: 1 + a variable there, or 0 */

	/* By place. The first `active` places are not shrunk, and their residuals up to date. */
	size_t active;
	size_t layout; /* rises when the active places or the precision change */
	uint32_t *variable_at, *points;
	double *residual;
	double *up, *down;  /* slope less residual; infinite where the move is forbidden */
	double top, bottom; /* the highest active slope upwards, and the lowest downwards */

	struct vc_smo_terms terms; /* what has moved since the residuals were updated */
	uint32_t *counting;        /* 0, 1, 2... */

	/* Since the residuals were last computed afresh. */
	double path_length; /* the sum of |change in beta| size */
	size_t rounds;

	/* For progress, in kernel values of single precision: those so far, and a guess at the
	 * rest. */
	const struct vc_run *progress;
	double work, work_ahead;

	double squares;        /* the sum of beta^2 */
	double steps, values;  /* work done: steps on pairs, and kernel values */
	double computed;       /* kernel values that no cache supplied */
	struct vc_arena arena; /* for all the parts of the solver; their opener tests `failed` */
};

/* Take memory for problems of up to `rows` rows. */
void vc_smo_open(struct vc_smo *smo, const struct vc_smo_data *data, size_t rows,
                 const struct vc_run *run);

/* Make the variables of `problem`, all 0. False if equal rows with infinite costs contradict. */
bool vc_smo_load(struct vc_smo *smo, const struct vc_svm_problem *problem);

void vc_smo_find_extremes(struct vc_smo *smo); /* top and bottom */
void vc_smo_list_support(struct vc_smo *smo);  /* each beta that is not 0, into `terms` */

/* Room for `count` cells of either precision. */
static inline void *vc_smo_take_cells(struct vc_smo *smo, size_t count)
{
	return vc_arena_take(&smo->arena, count, sizeof(double));
}

static inline double vc_smo_value_work(const struct vc_smo *smo, const struct vc_simd_ops *ops)
{
	return ops == smo->data->exact ? 2.5 : 1;
}

static inline double vc_smo_up(const struct vc_smo_variable *variable, double epsilon)
{
	return variable->beta >= variable->high ? -INFINITY
	       : variable->beta < 0             ? epsilon
	                                        : -epsilon;
}

static inline double vc_smo_down(const struct vc_smo_variable *variable, double epsilon)
{
	return variable->beta <= variable->low ? INFINITY : variable->beta > 0 ? -epsilon : epsilon;
}

static inline bool vc_smo_is_free(const struct vc_smo_variable *variable)
{
	return variable->beta != 0 && variable->beta > variable->low &&
	       variable->beta < variable->high;
}

static inline void vc_smo_add_term(struct vc_smo_terms *terms, uint32_t variable, double weight)
{
	terms->variables[terms->count] = variable;
	terms->weights[terms->count] = weight;
	terms->count += weight != 0;
}

static inline struct vc_smo_terms vc_smo_some_terms(struct vc_smo_terms terms, size_t first,
                                                    size_t most)
{
	return (struct vc_smo_terms){vc_min_size(most, terms.count - first),
	                             terms.variables + first, terms.weights + first};
}
#endif
