/* The first rows of a file, cut at the separator that suits them best. */
#ifndef VC_CSV_FIRST_ROWS_H
#define VC_CSV_FIRST_ROWS_H
#include "csv/input.h"

/* A row with at least one cell that is not empty, and no trimming. */
struct vc_sample_row {
	size_t first, count; /* its cells */
	size_t filled, used; /* cells that are not empty, and cells up to the last of those */
	size_t quoted;
	size_t start, end, line, next_line; /* offsets into the text, and their lines */
	bool remark;                        /* it begins as a comment does */
	bool opens_quoted;
	bool guards_comma; /* a cell like 1,234 is quoted */
};

struct vc_sample {
	char separator;
	bool held; /* the first row is the header of a table with held rows, and they are left out
	            */
	struct vc_sample_row *rows;
	size_t n, row_capacity;
	struct vc_span *cells;
	size_t cell_count, cell_capacity;
	size_t width,
	        agreeing; /* the commonest count of cells above one, and the rows that have it */
	size_t quoted;    /* cells */
	struct vc_arena arena;
};

/* There is at least one row. Cells borrow the input's text. */
int vc_sample_take(struct vc_sample *sample, struct vc_input *input, const struct vc_source *source,
                   struct vc_err *err);

/* Quoted names over one row with a quoted number before it, as R's write.table has it. */
bool vc_sample_is_r_row(const struct vc_sample *sample);

/* Empty past the end of the row. */
static inline struct vc_span vc_sample_cell(const struct vc_sample *sample, size_t row,
                                            size_t field)
{
	const struct vc_sample_row *at = &sample->rows[row];

	return field < at->count ? sample->cells[at->first + field] : (struct vc_span){"", 0};
}

void vc_sample_free(struct vc_sample *sample);
#endif
