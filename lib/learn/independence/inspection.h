/* A table as the checks of independence see it, and those checks. */
#ifndef VC_LEARN_INDEPENDENCE_INSPECTION_H
#define VC_LEARN_INDEPENDENCE_INSPECTION_H
#include "base/run.h"
#include "data/data.h"
#include <math.h>
#include <string.h>

struct vc_inspected_column {
	const struct vc_column *cells;
	const char *raw_name; /* of the column, or of the first that its recipe uses */
	bool input;
	bool date;          /* also after a recipe */
	bool redundant;     /* an indicator or a product, which adds no variety of its own */
	bool counter;       /* it moves one way from end to end, mostly by one step */
	bool monotone;      /* it moves one way, perhaps starting afresh now and then */
	bool serial_number; /* a counter or an identifier, which is left out of the hashes */
};

enum { VC_STRATA_MAX = 64 };

struct vc_inspection {
	const struct vc_data *data;
	struct vc_inspected_column *columns; /* the inputs, then the unused */
	size_t width;
	size_t n;
	uint32_t *rows;   /* the n rows of `data` to look at, in order */
	uint64_t *hashes; /* of each of them, with its label */
	uint8_t *strata;  /* its class; or with values or many classes, its quarter of them */
	size_t strata_sizes[VC_STRATA_MAX + 1]; /* the last is for rows without a label */
	bool classes;                           /* the strata are classes */
};

/* Its cells come from `arena`. `input_hashes` are those of vc_pass_over_inputs. */
int vc_inspect(struct vc_inspection *table, const struct vc_data *data,
               const uint64_t *input_hashes, struct vc_arena *arena, struct vc_err *err);

/* A number, date or level; NaN if it is missing. Not for a sparse column. */
static inline double vc_cell_value(const struct vc_column *column, size_t row)
{
	if (column->type != VC_TEXT)
		return column->values[row];
	return column->codes[row] == VC_MISSING ? (double)NAN : (double)column->codes[row];
}

/* The same in row `i` of the inspection. */
static inline double vc_inspected_value(const struct vc_inspection *table,
                                        const struct vc_column *column, size_t i)
{
	return vc_cell_value(column, table->rows[i]);
}

/* `state` with `value` folded in. Only its high bits are well mixed. */
static inline uint64_t vc_hash_value(uint64_t state, double value)
{
	uint64_t bits;

	value = isnan(value) ? INFINITY : value + 0.0;
	memcpy(&bits, &value, sizeof bits);
	bits ^= state + 1;
	return (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U;
}

/* By the last word of a name: customer, patient_id, userID; and day, order_date, t. */
bool vc_names_identifier(const char *name);
bool vc_names_time(const char *name);

/* Each check returns 1 if it finds its sign, and else 0. `stratum` is set to the class that has the
 * copies, or to VC_NONE if the whole table has. */
int vc_find_copies(uint32_t *stratum, const struct vc_inspection *table, struct vc_err *err);
int vc_find_near_copies(const struct vc_inspection *table, struct vc_err *err);
int vc_find_groups(const char **column, const struct vc_inspection *table, const struct vc_run *run,
                   struct vc_err *err);
int vc_find_serial(const char **column, const struct vc_inspection *table, struct vc_err *err);
/* Whether neighbouring rows are alike in runs, beyond what sorting explains. */
bool vc_has_runs(const struct vc_inspection *table);
#endif
