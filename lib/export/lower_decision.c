/* The rules of model/decide.c as expressions. The class is exactly the predictor's. A score may
 * differ in its last digits, as the steps that break ties among scores are left out. */
#include "export/formula.h"

static const struct vc_expr *larger(struct vc_formula *f, const struct vc_expr *a,
                                    const struct vc_expr *b)
{
	return vc_x_if(f, vc_x(f, a, VC_X_ABOVE, b), a, b);
}

static const struct vc_expr *smaller(struct vc_formula *f, const struct vc_expr *a,
                                     const struct vc_expr *b)
{
	return vc_x_if(f, vc_x(f, a, VC_X_ABOVE, b), b, a);
}

static const struct vc_expr *negated(struct vc_formula *f, const struct vc_expr *a)
{
	return vc_x(f, vc_x_number(f, 0), VC_X_SUB, a);
}

/* PostgreSQL takes an underflow for an error, so the argument is kept within bounds. */
static const struct vc_expr *exponential(struct vc_formula *f, const struct vc_expr *a)
{
	const struct vc_expr *limit = vc_x_number(f, 600), *floor = vc_x_number(f, -600);

	return vc_x(f, vc_x_if(f, vc_x(f, a, VC_X_ABOVE, limit), limit, larger(f, a, floor)),
	            VC_X_EXP, NULL);
}

static const struct vc_expr *one_over_one_plus(struct vc_formula *f, const struct vc_expr *a)
{
	return vc_x_let(f, vc_x(f, vc_x_number(f, 1), VC_X_DIV, vc_x_with(f, a, VC_X_ADD, 1)));
}

/* The greatest or least of some values, by halves, so that few variables wait for each other. */
static const struct vc_expr *extreme(struct vc_formula *f, const struct vc_expr **values,
                                     size_t count, bool greatest)
{
	if (count < 2)
		return count ? values[0] : vc_x_number(f, 0);
	const struct vc_expr *a = extreme(f, values, count / 2, greatest);
	const struct vc_expr *b = extreme(f, values + count / 2, count - count / 2, greatest);

	return vc_x_let(f, (greatest ? larger : smaller)(f, a, b));
}

/* Predict the first class with the greatest of `values`, and give that value. */
static const struct vc_expr *predict_largest(struct vc_formula *f, const struct vc_expr **values)
{
	const struct vc_expr *top = extreme(f, values, f->classes, true);
	const struct vc_expr *class = vc_x_class(f, f->classes - 1);

	for (size_t c = f->classes - 1; c--;)
		class = vc_x_if(f, vc_x(f, values[c], VC_X_EQUAL, top), vc_x_class(f, c), class);
	f->predicted = vc_x_let(f, class);
	return top;
}

static const struct vc_expr *wins(struct vc_formula *f, size_t class)
{
	return vc_x(f, f->predicted, VC_X_EQUAL, vc_x_class(f, class));
}

static void normalise(struct vc_formula *f, const struct vc_expr **amounts)
{
	const struct vc_expr *total = vc_x_sum(f, amounts, f->classes);

	for (size_t c = 0; c < f->classes; c++)
		f->scores[c] = vc_x_let(f, vc_x(f, amounts[c], VC_X_DIV, total));
}

static const struct vc_expr *calibrated_odds(struct vc_formula *f, size_t m)
{
	const struct vc_machine *machine = &f->model->machines[m];
	const struct vc_expr *slope = vc_x_with(f, f->sums[m], VC_X_MUL, machine->slope);

	return vc_x_let(f, vc_x_with(f, slope, VC_X_ADD, machine->shift));
}

static void offer_shortcut(struct vc_formula *f, const struct vc_expr *output,
                           const struct vc_expr *shortcut)
{
	if (!f->arena.failed)
		f->variables[output->index].shortcut = shortcut;
}

/* The class is read off a score, which spares SQL another copy of the sum. So log odds are kept
 * far enough above 0 for the probability to show their sign. */
static void decide_between(struct vc_formula *f, uint32_t positive, const struct vc_expr *odds)
{
	const struct vc_expr *sum = f->sums[0], *above = vc_x_with(f, sum, VC_X_ABOVE, 0);

	if (odds) {
		odds = vc_x_let(f, vc_x_if(f, above, larger(f, odds, vc_x_number(f, 1e-15)),
		                           smaller(f, odds, vc_x_number(f, 0))));
		f->scores[!positive] = one_over_one_plus(f, exponential(f, odds));
		f->scores[positive] = one_over_one_plus(f, exponential(f, negated(f, odds)));
	} else {
		f->scores[!positive] = vc_x_let(f, negated(f, sum));
		f->scores[positive] = vc_x_let(f, sum);
	}
	offer_shortcut(f, f->scores[1],
	               vc_x(f, vc_x_number(f, odds != NULL), VC_X_SUB, f->scores[0]));
	above = vc_x_with(f, f->scores[positive], VC_X_ABOVE, odds ? 0.5 : 0);
	f->predicted =
	        vc_x_let(f, vc_x_if(f, above, vc_x_class(f, positive), vc_x_class(f, !positive)));
}

