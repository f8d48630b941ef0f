#include "bound/certify.h"
#include "base/number.h"
#include "base/sort.h"
#include "bound/bound_text.h"
#include "candidates/scored.h"
#include "theory/claim.h"
#include <math.h>
#include <stdlib.h>

enum { BOUND_DIGITS = 10 };

struct bound_run {
	struct vc_candidates *candidates;
	const struct vc_certification *asked;
	struct vc_facts *facts; /* one for each row, like the next three */
	struct vc_bound_result *results;
	double *keys;
	uint32_t *order;
	struct vc_delta_share *shares; /* VC_DELTA_SHARES_MAX for each row */
};

double vc_delta_for(double delta, const struct vc_facts *facts)
{
	if (delta != VC_DELTA_AUTO)
		return delta;
	return 1 / sqrt((isnan(facts->n) ? facts->test_n : facts->n) + fmax(0, facts->held_n) + 1);
}

int vc_bound_store(struct vc_candidates *candidates, size_t row,
                   const struct vc_bound_result *result, double risk, struct vc_err *err)
{
	const char *status = result->flaws ? "heuristic" : "proven";
	const double bound = vc_round_digits(result->bound, BOUND_DIGITS, VC_UP);
	char bound_text[VC_PLAIN_SIZE], penalty_text[VC_PLAIN_SIZE];

	if (isnan(risk))
		risk = result->errors / result->n;
	vc_format_plain(bound_text, bound);
	vc_format_plain(penalty_text, vc_round_digits(bound - risk, BOUND_DIGITS, VC_NEAREST));
	const char *const cells[] = {penalty_text, bound_text,
	                             result->method ? result->method->name : "",
	                             result->method ? status : ""};

	for (size_t i = 0, column; i < VC_COUNT(cells); i++) {
		if (vc_candidates_column(candidates, &column, vc_fields[VC_COL_PENALTY + i].name,
		                         err) < 0)
			return -1;
		if (vc_candidates_set(candidates, row, column, vc_span_of(cells[i]), err) < 0)
			return -1;
	}
	return 0;
}

static int store_key(struct vc_candidates *candidates, size_t row, const char *key, double value,
                     struct vc_err *err)
{
	char text[VC_NUMBER_SIZE] = "";

	if (!isnan(value))
		vc_format_number(text, value);
	return vc_candidates_set_evidence(candidates, row, key, vc_span_of(text), err);
}

/* Nothing in such a row lets its limits be worked out again. */
static bool is_kept(const struct bound_run *work, size_t row)
{
	return work->facts[row].decided && isnan(work->facts[row].held_errors) &&
	       work->asked->method == vc_methods;
}

static int store(struct bound_run *work, size_t row, struct vc_err *err)
{
	const struct vc_bound_result *result = &work->results[row];
	struct vc_candidates *candidates = work->candidates;

	if (vc_bound_store(candidates, row, result, vc_facts_risk(&work->facts[row]), err) < 0)
		return -1;
	if (store_key(candidates, row, "delta", result->method ? result->delta : NAN, err) < 0)
		return -1;
	if (vc_candidates_set_test_doubts(candidates, row, result->doubts, err) < 0)
		return -1;
	return store_key(candidates, row, "shares", result->method ? result->shares : NAN, err);
}

static int compare_shares(const void *left, const void *right)
{
	const struct vc_delta_share *a = left, *b = right;

	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	if (a->prior != b->prior)
		return vc_compare_doubles(&a->prior, &b->prior);
	if (a->n != b->n)
		return vc_compare_doubles(&a->n, &b->n);
	return vc_compare_doubles(&a->size, &b->size);
}

/* A floor on what the sorted shares spend. Sizes tell classes apart only at one n, so a prior
 * counts as often as it has sizes at any one n. */
