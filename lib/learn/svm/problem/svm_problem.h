/* The SVM dual as the driver poses it, and as each solver answers it. */
#ifndef VC_LEARN_SVM_PROBLEM_SVM_PROBLEM_H
#define VC_LEARN_SVM_PROBLEM_SVM_PROBLEM_H
#include "base/mem.h"
#include "numeric/kernel.h"

#define VC_SVM_TARGET_MAX 1e60 /* no target is larger in size */

/* One machine to fit, with a free intercept, on some of the rows of a batch. */
struct vc_svm_problem {
	size_t n;
	const uint32_t *rows; /* rising */
	const double *target; /* by row: +1 or -1, with both present; or y in regression */
	const double *cost;   /* by row: the upper limit of alpha, above 0; may be INFINITY */
	bool regress;
	double epsilon;
	size_t probe_count;
	const uint32_t *probes; /* other rows, such as a held-out fold, whose f is wanted */
	size_t landmark_count;
	const uint32_t *landmarks; /* landmark solver only: the rows on which f is built, rising */
};

enum vc_svm_outcome { VC_SVM_CONVERGED, VC_SVM_LIMIT, VC_SVM_INSEPARABLE };

struct vc_svm_solution {
	enum vc_svm_outcome outcome;
	double gap; /* the largest violation of the optimality conditions, as LIBSVM's -e has it */
	double *coef; /* for each of `rows`: alpha times its sign, and exactly 0 off the support */
	double *landmark_coef; /* for each of `landmarks`, in place of `coef` and `f` */
	double bias;
	double *w;       /* linear solver only: dense + sparse weights */
	double *f;       /* for each of `rows`: the machine's value, bias included */
	double *probe_f; /* likewise for each of `probes` */
	double f_error;  /* no entry of `f` is further than this from what vc_predict computes */
	double objective, norm2;
	double norm2_error; /* kernel solver only: the true |w|^2 is within this of norm2 */
	double computed;    /* kernel solver only: how many kernel values this problem computed */
	struct vc_arena arena;
};

/* Class pairs, folds and values of C over one set of rows, solved together so that they can share
 * work. A solution's bits depend on `rows`, the kernel, the tolerance and its own problem alone:
 * never on the other problems, the cache or the threads. Only `computed` is exempt. */
struct vc_svm_batch {
	const struct vc_rows *rows;
	struct vc_kernel kernel;
	double tolerance;
	size_t cache_bytes;
	const struct vc_svm_problem *problems;
	size_t count;
	bool without_weights; /* linear solver only: give no `w`, and the f that `coef` gives */
};
#endif
