#include "learn/logit/log_loss.h"
#include "numeric/matrix.h"
#include "numeric/vector.h"
#include <math.h>
#include <string.h>

enum { MOST_GROUPS = 8, GROUP_CELLS = 20000 /* too few to share out */ };

/* Gram matrices are formed if they cost no more than this many passes over the cells, or this many
 * operations, and fit in this many numbers. */
static const double GRAM_PASSES = 100, GRAM_FREE_WORK = 1e7, GRAM_NUMBERS = 3e7;

/* One walk over the rows. */
struct loss_pass {
	struct vc_log_loss *loss;
	const double *w;
	bool evaluates;
	double values[MOST_GROUPS];
	size_t groups, length; /* of sums, and the numbers in each */
	double *out;
};

/* z = X w */
static void multiply_rows(double *z, const struct vc_logit_chunk *chunk, size_t dense,
                          const double *w, size_t outputs)
{
	if (outputs == 1) {
		for (size_t i = 0; i < chunk->n; i++)
			z[i] = vc_vector_dot(chunk->x + i * dense, w, dense);
		for (size_t p = 0; p < chunk->cells; p++)
			z[chunk->owners[p]] += chunk->values[p] * w[chunk->keys[p]];
		return;
	}
	memset(z, 0, chunk->n * outputs * sizeof *z);
	vc_matrix_add_product(z, outputs, 1, vc_view_of(chunk->x, chunk->n, dense, dense),
	                      vc_view_of(w, dense, outputs, outputs));
	for (size_t p = 0; p < chunk->cells; p++)
		vc_vector_add(z + chunk->owners[p] * outputs, chunk->values[p],
		              w + chunk->keys[p] * outputs, outputs);
}

/* sum += X' z */
static void add_rows(double *restrict sum, const struct vc_logit_chunk *chunk, size_t dense,
                     const double *restrict z, size_t outputs)
{
	if (outputs == 1) {
		for (size_t i = 0; i < chunk->n; i++)
			vc_vector_add(sum, z[i], chunk->x + i * dense, dense);
		for (size_t p = 0; p < chunk->cells; p++)
			sum[chunk->keys[p]] += z[chunk->owners[p]] * chunk->values[p];
		return;
	}
	vc_matrix_add_product(sum, outputs, 1,
	                      vc_view_transposed(vc_view_of(chunk->x, chunk->n, dense, dense)),
	                      vc_view_of(z, chunk->n, outputs, outputs));
	for (size_t p = 0; p < chunk->cells; p++)
		vc_vector_add(sum + chunk->keys[p] * outputs, chunk->values[p],
		              z + chunk->owners[p] * outputs, outputs);
}

/* The loss of one row. Its outputs `z` become the derivatives of that. */
static double binary_loss(double *z, double *share, uint32_t label, double weight)
{
	const double sign = label ? 1 : -1, margin = sign * *z, odds = exp(-fabs(margin));
	const double total = 1 + odds, scale = 1 / total;

	*share = odds * scale;
	*z = -sign * weight * (margin > 0 ? odds : 1) * scale;
	/* As log1p, but faster: the second term makes up for the rounding of `total`. */
	return weight * (log(total) + (odds - (total - 1)) * scale + (fabs(margin) - margin) / 2);
}

static double softmax_loss(double *z, double *shares, uint32_t label, double weight, size_t outputs)
{
	size_t best = 0;
	double others = 0;

	for (size_t k = 1; k < outputs; k++)
		best = z[k] > z[best] ? k : best;
	for (size_t k = 0; k < outputs; k++) {
		shares[k] = exp(z[k] - z[best]);
		others += k == best ? 0 : shares[k];
	}
	const double value = z[best] - z[label] + log1p(others), scale = 1 / (1 + others);

	for (size_t k = 0; k < outputs; k++) {
		shares[k] *= scale;
		z[k] = weight * shares[k];
	}
	z[label] = label == best ? -weight * others * scale : z[label] - weight;
	return weight * value;
}

/* Multiply a change `z` of one row's outputs by the Hessian of its loss. */
static void curve(double *z, const struct vc_log_loss *loss, size_t row)
{
	const double *shares = loss->shares + row * loss->outputs;

	if (loss->outputs == 1) {
		*z *= vc_log_loss_curvature(loss, row, 0);
		return;
	}
	const double mean = vc_vector_dot(z, shares, loss->outputs);

	for (size_t k = 0; k < loss->outputs; k++)
		z[k] = loss->weights[row] * shares[k] * (z[k] - mean);
}

