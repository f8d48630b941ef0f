#include "base/number.h"
#include "convert/libsvm.h"
#include "data/typing.h"
#include "parse/spelling.h"
#include <math.h>
#include <string.h>

/* How many classes the note on their numbers spells out. */
enum { MOST_NAMED = 8 };

static bool parse_index(size_t *index, struct vc_span text)
{
	return vc_parse_size(index, text) && *index <= INT32_MAX;
}

static bool named_index(size_t *index, const char *name)
{
	const size_t length = strlen(name);

	return length > 3 && !memcmp(name, "x[", 2) && name[length - 1] == ']' &&
	       parse_index(index, (struct vc_span){name + 2, length - 3});
}

static size_t number_dense(size_t *indices, const struct vc_column *columns, size_t d)
{
	size_t count = 0;
	bool named = true;

	for (size_t j = 0; j < d; j++) {
		if (columns[j].type == VC_SPARSE)
			continue;
		named = named && named_index(&indices[count], columns[j].name) &&
		        (!count || indices[count] > indices[count - 1]);
		count++;
	}
	for (size_t i = 0; !named && i < count; i++)
		indices[i] = i + 1;
	return count;
}

bool vc_libsvm_indices(size_t *indices, const struct vc_column *columns, size_t d)
{
	const size_t dense = number_dense(indices, columns, d),
	             offset = dense ? indices[dense - 1] : 0;
	size_t count = dense, key = 0;
	bool keyed = d - dense <= 1;

	for (size_t j = 0; j < d; j++) {
		for (size_t k = 0; columns[j].type == VC_SPARSE && k < columns[j].levels->count;
		     k++, count++) {
			keyed = keyed && parse_index(&key, columns[j].levels->items[k]) &&
			        offset + key <= INT32_MAX &&
			        (!count || offset + key > indices[count - 1]);
			indices[count] = offset + key;
		}
	}
	for (size_t i = dense; !keyed && i < count; i++)
		indices[i] = offset + i - dense + 1;
	return keyed;
}

static int check_inputs(const struct vc_data *data, struct vc_err *err)
{
	for (const struct vc_column *column = data->x; column < data->x + data->d; column++) {
		if (column->type == VC_TEXT)
			return vc_fail(err, VC_EDATA,
			               "%s: column '%.120s': LIBSVM's format holds no text; pipe "
			               "the table through feature-code",
			               data->file_names[0], column->name);
		for (size_t row = 0; column->missing && row < data->n; row++)
			if (isnan(column->values[row]))
				return vc_fail_at(err, vc_data_place(data, row, column->name),
				                  "LIBSVM's format holds no missing cell; pipe the "
				                  "table through feature-code");
	}
	return 0;
}

static int number_classes(struct vc_libsvm_export *export, const struct vc_run *run,
                          struct vc_err *err)
{
	const struct vc_dict *classes = export->data.target.classes;
	struct vc_buf list = {0};

	for (size_t c = 0; c < classes->count; c++) {
		export->labels[c] = (double)c;
		if (c < MOST_NAMED)
			vc_buf_printf(&list, "%s%zu is \"%.40s\"", c ? ", " : "", c,
			              classes->items[c].text);
	}
	const int status = vc_buf_check(&list, err);

	if (status == 0)
		vc_tell(run, VC_NOTE, "the %zu classes are numbered: %s%s", classes->count,
		        vc_buf_string(&list),
		        classes->count > MOST_NAMED ? ", and so on in byte order" : "");
	vc_buf_free(&list);
	return status;
}

static int number_labels(struct vc_libsvm_export *export, const struct vc_source *source,
                         const struct vc_run *run, struct vc_err *err)
{
	const struct vc_data *data = &export->data;
	const struct vc_dict *classes = data->target.classes;
	struct vc_tally tally = {0};

	for (size_t c = 0; c < classes->count; c++)
		vc_tally_add(&tally, classes->items[c], 1, &source->na);
	const struct vc_column_format form = vc_tally_format(
	        &tally, (enum vc_decimal)source->decimal, VC_DATES_AUTO, VC_DECIMAL_AUTO, '\t');
	const bool numeric = tally.numbers && !tally.words && !tally.dates;

	for (size_t row = 0; row < data->n; row++) {
		const uint32_t code = data->labels[row];
		const struct vc_place place = vc_data_place(data, row, data->target.name);

		if (code == VC_MISSING || (numeric && vc_is_placeholder(classes->items[code])))
			return vc_fail_missing_label(data, row, 1, err);
		if (numeric &&
		    !vc_read_number(&export->labels[code], classes->items[code], form.decimal))
			return vc_column_format_refuse(err, place, &form, classes->items[code],
			                               "fix it");
	}
	return numeric ? 0 : number_classes(export, run, err);
}

int vc_libsvm_prepare(struct vc_libsvm_export *export, const struct vc_source *source,
                      const struct vc_run *run, struct vc_err *err)
{
	struct vc_data *data = &export->data;

	if (vc_data_read(data, source, VC_AS_WRITTEN, run, err) < 0)
		return -1;
	if (check_inputs(data, err) < 0)
		return -1;
	if (!VC_TAKE(&data->arena, export->indices, vc_feature_count(data->x, data->d)) ||
	    !VC_TAKE(&data->arena, export->labels, data->target.classes->count))
		return vc_fail_memory(err);
	if (!vc_libsvm_indices(export->indices, data->x, data->d))
		vc_tell(run, VC_WARNING,
		        "sparse keys are numbered in their order, so another file will differ; "
		        "convert all rows at once");
	return number_labels(export, source, run, err);
}

static void write_pair(struct vc_buf *out, size_t index, double value)
{
	if (value == 0)
		return;
	vc_buf_char(out, ' ');
	vc_buf_size(out, index);
	vc_buf_char(out, ':');
	vc_buf_number(out, value);
}

void vc_libsvm_write_row(struct vc_buf *out, const struct vc_libsvm_export *export, size_t row)
{
	const struct vc_data *data = &export->data;
	const size_t *indices = export->indices;

	vc_buf_number(out, export->labels[data->labels[row]]);
	for (size_t j = 0; j < data->d; j++)
		if (data->x[j].type != VC_SPARSE)
			write_pair(out, *indices++, data->x[j].values[row]);
	for (const struct vc_column *column = data->x; column < data->x + data->d; column++) {
		if (column->type != VC_SPARSE)
			continue;
		for (size_t p = column->starts[row]; p < column->starts[row + 1]; p++)
			write_pair(out, indices[column->codes[p]], column->values[p]);
		indices += column->levels->count;
	}
	vc_buf_char(out, '\n');
}
