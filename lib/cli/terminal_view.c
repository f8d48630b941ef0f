#include "cli/terminal_view.h"
#include "base/number.h"
#include <math.h>

enum { DIGITS = 4 };

bool vc_terminal_view_suits(const struct vc_candidates *candidates)
{
	return vc_candidates_has(candidates, "family") && vc_candidates_has(candidates, "model");
}

static bool is_shown(const struct vc_candidates *candidates, size_t column)
{
	const struct vc_span name = candidates->columns.items[column];

	if (vc_span_is(name, "evidence") || vc_span_is(name, "model"))
		return false;
	for (size_t i = 0; i < candidates->n; i++)
		if (!vc_span_is(candidates->rows[i].cells[column], "NA"))
			return true;
	return vc_span_is(name, "family");
}

static int copy_column(struct vc_candidates *view, const struct vc_candidates *candidates,
                       size_t column, struct vc_err *err)
{
	const struct vc_span name = candidates->columns.items[column];
	const bool bounds = vc_span_is(name, "bound") || vc_span_is(name, "penalty");
	const bool rounded = bounds || vc_span_is(name, "risk") || vc_span_is(name, "cv_risk") ||
	                     vc_span_is(name, "test_risk");
	size_t to;
	int result = vc_candidates_column(view, &to, name.text, err);

	for (size_t i = 0; i < candidates->n && result == 0; i++) {
		const struct vc_span cell = candidates->rows[i].cells[column];
		double value;

		if (i == view->n && vc_candidates_add_row(view, err) < 0)
			return -1;
		if (rounded && vc_parse_number(&value, cell) && isfinite(value))
			result = vc_candidates_set_number(
			        view, i, to,
			        vc_round_digits(value, DIGITS, bounds ? VC_UP : VC_NEAREST), err);
		else
			result = vc_candidates_set(view, i, to, cell, err);
	}
	return result;
}

int vc_terminal_view_write(FILE *stream, const struct vc_candidates *candidates, struct vc_err *err)
{
	struct vc_candidates view = {0};
	int result = 0;

	for (size_t j = 0; j < candidates->columns.count && result == 0; j++)
		if (is_shown(candidates, j))
			result = copy_column(&view, candidates, j, err);
	if (result == 0)
		result = vc_candidates_write(stream, &view, true, err);
	vc_candidates_free(&view);
	return result;
}
