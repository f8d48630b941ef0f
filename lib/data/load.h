/* Reading whole files into arrays, in parallel chunks.
 *
 * All the text is at hand, so the rows of each chunk are counted first and cells go straight to
 * their places. A column that the sample took for numbers or dates is read so; if a cell then does
 * not fit, that column alone is read again as text, and judged from all its cells. */
#ifndef VC_DATA_LOAD_H
#define VC_DATA_LOAD_H
#include "csv/fast_numbers.h"
#include "csv/layout.h"
#include "data/levels.h"
#include "data/reader.h"
#include <stdatomic.h>

struct vc_part {
	struct vc_input input;
	struct vc_layout layout;
	struct vc_span rows;    /* the text between the header and any footer */
	struct vc_plain *plain; /* for each field */
};

enum vc_holding { VC_HOLD_NOTHING, VC_HOLD_VALUES, VC_HOLD_LEVELS, VC_HOLD_SPANS };

/* Where the cells of one column go. The caller sets the first three members. */
struct vc_slot {
	enum vc_holding holding;
	enum vc_type type;
	bool keep; /* fill `spans` as well */
	double *values;
	struct vc_levels levels;
	struct vc_span *spans; /* valid while the load is */

	bool wanted;          /* in this pass */
	struct vc_dict *seen; /* levels, numbered by each worker for itself */
	atomic_bool misfit, has_missing, dotted;
};

struct vc_load {
	const struct vc_source *source;
	const struct vc_run *run;
	struct vc_part *parts;
	size_t part_count;
	struct vc_slot *slots;
	size_t width, n;
	size_t *lines;
	uint32_t *files; /* NULL if there is one */

	struct vc_chunk *chunks;
	size_t chunk_count, chunk_capacity;
	struct vc_arena *scratch; /* for each worker */
	struct vc_arena arena;
};

/* Open the first file, whose layout is then parts[0].layout. */
int vc_load_open(struct vc_load *load, const struct vc_source *source, const struct vc_run *run,
                 struct vc_err *err);

/* Fill the slots. Values, codes, lines and files come from `arena`. */
int vc_load_rows(struct vc_load *load, struct vc_arena *arena, struct vc_err *err);

void vc_load_close(struct vc_load *load);
#endif
