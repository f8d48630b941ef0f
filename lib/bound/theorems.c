#include "bound/theorems.h"
#include "candidates/evidence.h"
#include "theory/claim.h"
#include "theory/growth.h"
#include "theory/inequality.h"
#include "theory/prior.h"
#include "theory/series.h"
#include <math.h>

static const struct vc_bound_result no_bound = {.bound = NAN};

static double either(double first, double second)
{
	return isnan(first) ? second : first;
}

static unsigned flaw_if(bool condition, enum vc_flaw flaw)
{
	return condition ? (unsigned)flaw : 0;
}

static double log_failure(const struct vc_bound_result *result)
{
	return log(result->delta) + log(result->weight);
}

static double binomial_limit(const struct vc_bound_result *result, double bits)
{
	return vc_claim_limit(vc_claim_of(VC_METRIC_ERROR, result->errors, result->n),
	                      log_failure(result) - bits * VC_LN2);
}

/* All the training rows, with the whole of delta. */
static struct vc_bound_result on_all_rows(const struct vc_facts *facts,
                                          const struct vc_terms *terms, double size)
{
	return (struct vc_bound_result){.bound = NAN,
	                                .n = facts->n,
	                                .errors = vc_facts_errors(facts),
	                                .size = size,
	                                .delta = terms->delta,
	                                .weight = 1,
	                                .shares = NAN};
}

/* The rows that had no part in fixing the class. All the errors are a safe count for them. */
static struct vc_bound_result on_counted_rows(const struct vc_facts *facts,
                                              const struct vc_terms *terms, double size)
{
	struct vc_bound_result result = on_all_rows(facts, terms, size);

	result.n = either(facts->counted_n, result.n);
	result.errors = either(facts->counted_errors, result.errors);
	if (result.errors > result.n)
		result.errors = result.n;
	return result;
}

static bool lacks_input(const struct vc_bound_result *result)
{
	return isnan(result->n) || isnan(result->errors) || isnan(result->size);
}

/* Running the same method again on fewer rows must not give those more of delta. */
static double shares_of(const char *name, const struct vc_facts *facts,
                        const struct vc_terms *terms)
{
	return vc_span_is(facts->method, name) ? fmax(terms->shares, facts->shares) : terms->shares;
}

/* Give the result the row's prior, or else an equal share. */
static void share_delta(struct vc_bound_result *result, const char *name,
                        const struct vc_facts *facts, const struct vc_terms *terms)
{
	if (isnan(facts->prior)) {
		result->shares = shares_of(name, facts, terms);
		result->weight = 1 / result->shares;
		result->flaws |= flaw_if(terms->has_priors, VC_FLAW_NO_PRIOR);
	} else {
		result->weight = facts->prior;
		result->flaws |= flaw_if(terms->overspent, VC_FLAW_OVERSPENT);
	}
}

static unsigned dimension_flaws(const struct vc_facts *facts)
{
	return flaw_if(facts->unproven & VC_EV_VC, VC_FLAW_UNPROVEN) |
	       flaw_if(facts->classes > 2, VC_FLAW_CLASSES) |
	       flaw_if(isinf(facts->vc), VC_FLAW_INFINITE);
}

struct vc_bound_result vc_by_occam(const struct vc_facts *facts, const struct vc_terms *terms)
{
	struct vc_bound_result result = on_counted_rows(facts, terms, facts->bits);

	if (lacks_input(&result))
		return no_bound;
	share_delta(&result, "occam", facts, terms);
	result.flaws |= flaw_if(facts->unproven & VC_EV_BITS, VC_FLAW_UNPROVEN);
	result.bound = binomial_limit(&result, facts->bits);
	return result;
}

