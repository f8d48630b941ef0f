#include "cli/help.h"
#include <string.h>

static bool takes(const struct vc_option *option, const char *argument)
{
	return option->argument && strcmp(option->argument, argument) == 0;
}

static void write_words(struct vc_buf *out, const char *const *words)
{
	for (const char *gap = ""; *words; words++) {
		if (**words) {
			vc_buf_printf(out, "%s%s", gap, *words);
			gap = " ";
		}
	}
}

static void write_names(struct vc_buf *out, const struct vc_option *option, const char *between)
{
	vc_buf_printf(out, "%s%s", vc_option_dashes(option->name), option->name);
	if (option->alias)
		vc_buf_printf(out, "%s%s%s", between, vc_option_dashes(option->alias),
		              option->alias);
}

/* An empty reply falls back on file names, unless that is turned off. */
static void write_bash_case(struct vc_buf *out, const struct vc_option *option)
{
	vc_buf_char(out, '\t');
	write_names(out, option, " | ");
	if (option->choices) {
		vc_buf_text(out, ") words='");
		write_words(out, option->choices);
		vc_buf_text(out, "' ;;\n");
	} else if (vc_option_takes_file(option) || takes(option, "DIR")) {
		vc_buf_text(out, ") ;;\n");
	} else {
		vc_buf_text(out, ") compopt +o default 2>/dev/null ;;\n");
	}
}

/* A POSIX name has no dash. */
static void write_function_name(struct vc_buf *out, const char *program)
{
	vc_buf_text(out, "_vckit_");
	for (; *program; program++)
		vc_buf_char(out, (char)(*program == '-' ? '_' : *program));
}

/* Bash makes three words of --name=value. */
void vc_write_bash_completion(struct vc_buf *out, const char *program,
                              const struct vc_option *const *tables)
{
	write_function_name(out, program);
	vc_buf_text(out, "() {\n"
	                 "\tlocal word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - "
	                 "1]} words=''\n"
	                 "\t[[ $word != = ]] || word=''\n"
	                 "\t[[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
	                 "\tcase $before in\n");
	for (size_t i = 0; tables[i]; i++)
		for (const struct vc_option *option = tables[i]; option->name; option++)
			if (option->argument)
				write_bash_case(out, option);
	vc_buf_text(out, "\t*) [[ $word == -* ]] && words='");
	for (size_t i = 0; tables[i]; i++) {
		for (const struct vc_option *option = tables[i]; option->name; option++) {
			write_names(out, option, " ");
			vc_buf_char(out, ' ');
		}
	}
	vc_buf_text(out, "' ;;\n\tesac\n"
	                 "\tCOMPREPLY=($(compgen -W \"$words\" -- \"$word\" || :))\n}\n"
	                 "complete -o default -F ");
	write_function_name(out, program);
	vc_buf_printf(out, " %s\n", program);
}

static void write_zsh_text(struct vc_buf *out, const char *text)
{
	for (; *text; text++) {
		if (*text == '\'')
			vc_buf_text(out, "'\\'");
		else if (strchr("[]:\\", *text))
			vc_buf_char(out, '\\');
		vc_buf_char(out, *text);
	}
}

static void write_zsh_option(struct vc_buf *out, const struct vc_option *option, const char *name)
{
	vc_buf_printf(out, "\t'%s%s%s[", vc_option_dashes(name), name,
	              !option->argument ? ""
	              : name[1]         ? "="
	                                : "+");
	write_zsh_text(out, option->help);
	vc_buf_char(out, ']');
	if (option->argument) {
		vc_buf_char(out, ':');
		write_zsh_text(out, option->argument);
		vc_buf_char(out, ':');
	}
	if (option->choices) {
		vc_buf_char(out, '(');
		write_words(out, option->choices);
		vc_buf_char(out, ')');
	} else if (option->argument) {
		vc_buf_text(out, takes(option, "DIR")           ? "_files -/"
		                 : vc_option_takes_file(option) ? "_files"
		                                                : " ");
	}
	vc_buf_text(out, "' \\\n");
}

void vc_write_zsh_completion(struct vc_buf *out, const char *program,
                             const struct vc_option *const *tables)
{
	vc_buf_printf(out, "#compdef %s\n_arguments -s -S \\\n", program);
	for (size_t i = 0; tables[i]; i++) {
		for (const struct vc_option *option = tables[i]; option->name; option++) {
			write_zsh_option(out, option, option->name);
			if (option->alias)
				write_zsh_option(out, option, option->alias);
		}
	}
	vc_buf_text(out, "\t'*:file:_files'\n");
}
