/* The linear SVM solver, judged by the optimality conditions, which a convex problem meets only at
 * its optimum. */
#include "base/rng.h"
#include "check.h"
#include "learn/svm/linear/linear_solver.h"

enum column_kind { NORMAL, SMALL_INTEGER, RARE, WILD_SCALE, OFFSET, COPY, COLUMN_KINDS };

struct shape {
	size_t n, dense, sparse, cells; /* the last: sparse cells in a row */
	bool plain;                     /* dense columns are all NORMAL */
	bool regress;
	double noise, cost;
};

struct sample {
	struct vc_rows rows;
	struct vc_svm_problem problem;
	struct vc_svm_solution solution;
	double *target;
	struct vc_arena arena;
};

static void draw_column(struct sample *sample, size_t j, enum column_kind kind, struct vc_rng *rng)
{
	const struct vc_rows *rows = &sample->rows;
	const double weight = vc_rng_normal(rng), scale = pow(10, 8 * vc_rng_uniform(rng) - 3);

	for (size_t i = 0; i < rows->n; i++) {
		double *cell = &rows->x[i * rows->dense + j];
		const double value = kind == SMALL_INTEGER ? (double)vc_rng_below(rng, 3)
		                     : kind == RARE        ? vc_rng_below(rng, 20) == 0
		                                           : vc_rng_normal(rng);

		*cell = kind == WILD_SCALE ? value * scale : kind == OFFSET ? value + 1e6 : value;
		if (kind == COPY && j > 0)
			*cell = cell[-1];
		else
			sample->target[i] += weight * value;
	}
}

/* Each row takes one key from each of `cells` ranges, the early keys of a range more often. */
static void draw_sparse(struct sample *sample, size_t cells, struct vc_rng *rng)
{
	struct vc_rows *rows = &sample->rows;
	const size_t range = rows->sparse / cells;

	VC_TAKE(&sample->arena, rows->starts, rows->n + 1);
	VC_TAKE(&sample->arena, rows->keys, rows->n * cells);
	VC_TAKE(&sample->arena, rows->values, rows->n * cells);
	REQUIRE(!sample->arena.failed);
	for (size_t p = 0; p < rows->n * cells; p++) {
		rows->keys[p] = (uint32_t)(p % cells * range +
		                           vc_rng_below(rng, vc_rng_below(rng, range) + 1));
		rows->values[p] = 1 + (double)vc_rng_below(rng, 2);
		rows->starts[p / cells + 1] = p + 1;
		sample->target[p / cells] +=
		        vc_mix(rows->keys[p]) & 1 ? rows->values[p] : -rows->values[p];
	}
}

static void draw(struct sample *sample, const struct shape *shape, struct vc_rng *rng)
{
	uint32_t *all;
	double *cost, mean = 0;

	*sample = (struct sample){
	        .rows = {.n = shape->n, .dense = shape->dense, .sparse = shape->sparse}};
	VC_TAKE(&sample->arena, sample->rows.x, shape->n * shape->dense);
	VC_TAKE(&sample->arena, sample->target, shape->n);
	VC_TAKE(&sample->arena, all, shape->n);
	VC_TAKE(&sample->arena, cost, shape->n);
	REQUIRE(!sample->arena.failed);
	for (size_t j = 0; j < shape->dense; j++)
		draw_column(sample, j,
		            shape->plain ? NORMAL
		                         : (enum column_kind)vc_rng_below(rng, COLUMN_KINDS),
		            rng);
	if (shape->sparse > 0)
		draw_sparse(sample, shape->cells, rng);
	for (size_t i = 0; i < shape->n; i++) {
		sample->target[i] += shape->noise * vc_rng_normal(rng);
		mean += sample->target[i] / (double)shape->n;
	}
	for (uint32_t i = 0; i < shape->n; i++) {
		if (!shape->regress)
			sample->target[i] = sample->target[i] > mean ? 1 : -1;
		all[i] = i;
		cost[i] = shape->cost * (sample->target[i] > 0 ? 3 : 1);
	}
	sample->problem = (struct vc_svm_problem){.n = shape->n,
	                                          .rows = all,
	                                          .target = sample->target,
	                                          .cost = cost,
	                                          .regress = shape->regress,
	                                          .epsilon = shape->regress ? 0.1 : 0,
	                                          .probe_count = shape->n,
	                                          .probes = all};
}

