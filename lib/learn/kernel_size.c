#include "learn/kernel_size.h"
#include <math.h>

#define FEW_WEIGHTS 1e6
#define LARGEST_VALUE 1e4

static bool is_modest(const double *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (fabs(values[i]) > LARGEST_VALUE)
			return false;
	return true;
}

bool vc_keeps_vectors(const struct vc_data *data, size_t machines, size_t terms)
{
	const double weights = (double)machines * (double)vc_feature_count(data->x, data->d);
	double numbers = (double)terms;

	if (machines == 1 || weights <= FEW_WEIGHTS)
		return false;
	for (size_t j = 0; j < data->d; j++) {
		const struct vc_column *column = &data->x[j];
		const size_t cells = column->type == VC_SPARSE ? column->starts[data->n] : data->n;

		if (!is_modest(column->values, cells))
			return false;
		numbers += (double)cells;
	}
	return weights > 2 * numbers;
}

int vc_check_size(const struct vc_data *data, double bytes, const char *what, const char *advice,
                  struct vc_err *err)
{
	const double limit = (double)vc_memory_limit();

	if (bytes <= 0.8 * limit)
		return 0;
	return vc_fail(err, VC_ELIMIT, "%s: %s needs %.1f GB of memory, of %.1f; %s",
	               vc_data_file(data, 0), what, 1e-9 * bytes, 1e-9 * limit, advice);
}
