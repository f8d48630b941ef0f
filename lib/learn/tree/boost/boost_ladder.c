#include "learn/tree/boost/boost_ladder.h"
#include "base/sort.h"
#include "learn/folds.h"
#include "learn/kernel_size.h"
#include "learn/meter.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double USUAL_RUNGS[] = {5,   10,  20,  30,  50,   70,   100,  150,
                                     200, 300, 500, 700, 1000, 1500, 2000, 3000};

enum {
	PATIENCE = 2, /* rungs that must fail to help, which is about twice the rounds */
	LEAST_ROUNDS =
	        50, /* a pattern that needs several inputs at once may take a while to show */
	BLIND_ROUNDS = 100,        /* where there are no rows to judge by */
	OWN_FOLDS = 5,             /* of which only as many are run as leave out */
	JUDGING_ROWS = 2000,       /* about this many rows */
	KEPT_PREDICTIONS = 1 << 22 /* rows, over all rungs, of predictions on the training rows */
};

struct vc_boost_member {
	struct vc_boost_rows rows;
	struct vc_booster booster;
	double *f;         /* one row's outputs */
	double loss, mass; /* sums over the rows that it leaves out */
};

struct boost_ladder {
	struct vc_boost_team *team;
	const struct vc_boost_setting *setting;
	struct vc_meter meter; /* in rounds of a member */
	struct vc_fit *fit;    /* of the rung in hand */
	size_t goal;           /* its rounds */
	struct vc_tree_builder builder;
	struct vc_tree *trees;
	size_t tree_count, tree_capacity;
	struct vc_arena arena; /* of the model */
};

/* Members take a thread each if there are enough of them, and else share the threads in turn. */
static bool side_by_side(const struct vc_boost_team *team)
{
	return team->count >= vc_workers(team->task->run);
}

static struct vc_run outer_run(const struct vc_boost_team *team)
{
	return (struct vc_run){.pool = side_by_side(team) ? team->task->run->pool : NULL};
}

static struct vc_run inner_run(const struct vc_boost_team *team)
{
	return (struct vc_run){.pool = side_by_side(team) ? NULL : team->task->run->pool};
}

static int choose_rungs(struct vc_boost_team *team, struct vc_numbers rounds, struct vc_err *err)
{
	double *rungs;
	size_t count = 0;

	team->stops = rounds.count == 0;
	team->rungs = (struct vc_numbers){USUAL_RUNGS, VC_COUNT(USUAL_RUNGS)};
	if (team->stops)
		return 0;
	if (!VC_TAKE(&team->arena, rungs, rounds.count))
		return vc_fail_memory(err);
	memcpy(rungs, rounds.items, rounds.count * sizeof *rungs);
	qsort(rungs, rounds.count, sizeof *rungs, vc_compare_doubles);
	for (size_t i = 0; i < rounds.count; i++)
		if (count == 0 || rungs[i] > rungs[count - 1])
			rungs[count++] = rungs[i];
	team->rungs = (struct vc_numbers){rungs, count};
	return 0;
}

/* A table that is too small for folds gets none. */
static int deal_own_folds(struct vc_boost_team *team, struct vc_err *err)
{
	const struct vc_data *data = team->task->data;
	uint32_t *fold;

	if (!VC_TAKE(&team->arena, fold, data->n))
		return vc_fail_memory(err);
	if (vc_assign_folds(fold, data, OWN_FOLDS, team->task->seed, err) < 0)
		return err->code == VC_EDATA ? 0 : -1;
	for (size_t i = 0; i < data->n; i++) /* of periods, the latest come first */
		fold[i] = OWN_FOLDS - 1 - fold[i];
	team->fold = fold;
	team->count += vc_min_size(OWN_FOLDS, 1 + (size_t)OWN_FOLDS * JUDGING_ROWS / (data->n + 1));
	return 0;
}

enum { LEAF_TEXT = 12 }; /* bytes, in a written model */

