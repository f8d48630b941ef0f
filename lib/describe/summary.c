/* What a candidate row says of its model, in plain words. */
#include "candidates/fields.h"
#include "describe/show.h"
#include "describe/words.h"
#include <math.h>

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
	const struct vc_forest *forest = vc_model_forest(model);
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
	} else if (forest) {
		vc_buf_text(out, ": ");
		vc_say_count(out, forest->count / forest->outputs, "round");
		vc_buf_text(out, " of trees on ");
		vc_say_count(out, model->input_count, "column");
		vc_buf_text(out, vc_is_additive(model) ? ", additive" : "");
	} else {
		vc_buf_printf(out, ": %s%s in ",
		              vc_model_is_linear(model) ? "linear"
		                                        : vc_kernel_names[model->kernel.kind],
		              vc_model_is_linear(model) ? "" : " kernel");
		vc_say_count(out, vc_feature_count(model->inputs, model->input_count), "feature");
		say_field(show, ", ", "sv", " support vectors");
	}
	vc_buf_char(out, '\n');
	say_field(show, "settings        ", "params", "\n");
}

static void say_number(struct vc_showing *show, double value, int digits, enum vc_rounding way)
{
	digits = show->digits ? show->digits : digits;
	vc_buf_number(&show->text, isfinite(value) && digits <= 15
	                                   ? vc_round_digits(value, digits, way)
	                                   : value);
}

/* A share is rounded before it is scaled, so that the product's own error cannot tip it. */
static void say_share(struct vc_showing *show, double share, enum vc_rounding way)
{
	const int digits = !show->digits ? 3 : show->digits < 14 ? show->digits : 14;

	vc_say_digits(&show->text,
	              isfinite(share) ? 100 * vc_round_digits(share, digits, way) : share, digits);
	vc_buf_char(&show->text, '%');
}

static void say_risk(struct vc_showing *show, double risk, enum vc_rounding way)
{
	if (show->model->target.classes) {
		say_share(show, risk, way);
		return;
	}
	say_number(show, risk, 4, way);
	vc_buf_text(&show->text, " (mean square)");
}

/* One line for a field that the row has. In `words`, % stands for its value as a share, # as a
 * number, ! as an error, and @ for the class that is looked for. */
static void say_line(struct vc_showing *show, const char *title, const char *name,
                     const char *words, enum vc_rounding way)
{
	const struct vc_model *model = show->model;
	const uint32_t positive = vc_sought_class(model);
	const double value = number(show, name);
	struct vc_span named;

	if (isnan(value))
		return;
	vc_buf_printf(&show->text, "%-16s", title);
	for (; *words; words++) {
		if (*words == '%')
			say_share(show, value, way);
		else if (*words == '#')
			say_number(show, value, 4, way);
		else if (*words == '!')
			say_risk(show, value, way);
		else if (*words != '@')
			vc_buf_char(&show->text, *words);
		else if (vc_field_find(vc_span_of(name))->subject == VC_OF_TEST &&
		         vc_candidates_field(&named, show->candidates, show->row, "positive"))
			vc_escape_terminal(&show->text, named);
		else if (model->target.classes)
			vc_say_text(&show->text, model->target.classes->items[positive].text);
	}
	vc_buf_char(&show->text, '\n');
}

/* An error, with the count behind it. */
static void say_counted(struct vc_showing *show, const char *title, const char *const fields[3],
                        const char *remark)
{
	if (isnan(number(show, fields[0])))
		return;
	vc_buf_printf(&show->text, "%-16s", title);
	say_risk(show, number(show, fields[0]), VC_NEAREST);
	say_field(show, ", ", fields[1], "");
	say_field(show, isnan(number(show, fields[1])) ? " on " : " of ", fields[2], " rows");
	if (!show->model->target.classes) {
		vc_buf_text(&show->text, "; its root is ");
		say_number(show, sqrt(number(show, fields[0])), 4, VC_NEAREST);
	}
	vc_buf_printf(&show->text, "%s\n", remark);
}

static void say_decision(struct vc_showing *show)
{
	const struct vc_model *model = show->model;
	struct vc_buf *out = &show->text;

	if (model->cut.present) {
		vc_buf_text(out, "cut             predicts ");
		vc_say_text(out, model->target.classes->items[model->cut.positive].text);
		vc_buf_text(out, " where its score is at least ");
		say_number(show, model->cut.at, 4, VC_NEAREST);
		vc_buf_char(out, '\n');
	}
	if (model->cover.present && !model->target.classes) {
		vc_buf_text(out, "interval        the prediction, give or take ");
		say_number(show, model->cover.radius, 4, VC_UP);
		vc_buf_char(out, '\n');
	} else if (model->cover.present) {
		say_line(show, "set of classes", "width", "# classes for a row, on average",
		         VC_NEAREST);
	}
}

