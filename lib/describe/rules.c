/* A tree as text: one rule for each leaf, or an indented outline. */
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

static void say_outcome(struct vc_buf *out, const struct vc_model *model,
                        const struct vc_node *leaf)
{
	vc_say_prediction(out, model, leaf);
	vc_buf_text(out, "  (");
	vc_say_count(out, leaf->rows, "row");
	if (leaf->rows) {
		vc_buf_text(out, ", ");
		vc_say_loss(out, model, leaf);
	}
	if (model->target.classes && leaf->rows && leaf->loss > 0) {
		vc_buf_text(out, ", ");
		vc_say_percent(out, leaf->loss / leaf->rows, VC_NEAREST);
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
	vc_say_text(out, model->target.name);
	vc_buf_text(out, " is ");
	say_outcome(out, model, &model->tree.nodes[path->end]);
}

int vc_show_rules(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_outline *outline = &show->outline;
	const struct vc_tree *tree = &show->model->tree;
	struct vc_arena *arena = &show->arena;
	struct rule_path path = {0};

	if (!vc_model_tree(show->model))
		return vc_show_refuse(show->model, "rules", "a tree", err);
	if (!vc_outline_abridge(&show->outline, arena) ||
	    !VC_TAKE(arena, path.merged, tree->count) ||
	    !VC_TAKE(arena, path.earlier, tree->count) ||
	    !VC_TAKE(arena, path.latest, outline->subject_count) ||
	    !VC_TAKE(arena, path.subjects, outline->subject_count))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < tree->count; i++) {
		if (i && !move_to(&path, outline, i, arena))
			return vc_fail_memory(err);
		if (tree->nodes[i].left)
			continue;
		say_rule(&show->text, outline, &path);
		vc_buf_text(&show->text, i + 1 < tree->count ? "\n" : "");
	}
	vc_say_unsaid(&show->text, outline);
	return 0;
}

static void say_outline(struct vc_buf *out, const struct vc_outline *outline)
{
	const struct vc_tree *tree = &outline->model->tree;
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
			say_outcome(out, outline->model, &tree->nodes[i]);
		}
	}
	vc_say_unsaid(out, outline);
}

int vc_show_tree(struct vc_showing *show, struct vc_err *err)
{
	if (!vc_model_tree(show->model))
		return vc_show_refuse(show->model, "tree", "a tree", err);
	if (!vc_outline_abridge(&show->outline, &show->arena))
		return vc_fail_memory(err);
	say_outline(&show->text, &show->outline);
	return 0;
}
