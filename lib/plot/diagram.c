/* A tree as a picture: laid out here as SVG, or left to Graphviz. */
#include "describe/condition.h"
#include "describe/show.h"
#include "plot/svg.h"
#include <math.h>
#include <string.h>

enum { MOST_SPLITS = 2000, LINE_COLUMNS = 36, MOST_LINES = 8 };
enum { LINE = 17, PAD = 8, APART = 14, DROP = 40, EDGE = 16 };

/* A node's words, in lines, and its box. */
struct card {
	const char *lines[MOST_LINES + 2];
	size_t count, heading; /* lines in all, and those before the record of rows */
	const char *whole;     /* the test, if it had to be shortened */
	double x, width, height;
};

static const char *keep(struct vc_buf *text, struct vc_arena *arena)
{
	const char *copy = vc_arena_text(arena, vc_buf_string(text), text->length);

	vc_buf_clear(text);
	return copy ? copy : "";
}

/* Break at spaces, and keep a comparison with its operands. */
static void wrap(struct card *card, const char *text, struct vc_buf *line, struct vc_arena *arena)
{
	struct vc_span rest = vc_span_of(text), word;
	bool glued = false;

	while (vc_span_next(&word, &rest, ' ')) {
		const bool sign = word.length && word.length <= 2 && strchr("<>=!", *word.text);
		const size_t width = vc_text_width(vc_span_in(line)) + vc_text_width(word);
		const bool tail = vc_span_is(word, "or") && width + 8 >= LINE_COLUMNS;

		if (line->length && ((width >= LINE_COLUMNS && !sign && !glued) || tail) &&
		    card->count + 1 < MOST_LINES)
			card->lines[card->count++] = keep(line, arena);
		vc_buf_text(line, line->length ? " " : "");
		vc_buf_add(line, word.text, word.length);
		glued = sign;
		if (vc_text_width(vc_span_in(line)) > 2 * (size_t)LINE_COLUMNS) {
			vc_cut_text(line, 2 * (size_t)LINE_COLUMNS);
			card->whole = text;
			break;
		}
	}
	card->lines[card->count++] = keep(line, arena);
	card->heading = card->count;
}

static void write_card(struct card *card, const struct vc_outline *outline, size_t i,
                       struct vc_buf *text, struct vc_arena *arena)
{
	const struct vc_node *node = &outline->model->tree.nodes[i];

	if (node->left)
		vc_say_condition(text, outline, &outline->branches[node->left].condition);
	else
		vc_say_prediction(text, outline->model, node);
	wrap(card, keep(text, arena), text, arena);
	vc_say_count(text, outline->branches[i].rows, "row");
	card->lines[card->count++] = keep(text, arena);
	if (!node->left && node->rows) {
		vc_say_loss(text, outline->model, node);
		card->lines[card->count++] = keep(text, arena);
	}
	for (size_t l = 0; l < card->count; l++)
		card->width =
		        fmax(card->width, vc_svg_width(card->lines[l]) * (l >= card->heading ? 0.9
		                                                          : node->left       ? 1
		                                                                       : 1.2));
	card->width += 3 * PAD;
	card->height = (double)card->count * LINE + 1.5 * PAD;
}

/* The cards of all nodes; NULL on failure. */
static struct card *write_cards(struct vc_showing *show, const struct vc_outline *outline,
                                struct vc_err *err)
{
	struct vc_buf text = {0};
	struct card *cards;

	if (VC_TAKE(&show->arena, cards, show->model->tree.count))
		for (size_t i = 0; i < show->model->tree.count; i++)
			write_card(&cards[i], outline, i, &text, &show->arena);
	vc_buf_retire(&text, &show->text);
	if (!show->arena.failed)
		return cards;
	(void)vc_fail_memory(err);
	return NULL;
}

static const char *ground(const struct vc_model *model, const struct vc_node *node)
{
	return node->left ? "#ffffff" : vc_svg_tint(model->target.classes ? node->label : 0);
}

static const char *border(const struct vc_model *model, const struct vc_node *node)
{
	return node->left ? "#444444" : vc_svg_colour(model->target.classes ? node->label : 0);
}

/* Graphviz reads entities as well as backslashes in a label. */
static void dot_escape(struct vc_buf *out, const char *text)
{
	for (; *text; text++) {
		vc_buf_text(out, *text == '"' || *text == '\\' ? "\\" : "");
		vc_buf_char(out, *text);
		vc_buf_text(out, *text == '&' ? "amp;" : "");
	}
}

static int write_dot(struct vc_showing *show, const struct vc_outline *outline, struct card *cards,
                     struct vc_err *err)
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
		for (size_t l = 0; l < cards[i].count; l++) {
			vc_buf_text(out, l ? "\\n" : "");
			dot_escape(out, cards[i].lines[l]);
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

/* From the leaves up, push each pair of subtrees as close as their outlines allow. In preorder a
 * subtree is a run of nodes, which ends at ends[root]. */
static void place_cards(struct card *cards, const struct vc_outline *outline, size_t *ends,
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
				*edge = fmax(*edge, cards[j].x + cards[j].width / 2);
			else
				apart = fmax(apart,
				             *edge + APART - (cards[j].x - cards[j].width / 2));
		}
		for (size_t j = i + 1; j < ends[i]; j++)
			cards[j].x += j < node->right ? -apart / 2 : apart / 2;
	}
}

