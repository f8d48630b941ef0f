/* The primal problem on landmarks: minimise a' K a / 2 plus each row's cost times its loss, over
 * the landmarks' coefficients a and the bias. The loss is the hinge, or in regression the residual
 * beyond epsilon, with each corner rounded by a parabola over a `width` (Chapelle 2007). */
#ifndef VC_LEARN_SVM_LANDMARK_LANDMARK_LOSS_H
#define VC_LEARN_SVM_LANDMARK_LANDMARK_LOSS_H
#include "learn/meter.h"
#include "learn/svm/kernel/smo_data.h"
#include "learn/svm/landmark/landmark_values.h"
#include <math.h>

/* All the rows of a problem that have the same features and target. */
struct vc_landmark_example {
	double target, low,
	        high;     /* the limits of beta, which is minus the slope of its loss in f */
	double f, change; /* the second is that of f along the step in hand */
	uint32_t row;
};

/* A vector of unknowns has the m coefficients and then the bias. */
struct vc_landmark_loss {
	struct vc_landmark_values values;
	const struct vc_run *run;
	struct vc_meter *meter;               /* in the multiplications of a product of matrices */
	double value_work;                    /* of one kernel value */
	struct vc_landmark_example *examples; /* in a random order */
	size_t count, used;                   /* the first `used` stand for all, */
	double scale;                         /* each with so many times its cost */
	double epsilon, width;
	bool regress;
	double start, level; /* the first f, and the mean size of the residuals that it leaves */
	double *gram;        /* K, m x m */
	double *sums;        /* room for the passes */
	struct vc_arena arena;
};

/* Starts `meter` on `run`, with the work that such a problem usually takes. */
int vc_landmark_loss_open(struct vc_landmark_loss *loss, const struct vc_smo_data *data,
                          const struct vc_svm_problem *problem, const struct vc_run *run,
                          struct vc_meter *meter, struct vc_err *err);
void vc_landmark_loss_close(struct vc_landmark_loss *loss);

enum { VC_LANDMARK_SAMPLE_PER_UNKNOWN = 3, VC_LANDMARK_SAMPLE_MIN = 1000 }; /* for a Hessian */

/* vc_cholesky, counted on the meter. */
int vc_landmark_factor(double *a, size_t n, double least, size_t *factored,
                       const struct vc_landmark_loss *loss, struct vc_err *err);

/* An example's scaled loss where its value is f, with two derivatives. */
struct vc_loss_terms {
	double loss, beta, curvature;
};

static inline void vc_add_corner(struct vc_loss_terms *terms, double past, double limit,
                                 double width)
{
	const double share = past / width + 0.5, held = share < 0 ? 0 : share > 1 ? 1 : share;

	terms->loss += fabs(limit) * width * held * (share - held / 2);
	terms->beta += limit * held;
	terms->curvature += held == share ? fabs(limit) / width : 0;
}

static inline struct vc_loss_terms vc_loss_at(const struct vc_landmark_loss *loss,
                                              const struct vc_landmark_example *example, double f)
{
	struct vc_loss_terms terms = {0};

	vc_add_corner(&terms, example->target - f - loss->epsilon, loss->scale * example->high,
	              loss->width);
	vc_add_corner(&terms, f - example->target - loss->epsilon, loss->scale * example->low,
	              loss->width);
	return terms;
}

/* Of the examples in use, by their costs. */
double vc_landmark_mean_residual(const struct vc_landmark_loss *loss);

/* Passes over the examples in use, each with kernel values and a 1 for the bias as its vector z. */

/* Set each f from `unknowns`, and sum = the sum of beta z. */
int vc_landmark_evaluate(double *sum, struct vc_landmark_loss *loss, const double *unknowns,
                         struct vc_err *err);

/* Set each change from `step`, and add to `sum` what the whole step would. */
int vc_landmark_try(double *sum, struct vc_landmark_loss *loss, const double *step,
                    struct vc_err *err);

/* Change `sum` from what it is at one length of that step to what it is at another. */
int vc_landmark_adjust(double *sum, struct vc_landmark_loss *loss, double from, double to,
                       struct vc_err *err);

/* out[i] = the value of `unknowns` on rows[i]. */
int vc_landmark_predict(double *out, const struct vc_landmark_loss *loss, const double *unknowns,
                        const uint32_t *rows, size_t count, struct vc_err *err);
#endif
