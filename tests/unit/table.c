/* Data tables: what is written is read back, by both readers and with any number of threads. */
#include "base/number.h"
#include "base/rng.h"
#include "both_readers.h"
#include "check.h"
#include "csv/writer.h"
#include "parse/date.h"
#include "parse/spelling.h"
#include <time.h>

static const struct vc_run alone = {0};

static struct vc_source source_of(const struct vc_buf *text)
{
	return (struct vc_source){.memory = text->text, .memory_size = text->length};
}

static void read_text(struct vc_data *data, const char *text, enum vc_labels labels)
{
	const struct vc_source source = {.memory = text, .memory_size = strlen(text)};
	struct vc_err err;

	REQUIRE(!vc_data_read(data, &source, labels, &alone, &err));
}

/* Text full of all that means something to the reader. It has no space at either end. */
static struct vc_span draw_text(struct vc_rng *rng, struct vc_arena *arena, bool csv)
{
	static const char *const pieces[] = {"\t", "\n", "\"", "\\",          "t",   "n",
	                                     "r",  ",",  ";",  "|",           "# #", "#",
	                                     "é",  "1",  "'",  VC_ERROR_LINE, "a b", "\r"};
	struct vc_buf text = {0};

	/* CSV has no escape for a carriage return, and guards what could start a formula. */
	vc_buf_text(&text, csv ? "w" : "");
	for (size_t count = 1 + vc_rng_below(rng, 5); count; count--)
		vc_buf_text(&text, pieces[vc_rng_below(rng, VC_COUNT(pieces) - csv)]);
	const struct vc_span copy = {vc_arena_text(arena, text.text, text.length), text.length};

	vc_buf_free(&text);
	return copy;
}

static void check_cells(const struct vc_buf *text, const struct vc_span *cells, size_t n,
                        size_t width)
{
	const struct vc_source source = source_of(text);
	struct vc_reader *reader;
	struct vc_batch batch;
	struct vc_err err;
	size_t at = width;

	REQUIRE(!vc_reader_open(&reader, &source, &alone, &err));
	REQUIRE(vc_reader_names(reader)->count == width);
	for (size_t j = 0; j < width; j++)
		CHECK(!vc_span_compare(vc_reader_names(reader)->items[j], cells[j]));
	while (CHECK(!vc_reader_next(reader, &batch, &err)) && batch.n)
		for (size_t i = 0; i < batch.n * width && at < (n + 1) * width; i++)
			CHECK(!vc_span_compare(batch.cells[i], cells[at++]));
	CHECK(at == (n + 1) * width);
	vc_reader_close(reader);
}

static void round_trip(struct vc_rng *rng, size_t n, bool csv)
{
	static const char *const names[] = {"z(a,1,2)", "# rooms", "2019", "b;c", "\"q\"", "y"};
	const size_t width = 2 + vc_rng_below(rng, 4), shift = vc_rng_below(rng, VC_COUNT(names));
	struct vc_arena arena = {0};
	struct vc_buf text = {0};
	struct vc_span *cells;

	REQUIRE(VC_TAKE(&arena, cells, (n + 1) * width));
	for (size_t i = 0; i <= n; i++) {
		struct vc_span *row = cells + i * width;

		for (size_t j = 0; j < width; j++)
			row[j] = !i       ? vc_span_of(names[(j + shift) % VC_COUNT(names)])
			         : j == 1 ? vc_span_of("7")
			                  : draw_text(rng, &arena, csv);
		if (csv)
			vc_write_csv(&text, row, width, !i);
		else
			(i ? vc_write_cells : vc_write_header)(&text, row, width);
		vc_buf_char(&text, '\n');
	}
	check_cells(&text, cells, n, width);
	vc_buf_free(&text);
	vc_arena_free(&arena);
}

static void written_cells_are_read_back(void)
{
	struct vc_rng rng = vc_rng_seed(1, "cells");

	for (int trial = 0; trial < 2000; trial++)
		round_trip(&rng, trial < 4 ? 30000 : 1 + vc_rng_below(&rng, 8), trial % 2);
}

/* A number, a level, a date and a sparse vector in each row, all made from one key. */
struct example {
	double number, date;
	size_t level, key;
};

static struct example example_of(size_t row)
{
	struct vc_rng rng = vc_rng_seed(row, "example");
	const double number = vc_rng_normal(&rng) * pow(10, (double)vc_rng_below(&rng, 40) - 20);

