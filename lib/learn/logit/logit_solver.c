/* Newton's method, with two kinds of step and a line search after each.
 *
 * The proximal step (Yuan, Ho and Lin 2012) solves a lasso on each output's own block of the
 * Hessian, and so finds which weights are 0. With two classes and a Gram matrix that block is the
 * whole Hessian, and no other step is needed.
 *
 * The truncated step (Lin, Weng and Keerthi 2008) runs conjugate gradients on the whole Hessian,
 * preconditioned by the blocks. Under L1 it moves only the weights that are not 0, and stops each
 * at 0, as orthant-wise methods do (Andrew and Gao 2007). */
#include "learn/logit/logit_solver.h"
#include "numeric/cholesky.h"
#include "numeric/vector.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 500, MOST_HALVINGS = 40, MOST_CONJUGATE = 250 };

/* Without a penalty the loss of separable rows falls for ever. It counts as 0 below this. */
static const double NO_LOSS = 1e-6;

static bool is_penalised(const struct vc_logit_solver *solver, size_t index)
{
	return index >= solver->loss.outputs;
}

int vc_logit_evaluate(struct vc_logit_solver *solver, struct vc_err *err)
{
	double penalty = 0;

	if (vc_log_loss_evaluate(&solver->loss_value, solver->gradient, &solver->loss, solver->w,
	                         err) < 0)
		return -1;
	for (size_t i = solver->loss.outputs; i < solver->loss.size; i++) {
		const double w = solver->w[i];

		penalty += solver->l2 * w * w / 2 + solver->l1 * fabs(w);
		solver->gradient[i] += solver->l2 * w;
	}
	solver->objective = solver->loss_value + penalty;
	return 0;
}

static size_t block_size(const struct vc_log_loss *loss)
{
	return loss->gram_size ? loss->gram_size : loss->rows->features;
}

static int find_blocks(struct vc_logit_solver *solver, struct vc_err *err)
{
	const struct vc_log_loss *loss = &solver->loss;
	const size_t order = loss->rows->features, stride = loss->gram_size ? order + 1 : 1;

	if (vc_log_loss_blocks(solver->blocks, &solver->loss, err) < 0)
		return -1;
	for (size_t k = 0; k < loss->outputs; k++) {
		double *const diagonal = solver->blocks + k * block_size(loss);

		for (size_t j = 0; j < order; j++)
			diagonal[j * stride] += (j ? solver->l2 : 0) + sqrt(DBL_MIN);
	}
	return 0;
}

/* Go along `step`, which promises the gain `promise`, for as far as that is borne out in part
 * (Armijo's rule). With `keep_signs` a weight stops at 0. Returns 1 if it moved. */
static int search_line(struct vc_logit_solver *solver, double promise, bool keep_signs,
                       struct vc_err *err)
{
	const size_t size = solver->loss.size;
	const double before = solver->objective, rounding = 1e-13 * before;

	memcpy(solver->start, solver->w, size * sizeof *solver->w);
	for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
		const double length = ldexp(1, -halvings);

		for (size_t i = 0; i < size; i++) {
			const double w = solver->start[i] + length * solver->step[i];

			solver->w[i] =
			        keep_signs && is_penalised(solver, i) && w * solver->start[i] < 0
			                ? 0
			                : w;
		}
		if (vc_logit_evaluate(solver, err) < 0)
			return -1;
		if (solver->objective <= before - 1e-4 * length * promise + rounding)
			return 1;
	}
	memcpy(solver->w, solver->start, size * sizeof *solver->w);
	return vc_logit_evaluate(solver, err);
}

/* The lasso has its own stretch of `residual` and `search`, where its numbers lie side by side. */
static int solve_block(void *context, size_t output, size_t worker, struct vc_err *err)
{
	const struct vc_logit_solver *solver = context;
	const struct vc_log_loss *loss = &solver->loss;
	const size_t order = loss->rows->features, outputs = loss->outputs;
	const double *const block = solver->blocks + output * block_size(loss);
	struct vc_lasso lasso = {order, solver->l1, solver->search + output * order,
	                         solver->residual + output * order, solver->objective};

	(void)worker;
	for (size_t j = 0; j < order; j++) {
		lasso.x[j] = solver->w[j * outputs + output];
		lasso.slope[j] = solver->gradient[j * outputs + output];
	}
	const int status = loss->gram_size ? vc_lasso_gram(&lasso, block, err)
	                                   : vc_lasso_columns(&lasso, &solver->columns, loss,
	                                                      output, block, solver->l2, err);

	for (size_t j = 0; j < order; j++)
		solver->step[j * outputs + output] = lasso.x[j] - solver->w[j * outputs + output];
	return status;
}

