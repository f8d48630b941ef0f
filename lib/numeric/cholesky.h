/* The Cholesky factorisation A = L L' of a symmetric positive definite matrix. */
#ifndef VC_NUMERIC_CHOLESKY_H
#define VC_NUMERIC_CHOLESKY_H
#include "base/run.h"

/* `a` is n x n, row by row. Only its lower triangle is read, and that is replaced by L; the rest is
 * left undefined. *factored is n, or else the first row whose pivot is not above `least` times its
 * diagonal entry: to that precision the row depends on those before it, and L is not finished.
 * n^3 / 3 operations, in blocks, with the same bits on any number of threads. Reports progress.
 * Fails only if a thread cannot start or memory runs out. */
int vc_cholesky(double *a, size_t n, double least, size_t *factored, const struct vc_run *run,
                struct vc_err *err);

/* Replace x, which is n x n and 0 above its diagonal, by L^-1 x. Reports progress. */
void vc_cholesky_divide(double *x, const double *factor, size_t n, const struct vc_run *run);

/* Each replaces the vector x: by L^-1 x, and by A^-1 x. */
void vc_cholesky_forward(double *x, const double *factor, size_t n);
void vc_cholesky_solve(double *x, const double *factor, size_t n);
#endif
