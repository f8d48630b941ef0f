/* What reports put among and under their rows: totals, footnotes, and the titles of further tables.
 * The sieve overwrites such lines with VC_SIEVED, so that readers pass over them as empty rows. */
#ifndef VC_CSV_ROWS_SIEVE_H
#define VC_CSV_ROWS_SIEVE_H
#include "csv/rows/summary_row.h"

/* Lines of one sort: how many, and the first. */
struct vc_line_count {
	size_t count, line;
	char text[81];
};

/* A start of the rows in which no line needs sieving: its length, and its line feeds. */
struct vc_clear_text {
	size_t bytes, lines;
};

/* A quick look at one line of a text that stops at `end`. */
bool vc_needs_sieving(struct vc_span line, const char *end, const struct vc_layout *layout);

/* For one file. Set the first five members, and leave the others 0. */
struct vc_sieve {
	const struct vc_layout *layout;
	const char *file;
	const struct vc_run *run;
	bool every_row;
	size_t line; /* on which the next text begins */

	struct vc_clear_text clear;  /* only where there is one text */
	struct vc_field_total *sums; /* of each field, over the rows so far */
	size_t summed_rows;
	size_t misses; /* rows that began as totals do, and were none */
	bool has_totals;
	size_t doubtful_line; /* the first of those misses that could yet be totals, or 0 */
	bool doubtful_adds_up;
	struct vc_line_count skipped;
};

/* Sieve `*length` bytes of whole rows. If more text follows, `*length` is first shortened by the
 * lines whose meaning depends on it. The `last` text holds several rows, if the table does;
 * after it the notes are given. */
int vc_sieve_rows(struct vc_sieve *sieve, char *text, size_t *length, bool last,
                  struct vc_err *err);

void vc_sieve_free(struct vc_sieve *sieve);

/* Sieve the rows of an input that has been read to its end. */
int vc_sieve_all(const struct vc_input *input, const struct vc_layout *layout,
                 struct vc_clear_text clear, const struct vc_source *source,
                 const struct vc_run *run, struct vc_err *err);
#endif
