/* A rule that realises one labeling, as text and as numbers. */
#ifndef VC_SHATTER_WITNESS_H
#define VC_SHATTER_WITNESS_H
#include "shatter/class.h"

/* Node 0 is the root. A point goes left if its coordinate is <= cut. */
struct vc_witness_node {
	size_t left, right; /* both 0 in a leaf */
	size_t feature;
	double cut;
	bool positive; /* in a leaf */
};

/* `text` is exact: an awk expression in x1, x2, ... and pi, without spaces, that is true for the
 * positive points. The numbers are its own, each rounded to a double. */
struct vc_witness {
	enum vc_shape shape;
	size_t d;
	struct vc_buf text;

	struct vc_witness_node *nodes; /* tree */
	double *low, *high;            /* box: low < x < high; an open side is infinite */
	double *centre, radius2;       /* ball */
	size_t terms;                  /* polynomial */
	double *coefficients;
	unsigned *exponents; /* terms x d */
	double frequency;    /* sine: sin(frequency x) */
};

/* Above 0 where the rule says +, and continuous but for trees. `x` has d coordinates. Rounding may
 * put a point that is very near the boundary on the wrong side. */
double vc_witness_value(const struct vc_witness *witness, const double *x);
#endif
