/* Growing one tree on gradients. */
#ifndef VC_LEARN_TREE_BOOST_BOOST_GROW_H
#define VC_LEARN_TREE_BOOST_BOOST_GROW_H
#include "base/rng.h"
#include "learn/tree/boost/boost.h"
#include "learn/tree/boost/boost_split.h"

/* One point of the grid. */
struct vc_boost_setting {
	double rate, l2;
	double min_leaf;
	size_t leaves, depth;
	bool additive;
	const int8_t *monotone; /* NULL, or for each input 1 if the output must rise, -1 or 0 */
};

/* Rows are cut by their number alone into chunks of whole blocks, whose sums are added in order.
 * A shard is the run of chunks that one thread takes. */
enum { VC_CHUNKS_MAX = 64, VC_SHARDS_MAX = 16 };

struct vc_boost_chunks {
	size_t n, rows_each, count;
};

struct vc_boost_chunks vc_boost_chunks_of(size_t n);

static inline size_t vc_chunk_start(const struct vc_boost_chunks *chunks, size_t chunk)
{
	return vc_min_size(chunk * chunks->rows_each, chunks->n);
}

static inline size_t vc_shard_count(const struct vc_boost_chunks *chunks, const struct vc_run *run)
{
	return vc_min_size(vc_min_size(vc_workers(run), VC_SHARDS_MAX), chunks->count);
}

static inline size_t vc_first_chunk(const struct vc_boost_chunks *chunks, size_t shard,
                                    size_t shards)
{
	return (shard * chunks->count + shards - 1) / shards;
}

/* One output of the model: its gradients, and the last tree that was grown on them. */
struct vc_boost_output {
	const float *g;
	struct vc_totals magnitudes[VC_CHUNKS_MAX];
	struct vc_rng rng;
	size_t grown;     /* trees so far */
	bool *cut_before; /* NULL unless the model is additive */
	struct vc_lane_step *steps;
	size_t step_count;
	double *values, *weights; /* by leaf; a value is in the units of the gradients */
	uint16_t *leaves;         /* by row */
};

struct vc_boost_grower;

/* Borrows its arguments, and takes its memory from `arena`. The threads of `run` share each tree,
 * whose bytes do not depend on them. */
int vc_boost_grower_open(struct vc_boost_grower **out, const struct vc_boost_rows *rows,
                         const struct vc_boost_setting *setting, struct vc_curvature curvature,
                         const struct vc_run *run, struct vc_arena *arena, struct vc_err *err);
int vc_boost_grow(struct vc_boost_grower *grower, struct vc_boost_output *output,
                  struct vc_err *err);
#endif
