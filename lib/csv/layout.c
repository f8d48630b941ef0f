#include "csv/layout.h"
#include "csv/header.h"
#include "csv/lines.h"
#include "csv/reading.h"
#include "parse/names.h"
#include <stdlib.h>
#include <string.h>

struct layout_draft {
	struct vc_layout *layout;
	const struct vc_sample *sample;
	struct vc_heading heading;
	size_t first_data; /* row of the sample */
	const struct vc_input *input;
	const struct vc_source *source;
	const struct vc_run *run;
};

static bool marked_header(const struct layout_draft *draft)
{
	return draft->heading.named && draft->sample->rows[draft->heading.row].remark;
}

/* The header's cell over `field`, without the comment mark that NumPy puts before the first. */
static struct vc_span written_name(const struct layout_draft *draft, size_t field)
{
	const bool marked = marked_header(draft), spaced = draft->sample->separator == ' ';

	if (!draft->heading.named || (draft->heading.shifted && !field))
		return (struct vc_span){"", 0};
	struct vc_span name = vc_sample_cell(draft->sample, draft->heading.row,
	                                     field + (marked && spaced) - draft->heading.shifted);

	if (marked && !spaced && !field && name.length > 2 && name.text[1] == ' ' &&
	    (name.length < 5 || memcmp(name.text, "# of ", 5) != 0))
		name = vc_span_trim((struct vc_span){name.text + 1, name.length - 1});
	return name;
}

static bool is_blank_field(const struct layout_draft *draft, size_t field)
{
	if (written_name(draft, field).length)
		return false;
	for (size_t row = draft->first_data; row < draft->sample->n; row++)
		if (vc_sample_cell(draft->sample, row, field).length)
			return false;
	return true;
}

/* The dashes that databases and Markdown draw under a header. */
static bool is_rule(const struct layout_draft *draft, size_t row)
{
	const struct vc_sample_row *at = &draft->sample->rows[row];
	size_t run = 0, longest = 0;

	for (size_t i = at->start; i < at->end; i++) {
		const char byte = draft->input->text[i];

		run = byte == '-' || byte == '=' ? run + 1 : 0;
		longest = vc_max_size(longest, run);
		if (!run && byte != draft->sample->separator && !strchr("+: \r\n", byte))
			return false;
	}
	return longest >= 3;
}

bool vc_repeats_header(const struct vc_layout *layout, const char *at, const char *end)
{
	for (size_t i = 0; i < layout->header_count; i++)
		if (vc_is_line(at, end, layout->headers[i],
		               (char)(layout->numeric_names ? 0 : layout->separator)))
			return true;
	return false;
}

/* Keep the lines of the header that can be told from data wherever they are repeated. */
static int keep_headers(struct layout_draft *draft, struct vc_err *err)
{
	struct vc_layout *layout = draft->layout;

	for (size_t row = draft->heading.first;
	     !draft->heading.recurs && row <= draft->heading.last; row++) {
		const struct vc_sample_row *at = &draft->sample->rows[row];
		struct vc_span line = vc_without_line_end(
		        (struct vc_span){draft->input->text + at->start, at->end - at->start});

		for (size_t field = 0; field < at->count; field++)
			layout->numeric_names |=
			        vc_cell_kind(vc_sample_cell(draft->sample, row, field)) ==
			        VC_IS_NUMBER;
		if (at->next_line > at->line + 1)
			continue;
		line.text = vc_arena_text(&layout->arena, line.text, line.length);
		if (!line.text)
			return vc_fail_memory(err);
		layout->headers[layout->header_count++] = line;
	}
	return 0;
}

static int find_body(struct layout_draft *draft, struct vc_err *err)
{
	struct vc_layout *layout = draft->layout;
	const struct vc_sample *sample = draft->sample;
	const size_t first = draft->heading.named ? draft->heading.first : draft->heading.row;
	size_t size = 0;

	layout->separator = sample->separator;
	layout->named = draft->heading.named;
	layout->held = sample->held;
	for (size_t row = 0; row < first; row++)
		layout->titles += !sample->rows[row].remark;
	for (size_t row = first; row < sample->n; row++)
		size += sample->rows[row].end - sample->rows[row].start;
	layout->row_size = size / vc_max_size(sample->n - first, 1);
	layout->body = sample->rows[first].start;
	layout->body_line = sample->rows[first].line;
	draft->first_data = first;
	if (!layout->named)
		return 0;
	draft->first_data = draft->heading.last + 1;
	if (!layout->held && draft->first_data < sample->n && is_rule(draft, draft->first_data))
		draft->first_data++;
	layout->body = sample->rows[draft->first_data - 1].end;
	layout->body_line = sample->rows[draft->first_data - 1].next_line;
	return keep_headers(draft, err);
}

