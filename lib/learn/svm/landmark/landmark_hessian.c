#include "learn/svm/landmark/landmark_hessian.h"
#include "numeric/matrix.h"

#include <string.h>

enum { GROUP = VC_LANDMARK_GROUP, WAITING_MAX = 8 * GROUP };

#define STALE_SHARE 0.2 /* of a sample may be out of date */

void vc_landmark_hessian_open(struct vc_landmark_hessian *hessian,
                              const struct vc_landmark_loss *loss, struct vc_arena *arena)
{
	const size_t size = loss->values.m + 1;

	*hessian = (struct vc_landmark_hessian){.loss = loss, .size = size};
	VC_TAKE(arena, hessian->sum, size * size);
	VC_TAKE(arena, hessian->factor, size * size);
	VC_TAKE(arena, hessian->weights, loss->count);
	VC_TAKE(arena, hessian->rows, WAITING_MAX);
	VC_TAKE(arena, hessian->changes, WAITING_MAX);
	VC_TAKE(arena, hessian->z, WAITING_MAX * size);
	VC_TAKE(arena, hessian->scaled, WAITING_MAX * size);
}

/* A group's vectors become rows of `z`, and, times their changes, columns of `scaled`. */
static int load_group(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct vc_landmark_hessian *hessian = context;
	const struct vc_landmark_values *values = &hessian->loss->values;
	const size_t size = hessian->size, first = index * GROUP;
	const size_t count = vc_min_size(GROUP, hessian->waiting - first);
	double *z = memset(hessian->z + first * size, 0, count * size * sizeof *z);

	(void)err;
	vc_landmark_compute(values, worker, hessian->rows + first, count);
	for (size_t r = 0; r < count; r++) {
		values->ops->add_scaled(z + r * size, 1, vc_landmark_row(values, worker, r),
		                        values->m);
		z[r * size + values->m] = 1;
	}
	for (size_t j = 0; j < size; j++)
		for (size_t r = 0; r < count; r++)
			hessian->scaled[j * WAITING_MAX + first + r] =
			        hessian->changes[first + r] * z[r * size + j];
	return 0;
}

static int add_waiting(struct vc_landmark_hessian *hessian, struct vc_err *err)
{
	const size_t size = hessian->size, count = hessian->waiting;
	const struct vc_run *run = hessian->loss->run;

	if (vc_parallel(run, (count + GROUP - 1) / GROUP, load_group, hessian, err) < 0)
		return -1;
	hessian->waiting = 0;
	vc_meter_add(hessian->loss->meter, (double)count * (double)size * (double)size / 2);
	return vc_matrix_add_lower(hessian->sum,
	                           vc_view_of(hessian->scaled, size, count, WAITING_MAX),
	                           vc_view_of(hessian->z, count, size, size), run, err);
}

static double curvature_of(const struct vc_landmark_loss *loss, size_t i)
{
	return vc_loss_at(loss, &loss->examples[i], loss->examples[i].f).curvature;
}

/* The examples are in a random order, so their place serves as their random number. */
static double weight_of(const struct vc_landmark_hessian *hessian, size_t i)
{
	const double curvature = curvature_of(hessian->loss, i), chance = hessian->rate * curvature;

	if (curvature == 0 || chance >= 1)
		return curvature;
	return (double)i < chance * (double)hessian->loss->used ? 1 / hessian->rate : 0;
}

/* The rate stays while it is about right, so that most of the sum does. */
static void choose_rate(struct vc_landmark_hessian *hessian)
{
	const struct vc_landmark_loss *loss = hessian->loss;
	const double wanted =
	        VC_LANDMARK_SAMPLE_PER_UNKNOWN * (double)hessian->size + VC_LANDMARK_SAMPLE_MIN;
	double total = 0, count = 0;

	for (size_t i = 0; i < loss->used; i++) {
		const double curvature = curvature_of(loss, i);

		total += curvature;
		count += curvature > 0;
	}
	hessian->exact = count <= (hessian->exact ? 2 : 1.5) * wanted;
	if (hessian->exact)
		hessian->rate = INFINITY;
	else if (!(hessian->rate * total > wanted / 2 && hessian->rate * total < 2 * wanted))
		hessian->rate = wanted / total;
}

/* Where K is lost in the rounding of the sum, a little of the diagonal stands in for it. */
static int factorise(struct vc_landmark_hessian *hessian, bool empty, struct vc_err *err)
{
	const struct vc_landmark_loss *loss = hessian->loss;
	const size_t size = hessian->size, m = size - 1;
	double damping = 1e-14;

	for (size_t factored = 0; factored < size; damping *= 100) {
		if (damping > 1e3)
			return vc_fail(err, VC_EDATA,
			               "the solution overflows; use a smaller -C, or scale the "
			               "columns with feature-code");
		for (size_t j = 0; j < size; j++) {
			double *line = hessian->factor + j * size;

			for (size_t k = 0; k <= j; k++)
				line[k] = hessian->sum[j * size + k] +
				          (j < m ? loss->gram[j * m + k] : 0);
			line[j] += damping * line[j] + (j == m && empty ? 1 : 0);
		}
		if (vc_landmark_factor(hessian->factor, size, damping / 4, &factored, loss, err) <
		    0)
			return -1;
	}
	return 0;
}

int vc_landmark_hessian_update(struct vc_landmark_hessian *hessian, struct vc_err *err)
{
	const struct vc_landmark_loss *loss = hessian->loss;
	size_t members = 0, changes = 0;

	choose_rate(hessian);
	for (size_t i = 0; i < loss->used; i++) {
		const double weight = weight_of(hessian, i);

		members += weight != 0;
		changes += weight != hessian->weights[i];
	}
	if (!hessian->exact && (double)changes < STALE_SHARE * (double)members)
		return 0;
	if (changes >= members) {
		memset(hessian->sum, 0, hessian->size * hessian->size * sizeof *hessian->sum);
		memset(hessian->weights, 0, loss->used * sizeof *hessian->weights);
	}
	for (size_t i = 0; i < loss->used; i++) {
		const double weight = weight_of(hessian, i);

		hessian->rows[hessian->waiting] = loss->examples[i].row;
		hessian->changes[hessian->waiting] = weight - hessian->weights[i];
		hessian->waiting += weight != hessian->weights[i];
		hessian->weights[i] = weight;
		if (hessian->waiting == WAITING_MAX && add_waiting(hessian, err) < 0)
			return -1;
	}
	if (add_waiting(hessian, err) < 0)
		return -1;
	return factorise(hessian, members == 0, err);
}