static bool has_both_classes(const struct sample *sample)
{
	for (size_t i = 1; i < sample->problem.n; i++)
		if (sample->target[i] != sample->target[0])
			return true;
	return false;
}

static void solve(struct sample *sample)
{
	const struct vc_svm_batch batch = {
	        .rows = &sample->rows, .tolerance = 1e-3, .problems = &sample->problem, .count = 1};
	const struct vc_run run = {0};
	struct vc_err err;

	REQUIRE(vc_svm_solve_linear(&sample->solution, &batch, &run, &err) == 0);
}

static void release(struct sample *sample)
{
	vc_arena_free(&sample->solution.arena);
	vc_arena_free(&sample->arena);
}

/* The dual objective, from the multipliers alone. Measuring from row 0 spares the offsets. */
static double dual_objective(struct sample *sample)
{
	const struct vc_rows *rows = &sample->rows;
	const double *coef = sample->solution.coef;
	double *w, objective = 0;

	REQUIRE(VC_TAKE(&sample->arena, w, rows->dense + rows->sparse));
	for (size_t i = 0; i < rows->n; i++) {
		objective += coef[i] * sample->target[i] - fabs(coef[i]) * sample->problem.epsilon;
		for (size_t j = 0; j < rows->dense; j++)
			w[j] += coef[i] * (rows->x[i * rows->dense + j] - rows->x[j]);
		for (size_t p = rows->starts ? rows->starts[i] : 0;
		     rows->starts && p < rows->starts[i + 1]; p++)
			w[rows->dense + rows->keys[p]] += coef[i] * rows->values[p];
	}
	for (size_t j = 0; j < rows->dense + rows->sparse; j++)
		objective -= w[j] * w[j] / 2;
	return objective;
}

/* The optimality conditions, row by row from the saved weights; and the Lagrangian at those weights
 * equals the dual objective, so they are the ones that the multipliers give. */
static bool is_optimal(struct sample *sample)
{
	const struct vc_svm_problem *problem = &sample->problem;
	const struct vc_svm_solution *solution = &sample->solution;
	double sum = 0, mass = 0, lagrangian = solution->norm2 / 2;
	bool good =
	        CHECK(solution->outcome == VC_SVM_CONVERGED) && CHECK(solution->gap <= 1.001e-3);

	for (size_t i = 0; i < problem->n && good; i++) {
		const double f = vc_rows_dot(&sample->rows, i, solution->w) + solution->bias;
		const double alpha = fabs(solution->coef[i]), residual = problem->target[i] - f;
		const double loss = problem->regress ? fabs(residual) - problem->epsilon
		                                     : residual * problem->target[i];

		good = CHECK_NEAR(solution->f[i], f, solution->f_error) &&
		       CHECK_NEAR(solution->probe_f[i], f, solution->f_error) &&
		       CHECK(alpha <= problem->cost[i]) &&
		       CHECK(solution->coef[i] *
		                     (problem->regress ? residual : problem->target[i]) >=
		             0) &&
		       CHECK(alpha == 0 || loss >= -1.001e-3) &&
		       CHECK(alpha == problem->cost[i] || loss <= 1.001e-3);
		lagrangian += alpha * loss;
		sum += solution->coef[i];
		mass += alpha;
	}
	const double dual = dual_objective(sample), slack = 1e-6 * fabs(dual) + 1e-12;

	return good && CHECK_NEAR(sum, 0, 1e-9 * mass) &&
	       CHECK_NEAR(solution->objective, dual, slack) && CHECK_NEAR(lagrangian, dual, slack);
}

static void check_shape(const struct shape *shape, struct vc_rng *rng)
{
	struct sample sample;

	draw(&sample, shape, rng);
	if (has_both_classes(&sample)) {
		solve(&sample);
		if (!is_optimal(&sample))
			printf("# n %zu, dense %zu, sparse %zu, plain %d, regress %d, noise %g, C "
			       "%g\n",
			       shape->n, shape->dense, shape->sparse, shape->plain, shape->regress,
			       shape->noise, shape->cost);
	}
	release(&sample);
}

