/* The one reader of data tables: whole, or as a stream of batches. */
#ifndef VC_DATA_READER_H
#define VC_DATA_READER_H
#include "base/run.h"
#include "csv/batch.h"
#include "csv/source.h"
#include "data/data.h"

/* Read all rows; there is at least one. Under VC_CLASSIFY a label that looks continuous is an error
 * that quotes `other_task`. On failure `data` is left empty. */
int vc_data_read(struct vc_data *data, const struct vc_source *source, enum vc_labels labels,
                 const struct vc_run *run, struct vc_err *err);

struct vc_reader;

/* Finds the layout and the header. Borrows `source` and `run`. */
int vc_reader_open(struct vc_reader **reader, const struct vc_source *source,
                   const struct vc_run *run, struct vc_err *err);

/* The rows under the reader, for one who finds from the header that they must be read whole. */
struct vc_row_stream *vc_reader_stream(struct vc_reader *reader);

/* The names of the columns, in order and all different. Only a row index has an empty one. */
const struct vc_dict *vc_reader_names(const struct vc_reader *reader);

/* Whether those names come from a header. */
bool vc_reader_named(const struct vc_reader *reader);

/* The columns that have row roles, by an option or by their names. */
int vc_reader_row_roles(struct vc_reader *reader, const struct vc_row_roles **roles,
                        struct vc_err *err);

/* The label and the inputs that -y, -x and --ignore choose from the other columns. `inputs` has
 * room for every column. */
int vc_reader_roles(struct vc_reader *reader, size_t *label, size_t *inputs, size_t *input_count,
                    struct vc_err *err);

/* Before any column is asked for: training had `fields` columns without names, of which the
 * `label`-th was the label. If this table has no header and lacks just that one, its columns take
 * the names that they had then. */
int vc_reader_align(struct vc_reader *reader, size_t fields, size_t label, struct vc_err *err);

/* The next batch, of bounded size. batch->n is 0 at the end of the last file. */
int vc_reader_next(struct vc_reader *reader, struct vc_batch *batch, struct vc_err *err);

/* What the columns with row roles say of the current batch, from `arena`. Call it once for each
 * batch, the empty last one too: a hold whose counts of rows are wrong is then `edited`. */
int vc_reader_marks(struct vc_reader *reader, struct vc_row_marks *marks, struct vc_arena *arena,
                    struct vc_err *err);

/* Column `index` of the current batch, with the type, levels and format of `like` and cells from
 * `arena`. Other levels get VC_UNSEEN and other sparse keys are dropped. If `like` is text without
 * levels, every cell that is present gets VC_UNSEEN. A cell of the wrong type is an error. */
int vc_reader_column(struct vc_reader *reader, struct vc_column *out, size_t index,
                     const struct vc_column *like, struct vc_arena *arena, struct vc_err *err);

/* A fast way to do that for many columns of numbers without tags: out[k] gets the values of
 * column indices[k], or NULL if it has a cell that is not a plain number. */
int vc_reader_numbers(struct vc_reader *reader, const double **out, const size_t *indices,
                      size_t count, struct vc_arena *arena, struct vc_err *err);

/* The name, type and format that the current batch shows for column `index`: for a filter, which
 * has no model to take them from. `label` is the label's column. */
int vc_reader_judge(const struct vc_reader *reader, struct vc_column *out, size_t index,
                    size_t label, struct vc_arena *arena, struct vc_err *err);

/* For a column that a filter copies: warn if its decimal mark was assumed, since the next program
 * may lack the evidence. True if the mark is a comma that the column's cells do not show. */
bool vc_reader_pass(const struct vc_reader *reader, size_t index);

/* Whether the open file implies, as CSV does, that a comma in column `index` marks thousands. */
bool vc_reader_groups(const struct vc_reader *reader, size_t index);

/* Give the counted warning on unseen levels, and the notes on letter case and empty rows. */
void vc_reader_report(const struct vc_reader *reader);

void vc_reader_close(struct vc_reader *reader);
#endif
