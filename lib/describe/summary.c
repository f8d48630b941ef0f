/* What a candidate row says of its model: in plain words, or as chosen fields. */
#include "describe/show.h"
#include "describe/words.h"
#include <math.h>

int vc_show_refuse(const struct vc_model *model, const char *as, const char *needs,
                   struct vc_err *err)
{
	return vc_fail(err, VC_EDATA, "--as %s needs %s, and this is %s; try --as %s", as, needs,
	               vc_model_noun(model),
	               vc_model_tree(model)     ? "rules"
	               : vc_model_kernel(model) ? "support"
	                                        : "weights");
}

int vc_check_field(const struct vc_candidates *candidates, const char *name, struct vc_err *err)
{
	if (vc_is_builtin_field(vc_span_of(name)) || vc_candidates_has(candidates, name))
		return 0;
	return vc_fail(
	        err, VC_EDATA,
	        "%s: there is no field '%.80s'; name a column, or a key of params or evidence",
	        candidates->rows[0].file, name);
}

/* Whether a cell can hold the text, and a reader would give it back. */
static bool fits_a_cell(struct vc_span text)
{
	for (size_t i = 0; i < text.length; i++)
		if ((unsigned char)text.text[i] < ' ' || text.text[i] == 0x7f)
			return false;
	return text.length && text.text[0] != ' ' && text.text[text.length - 1] != ' ';
}

/* The value of a key has a cell to itself here, so it needs no percent-encoding. */
static int copy_field(struct vc_candidates *out, size_t column,
                      const struct vc_candidates *candidates, size_t row, struct vc_err *err)
{
	const struct vc_span name = out->columns.items[column];
	struct vc_buf plain = {0};
	struct vc_span cell;

	if (!vc_candidates_field(&cell, candidates, row, name.text))
		return 0;
	if (vc_dict_find(&candidates->columns, name) == VC_NONE &&
	    vc_percent_decode(&plain, cell) && fits_a_cell(vc_span_of(vc_buf_string(&plain))))
		cell = vc_span_of(plain.text);
	const int result =
	        plain.failed ? vc_fail_memory(err) : vc_candidates_set(out, row, column, cell, err);

	vc_buf_free(&plain);
	return result;
}

int vc_show_fields(struct vc_candidates *out, const struct vc_candidates *candidates,
                   struct vc_names fields, struct vc_err *err)
{
	for (size_t j = 0, column; j < fields.count; j++) {
		if (vc_check_field(candidates, fields.items[j], err) < 0)
			return -1;
		if (vc_candidates_column(out, &column, fields.items[j], err) < 0)
			return -1;
		if (column != j)
			return vc_fail(err, VC_EUSAGE, "--fields names '%.80s' twice",
			               fields.items[j]);
	}
	for (size_t row = 0; row < candidates->n; row++) {
		if (vc_candidates_add_row(out, err) < 0)
			return -1;
		for (size_t j = 0; j < fields.count; j++)
			if (copy_field(out, j, candidates, row, err) < 0)
				return -1;
	}
	return 0;
}

double vc_field_value(const struct vc_candidates *candidates, size_t row, const char *name)
{
	struct vc_span text;
	double value;

	return vc_candidates_field(&text, candidates, row, name) && vc_parse_number(&value, text)
	               ? value
	               : NAN;
}

static double number(const struct vc_showing *show, const char *name)
{
	return vc_field_value(show->candidates, show->row, name);
}

static void say_field(struct vc_showing *show, const char *before, const char *name,
                      const char *after)
{
	struct vc_span text;

	if (!vc_candidates_field(&text, show->candidates, show->row, name))
		return;
	vc_buf_text(&show->text, before);
	vc_escape_terminal(&show->text, text);
	vc_buf_text(&show->text, after);
}

