/* Each method spends a share of delta on one inequality. By the union bound all hold at once, so
 * the least of them may be chosen afterwards: structural risk minimisation (Vapnik 1995). */
#include "bound/theorems.h"
#include "candidates/evidence.h"
#include <math.h>
#include <string.h>

static double class_size(const struct vc_facts *facts)
{
	return isnan(facts->log_growth) ? facts->vc : facts->log_growth;
}

/* Proven comes first, then anything that says something, then the lesser bound. */
static struct vc_bound_result better(struct vc_bound_result a, struct vc_bound_result b)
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
	const int kinds = !isnan(facts->bits) + isfinite(class_size(facts)) + !isnan(facts->gibbs);

	return prior * kinds > 1 ? 1.0 / kinds : prior;
}

static struct vc_bound_result best(const struct vc_facts *facts, const struct vc_terms *terms)
{
	static const char *const certificates[] = {"occam", "hypergeometric", "pacbayes"};
	struct vc_facts row = *facts;
	struct vc_terms strict = *terms;
	struct vc_bound_result result = {.bound = NAN};

	if (!isnan(facts->held_n))
		return vc_apply_method(vc_method_find("held"), facts, terms);
	row.prior = prior_of_each_kind(facts, terms->lone ? 1 : facts->prior);
	strict.has_priors = true;
	for (size_t i = 0; i < VC_COUNT(certificates); i++)
		result = better(result,
		                vc_apply_method(vc_method_find(certificates[i]), &row, &strict));
	if (!result.method || result.flaws & VC_FLAW_INFINITE)
		result = better(result, vc_apply_method(vc_method_find("margin"), &row, terms));
	if (!result.method && isnan(vc_facts_errors(facts)))
		result = vc_apply_method(vc_method_find("regression"), facts, terms);
	return result;
}

