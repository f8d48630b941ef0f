/* Numbers as text: correctly rounded, and the same in every locale. */
#ifndef VC_BASE_NUMBER_H
#define VC_BASE_NUMBER_H
#include "base/text.h"

enum { VC_NUMBER_SIZE = 32, VC_PLAIN_SIZE = 352 };

/* Read the longest prefix of [text, end) of the form [+-]digits[.digits][e[+-]digits], where the
 * digits on one side of the point may be absent. Returns its end, or NULL if there is none.
 * Overflow gives an infinity. */
const char *vc_scan_number(double *out, const char *text, const char *end);

bool vc_parse_finite(double *out, struct vc_span text); /* the whole span, and finite */
bool vc_parse_number(double *out, struct vc_span text); /* also `inf` and `-inf` */
bool vc_parse_size(size_t *out, struct vc_span text);   /* digits only */

/* The shortest text that reads back as `value`; `NA` for NaN, `inf` and `-inf`. Each writes a
 * final NUL and returns the length. The plain form never uses an exponent. */
size_t vc_format_number(char out[VC_NUMBER_SIZE], double value);
size_t vc_format_plain(char out[VC_PLAIN_SIZE], double value);
size_t vc_format_size(char out[VC_NUMBER_SIZE], uint64_t value);

enum vc_rounding { VC_DOWN = -1, VC_NEAREST, VC_UP };

/* `value` rounded to 1 to 15 significant decimal digits. VC_UP never gives less than `value`,
 * and VC_DOWN never more. */
double vc_round_digits(double value, int digits, enum vc_rounding way);

/* A number t of few digits, near the middle, with low <= t < high. Needs low < high, both finite.
 */
double vc_number_between(double low, double high);
#endif
