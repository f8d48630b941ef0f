/* Cutting text into rows and cells: separators, quotes, escapes and spaces. */
#ifndef VC_CSV_CELLS_H
#define VC_CSV_CELLS_H
#include "base/mem.h"
#include "base/text.h"

/* A place in text that ends where a row ends. */
struct vc_cursor {
	const char *at, *end;
	char separator; /* a space stands for any run of spaces and tabs */
	const char *file;
	size_t line;
	struct vc_arena *arena; /* for cells that differ from their bytes */
	bool row_ended, quoted; /* said of the last cell taken */
};

/* Take one cell, unquoted, unescaped, trimmed and in composed UTF-8, and step over what ends it. */
int vc_split_cell(struct vc_span *cell, struct vc_cursor *cursor, struct vc_err *err);

/* The fast path: take a whole row of `count` cells if each is just its bytes, in ASCII. If not,
 * false, and the cursor stays. */
bool vc_split_plain_row(struct vc_span *cells, size_t count, struct vc_cursor *cursor);

/* The end of the last row that is whole in [text, end); `text` if there is none. */
const char *vc_whole_rows(const char *text, const char *end, char separator);

/* Just after the next line feed, or `end`. */
const char *vc_line_after(const char *text, const char *end);

/* Whether a spreadsheet could run `cell`, but for any apostrophes before it, as a formula. In CSV
 * such a cell is written with one more apostrophe, and read with one less. */
bool vc_is_formula(struct vc_span cell);

/* After an odd run of backslashes in tab-separated text, the byte that `letter` stands for; or 0.
 */
static inline char vc_escaped_byte(char letter)
{
	return (char)(letter == 't' ? '\t' : letter == 'n' ? '\n' : letter == 'r' ? '\r' : 0);
}
#endif
