#include "bound/method.h"
#include "candidates/evidence.h"
#include "theory/growth.h"
#include "theory/inequality.h"
#include "theory/series.h"
#include <math.h>
#include <string.h>

static const struct vc_verdict no_verdict = {.bound = NAN};

static double either(double first, double second)
{
	return isnan(first) ? second : first;
}

static unsigned flaw_if(bool condition, enum vc_flaw flaw)
{
	return condition ? (unsigned)flaw : 0;
}

static double log_failure(const struct vc_verdict *verdict)
{
	return log(verdict->delta) + log(verdict->weight);
}

/* All the training rows, with the whole of delta. */
static struct vc_verdict on_all_rows(const struct vc_facts *facts, const struct vc_terms *terms,
                                     double size)
{
	return (struct vc_verdict){.bound = NAN,
	                           .n = facts->n,
	                           .errors = vc_facts_errors(facts),
	                           .size = size,
	                           .delta = terms->delta,
	                           .weight = 1,
	                           .shares = NAN};
}

/* The rows that had no part in fixing the class. All the errors are a safe count for them. */
static struct vc_verdict on_counted_rows(const struct vc_facts *facts, const struct vc_terms *terms,
                                         double size)
{
	struct vc_verdict verdict = on_all_rows(facts, terms, size);

	verdict.n = either(facts->counted_n, verdict.n);
	verdict.errors = either(facts->counted_errors, verdict.errors);
	if (verdict.errors > verdict.n)
		verdict.errors = verdict.n;
	return verdict;
}

static bool lacks_input(const struct vc_verdict *verdict)
{
	return isnan(verdict->n) || isnan(verdict->errors) || isnan(verdict->size);
}

/* Choosing rows and running the same method again must not give those that are left more of delta.
 */
static double shares_of(const char *name, const struct vc_facts *facts,
                        const struct vc_terms *terms)
{
	return vc_span_is(facts->method, name) ? fmax(terms->shares, facts->shares) : terms->shares;
}

/* Give the verdict the row's prior, or else an equal share. */
static void share_delta(struct vc_verdict *verdict, const char *name, const struct vc_facts *facts,
                        const struct vc_terms *terms)
{
	if (isnan(facts->prior)) {
		verdict->shares = shares_of(name, facts, terms);
		verdict->weight = 1 / verdict->shares;
		verdict->flaws |= flaw_if(terms->has_priors, VC_FLAW_NO_PRIOR);
	} else {
		verdict->weight = facts->prior;
		verdict->flaws |= flaw_if(terms->overspent, VC_FLAW_OVERSPENT);
	}
}

static unsigned dimension_flaws(const struct vc_facts *facts)
{
	return flaw_if(facts->unproven & VC_EV_VC, VC_FLAW_UNPROVEN) |
	       flaw_if(facts->classes > 2, VC_FLAW_CLASSES) |
	       flaw_if(isinf(facts->vc), VC_FLAW_INFINITE);
}

static struct vc_verdict occam(const struct vc_facts *facts, const struct vc_terms *terms)
{
	struct vc_verdict verdict = on_counted_rows(facts, terms, facts->bits);

	if (lacks_input(&verdict))
		return no_verdict;
	share_delta(&verdict, "occam", facts, terms);
	verdict.flaws |= flaw_if(facts->unproven & VC_EV_BITS, VC_FLAW_UNPROVEN);
	verdict.bound = vc_binomial_bound(verdict.errors, verdict.n,
	                                  log_failure(&verdict) - facts->bits * VC_LN2);
	return verdict;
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

/* Equal errors may be chance, but only another AUC shows that they are. Where scores are sums,
 * rounding alone can reorder ties, and so the AUC shows nothing. */
static bool repeats_training(const struct vc_facts *facts)
{
	const bool sums = vc_span_is(facts->family, "svm") || vc_span_is(facts->family, "ridge") ||
	                  vc_span_is(facts->family, "plane");

	return facts->test_n == facts->n && facts->test_errors == facts->errors &&
	       (sums || !(fabs(facts->test_auc - facts->auc) > 1e-9));
}

static struct vc_verdict binomial(const struct vc_facts *facts, const struct vc_terms *terms)
{
	struct vc_verdict verdict = on_all_rows(facts, terms, 0);

