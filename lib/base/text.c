#include "base/text.h"
#include "base/mem.h"
#include "base/rng.h"
#include <string.h>

static const char hex_digits[] = "0123456789ABCDEF";

struct vc_span vc_span_of(const char *text)
{
	return (struct vc_span){text, strlen(text)};
}

bool vc_span_is(struct vc_span span, const char *text)
{
	if (span.length && *span.text != *text) /* most searches of a list end here */
		return false;
	return vc_span_compare(span, vc_span_of(text)) == 0;
}

int vc_span_compare(struct vc_span a, struct vc_span b)
{
	const size_t shared = vc_min_size(a.length, b.length);
	const int order = shared > 0 ? memcmp(a.text, b.text, shared) : 0;

	return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

bool vc_span_next(struct vc_span *piece, struct vc_span *rest, char separator)
{
	if (!rest->text)
		return false;
	const char *const stop = memchr(rest->text, separator, rest->length);

	*piece = (struct vc_span){rest->text, stop ? (size_t)(stop - rest->text) : rest->length};
	*rest = stop ? (struct vc_span){stop + 1, rest->length - piece->length - 1}
	             : (struct vc_span){0};
	return true;
}

void vc_percent_encode(struct vc_buf *out, struct vc_span text)
{
	for (size_t i = 0; i < text.length; i++) {
		const unsigned char byte = (unsigned char)text.text[i];

		if (byte <= ' ' || byte == 0x7f || strchr("%,()=:", byte))
			vc_buf_add(out, (char[]){'%', hex_digits[byte >> 4], hex_digits[byte & 15]},
			           3);
		else
			vc_buf_char(out, text.text[i]);
	}
}

static int hex_value(char digit)
{
	if (digit >= '0' && digit <= '9')
		return digit - '0';
	return (digit | 0x20) >= 'a' && (digit | 0x20) <= 'f' ? (digit | 0x20) - 'a' + 10 : -1;
}

bool vc_percent_decode(struct vc_buf *out, struct vc_span text)
{
	vc_buf_add(out, "", 0);
	for (size_t i = 0; i < text.length; i++) {
		char byte = text.text[i];

		if (byte == '%') {
			if (text.length - i < 3)
				return false;
			const int high = hex_value(text.text[i + 1]),
			          low = hex_value(text.text[i + 2]);

			if (high < 0 || low < 0)
				return false;
			byte = (char)(high * 16 + low);
			i += 2;
		}
		if (byte == '\0')
			return false;
		vc_buf_char(out, byte);
	}
	return true;
}

size_t vc_utf8_decode(uint32_t *character, struct vc_span text)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};

	if (text.length == 0)
		return 0;
	const unsigned char first = (unsigned char)text.text[0];
	const size_t length = first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
	uint32_t value = length == 1 ? first : first & (0x7fU >> length);

	if (length > text.length || (first & 0xc0) == 0x80 || first > 0xf4)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((text.text[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | ((uint32_t)text.text[i] & 0x3f);
	}
	if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
		return 0;
	*character = value;
	return length;
}

static bool steers_terminal(uint32_t c)
{
	return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069);
}

/* Take one character, or one byte that needs an escape, from `rest`; return its safe form's length.
 */
static size_t escape_next(char out[4], struct vc_span *rest)
{
	const unsigned char byte = (unsigned char)rest->text[0];
	uint32_t character = 0;
	size_t taken = vc_utf8_decode(&character, *rest), length = taken;

	if (taken > 0 && !steers_terminal(character)) {
		memcpy(out, rest->text, taken);
	} else {
		out[0] = '\\';
		out[1] = (char)(byte == '\t' ? 't' : byte == '\n' ? 'n' : 'x');
		out[2] = hex_digits[byte >> 4];
		out[3] = hex_digits[byte & 15];
		length = out[1] == 'x' ? 4 : 2;
		taken = 1;
	}
	*rest = (struct vc_span){rest->text + taken, rest->length - taken};
	return length;
}

void vc_escape_terminal(struct vc_buf *out, struct vc_span text)
{
	char piece[4];

	while (text.length > 0)
		vc_buf_add(out, piece, escape_next(piece, &text));
}

void vc_escape_message(char *out, size_t size, struct vc_span text)
{
	size_t length = 0;

	while (text.length > 0 && length + 4 < size)
		length += escape_next(out + length, &text);
	out[length] = '\0';
}

static size_t character_width(uint32_t c)
{
	static const struct {
		uint32_t first, last;
		size_t width;
	} ranges[] = {
	        {0x300, 0x36f, 0},     {0x1100, 0x115f, 2},   {0x1ab0, 0x1aff, 0},
	        {0x200b, 0x200f, 0},   {0x20d0, 0x20ff, 0},   {0x2e80, 0xa4cf, 2},
	        {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2},   {0xfe00, 0xfe0f, 0},
	        {0xfe30, 0xfe6f, 2},   {0xff00, 0xff60, 2},   {0xffe0, 0xffe6, 2},
	        {0x1f300, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
	};

	for (size_t i = 0; i < VC_COUNT(ranges) && ranges[i].first <= c; i++)
		if (c <= ranges[i].last)
			return ranges[i].width;
	return 1;
}

size_t vc_text_width(struct vc_span text)
{
	size_t width = 0;

	for (size_t i = 0; i < text.length;) {
		uint32_t character = '?';

		i += vc_max_size(vc_utf8_decode(&character,
		                                (struct vc_span){text.text + i, text.length - i}),
		                 1);
		width += character_width(character);
	}
	return width;
}

static uint64_t load(const char *bytes, size_t count)
{
	uint64_t word = 0;

	memcpy(&word, bytes, count);
	return word;
}

uint64_t vc_hash(struct vc_span text)
{
	const char *const p = text.text;
	const size_t n = text.length;
	uint64_t hash = n * 0x9e3779b97f4a7c15U;

	/* Loads that overlap cover any length without a loop over bytes. */
	if (n >= 8) {
		for (size_t i = 0; i + 8 < n; i += 8)
			hash = vc_mix(hash ^ load(p + i, 8));
		hash ^= load(p + n - 8, 8);
	} else if (n >= 4) {
		hash ^= load(p, 4) << 32 | load(p + n - 4, 4);
	} else if (n > 0) {
		hash ^= load(p, 1) << 16 | load(p + n / 2, 1) << 8 | load(p + n - 1, 1);
	}
	return vc_mix(hash);
}

/* FNV-1a. */
uint64_t vc_digest(uint64_t state, struct vc_span text)
{
	for (size_t i = 0; i < text.length; i++)
		state = (state ^ (unsigned char)text.text[i]) * UINT64_C(0x100000001b3);
	return vc_mix(state + 1);
}
