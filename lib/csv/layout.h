/* How one file holds its table: separator, header, and the column that each field belongs to. */
#ifndef VC_CSV_LAYOUT_H
#define VC_CSV_LAYOUT_H
#include "base/dict.h"
#include "csv/cells.h"
#include "csv/header.h"
#include "parse/column_format.h"

#define VC_BLANK_FIELD UINT32_MAX         /* it has no name, and must be empty */
#define VC_SKIPPED_FIELD (UINT32_MAX - 1) /* a row index that the first file lacks */

struct vc_layout {
	const struct vc_source
	        *source; /* the one given, with any options that the header records */
	char separator;
	char dialect;  /* the separator, or a comma if cells like 1,234 are quoted among tabs */
	size_t fields; /* in each row; any more must be empty */
	uint32_t *column_of; /* for each field */
	bool *holds_text;    /* for each field, as the sample shows it */
	struct vc_dict names;
	bool named;    /* there is a header */
	bool indexed;  /* column 0 is an unnamed row index; its name is empty */
	bool held;     /* the first column marks held rows, of which the sample has none */
	size_t titles; /* lines above the header, besides comments */
	struct vc_column_format *forms;          /* for each column, as the sample shows it */
	enum vc_decimal decimal;                 /* the mark that the columns agree on */
	struct vc_span headers[VC_HEADER_LINES]; /* to pass over wherever they are repeated */
	size_t header_count;
	bool numeric_names;     /* so a row may differ from the header in its quotes alone */
	size_t body, body_line; /* where the rows start in the input's text */
	size_t row_size;        /* bytes in a typical row */
	struct vc_arena arena;
};

/* Open file `index` of `source` and find its layout. If `first` is not NULL, columns are numbered
 * as in that layout, and must be the same ones. */
int vc_layout_open(struct vc_layout *layout, struct vc_input *input, const struct vc_layout *first,
                   const struct vc_source *source, size_t index, const struct vc_run *run,
                   struct vc_err *err);
void vc_layout_free(struct vc_layout *layout);

/* Whether the line at `at` is one of the header's. */
bool vc_repeats_header(const struct vc_layout *layout, const char *at, const char *end);

/* Step to the start of the next row of data, or to the end, over empty rows, comments, trimmings
 * and repeats of the header. */
int vc_seek_row(struct vc_cursor *cursor, const struct vc_layout *layout, struct vc_err *err);

/* Take field `field` of the row that began on `line`, and after the last one finish the row. */
int vc_take_field(struct vc_span *cell, struct vc_cursor *cursor, const struct vc_layout *layout,
                  size_t field, size_t line, struct vc_err *err);

#endif
