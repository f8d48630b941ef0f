/* Sums over plain vectors. Each adds in a fixed order, in lanes that a compiler can vectorise. */
#ifndef VC_NUMERIC_VECTOR_H
#define VC_NUMERIC_VECTOR_H
#include <stddef.h>

static inline double vc_vector_dot(const double *a, const double *b, size_t count)
{
	double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
	size_t j = 0;

	for (; j + 4 <= count; j += 4) {
		s0 += a[j] * b[j];
		s1 += a[j + 1] * b[j + 1];
		s2 += a[j + 2] * b[j + 2];
		s3 += a[j + 3] * b[j + 3];
	}
	for (; j < count; j++)
		s0 += a[j] * b[j];
	return (s0 + s2) + (s1 + s3);
}

/* sum += factor x */
static inline void vc_vector_add(double *restrict sum, double factor, const double *restrict x,
                                 size_t count)
{
	for (size_t j = 0; j < count; j++)
		sum[j] += factor * x[j];
}
#endif