/* Beside a test_risk or a cv_risk, too, `errors` is what the training rows gave. */
static bool describes_training(const struct vc_facts *facts)
{
	const double signs[] = {facts->vc,        facts->bits,      facts->log_growth, facts->gibbs,
	                        facts->kl,        facts->margin_vc, facts->dof,        facts->prior,
	                        facts->counted_n, facts->test_risk, facts->cv_risk};

	for (size_t i = 0; i < VC_COUNT(signs); i++)
		if (!isnan(signs[i]))
			return true;
	return facts->family.length > 0;
}

/* The doubts that reach held and test rows. */
static void doubt_if(struct vc_bound_result *result, bool condition, unsigned doubts)
{
	result->flaws |= flaw_if(condition, VC_FLAW_UNPROVEN);
	result->doubts |= condition ? doubts & ~(unsigned)(VC_WHY_OF_TRAINING | VC_WHY_OF_TEST) : 0;
}

/* Given the other rows, the model of each pipeline is fixed, so its held errors are binomial. The
 * bits share delta among all pipelines. */
struct vc_bound_result vc_by_held(const struct vc_facts *facts, const struct vc_terms *terms)
{
	const bool priced = isfinite(facts->held_bits);
	struct vc_bound_result result = on_all_rows(facts, terms, priced ? facts->held_bits : 0);

	result.n = facts->held_n;
	result.errors = facts->held_errors;
	if (isnan(facts->held_errors) && isnan(facts->classes) && !isnan(facts->held_n)) {
		result.bound = facts->held_risk;
		result.errors = facts->held_risk * facts->held_n;
		result.flaws = VC_FLAW_UNBOUNDED;
		result.weight = NAN;
		return result;
	}
	if (lacks_input(&result) || isnan(facts->held_bits))
		return no_bound;
	result.weight = exp2(-result.size);
	result.by_group = !isnan(facts->held_groups) && !isnan(facts->held_group_risk);
	doubt_if(&result, facts->unproven & VC_EV_HELD, facts->why);
	doubt_if(&result, !priced, facts->unproven & VC_EV_HELD ? 0 : VC_WHY_UNPAID);
	doubt_if(&result, facts->by_group && !result.by_group, VC_WHY_GROUPED);
	const double log_delta = log(terms->delta) - result.size * VC_LN2;

	if (!result.by_group) {
		result.bound = vc_claim_limit(vc_claim_of(VC_METRIC_ERROR, result.errors, result.n),
		                              log_delta);
		return result;
	}
	result.n = facts->held_groups;
	result.errors = facts->held_group_risk * result.n;
	result.bound = vc_hoeffding_bound(facts->held_group_risk, result.n, log_delta);
	return result;
}

/* A test table of one class, or cut from a sorted file, is not drawn as new rows will be. Its
 * largest class then has another share than in training, by more than four standard errors. A user
 * who vouched for the training rows may have balanced them on purpose. */
static bool has_other_mix(const struct vc_facts *facts)
{
	const double share = (facts->baseline * facts->n + facts->test_baseline * facts->test_n) /
	                     (facts->n + facts->test_n);
	const double spread = sqrt(share * (1 - share) * (1 / facts->n + 1 / facts->test_n));
	const double gap = fabs(facts->baseline - facts->test_baseline);

	return facts->test_baseline == 0 || (!facts->vouched && gap > 4 * spread + 0.02);
}

static void doubt_test_rows(struct vc_bound_result *result, const struct vc_facts *facts)
{
	result->doubts =
	        (facts->test_why & VC_WHY_OVERLAP) | (has_other_mix(facts) ? VC_WHY_MIX : 0);
	/* A row without code_bits has no hashes of its training rows for model-score to look for.
	 */
	result->flaws = flaw_if(result->doubts, VC_FLAW_DOUBTED) |
	                flaw_if(facts->test_why & ~(unsigned)VC_WHY_OVERLAP, VC_FLAW_TEST_ROWS) |
	                flaw_if(isnan(facts->code_bits) && facts->test_n == facts->n &&
	                                facts->test_errors == facts->errors,
	                        VC_FLAW_TRAINING);
}

