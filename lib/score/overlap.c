/* Honest rows repeat too, so a match proves nothing by itself. Pool the training sample with the
 * test rows, and group equal rows. If all are independent draws, the side that each came from is
 * as if dealt at random, which gives the chance that a group of k has rows of both sides. The
 * number of such groups is judged by Chernoff's bound. */
#include "score/overlap.h"
#include "base/sort.h"
#include "model/training.h"
#include <math.h>
#include <stdlib.h>

enum { LARGEST_GROUP = 256 };

struct twin_groups {
	double of_size[LARGEST_GROUP + 1];
	double mixed;
};

static size_t count_groups(struct twin_groups *groups, const uint32_t *trained, size_t s,
                           const double *tested, const uint32_t *order, size_t m)
{
	size_t found = 0;

	for (size_t a = 0, b = 0; a < s || b < m;) {
		const double hash = fmin(a < s ? (double)trained[a] : INFINITY,
		                         b < m ? tested[order[b]] : INFINITY);
		const size_t first_a = a, first_b = b;

		while (a < s && trained[a] == hash)
			a++;
		while (b < m && tested[order[b]] == hash)
			b++;
		const size_t size = a - first_a + b - first_b;
		const bool mixed = a > first_a && b > first_b;

		found += mixed ? a - first_a : 0;
		if (size <= LARGEST_GROUP) {
			groups->of_size[size]++;
			groups->mixed += mixed;
		}
	}
	return found;
}

/* The logarithm of a bound on the chance of so many mixed groups. */
static double log_chance(const struct twin_groups *groups, double s, double m)
{
	double least = 0;

	for (int step = -12; step <= 8; step++) {
		const double t = pow(2, step / 2.0);
		double sum = -t * groups->mixed, all_trained = s / (s + m),
		       all_tested = m / (s + m);

		for (size_t k = 2; k <= LARGEST_GROUP && (double)k <= s + m; k++) {
			const double drawn = (double)k - 1;

			all_trained *= fmax(s - drawn, 0) / (s + m - drawn);
			all_tested *= fmax(m - drawn, 0) / (s + m - drawn);
			if (groups->of_size[k] > 0)
				sum += groups->of_size[k] *
				       log1p((1 - all_trained - all_tested) * expm1(t));
		}
		least = fmin(least, sum);
	}
	return least;
}

int vc_judge_overlap(struct vc_overlap *out, const uint32_t *trained, size_t trained_count,
                     const uint64_t *tested, size_t tested_count, struct vc_err *err)
{
	struct twin_groups groups = {0};
	double *keys = NULL;
	uint32_t *order = NULL;
	int result =
	        VC_NEW(keys, tested_count) && VC_NEW(order, tested_count) ? 0 : vc_fail_memory(err);

	for (size_t i = 0; result == 0 && i < tested_count; i++)
		keys[i] = vc_stored_hash(tested[i]);
	if (result == 0)
		result = vc_sort_order(order, keys, tested_count, err);
	if (result == 0) {
		out->found =
		        count_groups(&groups, trained, trained_count, keys, order, tested_count);
		out->excessive = log_chance(&groups, (double)trained_count, (double)tested_count) <
		                 log(1e-3);
	}
	free(keys);
	free(order);
	return result;
}
