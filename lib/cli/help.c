#include "cli/help.h"
#include <string.h>

enum { HELP_COLUMN = 25, WIDTH = 80 };

static size_t column(const struct vc_buf *out)
{
	size_t start = out->length;

	while (start > 0 && out->text[start - 1] != '\n')
		start--;
	return out->length - start;
}

/* Add words, on lines that start at `indent`. */
static void wrap(struct vc_buf *out, const char *text, size_t indent)
{
	struct vc_span word = {0}, rest = vc_span_of(text);

	while (vc_span_next(&word, &rest, ' ')) {
		if (column(out) > indent)
			vc_buf_char(out, column(out) + 1 + word.length > WIDTH ? '\n' : ' ');
		if (column(out) < indent)
			vc_buf_printf(out, "%*s", (int)(indent - column(out)), "");
		vc_buf_add(out, word.text, word.length);
	}
}

/* The choices, unless the help already names each of them. */
static void write_choices(struct vc_buf *out, const struct vc_option *option)
{
	bool named = true;

	for (const char *const *choice = option->choices; choice && *choice; choice++)
		named &= strstr(option->help, *choice) != NULL;
	if (named)
		return;
	vc_buf_char(out, '\n');
	wrap(out, "one of:", HELP_COLUMN);
	for (const char *const *choice = option->choices; *choice; choice++)
		if (**choice)
			wrap(out, *choice, HELP_COLUMN);
}

static void write_option(struct vc_buf *out, const struct vc_option *option)
{
	vc_buf_printf(out, "  %s%s", vc_option_dashes(option->name), option->name);
	if (option->alias)
		vc_buf_printf(out, ", %s%s", vc_option_dashes(option->alias), option->alias);
	if (option->argument)
		vc_buf_printf(out, " %s", option->argument);
	if (column(out) + 2 > HELP_COLUMN)
		vc_buf_char(out, '\n');
	wrap(out, option->help, HELP_COLUMN);
	write_choices(out, option);
	vc_buf_char(out, '\n');
}

void vc_write_help(struct vc_buf *out, const struct vc_program *program,
                   const struct vc_option *const *tables, size_t own)
{
	struct vc_span line = {0}, example = vc_span_of(program->example);
	bool lists = false;

	vc_buf_printf(out, "usage: %s [OPTION]... %s\n", program->name,
	              program->operands ? program->operands : "[FILE]...");
	wrap(out, program->about, 0);
	vc_buf_text(out, "\n\nExample:\n");
	while (vc_span_next(&line, &example, '\n'))
		vc_buf_printf(out, "  %.*s\n", (int)line.length, line.text);
	for (size_t i = 0; tables[i]; i++) {
		if (i == 0 || i == own)
			vc_buf_text(out, i == own ? "\nShared options:\n" : "\nOptions:\n");
		for (const struct vc_option *option = tables[i]; option->name; option++) {
			write_option(out, option);
			lists |= option->kind == VC_OPT_NUMBERS;
		}
	}
	if (lists)
		vc_buf_text(
		        out,
		        "\nA LIST of numbers is 1,2,5 or 1..10 or 10..100:10 or 2^-5..2^15:x4.");
	vc_buf_printf(out, "\nSee %s(1) and vckit(7).\n", program->name);
}
