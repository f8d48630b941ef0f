#include "learn/train.h"
#include "candidates/fields.h"
#include "learn/classes.h"
#include "learn/folds.h"
#include "learn/guarantee.h"
#include "learn/report.h"
#include "learn/suitability.h"
#include <math.h>
#include <string.h>

static struct vc_span tag_key(const char *tag)
{
	return (struct vc_span){tag, strcspn(tag, "=")};
}

static int check_tags(struct vc_names tags, struct vc_err *err)
{
	for (size_t i = 0; i < tags.count; i++) {
		const struct vc_span key = tag_key(tags.items[i]);

		if (key.length == 0 || !key.text[key.length] || !key.text[key.length + 1])
			return vc_fail(err, VC_EUSAGE, "--tag: \"%.80s\" is not KEY=VALUE",
			               tags.items[i]);
		if (vc_field_find(key))
			return vc_fail(err, VC_EUSAGE,
			               "--tag: '%.*s' is a built-in field; choose another key",
			               VC_QUOTE(key));
		for (size_t j = 0; j < i; j++)
			if (vc_span_compare(key, tag_key(tags.items[j])) == 0)
				return vc_fail(err, VC_EUSAGE, "--tag: '%.*s' is given twice",
				               VC_QUOTE(key));
	}
	return 0;
}

int vc_training_check(struct vc_learner *learner, const struct vc_training *training,
                      struct vc_err *err)
{
	if (check_tags(training->tags, err) < 0 ||
	    (learner->check && learner->check(learner, err) < 0))
		return -1;
	if (learner->regress && (learner->class_weight || training->positive))
		return vc_fail(err, VC_EUSAGE, "%s names classes, and regression has none",
		               training->positive ? "--positive" : "--class-weight");
	return learner->class_weight
	               ? vc_parse_class_weights(NULL, learner->class_weight, NULL, err)
	               : 0;
}

/* All that one call of vc_train owns. */
struct training_run {
	const struct vc_learner *learner;
	const struct vc_training *training;
	struct vc_data
	        all; /* a view of the rows that are not held, with the user's positive class */
	struct vc_data seen; /* those of them that the learner sees */
	struct vc_held_rows held;
	struct vc_doubts doubts;
	struct vc_task task;
	struct vc_fits fits;
	struct vc_report report;
	struct vc_arena arena;
};

/* Settle the positive class, and the risk of guessing the largest class. */
static int read_classes(struct training_run *job, const struct vc_run *run, struct vc_err *err)
{
	struct vc_data *const data = &job->all;
	const size_t classes = vc_class_count(&data->target);
	const char *const positive = job->training->positive;
	size_t *counts = NULL, largest = 0;

	if (!VC_TAKE(&job->arena, counts, classes))
		return vc_fail_memory(err);
	vc_count_classes(counts, data);
	for (size_t c = 0; c < classes; c++)
		largest = vc_max_size(largest, counts[c]);
	job->report.baseline = (double)(data->n - largest) / (double)data->n;
	if (!positive)
		return 0;
	if (vc_name_class(&data->target.positive, &data->target, vc_span_of(positive), "--positive",
	                  err) < 0)
		return -1;
	if (classes > 2)
		vc_tell(run, VC_WARNING,
		        "--positive has no effect, as a fit to %zu classes has no auc; give it to "
		        "model-score",
		        classes);
	return 0;
}

/* The learner sees neither the held rows nor those of weight 0. */
static int choose_rows(struct training_run *job, struct vc_err *err)
{
	const struct vc_data *const all = &job->all;
	uint32_t *rows = NULL;
	size_t count = 0;
	bool weighted = false, mixed = !all->labels;

	job->seen = *all;
	job->seen.arena = (struct vc_arena){0};
	job->seen.dicts = NULL;
	job->seen.dict_count = 0;
	job->seen.held = NULL;
	if (!all->weights)
		return 0;
	if (!VC_TAKE(&job->arena, rows, all->n))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < all->n; i++) {
		if (all->weights[i] == 0)
			continue;
		rows[count++] = i;
		weighted |= all->weights[i] != 1;
		mixed = mixed || all->labels[i] != all->labels[rows[0]];
	}
	if (count == 0 || !mixed)
		return vc_fail(err, VC_EDATA, "%s: %s; check the column of weights",
		               vc_data_file(all, 0),
		               count ? "only one class has rows of a weight above 0"
		                     : "every row has weight 0");
	if (count < all->n && vc_data_pick(&job->seen, all, rows, count, err) < 0)
		return -1;
	job->seen.held = NULL;
	if (!weighted)
		job->seen.weights = NULL;
	return 0;
}

