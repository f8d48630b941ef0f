/* The classes of two-valued rules whose shattering can be decided. */
#ifndef VC_SHATTER_CLASS_H
#define VC_SHATTER_CLASS_H
#include "base/buf.h"

/* A threshold or stump is a tree of one split, an interval is a box on a line, and a plane is a
 * polynomial of degree 1. Boxes and balls are positive inside. */
enum vc_shape { VC_SHAPE_TREE, VC_SHAPE_BOX, VC_SHAPE_BALL, VC_SHAPE_POLYNOMIAL, VC_SHAPE_SINE };

enum { VC_SHATTER_ORDER_MAX = 10000, VC_SHATTER_DIMENSIONS_MAX = 1000000 };

struct vc_shatter_class {
	enum vc_shape shape;
	size_t order; /* a tree's most splits, or a polynomial's degree */
	bool on_line; /* it exists only for d = 1 */
	size_t d;     /* for the caller to fill in */
};

/* threshold, stump, interval, rectangle, ball, plane, poly:P, tree:K or sine; else VC_EUSAGE. */
int vc_shatter_class_parse(struct vc_shatter_class *class, const char *name, struct vc_err *err);

/* C(d + degree, degree), the number of monomials; exact below 2^53. */
double vc_shatter_terms(const struct vc_shatter_class *class);

/* Step through the exponents of those monomials, from all zeros. False after the last. */
bool vc_shatter_next_term(unsigned *exponents, size_t d, size_t degree);
#endif
