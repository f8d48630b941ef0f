/* Choosing the recipes that turn a table's columns into scaled numbers. */
#ifndef VC_FEATURE_CODING_H
#define VC_FEATURE_CODING_H
#include "base/run.h"
#include "data/data.h"

enum vc_scale { VC_SCALE_Z, VC_SCALE_RANGE, VC_SCALE_NONE, VC_SCALE_LOG, VC_SCALE_RANK };
enum { VC_BINS_MAX = 10000, VC_CODED_LEVELS_MAX = 100000 };

struct vc_coding {
	int scale;         /* enum vc_scale */
	size_t bins;       /* 0 for none */
	size_t max_levels; /* the most columns that one text column gets; at least 2 */
};

/* Add the names of the coded columns to `names`. The label is not looked at, and a row counts as
 * often as its weight says. */
int vc_choose_recipes(struct vc_dict *names, const struct vc_data *data,
                      const struct vc_coding *coding, const struct vc_run *run, struct vc_err *err);
#endif
