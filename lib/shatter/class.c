#include "shatter/class.h"
#include "base/mem.h"
#include "base/number.h"
#include <math.h>
#include <string.h>

static const struct {
	const char
	        *name; /* one that ends in a colon takes its order, which is at least that given */
	struct vc_shatter_class class;
} classes[] = {
        {"threshold", {.shape = VC_SHAPE_TREE, .order = 1, .on_line = true}},
        {"stump", {.shape = VC_SHAPE_TREE, .order = 1}},
        {"interval", {.shape = VC_SHAPE_BOX, .on_line = true}},
        {"rectangle", {.shape = VC_SHAPE_BOX}},
        {"ball", {.shape = VC_SHAPE_BALL}},
        {"plane", {.shape = VC_SHAPE_POLYNOMIAL, .order = 1}},
        {"poly:", {.shape = VC_SHAPE_POLYNOMIAL, .order = 1}},
        {"tree:", {.shape = VC_SHAPE_TREE}},
        {"sine", {.shape = VC_SHAPE_SINE, .on_line = true}},
};

int vc_shatter_class_parse(struct vc_shatter_class *class, const char *name, struct vc_err *err)
{
	for (size_t i = 0; i < VC_COUNT(classes); i++) {
		const size_t length = strlen(classes[i].name), least = classes[i].class.order;

		*class = classes[i].class;
		if (classes[i].name[length - 1] != ':') {
			if (strcmp(name, classes[i].name) == 0)
				return 0;
		} else if (strncmp(name, classes[i].name, length) == 0) {
			if (vc_parse_size(&class->order, vc_span_of(name + length)) &&
			    class->order >= least && class->order <= VC_SHATTER_ORDER_MAX)
				return 0;
			return vc_fail(
			        err, VC_EUSAGE,
			        "class '%.80s' needs a whole number from %zu to %d after the "
			        "colon",
			        name, least, VC_SHATTER_ORDER_MAX);
		}
	}
	return vc_fail(err, VC_EUSAGE,
	               "unknown class '%.80s'; use threshold, stump, interval, rectangle, ball, "
	               "plane, poly:P, tree:K or sine",
	               name);
}

double vc_shatter_terms(const struct vc_shatter_class *class)
{
	const size_t few = vc_min_size(class->d, class->order), all = class->d + class->order;
	uint64_t terms = 1;

	for (size_t i = 1; i <= few; i++) {
		const uint64_t factor = all - few + i;

		if (terms > UINT64_MAX / factor)
			return INFINITY;
		terms = terms * factor / i;
	}
	return (double)terms;
}

bool vc_shatter_next_term(unsigned *exponents, size_t d, size_t degree)
{
	const unsigned last = exponents[d - 1];
	size_t j = d - 1;

	/* By degree, and within a degree from x1^g down to xd^g. */
	exponents[d - 1] = 0;
	while (j > 0 && exponents[j - 1] == 0)
		j--;
	if (j > 0)
		exponents[j - 1]--;
	exponents[j] = last + 1;
	return j > 0 || last < degree;
}
