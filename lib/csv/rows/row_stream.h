/* The rows of one or more files as text, a batch at a time. */
#ifndef VC_CSV_ROWS_ROW_STREAM_H
#define VC_CSV_ROWS_ROW_STREAM_H
#include "csv/batch.h"
#include "csv/rows/sieve.h"

/* Users read the first five members. An open stream must not be moved. */
struct vc_row_stream {
	struct vc_batch batch;
	struct vc_layout first;   /* of the first file, which names the columns */
	struct vc_layout *layout; /* of the file that the batch is from */
	const char *first_name;
	const struct vc_source *source; /* that of `first` */

	const struct vc_run *run;
	struct vc_input input;
	struct vc_layout later;
	struct vc_sieve sieve;
	size_t file_index;
	bool in_order;     /* its fields are the columns */
	size_t used, line; /* the text that is done with, and the line after it */
	struct vc_span *cells;
	size_t *lines;
	size_t cell_capacity, line_capacity;
	struct vc_arena arena; /* lasts for one batch */
	const char *empty_file;
	size_t empty_count, empty_line; /* rows with no cell filled, and the first */
	size_t blank_count, blank_line; /* lines that will count as such if a row follows them */
};

/* Find the layout and the header of the first file. Borrows `source` and `run`. */
int vc_row_stream_open(struct vc_row_stream *stream, const struct vc_source *source,
                       const struct vc_run *run, struct vc_err *err);

/* Fill stream->batch, whose size is bounded, and report progress. It has no rows after the end of
 * the last file. */
int vc_row_stream_next(struct vc_row_stream *stream, struct vc_err *err);

/* Give the note on empty rows. */
void vc_row_stream_report(const struct vc_row_stream *stream);

void vc_row_stream_close(struct vc_row_stream *stream);
#endif
