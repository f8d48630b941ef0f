/* At a threshold that is fixed before the rows are seen, recall, precision and false alarms are
 * each binomial, so a grid of thresholds is paid for by the union bound. Recall and false alarms
 * move one way with the threshold. Testing thresholds in order then fails only if the first false
 * one passes, so a target of theirs costs one test (Tong, Feng and Li 2018; Angelopoulos, Bates,
 * Candes, Jordan and Lei 2021). */
#include "score/decide/thresholds.h"
#include "base/number.h"
#include "theory/claim.h"
#include "theory/pipeline.h"
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A short number well inside the gap. NaN if the two are so near that another program's rounding
 * could put a score on the wrong side. */
static double inside(double low, double high)
{
	const double quarter = high / 4 - low / 4;

	if (!(quarter > 1e-11 * fmax(fabs(low), fabs(high)) + 1e-300))
		return NAN;
	return vc_number_between(low + quarter, high - quarter);
}

static void add(struct vc_thresholds *out, double at)
{
	if (isfinite(at))
		out->items[out->count++].at = at;
}

static void add_gap_below(struct vc_thresholds *out, const struct vc_score_steps *steps, size_t s)
{
	add(out, inside(steps->items[s + 1].score, steps->items[s].score));
}

/* The shares of the rows above the thresholds follow a squared sine. */
static void add_quantiles(struct vc_thresholds *out, const struct vc_score_steps *steps,
                          size_t count)
{
	const double n = steps->items[steps->count].rows;

	for (size_t i = 0, s = 1; i < count; i++) {
		const double depth = n * pow(sin(M_PI / 2 * ((double)i + 0.5) / (double)count), 2);

		while (s + 1 < steps->count &&
		       steps->items[s].rows + steps->items[s + 1].rows < 2 * depth)
			s++;
		add_gap_below(out, steps, s);
	}
}

/* A model that fits its training rows closely leaves a gap among their scores, where the scores of
 * new rows fall. Even steps reach into it; for probabilities they are steps of the log odds. */
static void add_even_steps(struct vc_thresholds *out, const struct vc_score_steps *steps,
                           size_t count, bool probabilities)
{
	double ends[] = {steps->items[steps->count].score, steps->items[1].score};

	for (size_t e = 0; probabilities && e < 2; e++)
		ends[e] = fmax(-12, fmin(12, log(ends[e] / fmax(1 - ends[e], 0))));
	for (size_t i = 0, s = steps->count; i < count; i++) {
		double edges[2];

		for (size_t e = 0; e < 2; e++) {
			const double t = (double)(i + e) / (double)count,
			             value = ends[0] * (1 - t) + ends[1] * t;

			edges[e] = probabilities ? 1 / (1 + exp(-value)) : value;
		}
		while (s > 1 && steps->items[s].score <= edges[0])
			s--;
		if (steps->items[s].score >= edges[1]) /* no training score lies in this step */
			add(out, inside(edges[0], edges[1]));
	}
}

static int by_threshold(const void *a, const void *b)
{
	const struct vc_threshold *left = a, *right = b;

	return (left->at > right->at) - (left->at < right->at);
}

int vc_thresholds_make(struct vc_thresholds *out, const struct vc_score_steps *steps, size_t most,
                       bool probabilities, struct vc_err *err)
{
	const double low = steps->items[steps->count].score, high = steps->items[1].score;
	const double margin = fmax(high / 2 - low / 2, fmax(1, fmax(fabs(low), fabs(high)) / 1024));
	/* Where training rows share their scores, as in a tree, new rows will have the same ones.
	 */
	const bool tied = steps->items[steps->count].rows >= 4 * (double)steps->count;
	const bool every_gap = steps->count < most && (tied || most > VC_THRESHOLDS_MAX);
	size_t kept = 0;

	if (!VC_NEW(out->items, every_gap ? steps->count + 1 : most))
		return vc_fail_memory(err);
	add(out, probabilities ? 0 : fmax(inside(low - 8 * margin, low), -DBL_MAX));
	add(out, probabilities ? 2 : fmin(inside(high, high + 8 * margin), DBL_MAX));
	for (size_t s = 1; every_gap && s < steps->count; s++)
		add_gap_below(out, steps, s);
	if (!every_gap && steps->count > 1) {
		add_quantiles(out, steps, most * 3 / 4);
		add_even_steps(out, steps, most - out->count, probabilities);
	}
	qsort(out->items, out->count, sizeof *out->items, by_threshold);
	for (size_t i = 0; i < out->count; i++)
		if (i == 0 || out->items[i].at != out->items[kept - 1].at)
			out->items[kept++] = out->items[i];
	out->count = kept;
	return 0;
}

