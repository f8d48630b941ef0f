/* LIBSVM's format: on each line a label, then index:value pairs with rising indices. */
#ifndef VC_CONVERT_LIBSVM_H
#define VC_CONVERT_LIBSVM_H
#include "data/reader.h"

/* Files in that format, checked and held whole, to be taken as the rows of a table. Its columns are
 * x[1], x[2], ... or, if `sparse`, the one vector x[]; then `label`. */
struct vc_libsvm {
	struct vc_span *cells; /* the names after opening, and then the row that was last taken */
	size_t width;

	struct vc_input *inputs;
	size_t input_count, file, offset;
	bool sparse;
	size_t least, greatest; /* indices of the dense columns */
	struct vc_buf text;
};

int vc_libsvm_open(struct vc_libsvm *table, const struct vc_source *source, bool sparse,
                   const struct vc_run *run, struct vc_err *err);

/* 1 for a row, 0 at the end, -1 if memory ran out. Numbers keep their spelling. */
int vc_libsvm_next(struct vc_libsvm *table, struct vc_err *err);

void vc_libsvm_close(struct vc_libsvm *table);

/* LIBSVM's index for each of the vc_feature_count features, in the order of vc_rows_gather. They
 * rise. Columns all named x[N] keep N, and a lone sparse column's whole-number keys follow the
 * dense indices, so separate files agree. Otherwise features count from 1. Returns false if the
 * numbering then depends on the keys that happen to occur. */
bool vc_libsvm_indices(size_t *indices, const struct vc_column *columns, size_t d);

/* A table on its way into that format. */
struct vc_libsvm_export {
	struct vc_data data;
	size_t *indices;
	double *labels; /* for each spelling of the label */
};

/* Read and check the table. Text and missing cells are errors; text labels are numbered from 0 in
 * the order of the classes, with a note. */
int vc_libsvm_prepare(struct vc_libsvm_export *export, const struct vc_source *source,
                      const struct vc_run *run, struct vc_err *err);

/* Append one line. */
void vc_libsvm_write_row(struct vc_buf *out, const struct vc_libsvm_export *export, size_t row);
#endif
