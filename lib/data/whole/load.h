/* Reading whole files into arrays, in parallel chunks.
 *
 * All the text is at hand, so the rows of each chunk are counted first and cells go straight to
 * their places. A column that the sample took for numbers or dates is read so; if a cell then does
 * not fit, that column alone is read again as text, and judged from all its cells. */
#ifndef VC_DATA_WHOLE_LOAD_H
#define VC_DATA_WHOLE_LOAD_H
#include "csv/rows/fast_cells.h"
#include "csv/rows/row_stream.h"
#include "data/levels.h"
#include <stdatomic.h>

struct vc_part {
	struct vc_input input;
	struct vc_layout layout;
	struct vc_span rows;    /* the text between the header and any footer */
	struct vc_plain *plain; /* for each field */
	bool has_codes;         /* some field of `plain` has */
};

struct vc_load_worker {
	struct vc_known_cells *known; /* cells of `fields`, with this worker's codes for them */
	const struct vc_plain *fields;
	struct vc_arena arena;
};

/* A run of whole rows, which one thread reads. */
struct vc_chunk {
	size_t part;
	const char *start, *end;
	size_t line, line_count;
	size_t long_line; /* the first, from 1, that is over the limit; or 0 */
	bool has_quote;
	bool clear;            /* no line needs sieving */
	size_t before, count;  /* the table's rows above it, and in it */
	size_t first, room, n; /* those that are loaded */
	size_t worker;
};

enum vc_holding { VC_HOLD_NOTHING, VC_HOLD_VALUES, VC_HOLD_LEVELS, VC_HOLD_SPANS };

/* Where the cells of one column go. The caller sets the first three members. */
struct vc_load_slot {
	enum vc_holding holding;
	enum vc_type type;
	bool keep; /* fill `spans` as well */
	double *values;
	struct vc_levels levels;
	struct vc_span *spans; /* valid while the load is */

	bool wanted;          /* in this pass */
	struct vc_dict *seen; /* levels, numbered by each worker for itself */
	atomic_bool misfit, has_missing;
	atomic_bool grouped; /* some number has a mark between its thousands */
};

/* {0} loads every row, to be typed from its own cells. */
struct vc_load_plan {
	const bool *rows; /* NULL, or for each of the table's rows whether it is wanted */
	bool as_new;      /* a column with a cell that does not fit is read again as spans */
	bool one_column;  /* only one slot holds something, and the rest of a row is not checked */
};

struct vc_load {
	const struct vc_source *source;
	const struct vc_run *run;
	struct vc_part *parts;
	size_t part_count;
	struct vc_load_slot *slots;
	size_t width, n;
	size_t total; /* rows of the table, once a load has counted them */
	size_t *lines;
	uint32_t *files; /* NULL if there is one */

	struct vc_load_plan plan;
	struct vc_chunk *chunks;
	size_t chunk_count, chunk_capacity;
	struct vc_load_worker *workers;
	struct vc_arena arena;
};

/* Take over `stream`, which has given no batch, and read all the text. The first file's layout is
 * then parts[0].layout. */
int vc_load_open(struct vc_load *load, struct vc_row_stream *stream, struct vc_err *err);

/* Fill the slots. Values, codes, lines and files come from `arena`. The first load must be of every
 * row. */
int vc_load_rows(struct vc_load *load, struct vc_load_plan plan, struct vc_arena *arena,
                 struct vc_err *err);

/* Empty the slots for another load. */
void vc_load_clear(struct vc_load *load);

void vc_load_close(struct vc_load *load);
#endif
