#include "base/buf.h"
#include "base/mem.h"
#include "base/number.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where `length` more bytes and a NUL can go, or NULL. */
static char *room(struct vc_buf *buf, size_t length)
{
	if (!VC_RESERVE(buf->text, buf->capacity, buf->length + length + 1)) {
		buf->failed = true;
		return NULL;
	}
	return buf->text + buf->length;
}

void vc_buf_add(struct vc_buf *buf, const char *bytes, size_t length)
{
	char *const end = room(buf, length);

	if (!end)
		return;
	if (length > 0)
		memcpy(end, bytes, length);
	end[length] = '\0';
	buf->length += length;
}

void vc_buf_text(struct vc_buf *buf, const char *text)
{
	vc_buf_add(buf, text, strlen(text));
}

void vc_buf_char(struct vc_buf *buf, char byte)
{
	vc_buf_add(buf, &byte, 1);
}

void vc_buf_size(struct vc_buf *buf, size_t value)
{
	char *const end = room(buf, VC_NUMBER_SIZE);

	if (end)
		buf->length += vc_format_size(end, value);
}

void vc_buf_number(struct vc_buf *buf, double value)
{
	char *const end = room(buf, VC_NUMBER_SIZE);

	if (end)
		buf->length += vc_format_number(end, value);
}

void vc_buf_plain(struct vc_buf *buf, double value)
{
	char text[VC_PLAIN_SIZE];

	vc_buf_add(buf, text, vc_format_plain(text, value));
}

void vc_buf_printf(struct vc_buf *buf, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	const int length = vsnprintf(NULL, 0, format, arguments);

	va_end(arguments);
	char *const end = length < 0 ? NULL : room(buf, (size_t)length);

	if (!end) {
		buf->failed = true;
		return;
	}
	va_start(arguments, format);
	vsnprintf(end, (size_t)length + 1, format, arguments);
	va_end(arguments);
	buf->length += (size_t)length;
}

void vc_buf_key(struct vc_buf *buf, const char *key)
{
	if (buf->length > 0)
		vc_buf_char(buf, ',');
	vc_buf_text(buf, key);
	vc_buf_char(buf, '=');
}

const char *vc_buf_string(const struct vc_buf *buf)
{
	return buf->text ? buf->text : "";
}

int vc_buf_check(const struct vc_buf *buf, struct vc_err *err)
{
	return buf->failed ? vc_fail_memory(err) : 0;
}

void vc_buf_clear(struct vc_buf *buf)
{
	buf->length = 0;
	if (buf->text)
		buf->text[0] = '\0';
}

void vc_buf_free(struct vc_buf *buf)
{
	free(buf->text);
	*buf = (struct vc_buf){0};
}
