/* A tree's tests as conditions on the user's own columns, with their recipes undone. */
#ifndef VC_DESCRIBE_CONDITION_H
#define VC_DESCRIBE_CONDITION_H
#include "describe/words.h"
#include "model/model.h"

/* What conditions speak of: a raw column, or a recipe that cannot be undone. */
struct vc_subject {
	const struct vc_recipe *recipe;
	enum { VC_SUBJECT_ORDERED, VC_SUBJECT_TEXT, VC_SUBJECT_FLAG } kind;
	const struct vc_dict *levels; /* text */
	bool all_levels;              /* `levels` has every level of the training rows */
	/* What conditions leave to vc_say_unsaid: that a missing cell goes as a huge number or an
	 * unseen level does; and a level, or NULL, that every test treats as it does unseen ones.
	 */
	bool missing_unsaid;
	const char *like_unseen;
};

/* A set of values of one subject. */
struct vc_condition {
	uint32_t subject;
	bool missing;     /* a missing cell meets it */
	double low, high; /* not text: low < x <= high */
	bool except;      /* text: all but the listed levels, unseen ones included */
	const uint32_t *levels;
	size_t level_count;
};

/* The way into a node, and the training rows below it. */
struct vc_branch {
	struct vc_condition condition; /* not set for the root */
	uint32_t parent, depth;
	size_t rows;
};

/* Starts as {0}. All but the dictionaries come from the arena given to vc_outline_open. */
struct vc_outline {
	const struct vc_model *model;
	int digits;                 /* of the leaves' values, or 0 */
	const struct vc_tree *tree; /* the one in hand, of the model's */
	struct vc_branch *branches; /* one for each of its nodes */
	struct input_reading *readings;
	struct vc_subject *subjects;
	size_t subject_count;
	struct vc_dict names, *levels; /* of the subjects */
};

int vc_outline_open(struct vc_outline *outline, const struct vc_model *model,
                    struct vc_recipe *const *recipes, struct vc_arena *arena, struct vc_err *err);
void vc_outline_turn_to(struct vc_outline *outline, const struct vc_tree *tree);
void vc_outline_close(struct vc_outline *outline);

/* Keep "or missing" and "or unseen" out of the conditions wherever one remark on their subject says
 * as much. The text must then end with vc_say_unsaid. False without memory. */
bool vc_outline_abridge(struct vc_outline *outline, struct vc_arena *arena);
void vc_say_unsaid(struct vc_buf *out, const struct vc_outline *outline);

/* Narrow `condition` to what also meets `other`, of the same subject. False without memory. */
bool vc_condition_meet(struct vc_condition *condition, const struct vc_condition *other,
                       struct vc_arena *arena);

/* Unescaped, for a cell; and escaped, for a terminal. */
void vc_spell_condition(struct vc_buf *out, const struct vc_outline *outline,
                        const struct vc_condition *condition);
void vc_say_condition(struct vc_buf *out, const struct vc_outline *outline,
                      const struct vc_condition *condition);

/* The class that a leaf of a single tree predicts, after any cut; 0 in regression. */
uint32_t vc_leaf_class(const struct vc_model *model, const struct vc_node *leaf);

/* Of such a leaf: its prediction, with any interval or set of classes; the training errors of that
 * class; and those errors in words, or the root mean squared error. */
void vc_say_prediction(struct vc_buf *out, const struct vc_outline *outline,
                       const struct vc_node *leaf);
double vc_leaf_errors(const struct vc_model *model, const struct vc_node *leaf);
void vc_say_loss(struct vc_buf *out, const struct vc_outline *outline, const struct vc_node *leaf);

/* The model's trees: one, or those of a forest, or none. */
size_t vc_model_trees(const struct vc_tree **trees, const struct vc_model *model);
#endif