	return (struct example){.number = row % 11 == 3 ? NAN
	                                  : row % 5     ? number
	                                                : (double)(row % 7),
	                        .date = 4e9 - 997.0 * (double)row * 97,
	                        .level = row * 7 % 10,
	                        .key = 1 + row * 31 % 5000};
}

static void write_examples(struct vc_buf *text, size_t n, char separator, const char *ending,
                           bool quotes)
{
	vc_buf_printf(text, "u%cv%cw%cs[]%cy%s", separator, separator, separator, separator,
	              ending);
	for (size_t row = 0; row < n; row++) {
		const struct example example = example_of(row);

		vc_buf_number(text, example.number);
		vc_buf_printf(text, quotes ? "%c\"two\nlines %zu\"%c" : "%clevel %zu%c", separator,
		              example.level, separator);
		vc_write_date(text, example.date);
		vc_buf_printf(text, "%c%zu:2,0:%zu%c%zu%s%s", separator, example.key, row,
		              separator, row % 3, ending, row % 1000 == 999 ? ending : "");
	}
}

static void check_examples(const struct vc_data *data, size_t n, bool quotes)
{
	REQUIRE(data->n == n && data->d == 4 && data->x[2].type == VC_DATE);
	for (size_t row = 0; row < n; row++) {
		const struct example example = example_of(row);
		const struct vc_column *sparse = &data->x[3];
		size_t key;

		CHECK(same_bits(data->x[0].values[row], example.number));
		CHECK(data->x[1].codes[row] == example.level && data->labels[row] == row % 3);
		CHECK(data->x[2].values[row] == example.date);
		CHECK(data->lines[row] == 2 + row * (quotes ? 2 : 1) + row / 1000);
		CHECK(sparse->starts[row] == 2 * row && sparse->codes[2 * row] == 0);
		CHECK(sparse->values[2 * row] == (double)row &&
		      sparse->codes[2 * row + 1] == example.key);
		CHECK(vc_parse_size(&key, sparse->levels->items[example.key]) &&
		      key == example.key);
	}
	CHECK(data->x[0].missing == (n + 7) / 11);
}

static void large_tables_read_alike_in_every_way(void)
{
	static const char *const endings[] = {"\n", "\r\n", "\r"};
	const size_t n = 20000;
	struct vc_run threads = {0};
	struct vc_err err;

	REQUIRE(!vc_pool_open(&threads.pool, 4, &err));
	for (size_t trial = 0; trial < 6; trial++) {
		struct vc_buf text = {0};
		struct vc_data data;

		write_examples(&text, n, trial % 2 ? ';' : '\t', endings[trial % 3],
		               trial % 3 != 2 && trial > 1);
		const struct vc_source source = source_of(&text);

		REQUIRE(!vc_data_read(&data, &source, VC_CLASSIFY, trial % 4 ? &threads : &alone,
		                      &err));
		check_examples(&data, n, trial % 3 != 2 && trial > 1);
		CHECK(compare_stream(&data, &source) == AGREE);
		vc_data_free(&data);
		vc_buf_free(&text);
	}
	vc_pool_close(threads.pool);
}

/* A sign or none, up to ten digits, and perhaps a point and up to twelve more. */
static void draw_decimal(struct vc_rng *rng, char text[32])
{
	const size_t whole = 1 + vc_rng_below(rng, 10), fraction = vc_rng_below(rng, 13);

	if (vc_rng_below(rng, 2))
		*text++ = '-';
	for (size_t i = 0; i < whole + fraction; i++) {
		if (i == whole)
			*text++ = '.';
		*text++ = (char)('0' + vc_rng_below(rng, 10));
	}
	*text = '\0';
}

static void check_decimals(const char *before, const char *between, const char *after, char mark)
{
	enum { ROWS = 10000, WIDTH = 3 };
	struct vc_rng rng = vc_rng_seed(1, between), again = rng;
	struct vc_buf text = {0};
	struct vc_data data;
	char cell[32];

	for (size_t i = 0; i < (size_t)ROWS * WIDTH; i++) {
		draw_decimal(&rng, cell);
		char *point = strchr(cell, '.');

		if (point)
			*point = mark;
		vc_buf_printf(&text, "%s%s%s", i % WIDTH ? between : before, cell,
		              i % WIDTH == WIDTH - 1 ? after : "");
	}
	read_text(&data, text.text, VC_REGRESS);
	REQUIRE(data.n == ROWS && data.d == WIDTH - 1);
	for (size_t i = 0; i < (size_t)ROWS * WIDTH; i++) {
		const double *values = i % WIDTH < data.d ? data.x[i % WIDTH].values : data.y;

		draw_decimal(&again, cell);
		CHECK(same_bits(values[i / WIDTH], strtod(cell, NULL)));
	}
	const struct vc_source source = source_of(&text);

	CHECK(compare_stream(&data, &source) == AGREE);
	vc_data_free(&data);
	vc_buf_free(&text);
}

