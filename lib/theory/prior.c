#include "theory/prior.h"
#include "base/number.h"
#include <math.h>

/* Six digits keep the evidence readable, and cost a bound nothing that shows. */
static double in_slot(double weight)
{
	return vc_round_digits(weight / VC_SLOT_COUNT, 6, VC_DOWN);
}

static double degree_weight(double degree)
{
	return 1 / (degree * (degree + 1));
}

double vc_prior_whole_slot(void)
{
	return in_slot(1);
}

double vc_prior_size(size_t k)
{
	return in_slot(degree_weight((double)k + 1));
}

double vc_prior_degree(size_t degree)
{
	return in_slot(degree_weight((double)degree));
}

double vc_prior_kernel(const struct vc_kernel *kernel, bool default_gamma)
{
	if (kernel->kind == VC_KERNEL_LINEAR)
		return in_slot(0.5);
	const double gamma = default_gamma ? 0.5 : vc_decimal_weight(kernel->gamma) / 2;

	if (kernel->kind != VC_KERNEL_POLY)
		return in_slot(gamma / 4);
	return in_slot(gamma * vc_decimal_weight(kernel->coef0) * degree_weight(kernel->degree) /
	               4);
}

double vc_decimal_weight(double value)
{
	char text[VC_PLAIN_SIZE];
	int digits = 0, whole = -1, first = -1, last = -1;

	if (value == 0)
		return 0.125;
	if (!isfinite(value))
		return 0;
	vc_format_plain(text, fabs(value));
	for (const char *at = text; *at; at++) {
		if (*at == '.') {
			whole = digits;
			continue;
		}
		if (*at != '0') {
			first = first < 0 ? digits : first;
			last = digits;
		}
		digits++;
	}
	const double significant = last - first + 1;
	const double exponent = (whole < 0 ? digits : whole) - first - 1;

	return (value > 0 ? 0.75 : 0.125) * pow(0.5, significant) * pow(2.0 / 3, fabs(exponent)) /
	       (45 * pow(10, significant - 1));
}
