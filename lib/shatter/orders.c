#include "shatter/orders.h"
#include "base/rng.h"
#include "shatter/cuts.h"
#include <math.h>
#include <string.h>

enum { CELLS = VC_ORDER_POINTS_MAX * VC_ORDER_AXES_MAX, CLIMBS = 2000 };

#define STEP_BUDGET 3e9

struct order_search {
	struct vc_shatter_class class; /* on the axes that are searched */
	struct vc_arena arena;
	struct vc_cuts cuts;
	struct vc_rng rng;
	size_t goal; /* points */
	uint64_t best, bound;
	struct vc_shattered_order *found;
};

static int open_search(struct order_search *search, const struct vc_shatter_class *class,
                       size_t goal, struct vc_err *err)
{
	search->class = *class;
	search->class.d = vc_min_size(class->d, VC_ORDER_AXES_MAX);
	search->goal = vc_min_size(goal, VC_ORDER_POINTS_MAX);
	search->rng = vc_rng_seed(1, "orders");
	return vc_cuts_open(&search->cuts, &search->class, search->goal, &search->arena, err);
}

static bool is_spent(const struct order_search *search, double share)
{
	return (double)search->cuts.steps > share * STEP_BUDGET;
}

/* The ways to add a point after n others. It comes last on the first axis. */
static uint64_t places_for(const struct order_search *search, size_t n)
{
	return (uint64_t)pow((double)n + 1, (double)search->class.d - 1);
}

static void add_point(const struct order_search *search, uint32_t *ranks, const uint32_t *before,
                      size_t n, uint64_t place)
{
	const size_t d = search->class.d;

	for (size_t j = 0; j < d; j++) {
		const uint32_t rank = (uint32_t)(j == 0 ? n : place % (n + 1));

		place /= j == 0 ? 1 : n + 1;
		for (size_t i = 0; i < n; i++)
			ranks[i * d + j] = before[i * d + j] + (before[i * d + j] >= rank);
		ranks[n * d + j] = rank;
	}
}

/* Try every way to go on from n points. A new point at most doubles the labelings. */
static void count_all(struct order_search *search, const uint32_t *before, size_t n)
{
	uint32_t ranks[CELLS] = {0};

	for (uint64_t place = 0; place < places_for(search, n); place++) {
		if (search->best == search->bound || is_spent(search, 1))
			return;
		add_point(search, ranks, before, n, place);
		vc_cuts_place(&search->cuts, ranks, n + 1);
		const uint64_t count = vc_cuts_count(&search->cuts);

		if (count << (search->goal - n - 1) <= search->best)
			continue;
		if (n + 1 == search->goal)
			search->best = count;
		else
			count_all(search, ranks, n + 1);
	}
}

/* Swap two points along one axis, and keep the swap unless it loses labelings. */
static void climb(struct order_search *search, uint32_t *ranks, size_t n)
{
	const size_t d = search->class.d;

	search->best = 0;
	for (size_t i = 0; i < n * d; i++)
		ranks[i] = (uint32_t)(i / d);
	for (size_t i = 0; i < CLIMBS && search->best < search->bound && !is_spent(search, 0.1);
	     i++) {
		const size_t j = vc_rng_below(&search->rng, d);
		uint32_t *a = &ranks[vc_rng_below(&search->rng, n) * d + j];
		uint32_t *b = &ranks[vc_rng_below(&search->rng, n) * d + j];
		const uint32_t was_a = *a, was_b = *b;

		*a = was_b;
		*b = was_a;
		vc_cuts_place(&search->cuts, ranks, n);
		const uint64_t count = vc_cuts_count(&search->cuts);

		if (count >= search->best) {
			search->best = count;
		} else {
			*a = was_a;
			*b = was_b;
		}
	}
}

int vc_orders_most_labelings(uint64_t *most, bool *proven, const struct vc_shatter_class *class,
                             size_t n, struct vc_err *err)
{
	struct order_search search = {.bound = *most};
	uint32_t ranks[CELLS] = {0};
	double orders = 1;

	*proven = false;
	if (n > VC_ORDER_POINTS_MAX)
		return 0;
	const int result = open_search(&search, class, n, err);

	for (size_t i = 2; i <= n; i++)
		orders *= pow((double)i, (double)class->d - 1);
	if (result == 0) {
		climb(&search, ranks, n);
		if (orders <= 1e6 && class->d == search.class.d) {
			count_all(&search, ranks, 0);
			*proven = !is_spent(&search, 1);
		}
		*proven = *proven || search.best == search.bound;
		*most = *proven ? search.best : *most;
	}
	vc_arena_free(&search.arena);
	return result;
}

static void keep(struct order_search *search, const uint32_t *ranks, size_t n)
{
	search->found->n = n;
	memcpy(search->found->ranks, ranks, n * search->class.d * sizeof *ranks);
}

/* Every part of a shattered set is shattered, so only such sets are worth extending. */
static void extend(struct order_search *search, const uint32_t *before, size_t n)
{
	uint32_t ranks[CELLS] = {0};

	for (uint64_t place = 0; place < places_for(search, n); place++) {
		if (search->found->n == search->goal || is_spent(search, 1))
			return;
		add_point(search, ranks, before, n, place);
		vc_cuts_place(&search->cuts, ranks, n + 1);
		if (!vc_cuts_shatter(&search->cuts))
			continue;
		if (n + 1 > search->found->n)
			keep(search, ranks, n + 1);
		extend(search, ranks, n + 1);
	}
}

static void climb_to_larger_sets(struct order_search *search)
{
	uint32_t ranks[CELLS] = {0};

	while (search->found->n < search->goal && !is_spent(search, 0.1)) {
		const size_t n = search->found->n + 1;

		search->bound = (uint64_t)1 << n;
		climb(search, ranks, n);
		if (search->best == search->bound)
			keep(search, ranks, n);
	}
}

bool vc_orders_are_few(const struct vc_shatter_class *class)
{
	return class->d == 2 && class->order <= 3;
}

int vc_orders_shattered(struct vc_shattered_order *out, const struct vc_shatter_class *class,
                        size_t enough, struct vc_err *err)
{
	struct order_search search = {.found = out};
	const int result = open_search(&search, class, enough, err);

	*out = (struct vc_shattered_order){.d = search.class.d};
	if (result == 0 && vc_orders_are_few(class)) {
		extend(&search, out->ranks, 0);
		out->largest = out->n < search.goal && !is_spent(&search, 1);
	} else if (result == 0) {
		climb_to_larger_sets(&search);
	}
	vc_arena_free(&search.arena);
	return result;
}
