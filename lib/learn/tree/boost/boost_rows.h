/* The rows of a table as boosting reads them: each input as lanes of bytes, and weights. */
#ifndef VC_LEARN_TREE_BOOST_BOOST_ROWS_H
#define VC_LEARN_TREE_BOOST_BOOST_ROWS_H
#include "learn/learner.h"
#include "model/ensemble/ensemble_lanes.h"

/* A number or date has one lane, and text has one for each VC_LANE_LEVELS of its levels. An input
 * that cannot part the rows has none. */
struct vc_boost_lane {
	uint32_t input;
	uint32_t bins; /* its bytes are below this */
	size_t offset; /* of its bins in a histogram */
	bool text;
	bool holed;       /* a row that is learnt from has a missing cell */
	double *cuts;     /* numbers: bins - 2 of them */
	uint32_t *levels; /* text: the rising codes of the bytes from VC_BYTE_FIRST_LEVEL */
};

/* Every array over the rows has `stride` items, with zeros past n. A row that is left out has
 * bytes, so that it can be predicted, but no weight, and nothing here depends on it. */
struct vc_boost_rows {
	const struct vc_data *data;
	size_t n, stride;
	struct vc_boost_lane *lanes;
	size_t lane_count, bins;
	uint8_t *bytes;
	float *weight; /* the rows that each stands for, times `unit` */
	float *mass;   /* its weight times that of its class */
	double unit, total_weight;
	/* Rows with the same bytes and class have the same key, and so are sampled together, as a
	 * row of weight 2 must be. `pull` makes that likelier for a heavy class or many such rows.
	 */
	uint32_t *key;
	float *pull;
	struct vc_arena arena;
};

/* `fold` is NULL, or a number for each row, and then the rows of fold `out` are left out. */
int vc_boost_rows_open(struct vc_boost_rows *rows, const struct vc_task *task, const uint32_t *fold,
                       uint32_t out, const struct vc_run *run, struct vc_err *err);
void vc_boost_rows_close(struct vc_boost_rows *rows);

/* The most bins for a column of numbers. A wide table of few rows gets fewer, since going through
 * its histograms would take far longer than filling them. */
size_t vc_boost_bins(double rows, size_t inputs);

/* `value` to the nearest number of that many significant bits. What steers a fit is rounded so,
 * because the last bits of a sum differ between a row of weight 2 and two rows. */
double vc_coarse(double value, int bits);

#endif
