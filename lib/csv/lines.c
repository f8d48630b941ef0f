#include "csv/lines.h"
#include "csv/cells.h"
#include "parse/spelling.h"
#include <string.h>

struct vc_span vc_without_line_end(struct vc_span line)
{
	while (line.length &&
	       (line.text[line.length - 1] == '\n' || line.text[line.length - 1] == '\r'))
		line.length--;
	return line;
}

int vc_check_error_line(struct vc_span line, const char *file, size_t number, struct vc_err *err)
{
	if (!line.length || *line.text != '#' ||
	    !vc_span_is(vc_without_line_end(line), VC_ERROR_LINE))
		return 0;
	return vc_fail(err, VC_EDATA,
	               "%s:%zu: the program that wrote this input failed; see its message", file,
	               number);
}

bool vc_is_remark(struct vc_span text)
{
	return text.length && *text.text == '#' &&
	       (text.length == 1 || strchr(" #\r\n", text.text[1]));
}

static bool take_text(struct vc_span *line, const char *text)
{
	const size_t length = strlen(text);

	if (line->length < length || memcmp(line->text, text, length) != 0)
		return false;
	*line = (struct vc_span){line->text + length, line->length - length};
	return true;
}

static bool is_border(struct vc_span line)
{
	for (size_t i = 0; i < line.length; i++)
		if (line.text[i] != '+' && line.text[i] != '-')
			return false;
	return line.length >= 5;
}

bool vc_is_trimming(const char *at, const char *end)
{
	const char *digits = at + (at < end && *at == '('), *after = digits;

	while (after < end && vc_is_digit(*after))
		after++;
	if (end - after < 4 || memcmp(after, after == at ? "+-" : " r", 2) != 0)
		return false;
	struct vc_span rest = vc_without_line_end(
	        (struct vc_span){after, (size_t)(vc_line_after(after, end) - after)});

	if (after == at)
		return is_border(rest);
	if (after == digits ||
	    !(take_text(&rest, " rows") || take_text(&rest, " row(s)") || take_text(&rest, " row")))
		return false;
	if (digits > at)
		return vc_span_is(rest, ")") || vc_span_is(rest, " affected)");
	return vc_span_is(rest, " selected.") ||
	       (take_text(&rest, " in set (") && rest.length && rest.text[rest.length - 1] == ')');
}

bool vc_is_empty_row(const char *at, const char *end, char separator)
{
	for (; at < end && *at != '\n'; at++) {
		if (*at == '"' && end - at > 1 && at[1] == '"' && (end - at == 2 || at[2] != '"'))
			at++;
		else if (*at != separator && *at != ' ' && *at != '\t' && *at != '\r' &&
		         *at != VC_SIEVED)
			return false;
	}
	return true;
}

static bool has_paired_quotes(struct vc_span line)
{
	bool paired = true;

	for (size_t i = 0; i < line.length; i++)
		paired ^= line.text[i] == '"';
	return paired;
}

bool vc_is_line(const char *at, const char *end, struct vc_span line, char separator)
{
	const char *wanted = line.text, *const last = wanted + line.length;

	bool open = false; /* a quote: the line is then the first of a longer row */

	/* Every row is asked, and most differ at once. */
	if (at < end && wanted < last && *at != *wanted && *at != separator &&
	    (signed char)*at > '"' && (signed char)*wanted > '"')
		return false;
	for (at = vc_after_order_mark(at, end);;) {
		if (at < end && wanted < last && *at == *wanted)
			open ^= *at++ == '"', wanted++;
		else if (separator && at < end && (*at == '"' || *at == ' '))
			open ^= *at++ == '"';
		else if (separator && wanted < last && (*wanted == '"' || *wanted == ' '))
			wanted++;
		else
			return (!open || !has_paired_quotes(line)) &&
			       (wanted == last ||
			        (separator && vc_is_empty_row(wanted, last, separator))) &&
			       vc_is_empty_row(at, end, separator);
	}
}

enum vc_kind vc_cell_kind(struct vc_span cell)
{
	const struct vc_names no_markers = {0};
	struct vc_tally ignored = {0};

	return vc_tally_add(&ignored, cell, 1, &no_markers);
}
