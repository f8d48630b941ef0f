#include "bound/calculator.h"
#include "bound/bound_text.h"
#include "theory/inequality.h"
#include "theory/series.h"
#include <math.h>
#include <string.h>

static const char *const input_names[VC_INPUT_COUNT] = {
        "n", "errors", "risk", "vc", "k", "d", "bits", "log_growth", "gibbs", "kl", "epsilon"};

struct bound_question {
	const struct vc_method *method;
	double delta;
	struct vc_facts facts;
};

static int fill_grid(struct vc_candidates *candidates, const struct vc_numbers *inputs,
                     struct vc_err *err)
{
	size_t rows = 1, column;

	for (size_t j = 0; j < VC_INPUT_COUNT; j++) {
		if (inputs[j].count > VC_GRID_MAX / rows)
			return vc_fail(err, VC_EUSAGE,
			               "the lists make more than %d rows; shorten them",
			               VC_GRID_MAX);
		rows *= vc_max_size(inputs[j].count, 1);
		if (inputs[j].count > 0 &&
		    vc_candidates_column(candidates, &column, input_names[j], err) < 0)
			return -1;
	}
	for (size_t row = 0; row < rows; row++) {
		if (vc_candidates_add_row(candidates, err) < 0)
			return -1;
		column = 0;
		for (size_t j = 0, stride = rows; j < VC_INPUT_COUNT; j++) {
			if (inputs[j].count == 0)
				continue;
			stride /= inputs[j].count;
			if (vc_candidates_set_number(
			            candidates, row, column++,
			            inputs[j].items[row / stride % inputs[j].count], err) < 0)
				return -1;
		}
	}
	return 0;
}

static bool is_pacbayes(const struct vc_method *method)
{
	return strcmp(method->name, "pacbayes") == 0;
}

/* The common inputs stand in for the evidence of the held, margin and PAC-Bayes methods. */
static struct vc_bound_result answer(const struct bound_question *question, double n)
{
	struct vc_facts facts = question->facts;

	facts.n = n;
	facts.margin_vc = facts.vc;
	if (question->method == vc_method_find("held")) {
		facts.held_n = n;
		facts.held_errors = vc_facts_errors(&facts);
		facts.held_bits = facts.bits;
		facts.n = 0; /* delta counts all the rows */
	}
	if (is_pacbayes(question->method)) {
		if (isnan(facts.gibbs) && vc_facts_risk(&facts) <= 1)
			facts.gibbs = vc_facts_risk(&facts);
		if (isnan(facts.kl))
			facts.kl = facts.bits * VC_LN2;
	}
	const struct vc_terms terms = {
	        .delta = vc_delta_for(question->delta, &facts), .shares = 1, .lone = true};

	return vc_apply_method(question->method, &facts, &terms);
}

static bool is_enough(const struct bound_question *question, double n, double epsilon)
{
	struct vc_facts facts = question->facts;

	facts.n = n;
	return answer(question, n).bound <= vc_facts_risk(&facts) + epsilon;
}

/* NaN if no sample is large enough. A fixed count of errors is taken to be at most half the rows,
 * since with nearly all rows wrong any penalty is small. */
static double rows_needed(const struct bound_question *question, double epsilon)
{
	const double errors = question->method->regress ? 0 : question->facts.errors;
	double high = fmin(fmax(1, ceil(2 * errors)), VC_SAMPLE_MAX), low = high - 1;

	while (!is_enough(question, high, epsilon)) {
		if (high >= VC_SAMPLE_MAX)
			return NAN;
		low = high;
		high = fmin(2 * high, VC_SAMPLE_MAX);
	}
	while (high - low > 1) {
		const double middle = floor((low + high) / 2);

		if (is_enough(question, middle, epsilon))
			high = middle;
		else
			low = middle;
	}
	return high;
}

static int read_question(struct bound_question *question, const struct vc_candidates *candidates,
                         size_t row, struct vc_err *err)
{
	const struct vc_method *method = question->method;
	struct vc_facts *facts = &question->facts;

	if (vc_facts_read(facts, candidates, row, method->regress || is_pacbayes(method), err) <
	    0) {
		err->code = VC_EUSAGE;
		return -1;
	}
	if (!method->regress && (facts->risk > 1 || facts->errors > facts->n))
		return vc_fail(err, VC_EUSAGE, "there cannot be more errors than rows");
	if (isnan(facts->errors) && isnan(facts->risk))
		facts->risk = isnan(facts->gibbs) ? 0 : facts->gibbs;
	return 0;
}

