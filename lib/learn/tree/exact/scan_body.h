/* The body of vc_scan_stumps, included once for each instruction set and width of lane.
 * The includer defines ENTRY, the function to make; NAME(x), a name of this instance; the types VEC
 * and LANE; and these operations on lanes:
 *	SPLAT(x), ADD(a, b), SUB(a, b), MAX(a, b), MIN(a, b), AND(a, b)
 *	PICK(bits, a)	the lanes of `a` whose bit is set, and zero in the others
 * No count or sum exceeds the rows of the view, which fit in a lane. */
#include <string.h>

#define WIDTH (sizeof(VEC) / sizeof(LANE))
#define PAIR struct NAME(pair)
#define PASS struct NAME(pass)
#define TRACK struct NAME(track)

/* One value for each lane, on the left of its test and on the right. */
struct NAME(pair) {
	VEC left, right;
};

/* The work on the WIDTH lanes that begin at `shift`. */
struct NAME(pass) {
	const struct vc_sorted_view *view;
	const uint32_t *marks;
	size_t shift;
	PAIR *totals, *counts; /* by class */
	PAIR *spare;           /* by group, or by pair of classes */
};

#define BOTH(operation, a, b)                                                                      \
	((PAIR){operation((a).left, (b).left), operation((a).right, (b).right)})

static inline PAIR NAME(zero)(void)
{
	return (PAIR){SPLAT(0), SPLAT(0)};
}

/* `sum` with `amount` added on the side to which each lane sends the row. */
static inline PAIR NAME(add_row)(PAIR sum, const PASS *pass, uint32_t row, VEC amount)
{
	const VEC left = PICK(pass->marks[row] >> pass->shift, amount);

	return (PAIR){ADD(sum.left, left), ADD(sum.right, SUB(amount, left))};
}

/* With two classes a row counts +1 or -1, and the best cut is where the running sum is extreme. */
struct NAME(track) {
	PAIR sum, low, high;
};

static inline PAIR NAME(balance)(const PASS *pass, const uint32_t *entries, size_t from, size_t to)
{
	const VEC signs[2] = {SPLAT(-1), SPLAT(1)};
	PAIR sum = NAME(zero)();

	for (size_t i = from; i < to; i++)
		sum = NAME(add_row)(sum, pass, vc_entry_row(entries[i]),
		                    signs[(entries[i] & VC_ENTRY_ODD) / VC_ENTRY_ODD]);
	return sum;
}

/* The running sum over whole groups, and its extremes between groups and at both ends. */
static inline TRACK NAME(run)(const PASS *pass, const uint32_t *entries, size_t from, size_t to,
                              bool few_groups)
{
	const VEC signs[4] = {SPLAT(-1), SPLAT(-1), SPLAT(1), SPLAT(1)};
	const VEC open[4] = {SPLAT(0), SPLAT(-1), SPLAT(0), SPLAT(-1)};
	PAIR sum = NAME(zero)(), low = sum, high = sum;
	size_t i = from;

	while (few_groups && i < to) {
		low = BOTH(MIN, low, sum);
		high = BOTH(MAX, high, sum);
		do {
			sum = NAME(add_row)(sum, pass, vc_entry_row(entries[i]),
			                    signs[entries[i] & 3]);
		} while (++i < to && !(entries[i] & VC_ENTRY_FIRST));
	}
	/* Inside a group the sum is masked to 0, which the start has given already. */
	for (; i < to; i++) {
		const uint32_t flags = entries[i] & 3;
		const PAIR seen = {AND(sum.left, open[flags]), AND(sum.right, open[flags])};

		low = BOTH(MIN, low, seen);
		high = BOTH(MAX, high, seen);
		sum = NAME(add_row)(sum, pass, vc_entry_row(entries[i]), signs[flags]);
	}
	return (TRACK){sum, BOTH(MIN, low, sum), BOTH(MAX, high, sum)};
}

/* Widen `all`, whose sum is that of every row, by the sums that a cut can send left. */
static inline void NAME(two_class_cuts)(TRACK *all, const PASS *pass, const struct vc_order *order)
{
	const uint32_t *entries = order->entries;
	const bool few =
	        (size_t)order->groups * 16 < order->present - order->big_end + order->big_start;
	const TRACK before = NAME(run)(pass, entries, 0, order->big_start, few);
	const TRACK after = NAME(run)(pass, entries, order->big_end, order->present, few);
	const PAIR missing = NAME(balance)(pass, entries, order->present, pass->view->n);
	const PAIR zero = NAME(zero)(), rest = BOTH(ADD, missing, after.sum);
	const PAIR offset = BOTH(SUB, all->sum, rest);
	const PAIR loss = BOTH(MIN, missing, zero), gain = BOTH(MAX, missing, zero);
	PAIR low = BOTH(ADD, offset, after.low), high = BOTH(ADD, offset, after.high);

	low = BOTH(MIN, low, before.low);
	high = BOTH(MAX, high, before.high);
	low = BOTH(ADD, low, loss);
	high = BOTH(ADD, high, gain);
	all->low = BOTH(MIN, all->low, low);
	all->high = BOTH(MAX, all->high, high);
}

