/* Shrinking. A sleeping variable's residual is left as it was, and on waking it catches up with
 * the net change since then. That never costs more than keeping it awake would have. */
#include "learn/svm/kernel/smo.h"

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

static void settle_at(struct vc_smo *smo, size_t place, uint32_t variable)
{
	smo->variable_at[place] = variable;
	smo->points[place] = smo->variables[variable].point;
	smo->variables[variable].place = (uint32_t)place;
}

static void swap_places(struct vc_smo *smo, size_t a, size_t b)
{
	const uint32_t held = smo->variable_at[a];

	settle_at(smo, a, smo->variable_at[b]);
	settle_at(smo, b, held);
	swap_doubles(smo->residual, a, b);
	swap_doubles(smo->up, a, b);
	swap_doubles(smo->down, a, b);
}

static void record_nap(struct vc_smo *smo, size_t awake)
{
	const size_t first = smo->nap_count ? smo->naps[smo->nap_count - 1].end_record : 0;

	smo->naps[smo->nap_count++] = (struct vc_smo_nap){awake, smo->active, first, first + awake};
	for (size_t place = 0; place < awake; place++) {
		const uint32_t variable = smo->variable_at[place];

		smo->records[first + place] =
		        (struct vc_smo_record){smo->variables[variable].beta, variable};
	}
}

int vc_smo_shrink(struct vc_smo *smo, struct vc_err *err)
{
	uint32_t *pairs = smo->terms.variables; /* idle between rounds */
	size_t awake = 0, low = 0, high = 0;

	if (smo->active <= VC_WIDTH_MAX)
		return 0;
	for (size_t place = 0; place < smo->active; place++)
		awake += !is_settled(smo, place);
	if (4 * awake > 3 * smo->active)
		return 0;
	for (uint32_t place = 0; place < awake; place++) {
		pairs[2 * low] = place;
		low += is_settled(smo, place);
	}
	for (size_t place = awake; high < low; place++) {
		pairs[2 * high + 1] = (uint32_t)place;
		high += !is_settled(smo, place);
	}
	for (size_t s = 0; s < low; s++)
		swap_places(smo, pairs[2 * s], pairs[2 * s + 1]);
	if (vc_smo_cache_swap(smo, pairs, low, err))
		return -1;
	record_nap(smo, awake);
	smo->active = awake;
	smo->set.ready = smo->field.packed = false;
	return 0;
}

int vc_smo_wake(struct vc_smo *smo, struct vc_err *err)
{
	for (; smo->nap_count; smo->nap_count--) {
		const struct vc_smo_nap *nap = &smo->naps[smo->nap_count - 1];

		smo->terms.count = 0;
		for (size_t r = nap->first_record; r < nap->end_record; r++) {
			const struct vc_smo_record *record = &smo->records[r];

			vc_smo_add_term(&smo->terms, record->variable,
			                smo->variables[record->variable].beta - record->beta);
		}
		if (vc_smo_update(smo, nap->first, nap->end, err))
			return -1;
		smo->active = nap->end;
		smo->set.ready = smo->field.packed = false;
	}
	return 0;
}
