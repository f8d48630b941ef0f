/* What the names of a table's columns tell of how it was made, which decides what can be proven. */
#ifndef VC_FEATURE_PROVENANCE_H
#define VC_FEATURE_PROVENANCE_H
#include "data/data.h"

/* Taken over all input columns, also those that are not in use. */
struct vc_survey {
	bool sparse;   /* some column is a sparse vector */
	bool derived;  /* some column is a recipe */
	bool rescaled; /* each column is raw or a rising affine map of its own raw column; none is
	                  imputed */
	bool subset;   /* some column is not in use */
	/* If the columns are exactly the monomials of degree 1..p in `variables` raw or rescaled
	 * columns, then p; else 0. A table that is `rescaled` has degree 1; a sparse one is
	 * neither. */
	size_t degree, variables;
	size_t top_degree; /* the highest degree of any column in use; 1 without products */
};

int vc_survey_inputs(struct vc_survey *survey, const struct vc_data *data, struct vc_err *err);
#endif
