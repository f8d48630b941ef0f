/* Trees as text: one rule for each leaf, or an indented outline. */
#include "describe/condition.h"
#include "describe/show.h"

enum { DEEPEST_INDENT = 40 };

/* The conditions on the way to a node, merged by subject. */
struct rule_path {
	struct vc_condition *merged; /* for each node: its own, and all above it on that subject */
	uint32_t *earlier;           /* for each node: the last above it on that subject, or 0 */
	uint32_t *latest;            /* for each subject: its last node on the path, or 0 */
	uint32_t *subjects;          /* those on the path, by their first test */
	size_t subject_count;
	uint32_t end;
};

static bool move_to(struct rule_path *path, const struct vc_outline *outline, uint32_t node,
                    struct vc_arena *arena)
{
	const struct vc_branch *branches = outline->branches;
	const uint32_t subject = branches[node].condition.subject;

	for (; path->end != branches[node].parent; path->end = branches[path->end].parent) {
		path->latest[branches[path->end].condition.subject] = path->earlier[path->end];
		path->subject_count -= !path->earlier[path->end];
	}
	path->end = node;
	path->merged[node] = branches[node].condition;
	path->earlier[node] = path->latest[subject];
	path->latest[subject] = node;
	if (path->earlier[node])
		return vc_condition_meet(&path->merged[node], &path->merged[path->earlier[node]],
		                         arena);
	path->subjects[path->subject_count++] = subject;
	return true;
}

static void say_outcome(struct vc_buf *out, const struct vc_outline *outline,
                        const struct vc_node *leaf)
{
	const struct vc_model *model = outline->model;
	const bool single = vc_model_tree(model) != NULL;

	vc_buf_text(out, single ? "" : "add ");
	if (single)
		vc_say_prediction(out, outline, leaf);
	else
		vc_say_digits(out, vc_shown_sign(model) * leaf->value,
		              outline->digits ? outline->digits : 5);
	vc_buf_text(out, "  (");
	vc_say_count(out, leaf->rows, "row");
	if (single && leaf->rows) {
		vc_buf_text(out, ", ");
		vc_say_loss(out, outline, leaf);
	}
	if (single && model->target.classes && leaf->rows && vc_leaf_errors(model, leaf) > 0) {
		vc_buf_text(out, ", ");
		vc_say_percent(out, vc_leaf_errors(model, leaf) / leaf->rows, VC_NEAREST);
	}
	vc_buf_text(out, ")\n");
}

static void say_rule(struct vc_buf *out, const struct vc_outline *outline,
                     const struct rule_path *path)
{
	const struct vc_model *model = outline->model;

	for (size_t i = 0; i < path->subject_count; i++) {
		vc_buf_text(out, i ? "and  " : "if   ");
		vc_say_condition(out, outline, &path->merged[path->latest[path->subjects[i]]]);
		vc_buf_char(out, '\n');
	}
	vc_buf_text(out, path->end ? "then " : "always ");
	if (vc_model_tree(model)) {
		vc_say_text(out, model->target.name);
		vc_buf_text(out, " is ");
	}
	say_outcome(out, outline, &outline->tree->nodes[path->end]);
}

static void say_rules(struct vc_buf *out, const struct vc_outline *outline, struct vc_arena *arena)
{
	const struct vc_tree *tree = outline->tree;
	struct rule_path path = {0};

	if (!VC_TAKE(arena, path.merged, tree->count) ||
	    !VC_TAKE(arena, path.earlier, tree->count) ||
	    !VC_TAKE(arena, path.latest, outline->subject_count) ||
	    !VC_TAKE(arena, path.subjects, outline->subject_count))
		return;
	for (uint32_t i = 0; i < tree->count; i++) {
		if (i && !move_to(&path, outline, i, arena))
			return;
		if (tree->nodes[i].left)
			continue;
		say_rule(out, outline, &path);
		vc_buf_text(out, i + 1 < tree->count ? "\n" : "");
	}
}

static void say_outline(struct vc_buf *out, const struct vc_outline *outline)
{
	const struct vc_tree *tree = outline->tree;
	bool open[DEEPEST_INDENT + 1] = {0}; /* at each depth, whether a sibling is still to come */

	for (uint32_t i = 0; i < tree->count; i++) {
		const struct vc_branch *branch = &outline->branches[i];
		const size_t depth = vc_min_size(branch->depth, DEEPEST_INDENT);

		open[depth] = tree->nodes[branch->parent].left == i;
		for (size_t above = 1; above < depth; above++)
			vc_buf_text(out, open[above] ? "|   " : "    ");
		if (branch->depth > depth)
			vc_buf_printf(out, "[depth %u] ", (unsigned)branch->depth);
		if (i) {
			vc_buf_text(out, open[depth] ? "|-- " : "`-- ");
			vc_say_condition(out, outline, &branch->condition);
		} else {
			vc_say_text(out, outline->model->target.name);
		}
		if (tree->nodes[i].left) {
			vc_buf_text(out, "  (");
			vc_say_count(out, branch->rows, "row");
			vc_buf_text(out, ")\n");
		} else {
			vc_buf_text(out, ": ");
			say_outcome(out, outline, &tree->nodes[i]);
		}
	}
}

static void say_start(struct vc_showing *show, const struct vc_forest *forest)
{
	struct vc_buf *out = &show->text;

	vc_say_meaning(out, show, "the start and of what each tree adds");
	for (size_t k = 0; k < forest->outputs; k++) {
		vc_buf_text(out, forest->outputs > 1 ? "start for " : "start");
		vc_say_text(out,
		            forest->outputs > 1 ? show->model->target.classes->items[k].text : "");
		vc_buf_text(out, " at ");
		vc_say_digits(out, vc_shown_sign(show->model) * forest->base[k],
		              show->digits ? show->digits : 5);
		vc_buf_char(out, '\n');
	}
}

static int say_trees(struct vc_showing *show, bool rules, struct vc_err *err)
{
	const struct vc_forest *forest = vc_model_forest(show->model);
	struct vc_outline *outline = &show->outline;
	struct vc_buf *out = &show->text;
	const struct vc_tree *trees;
	const size_t count = vc_model_trees(&trees, show->model);

	if (!forest && !count)
		return vc_show_refuse(show->model, rules ? "rules" : "tree", "trees", NULL, err);
	if (forest)
		say_start(show, forest);
	else if (!vc_outline_abridge(outline, &show->arena))
		return vc_fail_memory(err);
	for (size_t t = 0; t < count; t++) {
		if (forest) {
			vc_buf_printf(out, "\nround %zu%s", t / forest->outputs + 1,
			              forest->outputs > 1 ? ", for " : "");
			vc_say_text(out, forest->outputs > 1 ? show->model->target.classes
			                                               ->items[t % forest->outputs]
			                                               .text
			                                     : "");
			vc_buf_char(out, '\n');
		}
		vc_outline_turn_to(outline, &trees[t]);
		if (rules)
			say_rules(out, outline, &show->arena);
		else
			say_outline(out, outline);
	}
	vc_say_unsaid(out, outline);
	return show->arena.failed ? vc_fail_memory(err) : 0;
}

int vc_show_rules(struct vc_showing *show, struct vc_err *err)
{
	return say_trees(show, true, err);
}

int vc_show_tree(struct vc_showing *show, struct vc_err *err)
{
	return say_trees(show, false, err);
}
