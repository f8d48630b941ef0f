/* Shrinking (Joachims 1999) stops updating the gradients of settled variables. We save the active
 * coefficients at that moment, so restoring a group costs only those that have changed since. */
#include "learn/svm/kernel/smo_shrink.h"

enum { GROUPS_MAX = 80 }; /* enough for 2^32 variables, as each group is at least a quarter */

/* Places first..end-1, and the run of `saved` that holds the `first` coefficients before them. */
struct shrunk_group {
	size_t first, end, first_saved;
};

struct saved_coef {
	double beta;
	uint32_t variable;
};

void vc_smo_shrinking_open(struct vc_smo_shrinking *shrinking, struct vc_smo_gradient *gradient)
{
	struct vc_smo *smo = gradient->smo;

	shrinking->gradient = gradient;
	VC_TAKE(&smo->arena, shrinking->groups, GROUPS_MAX);
	VC_TAKE(&smo->arena, shrinking->saved, 3 * smo->capacity); /* 3/4 + 9/16 + ... */
}

/* No active variable would make a violating pair with this one. */
static bool is_settled(const struct vc_smo *smo, size_t place)
{
	return (smo->residual[place] + smo->up[place] < smo->bottom) &
	       (smo->residual[place] + smo->down[place] > smo->top);
}

static void swap_doubles(double *values, size_t a, size_t b)
{
	const double held = values[a];

	values[a] = values[b];
	values[b] = held;
}

static void put_at(struct vc_smo *smo, size_t place, uint32_t variable)
{
	smo->variable_at[place] = variable;
	smo->points[place] = smo->variables[variable].point;
	smo->variables[variable].place = (uint32_t)place;
}

static void swap_places(struct vc_smo *smo, size_t a, size_t b)
{
	const uint32_t held = smo->variable_at[a];

	put_at(smo, a, smo->variable_at[b]);
	put_at(smo, b, held);
	swap_doubles(smo->residual, a, b);
	swap_doubles(smo->up, a, b);
	swap_doubles(smo->down, a, b);
}

static void add_group(struct vc_smo_shrinking *shrinking, const struct vc_smo *smo, size_t kept)
{
	struct shrunk_group *group = &shrinking->groups[shrinking->count++];

	*group = (struct shrunk_group){
	        kept, smo->active,
	        shrinking->count > 1 ? group[-1].first_saved + group[-1].first : 0};
	for (size_t place = 0; place < kept; place++) {
		const uint32_t variable = smo->variable_at[place];

		shrinking->saved[group->first_saved + place] =
		        (struct saved_coef){smo->variables[variable].beta, variable};
	}
}

int vc_smo_shrink(struct vc_smo_shrinking *shrinking, struct vc_err *err)
{
	struct vc_smo *smo = shrinking->gradient->smo;
	uint32_t *pairs = smo->terms.variables; /* idle between rounds */
	size_t kept = 0, low = 0, high = 0;

	if (smo->active <= VC_WIDTH_MAX)
		return 0;
	for (size_t place = 0; place < smo->active; place++)
		kept += !is_settled(smo, place);
	if (4 * kept > 3 * smo->active)
		return 0;
	for (uint32_t place = 0; place < kept; place++) {
		pairs[2 * low] = place;
		low += is_settled(smo, place);
	}
	for (size_t place = kept; high < low; place++) {
		pairs[2 * high + 1] = (uint32_t)place;
		high += !is_settled(smo, place);
	}
	for (size_t s = 0; s < low; s++)
		swap_places(smo, pairs[2 * s], pairs[2 * s + 1]);
	if (vc_smo_cache_swap(&shrinking->gradient->cache, pairs, low, err) < 0)
		return -1;
	add_group(shrinking, smo, kept);
	smo->active = kept;
	smo->layout++;
	return 0;
}

int vc_smo_unshrink(struct vc_smo_shrinking *shrinking, struct vc_err *err)
{
	struct vc_smo *smo = shrinking->gradient->smo;

	for (; shrinking->count; shrinking->count--) {
		const struct shrunk_group *group = &shrinking->groups[shrinking->count - 1];
		const struct saved_coef *saved = shrinking->saved + group->first_saved;

		smo->terms.count = 0;
		for (size_t k = 0; k < group->first; k++)
			vc_smo_add_term(&smo->terms, saved[k].variable,
			                smo->variables[saved[k].variable].beta - saved[k].beta);
		if (vc_smo_update(shrinking->gradient, group->first, group->end, err) < 0)
			return -1;
		smo->active = group->end;
		smo->layout++;
	}
	return 0;
}