static int check_memory(const struct vc_boost_team *team, size_t leaves, size_t settings,
                        struct vc_err *err)
{
	const struct vc_data *data = team->task->data;
	const size_t classes = vc_class_count(&data->target);
	const double n = (double)data->n, d = (double)data->d,
	             outputs = classes > 2 ? (double)classes : 1;
	const double growers = fmin(outputs, (double)vc_workers(team->task->run));
	const double most = fmin((double)leaves, n), bins = (double)vc_boost_bins(n, data->d);
	const double rounds = team->stops ? 100 : team->rungs.items[team->rungs.count - 1];
	const double member =
	        n * (d + 16 + 14 * outputs) + growers * (32 * n + 16 * most * bins * d);
	const double held_out = team->task->fold_count > 0 ? 8 * n * (1 + (double)classes) : 0;
	double ladder = rounds * outputs * 2 * most * sizeof(struct vc_node);

	/* Each rung is written out with all its trees. */
	for (size_t i = 0; i < team->rungs.count && team->rungs.items[i] <= rounds; i++)
		ladder += team->rungs.items[i] * outputs * most * LEAF_TEXT + held_out;
	return vc_check_size(
	        data, (double)team->count * member + (double)settings * ladder,
	        "boosting these rows",
	        "lower -k, --leaves or --folds, or use fewer settings, rows or classes", err);
}

static int bin_member(void *context, size_t m, size_t worker, struct vc_err *err)
{
	const struct vc_boost_team *team = context;
	const struct vc_run run = inner_run(team);

	(void)worker;
	return vc_boost_rows_open(&team->members[m].rows, team->task, m > 0 ? team->fold : NULL,
	                          (uint32_t)m - 1, &run, err);
}

int vc_boost_team_open(struct vc_boost_team *team, const struct vc_task *task,
                       struct vc_numbers rounds, size_t leaves, size_t settings, struct vc_err *err)
{
	*team = (struct vc_boost_team){
	        .task = task, .fold = task->fold, .count = 1 + task->fold_count};
	if (choose_rungs(team, rounds, err) < 0)
		return -1;
	if (team->stops && !task->held && task->fold_count == 0 && deal_own_folds(team, err) < 0)
		return -1;
	if (check_memory(team, leaves, settings, err) < 0)
		return -1;
	if (!VC_TAKE(&team->arena, team->members, team->count))
		return vc_fail_memory(err);
	for (size_t m = 0; m < team->count; m++)
		if (!VC_TAKE(&team->arena, team->members[m].f,
		             vc_class_count(&task->data->target) + 1))
			return vc_fail_memory(err);
	const struct vc_run run = outer_run(team);

	return vc_parallel(&run, team->count, bin_member, team, err);
}

void vc_boost_team_close(struct vc_boost_team *team)
{
	for (size_t m = 0; team->members && m < team->count; m++)
		vc_boost_rows_close(&team->members[m].rows);
	vc_arena_free(&team->arena);
}

static int start_member(void *context, size_t m, size_t worker, struct vc_err *err)
{
	const struct boost_ladder *climb = context;
	struct vc_boost_member *member = &climb->team->members[m];
	const struct vc_run run = inner_run(climb->team);

	(void)worker;
	return vc_booster_open(&member->booster, &member->rows, climb->setting,
	                       climb->team->task->seed, &run, err);
}

static int store_round(struct boost_ladder *climb, const struct vc_booster *booster,
                       struct vc_err *err)
{
	if (!VC_RESERVE(climb->trees, climb->tree_capacity,
	                climb->tree_count + booster->output_count))
		return vc_fail_memory(err);
	for (size_t o = 0; o < booster->output_count; o++) {
		struct vc_tree *tree = &climb->trees[climb->tree_count++];

		*tree = (struct vc_tree){0};
		if (vc_booster_last_tree(&climb->builder, booster, o, err) < 0)
			return -1;
		if (vc_builder_finish(tree, &climb->arena, &climb->builder, err) < 0)
			return -1;
	}
	return 0;
}

