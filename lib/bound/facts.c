#include "bound/facts.h"
#include "base/number.h"
#include "candidates/evidence.h"
#include "candidates/scored.h"
#include "theory/inequality.h"
#include <math.h>

static const struct number_range {
	double low, high;
	bool whole;
	const char *words;
} domains[] = {
        [VC_ANY] = {-INFINITY, INFINITY, false, "a number"},
        [VC_NATURAL] = {0, VC_SAMPLE_MAX, true, "a whole number from 0 to 10^15"},
        [VC_SIZE_FROM_1] = {1, VC_SAMPLE_MAX, true, "a whole number from 1 to 10^15"},
        [VC_AMOUNT] = {0, INFINITY, false, "0 or more"},
        [VC_RATE] = {0, 1, false, "from 0 to 1"},
        [VC_SHARE] = {0x1p-1074, 1, false, "above 0 and at most 1"},
};

static int read_number(double *out, const struct vc_candidates *candidates, size_t row,
                       const char *name, bool summed, struct vc_err *err)
{
	const struct vc_field_info *const field = vc_field_find(vc_span_of(name));
	const struct number_range *const domain =
	        &domains[summed && field == &vc_fields[VC_COL_ERRORS] ? VC_AMOUNT : field->domain];
	char text[VC_NUMBER_SIZE];

	if (vc_candidates_number(out, candidates, row, name, err) < 0)
		return -1;
	if (isnan(*out) || (*out >= domain->low && *out <= domain->high &&
	                    (!domain->whole || *out == floor(*out))))
		return 0;
	vc_format_number(text, *out);
	vc_err_set(err, VC_EDATA, "'%s' is %s, but must be %s", name, text, domain->words);
	return vc_candidates_blame(candidates, row, err);
}

/* A rate may have been rounded to two places, or to the nearest row. */
static bool disagree(double share, double errors, double n)
{
	return fabs(share * n - errors) > fmax(1, 0.00501 * n);
}

static const char *contradiction(const struct vc_facts *facts, bool summed)
{
	if (!summed && facts->errors > facts->n)
		return "'errors' is more than 'n'";
	if (facts->test_errors > facts->test_n)
		return "'test_errors' is more than 'test_n'";
	if (!summed && disagree(facts->risk, facts->errors, facts->n))
		return "'risk' is not 'errors' divided by 'n'";
	if (disagree(facts->test_risk, facts->test_errors, facts->test_n))
		return "'test_risk' is not 'test_errors' divided by 'test_n'";
	if (facts->held_errors > facts->held_n)
		return "'held_errors' is more than 'held_n'";
	if (disagree(facts->held_risk, facts->held_errors, facts->held_n))
		return "'held_risk' is not 'held_errors' divided by 'held_n'";
	if (facts->held_groups > facts->held_n)
		return "'held_groups' is more than 'held_n'";
	if (!isnan(facts->held_errors) && facts->held_group_risk > 1)
		return "'held_group_risk' is more than 1";
	if (facts->counted_n > facts->n)
		return "'counted_n' is more than 'n'";
	if (!isnan(facts->counted_errors) && isnan(facts->counted_n))
		return "'counted_errors' needs 'counted_n'";
	if (facts->counted_errors > facts->n)
		return "'counted_errors' is more than 'n'";
	if (!summed && facts->errors - facts->counted_errors > facts->n - facts->counted_n)
		return "'counted_errors' leaves out more errors than 'counted_n' leaves out rows";
	return NULL;
}

static bool agree(const struct vc_candidates *candidates, size_t row, const char *one,
                  const char *other)
{
	return vc_field_value(candidates, row, one) == vc_field_value(candidates, row, other);
}

static void read_words(struct vc_facts *facts, const struct vc_candidates *candidates, size_t row)
{
	struct vc_span text;

	facts->family = facts->method = vc_span_of("");
	vc_candidates_field(&facts->family, candidates, row, "family");
	vc_candidates_field(&facts->method, candidates, row, "method");
	facts->unproven =
	        vc_candidates_field(&text, candidates, row, "unproven") ? vc_read_kinds(text) : 0;
	facts->why = vc_candidates_doubts(candidates, row, "why");
	facts->test_why = vc_candidates_doubts(candidates, row, "test_why");
	facts->by_group = vc_field_is(candidates, row, "unit", "group");
	facts->vouched = vc_field_is(candidates, row, "independent", "yes");
	facts->decided = vc_candidates_field(&text, candidates, row, "cut") ||
	                 vc_candidates_field(&text, candidates, row, "coverage_floor");
	facts->test_is_held =
	        vc_field_is(candidates, row, "test_held", "yes") ||
	        (facts->test_n == facts->held_n && facts->test_errors == facts->held_errors) ||
	        (agree(candidates, row, "held_recall", "recall") &&
	         agree(candidates, row, "held_precision", "precision"));
	facts->has_model =
	        facts->family.length > 0 && vc_candidates_field(&text, candidates, row, "model");
	facts->only_risk = isnan(facts->errors) &&
	                   vc_dict_find(&candidates->columns, vc_span_of("errors")) == VC_NONE;
}

int vc_facts_read(struct vc_facts *facts, const struct vc_candidates *candidates, size_t row,
                  bool summed, struct vc_err *err)
{
#define FIELD(name)                                                                                \
	{                                                                                          \
#name, &facts->name                                                                \
	}
	const struct {
		const char *name;
		double *value;
	} fields[] = {FIELD(n),
	              FIELD(errors),
	              FIELD(risk),
	              FIELD(d),
	              FIELD(k),
	              FIELD(vc),
	              FIELD(classes),
	              FIELD(counted_n),
	              FIELD(counted_errors),
	              FIELD(prior),
	              FIELD(bits),
	              FIELD(log_growth),
	              FIELD(gibbs),
	              FIELD(kl),
	              FIELD(margin_vc),
	              FIELD(dof),
	              FIELD(test_n),
	              FIELD(test_errors),
	              FIELD(test_models),
	              FIELD(shares),
	              FIELD(held_n),
	              FIELD(held_errors),
	              FIELD(held_risk),
	              FIELD(held_bits),
	              FIELD(held_groups),
	              FIELD(held_group_risk),
	              FIELD(test_twins),
	              FIELD(test_baseline),
	              FIELD(code_bits)};

	for (size_t i = 0; i < VC_COUNT(fields); i++)
		if (read_number(fields[i].value, candidates, row, fields[i].name, summed, err) < 0)
			return -1;
	facts->delta = vc_field_value(candidates, row, "delta");
	facts->baseline = vc_field_value(candidates, row, "baseline");
	facts->test_risk = vc_field_value(candidates, row, "test_risk");
	facts->cv_risk = vc_field_value(candidates, row, "cv_risk");
	read_words(facts, candidates, row);
	const char *cause = contradiction(facts, summed);

	if (!cause)
		return 0;
	vc_err_set(err, VC_EDATA, "%s", cause);
	return vc_candidates_blame(candidates, row, err);
}

double vc_facts_errors(const struct vc_facts *facts)
{
	if (facts->only_risk && facts->risk <= 1 && isnan(facts->dof))
		return ceil(facts->risk * facts->n * (1 - 0x1p-51));
	return facts->errors;
}

double vc_facts_risk(const struct vc_facts *facts)
{
	return isnan(facts->risk) ? facts->errors / facts->n : facts->risk;
}