static double least_spent(const struct vc_delta_share *shares, size_t count)
{
	size_t classes = 0, paid = 0;
	double sum = 0;

	for (size_t i = 0; i < count; i++) {
		const struct vc_delta_share *share = &shares[i], *last = &shares[i > 0 ? i - 1 : 0];

		if (i == 0 || share->kind != last->kind || share->prior != last->prior)
			classes = 1, paid = 0;
		else if (share->n != last->n)
			classes = 1;
		else
			classes += share->size != last->size;
		if (classes > paid) {
			paid++;
			sum += share->prior;
		}
	}
	return sum;
}

static void weigh_priors(struct vc_terms *terms, const struct bound_run *work)
{
	size_t count = 0;

	for (size_t i = 0; i < work->candidates->n; i++) {
		terms->has_priors |= !isnan(work->facts[i].prior);
		count +=
		        vc_delta_shares(work->shares + count, work->asked->method, &work->facts[i]);
	}
	qsort(work->shares, count, sizeof *work->shares, compare_shares);
	terms->overspent = least_spent(work->shares, count) > 1 + 1e-12;
}

/* Could `upper` be the same rung as `lower`, or a later one, of one ladder? */
static bool follows(const struct bound_run *work, size_t lower, size_t upper)
{
	const struct vc_facts *a = &work->facts[lower], *b = &work->facts[upper];
	const double low = work->results[lower].size, high = work->results[upper].size;

	return vc_span_compare(a->family, b->family) == 0 && a->n == b->n &&
	       (a->k == b->k ? low == high : low <= high);
}

/* Each ladder spends all of delta, so the rows that are otherwise proven must form just one. */
static int check_ladder(struct bound_run *work, struct vc_err *err)
{
	const size_t n = work->candidates->n;
	size_t previous = n;
	bool nested = true;

	for (size_t i = 0; i < n; i++)
		work->keys[i] = work->facts[i].k;
	if (vc_sort_order(work->order, work->keys, n, err) < 0)
		return -1;
	for (size_t i = 0; i < n; i++) {
		const size_t row = work->order[i];

		if (!work->results[row].method || work->results[row].flaws)
			continue;
		nested = nested && (previous == n || follows(work, previous, row));
		previous = row;
	}
	for (size_t i = 0; i < n && !nested; i++)
		work->results[i].flaws |= VC_FLAW_LADDER;
	return 0;
}

static int bound_row(struct bound_run *work, size_t row, struct vc_terms terms, struct vc_err *err)
{
	const struct vc_facts *const facts = &work->facts[row];
	struct vc_bound_result *const result = &work->results[row];
	char delta[VC_NUMBER_SIZE];

	terms.delta = vc_delta_for(work->asked->delta, facts);
	if (facts->decided && facts->delta > terms.delta) {
		vc_format_number(delta, facts->delta);
		vc_err_set(err, VC_EDATA,
		           "the limits of this cut or cover hold only at a delta of %s; give bound "
		           "that --delta, or model-cut or model-cover this one",
		           delta);
		return vc_candidates_blame(work->candidates, row, err);
	}
	*result = isnan(terms.delta) || is_kept(work, row)
	                  ? (struct vc_bound_result){.bound = NAN}
	                  : vc_apply_method(work->asked->method, facts, &terms);
	/* A bound by groups is not on the error per row, which is what a test table counts. */
	if (result->method && !result->flaws && !result->by_group &&
	    vc_refutes(facts->test_errors, facts->test_n, result->bound)) {
		result->flaws |= VC_FLAW_DOUBTED;
		result->doubts |= VC_WHY_REFUTED;
	}
	return 0;
}