static void draw_card(struct vc_buf *out, const struct vc_model *model, const struct vc_node *node,
                      const struct card *card, double top)
{
	if (card->whole) {
		vc_buf_text(out, "<g><title>");
		vc_svg_escape(out, card->whole);
		vc_buf_text(out, "</title>");
	}
	VC_SVG(out, "<rect x='@' y='@' width='@' height='@' rx='@' ", card->x - card->width / 2,
	       top, card->width, card->height, node->left ? 2 : 12);
	vc_buf_printf(out, "fill='%s' stroke='%s'/>\n", ground(model, node), border(model, node));
	for (size_t l = 0; l < card->count; l++)
		vc_svg_text(out, card->x, top + PAD / 4.0 + LINE * (double)(l + 1),
		            l >= card->heading ? " font-size='12' fill='#555'"
		            : node->left       ? ""
		                               : VC_SVG_BOLD,
		            card->lines[l]);
	vc_buf_text(out, card->whole ? "</g>\n" : "");
}

/* `tops` has the upper edge of each depth, and of one more. */
static void draw_tree(struct vc_buf *out, const struct vc_outline *outline,
                      const struct card *cards, const double *tops)
{
	const struct vc_tree *tree = &outline->model->tree;

	vc_buf_text(out, "<g text-anchor='middle'>\n");
	for (size_t i = 0; i < tree->count; i++) {
		const struct vc_node *node = &tree->nodes[i];
		const double *top = &tops[outline->branches[i].depth], fork = top[1] - DROP / 2.0;
		const double left = cards[node->left].x, right = cards[node->right].x;

		if (node->left) {
			VC_SVG(out, "<path fill='none' stroke='#777' d='M@ @V@M@ @V@H@V@'/>\n",
			       cards[i].x, top[0] + cards[i].height, fork, left, top[1], fork,
			       right, top[1]);
			vc_svg_text(out, left + 12, fork - 5, " font-size='12'", "yes");
			vc_svg_text(out, right - 10, fork - 5, " font-size='12'", "no");
		}
		draw_card(out, outline->model, node, &cards[i], top[0]);
	}
	vc_buf_text(out, "</g>\n");
}

static int write_svg(struct vc_showing *show, const struct vc_outline *outline, struct card *cards,
                     struct vc_err *err)
{
	const size_t count = show->model->tree.count;
	const char *title = show->model->target.name;
	double *tops, *reach, left = -0.8 * vc_svg_width(title), right = -left;
	size_t *ends, depths = 0;

	if (!VC_TAKE(&show->arena, tops, count + 1) || !VC_TAKE(&show->arena, reach, count) ||
	    !VC_TAKE(&show->arena, ends, count))
		return vc_fail_memory(err);
	place_cards(cards, outline, ends, reach);
	for (size_t i = 0; i < count; i++) {
		const size_t below = outline->branches[i].depth + 1;

		left = fmin(left, cards[i].x - cards[i].width / 2);
		right = fmax(right, cards[i].x + cards[i].width / 2);
		tops[below] = fmax(tops[below], cards[i].height + DROP);
		depths = vc_max_size(depths, below);
	}
	tops[0] = EDGE + 28;
	for (size_t depth = 1; depth <= depths; depth++)
		tops[depth] += tops[depth - 1];
	for (size_t i = 0; i < count; i++)
		cards[i].x += EDGE - left;
	vc_svg_open(&show->text, right - left + 2 * EDGE, tops[depths] - DROP + EDGE, title);
	vc_svg_text(&show->text, cards->x, EDGE + 14, VC_SVG_TITLE, title);
	draw_tree(&show->text, outline, cards, tops);
	vc_svg_close(&show->text);
	return 0;
}

static int draw(struct vc_showing *show, bool svg, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	struct vc_outline outline;

	if (model->form != VC_TREE)
		return vc_show_refuse(model, svg ? "svg" : "dot", "a tree", err);
	if (svg && model->tree.count / 2 > MOST_SPLITS)
		return vc_fail(
		        err, VC_EDATA,
		        "--as svg draws at most %d splits, and the tree has %zu; try --as tree",
		        MOST_SPLITS, model->tree.count / 2);
	struct card *cards = vc_outline_open(&outline, model, &show->arena, err)
	                             ? NULL
	                             : write_cards(show, &outline, err);
	const int result = cards ? (svg ? write_svg : write_dot)(show, &outline, cards, err) : -1;

	vc_outline_close(&outline);
	return result;
}

int vc_show_dot(struct vc_showing *show, struct vc_err *err)
{
	return draw(show, false, err);
}

int vc_show_svg(struct vc_showing *show, struct vc_err *err)
{
	return draw(show, true, err);
}