struct vc_bound_result vc_by_binomial(const struct vc_facts *facts, const struct vc_terms *terms)
{
	struct vc_bound_result result = on_all_rows(facts, terms, 0);

	if (facts->has_model || !isnan(facts->test_n) || !isnan(facts->test_errors)) {
		result.n = facts->test_n;
		result.errors = facts->test_errors;
		doubt_test_rows(&result, facts);
	} else {
		result.flaws = flaw_if(describes_training(facts), VC_FLAW_TRAINING);
	}
	if (lacks_input(&result))
		return no_bound;
	/* The status of a cut or cover speaks for its other limits too. */
	doubt_if(&result, facts->unproven & (VC_EV_TEST | (facts->decided ? VC_EV_HELD : 0)),
	         facts->why);
	if ((terms->once && !facts->test_is_held) || !isfinite(facts->code_bits)) {
		result.shares = fmax(facts->test_models, shares_of("binomial", facts, terms));
		result.weight = 1 / result.shares;
		result.bound = binomial_limit(&result, 0);
		doubt_if(&result, !terms->once && isinf(facts->code_bits), VC_WHY_UNPAID);
		return result;
	}
	result.size = facts->code_bits;
	result.weight = 1.0 / VC_SLOT_COUNT / fmax(1, facts->test_twins);
	result.bound = binomial_limit(&result, facts->code_bits);
	return result;
}

typedef double growth_bound_fn(double errors, double n, double log_growth, double log_delta);

static struct vc_bound_result by_growth(const char *name, growth_bound_fn *formula,
                                        const struct vc_facts *facts, const struct vc_terms *terms)
{
	struct vc_bound_result result =
	        on_counted_rows(facts, terms, either(facts->log_growth, facts->vc));

	if (lacks_input(&result))
		return no_bound;
	if (isnan(facts->log_growth)) {
		result.size = isinf(facts->vc) ? INFINITY : vc_log_sauer(5 * result.n, facts->vc);
		result.flaws = dimension_flaws(facts);
	} else {
		result.flaws = flaw_if(facts->unproven & VC_EV_GROWTH, VC_FLAW_UNPROVEN) |
		               flaw_if(isinf(facts->log_growth), VC_FLAW_INFINITE);
	}
	share_delta(&result, name, facts, terms);
	result.bound = formula(result.errors, result.n, result.size, log_failure(&result));
	return result;
}

struct vc_bound_result vc_by_hypergeometric(const struct vc_facts *facts,
                                            const struct vc_terms *terms)
{
	return by_growth("hypergeometric", vc_hypergeometric_bound, facts, terms);
}

struct vc_bound_result vc_by_relative(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return by_growth("relative", vc_relative_bound, facts, terms);
}

struct vc_bound_result vc_by_pacbayes(const struct vc_facts *facts, const struct vc_terms *terms)
{
	struct vc_bound_result result = on_counted_rows(facts, terms, facts->kl);
	const double risk = either(facts->counted_errors / result.n,
	                           either(facts->errors / facts->n, facts->risk));

	result.errors = facts->gibbs * result.n;
	if (lacks_input(&result))
		return no_bound;
	share_delta(&result, "pacbayes", facts, terms);
	result.flaws |= flaw_if(facts->unproven & VC_EV_GIBBS, VC_FLAW_UNPROVEN) |
	                flaw_if(facts->classes > 2, VC_FLAW_CLASSES) |
	                flaw_if(result.n < 8, VC_FLAW_FEW_ROWS) |
	                flaw_if(risk > 2 * facts->gibbs * (1 + 1e-9), VC_FLAW_NOT_VOTE);
	result.bound = vc_pacbayes_bound(facts->gibbs, result.n, facts->kl, log_failure(&result));
	return result;
}

