/* Writing a model cell. */

#include "model/pack.h"
#include <float.h>

struct encoder {
	const struct vc_model *model;
	struct vc_buf *out;
	struct vc_arena arena;
	size_t classes, features;
	size_t dense;
	bool *kept;       /* linear form: whether each sparse feature is stored; NULL if all are */
	double *gathered; /* room for the features that are stored */
	struct vc_packer packer;
};

static void begin(struct encoder *encoder, const char *tag)
{
	vc_buf_char(encoder->out, ':');
	vc_buf_text(encoder->out, tag);
	vc_buf_char(encoder->out, '=');
}

static void put_word(struct encoder *encoder, const char *tag, const char *word)
{
	begin(encoder, tag);
	vc_cell_name(encoder->out, vc_span_of(word));
}

/* A name, then those of its levels that are `kept`. */
static void put_names(struct encoder *encoder, const char *tag, const char *name,
                      const struct vc_dict *levels, const bool *kept)
{
	put_word(encoder, tag, name ? name : "");
	for (size_t i = 0; levels && i < levels->count; i++) {
		if (kept && !kept[i])
			continue;
		vc_buf_char(encoder->out, '/');
		vc_cell_name(encoder->out, levels->items[i]);
	}
}

static void put_input(struct encoder *encoder, const struct vc_column *input, const bool *kept)
{
	put_names(encoder, vc_cell_types[input->type], input->name,
	          vc_is_ordered(input) ? NULL : input->levels, kept);
	if (input->habits)
		put_word(encoder, "habits", input->habits);
}

static void put_target(struct encoder *encoder)
{
	const struct vc_target *target = &encoder->model->target;

	put_names(encoder, "target", target->name, target->classes, NULL);
	if (target->classes) {
		begin(encoder, "positive");
		vc_buf_size(encoder->out, target->positive);
	}
}

/* The nodes that can be reached, each before its left and then its right subtree. */
static size_t list_preorder(uint32_t *order, uint32_t *waiting, const struct vc_tree *tree)
{
	size_t count = 0, depth = 1;

	waiting[0] = 0;
	while (depth > 0 && count < tree->count) {
		order[count] = waiting[--depth];
		const struct vc_node *node = &tree->nodes[order[count++]];

		if (node->left) {
			waiting[depth++] = node->right;
			waiting[depth++] = node->left;
		}
	}
	return count;
}

static void put_leaf(struct encoder *encoder, uint32_t index)
{
	const struct vc_tree *tree = &encoder->model->tree;
	const struct vc_node *leaf = &tree->nodes[index];
	struct vc_packer *packer = &encoder->packer;

	vc_pack_count(packer, 0);
	vc_pack_count(packer, leaf->rows);
	vc_pack_real(packer, leaf->loss);
	if (!encoder->classes) {
		vc_pack_real(packer, leaf->value);
		return;
	}
	vc_pack_count(packer, leaf->label);
	vc_pack_reals(packer, tree->mass + index * encoder->classes, encoder->classes);
}

static void put_test(struct encoder *encoder, const struct vc_node *node, size_t input)
{
	const struct vc_model *model = encoder->model;
	struct vc_packer *packer = &encoder->packer;

	vc_pack_count(packer, 1 + 2 * input + node->missing_left);
	if (model->inputs[node->input].type != VC_TEXT) {
		/* A cut of infinity parts present cells from missing ones, as the largest double
		 * does. */
		vc_pack_real(packer, node->cut > DBL_MAX ? DBL_MAX : node->cut);
		return;
	}
	vc_pack_count(packer, node->level_count);
	for (uint32_t i = 0, next = 0; i < node->level_count; i++) {
		const uint32_t level = model->tree.levels[node->first_level + i];

		vc_pack_count(packer, level - next);
		next = level + 1;
	}
}

