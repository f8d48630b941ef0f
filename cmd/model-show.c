/* model-show: a model as rules, weights, a picture or a program; or chosen fields of each row. */
#include "cli/cli.h"
#include "describe/show.h"
#include "feature/typed_stream.h"
#include "model/cell.h"

enum show_form {
	RULES,
	TREE,
	WEIGHTS,
	SUPPORT,
	IMPORTANCE,
	DOT,
	SVG,
	BOUNDARY,
	AWK,
	LIBSVM,
	SUITED
};

static const char *const form_names[] = {"rules",      "tree",   "weights", "support",
                                         "importance", "dot",    "svg",     "boundary",
                                         "awk",        "libsvm", NULL};
static vc_show_fn *const forms[] = {
        vc_show_rules, vc_show_tree, vc_show_weights,  vc_show_support, vc_show_importance,
        vc_show_dot,   vc_show_svg,  vc_show_boundary, vc_show_awk,     vc_show_libsvm};

struct settings {
	int form;
	const char *data;
	struct vc_names fields;
};

static int write_result(struct vc_cli *cli, struct vc_showing *show, enum show_form form)
{
	if (vc_cli_write(cli, &show->text) < 0)
		return -1;
	if (show->table.columns.count &&
	    vc_candidates_write(cli->out, &show->table, cli->terminal || show->brief, &cli->err) <
	            0)
		return -1;
	if (show->omitted)
		vc_buf_printf(&show->text, "... and %zu more; --as %s writes them all\n",
		              show->omitted, form_names[form]);
	return vc_cli_write(cli, &show->text);
}

static int show_model(struct vc_cli *cli, struct vc_showing *show, enum show_form form)
{
	if (vc_showing_open(show, &cli->err) < 0)
		return -1;
	show->brief = form == SUITED;
	vc_buf_text(&show->text, show->row ? "\n" : "");
	if (show->brief || show->candidates->n > 1) {
		if (vc_show_summary(show, &cli->err) < 0)
			return -1;
		vc_buf_char(&show->text, '\n');
	}
	if (form >= SUITED)
		form = vc_model_tree(show->model)     ? RULES
		       : vc_model_kernel(show->model) ? SUPPORT
		                                      : WEIGHTS;
	if (forms[form](show, &cli->err) < 0)
		return cli->err.code == VC_EDATA && form != BOUNDARY
		               ? vc_candidates_blame(show->candidates, show->row, &cli->err)
		               : -1;
	return write_result(cli, show, form);
}

static int show_row(struct vc_cli *cli, const struct settings *settings,
                    const struct vc_candidates *candidates, size_t row)
{
	struct vc_model model = {0};
	struct vc_showing show = {.model = &model,
	                          .candidates = candidates,
	                          .row = row,
	                          .data = settings->data ? &cli->source : NULL,
	                          .run = &cli->run};
	int result = vc_model_load(&model, candidates, row, &cli->err);

	if (result == 0)
		result = show_model(cli, &show, (enum show_form)settings->form);
	vc_showing_free(&show);
	vc_model_free(&model);
	return result;
}

static int show_candidates(struct vc_cli *cli, const struct settings *settings,
                           const struct vc_candidates *candidates)
{
	if (settings->fields.count) {
		struct vc_candidates chosen = {0};
		int result = vc_show_fields(&chosen, candidates, settings->fields, &cli->err);

		if (result == 0)
			result = vc_cli_write_table(cli, &chosen);
		vc_candidates_free(&chosen);
		return result;
	}
	if (candidates->n > 1 && settings->form > TREE && settings->form != SUITED)
		return vc_fail(&cli->err, VC_EDATA,
		               "%s: there are %zu models; choose one with srm-select",
		               candidates->rows[0].file, candidates->n);
	for (size_t row = 0; row < candidates->n; row++)
		if (show_row(cli, settings, candidates, row) < 0)
			return -1;
	return 0;
}

static int work(struct vc_cli *cli, const struct settings *settings)
{
	const struct vc_names files = cli->operands;
	struct vc_candidates candidates = {0};

	if (settings->fields.count && settings->form != SUITED)
		return vc_fail(&cli->err, VC_EUSAGE, "--fields and --as cannot be used together");
	if (settings->form == BOUNDARY && !settings->data)
		return vc_fail(&cli->err, VC_EUSAGE,
		               "--as boundary needs the rows to draw; give --data FILE");
	if (settings->data && settings->form != BOUNDARY)
		vc_tell(&cli->run, VC_NOTE, "only --as boundary reads --data");
	if (settings->data && vc_reads_stdin(&settings->data, 1) &&
	    vc_reads_stdin(files.items, files.count))
		return vc_fail(&cli->err, VC_EUSAGE,
		               "the model and --data cannot both be standard input");
	cli->source.files = &settings->data;
	cli->source.file_count = 1;
	const char *advice = settings->fields.count ? NULL : "give a table that a fitter wrote";
	int result =
	        vc_candidates_read_models(&candidates, files.items, files.count, advice, &cli->err);

	if (result == 0)
		result = show_candidates(cli, settings, &candidates);
	vc_candidates_free(&candidates);
	return result;
}

int main(int argc, char **argv)
{
	struct settings settings = {.form = SUITED};
	const struct vc_option options[] = {
	        VC_CHOICE("as", "FORM", &settings.form, form_names,
	                  "what to write (a summary, and the form that suits the model)"),
	        VC_STRING("data", "FILE", &settings.data, "the rows that --as boundary draws"),
	        VC_NAMES("fields", &settings.fields, "write these fields of every row as a table"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "model-show",
	        .operands = "[CANDIDATES]...",
	        .about = "show a model as rules, weights, a picture or a program",
	        .example = "tree-grow census.tsv | bound | srm-select | model-show",
	        .options = options,
	        .shares = VC_READS_DATA | VC_THREADED,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	if (settings.form == SUITED && !settings.fields.count && vc_cli_names_svg(&cli))
		settings.form = settings.data ? BOUNDARY : SVG;
	return vc_cli_finish(&cli, work(&cli, &settings));
}