static int bound_rows(struct bound_run *work, struct vc_err *err)
{
	struct vc_candidates *const candidates = work->candidates;
	const struct vc_method *const method = work->asked->method;
	struct vc_terms terms = {.shares = (double)candidates->n, .once = work->asked->once};

	if (method->tests && vc_candidates_count_twins(candidates, err) < 0)
		return -1;
	for (size_t i = 0; i < candidates->n; i++)
		if (vc_facts_read(&work->facts[i], candidates, i, method->regress, err) < 0)
			return -1;
	weigh_priors(&terms, work);
	for (size_t i = 0; i < candidates->n; i++)
		if (bound_row(work, i, terms, err) < 0)
			return -1;
	return method->ladder ? check_ladder(work, err) : 0;
}

static int sum_up(const struct bound_run *work, const struct vc_run *run, struct vc_err *err)
{
	const struct vc_method *method = work->asked->method;
	const size_t n = work->candidates->n;
	size_t missed = 0, proven = 0, least = n, lacking = 0;
	unsigned shown = 0;
	bool unused_test = false;

	for (size_t i = 0; i < n; i++) {
		const struct vc_bound_result *result = &work->results[i];

		if (!result->method && !is_kept(work, i) && missed++ == 0)
			lacking = i;
		proven += is_kept(work, i) || (result->method && !result->flaws);
		shown |= result->doubts & VC_WHY_OF_TEST;
		unused_test |= method == vc_methods && vc_has_unused_test(&work->facts[i]);
		if (result->method && (least == n || result->bound < work->results[least].bound))
			least = i;
	}
	const char *advice = "";

	if (unused_test)
		advice = "; --method binomial uses test results";
	else if (missed > 0 && work->facts[lacking].has_model && !method->tests)
		advice = "; for any model, start the pipeline with data-hold";
	if (missed == n && method == vc_methods && !unused_test && work->facts[lacking].has_model)
		return vc_fail(
		        err, VC_EDATA,
		        "start the pipeline with data-hold: these models can be bounded only "
		        "by their errors on held rows, which they did not learn from");
	if (missed == n)
		return vc_fail(err, VC_EDATA, "no row has what method %s needs: %s%s", method->name,
		               method->inputs, advice);
	if (work->asked->explanation)
		return 0;
	if (missed > 0)
		vc_tell(run, VC_WARNING, "%zu of %zu rows get NA; method %s needs %s%s", missed, n,
		        method->name, method->inputs, advice);
	vc_tell_doubts(run, shown);
	if (proven == 0 && !shown)
		vc_tell(run, VC_NOTE, "no bound is proven: %s; see --explain",
		        vc_first_reason(&work->results[least]));
	if (unused_test && !shown)
		vc_tell(run, VC_NOTE,
		        "the test results play no part in these bounds; --method binomial would "
		        "use them");
	return 0;
}

static int certify(struct bound_run *work, const struct vc_run *run, struct vc_err *err)
{
	struct vc_buf *const explanation = work->asked->explanation;

	if (bound_rows(work, err) < 0)
		return -1;
	if (sum_up(work, run, err) < 0)
		return -1;
	for (size_t i = 0; i < work->candidates->n; i++) {
		if (!is_kept(work, i) && store(work, i, err) < 0)
			return -1;
		if (explanation)
			vc_explain_bound(explanation, work->candidates, i, work->asked->method,
			                 &work->results[i], &work->facts[i]);
	}
	return explanation ? vc_buf_check(explanation, err) : 0;
}

int vc_certify_as(struct vc_candidates *candidates, const struct vc_certification *asked,
                  const struct vc_run *run, struct vc_err *err)
{
	struct bound_run work = {.candidates = candidates, .asked = asked};
	struct vc_arena arena = {0};

	VC_TAKE(&arena, work.facts, candidates->n);
	VC_TAKE(&arena, work.results, candidates->n);
	VC_TAKE(&arena, work.keys, candidates->n);
	VC_TAKE(&arena, work.order, candidates->n);
	VC_TAKE(&arena, work.shares, VC_DELTA_SHARES_MAX * candidates->n);
	const int status = arena.failed ? vc_fail_memory(err) : certify(&work, run, err);

	vc_arena_free(&arena);
	return status;
}
