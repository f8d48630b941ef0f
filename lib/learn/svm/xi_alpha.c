/* The xi-alpha estimate (Joachims 2000).
 *
 * Leaving a row out lowers its margin by at most alpha diameter^2, provided that f does not move
 * against it at every other row as well. If f did, each free multiplier would go to the limit that
 * makes up for the lost alpha, so that cannot happen while they have more room than is needed.
 * Without such room the intercept can jump, however small alpha is. */
#include "learn/svm/xi_alpha.h"
#include <math.h>

#define ROOM_SLACK 1e-6 /* of a cost: less room than this may be rounding */

/* The rule needs 2 (max K(x,x) - min K(x,z)). With a free intercept the origin may be moved to the
 * centre of the ball, which makes that at most 4 radius^2; an RBF kernel is never negative. */
double vc_svm_loo_diameter(const struct vc_svm_geometry *geometry)
{
	const double diameter2 = 4 * geometry->radius * geometry->radius;

	return geometry->kernel.kind == VC_KERNEL_RBF ? fmin(diameter2, 2) : diameter2;
}

static double margin_of(const struct vc_xi_alpha *rule, size_t i)
{
	return rule->problem->target[i] * rule->solution->f[i];
}

struct vc_xi_alpha vc_xi_alpha_of(const struct vc_svm_problem *problem,
                                  const struct vc_svm_solution *solution,
                                  const struct vc_svm_geometry *geometry)
{
	struct vc_xi_alpha rule = {.problem = problem,
	                           .solution = solution,
	                           .diameter2 = vc_svm_loo_diameter(geometry),
	                           .nearest = {problem->n, problem->n}};

	for (size_t i = 0; i < problem->n; i++) {
		const double alpha = fabs(solution->coef[i]);
		const bool side = problem->target[i] > 0;

		if (alpha == 0) {
			if (rule.nearest[side] == problem->n ||
			    margin_of(&rule, i) < margin_of(&rule, rule.nearest[side]))
				rule.nearest[side] = i;
		} else if (alpha < problem->cost[i]) {
			rule.room[side] += problem->cost[i] - alpha;
			rule.room[!side] += alpha;
		}
	}
	return rule;
}

bool vc_xi_alpha_suspects(const struct vc_xi_alpha *rule, size_t i)
{
	const double alpha = fabs(rule->solution->coef[i]), cost = rule->problem->cost[i];
	const bool side = rule->problem->target[i] > 0;
	/* A hard margin always rests on both sides. */
	const double room = isinf(cost) ? INFINITY : rule->room[side] / cost;

	/* With nothing to pin the intercept, the nearest row is an end of its range. */
	if (alpha == 0)
		return i == rule->nearest[side] && room <= ROOM_SLACK;
	/* The row's own room, cost - alpha, is among that sum, and the others must exceed alpha. */
	return room <= 1 + ROOM_SLACK ||
	       alpha * rule->diameter2 + fmax(0, 1 - margin_of(rule, i)) >= 1;
}