static int find_fields(struct layout_draft *draft, struct vc_err *err)
{
	struct vc_layout *layout = draft->layout;
	const struct vc_sample *sample = draft->sample;
	const struct vc_span first_name = written_name(draft, 0);
	uint32_t width = 0;

	layout->fields = sample->rows[draft->heading.row].count + draft->heading.shifted;
	if (marked_header(draft) && sample->separator == ' ' && layout->fields > 1)
		layout->fields--;
	while (layout->fields > 1 && is_blank_field(draft, layout->fields - 1))
		layout->fields--;
	if (layout->fields > VC_COLUMNS_MAX)
		return vc_fail(err, VC_ELIMIT, "%s: more columns than the limit of %d",
		               draft->input->name, VC_COLUMNS_MAX);
	if (!VC_TAKE(&layout->arena, layout->column_of, layout->fields))
		return vc_fail_memory(err);
	for (size_t field = 0; field < layout->fields; field++) {
		const bool blank = layout->named && layout->fields > 1 &&
		                   draft->first_data < sample->n && is_blank_field(draft, field);

		layout->column_of[field] = blank ? VC_BLANK_FIELD : width++;
	}
	if (!layout->named || width < 2 || layout->column_of[0] == VC_BLANK_FIELD ||
	    (first_name.length && !vc_span_is(first_name, "Unnamed: 0")))
		return 0;
	return vc_could_be_index(&layout->indexed, sample, draft->first_data, err);
}

/* An empty name becomes x and its position, and a repeated one gets .2, .3 and so on. `written`
 * holds the header's own names, which are never given to another column. False if memory ran out.
 */
static bool add_name(struct layout_draft *draft, const struct vc_dict *written, size_t *repeats,
                     struct vc_span name, struct vc_buf *made)
{
	struct vc_dict *names = &draft->layout->names;
	const bool sparse = vc_is_sparse_name(name);
	size_t unnamed = 0,
	       *repeat = name.length ? &repeats[vc_dict_find(written, name)] : &unnamed;
	struct vc_span next = name;

	for (bool own = true; !next.length || vc_dict_find(names, next) != VC_NONE ||
	                      (!own && vc_dict_find(written, next) != VC_NONE);
	     own = false) {
		vc_buf_clear(made);
		if (name.length)
			vc_buf_add(made, name.text, name.length - (sparse ? 2 : 0));
		else
			vc_buf_printf(made, "x%zu", names->count + 1 - draft->layout->indexed);
		if ((*repeat)++ || name.length)
			vc_buf_printf(made, ".%zu%s", *repeat + (name.length > 0),
			              sparse ? "[]" : "");
		if (made->failed)
			return false;
		next = (struct vc_span){made->text, made->length};
	}
	return vc_dict_add(names, next) != VC_NONE;
}

static int find_names(struct layout_draft *draft, struct vc_err *err)
{
	struct vc_layout *layout = draft->layout;
	struct vc_dict written = {0};
	struct vc_buf made = {0};
	size_t *repeats, renamed = 0, example = 0;
	bool sound = VC_NEW(repeats, layout->fields) != NULL;

	for (size_t field = 0; sound && field < layout->fields; field++)
		sound = vc_dict_add(&written, written_name(draft, field)) != VC_NONE;
	if (sound && layout->indexed)
		sound = vc_dict_add(&layout->names, vc_span_of("")) != VC_NONE;
	for (size_t field = layout->indexed; sound && field < layout->fields; field++) {
		const struct vc_span name = written_name(draft, field);

		if (layout->column_of[field] == VC_BLANK_FIELD)
			continue;
		sound = add_name(draft, &written, repeats, name, &made);
		if (sound && vc_span_compare(name, layout->names.items[layout->names.count - 1]) &&
		    !renamed++)
			example = layout->names.count - 1;
	}
	if (sound && renamed && layout->named)
		vc_tell(draft->run, VC_NOTE,
		        "%s: %zu name%s empty or repeated; column %zu is now '%.120s'",
		        draft->input->name, renamed, renamed == 1 ? " is" : "s are", example + 1,
		        layout->names.items[example].text);
	free(repeats);
	vc_buf_free(&made);
	vc_dict_free(&written);
	return sound ? 0 : vc_fail_memory(err);
}

/* A spreadsheet quotes a comma among tabs only where it would separate CSV with commas. */
static char find_dialect(const struct layout_draft *draft)
{
	const struct vc_sample *sample = draft->sample;

	for (size_t row = draft->first_data; sample->separator == '\t' && row < sample->n; row++)
		if (sample->rows[row].guards_comma &&
		    sample->rows[row].quoted < sample->rows[row].filled)
			return ',';
	return sample->separator;
}

