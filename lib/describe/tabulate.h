/* Filling a showing's table cell by cell, with one test for failure at the end. */
#ifndef VC_DESCRIBE_TABULATE_H
#define VC_DESCRIBE_TABULATE_H
#include "describe/show.h"
#include "describe/words.h"

struct vc_tabulator {
	struct vc_showing *show;
	struct vc_buf cell; /* a caller may build text here, and then put it */
	struct vc_buf escaped;
	struct vc_err *err;
	bool failed;
};

void vc_tab_row(struct vc_tabulator *tab);

/* Each sets a cell of the last row. A column comes into being when it is first named. */
void vc_tab_put(struct vc_tabulator *tab, const char *column);
void vc_tab_text(struct vc_tabulator *tab, const char *column, const char *text);
void vc_tab_number(struct vc_tabulator *tab, const char *column, double value);

/* The classes for which a machine's value is positive and negative, in a model that has several. */
void vc_tab_sides(struct vc_tabulator *tab, const struct vc_machine *machine);

int vc_tab_finish(struct vc_tabulator *tab);
#endif