static void decide_by_one_machine(struct vc_formula *f)
{
	const struct vc_machine *machine = f->model->machines;
	const struct vc_expr *odds = NULL;

	if (f->model->calibrated) {
		const struct vc_expr *faint =
		        vc_x_with(f, f->sums[0], VC_X_MUL, 1e-3 * machine->slope);

		odds = calibrated_odds(f, 0);
		odds = vc_x_let(f, vc_x_if(f, vc_x_with(f, f->sums[0], VC_X_ABOVE, 0),
		                           larger(f, odds, faint), smaller(f, odds, faint)));
	}
	decide_between(f, machine->positive, odds);
}

static void decide_by_softmax(struct vc_formula *f, const struct vc_expr **amounts)
{
	const struct vc_expr *top = predict_largest(f, f->sums);

	for (size_t c = 0; c < f->classes; c++)
		amounts[c] = vc_x_let(f, exponential(f, vc_x(f, f->sums[c], VC_X_SUB, top)));
	normalise(f, amounts);
}

/* A class that had no rows has no machine, and a score below the others and below 0. */
static void decide_by_largest(struct vc_formula *f)
{
	const struct vc_expr *least = extreme(f, f->sums, f->sum_count, false);
	const struct vc_expr *absent =
	        vc_x_with(f, smaller(f, least, vc_x_number(f, 0)), VC_X_SUB, 1);

	for (size_t c = 0; c < f->classes; c++)
		f->scores[c] = absent;
	for (size_t m = 0; m < f->sum_count; m++)
		f->scores[f->model->machines[m].positive] = f->sums[m];
	for (size_t c = 0; c < f->classes; c++)
		f->scores[c] = vc_x_let(f, f->scores[c]);
	predict_largest(f, f->scores);
}

enum vote_tally { TALLY_VOTES, TALLY_VALUES, TALLY_ODDS };

/* Over the machines that a class takes part in: its votes, their values as it sees them, or the
 * odds against it. */
static const struct vc_expr *tally(struct vc_formula *f, size_t class, enum vote_tally what)
{
	const struct vc_expr **terms = vc_x_list(f, f->classes);
	size_t count = 0;

	for (size_t m = 0; terms && m < f->sum_count && count < f->classes; m++) {
		const bool positive = f->model->machines[m].positive == class;
		const struct vc_expr *sum = f->sums[m];

		if (!positive && f->model->machines[m].negative != class)
			continue;
		if (what == TALLY_ODDS)
			sum = calibrated_odds(f, m);
		if (what == TALLY_VOTES)
			terms[count++] = vc_x_either(f, vc_x_with(f, sum, VC_X_ABOVE, 0), positive,
			                             !positive);
		else if (what == TALLY_VALUES)
			terms[count++] = positive ? sum : negated(f, sum);
		else
			terms[count++] = exponential(f, positive ? negated(f, sum) : sum);
	}
	return vc_x_sum(f, terms, count);
}

/* The winner and the classes above it share their mean. Each pass sheds a class or is the last. */
static void pool_with_winner(struct vc_formula *f)
{
	const struct vc_expr *level = f->scores[0], *zero = vc_x_number(f, 0);

	for (size_t c = 1; c < f->classes; c++)
		level = vc_x_if(f, wins(f, c), f->scores[c], level);
	const struct vc_expr *own = level = vc_x_let(f, level);

	for (size_t pass = 1; pass < f->classes; pass++) {
		const struct vc_expr **shares = vc_x_list(f, f->classes + 1);
		const struct vc_expr **ones = vc_x_list(f, f->classes + 1);

		if (!shares || !ones)
			return;
		for (size_t c = 0; c < f->classes; c++) {
			const struct vc_expr *above = vc_x(f, f->scores[c], VC_X_ABOVE, level);

			shares[c] = vc_x_if(f, above, f->scores[c], zero);
			ones[c] = vc_x_either(f, above, 1, 0);
		}
		shares[f->classes] = own;
		ones[f->classes] = vc_x_number(f, 1);
		const struct vc_expr *total = vc_x_sum(f, shares, f->classes + 1);
		const struct vc_expr *mean =
		        vc_x(f, total, VC_X_DIV, vc_x_sum(f, ones, f->classes + 1));

		level = vc_x_let(f, larger(f, mean, level));
	}
	for (size_t c = 0; c < f->classes; c++)
		f->scores[c] =
		        vc_x_let(f, vc_x_if(f, wins(f, c), level, smaller(f, f->scores[c], level)));
}

