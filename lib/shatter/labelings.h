/* Which labelings of given points a class realises. Every decision is made in integers. */
#ifndef VC_SHATTER_LABELINGS_H
#define VC_SHATTER_LABELINGS_H
#include "base/run.h"
#include "shatter/point_set.h"
#include "shatter/witness.h"

/* Only sines are ever undecided: their period can be too long to search. */
enum vc_verdict { VC_VERDICT_NO, VC_VERDICT_YES, VC_VERDICT_UNDECIDED };

const char *vc_verdict_name(enum vc_verdict verdict);

enum { VC_LISTED_POINTS_MAX = 20 };

/* `labelings` belongs to points->exact, and is 0 if the count is undecided. */
struct vc_shattering {
	struct vc_big labelings, possible;
	enum vc_verdict shattered;
};

/* Here and below, class->d is points->d, and a request that is too large fails at once with
 * VC_ELIMIT. */
int vc_shatter_count(struct vc_shattering *out, const struct vc_shatter_class *class,
                     struct vc_points *points, const struct vc_run *run, struct vc_err *err);

struct vc_labeling {
	const char *signs; /* `+` or `-` for each point, then a NUL */
	enum vc_verdict realised;
	const struct vc_witness *witness; /* NULL unless it is realised */
};

/* `labeling` is valid only during the call. */
typedef int vc_labeling_fn(void *context, const struct vc_labeling *labeling, struct vc_err *err);

/* Call `visit` for each of the 2^n labelings, in byte order: all + first, all - last. */
int vc_shatter_list(const struct vc_shatter_class *class, struct vc_points *points,
                    vc_labeling_fn *visit, void *context, const struct vc_run *run,
                    struct vc_err *err);
#endif
