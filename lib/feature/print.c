#include "feature/print.h"
#include "base/number.h"
#include "csv/writer.h"
#include "parse/spelling.h"
#include <math.h>
#include <stdlib.h>

enum { BLOCKS = 16, BLOCK_CELLS = 16384 };

struct printing {
	const struct vc_outlet *outlets;
	size_t count;
	const struct vc_typed_batch *chunk;
	size_t first, end, block;
	struct vc_buf texts[BLOCKS];
};

/* Most coded cells are 0 or 1, so numbers gather here and reach the text many at a time. */
struct line {
	struct vc_buf text;
	size_t length;
	char pending[4096];
};

static struct vc_buf *settled(struct line *line)
{
	vc_buf_add(&line->text, line->pending, line->length);
	line->length = 0;
	return &line->text;
}

static void print_copy(struct vc_buf *out, const struct vc_outlet *outlet, struct vc_span text)
{
	double value;

	if (outlet->comma && vc_read_number(&value, text, VC_DECIMAL_COMMA))
		vc_buf_number(out, value);
	else
		vc_write_cell(out, text);
}

static void print_other(struct vc_buf *out, const struct vc_outlet *outlet,
                        const struct vc_column *column, const struct vc_span *cell, size_t i)
{
	if (column->type == VC_TEXT && column->codes[i] == VC_MISSING)
		vc_buf_text(out, outlet->blank_only ? "" : "NA");
	else
		print_copy(out, outlet, cell ? *cell : column->levels->items[column->codes[i]]);
}

/* False if the value overflows. Leaves room for a separator. */
static bool print_cell(struct line *line, const struct vc_outlet *outlet,
                       const struct vc_column *columns, size_t i)
{
	const struct vc_span *cell = outlet->cells ? &outlet->cells[i * outlet->stride] : NULL;
	double written;

	if (!outlet->recipe) {
		print_copy(settled(line), outlet, cell ? *cell : vc_span_of(""));
		return true;
	}
	if (outlet->recipe->type != VC_NUMBER) {
		print_other(settled(line), outlet, &columns[outlet->recipe->slot], cell, i);
		return true;
	}
	const double value = vc_recipe_value(outlet->recipe, columns, i);

	if (line->length + VC_NUMBER_SIZE + 1 > sizeof line->pending)
		settled(line);
	if (cell && vc_parse_finite(&written, *cell) && written == value)
		vc_buf_add(settled(line), cell->text, cell->length);
	else if (value == 0 || value == 1)
		line->pending[line->length++] = value == 0 ? '0' : '1';
	else
		line->length += vc_format_number(line->pending + line->length, value);
	return !isinf(value);
}

static int print_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct printing *job = context;
	const size_t first = job->first + index * job->block;
	const size_t end = vc_min_size(first + job->block, job->end);
	struct line line = {0};
	int result = 0;

	(void)worker;
	for (size_t i = first; i < end && result == 0; i++) {
		for (size_t j = 0; j < job->count && result == 0; j++) {
			if (!print_cell(&line, &job->outlets[j], job->chunk->columns, i))
				result = vc_fail_overflow(err, job->outlets[j].recipe,
				                          &job->chunk->batch, i);
			line.pending[line.length++] = j + 1 < job->count ? '\t' : '\n';
		}
	}
	job->texts[index] = *settled(&line);
	return result < 0 ? -1 : vc_buf_check(&line.text, err);
}

int vc_print_rows(struct vc_buf *out, const struct vc_outlet *outlets, size_t count,
                  const struct vc_typed_batch *chunk, size_t *next, size_t end,
                  const struct vc_run *run, struct vc_err *err)
{
	const size_t block = BLOCK_CELLS / (count + 1) + 1;
	struct printing job = {.outlets = outlets,
	                       .count = count,
	                       .chunk = chunk,
	                       .first = *next,
	                       .end = vc_min_size(end, *next + BLOCKS * block),
	                       .block = block};
	const size_t blocks = (job.end - job.first + block - 1) / block;
	const int result = vc_parallel(run, blocks, print_block, &job, err);

	for (size_t b = 0; b < blocks; b++) {
		if (result == 0)
			vc_buf_add(out, job.texts[b].text, job.texts[b].length);
		vc_buf_free(&job.texts[b]);
	}
	*next = job.end;
	return result < 0 ? -1 : vc_buf_check(out, err);
}