void vc_thresholds_count(struct vc_thresholds *thresholds, const struct vc_score_steps *steps)
{
	size_t s = steps->count;

	thresholds->rows = steps->items[s].rows;
	thresholds->positives = steps->items[s].positives;
	for (size_t i = 0; i < thresholds->count; i++) {
		while (steps->items[s].score < thresholds->items[i].at)
			s--;
		thresholds->items[i].flagged = steps->items[s].rows;
		thresholds->items[i].caught = steps->items[s].positives;
	}
}

struct cut_search {
	const struct vc_thresholds *list;
	struct vc_goal goal;
	struct vc_allowance allowance;
	double log_delta; /* of one claim at one threshold */
};

static struct vc_claim claim_at(const struct vc_thresholds *list, size_t i, enum vc_aim aim)
{
	const struct vc_threshold *t = &list->items[i];

	if (aim == VC_AIM_RECALL)
		return vc_claim_of(VC_METRIC_RECALL, t->caught, list->positives);
	if (aim == VC_AIM_PRECISION)
		return vc_claim_of(VC_METRIC_PRECISION, t->caught, t->flagged);
	return vc_claim_of(VC_METRIC_ALARMS, t->flagged - t->caught, list->rows - list->positives);
}

static double target_log_delta(const struct cut_search *search, struct vc_goal goal)
{
	if (goal.aim == VC_AIM_PRECISION)
		return search->log_delta;
	return fmax(search->log_delta, vc_goal_log_delta(goal, search->allowance));
}

static bool reaches(struct vc_claim claim, struct vc_goal goal, double log_delta)
{
	const bool ceiling = claim.side == VC_AT_MOST;
	const double good = ceiling ? claim.trials - claim.count : claim.count;

	if (good < vc_average_rank(ceiling ? 1 - goal.value : goal.value,
	                           goal.on_average ? claim.trials : claim.trials - 1))
		return false;
	if (goal.on_average)
		return true;
	const double limit = vc_claim_limit(claim, log_delta);

	return ceiling ? limit <= goal.value : limit >= goal.value;
}

static bool passes(const struct cut_search *search, size_t i, struct vc_goal goal)
{
	return reaches(claim_at(search->list, i, goal.aim), goal, target_log_delta(search, goal));
}

/* The last threshold that passes, going from the safe end; or SIZE_MAX. */
static size_t search_in_order(const struct cut_search *search)
{
	const size_t count = search->list->count;
	const bool upward = search->goal.aim == VC_AIM_RECALL;
	size_t passing = 0;

	for (size_t most = count; passing < most;) {
		const size_t middle = passing + (most - passing) / 2;

		if (passes(search, upward ? middle : count - 1 - middle, search->goal))
			passing = middle + 1;
		else
			most = middle;
	}
	return !passing ? SIZE_MAX : upward ? passing - 1 : count - passing;
}

/* The threshold that catches most, and of those the highest. */
static size_t search_precision(const struct cut_search *search)
{
	const struct vc_thresholds *list = search->list;

	for (size_t i = 0; i < list->count; i++)
		if ((i + 1 == list->count || list->items[i + 1].caught < list->items[i].caught) &&
		    passes(search, i, search->goal))
			return i;
	return SIZE_MAX;
}

