/* The text of one file, in UTF-8 and with a line feed at the end of each line. */
#ifndef VC_CSV_INPUT_H
#define VC_CSV_INPUT_H
#include "base/run.h"
#include "csv/source.h"
#include <iconv.h>

enum { VC_INPUT_PIECE = 4096 };
enum vc_line_ends { VC_ENDS_UNKNOWN, VC_ENDS_LF, VC_ENDS_CR };

/* Users read the first five members. `text` moves when the input is filled. */
struct vc_input {
	const char *name;
	char *text;
	size_t length;
	bool ended;        /* nothing follows `text` */
	size_t first_line; /* after those that were skipped */

	size_t capacity;
	size_t file_size; /* of a regular file when it was opened; else 0 */
	int descriptor;
	bool owns_descriptor, in_memory, may_map;
	struct vc_span memory;
	void *mapping;
	size_t mapping_size;

	enum vc_line_ends line_ends;
	bool converts;
	iconv_t converter;
	const char *encoding;
	char raw[VC_INPUT_PIECE]; /* bytes that are read but not yet converted */
	size_t raw_length, converted_lines;
};

/* Open file `index` of `source`, and refuse formats that are not text. */
int vc_input_open(struct vc_input *input, const struct vc_source *source, size_t index,
                  struct vc_err *err);

/* Read until there are `length` bytes of text, or the input has ended. */
int vc_input_fill(struct vc_input *input, size_t length, struct vc_err *err);

/* Read more because the text holds no whole row after `line`; fails past VC_LINE_MAX. */
int vc_input_extend(struct vc_input *input, size_t line, struct vc_err *err);

/* The share of the file that has been read; negative if its size is unknown. */
double vc_input_share(const struct vc_input *input);

/* Forget the first `length` bytes. */
void vc_input_drop(struct vc_input *input, size_t length);

/* Read to the end and release the file. From then on the text is not to be dropped. */
int vc_input_finish(struct vc_input *input, struct vc_err *err);

int vc_fail_long_line(struct vc_err *err, const char *file, size_t line);

/* Fail if `text`, which begins on `line`, holds a NUL or is not well-formed UTF-8. */
int vc_check_text(struct vc_span text, const char *file, size_t line, struct vc_err *err);

void vc_input_close(struct vc_input *input);
#endif
