/* What a leaf of a tree predicts, under the model's cut and cover. */
#include "describe/condition.h"
#include "model/predict.h"
#include <math.h>
#include <stdlib.h>

size_t vc_model_trees(const struct vc_tree **trees, const struct vc_model *model)
{
	const struct vc_forest *forest = vc_model_forest(model);

	*trees = forest ? forest->trees : vc_model_tree(model);
	return forest ? forest->count : *trees != NULL;
}

uint32_t vc_leaf_class(const struct vc_model *model, const struct vc_node *leaf)
{
	const struct vc_tree *tree = vc_model_tree(model);
	const uint32_t positive = model->cut.positive;
	double shares[2];

	if (!model->cut.present)
		return model->target.classes ? leaf->label : 0;
	vc_leaf_shares(shares, tree, (uint32_t)(leaf - tree->nodes), 2);
	return shares[positive] >= model->cut.at ? positive : !positive;
}

double vc_leaf_errors(const struct vc_model *model, const struct vc_node *leaf)
{
	return vc_leaf_class(model, leaf) == leaf->label ? leaf->loss : leaf->rows - leaf->loss;
}

static void say_classes(struct vc_buf *out, const struct vc_model *model,
                        const struct vc_node *leaf)
{
	const struct vc_tree *tree = vc_model_tree(model);
	const struct vc_dict *classes = model->target.classes;
	const uint32_t predicted = vc_leaf_class(model, leaf);
	double *shares = NULL;

	vc_say_text(out, classes->items[predicted].text);
	if (!model->cover.present)
		return;
	if (VC_NEW(shares, classes->count))
		vc_leaf_shares(shares, tree, (uint32_t)(leaf - tree->nodes), classes->count);
	for (size_t c = 0, said = 0; shares && c < classes->count; c++) {
		if (c != predicted && 1 - shares[c] <= model->cover.radius) {
			vc_buf_text(out, said++ ? " or " : ", or perhaps ");
			vc_say_text(out, classes->items[c].text);
		}
	}
	out->failed |= !shares;
	free(shares);
}

void vc_say_prediction(struct vc_buf *out, const struct vc_outline *outline,
                       const struct vc_node *leaf)
{
	const struct vc_model *model = outline->model;

	if (model->target.classes) {
		say_classes(out, model, leaf);
		return;
	}
	/* A value that is large beside its error keeps the digits that tell leaves apart. */
	const double error = leaf->rows ? sqrt(leaf->loss / leaf->rows) : 0;
	const double needed = error > 0 ? 3 + ceil(log10(fabs(leaf->value) / error)) : 10;
	const int digits = outline->digits ? outline->digits : (int)fmax(5, fmin(needed, 15));

	vc_say_digits(out, leaf->value, digits);
	if (!model->cover.present)
		return;
	vc_buf_text(out, ", from ");
	vc_say_digits(out, leaf->value - model->cover.radius, digits);
	vc_buf_text(out, " to ");
	vc_say_digits(out, leaf->value + model->cover.radius, digits);
}

void vc_say_loss(struct vc_buf *out, const struct vc_outline *outline, const struct vc_node *leaf)
{
	if (outline->model->target.classes) {
		vc_say_count(out, (size_t)vc_leaf_errors(outline->model, leaf), "error");
	} else {
		vc_buf_text(out, "rms error ");
		vc_say_digits(out, sqrt(leaf->loss / leaf->rows), 3);
	}
}