static void numbers_in_any_layout_are_those_of_strtod(void)
{
	check_decimals("", "\t", "\n", '.');
	check_decimals("", ", ", "\r\n", '.');
	check_decimals("  ", "   ", " \n", '.');
	check_decimals("", ";", "\n", ',');
	check_decimals("\"", "\",\"", "\"\r\n", '.');
	check_decimals("\"", "\",\"", "\"\n", ',');
}

/* Few spellings, each many times, so that the fast path knows them: it must read what the streaming
 * reader does, which splits every cell. */
static void recurring_cells_are_read_as_at_first(void)
{
	static const char *const levels[] = {"a",
	                                     "a ",
	                                     " a",
	                                     "\"a\"",
	                                     "b",
	                                     "",
	                                     "\"\"",
	                                     "\"a;b\"",
	                                     "\"a\"\"b\"",
	                                     "\"a\nb\"",
	                                     "é",
	                                     "e\u0301",
	                                     "fifteen letters",
	                                     "fifteen letterz",
	                                     "thirty-one bytes make one level",
	                                     "thirty-one bytes make one levee",
	                                     "thirty-two bytes make one level.",
	                                     "thirty-two bytes make one level!"};
	static const char *const numbers[] = {"0",
	                                      "0",
	                                      "0",
	                                      "0",
	                                      "0",
	                                      "0",
	                                      "1",
	                                      "00",
	                                      "-0",
	                                      "10",
	                                      "-7",
	                                      "0.5",
	                                      "5.",
	                                      ".5",
	                                      "-.5",
	                                      "999999999999999",
	                                      "-9999999999.999",
	                                      "1234567890123456",
	                                      "1e3",
	                                      "",
	                                      " 2",
	                                      "\"3\""};
	struct vc_rng rng = vc_rng_seed(1, "recurring");
	struct vc_buf text = {0};
	struct vc_data data;

	vc_buf_text(&text, "s;a;b;c;d;e;t;u;f;y\n");
	for (size_t row = 0; row < 4000; row++) {
		for (const char *type = "tnnnnnttn"; *type; type++)
			vc_buf_printf(&text, "%s;",
			              *type == 't'
			                      ? levels[vc_rng_below(&rng, VC_COUNT(levels))]
			                      : numbers[vc_rng_below(&rng, VC_COUNT(numbers))]);
		vc_buf_printf(&text, "%s%s", row % 3 ? "yes" : "no", row % 5 ? "\n" : ";\r\n");
	}
	const struct vc_source source = source_of(&text);

	read_text(&data, text.text, VC_CLASSIFY);
	REQUIRE(data.n == 4000 && data.d == 9 && data.x[0].levels->count == 12);
	CHECK(compare_stream(&data, &source) == AGREE);
	for (size_t row = 0; row < data.n; row++)
		CHECK(data.labels[row] == (row % 3 != 0));
	vc_data_free(&data);
	vc_buf_free(&text);
}

/* 40,000 rows of `early`, which is far past the sample, and as many of `late`. */
static void check_late_change(const char *early, const char *late, enum vc_type type, double last)
{
	struct vc_buf text = {0};
	struct vc_data data;

	vc_buf_text(&text, "x\ty\n");
	for (size_t row = 0; row < 80000; row++)
		vc_buf_printf(&text, "%s\ta\n%s", row < 40000 ? early : late,
		              row % 999 ? "" : "\n");
	const struct vc_source source = source_of(&text);

	read_text(&data, text.text, VC_CLASSIFY);
	REQUIRE(data.n == 80000 && data.x->type == type);
	CHECK((type == VC_TEXT ? data.x->codes[data.n - 1] : data.x->values[data.n - 1]) == last);
	CHECK(compare_stream(&data, &source) == AGREE);
	vc_data_free(&data);
	vc_buf_free(&text);
}