static size_t search_least(const struct vc_thresholds *list, struct vc_goal goal)
{
	size_t best = 0;
	double least = INFINITY;

	for (size_t i = 0; i < list->count; i++) {
		const struct vc_threshold *t = &list->items[i];
		const double loss = goal.aim == VC_AIM_COST
		                            ? goal.value * (list->positives - t->caught) +
		                                      (t->flagged - t->caught)
		                    : t->flagged > 0 ? fabs(t->flagged - goal.value * list->rows)
		                                     : INFINITY;

		if (loss <= least) {
			least = loss;
			best = i;
		}
	}
	return best;
}

static const char *verb_of(struct vc_goal goal)
{
	return goal.on_average ? "promise" : "prove";
}

/* The best target of three decimals that would pass, or 0. */
static double best_target(const struct cut_search *search, size_t i)
{
	struct vc_goal goal = search->goal;

	for (int k = 999; k > 0; k--) {
		goal.value = (goal.aim == VC_AIM_ALARMS ? 1000 - k : k) / 1000.0;
		if (passes(search, i, goal))
			return k / 1000.0;
	}
	return 0;
}

static int refuse_monotone(struct vc_cut_choice *out, const struct cut_search *search,
                           struct vc_err *err)
{
	const struct vc_goal goal = search->goal;
	const bool recall = goal.aim == VC_AIM_RECALL;
	const size_t safest = recall ? 0 : search->list->count - 1;
	const double trials = claim_at(search->list, safest, goal.aim).trials;
	const double needed =
	        fmax(trials + 1, vc_trials_needed(recall ? goal.value : 1 - goal.value,
	                                          goal.on_average, target_log_delta(search, goal)));
	const char *kind = recall ? "positive" : "negative";

	out->best = best_target(search, safest);
	return vc_fail(
	        err, VC_EDATA,
	        "%.0f %s rows cannot %s %s of %.15g: the best that they can is %.3g, and that "
	        "target needs at least %.0f such rows, among about %.0f; ask for less, %sor use "
	        "more rows",
	        trials, kind, verb_of(goal), recall ? "a recall" : "a share of false alarms",
	        goal.value, recall ? out->best : 1 - out->best, needed,
	        ceil(needed * search->list->rows / trials),
	        goal.on_average ? "" : "add --on-average, ");
}

/* By what factor the rows must grow for threshold i to pass at the same precision. */
static double growth_needed(const struct cut_search *search, size_t i)
{
	const struct vc_threshold *t = &search->list->items[i];

	for (int step = 1; t->caught > search->goal.value * t->flagged && step < 200; step++) {
		const double factor = pow(1.1, step);

		if (reaches(vc_claim_of(VC_METRIC_PRECISION, floor(t->caught * factor),
		                        floor(t->flagged * factor)),
		            search->goal, search->log_delta))
			return factor;
	}
	return INFINITY;
}

static int refuse_precision(struct vc_cut_choice *out, const struct cut_search *search,
                            struct vc_err *err)
{
	const struct vc_thresholds *list = search->list;
	double factor = INFINITY;
	char needs[160];

	for (size_t i = 0; i < list->count; i += 1 + (list->count - i) / VC_THRESHOLDS_MAX) {
		const struct vc_claim claim = claim_at(list, i, VC_AIM_PRECISION);
		const double reached = search->goal.on_average
		                               ? claim.count / (claim.trials + 1)
		                               : vc_claim_limit(claim, search->log_delta);

		out->best = fmax(out->best, floor(reached * 1000) / 1000);
		factor = fmin(factor, growth_needed(search, i));
	}
	if (isfinite(factor))
		snprintf(needs, sizeof needs, "about %.0f rows like these",
		         vc_round_digits(ceil(factor * list->rows), 2, VC_UP));
	else
		snprintf(needs, sizeof needs,
		         "a better model, which flags at least %.0f rows without a false alarm",
		         vc_trials_needed(search->goal.value, search->goal.on_average,
		                          search->log_delta));
	return vc_fail(err, VC_EDATA,
	               "%.0f rows cannot %s a precision of %.15g: the best that they can is %.3g, "
	               "and that "
	               "target needs %s; ask for less%s",
	               list->rows, verb_of(search->goal), search->goal.value, out->best, needs,
	               isfinite(factor) && !search->goal.on_average
	                       ? ", add --on-average, or use more rows"
	                       : "");
}