static int find_proximal_step(double *promise, struct vc_logit_solver *solver, struct vc_err *err)
{
	const double *const w = solver->w, *const step = solver->step;

	if (vc_parallel(solver->loss.run, solver->loss.outputs, solve_block, solver, err) < 0)
		return -1;
	*promise = -vc_vector_dot(solver->gradient, step, solver->loss.size);
	for (size_t i = solver->loss.outputs; i < solver->loss.size; i++)
		*promise -= solver->l1 * (fabs(w[i] + step[i]) - fabs(w[i]));
	return 0;
}

static int compare_weights(const void *a, const void *b)
{
	const double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

/* The number to take from all the `sorted` weights that leaves the least penalty. */
static double best_offset(const double *sorted, size_t count, double l1, double l2)
{
	double sum = 0;

	for (size_t k = 0; k < count; k++)
		sum += sorted[k];
	for (size_t k = 0; k < count; k++) {
		/* The slope of the penalty just below sorted[k]; above it, it is 2 l1 more. */
		const double slope = l2 * ((double)count * sorted[k] - sum) +
		                     l1 * (2 * (double)k - (double)count);

		if (slope > 0)
			return sorted[k] - slope / (l2 * (double)count);
		if (slope + 2 * l1 >= 0)
			return sorted[k];
	}
	return sorted[count - 1];
}

/* Adding one number to a feature's weights in all classes changes no probability. Only the penalty
 * settles it, too weakly for either step to feel, so it is settled here. */
static int centre_weights(struct vc_logit_solver *solver, struct vc_err *err)
{
	const size_t outputs = solver->loss.outputs;

	for (double *w = solver->w + outputs; w < solver->w + solver->loss.size; w += outputs) {
		size_t zeros = 0;

		for (size_t k = 0; k < outputs; k++)
			zeros += w[k] == 0;
		if (zeros == outputs)
			continue;
		qsort(memcpy(solver->step, w, outputs * sizeof *w), outputs, sizeof *w,
		      compare_weights);
		const double offset = best_offset(solver->step, outputs, solver->l1, solver->l2);

		for (size_t k = 0; k < outputs; k++)
			w[k] -= offset;
	}
	return vc_logit_evaluate(solver, err);
}

static bool is_free(const struct vc_logit_solver *solver, size_t index)
{
	return solver->l1 == 0 || solver->w[index] != 0 || !is_penalised(solver, index);
}

static int factor_block(void *context, size_t output, size_t worker, struct vc_err *err)
{
	const struct vc_logit_solver *solver = context;
	const struct vc_log_loss *loss = &solver->loss;
	const size_t order = loss->rows->features, offset = output * loss->gram_size;
	uint32_t *const support = solver->supports + output * order;
	size_t count = 0;

	(void)worker;
	for (uint32_t j = 0; j < order; j++)
		if (is_free(solver, j * loss->outputs + output))
			support[count++] = j;
	solver->support_counts[output] = count;
	return loss->gram_size ? vc_factor_part(solver->factors + offset, solver->blocks + offset,
	                                        order, support, count, err)
	                       : 0;
}

/* Take out of `v` what would move all the weights of a feature alike, where all of them are free.
 */
static void remove_offsets(double *v, const struct vc_logit_solver *solver)
{
	const size_t outputs = solver->loss.outputs;

	for (size_t i = 0; outputs > 1 && i < solver->loss.size; i += outputs) {
		double sum = 0;
		size_t count = 0;

		for (; count < outputs && is_free(solver, i + count); count++)
			sum += v[i + count];
		for (size_t k = 0; count == outputs && k < outputs; k++)
			v[i + k] -= sum / (double)outputs;
	}
}

/* Solve by the blocks, for the free weights; the others get 0. */
static void precondition(double *out, const struct vc_logit_solver *solver, const double *v)
{
	const struct vc_log_loss *loss = &solver->loss;
	const size_t order = loss->rows->features, outputs = loss->outputs;
	double *const part = solver->start;

	memset(out, 0, loss->size * sizeof *out);
	for (size_t k = 0; k < outputs; k++) {
		const uint32_t *const support = solver->supports + k * order;
		const size_t count = solver->support_counts[k];

		for (size_t a = 0; a < count; a++)
			part[a] = v[support[a] * outputs + k] /
			          (loss->gram_size ? 1 : solver->blocks[k * order + support[a]]);
		if (loss->gram_size)
			vc_cholesky_solve(part, solver->factors + k * loss->gram_size, count);
		for (size_t a = 0; a < count; a++)
			out[support[a] * outputs + k] = part[a];
	}
	remove_offsets(out, solver);
}

/* Stops when an iteration adds little to the gain of the quadratic model (Nash and Sofer 1990). */
static int find_truncated_step(double *promise, struct vc_logit_solver *solver,
                               const struct vc_run *progress, struct vc_err *err)
{
	const size_t size = solver->loss.size, outputs = solver->loss.outputs;
	double *const residual = solver->residual, *const search = solver->search,
	              *const product = solver->product;

	if (vc_parallel(solver->loss.run, outputs, factor_block, solver, err) < 0)
		return -1;
	for (size_t i = 0; i < size; i++)
		residual[i] = -solver->gradient[i] -
		              (i < outputs ? 0 : copysign(solver->l1, solver->w[i]));
	remove_offsets(residual, solver);
	precondition(search, solver, residual);
	memset(solver->step, 0, size * sizeof *solver->step);
	double square = vc_vector_dot(residual, search, size);

	*promise = 0;
	for (size_t count = 1; count <= MOST_CONJUGATE && square > 0; count++) {
		vc_progress(progress, "fitting", (double)count / (double)(count + 5));
		if (vc_log_loss_multiply(product, &solver->loss, search, err) < 0)
			return -1;
		vc_vector_add(product + outputs, solver->l2, search + outputs, size - outputs);
		const double curvature = vc_vector_dot(search, product, size),
		             length = square / curvature;

		if (!(curvature > 0 && isfinite(length)))
			break;
		vc_vector_add(solver->step, length, search, size);
		vc_vector_add(residual, -length, product, size);
		*promise += length * square;
		if ((double)count * length * square <= 0.1 * *promise ||
		    *promise > 2 * solver->objective)
			break;
		precondition(product, solver, residual);
		const double previous = square;

		square = vc_vector_dot(residual, product, size);
		for (size_t i = 0; i < size; i++)
			search[i] = product[i] + square / previous * search[i];
	}
	return 0;
}

static bool is_exact(const struct vc_log_loss *loss)
{
	return loss->outputs == 1 && loss->gram_size;
}

/* One step of each kind that applies. Returns 1 if `w` moved; `*promise` is for both together. */
static int iterate(double *promise, struct vc_logit_solver *solver, const struct vc_run *progress,
                   struct vc_err *err)
{
	double more = 0;
	int moved = 0;

	*promise = 0;
	if (find_blocks(solver, err) < 0)
		return -1;
	if (solver->l1 > 0 || is_exact(&solver->loss)) {
		if (find_proximal_step(promise, solver, err) < 0)
			return -1;
		moved = search_line(solver, *promise, false, err);
	}
	if (moved < 0 || is_exact(&solver->loss))
		return moved;
	if (solver->l1 > 0 && solver->loss.outputs > 1 && centre_weights(solver, err) < 0)
		return -1;
	if (find_truncated_step(&more, solver, progress, err) < 0)
		return -1;
	*promise += more;
	const int moved_again = search_line(solver, more, solver->l1 > 0, err);

	return moved_again ? moved_again : moved;
}

int vc_logit_solve(struct vc_logit_solver *solver, double tolerance, const struct vc_run *progress,
                   struct vc_err *err)
{
	/* A step on the whole Hessian leaves far less to gain than it promised. */
	const double enough =
	        is_exact(&solver->loss) ? fmax(tolerance, pow(tolerance, 2.0 / 3)) : tolerance;
	double done = 0;

	solver->converged = false;
	if (vc_logit_evaluate(solver, err) < 0)
		return -1;
	for (size_t steps = 0; steps < MOST_STEPS && !solver->converged; steps++) {
		const double least = done + (1 - done) / 12; /* that this step brings */
		struct vc_run_part part;
		double promise;
		const int moved =
		        iterate(&promise, solver,
		                vc_run_part(&part, progress, NULL, done, least, false), err);

		if (moved < 0)
			return -1;
		solver->converged = promise <= enough * solver->objective ||
		                    (solver->l1 + solver->l2 == 0 && solver->objective < NO_LOSS);
		if (!moved)
			break;
		done = fmax(least, fmin(1, log(promise / solver->objective) / log(enough)));
		vc_progress(progress, "fitting", done);
	}
	return 0;
}

double vc_logit_solver_bytes(const struct vc_logit_rows *rows, size_t outputs)
{
	return 8 * (double)outputs * (9 * (double)rows->features + (double)rows->n);
}

int vc_logit_solver_open(struct vc_logit_solver *solver, bool uses_l1, struct vc_err *err)
{
	struct vc_arena *const arena = &solver->arena;
	const struct vc_log_loss *loss = &solver->loss;
	double **const vectors[] = {&solver->gradient, &solver->step,   &solver->start,
	                            &solver->residual, &solver->search, &solver->product};

	if (vc_log_loss_open(&solver->loss, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < VC_COUNT(vectors); i++)
		VC_TAKE(arena, *vectors[i], loss->size);
	VC_TAKE(arena, solver->blocks, loss->outputs * block_size(loss));
	VC_TAKE(arena, solver->factors, is_exact(loss) ? 0 : loss->outputs * loss->gram_size);
	VC_TAKE(arena, solver->supports, loss->size);
	VC_TAKE(arena, solver->support_counts, loss->outputs);
	if (arena->failed)
		return vc_fail_memory(err);
	return uses_l1 && !loss->gram_size
	               ? vc_logit_transpose(&solver->columns, loss->rows, arena, err)
	               : 0;
}