static void put_tree(struct encoder *encoder)
{
	const struct vc_model *model = encoder->model;
	const struct vc_node *nodes = model->tree.nodes;
	uint32_t *order, *waiting, *place; /* place: 1 + an input's number in the cell, or 0 */

	VC_TAKE(&encoder->arena, order, model->tree.count);
	VC_TAKE(&encoder->arena, waiting, model->tree.count + 2);
	VC_TAKE(&encoder->arena, place, model->input_count);
	if (encoder->arena.failed)
		return;
	const size_t count = list_preorder(order, waiting, &model->tree);

	for (size_t i = 0; i < count; i++)
		if (nodes[order[i]].left)
			place[nodes[order[i]].input] = 1;
	for (uint32_t j = 0, used = 0; j < model->input_count; j++) {
		if (place[j]) {
			place[j] = ++used;
			put_input(encoder, &model->inputs[j], NULL);
		}
	}
	begin(encoder, "nodes");
	vc_pack_count(&encoder->packer, count);
	for (size_t i = 0; i < count; i++) {
		const struct vc_node *node = &nodes[order[i]];

		if (node->left)
			put_test(encoder, node, place[node->input] - 1);
		else
			put_leaf(encoder, order[i]);
	}
	vc_pack_finish(&encoder->packer);
}

/* A key without weight adds nothing to any sum, so it is left out. */
static void choose_keys(struct encoder *encoder)
{
	const struct vc_model *model = encoder->model;
	const size_t sparse = encoder->features - encoder->dense;

	if (!sparse || !VC_TAKE(&encoder->arena, encoder->kept, sparse) ||
	    !VC_TAKE(&encoder->arena, encoder->gathered, encoder->features))
		return;
	for (size_t m = 0; m < model->machine_count; m++)
		for (size_t j = 0; j < sparse; j++)
			encoder->kept[j] |= model->machines[m].w[encoder->dense + j] != 0;
}

static void put_inputs(struct encoder *encoder)
{
	const bool *kept = encoder->kept;

	for (size_t j = 0; j < encoder->model->input_count; j++) {
		const struct vc_column *input = &encoder->model->inputs[j];

		put_input(encoder, input, kept);
		if (kept && input->type == VC_SPARSE)
			kept += input->levels->count;
	}
}

/* One number for each feature that is stored. */
static void put_features(struct encoder *encoder, const double *values)
{
	size_t count = 0;

	if (!encoder->kept) {
		vc_pack_reals(&encoder->packer, values, encoder->features);
		return;
	}
	for (size_t j = 0; j < encoder->features; j++) {
		encoder->gathered[count] = values[j];
		count += j < encoder->dense || encoder->kept[j - encoder->dense];
	}
	vc_pack_reals(&encoder->packer, encoder->gathered, count);
}

static void put_kernel(struct encoder *encoder)
{
	const struct vc_kernel *kernel = &encoder->model->kernel;

	put_word(encoder, "kernel", vc_kernel_names[kernel->kind]);
	vc_buf_char(encoder->out, '/');
	vc_pack_real(&encoder->packer, kernel->gamma);
	vc_pack_real(&encoder->packer, kernel->coef0);
	vc_pack_count(&encoder->packer, kernel->degree);
	vc_pack_finish(&encoder->packer);
}

static void put_vectors(struct encoder *encoder)
{
	const struct vc_rows *vectors = &encoder->model->vectors;
	struct vc_packer *packer = &encoder->packer;

	begin(encoder, "vectors");
	vc_pack_count(packer, vectors->n);
	vc_pack_count(packer,
	              vectors->starts ? vectors->starts[vectors->n] - vectors->starts[0] : 0);
	for (size_t i = 0; i < vectors->n; i++) {
		const size_t first = vectors->starts ? vectors->starts[i] : 0;
		const size_t end = vectors->starts ? vectors->starts[i + 1] : 0;
		uint32_t next = 0;

		if (vectors->dense)
			vc_pack_reals(packer, vectors->x + i * vectors->dense, vectors->dense);
		vc_pack_count(packer, end - first);
		for (size_t p = first; p < end; p++) {
			vc_pack_count(packer, vectors->keys[p] - next);
			vc_pack_real(packer, vectors->values[p]);
			next = vectors->keys[p] + 1;
		}
	}
	vc_pack_finish(packer);
}