/* Rung k takes 2^-k of delta, and a class that is on no ladder takes it all. */
static struct vc_bound_result on_ladder(const char *name, double h, const struct vc_facts *facts,
                                        const struct vc_terms *terms)
{
	struct vc_bound_result result = on_all_rows(facts, terms, h);
	const double rung = isnan(facts->k) ? 0 : fmax(facts->k, 1);

	if (lacks_input(&result))
		return no_bound;
	result.weight = exp2(-rung);
	result.shares = shares_of(name, facts, terms);
	result.flaws = dimension_flaws(facts) |
	               flaw_if(facts->counted_n < facts->n, VC_FLAW_COUNTED) |
	               flaw_if(rung == 0 && result.shares > 1, VC_FLAW_LADDER);
	result.bound =
	        result.errors / result.n + vc_castro_penalty(result.n, h, rung, log(terms->delta));
	return result;
}

struct vc_bound_result vc_by_castro(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return on_ladder("castro", facts->vc, facts, terms);
}

/* The penalty has room for 2 (n+1)^h labelings. The row's own evidence must show that its class has
 * no more; a row with none is taken to be a tree on numbers, for which it holds from n = 7. */
static bool fits_tree_penalty(const struct vc_facts *facts, double h)
{
	if (facts->family.length > 0 && !vc_span_is(facts->family, "tree") &&
	    !vc_span_is(facts->family, "stump"))
		return false;
	if (isnan(facts->vc) && isnan(facts->log_growth))
		return facts->n >= 7;
	return facts->vc <= h || (!(facts->unproven & VC_EV_GROWTH) &&
	                          facts->log_growth <= VC_LN2 + h * log1p(facts->n));
}

struct vc_bound_result vc_by_castro_tree(const struct vc_facts *facts, const struct vc_terms *terms)
{
	if (isnan(facts->k))
		return no_bound;
	const double h = either(fmax(facts->k, 1) * (facts->d + 1), facts->vc);
	struct vc_bound_result result = on_ladder("castro-tree", h, facts, terms);

	result.flaws |= flaw_if(!fits_tree_penalty(facts, h), VC_FLAW_NOT_TREE);
	return result;
}

static struct vc_bound_result in_expectation(double times, const struct vc_facts *facts,
                                             const struct vc_terms *terms)
{
	struct vc_bound_result result = on_all_rows(facts, terms, facts->vc);

	result.weight = NAN;
	result.bound =
	        result.errors / result.n + times * vc_expected_deviation(result.n, result.size);
	return result;
}

struct vc_bound_result vc_by_castro_sup(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return in_expectation(1, facts, terms);
}

struct vc_bound_result vc_by_castro_erm(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return in_expectation(2, facts, terms);
}

static struct vc_bound_result by_vapnik(const char *name, double h, const struct vc_facts *facts,
                                        const struct vc_terms *terms)
{
	struct vc_bound_result result = on_all_rows(facts, terms, h);

	if (lacks_input(&result))
		return no_bound;
	share_delta(&result, name, facts, terms);
	result.flaws = 0; /* the formula is the reason, and mending the prior would not help */
	result.bound =
	        result.errors / result.n + vc_vapnik_penalty(result.n, h, log_failure(&result));
	return result;
}

struct vc_bound_result vc_by_vapnik(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return by_vapnik("vapnik", facts->vc, facts, terms);
}

struct vc_bound_result vc_by_margin(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return by_vapnik("margin", facts->margin_vc, facts, terms);
}

struct vc_bound_result vc_by_regression(const struct vc_facts *facts, const struct vc_terms *terms)
{
	const double h = either(facts->dof, isinf(facts->vc) ? NAN : facts->vc);
	struct vc_bound_result result = on_all_rows(facts, terms, h);

	result.errors = vc_facts_risk(facts) * facts->n;
	if (lacks_input(&result) || !isnan(facts->classes))
		return no_bound;
	result.weight = NAN;
	result.bound = vc_regression_bound(vc_facts_risk(facts), facts->n, h);
	return result;
}