struct sample_tally {
	const struct layout_draft *draft;
	struct vc_tally *tallies;
	size_t *rows, count; /* those of the sample that are whole rows of data */
	size_t block;        /* fields in one task */
};

static int tally_fields(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct sample_tally *job = context;
	const struct vc_layout *layout = job->draft->layout;
	const size_t end = vc_min_size((index + 1) * job->block, layout->fields);

	(void)worker, (void)err;
	for (size_t field = index * job->block; field < end; field++) {
		struct vc_tally tally = {0};

		if (layout->column_of[field] == VC_BLANK_FIELD)
			continue;
		for (size_t i = 0; i < job->count; i++)
			vc_tally_add(&tally,
			             vc_sample_cell(job->draft->sample, job->rows[i], field), 1,
			             &job->draft->source->na);
		job->tallies[layout->column_of[field]] = tally;
	}
	return 0;
}

static int tally_sample(struct vc_tally *tallies, const struct layout_draft *draft,
                        struct vc_err *err)
{
	enum { TASK_CELLS = 1000, FEWEST_FOR_THREADS = 4 * TASK_CELLS };
	const struct vc_layout *layout = draft->layout;
	const struct vc_sample *sample = draft->sample;
	const struct vc_run threads = {
	        .pool = sample->cell_count >= FEWEST_FOR_THREADS ? draft->run->pool : NULL};
	struct sample_tally job = {draft, tallies, .block = TASK_CELLS / sample->n + 1};

	if (!VC_NEW(job.rows, sample->n))
		return vc_fail_memory(err);
	for (size_t row = draft->first_data; row < sample->n; row++)
		if (sample->rows[row].count >= layout->fields &&
		    sample->rows[row].used <= layout->fields &&
		    !vc_repeats_header(layout, draft->input->text + sample->rows[row].start,
		                       draft->input->text + sample->rows[row].end))
			job.rows[job.count++] = row;
	const int status = vc_parallel(&threads, (layout->fields + job.block - 1) / job.block,
	                               tally_fields, &job, err);

	free(job.rows);
	return status;
}

static int find_forms(struct layout_draft *draft, struct vc_err *err)
{
	struct vc_layout *layout = draft->layout;
	const size_t width = layout->names.count;
	struct vc_tally *tallies;
	unsigned marks = 0;

	if (!VC_TAKE(&layout->arena, layout->forms, width) ||
	    !VC_TAKE(&layout->arena, layout->holds_text, layout->fields) || !VC_NEW(tallies, width))
		return vc_fail_memory(err);
	if (tally_sample(tallies, draft, err) < 0) {
		free(tallies);
		return -1;
	}
	for (size_t j = 0; j < width; j++)
		if (tallies[j].numbers > 4 * (tallies[j].words + tallies[j].dates))
			marks |= (unsigned)vc_tally_decimal(&tallies[j]);
	layout->decimal = marks == (VC_DECIMAL_POINT | VC_DECIMAL_COMMA) ? VC_DECIMAL_AUTO
	                                                                 : (enum vc_decimal)marks;
	layout->dialect = find_dialect(draft);
	for (size_t j = 0; j < width; j++)
		layout->forms[j] = vc_tally_format(
		        &tallies[j], (enum vc_decimal)draft->source->decimal,
		        (enum vc_date_order)draft->source->dates, layout->decimal, layout->dialect);
	for (size_t field = 0; field < layout->fields; field++)
		layout->holds_text[field] = layout->column_of[field] != VC_BLANK_FIELD &&
		                            layout->forms[layout->column_of[field]].type == VC_TEXT;
	free(tallies);
	return 0;
}

/* Whatever was decided that could lose a row or shift a column is said. */
static void tell_decisions(const struct layout_draft *draft, const struct vc_layout *first)
{
	const struct vc_sample *sample = draft->sample;
	const char *file = draft->input->name;
	const size_t line = sample->rows[draft->heading.row].line;

	if (sample->separator == ' ' && !draft->source->delimiter && !sample->quoted &&
	    !memchr(draft->layout->holds_text, false, draft->layout->fields))
		vc_tell(draft->run, VC_WARNING,
		        "%s: the lines are cut at spaces into %zu columns of text; use --delimiter "
		        "tab if each is one cell, or --delimiter space",
		        file, draft->layout->fields);
	if (draft->layout->titles)
		vc_tell(draft->run, VC_NOTE,
		        "%s: the table starts on line %zu; what is above it is skipped", file,
		        line);
	if (draft->heading.last > draft->heading.first)
		vc_tell(draft->run, VC_NOTE,
		        "%s: lines %zu to %zu hold names or units, and no values; the names are "
		        "those of line %zu; --skip passes over lines above other names",
		        file, sample->rows[draft->heading.first].line,
		        sample->rows[draft->heading.last].line, line);
	if (!draft->heading.named && !draft->source->no_header)
		vc_tell(draft->run, VC_NOTE,
		        "%s: no header, so the columns are %s; if line %zu holds names, use "
		        "--header",
		        file, first ? "taken in the order of the first file" : "x1, x2, ...", line);
	if (draft->heading.unsure)
		vc_tell(draft->run, VC_WARNING,
		        "%s: line %zu is taken as the header though it holds numbers; use --header "
		        "or --no-header",
		        file, line);
	if (draft->heading.shifted)
		vc_tell(draft->run, VC_WARNING,
		        "%s:%zu: the header is one name short, so the first field is taken for R's "
		        "row names",
		        file, line);
	else if (draft->layout->indexed)
		vc_tell(draft->run, VC_NOTE,
		        "%s: the unnamed first column is a row index, not an input", file);
}

