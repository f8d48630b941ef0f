/* A solver takes its memory once, and solves one problem after another. */
#ifndef VC_LEARN_SVM_KERNEL_SMO_SOLVE_H
#define VC_LEARN_SVM_KERNEL_SMO_SOLVE_H
#include "learn/svm/kernel/smo_store.h"

struct vc_smo_solver;
int vc_smo_solver_open(struct vc_smo_solver **solver, const struct vc_smo_data *data,
                       struct vc_smo_store *store, size_t rows, size_t cache_bytes,
                       const struct vc_run *run, struct vc_err *err);

/* `run` takes the progress of this problem. */
int vc_smo_solve(struct vc_svm_solution *solution, struct vc_smo_solver *solver,
                 const struct vc_svm_problem *problem, const struct vc_run *run,
                 struct vc_err *err);
void vc_smo_solver_close(struct vc_smo_solver *solver);
#endif
