#include "csv/cells.h"
#include "csv/input.h"
#include "parse/compose.h"
#include "parse/spelling.h"
#include <string.h>

enum quoting { BARE, DOUBLED, BACKSLASHED, BROKEN, UNCLOSED };

/* Where a cell's bytes are, and the separator or line end after them. */
struct cell_extent {
	const char *first, *last, *stop;
	enum quoting quoting;
};

static bool is_padding(char byte, char separator)
{
	return byte == ' ' || byte == '\r' || (byte == '\t' && separator != '\t');
}

static const char *skip_padding(const char *at, const char *end, char separator)
{
	while (at < end && is_padding(*at, separator))
		at++;
	return at;
}

static bool ends_cell(char byte, char separator)
{
	return byte == separator || byte == '\n' || (separator == ' ' && byte == '\t');
}

const char *vc_line_after(const char *text, const char *end)
{
	const char *feed = memchr(text, '\n', (size_t)(end - text));

	return feed ? feed + 1 : end;
}

/* Whether the quote at `quote` has only padding between it and the end of the cell. */
static bool closes(struct cell_extent *extent, const char *quote, const char *end, char separator)
{
	const char *after = skip_padding(quote + 1, end, separator);

	if (separator == ' ' && quote + 1 < end && ends_cell(quote[1], separator))
		after = quote + 1;
	if (after < end && !ends_cell(*after, separator))
		return false;
	extent->last = quote;
	extent->stop = after;
	return true;
}

/* A quote inside quotes is doubled; failing that it follows a backslash, as R writes it. */
static enum quoting find_closing(struct cell_extent *extent, const char *end, char separator)
{
	const char *quote = extent->first;

	while ((quote = memchr(quote, '"', (size_t)(end - quote))) && quote + 1 < end &&
	       quote[1] == '"')
		quote += 2;
	if (quote && closes(extent, quote, end, separator))
		return DOUBLED;
	const char *at = extent->first;

	while (at < end && *at != '\n' && (*at != '"' || at[-1] == '\\'))
		at++;
	if (at < end && *at == '"')
		return closes(extent, at, end, separator) ? BACKSLASHED : BARE;
	return quote ? BROKEN : UNCLOSED;
}

static struct cell_extent find_cell(const char *at, const char *end, char separator)
{
	struct cell_extent extent = {0};

	at = skip_padding(at, end, separator);
	if (at < end && *at == '"') {
		extent.first = at + 1;
		extent.quoting = find_closing(&extent, end, separator);
		if (extent.quoting == DOUBLED || extent.quoting == BACKSLASHED)
			return extent;
	}
	extent.first = at;
	while (at < end && !ends_cell(*at, separator))
		at++;
	extent.stop = at;
	while (at > extent.first && is_padding(at[-1], separator))
		at--;
	extent.last = at;
	return extent;
}

const char *vc_whole_rows(const char *text, const char *end, char separator)
{
	for (;;) {
		const char *quote = memchr(text, '"', (size_t)(end - text));
		const char *at = quote ? quote : end;

		while (at > text && at[-1] != '\n')
			at--;
		text = at;
		if (!quote)
			return text;
		do {
			const struct cell_extent extent = find_cell(at, end, separator);

			if (extent.quoting == UNCLOSED || extent.stop == end)
				return text;
			at = extent.stop + 1;
		} while (at[-1] != '\n');
		text = at;
	}
}

bool vc_is_formula(struct vc_span cell)
{
	size_t signs = 0;
	double value;

	while (cell.length && *cell.text == '\'')
		cell = (struct vc_span){cell.text + 1, cell.length - 1};
	if (!cell.length || !*cell.text || !strchr("=+-@\t\r\n", *cell.text))
		return false;
	while (signs < cell.length && strchr("=+-@/", cell.text[signs]))
		signs++;
	return signs < cell.length && !vc_read_number(&value, cell, VC_DECIMAL_POINT) &&
	       !vc_read_number(&value, cell, VC_DECIMAL_COMMA);
}

/* Backslashes pair up only before t, n or r; elsewhere they stand for themselves. */
static const char *copy_backslashes(char **out, const char *at, const char *end)
{
	const char *after = at;

	while (after < end && *after == '\\')
		after++;
	const size_t count = (size_t)(after - at);
	const bool escapes = after < end && vc_escaped_byte(*after);

	memset(*out, '\\', escapes ? count / 2 : count);
	*out += escapes ? count / 2 : count;
	if (escapes && count % 2)
		*(*out)++ = vc_escaped_byte(*after++);
	return after;
}

static size_t decode(char *start, struct cell_extent extent, bool escapes)
{
	char *out = start;

	for (const char *at = extent.first; at < extent.last;) {
		const int next = at + 1 < extent.last ? at[1] : 0;

		if ((*at == '"' && extent.quoting == DOUBLED) ||
		    (*at == '\\' && next == '"' && extent.quoting == BACKSLASHED)) {
			*out++ = at[1];
			at += 2;
		} else if (*at == '\\' && escapes && extent.quoting != BACKSLASHED) {
			at = copy_backslashes(&out, at, extent.last);
		} else {
			*out++ = *at++;
		}
	}
	return (size_t)(out - start);
}

static int clean_cell(struct vc_span *cell, struct vc_cursor *cursor, struct cell_extent extent,
                      struct vc_err *err)
{
	const bool escapes = cursor->separator == '\t';
	bool coded = false, high = false;

	*cell = (struct vc_span){extent.first, (size_t)(extent.last - extent.first)};
	const size_t line = cursor->line;

