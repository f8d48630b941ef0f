/* From the loaded cells of a table to its typed columns and its labels. */
#ifndef VC_DATA_TYPING_H
#define VC_DATA_TYPING_H
#include "data/load.h"

/* `data` has its rows' lines and files, and room in `dicts` for every column. */
struct vc_typing {
	struct vc_data *data;
	struct vc_load *load;
	const unsigned char *roles;
};

/* Type column `index`, whose name is already in `out`. A text column that is nearly all distinct is
 * `spurned`, unless -x names it, and is then left unfinished. */
int vc_type_input(struct vc_column *out, bool *spurned, const struct vc_typing *typing,
                  size_t index, struct vc_err *err);

/* Read column `index` as numbers or dates, whatever most of its cells are. */
int vc_type_values(struct vc_column *out, const struct vc_typing *typing, size_t index,
                   const char *remedy, struct vc_err *err);

/* Set the target, whose name is already there, and the labels. */
int vc_type_label(const struct vc_typing *typing, size_t index, enum vc_labels labels,
                  struct vc_err *err);

/* `row` is the first of `count` that are known to have no label. */
int vc_fail_missing_label(const struct vc_data *data, size_t row, size_t count, struct vc_err *err);

/* Sort `levels` and hand their set to the data; `*kept` is where it then is. */
int vc_keep_levels(const struct vc_dict **kept, struct vc_data *data, struct vc_levels *levels,
                   bool numeric, struct vc_err *err);

static inline struct vc_place vc_data_place(const struct vc_data *data, size_t row,
                                            const char *column)
{
	return (struct vc_place){vc_data_file(data, row), data->lines[row], column};
}
#endif
