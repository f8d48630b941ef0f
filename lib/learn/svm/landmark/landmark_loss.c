#include "learn/svm/landmark/landmark_loss.h"
#include "base/rng.h"
#include "numeric/cholesky.h"
#include "numeric/vector.h"
#include <float.h>
#include <stdlib.h>
#include <string.h>

/* A pass is cut into slabs by its size alone. Each has its own sum, so threads change no bit. */
enum { SLABS = 64, SLAB_GROUPS_MIN = 8, GROUP = VC_LANDMARK_GROUP };

#define SINGLE_GAIN_MAX 1e-5

enum landmark_pass_kind { EVALUATE, TRY, ADJUST };

struct landmark_pass {
	const struct vc_landmark_loss *loss;
	enum landmark_pass_kind kind;
	const double *vector;
	double from, to;
	size_t slab; /* examples in one */
};

/* `latest` has, for each row of the batch and each sign of the target, 1 + an example or 0. */
static void merge_twins(struct vc_landmark_loss *loss, uint32_t *latest, const uint32_t *twin,
                        const struct vc_svm_problem *problem)
{
	for (size_t i = 0; i < problem->n; i++) {
		const uint32_t row = twin[problem->rows[i]];
		const double target = problem->target[i];
		uint32_t *link = &latest[2 * (size_t)row + (target > 0)];

		if (!*link || loss->examples[*link - 1].target != target) {
			loss->examples[loss->count] =
			        (struct vc_landmark_example){.target = target, .row = row};
			*link = (uint32_t)++loss->count;
		}
		loss->examples[*link - 1].high +=
		        problem->regress || target > 0 ? problem->cost[i] : 0;
		loss->examples[*link - 1].low -=
		        problem->regress || target < 0 ? problem->cost[i] : 0;
	}
}

static void shuffle_examples(struct vc_landmark_loss *loss)
{
	struct vc_rng rng = vc_rng_seed(1, "examples");

	for (size_t i = loss->count; i > 1; i--) {
		struct vc_landmark_example *other = &loss->examples[vc_rng_below(&rng, i)];
		const struct vc_landmark_example last = loss->examples[i - 1];

		loss->examples[i - 1] = *other;
		*other = last;
	}
}

double vc_landmark_mean_residual(const struct vc_landmark_loss *loss)
{
	double sum = 0, weight = 0;

	for (size_t i = 0; i < loss->used; i++) {
		const struct vc_landmark_example *example = &loss->examples[i];

		sum += (example->high - example->low) * fabs(example->target - example->f);
		weight += example->high - example->low;
	}
	return sum / weight;
}

/* Regression starts from the mean target. */
static void find_start(struct vc_landmark_loss *loss)
{
	double sum = 0, weight = 0;

	for (size_t i = 0; i < loss->count; i++) {
		sum += loss->examples[i].high * (loss->examples[i].target - loss->examples->target);
		weight += loss->examples[i].high;
	}
	loss->start = loss->regress ? loss->examples->target + sum / weight : 0;
	for (size_t i = 0; i < loss->count; i++)
		loss->examples[i].f = loss->start;
	loss->used = loss->count;
	loss->level = vc_landmark_mean_residual(loss);
	if (!(loss->level > 1e-150))
		loss->level = 1;
}

static double work_of_factor(size_t n)
{
	return pow((double)n, 3) / 2.5;
}

int vc_landmark_factor(double *a, size_t n, double least, size_t *factored,
                       const struct vc_landmark_loss *loss, struct vc_err *err)
{
	struct vc_meter_part part;

	return vc_cholesky(a, n, least, factored,
	                   vc_meter_part(&part, loss->meter, work_of_factor(n)), err);
}

static double work_of_gram(const struct vc_landmark_loss *loss, size_t m)
{
	return 10 * loss->value_work * (double)m * (double)m;
}