static void say_results(struct vc_showing *show)
{
	static const struct summary_line {
		const char *title, *field, *words;
	} held[] =
	        {
	                {"flagged", "flagged", "% of the rows"},
	                {"held recall", "held_recall", "finds % of the rows that are @"},
	                {"held precision", "held_precision",
	                 "% of the rows that it calls @ are so"},
	                {"held alarms", "held_alarms", "wrongly flags % of the other rows"},
	                {"held AUC", "held_auc", "#, where 0.5 is chance and 1 a perfect ranking"},
	        },
	  test[] = {
	          {"test recall", "recall", "finds % of the rows that are @"},
	          {"test precision", "precision", "% of the rows that it calls @ are so"},
	          {"test AUC", "test_auc", "#, where 0.5 is chance and 1 a perfect ranking"},
	          {"test R2", "r2", "#, where 0 is guessing the mean and 1 is perfect"},
	          {"typical miss", "mae", "# on the test rows (mean absolute error)"},
	  };
	const bool optimal = vc_field_is(show->candidates, show->row, "optimal", "yes");

	say_counted(show, "training error", (const char *[]){"risk", "errors", "n"},
	            optimal ? ", proven optimal" : "");
	say_line(show, "cross-validated", "cv_risk", "!", VC_NEAREST);
	say_line(show, "", "cv_auc", "AUC #", VC_NEAREST);
	/* Ridge alone has the exact figure, and writes dof beside it. */
	say_line(show, "leave-one-out", "loo",
	         isnan(number(show, "dof")) ? "!, an estimate that is often far too high" : "!",
	         VC_NEAREST);
	say_counted(show, "held error", (const char *[]){"held_risk", "held_errors", "held_n"}, "");
	for (size_t i = 0; i < VC_COUNT(held); i++)
		say_line(show, held[i].title, held[i].field, held[i].words, VC_NEAREST);
	say_counted(show, "test error", (const char *[]){"test_risk", "test_errors", "test_n"}, "");
	for (size_t i = 0; i < VC_COUNT(test); i++)
		say_line(show, test[i].title, test[i].field, test[i].words, VC_NEAREST);
	if (isnan(number(show, "test_auc")) && isnan(number(show, "held_auc")) &&
	    isnan(number(show, "cv_auc")))
		say_line(show, "training AUC", "auc",
		         "#, where 0.5 is chance and 1 a perfect ranking", VC_NEAREST);
}

static void say_confidence(struct vc_showing *show, const char *before, const char *after)
{
	const double delta = number(show, "delta"), confidence = 1 - fmax(delta, 1e-6) + 1e-15;

	if (!(delta > 0 && delta < 1))
		return;
	vc_buf_printf(&show->text, "%swith ", before);
	vc_say_digits(&show->text, 100 * vc_round_digits(confidence, 6, VC_DOWN), 6);
	vc_buf_printf(&show->text, "%% confidence%s", after);
}

/* What a cut or a cover promises of new rows, each rounded to the safe side. */
static void say_limits(struct vc_showing *show)
{
	const bool proven = vc_field_is(show->candidates, show->row, "status", "proven");
	const char *title = proven ? "proven" : "not proven";
	const size_t start = show->text.length;

	say_line(show, title, "recall_floor", "recall of at least % on new rows", VC_DOWN);
	say_line(show, title, "precision_floor", "precision of at least % on new rows", VC_DOWN);
	say_line(show, title, "alarm_ceiling",
	         "false alarms on at most % of new rows that are not @", VC_UP);
	say_line(show, title, "coverage_floor",
	         show->model->target.classes
	                 ? "the set holds the true class for at least % of new rows"
	                 : "the interval holds the truth for at least % of new rows",
	         VC_DOWN);
	if (proven && show->text.length > start && isnan(number(show, "bound")))
		say_confidence(show, "                ", "\n");
}

static void say_bound(struct vc_showing *show)
{
	const double bound = number(show, "bound");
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
		if (proven)
			say_confidence(show, ", ", "");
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
	say_decision(show);
	say_results(show);
	say_bound(show);
	say_limits(show);
	if (vc_field_is(show->candidates, show->row, "converged", "no"))
		vc_buf_text(out, "caution         the solver did not converge\n");
	return vc_buf_check(out, err);
}
