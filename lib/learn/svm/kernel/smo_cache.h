/* Kernel rows that one solver keeps, where a value costs more to compute than to fetch. */
#ifndef VC_LEARN_SVM_KERNEL_SMO_CACHE_H
#define VC_LEARN_SVM_KERNEL_SMO_CACHE_H
#include "learn/svm/kernel/smo_state.h"

/* Where the cache has, or wants, a term's kernel values. */
struct vc_smo_row {
	char *cells; /* by place; NULL if nowhere */
	bool known;
};

struct vc_smo_cache {
	struct vc_smo *smo;
	char *cells;
	size_t bytes, row_bytes, length;
	struct vc_smo_slot *slots;
	size_t capacity, used, hand, pass;
	bool crowded; /* a row has found no slot in this round */
};

void vc_smo_cache_open(struct vc_smo_cache *cache, struct vc_smo *smo, size_t allowed_bytes);
void vc_smo_cache_reset(struct vc_smo_cache *cache); /* after a change of precision or of problem */
void vc_smo_cache_adapt(struct vc_smo_cache *cache); /* before each round */

/* The rows of some variables for places first..end-1. The caller must fill those that have cells
 * and are not known. False, with `rows` undefined, if none has cells. */
bool vc_smo_cache_claim(struct vc_smo_row *rows, struct vc_smo_cache *cache,
                        const uint32_t *variables, size_t count, size_t first, size_t end);

/* A variable's row over all the active places, or NULL. */
const char *vc_smo_cache_find(const struct vc_smo_cache *cache, uint32_t variable);

/* Follow `count` exchanges of active places. */
int vc_smo_cache_swap(struct vc_smo_cache *cache, const uint32_t *pairs, size_t count,
                      struct vc_err *err);
#endif
