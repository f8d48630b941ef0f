/* What coding needs to know of a column of numbers. Missing cells are NaN. A row counts as often
 * as its weight says, and `weights` is NULL if all are 1. */
#ifndef VC_FEATURE_STATISTICS_H
#define VC_FEATURE_STATISTICS_H
#include "base/err.h"
#include "base/mem.h"

struct vc_moments {
	double low, high, mean;
	double deviation; /* of all rows, with the mean in place of missing cells */
};

/* All 0 if no cell is present. */
struct vc_moments vc_moments_of(const double *values, const double *weights, size_t n);

/* The distinct values, rising. */
struct vc_value_counts {
	double *values;
	double *below; /* the weight of the rows under each value; and after those, of all */
	size_t count;
};

int vc_count_values(struct vc_value_counts *out, const double *values, const double *weights,
                    size_t n, struct vc_arena *arena, struct vc_err *err);

/* The median size of the values other than 0; or 1 if there are none. */
double vc_typical_size(const struct vc_value_counts *distribution);

enum { VC_RANK_STEPS = 32, VC_KNOTS_MAX = 2 * VC_RANK_STEPS + 2 };

/* Pairs of a value and its rank, the share of the rows below it and half of those equal to it.
 * Straight lines between them are within about 1/VC_RANK_STEPS of the rank of every value.
 * Returns the number of pairs. */
size_t vc_rank_knots(double knots[2 * VC_KNOTS_MAX], const struct vc_value_counts *distribution);
#endif
