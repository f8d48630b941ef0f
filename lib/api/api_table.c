/* Data tables in the C API. */
#include "api/objects.h"
#include "csv/writer.h"
#include "feature/held_table.h"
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
	table->built = true;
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

static int write_held(struct vc_buf *out, const vckit_table *table, struct vc_hold *hold,
                      const char *group, vckit *kit)
{
	struct vc_source source = vc_api_source(table);
	struct vc_setting settings[3];
	struct vc_stage stage = {"data-hold", settings, 0};
	struct vc_shuffle rows = {0};

	source.group = group;
	if (hold->share != VC_DEFAULT_SHARE)
		settings[stage.count++] = (struct vc_setting){
		        .option = "share", .kind = VC_SETTING_NUMBER, .value = hold->share};
	if (hold->seed != VC_DEFAULT_HOLD_SEED)
		settings[stage.count++] = (struct vc_setting){
		        .option = "seed", .kind = VC_SETTING_NUMBER, .value = (double)hold->seed};
	if (group)
		settings[stage.count++] = (struct vc_setting){
		        .option = "group", .kind = VC_SETTING_COLUMN, .names = {&group, 1}};
	int result = vc_read_and_hold(&rows, hold, &source, &stage, vc_api_begin(kit), &kit->err);

	if (result == 0)
		result = vc_shuffle_header(out, &rows, hold, &kit->err);
	for (size_t i = 0; result == 0 && i < rows.n; i++)
		vc_write_marked_row(out, &rows, i);
	vc_shuffle_free(&rows);
	return result < 0 ? -1 : vc_buf_check(out, &kit->err);
}

vckit_table *vckit_table_hold(vckit *kit, const vckit_table *table, double share, size_t seed,
                              const char *group)
{
	struct vc_hold hold = {.share = share, .seed = seed};

	if (!vc_api_ready(kit, table))
		return NULL;
	if (!(share > 0 && share < 1)) {
		vc_err_set(&kit->err, VC_EUSAGE, "share must be above 0 and below 1");
		return NULL;
	}
	vckit_table *const held = vc_api_object(kit, sizeof *held);

	if (!held)
		return NULL;
	held->built = table->built;
	if (write_held(&held->text, table, &hold, group, kit) == 0)
		return held;
	vckit_table_free(held);
	return NULL;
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

	if (table->built) {
		source.delimiter = "\t";
		source.header = true;
		source.decimal = VC_DECIMAL_POINT;
	}
	return source;
}
