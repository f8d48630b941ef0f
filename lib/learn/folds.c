#include "learn/folds.h"
#include "base/rng.h"
#include "learn/classes.h"
#include "score/metrics.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Folds are dealt evenly, so only a class of one row can be missing from a fold's training rows. */
static int check_classes(const struct vc_data *data, const size_t *counts, const uint32_t *fold,
                         struct vc_err *err)
{
	size_t kept = 0, lone = 0;

	for (size_t c = 0; c < vc_class_count(&data->target); c++)
		kept += counts[c] > 1;
	if (kept >= 2)
		return 0;
	for (; lone < data->n; lone++) {
		uint32_t only = VC_NONE;
		bool mixed = counts[data->labels[lone]] > 1;

		for (size_t i = 0; !mixed && i < data->n; i++) {
			if (fold[i] != fold[lone]) {
				mixed = only != VC_NONE && only != data->labels[i];
				only = data->labels[i];
			}
		}
		if (!mixed)
			return vc_fail(err, VC_EDATA,
			               "%s:%zu: column '%.80s': this is the only row of class "
			               "\"%.*s\", so its fold would train on one class only; add "
			               "rows, or leave out --folds",
			               vc_data_file(data, lone), data->lines[lone],
			               data->target.name,
			               VC_QUOTE(data->target.classes->items[data->labels[lone]]));
	}
	return 0;
}

int vc_assign_folds(uint32_t *fold, const struct vc_data *data, size_t count, uint64_t seed,
                    struct vc_err *err)
{
	const size_t classes = vc_class_count(&data->target);
	struct vc_rng rng = vc_rng_seed(seed, "folds");
	struct vc_arena arena = {0};
	uint32_t *order = NULL;
	size_t *counts = NULL, *turns = NULL;

	if (count > data->n)
		return vc_fail(err, VC_EDATA, "%s: %zu rows cannot make %zu folds; lower --folds",
		               vc_data_file(data, 0), data->n, count);
	if (!VC_TAKE(&arena, order, data->n) || !VC_TAKE(&arena, counts, classes) ||
	    !VC_TAKE(&arena, turns, classes + 1)) {
		vc_arena_free(&arena);
		return vc_fail_memory(err);
	}
	if (data->labels)
		vc_count_classes(counts, data);
	for (size_t c = 0; c < classes; c++)
		turns[c + 1] = turns[c] + counts[c];
	vc_rng_permutation(&rng, order, data->n);
	for (size_t i = 0; i < data->n; i++)
		fold[order[i]] =
		        (uint32_t)(turns[data->labels ? data->labels[order[i]] : 0]++ % count);
	const int result = data->labels ? check_classes(data, counts, fold, err) : 0;

	vc_arena_free(&arena);
	return result;
}

/* One fold's share of the work. */
struct fold_round {
	const struct vc_task *task;
	const struct vc_fits *fits;
	struct vc_validation *results;
	uint32_t *rows; /* the held-out rows, then the others */
	struct vc_data held;
	struct vc_fits refits;
};

static int pick_predictions(struct vc_predictions *out, const struct vc_predictions *all,
                            const uint32_t *rows, size_t n, struct vc_err *err)
{
	if (vc_predictions_open(out, n, all->classes, all->scores != NULL, err) < 0)
		return -1;
	for (size_t i = 0; i < n; i++) {
		if (all->labels)
			out->labels[i] = all->labels[rows[i]];
		else
			out->values[i] = all->values[rows[i]];
		if (all->scores)
			memcpy(out->scores + i * all->classes, all->scores + rows[i] * all->classes,
			       all->classes * sizeof *all->scores);
	}
	return 0;
}