/* The best subset holds the levels of positive sum. The big group has what the others leave. */
static inline void NAME(two_class_levels)(TRACK *all, const PASS *pass,
                                          const struct vc_order *order)
{
	const PAIR zero = NAME(zero)();
	PAIR rest = all->sum, high = zero;

	for (uint32_t start = 0, end; start < pass->view->n; start = end) {
		end = vc_group_end(order, start, pass->view->n);
		if (end == order->big_end && start == order->big_start)
			continue;
		const PAIR sum = NAME(balance)(pass, order->entries, start, end);
		const PAIR gain = BOTH(MAX, sum, zero);

		rest = BOTH(SUB, rest, sum);
		high = BOTH(ADD, high, gain);
	}
	rest = BOTH(MAX, rest, zero);
	high = BOTH(ADD, high, rest);
	all->high = BOTH(MAX, all->high, high);
}

static PAIR NAME(two_classes)(const PASS *pass, size_t first, size_t end)
{
	TRACK all = {BOTH(SUB, pass->totals[1], pass->totals[0]), NAME(zero)(), NAME(zero)()};

	for (const struct vc_order *order = pass->view->orders + first;
	     order < pass->view->orders + end; order++)
		if (order->groups > 1 && order->text)
			NAME(two_class_levels)(&all, pass, order);
		else if (order->groups > 1)
			NAME(two_class_cuts)(&all, pass, order);
	const PAIR odd_left = BOTH(ADD, pass->totals[0], all.high);
	const PAIR odd_right = BOTH(SUB, pass->totals[1], all.low);

	return BOTH(MAX, odd_left, odd_right);
}

/* With more classes each side of a cut needs its largest count, which was `most`. */
static inline PAIR NAME(tally)(PAIR most, const PASS *pass, uint32_t entry)
{
	const uint32_t row = vc_entry_row(entry);
	PAIR *count = &pass->counts[pass->view->labels[row]];
	const PAIR sum = NAME(add_row)(*count, pass, row, SPLAT(1));

	*count = sum;
	return BOTH(MAX, most, sum);
}

static inline PAIR NAME(count_anew)(const PASS *pass, const uint32_t *entries, size_t from,
                                    size_t to)
{
	PAIR most = NAME(zero)();

	memset(pass->counts, 0, pass->view->classes * sizeof *pass->counts);
	for (size_t i = from; i < to; i++)
		most = NAME(tally)(most, pass, entries[i]);
	return most;
}

static inline PAIR NAME(many_class_cuts)(PAIR best, const PASS *pass, const struct vc_order *order,
                                         bool missing_left)
{
	const uint32_t *entries = order->entries;
	const size_t n = pass->view->n, present = order->present;
	PAIR most = NAME(count_anew)(pass, entries, present, missing_left ? n : present);
	PAIR *below = pass->spare;

	for (size_t i = 0; i < present; i++) {
		*below = most;
		below += entries[i] & VC_ENTRY_FIRST;
		most = NAME(tally)(most, pass, entries[i]);
	}
	*below = most;
	most = NAME(count_anew)(pass, entries, present, missing_left ? present : n);
	for (size_t i = present; i > 0; below--) {
		const PAIR right = BOTH(ADD, *below, most);

		best = BOTH(MAX, best, right);
		do
			most = NAME(tally)(most, pass, entries[--i]);
		while (!(entries[i] & VC_ENTRY_FIRST));
	}
	most = BOTH(ADD, *below, most);
	return BOTH(MAX, best, most);
}

/* The rows that two leaves get right, if one has the rows counted so far and one the others. */
static inline PAIR NAME(score_counts)(PAIR best, PAIR most, const PASS *pass)
{
	PAIR other = NAME(zero)();

	for (size_t label = 0; label < pass->view->classes; label++) {
		const PAIR rest = BOTH(SUB, pass->totals[label], pass->counts[label]);

		other = BOTH(MAX, other, rest);
	}
	other = BOTH(ADD, other, most);
	return BOTH(MAX, best, other);
}

/* With few groups it is cheaper to look at every class at each cut, and so to read each row once:
 * from both ends up to the big group. */
