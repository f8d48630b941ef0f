/* A column held as text: its distinct spellings, and which one each row has. */
#ifndef VC_DATA_LEVELS_H
#define VC_DATA_LEVELS_H
#include "data/column.h"

/* Owns `dict` and `counts`, and borrows `codes`. */
struct vc_levels {
	struct vc_dict dict;
	size_t *counts; /* rows with each level */
	uint32_t *codes;
	size_t n, missing;
	bool has_empty; /* some cell is */
};

/* Sort by bytes or, if all are numbers and `numeric` is set, by value. (*ranks)[i] is the new
 * number of item i; free it even on failure. */
int vc_dict_sort(struct vc_dict *dict, uint32_t **ranks, bool numeric, struct vc_err *err);

/* Sort the levels in that way. It is the last step, for it frees the counts. */
int vc_levels_sort(struct vc_levels *levels, bool numeric, struct vc_err *err);

/* Levels that differ only in letter case: merge them, or else warn and return 1. */
int vc_levels_settle_case(struct vc_levels *levels, bool merge, const char *file,
                          const char *column, const struct vc_run *run, struct vc_err *err);

/* Warn of levels such as "low" and "low.". */
void vc_levels_warn_of_dot(const struct vc_levels *levels, const char *file, const char *column,
                           const struct vc_run *run);

/* Respell each level that matches an item of `known` when letter case is ignored. The counts
 * are then void. */
int vc_levels_adopt_case(struct vc_levels *levels, const struct vc_dict *known, struct vc_err *err);

/* Append text that is the same for all spellings of one class. */
void vc_class_key(struct vc_buf *key, struct vc_span label);

/* Whether NA, ? or NaN is a level: it stands among words, whose missing cells are left empty. */
bool vc_levels_blank_only(const struct vc_levels *levels);

/* Make missing the levels that `is_missing` picks. */
int vc_levels_drop(struct vc_levels *levels, bool (*is_missing)(struct vc_span),
                   struct vc_err *err);

/* If all levels are numbers, merge those that spell the same one. But if two such differ by a
 * leading zero, or are not whole, nothing is merged, and they are the `twins`; else those are {0}.
 */
int vc_levels_merge_numbers(struct vc_levels *levels, struct vc_span twins[2], struct vc_err *err);

void vc_levels_free(struct vc_levels *levels);
#endif
