/* Pieces of text, and the escapes that keep users' text from being taken for syntax. */
#ifndef VC_BASE_TEXT_H
#define VC_BASE_TEXT_H
#include "base/buf.h"
#include <stdbool.h>
#include <stdint.h>

/* Borrowed bytes, with no NUL promised after them. */
struct vc_span {
	const char *text;
	size_t length;
};

/* The two arguments that "%.*s" needs to quote a span in a message, cut to a readable length. */
#define VC_QUOTE(span) (int)((span).length < 80 ? (span).length : 80), (span).text

struct vc_span vc_span_of(const char *text);
bool vc_span_is(struct vc_span span, const char *text);
int vc_span_compare(struct vc_span a, struct vc_span b); /* by unsigned bytes */

/* Take from `rest` the piece before the next `separator`. False once the last piece is taken.
 * Empty text is one empty piece. */
bool vc_span_next(struct vc_span *piece, struct vc_span *rest, char separator);

/* Write white space, control bytes and `%,()=:` as %XX. */
void vc_percent_encode(struct vc_buf *out, struct vc_span text);

/* False if a % lacks its two hexadecimal digits, or spells a NUL. */
bool vc_percent_decode(struct vc_buf *out, struct vc_span text);

/* The length of the well-formed UTF-8 character that begins `text`, or 0 if there is none. */
size_t vc_utf8_decode(uint32_t *character, struct vc_span text);

/* For a terminal: controls, direction overrides and broken UTF-8 become \t, \n or \xNN. */
void vc_escape_terminal(struct vc_buf *out, struct vc_span text);

/* The same into a fixed array, cut to fit, for messages that must not allocate. */
void vc_escape_message(char *out, size_t size, struct vc_span text);

/* Terminal columns that escaped text takes: two for wide characters, none for combining marks. */
size_t vc_text_width(struct vc_span text);

uint64_t vc_hash(struct vc_span text); /* for hash tables; never stored */

/* `state` with `text` folded in. Slower than vc_hash, but the same on every machine. */
uint64_t vc_digest(uint64_t state, struct vc_span text);
#endif