static int weigh_classes(struct training_run *job, struct vc_err *err)
{
	double *weights = NULL;

	if (!VC_TAKE(&job->arena, weights, vc_class_count(&job->seen.target)))
		return vc_fail_memory(err);
	job->task.class_weights = weights;
	return vc_parse_class_weights(weights, job->learner->class_weight, &job->seen, err);
}

static int deal_folds(struct training_run *job, struct vc_err *err)
{
	uint32_t *fold = NULL;

	if (!VC_TAKE(&job->arena, fold, job->seen.n))
		return vc_fail_memory(err);
	job->task.fold = fold;
	return vc_assign_folds(fold, &job->seen, job->task.fold_count, job->task.seed, err);
}

static int prepare(struct training_run *job, const struct vc_run *run, struct vc_err *err)
{
	if (vc_check_suitable(&job->all, job->learner->takes, err) < 0)
		return -1;
	if (job->all.labels && read_classes(job, run, err) < 0)
		return -1;
	if (choose_rows(job, err) < 0)
		return -1;
	if (job->learner->class_weight && weigh_classes(job, err) < 0)
		return -1;
	if (job->task.fold_count > 0 && deal_folds(job, err) < 0)
		return -1;
	return vc_survey_inputs(&job->task.survey, &job->seen, err);
}

static int inspect(struct training_run *job, const struct vc_run *run, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct vc_input_pass pass = {0};
	int result = vc_pass_over_inputs(&pass, &job->all, &arena, run, err);

	if (result == 0)
		result = vc_find_doubts(&job->doubts, &job->all, pass.hashes, run, err);
	if (result == 0)
		result = vc_training_summary_make(&job->report.summary, &job->all, &pass, err);
	vc_arena_free(&arena);
	return result;
}

static int validate(struct training_run *job, struct vc_err *err)
{
	struct vc_validation *results = NULL;

	if (!VC_TAKE(&job->arena, results, job->fits.count))
		return vc_fail_memory(err);
	job->report.validation = results;
	return vc_cross_validate(results, job->learner, &job->task, &job->fits, err);
}

/* Fitting, the folds and the report are one line of progress. A refit costs (k - 1) / k of a fit.
 */
static int train(struct vc_candidates *candidates, struct training_run *job,
                 const struct vc_run *run, struct vc_err *err)
{
	const size_t folds = job->task.fold_count;
	const double held = job->task.held ? (double)job->held.rows->n / (double)job->all.n : 0;
	const double counting = job->learner->counting + held * job->learner->held_counting;
	const double validated = 0.98 / (1 + counting / (double)vc_max_size(folds, 1));
	const double fitted =
	        validated / (double)(folds > 0 && !job->learner->runs_folds ? folds : 1);
	struct vc_run_part part;

	if (prepare(job, run, err) < 0)
		return -1;
	if (inspect(job, run, err) < 0)
		return -1;
	if (folds > 0)
		vc_progress_advice(run,
		                   "fewer --folds, or data-hold in their place, would be faster");
	job->task.run = vc_run_part(&part, run, "fitting", 0, fitted, false);
	vc_progress(job->task.run, "", 0);
	if (job->learner->fit(job->learner, &job->task, &job->fits, err) < 0)
		return -1;
	job->task.run = vc_run_part(&part, run, "cross-validating", fitted, validated, false);
	if (folds > 0 && validate(job, err) < 0)
		return -1;
	job->task.run = vc_run_part(&part, run, "counting errors", validated, 1, false);
	if (vc_put_guarantees(&job->fits, &job->all, job->training, job->doubts, err) < 0)
		return -1;
	return vc_report_fits(candidates, &job->report, err);
}

int vc_train(struct vc_candidates *candidates, const struct vc_learner *learner,
             const struct vc_data *data, const struct vc_training *training,
             const struct vc_run *run, struct vc_err *err)
{
	struct training_run job = {
	        .learner = learner, .training = training, .all = *data, .held.rows = data->held};

	job.task = (struct vc_task){.data = &job.seen,
	                            .held = data->held && data->held->n > 0 ? &job.held : NULL,
	                            .seed = training->seed,
	                            .fold_count = training->folds};
	job.report = (struct vc_report){.learner = learner,
	                                .training = training,
	                                .task = &job.task,
	                                .data = &job.all,
	                                .fits = &job.fits};
	const int result = train(candidates, &job, run, err);

	vc_fits_free(&job.fits);
	vc_training_summary_free(&job.report.summary);
	vc_data_free(&job.seen);
	vc_arena_free(&job.arena);
	return result;
}
