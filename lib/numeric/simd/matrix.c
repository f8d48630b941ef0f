#include "numeric/matrix.h"
#include "numeric/simd/ops.h"

void vc_matrix_add_product(double *c, size_t c_stride, double factor, struct vc_view a,
                           struct vc_view b)
{
	vc_simd_double()->add_product(c, c_stride, factor, &a, &b);
}
