/* Text that grows. Append freely, then test `failed` once. */
#ifndef VC_BASE_BUF_H
#define VC_BASE_BUF_H
#include "base/err.h"
#include <stdbool.h>
#include <stddef.h>

/* Starts as {0}. `text` is NULL until something is added, and ends in a NUL from then on. */
struct vc_buf {
	char *text;
	size_t length, capacity;
	bool failed;
};

void vc_buf_add(struct vc_buf *buf, const char *bytes, size_t length);
void vc_buf_text(struct vc_buf *buf, const char *text);
void vc_buf_char(struct vc_buf *buf, char byte);
void vc_buf_size(struct vc_buf *buf, size_t value);
void vc_buf_number(struct vc_buf *buf, double value); /* as vc_format_number */
void vc_buf_plain(struct vc_buf *buf, double value);  /* as vc_format_plain */
void vc_buf_printf(struct vc_buf *buf, const char *format, ...) VC_PRINTF(2, 3);

/* Begin a pair of a `key=value,key=value` list: a comma unless `buf` is empty, the key and `=`. */
void vc_buf_key(struct vc_buf *buf, const char *key);

/* The text so far; "" if there is none. */
const char *vc_buf_string(const struct vc_buf *buf);

/* 0, or -1 with `err` set if any append ran out of memory. */
int vc_buf_check(const struct vc_buf *buf, struct vc_err *err);

void vc_buf_clear(struct vc_buf *buf); /* keeps the memory, and `failed` */
void vc_buf_free(struct vc_buf *buf);
#endif