static const struct vc_logit_chunk *group_start(const struct loss_pass *pass, size_t group)
{
	return pass->loss->rows->chunks + group * pass->loss->rows->chunk_count / pass->groups;
}

/* The first group adds straight into the result. */
static double *clear_sums(const struct loss_pass *pass, size_t group)
{
	double *sums = group ? pass->loss->sums + (group - 1) * pass->length : pass->out;

	return memset(sums, 0, pass->length * sizeof *sums);
}

static int walk_group(void *context, size_t group, size_t worker, struct vc_err *err)
{
	struct loss_pass *pass = context;
	const struct vc_log_loss *loss = pass->loss;
	const size_t outputs = loss->outputs, dense = loss->rows->dense;
	double *const z = loss->scratch + worker * loss->scratch_size, *const sums = clear_sums(
	                                                                       pass, group);
	double value = 0;

	(void)err;
	for (const struct vc_logit_chunk *chunk = group_start(pass, group);
	     chunk < group_start(pass, group + 1); chunk++) {
		multiply_rows(z, chunk, dense, pass->w, outputs);
		for (size_t i = 0, row = chunk->first; i < chunk->n; i++, row++) {
			double *const shares = loss->shares + row * outputs;

			if (!pass->evaluates)
				curve(z + i * outputs, loss, row);
			else if (outputs == 1)
				value += binary_loss(z + i, shares, loss->labels[row],
				                     loss->weights[row]);
			else
				value += softmax_loss(z + i * outputs, shares, loss->labels[row],
				                      loss->weights[row], outputs);
		}
		add_rows(sums, chunk, dense, z, outputs);
	}
	pass->values[group] = value;
	return 0;
}

static int run_pass(double *out, struct loss_pass *pass, vc_task_fn *task, struct vc_err *err)
{
	pass->out = out;
	if (vc_parallel(pass->loss->run, pass->groups, task, pass, err) < 0)
		return -1;
	for (size_t group = 1; group < pass->groups; group++) {
		vc_vector_add(pass->out, 1, pass->loss->sums + (group - 1) * pass->length,
		              pass->length);
		pass->values[0] += pass->values[group];
	}
	return 0;
}

int vc_log_loss_evaluate(double *value, double *gradient, struct vc_log_loss *loss, const double *w,
                         struct vc_err *err)
{
	struct loss_pass pass = {loss, w, true, {0}, loss->groups, loss->size, NULL};
	const int status = run_pass(gradient, &pass, walk_group, err);

	*value = pass.values[0];
	return status;
}

int vc_log_loss_multiply(double *out, struct vc_log_loss *loss, const double *v, struct vc_err *err)
{
	struct loss_pass pass = {loss, v, false, {0}, loss->groups, loss->size, NULL};

	return run_pass(out, &pass, walk_group, err);
}

/* Add to the lower triangle of one output's Gram matrix. `scaled` has room for the dense part. */
static void add_gram(double *restrict gram, double *restrict scaled,
                     const struct vc_logit_chunk *chunk, const struct vc_log_loss *loss,
                     size_t output)
{
	const size_t dense = loss->rows->dense, order = loss->rows->features;
	double curvatures[VC_LOGIT_CHUNK];

	for (size_t i = 0; i < chunk->n; i++) {
		curvatures[i] = vc_log_loss_curvature(loss, chunk->first + i, output);
		for (size_t j = 0; j < dense; j++)
			scaled[i * dense + j] = curvatures[i] * chunk->x[i * dense + j];
	}
	vc_matrix_add_product(gram, order, 1,
	                      vc_view_transposed(vc_view_of(scaled, chunk->n, dense, dense)),
	                      vc_view_of(chunk->x, chunk->n, dense, dense));
	for (size_t p = 0; p < chunk->cells; p++) {
		const size_t i = chunk->owners[p];
		const double factor = curvatures[i] * chunk->values[p];
		double *const line = gram + chunk->keys[p] * order;

		vc_vector_add(line, factor, chunk->x + i * dense, dense);
		for (size_t q = chunk->starts[i]; q <= p; q++)
			line[chunk->keys[q]] += factor * chunk->values[q];
	}
}

