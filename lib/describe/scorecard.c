/* An additive model as a scorecard. The trees that test one column add up to a step function of it,
 * which is read off at each step and level. Each column's points average 0 over the training rows.
 */
#include "base/sort.h"
#include "describe/show.h"
#include <math.h>
#include <stdlib.h>

/* The cases of a subject are its intervals, or its levels and then an unseen one; and last,
 * missing. */
struct card_column {
	double *cuts; /* rising; interval i ends at cuts[i], and the last at infinity */
	size_t cases;
	double *points; /* cases x outputs */
};

struct scorecard {
	struct vc_showing *show;
	const struct vc_forest *forest;
	struct card_column *columns; /* by subject */
	double *base;
	int digits;
	int places; /* after the decimal point, if the card is text for reading and no table; else
	               -1 */
	uint32_t *levels; /* scratch */
};

/* The subject of the tree, which becomes the outline's; VC_NONE if it is one leaf. */
static uint32_t turn_to(struct scorecard *card, size_t t)
{
	vc_outline_turn_to(&card->show->outline, &card->forest->trees[t]);
	return card->forest->trees[t].count > 1 ? card->show->outline.branches[1].condition.subject
	                                        : VC_NONE;
}

/* Count the ends of the conditions in `cases`, and note them if there is room for them. */
static void gather_cuts(struct scorecard *card)
{
	const struct vc_outline *outline = &card->show->outline;

	for (size_t t = 0; t < card->forest->count; t++) {
		const uint32_t s = turn_to(card, t);

		for (size_t i = 1; i < outline->tree->count; i++) {
			struct card_column *column = &card->columns[s];
			const double high = outline->branches[i].condition.high;

			if (isfinite(high) && column->cuts)
				column->cuts[column->cases] = high;
			column->cases += isfinite(high) != 0;
		}
	}
}

static bool list_cases(struct scorecard *card)
{
	const struct vc_outline *outline = &card->show->outline;
	struct vc_arena *arena = &card->show->arena;
	size_t most = 0;

	gather_cuts(card);
	for (size_t s = 0; s < outline->subject_count; s++) {
		if (!VC_TAKE(arena, card->columns[s].cuts, card->columns[s].cases + 1))
			return false;
		card->columns[s].cases = 0;
	}
	gather_cuts(card);
	for (size_t s = 0; s < outline->subject_count; s++) {
		struct card_column *column = &card->columns[s];
		size_t cuts = 0;

		qsort(column->cuts, column->cases, sizeof *column->cuts, vc_compare_doubles);
		for (size_t i = 0; i < column->cases; i++)
			if (!cuts || column->cuts[i] != column->cuts[cuts - 1])
				column->cuts[cuts++] = column->cuts[i];
		column->cuts[cuts] = INFINITY;
		column->cases = 2 + (outline->subjects[s].kind == VC_SUBJECT_TEXT
		                             ? outline->subjects[s].levels->count
		                             : cuts);
		most = vc_max_size(most, column->cases);
		VC_TAKE(arena, column->points, column->cases * card->forest->outputs);
	}
	VC_TAKE(arena, card->levels, most);
	return !arena->failed;
}

static bool meets(const struct scorecard *card, const struct vc_condition *condition, uint32_t i)
{
	const struct card_column *column = &card->columns[condition->subject];

	if (i + 1 == column->cases)
		return condition->missing;
	if (card->show->outline.subjects[condition->subject].kind != VC_SUBJECT_TEXT)
		return condition->low < column->cuts[i] && column->cuts[i] <= condition->high;
	return (condition->level_count && bsearch(&i, condition->levels, condition->level_count,
	                                          sizeof i, vc_compare_u32)) != condition->except;
}

