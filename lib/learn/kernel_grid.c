#include "learn/kernel_grid.h"
#include "learn/learner.h"

static bool has_gamma(enum vc_kernel_kind kind)
{
	return kind != VC_KERNEL_LINEAR;
}

static bool has_degree(enum vc_kernel_kind kind)
{
	return kind == VC_KERNEL_POLY;
}

static bool has_coef0(enum vc_kernel_kind kind)
{
	return kind == VC_KERNEL_POLY || kind == VC_KERNEL_SIGMOID;
}

static size_t choices(const struct vc_numbers *list)
{
	return vc_max_size(list->count, 1);
}

int vc_kernel_grid_check(const struct vc_kernel_grid *grid, double settings, struct vc_err *err)
{
	const enum vc_kernel_kind kind = (enum vc_kernel_kind)grid->kind;
	const struct {
		const char *name, *kernels;
		const struct vc_numbers *list;
		bool used;
	} lists[] = {
	        {"gamma", "rbf, poly or sigmoid", &grid->gamma, has_gamma(kind)},
	        {"degree", "poly", &grid->degree, has_degree(kind)},
	        {"coef0", "poly or sigmoid", &grid->coef0, has_coef0(kind)},
	};

	for (size_t i = 0; i < VC_COUNT(lists); i++) {
		if (lists[i].list->count > 0 && !lists[i].used)
			return vc_fail(err, VC_EUSAGE,
			               "the %s kernel has no --%s; drop it, or use --kernel %s",
			               vc_kernel_names[kind], lists[i].name, lists[i].kernels);
		settings *= (double)choices(lists[i].list);
	}
	if (settings > VC_GRID_MAX)
		return vc_fail(err, VC_EUSAGE,
		               "the grid has %.0f settings, and the limit is %d; shorten the lists",
		               settings, VC_GRID_MAX);
	return 0;
}

size_t vc_kernel_grid_count(const struct vc_kernel_grid *grid)
{
	return choices(&grid->gamma) * choices(&grid->degree) * choices(&grid->coef0);
}

/* Take the lowest digit of `index`, which counts through the list. */
static double take(size_t *index, const struct vc_numbers *list, double fallback)
{
	const size_t digit = *index % choices(list);

	*index /= choices(list);
	return list->count > 0 ? list->items[digit] : fallback;
}

struct vc_kernel vc_kernel_grid_at(const struct vc_kernel_grid *grid, size_t index, size_t features)
{
	struct vc_kernel kernel = {.kind = (enum vc_kernel_kind)grid->kind};

	if (has_coef0(kernel.kind))
		kernel.coef0 = take(&index, &grid->coef0, kernel.kind == VC_KERNEL_POLY ? 1 : 0);
	if (has_degree(kernel.kind))
		kernel.degree = (unsigned)take(&index, &grid->degree, 3);
	if (has_gamma(kernel.kind))
		kernel.gamma = take(&index, &grid->gamma, vc_default_gamma(features));
	return kernel;
}

double vc_default_gamma(size_t features)
{
	return 1 / (double)vc_max_size(features, 1);
}

void vc_put_kernel(struct vc_buf *params, const struct vc_kernel *kernel)
{
	vc_put_word(params, "kernel", vc_kernel_names[kernel->kind]);
	if (has_gamma(kernel->kind))
		vc_put_number(params, "gamma", kernel->gamma);
	if (has_degree(kernel->kind))
		vc_put_number(params, "degree", kernel->degree);
	if (has_coef0(kernel->kind))
		vc_put_number(params, "coef0", kernel->coef0);
}
