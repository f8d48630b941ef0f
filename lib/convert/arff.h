/* Weka's format, ARFF: a line for each attribute, then rows with commas or as {index value} lists.
 */
#ifndef VC_CONVERT_ARFF_H
#define VC_CONVERT_ARFF_H
#include "base/dict.h"
#include "csv/input.h"

/* One such file, held whole, to be taken as the rows of a table. */
struct vc_arff {
	struct vc_span *cells; /* the names after opening, and then the row that was last taken */
	size_t width;

	struct vc_input input;
	size_t offset, line;
	struct vc_dict names;
	struct vc_span *defaults; /* of each attribute, where a sparse row leaves it out */
	size_t capacity;
};

int vc_arff_open(struct vc_arff *table, const struct vc_source *source, const struct vc_run *run,
                 struct vc_err *err);

/* 1 for a row, 0 at the end. Values keep their spelling, and a missing one is NA. */
int vc_arff_next(struct vc_arff *table, struct vc_err *err);

void vc_arff_close(struct vc_arff *table);
#endif
