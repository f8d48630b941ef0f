#include "cli/cli.h"
#include "cli/help.h"
#include "cli/settings.h"
#include "cli/terminal_view.h"
#include "csv/writer.h"
#include "parse/spelling.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NO_SHELL, BASH, ZSH };
static const char *const shells[] = {"", "bash", "zsh", NULL};
static const char *const date_orders[] = {"auto", "dmy", "mdy", "ymd", "hms", NULL};
static const char *const decimal_marks[] = {"auto", "point", "comma", NULL};

struct common {
	bool help, version, quiet;
	int shell;
	size_t threads;
};

/* Answer --help, --version or --completion, and exit. */
static void describe(struct vc_cli *cli, const struct vc_program *program,
                     const struct common *common, const struct vc_option *const *tables, size_t own)
{
	struct vc_buf text = {0};

	if (common->help)
		vc_write_help(&text, program, tables, own);
	else if (common->version)
		vc_buf_printf(&text, "%s (vckit) %s\n", program->name, VC_VERSION);
	else if (common->shell == BASH)
		vc_write_bash_completion(&text, program->name, tables);
	else
		vc_write_zsh_completion(&text, program->name, tables);
	cli->output_name = NULL;
	const int result = vc_cli_write(cli, &text);

	vc_buf_free(&text);
	exit(vc_cli_finish(cli, result));
}

/* Whether writing the file `output` would replace `input`. NULL is no file, and "-" a stream. */
static bool replaces(const char *output, const char *input)
{
	struct stat written, read;

	if (!output || !input || strcmp(output, "-") == 0 || stat(output, &written) != 0 ||
	    !S_ISREG(written.st_mode))
		return false;
	return (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(input, &read)) == 0 &&
	       written.st_dev == read.st_dev && written.st_ino == read.st_ino;
}

/* Refuse a file that an option names if it is one of the first `end` inputs. */
static int check_not_input(const char *option, const char *name, struct vc_names inputs, size_t end,
                           struct vc_err *err)
{
	for (size_t i = 0; i < vc_min_size(end, inputs.count); i++)
		if (replaces(name, inputs.items[i]))
			return vc_fail(err, VC_EUSAGE,
			               "%s%s: %s is also an input, and would be lost; write to "
			               "another file",
			               vc_option_dashes(option), option, name);
	return 0;
}

/* An output may replace an input only if it is of the same kind. */
static int check_outputs(struct vc_cli *cli, const struct vc_program *program)
{
	static const char *const standard_input = "-";
	const bool both = program->shares & VC_IN_PLACE_BUT_FIRST;
	const struct vc_names inputs =
	        cli->operands.count > 0 ? cli->operands : (struct vc_names){&standard_input, 1};
	const size_t guarded = program->shares & VC_IN_PLACE ? 0 : both ? 1 : inputs.count;

	for (const struct vc_option *option = program->options; option && option->name; option++) {
		if (!vc_option_takes_file(option))
			continue;
		const struct vc_names named = {option->target.string, 1};

		if (option->writes && vc_staged_same(cli->output_name, *option->target.string))
			return vc_fail(&cli->err, VC_EUSAGE, "-o and --%s name the same file",
			               option->name);
		if (check_not_input("o", cli->output_name, named, 1, &cli->err) < 0)
			return -1;
		if (option->writes && check_not_input(option->name, *option->target.string, inputs,
		                                      inputs.count, &cli->err) < 0)
			return -1;
	}
	if (check_not_input("o", cli->output_name, inputs, guarded, &cli->err) < 0)
		return -1;
	return vc_staged_check(cli->output_name, &cli->err);
}

static char shrunk_message[200];

/* Reading a mapped file past its new end raises SIGBUS. */
static void end_at_shrunk_input(int number)
{
	(void)number;
	vc_staged_abandon();
	const ssize_t written = write(STDERR_FILENO, shrunk_message, strlen(shrunk_message));

	(void)written;
	_exit(1);
}

