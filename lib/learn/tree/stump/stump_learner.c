#include "learn/tree/stump/stump_learner.h"
#include "learn/tree/finish.h"
#include "learn/tree/stump/stump.h"

struct stumps {
	const struct vc_task *task;
	struct vc_sorted_view view;
	struct vc_stump *best;       /* of each column */
	struct vc_stump_room *rooms; /* for each thread */
	uint32_t *marks;
	struct vc_tree_builder builder;
	struct vc_arena arena;
};

static int search_column(void *context, size_t j, size_t worker, struct vc_err *err)
{
	const struct stumps *stumps = context;

	return vc_best_stump(&stumps->best[j], &stumps->view, j, j + 1, &stumps->rooms[worker],
	                     err);
}

/* `column` is the name of the one column that was searched, or NULL. */
static int add_stump(struct vc_fits *fits, struct stumps *stumps, const struct vc_stump *stump,
                     const char *column, struct vc_err *err)
{
	const struct vc_task *task = stumps->task;
	struct vc_fit *fit;

	if (vc_fits_append(&fit, fits, "stump", VC_TREE, task->data, err) < 0)
		return -1;
	if (vc_builder_start(&stumps->builder, err) < 0)
		return -1;
	if (stump->feature != VC_NONE) {
		bool swapped;

		vc_stump_mark(stumps->marks, stump, &stumps->view);
		if (vc_split_as_marked(&swapped, &stumps->builder, 0, task->data, &stumps->view,
		                       stump->feature, stumps->marks, err) < 0)
			return -1;
	}
	if (vc_finish_tree(&fit->model, &stumps->builder, task, err) < 0)
		return -1;
	vc_send_blanks_with_most(&fit->model.tree, task->data);
	fit->k = 1;
	if (column)
		vc_put_word(&fit->params, "feature", column);
	vc_put_tree_evidence(fit, task, VC_ALL_STUMPS);
	vc_put_tree_proof(fit, stump->errors);
	return 0;
}

static int find_stumps(struct vc_fits *fits, struct stumps *stumps, bool each, struct vc_err *err)
{
	const struct vc_data *data = stumps->task->data;
	const struct vc_run *run = stumps->task->run;
	const double sorted = each ? 0.5 : 0.9;
	struct vc_run_part part;

	if (!VC_TAKE(&stumps->arena, stumps->rooms, vc_workers(run)) ||
	    !VC_TAKE(&stumps->arena, stumps->best, data->d) ||
	    !VC_TAKE(&stumps->arena, stumps->marks, data->n))
		return vc_fail_memory(err);
	if (vc_view_table(&stumps->view, data, vc_run_part(&part, run, NULL, 0, sorted, false),
	                  err) < 0)
		return -1;
	if (vc_parallel(run, data->d, search_column, stumps, err) < 0)
		return -1;
	struct vc_stump best = {.errors = vc_view_leaf_errors(&stumps->view), .feature = VC_NONE};

	for (size_t j = 0; j < data->d; j++) {
		if (each)
			vc_progress(run, "finishing stumps",
			            sorted + (1 - sorted) * (double)j / (double)data->d);
		if (each && add_stump(fits, stumps, &stumps->best[j], data->x[j].name, err) < 0)
			return -1;
		if (each)
			vc_fit_variant(&fits->items[fits->count - 1], j, data->d);
		if (stumps->best[j].errors < best.errors)
			best = stumps->best[j];
	}
	return each ? 0 : add_stump(fits, stumps, &best, NULL, err);
}

static int fit_stumps(const struct vc_learner *self, const struct vc_task *task,
                      struct vc_fits *fits, struct vc_err *err)
{
	const struct vc_stump_params *params = (const struct vc_stump_params *)self;
	struct stumps stumps = {.task = task};
	const int result = find_stumps(fits, &stumps, params->each_feature, err);

	for (size_t i = 0; stumps.rooms && i < vc_workers(task->run); i++)
		vc_arena_free(&stumps.rooms[i].arena);
	vc_builder_free(&stumps.builder);
	vc_view_free(&stumps.view);
	vc_arena_free(&stumps.arena);
	return result;
}

struct vc_learner *vc_stump_learner(struct vc_stump_params *params)
{
	params->learner =
	        (struct vc_learner){.takes = VC_TAKES_TEXT | VC_TAKES_MISSING, .fit = fit_stumps};
	return &params->learner;
}
