/* Some rows of one file, as text. */
#ifndef VC_CSV_BATCH_H
#define VC_CSV_BATCH_H
#include "base/text.h"

/* Cells are unquoted, unescaped, trimmed and in UTF-8. They last until the next batch. */
struct vc_batch {
	size_t n, width;
	const struct vc_span *cells; /* row i, column j at i * width + j */
	const size_t *lines;
	const char *file;
};
#endif
