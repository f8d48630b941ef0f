#include "bound/bound_text.h"
#include "base/number.h"
#include "candidates/evidence.h"
#include <math.h>
#include <string.h>

#define HOLD_OUT "score fresh rows: model-score HELD | bound --method binomial"

/* One of `flaw` and `doubt` is set. A NULL cause is the method's own conditions. */
struct flaw_reason {
	unsigned flaw, doubt;
	const char *cause, *remedy;
};

static const struct flaw_reason reasons[] = {
        {VC_FLAW_FORMULA, 0, NULL, "classify with the default method, or " HOLD_OUT},
        {VC_FLAW_INFINITE, 0, "the class has no finite VC dimension", HOLD_OUT},
        {0, VC_WHY_RECIPE,
         "the inputs were derived from these same rows, or by a map that is not paid for",
         "fit on the raw columns, or " HOLD_OUT},
        {0, VC_WHY_SPARSE, "the sparse keys are those that these rows happen to show", HOLD_OUT},
        {0, VC_WHY_LEVELS, "the class rests on the text levels that these rows happen to show",
         "use tree-grow --mdl, which pays for its levels, or " HOLD_OUT},
        {0, VC_WHY_SUBSET, "the kernel uses some of the columns, a choice that is not paid for",
         "fit on all the columns, or " HOLD_OUT},
        {0, VC_WHY_INDEFINITE, "the kernel is not positive semi-definite",
         "use a linear or rbf kernel, or poly with a coef0 of 0 or more"},
        {0, VC_WHY_NO_SLOT, "no share of delta is set aside for this evidence in this family",
         "use the default method, or " HOLD_OUT},
        {VC_FLAW_UNPROVEN, 0, "the row lists this evidence as unproven", HOLD_OUT},
        {VC_FLAW_CLASSES, 0, "the theorem is for two classes",
         "use evidence that holds for more, bits or log_growth, or " HOLD_OUT},
        {VC_FLAW_NO_PRIOR, 0, "the row has no prior, to show that its class was named beforehand",
         "add a prior, or if the classes were listed beforehand, name a --method on a table "
         "without priors"},
        {VC_FLAW_OVERSPENT, 0, "the priors in the table add up to more than 1",
         "give weights that add up to at most 1 over the classes and their kinds of evidence"},
        {VC_FLAW_COUNTED, 0, "the formula counts rows that helped to fix the class",
         "use the default method, which leaves them out"},
        {VC_FLAW_NOT_TREE, 0, "the class is not known to be as small as trees on d numbers",
         "use --method castro, or the default method"},
        {VC_FLAW_LADDER, 0, "the rows are not one nested ladder",
         "give it one family, with one dimension for each k, or use the default method"},
        {VC_FLAW_FEW_ROWS, 0, "the theorem needs at least 8 rows", "get more rows"},
        {VC_FLAW_NOT_VOTE, 0,
         "the model errs more than twice as often as the Gibbs classifier, so is not its vote",
         "give the gibbs and kl of a posterior whose majority vote is the model, or " HOLD_OUT},
        {VC_FLAW_TRAINING, 0, "these seem to be errors on the training rows",
         "run model-score on fresh rows, or give such counts as test_n and test_errors"},
};

static bool applies(const struct flaw_reason *reason, const struct vc_bound_result *result,
                    const struct vc_facts *facts)
{
	const unsigned doubts = result->flaws & VC_FLAW_UNPROVEN ? facts->why : 0;

	if (reason->flaw == VC_FLAW_UNPROVEN && doubts)
		return false;
	return (reason->flaw & result->flaws) || (reason->doubt & doubts);
}

static const char *cause_of(const struct flaw_reason *reason, const struct vc_bound_result *result)
{
	return reason->cause ? reason->cause : result->method->conditions;
}

const char *vc_first_reason(const struct vc_bound_result *result, const struct vc_facts *facts)
{
	size_t i = 0;

	while (i + 1 < VC_COUNT(reasons) && !applies(&reasons[i], result, facts))
		i++;
	return cause_of(&reasons[i], result);
}

/* Counts are shown whole, and anything else to four digits. */
static void put_amount(struct vc_buf *out, const char *before, double value, const char *after)
{
	vc_buf_text(out, before);
	vc_buf_number(out, value == floor(value) ? value : vc_round_digits(value, 4, VC_NEAREST));
	vc_buf_text(out, after);
}

static void put_field(struct vc_buf *out, const char *before,
                      const struct vc_candidates *candidates, size_t row, const char *name)
{
	struct vc_span text;

	if (vc_candidates_field(&text, candidates, row, name)) {
		vc_buf_text(out, before);
		vc_escape_terminal(out, text);
	}
}

static void put_evidence(struct vc_buf *out, const struct vc_bound_result *result)
{
	const struct vc_method *method = result->method;
	const bool gibbs = strcmp(method->name, "pacbayes") == 0;

	vc_buf_printf(out, "  From %s:", method->name);
	put_amount(out, " ", result->errors,
	           method->regress ? " of squared error"
	           : gibbs         ? " expected errors of the Gibbs classifier"
	                           : " wrong");
	put_amount(out, " in ", result->n, " rows");
	if (method->measure) {
		vc_buf_printf(out, ", with %s", method->measure);
		put_amount(out, " ", result->size, "");
	}
	if (!isnan(result->weight)) {
		put_amount(out, ", and a share of ", result->weight, "");
		put_amount(out, " in delta = ", result->delta, "");
	}
	vc_buf_text(out, ".\n");
}

void vc_explain(struct vc_buf *out, const struct vc_candidates *candidates, size_t row,
                const struct vc_method *asked, const struct vc_bound_result *result,
                const struct vc_facts *facts)
{
	vc_buf_printf(out, "%sRow %zu", row > 0 ? "\n" : "", row + 1);
	put_field(out, ", ", candidates, row, "family");
	put_field(out, ", k=", candidates, row, "k");
	put_field(out, ", ", candidates, row, "params");
	if (!result->method) {
		vc_buf_printf(out, ": no bound.\n  Method %s needs %s.\n", asked->name,
		              asked->inputs);
		return;
	}
	put_field(out, ": ", candidates, row, "status");
	put_field(out, " bound ", candidates, row, "bound");
	vc_buf_text(out, ".\n");
	put_evidence(out, result);
	if (!result->flaws && !isnan(result->shares))
		vc_buf_printf(out, "  It covers this run alone, and assumes: %s.\n",
		              result->method->conditions);
	for (size_t i = 0; i < VC_COUNT(reasons); i++) {
		if (!applies(&reasons[i], result, facts))
			continue;
		vc_buf_printf(out, "  Heuristic because %s.\n", cause_of(&reasons[i], result));
		if (result->method->regress)
			vc_buf_text(out, "  A loss with no limit has no proven bound; compare with "
			                 "--folds.\n");
		else
			vc_buf_printf(out, "  For a proof, %s.\n", reasons[i].remedy);
	}
}

void vc_list_methods(struct vc_buf *out, bool terminal)
{
	if (!terminal)
		vc_buf_text(out, "method\tstatus\tformula\tinputs\tconditions\tsource\n");
	for (const struct vc_method *method = vc_methods; method->name; method++)
		vc_buf_printf(
		        out,
		        terminal ? "%s (%s)\n  formula:    %s\n  inputs:     %s\n  conditions: %s\n"
		                   "  source:     %s\n"
		                 : "%s\t%s\t%s\t%s\t%s\t%s\n",
		        method->name, method->estimate ? "heuristic" : "proven", method->formula,
		        method->inputs, method->conditions, method->source);
}