static void the_whole_column_decides_its_type(void)
{
	check_late_change("12", "word", VC_TEXT, 1);
	check_late_change("12", "1,5", VC_NUMBER, 1.5);
	check_late_change("", "2.5", VC_NUMBER, 2.5);
	check_late_change("None", "7", VC_NUMBER, 7);
	check_late_change("1970-01-02", "13/01/1970", VC_DATE, 12 * 86400);
}

static void spelled_numbers_have_the_bits_of_plain_ones(void)
{
	static const struct {
		const char *text;
		enum vc_decimal decimal;
		double value; /* NaN if it is no number */
	} cases[] = {
	        {"1,234.56", VC_DECIMAL_AUTO, 1234.56},   {"1.234,56", VC_DECIMAL_COMMA, 1234.56},
	        {"1 234,5", VC_DECIMAL_COMMA, 1234.5},    {"1\u202f234", VC_DECIMAL_AUTO, 1234},
	        {"1'234'567", VC_DECIMAL_AUTO, 1234567},  {"12,34,567", VC_DECIMAL_AUTO, 1234567},
	        {"12.3%", VC_DECIMAL_AUTO, 0.123},        {"7,1 %", VC_DECIMAL_COMMA, 0.071},
	        {"-$1,200.10", VC_DECIMAL_AUTO, -1200.1}, {"$-3", VC_DECIMAL_AUTO, -3},
	        {"($45.00)", VC_DECIMAL_AUTO, -45},       {"9,99\u00a0€", VC_DECIMAL_COMMA, 9.99},
	        {"\u22120.5", VC_DECIMAL_AUTO, -0.5},     {"2.45-", VC_DECIMAL_AUTO, -2.45},
	        {"1,5E-3", VC_DECIMAL_COMMA, 1.5e-3},     {"USD 5", VC_DECIMAL_AUTO, 5},
	        {"1,234", VC_DECIMAL_POINT, 1234},        {"1,234", VC_DECIMAL_COMMA, 1.234},
	        {"1,234", VC_DECIMAL_AUTO, NAN},          {"0,234", VC_DECIMAL_POINT, NAN},
	        {"1,23", VC_DECIMAL_POINT, NAN},          {"1.5", VC_DECIMAL_COMMA, NAN},
	        {"12 34", VC_DECIMAL_POINT, NAN},         {"1e", VC_DECIMAL_POINT, NAN},
	        {"$5%", VC_DECIMAL_POINT, NAN},           {"--5", VC_DECIMAL_POINT, NAN},
	        {"1e999", VC_DECIMAL_POINT, NAN},         {"0x10", VC_DECIMAL_POINT, NAN},
	};

	for (size_t i = 0; i < VC_COUNT(cases); i++) {
		double value;
		const bool read =
		        vc_read_number(&value, vc_span_of(cases[i].text), cases[i].decimal);

		if (!CHECK(same_bits(read ? value : NAN, cases[i].value)))
			printf("# %s\n", cases[i].text);
	}
}

static void dates_agree_with_the_c_library(void)
{
	static const struct {
		const char *format;
		enum vc_date_order order;
		long step; /* seconds that the format resolves */
	} forms[] = {
	        {"%Y-%m-%dT%H:%M:%SZ", VC_DATES_AUTO, 1},
	        {"%Y/%m/%d", VC_DATES_AUTO, 86400},
	        {"%d.%m.%Y %H:%M", VC_DATES_DMY, 60},
	        {"%m/%d/%Y %I:%M:%S %p", VC_DATES_MDY, 1},
	        {"%A, %B %d, %Y", VC_DATES_AUTO, 86400},
	        {"%d-%b-%Y", VC_DATES_MDY, 86400},
	        {"%a, %d %b %Y %H:%M:%S GMT", VC_DATES_AUTO, 1},
	};
	struct vc_rng rng = vc_rng_seed(1, "dates");
	struct vc_buf written = {0};

	for (size_t trial = 0; trial < 20000; trial++) {
		const size_t form = trial % VC_COUNT(forms);
		const time_t moment = (time_t)(4e9 * (2 * vc_rng_uniform(&rng) - 1)) /
		                      forms[form].step * forms[form].step;
		const double exact = (double)moment + (double)vc_rng_below(&rng, 1000) / 1000;
		struct tm parts;
		char text[80];
		double value;

		REQUIRE(strftime(text, sizeof text, forms[form].format, gmtime_r(&moment, &parts)));
		CHECK(vc_read_date(&value, vc_span_of(text), forms[form].order) &&
		      value == (double)moment);
		vc_buf_clear(&written);
		vc_write_date(&written, exact);
		CHECK(vc_read_date(&value, vc_span_of(written.text), VC_DATES_AUTO) &&
		      value == exact);
	}
	vc_buf_free(&written);
}

