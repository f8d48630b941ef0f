/* The logistic learner against the conditions for a minimum, worked out from the table itself. The
 * objective is convex, so a model that meets them is the best. */
#include "learn/logit/logit.h"
#include "base/rng.h"
#include "check.h"
#include "data/reader.h"

enum { MOST_CLASSES = 4 };

struct logit_case {
	size_t n, classes, keys, pairs; /* `pairs` of the `keys` are in each row */
	double lambda, l1;
};

/* An offset column, a full set of indicators, a constant, a weight, and a sparse vector with one
 * key in nearly every row. */
static void draw_table(struct vc_buf *text, const struct logit_case *test, struct vc_rng *rng)
{
	vc_buf_text(text, "a\tb\tp\tq\tr\tone\tweight(by=w)\ts[]\ty\n");
	for (size_t i = 0; i < test->n; i++) {
		const size_t class = i % test->classes,
		             level = vc_rng_below(rng, 4) ? vc_rng_below(rng, 3) : class % 3;

		vc_buf_printf(text, "%.3f\t%.3f\t%d\t%d\t%d\t1\t%zu\t",
		              100 + (double)class + vc_rng_normal(rng), 30 * vc_rng_normal(rng),
		              level == 0, level == 1, level == 2, 1 + i % 3);
		vc_buf_printf(text, "%s:%.3f", i % 9 ? "common" : "rare", 5 + vc_rng_uniform(rng));
		for (size_t p = 0, width = test->keys / test->pairs; p < test->pairs; p++)
			vc_buf_printf(text, ",k%zu:%.3f", p * width + vc_rng_below(rng, width),
			              vc_rng_normal(rng));
		vc_buf_printf(text, "\t%zu\n", class);
	}
}

/* The derivative of one row's loss in each machine's output. */
static void find_residuals(double *residuals, const struct vc_model *model,
                           const struct vc_rows *rows, size_t i, uint32_t label)
{
	double total = model->machine_count == 1;

	for (size_t m = 0; m < model->machine_count; m++) {
		residuals[m] =
		        exp(model->machines[m].bias + vc_rows_dot(rows, i, model->machines[m].w));
		total += residuals[m];
	}
	for (size_t m = 0; m < model->machine_count; m++)
		residuals[m] = residuals[m] / total - (model->machines[m].positive == label);
}

static void check_minimum(const struct vc_model *model, size_t m, const struct vc_task *task,
                          const struct vc_rows *rows, const struct logit_case *test)
{
	const struct vc_data *data = task->data;
	const double l1 = test->lambda * test->l1, *w = model->machines[m].w;
	double *slopes, residuals[MOST_CLASSES], intercept = 0;

	REQUIRE(VC_NEW(slopes, rows->dense + rows->sparse));
	for (size_t i = 0; i < data->n; i++) {
		find_residuals(residuals, model, rows, i, data->labels[i]);
		const double residual =
		        residuals[m] * data->weights[i] * task->class_weights[data->labels[i]];

		intercept += residual;
		for (size_t j = 0; j < rows->dense; j++)
			slopes[j] += residual * rows->x[i * rows->dense + j];
		for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
			slopes[rows->dense + rows->keys[p]] += residual * rows->values[p];
	}
	CHECK_NEAR(intercept, 0, 1e-3);
	for (size_t j = 0; j < rows->dense + rows->sparse; j++) {
		const double slope = slopes[j] + (test->lambda - l1) * w[j],
		             slack = j < 2 ? 0.1 : 2e-3; /* the first two are large */

		if (w[j] == 0)
			CHECK(fabs(slope) <= l1 + slack);
		else
			CHECK_NEAR(slope, -copysign(l1, w[j]), slack);
	}
	free(slopes);
}

static void check_case(const struct logit_case *test, struct vc_rng *rng)
{
	static const double class_weights[MOST_CLASSES] = {1, 2.5, 0.5, 1};
	const struct vc_run run = {0};
	struct vc_logit_params params = vc_logit_defaults();
	struct vc_buf text = {0};
	struct vc_data data = {0};
	struct vc_rows rows = {0};
	struct vc_fits fits = {0};
	struct vc_err err;

	draw_table(&text, test, rng);
	const struct vc_source source = {.memory = text.text, .memory_size = text.length};
	const struct vc_task task = {.data = &data, .class_weights = class_weights, .run = &run};

	params.lambdas = (struct vc_numbers){&test->lambda, 1};
	params.l1_share = test->l1;
	REQUIRE(vc_data_read(&data, &source, VC_CLASSIFY, &run, &err) == 0);
	REQUIRE(vc_rows_gather(&rows, data.x, data.d, 0, data.n, &err) == 0);
	REQUIRE(params.learner.fit(&params.learner, &task, &fits, &err) == 0);
	for (size_t m = 0; m < fits.items->model.machine_count; m++)
		check_minimum(&fits.items->model, m, &task, &rows, test);
	vc_fits_free(&fits);
	vc_rows_free(&rows);
	vc_data_free(&data);
	vc_buf_free(&text);
}

static void check_shape(size_t n, size_t keys, size_t pairs, size_t most_classes)
{
	static const double lambdas[] = {0.05, 3}, shares[] = {0, 0.5, 1};
	struct vc_rng rng = vc_rng_seed(1, "logit");

	for (size_t classes = 2; classes <= most_classes; classes++)
		for (size_t l = 0; l < VC_COUNT(lambdas); l++)
			for (size_t s = 0; s < VC_COUNT(shares); s++)
				check_case(&(struct logit_case){n, classes, keys, pairs, lambdas[l],
				                                shares[s]},
				           &rng);
}

static void few_features_reach_the_minimum(void)
{
	check_shape(600, 12, 2, MOST_CLASSES);
}

static void more_features_than_rows_reach_the_minimum(void)
{
	check_shape(20, 60, 6, MOST_CLASSES);
}

static void too_many_features_for_a_matrix_reach_the_minimum(void)
{
	check_shape(120, 3000, 10, 3);
}

int main(void)
{
	RUN(few_features_reach_the_minimum);
	RUN(more_features_than_rows_reach_the_minimum);
	RUN(too_many_features_for_a_matrix_reach_the_minimum);
	return finish();
}
