/* The support vectors of a model, with their multipliers and slacks. */
#include "describe/tabulate.h"
#include <math.h>

enum { BRIEF_ROWS = 12 };

static void add_term(struct vc_tabulator *tab, const struct vc_machine *machine,
                     const struct vc_term *term)
{
	const struct vc_model *model = tab->show->model;
	const bool sided = model->has_margins && model->rule == VC_VOTE;

	vc_tab_row(tab);
	vc_buf_size(&tab->cell, (size_t)term->row + 1);
	vc_tab_put(tab, "row");
	vc_tab_number(tab, "alpha", sided ? fabs(term->coef) : term->coef);
	vc_tab_number(tab, "slack", model->has_margins ? term->slack : NAN);
	if (sided) {
		const uint32_t label = term->coef > 0 ? machine->positive : machine->negative;

		vc_tab_text(tab, "label", model->target.classes->items[label].text);
	}
	vc_tab_sides(tab, machine);
}

int vc_show_support(struct vc_showing *show, struct vc_err *err)
{
	static const char *const columns[] = {"row", "alpha", "slack"};
	const struct vc_model *model = show->model;
	struct vc_tabulator tab = {.show = show, .err = err};

	if (model->form != VC_EXPANSION && !model->has_margins)
		return vc_show_refuse(model, "support", "an SVM or a kernel model", err);
	for (size_t j = 0, index; j < VC_COUNT(columns); j++)
		if (vc_candidates_column(&show->table, &index, columns[j], err))
			return -1;
	for (size_t m = 0; m < model->machine_count; m++) {
		const struct vc_machine *machine = &model->machines[m];

		for (size_t t = 0; t < machine->term_count; t++) {
			if (show->brief && show->table.n >= BRIEF_ROWS)
				show->omitted++;
			else
				add_term(&tab, machine, &machine->terms[t]);
		}
	}
	return vc_tab_finish(&tab);
}
