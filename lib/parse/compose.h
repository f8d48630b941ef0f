/* One spelling for text that looks the same. The text must be well-formed UTF-8. */
#ifndef VC_PARSE_COMPOSE_H
#define VC_PARSE_COMPOSE_H
#include "base/text.h"

/* Write `character` as UTF-8 and return its length, at most 4. */
size_t vc_utf8_encode(char *out, uint32_t character);

/* False if vc_compose would leave the text as it is. */
bool vc_may_compose(struct vc_span text);

/* In place, make no-break spaces plain, drop invisible marks, and join separate accents, kana marks
 * and Hangul letters to the character before them. Returns the new length, which is never greater.
 */
size_t vc_compose(char *text, size_t length);
#endif
