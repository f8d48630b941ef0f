/* Data tables in the C API. */
#include "api/objects.h"
#include "csv/writer.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int copy_file(struct vc_buf *text, const char *path, struct vc_err *err)
{
	FILE *const stream = fopen(path, "rb");
	char block[16384];
	size_t got = sizeof block;

	while (stream && got == sizeof block && !text->failed) {
		got = fread(block, 1, sizeof block, stream);
		vc_buf_add(text, block, got);
	}
	const int result =
	        !stream || ferror(stream)
	                ? vc_fail(err, VC_ESYSTEM, "%s: cannot read: %s", path, strerror(errno))
	                : vc_buf_check(text, err);

	if (stream)
		fclose(stream);
	return result;
}

vckit_table *vckit_table_read(vckit *kit, const char *path)
{
	vckit_table *const table = vc_api_object(kit, sizeof *table);

	if (!table)
		return NULL;
	table->path = strdup(path);
	if ((table->path ? copy_file(&table->text, path, &kit->err) : vc_fail_memory(&kit->err)) ==
	    0)
		return table;
	vckit_table_free(table);
	return NULL;
}

/* The first `numeric` cells come from `numbers`, and the rest from `words`. A row that fails is
 * taken back whole. */
static int add_row(vckit *kit, vckit_table *table, const double *numbers, size_t numeric,
                   const char *const *words)
{
	struct vc_buf *const text = &table->text;
	const size_t before = text->length;

	if (table->columns == 0)
		return vc_fail(&kit->err, VC_EUSAGE,
		               "rows can be added only to a table from vckit_table_new");
	for (size_t j = 0; j < table->columns; j++) {
		const char *const word = j < numeric ? NULL : words[j - numeric];

		if (word && word[0])
			vc_write_cell(text, vc_span_of(word));
		else
			vc_buf_number(text, j < numeric ? numbers[j] : NAN);
		vc_buf_char(text, j + 1 < table->columns ? '\t' : '\n');
	}
	if (!text->failed)
		return 0;
	text->length = before;
	text->failed = false;
	return vc_fail_memory(&kit->err);
}

vckit_table *vckit_table_new(vckit *kit, const char *const *names, size_t columns)
{
	if (kit && columns == 0) {
		vc_err_set(&kit->err, VC_EUSAGE, "a table needs at least one column");
		return NULL;
	}
	vckit_table *const table = vc_api_object(kit, sizeof *table);

	if (!table)
		return NULL;
	table->columns = columns;
	if (add_row(kit, table, NULL, 0, names) == 0)
		return table;
	vckit_table_free(table);
	return NULL;
}

int vckit_table_add_row(vckit *kit, vckit_table *table, const char *const *cells)
{
	if (!vc_api_ready(kit, table))
		return -1;
	return add_row(kit, table, NULL, 0, cells);
}

int vckit_table_add_numbers(vckit *kit, vckit_table *table, const double *cells, const char *label)
{
	if (!vc_api_ready(kit, table))
		return -1;
	return add_row(kit, table, cells, table->columns - (label != NULL), &label);
}

void vckit_table_free(vckit_table *table)
{
	if (!table)
		return;
	vc_buf_free(&table->text);
	free(table->path);
	free(table);
}

struct vc_source vc_api_source(const vckit_table *table)
{
	struct vc_source source = {.memory = table->text.text,
	                           .memory_size = table->text.length,
	                           .memory_name = table->path};

	if (!table->path) {
		source.delimiter = "\t";
		source.header = true;
		source.decimal = VC_DECIMAL_POINT;
	}
	return source;
}