	if (facts->has_model || !isnan(facts->test_n) || !isnan(facts->test_errors)) {
		verdict.n = facts->test_n;
		verdict.errors = facts->test_errors;
		verdict.flaws =
		        flaw_if(terms->on_training || repeats_training(facts), VC_FLAW_TRAINING);
	} else {
		verdict.flaws = flaw_if(describes_training(facts), VC_FLAW_TRAINING);
	}
	if (lacks_input(&verdict))
		return no_verdict;
	verdict.shares = fmax(facts->test_models, shares_of("binomial", facts, terms));
	verdict.weight = 1 / verdict.shares;
	verdict.bound = vc_binomial_bound(verdict.errors, verdict.n, log_failure(&verdict));
	return verdict;
}

typedef double growth_bound_fn(double errors, double n, double log_growth, double log_delta);

static struct vc_verdict by_growth(const char *name, growth_bound_fn *formula,
                                   const struct vc_facts *facts, const struct vc_terms *terms)
{
	struct vc_verdict verdict =
	        on_counted_rows(facts, terms, either(facts->log_growth, facts->vc));

	if (lacks_input(&verdict))
		return no_verdict;
	if (isnan(facts->log_growth)) {
		verdict.size = isinf(facts->vc) ? INFINITY : vc_log_sauer(5 * verdict.n, facts->vc);
		verdict.flaws = dimension_flaws(facts);
	} else {
		verdict.flaws = flaw_if(facts->unproven & VC_EV_GROWTH, VC_FLAW_UNPROVEN) |
		                flaw_if(isinf(facts->log_growth), VC_FLAW_INFINITE);
	}
	share_delta(&verdict, name, facts, terms);
	verdict.bound = formula(verdict.errors, verdict.n, verdict.size, log_failure(&verdict));
	return verdict;
}

static struct vc_verdict hypergeometric(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return by_growth("hypergeometric", vc_hypergeometric_bound, facts, terms);
}

static struct vc_verdict relative(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return by_growth("relative", vc_relative_bound, facts, terms);
}

static struct vc_verdict pacbayes(const struct vc_facts *facts, const struct vc_terms *terms)
{
	struct vc_verdict verdict = on_counted_rows(facts, terms, facts->kl);
	const double risk = either(facts->counted_errors / verdict.n,
	                           either(facts->errors / facts->n, facts->risk));

	verdict.errors = facts->gibbs * verdict.n;
	if (lacks_input(&verdict))
		return no_verdict;
	share_delta(&verdict, "pacbayes", facts, terms);
	verdict.flaws |= flaw_if(facts->unproven & VC_EV_GIBBS, VC_FLAW_UNPROVEN) |
	                 flaw_if(facts->classes > 2, VC_FLAW_CLASSES) |
	                 flaw_if(verdict.n < 8, VC_FLAW_FEW_ROWS) |
	                 flaw_if(risk > 2 * facts->gibbs * (1 + 1e-9), VC_FLAW_NOT_VOTE);
	verdict.bound =
	        vc_pacbayes_bound(facts->gibbs, verdict.n, facts->kl, log_failure(&verdict));
	return verdict;
}

/* Rung k takes 2^-k of delta, and a class that is on no ladder takes it all. */
static struct vc_verdict on_ladder(const char *name, double h, const struct vc_facts *facts,
                                   const struct vc_terms *terms)
{
	struct vc_verdict verdict = on_all_rows(facts, terms, h);
	const double rung = isnan(facts->k) ? 0 : fmax(facts->k, 1);

	if (lacks_input(&verdict))
		return no_verdict;
	verdict.weight = exp2(-rung);
	verdict.shares = shares_of(name, facts, terms);
	verdict.flaws = dimension_flaws(facts) |
	                flaw_if(facts->counted_n < facts->n, VC_FLAW_COUNTED) |
	                flaw_if(rung == 0 && verdict.shares > 1, VC_FLAW_LADDER);
	verdict.bound = verdict.errors / verdict.n +
	                vc_castro_penalty(verdict.n, h, rung, log(terms->delta));
	return verdict;
}

static struct vc_verdict castro(const struct vc_facts *facts, const struct vc_terms *terms)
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

static struct vc_verdict castro_tree(const struct vc_facts *facts, const struct vc_terms *terms)
{
	if (isnan(facts->k))
		return no_verdict;
	const double h = either(fmax(facts->k, 1) * (facts->d + 1), facts->vc);
	struct vc_verdict verdict = on_ladder("castro-tree", h, facts, terms);

