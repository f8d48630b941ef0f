#include "learn/plane/plane.h"
#include "base/number.h"
#include "learn/meter.h"
#include "learn/plane/plane_search.h"
#include "learn/plane/starts.h"
#include "theory/growth.h"
#include "theory/prior.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EVIDENCE_DIGITS = 8, ROUNDS_BEFORE_SVM = 4 };

#define DEFAULT_STEPS 2.5e10

struct plane_fitting {
	const struct vc_run *progress; /* on which a fall is ignored */
	const struct vc_task *task;
	struct vc_fit *fit;
	struct vc_rows rows;
	struct vc_weighted_points points;
	double *trial, *kept; /* planes: d + 1 numbers, the bias first */
	size_t errors, floor; /* in rows */
	bool svm_tried, blurred;
};

static void install(struct plane_fitting *fitting, double *plane)
{
	fitting->fit->model.machines->bias = plane[0];
	fitting->fit->model.machines->w = plane + 1;
}

/* Keep the trial plane if the predictor finds that it errs less. */
static int try_plane(struct plane_fitting *fitting, struct vc_err *err)
{
	const struct vc_data *data = fitting->task->data;
	const struct vc_run silent = {.pool = fitting->task->run->pool};
	struct vc_predictions predictions = {0};
	size_t errors = 0;

	for (size_t i = 0; i < data->n; i++)
		if (!isfinite(fitting->trial[0] +
		              vc_rows_dot(&fitting->rows, i, fitting->trial + 1)))
			return 0;
	install(fitting, fitting->trial);
	const int result = vc_predict(&predictions, &fitting->fit->model, data->x, data->n, false,
	                              &silent, err);

	for (size_t i = 0; result == 0 && i < data->n; i++)
		errors += predictions.labels[i] != data->labels[i];
	vc_predictions_free(&predictions);
	if (result < 0)
		return -1;
	if (errors < fitting->errors) {
		fitting->errors = errors;
		memcpy(fitting->kept, fitting->trial, (data->d + 1) * sizeof *fitting->kept);
	}
	return 0;
}

static int try_svm(struct plane_fitting *fitting, struct vc_err *err)
{
	const struct vc_task *task = fitting->task;
	struct vc_run_part part;
	const struct vc_run *no_share = vc_run_part(&part, fitting->progress, NULL, 0, 0, true);

	if (fitting->svm_tried || fitting->errors <= fitting->floor)
		return 0;
	fitting->svm_tried = true;
	if (vc_plane_from_svm(fitting->trial, &fitting->rows, task->data->labels, no_share, err) <
	    0)
		return -1;
	return try_plane(fitting, err);
}

/* It comes last since it touches a row, but it needs no margin, not even one double. */
static int try_stump(struct plane_fitting *fitting, struct vc_err *err)
{
	if (fitting->errors <= fitting->floor)
		return 0;
	if (vc_plane_from_stump(fitting->trial, &fitting->points, err) < 0)
		return -1;
	return try_plane(fitting, err);
}

static int run_search(struct plane_fitting *fitting, struct vc_plane_search *search,
                      struct vc_err *err)
{
	const size_t wait = vc_cones_suit(search->frame) ? ROUNDS_BEFORE_SVM : 0;

	if (vc_plane_search_open(search, err) < 0)
		return -1;
	while (!search->over && fitting->errors > fitting->floor) {
		if (search->round == wait && try_svm(fitting, err) < 0)
			return -1;
		if (search->round == wait && vc_plane_search_offer(search, fitting->kept, err) < 0)
			return -1;
		if (fitting->errors > fitting->floor && vc_plane_search_round(search, err) < 0)
			return -1;
		fitting->floor = fitting->points.forced + search->floor;
	}
	if (vc_plane_search_widen(search, err) < 0)
		return -1;
	vc_frame_to_plane(search->frame, fitting->trial, search->best.v);
	return try_plane(fitting, err);
}

static int find_plane(struct plane_fitting *fitting, const struct vc_plane_params *params,
                      struct vc_err *err)
{
	const struct vc_weighted_points *points = &fitting->points;
	const double n = (double)points->count, width = (double)points->d + 1;
	const double steps = params->steps > 0 ? params->steps : DEFAULT_STEPS;
	struct vc_frame frame = {0};
	struct vc_plane_search search = {
	        .frame = &frame,
	        .run = fitting->progress,
	        .seed = fitting->task->seed,
	        .budget = params->time_limit > 0 ? INFINITY : steps,
	        .deadline = params->time_limit > 0 ? vc_seconds() + params->time_limit : 0,
	};
	const bool affordable =
	        n > 0 && n * width * fmin(n, width) <=
	                         fmax(fmax(DEFAULT_STEPS, steps), 1e9 * params->time_limit);
	vc_progress(search.run, "searching for the plane", 0);
	vc_progress_budget(fitting->task->run, params->time_limit > 0
	                                               ? "lower --time-limit, or use svm-dual"
	                                               : "lower --steps, or use svm-dual");
	int result = affordable ? vc_frame_open(&frame, points->items, points->count, err) : 0;

