#include "convert/arff.h"
#include "base/number.h"
#include "csv/cells.h"
#include "csv/lines.h"
#include <stdlib.h>
#include <string.h>

/* What is left of a line. Quoted values are unescaped in place. */
struct arff_line {
	char *at, *end;
};

static bool is_space(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* Step over spaces. False at the end of the line, or at a comment. */
static bool has_more(struct arff_line *line)
{
	while (line->at < line->end && is_space(*line->at))
		line->at++;
	return line->at < line->end && *line->at != '%';
}

static bool take_mark(struct arff_line *line, char mark)
{
	const bool found = has_more(line) && *line->at == mark;

	line->at += found;
	return found;
}

static int take_quoted(struct vc_span *value, struct arff_line *line, struct vc_err *err)
{
	const char quote = *line->at++;
	char *out = line->at;

	value->text = out;
	for (; line->at < line->end && *line->at != quote; line->at++) {
		const bool escaped = *line->at == '\\' && line->at + 1 < line->end;

		line->at += escaped;
		*out++ = (char)(escaped && vc_escaped_byte(*line->at) ? vc_escaped_byte(*line->at)
		                                                      : *line->at);
	}
	if (line->at == line->end)
		return vc_fail(err, VC_EDATA, "a quote opens a value and is not closed; close it");
	line->at++;
	value->length = (size_t)(out - value->text);
	return 0;
}

static int take_value(struct vc_span *value, struct arff_line *line, struct vc_err *err)
{
	if (has_more(line) && (*line->at == '\'' || *line->at == '"'))
		return take_quoted(value, line, err);
	value->text = line->at;
	while (line->at < line->end && !is_space(*line->at) && !strchr(",{}", *line->at))
		line->at++;
	value->length = (size_t)(line->at - value->text);
	if (vc_span_is(*value, "?"))
		*value = vc_span_of("NA");
	return 0;
}

/* The next line that is not empty or a comment: 1, or 0 at the end. */
static int take_line(struct arff_line *line, struct vc_arff *table, struct vc_err *err)
{
	const struct vc_input *input = &table->input;

	while (table->offset < input->length) {
		char *const start = input->text + table->offset;
		const struct vc_span text = {
		        start, (size_t)(vc_line_after(start, input->text + input->length) - start)};

		*line = (struct arff_line){start, start + text.length};
		table->offset += text.length;
		table->line++;
		if (!has_more(line))
			continue;
		if (text.length > VC_LINE_MAX)
			return vc_fail_long_line(err, input->name, table->line);
		if (vc_check_error_line(text, input->name, table->line, err) < 0)
			return -1;
		return vc_check_text(text, input->name, table->line, err) < 0 ? -1 : 1;
	}
	return 0;
}

/* Attributes with more than two levels, all numbers, which a table would give an order. */
struct coded_columns {
	size_t count;
	struct vc_span first;
};

static int read_levels(struct vc_span *first, bool *coded, struct arff_line *line,
                       struct vc_err *err)
{
	size_t count = 0, numbers = 0;

	while (!take_mark(line, '}')) {
		struct vc_span level;

		if (!has_more(line) || *line->at == '{')
			return vc_fail(err, VC_EDATA,
			               "the list of levels is not closed; end it with }");
		if (take_value(&level, line, err) < 0)
			return -1;
		if (!count++)
			*first = level;
		numbers += vc_cell_kind(level) == VC_IS_NUMBER;
		take_mark(line, ',');
	}
	*coded = count > 2 && numbers == count;
	return 0;
}

static int read_type(struct vc_span *absent, struct arff_line *line, struct vc_err *err)
{
	struct vc_span type;

	if (take_value(&type, line, err) < 0)
		return -1;
	const bool numeric = vc_is_word(type, "numeric") || vc_is_word(type, "real") ||
	                     vc_is_word(type, "integer");

	*absent = vc_span_of(numeric ? "0" : "NA");
	if (numeric || vc_is_word(type, "string") || vc_is_word(type, "date"))
		return 0;
	return vc_fail(
	        err, VC_EDATA,
	        "the type \"%.*s\" does not fit a table; use numeric, string, date or a list "
	        "of levels",
	        VC_QUOTE(type));
}

static int read_attribute(struct vc_arff *table, struct coded_columns *coded_columns,
                          struct arff_line *line, struct vc_err *err)
{
	struct vc_span name;
	bool coded = false;

	if (table->width == VC_COLUMNS_MAX)
		return vc_fail(err, VC_ELIMIT, "more columns than the limit of %d", VC_COLUMNS_MAX);
	if (take_value(&name, line, err) < 0)
		return -1;
	if (vc_dict_add(&table->names, name) == VC_NONE ||
	    !VC_RESERVE(table->defaults, table->capacity, table->width + 1))
		return vc_fail_memory(err);
	if (table->names.count == table->width || !name.length)
		return vc_fail(err, VC_EDATA, "the name '%.*s' is empty or repeated; rename it",
		               VC_QUOTE(name));
	struct vc_span *absent = &table->defaults[table->width++];

	*absent = vc_span_of("NA");
	if (!take_mark(line, '{'))
		return read_type(absent, line, err);
	if (read_levels(absent, &coded, line, err) < 0)
		return -1;
	if (coded && !coded_columns->count++)
		coded_columns->first = name;
	return 0;
}

/* 1 if the line is @data, which ends the header. */
static int read_declaration(struct vc_arff *table, struct coded_columns *coded,
                            struct arff_line *line, struct vc_err *err)
{
	struct vc_span keyword;

	if (take_value(&keyword, line, err) < 0)
		return -1;
	if (vc_is_word(keyword, "@attribute"))
		return read_attribute(table, coded, line, err);
	if (vc_is_word(keyword, "@relation"))
		return 0;
	if (vc_is_word(keyword, "@data") && table->width)
		return 1;
	return vc_fail(
	        err, VC_EDATA,
	        "\"%.*s\" where ARFF has @relation, a line of @attribute for each column, and "
	        "then @data",
	        VC_QUOTE(keyword));
}

static int fail_on_line(const struct vc_arff *table, struct vc_err *err)
{
	vc_err_prefix(err, "%s:%zu: ", table->input.name, table->line);
	return -1;
}

int vc_arff_open(struct vc_arff *table, const struct vc_source *source, const struct vc_run *run,
                 struct vc_err *err)
{
	struct coded_columns coded = {0};

	*table = (struct vc_arff){0};
	if (vc_source_count(source) > 1)
		return vc_fail(err, VC_EUSAGE,
		               "--from arff takes one file; convert each, and give the tables to "
		               "the next program");
	if (vc_input_open(&table->input, source, 0, err) < 0)
		return -1;
	if (vc_input_finish(&table->input, err) < 0)
		return -1;
	table->line = table->input.first_line - 1;
	for (int ended = 0; !ended;) {
		struct arff_line line;
		const int found = take_line(&line, table, err);

		if (found <= 0)
			return found < 0 ? -1
			                 : vc_fail(err, VC_EDATA,
			                           "%s: no line of @data, so this is not ARFF, or "
			                           "is cut short",
			                           table->input.name);
		ended = read_declaration(table, &coded, &line, err);
		if (ended < 0)
			return fail_on_line(table, err);
	}
	if (!VC_NEW(table->cells, table->width))
		return vc_fail_memory(err);
	memcpy(table->cells, table->names.items, table->width * sizeof *table->cells);
	if (coded.count)
		vc_tell(run, VC_NOTE,
		        "%s: %zu nominal attribute%s numbers for levels, such as '%.*s'; to keep "
		        "them "
		        "unordered, give --text to the next program",
		        table->input.name, coded.count, coded.count == 1 ? " has" : "s have",
		        VC_QUOTE(coded.first));
	return 0;
}

static int read_sparse_row(struct vc_arff *table, struct arff_line *line, struct vc_err *err)
{
	memcpy(table->cells, table->defaults, table->width * sizeof *table->cells);
	for (size_t least = 0, index; !take_mark(line, '}'); least = index + 1) {
		struct vc_span word;

		if (take_value(&word, line, err) < 0)
			return -1;
		if (!vc_parse_size(&index, word) || index < least || index >= table->width)
			return vc_fail(
			        err, VC_EDATA,
			        "\"%.*s\" where a sparse row has }, or a rising index below %zu",
			        VC_QUOTE(word), table->width);
		if (take_value(&table->cells[index], line, err) < 0)
			return -1;
		take_mark(line, ',');
	}
	return 0;
}

static int read_dense_row(struct vc_arff *table, struct arff_line *line, struct vc_err *err)
{
	for (size_t j = 0; j < table->width; j++) {
		const bool parted = j && take_mark(line, ',');

		if (!parted && !has_more(line))
			return vc_fail(err, VC_EDATA,
			               "%zu values for %zu attributes; complete the row", j,
			               table->width);
		if (take_value(&table->cells[j], line, err) < 0)
			return -1;
	}
	return 0;
}

static int read_row(struct vc_arff *table, struct arff_line *line, struct vc_err *err)
{
	const int status = take_mark(line, '{') ? read_sparse_row(table, line, err)
	                                        : read_dense_row(table, line, err);

	if (status < 0)
		return -1;
	take_mark(line, ',');
	if (take_mark(line, '{'))
		return vc_fail(err, VC_EDATA,
		               "the row has a weight in braces; make the weights an attribute, and "
		               "name it in --weight");
	if (has_more(line))
		return vc_fail(err, VC_EDATA,
		               "more values than the %zu attributes; quote a value that holds a "
		               "space or a comma",
		               table->width);
	return 0;
}

int vc_arff_next(struct vc_arff *table, struct vc_err *err)
{
	struct arff_line line;
	const int found = take_line(&line, table, err);

	if (found <= 0)
		return found;
	return read_row(table, &line, err) < 0 ? fail_on_line(table, err) : 1;
}

void vc_arff_close(struct vc_arff *table)
{
	vc_input_close(&table->input);
	vc_dict_free(&table->names);
	free(table->defaults);
	free(table->cells);
}
