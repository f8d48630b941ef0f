/* The sieve, for a caller that holds only the rows. */
#ifndef VC_CSV_FOOTER_H
#define VC_CSV_FOOTER_H
#include "csv/sieve.h"

static inline int vc_cut_footer(struct vc_span *rows, const struct vc_layout *layout,
                                const char *file, const struct vc_run *run, struct vc_err *err)
{
	struct vc_sieve sieve = {
	        .layout = layout, .file = file, .run = run, .line = layout->body_line};
	const int status =
	        vc_sieve_rows(&sieve, (char *)(uintptr_t)rows->text, &rows->length, true, err);

	vc_sieve_free(&sieve);
	return status;
}
#endif
