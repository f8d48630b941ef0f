/* One run of boosting: a setting on some rows, round after round. */
#ifndef VC_LEARN_TREE_BOOST_BOOSTER_H
#define VC_LEARN_TREE_BOOST_BOOSTER_H
#include "learn/tree/boost/boost_grow.h"
#include "learn/tree/tree_builder.h"

struct vc_booster {
	const struct vc_boost_rows *rows;
	const struct vc_boost_loops *loops;
	struct vc_run run;
	struct vc_boost_chunks chunks;
	struct vc_curvature curvature;
	size_t rounds, output_count, shards;
	double unit;    /* of a gradient: a power of two, which is 1 for classes */
	double *base;   /* by output */
	double *scores; /* by output, then row: just what the model of these rounds gives */
	float *g;       /* likewise */
	struct vc_boost_output *outputs;
	struct vc_boost_grower **growers; /* one, or if threads take whole trees one for each */
	size_t grower_count;
	struct vc_arena arena;
};

/* Borrows `rows` and `setting`. The booster must not move. */
int vc_booster_open(struct vc_booster *booster, const struct vc_boost_rows *rows,
                    const struct vc_boost_setting *setting, uint64_t seed, const struct vc_run *run,
                    struct vc_err *err);
void vc_booster_close(struct vc_booster *booster);

/* Grow one more tree for each output. */
int vc_booster_advance(struct vc_booster *booster, struct vc_err *err);

/* The last tree of an output, in the raw units of the data. */
int vc_booster_last_tree(struct vc_tree_builder *builder, const struct vc_booster *booster,
                         size_t output, struct vc_err *err);
#endif