static int judge(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct fold_round *const round = context;
	const struct vc_data *const held = &round->held;
	const bool ranked = vc_class_count(&held->target) == 2;
	struct vc_validation *const result = &round->results[index];
	struct vc_predictions predictions = {0};
	struct vc_ranking ranking = {.auc = NAN};
	int status = round->refits.count > 0
	                     ? vc_predict(&predictions, &round->refits.items[index].model, held->x,
	                                  held->n, ranked, round->task->run, err)
	                     : pick_predictions(&predictions, &round->fits->items[index].held_out,
	                                        round->rows, held->n, err);

	(void)worker;
	if (status == 0 && ranked)
		status = vc_rank_quality(&ranking, &predictions, held->labels,
		                         held->target.positive, err);
	if (status == 0)
		result->loss += vc_total_loss(&predictions, held);
	if (!isnan(ranking.auc)) {
		result->auc += ranking.auc;
		result->auc_count++;
	}
	vc_predictions_free(&predictions);
	return status;
}

/* Passes a refit's progress on as part of the whole, and drops its notes, which would repeat. */
struct relay {
	struct vc_listener listener;
	const struct vc_task *task;
	size_t fold;
};

static void relay_progress(struct vc_listener *self, const char *what, double fraction)
{
	const struct relay *const relay = (const struct relay *)self;

	(void)what;
	vc_progress(relay->task->run, "cross-validating",
	            ((double)relay->fold + fmax(fraction, 0)) / (double)relay->task->fold_count);
}

static int refit(struct fold_round *round, struct vc_data *rest, const struct vc_learner *learner,
                 size_t fold, struct vc_err *err)
{
	const struct vc_task *const whole = round->task;
	struct relay relay = {{.progress = relay_progress}, whole, fold};
	const struct vc_run run = {whole->run->pool, &relay.listener};
	const struct vc_task task = {.data = rest,
	                             .survey = whole->survey,
	                             .class_weights = whole->class_weights,
	                             .seed = whole->seed,
	                             .run = &run,
	                             .like = round->fits};

	vc_progress(&run, "", 0);
	if (vc_data_pick(rest, whole->data, round->rows + round->held.n,
	                 whole->data->n - round->held.n, err) < 0)
		return -1;
	if (learner->fit(learner, &task, &round->refits, err) < 0) {
		if (err->code != VC_ESYSTEM)
			vc_err_prefix(err, "fold %zu: ", fold + 1);
		return -1;
	}
	if (round->refits.count != round->fits->count)
		return vc_fail(err, VC_ESYSTEM,
		               "fold %zu gave %zu models for %zu settings; this is a bug", fold + 1,
		               round->refits.count, round->fits->count);
	return 0;
}

/* Returns how many rows are held out. Both parts keep the order of the table. */
static size_t split_rows(uint32_t *rows, const struct vc_task *task, size_t fold)
{
	size_t held = 0;

	for (uint32_t i = 0; i < task->data->n; i++)
		if (task->fold[i] == fold)
			rows[held++] = i;
	for (uint32_t i = 0, next = (uint32_t)held; i < task->data->n; i++)
		if (task->fold[i] != fold)
			rows[next++] = i;
	return held;
}

int vc_cross_validate(struct vc_validation *results, const struct vc_learner *learner,
                      const struct vc_task *task, const struct vc_fits *fits, struct vc_err *err)
{
	struct fold_round round = {.task = task, .fits = fits, .results = results};
	bool given = true;
	int status = VC_NEW(round.rows, task->data->n) ? 0 : vc_fail_memory(err);

	for (size_t i = 0; i < fits->count; i++)
		given &= fits->items[i].held_out.n > 0;
	for (size_t fold = 0; status == 0 && fold < task->fold_count; fold++) {
		struct vc_data rest = {0};

		status = vc_data_pick(&round.held, task->data, round.rows,
		                      split_rows(round.rows, task, fold), err);
		if (status == 0 && !given)
			status = refit(&round, &rest, learner, fold, err);
		if (status == 0)
			status = vc_parallel(task->run, fits->count, judge, &round, err);
		vc_fits_free(&round.refits);
		vc_data_free(&rest);
		vc_data_free(&round.held);
	}
	free(round.rows);
	return status;
}