static void raw_tables_reach_the_optimum_at_any_cost(void)
{
	struct vc_rng rng = vc_rng_seed(1, "test");

	for (size_t trial = 0; trial < 1500; trial++) {
		struct shape shape = {.regress = trial % 3 == 0, .noise = (double)(trial / 3 % 3)};

		shape.n = 2 + vc_rng_below(&rng, trial % 8 == 0 ? 2000 : 60);
		shape.dense = 1 + vc_rng_below(&rng, 20);
		shape.cost = pow(10, (double)vc_rng_below(&rng, 14) - 3);
		check_shape(&shape, &rng);
	}
}

/* Descent alone; then its three fallbacks: the factor, the Gram matrix and conjugate gradients. */
static void wide_and_sparse_tables_reach_the_optimum(void)
{
	const struct shape shapes[] = {
	        {.n = 40, .dense = 3000, .plain = true, .cost = 1},
	        {.n = 1500, .sparse = 20000, .cells = 10, .noise = 2, .cost = 1},
	        {.n = 1500, .sparse = 20000, .cells = 10, .noise = 2, .cost = 0.001},
	        {.n = 1000, .sparse = 9000, .cells = 10, .regress = true, .noise = 1, .cost = 1},
	        {.n = 300, .dense = 210, .noise = 5, .cost = 10},
	        {.n = 50, .dense = 400, .noise = 1, .cost = 1},
	        {.n = 50, .dense = 400, .regress = true, .cost = INFINITY},
	        {.n = 100, .dense = 8, .sparse = 3000, .cells = 5, .noise = 1, .cost = INFINITY},
	        {.n = 1100, .dense = 12, .sparse = 2100, .cells = 4, .noise = 2, .cost = 0.1},
	};
	struct vc_rng rng = vc_rng_seed(2, "test");

	for (size_t s = 0; s < VC_COUNT(shapes); s++)
		check_shape(&shapes[s], &rng);
}

/* About as many free multipliers as features, where descent has to coast. */
static void noisy_sparse_tables_reach_the_optimum_at_a_large_cost(void)
{
	const struct shape shapes[] = {
	        {.n = 6000, .sparse = 2200, .cells = 8, .noise = 3, .cost = 30},
	        {.n = 3000, .sparse = 2200, .cells = 8, .regress = true, .noise = 1, .cost = 3},
	        {.n = 1200, .sparse = 40000, .cells = 8, .noise = 3, .cost = INFINITY},
	};
	struct vc_rng rng = vc_rng_seed(4, "test");

	for (size_t s = 0; s < VC_COUNT(shapes); s++)
		check_shape(&shapes[s], &rng);
}

/* Without noise a plane made the labels. Then one row is moved to the midpoint of two of the other
 * class, which no plane allows. */
static void the_hard_margin_tells_separable_from_inseparable(void)
{
	struct vc_rng rng = vc_rng_seed(3, "test");

	for (size_t trial = 0; trial < 400; trial++) {
		struct shape shape = {.cost = INFINITY};
		struct sample sample;
		size_t others[2], found = 0;

		shape.n = 4 + vc_rng_below(&rng, trial % 8 == 0 ? 1500 : 50);
		shape.dense = trial % 50 == 1 ? 300 : 1 + vc_rng_below(&rng, 12);
		draw(&sample, &shape, &rng);
		for (size_t i = 1; i < shape.n && found < 2; i++)
			if (sample.target[i] != sample.target[0])
				others[found++] = i * shape.dense;
		if (found == 2) {
			double *x = sample.rows.x;

			solve(&sample);
			is_optimal(&sample);
			vc_arena_free(&sample.solution.arena);
			for (size_t j = 0; j < shape.dense; j++) {
				/* In single precision first, so that the midpoint is exact. */
				x[others[0] + j] = (float)x[others[0] + j];
				x[others[1] + j] = (float)x[others[1] + j];
				x[j] = (x[others[0] + j] + x[others[1] + j]) / 2;
			}
			solve(&sample);
			if (!CHECK(sample.solution.outcome == VC_SVM_INSEPARABLE))
				printf("# n %zu, dense %zu\n", shape.n, shape.dense);
		}
		release(&sample);
	}
}

int main(void)
{
	RUN(raw_tables_reach_the_optimum_at_any_cost);
	RUN(wide_and_sparse_tables_reach_the_optimum);
	RUN(noisy_sparse_tables_reach_the_optimum_at_a_large_cost);
	RUN(the_hard_margin_tells_separable_from_inseparable);
	return finish();
}
