/* Any bytes as ARFF, and in LIBSVM's format, where what is accepted becomes a table that can be
 * converted back. */
#include "convert/libsvm.h"
#include "convert/arff.h"
#include "csv/writer.h"
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* A dense table may be far larger than its source. */
enum { WIDEST = 300 };

static void check_export(const struct vc_buf *text, size_t rows)
{
	const struct vc_source source = {.memory = text->text, .memory_size = text->length};
	const struct vc_run run = {0};
	struct vc_libsvm_export export = {0};
	struct vc_buf lines = {0};
	struct vc_err err;

	if (vc_libsvm_prepare(&export, &source, NULL, &run, &err) < 0 ? !strstr(err.text, "--like")
	                                                              : export.data.n != rows)
		abort();
	for (size_t row = 0; export.labels && row < rows; row++)
		vc_libsvm_write_row(&lines, &export, row);
	vc_buf_free(&lines);
	vc_data_free(&export.data);
}

/* Returns the greatest index, or SIZE_MAX if the input is refused. */
static size_t convert(const struct vc_source *source, bool sparse)
{
	const struct vc_run run = {0};
	struct vc_libsvm table;
	struct vc_buf text = {0};
	struct vc_err err;
	size_t lines = 0, greatest = SIZE_MAX;

	if (!vc_libsvm_open(&table, source, sparse, &run, &err)) {
		do {
			vc_write_cells(&text, table.cells, table.width);
			vc_buf_char(&text, '\n');
			lines++;
		} while (vc_libsvm_next(&table, &err) > 0);
		check_export(&text, lines - 1);
		greatest = table.greatest;
	}
	vc_buf_free(&text);
	vc_libsvm_close(&table);
	return greatest;
}

static void read_arff(const struct vc_source *source)
{
	const struct vc_run run = {0};
	struct vc_arff table;
	struct vc_buf text = {0};
	struct vc_err err;

	for (int found = vc_arff_open(&table, source, &run, &err) == 0; found > 0;
	     found = vc_arff_next(&table, &err)) {
		vc_buf_clear(&text);
		vc_write_cells(&text, table.cells, table.width);
	}
	vc_buf_free(&text);
	vc_arff_close(&table);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const struct vc_source source = {.memory = size ? (const char *)bytes : "",
	                                 .memory_size = size};

	read_arff(&source);
	if (convert(&source, true) <= WIDEST)
		convert(&source, false);
	return 0;
}
