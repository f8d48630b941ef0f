/* How people spell numbers and missing values, and text that differs only in letter case. */
#ifndef VC_PARSE_SPELLING_H
#define VC_PARSE_SPELLING_H
#include "base/list.h"

enum vc_decimal { VC_DECIMAL_AUTO, VC_DECIMAL_POINT, VC_DECIMAL_COMMA };

/* `text` without the spaces around it, the no-break space among them. */
struct vc_span vc_span_trim(struct vc_span text);

/* Empty, or one of `na`: missing in every column. */
bool vc_is_blank(struct vc_span cell, const struct vc_names *na);

/* NA, ? or NaN: missing too, except in text that leaves its missing cells empty. */
bool vc_is_missing_word(struct vc_span cell);

/* Either of those. */
bool vc_is_missing(struct vc_span cell, const struct vc_names *na);

/* N/A, null, None and the like: missing among numbers or dates, but a level among text. */
bool vc_is_placeholder(struct vc_span cell);

/* inf, Infinity, or a number too large for a double. */
bool vc_is_infinity(struct vc_span cell);

/* A finite number, perhaps with grouped digits, a currency sign, % or parentheses. With the
 * decimal mark undecided it is the point, but a cell like 1,234 is refused. */
bool vc_read_number(double *out, struct vc_span cell, enum vc_decimal decimal);

/* Three or more digits, of which the first is 0. */
bool vc_is_zero_led(struct vc_span cell);

/* A whole number and a minus: a ledger's -2, or the grade 2-. */
bool vc_has_open_minus(struct vc_span cell);

/* The currency sign in a cell that is a number, with $ for USD and so on; or NULL. */
const char *vc_currency_of(struct vc_span number);

/* A cell like 1,234, whose comma could mark thousands or decimals. */
bool vc_has_open_comma(struct vc_span cell);

/* The value by which labels such as 1, +1 and 1.0 are one class. False for other text, and for
 * numbers so large that two whole ones could round together. */
bool vc_class_number(double *out, struct vc_span label);

/* Append `text` with its capitals made small and its full-width forms plain, alike in every
 * locale. */
void vc_fold_case(struct vc_buf *out, struct vc_span text);

/* Whether `text` is `word`, which is in small ASCII letters, in any case. */
bool vc_is_word(struct vc_span text, const char *word);

static inline bool vc_is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static inline bool vc_is_letter(char byte)
{
	return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}
#endif
