#include "bound/certify.h"
#include "base/number.h"
#include "base/sort.h"
#include "bound/explain.h"
#include <math.h>
#include <stdlib.h>

enum { BOUND_DIGITS = 10 };

struct hearing {
	struct vc_candidates *candidates;
	const struct vc_method *method;
	struct vc_facts *facts; /* one for each row, like the next three */
	struct vc_verdict *verdicts;
	double *keys;
	uint32_t *order;
	struct vc_stake *stakes; /* VC_STAKES_MAX for each row */
	struct vc_dict fresh;    /* pairings whose test rows are not their training rows */
	struct vc_buf key;
};

double vc_delta_for(double delta, const struct vc_facts *facts)
{
	if (delta != VC_DELTA_AUTO)
		return delta;
	return 1 / sqrt((isnan(facts->n) ? facts->test_n : facts->n) + 1);
}

static int store_text(struct vc_candidates *candidates, size_t row, const char *name,
                      const char *text, struct vc_err *err)
{
	size_t column;

	if (vc_candidates_column(candidates, &column, name, err) < 0)
		return -1;
	return vc_candidates_set(candidates, row, column, vc_span_of(text), err);
}

int vc_verdict_store(struct vc_candidates *candidates, size_t row, const struct vc_verdict *verdict,
                     double risk, struct vc_err *err)
{
	const char *status = verdict->flaws ? "heuristic" : "proven";
	const double bound = vc_round_digits(verdict->bound, BOUND_DIGITS, VC_UP);
	char bound_text[VC_PLAIN_SIZE], penalty_text[VC_PLAIN_SIZE];

	if (isnan(risk))
		risk = verdict->errors / verdict->n;
	vc_format_plain(bound_text, bound);
	vc_format_plain(penalty_text, vc_round_digits(bound - risk, BOUND_DIGITS, VC_NEAREST));
	if (store_text(candidates, row, "penalty", penalty_text, err) < 0 ||
	    store_text(candidates, row, "bound", bound_text, err) < 0 ||
	    store_text(candidates, row, "method", verdict->method ? verdict->method->name : "",
	               err) < 0)
		return -1;
	return store_text(candidates, row, "status", verdict->method ? status : "", err);
}

static int store_key(struct vc_candidates *candidates, size_t row, const char *key, double value,
                     struct vc_err *err)
{
	char text[VC_NUMBER_SIZE] = "";

	if (!isnan(value))
		vc_format_number(text, value);
	return vc_candidates_set_evidence(candidates, row, key, vc_span_of(text), err);
}

static int store(struct hearing *hearing, size_t row, struct vc_err *err)
{
	const struct vc_verdict *verdict = &hearing->verdicts[row];
	struct vc_candidates *candidates = hearing->candidates;

	if (vc_verdict_store(candidates, row, verdict, vc_facts_risk(&hearing->facts[row]), err) <
	            0 ||
	    store_key(candidates, row, "delta", verdict->method ? verdict->delta : NAN, err) < 0)
		return -1;
	return store_key(candidates, row, "shares", verdict->method ? verdict->shares : NAN, err);
}

static int compare_stakes(const void *left, const void *right)
{
	const struct vc_stake *a = left, *b = right;

	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	if (a->prior != b->prior)
		return vc_compare_doubles(&a->prior, &b->prior);
	if (a->n != b->n)
		return vc_compare_doubles(&a->n, &b->n);
	return vc_compare_doubles(&a->size, &b->size);
}

/* A floor on what the sorted stakes spend. Sizes tell classes apart only at one n, so a prior
 * counts as often as it has sizes at any one n. */
static double least_spent(const struct vc_stake *stakes, size_t count)
{
	size_t classes = 0, paid = 0;
	double sum = 0;

	for (size_t i = 0; i < count; i++) {
		const struct vc_stake *stake = &stakes[i], *last = &stakes[i > 0 ? i - 1 : 0];

		if (i == 0 || stake->kind != last->kind || stake->prior != last->prior)
			classes = 1, paid = 0;
		else if (stake->n != last->n)
			classes = 1;
		else
			classes += stake->size != last->size;
		if (classes > paid) {
			paid++;
			sum += stake->prior;
		}
	}
	return sum;
}

static void weigh_priors(struct vc_terms *terms, const struct hearing *hearing)
{
	size_t count = 0;

	for (size_t i = 0; i < hearing->candidates->n; i++) {
		terms->has_priors |= !isnan(hearing->facts[i].prior);
		count += vc_stakes(hearing->stakes + count, hearing->method, &hearing->facts[i]);
	}
	qsort(hearing->stakes, count, sizeof *hearing->stakes, compare_stakes);
	terms->overspent = least_spent(hearing->stakes, count) > 1 + 1e-12;
}

/* Rows share this if they may have had one training table and one test table. */
static struct vc_span pairing(struct hearing *hearing, size_t row)
{
	static const char *const of_tables[] = {"n", "baseline", "test_table"};
	struct vc_span text;

	vc_buf_clear(&hearing->key);
	for (size_t i = 0; i < VC_COUNT(of_tables); i++) {
		if (vc_candidates_field(&text, hearing->candidates, row, of_tables[i]))
			vc_buf_add(&hearing->key, text.text, text.length);
		vc_buf_char(&hearing->key, '\t');
	}
	return vc_span_of(vc_buf_string(&hearing->key));
}