static inline PAIR NAME(many_class_groups)(PAIR best, const PASS *pass,
                                           const struct vc_order *order, bool missing_left)
{
	const uint32_t *entries = order->entries;
	const size_t n = pass->view->n, present = order->present;
	PAIR most = NAME(count_anew)(pass, entries, present, missing_left ? n : present);

	for (size_t i = 0; i < order->big_start;) {
		do
			most = NAME(tally)(most, pass, entries[i++]);
		while (i < order->big_start && !(entries[i] & VC_ENTRY_FIRST));
		best = NAME(score_counts)(best, most, pass);
	}
	most = NAME(count_anew)(pass, entries, present, missing_left ? present : n);
	best = NAME(score_counts)(best, most, pass);
	for (size_t i = present; i > order->big_end;) {
		do
			most = NAME(tally)(most, pass, entries[--i]);
		while (!(entries[i] & VC_ENTRY_FIRST));
		best = NAME(score_counts)(best, most, pass);
	}
	return best;
}

/* For each pair of classes in the leaves, each level goes to the one that it has more of. */
static inline PAIR NAME(many_class_levels)(PAIR best, const PASS *pass,
                                           const struct vc_order *order)
{
	const size_t n = pass->view->n, classes = pass->view->classes;
	const size_t pairs = classes * (classes - 1) / 2;

	memset(pass->spare, 0, pairs * sizeof *pass->spare);
	for (uint32_t start = 0, end; start < n; start = end) {
		PAIR *right = pass->spare;

		end = vc_group_end(order, start, n);
		NAME(count_anew)(pass, order->entries, start, end);
		for (size_t a = 1; a < classes; a++)
			for (size_t b = 0; b < a; b++, right++) {
				const PAIR more = BOTH(MAX, pass->counts[a], pass->counts[b]);

				*right = BOTH(ADD, *right, more);
			}
	}
	for (size_t pair = 0; pair < pairs; pair++)
		best = BOTH(MAX, best, pass->spare[pair]);
	return best;
}

static PAIR NAME(many_classes)(const PASS *pass, size_t first, size_t end)
{
	PAIR best = NAME(zero)();

	for (const struct vc_order *order = pass->view->orders + first;
	     order < pass->view->orders + end; order++) {
		if (order->groups < 2)
			continue;
		const size_t ways = order->text ? 0 : 1 + (order->present < pass->view->n);

		if (order->text)
			best = NAME(many_class_levels)(best, pass, order);
		for (size_t way = 0; way < ways; way++)
			best = vc_scans_by_group(pass->view, order)
			               ? NAME(many_class_groups)(best, pass, order, way == 1)
			               : NAME(many_class_cuts)(best, pass, order, way == 1);
	}
	return best;
}

static void NAME(count_totals)(const PASS *pass)
{
	const struct vc_sorted_view *view = pass->view;
	PAIR *totals = pass->totals;

	memset(totals, 0, view->classes * sizeof *totals);
	if (view->classes == 2) {
		const VEC ones[2] = {SPLAT(0), SPLAT(1)};
		VEC all = ones[0], odd = ones[0];

		for (size_t i = 0; i < view->n; i++) {
			const VEC one = PICK(pass->marks[i] >> pass->shift, ones[1]);

			all = ADD(all, one);
			odd = ADD(odd, AND(one, ones[view->labels[i]]));
		}
		totals[0].left = SUB(all, odd);
		totals[1].left = odd;
	}
	for (size_t i = 0; view->classes > 2 && i < view->n; i++) {
		VEC *count = &totals[view->labels[i]].left;

		*count = ADD(*count, PICK(pass->marks[i] >> pass->shift, SPLAT(1)));
	}
	for (size_t label = 0; label < view->classes; label++)
		totals[label].right = SUB(SPLAT((LANE)view->totals[label]), totals[label].left);
}

static void NAME(store)(int32_t out[2][VC_LANES], size_t shift, PAIR values)
{
	LANE lanes[2][WIDTH];

	memcpy(lanes, &values, sizeof lanes);
	for (size_t side = 0; side < 2; side++)
		for (size_t lane = 0; lane < WIDTH; lane++)
			out[side][shift + lane] = lanes[side][lane];
}

ENTRY(struct vc_scan *scan)
{
	const size_t classes = scan->view->classes;
	PAIR *room = scan->room;

	for (size_t shift = 0; shift < scan->lanes; shift += WIDTH) {
		const PASS pass = {scan->view, scan->marks,    shift,
		                   room,       room + classes, room + 2 * classes};
		PAIR rows = NAME(zero)(), leaf = rows, stump;

		NAME(count_totals)(&pass);
		for (size_t label = 0; label < classes; label++) {
			rows = BOTH(ADD, rows, pass.totals[label]);
			leaf = BOTH(MAX, leaf, pass.totals[label]);
		}
		stump = classes == 2 ? NAME(two_classes)(&pass, scan->first, scan->end)
		                     : NAME(many_classes)(&pass, scan->first, scan->end);
		NAME(store)(scan->rows, shift, rows);
		NAME(store)(scan->leaf, shift, leaf);
		NAME(store)(scan->stump, shift, BOTH(MAX, stump, leaf));
	}
}

#undef WIDTH
#undef PAIR
#undef PASS
#undef TRACK
#undef BOTH
#undef ENTRY
#undef NAME
#undef LANE