static void say_model(struct vc_showing *show)
{
	const struct vc_model *model = show->model;
	struct vc_buf *out = &show->text;

	vc_buf_text(out, "model           ");
	say_field(show, "", "family", " ");
	vc_buf_text(out, "for ");
	vc_say_text(out, model->target.name);
	if (vc_model_tree(model)) {
		vc_buf_text(out, ": ");
		vc_say_count(out, model->tree.count / 2, "split");
		vc_buf_text(out, " on ");
		vc_say_count(out, model->input_count, "column");
	} else {
		vc_buf_printf(out, ": %s%s in ",
		              vc_model_has_weights(model) ? "linear"
		                                          : vc_kernel_names[model->kernel.kind],
		              vc_model_has_weights(model) ? "" : " kernel");
		vc_say_count(out, vc_feature_count(model->inputs, model->input_count), "feature");
		say_field(show, ", ", "sv", " support vectors");
	}
	vc_buf_char(out, '\n');
	say_field(show, "settings        ", "params", "\n");
}

static void say_risk(struct vc_showing *show, double risk, enum vc_rounding way)
{
	if (show->model->target.classes) {
		vc_say_percent(&show->text, risk, way);
		return;
	}
	vc_buf_number(&show->text, isfinite(risk) ? vc_round_digits(risk, 4, way) : risk);
	vc_buf_text(&show->text, " (mean square)");
}

static void say_measure(struct vc_showing *show, const char *title, const char *name,
                        const char *remark)
{
	if (isnan(number(show, name)))
		return;
	vc_buf_printf(&show->text, "%-16s", title);
	say_risk(show, number(show, name), VC_NEAREST);
	vc_buf_printf(&show->text, "%s\n", remark);
}

static void say_bound(struct vc_showing *show)
{
	const double bound = number(show, "bound"), delta = number(show, "delta");
	const bool proven = vc_field_is(show->candidates, show->row, "status", "proven");
	struct vc_buf *out = &show->text;

	if (isnan(bound))
		return;
	vc_buf_text(out, "bound           ");
	if (isinf(bound) || (show->model->target.classes && bound >= 1)) {
		vc_buf_number(out, isinf(bound) ? bound : vc_round_digits(bound, 3, VC_UP));
		vc_buf_text(out, ", which says nothing of the true error");
	} else {
		vc_buf_text(out, proven ? "true error at most " : "");
		say_risk(show, bound, VC_UP);
		if (proven && delta > 0 && delta < 1) {
			const double confidence = 1 - fmax(delta, 1e-6) + 1e-15;

			vc_buf_text(out, ", with ");
			vc_say_digits(out, 100 * vc_round_digits(confidence, 6, VC_DOWN), 6);
			vc_buf_text(out, "% confidence");
		}
		vc_buf_text(out, proven ? "" : ", a guide and no guarantee");
	}
	vc_buf_text(out, proven ? " (proven" : " (heuristic");
	say_field(show, ", ", "method", "");
	vc_buf_text(out, ")\n");
}

int vc_show_summary(struct vc_showing *show, struct vc_err *err)
{
	struct vc_buf *out = &show->text;

	say_model(show);
	if (!isnan(number(show, "risk"))) {
		vc_buf_text(out, "training error  ");
		say_risk(show, number(show, "risk"), VC_NEAREST);
		say_field(show, ", ", "errors", "");
		say_field(show, isnan(number(show, "errors")) ? " on " : " of ", "n", " rows");
		vc_buf_text(out, vc_field_is(show->candidates, show->row, "optimal", "yes")
		                         ? ", proven optimal\n"
		                         : "\n");
	}
	say_measure(show, "cross-validated", "cv_risk", "");
	/* Ridge alone has the exact figure, and writes dof beside it. */
	say_measure(show, "leave-one-out", "loo",
	            isnan(number(show, "dof")) ? ", an estimate that is often far too high" : "");
	say_measure(show, "test error", "test_risk", "");
	say_bound(show);
	if (vc_field_is(show->candidates, show->row, "converged", "no"))
		vc_buf_text(out, "caution         the solver did not converge\n");
	return vc_buf_check(out, err);
}
