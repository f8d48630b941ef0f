#include "numeric/matrix.h"
#include "numeric/simd/ops.h"

void vc_matrix_add_product(double *c, size_t c_stride, double factor, struct vc_view a,
                           struct vc_view b)
{
	vc_simd_double()->add_product(c, c_stride, factor, &a, &b);
}

enum { STRIPE = 96 };

struct lower_product {
	double *c;
	struct vc_view a, b;
};

/* The longest stripes come first. */
static int add_stripe(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct lower_product part = *(const struct lower_product *)context;
	const size_t n = part.a.rows, end = n - index * STRIPE,
	             top = end - vc_min_size(STRIPE, end);

	(void)worker, (void)err;
	part.a.cells += top * part.a.row_step;
	part.a.rows = end - top;
	part.b.columns = end;
	vc_matrix_add_product(part.c + top * n, n, 1, part.a, part.b);
	return 0;
}

int vc_matrix_add_lower(double *c, struct vc_view a, struct vc_view b, const struct vc_run *run,
                        struct vc_err *err)
{
	struct lower_product product = {.a = a, .b = b};

	product.c = c;
	return vc_parallel(run, (a.rows + STRIPE - 1) / STRIPE, add_stripe, &product, err);
}

void vc_matrix_mirror(double *a, size_t n)
{
	for (size_t i = 0; i < n; i++)
		for (size_t j = 0; j < i; j++)
			a[j * n + i] = a[i * n + j];
}
