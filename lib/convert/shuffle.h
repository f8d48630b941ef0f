/* The rows of a table as tab-separated text, and the orders in which they are split or held. */
#ifndef VC_CONVERT_SHUFFLE_H
#define VC_CONVERT_SHUFFLE_H
#include "data/hold.h"
#include "data/reader.h"
#include "theory/pipeline.h"

struct vc_shuffle {
	const char *reading; /* as in vc_copier */
	struct vc_span *names;
	size_t width;
	struct vc_stage_table counts;
	struct vc_hold hold; /* if present, the first name is its column's */

	struct vc_buf uncut; /* to hold: if -x or --ignore drops columns, the table with them all */
	const char *doubt;   /* if set, the name of a column to write after the held one */

	size_t n;
	struct vc_buf text; /* the rows as they were read, with their line ends */
	size_t *starts;     /* n + 1 places in it */
	/* For each row; each is NULL if the table has no such column, or the classes are not
	 * wanted. */
	bool *held;
	uint32_t *groups, *classes;
	double *times;
	size_t group_count, class_count;

	/* A unit is what a split never parts: a row, a group, or the rows of one time. */
	enum vc_held_by by;
	uint32_t *order; /* the rows, unit by unit */
	uint32_t *ends;  /* the rows in the first 0, 1, ... `units` units; NULL if each is a row */
	size_t units;
	struct vc_arena arena;
};

enum vc_shuffle_use {
	VC_TO_SPLIT,
	VC_TO_STRATIFY, /* every run of rows from the start has each class in its share, nearly */
	VC_TO_HOLD      /* a label that -y names becomes the last column */
};

/* Read the table, which has at least one row, and put it in order. By time that is rising.
 * Otherwise it depends only on the seed, the use and the number of rows or groups, and to stratify
 * on the labels. */
int vc_shuffle_read(struct vc_shuffle *shuffle, const struct vc_source *source, uint64_t seed,
                    enum vc_shuffle_use use, const struct vc_run *run, struct vc_err *err);

/* Shares are counted in whole parts, so that 0.2 is exactly what 0.8 leaves. */
enum { VC_SHARE_PARTS = 1000000000 };

/* The place in `order` after so many parts of the groups, or else of the rows, rounded to a unit.
 */
size_t vc_shuffle_cut(const struct vc_shuffle *shuffle, uint64_t parts);

/* The last place in `order`, up to `rows`, at which a unit ends. */
size_t vc_shuffle_floor(const struct vc_shuffle *shuffle, size_t rows);

/* For messages: "row", "group" or "distinct time". */
const char *vc_shuffle_unit_name(const struct vc_shuffle *shuffle);

static inline struct vc_span vc_shuffle_row(const struct vc_shuffle *shuffle, size_t row)
{
	return (struct vc_span){shuffle->text.text + shuffle->starts[row],
	                        shuffle->starts[row + 1] - shuffle->starts[row]};
}

/* Append the header with its line end. If `hold` is present, its column comes first, in place of
 * any that the table has. */
int vc_shuffle_header(struct vc_buf *out, const struct vc_shuffle *shuffle,
                      const struct vc_hold *hold, struct vc_err *err);

void vc_shuffle_free(struct vc_shuffle *shuffle);
#endif
