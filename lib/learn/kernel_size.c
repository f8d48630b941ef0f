#include "learn/kernel_size.h"
#include <math.h>

#define FEW_WEIGHTS 1e6
#define LARGEST_VALUE 1e4
#define NEGLIGIBLE_BYTES 1e7

static bool is_modest(const double *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (fabs(values[i]) > LARGEST_VALUE)
			return false;
	return true;
}

static size_t cells_of(const struct vc_column *column, size_t n)
{
	return column->type == VC_SPARSE ? column->starts[n] : n;
}

double vc_cell_count(const struct vc_data *data)
{
	double cells = 0;

	for (size_t j = 0; j < data->d; j++)
		cells += (double)cells_of(&data->x[j], data->n);
	return cells;
}

bool vc_keeps_vectors(const struct vc_data *data, size_t machines, size_t terms)
{
	const double weights = (double)machines * (double)vc_feature_count(data->x, data->d);

	if (machines == 1 || weights <= FEW_WEIGHTS)
		return false;
	for (size_t j = 0; j < data->d; j++)
		if (!is_modest(data->x[j].values, cells_of(&data->x[j], data->n)))
			return false;
	return weights > 2 * ((double)terms + vc_cell_count(data));
}

int vc_check_size(const struct vc_data *data, double bytes, const char *what, const char *advice,
                  struct vc_err *err)
{
	if (bytes < NEGLIGIBLE_BYTES)
		return 0;
	const double room =
	        fmax(0.8 * (double)vc_memory_limit() - sizeof(double) * vc_cell_count(data), 0);
	const int digits = bytes < 2e9 ? 2 : 1;

	if (bytes <= room)
		return 0;
	return vc_fail(err, VC_ELIMIT, "%s: %s needs %.*f GB of memory, and %.*f GB can be had; %s",
	               vc_data_file(data, 0), what, digits, 1e-9 * bytes, digits, 1e-9 * room,
	               advice);
}
