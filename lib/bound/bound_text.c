#include "bound/bound_text.h"
#include "base/number.h"
#include "candidates/evidence.h"
#include <math.h>
#include <string.h>

#define HOLD_OUT "start the pipeline with data-hold"
#define COVER "put an interval round each prediction with model-cover"
#define VOUCH ", or if the rows are independent give the fitter --independent"

/* One of `flaw` and `doubt` is set. A NULL cause is the method's own conditions. */
struct flaw_reason {
	unsigned flaw, doubt;
	const char *cause, *remedy;
};

static const struct flaw_reason reasons[] = {
        {VC_FLAW_FORMULA, 0, NULL, "classify with the default method, or " HOLD_OUT},
        {VC_FLAW_UNBOUNDED, 0,
         "a regression's loss has no limit, so this is only its error on the held rows", COVER},
        {0, VC_WHY_REFUTED,
         "the test error is clearly above the bound, so the rows are not independent or not alike",
         "look for groups, time or a changed population, and use data-hold --group or --time"},
        {0, VC_WHY_OVERLAP, "the model was trained on some of the test rows",
         "score rows that it has not seen, or " HOLD_OUT},
        {0, VC_WHY_MIX,
         "the test rows have one class, or the classes in other shares than the training rows",
         "choose the test rows at random, as data-split does"},
        {VC_FLAW_TEST_ROWS, 0,
         "the test rows are copied, grouped, chosen by time or edited, and so not independent",
         "score each row once; for groups, start the pipeline with data-hold --group"},
        {0, VC_WHY_EDITED, "the held table was changed by another program",
         "make the changes first, and then run data-hold"},
        {0, VC_WHY_LEAK, "an input is the output of another model",
         "leave that column out with --ignore"},
        {0, VC_WHY_COPIES, "far more rows repeat than chance explains",
         "remove the copies, and weigh a rare class with --class-weight" VOUCH},
        {0, VC_WHY_GROUPS, "an identifier repeats, or neighbouring rows are alike in runs",
         "keep the identifier, and name it with data-hold --group" VOUCH},
        {0, VC_WHY_TIME, "neighbours in time are alike",
         "hold whole periods with data-hold --group" VOUCH},
        {0, VC_WHY_LATEST, "the held rows are the latest, and the future may differ from them",
         "hold rows at random, if their order does not matter"},
        {0, VC_WHY_GROUPED, "the rows are in groups, and this bound counts rows",
         "bound the error of an uncut model, after data-hold --group"},
        {0, VC_WHY_LIMIT, "a limit on time cut the search short, so a rerun may give another model",
         "raise --time-limit, or leave it out"},
        {0, VC_WHY_UNPAID, "a program before the fitter may have learned from the held rows",
         "run data-hold before feature-code and feature-map, and do without --like and --stratify"},
        {0, VC_WHY_HELD, "on a held table only the held rows give a proof",
         "use the default method"},
        {0, VC_WHY_WEIGHTS, "the rows have weights", HOLD_OUT},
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

static bool applies(const struct flaw_reason *reason, const struct vc_bound_result *result)
{
	if (reason->flaw == VC_FLAW_UNPROVEN && result->doubts & ~(unsigned)VC_WHY_OF_TEST)
		return false;
	return (reason->flaw & result->flaws) || (reason->doubt & result->doubts);
}

static const char *cause_of(const struct flaw_reason *reason, const struct vc_bound_result *result)
{
	return reason->cause ? reason->cause : result->method->conditions;
}

const char *vc_first_reason(const struct vc_bound_result *result)
{
	size_t i = 0;

	while (i + 1 < VC_COUNT(reasons) && !applies(&reasons[i], result))
		i++;
	return cause_of(&reasons[i], result);
}

void vc_tell_doubts(const struct vc_run *run, unsigned doubts)
{
	for (size_t i = 0; i < VC_COUNT(reasons); i++)
		if (reasons[i].doubt & doubts)
			vc_tell(run, VC_WARNING, "a bound is not proven: %s; %s", reasons[i].cause,
			        reasons[i].remedy);
}

bool vc_has_unused_test(const struct vc_facts *facts)
{
	return !isnan(facts->test_errors) && !facts->test_is_held;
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

static bool is_method(const struct vc_bound_result *result, const char *name)
{
	return strcmp(result->method->name, name) == 0;
}

static void put_evidence(struct vc_buf *out, const struct vc_bound_result *result)
{
	const struct vc_method *method = result->method;
	const bool held = is_method(result, "held");

	vc_buf_printf(out, "  From %s:", method->name);
	if (result->by_group) {
		put_amount(out, " a mean error of ", result->errors / result->n, "");
		put_amount(out, " in ", result->n, " held groups");
	} else {
		put_amount(
		        out, " ", result->errors,
		        method->regress || result->flaws & VC_FLAW_UNBOUNDED ? " of squared error"
		        : is_method(result, "pacbayes") ? " expected errors of the Gibbs classifier"
		                                        : " wrong");
		put_amount(out, " in ", result->n, held ? " held rows" : " rows");
	}
	if (method->measure) {
		vc_buf_printf(out, ", with %s", method->measure);
		put_amount(out, " ", result->size, "");
	} else if (result->size > 0 && !isnan(result->weight)) {
		put_amount(out, ", with ", result->size,
		           " bits for the programs and their settings");
	}
	if (!isnan(result->weight)) {
		if (!held)
			put_amount(out, ", and a share of ", result->weight, " in");
		put_amount(out, held ? ", at delta = " : " delta = ", result->delta, "");
	}
	vc_buf_text(out, ".\n");
}

static void put_scope(struct vc_buf *out, const struct vc_bound_result *result,
                      const struct vc_facts *facts)
{
	if (!isnan(result->shares))
		vc_buf_printf(out, "  It covers this run alone, and assumes: %s.\n",
		              result->method->conditions);
	else if (result->method->tests)
		vc_buf_text(out, "  It covers any choice of settings, for one training table and "
		                 "one test table.\n");
	else if (is_method(result, "held"))
		vc_buf_text(out, "  It covers any choice of settings, seeds and shares, even one "
		                 "made by the held rows.\n");
	if (result->by_group)
		vc_buf_text(out, "  It is the error on a random row of a new group: a large group "
		                 "counts as much as a small one.\n");
	if (facts->has_model)
		vc_buf_printf(out,
		              "  It assumes independent %s%s, and that no other program chose or "
		              "changed cells after results were seen.\n",
		              result->by_group ? "groups" : "rows",
		              facts->vouched ? ", as --independent vouched" : "");
}

void vc_explain_bound(struct vc_buf *out, const struct vc_candidates *candidates, size_t row,
                      const struct vc_method *asked, const struct vc_bound_result *result,
                      const struct vc_facts *facts)
{
	vc_buf_printf(out, "%sRow %zu", row > 0 ? "\n" : "", row + 1);
	put_field(out, ", ", candidates, row, "family");
	put_field(out, ", k=", candidates, row, "k");
	put_field(out, ", ", candidates, row, "params");
	if (!result->method && facts->decided && asked == vc_methods) {
		put_field(out, ": ", candidates, row, "status");
		vc_buf_text(
		        out,
		        ".\n  The row keeps the limits that model-cut or model-cover gave it.\n");
		return;
	}
	if (!result->method) {
		vc_buf_printf(out, ": no bound.\n  Method %s needs %s.\n", asked->name,
		              asked->inputs);
		return;
	}
	put_field(out, ": ", candidates, row, "status");
	put_field(out, " bound ", candidates, row, "bound");
	vc_buf_text(out, ".\n");
	put_evidence(out, result);
	if (!result->flaws)
		put_scope(out, result, facts);
	for (size_t i = 0; i < VC_COUNT(reasons); i++) {
		if (!applies(&reasons[i], result))
			continue;
		vc_buf_printf(out, "  Heuristic because %s.\n", cause_of(&reasons[i], result));
		vc_buf_printf(out, "  For a proof, %s.\n",
		              result->method->regress ? HOLD_OUT ", and " COVER
		                                      : reasons[i].remedy);
	}
	if (asked == vc_methods && vc_has_unused_test(facts))
		vc_buf_text(out,
		            "  The test results play no part; --method binomial would use them.\n");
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
