/* Kernel values for all the solvers of a batch. */
#ifndef VC_LEARN_SVM_KERNEL_SMO_STORE_H
#define VC_LEARN_SVM_KERNEL_SMO_STORE_H
#include "learn/svm/kernel/smo_data.h"
#include <pthread.h>
#include <stdatomic.h>

enum { VC_SMO_SEGMENT = 512 }; /* columns in a piece: 64 of the narrowest panels */

/* Its capacity is 0 where sharing would not pay. */
struct vc_smo_store {
	const struct vc_simd_ops *ops; /* a solver in the other precision does without */
	size_t columns, segments;
	uint32_t *column_of, *point_at; /* from a row of the batch to its column, and back */
	char *panels, *cells;
	size_t panel_bytes, piece_bytes;
	_Atomic uint32_t *pieces; /* by segment and row: 1 + a piece of `cells`, or 0 */
	size_t capacity;
	atomic_size_t used;
	pthread_mutex_t *locks; /* for each segment, held while its pieces are computed */
	size_t lock_count;
	size_t bytes; /* its part of the batch's cache */
};

int vc_smo_store_open(struct vc_smo_store *store, const struct vc_smo_data *data, size_t workers,
                      struct vc_arena *arena, struct vc_err *err);
void vc_smo_store_close(struct vc_smo_store *store);

/* Take up to `wanted` unused pieces, from *first on. Returns how many. */
size_t vc_smo_store_claim(size_t *first, struct vc_smo_store *store, size_t wanted);
#endif
