/* The cells of one column as text, and where they came from. */
#ifndef VC_DATA_COLUMN_CELLS_H
#define VC_DATA_COLUMN_CELLS_H
#include "data/column.h"

struct vc_cells {
	const struct vc_span *cells;
	size_t n, stride;
	const char *column;
	const size_t *lines;
	const uint32_t *files; /* into `file_names`; NULL if there is one */
	const char *const *file_names;
	unsigned char *counted; /* NULL, or a zero for each cell, so that none is counted twice */
};

static inline struct vc_span vc_cell_at(const struct vc_cells *cells, size_t row)
{
	return cells->cells[row * cells->stride];
}

static inline struct vc_place vc_cell_place(const struct vc_cells *cells, size_t row)
{
	return (struct vc_place){cells->file_names[cells->files ? cells->files[row] : 0],
	                         cells->lines[row], cells->column};
}
#endif
