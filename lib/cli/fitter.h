/* The main function of every fitter: read the table, fit, cross-validate, write candidates. */
#ifndef VC_CLI_FITTER_H
#define VC_CLI_FITTER_H
#include "cli/cli.h"
#include "learn/learner.h"

/* Adds the options for data and threads, and --folds, --seed, --models, --tag and --positive. */
int vc_fitter_main(const struct vc_program *program, struct vc_learner *learner, int argc,
                   char **argv);
#endif
