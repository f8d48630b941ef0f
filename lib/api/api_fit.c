/* The fitters in the C API. */
#include "api/objects.h"
#include "candidates/fields.h"
#include "learn/logit/logit.h"
#include "learn/ridge/ridge.h"
#include "learn/svm/svm.h"
#include "learn/train.h"
#include "learn/tree/boost/boost.h"
#include "learn/tree/ladders/ladders.h"
#include <math.h>
#include <string.h>

static bool has_fitter_columns(const struct vc_candidates *stored)
{
	for (size_t j = 0; j < vc_min_size(stored->columns.count, VC_CANDIDATE_WIDTH); j++)
		if (!vc_span_is(stored->columns.items[j], vc_fields[j].name))
			return false;
	return true;
}

/* The arguments of a call as the options that its program would be given, so that both pay alike.
 */
struct call_settings {
	struct vc_setting items[4];
	size_t count;
	const char *label;
};

static void set_list(struct call_settings *settings, const char *option, struct vc_numbers list)
{
	if (list.count > 0)
		settings->items[settings->count++] = (struct vc_setting){
		        .option = option, .kind = VC_SETTING_LIST, .list = list};
}

static struct vc_stage stage_of(const char *program, struct call_settings *settings)
{
	if (settings->label)
		settings->items[settings->count++] = (struct vc_setting){
		        .option = "y", .kind = VC_SETTING_COLUMN, .names = {&settings->label, 1}};
	return (struct vc_stage){program, settings->items, settings->count};
}

static int fit(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
               const char *label, size_t folds, struct vc_learner *learner, struct vc_stage stage)
{
	const struct vc_run *const run = vc_api_begin(kit);
	const struct vc_training training = {
	        .folds = folds, .seed = VC_DEFAULT_SEED, .stage = stage};
	struct vc_candidates *const stored = &candidates->stored;
	const size_t before = stored->n;
	struct vc_source source = vc_api_source(table);
	struct vc_data data = {0};

	if (folds == 1)
		return vc_fail(&kit->err, VC_EUSAGE, "folds must be 0, or at least 2");
	if (!has_fitter_columns(stored))
		return vc_fail(
		        &kit->err, VC_EUSAGE,
		        "these candidates lack the columns that fitters write; fit into new ones");
	source.label = label;
	int result = vc_training_check(learner, &training, &kit->err);

	if (result == 0)
		result = vc_data_read(&data, &source, learner->regress ? VC_REGRESS : VC_CLASSIFY,
		                      run, &kit->err);
	if (result == 0)
		result = vc_train(stored, learner, &data, &training, run, &kit->err);
	vc_data_free(&data);
	if (result < 0)
		stored->n = before;
	return result;
}

int vckit_fit_trees(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                    const char *label, size_t folds)
{
	struct vc_tree_params params = vc_tree_defaults();
	struct call_settings settings = {.label = label};

	if (!vc_api_ready(kit, candidates && table))
		return -1;
	return fit(kit, candidates, table, label, folds, &params.learner,
	           stage_of("tree-grow", &settings));
}

int vckit_fit_boost(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                    const char *label, size_t folds, int regress)
{
	struct vc_boost_params params = vc_boost_defaults();
	struct call_settings settings = {.label = label};

	if (!vc_api_ready(kit, candidates && table))
		return -1;
	params.learner.regress = regress != 0;
	if (regress)
		settings.items[settings.count++] = (struct vc_setting){.option = "regress"};
	return fit(kit, candidates, table, label, folds, &params.learner,
	           stage_of("tree-boost", &settings));
}

static int check_lambda(double lambda, struct vc_err *err)
{
	if (!(lambda >= 0 && isfinite(lambda)))
		return vc_fail(err, VC_EUSAGE, "lambda must be finite and at least 0");
	return 0;
}

/* For a learner whose one setting is `lambda`. */
static int fit_penalised(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                         const char *label, size_t folds, struct vc_learner *learner,
                         const char *program, double lambda)
{
	struct call_settings settings = {.label = label};

	if (!vc_api_ready(kit, candidates && table))
		return -1;
	if (check_lambda(lambda, &kit->err) < 0)
		return -1;
	set_list(&settings, "lambda", (struct vc_numbers){&lambda, 1});
	return fit(kit, candidates, table, label, folds, learner, stage_of(program, &settings));
}

int vckit_fit_logit(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                    const char *label, size_t folds, double lambda)
{
	struct vc_logit_params params = vc_logit_defaults();

	params.lambdas = (struct vc_numbers){&lambda, 1};
	return fit_penalised(kit, candidates, table, label, folds, &params.learner, "logit-fit",
	                     lambda);
}

int vckit_fit_svm(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                  const char *label, size_t folds, const char *kernel, double cost, double gamma)
{
	struct vc_svm_params params = vc_svm_defaults();
	struct call_settings settings = {.label = label};
	int kind = 0;

	if (!vc_api_ready(kit, candidates && table))
		return -1;
	if (!kernel)
		return vc_fail(&kit->err, VC_EUSAGE, "NULL is not a kernel");
	while (vc_kernel_names[kind] && strcmp(vc_kernel_names[kind], kernel) != 0)
		kind++;
	if (!vc_kernel_names[kind])
		return vc_fail(&kit->err, VC_EUSAGE, "\"%.80s\" is not a kernel", kernel);
	if (!(cost > 0 && gamma >= 0 && isfinite(gamma)))
		return vc_fail(&kit->err, VC_EUSAGE,
		               "cost must be above 0, and gamma finite and at least 0");
	if (kind != params.kernels.kind)
		settings.items[settings.count++] =
		        (struct vc_setting){.option = "kernel",
		                            .kind = VC_SETTING_CHOICE,
		                            .value = kind,
		                            .choices = VC_KERNEL_SIGMOID + 1};
	params.kernels.kind = kind;
	params.kernels.gamma = (struct vc_numbers){&gamma, gamma > 0};
	params.costs = (struct vc_numbers){&cost, 1};
	set_list(&settings, "C", params.costs);
	set_list(&settings, "gamma", params.kernels.gamma);
	return fit(kit, candidates, table, label, folds, &params.learner,
	           stage_of("svm-dual", &settings));
}

int vckit_fit_ridge(vckit *kit, vckit_candidates *candidates, const vckit_table *table,
                    const char *label, size_t folds, double lambda)
{
	struct vc_ridge_params params = vc_ridge_defaults();

	params.lambdas = (struct vc_numbers){&lambda, 1};
	return fit_penalised(kit, candidates, table, label, folds, &params.learner, "ridge-fit",
	                     lambda);
}
