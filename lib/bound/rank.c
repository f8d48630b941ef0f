#include "bound/rank.h"
#include "base/number.h"
#include "bound/facts.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct entry {
	size_t row;
	uint32_t group;
	bool proven;
	double value, risk, k; /* less is better in each */
	struct vc_span params;
	struct vc_candidates_row cells; /* set just before the rows are moved */
};

/* What is found while the groups are checked, for one warning of each kind. */
struct misgivings {
	size_t useless; /* groups whose winner is no better than guessing */
	double bound, baseline;
	const char *mixed; /* a field in which rows of one data table would agree */
	bool mixed_runs;
};

struct contest {
	struct vc_candidates *candidates;
	const struct vc_selection *selection;
	const char *by;
	bool by_bound;
	struct entry *entries;
	size_t count;
	struct vc_dict groups;
	struct vc_buf key;
	struct misgivings misgivings;
};

/* NA comes last. */
static int compare_numbers(double a, double b)
{
	if (isnan(a) || isnan(b))
		return !isnan(b) - !isnan(a);
	return (a > b) - (a < b);
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;
	const int orders[] = {(a->group > b->group) - (a->group < b->group),
	                      b->proven - a->proven,
	                      compare_numbers(a->value, b->value),
	                      compare_numbers(a->risk, b->risk),
	                      compare_numbers(a->k, b->k),
	                      vc_span_compare(a->params, b->params)};

	for (size_t i = 0; i < VC_COUNT(orders); i++)
		if (orders[i] != 0)
			return orders[i];
	return (a->row > b->row) - (a->row < b->row);
}

static int find_group(uint32_t *group, struct contest *contest, size_t row, struct vc_err *err)
{
	const struct vc_names *per = &contest->selection->per;
	struct vc_buf *key = &contest->key;

	vc_buf_clear(key);
	for (size_t j = 0; j < per->count; j++) {
		const double number = vc_lenient_number(contest->candidates, row, per->items[j]);
		struct vc_span text;

		if (fabs(number) < 0x1p53)
			vc_buf_number(key, number); /* 1 and 1.0 are one group */
		else if (vc_candidates_field(&text, contest->candidates, row, per->items[j]))
			vc_buf_add(key, text.text, text.length);
		vc_buf_char(key, '\t');
	}
	*group = vc_dict_add(&contest->groups, vc_span_of(vc_buf_string(key)));
	return *group == VC_NONE || key->failed ? vc_fail_memory(err) : 0;
}

static bool is_proven(const struct vc_candidates *candidates, size_t row)
{
	return vc_field_is(candidates, row, "status", "proven");
}

static int enter(struct contest *contest, size_t row, struct vc_err *err)
{
	const struct vc_candidates *candidates = contest->candidates;
	struct entry entry = {.row = row, .params = vc_span_of("")};

	if (vc_candidates_number(&entry.value, candidates, row, contest->by, err) < 0 ||
	    find_group(&entry.group, contest, row, err) < 0)
		return -1;
	if (isnan(entry.value))
		return 0;
	entry.value = contest->selection->max ? -entry.value : entry.value;
	entry.proven = contest->by_bound && is_proven(candidates, row);
	entry.risk = vc_lenient_number(candidates, row, "risk");
	if (isnan(entry.risk))
		entry.risk = vc_lenient_number(candidates, row, "errors") /
		             vc_lenient_number(candidates, row, "n");
	entry.k = vc_lenient_number(candidates, row, "k");
	vc_candidates_field(&entry.params, candidates, row, "params");
	contest->entries[contest->count++] = entry;
	return 0;
}

static int check_delta(const struct vc_candidates *candidates, const struct entry *group,
                       size_t count, struct vc_err *err)
{
	double first = NAN, delta;

	for (size_t i = 0; i < count; i++) {
		char one[VC_NUMBER_SIZE], other[VC_NUMBER_SIZE];

		if (vc_candidates_number(&delta, candidates, group[i].row, "delta", err) < 0)
			return -1;
		first = isnan(first) ? delta : first;
		if (isnan(delta) || delta == first)
			continue;
		vc_format_number(one, delta);
		vc_format_number(other, first);
		vc_err_set(
		        err, VC_EDATA,
		        "delta is %s here and %s in another row; run bound on the whole table, or "
		        "use --per delta",
		        one, other);
		return vc_candidates_blame(candidates, group[i].row, err);
	}
	return 0;
}

