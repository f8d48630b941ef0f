/* A tree as a picture: laid out here as SVG, or left to Graphviz. */
#include "describe/condition.h"
#include "describe/show.h"
#include "plot/svg.h"
#include <math.h>
#include <string.h>

enum { MOST_SPLITS = 2000, LINE_COLUMNS = 36, MOST_LINES = 8 };
enum { LINE = 17, PAD = 8, APART = 14, DROP = 40, EDGE = 16 };

/* A node's words, in lines, and its box. */
struct node_box {
	const char *lines[MOST_LINES + 2];
	size_t count, heading; /* lines in all, and those before the record of rows */
	const char *whole;     /* the test, if it had to be shortened */
	double x, width, height;
};

/* Break at spaces, and keep a comparison with its operands. */
static void wrap(struct node_box *box, const char *text, struct vc_buf *line,
                 struct vc_arena *arena)
{
	struct vc_span rest = vc_span_of(text), word;
	bool glued = false;

	while (vc_span_next(&word, &rest, ' ')) {
		const bool sign = word.length && word.length <= 2 && strchr("<>=!", *word.text);
		const size_t width = vc_text_width(vc_span_in(line)) + vc_text_width(word);
		const bool tail = vc_span_is(word, "or") && width + 8 >= LINE_COLUMNS;

		if (line->length && ((width >= LINE_COLUMNS && !sign && !glued) || tail) &&
		    box->count + 1 < MOST_LINES)
			box->lines[box->count++] = vc_keep_text(line, arena);
		vc_buf_text(line, line->length ? " " : "");
		vc_buf_add(line, word.text, word.length);
		glued = sign;
		if (vc_text_width(vc_span_in(line)) > 2 * (size_t)LINE_COLUMNS) {
			vc_cut_text(line, 2 * (size_t)LINE_COLUMNS);
			box->whole = text;
			break;
		}
	}
	box->lines[box->count++] = vc_keep_text(line, arena);
	box->heading = box->count;
}

static void write_box(struct node_box *box, const struct vc_outline *outline, size_t i,
                      struct vc_buf *text, struct vc_arena *arena)
{
	const struct vc_node *node = &outline->model->tree.nodes[i];

	if (node->left)
		vc_say_condition(text, outline, &outline->branches[node->left].condition);
	else
		vc_say_prediction(text, outline, node);
	wrap(box, vc_keep_text(text, arena), text, arena);
	vc_say_count(text, outline->branches[i].rows, "row");
	box->lines[box->count++] = vc_keep_text(text, arena);
	if (!node->left && node->rows) {
		vc_say_loss(text, outline, node);
		box->lines[box->count++] = vc_keep_text(text, arena);
	}
	for (size_t l = 0; l < box->count; l++)
		box->width = fmax(box->width, vc_svg_width(box->lines[l]) * (l >= box->heading ? 0.9
		                                                             : node->left      ? 1
		                                                                          : 1.2));
	box->width += 3 * PAD;
	box->height = (double)box->count * LINE + 1.5 * PAD;
}

static const char *ground(const struct vc_model *model, const struct vc_node *node)
{
	return node->left ? "#ffffff" : vc_svg_tint(vc_leaf_class(model, node));
}

static const char *border(const struct vc_model *model, const struct vc_node *node)
{
	return node->left ? "#444444" : vc_svg_colour(vc_leaf_class(model, node));
}

/* Graphviz reads entities as well as backslashes in a label, and copies it into XML. */
static void dot_escape(struct vc_buf *out, const char *text)
{
	for (; *text; text++) {
		if (vc_svg_replace(out, &text))
			continue;
		vc_buf_text(out, *text == '"' || *text == '\\' ? "\\" : "");
		vc_buf_char(out, *text);
		vc_buf_text(out, *text == '&' ? "amp;" : "");
	}
}

static int write_dot(struct vc_showing *show, const struct vc_outline *outline,
                     struct node_box *boxes, struct vc_err *err)
{
	const struct vc_model *model = outline->model;
	struct vc_buf *out = &show->text;

	vc_buf_text(out, "digraph tree {\n\tordering=out; bgcolor=white;\n"
	                 "\tnode [shape=box, fontname=Helvetica];\n\tedge [fontname=Helvetica];\n");
	for (size_t i = 0; i < model->tree.count; i++) {
		const struct vc_node *node = &model->tree.nodes[i];

		vc_buf_printf(
		        out, "\tn%zu [style=\"filled%s\", fillcolor=\"%s\", color=\"%s\", label=\"",
		        i, node->left ? "" : ",rounded", ground(model, node), border(model, node));
		for (size_t l = 0; l < boxes[i].count; l++) {
			vc_buf_text(out, l ? "\\n" : "");
			dot_escape(out, boxes[i].lines[l]);
		}
		vc_buf_text(out, "\"];\n");
		if (node->left)
			vc_buf_printf(
			        out,
			        "\tn%zu -> n%u [label=\" yes\"];\n\tn%zu -> n%u [label=\" no\"];\n",
			        i, (unsigned)node->left, i, (unsigned)node->right);
	}
	vc_buf_text(out, "}\n");
	return vc_buf_check(out, err);
}

/* After Reingold and Tilford (1981): from the leaves up, push each pair of subtrees as close as
 * their outlines allow. In preorder a subtree is a run of nodes, which ends at ends[root]. */