static int answer_row(struct vc_candidates *candidates, size_t row, struct bound_question *question,
                      struct vc_buf *explanation, struct vc_err *err)
{
	const struct vc_facts *facts = &question->facts;
	double epsilon;
	size_t column;

	if (read_question(question, candidates, row, err) < 0)
		return -1;
	if (vc_candidates_number(&epsilon, candidates, row, "epsilon", err) < 0)
		return -1;
	const struct vc_bound_result result =
	        answer(question, isnan(epsilon) ? facts->n : fmax(1, ceil(facts->errors)));

	if (!result.method && question->method == vc_method_find("best"))
		return vc_fail(
		        err, VC_EUSAGE,
		        "give the size of the class, as --vc, --bits or --log-growth; or for "
		        "one model on test rows, --method binomial");
	if (!result.method)
		return vc_fail(err, VC_EUSAGE, "method %s needs %s", question->method->name,
		               question->method->inputs);
	if (!isnan(epsilon)) {
		if (vc_candidates_column(candidates, &column, "n", err) < 0)
			return -1;
		return vc_candidates_set_number(candidates, row, column,
		                                rows_needed(question, epsilon), err);
	}
	if (vc_bound_store(candidates, row, &result, vc_facts_risk(facts), err) < 0)
		return -1;
	if (explanation)
		vc_explain_bound(explanation, candidates, row, question->method, &result, facts);
	return 0;
}

/* The Gibbs classifier may err more than the model or less, so neither risk stands for the other.
 */
static int check_gibbs(const struct vc_numbers *inputs, const struct vc_method *method,
                       struct vc_err *err)
{
	const bool gibbs = inputs[VC_IN_GIBBS].count > 0, kl = inputs[VC_IN_KL].count > 0;
	const bool counted = inputs[VC_IN_ERRORS].count > 0 || inputs[VC_IN_RISK].count > 0;
	const bool classed = inputs[VC_IN_VC].count > 0 || inputs[VC_IN_K].count > 0 ||
	                     inputs[VC_IN_BITS].count > 0 || inputs[VC_IN_LOG_GROWTH].count > 0;

	if (kl && !gibbs)
		return vc_fail(
		        err, VC_EUSAGE,
		        "--kl needs --gibbs, since the Gibbs classifier may err more than the "
		        "model");
	if (gibbs && !kl)
		return vc_fail(
		        err, VC_EUSAGE,
		        "--gibbs needs --kl, the Gibbs classifier's divergence from the prior");
	if (gibbs && classed && !counted && !is_pacbayes(method))
		return vc_fail(
		        err, VC_EUSAGE,
		        "evidence other than --gibbs needs --errors or --risk, since the model "
		        "may err more than the Gibbs classifier");
	return 0;
}

int vc_calculate(struct vc_candidates *candidates, const struct vc_numbers inputs[VC_INPUT_COUNT],
                 const struct vc_method *method, double delta, struct vc_buf *explanation,
                 struct vc_err *err)
{
	struct bound_question question = {.method = method, .delta = delta};

	if (!inputs[VC_IN_N].count == !inputs[VC_IN_EPSILON].count)
		return vc_fail(err, VC_EUSAGE,
		               "give either -n, for the bound, or --epsilon, for the rows needed");
	if (inputs[VC_IN_ERRORS].count > 0 && inputs[VC_IN_RISK].count > 0)
		return vc_fail(err, VC_EUSAGE, "give --errors or --risk, not both");
	if (check_gibbs(inputs, method, err) < 0)
		return -1;
	if (explanation && inputs[VC_IN_EPSILON].count > 0)
		return vc_fail(err, VC_EUSAGE, "--explain is for bounds; give -n, not --epsilon");
	if (fill_grid(candidates, inputs, err) < 0)
		return -1;
	for (size_t row = 0; row < candidates->n; row++)
		if (answer_row(candidates, row, &question, explanation, err) < 0)
			return -1;
	return explanation ? vc_buf_check(explanation, err) : 0;
}
