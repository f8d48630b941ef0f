/* The codebook: the cuts and levels that a coded tree may use, all taken from the pilot, and the
 * rows expressed in them. */
#ifndef VC_LEARN_TREE_MDL_CODEBOOK_H
#define VC_LEARN_TREE_MDL_CODEBOOK_H
#include "feature/pilot.h"
#include "learn/learner.h"

enum { VC_CHOICES_MAX = 1023 }; /* cuts or levels of one feature that are ever tried */

/* An input column as the code sees it. Its rows fall into count + 1 bins. Cut t sends bins 0..t
 * left. A text feature has a bin for each level, and a last one that always goes right. */
struct vc_coded_feature {
	uint32_t input;
	bool ordered;
	bool missing_left; /* a second view of an ordered column, with missing cells in bin 0 */
	uint32_t count;
	uint32_t distinct;  /* the pilot's values or levels, of which `count` are on offer */
	size_t first;       /* where its bins begin among those of all features */
	size_t first_level; /* the same among those of text features */
	double *cuts;
	uint32_t *levels; /* rising; the last may be VC_MISSING */
	/* If the pilot has no blank in the column, the bin of its median or of its commonest level,
	 * and else VC_NONE. Any blanks of counted rows are tallied there, and marked in `blanks`.
	 */
	uint32_t usual_bin;
	bool *blanks; /* by row, or NULL */
};

/* Rows are renumbered: the counted ones, then the pilot. */
struct vc_codebook {
	const struct vc_data *data;
	bool guided;
	size_t counted, classes;
	struct vc_coded_feature *features;
	size_t feature_count, bin_count, level_count;
	uint16_t *bins; /* n x feature_count */
	uint32_t *labels;
	double *x_log_x;       /* v log2 v, for each v up to n */
	double *log_factorial; /* ln v!, for each v up to the size of the pilot */
	struct vc_arena arena;
};

/* A test on a feature: a cut, or the set of levels that go left. */
struct vc_coded_test {
	uint32_t feature, cut;
	uint64_t levels[(VC_CHOICES_MAX + 1) / 64];
};

static inline bool vc_lists_level(const struct vc_coded_test *test, size_t level)
{
	return test->levels[level / 64] >> level % 64 & 1;
}

static inline void vc_toggle_level(struct vc_coded_test *test, size_t level)
{
	test->levels[level / 64] ^= (uint64_t)1 << level % 64;
}

static inline bool vc_bin_goes_left(const struct vc_coded_feature *feature,
                                    const struct vc_coded_test *test, size_t bin)
{
	return feature->ordered ? bin <= test->cut : vc_lists_level(test, bin);
}

static inline bool vc_sends_left(const struct vc_codebook *codebook,
                                 const struct vc_coded_test *test, size_t row)
{
	const size_t bin = codebook->bins[row * codebook->feature_count + test->feature];

	return vc_bin_goes_left(&codebook->features[test->feature], test, bin);
}

int vc_codebook_open(struct vc_codebook *codebook, const struct vc_data *data,
                     const struct vc_pilot *pilot, bool guided, const struct vc_run *run,
                     struct vc_err *err);
#endif
