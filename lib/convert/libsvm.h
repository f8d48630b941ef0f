/* LIBSVM's format: on each line a label, then index:value pairs with rising indices. */
#ifndef VC_CONVERT_LIBSVM_H
#define VC_CONVERT_LIBSVM_H
#include "csv/input.h"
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
	struct vc_arena respelled; /* cells of the row */
};

int vc_libsvm_open(struct vc_libsvm *table, const struct vc_source *source, bool sparse,
                   const struct vc_run *run, struct vc_err *err);

/* 1 for a row, 0 at the end, -1 if memory ran out. Numbers lose the zeros that do not count,
 * by which a table would show codes. */
int vc_libsvm_next(struct vc_libsvm *table, struct vc_err *err);

void vc_libsvm_close(struct vc_libsvm *table);

/* LIBSVM's index for each of the vc_feature_count features, in the order of vc_rows_gather. They
 * rise. Columns all named x[N] keep N. Other dense columns get their `places` among the dense
 * inputs of their file, in use or not, which count from 1; NULL if all are in use. The whole-number
 * keys of a lone sparse column are added to its place, which is the number of those dense inputs.
 * So separate files agree, unless false is returned: then the features are numbered in their order,
 * and so by those that happen to occur. */
bool vc_libsvm_number(size_t *indices, const struct vc_column *columns, size_t d,
                      const size_t *places);

/* LIBSVM's label for each class: the value of a number, 0 for no and false, 1 for yes and true, and
 * for any other word a hash of nine digits. Case, width and a final dot count only in words that
 * the `training` classes, which may be NULL, spell in several ways. Fails if two classes get the
 * same. */
int vc_libsvm_labels(double *labels, const struct vc_dict *classes, const struct vc_dict *training,
                     enum vc_decimal decimal, struct vc_err *err);

struct vc_libsvm_pair {
	size_t index;
	double value;
};

/* A table on its way into that format. */
struct vc_libsvm_export {
	struct vc_data data;
	size_t *indices;              /* for each feature; 0 leaves it out */
	double *labels;               /* for each spelling of the label */
	struct vc_libsvm_pair *pairs; /* of one row */
};

/* Read and check the table. Text, missing cells and role columns are errors. If `like` is not
 * NULL, features and classes are numbered as those of that file. */
int vc_libsvm_prepare(struct vc_libsvm_export *export, const struct vc_source *source,
                      const char *like, const struct vc_run *run, struct vc_err *err);

/* Append one line. */
void vc_libsvm_write_row(struct vc_buf *out, const struct vc_libsvm_export *export, size_t row);
#endif
