/* The support vectors of a model, with their multipliers and slacks. */
#include "describe/show.h"
#include <math.h>

enum { BRIEF_ROWS = 12 };

static void add_term(struct vc_showing *show, const struct vc_machine *machine,
                     const struct vc_term *term)
{
	const struct vc_model *model = show->model;
	const bool sided = model->has_margins && model->rule == VC_VOTE;

	vc_tab_row(show);
	vc_buf_size(&show->cell, (size_t)term->row + 1);
	vc_tab_put(show, "row");
	vc_tab_number(show, "alpha", sided ? fabs(term->coef) : term->coef);
	vc_tab_number(show, "slack", model->has_margins ? term->slack : NAN);
	if (sided) {
		const uint32_t label = term->coef > 0 ? machine->positive : machine->negative;

		vc_tab_text(show, "label", model->target.classes->items[label].text);
	}
	vc_tab_sides(show, machine);
}

int vc_show_support(struct vc_showing *show, struct vc_err *err)
{

	const struct vc_model *model = show->model;

	if (!vc_model_kernel(model) && !model->has_margins)
		return vc_show_refuse(model, "support", "an SVM or a kernel model", NULL, err);
	vc_tab_columns(show, "row alpha slack");
	for (size_t m = 0; m < model->machine_count; m++) {
		const struct vc_machine *machine = &model->machines[m];

		for (size_t t = 0; t < machine->term_count; t++) {
			if (show->brief && show->table.n >= BRIEF_ROWS)
				show->omitted++;
			else
				add_term(show, machine, &machine->terms[t]);
		}
	}
	return 0;
}
