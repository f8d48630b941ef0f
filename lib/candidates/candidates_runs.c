/* The keys test_models and test_run, which keep count of the scored models as rows are dropped. */
#include "base/number.h"
#include "base/rng.h"
#include "candidates/candidates.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct run_tally {
	struct vc_dict runs; /* by name and count */
	double *room;        /* for each run without a name, the rows that it may still have */
	struct vc_buf key;
	double models, rows, least; /* `least` is of the rows' test_models */
	uint64_t of_rows, of_runs;  /* sums of digests, so that order does not matter */
};

static uint64_t digest(uint64_t state, const struct vc_candidates *candidates, size_t row,
                       const char *name)
{
	struct vc_span text;

	return vc_digest(state,
	                 vc_candidates_field(&text, candidates, row, name) ? text : vc_span_of(""));
}

static bool is_scored(const struct vc_candidates *candidates, size_t row)
{
	struct vc_span text;

	return vc_candidates_field(&text, candidates, row, "test_n");
}

/* Runs without a name are told apart by their counts, and by having more rows than those allow. */
static int count_row(struct run_tally *tally, const struct vc_candidates *candidates, size_t row,
                     struct vc_err *err)
{
	static const char *const results[] = {"model",  "params",    "errors",
	                                      "test_n", "test_risk", "test_table"};
	const size_t known = tally->runs.count;
	struct vc_span name;
	const bool named = vc_candidates_field(&name, candidates, row, "test_run");
	uint64_t state = 0;
	double models;

	if (vc_candidates_number(&models, candidates, row, "test_models", err) < 0)
		return -1;
	tally->least = fmin(tally->least, models);
	models = models > 1 ? ceil(models) : 1;
	vc_buf_clear(&tally->key);
	vc_buf_number(&tally->key, models);
	vc_buf_char(&tally->key, ' ');
	if (named)
		vc_buf_add(&tally->key, name.text, name.length);
	const uint32_t run = vc_dict_add(&tally->runs, vc_span_of(vc_buf_string(&tally->key)));

	if (run == VC_NONE || tally->key.failed)
		return vc_fail_memory(err);
	if (named ? run == known : tally->room[run] == 0) {
		tally->models += models;
		tally->room[run] = models;
		tally->of_runs += digest(0, candidates, row, "test_run");
	}
	tally->room[run]--;
	tally->rows++;
	for (size_t i = 0; i < VC_COUNT(results); i++)
		state = digest(state, candidates, row, results[i]);
	tally->of_rows += state;
	return 0;
}

static int write_run(struct vc_candidates *candidates, const struct run_tally *tally,
                     struct vc_err *err)
{
	/* Only the names of the earlier runs tell which models have been dropped. */
	const uint64_t dropped = tally->rows < tally->models ? tally->of_runs : 0;
	char name[17], models[VC_PLAIN_SIZE];

	snprintf(name, sizeof name, "%016" PRIx64, vc_mix(tally->of_rows) + dropped);
	vc_format_plain(models, tally->models);
	for (size_t row = 0; row < candidates->n; row++) {
		if (!is_scored(candidates, row))
			continue;
		if (vc_candidates_set_field(candidates, row, "test_models", vc_span_of(models),
		                            err) < 0)
			return -1;
		if (vc_candidates_set_field(candidates, row, "test_run", vc_span_of(name), err) < 0)
			return -1;
	}
	return 0;
}

int vc_candidates_join_runs(struct vc_candidates *candidates, bool just_scored, struct vc_err *err)
{
	struct run_tally tally = {.least = INFINITY};
	int result = VC_NEW(tally.room, candidates->n) ? 0 : vc_fail_memory(err);

	for (size_t row = 0; row < candidates->n && result == 0; row++)
		if (is_scored(candidates, row))
			result = count_row(&tally, candidates, row, err);
	/* A count below 1 is left for bound to refuse. */
	if (result == 0 && (just_scored || (tally.least >= 1 && tally.least < tally.models)))
		result = write_run(candidates, &tally, err);
	free(tally.room);
	vc_dict_free(&tally.runs);
	vc_buf_free(&tally.key);
	return result;
}