/* Log loss, or squared error in that `unit`. */
static double row_loss(const struct vc_boost_member *member, size_t i, double unit)
{
	const struct vc_data *data = member->rows.data;
	const size_t outputs = member->booster.output_count;
	const double *f = member->f;
	double sum = 0;

	if (!data->labels)
		return pow((f[0] / 2 - data->y[i] / 2) / unit * 2, 2);
	if (outputs == 1)
		return log1p(exp(fmin(data->labels[i] ? -f[0] : f[0], 30)));
	for (size_t o = 0; o < outputs; o++)
		sum += exp(fmin(f[o] - f[data->labels[i]], 30));
	return log(sum);
}

static void fetch_outputs(struct vc_boost_member *member, size_t i)
{
	for (size_t o = 0; o < member->booster.output_count; o++)
		member->f[o] = member->booster.scores[o * member->rows.stride + i];
}

static int judge_fold(const struct boost_ladder *climb, size_t m, struct vc_err *err)
{
	const struct vc_boost_team *team = climb->team;
	struct vc_boost_member *member = &team->members[m];
	const double unit = team->members[0].booster.unit;

	member->loss = member->mass = 0;
	for (size_t i = 0; i < member->rows.n; i++) {
		if (team->fold[i] != m - 1)
			continue;
		fetch_outputs(member, i);
		if (team->stops) {
			member->loss += team->members[0].rows.mass[i] * row_loss(member, i, unit);
			member->mass += team->members[0].rows.mass[i];
		}
		if (climb->fit->held_out.n > 0 &&
		    vc_decide(&climb->fit->held_out, i, &climb->fit->model, member->f, err) < 0)
			return -1;
	}
	return 0;
}

static int advance_member(void *context, size_t m, size_t worker, struct vc_err *err)
{
	struct boost_ladder *climb = context;
	struct vc_boost_member *member = &climb->team->members[m];

	(void)worker;
	while (member->booster.rounds < climb->goal) {
		if (vc_booster_advance(&member->booster, err) < 0)
			return -1;
		if (m == 0 && store_round(climb, &member->booster, err) < 0)
			return -1;
		vc_meter_add(&climb->meter, 1);
	}
	if (m > 0)
		return judge_fold(climb, m, err);
	for (size_t i = 0; i < climb->fit->trained.n; i++) {
		fetch_outputs(member, i);
		if (vc_decide(&climb->fit->trained, i, &climb->fit->model, member->f, err) < 0)
			return -1;
	}
	return 0;
}

static int climb_to(struct boost_ladder *climb, struct vc_fits *fits, size_t rung,
                    struct vc_err *err)
{
	const struct vc_boost_team *team = climb->team;
	const struct vc_data *data = team->task->data;
	const struct vc_booster *booster = &team->members[0].booster;
	const size_t classes = vc_class_count(&data->target);
	const struct vc_run run = outer_run(team);

	if (vc_fits_append(&climb->fit, fits, "boost", VC_ENSEMBLE, data, err) < 0)
		return -1;
	struct vc_fit *fit = climb->fit;

	fit->k = team->rungs.items[rung];
	climb->goal = (size_t)fit->k;
	if (team->stops)
		vc_fit_variant(fit, rung, team->rungs.count);
	else
		vc_fit_chose(fit, "k", fit->k, NAN);
	fit->model.rule = classes ? VC_SOFTMAX : VC_VALUE;
	fit->model.forest.outputs = booster->output_count;
	fit->model.forest.base = booster->base;
	if ((fits->count - 1) * data->n < KEPT_PREDICTIONS &&
	    vc_predictions_open(&fit->trained, data->n, classes, classes == 2, err) < 0)
		return -1;
	if (team->task->fold_count > 0 &&
	    vc_predictions_open(&fit->held_out, data->n, classes, classes > 0, err) < 0)
		return -1;
	if (vc_parallel(&run, team->count, advance_member, climb, err) < 0)
		return -1;
	fit->model.forest.trees = climb->trees;
	fit->model.forest.count = climb->tree_count;
	return 0;
}