const struct vc_method vc_methods[] = {
        {"best", best, NULL,
         "held rows, or n and errors with one of bits, log_growth, vc, or gibbs and kl",
         "held where a row has it, else the least of occam, hypergeometric and pacbayes",
         "a prior, and proven evidence", "the union bound", .spends = VC_EV_ALL},
        {"held", vc_by_held, NULL,
         "held_n, held_errors and held_bits, from a table that data-hold wrote",
         "Binv(held_errors, held_n, delta 2^-held_bits)", "no stage learned from the held rows",
         "Langford 2005; Hoeffding 1963", .spends = 0},
        {"occam", vc_by_occam, "a code length in bits of", "n, errors and bits",
         "Binv(e, n, D 2^-bits)", "the code was fixed before the rows were seen", "Langford 2005",
         .spends = VC_EV_BITS},
        {"binomial", vc_by_binomial, NULL, "test_n and test_errors, which model-score writes",
         "Binv(test_errors, test_n, delta 2^-code_bits / 16), or with --once delta / test_models",
         "the test rows had no part in making the models", "Langford 2005", .tests = true},
        {"hypergeometric", vc_by_hypergeometric, "a log growth function of",
         "n, errors, and log_growth or vc",
         "max(1, K - 1 - e) / 4n, for the least K with Hyp(e; n, K, 5n) <= D / (4 exp G)",
         "the class was fixed beforehand; two classes if G comes from vc",
         "Leboeuf, LeBlanc and Marchand 2021", .spends = VC_EV_GROWTH | VC_EV_VC},
        {"relative", vc_by_relative, "a log growth function of", "n, errors, and log_growth or vc",
         "r + 2E + 2 sqrt(E r + E^2), E = (G + ln(4/D)) / n",
         "the class was fixed beforehand; two classes if G comes from vc",
         "Vapnik and Chervonenkis 1974; Anthony and Shawe-Taylor 1993",
         .spends = VC_EV_GROWTH | VC_EV_VC},
        {"pacbayes", vc_by_pacbayes, "a divergence in nats of", "n, gibbs and kl",
         "2Q, for the largest Q with KL(gibbs, Q) <= (kl + ln(2 sqrt(n) / D)) / n",
         "two classes; n >= 8; a positive semi-definite kernel, fixed beforehand",
         "Langford and Shawe-Taylor 2002; Maurer 2004", .spends = VC_EV_GIBBS},
        {"castro", vc_by_castro, "a VC dimension of", "n, errors and vc, and k on a ladder",
         "r + 8 sqrt((h ln(n+1) + 3 + k ln 2 + ln(1/delta)) / 2n)",
         "two classes; one nested ladder, fixed beforehand", "Castro 2009", .ladder = true},
        {"castro-tree", vc_by_castro_tree, "k(d+1) =", "n, errors, k and d",
         "castro with h = k(d+1)", "two classes; one ladder of trees on numeric features",
         "Castro 2009", .ladder = true},
        {"castro-sup", vc_by_castro_sup, "a VC dimension of", "n, errors and vc",
         "r + 2 sqrt((h ln(n+1) + ln 2) / n)",
         "it bounds the largest gap on average, at no confidence level", "Castro 2009",
         .estimate = true},
        {"castro-erm", vc_by_castro_erm, "a VC dimension of", "n, errors and vc",
         "r + 4 sqrt((h ln(n+1) + ln 2) / n)",
         "it bounds the excess risk of exact ERM on average, at no confidence level", "Castro 2009",
         .estimate = true},
        {"vapnik", vc_by_vapnik, "a VC dimension of", "n, errors and vc",
         "r + sqrt((h (ln(2n/h) + 1) - ln(D/4)) / n)",
         "the formula lacks a term 1/n that its proof needs", "Vapnik 1995; Bera 2002",
         .estimate = true},
        {"margin", vc_by_margin, "an estimated VC dimension of", "n, errors and margin_vc",
         "vapnik with h = min(ceil(radius^2 / margin^2), d) + 1",
         "the radius and the margin come from the data, not from beforehand",
         "Vapnik 1995; Hush and Scovel 2001", .estimate = true},
        {"regression", vc_by_regression, "an effective dimension of", "n, risk, and dof or vc",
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

struct vc_bound_result vc_apply_method(const struct vc_method *method, const struct vc_facts *facts,
                                       const struct vc_terms *terms)
{
	struct vc_bound_result result = method->apply(facts, terms);

	if (isnan(result.bound))
		return (struct vc_bound_result){.bound = NAN};
	if (result.method)
		return result;
	result.method = method;
	if (result.flaws & VC_FLAW_UNPROVEN && method->apply != vc_by_held && !method->tests)
		result.doubts = facts->why & ~(unsigned)VC_WHY_OF_TEST;
	if (result.doubts & VC_WHY_HELD) /* mending the others would not help */
		result.doubts = (result.doubts & ~(unsigned)VC_WHY_OF_TRAINING) | VC_WHY_HELD;
	if (method->estimate)
		result.flaws |= VC_FLAW_FORMULA;
	return result;
}

size_t vc_delta_shares(struct vc_delta_share shares[VC_DELTA_SHARES_MAX],
                       const struct vc_method *method, const struct vc_facts *facts)
{
	const double prior =
	        method->apply == best ? prior_of_each_kind(facts, facts->prior) : facts->prior;
	const struct vc_delta_share offers[VC_DELTA_SHARES_MAX] = {
	        {VC_EV_BITS, prior, facts->n, isnan(facts->bits) ? NAN : 0},
	        {isnan(facts->log_growth) ? VC_EV_VC : VC_EV_GROWTH, prior, facts->n,
	         class_size(facts)},
	        {VC_EV_GIBBS, prior, facts->n, isnan(facts->gibbs) ? NAN : 0},
	};
	size_t count = 0;

	for (size_t i = 0; i < VC_DELTA_SHARES_MAX && !isnan(prior) && !isnan(facts->n); i++)
		if (offers[i].kind & method->spends & ~facts->unproven && isfinite(offers[i].size))
			shares[count++] = offers[i];
	return count;
}
