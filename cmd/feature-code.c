/* feature-code: mixed text and numbers to scaled numbers. */
#include "cli/derive_filter.h"

struct settings {
	struct vc_coding coding;
	bool chosen; /* some option says how to code */
	const char *like;
};

static int begin(struct vc_deriver *deriver, struct vc_cli *cli, const struct settings *settings)
{
	const struct vc_source *source = &cli->source;

	if (!settings->like)
		return vc_derive_coded(deriver, source, &settings->coding, &cli->run, &cli->err);
	if (settings->chosen)
		return vc_fail(&cli->err, VC_EUSAGE,
		               "--like takes the coding from CODED; leave out --scale, --bins and "
		               "--max-levels");
	if (vc_reads_stdin(&settings->like, 1) && vc_reads_stdin(source->files, source->file_count))
		return vc_fail(&cli->err, VC_EUSAGE,
		               "CODED and the data cannot both be standard input");
	return vc_derive_like(deriver, source, settings->like, &cli->run, &cli->err);
}

int main(int argc, char **argv)
{
	static const char *const scales[] = {"z", "range", "none", "log", "rank", NULL};
	struct settings settings = {.coding = {.scale = VC_SCALE_Z, .max_levels = 100}};
	const struct vc_option options[] = {
	        VC_CHOICE("scale", "HOW", &settings.coding.scale, scales,
	                  "z for mean 0 and deviation 1, range for 0 to 1, none, or z of the log "
	                  "or rank (z)",
	                  .given = &settings.chosen),
	        VC_SIZE("bins", "N", &settings.coding.bins,
	                "cut each number into up to N 0/1 columns of equal frequency",
	                VC_FROM(2, VC_BINS_MAX), .given = &settings.chosen),
	        VC_SIZE("max-levels", "N", &settings.coding.max_levels,
	                "at most N columns for a text column; the rarest levels share one (100)",
	                VC_FROM(2, VC_CODED_LEVELS_MAX), .given = &settings.chosen),
	        VC_STRING("like", "FILE", &settings.like,
	                  "code as the header of this coded table says"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "feature-code",
	        .about = "turn mixed text and numbers into scaled numbers",
	        .example = "feature-code census.tsv | svm-dual -C 1",
	        .options = options,
	        .shares = VC_READS_DATA | VC_THREADED | VC_IN_PLACE,
	};
	struct vc_deriver deriver = {0};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	const int result = begin(&deriver, &cli, &settings);

	return vc_derive_filter_finish(&cli, &deriver, result);
}
