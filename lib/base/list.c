#include "base/list.h"
#include "base/number.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct numbers {
	double *items;
	size_t count, capacity;
};

/* A number, BASE^EXPONENT, inf or max. */
static bool parse_term(double *out, struct vc_span text)
{
	struct vc_span base = {0};
	double exponent = 0;

	if (vc_span_is(text, "max") || vc_span_is(text, "Inf")) {
		*out = INFINITY;
		return true;
	}
	vc_span_next(&base, &text, '^');
	if (!text.text)
		return vc_parse_number(out, base);
	if (!vc_parse_finite(out, base) || !vc_parse_finite(&exponent, text))
		return false;
	*out = copysign(pow(fabs(*out), exponent), *out);
	return isfinite(*out);
}

static int append(struct numbers *list, double value, struct vc_err *err)
{
	if (list->count >= VC_LIST_MAX)
		return vc_fail(err, VC_EUSAGE, "the list has more than %d items", VC_LIST_MAX);
	if (!VC_RESERVE(list->items, list->capacity, list->count + 1))
		return vc_fail_memory(err);
	list->items[list->count++] = value + 0.0; /* no -0 */
	return 0;
}

/* Take off the rounding error of a step, so that 0.1..0.3:0.1 gives the doubles that typing each
 * item would give. Whole numbers and powers of two are already exact. */
static double tidy(double value, double scale)
{
	int exponent = 0;

	if ((value == floor(value) && fabs(value) < 1e16) || fabs(frexp(value, &exponent)) == 0.5)
		return fabs(value) < scale * 1e-14 ? 0 : value;
	const int digits = 15 - (int)fmax(0, ceil(log10(scale / fabs(value))));

	return digits < 1 ? 0 : vc_round_digits(value, digits, VC_NEAREST);
}

static int parse_range(struct numbers *list, struct vc_span item, size_t dots, struct vc_err *err)
{
	struct vc_span last = {0}, rest = {item.text + dots + 2, item.length - dots - 2};
	double from = 0, to = 0, step = 1;

	vc_span_next(&last, &rest, ':');
	const bool times = rest.length > 0 && rest.text[0] == 'x';

	if (times)
		rest = (struct vc_span){rest.text + 1, rest.length - 1};
	if (!parse_term(&from, (struct vc_span){item.text, dots}) || !parse_term(&to, last) ||
	    (rest.text && !parse_term(&step, rest)) || !isfinite(from) || !isfinite(to) ||
	    !isfinite(step) || (last.length > 0 && last.text[0] == '.'))
		return vc_fail(err, VC_EUSAGE,
		               "\"%.*s\" is not a range such as 1..10, 10..100:10 or 2^-5..2^15:x4",
		               VC_QUOTE(item));
	const double steps = times ? log(to / from) / log(step) : (to - from) / step;

	if (!(steps >= 0) || isinf(steps) || (times && step <= 0))
		return vc_fail(err, VC_EUSAGE,
		               "the range \"%.*s\" never gets from its start to its end",
		               VC_QUOTE(item));
	if (steps >= VC_LIST_MAX)
		return vc_fail(err, VC_EUSAGE, "the range \"%.*s\" has more than %d items",
		               VC_QUOTE(item), VC_LIST_MAX);
	for (size_t i = 0; (double)i <= steps + 1e-9; i++) {
		const double raw = times ? from * pow(step, (double)i) : from + step * (double)i;
		const double value = i == 0 ? from
		                     : fabs((double)i - steps) <= 1e-9
		                             ? to
		                             : tidy(raw, times ? 0 : fabs(from));

		if (append(list, value, err) < 0)
			return -1;
	}
	return 0;
}

static int parse_item(struct numbers *list, struct vc_span item, struct vc_err *err)
{
	double value = 0;

	for (size_t i = 0; i + 1 < item.length; i++)
		if (item.text[i] == '.' && item.text[i + 1] == '.')
			return parse_range(list, item, i, err);
	if (!parse_term(&value, item))
		return vc_fail(err, VC_EUSAGE, "\"%.*s\" is not a number", VC_QUOTE(item));
	return append(list, value, err);
}

int vc_parse_numbers(struct vc_numbers *list, const char *text, struct vc_arena *arena,
                     struct vc_err *err)
{
	struct numbers all = {0};
	struct vc_span item = {0}, rest = vc_span_of(text);
	double *items = NULL;
	int result = 0;

	for (size_t i = 0; result == 0 && i < list->count; i++)
		result = append(&all, list->items[i], err);
	while (result == 0 && vc_span_next(&item, &rest, ','))
		result = parse_item(&all, item, err);
	if (result == 0 && !VC_TAKE(arena, items, all.count))
		result = vc_fail_memory(err);
	if (result == 0) {
		for (size_t i = 0; i < all.count; i++)
			items[i] = all.items[i];
		*list = (struct vc_numbers){items, all.count};
	}
	free(all.items);
	return result;
}

int vc_parse_names(struct vc_names *list, const char *text, struct vc_arena *arena,
                   struct vc_err *err)
{
	char *const copy = vc_arena_text(arena, text, strlen(text));
	const char **items = NULL;
	size_t most = list->count + 1, count = 0, depth = 0;

	for (const char *p = text; *p; p++)
		most += *p == ',';
	if (!copy || !VC_TAKE(arena, items, most))
		return vc_fail_memory(err);
	for (; count < list->count; count++)
		items[count] = list->items[count];
	items[count++] = copy;
	for (char *p = copy; *p; p++) {
		depth += *p == '(';
		depth -= *p == ')' && depth > 0;
		if (*p == ',' && depth == 0) {
			*p = '\0';
			items[count++] = p + 1;
		}
	}
	*list = (struct vc_names){items, count};
	return 0;
}