static void add_tree(struct scorecard *card, size_t t, size_t k)
{
	const uint32_t s = turn_to(card, t);
	const struct vc_branch *branches = card->show->outline.branches;
	const struct vc_node *nodes = card->forest->trees[t].nodes;
	const size_t outputs = card->forest->outputs;
	double mean = s == VC_NONE ? nodes->value : 0;

	for (size_t i = 1; branches->rows && i < card->forest->trees[t].count; i++)
		mean += nodes[i].left ? 0 : nodes[i].value * nodes[i].rows / (double)branches->rows;
	const double sign = vc_shown_sign(card->show->model);

	card->base[k] += sign * mean;
	for (uint32_t i = 0; s != VC_NONE && i < card->columns[s].cases; i++) {
		const struct vc_node *node = nodes;

		while (node->left)
			node = &nodes[meets(card, &branches[node->left].condition, i)
			                      ? node->left
			                      : node->right];
		card->columns[s].points[i * outputs + k] += sign * (node->value - mean);
	}
}

/* Round all points at one decimal place, so that they can be added in a column. */
static void round_points(struct scorecard *card)
{
	const int digits = card->digits;
	const struct card_column *const end = card->columns + card->show->outline.subject_count;
	const size_t outputs = card->forest->outputs;
	double largest = 0;

	for (const struct card_column *column = card->columns; column < end; column++)
		for (size_t i = 0; i < column->cases * outputs; i++)
			largest = fmax(largest, fabs(column->points[i]));
	const int places = digits - 1 - (largest < 1e-290 ? 0 : (int)floor(log10(largest)));
	const double unit = pow(10, -places);

	card->places = card->show->brief || card->show->terminal ? places * (places > 0) : -1;
	if (digits > 15)
		return;

	for (const struct card_column *column = card->columns; column < end; column++)
		for (size_t i = 0; i < column->cases * outputs; i++)
			column->points[i] = unit * round(column->points[i] / unit);
	for (size_t k = 0; k < outputs; k++)
		card->base[k] = unit * round(card->base[k] / unit);
}

/* A line of the table, or of the text: the condition is in show->cell. */
static void put_line(struct scorecard *card, const struct vc_recipe *subject, const double *points)
{
	struct vc_showing *show = card->show;
	struct vc_buf name = {0};

	if (card->places >= 0) {
		for (size_t k = 0; k < card->forest->outputs; k++)
			vc_buf_printf(&show->text, "%+*.*f", card->digits + 7, card->places,
			              points[k] + 0.0);
		vc_buf_text(&show->text, "  ");
		vc_say_text(&show->text, vc_keep_text(&show->cell, &show->arena));
		vc_buf_char(&show->text, '\n');
		return;
	}
	const char *when = vc_keep_text(&show->cell, &show->arena);

	vc_tab_row(show);
	if (subject)
		vc_spell_recipe(&show->cell, subject);
	vc_tab_text(show, "column", subject ? "" : "(base)");
	vc_tab_text(show, "when", when);
	for (size_t k = 0; k < card->forest->outputs; k++) {
		vc_buf_clear(&name);
		vc_buf_text(&name, "points");
		if (card->forest->outputs > 1) {
			vc_buf_char(&name, '(');
			vc_say_text(&name, show->model->target.classes->items[k].text);
			vc_buf_char(&name, ')');
		}
		vc_say_digits(&show->cell, points[k], card->digits > 15 ? card->digits : 15);
		vc_tab_put(show, vc_buf_string(&name));
	}
	if (vc_class_count(&show->model->target) == 2)
		vc_tab_text(show, "for",
		            show->model->target.classes->items[vc_sought_class(show->model)].text);
	vc_buf_retire(&name, &show->text);
}

static bool same_points(const struct scorecard *card, const struct card_column *column, size_t a,
                        size_t b)
{
	const size_t outputs = card->forest->outputs;

	for (size_t k = 0; k < outputs; k++)
		if (column->points[a * outputs + k] != column->points[b * outputs + k])
			return false;
	return true;
}

/* The condition for case `first` and those that share its line, which become `done`. The line of
 * unseen levels is that of all levels but the others. */
