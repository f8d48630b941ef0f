/* data-draw: samples from distributions whose Bayes risk is known. */
#include "base/number.h"
#include "cli/cli.h"
#include "theory/distribution.h"
#include <string.h>

enum { BLOCK_BYTES = 1 << 16 };

struct settings {
	size_t n, d, seed;
	double noise;
	bool list, counted;
};

static int find_distribution(const struct vc_distribution **out, struct vc_cli *cli, size_t d)
{
	const struct vc_distribution *from = vc_distributions;

	if (cli->operands.count != 1)
		return vc_fail(&cli->err, VC_EUSAGE, "name one distribution; --list shows them");
	while (from->name && strcmp(from->name, cli->operands.items[0]) != 0)
		from++;
	if (!from->name)
		return vc_fail(&cli->err, VC_EUSAGE, "no distribution '%.80s'; --list shows them",
		               cli->operands.items[0]);
	if (from->header && d != 0 && d != from->d)
		return vc_fail(&cli->err, VC_EUSAGE, "%s always has %zu features; leave out -d",
		               from->name, from->d);
	*out = from;
	return 0;
}

static int describe(struct vc_candidates *candidates, const struct vc_draw *draw,
                    struct vc_err *err)
{
	const char *task = draw->from->regress ? "regression" : "classification";
	const double risk = vc_round_digits(vc_draw_bayes_risk(draw), 10, VC_NEAREST);
	const size_t row = candidates->n;

	if (vc_candidates_add_row(candidates, err) < 0 ||
	    vc_candidates_set(candidates, row, 0, vc_span_of(draw->from->name), err) < 0 ||
	    vc_candidates_set(candidates, row, 1, vc_span_of(task), err) < 0 ||
	    vc_candidates_set_number(candidates, row, 2, (double)draw->d, err) < 0)
		return -1;
	return vc_candidates_set_number(candidates, row, 3, risk, err);
}

static int list(struct vc_cli *cli, const struct settings *settings,
                const struct vc_distribution *only)
{
	static const char *const names[] = {"name", "task", "d", "bayes_risk"};
	struct vc_candidates candidates = {0};
	int result = 0;

	for (size_t j = 0, column; result == 0 && j < VC_COUNT(names); j++)
		result = vc_candidates_column(&candidates, &column, names[j], &cli->err);
	for (const struct vc_distribution *from = vc_distributions; from->name; from++) {
		const struct vc_draw draw = vc_draw_start(from, settings->d, settings->noise, 0);

		if (result == 0 && (!only || from == only))
			result = describe(&candidates, &draw, &cli->err);
	}
	if (result == 0)
		result = vc_cli_write_table(cli, &candidates);
	vc_candidates_free(&candidates);
	return result;
}

static int sample(struct vc_cli *cli, const struct settings *settings,
                  const struct vc_distribution *from)
{
	struct vc_draw draw = vc_draw_start(from, settings->d, settings->noise, settings->seed);
	struct vc_buf text = {0};
	int result = 0;

	vc_progress_advice(&cli->run, "lower -n");
	vc_draw_header(&draw, &text);
	for (size_t i = 0; result == 0 && i < settings->n; i++) {
		vc_draw_row(&draw, &text);
		if (text.length >= BLOCK_BYTES || text.failed) {
			result = vc_cli_write(cli, &text);
			vc_progress(&cli->run, "drawing", (double)i / (double)settings->n);
		}
	}
	if (result == 0)
		result = vc_cli_write(cli, &text);
	vc_buf_free(&text);
	return result;
}

static int work(struct vc_cli *cli, const struct settings *settings)
{
	const struct vc_distribution *from = NULL;

	if (settings->list && settings->counted)
		return vc_fail(&cli->err, VC_EUSAGE, "--list draws no rows; leave out -n");
	if (settings->list && cli->operands.count == 0)
		return list(cli, settings, NULL);
	if (find_distribution(&from, cli, settings->d) < 0)
		return -1;
	if (settings->list)
		return list(cli, settings, from);
	if (!settings->counted)
		return vc_fail(&cli->err, VC_EUSAGE, "say how many rows to draw, with -n");
	return sample(cli, settings, from);
}

int main(int argc, char **argv)
{
	struct settings settings = {.seed = 1, .noise = NAN};
	const struct vc_option options[] = {
	        VC_SIZE("n", "ROWS", &settings.n, "rows to draw", VC_FROM(1, 1e15),
	                .given = &settings.counted),
	        VC_SIZE("d", "FEATURES", &settings.d, "input columns (as --list shows)",
	                VC_FROM(1, 1e6)),
	        VC_REAL("noise", "P", &settings.noise,
	                "chance that a label is flipped (0); for wave, the noise's deviation (0.1)",
	                VC_FROM(0, 1)),
	        VC_SIZE("seed", "N", &settings.seed, "which sample to draw (1)",
	                VC_FROM(0, INFINITY)),
	        VC_FLAG("list", &settings.list, "list the distributions, with their Bayes risk"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "data-draw",
	        .operands = "gauss|plane|rings|checker|coin|people|wave",
	        .about = "draw rows from a distribution whose Bayes risk is known",
	        .example = "data-draw people -n 5000 | tree-grow | bound | srm-select",
	        .options = options,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	return vc_cli_finish(&cli, work(&cli, &settings));
}
