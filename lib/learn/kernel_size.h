/* What the size of a model or a matrix decides. */
#ifndef VC_LEARN_KERNEL_SIZE_H
#define VC_LEARN_KERNEL_SIZE_H
#include "learn/learner.h"

/* Whether linear machines on these rows, with `terms` support vectors among them, are to keep
 * those in place of their weights: as with many classes on a large vocabulary, where the weights
 * would take machines times features. The rows must be short, or their products would cancel. */
bool vc_keeps_vectors(const struct vc_data *data, size_t machines, size_t terms);

/* Bytes of a model's weight or cell, and of a term: as numbers, and again as they are written. */
enum { VC_WEIGHT_BYTES = 8 + 11, VC_TERM_BYTES = 24 + 11 };

/* The numbers in the table's inputs. */
double vc_cell_count(const struct vc_data *data);

/* Fail with VC_ELIMIT, as "FILE: `what` needs ...; `advice`", if so many bytes cannot be had beside
 * the table. */
int vc_check_size(const struct vc_data *data, double bytes, const char *what, const char *advice,
                  struct vc_err *err);
#endif