/* A run of bound gives its hold-out rows one test_run, so two of those mean two runs. So do more
 * models than the bound paid for, which an earlier selection has joined under one name. */
static bool tested_apart(const struct vc_candidates *candidates, size_t one, size_t other)
{
	struct vc_span first, second;

	if (one == other || !vc_field_is(candidates, other, "method", "binomial"))
		return false;
	if (vc_lenient_number(candidates, other, "shares") <
	    vc_lenient_number(candidates, other, "test_models"))
		return true;
	return vc_candidates_field(&first, candidates, one, "test_run") &&
	       vc_candidates_field(&second, candidates, other, "test_run") &&
	       vc_span_compare(first, second) != 0;
}

static void check_table(struct misgivings *misgivings, const struct vc_candidates *candidates,
                        size_t one, size_t other)
{
	static const char *const of_table[] = {"n", "classes", "baseline"};

	for (size_t i = 0; i < VC_COUNT(of_table) && !misgivings->mixed; i++)
		if (fabs(vc_lenient_number(candidates, one, of_table[i]) -
		         vc_lenient_number(candidates, other, of_table[i])) > 0)
			misgivings->mixed = of_table[i];
}

/* The rows with a prior spend delta once between them, and each other row spends its share. */
static void check_guarantee(struct misgivings *misgivings, const struct vc_candidates *candidates,
                            const struct entry *group, size_t count)
{
	double spent = 0;
	bool joint = false;

	for (size_t i = 0; i < count; i++) {
		if (!is_proven(candidates, group[i].row))
			continue;
		const double shares = vc_lenient_number(candidates, group[i].row, "shares");

		if (isnan(shares)) {
			joint = true;
			check_table(misgivings, candidates, group->row, group[i].row);
		} else {
			spent += 1 / shares;
			misgivings->mixed_runs |=
			        tested_apart(candidates, group->row, group[i].row);
		}
	}
	misgivings->mixed_runs |= spent + joint > 1 + 1e-9;
}

static void check_winner(struct misgivings *misgivings, const struct vc_candidates *candidates,
                         size_t row)
{
	const double bound = vc_lenient_number(candidates, row, "bound");
	double baseline = vc_lenient_number(candidates, row, "baseline");
	struct vc_span method;

	if (isnan(baseline) && vc_candidates_field(&method, candidates, row, "method") &&
	    !vc_span_is(method, "regression"))
		baseline = 1;
	if (bound >= baseline && misgivings->useless++ == 0) {
		misgivings->bound = bound;
		misgivings->baseline = baseline;
	}
}

static size_t group_size(const struct contest *contest, size_t first)
{
	size_t end = first;

	while (end < contest->count && contest->entries[end].group == contest->entries[first].group)
		end++;
	return end - first;
}

static int check_groups(struct contest *contest, struct vc_err *err)
{
	for (size_t first = 0, size; first < contest->count; first += size) {
		const struct entry *group = &contest->entries[first];

		size = group_size(contest, first);
		if (contest->by_bound && check_delta(contest->candidates, group, size, err) < 0)
			return -1;
		if (is_proven(contest->candidates, group->row))
			check_guarantee(&contest->misgivings, contest->candidates, group, size);
		if (contest->by_bound && !contest->selection->max)
			check_winner(&contest->misgivings, contest->candidates, group->row);
	}
	return 0;
}

