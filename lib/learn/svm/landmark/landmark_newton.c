/* Newton's method with an exact line search (Keerthi and DeCoste 2005) where few examples have
 * curvature; otherwise L-BFGS (Liu and Nocedal 1989) from a sampled Hessian. A step is one pass
 * over the examples. Stages on a growing part of them, with ever sharper corners, give the starting
 * point, so that few passes are over all. */
#include "learn/svm/landmark/landmark_newton.h"
#include "learn/svm/landmark/landmark_hessian.h"
#include "numeric/cholesky.h"
#include "numeric/vector.h"
#include <string.h>

enum { MEMORY = 32, STEPS_MAX = 500, SEARCH_STEPS_MAX = 60 };
enum { GROWTH = 8, FIRST_PER_UNKNOWN = 4, FIRST_MIN = 1000 }; /* of the examples in use */

/* Widths of the corners, in margins or mean residuals. At the first the loss is nearly a square.
 * One narrower than the last takes longer, and predicts no better. */
#define FIRST_WIDTH 3.0
#define SHARPENING 3.0
#define WIDTH 0.5

#define EARLY_GOAL 0.02 /* for a stage that only gives a starting point */
#define NEAR_SLOPE 0.3  /* the share of its first slope that a whole step may leave */

struct landmark_search {
	struct vc_landmark_loss *loss;
	struct vc_landmark_hessian hessian;
	size_t size;
	double *unknowns, *image; /* the second is K times the first, and 0 for the bias */
	double *sum, *next_sum;   /* of beta z; the gradient is image - sum */
	double *step, *step_image;
	double *moves, *turns; /* MEMORY changes of the unknowns, and of the gradient */
	size_t pairs;          /* made in this stage */
	double objective, decrement;
};

struct line_point {
	double value, slope, curvature;
};

static struct line_point point_at(const struct landmark_search *search, double length)
{
	const struct vc_landmark_loss *loss = search->loss;
	const double norm2 = vc_vector_dot(search->unknowns, search->image, search->size);
	const double cross = vc_vector_dot(search->step, search->image, search->size);
	const double square = vc_vector_dot(search->step, search->step_image, search->size);
	struct line_point point = {norm2 / 2 + length * (cross + length * square / 2),
	                           cross + length * square, square};

	for (size_t i = 0; i < loss->used; i++) {
		const struct vc_landmark_example *example = &loss->examples[i];
		const struct vc_loss_terms terms =
		        vc_loss_at(loss, example, example->f + length * example->change);

		point.value += terms.loss;
		point.slope -= terms.beta * example->change;
		point.curvature += terms.curvature * example->change * example->change;
	}
	return point;
}

/* The whole step if it is near the best, as the pass has then done all that is needed. */
static double search_line(struct landmark_search *search)
{
	double low = 0, high = INFINITY, length = 1;
	struct line_point point = point_at(search, 1);
	const bool near = fabs(point.slope) <= NEAR_SLOPE * search->decrement &&
	                  point.value < search->objective;

	for (int tries = 0;
	     !near && tries < SEARCH_STEPS_MAX &&
	     (fabs(point.slope) > 0.01 * search->decrement || point.value > search->objective);
	     tries++) {
		*(point.slope > 0 ? &high : &low) = length;
		length -= point.slope / point.curvature;
		if (!(length > low && length < high))
			length = isinf(high) ? 4 * low : low > 0 ? sqrt(low * high) : high / 8;
		point = point_at(search, length);
	}
	if (!(point.value < search->objective))
		return 0;
	search->objective = point.value;
	return length;
}

/* The two loops of L-BFGS. The decrement is about twice the fall that is left. */
static void find_step(struct landmark_search *search)
{
	const size_t size = search->size,
	             first = search->pairs - vc_min_size(search->pairs, MEMORY);
	double *step = search->step, shares[MEMORY], products[MEMORY];

	for (size_t j = 0; j < size; j++)
		step[j] = search->sum[j] - search->image[j];
	for (size_t pair = search->pairs; pair-- > first;) {
		const size_t k = pair % MEMORY;

		products[k] =
		        vc_vector_dot(search->moves + k * size, search->turns + k * size, size);
		shares[k] = vc_vector_dot(search->moves + k * size, step, size) / products[k];
		vc_vector_add(step, -shares[k], search->turns + k * size, size);
	}
	vc_cholesky_solve(step, search->hessian.factor, size);
	for (size_t pair = first; pair < search->pairs; pair++) {
		const size_t k = pair % MEMORY;
		const double back =
		        vc_vector_dot(search->turns + k * size, step, size) / products[k];

		vc_vector_add(step, shares[k] - back, search->moves + k * size, size);
	}
	search->decrement = 0;
	for (size_t j = 0; j < size; j++)
		search->decrement += step[j] * (search->sum[j] - search->image[j]);
}