/* The column of `first` that column `j` of `layout` is. */
static int match_column(uint32_t *match, const struct layout_draft *draft,
                        const struct vc_layout *first, size_t j, struct vc_err *err)
{
	const struct vc_layout *layout = draft->layout;
	const struct vc_span name = layout->names.items[j];

	if (layout->indexed && !j) {
		*match = first->indexed ? 0 : VC_SKIPPED_FIELD;
		return 0;
	}
	if (!layout->named) {
		*match = (uint32_t)(j + first->names.count - layout->names.count);
		return 0;
	}
	if (vc_find_name(match, &first->names, name, draft->run, err) < 0)
		return -1;
	if (*match != VC_NONE)
		return 0;
	return vc_fail(
	        err, VC_EDATA,
	        "%s: column '%.*s' is not in the first file; all files need the same columns",
	        draft->input->name, VC_QUOTE(name));
}

static int align(struct layout_draft *draft, const struct vc_layout *first, struct vc_err *err)
{
	struct vc_layout *layout = draft->layout;
	const size_t width = first->names.count, count = layout->names.count;
	struct vc_column_format *forms;
	bool *found;

	if (!layout->named && count != width && count + first->indexed != width)
		return vc_fail(err, VC_EDATA, "%s:%zu: %zu fields where the first file has %zu",
		               draft->input->name, layout->body_line, count, width);
	if (!VC_TAKE(&layout->arena, forms, width) || !VC_TAKE(&layout->arena, found, width))
		return vc_fail_memory(err);
	for (size_t field = 0; field < layout->fields; field++) {
		const uint32_t own = layout->column_of[field];
		uint32_t match;

		if (own == VC_BLANK_FIELD)
			continue;
		if (match_column(&match, draft, first, own, err) < 0)
			return -1;
		layout->column_of[field] = match;
		if (match == VC_SKIPPED_FIELD)
			continue;
		if (found[match])
			return vc_fail(err, VC_EDATA,
			               "%s: two columns match '%.120s' of the first file",
			               draft->input->name, first->names.items[match].text);
		found[match] = true;
		forms[match] = layout->forms[own];
	}
	for (size_t j = first->indexed; j < width; j++)
		if (!found[j])
			return vc_fail(
			        err, VC_EDATA,
			        "%s: column '%.120s' is absent; all files need the same columns",
			        draft->input->name, first->names.items[j].text);
	layout->forms = forms;
	return 0;
}

static int find_layout(struct layout_draft *draft, const struct vc_layout *first,
                       struct vc_err *err)
{
	if (vc_find_heading(&draft->heading, draft->sample, draft->source, err) < 0)
		return -1;
	if (find_body(draft, err) < 0)
		return -1;
	if (find_fields(draft, err) < 0)
		return -1;
	if (find_names(draft, err) < 0)
		return -1;
	if (find_forms(draft, err) < 0)
		return -1;
	if (first && align(draft, first, err) < 0)
		return -1;
	tell_decisions(draft, first);
	return 0;
}

int vc_layout_open(struct vc_layout *layout, struct vc_input *input, const struct vc_layout *first,
                   const struct vc_source *source, size_t index, const struct vc_run *run,
                   struct vc_err *err)
{
	struct vc_sample sample = {0};
	struct layout_draft draft = {
	        .layout = layout, .sample = &sample, .input = input, .source = source, .run = run};

	*layout = (struct vc_layout){0};
	if (vc_input_open(input, source, index, err) < 0)
		return -1;
	int status = vc_sample_take(&sample, input, source, err);

	if (status == 0 && sample.held)
		status = vc_take_reading(&draft.source, sample.cells, &layout->arena, err);
	layout->source = draft.source;
	if (status == 0)
		status = find_layout(&draft, first, err);
	vc_sample_free(&sample);
	return status;
}

void vc_layout_free(struct vc_layout *layout)
{
	vc_dict_free(&layout->names);
	vc_arena_free(&layout->arena);
	*layout = (struct vc_layout){0};
}
