/* A solver's use of the batch's store. */
#ifndef VC_LEARN_SVM_KERNEL_SMO_SHARE_H
#define VC_LEARN_SVM_KERNEL_SMO_SHARE_H
#include "learn/svm/kernel/smo_cache.h"
#include "learn/svm/kernel/smo_store.h"
#include "numeric/postings.h"

/* The terms of one pass, laid out for the vector code. */
struct vc_smo_chunk {
	void *weights;
	uint32_t *points; /* of the terms whose values must be computed */
	struct vc_sources sources;
	struct vc_postings index;
	double **seeds; /* for each worker; NULL unless the points have rare features */
};

/* Make the sources, and their index, from the first `count` of the chunk's points. */
int vc_smo_chunk_pack(struct vc_smo_chunk *chunk, const struct vc_smo *smo, size_t count,
                      struct vc_err *err);

struct vc_smo_share {
	struct vc_smo *smo;
	struct vc_smo_store *store;
	const struct vc_smo_cache *cache;
	struct vc_smo_chunk *chunk;
	uint64_t *wanted;           /* for each segment, a bit for each panel */
	uint32_t *points, *missing; /* of a chunk's terms: all, and those without a piece */
	uint32_t *listed_at;        /* for each point in `missing`, where it is there */
	size_t packed;              /* how many of `missing` the chunk's sources hold */
	void **rows;                /* for each term, its piece in one segment */
	char *spare;                /* pieces that the store has no room for */
	double *sums;               /* by column */

	/* The working set in the order of its columns, and where in a piece each value is. */
	const uint32_t *set_points;
	size_t set_count;
	uint32_t *members, *offsets;
	uint32_t *ends; /* of each segment's members; 0 if it has none */
	double *keys;
};

/* The first four members must be set. */
void vc_smo_share_open(struct vc_smo_share *share);

/* vc_smo_subtract for terms whose weights are in the chunk. Returns 1, or 0 with nothing done if
 * the store would not help. */
int vc_smo_share_subtract(double *out, const uint32_t *points, size_t count,
                          struct vc_smo_terms terms, struct vc_smo_share *share,
                          struct vc_err *err);

/* Bring the values among a working set's points into the store. Returns 1, or 0 if they do not
 * fit. After a 1, vc_smo_share_row gives a member's row, padded with zeros to `size` cells. */
int vc_smo_share_set(struct vc_smo_share *share, const uint32_t *points, size_t count,
                     struct vc_err *err);
void vc_smo_share_row(char *row, size_t size, const struct vc_smo_share *share, size_t member);
#endif
