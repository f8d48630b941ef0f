/* What the steps of model-cut and model-cover share. */
#ifndef VC_SCORE_DECIDE_DECISION_JOB_H
#define VC_SCORE_DECIDE_DECISION_JOB_H
#include "base/number.h"
#include "score/decide/decision.h"
#include "score/evaluation.h"

/* Slot 15 is a third of the share that held_bits counts on. Among the pipelines that a test table
 * pays for, cuts take a sixteenth of their model's weight, which the code leaves free. */
#define VC_SLOT_BITS 1.59
#define VC_TEST_BITS 4.0

struct vc_decision_job {
	struct vc_evaluation eval;
	const struct vc_deciding *deciding;
	bool held; /* the table has held rows */
	/* Of the row in hand. */
	double held_bits, code_bits; /* as its fitter wrote them */
	double reading_bits;
	struct vc_allowance allowance;
	unsigned doubts;
	bool unproven;
	double best; /* NaN, unless the goal was out of reach */
	/* Of all rows. */
	unsigned all_doubts;
	size_t blunt; /* cuts that flag all rows, or none, or a share far from that of --top */
	double blunt_share;
	bool told_positive;
};

static inline double vc_hundredths(double bits)
{
	return round(bits * 100) / 100;
}

static inline double vc_round_limit(double limit, enum vc_rounding way)
{
	return isnan(limit) ? limit : vc_round_digits(limit, 10, way);
}

static inline const char *vc_decision_file(const struct vc_decision_job *job)
{
	return vc_typed_stream_file(&job->eval.set.typed);
}

/* Remove the figures of bounds and tests, and those of `subjects` as in vc_evaluation_clear. */
int vc_clear_stale(struct vc_decision_job *job, unsigned subjects, struct vc_err *err);

/* Give the model in hand, which has been run, its cut or cover, and write the figures. */
int vc_cut_row(struct vc_decision_job *job, uint32_t positive, struct vc_err *err);
int vc_cover_row(struct vc_decision_job *job, struct vc_err *err);
#endif
