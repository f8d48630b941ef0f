#include "shatter/sets.h"
#include "base/rng.h"
#include "shatter/orders.h"
#include "shatter/point_set.h"
#include "theory/growth.h"
#include <math.h>

double vc_constructed_size(const struct vc_shatter_class *class)
{
	/* A tree spends one split on each block that stumps shatter, and one between blocks. */
	const size_t blocks = (class->order + 1) / 2, spare = class->order % 2 == 0;

	switch (class->shape) {
	case VC_SHAPE_TREE:
		return (double)(blocks * vc_dimension_stump(class->d) + spare);
	case VC_SHAPE_BOX:
		return 2 * (double)class->d;
	case VC_SHAPE_BALL:
		return (double)class->d + 1;
	case VC_SHAPE_POLYNOMIAL:
		return vc_shatter_terms(class);
	case VC_SHAPE_SINE:
		break;
	}
	return INFINITY;
}

/* n x d whole coordinates, all 0 at first. */
struct grid {
	size_t n, d;
	long *cells;
	struct vc_arena arena;
};

static size_t size_of(uint32_t set)
{
	size_t size = 0;

	for (; set; set &= set - 1)
		size++;
	return size;
}

/* Pair each set of n / 2 of the n points with one that is disjoint from it, leaving at most one
 * alone. For odd n, a set takes a random partner, whose former partner then looks for another. */
static void pair_halves(uint32_t *partner, size_t n)
{
	const uint32_t all = ((uint32_t)1 << n) - 1;
	struct vc_rng rng = vc_rng_seed(1, "halves");
	size_t single = 0;

	for (uint32_t set = 1; set < all; set++)
		single += size_of(set) == n / 2;
	for (uint32_t first = 1; first < all && single > 1; first++) {
		if (size_of(first) != n / 2 || partner[first])
			continue;
		for (uint32_t set = first; set;) {
			const uint32_t other =
			        all & ~set & ~((uint32_t)(n % 2) << vc_rng_below(&rng, n));

			if (size_of(other) != n / 2)
				continue;
			const uint32_t jilted = partner[other];

			partner[jilted] = 0;
			partner[other] = set;
			partner[set] = other;
			set = jilted;
		}
		single -= 2;
	}
}

/* Number the members of `set` from `value` by `step`, so that the sets that come first, over all
 * sets of half the points, include every smaller set. Read members as closing brackets and the
 * other points as opening ones: the matched members come first, then the rest in order. */
static void number_chain(long *column, size_t d, size_t n, uint32_t set, long value, long step)
{
	for (int pass = 0; pass < 2; pass++) {
		size_t open = 0;

		for (size_t i = 0; i < n; i++) {
			if (!(set >> i & 1)) {
				open++;
				continue;
			}
			if ((open > 0) == (pass == 0)) {
				column[i * d] = value;
				value += step;
			}
			open -= open > 0;
		}
	}
}

/* Each feature has one half of the points at its low end, and that half's partner at the other. */
static int place_stump_block(struct grid *grid, size_t n, struct vc_err *err)
{
	const uint32_t all = ((uint32_t)1 << n) - 1;
	uint32_t *partner;
	long *column = grid->cells;

	if (!VC_TAKE(&grid->arena, partner, (size_t)all + 1))
		return vc_fail_memory(err);
	pair_halves(partner, n);
	for (uint32_t set = 1; set < all; set++) {
		if (size_of(set) != n / 2 || partner[set] > set)
			continue;
		for (size_t i = 0; i < n; i++)
			column[i * grid->d] = (long)(n / 2);
		number_chain(column, grid->d, n, set, 0, 1);
		number_chain(column++, grid->d, n, partner[set], (long)n - 1, -1);
	}
	return 0;
}

static int place_tree_blocks(struct grid *grid, struct vc_err *err)
{
	const size_t block = vc_min_size(grid->n, vc_dimension_stump(grid->d));

	if (place_stump_block(grid, block, err) < 0)
		return -1;
	for (size_t i = block * grid->d; i < grid->n * grid->d; i++)
		grid->cells[i] = grid->cells[i - block * grid->d] + (long)block;
	return 0;
}

