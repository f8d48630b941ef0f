/* The VC dimension and growth function of a class, from theorems or from exhaustive search. */
#ifndef VC_SHATTER_CAPACITY_H
#define VC_SHATTER_CAPACITY_H
#include "numeric/big.h"
#include "shatter/class.h"

enum { VC_GROWTH_BITS_MAX = 4096 };

/* Each value is an upper bound, and `exact` says that some set of points attains it. */
struct vc_dimension {
	double vc; /* may be INFINITY */
	bool exact;
};

struct vc_growth {
	struct vc_buf digits; /* empty past VC_GROWTH_BITS_MAX; the caller frees it */
	double log;
	bool exact;
};

int vc_shatter_dimension(struct vc_dimension *out, const struct vc_shatter_class *class,
                         struct vc_err *err);

/* For n >= 1 points. `out` starts as {0} and may be used again. */
int vc_shatter_growth(struct vc_growth *out, const struct vc_shatter_class *class, size_t n,
                      struct vc_err *err);

/* The closed form that bounds the growth function, and an upper bound on its logarithm. */
void vc_growth_formula(struct vc_exact *exact, struct vc_big *out,
                       const struct vc_shatter_class *class, size_t n);
double vc_log_growth_formula(const struct vc_shatter_class *class, size_t n);
#endif
