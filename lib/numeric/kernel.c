#include "numeric/kernel.h"
#include "base/mem.h"
#include "numeric/postings.h"
#include <math.h>

const char *const vc_kernel_names[] = {"linear", "poly", "rbf", "sigmoid", NULL};

double vc_kernel_value(const struct vc_kernel *kernel, const struct vc_rows *a, size_t i,
                       const struct vc_rows *b, size_t j)
{
	const bool distance = kernel->kind == VC_KERNEL_RBF;
	double sum = vc_sparse_compare(distance, a, i, b, j);

	for (size_t k = 0; k < a->dense; k++) {
		const double u = a->x[i * a->dense + k], v = b->x[j * b->dense + k];

		sum += distance ? (u - v) * (u - v) : u * v;
	}
	switch (kernel->kind) {
	case VC_KERNEL_POLY:
		return pow(kernel->gamma * sum + kernel->coef0, kernel->degree);
	case VC_KERNEL_RBF:
		return exp(-kernel->gamma * sum);
	case VC_KERNEL_SIGMOID:
		return tanh(kernel->gamma * sum + kernel->coef0);
	default:
		return sum;
	}
}

int vc_kernel_matrix(double *out, const struct vc_kernel *kernel, const struct vc_rows *rows,
                     const uint32_t *which, size_t count, const struct vc_run *run,
                     struct vc_err *err)
{
	enum { STRIPE = 192 };
	struct vc_rows picked = {0};
	struct vc_basis *basis = NULL;
	int result = vc_rows_pick(&picked, rows, which, count, err);

	if (result == 0)
		result = vc_basis_open(&basis, kernel, &picked, err);
	for (size_t first = 0; result == 0 && first < count; first += STRIPE) {
		vc_progress(run, "comparing landmarks", (double)first / (double)count);
		result = vc_basis_values(out + first * count, basis, &picked, first,
		                         vc_min_size(STRIPE, count - first), err);
	}
	for (size_t j = 0; result == 0 && j < count; j++)
		out[j * count + j] += out[j * count + j] > 0 ? 1e-9 * out[j * count + j] : 1;
	vc_basis_close(basis);
	vc_rows_free(&picked);
	return result;
}
