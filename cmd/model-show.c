/* model-show: a model as rules, weights, a picture or a program; or chosen fields of each row. */
#include "cli/cli.h"
#include "describe/show.h"
#include "feature/typed_stream.h"
#include "model/cell.h"
#include "plot/chart/chart.h"
#include <string.h>
#include <unistd.h>

enum show_form {
	RULES,
	TREE,
	WEIGHTS,
	SUPPORT,
	SCORECARD,
	IMPORTANCE,
	EFFECT,
	DOT,
	SVG,
	BOUNDARY,
	SQL,
	C,
	AWK,
	LIBSVM,
	SUITED
};

static const char *const form_names[] = {"rules",      "tree",   "weights", "support", "scorecard",
                                         "importance", "effect", "dot",     "svg",     "boundary",
                                         "sql",        "c",      "awk",     "libsvm",  NULL};
static vc_show_fn *const forms[] = {
        vc_show_rules,      vc_show_tree,   vc_show_weights, vc_show_support, vc_show_scorecard,
        vc_show_importance, vc_show_effect, vc_show_dot,     vc_show_svg,     vc_show_boundary,
        vc_show_sql,        vc_show_c,      vc_show_awk,     vc_show_libsvm};

struct settings {
	int form;
	const char *data, *table;
	size_t digits;
	struct vc_names fields;
};

static bool reads_data(int form)
{
	return form == IMPORTANCE || form == EFFECT || form == BOUNDARY || form == LIBSVM;
}

static int write_result(struct vc_cli *cli, struct vc_showing *show, enum show_form form)
{
	const bool drawn = (form == IMPORTANCE || form == EFFECT) && vc_cli_names_svg(cli);

	if (drawn && !show->table.n)
		return vc_fail(&cli->err, VC_EDATA,
		               "the model uses no column, so there is nothing to draw");
	if (drawn && !show->text.failed && vc_draw_table(&show->text, &show->table, &cli->err) < 0)
		return -1;
	if (vc_cli_write(cli, &show->text) < 0)
		return -1;
	if (show->table.columns.count && !drawn &&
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
	show->brief = form == SUITED;
	if (vc_showing_open(show, &cli->err) < 0)
		return -1;
	vc_buf_text(&show->text, show->row ? "\n" : "");
	if (show->brief || show->candidates->n > 1) {
		if (vc_show_summary(show, &cli->err) < 0)
			return -1;
		vc_buf_char(&show->text, '\n');
	}
	if (form >= SUITED)
		for (form = RULES;
		     form < LIBSVM && strcmp(form_names[form], vc_suited_form(show->model)) != 0;)
			form++;
	if ((form == IMPORTANCE && show->data ? vc_show_permutation : forms[form])(show,
	                                                                           &cli->err) < 0)
		return cli->err.code == VC_EDATA && !show->data
		               ? vc_candidates_blame(show->candidates, show->row, &cli->err)
		               : -1;
	return write_result(cli, show, form);
}

static int show_row(struct vc_cli *cli, const struct settings *settings,
                    const struct vc_candidates *candidates, size_t row)
{
	struct vc_model model = {0};
	struct vc_showing show = {
	        .model = &model,
	        .candidates = candidates,
	        .row = row,
	        .data = settings->data && reads_data(settings->form) ? &cli->source : NULL,
	        .table_name = settings->table ? settings->table : "data",
	        .digits = (int)settings->digits,
	        .terminal = !cli->output_name && isatty(STDOUT_FILENO),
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
	if ((settings->form == BOUNDARY || settings->form == EFFECT) && !settings->data)
		return vc_fail(&cli->err, VC_EUSAGE, "--as %s needs rows; give --data FILE",
		               form_names[settings->form]);
	if (settings->table && (settings->form != SQL || !*settings->table))
		return vc_fail(&cli->err, VC_EUSAGE,
		               "--table gives the name of a table to --as sql");
	if (settings->digits &&
	    (settings->fields.count || (settings->form >= SQL && settings->form != SUITED)))
		vc_tell(&cli->run, VC_NOTE, "--digits rounds neither programs nor --fields");
	if (settings->data && !reads_data(settings->form))
		vc_tell(&cli->run, VC_NOTE,
		        "only --as importance, effect, boundary and libsvm read --data");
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
	        VC_STRING("data", "FILE", &settings.data,
	                  "rows for importance, effect, boundary and libsvm"),
	        VC_STRING("table", "NAME", &settings.table, "the table that --as sql reads (data)"),
	        VC_SIZE("digits", "N", &settings.digits, "round to N significant digits",
	                VC_FROM(1, 17)),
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
