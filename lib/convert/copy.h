/* Passing rows through unchanged, but for the columns that -x and --ignore leave out. */
#ifndef VC_CONVERT_COPY_H
#define VC_CONVERT_COPY_H
#include "data/reader.h"
#include "theory/pipeline.h"

/* `cells` are the names after opening, and then the row that was last read. Columns with a row
 * role are kept, and any held column is the first. */
struct vc_copier {
	struct vc_span *cells;
	size_t width, label;
	const char *file;
	size_t line;
	const struct vc_row_roles *roles;
	struct vc_stage_table counts;
	struct vc_buf reading;     /* what follows the name of a held column: see csv/reading.h */
	bool holding;              /* set before the first row by one who adds that column */
	struct vc_row_marks marks; /* of the batch, in which the row last read is at `next` - 1 */

	struct vc_reader *reader;
	struct vc_batch batch;
	size_t next;
	size_t *columns;
	enum vc_decimal *hidden; /* for each column read: a mark that its cells may not show */
	struct vc_arena arena;   /* for one batch */
	struct vc_buf hold_name;
};

int vc_copier_open(struct vc_copier *copier, const struct vc_source *source,
                   const struct vc_run *run, struct vc_err *err);

/* Before the first row. */
void vc_copier_move_label_last(struct vc_copier *copier);

/* Before the first row: if the table is held, add the cost of `stage`, and `reading`, to the first
 * name. */
int vc_copier_charge(struct vc_copier *copier, const struct vc_stage *stage, struct vc_err *err);

/* 1 for a row, 0 at the end, -1 on failure. */
int vc_copier_next(struct vc_copier *copier, struct vc_err *err);

/* The row that was last read, with tabs and no line end. A cell like 1,234 keeps the quotes that it
 * had in CSV, since they may be all that shows the next reader its thousands. */
void vc_copier_write(struct vc_buf *out, const struct vc_copier *copier);

void vc_copier_close(struct vc_copier *copier);
#endif