	verdict.flaws |= flaw_if(!fits_tree_penalty(facts, h), VC_FLAW_NOT_TREE);
	return verdict;
}

static struct vc_verdict in_expectation(double times, const struct vc_facts *facts,
                                        const struct vc_terms *terms)
{
	struct vc_verdict verdict = on_all_rows(facts, terms, facts->vc);

	verdict.weight = NAN;
	verdict.bound =
	        verdict.errors / verdict.n + times * vc_expected_deviation(verdict.n, verdict.size);
	return verdict;
}

static struct vc_verdict castro_sup(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return in_expectation(1, facts, terms);
}

static struct vc_verdict castro_erm(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return in_expectation(2, facts, terms);
}

static struct vc_verdict by_vapnik(const char *name, double h, const struct vc_facts *facts,
                                   const struct vc_terms *terms)
{
	struct vc_verdict verdict = on_all_rows(facts, terms, h);

	if (lacks_input(&verdict))
		return no_verdict;
	share_delta(&verdict, name, facts, terms);
	verdict.flaws = 0; /* the formula is the reason, and mending the prior would not help */
	verdict.bound =
	        verdict.errors / verdict.n + vc_vapnik_penalty(verdict.n, h, log_failure(&verdict));
	return verdict;
}

static struct vc_verdict vapnik(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return by_vapnik("vapnik", facts->vc, facts, terms);
}

static struct vc_verdict margin(const struct vc_facts *facts, const struct vc_terms *terms)
{
	return by_vapnik("margin", facts->margin_vc, facts, terms);
}

static struct vc_verdict regression(const struct vc_facts *facts, const struct vc_terms *terms)
{
	const double h = either(facts->dof, isinf(facts->vc) ? NAN : facts->vc);
	struct vc_verdict verdict = on_all_rows(facts, terms, h);

	verdict.errors = vc_facts_risk(facts) * facts->n;
	if (lacks_input(&verdict) || !isnan(facts->classes))
		return no_verdict;
	verdict.weight = NAN;
	verdict.bound = vc_regression_bound(vc_facts_risk(facts), facts->n, h);
	return verdict;
}

/* Proven comes first, then anything that says something, then the lesser bound. */
static struct vc_verdict better(struct vc_verdict a, struct vc_verdict b)
{
	if (!a.method || !b.method)
		return a.method ? a : b;
	if (!a.flaws != !b.flaws)
		return a.flaws ? b : a;
	if ((a.flaws ^ b.flaws) & VC_FLAW_INFINITE)
		return a.flaws & VC_FLAW_INFINITE ? b : a;
	return b.bound < a.bound ? b : a;
}

/* Each kind of evidence spends the prior once. A fitter's priors leave room for that. */
static double prior_of_each_kind(const struct vc_facts *facts, double prior)
{
	const int kinds = !isnan(facts->bits) + isfinite(either(facts->log_growth, facts->vc)) +
	                  !isnan(facts->gibbs);

	return prior * kinds > 1 ? 1.0 / kinds : prior;
}

static struct vc_verdict best(const struct vc_facts *facts, const struct vc_terms *terms)
{
	static const char *const certificates[] = {"occam", "hypergeometric", "pacbayes"};
	struct vc_facts row = *facts;
	struct vc_terms strict = *terms;
	struct vc_verdict verdict = no_verdict;

