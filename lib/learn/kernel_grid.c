#include "learn/kernel_grid.h"
#include <math.h>

enum { DEFAULT_DEGREE = 3 };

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

static double default_coef0(enum vc_kernel_kind kind)
{
	return kind == VC_KERNEL_POLY ? 1 : 0;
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
	        {"landmarks", "rbf or poly", &grid->landmarks,
	         kind == VC_KERNEL_RBF || kind == VC_KERNEL_POLY},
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
	for (size_t i = 0; grid->landmarks.count > 0 && i < grid->coef0.count; i++)
		if (grid->coef0.items[i] < 0)
			return vc_fail(err, VC_EUSAGE, "--landmarks needs a --coef0 of 0 or more");
	if (settings > VC_GRID_MAX)
		return vc_fail(err, VC_EUSAGE,
		               "the grid has %.0f settings, and the limit is %d; shorten the lists",
		               settings, VC_GRID_MAX);
	return 0;
}

size_t vc_kernel_grid_count(const struct vc_kernel_grid *grid)
{
	return choices(&grid->gamma) * choices(&grid->degree) * choices(&grid->coef0) *
	       choices(&grid->landmarks);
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

	index /= choices(&grid->landmarks);
	if (has_coef0(kernel.kind))
		kernel.coef0 = take(&index, &grid->coef0, default_coef0(kernel.kind));
	if (has_degree(kernel.kind))
		kernel.degree = (unsigned)take(&index, &grid->degree, DEFAULT_DEGREE);
	if (has_gamma(kernel.kind))
		kernel.gamma = take(&index, &grid->gamma, vc_default_gamma(features));
	return kernel;
}

size_t vc_kernel_grid_landmarks(const struct vc_kernel_grid *grid, size_t index)
{
	return (size_t)take(&index, &grid->landmarks, 0);
}

double vc_default_gamma(size_t features)
{
	return 1 / (double)vc_max_size(features, 1);
}

static void put_choice(struct vc_fit *fit, const char *name, double value, double usual)
{
	vc_put_number(&fit->params, name, value);
	vc_fit_chose(fit, name, value, usual);
}

void vc_put_kernel(struct vc_fit *fit, const struct vc_kernel_grid *grid, size_t index,
                   size_t features)
{
	const struct vc_kernel kernel = vc_kernel_grid_at(grid, index, features);

	vc_put_word(&fit->params, "kernel", vc_kernel_names[kernel.kind]);
	if (has_gamma(kernel.kind))
		put_choice(fit, "gamma", kernel.gamma, NAN);
	if (has_degree(kernel.kind))
		put_choice(fit, "degree", kernel.degree, DEFAULT_DEGREE);
	if (has_coef0(kernel.kind))
		put_choice(fit, "coef0", kernel.coef0, default_coef0(kernel.kind));
	if (grid->landmarks.count > 0)
		put_choice(fit, "landmarks", (double)vc_kernel_grid_landmarks(grid, index), NAN);
}