/* Indices mostly rise in small steps: a step up is even, and a step down is odd. */
static void put_step(struct vc_packer *packer, uint32_t from, uint32_t to)
{
	vc_pack_count(packer, to >= from ? 2 * (size_t)(to - from) : 2 * (size_t)(from - to) - 1);
}

static void put_machine(struct encoder *encoder, const struct vc_machine *machine)
{
	const struct vc_model *model = encoder->model;
	struct vc_packer *packer = &encoder->packer;
	struct vc_term last = {0};

	if (model->rule != VC_VALUE)
		vc_pack_count(packer, machine->positive);
	if (model->rule == VC_VOTE)
		vc_pack_count(packer, machine->negative);
	vc_pack_real(packer, machine->bias);
	if (model->form == VC_LINEAR)
		put_features(encoder, machine->w);
	vc_pack_count(packer, machine->term_count);
	for (size_t t = 0; t < machine->term_count; t++) {
		const struct vc_term *term = &machine->terms[t];

		if (model->form == VC_EXPANSION)
			put_step(packer, last.vector, term->vector);
		put_step(packer, last.row, term->row);
		vc_pack_real(packer, term->coef);
		vc_pack_real(packer, term->slack);
		last = *term;
	}
}

static void put_machines(struct encoder *encoder)
{
	const struct vc_model *model = encoder->model;

	put_word(encoder, "rule", vc_cell_rules[model->rule]);
	begin(encoder, "machines");
	vc_pack_count(&encoder->packer, model->machine_count);
	for (size_t m = 0; m < model->machine_count; m++)
		put_machine(encoder, &model->machines[m]);
	vc_pack_finish(&encoder->packer);
	if (model->calibrated) {
		begin(encoder, "calibration");
		for (size_t m = 0; m < model->machine_count; m++) {
			vc_pack_real(&encoder->packer, model->machines[m].slope);
			vc_pack_real(&encoder->packer, model->machines[m].shift);
		}
		vc_pack_finish(&encoder->packer);
	}
	if (model->has_margins)
		put_word(encoder, "+margins", "yes");
}

static void put_functions(struct encoder *encoder)
{
	const struct vc_model *model = encoder->model;

	encoder->features = vc_feature_count(model->inputs, model->input_count);
	for (size_t j = 0; j < model->input_count; j++)
		encoder->dense += model->inputs[j].type != VC_SPARSE;
	if (model->form == VC_LINEAR)
		choose_keys(encoder);
	if (encoder->arena.failed)
		return;
	put_inputs(encoder);
	if (model->form == VC_EXPANSION) {
		put_kernel(encoder);
		put_vectors(encoder);
	}
	put_machines(encoder);
	if (model->form == VC_LINEAR && model->spread) {
		begin(encoder, "+spread");
		put_features(encoder, model->spread);
		vc_pack_finish(&encoder->packer);
	}
}

int vc_model_encode(struct vc_buf *out, const struct vc_model *model, const struct vc_run *run,
                    struct vc_err *err)
{
	struct encoder encoder = {.model = model,
	                          .out = out,
	                          .classes = vc_class_count(&model->target),
	                          .packer.out = out};
	const size_t start = out->length;

	vc_progress(run, "writing a model", -1);
	vc_buf_printf(out, VC_CELL_MAGIC "%d", VC_CELL_VERSION);
	put_word(&encoder, "form", vc_cell_forms[model->form]);
	put_target(&encoder);
	if (model->form == VC_TREE)
		put_tree(&encoder);
	else
		put_functions(&encoder);
	if (model->has_gain) {
		begin(&encoder, "+gain");
		vc_pack_reals(&encoder.packer, model->gain, VC_GAIN_POINTS);
		vc_pack_finish(&encoder.packer);
	}
	const bool failed = encoder.arena.failed || out->failed;

	vc_arena_free(&encoder.arena);
	if (failed)
		return vc_fail_memory(err);
	if (encoder.packer.not_finite)
		return vc_fail(
		        err, VC_EDATA,
		        "a number in the model overflows; scale the columns with feature-code");
	vc_cell_seal(out, start);
	return vc_buf_check(out, err);
}
