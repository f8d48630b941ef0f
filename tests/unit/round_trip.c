/* A table comes back unchanged from what the writers make of it, as TSV and as CSV. */
#include "base/rng.h"
#include "check.h"
#include "csv/rows/row_stream.h"
#include "csv/writer.h"
#include "parse/spelling.h"
#include <string.h>

enum { TABLES = 4000, MOST_ROWS = 8, MOST_COLUMNS = 5 };

struct written_table {
	size_t n, width;
	struct vc_span cells[MOST_ROWS + 1][MOST_COLUMNS]; /* the names, and then the rows */
	struct vc_arena arena;
};

static struct vc_span draw_cell(struct vc_rng *rng, struct vc_arena *arena)
{
	static const char *const pieces[] = {
	        "a",  "b",    "t",  "n",    "1",  "2.5", "é", "東", ",", ";", "|", " ",  "\t", "\n",
	        "\r", "\r\n", "\"", "\"\"", "\\", "'",   "=", "+",  "-", "@", "#", "NA", "%"};
	struct vc_buf text = {0};

	for (size_t count = vc_rng_below(rng, 5); count; count--)
		vc_buf_text(&text, pieces[vc_rng_below(rng, VC_COUNT(pieces))]);
	const struct vc_span cell = {vc_arena_text(arena, vc_buf_string(&text), text.length),
	                             text.length};

	vc_buf_free(&text);
	return vc_span_trim(cell);
}

/* One column of numbers shows where the header is, and that no row is empty. */
static void draw_table(struct written_table *table, struct vc_rng *rng)
{
	static const char *const names[MOST_COLUMNS] = {"id", "unit price", "=c", "d,e", "f\"g"};
	static const char *const numbers[] = {"7", "-3", "+1", "0.50", "1e3"};

	table->n = 1 + vc_rng_below(rng, MOST_ROWS);
	table->width = 2 + vc_rng_below(rng, MOST_COLUMNS - 1);
	const size_t numeric = vc_rng_below(rng, table->width);

	for (size_t j = 0; j < table->width; j++) {
		table->cells[0][j] = vc_span_of(names[j]);
		for (size_t i = 1; i <= table->n; i++)
			table->cells[i][j] =
			        j == numeric
			                ? vc_span_of(numbers[vc_rng_below(rng, VC_COUNT(numbers))])
			                : draw_cell(rng, &table->arena);
	}
}

static bool reads_back(const struct written_table *table, const struct vc_buf *text)
{
	const struct vc_source source = {.memory = text->text, .memory_size = text->length};
	const struct vc_run run = {0};
	struct vc_row_stream stream;
	struct vc_err err;
	bool same = vc_row_stream_open(&stream, &source, &run, &err) == 0 &&
	            vc_row_stream_next(&stream, &err) == 0 && stream.batch.n == table->n &&
	            stream.batch.width == table->width;

	for (size_t j = 0; same && j < table->width; j++) {
		same = !vc_span_compare(stream.first.names.items[j], table->cells[0][j]);
		for (size_t i = 0; same && i < table->n; i++)
			same = !vc_span_compare(stream.batch.cells[i * table->width + j],
			                        table->cells[i + 1][j]);
	}
	for (size_t i = 0; same && i < table->n; i++) {
		struct vc_buf copied = {0}, wanted = {0};

		vc_write_cells(&copied, stream.batch.cells + i * table->width, table->width);
		vc_write_cells(&wanted, table->cells[i + 1], table->width);
		same = !strcmp(vc_buf_string(&copied), vc_buf_string(&wanted));
		vc_buf_free(&copied);
		vc_buf_free(&wanted);
	}
	vc_row_stream_close(&stream);
	if (!same)
		fprintf(stderr, "changed:\n%s", text->text);
	return same;
}

static void tables_come_back(void)
{
	struct vc_rng rng = vc_rng_seed(1, "round trip");

	for (size_t count = 0; count < TABLES; count++) {
		struct written_table table = {0};
		struct vc_buf tsv = {0}, csv = {0};

		draw_table(&table, &rng);
		for (size_t i = 0; i <= table.n; i++) {
			(i ? vc_write_cells : vc_write_header)(&tsv, table.cells[i], table.width);
			vc_write_csv(&csv, table.cells[i], table.width, !i);
			vc_buf_char(&tsv, '\n');
			vc_buf_char(&csv, '\n');
		}
		CHECK(reads_back(&table, &tsv));
		CHECK(reads_back(&table, &csv));
		vc_buf_free(&tsv);
		vc_buf_free(&csv);
		vc_arena_free(&table.arena);
	}
}

int main(void)
{
	RUN(tables_come_back);
	return finish();
}