	row.prior = prior_of_each_kind(facts, terms->lone ? 1 : facts->prior);
	strict.has_priors = true;
	for (size_t i = 0; i < VC_COUNT(certificates); i++)
		verdict = better(verdict, vc_judge(vc_method_find(certificates[i]), &row, &strict));
	if (!verdict.method || verdict.flaws & VC_FLAW_INFINITE)
		verdict = better(verdict, vc_judge(vc_method_find("margin"), &row, terms));
	if (!verdict.method && isnan(vc_facts_errors(facts)))
		verdict = vc_judge(vc_method_find("regression"), facts, terms);
	return verdict;
}

const struct vc_method vc_methods[] = {
        {"best", best, NULL, "n and errors, with one of bits, log_growth, vc, or gibbs and kl",
         "the least of occam, hypergeometric and pacbayes", "a prior, and proven evidence",
         "the union bound", .spends = VC_EV_ALL},
        {"occam", occam, "a code length in bits of", "n, errors and bits", "Binv(e, n, D 2^-bits)",
         "the code was fixed before the rows were seen", "Langford 2005", .spends = VC_EV_BITS},
        {"binomial", binomial, NULL, "test_n and test_errors, which model-score writes",
         "Binv(test_errors, test_n, delta / test_models)",
         "the test rows had no part in making the models", "Langford 2005", .held_out = true},
        {"hypergeometric", hypergeometric, "a log growth function of",
         "n, errors, and log_growth or vc",
         "max(1, K - 1 - e) / 4n, for the least K with Hyp(e; n, K, 5n) <= D / (4 exp G)",
         "the class was fixed beforehand; two classes if G comes from vc",
         "Leboeuf, LeBlanc and Marchand 2021", .spends = VC_EV_GROWTH | VC_EV_VC},
        {"relative", relative, "a log growth function of", "n, errors, and log_growth or vc",
         "r + 2E + 2 sqrt(E r + E^2), E = (G + ln(4/D)) / n",
         "the class was fixed beforehand; two classes if G comes from vc",
         "Vapnik and Chervonenkis 1974; Anthony and Shawe-Taylor 1993",
         .spends = VC_EV_GROWTH | VC_EV_VC},
        {"pacbayes", pacbayes, "a divergence in nats of", "n, gibbs and kl",
         "2Q, for the largest Q with KL(gibbs, Q) <= (kl + ln(2 sqrt(n) / D)) / n",
         "two classes; n >= 8; a positive semi-definite kernel, fixed beforehand",
         "Langford and Shawe-Taylor 2002; Maurer 2004", .spends = VC_EV_GIBBS},
        {"castro", castro, "a VC dimension of", "n, errors and vc, and k on a ladder",
         "r + 8 sqrt((h ln(n+1) + 3 + k ln 2 + ln(1/delta)) / 2n)",
         "two classes; one nested ladder, fixed beforehand", "Castro 2009", .ladder = true},
        {"castro-tree", castro_tree, "k(d+1) =", "n, errors, k and d", "castro with h = k(d+1)",
         "two classes; one ladder of trees on numeric features", "Castro 2009", .ladder = true},
        {"castro-sup", castro_sup, "a VC dimension of", "n, errors and vc",
         "r + 2 sqrt((h ln(n+1) + ln 2) / n)",
         "it bounds the largest gap on average, at no confidence level", "Castro 2009",
         .estimate = true},
        {"castro-erm", castro_erm, "a VC dimension of", "n, errors and vc",
         "r + 4 sqrt((h ln(n+1) + ln 2) / n)",
         "it bounds the excess risk of exact ERM on average, at no confidence level", "Castro 2009",
         .estimate = true},
        {"vapnik", vapnik, "a VC dimension of", "n, errors and vc",
         "r + sqrt((h (ln(2n/h) + 1) - ln(D/4)) / n)",
         "the formula lacks a term 1/n that its proof needs", "Vapnik 1995; Bera 2002",
         .estimate = true},
        {"margin", margin, "an estimated VC dimension of", "n, errors and margin_vc",
         "vapnik with h = min(ceil(radius^2 / margin^2), d) + 1",
         "the radius and the margin come from the data, not from beforehand",
         "Vapnik 1995; Hush and Scovel 2001", .estimate = true},
        {"regression", regression, "an effective dimension of", "n, risk, and dof or vc",
         "mse / (1 - sqrt(p - p ln p + ln(n) / 2n)), p = h/n",
         "the theorem's unknown constants are set to 1", "Cherkassky et al. 1999", .estimate = true,
         .regress = true},
        {0},
};

const struct vc_method *vc_method_find(const char *name)
{
	for (const struct vc_method *method = vc_methods; method->name; method++)
		if (strcmp(method->name, name) == 0)
			return method;
	return NULL;
}

struct vc_verdict vc_judge(const struct vc_method *method, const struct vc_facts *facts,
                           const struct vc_terms *terms)
{
	struct vc_verdict verdict = method->apply(facts, terms);

	if (isnan(verdict.bound))
		return no_verdict;
	verdict.method = verdict.method ? verdict.method : method;
	verdict.flaws |= flaw_if(method->estimate, VC_FLAW_FORMULA);
	return verdict;
}

size_t vc_stakes(struct vc_stake stakes[VC_STAKES_MAX], const struct vc_method *method,
                 const struct vc_facts *facts)
{
	const double prior =
	        method->apply == best ? prior_of_each_kind(facts, facts->prior) : facts->prior;
	const struct vc_stake offers[VC_STAKES_MAX] = {
	        {VC_EV_BITS, prior, facts->n, isnan(facts->bits) ? NAN : 0},
	        {isnan(facts->log_growth) ? VC_EV_VC : VC_EV_GROWTH, prior, facts->n,
	         either(facts->log_growth, facts->vc)},
	        {VC_EV_GIBBS, prior, facts->n, isnan(facts->gibbs) ? NAN : 0},
	};
	size_t count = 0;

	for (size_t i = 0; i < VC_STAKES_MAX && !isnan(prior) && !isnan(facts->n); i++)
		if (offers[i].kind & method->spends & ~facts->unproven && isfinite(offers[i].size))
			stakes[count++] = offers[i];
	return count;
}
