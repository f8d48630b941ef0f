#include "cli/option.h"
#include "base/number.h"
#include <stdio.h>
#include <string.h>

struct option_parser {
	const struct vc_option *const *tables;
	char **next, **end;
	struct vc_arena *arena;
	struct vc_err *err;
};

const char *vc_option_dashes(const char *name)
{
	return name[1] ? "--" : "-";
}

bool vc_option_takes_file(const struct vc_option *option)
{
	return option->kind == VC_OPT_STRING &&
	       (strcmp(option->argument, "FILE") == 0 || strcmp(option->argument, "CODED") == 0);
}

static const struct vc_option *find(const struct option_parser *parser, struct vc_span name)
{
	for (const struct vc_option *const *table = parser->tables; *table; table++)
		for (const struct vc_option *option = *table; option->name; option++)
			if (vc_span_is(name, option->name) ||
			    (option->alias && vc_span_is(name, option->alias)))
				return option;
	return NULL;
}

static int check_range(const struct vc_option *option, double value, struct vc_err *err)
{
	const struct vc_range range = option->range;
	char got[VC_NUMBER_SIZE], end[VC_NUMBER_SIZE];

	vc_format_number(got, value);
	if (range.low == range.high) /* none was set */
		return 0;
	if (range.whole && value != floor(value))
		return vc_fail(err, VC_EUSAGE, "%s is not a whole number", got);
	if (value < range.low || (range.open_low && value == range.low)) {
		vc_format_number(end, range.low);
		return vc_fail(err, VC_EUSAGE, "%s is too small; it must be %s %s", got,
		               range.open_low ? "above" : "at least", end);
	}
	if (value > range.high || (range.open_high && value == range.high)) {
		if (range.high > 1e300)
			return vc_fail(err, VC_EUSAGE, "%s is too large; it must be finite", got);
		vc_format_number(end, range.high);
		return vc_fail(err, VC_EUSAGE, "%s is too large; it must be %s %s", got,
		               range.open_high ? "below" : "at most", end);
	}
	return 0;
}

static int set_size(const struct vc_option *option, const char *text, struct vc_err *err)
{
	double value = 0;

	if (vc_parse_size(option->target.size, vc_span_of(text)))
		return check_range(option, (double)*option->target.size, err);
	const bool number = vc_parse_finite(&value, vc_span_of(text)); /* such as 1e6 */

	if (number && check_range(option, value, err) < 0)
		return -1;
	if (!number || value < 0 || value != floor(value) || value > 0x1p53 ||
	    value >= (double)SIZE_MAX)
		return vc_fail(err, VC_EUSAGE, "\"%.80s\" is not a whole number in range", text);
	*option->target.size = (size_t)value;
	return 0;
}

static int set_choice(const struct vc_option *option, const char *text, struct vc_err *err)
{
	vc_err_set(err, VC_EUSAGE, "\"%.80s\" is not one of", text);
	for (int i = 0; option->choices[i]; i++) {
		if (!option->choices[i][0]) /* holds the place of a value that cannot be typed */
			continue;
		if (strcmp(text, option->choices[i]) == 0) {
			*option->target.choice = i;
			*err = (struct vc_err){0};
			return 0;
		}
		vc_err_set(err, VC_EUSAGE, "%s %s%s", err->text, option->choices[i],
		           option->choices[i + 1] ? "," : "");
	}
	return -1;
}

static int refuse_per_cent(const char *text, struct vc_err *err)
{
	const size_t length = strcspn(text, "%");
	double value;

	if (strcmp(text + length, "%") != 0 ||
	    !vc_parse_finite(&value, (struct vc_span){text, length}))
		return 0;
	return vc_fail(err, VC_EUSAGE, "\"%.80s\" is not a number; write %.15g", text, value / 100);
}

