/* bound: put a penalty and an upper bound on the true risk of each candidate. */
#include "base/number.h"
#include "bound/bound_text.h"
#include "bound/calculator.h"
#include "cli/cli.h"
#include <string.h>

enum { METHODS_MAX = 64 };

struct settings {
	int method;
	const char *delta;
	bool list, explain, once;
	struct vc_numbers inputs[VC_INPUT_COUNT];
};

static int read_delta(double *delta, const char *text, struct vc_err *err)
{
	if (!text)
		*delta = VC_DELTA_DEFAULT;
	else if (strcmp(text, "auto") == 0)
		*delta = VC_DELTA_AUTO;
	else if (!vc_parse_finite(delta, vc_span_of(text)) || *delta <= 0 || *delta >= 1)
		return vc_fail(err, VC_EUSAGE,
		               "--delta takes a number above 0 and below 1, or auto, not '%.80s'",
		               text);
	return 0;
}

static int fill(struct vc_candidates *candidates, struct vc_buf *explanation, struct vc_cli *cli,
                const struct settings *settings)
{
	const struct vc_method *method = &vc_methods[settings->method];
	bool calculating = false;
	double delta;

	for (size_t j = 0; j < VC_INPUT_COUNT; j++)
		calculating |= settings->inputs[j].count > 0;
	if (read_delta(&delta, settings->delta, &cli->err) < 0)
		return -1;
	if (settings->once && !method->tests)
		return vc_fail(&cli->err, VC_EUSAGE,
		               "--once is for test tables; add --method binomial");
	if (calculating && cli->operands.count > 0)
		return vc_fail(&cli->err, VC_EUSAGE,
		               "give a table or the calculator's numbers, not both");
	if (calculating)
		return vc_calculate(candidates, settings->inputs, method, delta, explanation,
		                    &cli->err);
	if (vc_candidates_read(candidates, cli->operands.items, cli->operands.count, &cli->err) < 0)
		return -1;
	return vc_certify_as(candidates,
	                     &(struct vc_certification){method, delta, settings->once, explanation},
	                     &cli->run, &cli->err);
}

static int work(struct vc_cli *cli, const struct settings *settings)
{
	struct vc_candidates candidates = {0};
	struct vc_buf text = {0};
	int result = settings->list
	                     ? 0
	                     : fill(&candidates, settings->explain ? &text : NULL, cli, settings);

	if (settings->list)
		vc_list_methods(&text, cli->terminal);
	if (result == 0)
		result = settings->list || settings->explain ? vc_cli_write(cli, &text)
		                                             : vc_cli_write_table(cli, &candidates);
	vc_buf_free(&text);
	vc_candidates_free(&candidates);
	return result;
}

int main(int argc, char **argv)
{
	const char *methods[METHODS_MAX + 1] = {0};
	struct settings settings = {0};
	struct vc_numbers *in = settings.inputs;
	const struct vc_option options[] = {
	        VC_CHOICE("method", "NAME", &settings.method, methods, "the inequality (best)"),
	        VC_STRING("delta", "P", &settings.delta,
	                  "the chance that the guarantee fails, or auto for 1/sqrt(n+1) (0.05)"),
	        VC_FLAG("once", &settings.once,
	                "binomial: these models are the only look at the test rows"),
	        VC_FLAG("explain", &settings.explain, "say in words where each bound comes from"),
	        VC_FLAG("list", &settings.list,
	                "list each method's formula, inputs and conditions"),
	        VC_NUMBERS("n", &in[VC_IN_N], "calculator: rows", VC_WHOLE(1, 1e15)),
	        VC_NUMBERS("errors", &in[VC_IN_ERRORS], "calculator: errors (0)",
	                   VC_FROM(0, 1e300)),
	        VC_NUMBERS("risk", &in[VC_IN_RISK], "calculator: errors / n, in place of --errors",
	                   VC_FROM(0, 1e300)),
	        VC_NUMBERS("vc", &in[VC_IN_VC], "calculator: VC dimension", VC_FROM(0, INFINITY)),
	        VC_NUMBERS("k", &in[VC_IN_K], "calculator: rung of the ladder", VC_WHOLE(0, 1e15)),
	        VC_NUMBERS("d", &in[VC_IN_D], "calculator: features, for castro-tree",
	                   VC_WHOLE(1, 1e15)),
	        VC_NUMBERS("bits", &in[VC_IN_BITS], "calculator: code length",
	                   VC_FROM(0, INFINITY)),
	        VC_NUMBERS("log-growth", &in[VC_IN_LOG_GROWTH],
	                   "calculator: ln of the growth function at 5n", VC_FROM(0, INFINITY)),
	        VC_NUMBERS("gibbs", &in[VC_IN_GIBBS], "calculator: risk of the Gibbs classifier",
	                   VC_FROM(0, 1)),
	        VC_NUMBERS("kl", &in[VC_IN_KL], "calculator: divergence from the prior, in nats",
	                   VC_FROM(0, INFINITY)),
	        VC_NUMBERS("epsilon", &in[VC_IN_EPSILON],
	                   "calculator: find the rows for this penalty", VC_INSIDE(0, INFINITY)),
	        {0},
	};
	const struct vc_program program = {
	        .name = "bound",
	        .about = "put an upper bound on the true risk of each candidate",
	        .example = "data-hold census.tsv | tree-boost | bound | srm-select",
	        .options = options,
	        .shares = VC_IN_PLACE,
	};
	struct vc_cli cli;

	for (size_t i = 0; i < METHODS_MAX && vc_methods[i].name; i++)
		methods[i] = vc_methods[i].name;
	vc_cli_start(&cli, &program, argc, argv);
	return vc_cli_finish(&cli, work(&cli, &settings));
}
