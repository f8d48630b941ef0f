#include "learn/train.h"
#include "candidates/fields.h"
#include "learn/classes.h"
#include "learn/folds.h"
#include "learn/report.h"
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
	               ? vc_parse_class_weights(NULL, learner->class_weight, NULL, NULL, err)
	               : 0;
}

static int check_input(const struct vc_data *data, const struct vc_column *column, unsigned takes,
                       struct vc_err *err)
{
	if (column->type == VC_TEXT && !(takes & VC_TAKES_TEXT))
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s': it is text, and this model needs numbers; pipe "
		               "the table through feature-code",
		               vc_data_file(data, 0), column->name);
	if (column->type == VC_SPARSE && !(takes & VC_TAKES_SPARSE))
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s': only svm-dual and ridge-fit take a sparse "
		               "vector; --ignore it, or convert without --sparse",
		               vc_data_file(data, 0), column->name);
	if (column->missing == 0 || !vc_is_ordered(column) || takes & VC_TAKES_MISSING)
		return 0;
	size_t row = 0;

	while (row + 1 < data->n && !isnan(column->values[row]))
		row++;
	return vc_fail(err, VC_EDATA,
	               "%s:%zu: column '%.80s': the cell is missing, and this model needs a "
	               "number; pipe the table through feature-code",
	               vc_data_file(data, row), data->lines[row], column->name);
}

static int check_data(const struct vc_data *data, unsigned takes, struct vc_err *err)
{
	if (data->d == 0)
		return vc_fail(err, VC_EDATA,
		               "%s: there is no input column besides the label '%.80s'; check "
		               "--delimiter, -x and --ignore",
		               vc_data_file(data, 0), data->target.name);
	if (vc_class_count(&data->target) == 1)
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s': the label has only one class, \"%.*s\"; add "
		               "rows of another, or choose the label with -y",
		               vc_data_file(data, 0), data->target.name,
		               VC_QUOTE(data->target.classes->items[0]));
	for (size_t j = 0; j < data->d; j++)
		if (check_input(data, &data->x[j], takes, err) < 0)
			return -1;
	return 0;
}

/* Settle the positive class, the weights and the risk of guessing the largest class. */
static int read_classes(struct vc_task *task, struct vc_data *data, struct vc_report *report,
                        struct vc_arena *arena, struct vc_err *err)
{
	const size_t classes = vc_class_count(&data->target);
	const char *const positive = report->training->positive, *const spec =
	                                                                 report->learner
	                                                                         ->class_weight;
	size_t *counts = NULL, largest = 0;
	double *weights = NULL;

	if (!VC_TAKE(arena, counts, classes) || !VC_TAKE(arena, weights, classes))
		return vc_fail_memory(err);
	vc_count_classes(counts, data);
	for (size_t c = 0; c < classes; c++)
		largest = vc_max_size(largest, counts[c]);
	report->baseline = (double)(data->n - largest) / (double)data->n;
	if (positive && vc_name_class(&data->target.positive, &data->target, vc_span_of(positive),
	                              "--positive", err) < 0)
		return -1;
	if (positive && classes > 2)
		vc_tell(task->run, VC_WARNING,
		        "--positive has no effect, as a fit to %zu classes has no auc; give it to "
		        "model-score",
		        classes);
	task->class_weights = spec ? weights : NULL;
	return spec ? vc_parse_class_weights(weights, spec, &data->target, counts, err) : 0;
}

static int deal_folds(struct vc_task *task, struct vc_arena *arena, struct vc_err *err)
{
	uint32_t *fold = NULL;

	if (!VC_TAKE(arena, fold, task->data->n))
		return vc_fail_memory(err);
	task->fold = fold;
	return vc_assign_folds(fold, task->data, task->fold_count, task->seed, err);
}

static int validate(struct vc_report *report, struct vc_arena *arena, struct vc_err *err)
{
	struct vc_validation *results = NULL;

	if (!VC_TAKE(arena, results, report->fits->count))
		return vc_fail_memory(err);
	report->validation = results;
	return vc_cross_validate(results, report->learner, report->task, report->fits, err);
}

static int train(struct vc_candidates *candidates, struct vc_task *task, struct vc_data *data,
                 struct vc_report *report, struct vc_arena *arena, struct vc_err *err)
{
	if (check_data(data, report->learner->takes, err) < 0)
		return -1;
	if (data->labels && read_classes(task, data, report, arena, err) < 0)
		return -1;
	if (task->fold_count > 0 && deal_folds(task, arena, err) < 0)
		return -1;
	if (vc_survey_inputs(&task->survey, data, err) < 0)
		return -1;
	if (report->learner->fit(report->learner, task, report->fits, err) < 0)
		return -1;
	if (task->fold_count > 0 && validate(report, arena, err) < 0)
		return -1;
	return vc_report_fits(candidates, report, err);
}

int vc_train(struct vc_candidates *candidates, const struct vc_learner *learner,
             const struct vc_data *data, const struct vc_training *training,
             const struct vc_run *run, struct vc_err *err)
{
	struct vc_data view = *data; /* differs in its positive class */
	struct vc_task task = {
	        .data = &view, .seed = training->seed, .run = run, .fold_count = training->folds};
	struct vc_fits fits = {0};
	struct vc_report report = {
	        .learner = learner, .training = training, .task = &task, .fits = &fits};
	struct vc_arena arena = {0};
	const int result = train(candidates, &task, &view, &report, &arena, err);

	vc_fits_free(&fits);
	vc_arena_free(&arena);
	return result;
}
