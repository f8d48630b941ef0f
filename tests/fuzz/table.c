/* Any bytes as a data table: both readers agree, and each cell survives being written. */
#include "../unit/both_readers.h"
#include "csv/cells.h"
#include "csv/writer.h"
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_written(struct vc_span cell)
{
	struct vc_buf text = {0};
	struct vc_arena arena = {0};
	struct vc_err err;
	struct vc_span again;

	vc_write_cell(&text, cell);
	vc_buf_text(&text, "\t\"next\"\n");
	struct vc_cursor cursor = {.at = text.text,
	                           .end = text.text + text.length,
	                           .separator = '\t',
	                           .file = "",
	                           .arena = &arena};

	if (vc_split_cell(&again, &cursor, &err) || vc_span_compare(cell, again))
		abort();
	vc_buf_free(&text);
	vc_arena_free(&arena);
}

/* Returns the number of rows. */
static size_t check_cells(const struct vc_source *source, const struct vc_run *run)
{
	struct vc_reader *reader;
	struct vc_batch batch;
	struct vc_err err;
	size_t rows = 0;

	if (vc_reader_open(&reader, source, run, &err) < 0)
		return 0;
	for (; !vc_reader_next(reader, &batch, &err) && batch.n; rows += batch.n)
		for (size_t i = 0; i < batch.n * batch.width; i++)
			check_written(batch.cells[i]);
	vc_reader_close(reader);
	return rows;
}

static void check_values(const struct vc_data *data)
{
	struct vc_buf date = {0};

	for (size_t i = 0; i < data->n; i++) {
		if (data->y ? !isfinite(data->y[i])
		            : data->labels[i] != VC_MISSING &&
		                      data->labels[i] >= data->target.classes->count)
			abort();
		for (size_t j = 0; j < data->d; j++) {
			if (vc_is_ordered(&data->x[j]) && isinf(data->x[j].values[i]))
				abort();
			if (data->x[j].type == VC_DATE)
				vc_write_date(&date, data->x[j].values[i]);
		}
	}
	vc_buf_free(&date);
}

/* The options follow from the size, so that seeds are plain files. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const struct vc_source source = {.memory = size ? (const char *)bytes : "",
	                                 .memory_size = size,
	                                 .header = size % 7 == 1,
	                                 .no_header = size % 7 == 2,
	                                 .merge_case = size % 5 == 1,
	                                 .keep_text = size % 5 == 2,
	                                 .dates = size % 13 < 4 ? (int)(size % 13) : 0,
	                                 .decimal = size % 11 < 3 ? (int)(size % 11) : 0};
	const struct vc_run run = {0};
	struct vc_data data;
	struct vc_err err;

	const size_t rows = check_cells(&source, &run);

	if (vc_data_read(&data, &source, (enum vc_labels)(size % 3), &run, &err) < 0)
		return 0;
	check_values(&data);
	if (data.n > rows || (size % 3 == VC_AS_WRITTEN && !data.hold.present && data.n != rows))
		abort();
	/* A fitter leaves out rows that are held or have no label, and a stream does not. */
	if (data.n == rows && compare_stream(&data, &source) == DIFFER)
		abort();
	vc_data_free(&data);
	return 0;
}
