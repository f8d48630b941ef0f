/* An SVM's evidence, against the plain formulas on the machine that would be saved. */
#include "learn/svm/svm_evidence.h"
#include "base/rng.h"
#include "check.h"
#include "learn/svm/calibrate.h"
#include "learn/svm/kernel/kernel_solver.h"
#include "learn/svm/linear/linear_solver.h"
#include "learn/svm/xi_alpha.h"

enum { N = 120, D = 3 };

struct sample {
	double x[N * D], target[N], cost[N];
	uint32_t all[N];
	struct vc_rows rows;
	struct vc_svm_problem problem;
};

static const struct vc_kernel kernels[] = {
        {.kind = VC_KERNEL_LINEAR},
        {.kind = VC_KERNEL_RBF, .gamma = 0.3},
        {.kind = VC_KERNEL_POLY, .gamma = 0.5, .coef0 = 1, .degree = 3},
};

static const struct vc_run silent = {0};

static void draw(struct sample *sample, double offset, double cost, struct vc_rng *rng)
{
	for (size_t i = 0; i < N; i++) {
		sample->all[i] = (uint32_t)i;
		sample->target[i] = i % 3 ? 1 : -1;
		sample->cost[i] = cost;
		for (size_t j = 0; j < D; j++)
			sample->x[i * D + j] = vc_rng_normal(rng) + sample->target[i] + offset;
	}
	sample->rows = (struct vc_rows){.n = N, .dense = D, .x = sample->x};
	sample->problem = (struct vc_svm_problem){
	        .n = N, .rows = sample->all, .target = sample->target, .cost = sample->cost};
}

/* The Gibbs risk of the posterior that lies sqrt(2 kl) along the machine's own direction. */
static double plain_gibbs(const struct sample *sample, const struct vc_kernel *kernel,
                          const struct vc_svm_solution *solution, double kl)
{
	const struct vc_rows *rows = &sample->rows;
	double f[N], length2 = solution->bias * solution->bias, sum = 0;

	for (size_t i = 0; i < N; i++) {
		double value = solution->w ? vc_rows_dot(rows, i, solution->w) : 0;

		for (size_t j = 0; !solution->w && j < N; j++)
			value += solution->coef[j] * vc_kernel_value(kernel, rows, i, rows, j);
		length2 += solution->w ? 0 : solution->coef[i] * value;
		f[i] = value + solution->bias;
	}
	for (size_t j = 0; solution->w && j < D; j++)
		length2 += solution->w[j] * solution->w[j];
	for (size_t i = 0; i < N; i++) {
		const double margin =
		        sample->target[i] * f[i] /
		        sqrt(length2 * (vc_kernel_value(kernel, rows, i, rows, i) + 1));

		sum += erfc(sqrt(kl) * margin) / 2;
	}
	return sum / N;
}

static void check_posterior(const struct sample *sample, const struct vc_kernel *kernel,
                            double tolerance)
{
	const struct vc_svm_batch batch = {.rows = &sample->rows,
	                                   .kernel = *kernel,
	                                   .tolerance = tolerance,
	                                   .problems = &sample->problem,
	                                   .count = 1};
	struct vc_svm_solution solution = {0};
	struct vc_svm_geometry geometry;
	struct vc_svm_posterior posterior;
	struct vc_err err;

	REQUIRE((kernel->kind == VC_KERNEL_LINEAR ? vc_svm_solve_linear : vc_svm_solve_kernel)(
	                &solution, &batch, &silent, &err) == 0);
	REQUIRE(vc_svm_measure(&geometry, kernel, &sample->rows, &silent, &err) == 0);
	REQUIRE(vc_svm_gibbs(&posterior, &sample->problem, &solution, &geometry, &sample->rows,
	                     &err) == 0);
	REQUIRE(posterior.known);
	const double plain = plain_gibbs(sample, kernel, &solution, posterior.kl);

	CHECK(posterior.gibbs >= plain);
	CHECK_NEAR(posterior.gibbs, plain, 0.005);
	vc_arena_free(&geometry.arena);
	vc_arena_free(&solution.arena);
}

/* An offset changes the evidence though not the machine, so it shows up any that was taken from a
 * solver's centred copy. */
static void gibbs_is_just_above_the_plain_formula(void)
{
	struct vc_rng rng = vc_rng_seed(1, "test");
	struct sample sample;

	for (size_t trial = 0; trial < 72; trial++) {
		draw(&sample, trial / 3 % 2 ? 3 : 0, pow(10, (double)(trial / 6 % 3) - 1), &rng);
		check_posterior(&sample, &kernels[trial % 3], trial / 18 % 2 ? 0.5 : 1e-3);
	}
}

static double distance_squared(const struct vc_kernel *kernel, const struct vc_rows *rows, size_t i,
                               size_t j)
{
	return vc_kernel_value(kernel, rows, i, rows, i) +
	       vc_kernel_value(kernel, rows, j, rows, j) -
	       2 * vc_kernel_value(kernel, rows, i, rows, j);
}

/* Jung's theorem: the least radius is from 1/2 to 1/sqrt(2) of the diameter. */
static void the_ball_holds_the_rows_and_is_small(void)
{
	struct vc_rng rng = vc_rng_seed(2, "test");
	struct sample sample;

	for (size_t trial = 0; trial < 12; trial++) {
		const struct vc_kernel *kernel = &kernels[trial % 3];
		struct vc_svm_geometry geometry;
		struct vc_err err;
		double diameter2 = 0;

		draw(&sample, (double)trial, 1, &rng);
		REQUIRE(vc_svm_measure(&geometry, kernel, &sample.rows, &silent, &err) == 0);
		for (size_t i = 0; i < N; i++)
			for (size_t j = 0; j < i; j++)
				diameter2 = fmax(diameter2,
				                 distance_squared(kernel, &sample.rows, i, j));
		CHECK(vc_svm_loo_diameter(&geometry) >= diameter2 * (1 - 1e-9));
		CHECK(geometry.radius >= sqrt(diameter2) / 2 * (1 - 1e-9));
		CHECK(geometry.radius <= sqrt(diameter2 / 2));
		vc_arena_free(&geometry.arena);
	}
}

static void calibration_recovers_a_known_curve(void)
{
	enum { COUNT = 20000 };
	const struct vc_svm_curve curves[] = {{2, 0}, {6, 0}, {-2, 0}, {3, -2}};
	struct vc_rng rng = vc_rng_seed(3, "test");
	struct vc_svm_probe *probes;

	REQUIRE(VC_NEW(probes, COUNT));
	for (size_t c = 0; c < VC_COUNT(curves); c++) {
		const struct vc_svm_curve curve = curves[c];

		for (size_t i = 0; i < COUNT; i++) {
			const double f = vc_rng_normal(&rng);
			const double p = 1 / (1 + exp(-curve.slope * f - curve.shift));

			probes[i] = (struct vc_svm_probe){f, 1, 1, vc_rng_uniform(&rng) < p};
		}
		const struct vc_svm_curve found = vc_svm_calibrate(probes, COUNT);

		CHECK(found.slope > 0);
		CHECK_NEAR(found.slope, fmax(curve.slope, 0), 0.05 * fabs(curve.slope));
		CHECK_NEAR(found.shift, curve.shift, 0.1); /* about four standard errors */
	}
	free(probes);
}

int main(void)
{
	RUN(gibbs_is_just_above_the_plain_formula);
	RUN(the_ball_holds_the_rows_and_is_small);
	RUN(calibration_recovers_a_known_curve);
	return finish();
}
