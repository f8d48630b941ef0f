#include "candidates/fields.h"

#define MORE .more_is_better = true
#define ANY .domain = VC_ANY

const struct vc_field_info vc_fields[] = {
        {"family", VC_OF_FIT, "kind of model", ANY},
        {"params", VC_OF_FIT, "settings", ANY},
        {"n", VC_OF_FIT, "training rows", .domain = VC_SIZE_FROM_1},
        {"d", VC_OF_FIT, "input features", .domain = VC_NATURAL},
        {"k", VC_OF_FIT, "size of the model", .domain = VC_NATURAL},
        {"vc", VC_OF_TRAINING, "VC dimension", .domain = VC_AMOUNT},
        {"errors", VC_OF_TRAINING, "training errors", .domain = VC_NATURAL},
        {"risk", VC_OF_TRAINING, "training error", .domain = VC_AMOUNT},
        {"penalty", VC_OF_BOUND, "bound less training error", ANY},
        {"bound", VC_OF_BOUND, "limit on the true error", ANY},
        {"method", VC_OF_BOUND, "inequality that gave the bound", ANY},
        {"status", VC_OF_BOUND, "proven or heuristic", ANY},
        {"cv_risk", VC_OF_FOLDS, "cross-validated error", ANY},
        {"test_risk", VC_OF_TEST, "test error", ANY},
        {"evidence", VC_OF_FIT, "further facts", ANY},
        {"model", VC_OF_FIT, "the model itself", ANY},

        {"C", VC_OF_FIT, "cost of slack", ANY},
        {"epsilon", VC_OF_FIT, "half-width of the tube", ANY},
        {"kernel", VC_OF_FIT, "kernel", ANY},
        {"gamma", VC_OF_FIT, "kernel's scale", ANY},
        {"degree", VC_OF_FIT, "kernel's degree", ANY},
        {"coef0", VC_OF_FIT, "kernel's constant", ANY},
        {"lambda", VC_OF_FIT, "penalty on the weights", ANY},
        {"depth", VC_OF_FIT, "most tests on a path", ANY},
        {"min_leaf", VC_OF_FIT, "fewest rows in a leaf", ANY},
        {"search", VC_OF_FIT, "how the model was searched for", ANY},
        {"code", VC_OF_FIT, "code that gives the bits", ANY},
        {"feature", VC_OF_FIT, "stump's column", ANY},
        {"class_weight", VC_OF_FIT, "weights of the classes", ANY},

        {"classes", VC_OF_FIT, "classes", .domain = VC_SIZE_FROM_1},
        {"baseline", VC_OF_FIT, "error of guessing the largest class", ANY},
        {"converged", VC_OF_FIT, "whether the solver finished", ANY},
        {"objective", VC_OF_FIT, "solver's objective", ANY},
        {"sv", VC_OF_FIT, "support vectors", ANY},
        {"norm2", VC_OF_FIT, "squared length of the weights", ANY},
        {"margin", VC_OF_FIT, "margin", MORE},
        {"radius", VC_OF_FIT, "radius of the rows", ANY},
        {"auc", VC_OF_FIT, "training AUC", MORE},
        {"optimal", VC_OF_TRAINING, "whether no model of the class errs less", ANY},
        {"floor", VC_OF_TRAINING, "fewest errors possible in the class", ANY},
        {"loo", VC_OF_TRAINING, "leave-one-out error", ANY},
        {"counted_n", VC_OF_TRAINING, "rows that the bound counts", .domain = VC_NATURAL},
        {"counted_errors", VC_OF_TRAINING, "errors that the bound counts", .domain = VC_NATURAL},
        {"prior", VC_OF_TRAINING, "class's share of delta", .domain = VC_SHARE},
        {"bits", VC_OF_TRAINING, "length of the model's code", .domain = VC_AMOUNT},
        {"log_growth", VC_OF_TRAINING, "log of the growth function", .domain = VC_AMOUNT},
        {"gibbs", VC_OF_TRAINING, "Gibbs classifier's error", .domain = VC_RATE},
        {"kl", VC_OF_TRAINING, "Gibbs classifier's divergence", .domain = VC_AMOUNT},
        {"margin_vc", VC_OF_TRAINING, "dimension that the margin suggests", .domain = VC_AMOUNT},
        {"dof", VC_OF_TRAINING, "effective dimension", .domain = VC_AMOUNT},
        {"unproven", VC_OF_FIT, "evidence whose conditions fail", ANY},
        {"why", VC_OF_FIT, "why they fail", ANY},
        {"cv_auc", VC_OF_FOLDS, "cross-validated AUC", MORE},
        {"delta", VC_OF_BOUND, "chance that the guarantee fails", ANY},
        {"shares", VC_OF_BOUND, "rows that shared delta", .domain = VC_SIZE_FROM_1},

        {"test_n", VC_OF_TEST, "test rows", .domain = VC_SIZE_FROM_1},
        {"test_errors", VC_OF_TEST, "test errors", .domain = VC_NATURAL},
        {"test_table", VC_OF_TEST, "name of the test rows", ANY},
        {"test_models", VC_OF_TEST, "models that were scored", .domain = VC_SIZE_FROM_1},
        {"test_run", VC_OF_TEST, "name of the scored models", ANY},
        {"test_auc", VC_OF_TEST, "test AUC", MORE},
        {"ki", VC_OF_TEST, "Gini coefficient of the ranking", MORE},
        {"kr", VC_OF_TEST, "agreement of test and training gains", MORE},
        {"precision", VC_OF_TEST, "test precision", MORE},
        {"recall", VC_OF_TEST, "test recall", MORE},
        {"balanced_error", VC_OF_TEST, "mean of the classes' test errors", ANY},
        {"mse", VC_OF_TEST, "mean squared test error", ANY},
        {"mae", VC_OF_TEST, "mean absolute test error", ANY},
        {"r2", VC_OF_TEST, "test R squared", MORE},
        {0},
};

const struct vc_field_info *vc_field_find(struct vc_span name)
{
	for (const struct vc_field_info *field = vc_fields; field->name; field++)
		if (vc_span_is(name, field->name))
			return field;
	return NULL;
}