/* The limit on `aim` at threshold i. */
static double limit_at(const struct cut_search *search, size_t i, enum vc_aim aim)
{
	const struct vc_claim claim = claim_at(search->list, i, aim);
	const struct vc_goal goal = search->goal;

	if (search->allowance.once)
		return aim == goal.aim ? vc_claim_limit(claim, target_log_delta(search, goal))
		                       : NAN;
	const double limit = vc_claim_limit(claim, search->log_delta);

	if (aim != goal.aim || goal.on_average)
		return limit;
	return claim.side == VC_AT_MOST ? fmin(limit, goal.value) : fmax(limit, goal.value);
}

int vc_choose_cut(struct vc_cut_choice *out, const struct vc_thresholds *thresholds,
                  struct vc_goal goal, struct vc_allowance allowance, struct vc_err *err)
{
	const bool monotone = goal.aim == VC_AIM_RECALL || goal.aim == VC_AIM_ALARMS;
	const double bits = vc_round_bits(goal.aim == VC_AIM_AT ? vc_threshold_bits(goal.value)
	                                                        : vc_grid_bits(thresholds->count));
	const struct cut_search search = {thresholds, goal, allowance,
	                                  allowance.log_delta - log(2) * (bits + VC_CLAIM_BITS)};
	const size_t i = monotone                       ? search_in_order(&search)
	                 : goal.aim == VC_AIM_PRECISION ? search_precision(&search)
	                                                : search_least(thresholds, goal);

	*out = (struct vc_cut_choice){.bits = bits, .nominal = allowance.once && !monotone};
	if (i == SIZE_MAX)
		return monotone ? refuse_monotone(out, &search, err)
		                : refuse_precision(out, &search, err);
	out->threshold = thresholds->items[i];
	out->recall_floor = limit_at(&search, i, VC_AIM_RECALL);
	out->precision_floor = limit_at(&search, i, VC_AIM_PRECISION);
	out->alarm_ceiling = limit_at(&search, i, VC_AIM_ALARMS);
	return 0;
}

static bool covers(size_t rank, size_t m, struct vc_goal goal, struct vc_allowance allowance)
{
	return reaches(vc_claim_of(VC_METRIC_COVERAGE, (double)rank, (double)m), goal,
	               vc_goal_log_delta(goal, allowance));
}

int vc_choose_cover(struct vc_cover_choice *out, size_t m, struct vc_goal goal,
                    struct vc_allowance allowance, struct vc_err *err)
{
	const double log_delta = vc_goal_log_delta(goal, allowance);
	struct vc_goal less = goal;

	*out = (struct vc_cover_choice){.rank = 1};
	for (size_t most = m + 1; out->rank < most;) {
		const size_t middle = out->rank + (most - out->rank) / 2;

		if (covers(middle, m, goal, allowance))
			most = middle;
		else
			out->rank = middle + 1;
	}
	/* The rank depends on m and the goal alone, so its own limit needs no further payment. */
	if (out->rank <= m) {
		out->floor = vc_claim_limit(
		        vc_claim_of(VC_METRIC_COVERAGE, (double)out->rank, (double)m), log_delta);
		return 0;
	}
	for (int k = 999; k > 0 && out->best == 0; k--) {
		less.value = k / 1000.0;
		out->best = covers(m, m, less, allowance) ? less.value : 0;
	}
	return vc_fail(
	        err, VC_EDATA,
	        "%zu rows are too few to %s a coverage of %.15g with finite limits: the best that "
	        "they can is %.3g, and that target needs at least %.0f rows; ask for less, %sor "
	        "use more rows",
	        m, verb_of(goal), goal.value, out->best,
	        fmax((double)m + 1, vc_trials_needed(goal.value, goal.on_average, log_delta)),
	        goal.on_average ? "" : "add --on-average, ");
}
