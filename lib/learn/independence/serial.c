/* Dependence along a date or a counter. The sums of a series over blocks of neighbouring rows vary
 * more than they would in a random order. The series are the classes, and their products with each
 * input, which change when the rule that gives the label does, and with it a model's errors. */
#include "learn/independence/inspection.h"
#include <stdlib.h>

enum { RUN = 512, RUNS = 64, SERIES_MAX = RUN * RUNS, INPUTS_MAX = 32 };

/* A long table is sampled in runs. */
static size_t row_at(const struct vc_inspection *table, size_t place)
{
	return table->n <= SERIES_MAX
	               ? place
	               : place + (table->n - SERIES_MAX) * (place / RUN) / (RUNS - 1);
}

static void centre(double *series, size_t n)
{
	double mean = 0;

	for (size_t i = 0; i < n; i++)
		mean += series[i];
	mean /= (double)n;
	for (size_t i = 0; i < n; i++)
		series[i] -= mean;
}

/* The limit is that of a chi-squared sum at the chance exp(-nats) (Laurent and Massart 2000), with
 * room for a few rare values that meet in one block. The series is centred. */
static bool is_dependent(const double *series, size_t n, double nats)
{
	double variance = 0, largest = 0;

	for (size_t i = 0; i < n; i++) {
		variance += series[i] * series[i] / (double)n;
		largest = fmax(largest, series[i] * series[i]);
	}
	for (size_t length = 2; variance > 1e-12 && 2 * length <= n; length *= 4) {
		const size_t blocks = n / length;
		double squares = 0;

		for (size_t b = 0; b < blocks; b++) {
			double sum = 0;

			for (size_t i = b * length; i < (b + 1) * length; i++)
				sum += series[i];
			squares += sum * sum;
		}
		const double unit = (double)length * variance;

		if (squares / unit >
		    (double)blocks + 2 * sqrt((double)blocks * nats) + nats * (2 + largest / unit))
			return true;
	}
	return false;
}

static void fill_class(double *series, size_t n, const struct vc_inspection *table, size_t stratum)
{
	for (size_t i = 0; i < n; i++) {
		const size_t own = table->strata[row_at(table, i)];

		series[i] = table->classes ? own == stratum : own <= stratum;
	}
	centre(series, n);
}

static bool shows_dependence(double *labels, double *products, size_t n,
                             const struct vc_inspection *table)
{
	size_t largest = table->classes ? 0 : 1;

	for (size_t s = 0; s < VC_STRATA_MAX; s++) {
		if (table->strata_sizes[s] == 0)
			continue;
		fill_class(labels, n, table, s);
		if (is_dependent(labels, n, 9))
			return true;
		if (table->classes && table->strata_sizes[s] > table->strata_sizes[largest])
			largest = s;
	}
	fill_class(labels, n, table, largest);
	for (size_t j = 0; j < vc_min_size(table->data->d, INPUTS_MAX); j++) {
		if (table->columns[j].cells->type == VC_SPARSE)
			continue;
		for (size_t i = 0; i < n; i++) {
			const double value = vc_inspected_value(table, table->columns[j].cells,
			                                        row_at(table, i));

			products[i] = isnan(value) ? 0 : value;
		}
		centre(products, n);
		for (size_t i = 0; i < n; i++)
			products[i] = products[i] > 0;
		centre(products, n);
		for (size_t i = 0; i < n; i++)
			products[i] *= labels[i];
		centre(products, n);
		if (is_dependent(products, n, 12))
			return true;
	}
	return false;
}

static bool is_sorted_by_class(const struct vc_inspection *table)
{
	size_t runs = 1, classes = 0;

	for (size_t i = 1; i < table->n; i++)
		runs += table->strata[i] != table->strata[i - 1];
	for (size_t s = 0; s <= VC_STRATA_MAX; s++)
		classes += table->strata_sizes[s] > 0;
	return table->classes && runs == classes;
}

/* Whole numbers that read as Unix time from 1990 to 2096, in seconds or milliseconds, or as
 * YYYYMMDD. */
static bool is_stamp(double value)
{
	const double seconds = value > 1e11 ? value / 1000 : value;

	return value == floor(value) &&
	       ((seconds > 6.3e8 && seconds < 4e9) || (value > 19000100 && value < 21001232));
}

static bool has_stamps(const struct vc_column *column, const struct vc_inspection *table)
{
	return is_stamp(vc_inspected_value(table, column, 0)) &&
	       is_stamp(vc_inspected_value(table, column, table->n - 1));
}

/* A file that was sorted by class and then numbered is no series, unless a model may use the
 * numbers. */
static bool tells_time(const struct vc_inspected_column *column, const struct vc_inspection *table)
{
	if (column->monotone &&
	    (column->date || vc_names_time(column->raw_name) || has_stamps(column->cells, table)))
		return true;
	return column->counter && (column->input || !is_sorted_by_class(table));
}

int vc_find_serial(const char **column, const struct vc_inspection *table, struct vc_err *err)
{
	const size_t n = vc_min_size(table->n, SERIES_MAX);
	size_t j = 0;
	double *series;

	while (j < table->width && !tells_time(&table->columns[j], table))
		j++;
	if (j == table->width)
		return 0;
	if (!VC_NEW(series, 2 * n))
		return vc_fail_memory(err);
	const bool found = shows_dependence(series, series + n, n, table);

	free(series);
	*column = table->columns[j].raw_name;
	return found;
}
