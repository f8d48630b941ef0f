/* The frame of every program: options, diagnostics, output and exit status. */
#ifndef VC_CLI_CLI_H
#define VC_CLI_CLI_H
#include "candidates/candidates.h"
#include "cli/console.h"
#include "cli/option.h"
#include "cli/staged.h"
#include "data/reader.h"

/* Shared options that a program takes besides -h, --version, -o and -q. */
enum {
	VC_READS_DATA = 1 << 0, /* -y, -x, --ignore, --text, --na, --delimiter and the rest */
	VC_THREADED = 1 << 1,   /* -j */
	/* Options that are taken, so that one list suits a whole pipeline, but have no effect. */
	VC_INPUTS_FIXED = 1 << 2, /* -x, --ignore and --text */
	VC_NO_LABEL = 1 << 3,     /* -y */
	/* -o may name a file that is read only where the output is of the same kind. */
	VC_IN_PLACE = 1 << 4,
	VC_IN_PLACE_BUT_FIRST = 1 << 5 /* any operand but the first */
};

struct vc_program {
	const char *name;
	const char *operands; /* for the usage line; NULL means "[FILE]..." */
	const char *about;
	const char *example;
	const struct vc_option *options;
	const struct vc_option *more_options; /* a second table, or NULL */
	unsigned shares;
	const struct vc_option *shared_options; /* a table that a kind of program shares, or NULL */
};

struct vc_cli {
	struct vc_names operands;
	struct vc_source source; /* the data options; its files start as the operands */
	struct vc_stage stage;   /* the options that a guarantee pays for */
	struct vc_run run;
	struct vc_err err;
	struct vc_arena arena; /* freed at the end */
	FILE *out;             /* NULL until vc_cli_output */
	bool terminal;         /* the output is a terminal */
	struct vc_console console;
	const char *output_name;
	struct vc_staged output;
};

/* Parse the command line. Exits after --help or --version, and with 2 after a bad command line.
 *
 *	vc_cli_start(&cli, &program, argc, argv);
 *	return vc_cli_finish(&cli, work(&cli, &settings));
 */
void vc_cli_start(struct vc_cli *cli, const struct vc_program *program, int argc, char **argv);

/* Whether -o names a file that ends in .svg, in either case. */
bool vc_cli_names_svg(const struct vc_cli *cli);

/* Set cli->out. Call it as late as possible: a failure after it ends the stream with the error
 * line. */
int vc_cli_output(struct vc_cli *cli);

/* Write finished text, or a table, to the output. The text is cleared. */
int vc_cli_write(struct vc_cli *cli, struct vc_buf *text);
int vc_cli_write_table(struct vc_cli *cli, const struct vc_candidates *candidates);

/* With `result` 0, close the output and put the -o file in place; otherwise print cli->err and
 * leave that file as it was. Frees all, and returns the exit status. */
int vc_cli_finish(struct vc_cli *cli, int result);
#endif
