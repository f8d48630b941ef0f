/* The bytes of one file, with UTF-16 turned into UTF-8 and a line feed at the end of each line. */
#ifndef VC_CSV_INPUT_H
#define VC_CSV_INPUT_H
#include "data/reader.h"

enum vc_encoding { VC_BYTES, VC_UTF16_LITTLE, VC_UTF16_BIG };
enum vc_line_ends { VC_ENDS_UNKNOWN, VC_ENDS_LF, VC_ENDS_CR };

/* Users read the first four members. `text` moves when the input is filled. */
struct vc_input {
	const char *name;
	char *text;
	size_t length;
	bool ended; /* nothing follows `text` */

	size_t capacity;
	int descriptor;
	bool owns_descriptor, in_memory;
	struct vc_span memory;
	void *mapping;
	size_t mapping_size;
	enum vc_encoding encoding;
	enum vc_line_ends line_ends;
	int held_byte;           /* half of a UTF-16 unit, or -1 */
	uint32_t held_surrogate; /* half of a pair of units, or 0 */
};

static inline size_t vc_source_count(const struct vc_source *source)
{
	return source->memory || !source->file_count ? 1 : source->file_count;
}

/* Open file `index` of `source`, and refuse formats that are not text. Close it even on failure. */
int vc_input_open(struct vc_input *input, const struct vc_source *source, size_t index,
                  struct vc_err *err);

/* Read until there are `length` bytes of text, or the input has ended. */
int vc_input_fill(struct vc_input *input, size_t length, struct vc_err *err);

/* Read more because the text holds no whole row after `line`; fails past VC_LINE_MAX. */
int vc_input_extend(struct vc_input *input, size_t line, struct vc_err *err);

/* Forget the first `length` bytes. */
void vc_input_drop(struct vc_input *input, size_t length);

/* Read to the end and release the file. From then on the text is not to be changed or dropped. */
int vc_input_finish(struct vc_input *input, struct vc_err *err);

int vc_fail_long_line(struct vc_err *err, const char *file, size_t line);

/* Write `character` as UTF-8 and return its length, at most 4. */
size_t vc_utf8_put(char *out, uint32_t character);

void vc_input_close(struct vc_input *input);
#endif
