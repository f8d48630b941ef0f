/* Upper bounds on the true risk, as vckit-theory(7) states them. `log_delta` is the logarithm of
 * the probability that the bound fails, and is negative. Counts are whole, with errors <= n and
 * n <= VC_SAMPLE_MAX. Rounding errs upward. */
#ifndef VC_THEORY_INEQUALITY_H
#define VC_THEORY_INEQUALITY_H

#define VC_SAMPLE_MAX 1e15

/* The largest risk under which so few errors have probability delta. For a model that a code
 * describes in b bits, take b ln 2 off `log_delta`. Takes a few microseconds. */
double vc_binomial_bound(double errors, double n, double log_delta);

/* The same for the mean of n independent losses in [0, 1] (Hoeffding 1963, Theorem 1). */
double vc_hoeffding_bound(double mean, double n, double log_delta);

/* `log_growth` is at least the logarithm of the growth function at 5n points. */
double vc_hypergeometric_bound(double errors, double n, double log_growth, double log_delta);
double vc_relative_bound(double errors, double n, double log_growth, double log_delta);

/* For the majority vote: twice the bound on the Gibbs classifier. `kl` is in nats. */
double vc_pacbayes_bound(double gibbs, double n, double kl, double log_delta);

/* Terms to add to the training risk of a class of VC dimension h. `rung` is 0 for a lone class. */
double vc_castro_penalty(double n, double h, double rung, double log_delta);
double vc_vapnik_penalty(double n, double h, double log_delta);

/* The expected largest gap between training and true risk. Twice this bounds the excess of ERM. */
double vc_expected_deviation(double n, double h);

/* Vapnik's estimate of the true mean squared error; INFINITY where h is too large for it. */
double vc_regression_bound(double mse, double n, double h);
#endif