/* About seven passes, eight factors and six whole samples; regression has more stages. */
static double usual_work(const struct vc_landmark_loss *loss, size_t m)
{
	const double n = (double)loss->count, side = (double)m;
	const double sample =
	        fmin(n, VC_LANDMARK_SAMPLE_PER_UNKNOWN * side + VC_LANDMARK_SAMPLE_MIN);

	return 1 + work_of_gram(loss, m) +
	       (loss->regress ? 1.5 : 1) * (7 * n * side * loss->value_work +
	                                    8 * work_of_factor(m) + 6 * sample * side * side / 2);
}

/* Rounding in the kernel values acts as further features, which the saved model will not have.
 * Fitting them lowers the objective by a share of about C error^2 trace(K^-1), and K's pivots tell
 * that trace roughly. Returns 1 if single precision will do. */
static int single_will_do(const struct vc_landmark_loss *loss, const struct vc_smo_data *data,
                          const struct vc_svm_problem *problem, struct vc_err *err)
{
	const size_t m = problem->landmark_count;
	double *factor, cost = 0, gain = 0;
	size_t factored;

	if (!data->single)
		return 0;
	if (!VC_NEW(factor, m * m))
		return vc_fail_memory(err);
	const int result = vc_landmark_factor(memcpy(factor, loss->gram, m * m * sizeof *factor), m,
	                                      0, &factored, loss, err);

	for (size_t j = 0; result == 0 && j < factored; j++)
		gain += pow(FLT_EPSILON * (1 + data->points.scaled_norms[problem->landmarks[j]]) /
		                    factor[j * m + j],
		            2);
	free(factor);
	for (size_t i = 0; i < loss->count; i++)
		cost = fmax(cost, loss->examples[i].high - loss->examples[i].low);
	return result < 0 ? -1 : factored == m && gain * cost / loss->level < SINGLE_GAIN_MAX;
}

int vc_landmark_loss_open(struct vc_landmark_loss *loss, const struct vc_smo_data *data,
                          const struct vc_svm_problem *problem, const struct vc_run *run,
                          struct vc_meter *meter, struct vc_err *err)
{
	const size_t m = problem->landmark_count;
	struct vc_meter_part part;
	uint32_t *latest;

	loss->run = run;
	loss->meter = meter;
	loss->value_work = 0.7 * (double)data->cost;
	loss->regress = problem->regress;
	loss->epsilon = problem->regress ? problem->epsilon : 0;
	VC_TAKE(&loss->arena, loss->examples, problem->n);
	VC_TAKE(&loss->arena, loss->gram, m * m);
	VC_TAKE(&loss->arena, loss->sums, SLABS * (m + 1));
	if (loss->arena.failed || !VC_NEW(latest, 2 * data->batch->rows->n))
		return vc_fail_memory(err);
	merge_twins(loss, latest, data->twin, problem);
	free(latest);
	shuffle_examples(loss);
	find_start(loss);
	*meter = (struct vc_meter){run, "fitting", usual_work(loss, m), .guessed = true};
	if (vc_kernel_matrix(loss->gram, &data->batch->kernel, data->batch->rows,
	                     problem->landmarks, m,
	                     vc_meter_part(&part, meter, work_of_gram(loss, m)), err) < 0)
		return -1;
	const int single = single_will_do(loss, data, problem, err);

	if (single < 0)
		return -1;
	return vc_landmark_values_open(&loss->values, &data->points,
	                               single ? data->single : data->exact, problem,
	                               vc_workers(run), err);
}

void vc_landmark_loss_close(struct vc_landmark_loss *loss)
{
	vc_landmark_values_close(&loss->values);
	vc_arena_free(&loss->arena);
}

static double value_of(const struct vc_landmark_values *values, const void *row,
                       const double *unknowns)
{
	return values->ops->dot(row, unknowns, values->m) + unknowns[values->m];
}

static double change_in_beta(const struct landmark_pass *pass,
                             const struct vc_landmark_example *example)
{
	return vc_loss_at(pass->loss, example, example->f + pass->to * example->change).beta -
	       vc_loss_at(pass->loss, example, example->f + pass->from * example->change).beta;
}

static void take_group(double *sum, const struct landmark_pass *pass, size_t worker,
                       struct vc_landmark_example *const *group, size_t count)
{
	const struct vc_landmark_values *values = &pass->loss->values;
	uint32_t rows[GROUP];

