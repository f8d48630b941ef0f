#include "learn/svm/kernel/smo_state.h"

/* A cost above this could overflow the objective, and no alpha that means anything reaches it. */
#define LARGEST_COST 1e80

enum { TWIN_SEARCH = 8 }; /* regression can have any number of targets for the same features */

void vc_smo_open(struct vc_smo *smo, const struct vc_smo_data *data, size_t rows,
                 const struct vc_run *run)
{
	const size_t places = (rows / VC_WIDTH_MAX + 1) * VC_WIDTH_MAX;
	struct vc_arena *arena = &smo->arena;

	smo->data = data;
	smo->capacity = places;
	smo->run = *run;
	VC_TAKE(arena, smo->variables, places);
	VC_TAKE(arena, smo->variable_of, places);
	VC_TAKE(arena, smo->first_variable, data->batch->rows->n);
	VC_TAKE(arena, smo->variable_at, places);
	VC_TAKE(arena, smo->points, places);
	VC_TAKE(arena, smo->residual, places);
	VC_TAKE(arena, smo->up, places);
	VC_TAKE(arena, smo->down, places);
	VC_TAKE(arena, smo->terms.variables, places);
	VC_TAKE(arena, smo->terms.weights, places);
	VC_TAKE(arena, smo->counting, VC_BLOCK_MAX);
	for (uint32_t i = 0; smo->counting && i < VC_BLOCK_MAX; i++)
		smo->counting[i] = i;
}

static uint32_t find_variable(struct vc_smo *smo, uint32_t point, double target)
{
	uint32_t link = smo->first_variable[point];

	for (int tried = 0; link && tried < TWIN_SEARCH; tried++) {
		if (smo->variables[link - 1].target == target)
			return link - 1;
		link = smo->variables[link - 1].next;
	}
	const uint32_t fresh = (uint32_t)smo->count++;

	smo->variables[fresh] = (struct vc_smo_variable){.target = target,
	                                                 .point = point,
	                                                 .place = fresh,
	                                                 .next = smo->first_variable[point]};
	smo->first_variable[point] = fresh + 1;
	return fresh;
}

/* True if `a` can rise and `b`, with the same features, fall for ever, with gain. */
static bool contradict(const struct vc_smo_variable *a, const struct vc_smo_variable *b,
                       double epsilon)
{
	return isinf(a->high) && isinf(b->low) && a->target - b->target > 2 * epsilon;
}

bool vc_smo_load(struct vc_smo *smo, const struct vc_svm_problem *problem)
{
	bool consistent = true;

	smo->count = 0;
	smo->epsilon = problem->regress ? problem->epsilon : 0;
	for (size_t i = 0; i < problem->n; i++) {
		const double target = problem->target[i];
		const double cost = problem->cost[i] > LARGEST_COST ? INFINITY : problem->cost[i];

		smo->variable_of[i] = find_variable(smo, smo->data->twin[problem->rows[i]], target);
		struct vc_smo_variable *variable = &smo->variables[smo->variable_of[i]];

		variable->high += problem->regress || target > 0 ? cost : 0;
		variable->low -= problem->regress || target < 0 ? cost : 0;
	}
	for (uint32_t v = 0; v < smo->count; v++) {
		const struct vc_smo_variable *variable = &smo->variables[v];
		const struct vc_smo_variable *twin =
		        variable->next ? &smo->variables[variable->next - 1] : NULL;

		if (twin && (contradict(variable, twin, smo->epsilon) ||
		             contradict(twin, variable, smo->epsilon)))
			consistent = false;
		smo->first_variable[variable->point] = 0;
		smo->variable_at[v] = v;
		smo->points[v] = variable->point;
		smo->residual[v] = variable->target;
		smo->up[v] = vc_smo_up(variable, smo->epsilon);
		smo->down[v] = vc_smo_down(variable, smo->epsilon);
	}
	smo->active = smo->count;
	smo->rounds = 0;
	smo->layout++;
	smo->path_length = smo->squares = smo->steps = smo->values = smo->computed = 0;
	return consistent;
}

void vc_smo_find_extremes(struct vc_smo *smo)
{
	enum { WAYS = 4 }; /* independent chains of comparisons */
	double top[WAYS] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
	double bottom[WAYS] = {INFINITY, INFINITY, INFINITY, INFINITY};

	for (size_t first = 0; first < smo->active; first += WAYS) {
		for (size_t way = 0; way < WAYS; way++) {
			const size_t place = vc_min_size(first + way, smo->active - 1);
			const double up = smo->residual[place] + smo->up[place];
			const double down = smo->residual[place] + smo->down[place];

			top[way] = up > top[way] ? up : top[way];
			bottom[way] = down < bottom[way] ? down : bottom[way];
		}
	}
	smo->top = fmax(fmax(top[0], top[1]), fmax(top[2], top[3]));
	smo->bottom = fmin(fmin(bottom[0], bottom[1]), fmin(bottom[2], bottom[3]));
}

void vc_smo_list_support(struct vc_smo *smo)
{
	smo->terms.count = 0;
	for (uint32_t v = 0; v < smo->count; v++)
		vc_smo_add_term(&smo->terms, v, smo->variables[v].beta);
}
