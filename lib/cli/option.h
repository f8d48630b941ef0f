/* One table of options drives parsing, range checks, --help and shell completion. */
#ifndef VC_CLI_OPTION_H
#define VC_CLI_OPTION_H
#include "base/list.h"
#include "theory/pipeline.h"
#include <math.h>

enum vc_option_kind {
	VC_OPT_END,
	VC_OPT_FLAG,
	VC_OPT_SIZE,
	VC_OPT_REAL,
	VC_OPT_STRING,
	VC_OPT_CHOICE,
	VC_OPT_NUMBERS,
	VC_OPT_NAMES
};

/* Values from low to high. An end that is open is not allowed itself. */
struct vc_range {
	double low, high;
	bool open_low, open_high, whole;
};
#define VC_FROM(a, b) .range = {.low = (a), .high = (b)}
#define VC_ABOVE(a, b) .range = {.low = (a), .high = (b), .open_low = true}
#define VC_INSIDE(a, b) .range = {.low = (a), .high = (b), .open_low = true, .open_high = true}
#define VC_WHOLE(a, b) .range = {.low = (a), .high = (b), .whole = true}

/* A name of one letter is typed as -C, a longer one as --cache. The target keeps its value unless
 * the option is given. A LIST that is given twice is joined; any other option keeps its last value.
 */
struct vc_option {
	enum vc_option_kind kind;
	const char *name;
	const char *argument; /* as help shows it: FILE, DIR, N, LIST */
	const char *help;     /* ends with the default, in parentheses, where there is one */
	union {
		bool *flag;
		size_t *size;
		double *real;
		const char **string;
		int *choice;
		struct vc_numbers *numbers;
		struct vc_names *names;
	} target;
	struct vc_range range;
	const char *const *choices; /* ends with NULL; for a string they only feed completion */
	const char *alias;          /* a second name */
	bool *given;                /* set if the option is given */
	bool writes;                /* it names a file that is written */
	/* It cannot change a model, so the code over pipelines does not pay for it. */
	bool free;
	/* What a string or names stand for, if that is cheaper to pay for than their spelling. */
	enum vc_setting_kind means;
};

/* The last arguments are the help, then a range for numbers, then any other member by name:
 *   VC_SIZE("depth", "D", &depth, "at most D tests on a path", VC_FROM(0, 64), .given = &limited)
 */
#define VC_FLAG(key, to, ...)                                                                      \
	{                                                                                          \
		.kind = VC_OPT_FLAG, .name = (key), .target.flag = (to), .help = __VA_ARGS__       \
	}
#define VC_SIZE(key, arg, to, ...)                                                                 \
	{                                                                                          \
		.kind = VC_OPT_SIZE, .name = (key), .argument = (arg), .target.size = (to),        \
		.help = __VA_ARGS__                                                                \
	}
#define VC_REAL(key, arg, to, ...)                                                                 \
	{                                                                                          \
		.kind = VC_OPT_REAL, .name = (key), .argument = (arg), .target.real = (to),        \
		.help = __VA_ARGS__                                                                \
	}
#define VC_STRING(key, arg, to, ...)                                                               \
	{                                                                                          \
		.kind = VC_OPT_STRING, .name = (key), .argument = (arg), .target.string = (to),    \
		.help = __VA_ARGS__                                                                \
	}
#define VC_CHOICE(key, arg, to, words, ...)                                                        \
	{                                                                                          \
		.kind = VC_OPT_CHOICE, .name = (key), .argument = (arg), .target.choice = (to),    \
		.choices = (words), .help = __VA_ARGS__                                            \
	}
#define VC_NUMBERS(key, to, ...)                                                                   \
	{                                                                                          \
		.kind = VC_OPT_NUMBERS, .name = (key), .argument = "LIST", .target.numbers = (to), \
		.help = __VA_ARGS__                                                                \
	}
#define VC_NAMES(key, to, ...)                                                                     \
	{                                                                                          \
		.kind = VC_OPT_NAMES, .name = (key), .argument = "LIST", .target.names = (to),     \
		.help = __VA_ARGS__                                                                \
	}

/* "-" or "--", whichever goes before `name`. */
const char *vc_option_dashes(const char *name);

bool vc_option_takes_file(const struct vc_option *option);

/* Parse argv against `tables`, a list that ends with NULL, of tables that each end with {0}.
 * Options and operands may mix, and `--` ends the options. Failure is VC_EUSAGE. */
int vc_parse_options(struct vc_names *operands, const struct vc_option *const *tables, int argc,
                     char **argv, struct vc_arena *arena, struct vc_err *err);
#endif