	for (size_t r = 0; r < count; r++)
		rows[r] = group[r]->row;
	vc_landmark_compute(values, worker, rows, count);
	for (size_t r = 0; r < count; r++) {
		const void *row = vc_landmark_row(values, worker, r);

		if (pass->kind == EVALUATE)
			group[r]->f = value_of(values, row, pass->vector);
		if (pass->kind == TRY)
			group[r]->change = value_of(values, row, pass->vector);
		const double factor = pass->kind == EVALUATE
		                              ? vc_loss_at(pass->loss, group[r], group[r]->f).beta
		                              : change_in_beta(pass, group[r]);

		if (factor != 0)
			values->ops->add_scaled(sum, factor, row, values->m);
		sum[values->m] += factor;
	}
}

static int take_slab(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct landmark_pass *pass = context;
	const struct vc_landmark_loss *loss = pass->loss;
	const size_t size = loss->values.m + 1,
	             end = vc_min_size((index + 1) * pass->slab, loss->used);
	double *sum = memset(loss->sums + index * size, 0, size * sizeof *sum);
	struct vc_landmark_example *group[GROUP];
	size_t count = 0, taken = 0;

	(void)err;
	for (size_t i = index * pass->slab; i < end; i++) {
		if (pass->kind != ADJUST || change_in_beta(pass, &loss->examples[i]) != 0)
			group[count++] = &loss->examples[i];
		if (count == GROUP || (count > 0 && i + 1 == end)) {
			take_group(sum, pass, worker, group, count);
			taken += count;
			count = 0;
		}
	}
	vc_meter_add(loss->meter, (double)taken * (double)size * loss->value_work);
	return 0;
}

static int run_pass(double *sum, struct landmark_pass pass, struct vc_err *err)
{
	const struct vc_landmark_loss *loss = pass.loss;
	const size_t size = loss->values.m + 1;

	pass.slab = vc_max_size(loss->used / SLABS / GROUP + 1, SLAB_GROUPS_MIN) * GROUP;
	const size_t slabs = (loss->used + pass.slab - 1) / pass.slab;

	if (vc_parallel(loss->run, slabs, take_slab, &pass, err) < 0)
		return -1;
	for (size_t slab = 0; slab < slabs; slab++)
		vc_vector_add(sum, 1, loss->sums + slab * size, size);
	return 0;
}

int vc_landmark_evaluate(double *sum, struct vc_landmark_loss *loss, const double *unknowns,
                         struct vc_err *err)
{
	memset(sum, 0, (loss->values.m + 1) * sizeof *sum);
	return run_pass(sum, (struct landmark_pass){loss, EVALUATE, .vector = unknowns}, err);
}

int vc_landmark_try(double *sum, struct vc_landmark_loss *loss, const double *step,
                    struct vc_err *err)
{
	return run_pass(sum, (struct landmark_pass){loss, TRY, step, .to = 1}, err);
}

int vc_landmark_adjust(double *sum, struct vc_landmark_loss *loss, double from, double to,
                       struct vc_err *err)
{
	return run_pass(sum, (struct landmark_pass){loss, ADJUST, .from = from, .to = to}, err);
}

struct landmark_probes {
	double *out;
	const struct vc_landmark_values *values;
	const double *unknowns;
	const uint32_t *rows;
	size_t count;
};

static int predict_group(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct landmark_probes *probes = context;
	const size_t first = index * GROUP, count = vc_min_size(GROUP, probes->count - first);

	(void)err;
	vc_landmark_compute(probes->values, worker, probes->rows + first, count);
	for (size_t r = 0; r < count; r++)
		probes->out[first + r] =
		        value_of(probes->values, vc_landmark_row(probes->values, worker, r),
		                 probes->unknowns);
	return 0;
}

int vc_landmark_predict(double *out, const struct vc_landmark_loss *loss, const double *unknowns,
                        const uint32_t *rows, size_t count, struct vc_err *err)
{
	struct landmark_probes probes = {NULL, &loss->values, unknowns, rows, count};

	probes.out = out;
	return vc_parallel(loss->run, (count + GROUP - 1) / GROUP, predict_group, &probes, err);
}
