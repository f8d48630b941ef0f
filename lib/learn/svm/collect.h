/* Solutions become fits: machines, training errors, held-out predictions and calibration. */
#ifndef VC_LEARN_SVM_COLLECT_H
#define VC_LEARN_SVM_COLLECT_H
#include "learn/svm/calibrate.h"
#include "learn/svm/svm_evidence.h"

/* It holds the state of one run of jobs at a time: a setting's final machines, the calibration of
 * one pair, or one fold. So its memory does not grow with the grid. */
struct vc_svm_collector {
	const struct vc_svm_plan *plan;
	const struct vc_rows *rows;
	const struct vc_svm_geometry *geometry;
	struct vc_fits *fits;
	bool running;
	struct vc_svm_job job; /* the latest of the run */
	struct vc_svm_summary summary;
	struct vc_svm_tally *tallies; /* for each row */
	uint32_t *picked;             /* room for a list of rows */
	uint16_t *votes;              /* rows of the fold x classes */
	double *values; /* with calibration, in place of votes: rows of the fold x pairs */
	double *spread; /* of each feature */
	struct vc_svm_probe *probes;
	size_t probe_count;
	struct vc_arena arena;
};

/* Borrows everything; `geometry` must describe the kernel of each run until that run is closed.  */
int vc_svm_collector_open(struct vc_svm_collector *collector, const struct vc_svm_plan *plan,
                          const struct vc_rows *rows, const struct vc_svm_geometry *geometry,
                          struct vc_fits *fits, struct vc_err *err);

/* Give every job, in the order of their numbers. `solution` is NULL for one that was not solved. */
int vc_svm_collect(struct vc_svm_collector *collector, const struct vc_svm_job *job,
                   const struct vc_svm_problem *problem, const struct vc_svm_solution *solution,
                   struct vc_err *err);

/* Finish the latest run. */
int vc_svm_collector_flush(struct vc_svm_collector *collector, struct vc_err *err);
#endif