static int set_value(const struct option_parser *parser, const struct vc_option *option,
                     const char *text)
{
	struct vc_err *const err = parser->err;

	if ((option->kind == VC_OPT_REAL || option->kind == VC_OPT_NUMBERS) &&
	    refuse_per_cent(text, err) < 0)
		return -1;
	switch (option->kind) {
	case VC_OPT_SIZE:
		return set_size(option, text, err);
	case VC_OPT_REAL:
		if (!vc_parse_number(option->target.real, vc_span_of(text)))
			return vc_fail(err, VC_EUSAGE, "\"%.80s\" is not a number", text);
		return check_range(option, *option->target.real, err);
	case VC_OPT_CHOICE:
		return set_choice(option, text, err);
	case VC_OPT_NUMBERS:
		if (vc_parse_numbers(option->target.numbers, text, parser->arena, err) < 0)
			return -1;
		for (size_t i = 0; i < option->target.numbers->count; i++)
			if (check_range(option, option->target.numbers->items[i], err) < 0)
				return -1;
		return 0;
	case VC_OPT_NAMES:
		return vc_parse_names(option->target.names, text, parser->arena, err);
	default:
		*option->target.string = text;
		return text[0] ? 0 : vc_fail(err, VC_EUSAGE, "the value is empty");
	}
}

/* `text` is the value that came in the same word as the name, if any did. */
static int apply(struct option_parser *parser, const struct vc_option *option, const char *text)
{
	const char *const dashes = vc_option_dashes(option->name);

	if (option->given)
		*option->given = true;
	if (option->kind == VC_OPT_FLAG) {
		*option->target.flag = true;
		return text ? vc_fail(parser->err, VC_EUSAGE, "%s%s takes no value", dashes,
		                      option->name)
		            : 0;
	}
	if (!text && parser->next == parser->end)
		return vc_fail(parser->err, VC_EUSAGE, "%s%s needs a value: %s", dashes,
		               option->name, option->argument);
	if (set_value(parser, option, text ? text : *parser->next++) == 0)
		return 0;
	vc_err_prefix(parser->err, "%s%s: ", dashes, option->name);
	return -1;
}

static int parse_long(struct option_parser *parser, const char *word)
{
	const struct vc_span name = {word, strcspn(word, "=")};
	const struct vc_option *const option = find(parser, name);

	if (!option)
		return vc_fail(parser->err, VC_EUSAGE, "unknown option --%.*s; see --help",
		               VC_QUOTE(name));
	return apply(parser, option, word[name.length] ? word + name.length + 1 : NULL);
}

static int parse_letters(struct option_parser *parser, const char *word)
{
	if (word[1] && find(parser, vc_span_of(word)))
		return vc_fail(parser->err, VC_EUSAGE, "unknown option -%s; write --%s", word,
		               word);
	for (const char *letter = word; *letter; letter++) {
		const struct vc_option *const option = find(parser, (struct vc_span){letter, 1});

		if (!option)
			return vc_fail(parser->err, VC_EUSAGE, "unknown option -%c; see --help",
			               *letter);
		if (option->kind != VC_OPT_FLAG)
			return apply(parser, option, letter[1] ? letter + 1 : NULL);
		if (apply(parser, option, NULL) < 0)
			return -1;
	}
	return 0;
}

int vc_parse_options(struct vc_names *operands, const struct vc_option *const *tables, int argc,
                     char **argv, struct vc_arena *arena, struct vc_err *err)
{
	struct option_parser parser = {tables, argv + (argc > 0), argv + argc, arena, err};
	const char **items = NULL;
	size_t count = 0;
	bool options = true;

	if (!VC_TAKE(arena, items, (size_t)argc))
		return vc_fail_memory(err);
	while (parser.next < parser.end) {
		const char *const word = *parser.next++;

		if (!options || word[0] != '-' || !word[1])
			items[count++] = word;
		else if (strcmp(word, "--") == 0)
			options = false;
		else if ((word[1] == '-' ? parse_long(&parser, word + 2)
		                         : parse_letters(&parser, word + 1)) < 0)
			return -1;
	}
	*operands = (struct vc_names){items, count};
	return 0;
}
