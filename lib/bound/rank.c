#include "bound/rank.h"
#include "base/number.h"
#include "bound/facts.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What makes a model less simple, by precedence. A larger penalty makes it simpler. */
static const struct {
	const char *name;
	double sign;
} measures[] = {{"k", 1},       {"leaves", 1}, {"landmarks", 1}, {"degree", 1},
                {"lambda", -1}, {"C", 1},      {"gamma", 1}};

struct ranked_row {
	size_t row;
	uint32_t group;
	bool proven;
	double value, risk, k; /* less is better in each */
	double complexity[VC_COUNT(measures)];
	struct vc_span params;
	struct vc_candidates_row cells; /* set just before the rows are moved */
};

/* What is found while the groups are checked, for one warning of each kind. */
struct rank_warnings {
	size_t useless; /* groups whose winner is no better than guessing */
	double bound, baseline;
	const char *advice;
	const char *mixed; /* a field in which rows of one data table would agree */
	bool mixed_runs;
};

struct row_ranker {
	struct vc_candidates *candidates;
	const struct vc_selection *selection;
	const char *by;
	const struct vc_field_info *field; /* NULL if `by` is not built in */
	bool by_bound, by_limit, largest;
	struct ranked_row *entries;
	size_t count;
	struct vc_dict groups;
	struct vc_buf key;
	struct rank_warnings warnings;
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
	const struct ranked_row *a = left, *b = right;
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

static int compare_complexity(const void *left, const void *right)
{
	const struct ranked_row *a = left, *b = right;

	for (size_t i = 0; i < VC_COUNT(measures); i++)
		if (compare_numbers(a->complexity[i], b->complexity[i]) != 0)
			return compare_numbers(a->complexity[i], b->complexity[i]);
	return compare_entries(left, right);
}

static int find_group(uint32_t *group, struct row_ranker *ranker, size_t row, struct vc_err *err)
{
	const struct vc_names *per = &ranker->selection->per;
	struct vc_buf *key = &ranker->key;

	vc_buf_clear(key);
	for (size_t j = 0; j < per->count; j++) {
		const double number = vc_field_value(ranker->candidates, row, per->items[j]);
		struct vc_span text;

		if (fabs(number) < 0x1p53)
			vc_buf_number(key, number); /* 1 and 1.0 are one group */
		else if (vc_candidates_field(&text, ranker->candidates, row, per->items[j]))
			vc_buf_add(key, text.text, text.length);
		vc_buf_char(key, '\t');
	}
	*group = vc_dict_add(&ranker->groups, vc_span_of(vc_buf_string(key)));
	return *group == VC_NONE || key->failed ? vc_fail_memory(err) : 0;
}

static bool is_proven(const struct vc_candidates *candidates, size_t row)
{
	return vc_field_is(candidates, row, "status", "proven");
}

static int enter(struct row_ranker *ranker, size_t row, struct vc_err *err)
{
	const struct vc_candidates *candidates = ranker->candidates;
	struct ranked_row entry = {.row = row, .params = vc_span_of("")};

	if (vc_candidates_number(&entry.value, candidates, row, ranker->by, err) < 0)
		return -1;
	if (find_group(&entry.group, ranker, row, err) < 0)
		return -1;
	if (isnan(entry.value))
		return 0;
	entry.value = ranker->largest ? -entry.value : entry.value;
	entry.proven = ranker->by_limit && is_proven(candidates, row);
	entry.risk = vc_field_value(candidates, row, "risk");
	if (isnan(entry.risk))
		entry.risk = vc_field_value(candidates, row, "errors") /
		             vc_field_value(candidates, row, "n");
	entry.k = vc_field_value(candidates, row, "k");
	for (size_t i = 0; ranker->selection->one_se && i < VC_COUNT(measures); i++)
		entry.complexity[i] =
		        measures[i].sign * vc_field_value(candidates, row, measures[i].name);
	vc_candidates_field(&entry.params, candidates, row, "params");
	ranker->entries[ranker->count++] = entry;
	return 0;
}

static int check_delta(const struct vc_candidates *candidates, const struct ranked_row *group,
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

static bool differ(const struct vc_candidates *candidates, size_t one, size_t other,
                   const char *name)
{
	return fabs(vc_field_value(candidates, one, name) -
	            vc_field_value(candidates, other, name)) > 0;
}

static double held_rows(const struct vc_candidates *candidates, size_t row)
{
	return fmax(0, vc_field_value(candidates, row, "held_n"));
}

/* Rows that were bounded together have paid for their several test tables. */
static bool tested_apart(const struct vc_candidates *candidates, size_t one, size_t other)
{
	struct vc_span first, second;

	return vc_field_is(candidates, one, "method", "binomial") &&
	       vc_field_is(candidates, other, "method", "binomial") &&
	       !(vc_field_value(candidates, one, "test_twins") > 1) &&
	       vc_candidates_field(&first, candidates, one, "test_table") &&
	       vc_candidates_field(&second, candidates, other, "test_table") &&
	       vc_span_compare(first, second) != 0;
}

/* A field that shows two rows to be of different tables, or NULL. Holding moves rows out of n, and
 * with them changes the baseline and perhaps the classes. */
static const char *tells_apart(const struct vc_candidates *candidates, size_t one, size_t other)
{
	const double held[] = {held_rows(candidates, one), held_rows(candidates, other)};

	if (fabs(vc_field_value(candidates, one, "n") + held[0] -
	         vc_field_value(candidates, other, "n") - held[1]) > 0)
		return "n";
	if (held[0] + held[1] == 0 && differ(candidates, one, other, "classes"))
		return "classes";
	if (held[0] + held[1] == 0 && differ(candidates, one, other, "baseline"))
		return "baseline";
	return tested_apart(candidates, one, other) ? "test_table" : NULL;
}

/* The rows with a prior or with bits spend delta once between them, and each other row spends its
 * share. */
static void check_guarantee(struct rank_warnings *warnings, const struct vc_candidates *candidates,
                            const struct ranked_row *group, size_t count)
{
	double spent = 0;
	bool joint = false;

	for (size_t i = 0; i < count; i++) {
		if (!is_proven(candidates, group[i].row))
			continue;
		const double shares = vc_field_value(candidates, group[i].row, "shares");

		if (isnan(shares)) {
			joint = true;
			if (!warnings->mixed)
				warnings->mixed = tells_apart(candidates, group->row, group[i].row);
		} else {
			spent += 1 / shares;
			warnings->mixed_runs |=
			        !isnan(vc_field_value(candidates, group->row, "shares")) &&
			        differ(candidates, group->row, group[i].row, "shares");
		}
	}
	warnings->mixed_runs |= spent + joint > 1 + 1e-9;
}

/* Where one class is rare, the least error comes from hardly ever predicting it. */
static const char *better_choice(const struct vc_candidates *candidates, size_t row)
{
	const bool rare = vc_field_value(candidates, row, "classes") == 2 &&
	                  vc_field_value(candidates, row, "baseline") < 0.2;

	if (held_rows(candidates, row) > 0)
		return rare ? "choose --by held_auc and set the threshold with model-cut"
		            : "choose --by held_risk";
	return rare ? "give the fitter --folds and choose --by cv_auc"
	            : "give the fitter --folds and choose --by cv_risk";
}

static void check_winner(struct rank_warnings *warnings, const struct vc_candidates *candidates,
                         size_t row)
{
	const double bound = vc_field_value(candidates, row, "bound");
	double baseline = vc_field_value(candidates, row, "baseline");
	const bool regression = vc_field_is(candidates, row, "method", "regression") ||
	                        (held_rows(candidates, row) > 0 &&
	                         isnan(vc_field_value(candidates, row, "held_errors")));
	struct vc_span text;

	if (regression || vc_candidates_field(&text, candidates, row, "cut"))
		return;
	if (isnan(baseline) && vc_candidates_field(&text, candidates, row, "method"))
		baseline = 1;
	if (bound >= baseline && warnings->useless++ == 0) {
		warnings->bound = bound;
		warnings->baseline = baseline;
		warnings->advice = better_choice(candidates, row);
	}
}

/* NaN if the row does not tell it. An error rate without one of its own has the binomial's. */
static double standard_error(const struct vc_candidates *candidates, size_t row, const char *by)
{
	static const struct {
		const char *field, *own, *errors, *rows;
	} sources[] = {{"cv_risk", "cv_se", "errors", "n"},
	               {"cv_loss", "cv_loss_se", NULL, NULL},
	               {"cv_auc", "cv_auc_se", NULL, NULL},
	               {"held_risk", NULL, "held_errors", "held_n"},
	               {"test_risk", NULL, "test_errors", "test_n"}};
	const double rate = vc_field_value(candidates, row, by);

	for (size_t i = 0; i < VC_COUNT(sources); i++) {
		if (strcmp(by, sources[i].field) != 0)
			continue;
		const double own =
		        sources[i].own ? vc_field_value(candidates, row, sources[i].own) : NAN;

		if (!isnan(own) || !sources[i].errors ||
		    isnan(vc_field_value(candidates, row, sources[i].errors)))
			return own;
		return sqrt(rate * (1 - rate) / vc_field_value(candidates, row, sources[i].rows));
	}
	return NAN;
}

/* The one-standard-error rule (Breiman, Friedman, Olshen and Stone 1984). */
static int prefer_simple(const struct row_ranker *ranker, struct ranked_row *group, size_t count,
                         struct vc_err *err)
{
	const double limit =
	        group->value + standard_error(ranker->candidates, group->row, ranker->by);
	size_t near = 1;

	if (isnan(limit)) {
		vc_err_set(
		        err, VC_EDATA,
		        "the row has no standard error for '%.80s'; use --one-se with held_risk or "
		        "test_risk, or give the fitter --folds and use cv_risk, cv_loss or cv_auc",
		        ranker->by);
		return vc_candidates_blame(ranker->candidates, group->row, err);
	}
	while (near < count && group[near].value <= limit)
		near++;
	qsort(group, near, sizeof *group, compare_complexity);
	return 0;
}

static size_t group_size(const struct row_ranker *ranker, size_t first)
{
	size_t end = first;

	while (end < ranker->count && ranker->entries[end].group == ranker->entries[first].group)
		end++;
	return end - first;
}

static int check_groups(struct row_ranker *ranker, struct vc_err *err)
{
	for (size_t first = 0, size; first < ranker->count; first += size) {
		struct ranked_row *group = &ranker->entries[first];

		size = group_size(ranker, first);
		if (ranker->selection->one_se && prefer_simple(ranker, group, size, err) < 0)
			return -1;
		if (ranker->by_limit && check_delta(ranker->candidates, group, size, err) < 0)
			return -1;
		if (is_proven(ranker->candidates, group->row))
			check_guarantee(&ranker->warnings, ranker->candidates, group, size);
		if (ranker->by_bound && !ranker->largest)
			check_winner(&ranker->warnings, ranker->candidates, group->row);
	}
	return 0;
}

static void warn(const struct rank_warnings *warnings, size_t groups, const struct vc_run *run)
{
	char bound[VC_NUMBER_SIZE], baseline[VC_NUMBER_SIZE];

	vc_format_number(bound, vc_round_digits(warnings->bound, 4, VC_UP));
	vc_format_number(baseline, vc_round_digits(warnings->baseline, 4, VC_NEAREST));
	if (warnings->useless > 0 && groups > 1)
		vc_tell(run, VC_WARNING,
		        "in %zu of %zu groups the best bound is no better than always guessing the "
		        "largest class",
		        warnings->useless, groups);
	else if (warnings->useless > 0)
		vc_tell(run, VC_WARNING,
		        "the best bound, %s, is no better than always guessing the largest class "
		        "(risk %s%s); get more rows, or %s",
		        bound, warnings->baseline < 1 ? "" : "below ", baseline, warnings->advice);
	if (warnings->mixed)
		vc_tell(run, VC_WARNING,
		        "the rows differ in %s, and the guarantee covers a choice within one data "
		        "table; use --per %s",
		        warnings->mixed, warnings->mixed);
	if (warnings->mixed_runs)
		vc_tell(run, VC_WARNING,
		        "these bounds come from separate runs of bound, each of which spent delta; "
		        "run bound on the whole table");
}

/* Returns the number of groups that have a winner. */
static size_t keep_best(struct row_ranker *ranker)
{
	const size_t top = vc_max_size(ranker->selection->top, 1);
	struct vc_candidates *candidates = ranker->candidates;
	size_t groups = 0;

	for (size_t i = 0; i < ranker->count; i++)
		ranker->entries[i].cells = candidates->rows[ranker->entries[i].row];
	candidates->n = 0;
	for (size_t first = 0, size; first < ranker->count; first += size, groups++) {
		size = group_size(ranker, first);
		for (size_t i = 0; i < size && i < top; i++)
			candidates->rows[candidates->n++] = ranker->entries[first + i].cells;
	}
	return groups;
}

static int refuse_empty(const struct row_ranker *ranker, struct vc_err *err)
{
	static const char *const advice[] = {
	        [VC_OF_FIT] = "name another field with --by",
	        [VC_OF_TRAINING] = "name another field with --by",
	        [VC_OF_FOLDS] = "give the fitter --folds",
	        [VC_OF_HELD] = "start the pipeline with data-hold",
	        [VC_OF_DECISION] = "pipe the table through model-cut or model-cover first",
	        [VC_OF_BOUND] =
	                "pipe the table through bound first, or name another field with --by",
	        [VC_OF_TEST] = "pipe the table through model-score first"};

	return vc_fail(err, VC_EDATA, "no row has a value for '%.80s'; %s", ranker->by,
	               advice[ranker->field ? ranker->field->subject : VC_OF_FIT]);
}

static int rank_rows(struct row_ranker *ranker, const struct vc_run *run, struct vc_err *err)
{
	const struct vc_names *per = &ranker->selection->per;

	for (size_t j = 0; j < per->count; j++)
		if (!vc_candidates_has(ranker->candidates, per->items[j]))
			return vc_fail(err, VC_EDATA, "no field '%.80s' to group by",
			               per->items[j]);
	for (size_t row = 0; row < ranker->candidates->n; row++)
		if (enter(ranker, row, err) < 0)
			return -1;
	if (ranker->count == 0)
		return refuse_empty(ranker, err);
	qsort(ranker->entries, ranker->count, sizeof *ranker->entries, compare_entries);
	if (check_groups(ranker, err) < 0)
		return -1;
	const size_t groups = keep_best(ranker);

	warn(&ranker->warnings, groups, run);
	if (groups < ranker->groups.count)
		vc_tell(run, VC_WARNING,
		        "%zu of %zu groups have no value for '%.80s', and are left out",
		        ranker->groups.count - groups, ranker->groups.count, ranker->by);
	return 0;
}

/* A regression with an interval has no bound, and the narrowest is the best. */
static const char *usual_field(const struct vc_candidates *candidates,
                               const struct vc_selection *selection)
{
	bool covers = true;

	if (selection->one_se)
		return "cv_risk";
	for (size_t row = 0; covers && row < candidates->n; row++)
		covers = isnan(vc_field_value(candidates, row, "bound")) &&
		         !isnan(vc_field_value(candidates, row, "coverage_floor"));
	return covers ? "width" : "bound";
}

int vc_rank(struct vc_candidates *candidates, const struct vc_selection *selection,
            const struct vc_run *run, struct vc_err *err)
{
	struct row_ranker ranker = {.candidates = candidates,
	                            .selection = selection,
	                            .by = selection->by ? selection->by
	                                                : usual_field(candidates, selection)};

	ranker.field = vc_field_find(vc_span_of(ranker.by));
	ranker.by_bound = strcmp(ranker.by, "bound") == 0;
	ranker.by_limit = ranker.field && ranker.field->is_limit;
	ranker.largest =
	        selection->max || (!selection->min && ranker.field && ranker.field->more_is_better);
	if (!VC_NEW(ranker.entries, candidates->n))
		return vc_fail_memory(err);
	const int result = rank_rows(&ranker, run, err);

	free(ranker.entries);
	vc_dict_free(&ranker.groups);
	vc_buf_free(&ranker.key);
	return result;
}
