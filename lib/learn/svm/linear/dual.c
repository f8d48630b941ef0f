#include "learn/svm/linear/dual.h"
#include <string.h>

enum { BLOCK_CELLS = 1 << 16, NARROW_FROM = 500 };

/* A small table is allowed more passes, as they cost little. */
enum { PASSES_MAX = 2000, SMALL_PASSES_MAX = 20000 };
#define SMALL_WORK 3e9

struct values_job {
	double *out;
	const struct vc_rows *x;
	const uint32_t *rows;
	size_t count, block;
	const double *w;
};

struct vc_bracket vc_dual_bracket(const struct vc_dual *dual)
{
	struct vc_bracket all = {-INFINITY, INFINITY};

	for (size_t i = 0; i < dual->n; i++) {
		const struct vc_bracket own = vc_row_bracket(dual, i, dual->residual[i]);

		all.floor = own.floor > all.floor ? own.floor : all.floor;
		all.ceiling = own.ceiling < all.ceiling ? own.ceiling : all.ceiling;
	}
	return all;
}

double vc_dual_gap(const struct vc_dual *dual)
{
	const struct vc_bracket bracket = vc_dual_bracket(dual);

	return bracket.floor - bracket.ceiling;
}

double vc_dual_gain(const struct vc_dual *dual)
{
	double gain = 0;

	for (size_t i = 0; i < dual->n; i++)
		gain += dual->target[i] * dual->beta[i] - dual->epsilon * fabs(dual->beta[i]);
	return gain;
}

double vc_dual_mean_square(const struct vc_dual *dual)
{
	double sum = 0;

	for (size_t i = 0; i < dual->n; i++)
		sum += dual->squares[dual->rows[i]];
	return sum > 1e-200 ? sum / (double)dual->n : 1;
}

size_t vc_dual_cells(const struct vc_dual *dual)
{
	size_t cells = 0;

	for (size_t i = 0; i < dual->n; i++)
		cells += vc_row_cells(dual->x, dual->rows[i]) + 1;
	return cells;
}

void vc_dual_progress(const struct vc_dual *dual, double gap)
{
	const double first = 4 * dual->target_size;

	vc_progress(dual->run, "fitting",
	            0.95 * vc_clamp(log(first / gap) / log(first / dual->tolerance), 0, 1));
}

double vc_dual_work_limit(const struct vc_dual *dual)
{
	const double cells = (double)(vc_dual_cells(dual) + dual->features);

	return vc_clamp(SMALL_WORK, PASSES_MAX * cells, SMALL_PASSES_MAX * cells);
}

static int values_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct values_job *job = context;
	const struct vc_rows x = *job->x;
	const size_t end = vc_min_size((index + 1) * job->block, job->count);
	const double intercept = job->w[x.dense + x.sparse];

	(void)worker, (void)err;
	for (size_t k = index * job->block; k < end; k++)
		job->out[k] = vc_row_product(&x, job->rows[k], job->w) + intercept;
	return 0;
}

int vc_dual_values(double *out, const struct vc_dual *dual, const uint32_t *rows, size_t count,
                   const double *w, struct vc_err *err)
{
	const struct vc_rows *x = dual->x;
	const size_t row_cells = 4 + x->dense + (x->starts ? x->starts[x->n] / x->n : 0);
	struct values_job job = {.x = x, .rows = rows, .count = count, .w = w};

	job.out = out;
	job.block = BLOCK_CELLS / row_cells + 1;
	return vc_parallel(dual->run, (count + job.block - 1) / job.block, values_block, &job, err);
}

int vc_dual_refresh(struct vc_dual *dual, struct vc_err *err)
{
	if (vc_dual_values(dual->residual, dual, dual->rows, dual->n, dual->w, err) < 0)
		return -1;
	for (size_t i = 0; i < dual->n; i++)
		dual->residual[i] = dual->target[i] - dual->residual[i];
	return 0;
}

static void add_term(double *dual_w, double *size, size_t j, double term)
{
	dual_w[j] += term;
	size[j] += fabs(term);
}

void vc_dual_weights(double *dual_w, double *size, const struct vc_dual *dual)
{
	const struct vc_rows *x = dual->x;

	memset(dual_w, 0, (dual->features + 1) * sizeof *dual_w);
	memset(size, 0, (dual->features + 1) * sizeof *size);
	for (size_t i = 0; i < dual->n; i++) {
		const double beta = dual->beta[i];
		const size_t row = dual->rows[i];

		if (beta == 0)
			continue;
		for (size_t j = 0; j < x->dense; j++)
			add_term(dual_w, size, j, beta * x->x[row * x->dense + j]);
		if (x->starts)
			for (size_t p = x->starts[row]; p < x->starts[row + 1]; p++)
				add_term(dual_w, size, x->dense + x->keys[p], beta * x->values[p]);
		add_term(dual_w, size, dual->features, beta);
	}
}

int vc_dual_part_open(struct vc_dual_part *part, const struct vc_dual *whole,
                      struct vc_arena *arena, struct vc_err *err)
{
	*part = (struct vc_dual_part){.dual = *whole,
	                              .room = whole->n < NARROW_FROM ? 0 : whole->n * 2 / 3};
	VC_TAKE(arena, part->places, part->room + 1);
	part->dual.rows = VC_TAKE(arena, part->rows, part->room);
	part->dual.target = VC_TAKE(arena, part->target, part->room);
	part->dual.low = VC_TAKE(arena, part->low, part->room);
	part->dual.high = VC_TAKE(arena, part->high, part->room);
	VC_TAKE(arena, part->dual.beta, part->room);
	VC_TAKE(arena, part->dual.residual, part->room);
	return arena->failed ? vc_fail_memory(err) : 0;
}

struct vc_dual *vc_dual_narrow(struct vc_dual_part *part, struct vc_dual *whole, double reach)
{
	double sum = 0, fall = 0, rise = 0;
	size_t count = 0;

	for (uint32_t i = 0; i < whole->n && count < part->room; i++) {
		const struct vc_bracket own = vc_row_bracket(whole, i, whole->residual[i]);

		part->places[count] = i;
		count += (own.floor > -reach) | (own.ceiling < reach);
		sum += whole->beta[i];
	}
	if (count == part->room)
		return whole;
	for (size_t k = 0; k < count; k++) {
		const size_t i = part->places[k];

		part->rows[k] = whole->rows[i];
		part->target[k] = whole->target[i];
		part->low[k] = whole->low[i];
		part->high[k] = whole->high[i];
		part->dual.beta[k] = whole->beta[i];
		part->dual.residual[k] = whole->residual[i];
		fall += whole->beta[i] - whole->low[i];
		rise += whole->high[i] - whole->beta[i];
	}
	part->dual.n = count;
	return fmin(fall, rise) > 2 * fabs(sum) ? &part->dual : whole;
}

void vc_dual_write_back(struct vc_dual *whole, const struct vc_dual_part *part,
                        const struct vc_dual *narrowed)
{
	for (size_t k = 0; narrowed != whole && k < narrowed->n; k++)
		whole->beta[part->places[k]] = narrowed->beta[k];
}
