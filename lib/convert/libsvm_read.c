#include "base/number.h"
#include "convert/libsvm.h"
#include "csv/cells.h"
#include "csv/input.h"
#include "csv/lines.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A dense table is refused if it is large and nearly all zeros. */
#define DENSE_CELLS_MAX 1e7
#define DENSE_SHARE_MIN 0.02

struct written_pair {
	size_t index;
	struct vc_span value;
};

struct libsvm_totals {
	size_t rows, pairs;
	bool has_queries;
};

static bool is_space(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* False at the end of the line, or at a comment. */
static bool next_word(struct vc_span *word, struct vc_span *line)
{
	const char *at = line->text, *end = at + line->length;

	while (at < end && is_space(*at))
		at++;
	word->text = at;
	while (at < end && !is_space(*at) && *at != '#')
		at++;
	word->length = (size_t)(at - word->text);
	*line = (struct vc_span){at, (size_t)(end - at)};
	return word->length > 0;
}

static bool split_pair(struct written_pair *pair, struct vc_span word)
{
	const char *colon = memchr(word.text, ':', word.length);
	const size_t length = colon ? (size_t)(colon - word.text) : 0;

	pair->value = (struct vc_span){word.text + length + 1, word.length - length - 1};
	return vc_parse_size(&pair->index, (struct vc_span){word.text, length}) &&
	       pair->index <= INT32_MAX;
}

static struct vc_span take_line(const struct vc_input *input, size_t *offset)
{
	const char *start = input->text + *offset;
	const size_t length = (size_t)(vc_line_after(start, input->text + input->length) - start);

	*offset += length;
	return (struct vc_span){start, length};
}

static int check_line(struct vc_libsvm *table, struct libsvm_totals *totals, struct vc_span line,
                      struct vc_err *err)
{
	struct vc_span word;
	struct written_pair pair;
	double value;

	if (!next_word(&word, &line))
		return 0;
	if (!vc_parse_finite(&value, word))
		return vc_fail(err, VC_EDATA,
		               "the label \"%.*s\" is not a number; a line is a label and then "
		               "index:value pairs",
		               VC_QUOTE(word));
	for (size_t least = 0; next_word(&word, &line);) {
		if (word.length > 4 && !memcmp(word.text, "qid:", 4)) {
			totals->has_queries = true;
			continue;
		}
		if (!split_pair(&pair, word) || !vc_parse_finite(&value, pair.value))
			return vc_fail(
			        err, VC_EDATA,
			        "\"%.*s\" is not an index up to %d, a colon and a finite number",
			        VC_QUOTE(word), INT32_MAX);
		if (pair.index < least)
			return vc_fail(err, VC_EDATA, "index %zu follows %zu; indices must rise",
			               pair.index, least - 1);
		least = pair.index + 1;
		table->least = vc_min_size(table->least, pair.index);
		table->greatest = vc_max_size(table->greatest, pair.index);
		totals->pairs++;
	}
	totals->rows++;
	return 0;
}

static int check_file(struct vc_libsvm *table, struct libsvm_totals *totals,
                      const struct vc_input *input, struct vc_err *err)
{
	const size_t rows_before = totals->rows;

	for (size_t offset = 0, number = input->first_line; offset < input->length; number++) {
		const struct vc_span line = take_line(input, &offset);

		if (line.length > VC_LINE_MAX)
			return vc_fail_long_line(err, input->name, number);
		if (vc_check_error_line(line, input->name, number, err) < 0)
			return -1;
		if (check_line(table, totals, line, err) < 0) {
			vc_err_prefix(err, "%s:%zu: ", input->name, number);
			return -1;
		}
	}
	return totals->rows > rows_before
	               ? 0
	               : vc_fail(err, VC_EDATA, "%s: the input is empty", input->name);
}

static int name_columns(struct vc_libsvm *table, struct vc_err *err)
{
	if (!VC_NEW(table->cells, table->width))
		return vc_fail_memory(err);
	if (table->sparse)
		vc_buf_text(&table->text, "x[] ");
	for (size_t index = table->least; !table->sparse && index <= table->greatest; index++)
		vc_buf_printf(&table->text, "x[%zu] ", index);
	vc_buf_text(&table->text, "label");
	if (vc_buf_check(&table->text, err) < 0)
		return -1;
	struct vc_span names = {table->text.text, table->text.length};

	for (size_t j = 0; j < table->width; j++)
		next_word(&table->cells[j], &names);
	return 0;
}

int vc_libsvm_open(struct vc_libsvm *table, const struct vc_source *source, bool sparse,
                   const struct vc_run *run, struct vc_err *err)
{
	struct libsvm_totals totals = {0};

	*table = (struct vc_libsvm){.sparse = sparse, .least = 1, .greatest = 1};
	if (!VC_NEW(table->inputs, vc_source_count(source)))
		return vc_fail_memory(err);
	for (size_t i = 0; i < vc_source_count(source); i++) {
		struct vc_input *input = &table->inputs[table->input_count++];

		if (vc_input_open(input, source, i, err) < 0)
			return -1;
		if (vc_input_finish(input, err) < 0)
			return -1;
		if (check_file(table, &totals, input, err) < 0)
			return -1;
	}
	table->width = sparse ? 2 : table->greatest - table->least + 2;
	const double cells = (double)totals.rows * (double)table->width;

	if (table->width > VC_COLUMNS_MAX ||
	    (cells > DENSE_CELLS_MAX && (double)totals.pairs < DENSE_SHARE_MIN * cells))
		return vc_fail(err, VC_ELIMIT,
		               "%s: %zu rows of %zu features, nearly all 0, are too many for a "
		               "dense table; use --sparse",
		               table->inputs->name, totals.rows, table->width - 1);
	if (cells > DENSE_CELLS_MAX / 10 && (double)totals.pairs < cells / 10)
		vc_tell(run, VC_NOTE,
		        "%s: over nine cells in ten are 0; --sparse gives a smaller table",
		        table->inputs->name);
	if (totals.has_queries)
		vc_tell(run, VC_NOTE, "the qid fields are dropped");
	return name_columns(table, err);
}

/* In a table 007 and 7 may be two codes, and as labels so may 2.5 and 2.50. */
static void normalise(struct vc_span *number, bool label, struct vc_arena *arena)
{
	const char *const digits = number->text + (*number->text == '+' || *number->text == '-');
	const bool padded = digits + 1 < number->text + number->length && digits[0] == '0' &&
	                    vc_is_digit(digits[1]);
	char text[VC_NUMBER_SIZE];
	double value;

	if (!(padded || label) || !vc_parse_finite(&value, *number) ||
	    (!padded && value == floor(value)))
		return;
	const size_t length = vc_format_number(text, value);
	const char *const copy = vc_arena_text(arena, text, length);

	if (copy)
		*number = (struct vc_span){copy, length};
}

static int fill_row(struct vc_libsvm *table, struct vc_span line, struct vc_err *err)
{
	struct vc_span word;
	struct written_pair pair;

	vc_buf_clear(&table->text);
	vc_arena_free(&table->respelled);
	normalise(&table->cells[table->width - 1], true, &table->respelled);
	for (size_t j = 0; j + 1 < table->width; j++)
		table->cells[j] = (struct vc_span){"0", 1};
	while (next_word(&word, &line)) {
		if (!split_pair(&pair, word))
			continue;
		if (!table->sparse) {
			normalise(&pair.value, false, &table->respelled);
			table->cells[pair.index - table->least] = pair.value;
			continue;
		}
		/* Keys are text, and 07 must be the key 7. */
		for (; word.text[0] == '0' && word.text[1] != ':'; word.length--)
			word.text++;
		if (table->text.length)
			vc_buf_char(&table->text, ',');
		vc_buf_add(&table->text, word.text, word.length);
	}
	if (table->text.length)
		table->cells[0] = (struct vc_span){table->text.text, table->text.length};
	return table->text.failed || table->respelled.failed ? vc_fail_memory(err) : 1;
}

int vc_libsvm_next(struct vc_libsvm *table, struct vc_err *err)
{
	for (; table->file < table->input_count; table->file++, table->offset = 0) {
		const struct vc_input *input = &table->inputs[table->file];

		while (table->offset < input->length) {
			struct vc_span line = take_line(input, &table->offset);

			if (next_word(&table->cells[table->width - 1], &line))
				return fill_row(table, line, err);
		}
	}
	return 0;
}

void vc_libsvm_close(struct vc_libsvm *table)
{
	for (size_t i = 0; i < table->input_count; i++)
		vc_input_close(&table->inputs[i]);
	free(table->inputs);
	free(table->cells);
	vc_buf_free(&table->text);
	vc_arena_free(&table->respelled);
}
