/* The machines that one setting needs, and the problem that each poses to a solver. */
#ifndef VC_LEARN_SVM_JOBS_H
#define VC_LEARN_SVM_JOBS_H
#include "learn/kernel_landmarks.h"
#include "learn/meter.h"
#include "learn/svm/problem/svm_problem.h"

enum { VC_SVM_CALIBRATION_FOLDS = 5, VC_SVM_CLASSES_MAX = 1000 };

enum vc_svm_purpose {
	VC_SVM_FINAL,       /* on all rows, for the model */
	VC_SVM_CALIBRATION, /* without one calibration fold; probes that fold's rows of the pair */
	VC_SVM_FOLD         /* without one fold of the task; probes all of that fold */
};

struct vc_svm_job {
	size_t fit; /* the setting's index among the fits */
	double cost, epsilon;
	size_t landmarks; /* 0 for a machine on all its rows */
	enum vc_svm_purpose purpose;
	size_t fold;
	size_t pair; /* the index of its machine in the model */
};

/* Row numbers in groups: group g is rows[starts[g]] up to rows[starts[g + 1]], rising. */
struct vc_svm_groups {
	uint32_t *rows;
	size_t *starts;
};

struct vc_svm_pair {
	uint32_t negative, positive; /* the earlier class and the later */
};

/* What all settings share. Regression counts as one class that is paired with itself. */
struct vc_svm_plan {
	const struct vc_task *task;
	size_t classes, present; /* all classes, and those that have rows */
	struct vc_svm_groups by_class, by_fold;
	struct vc_svm_pair *pairs;
	size_t pair_count;
	uint32_t *calibration_fold; /* for each row; NULL without calibration */
	bool keeps_weights;         /* of linear machines, and not their vectors */
	uint32_t *columns; /* the column of each feature of the rows; NULL if they are in order */
	struct vc_landmark_order landmarks; /* empty if no setting has any */
	struct vc_meter *meter;             /* of the whole grid, in jobs */
	double recount_work; /* of predicting the rows that one setting's machines leave in doubt */
	struct vc_arena arena;
};

/* Borrows `task`.  */
int vc_svm_plan_open(struct vc_svm_plan *plan, const struct vc_task *task, bool calibrate,
                     struct vc_err *err);

/* The jobs of one setting are numbered: final machines by pair, then calibration by pair and fold,
 * then folds by fold and pair. vc_svm_job_at sets the purpose, fold and pair. */
size_t vc_svm_job_count(const struct vc_svm_plan *plan);
void vc_svm_job_at(struct vc_svm_job *job, const struct vc_svm_plan *plan, size_t index);

/* With arrays from `arena`. A job that lacks one of its classes or has no probes to answer gives a
 * problem with n = 0, which must not be solved. */
int vc_svm_pose(struct vc_svm_problem *problem, const struct vc_svm_job *job,
                const struct vc_svm_plan *plan, struct vc_arena *arena, struct vc_err *err);
#endif