static void what_only_resembles_a_date_is_none(void)
{
	static const char *const cells[] = {"2023-02-29",  "1900-02-29", "2024-13-01", "1.2.10",
	                                    "10-20",       "May",        "25:00",      "1/2-2024",
	                                    "09:00-12:00", "555-1234",   "Jan-24"};
	double value;

	for (size_t i = 0; i < VC_COUNT(cells); i++)
		CHECK(!vc_date_orders(vc_span_of(cells[i])));
	CHECK(!vc_read_date(&value, vc_span_of("01/02/2024"), VC_DATES_AUTO));
	CHECK(!vc_read_date(&value, vc_span_of("24-01-15"), VC_DATES_AUTO));
	CHECK(vc_read_date(&value, vc_span_of("1970-01-01 02:00+01:30"), VC_DATES_AUTO) &&
	      value == 1800);
}

static void classes_are_ordered_and_keep_their_commonest_spelling(void)
{
	struct vc_data data;

	read_text(&data, "x,y\n1,10\n2,1.0\n3,+1\n4,9\n5,+1\n6,-1\n", VC_CLASSIFY);
	REQUIRE(vc_class_count(&data.target) == 4);
	CHECK(vc_span_is(data.target.classes->items[1], "+1") && data.labels[1] == 1);
	CHECK(data.labels[0] == 3 && data.labels[3] == 2 && data.labels[5] == 0 &&
	      data.target.positive == 3);
	CHECK(vc_class_find(&data.target, vc_span_of("1e0")) == 1);
	CHECK(vc_class_find(&data.target, vc_span_of("2")) == VC_NONE);
	vc_data_free(&data);
	read_text(&data, "x,y\n1,1\n2,1.0\n3,\n", VC_AS_WRITTEN);
	CHECK(vc_class_count(&data.target) == 2 && data.labels[2] == VC_MISSING);
	vc_data_free(&data);
}

static void picked_rows_gather_into_vectors(void)
{
	static const uint32_t which[] = {2, 1, 0, 2}, keys[] = {0, 1, 3, 0, 1, 2, 3};
	static const double values[] = {4, 3, 7, 2, 1, 5, 7};
	struct vc_data data, picked;
	struct vc_rows rows;
	struct vc_err err;

	read_text(&data,
	          "a[]\tu\tb[]\ty\n10:1,9:2\t1\t0\t5\n10:3,9:4\t2\tq:7\t6\n0\t3\tq:7,p:5\t7\n",
	          VC_REGRESS);
	REQUIRE(!vc_data_pick(&picked, &data, which, 4, &err));
	CHECK(picked.y[0] == 7 && picked.lines[1] == 3 && vc_feature_count(picked.x, 3) == 5);
	REQUIRE(!vc_rows_gather(&rows, picked.x, 3, 1, 3, &err));
	CHECK(rows.dense == 1 && rows.sparse == 4 && rows.x[0] == 2 && rows.x[2] == 3);
	REQUIRE(rows.starts[0] == 0 && rows.starts[1] == 3 && rows.starts[2] == 5 &&
	        rows.starts[3] == 7);
	for (size_t p = 0; p < 7; p++)
		CHECK(rows.keys[p] == keys[p] && rows.values[p] == values[p]);
	vc_rows_free(&rows);
	vc_data_free(&picked);
	vc_data_free(&data);
}

int main(void)
{
	RUN(written_cells_are_read_back);
	RUN(large_tables_read_alike_in_every_way);
	RUN(numbers_in_any_layout_are_those_of_strtod);
	RUN(recurring_cells_are_read_as_at_first);
	RUN(the_whole_column_decides_its_type);
	RUN(spelled_numbers_have_the_bits_of_plain_ones);
	RUN(dates_agree_with_the_c_library);
	RUN(what_only_resembles_a_date_is_none);
	RUN(classes_are_ordered_and_keep_their_commonest_spelling);
	RUN(picked_rows_gather_into_vectors);
	return finish();
}
