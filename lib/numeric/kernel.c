#include "numeric/kernel.h"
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