	if (affordable && result == 0)
		result = run_search(fitting, &search, err);
	if (search.deadline > 0 && vc_seconds() > search.deadline)
		vc_fit_doubt(fitting->fit, VC_EV_HELD | VC_EV_TEST, VC_WHY_LIMIT);
	fitting->blurred = vc_plane_search_is_blurred(&search);
	vc_plane_search_free(&search);
	vc_arena_free(&frame.arena);
	if (result < 0 || try_svm(fitting, err) < 0)
		return -1;
	return try_stump(fitting, err);
}

static double spread_of(const double *values, size_t n)
{
	double mean = 0, farthest = 0, sum = 0;

	for (size_t i = 0; i < n; i++)
		mean += values[i] / 2 / (double)n;
	for (size_t i = 0; i < n; i++)
		farthest = fmax(farthest, fabs(values[i] / 2 - mean));
	for (size_t i = 0; i < n && farthest > 0; i++)
		sum += pow((values[i] / 2 - mean) / farthest, 2);
	return farthest * (2 * sqrt(sum / (double)n));
}

/* Columns that are not in use count too, so that choosing among them costs nothing. The class is
 * fixed before the data only if the columns are all the monomials up to some degree. */
static void put_evidence(const struct plane_fitting *fitting)
{
	const struct vc_data *data = fitting->task->data;
	const struct vc_survey *survey = &fitting->task->survey;
	const size_t degree = vc_max_size(survey->degree ? survey->degree : survey->top_degree, 1);
	const double features = (double)data->all_count;
	struct vc_fit *fit = fitting->fit;

	fit->k = (double)degree;
	fit->vc = features + 1;
	vc_put_word(&fit->evidence, "optimal", fitting->errors <= fitting->floor ? "yes" : "no");
	vc_put_number(&fit->evidence, "floor",
	              (double)vc_min_size(fitting->floor, fitting->errors));
	vc_put_number(&fit->evidence, "prior", vc_prior_degree(degree));
	vc_put_number(&fit->evidence, "log_growth",
	              vc_round_digits(vc_log_growth_plane(5 * (double)data->n, features),
	                              EVIDENCE_DIGITS, VC_UP));
	if (survey->sparse)
		vc_fit_doubt(fit, VC_EV_VC | VC_EV_GROWTH, VC_WHY_SPARSE);
	else if (survey->degree == 0)
		vc_fit_doubt(fit, VC_EV_VC | VC_EV_GROWTH, VC_WHY_RECIPE);
}

static int fit_rows(struct plane_fitting *fitting, const struct vc_plane_params *params,
                    struct vc_err *err)
{
	const struct vc_data *data = fitting->task->data;
	struct vc_model *model = &fitting->fit->model;

	if (!VC_TAKE(&model->arena, model->machines, 1) ||
	    !VC_TAKE(&model->arena, model->spread, data->d) ||
	    !VC_TAKE(&model->arena, fitting->trial, data->d + 1) ||
	    !VC_TAKE(&model->arena, fitting->kept, data->d + 1))
		return vc_fail_memory(err);
	model->rule = VC_VOTE;
	model->machine_count = 1;
	model->machines->positive = 1;
	for (size_t j = 0; j < data->d; j++)
		model->spread[j] = spread_of(data->x[j].values, data->n);
	if (vc_rows_gather(&fitting->rows, data->x, data->d, 0, data->n, err) < 0)
		return -1;
	if (vc_merge_points(&fitting->points, &fitting->rows, data->labels, err) < 0)
		return -1;
	fitting->floor = fitting->points.forced;
	if (find_plane(fitting, params, err) < 0)
		return -1;
	install(fitting, fitting->kept);
	if (fitting->task->like)
		return 0;
	put_evidence(fitting);
	if (fitting->blurred && fitting->errors > fitting->floor && fitting->task->survey.derived)
		vc_tell(fitting->task->run, VC_NOTE,
		        "rounding in the derived columns may be what blocks the proof; try the raw "
		        "columns, as whole numbers");
	return 0;
}

static int fit_plane(const struct vc_learner *self, const struct vc_task *task,
                     struct vc_fits *fits, struct vc_err *err)
{
	const struct vc_target *target = &task->data->target;
	struct vc_meter meter = {.run = task->run, .what = "searching for the plane", .work = 1};
	struct vc_meter_part part;
	struct plane_fitting fitting = {
	        .progress = vc_meter_part(&part, &meter, 1), .task = task, .errors = SIZE_MAX};

	if (vc_class_count(target) != 2)
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s': a plane parts two classes, and there are %zu; "
		               "keep two, or use svm-dual",
		               vc_data_file(task->data, 0), target->name, vc_class_count(target));
	if (vc_fits_append(&fitting.fit, fits, "plane", VC_LINEAR, task->data, err) < 0)
		return -1;
	const int result = fit_rows(&fitting, (const struct vc_plane_params *)self, err);

	free(fitting.points.items);
	vc_rows_free(&fitting.rows);
	return result;
}

static int check(struct vc_learner *self, struct vc_err *err)
{
	const struct vc_plane_params *params = (const struct vc_plane_params *)self;

	if (params->steps > 0 && params->time_limit > 0)
		return vc_fail(err, VC_EUSAGE, "use only one of --steps and --time-limit");
	return 0;
}

struct vc_learner *vc_plane_learner(struct vc_plane_params *params)
{
	params->learner.check = check;
	params->learner.fit = fit_plane;
	return &params->learner;
}
