/* The LIST of the command line: numbers and ranges, or names. */
#ifndef VC_BASE_LIST_H
#define VC_BASE_LIST_H
#include "base/mem.h"
#include "base/text.h"

enum { VC_LIST_MAX = 1000000 }; /* items in one LIST */
enum { VC_GRID_MAX = 100000 };  /* settings in one grid of a fitter */

struct vc_numbers {
	const double *items;
	size_t count;
};

/* Items are as typed; they are not percent-decoded. */
struct vc_names {
	const char *const *items;
	size_t count;
};

/* Append the items of `text` to `list`, whose memory comes from `arena`. Failure is VC_EUSAGE.
 * Numbers: `1,2,5`, `1..10`, `10..100:10`, `2^-5..2^15:x4`, `inf`; `max` is read as inf.
 * Names are split at the commas that stand outside parentheses. */
int vc_parse_numbers(struct vc_numbers *list, const char *text, struct vc_arena *arena,
                     struct vc_err *err);
int vc_parse_names(struct vc_names *list, const char *text, struct vc_arena *arena,
                   struct vc_err *err);
#endif
