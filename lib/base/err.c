#include "base/err.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void vc_err_set(struct vc_err *err, enum vc_code code, const char *format, ...)
{
	char text[sizeof err->text]; /* the arguments may point into err->text */
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	memcpy(err->text, text, strlen(text) + 1);
	err->code = code;
}

void vc_err_prefix(struct vc_err *err, const char *format, ...)
{
	char place[sizeof err->text];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(place, sizeof place, format, arguments);
	va_end(arguments);
	vc_err_set(err, err->code, "%s%s", place, err->text);
}
