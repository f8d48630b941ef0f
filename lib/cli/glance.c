#include "cli/glance.h"
#include "base/number.h"
#include <math.h>

enum { DIGITS = 4 };

bool vc_glance_suits(const struct vc_sheet *sheet)
{
	return vc_sheet_has(sheet, "family") && vc_sheet_has(sheet, "model");
}

static bool is_shown(const struct vc_sheet *sheet, size_t column)
{
	const struct vc_span name = sheet->columns.items[column];

	if (vc_span_is(name, "evidence") || vc_span_is(name, "model"))
		return false;
	for (size_t i = 0; i < sheet->n; i++)
		if (!vc_span_is(sheet->rows[i].cells[column], "NA"))
			return true;
	return vc_span_is(name, "family");
}

static int copy_column(struct vc_sheet *glance, const struct vc_sheet *sheet, size_t column,
                       struct vc_err *err)
{
	const struct vc_span name = sheet->columns.items[column];
	const bool bounds = vc_span_is(name, "bound") || vc_span_is(name, "penalty");
	const bool rounded = bounds || vc_span_is(name, "risk") || vc_span_is(name, "cv_risk") ||
	                     vc_span_is(name, "test_risk");
	size_t to;
	int result = vc_sheet_column(glance, &to, name.text, err);

	for (size_t i = 0; i < sheet->n && result == 0; i++) {
		const struct vc_span cell = sheet->rows[i].cells[column];
		double value;

		if (i == glance->n && vc_sheet_add_row(glance, err))
			return -1;
		if (rounded && vc_parse_number(&value, cell) && isfinite(value))
			result = vc_sheet_set_number(
			        glance, i, to,
			        vc_round_digits(value, DIGITS, bounds ? VC_UP : VC_NEAREST), err);
		else
			result = vc_sheet_set(glance, i, to, cell, err);
	}
	return result;
}

int vc_glance_write(FILE *stream, const struct vc_sheet *sheet, struct vc_err *err)
{
	struct vc_sheet glance = {0};
	int result = 0;

	for (size_t j = 0; j < sheet->columns.count && result == 0; j++)
		if (is_shown(sheet, j))
			result = copy_column(&glance, sheet, j, err);
	if (result == 0)
		result = vc_sheet_write(stream, &glance, true, err);
	vc_sheet_free(&glance);
	return result;
}