static void set_signals(const char *program)
{
	const struct sigaction shrunk = {.sa_handler = end_at_shrunk_input};
	sigset_t pipe_signal;

	/* Whatever the parent had set: a closed pipe ends us quietly, and a full quota is an error.
	 */
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN);
	sigemptyset(&pipe_signal);
	sigaddset(&pipe_signal, SIGPIPE);
	pthread_sigmask(SIG_UNBLOCK, &pipe_signal, NULL);
	snprintf(shrunk_message, sizeof shrunk_message,
	         "%s: an input file shrank while it was read; run again when it is complete\n",
	         program);
	sigaction(SIGBUS, &shrunk, NULL);
}

static int parse(struct vc_cli *cli, const struct vc_program *program, struct common *common,
                 int argc, char **argv)
{
	struct vc_source *const source = &cli->source;
	const bool fixed = program->shares & VC_INPUTS_FIXED;
	const char *const idle = "no effect here: the model names its inputs";
	const char *const label = program->shares & VC_NO_LABEL ? "no effect here: no label is read"
	                          : fixed ? "the label, by name or number (the model's own)"
	                                  : "the label, by name or number (the last column)";
	const struct vc_option data[] = {
	        VC_STRING("y", "COL", &source->label, label, .means = VC_SETTING_COLUMN),
	        VC_NAMES("x", &source->inputs,
	                 fixed ? idle : "use only these columns as inputs (all others)",
	                 .means = VC_SETTING_INPUTS),
	        VC_NAMES("ignore", &source->ignore, fixed ? idle : "leave these columns out",
	                 .means = VC_SETTING_INPUTS),
	        VC_STRING("group", "COL", &source->group,
	                  "rows that share its value belong together, as one customer's do",
	                  .means = VC_SETTING_COLUMN),
	        VC_STRING("time", "COL", &source->time,
	                  "the time of each row, which must not be mixed",
	                  .means = VC_SETTING_COLUMN),
	        VC_STRING("weight", "COL", &source->weight,
	                  "how many times each row counts in a fit (1)",
	                  .means = VC_SETTING_COLUMN),
	        VC_FLAG("independent", &source->independent,
	                "vouch that the rows are independent, whatever they look like",
	                .free = true),
	        VC_NAMES("text", &source->text,
	                 fixed ? "no effect here: the model knows their types"
	                       : "read these columns as text",
	                 .means = VC_SETTING_COLUMNS),
	        VC_NAMES("na", &source->na, "more words that mean a missing cell"),
	        VC_STRING("encoding", "NAME", &source->encoding,
	                  "the input's encoding, as iconv -l names it (UTF-8)"),
	        VC_SIZE("skip", "N", &source->skip, "pass over the first N lines of each file (0)"),
	        VC_STRING("delimiter", "C", &source->delimiter,
	                  "the separator of cells (detected)"),
	        VC_FLAG("header", &source->header, "the first row names the columns (detected)"),
	        VC_FLAG("no-header", &source->no_header, "the first row is data"),
	        VC_CHOICE("decimal", "MARK", &source->decimal, decimal_marks,
	                  "the decimal mark: point or comma (auto)"),
	        VC_CHOICE("dates", "ORDER", &source->dates, date_orders,
	                  "how to read 01.02.03: dmy, mdy, ymd, or hms for a time (auto)"),
	        VC_FLAG("merge-case", &source->merge_case,
	                "levels and labels that differ only in case are one"),
	        {0},
	};
	const struct vc_option threads[] = {
	        VC_SIZE("j", "THREADS", &common->threads, "threads to use (the cores available)",
	                VC_FROM(1, VC_THREADS_MAX), .free = true),
	        {0},
	};
	const struct vc_option every[] = {
	        VC_STRING("o", "FILE", &cli->output_name,
	                  "write to FILE, replacing it only on success", .free = true),
	        VC_FLAG("q", &common->quiet, "no notes, warnings or progress", .free = true),
	        VC_FLAG("h", &common->help, "show this help", .alias = "help", .free = true),
	        VC_FLAG("version", &common->version, "show the version", .free = true),
	        VC_CHOICE("completion", "SHELL", &common->shell, shells,
	                  "write the completion script for bash or zsh", .free = true),
	        {0},
	};
	const struct vc_option *const offered[] = {
	        program->options,
	        program->more_options,
	        program->shared_options,
	        program->shares & VC_READS_DATA ? data : NULL,
	        program->shares & VC_THREADED ? threads : NULL,
	        every,
	};
	const struct vc_option *tables[VC_COUNT(offered) + 1] = {0};
	const struct vc_option_value *defaults = NULL;

	for (size_t i = 0, count = 0; i < VC_COUNT(offered); i++)
		if (offered[i])
			tables[count++] = offered[i];
	if (vc_copy_defaults(&defaults, tables, &cli->arena, &cli->err) < 0)
		return -1;
	if (vc_parse_options(&cli->operands, tables, argc, argv, &cli->arena, &cli->err) < 0)
		return -1;
	cli->stage.program = program->name;
	if (vc_collect_settings(&cli->stage, defaults, tables, &cli->arena, &cli->err) < 0)
		return -1;
	if (common->help || common->version || common->shell != NO_SHELL)
		describe(cli, program, common, tables,
		         (size_t)(program->options != NULL) + (program->more_options != NULL));
	if (source->header && source->no_header)
		return vc_fail(&cli->err, VC_EUSAGE, "--header and --no-header clash; give one");
	source->files = cli->operands.items;
	source->file_count = cli->operands.count;
	return 0;
}

