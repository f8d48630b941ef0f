/* A solver's memory, and the variables of a problem. */
#include "learn/svm/kernel/smo.h"
#include <string.h>

/* A cost above this could overflow the objective, and no alpha that means anything reaches it. */
#define LARGEST_COST 1e80

enum { TWIN_SEARCH = 8 }; /* regression can have any number of targets for the same features */

static void *take_cells(struct vc_smo *smo, size_t rows, size_t cells)
{
	return vc_arena_take(&smo->arena, rows * cells, sizeof(double));
}

static void take_set(struct vc_smo *smo, size_t most)
{
	struct vc_smo_set *set = &smo->set;

	VC_TAKE(&smo->arena, set->members, 2 * most);
	VC_TAKE(&smo->arena, set->points, most);
	VC_TAKE(&smo->arena, set->places, most);
	VC_TAKE(&smo->arena, set->before, most);
	VC_TAKE(&smo->arena, set->rows, most);
	VC_TAKE(&smo->arena, set->seeds, most);
	VC_TAKE(&smo->arena, smo->candidates, most);
	set->block.residual = take_cells(smo, most, 1);
	set->block.up = take_cells(smo, most, 1);
	set->block.down = take_cells(smo, most, 1);
	set->block.diagonal = take_cells(smo, most, 1);
	set->panels = take_cells(smo, most, vc_panel_cells(&smo->data->points));
	set->store = take_cells(smo, most, most);
	set->sources = vc_sources_take(&smo->data->points, most, &smo->arena);
}

static void take_scratch(struct vc_smo_scratch *scratch, struct vc_smo *smo, size_t chunk)
{
	const struct vc_points *points = &smo->data->points;

	scratch->panel = take_cells(smo, smo->data->exact->width, vc_panel_cells(points));
	if (points->rare.sparse)
		scratch->seeds = take_cells(smo, chunk, VC_SEED_STRIDE);
	if (smo->cache.bytes) {
		scratch->values = take_cells(smo, chunk, smo->data->exact->width);
		VC_TAKE(&smo->arena, scratch->rows, chunk);
	}
}

/* The cache holds panels first, in up to half of it, and then kernel rows. */
static void take_field(struct vc_smo *smo, size_t places, size_t cache_bytes)
{
	struct vc_smo_field *field = &smo->field;
	const size_t chunk = vc_min_size(places, VC_SMO_CHUNK), workers = vc_workers(&smo->run);
	const size_t point_bytes = vc_panel_cells(&smo->data->points) *
	                           (smo->data->single ? sizeof(float) : sizeof(double));

	field->sources = vc_sources_take(&smo->data->points, chunk, &smo->arena);
	field->weights = take_cells(smo, chunk, 1);
	VC_TAKE(&smo->arena, field->points, chunk);
	VC_TAKE(&smo->arena, field->rows, chunk);
	field->panel_bytes = vc_min_size(cache_bytes / 2, places * point_bytes);
	VC_TAKE(&smo->arena, field->panels, field->panel_bytes);
	smo->cache.bytes = vc_smo_cache_bytes(smo->data, places, cache_bytes - field->panel_bytes);
	VC_TAKE(&smo->arena, smo->cache.cells, smo->cache.bytes);
	VC_TAKE(&smo->arena, smo->cache.slots, smo->cache.bytes ? places : 0);
	VC_TAKE(&smo->arena, field->scratch, workers);
	for (size_t worker = 0; field->scratch && worker < workers; worker++)
		take_scratch(&field->scratch[worker], smo, chunk);
}

static void take_share(struct vc_smo *smo, size_t chunk)
{
	const struct vc_smo_store *store = smo->store;
	struct vc_smo_share *share = &smo->share;

	VC_TAKE(&smo->arena, share->wanted, store->segments);
	VC_TAKE(&smo->arena, share->points, chunk);
	VC_TAKE(&smo->arena, share->missing, chunk);
	VC_TAKE(&smo->arena, share->listed_at, smo->data->batch->rows->n);
	VC_TAKE(&smo->arena, share->rows, chunk);
	VC_TAKE(&smo->arena, share->spare, chunk * store->piece_bytes);
	VC_TAKE(&smo->arena, share->sums, store->segments * VC_SMO_SEGMENT);
	VC_TAKE(&smo->arena, share->members, chunk);
	VC_TAKE(&smo->arena, share->offsets, chunk);
	VC_TAKE(&smo->arena, share->keys, chunk);
	VC_TAKE(&smo->arena, share->ends, store->segments);
}

int vc_smo_open(struct vc_smo *smo, const struct vc_smo_data *data, struct vc_smo_store *store,
                size_t rows, size_t cache_bytes, const struct vc_run *run, struct vc_err *err)
{
	const size_t places = (rows / VC_WIDTH_MAX + 1) * VC_WIDTH_MAX;
	struct vc_arena *arena = &smo->arena;

	smo->data = data;
	smo->store = store;
	smo->run = *run;
	VC_TAKE(arena, smo->variables, places);
	VC_TAKE(arena, smo->variable_of, places);
	VC_TAKE(arena, smo->first_variable, data->batch->rows->n);
	VC_TAKE(arena, smo->variable_at, places);
	VC_TAKE(arena, smo->points, places);
	VC_TAKE(arena, smo->residual, places);
	VC_TAKE(arena, smo->up, places);
	VC_TAKE(arena, smo->down, places);
	VC_TAKE(arena, smo->records, 3 * places); /* 3/4 + 9/16 + ... */
	VC_TAKE(arena, smo->terms.variables, places);
	VC_TAKE(arena, smo->terms.weights, places);
	VC_TAKE(arena, smo->counting, VC_SMO_CHUNK + VC_SMO_SET);
	take_set(smo, vc_min_size(places, VC_SMO_SET));
	take_field(smo, places, cache_bytes);
	if (store->capacity)
		take_share(smo, vc_min_size(places, VC_SMO_CHUNK));
	if (arena->failed)
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < VC_SMO_CHUNK + VC_SMO_SET; i++)
		smo->counting[i] = i;
	return 0;
}

void vc_smo_close(struct vc_smo *smo)
{
	vc_postings_free(&smo->set.index);
	vc_postings_free(&smo->field.index);
	vc_arena_free(&smo->arena);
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
	smo->nap_count = smo->set.count = smo->cache.used = smo->rounds = 0;
	smo->set.ready = smo->field.packed = false;
	smo->travel = smo->squares = smo->steps = smo->values = smo->computed = 0;
	return consistent;
}
