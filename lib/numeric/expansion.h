/* One weighted sum of kernel values, as in a two-class machine or a regression. About twice as fast
 * as a vc_basis, since the values never leave the registers. */
#ifndef VC_NUMERIC_EXPANSION_H
#define VC_NUMERIC_EXPANSION_H
#include "numeric/kernel.h"

/* Borrows `vectors`, and `weights`, which has one entry for each of them. */
struct vc_expansion;
int vc_expansion_open(struct vc_expansion **expansion, const struct vc_kernel *kernel,
                      const struct vc_rows *vectors, const double *weights, struct vc_err *err);

/* out[i] = the sum over j of weights[j] K(row i, vector j), for all the rows; best for a multiple
 * of 32. A sum's bits depend on its row and the expansion alone. Safe from several threads. */
int vc_expansion_sums(double *out, const struct vc_expansion *expansion, const struct vc_rows *rows,
                      struct vc_err *err);
void vc_expansion_close(struct vc_expansion *expansion);
#endif
