#include "bound/certify.h"
#include "base/number.h"
#include "base/sort.h"
#include "bound/bound_text.h"
#include <math.h>
#include <stdlib.h>

enum { BOUND_DIGITS = 10 };

struct bound_run {
	struct vc_candidates *candidates;
	const struct vc_method *method;
	struct vc_facts *facts; /* one for each row, like the next three */
	struct vc_bound_result *results;
	double *keys;
	uint32_t *order;
	struct vc_delta_share *shares; /* VC_DELTA_SHARES_MAX for each row */
	struct vc_dict fresh;          /* pairings whose test rows are not their training rows */
	struct vc_buf key;
};

double vc_delta_for(double delta, const struct vc_facts *facts)
{
	if (delta != VC_DELTA_AUTO)
		return delta;
	return 1 / sqrt((isnan(facts->n) ? facts->test_n : facts->n) + 1);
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

static int store(struct bound_run *work, size_t row, struct vc_err *err)
{
	const struct vc_bound_result *result = &work->results[row];
	struct vc_candidates *candidates = work->candidates;

	if (vc_bound_store(candidates, row, result, vc_facts_risk(&work->facts[row]), err) < 0)
		return -1;
	if (store_key(candidates, row, "delta", result->method ? result->delta : NAN, err) < 0)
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
		count += vc_delta_shares(work->shares + count, work->method, &work->facts[i]);
	}
	qsort(work->shares, count, sizeof *work->shares, compare_shares);
	terms->overspent = least_spent(work->shares, count) > 1 + 1e-12;
}

/* Rows share this if they may have had one training table and one test table. */
static struct vc_span pairing(struct bound_run *work, size_t row)
{
	static const char *const of_tables[] = {"n", "baseline", "test_table"};
	struct vc_span text;

	vc_buf_clear(&work->key);
	for (size_t i = 0; i < VC_COUNT(of_tables); i++) {
		if (vc_candidates_field(&text, work->candidates, row, of_tables[i]))
			vc_buf_add(&work->key, text.text, text.length);
		vc_buf_char(&work->key, '\t');
	}
	return vc_span_of(vc_buf_string(&work->key));
}

/* One model with other results shows that the two tables of its pairing are not the same. */
static int find_fresh_pairings(struct bound_run *work, struct vc_err *err)
{
	for (size_t i = 0; i < work->candidates->n; i++) {
		const struct vc_facts *facts = &work->facts[i];

		if (!isnan(facts->test_errors) &&
		    (facts->test_n != facts->n || facts->test_errors != facts->errors) &&
		    (vc_dict_add(&work->fresh, pairing(work, i)) == VC_NONE || work->key.failed))
			return vc_fail_memory(err);
	}
	return 0;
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

static int bound_rows(struct bound_run *work, double delta, struct vc_err *err)
{
	const struct vc_candidates *candidates = work->candidates;
	struct vc_terms terms = {.shares = (double)candidates->n};

	for (size_t i = 0; i < candidates->n; i++)
		if (vc_facts_read(&work->facts[i], candidates, i, work->method->regress, err) < 0)
			return -1;
	weigh_priors(&terms, work);
	if (work->method->held_out && find_fresh_pairings(work, err) < 0)
		return -1;
	for (size_t i = 0; i < candidates->n; i++) {
		terms.on_training = work->method->held_out &&
		                    vc_dict_find(&work->fresh, pairing(work, i)) == VC_NONE;
		if (vc_buf_check(&work->key, err) < 0)
			return -1;
		terms.delta = vc_delta_for(delta, &work->facts[i]);
		work->results[i] = isnan(terms.delta)
		                           ? (struct vc_bound_result){.bound = NAN}
		                           : vc_apply_method(work->method, &work->facts[i], &terms);
	}
	return work->method->ladder ? check_ladder(work, err) : 0;
}

static int sum_up(const struct bound_run *work, bool explained, const struct vc_run *run,
                  struct vc_err *err)
{
	const struct vc_method *method = work->method;
	const size_t n = work->candidates->n;
	size_t missed = 0, proven = 0, least = n;

	for (size_t i = 0; i < n; i++) {
		const struct vc_bound_result *result = &work->results[i];

		missed += !result->method;
		proven += result->method && !result->flaws;
		if (result->method && (least == n || result->bound < work->results[least].bound))
			least = i;
	}
	if (missed == n)
		return vc_fail(err, VC_EDATA, "no row has what method %s needs: %s", method->name,
		               method->inputs);
	if (explained)
		return 0;
	if (missed > 0)
		vc_tell(run, VC_WARNING, "%zu of %zu rows get NA; method %s needs %s", missed, n,
		        method->name, method->inputs);
	if (proven == 0)
		vc_tell(run, VC_NOTE, "no bound is proven: %s; see --explain",
		        vc_first_reason(&work->results[least], &work->facts[least]));
	return 0;
}

static int certify(struct bound_run *work, double delta, struct vc_buf *explanation,
                   const struct vc_run *run, struct vc_err *err)
{
	if (work->method->held_out && vc_candidates_join_runs(work->candidates, false, err) < 0)
		return -1;
	if (bound_rows(work, delta, err) < 0)
		return -1;
	if (sum_up(work, explanation, run, err) < 0)
		return -1;
	for (size_t i = 0; i < work->candidates->n; i++) {
		if (store(work, i, err) < 0)
			return -1;
		if (explanation)
			vc_explain(explanation, work->candidates, i, work->method,
			           &work->results[i], &work->facts[i]);
	}
	return explanation ? vc_buf_check(explanation, err) : 0;
}

int vc_certify(struct vc_candidates *candidates, const struct vc_method *method, double delta,
               struct vc_buf *explanation, const struct vc_run *run, struct vc_err *err)
{
	struct bound_run work = {.candidates = candidates, .method = method};
	struct vc_arena arena = {0};

	VC_TAKE(&arena, work.facts, candidates->n);
	VC_TAKE(&arena, work.results, candidates->n);
	VC_TAKE(&arena, work.keys, candidates->n);
	VC_TAKE(&arena, work.order, candidates->n);
	VC_TAKE(&arena, work.shares, VC_DELTA_SHARES_MAX * candidates->n);
	const int status =
	        arena.failed ? vc_fail_memory(err) : certify(&work, delta, explanation, run, err);

	vc_dict_free(&work.fresh);
	vc_buf_free(&work.key);
	vc_arena_free(&arena);
	return status;
}
