/* A whole data table in memory: input columns and a target. */
#ifndef VC_DATA_DATA_H
#define VC_DATA_DATA_H
#include "data/row_roles.h"

enum { VC_CLASSES_MAX = 10000, VC_UNUSED_MAX = 64 };

/* What is predicted. Classes are in the user's spelling, in numeric order if all are numbers and
 * else in byte order, so that the order of the rows never matters. */
struct vc_target {
	const char *name;
	const struct vc_dict *classes; /* NULL in regression */
	const char *format;            /* of the label column, as vc_column has it */
	uint32_t positive; /* the class that AUC ranks: the last, unless the user says */
};

static inline size_t vc_class_count(const struct vc_target *target)
{
	return target->classes ? target->classes->count : 0;
}

/* How the label is read. VC_AS_WRITTEN is for filters, which cannot know the task: every distinct
 * spelling is a class, in any number, and a missing label has the code VC_MISSING. */
enum vc_labels { VC_CLASSIFY, VC_REGRESS, VC_AS_WRITTEN };

struct vc_passed_column {
	const char *name;
	const struct vc_span *cells; /* as written */
	bool comma;                  /* as comma_labels below */
};

/* In a held table these are the rows that are not held, and all is learnt from them alone. Rows
 * without a label are left out, except by filters. */
struct vc_data {
	size_t n, d;               /* rows, and input columns in use */
	const struct vc_column *x; /* d of them */
	size_t all_count;          /* input columns before any was chosen, ignored or left out */
	const char *const *all_names;
	/* NULL unless the source asks: for each of `x`, NULL or its n cells as written */
	const struct vc_span *const *cells;
	struct vc_target target;
	const uint32_t *labels; /* a class for each row; NULL in regression */
	bool comma_labels;      /* as written, they are like 1.234 or 1,234, with a decimal comma */
	const double *y;        /* regression: a finite number for each row; else NULL */

	const double *weights;  /* NULL if all are 1 */
	const uint32_t *groups; /* numbered by first appearance; NULL if there are none */
	size_t group_count;
	const double *times; /* NULL without a time column */
	struct vc_hold hold;
	bool edited;       /* as hold.edited */
	bool independent;  /* the user vouches for the rows */
	const char *doubt; /* as vc_row_roles has it */
	/* The held rows, perhaps none, read as new rows by the formats, levels and classes of
	 * these. Other levels and labels are VC_UNSEEN. NULL unless the table is held. */
	struct vc_data *held;
	/* A filter gets this in its place: every row, read likewise, but with its label as written.
	 */
	struct vc_data *all;
	/* For a filter: the columns with a row role, or NULL names. */
	struct vc_passed_column passed[VC_ROW_ROLES];
	/* Some columns that are no inputs, in which signs of dependent rows may show. The levels of
	 * their text are in no order. */
	const struct vc_column *unused;
	size_t unused_count;
	size_t columns; /* of the table, whatever their role */

	const size_t *lines;   /* the line on which each row starts in its file */
	const uint32_t *files; /* each row's index into `file_names`; NULL if there is one file */
	const char *const *file_names;
	struct vc_arena arena; /* what the data owns */
	struct vc_dict *dicts;
	size_t dict_count;
};

static inline const char *vc_data_file(const struct vc_data *data, size_t row)
{
	return data->file_names[data->files ? data->files[row] : 0];
}

static inline struct vc_place vc_data_place(const struct vc_data *data, size_t row,
                                            const char *column)
{
	return (struct vc_place){vc_data_file(data, row), data->lines[row], column};
}

/* `row` is the first of `count` that are known to have no label. */
int vc_fail_missing_label(const struct vc_data *data, size_t row, size_t count, struct vc_err *err);

/* The rows numbered in `which`. Names, levels and classes are borrowed from `data`, so codes mean
 * the same in both, and a level or class may have no row. Groups are numbered afresh, and the
 * members from `hold` to `unused` are left empty. */
int vc_data_pick(struct vc_data *out, const struct vc_data *data, const uint32_t *which,
                 size_t count, struct vc_err *err);

/* The class that `label` spells, or VC_NONE. If all are numbers, 1, +1 and 1.0 are one. A final dot
 * that no class has is passed over. */
uint32_t vc_class_find(const struct vc_target *target, struct vc_span label);

void vc_data_free(struct vc_data *data);
#endif