void vc_cli_start(struct vc_cli *cli, const struct vc_program *program, int argc, char **argv)
{
	struct common common = {0};

	*cli = (struct vc_cli){.console = VC_CONSOLE(program->name), .source.owns_process = true};
	set_signals(program->name);
	int result = parse(cli, program, &common, argc, argv);

	if (result == 0)
		result = check_outputs(cli, program);
	if (result == 0 && program->shares & VC_THREADED)
		result = vc_pool_open(&cli->run.pool, common.threads, &cli->err);
	if (result < 0)
		exit(vc_cli_finish(cli, result));
	vc_console_open(&cli->console, common.quiet);
	cli->run.listener = &cli->console.listener;
	cli->terminal = !cli->output_name && isatty(STDOUT_FILENO);
}

bool vc_cli_names_svg(const struct vc_cli *cli)
{
	const char *const ending = cli->output_name ? strrchr(cli->output_name, '.') : NULL;

	return ending && vc_is_word(vc_span_of(ending + 1), "svg");
}

int vc_cli_output(struct vc_cli *cli)
{
	if (cli->out)
		return 0;
	if (cli->terminal)
		vc_console_settle(&cli->console);
	if (vc_staged_open(&cli->output, cli->output_name, &cli->err) < 0)
		return -1;
	cli->out = cli->output.stream;
	return 0;
}

int vc_cli_write(struct vc_cli *cli, struct vc_buf *text)
{
	if (vc_buf_check(text, &cli->err) < 0 || vc_cli_output(cli) < 0)
		return -1;
	return vc_write_flush(cli->out, text, &cli->err);
}

int vc_cli_write_table(struct vc_cli *cli, const struct vc_candidates *candidates)
{
	vc_console_settle(&cli->console); /* the next filter may write to the same terminal */
	if (vc_cli_output(cli) < 0)
		return -1;
	if (!cli->terminal || !vc_terminal_view_suits(candidates))
		return vc_candidates_write(cli->out, candidates, cli->terminal, &cli->err);
	vc_tell(&cli->run, VC_NOTE, "a pipe or a file gets the evidence and models too");
	return vc_terminal_view_write(cli->out, candidates, &cli->err);
}

int vc_cli_finish(struct vc_cli *cli, int result)
{
	vc_console_settle(&cli->console);
	if (cli->out && result == 0)
		result = vc_staged_commit(&cli->output, &cli->err);
	else if (cli->out && !cli->terminal)
		fputs(VC_ERROR_LINE "\n", cli->out);
	vc_staged_discard(&cli->output);
	if (result != 0 && strcmp(cli->err.text, "out of memory") == 0)
		vc_err_set(&cli->err, VC_ESYSTEM,
		           "out of memory, with %zu MB to use; try fewer rows, columns or settings",
		           vc_memory_limit() >> 20);
	if (result != 0)
		vc_console_say(&cli->console, "", cli->err.text);
	vc_pool_close(cli->run.pool);
	vc_arena_free(&cli->arena);
	return result == 0 ? 0 : cli->err.code == VC_EUSAGE ? 2 : 1;
}
