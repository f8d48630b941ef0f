/* Updates of the gradient, from kernel values that are computed, cached or in the store. */
#ifndef VC_LEARN_SVM_KERNEL_SMO_GRADIENT_H
#define VC_LEARN_SVM_KERNEL_SMO_GRADIENT_H
#include "learn/svm/kernel/smo_share.h"

struct vc_smo_gradient {
	struct vc_smo *smo;
	struct vc_smo_cache cache;
	struct vc_smo_share share;
	struct vc_smo_chunk chunk;
	struct vc_smo_row *rows;        /* for each term of the chunk */
	struct vc_smo_scratch *scratch; /* for each worker */
	char *panels;                   /* those of the active places, as far as the cache allows */
	size_t panel_bytes, panel_layout;
};

void vc_smo_gradient_open(struct vc_smo_gradient *gradient, struct vc_smo *smo,
                          struct vc_smo_store *store, size_t cache_bytes);

/* out[i] -= the sum of the terms' weights times K(term, points[i]), for i < count. */
int vc_smo_subtract(double *out, const uint32_t *points, size_t count, struct vc_smo_terms terms,
                    struct vc_smo_gradient *gradient, struct vc_err *err);

/* The same for smo->terms and the residuals at places first..end-1. */
int vc_smo_update(struct vc_smo_gradient *gradient, size_t first, size_t end, struct vc_err *err);
#endif
