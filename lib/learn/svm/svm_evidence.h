/* What a fitted SVM says about itself: diagnostics, and evidence for bounds (vckit-theory(7)). */
#ifndef VC_LEARN_SVM_SVM_EVIDENCE_H
#define VC_LEARN_SVM_SVM_EVIDENCE_H
#include "learn/svm/geometry.h"
#include "learn/svm/jobs.h"

/* A Gaussian posterior round a two-class machine: upper bounds on its training risk and on its
 * divergence from the prior, in nats. */
struct vc_svm_posterior {
	bool known;
	double gibbs, kl;
};

/* Over the final machines of one setting. */
struct vc_svm_summary {
	double objective; /* the sum */
	double norm2;     /* the largest */
	double mass;      /* the largest sum of one machine's multipliers */
	bool converged;
	bool on_landmarks; /* so there are no multipliers, and no margin */
	size_t support;    /* rows that are a support vector of some machine */
	size_t suspects;   /* rows that the xi-alpha rule counts as leave-one-out errors */
	size_t free_count; /* multipliers strictly between their limits */
	struct vc_svm_posterior posterior;
};

/* The posterior that gives about the least PAC-Bayes bound, for a problem on all of `rows`. It is
 * valid for the saved machine whether or not the solver converged. */
int vc_svm_gibbs(struct vc_svm_posterior *posterior, const struct vc_svm_problem *problem,
                 const struct vc_svm_solution *solution, const struct vc_svm_geometry *geometry,
                 const struct vc_rows *rows, struct vc_err *err);

/* Fill in the fit's vc, evidence and doubts. */
void vc_svm_put_evidence(struct vc_fit *fit, const struct vc_svm_summary *summary,
                         const struct vc_svm_geometry *geometry, const struct vc_task *task);
#endif
