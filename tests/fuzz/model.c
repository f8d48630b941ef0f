/* Any text as a model cell, as it is and with a right checksum added. What decodes must predict
 * without a NaN, and must encode to a cell that decodes again. */
#include "model/cell.h"
#include "model/pack.h"
#include "model/predict.h"
#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { ROWS = 5 };
static const struct vc_run alone = {0};

static void fill_cells(struct vc_column *column, bool tree)
{
	static const double values[2][ROWS] = {{0, 1, -2.5, 40, 1e3}, {0, 1, -2.5, NAN, 1e300}};
	static const uint32_t codes[2][ROWS] = {
	        {VC_MISSING, VC_UNSEEN, VC_UNSEEN, VC_MISSING, VC_UNSEEN},
	        {0, 0, VC_UNSEEN, VC_MISSING, 0}};
	static const uint32_t keys[ROWS] = {0};
	static const size_t starts[2][ROWS + 1] = {{0}, {0, 0, 1, 2, 3, 4}};
	const bool named = column->levels && column->levels->count;

	column->values = values[tree];
	column->codes = column->type == VC_TEXT ? codes[named] : keys;
	column->starts = starts[named];
}

static void predict(const struct vc_model *model)
{
	struct vc_predictions out = {0};
	struct vc_column *x;
	struct vc_err err;

	if (!VC_NEW(x, model->input_count))
		return;
	for (size_t j = 0; j < model->input_count; j++) {
		x[j] = model->inputs[j];
		fill_cells(&x[j], vc_model_takes_missing(model));
	}
	if (vc_predict(&out, model, x, ROWS, true, &alone, &err) == 0) {
		for (size_t i = 0; i < ROWS; i++) {
			if (out.labels ? out.labels[i] >= out.classes : !isfinite(out.values[i]))
				abort();
			for (size_t c = 0; out.labels && !model->cut.present && c < out.classes;
			     c++)
				if (!(out.scores[i * out.classes + c] <=
				      out.scores[i * out.classes + out.labels[i]]))
					abort();
		}
	}
	vc_predictions_free(&out);
	free(x);
}

static void try_cell(struct vc_span cell)
{
	struct vc_model model = {0}, again = {0};
	struct vc_buf text = {0};
	struct vc_err err;

	if (vc_model_decode(&model, cell, &err) < 0) {
		vc_model_free(&model);
		return;
	}
	predict(&model);
	if (vc_model_encode(&text, &model, &alone, &err) ||
	    vc_model_decode(&again, (struct vc_span){text.text, text.length}, &err))
		abort();
	vc_buf_free(&text);
	vc_model_free(&again);
	vc_model_free(&model);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct vc_buf sealed = {0};

	try_cell((struct vc_span){(const char *)bytes, size});
	vc_buf_add(&sealed, (const char *)bytes, size);
	vc_cell_seal(&sealed, 0);
	try_cell((struct vc_span){sealed.text, sealed.length});
	vc_buf_free(&sealed);
	return 0;
}
