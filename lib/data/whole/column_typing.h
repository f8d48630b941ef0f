/* From the loaded cells of a table to its typed columns and its labels. */
#ifndef VC_DATA_WHOLE_COLUMN_TYPING_H
#define VC_DATA_WHOLE_COLUMN_TYPING_H
#include "data/column_cells.h"
#include "data/data.h"
#include "data/roles.h"
#include "data/whole/load.h"
#include "parse/format_tags.h"

/* How the rows that are not held were read, so that the others can be read alike. */
struct vc_column_reading {
	struct vc_column_format format;
	bool as_sampled; /* every cell fitted the format that the first rows showed */
};

/* `data` has its rows' lines and files, and room in `dicts` for every column. */
struct vc_typing {
	struct vc_data *data;
	struct vc_load *load;
	struct vc_roles roles;
	enum vc_labels labels;
	struct vc_tags place;               /* `fields` and `label`, for every input */
	bool blank_only_label;              /* NA and the like are classes */
	struct vc_column_reading *readings; /* for each column of the table */
	size_t *index_of;                   /* for each of data->x, its column of the table */
};

/* Type column `index`, whose name is already in `out`. A text column that is nearly all distinct is
 * `spurned`, unless -x names it, and is then left unfinished. */
int vc_type_input(struct vc_column *out, bool *spurned, const struct vc_typing *typing,
                  size_t index, struct vc_err *err);

/* Read column `index` as numbers or dates, whatever most of its cells are. */
int vc_type_values(struct vc_column *out, const struct vc_typing *typing, size_t index,
                   const char *remedy, struct vc_err *err);

/* Set data->x and data->unused. `names` are those of the table's columns. */
int vc_choose_inputs(const struct vc_typing *typing, const char *const *names, struct vc_err *err);

/* Make missing whatever stands for no label; *count is the rows that have none. */
int vc_find_unlabelled(size_t *count, struct vc_typing *typing, struct vc_err *err);

/* Set the target, whose name is already there, and the labels. */
int vc_type_label(const struct vc_typing *typing, struct vc_err *err);

/* Set the groups, weights and times of `out` from the load. */
int vc_type_marks(struct vc_data *out, const struct vc_typing *typing, struct vc_err *err);

/* Load `rows`, or all if it is NULL, into `out`, as new rows of typing->data. */
int vc_read_new_rows(struct vc_data *out, const struct vc_typing *typing, const bool *rows,
                     struct vc_err *err);

/* Whether the slot of input `index` keeps its cells as written. */
bool vc_keeps_cells(const struct vc_typing *typing, size_t index);

/* Copy the cells of a slot into the arena of `data`. */
int vc_keep_cells(const struct vc_span **kept, struct vc_data *data,
                  const struct vc_load_slot *slot, struct vc_err *err);

/* Sort `levels` and hand their set to the data; `*kept` is where it then is. */
int vc_keep_levels(const struct vc_dict **kept, struct vc_data *data, struct vc_levels *levels,
                   bool numeric, struct vc_err *err);

static inline struct vc_cells vc_slot_cells(const struct vc_typing *typing, size_t index)
{
	const struct vc_load *load = typing->load;

	return (struct vc_cells){.cells = load->slots[index].spans,
	                         .n = load->n,
	                         .stride = 1,
	                         .column = load->parts->layout.names.items[index].text,
	                         .lines = load->lines,
	                         .files = load->files,
	                         .file_names = typing->data->file_names};
}

#endif