	for (const char *at = extent.first; at < extent.last; at++) {
		cursor->line += *at == '\n';
		coded |= (*at == '"' && cursor->quoted) || (*at == '\\' && escapes);
		high |= (signed char)*at <= 0; /* or NUL */
	}
	if (high && vc_check_text(*cell, cursor->file, line, err) < 0)
		return -1;
	if (coded || (high && vc_may_compose(*cell))) {
		char *copy;

		if (!VC_TAKE(cursor->arena, copy, cell->length))
			return vc_fail_memory(err);
		const size_t length = decode(copy, extent, escapes);

		*cell = (struct vc_span){copy, high ? vc_compose(copy, length) : length};
	}
	*cell = vc_span_trim(*cell);
	if (cursor->separator == ',' && cell->length && *cell->text == '\'' && vc_is_formula(*cell))
		*cell = (struct vc_span){cell->text + 1, cell->length - 1};
	return 0;
}

static void step_over(struct vc_cursor *cursor, const char *stop)
{
	cursor->row_ended = stop == cursor->end || *stop == '\n';
	cursor->line += cursor->row_ended;
	cursor->at = stop + (stop < cursor->end);
}

static int split_any(struct vc_span *cell, struct vc_cursor *cursor, struct vc_err *err)
{
	struct cell_extent extent = find_cell(cursor->at, cursor->end, cursor->separator);

	/* Tab-separated text is often written with no thought of quotes. */
	if ((extent.quoting == BROKEN || extent.quoting == UNCLOSED) && cursor->separator != '\t')
		return vc_fail(
		        err, VC_EDATA,
		        "%s:%zu: a quote opens a cell and is not closed; close it, and double "
		        "any quote inside",
		        cursor->file, cursor->line);
	cursor->quoted = extent.quoting == DOUBLED || extent.quoting == BACKSLASHED;
	if (clean_cell(cell, cursor, extent, err) < 0)
		return -1;
	if (cursor->separator == ' ') {
		const char *next = skip_padding(extent.stop, cursor->end, ' ');

		if (next == cursor->end || *next == '\n')
			extent.stop = next;
	}
	step_over(cursor, extent.stop);
	return 0;
}

/* The first separator, backslash, control byte or byte past ASCII; eight bytes at a time. */
static const char *skip_plain(const char *at, const char *end, char separator)
{
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
	const uint64_t ones = 0x0101010101010101U, separators = ones * (unsigned char)separator;

	for (; end - at >= 8; at += 8) {
		uint64_t word;

		memcpy(&word, at, 8);
		/* A borrow can mark a byte wrongly, but only after one that is marked rightly. */
		const uint64_t marks = (word | (word - ones * ' ') | ((word ^ separators) - ones) |
		                        ((word ^ ones * '\\') - ones)) &
		                       ones * 0x80;

		if (marks)
			return at + __builtin_ctzll(marks) / 8;
	}
#endif
	while (at < end && *at != separator && *at != '\\' && (signed char)*at >= ' ')
		at++;
	return at;
}

int vc_split_cell(struct vc_span *cell, struct vc_cursor *cursor, struct vc_err *err)
{
	const char *first = cursor->at, *end = cursor->end;

	while (first < end && *first == ' ')
		first++;
	if (first == end || *first == '"' || *first == '\'' || cursor->separator == ' ')
		return split_any(cell, cursor, err);
	const char *last = skip_plain(first, end, cursor->separator);
	const char *stop = last + (last < end && *last == '\r');

	if (stop == end || (*stop != cursor->separator && *stop != '\n'))
		return split_any(cell, cursor, err);
	while (last > first && last[-1] == ' ')
		last--;
	*cell = (struct vc_span){first, (size_t)(last - first)};
	cursor->quoted = false;
	step_over(cursor, stop);
	return 0;
}

/* A bit for each of 64 bytes that is the separator, a quote, a backslash, a control or past ASCII.
 */
static uint64_t mark_bytes(const char *text, char separator)
{
	const uint64_t ones = 0x0101010101010101U, lows = ones * 0x7f;
	uint64_t marks = 0;

	for (unsigned i = 0; i < 64; i += 8) {
		uint64_t word;

		memcpy(&word, text + i, 8);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
		word = __builtin_bswap64(word);
#endif
		const uint64_t low = word & lows;
		const uint64_t plain = ~word & (low + ones * 0x60) & ((low ^ ones * '"') + lows) &
		                       ((low ^ ones * '\\') + lows) &
		                       ((low ^ ones * (unsigned char)separator) + lows);

		marks |= (~plain & ones * 0x80) * 0x2040810204081U >> 56 << i;
	}
	return marks;
}

bool vc_split_plain_row(struct vc_span *cells, size_t count, struct vc_cursor *cursor)
{
	const char *first = cursor->at, separator = cursor->separator;

	for (const char *block = first; separator != ' ' && cursor->end - block > 64; block += 64) {
		for (uint64_t marks = mark_bytes(block, separator); marks; marks &= marks - 1) {
			const char *last = block + __builtin_ctzll(marks);

			if (*first == ' ' || *first == '\'' || (last > first && last[-1] == ' '))
				return false;
			*cells++ = (struct vc_span){first, (size_t)(last - first)};
			first = last + 1;
			if (--count && *last == separator)
				continue;
			last += *last == '\r';
			if (count || *last != '\n')
				return false;
			step_over(cursor, last);
			return true;
		}
	}
	return false;
}
