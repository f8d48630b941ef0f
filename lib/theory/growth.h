/* Growth functions and VC dimensions. Logarithms are natural, and bounds are rounded up. */
#ifndef VC_THEORY_GROWTH_H
#define VC_THEORY_GROWTH_H
#include <stdbool.h>
#include <stddef.h>

double vc_log_choose(double n, double j); /* ln C(n, j), to nearly full precision */
double vc_log_catalan(size_t k);

/* ln of the sum of C(n, i) over i = 0..h. */
double vc_log_sauer(double n, double h);

/* Hyperplanes with an intercept on `features` features, two classes. The dimension is features + 1.
 */
double vc_log_growth_plane(double n, double features);

/* The tests that a tree or stump may use. */
struct vc_tests {
	size_t ordered;     /* numeric or date columns */
	size_t holed;       /* those among them whose missing cells may be sent to either side */
	double log_subsets; /* ln of the number of tests on text columns; -INFINITY if there are
	                       none */
	size_t classes;
};

/* Trees of at most k splits; a stump has k = 1. */
double vc_log_growth_tree(double n, size_t k, const struct vc_tests *tests);

/* An upper bound on their VC dimension; INFINITY with more than two classes. */
double vc_dimension_tree(size_t k, const struct vc_tests *tests);

/* The exact dimension of stumps on d numeric features, in both directions. */
size_t vc_dimension_stump(size_t d);
#endif
