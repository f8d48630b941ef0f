/* Where a table comes from, and the options that say how to read it. */
#ifndef VC_CSV_SOURCE_H
#define VC_CSV_SOURCE_H
#include "base/list.h"

enum {
	VC_SAMPLE_SIZE = 64 << 10, /* bytes from which a file's layout is found */
	VC_LINE_MAX = 64 << 20,    /* bytes in one row */
	VC_COLUMNS_MAX = 2000000
};

/* {0} is standard input in UTF-8, with its layout and types found from its text. */
struct vc_source {
	const char *const *files; /* "-" is standard input */
	size_t file_count;
	const char *memory; /* if not NULL, these `memory_size` bytes are the only file */
	size_t memory_size;
	const char *memory_name; /* for messages; NULL gives "memory" */

	const char *encoding; /* a name that iconv(3) knows */
	size_t skip;          /* lines to pass over at the top of each file */
	const char *delimiter;
	bool header, no_header;
	bool every_row; /* for prediction: a line that could be a row is never taken for totals */
	/* The caller is a program of ours: it handles the SIGBUS that comes if a mapped file
	 * shrinks, and its heap may be tuned. */
	bool owns_process;

	const char *label;                        /* -y */
	struct vc_names inputs, ignore, text, na; /* -x, --ignore, --text, --na */
	const char *group, *weight, *time;        /* the columns that have these roles */
	bool independent, merge_case;
	int dates;   /* enum vc_date_order */
	int decimal; /* enum vc_decimal */

	/* For messages: how to ask for classes in regression, and the reverse. */
	const char *other_task;
	/* Fill data.cells for all inputs, or for the sparse ones. */
	bool keep_text, keep_sparse_text;
};

static inline size_t vc_source_count(const struct vc_source *source)
{
	return source->memory || !source->file_count ? 1 : source->file_count;
}
#endif
