/* What each shape of rule provides to labelings.c. */
#ifndef VC_SHATTER_JUDGE_H
#define VC_SHATTER_JUDGE_H
#include "shatter/labelings.h"

/* A step takes about a nanosecond. */
#define VC_SHATTER_STEP_LIMIT 3e10

/* Decides labelings of one set of points. A shape's own state is a struct that begins with it,
 * and lives in points->exact, as does the record of a failed allocation. */
struct vc_judge {
	const struct vc_shatter_class *class;
	struct vc_points *points;
	const struct vc_run *run; /* takes the progress of `count` */
	struct vc_witness witness;
	/* The number of labelings, or 0 if that is undecided. */
	int (*count)(struct vc_judge *self, struct vc_shattering *out, struct vc_err *err);
	/* Get ready to decide all labelings, of at most VC_LISTED_POINTS_MAX points. */
	int (*prepare)(struct vc_judge *self, struct vc_err *err);
	/* Point i is positive if bit i is set. After a yes, `witness` holds the rule. */
	enum vc_verdict (*decide)(struct vc_judge *self, uint64_t positives);
	void (*close)(struct vc_judge *self); /* may be NULL */
};

/* Each gives a judge with only its functions set, or NULL if memory ran out. */
struct vc_judge *vc_axis_judge(struct vc_arena *arena);
struct vc_judge *vc_linear_judge(struct vc_arena *arena);
struct vc_judge *vc_sine_judge(struct vc_arena *arena);

/* Fail with VC_ELIMIT if `steps`, an estimate, is above the limit. */
int vc_judge_afford(const struct vc_judge *judge, double steps, struct vc_err *err);

/* The count when only twins are never told apart. */
void vc_judge_count_all(struct vc_judge *judge, struct vc_shattering *out);
#endif