static void place_boxes(struct node_box *boxes, const struct vc_outline *outline, size_t *ends,
                        double *reach)
{
	const struct vc_tree *tree = &outline->model->tree;
	const struct vc_branch *branches = outline->branches;

	for (size_t i = tree->count; i--;) {
		const struct vc_node *node = &tree->nodes[i];
		double apart = 0;

		ends[i] = node->left ? ends[node->right] : i + 1;
		for (size_t j = i + 1; j < ends[i]; j++)
			reach[branches[j].depth] = -INFINITY;
		for (size_t j = i + 1; j < ends[i]; j++) {
			double *edge = &reach[branches[j].depth];

			if (j < node->right)
				*edge = fmax(*edge, boxes[j].x + boxes[j].width / 2);
			else
				apart = fmax(apart,
				             *edge + APART - (boxes[j].x - boxes[j].width / 2));
		}
		for (size_t j = i + 1; j < ends[i]; j++)
			boxes[j].x += j < node->right ? -apart / 2 : apart / 2;
	}
}

static void draw_box(struct vc_buf *out, const struct vc_model *model, const struct vc_node *node,
                     const struct node_box *box, double top)
{
	if (box->whole) {
		vc_buf_text(out, "<g><title>");
		vc_svg_escape(out, box->whole);
		vc_buf_text(out, "</title>");
	}
	VC_SVG(out, "<rect x='@' y='@' width='@' height='@' rx='@' ", box->x - box->width / 2, top,
	       box->width, box->height, node->left ? 2 : 12);
	vc_buf_printf(out, "fill='%s' stroke='%s'/>\n", ground(model, node), border(model, node));
	for (size_t l = 0; l < box->count; l++)
		vc_svg_text(out, box->x, top + PAD / 4.0 + LINE * (double)(l + 1),
		            l >= box->heading ? " font-size='12' fill='#555'"
		            : node->left      ? ""
		                              : VC_SVG_BOLD,
		            box->lines[l]);
	vc_buf_text(out, box->whole ? "</g>\n" : "");
}

/* `tops` has the upper edge of each depth, and of one more. */
static void draw_tree(struct vc_buf *out, const struct vc_outline *outline,
                      const struct node_box *boxes, const double *tops)
{
	const struct vc_tree *tree = &outline->model->tree;

	vc_buf_text(out, "<g text-anchor='middle'>\n");
	for (size_t i = 0; i < tree->count; i++) {
		const struct vc_node *node = &tree->nodes[i];
		const double *top = &tops[outline->branches[i].depth], fork = top[1] - DROP / 2.0;
		const double left = boxes[node->left].x, right = boxes[node->right].x;

		if (node->left) {
			VC_SVG(out, "<path fill='none' stroke='#777' d='M@ @V@M@ @V@H@V@'/>\n",
			       boxes[i].x, top[0] + boxes[i].height, fork, left, top[1], fork,
			       right, top[1]);
			vc_svg_text(out, left + 12, fork - 5, " font-size='12'", "yes");
			vc_svg_text(out, right - 10, fork - 5, " font-size='12'", "no");
		}
		draw_box(out, outline->model, node, &boxes[i], top[0]);
	}
	vc_buf_text(out, "</g>\n");
}

static int write_svg(struct vc_showing *show, const struct vc_outline *outline,
                     struct node_box *boxes, struct vc_err *err)
{
	const size_t count = show->model->tree.count;
	const char *title = show->model->target.name;
	double *tops, *reach, left = -0.8 * vc_svg_width(title), right = -left;
	size_t *ends, depths = 0;

	if (!VC_TAKE(&show->arena, tops, count + 1) || !VC_TAKE(&show->arena, reach, count) ||
	    !VC_TAKE(&show->arena, ends, count))
		return vc_fail_memory(err);
	place_boxes(boxes, outline, ends, reach);
	for (size_t i = 0; i < count; i++) {
		const size_t below = outline->branches[i].depth + 1;

		left = fmin(left, boxes[i].x - boxes[i].width / 2);
		right = fmax(right, boxes[i].x + boxes[i].width / 2);
		tops[below] = fmax(tops[below], boxes[i].height + DROP);
		depths = vc_max_size(depths, below);
	}
	tops[0] = EDGE + 28;
	for (size_t depth = 1; depth <= depths; depth++)
		tops[depth] += tops[depth - 1];
	for (size_t i = 0; i < count; i++)
		boxes[i].x += EDGE - left;
	vc_svg_open(&show->text, right - left + 2 * EDGE, tops[depths] - DROP + EDGE, title);
	vc_svg_text(&show->text, boxes->x, EDGE + 14, VC_SVG_TITLE, title);
	draw_tree(&show->text, outline, boxes, tops);
	vc_svg_close(&show->text);
	return 0;
}

static int draw(struct vc_showing *show, bool svg, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	struct node_box *boxes;

	if (!vc_model_tree(model))
		return vc_show_refuse(model, svg ? "svg" : "dot", "a single tree", NULL, err);
	if (svg && model->tree.count / 2 > MOST_SPLITS)
		return vc_fail(
		        err, VC_EDATA,
		        "a picture holds at most %d splits, and the tree has %zu; try --as tree",
		        MOST_SPLITS, model->tree.count / 2);
	if (!VC_TAKE(&show->arena, boxes, model->tree.count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < model->tree.count; i++)
		write_box(&boxes[i], &show->outline, i, &show->cell, &show->arena);
	if (show->arena.failed || show->cell.failed)
		return vc_fail_memory(err);
	return (svg ? write_svg : write_dot)(show, &show->outline, boxes, err);
}

int vc_show_dot(struct vc_showing *show, struct vc_err *err)
{
	return draw(show, false, err);
}

int vc_show_svg(struct vc_showing *show, struct vc_err *err)
{
	return draw(show, true, err);
}