static void warn(const struct misgivings *misgivings, size_t groups, const struct vc_run *run)
{
	char bound[VC_NUMBER_SIZE], baseline[VC_NUMBER_SIZE];

	vc_format_number(bound, vc_round_digits(misgivings->bound, 4, VC_UP));
	vc_format_number(baseline, vc_round_digits(misgivings->baseline, 4, VC_NEAREST));
	if (misgivings->useless > 0 && groups > 1)
		vc_tell(run, VC_WARNING,
		        "in %zu of %zu groups the best bound is no better than always guessing the "
		        "largest class",
		        misgivings->useless, groups);
	else if (misgivings->useless > 0)
		vc_tell(run, VC_WARNING,
		        "the best bound, %s, is no better than always guessing the largest class "
		        "(risk "
		        "%s%s); get more rows, or choose --by cv_risk",
		        bound, misgivings->baseline < 1 ? "" : "below ", baseline);
	if (misgivings->mixed)
		vc_tell(run, VC_WARNING,
		        "the rows differ in %s, and the guarantee covers a choice within one data "
		        "table; use --per %s",
		        misgivings->mixed, misgivings->mixed);
	if (misgivings->mixed_runs)
		vc_tell(run, VC_WARNING,
		        "these bounds come from separate runs of bound, each of which spent delta; "
		        "run "
		        "bound on the whole table");
}

/* Returns the number of groups that have a winner. */
static size_t keep_best(struct contest *contest)
{
	const size_t top = vc_max_size(contest->selection->top, 1);
	struct vc_candidates *candidates = contest->candidates;
	size_t groups = 0;

	for (size_t i = 0; i < contest->count; i++)
		contest->entries[i].cells = candidates->rows[contest->entries[i].row];
	candidates->n = 0;
	for (size_t first = 0, size; first < contest->count; first += size, groups++) {
		size = group_size(contest, first);
		for (size_t i = 0; i < size && i < top; i++)
			candidates->rows[candidates->n++] = contest->entries[first + i].cells;
	}
	return groups;
}

static int refuse_empty(const struct contest *contest, struct vc_err *err)
{
	const char *by = contest->by, *advice = "name another field with --by";

	if (contest->by_bound || strcmp(by, "penalty") == 0)
		advice = "pipe the table through bound first, or name another field with --by";
	else if (strncmp(by, "cv_", 3) == 0)
		advice = "give the fitter --folds";
	else if (strncmp(by, "test_", 5) == 0)
		advice = "pipe the table through model-score first";
	return vc_fail(err, VC_EDATA, "no row has a value for '%.80s'; %s", by, advice);
}

static bool more_is_better(const char *field)
{
	static const char *const merits[] = {"auc",       "cv_auc", "test_auc", "ki",    "kr",
	                                     "precision", "recall", "r2",       "margin"};

	for (size_t i = 0; i < VC_COUNT(merits); i++)
		if (strcmp(field, merits[i]) == 0)
			return true;
	return false;
}

static int hold_contest(struct contest *contest, const struct vc_run *run, struct vc_err *err)
{
	const struct vc_names *per = &contest->selection->per;

	for (size_t j = 0; j < per->count; j++)
		if (!vc_candidates_has(contest->candidates, per->items[j]))
			return vc_fail(err, VC_EDATA, "no field '%.80s' to group by",
			               per->items[j]);
	for (size_t row = 0; row < contest->candidates->n; row++)
		if (enter(contest, row, err) < 0)
			return -1;
	if (contest->count == 0)
		return refuse_empty(contest, err);
	qsort(contest->entries, contest->count, sizeof *contest->entries, compare_entries);
	if (check_groups(contest, err) < 0 ||
	    vc_candidates_join_runs(contest->candidates, false, err) < 0)
		return -1;
	const size_t groups = keep_best(contest);

	warn(&contest->misgivings, groups, run);
	if (!contest->selection->max && more_is_better(contest->by))
		vc_tell(run, VC_WARNING, "the least %s is the worst; give --max for the best",
		        contest->by);
	if (groups < contest->groups.count)
		vc_tell(run, VC_WARNING,
		        "%zu of %zu groups have no value for '%.80s', and are left out",
		        contest->groups.count - groups, contest->groups.count, contest->by);
	return 0;
}

int vc_rank(struct vc_candidates *candidates, const struct vc_selection *selection,
            const struct vc_run *run, struct vc_err *err)
{
	struct contest contest = {.candidates = candidates,
	                          .selection = selection,
	                          .by = selection->by ? selection->by : "bound"};

	contest.by_bound = strcmp(contest.by, "bound") == 0;
	if (!VC_NEW(contest.entries, candidates->n))
		return vc_fail_memory(err);
	const int result = hold_contest(&contest, run, err);

	free(contest.entries);
	vc_dict_free(&contest.groups);
	vc_buf_free(&contest.key);
	return result;
}