static struct vc_condition join_cases(struct scorecard *card, uint32_t s, size_t first, bool *done)
{
	const struct card_column *column = &card->columns[s];
	const struct vc_subject *subject = &card->show->outline.subjects[s];
	const size_t missing = column->cases - 1;
	struct vc_condition line = {
	        .subject = s, .low = -INFINITY, .high = INFINITY, .levels = card->levels};

	line.missing = !done[missing] && same_points(card, column, first, missing);
	done[missing] |= line.missing;
	if (first == missing) {
		line.high = -INFINITY;
		return line;
	}
	if (subject->kind != VC_SUBJECT_TEXT) {
		line.low = first ? column->cuts[first - 1] : -INFINITY;
		for (size_t i = first; i < missing && same_points(card, column, first, i); i++) {
			line.high = column->cuts[i];
			done[i] = true;
		}
		return line;
	}
	line.except = same_points(card, column, first, missing - 1);
	for (uint32_t i = 0; i < missing; i++) {
		const bool same = same_points(card, column, first, i);

		done[i] |= same;
		if (same != line.except)
			card->levels[line.level_count++] = i;
	}
	return line;
}

static void put_column(struct scorecard *card, uint32_t s)
{
	struct vc_showing *show = card->show;
	const struct card_column *column = &card->columns[s];
	bool *done;

	if (!VC_TAKE(&show->arena, done, column->cases))
		return;
	vc_buf_text(&show->text, card->places >= 0 ? "\n" : "");
	for (size_t i = 0; i < column->cases; i++) {
		if (done[i])
			continue;
		const struct vc_condition line = join_cases(card, s, i, done);

		vc_spell_condition(&show->cell, &show->outline, &line);
		put_line(card, show->outline.subjects[s].recipe,
		         column->points + i * card->forest->outputs);
	}
}

int vc_show_scorecard(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	const bool reading = show->brief || show->terminal;
	struct scorecard card = {.show = show,
	                         .forest = vc_model_forest(model),
	                         .digits = show->digits ? show->digits
	                                   : reading    ? 3
	                                                : 17};

	if (!vc_is_additive(model))
		return vc_fail(err, VC_EDATA,
		               "a scorecard needs an additive model, and this is %s%s; fit one "
		               "with tree-boost --additive, or try --as %s",
		               vc_model_noun(model),
		               card.forest ? " whose trees test several columns" : "",
		               card.forest ? "effect" : vc_suited_form(model));
	VC_TAKE(&show->arena, card.columns, show->outline.subject_count);
	VC_TAKE(&show->arena, card.base, card.forest->outputs);
	if (show->arena.failed || !list_cases(&card))
		return vc_fail_memory(err);
	for (size_t k = 0; k < card.forest->outputs; k++) {
		card.base[k] = vc_shown_sign(model) * card.forest->base[k];
		for (size_t t = k; t < card.forest->count; t += card.forest->outputs)
			add_tree(&card, t, k);
	}
	round_points(&card);
	if (reading)
		vc_say_meaning(&show->text, show, "the points");
	else if (model->cut.present)
		vc_tell(show->run, VC_NOTE, "the model's cut lies at a sum of %g points, not at 0",
		        vc_shown_sign(model) * vc_deciding_sum(model));
	for (size_t k = 0; reading && card.forest->outputs > 1 && k < card.forest->outputs; k++) {
		vc_say_text(&show->cell, model->target.classes->items[k].text);
		vc_cut_text(&show->cell, (size_t)card.digits + 6);
		vc_buf_printf(&show->text, "%*s%s%s",
		              card.digits + 7 - (int)vc_text_width(vc_span_in(&show->cell)), "",
		              vc_buf_string(&show->cell), k + 1 < card.forest->outputs ? "" : "\n");
		vc_buf_clear(&show->cell);
	}
	vc_buf_text(&show->cell, "always");
	put_line(&card, NULL, card.base);
	for (uint32_t s = 0; s < show->outline.subject_count; s++)
		put_column(&card, s);
	return show->arena.failed ? vc_fail_memory(err) : 0;
}
