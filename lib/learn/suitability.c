#include "learn/suitability.h"
#include <math.h>

static int check_input(const struct vc_data *data, const struct vc_column *column, unsigned takes,
                       struct vc_err *err)
{
	if (column->type == VC_TEXT && !(takes & VC_TAKES_TEXT))
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s': it is text, and this model needs numbers; pipe "
		               "the table through feature-code",
		               vc_data_file(data, 0), column->name);
	if (column->type == VC_SPARSE && !(takes & VC_TAKES_SPARSE))
		return vc_fail(
		        err, VC_EDATA,
		        "%s: column '%.80s': only svm-dual, ridge-fit and logit-fit take a sparse "
		        "vector; --ignore it, or convert without --sparse",
		        vc_data_file(data, 0), column->name);
	if (column->missing == 0 || !vc_is_ordered(column) || takes & VC_TAKES_MISSING)
		return 0;
	size_t row = 0;

	while (row + 1 < data->n && !isnan(column->values[row]))
		row++;
	return vc_fail(err, VC_EDATA,
	               "%s:%zu: column '%.80s': the cell is missing, and this model needs a "
	               "number; pipe the table through feature-code",
	               vc_data_file(data, row), data->lines[row], column->name);
}

int vc_check_suitable(const struct vc_data *data, unsigned takes, struct vc_err *err)
{
	if (data->d == 0)
		return vc_fail(err, VC_EDATA,
		               "%s: there is no input column besides the label '%.80s'; check "
		               "--delimiter, -x and --ignore",
		               vc_data_file(data, 0), data->target.name);
	if (vc_class_count(&data->target) == 1)
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.80s': the label has only one class, \"%.*s\"; add "
		               "rows of another, or choose the label with -y",
		               vc_data_file(data, 0), data->target.name,
		               VC_QUOTE(data->target.classes->items[0]));
	if (data->weights && !(takes & VC_TAKES_WEIGHTS))
		return vc_fail(err, VC_EDATA,
		               "%s: the rows have weights, which this search cannot honour; use "
		               "tree-grow --cart, tree-boost, logit-fit, svm-dual or ridge-fit",
		               vc_data_file(data, 0));
	for (const struct vc_data *part = data; part; part = part->held)
		for (size_t j = 0; j < part->d; j++)
			if (check_input(part, &part->x[j], takes, err) < 0)
				return -1;
	return 0;
}
