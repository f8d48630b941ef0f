/* Any text as a LIST: it is refused, or gives numbers that print and read back, and names that
 * join up to the text again. */
#include "base/list.h"
#include "base/number.h"
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_numbers(struct vc_numbers numbers)
{
	if (numbers.count == 0 || numbers.count > VC_LIST_MAX)
		abort();
	for (size_t i = 0; i < numbers.count; i += 1 + i / 16) {
		char text[VC_NUMBER_SIZE];
		const struct vc_span printed = {text, vc_format_number(text, numbers.items[i])};
		double back = 0;

		if (!vc_parse_number(&back, printed) || back != numbers.items[i] ||
		    strtod(text, NULL) != back)
			abort();
	}
}

static void check_names(struct vc_names names, const char *text)
{
	for (size_t i = 0; i < names.count; i++) {
		const size_t length = strlen(names.items[i]);

		if (strncmp(text, names.items[i], length) != 0 ||
		    text[length] != (i + 1 < names.count ? ',' : '\0'))
			abort();
		text += length + 1;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct vc_arena arena = {0};
	struct vc_numbers numbers = {0};
	struct vc_names names = {0};
	struct vc_err err;
	const char *const text = vc_arena_text(&arena, (const char *)bytes, size);

	if (text && vc_parse_numbers(&numbers, text, &arena, &err) == 0)
		check_numbers(numbers);
	if (text && vc_parse_names(&names, text, &arena, &err) == 0)
		check_names(names, text);
	vc_arena_free(&arena);
	return 0;
}
