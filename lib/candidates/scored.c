#include "candidates/scored.h"
#include "base/number.h"
#include "theory/claim.h"
#include <math.h>
#include <stdlib.h>

struct twin_tally {
	struct vc_dict settings, results;
	uint32_t *of;  /* each row's settings, or VC_NONE */
	double *twins; /* for each of the settings */
	struct vc_buf key;
};

static struct vc_span field_or_empty(const struct vc_candidates *candidates, size_t row,
                                     const char *name)
{
	struct vc_span text;

	return vc_candidates_field(&text, candidates, row, name) ? text : vc_span_of("");
}

static void add_fields(struct vc_buf *key, const struct vc_candidates *candidates, size_t row,
                       const char *const *names)
{
	for (; *names; names++) {
		const struct vc_span text = field_or_empty(candidates, row, *names);
		const size_t kept = vc_min_size(text.length, 64); /* a model ends in its checksum */

		vc_buf_add(key, text.text + text.length - kept, kept);
		vc_buf_char(key, '\t');
	}
}

/* Tags are free, so they tell no settings apart. */
static void add_params(struct vc_buf *key, struct vc_span params)
{
	for (struct vc_span pair, name; vc_span_next(&pair, &params, ',');) {
		struct vc_span rest = pair;

		if (vc_span_next(&name, &rest, '=') && vc_field_find(name))
			vc_buf_add(key, pair.text, pair.length);
	}
}

static int tally_row(struct twin_tally *tally, const struct vc_candidates *candidates, size_t row,
                     struct vc_err *err)
{
	static const char *const settings[] = {"family", "k", "code_bits", "code_id", NULL};
	static const char *const results[] = {"model", "test_table", "test_n", "test_errors", NULL};
	const size_t known = tally->results.count;

	tally->of[row] = VC_NONE;
	if (!field_or_empty(candidates, row, "test_n").length ||
	    !field_or_empty(candidates, row, "code_bits").length)
		return 0;
	vc_buf_clear(&tally->key);
	add_fields(&tally->key, candidates, row, settings);
	add_params(&tally->key, field_or_empty(candidates, row, "params"));
	tally->of[row] = vc_dict_add(&tally->settings, vc_span_of(vc_buf_string(&tally->key)));
	add_fields(&tally->key, candidates, row, results);
	const uint32_t result =
	        vc_dict_add(&tally->results, vc_span_of(vc_buf_string(&tally->key)));

	if (tally->of[row] == VC_NONE || result == VC_NONE || tally->key.failed)
		return vc_fail_memory(err);
	tally->twins[tally->of[row]] += result == known;
	return 0;
}

static int raise_count(struct vc_candidates *candidates, size_t row, const char *name, double count,
                       struct vc_err *err)
{
	char text[VC_PLAIN_SIZE];
	double before;

	if (vc_candidates_number(&before, candidates, row, name, err) < 0)
		return -1;
	if (before >= count)
		return 0;
	vc_format_plain(text, count);
	return vc_candidates_set_field(candidates, row, name, vc_span_of(text), err);
}

int vc_candidates_count_twins(struct vc_candidates *candidates, struct vc_err *err)
{
	struct twin_tally tally = {0};
	int status = VC_NEW(tally.of, candidates->n) && VC_NEW(tally.twins, candidates->n)
	                     ? 0
	                     : vc_fail_memory(err);

	for (size_t row = 0; status == 0 && row < candidates->n; row++)
		status = tally_row(&tally, candidates, row, err);
	for (size_t row = 0; status == 0 && row < candidates->n; row++)
		if (tally.of[row] != VC_NONE && tally.twins[tally.of[row]] > 1)
			status = raise_count(candidates, row, "test_twins",
			                     tally.twins[tally.of[row]], err);
	free(tally.of);
	free(tally.twins);
	vc_dict_free(&tally.settings);
	vc_dict_free(&tally.results);
	vc_buf_free(&tally.key);
	return status;
}

int vc_candidates_count_scored(struct vc_candidates *candidates, struct vc_err *err)
{
	for (size_t row = 0; row < candidates->n; row++)
		if (raise_count(candidates, row, "test_models", (double)candidates->n, err) < 0)
			return -1;
	return vc_candidates_count_twins(candidates, err);
}

unsigned vc_candidates_doubts(const struct vc_candidates *candidates, size_t row, const char *name)
{
	return vc_read_doubts(field_or_empty(candidates, row, name));
}

int vc_candidates_set_test_doubts(struct vc_candidates *candidates, size_t row, unsigned doubts,
                                  struct vc_err *err)
{
	const unsigned before = vc_candidates_doubts(candidates, row, "why");
	const unsigned after = (before & ~(unsigned)VC_WHY_OF_TEST) | (doubts & VC_WHY_OF_TEST);
	struct vc_buf text = {0};

	if (after == before)
		return 0;
	vc_write_doubts(&text, after);
	int status = vc_buf_check(&text, err);

	if (status == 0)
		status = vc_candidates_set_field(candidates, row, "why",
		                                 vc_span_of(vc_buf_string(&text)), err);
	vc_buf_free(&text);
	return status;
}

static double number_or_nan(const struct vc_candidates *candidates, size_t row, const char *name)
{
	double value;

	return vc_parse_number(&value, field_or_empty(candidates, row, name)) ? value : NAN;
}

int vc_candidates_refute(struct vc_candidates *candidates, size_t row, struct vc_err *err)
{
	if (!vc_field_is(candidates, row, "status", "proven") ||
	    vc_field_is(candidates, row, "unit", "group") ||
	    !vc_refutes(number_or_nan(candidates, row, "test_errors"),
	                number_or_nan(candidates, row, "test_n"),
	                number_or_nan(candidates, row, "bound")))
		return 0;
	if (vc_candidates_set_field(candidates, row, "status", vc_span_of("heuristic"), err) < 0)
		return -1;
	return vc_candidates_set_test_doubts(candidates, row, VC_WHY_REFUTED, err) < 0 ? -1 : 1;
}
