/* One reduction of a symmetric matrix, A = Q B Q' with B block tridiagonal, after which
 * A + lambda I is cheap to factor for any lambda. Matrices are stored row by row. */
#ifndef VC_NUMERIC_BAND_H
#define VC_NUMERIC_BAND_H
#include "base/mem.h"
#include "base/run.h"

/* The side of a block. A matrix of up to two blocks is already reduced, and has Q = I. */
enum { VC_BAND = 64 };

struct vc_band {
	size_t m;
	double *a; /* m x m: B on and below the diagonal blocks; Q's reflectors to the right */
	double *diagonal;  /* of A */
	double *t_factors; /* for each panel, T in its part I - V T V' of Q */
	size_t panels;
};

/* Reduce `a` in place, in 2 m^3 operations. It is most accurate if the diagonal falls. */
int vc_band_reduce(struct vc_band *band, double *a, size_t m, struct vc_arena *arena,
                   const struct vc_run *run, struct vc_err *err);

/* Replace z, m x width, by Q' z, or with `back` by Q z. `scratch` has 2 VC_BAND width entries. */
void vc_band_rotate(double *z, size_t width, const struct vc_band *band, bool back,
                    double *scratch);

/* B + lambda I = L L'. With u = L^-1 z, block k of u is inverse_k z_k + carry_k u_(k-1). */
struct vc_band_factor {
	size_t m;
	double *inverse, *carry; /* each m x VC_BAND */
	size_t factored; /* m, or the row at which the matrix proved not positive definite */
};

int vc_band_factor(struct vc_band_factor *factor, const struct vc_band *band, double lambda,
                   struct vc_arena *arena, struct vc_err *err);

/* u = L^-1 z, both m x width. The squares of a column of u add up to z' (B + lambda I)^-1 z. */
void vc_band_forward(double *u, const double *z, size_t width, const struct vc_band_factor *factor);

/* x = L'^-1 u, and u is spoilt. */
void vc_band_backward(double *x, double *u, size_t width, const struct vc_band_factor *factor);
#endif