/* One model with other results shows that the two tables of its pairing are not the same. */
static int find_fresh_pairings(struct hearing *hearing, struct vc_err *err)
{
	for (size_t i = 0; i < hearing->candidates->n; i++) {
		const struct vc_facts *facts = &hearing->facts[i];

		if (!isnan(facts->test_errors) &&
		    (facts->test_n != facts->n || facts->test_errors != facts->errors) &&
		    (vc_dict_add(&hearing->fresh, pairing(hearing, i)) == VC_NONE ||
		     hearing->key.failed))
			return vc_fail_memory(err);
	}
	return 0;
}

/* Could `upper` be the same rung as `lower`, or a later one, of one ladder? */
static bool follows(const struct hearing *hearing, size_t lower, size_t upper)
{
	const struct vc_facts *a = &hearing->facts[lower], *b = &hearing->facts[upper];
	const double low = hearing->verdicts[lower].size, high = hearing->verdicts[upper].size;

	return vc_span_compare(a->family, b->family) == 0 && a->n == b->n &&
	       (a->k == b->k ? low == high : low <= high);
}

/* Each ladder spends all of delta, so the rows that are otherwise proven must form just one. */
static int check_ladder(struct hearing *hearing, struct vc_err *err)
{
	const size_t n = hearing->candidates->n;
	size_t previous = n;
	bool nested = true;

	for (size_t i = 0; i < n; i++)
		hearing->keys[i] = hearing->facts[i].k;
	if (vc_sort_order(hearing->order, hearing->keys, n, err) < 0)
		return -1;
	for (size_t i = 0; i < n; i++) {
		const size_t row = hearing->order[i];

		if (!hearing->verdicts[row].method || hearing->verdicts[row].flaws)
			continue;
		nested = nested && (previous == n || follows(hearing, previous, row));
		previous = row;
	}
	for (size_t i = 0; i < n && !nested; i++)
		hearing->verdicts[i].flaws |= VC_FLAW_LADDER;
	return 0;
}

static int judge_rows(struct hearing *hearing, double delta, struct vc_err *err)
{
	const struct vc_candidates *candidates = hearing->candidates;
	struct vc_terms terms = {.shares = (double)candidates->n};

	for (size_t i = 0; i < candidates->n; i++)
		if (vc_facts_read(&hearing->facts[i], candidates, i, hearing->method->regress,
		                  err) < 0)
			return -1;
	weigh_priors(&terms, hearing);
	if (hearing->method->held_out && find_fresh_pairings(hearing, err) < 0)
		return -1;
	for (size_t i = 0; i < candidates->n; i++) {
		terms.on_training = hearing->method->held_out &&
		                    vc_dict_find(&hearing->fresh, pairing(hearing, i)) == VC_NONE;
		if (vc_buf_check(&hearing->key, err) < 0)
			return -1;
		terms.delta = vc_delta_for(delta, &hearing->facts[i]);
		hearing->verdicts[i] =
		        isnan(terms.delta) ? (struct vc_verdict){.bound = NAN}
		                           : vc_judge(hearing->method, &hearing->facts[i], &terms);
	}
	return hearing->method->ladder ? check_ladder(hearing, err) : 0;
}

static int sum_up(const struct hearing *hearing, bool explained, const struct vc_run *run,
                  struct vc_err *err)
{
	const struct vc_method *method = hearing->method;
	const size_t n = hearing->candidates->n;
	size_t missed = 0, proven = 0, least = n;

	for (size_t i = 0; i < n; i++) {
		const struct vc_verdict *verdict = &hearing->verdicts[i];

		missed += !verdict->method;
		proven += verdict->method && !verdict->flaws;
		if (verdict->method &&
		    (least == n || verdict->bound < hearing->verdicts[least].bound))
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
		        vc_first_reason(&hearing->verdicts[least], &hearing->facts[least]));
	return 0;
}

static int hear(struct hearing *hearing, double delta, struct vc_buf *explanation,
                const struct vc_run *run, struct vc_err *err)
{
	if (hearing->method->held_out &&
	    vc_candidates_join_runs(hearing->candidates, false, err) < 0)
		return -1;
	if (judge_rows(hearing, delta, err) < 0 || sum_up(hearing, explanation, run, err) < 0)
		return -1;
	for (size_t i = 0; i < hearing->candidates->n; i++) {
		if (store(hearing, i, err) < 0)
			return -1;
		if (explanation)
			vc_explain(explanation, hearing->candidates, i, hearing->method,
			           &hearing->verdicts[i], &hearing->facts[i]);
	}
	return explanation ? vc_buf_check(explanation, err) : 0;
}

int vc_certify(struct vc_candidates *candidates, const struct vc_method *method, double delta,
               struct vc_buf *explanation, const struct vc_run *run, struct vc_err *err)
{
	struct hearing hearing = {.candidates = candidates, .method = method};
	struct vc_arena arena = {0};

	VC_TAKE(&arena, hearing.facts, candidates->n);
	VC_TAKE(&arena, hearing.verdicts, candidates->n);
	VC_TAKE(&arena, hearing.keys, candidates->n);
	VC_TAKE(&arena, hearing.order, candidates->n);
	VC_TAKE(&arena, hearing.stakes, VC_STAKES_MAX * candidates->n);
	const int result =
	        arena.failed ? vc_fail_memory(err) : hear(&hearing, delta, explanation, run, err);

	vc_dict_free(&hearing.fresh);
	vc_buf_free(&hearing.key);
	vc_arena_free(&arena);
	return result;
}