static void move(struct landmark_search *search, double length)
{
	const size_t size = search->size;
	double *moved = search->moves + search->pairs % MEMORY * size;
	double *turn = search->turns + search->pairs % MEMORY * size;

	for (size_t j = 0; j < size; j++) {
		moved[j] = length * search->step[j];
		turn[j] = length * search->step_image[j] - (search->next_sum[j] - search->sum[j]);
		search->unknowns[j] += moved[j];
		search->image[j] += length * search->step_image[j];
		search->sum[j] = search->next_sum[j];
	}
	search->pairs = vc_vector_dot(moved, turn, size) > 0 ? search->pairs + 1 : 0;
	for (size_t i = 0; i < search->loss->used; i++)
		search->loss->examples[i].f += length * search->loss->examples[i].change;
}

/* Returns 1, or 0 if rounding leaves no way down. */
static int take_step(struct landmark_search *search, struct vc_err *err)
{
	struct vc_landmark_loss *loss = search->loss;
	const size_t m = search->size - 1, bytes = search->size * sizeof *search->sum;

	for (size_t j = 0; j < m; j++)
		search->step_image[j] = vc_vector_dot(loss->gram + j * m, search->step, m);
	if (vc_landmark_try(memcpy(search->next_sum, search->sum, bytes), loss, search->step, err) <
	    0)
		return -1;
	const double length = search_line(search);

	if (length == 0)
		return 0;
	if (length < 0.5) /* fewer examples differ from the start than from the end */
		memcpy(search->next_sum, search->sum, bytes);
	if (length != 1 &&
	    vc_landmark_adjust(search->next_sum, loss, length < 0.5 ? 0 : 1, length, err) < 0)
		return -1;
	move(search, length);
	return 1;
}

/* Until the objective is within about the share `goal` of its least. */
static int run_stage(struct landmark_search *search, double goal, struct vc_err *err)
{
	int status = 1;

	if (vc_landmark_evaluate(search->sum, search->loss, search->unknowns, err) < 0)
		return -1;
	search->objective = point_at(search, 0).value;
	search->pairs = 0;
	for (size_t steps = 0; status > 0 && steps < STEPS_MAX; steps++) {
		if (vc_landmark_hessian_update(&search->hessian, err) < 0)
			return -1;
		if (search->hessian.exact)
			search->pairs = 0;
		find_step(search);
		if (!(search->decrement / (2 * goal * search->objective) > 1))
			break;
		status = take_step(search, err);
	}
	return status;
}

static int run_stages(struct landmark_search *search, double goal, struct vc_err *err)
{
	struct vc_landmark_loss *loss = search->loss;
	double final_width = WIDTH * loss->level;
	size_t parts = 1;

	search->unknowns[search->size - 1] = loss->start;
	while (loss->count / parts / GROWTH >= FIRST_PER_UNKNOWN * search->size + FIRST_MIN)
		parts *= GROWTH;
	for (loss->width = FIRST_WIDTH * loss->level;; parts = vc_max_size(parts / GROWTH, 1)) {
		const bool last = parts == 1 && loss->width <= 1.5 * final_width;

		loss->used = loss->count / parts;
		loss->scale = (double)loss->count / (double)loss->used;
		if (run_stage(search, last ? goal : EARLY_GOAL, err) < 0)
			return -1;
		if (last)
			return 0;
		if (loss->regress)
			final_width =
			        WIDTH * fmax(vc_landmark_mean_residual(loss), loss->level / 1000);
		loss->width = fmax(final_width, loss->width / SHARPENING);
	}
}

/* With the corners as the SVM has them, so that the objective compares with that on all rows. */
static double sharp_loss(const struct vc_landmark_loss *loss)
{
	double sum = 0;

	for (size_t i = 0; i < loss->count; i++) {
		const struct vc_landmark_example *example = &loss->examples[i];
		const double residual = example->target - example->f;

		sum += (residual > 0 ? example->high : -example->low) *
		       fmax(fabs(residual) - loss->epsilon, 0);
	}
	return sum;
}

int vc_landmark_minimise(struct vc_svm_solution *solution, struct vc_landmark_loss *loss,
                         double tolerance, struct vc_err *err)
{
	const size_t size = loss->values.m + 1;
	struct landmark_search search = {.loss = loss, .size = size};
	struct vc_arena arena = {0};

	search.unknowns = VC_TAKE(&solution->arena, solution->landmark_coef, size);
	VC_TAKE(&arena, search.image, size);
	VC_TAKE(&arena, search.sum, size);
	VC_TAKE(&arena, search.next_sum, size);
	VC_TAKE(&arena, search.step, size);
	VC_TAKE(&arena, search.step_image, size);
	VC_TAKE(&arena, search.moves, MEMORY * size);
	VC_TAKE(&arena, search.turns, MEMORY * size);
	vc_landmark_hessian_open(&search.hessian, loss, &arena);
	const int result = arena.failed || !search.unknowns ? vc_fail_memory(err)
	                                                    : run_stages(&search, tolerance, err);

	if (result == 0) {
		solution->bias = search.unknowns[size - 1];
		solution->norm2 = vc_vector_dot(search.unknowns, search.image, size);
		solution->objective = solution->norm2 / 2 + sharp_loss(loss);
		solution->gap = search.objective > 0 ? search.decrement / 2 / search.objective : 0;
		solution->outcome = solution->gap <= tolerance ? VC_SVM_CONVERGED : VC_SVM_LIMIT;
	}
	vc_arena_free(&arena);
	return result;
}