static void add_diagonal(double *diagonal, const struct vc_logit_chunk *chunk,
                         const struct vc_log_loss *loss, size_t output)
{
	const size_t dense = loss->rows->dense;

	for (size_t i = 0; i < chunk->n; i++) {
		const double curvature = vc_log_loss_curvature(loss, chunk->first + i, output);
		const double *const x = chunk->x + i * dense;

		for (size_t j = 0; j < dense; j++)
			diagonal[j] += curvature * x[j] * x[j];
		for (size_t p = chunk->starts[i]; p < chunk->starts[i + 1]; p++)
			diagonal[chunk->keys[p]] += curvature * chunk->values[p] * chunk->values[p];
	}
}

/* Several outputs are shared out among the threads, and a single one by its groups of rows. */
static int walk_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct loss_pass *pass = context;
	const struct vc_log_loss *loss = pass->loss;
	const size_t output = index % loss->outputs, group = index / loss->outputs;
	double *const sums =
	        output ? memset(pass->out + output * pass->length, 0, pass->length * sizeof *sums)
	               : clear_sums(pass, group);

	(void)err;
	for (const struct vc_logit_chunk *chunk = group_start(pass, group);
	     chunk < group_start(pass, group + 1); chunk++) {
		if (loss->gram_size)
			add_gram(sums, loss->scratch + worker * loss->scratch_size, chunk, loss,
			         output);
		else
			add_diagonal(sums, chunk, loss, output);
	}
	return 0;
}

int vc_log_loss_blocks(double *out, struct vc_log_loss *loss, struct vc_err *err)
{
	const size_t order = loss->rows->features, outputs = loss->outputs;
	struct loss_pass pass = {.loss = loss,
	                         .groups = outputs == 1 ? loss->groups : 1,
	                         .length = loss->gram_size ? loss->gram_size : order,
	                         .out = out};

	if ((outputs == 1 ? run_pass(out, &pass, walk_block, err)
	                  : vc_parallel(loss->run, outputs, walk_block, &pass, err)) < 0)
		return -1;
	for (double *gram = out; gram < out + outputs * loss->gram_size; gram += loss->gram_size)
		for (size_t i = 0; i < order; i++)
			for (size_t j = 0; j < i; j++)
				gram[j * order + i] = gram[i * order + j];
	return 0;
}

static bool grams_pay(const struct vc_logit_rows *rows, size_t outputs)
{
	const double n = (double)rows->n, dense = (double)rows->dense,
	             order = (double)rows->features;
	const double sparse = (double)rows->sparse_cells;
	/* Products of matrices and factoring run on vector instructions. */
	const double work = (n * dense * dense + order * order * order / 3) / 10 +
	                    sparse * dense / 2 + rows->sparse_pairs / 2;

	return work <= GRAM_PASSES * (n * dense + sparse) + GRAM_FREE_WORK &&
	       order * order * (double)outputs <= GRAM_NUMBERS;
}

int vc_log_loss_open(struct vc_log_loss *loss, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_logit_rows *rows = loss->rows;
	const size_t cells = rows->n * rows->dense + rows->sparse_cells;

	loss->size = rows->features * loss->outputs;
	loss->gram_size = grams_pay(rows, loss->outputs) ? rows->features * rows->features : 0;
	const size_t length = vc_max_size(loss->size, loss->outputs == 1 ? loss->gram_size : 0);

	/* A group must have more cells to walk than sums to clear and to add up. */
	loss->groups = 1;
	while (2 * loss->groups <= vc_min_size(MOST_GROUPS, rows->chunk_count) &&
	       2 * loss->groups * (GROUP_CELLS + 2 * length) <= cells * loss->outputs)
		loss->groups *= 2;
	loss->scratch_size =
	        rows->chunks->n * vc_max_size(loss->outputs, loss->gram_size ? rows->dense : 0);
	VC_TAKE(arena, loss->shares, rows->n * loss->outputs);
	VC_TAKE(arena, loss->sums, (loss->groups - 1) * length);
	VC_TAKE(arena, loss->scratch, vc_workers(loss->run) * loss->scratch_size);
	return arena->failed ? vc_fail_memory(err) : 0;
}
