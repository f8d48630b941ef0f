#include "describe/tabulate.h"
#include "csv/writer.h"

void vc_tab_row(struct vc_tabulator *tab)
{
	tab->failed = tab->failed || vc_candidates_add_row(&tab->show->table, tab->err);
}

void vc_tab_put(struct vc_tabulator *tab, const char *column)
{
	struct vc_candidates *table = &tab->show->table;
	size_t index;

	if (tab->show->brief)
		vc_escape_terminal(&tab->escaped, vc_span_in(&tab->cell));
	else
		vc_write_cell(&tab->escaped, vc_span_in(&tab->cell));
	tab->failed =
	        tab->failed || vc_buf_check(&tab->cell, tab->err) ||
	        vc_buf_check(&tab->escaped, tab->err) ||
	        vc_candidates_column(table, &index, column, tab->err) ||
	        vc_candidates_set(table, table->n - 1, index, vc_span_in(&tab->escaped), tab->err);
	vc_buf_clear(&tab->cell);
	vc_buf_clear(&tab->escaped);
}

void vc_tab_text(struct vc_tabulator *tab, const char *column, const char *text)
{
	vc_buf_text(&tab->cell, text);
	vc_tab_put(tab, column);
}

void vc_tab_number(struct vc_tabulator *tab, const char *column, double value)
{
	if (tab->show->brief)
		vc_say_digits(&tab->cell, value, 5);
	else
		vc_buf_number(&tab->cell, value + 0.0);
	vc_tab_put(tab, column);
}

void vc_tab_sides(struct vc_tabulator *tab, const struct vc_machine *machine)
{
	const struct vc_model *model = tab->show->model;

	if (model->rule == VC_VALUE || (tab->show->brief && model->machine_count == 1))
		return;
	vc_tab_text(tab, "for", model->target.classes->items[machine->positive].text);
	if (model->rule == VC_VOTE)
		vc_tab_text(tab, "against", model->target.classes->items[machine->negative].text);
}

int vc_tab_finish(struct vc_tabulator *tab)
{
	vc_buf_free(&tab->cell);
	vc_buf_free(&tab->escaped);
	return tab->failed ? -1 : 0;
}
