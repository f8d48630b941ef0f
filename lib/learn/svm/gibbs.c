/* The PAC-Bayes posterior of a two-class machine (Langford and Shawe-Taylor 2002): a unit Gaussian
 * round mu (w, b) / N, where N is any upper bound on the length of (w, b). Its divergence is then
 * at most mu^2 / 2. */
#include "learn/svm/svm_evidence.h"
#include "numeric/vector.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { ROWS_MIN = 8 };                /* the bound's constant is proven from here on */
enum { MU_FIRST = -8, MU_LAST = 48 }; /* mu = 2^(j/4) */

/* mu is chosen on a histogram of the margins: for each sign, 8 bins to an octave. */
enum { OCTAVES = 20, BINS_PER_OCTAVE = 8, BINS = 2 * OCTAVES * BINS_PER_OCTAVE };

/* The D that the choice aims at. Any mu is valid, and the best hardly moves with D. */
#define TYPICAL_D 1e-3

struct margin_bin {
	double count, sum;
};

static double normal_tail(double z)
{
	return erfc(z * M_SQRT1_2) / 2;
}

/* How far the machine's value in exact arithmetic can be from solution->f. The linear solver's own
 * figure covers this already; a kernel expansion adds the rounding of the predictor. */
static double value_error(const struct vc_svm_solution *solution, double mass, size_t terms,
                          const struct vc_svm_geometry *geometry, const struct vc_rows *rows)
{
	const double steps = (double)terms + (double)(rows->dense + rows->sparse + 8) *
	                                             (geometry->kernel.degree + 4.0);

	if (solution->w)
		return solution->f_error;
	return solution->f_error +
	       steps * DBL_EPSILON * (mass * geometry->largest + fabs(solution->bias));
}

/* An upper bound on |w|^2 + b^2, and on the error of each f. */
static double length_squared(double *error, const struct vc_svm_problem *problem,
                             const struct vc_svm_solution *solution,
                             const struct vc_svm_geometry *geometry, const struct vc_rows *rows)
{
	const size_t features = rows->dense + rows->sparse;
	double mass = 0;
	size_t terms = 0;

	for (size_t i = 0; i < problem->n; i++) {
		terms += solution->coef[i] != 0;
		mass += fabs(solution->coef[i]);
	}
	*error = value_error(solution, mass, terms, geometry, rows);
	const double norm2 = solution->w ? vc_vector_dot(solution->w, solution->w, features)
	                                 : solution->norm2 + solution->norm2_error;

	return (norm2 + solution->bias * solution->bias) *
	       (1 + (double)(features + 8) * DBL_EPSILON);
}

static size_t bin_of(double margin)
{
	int exponent;
	const double fraction =
	        frexp(fmin(fmax(fabs(margin), ldexp(1, -OCTAVES)), 0.99), &exponent);
	const size_t place = (size_t)-exponent * BINS_PER_OCTAVE +
	                     (size_t)((fraction - 0.5) * 2 * BINS_PER_OCTAVE);

	return 2 * place + (margin < 0);
}

/* About the largest p with KL(q, p) <= budget. It only steers the choice of mu. */
static double invert_divergence(double q, double budget)
{
	double low = q, high = 1;

	for (int step = 0; step < 24; step++) {
		const double p = (low + high) / 2;
		const double divergence = q * log(q / p) + (1 - q) * log((1 - q) / (1 - p));

		*(divergence <= budget ? &low : &high) = p;
	}
	return high;
}

static double choose_mu(const double *margins, size_t count)
{
	const double n = (double)count;
	struct margin_bin bins[BINS] = {{0}};
	double best = INFINITY, best_mu = 1;

	for (size_t i = 0; i < count; i++) {
		struct margin_bin *bin = &bins[bin_of(margins[i])];

		bin->count++;
		bin->sum += margins[i];
	}
	for (int j = MU_FIRST; j <= MU_LAST; j++) {
		const double mu = exp2(j / 4.0);
		double risk = DBL_EPSILON;

		for (size_t b = 0; b < BINS; b++)
			if (bins[b].count > 0)
				risk += bins[b].count / n *
				        normal_tail(mu * bins[b].sum / bins[b].count);
		const double bound =
		        invert_divergence(risk, (mu * mu / 2 + log(2 * sqrt(n) / TYPICAL_D)) / n);

		if (bound < best) {
			best = bound;
			best_mu = mu;
		}
	}
	return best_mu;
}

int vc_svm_gibbs(struct vc_svm_posterior *posterior, const struct vc_svm_problem *problem,
                 const struct vc_svm_solution *solution, const struct vc_svm_geometry *geometry,
                 const struct vc_rows *rows, struct vc_err *err)
{
	double error, *margins, sum = 0;
	const double length2 = length_squared(&error, problem, solution, geometry, rows);
	/* The relative rounding of K(x, x) and of the few steps after it. */
	const double rounding = (double)(rows->dense + rows->sparse + 16) *
	                        (geometry->kernel.degree + 1.0) * DBL_EPSILON;

	*posterior = (struct vc_svm_posterior){0};
	if (problem->n < ROWS_MIN || !(length2 > 1e-300 && length2 < INFINITY))
		return 0;
	if (!VC_NEW(margins, problem->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < problem->n; i++) {
		/* Only an indefinite kernel, whose evidence is unproven, has a negative K(x, x). */
		const double margin = (problem->target[i] * solution->f[i] - error) /
		                      (sqrt(length2) * sqrt(fabs(geometry->self[i]) + 1));

		margins[i] = margin - fabs(margin) * rounding;
	}
	const double mu = choose_mu(margins, problem->n);

	for (size_t i = 0; i < problem->n; i++)
		sum += normal_tail(mu * margins[i]);
	free(margins);
	/* Room for erfc, for the sum, and for tails that underflow. */
	sum = sum * (1 + 1e-12 + (double)problem->n * DBL_EPSILON) + 1e-12;
	*posterior = (struct vc_svm_posterior){.known = true,
	                                       .gibbs = fmin(sum / (double)problem->n, 1),
	                                       .kl = mu * mu / 2 * (1 + DBL_EPSILON)};
	return 0;
}
