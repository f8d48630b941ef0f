/* What the ways of solving a ridge problem share. */
#ifndef VC_LEARN_RIDGE_PROBLEM_H
#define VC_LEARN_RIDGE_PROBLEM_H
#include "learn/kernel_landmarks.h"
#include "learn/meter.h"
#include "numeric/band.h"

/* Rows are worked on in blocks of this many. */
enum { VC_RIDGE_BLOCK = 192 };

enum { VC_RIDGE_VALUE_WORK = 40 }; /* of a kernel value besides its features, in multiplications */

/* Regression and two classes have one target; more classes have one each. A class is coded as 1
 * for its rows and -1 for the others. A weight multiplies a row's square, so each method
 * works on the rows and targets times its root. */
struct vc_ridge_problem {
	const struct vc_task *task;
	size_t n, features, dense, targets;
	double *roots, total; /* of the weights: their roots, or NULL for all 1, and their sum */
	double *target_means;
	double *means, *spread; /* of each feature, in the order of vc_rows_gather */
	struct vc_kernel kernel;
	bool keeps_weights;                 /* the machines have `w`, and else terms */
	struct vc_landmark_order landmarks; /* its count is that of the kernel in hand, or 0 */
	struct vc_meter *meter;             /* whose work the method sets, in multiplications */
	const double *lambdas;
	struct vc_fit *fits; /* one for each lambda, with machines that are yet to be filled in */
	size_t count;
	struct vc_arena arena;
};

/* Fill in all that precedes `kernel`.  */
int vc_ridge_describe(struct vc_ridge_problem *problem, const struct vc_task *task,
                      struct vc_err *err);

static inline double vc_ridge_root(const struct vc_ridge_problem *problem, size_t row)
{
	return problem->roots ? problem->roots[row] : 1;
}

/* A row's target, less that target's mean. */
static inline double vc_ridge_target(const struct vc_ridge_problem *problem, size_t target,
                                     size_t row)
{
	const struct vc_data *const data = problem->task->data;
	const size_t class = problem->targets == 1 ? 1 : target;

	return (data->y                      ? data->y[row]
	        : data->labels[row] == class ? 1
	                                     : -1) -
	       problem->target_means[target];
}

/* The rows as vectors, with the dense features centred and the sparse ones without offsets. */
int vc_ridge_centred_rows(struct vc_rows *rows, const struct vc_ridge_problem *problem,
                          struct vc_err *err);

/* The targets of `count` rows from `first`, times their roots, as a targets x count matrix. */
void vc_ridge_load_targets(double *y, const struct vc_ridge_problem *problem, size_t first,
                           size_t count);

/* Take out of x, whose entries are `stride` apart, its part along the roots. */
void vc_ridge_centre(double *x, size_t stride, const struct vc_ridge_problem *problem);

/* w = X'x, for the rows times their roots. */
void vc_ridge_combine(double *w, const struct vc_rows *rows, const double *x, size_t stride,
                      const struct vc_ridge_problem *problem);

/* Fill in a linear machine that has these weights, and return |w|^2. If it keeps terms they are
 * from x, the solution of the dual. */
double vc_ridge_store_linear(struct vc_machine *machine, size_t target, const double *w,
                             const double *x, size_t stride,
                             const struct vc_ridge_problem *problem);

int vc_ridge_overflow(const struct vc_ridge_problem *problem, struct vc_err *err);

/* One lambda's solution of (A + lambda I) x = b, with a column for each target. */
struct vc_ridge_solution {
	double lambda;
	struct vc_band_factor factor;
	double *x;
};

/* A direct method: the system A, b, of order m, and what it means. */
struct vc_ridge_system {
	const struct vc_ridge_problem *problem;
	size_t m;
	double *a, *b;
	const char *const *names; /* of the unknowns, for messages; may be NULL */
	/* The vectors z of `count` rows from `first`, as the columns of an m x count matrix of
	 * zeros. `spare` is as large. */
	int (*load)(const struct vc_ridge_system *self, double *z, void *spare, size_t first,
	            size_t count, struct vc_err *err);
	double *basis; /* NULL, or an m x m matrix by which each z is to be multiplied; it is spoilt
	                */
	/* Or else, with one lambda: a lower triangular matrix that by the end of `store` takes each
	 * z to a vector whose square is the form below. That halves the work. */
	const double *triangle;
	/* For those rows, turn forms[i] = z'(A + lambda I)^-1 z into the row's leverage, and give
	 * each target's residual, when the row is left out, in a targets x count matrix of zeros.
	 */
	void (*leave_out)(const struct vc_ridge_system *self, double *forms, double *residuals,
	                  const struct vc_ridge_solution *solution, const double *z, size_t first,
	                  size_t count);
	/* Fill in the fit's machines, and return the sum of their |w|^2. */
	double (*store)(const struct vc_ridge_system *self, struct vc_fit *fit,
	                const struct vc_ridge_solution *solution);
};

/* `leave_out` for a system whose unknowns are the weights of z. */
void vc_ridge_leave_out_primal(const struct vc_ridge_system *self, double *forms, double *residuals,
                               const struct vc_ridge_solution *solution, const double *z,
                               size_t first, size_t count);

/* The multiplications that vc_ridge_solve_system will add to the meter. */
double vc_ridge_system_work(const struct vc_ridge_system *system);

/* The memory that the threads take, for a system of order m besides its matrix, or to iterate. */
double vc_ridge_system_bytes(const struct vc_ridge_problem *problem, size_t m);
double vc_ridge_iteration_bytes(const struct vc_ridge_problem *problem);

/* Solve for every lambda from one reduction of A, which is spoilt, and write dof and loo. */
int vc_ridge_solve_system(const struct vc_ridge_system *system, struct vc_err *err);

/* Each fills in the problem's fits. Only the last two take a kernel other than the linear. */
int vc_ridge_primal(const struct vc_ridge_problem *problem, struct vc_err *err);
int vc_ridge_iterate(const struct vc_ridge_problem *problem, struct vc_err *err);
int vc_ridge_dual(const struct vc_ridge_problem *problem, struct vc_err *err);
int vc_ridge_landmarks(const struct vc_ridge_problem *problem, struct vc_err *err);
#endif
