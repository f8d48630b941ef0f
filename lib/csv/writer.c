#include "csv/writer.h"
#include "base/number.h"
#include "csv/cells.h"
#include "parse/date.h"
#include <errno.h>
#include <math.h>
#include <string.h>

static char escape_letter(char byte)
{
	return (char)(byte == '\t' ? 't' : byte == '\n' ? 'n' : byte == '\r' ? 'r' : 0);
}

/* Backslashes are doubled only where the reader would pair them. */
static void write_escaped(struct vc_buf *out, struct vc_span cell, bool quoted)
{
	size_t run = 0;

	if (quoted)
		vc_buf_char(out, '"');
	for (size_t i = 0; i < cell.length; i++) {
		const char byte = cell.text[i], letter = escape_letter(byte);

		if (letter || vc_escaped_byte(byte))
			for (run += letter != 0; run; run--)
				vc_buf_char(out, '\\');
		if (quoted && byte == '"')
			vc_buf_char(out, '"');
		vc_buf_char(out, (char)(letter ? letter : byte));
		run = byte == '\\' ? run + 1 : 0;
	}
	if (quoted)
		vc_buf_char(out, '"');
}

/* Whether the reader would take the cell's first bytes for syntax. */
static bool needs_quotes(struct vc_span cell)
{
	if (!cell.length)
		return false;
	if (*cell.text == '#')
		return vc_span_is(cell, VC_ERROR_LINE);
	return *cell.text == '"' || *cell.text == '\x1a' ||
	       (cell.length >= 3 && *cell.text == '\xef' && !memcmp(cell.text, "\xef\xbb\xbf", 3));
}

static bool needs_escape(char byte)
{
	return (unsigned char)byte <= '\r' || byte == '\\';
}

void vc_write_cell(struct vc_buf *out, struct vc_span cell)
{
	const bool quoted = needs_quotes(cell);
	bool plain = !quoted;

	for (size_t i = 0; i < cell.length; i++)
		plain &= !needs_escape(cell.text[i]);
	if (plain)
		vc_buf_add(out, cell.text, cell.length);
	else
		write_escaped(out, cell, quoted);
}

void vc_write_quoted(struct vc_buf *out, struct vc_span cell)
{
	write_escaped(out, cell, true);
}

/* Cells that lie one byte apart, as in the line that they were read from, take one copy if none
 * needs escapes. */
static bool write_as_line(struct vc_buf *out, const struct vc_span *cells, size_t count)
{
	const size_t start = out->length;
	unsigned escapes = 0;

	for (size_t j = 0; j + 1 < count; j++)
		if ((uintptr_t)cells[j + 1].text - (uintptr_t)cells[j].text !=
		            cells[j].length + 1 ||
		    needs_quotes(cells[j]))
			return false;
	if (count < 2 || needs_quotes(cells[count - 1]))
		return false;
	const char *const line = cells->text;
	const size_t length = (size_t)(cells[count - 1].text - line) + cells[count - 1].length;

	for (size_t i = 0; i < length; i++)
		escapes += needs_escape(line[i]);
	for (size_t j = 1; j < count; j++)
		escapes -= needs_escape(cells[j].text[-1]);
	if (escapes)
		return false;
	vc_buf_add(out, line, length);
	for (size_t j = 1; !out->failed && j < count; j++)
		out->text[start + (size_t)(cells[j].text - line) - 1] = '\t';
	return true;
}

void vc_write_cells(struct vc_buf *out, const struct vc_span *cells, size_t count)
{
	if (write_as_line(out, cells, count))
		return;
	for (size_t j = 0; j < count; j++) {
		if (j)
			vc_buf_char(out, '\t');
		vc_write_cell(out, cells[j]);
	}
}

static bool could_pass_for_data(const struct vc_span *names, size_t count)
{
	for (size_t j = 0; j < count; j++) {
		const enum vc_kind kind = vc_cell_kind(names[j]);

		if (kind == VC_IS_NUMBER || kind == VC_IS_DATE)
			return true;
	}
	return count && vc_is_remark(names[0]);
}

