/* Distributions whose Bayes risk is known. data-draw(1) defines each one. */
#ifndef VC_THEORY_DISTRIBUTION_H
#define VC_THEORY_DISTRIBUTION_H
#include "base/buf.h"
#include "base/rng.h"

struct vc_draw;

struct vc_distribution {
	const char *name;
	bool regress;
	size_t d;           /* the default number of features */
	double noise;       /* the default: a chance of flipping, or in regression a deviation */
	const char *header; /* if not NULL the columns are fixed, and so is d */
	double (*clean_risk)(void); /* the Bayes risk without noise; NULL means 0 */
	void (*row)(struct vc_draw *draw, struct vc_buf *out);
};

extern const struct vc_distribution vc_distributions[]; /* ends with a NULL name */

/* A sample in progress. Noise has its own generator, so it never changes the features. */
struct vc_draw {
	const struct vc_distribution *from;
	size_t d;
	double noise;
	struct vc_rng rng, noise_rng;
};

/* `d` = 0 and a NaN for `noise` take the defaults. A distribution with fixed columns keeps its d.
 */
struct vc_draw vc_draw_start(const struct vc_distribution *from, size_t d, double noise,
                             uint64_t seed);

double vc_draw_bayes_risk(const struct vc_draw *draw);

/* Append one line of TSV, with the label last. */
void vc_draw_header(const struct vc_draw *draw, struct vc_buf *out);
void vc_draw_row(struct vc_draw *draw, struct vc_buf *out);
#endif