static void decide_by_vote(struct vc_formula *f, const struct vc_expr **amounts)
{
	const bool calibrated = f->model->calibrated && f->sum_count;

	for (size_t c = 0; c < f->classes; c++)
		amounts[c] = tally(f, c, TALLY_VOTES);
	predict_largest(f, amounts);
	for (size_t c = 0; c < f->classes; c++) {
		const struct vc_expr *sum = tally(f, c, calibrated ? TALLY_ODDS : TALLY_VALUES);

		if (calibrated) {
			const struct vc_expr *share = one_over_one_plus(f, sum);

			amounts[c] = vc_x_let(
			        f, vc_x_if(f, vc_x_with(f, sum, VC_X_ABOVE, 0), share, sum));
			continue;
		}
		const struct vc_expr *size =
		        vc_x_with(f, vc_x(f, sum, VC_X_ABS, NULL), VC_X_ADD, 1);
		const struct vc_expr *nudge =
		        vc_x_with(f, vc_x(f, sum, VC_X_DIV, size), VC_X_DIV, 5);
		const struct vc_expr *score = vc_x(f, vc_x(f, amounts[c], VC_X_ADD, nudge),
		                                   VC_X_ADD, vc_x_either(f, wins(f, c), 0.5, 0));

		if (f->model->calibrated)
			score = vc_x_either(f, wins(f, c), 1, 0);
		f->scores[c] = vc_x_let(f, f->classes == 2 && !f->model->calibrated ? sum : score);
	}
	if (calibrated) {
		normalise(f, amounts);
		pool_with_winner(f);
	}
}

void vc_lower_decision(struct vc_formula *f)
{
	const enum vc_rule rule = f->model->rule;
	const struct vc_expr **amounts = vc_x_list(f, f->classes);
	const bool two = f->classes == 2 && f->sum_count == 1;

	if (!amounts)
		return;
	if (rule == VC_VALUE)
		f->predicted = f->sums[0];
	else if (rule == VC_LARGEST)
		decide_by_largest(f);
	else if (rule == VC_SOFTMAX && two)
		decide_between(f, 1, f->sums[0]);
	else if (rule == VC_SOFTMAX)
		decide_by_softmax(f, amounts);
	else if (two)
		decide_by_one_machine(f);
	else
		decide_by_vote(f, amounts);
}

void vc_lower_cut_and_cover(struct vc_formula *f)
{
	const struct vc_model *model = f->model;
	const double radius = model->cover.radius;

	if (model->cut.present) {
		const uint32_t positive = model->cut.positive;
		const struct vc_expr *below =
		        vc_x(f, vc_x_number(f, model->cut.at), VC_X_ABOVE, f->scores[positive]);

		f->predicted = vc_x_let(
		        f, vc_x_if(f, below, vc_x_class(f, !positive), vc_x_class(f, positive)));
	}
	if (model->cover.present && !f->classes) {
		f->low = vc_x_let(f, vc_x_with(f, f->predicted, VC_X_SUB, radius));
		f->high = vc_x_let(f, vc_x_with(f, f->predicted, VC_X_ADD, radius));
		offer_shortcut(f, f->high, vc_x_with(f, f->low, VC_X_ADD, 2 * radius));
		offer_shortcut(f, f->predicted, vc_x_with(f, f->low, VC_X_ADD, radius));
	} else if (model->cover.present) {
		const struct vc_expr *best = vc_model_has_probabilities(model)
		                                     ? vc_x_number(f, 1)
		                                     : extreme(f, f->scores, f->classes, true);

		f->members = vc_x_list(f, f->classes);
		for (size_t c = 0; f->members && c < f->classes; c++) {
			const struct vc_expr *near = vc_x_with(
			        f, vc_x(f, best, VC_X_SUB, f->scores[c]), VC_X_AT_MOST, radius);

			f->members[c] = vc_x_let(
			        f, vc_x_either(f, vc_x(f, wins(f, c), VC_X_OR, near), 1, 0));
		}
	}
}