void vc_write_header(struct vc_buf *out, const struct vc_span *names, size_t count)
{
	const bool quoted = could_pass_for_data(names, count);

	for (size_t j = 0; j < count; j++) {
		if (j)
			vc_buf_char(out, '\t');
		write_escaped(out, names[j], quoted || needs_quotes(names[j]));
	}
}

static void write_csv_cell(struct vc_buf *out, struct vc_span cell, bool quoted)
{
	const bool formula = vc_is_formula(cell);
	quoted = quoted || needs_quotes(cell) || vc_is_remark(cell);

	/* Other separators are quoted too, since a spreadsheet may split at any of them. */
	for (size_t i = 0; !quoted && i < cell.length; i++)
		quoted = (unsigned char)cell.text[i] < ' ' || strchr(",;|\"", cell.text[i]);
	if (quoted)
		vc_buf_char(out, '"');
	if (formula)
		vc_buf_char(out, '\'');
	for (size_t i = 0; i < cell.length; i++) {
		if (cell.text[i] == '"')
			vc_buf_char(out, '"');
		vc_buf_char(out, cell.text[i]);
	}
	if (quoted)
		vc_buf_char(out, '"');
}

/* Whether the cell could be cut into rows of `count` cells, as one between stray quotes can. */
static bool resembles_rows(struct vc_span cell, size_t count)
{
	size_t commas = 0, feeds = 0;

	for (size_t i = 0; i < cell.length; i++) {
		commas += cell.text[i] == ',';
		feeds += cell.text[i] == '\n';
	}
	return feeds && commas == feeds * (count - 1);
}

void vc_write_csv(struct vc_buf *out, const struct vc_span *cells, size_t count, bool header)
{
	const bool quoted = header && could_pass_for_data(cells, count);

	for (size_t j = 0; j < count; j++) {
		/* A quoted neighbour shows that the quotes of such a cell are no strays. */
		const bool vouches = (j && resembles_rows(cells[j - 1], count)) ||
		                     (j + 2 == count && resembles_rows(cells[j + 1], count));

		if (j)
			vc_buf_char(out, ',');
		write_csv_cell(out, cells[j],
		               quoted || vouches || (count == 1 && vc_is_formula(*cells)));
	}
}

/* The fewest digits, up to nine, that give `seconds` back when they are added to `whole`. */
static void write_fraction(struct vc_buf *out, double seconds, double whole)
{
	double scale = 10;
	int digits = 1;

	for (; digits < 9 && whole + round((seconds - whole) * scale) / scale != seconds; digits++)
		scale *= 10;
	vc_buf_printf(out, ".%0*ld", digits,
	              (long)fmin(round((seconds - whole) * scale), scale - 1));
}

void vc_write_date(struct vc_buf *out, double seconds)
{
	const double year_0 = -62167219200.0, year_10000 = 253402300800.0, whole = floor(seconds);

	if (!(seconds >= year_0 && seconds < year_10000)) {
		vc_buf_number(out, seconds);
		return;
	}
	const double days = floor(whole / 86400);
	const int time = (int)(whole - 86400 * days);
	const struct vc_day day = vc_day_at((long)days);
	const bool midnight = !time && seconds == whole;

	if (days != 0 || midnight)
		vc_buf_printf(out, "%04d-%02d-%02d%s", day.year, day.month, day.day,
		              midnight ? "" : "T");
	if (!midnight)
		vc_buf_printf(out, "%02d:%02d:%02d", time / 3600, time / 60 % 60, time % 60);
	if (seconds != whole)
		write_fraction(out, seconds, whole);
}

int vc_write_flush(FILE *stream, struct vc_buf *text, struct vc_err *err)
{
	if (vc_buf_check(text, err) < 0)
		return -1;
	if (text->length && fwrite(text->text, 1, text->length, stream) != text->length)
		return vc_fail(err, VC_ESYSTEM, "cannot write the output: %s", strerror(errno));
	vc_buf_clear(text);
	return 0;
}
