/* Decimal text as exact numbers. */
#ifndef VC_NUMERIC_EXACT_DECIMAL_H
#define VC_NUMERIC_EXACT_DECIMAL_H
#include "base/text.h"
#include "numeric/big.h"

/* Read text that vc_parse_finite accepts as digits times 10^result, where the digits do not end
 * in a zero. A power with more than six digits is cut short. */
long vc_read_decimal(struct vc_exact *exact, struct vc_big *digits, struct vc_span text);

/* Write value / 10^places to `text`, and return the nearest double. */
double vc_write_decimal(struct vc_exact *exact, struct vc_buf *text, const struct vc_big *value,
                        size_t places);
#endif