/* On rows that the rung's model, or one like it, has not seen. */
static int fresh_loss(double *loss, const struct boost_ladder *climb, struct vc_err *err)
{
	const struct vc_boost_team *team = climb->team;
	double sum = 0, mass = 0;

	if (team->task->held)
		return vc_held_loss(loss, team->task, &climb->fit->model, err);
	for (size_t m = 1; m < team->count; m++) {
		sum += team->members[m].loss;
		mass += team->members[m].mass;
	}
	*loss = sum / mass;
	return 0;
}

static int climb_rungs(struct boost_ladder *climb, struct vc_fits *fits, struct vc_err *err)
{
	const struct vc_boost_team *team = climb->team;
	/* A slow rate needs more rounds before its gains can be told from none. */
	const double least_gain = 0.01 * fmin(climb->setting->rate, 0.1);
	double first = 0, least = INFINITY;
	size_t best = 0, rung = 0;

	for (; rung < team->rungs.count &&
	       (!team->stops || rung <= best + PATIENCE || climb->goal < LEAST_ROUNDS);
	     rung++) {
		double loss = 0;

		if (climb_to(climb, fits, rung, err) < 0)
			return -1;
		if (team->stops && fresh_loss(&loss, climb, err) < 0)
			return -1;
		first = rung == 0 ? loss : first;
		if (loss < least - least_gain * (loss + first / 10) ||
		    (isnan(loss) && climb->goal <= BLIND_ROUNDS)) {
			least = loss;
			best = rung;
		}
	}
	/* With nothing in the table to choose a rung by, the ladder ends at the best. */
	if (team->stops && !team->task->held && team->task->fold_count == 0)
		for (; rung > best + 1; rung--)
			vc_fit_free(&fits->items[--fits->count]);
	return 0;
}

/* Until now the rungs have borrowed from the climb and the booster. */
static int hand_over(struct boost_ladder *climb, struct vc_fit *rungs, size_t count,
                     struct vc_err *err)
{
	struct vc_tree *trees;
	double *base;
	const struct vc_booster *booster = &climb->team->members[0].booster;

	if (!VC_TAKE(&climb->arena, trees, climb->tree_count) ||
	    !VC_TAKE(&climb->arena, base, booster->output_count))
		return vc_fail_memory(err);
	for (size_t t = 0; t < climb->tree_count; t++)
		trees[t] = climb->trees[t];
	memcpy(base, booster->base, booster->output_count * sizeof *base);
	for (size_t i = 0; i < count; i++) {
		rungs[i].model.forest.trees = trees;
		rungs[i].model.forest.base = base;
	}
	rungs[count - 1].model.arena = climb->arena;
	climb->arena = (struct vc_arena){0};
	return 0;
}

int vc_boost_climb(struct vc_fits *fits, struct vc_boost_team *team,
                   const struct vc_boost_setting *setting, const struct vc_run *run,
                   struct vc_err *err)
{
	const double rounds = team->rungs.items[team->rungs.count - 1];
	struct boost_ladder climb = {.team = team,
	                             .setting = setting,
	                             .meter = {.run = run,
	                                       .what = "boosting",
	                                       .work = fmax(rounds, 1) * (double)team->count}};
	const struct vc_run outer = outer_run(team);
	const size_t first = fits->count;
	int result = vc_parallel(&outer, team->count, start_member, &climb, err);

	if (result == 0)
		result = climb_rungs(&climb, fits, err);
	if (result == 0)
		result = hand_over(&climb, fits->items + first, fits->count - first, err);
	for (size_t m = 0; m < team->count; m++)
		vc_booster_close(&team->members[m].booster);
	vc_builder_free(&climb.builder);
	vc_arena_free(&climb.arena);
	free(climb.trees);
	return result;
}