/* The exponents of the monomials, taken as points, determine a polynomial of that degree. */
static int place_lattice(struct grid *grid, size_t degree, struct vc_err *err)
{
	unsigned *exponents;

	if (!VC_TAKE(&grid->arena, exponents, grid->d))
		return vc_fail_memory(err);
	for (size_t i = 1; i < grid->n; i++) {
		vc_shatter_next_term(exponents, grid->d, degree);
		for (size_t j = 0; j < grid->d; j++)
			grid->cells[i * grid->d + j] = exponents[j];
	}
	return 0;
}

static int place(struct grid *grid, const struct vc_shatter_class *class,
                 const struct vc_shattered_order *found, struct vc_err *err)
{
	if (!VC_TAKE(&grid->arena, grid->cells, grid->n * grid->d))
		return vc_fail_memory(err);
	if (found->n >= grid->n) {
		for (size_t i = 0; i < grid->n * found->d; i++)
			grid->cells[i / found->d * grid->d + i % found->d] = found->ranks[i];
		return 0;
	}
	if (class->shape == VC_SHAPE_TREE)
		return place_tree_blocks(grid, err);
	if (class->shape != VC_SHAPE_BOX)
		return place_lattice(grid, class->shape == VC_SHAPE_BALL ? 1 : class->order, err);
	for (size_t i = 0; i < grid->n; i++)
		grid->cells[i * grid->d + i / 2] = i % 2 ? -1 : 1;
	return 0;
}

static int write_halvings(struct vc_buf *table, size_t n, struct vc_err *err)
{
	struct vc_exact exact = {0};
	struct vc_big digits = {0};

	if (n == 0 || n > VC_SINE_POINTS_MAX)
		return vc_fail(
		        err, n ? VC_ELIMIT : VC_EUSAGE,
		        "sines shatter any number of points; ask with -n for up to the limit of %d",
		        VC_SINE_POINTS_MAX);
	vc_buf_text(table, "x1\n");
	vc_big_set(&exact, &digits, 1);
	for (size_t i = 1; i <= n; i++) {
		vc_big_scale(&exact, &digits, 5, 0);
		vc_big_write(&exact, table, &digits, i);
		vc_buf_char(table, '\n');
	}
	const int result = vc_exact_check(&exact, err) < 0 || vc_buf_check(table, err) < 0 ? -1 : 0;

	vc_exact_free(&exact);
	return result;
}

static int write_grid(struct vc_buf *table, const struct grid *grid, struct vc_err *err)
{
	for (size_t j = 1; j <= grid->d; j++)
		vc_buf_printf(table, "x%zu%c", j, j < grid->d ? '\t' : '\n');
	for (size_t i = 0; i < grid->n * grid->d; i++)
		vc_buf_printf(table, "%ld%c", grid->cells[i], (i + 1) % grid->d ? '\t' : '\n');
	return vc_buf_check(table, err);
}

int vc_shattered_set(struct vc_buf *table, bool *largest, const struct vc_shatter_class *class,
                     size_t wanted, struct vc_err *err)
{
	const bool open = class->shape == VC_SHAPE_TREE && class->order > 1 && class->d > 1;
	struct vc_shattered_order found = {0};
	double size = vc_constructed_size(class);

	*largest = false;
	if (class->shape == VC_SHAPE_SINE)
		return write_halvings(table, wanted, err);
	if (open && size < VC_ORDER_POINTS_MAX && (wanted == 0 || (double)wanted > size) &&
	    vc_orders_shattered(&found, class, wanted ? wanted : SIZE_MAX, err) < 0)
		return -1;
	size = fmax(size, (double)found.n);
	*largest = !open || found.largest;
	if ((double)wanted > size)
		return vc_fail(
		        err, VC_EDATA,
		        *largest ? "no %zu points are shattered: the VC dimension is %.0f"
		                 : "no shattered set of %zu points was found; the largest has %.0f",
		        wanted, size);
	*largest = *largest && (wanted == 0 || (double)wanted == size);
	size = wanted ? (double)wanted : size;
	if (size > VC_POINTS_MAX || size * (double)class->d > VC_COORDINATES_MAX)
		return vc_fail(
		        err, VC_ELIMIT,
		        "the set is too large; the limit is %d points, with %d coordinates; ask "
		        "for fewer with -n",
		        VC_POINTS_MAX, VC_COORDINATES_MAX);
	struct grid grid = {.n = (size_t)size, .d = class->d};
	const int result =
	        place(&grid, class, &found, err) < 0 || write_grid(table, &grid, err) < 0 ? -1 : 0;

	vc_arena_free(&grid.arena);
	return result;
}
