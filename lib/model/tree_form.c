/* The form of a single tree. */
#include "model/decide.h"
#include "model/form.h"
#include <float.h>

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

static void put_leaf(struct vc_encoder *encoder, uint32_t index)
{
	const struct vc_tree *tree = &encoder->model->tree;
	const struct vc_node *leaf = &tree->nodes[index];
	const size_t classes = vc_class_count(&encoder->model->target);
	struct vc_packer *packer = &encoder->packer;

	vc_pack_count(packer, 0);
	vc_pack_count(packer, leaf->rows);
	vc_pack_real(packer, leaf->loss);
	if (!classes) {
		vc_pack_real(packer, leaf->value);
		return;
	}
	vc_pack_count(packer, leaf->label);
	vc_pack_reals(packer, tree->mass + index * classes, classes);
}

static void put_test(struct vc_encoder *encoder, const struct vc_node *node, size_t input)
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

static void put_tree(struct vc_encoder *encoder)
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
			vc_encode_input(encoder, &model->inputs[j], NULL);
		}
	}
	vc_encode_tag(encoder, "nodes");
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

static void read_leaf(struct vc_decoder *decoder, size_t index)
{
	struct vc_tree *tree = &decoder->model->tree;
	struct vc_node *leaf = &tree->nodes[index];
	struct vc_unpacker *in = &decoder->in;

	leaf->rows = (uint32_t)vc_unpack_count(in, UINT32_MAX);
	leaf->loss = vc_unpack_real(in);
	if (!decoder->classes) {
		leaf->value = vc_unpack_real(in);
		return;
	}
	double *mass = tree->mass + index * decoder->classes;

	leaf->label = vc_unpack_index(in, decoder->classes);
	vc_unpack_reals(in, mass, decoder->classes);
	for (size_t c = 0; c < decoder->classes; c++)
		in->broken |= mass[c] < 0;
}

/* `used` counts the entries of the tree's levels. */
static void read_test(struct vc_decoder *decoder, struct vc_node *node, uint32_t *used)
{
	const struct vc_column *input = &decoder->model->inputs[node->input];
	struct vc_unpacker *in = &decoder->in;

	if (input->type != VC_TEXT) {
		node->cut = vc_unpack_real(in);
		return;
	}
	node->first_level = *used;
	node->level_count = (uint32_t)vc_unpack_length(in);
	for (uint32_t i = 0, next = 0; i < node->level_count; i++) {
		next += vc_unpack_index(in, input->levels->count - next);
		if (in->broken)
			return;
		decoder->model->tree.levels[(*used)++] = next++;
	}
}

static int read_tree(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	struct vc_tree *tree = &model->tree;
	struct vc_unpacker *in = vc_decode_open(decoder, "nodes");
	uint32_t used = 0, waiting = VC_NONE; /* tests that lack a right child, linked through it */
	bool whole = false;

	model->rule = decoder->classes ? VC_VOTE : VC_VALUE;
	tree->count = vc_unpack_length(in);
	VC_TAKE(&model->arena, tree->nodes, tree->count);
	VC_TAKE(&model->arena, tree->levels, in->rest.length);
	if (decoder->classes)
		VC_TAKE(&model->arena, tree->mass, tree->count * decoder->classes);
	for (uint32_t i = 0; i < tree->count && !in->broken && !model->arena.failed; i++) {
		const size_t kind = vc_unpack_count(in, 2 * model->input_count);
		struct vc_node *node = &tree->nodes[i];

		in->broken |= whole;
		if (kind) {
			*node = (struct vc_node){.left = i + 1,
			                         .right = waiting,
			                         .input = (uint32_t)((kind - 1) / 2),
			                         .missing_left = (kind - 1) % 2};
			waiting = i;
			read_test(decoder, node, &used);
			continue;
		}
		read_leaf(decoder, i);
		whole = waiting == VC_NONE;
		if (!whole) {
			struct vc_node *parent = &tree->nodes[waiting];

			waiting = parent->right;
			parent->right = i + 1;
		}
	}
	in->broken |= !whole;
	return vc_decode_close(decoder, "nodes", err);
}

static int open_tree(struct vc_prepared_model *prepared, struct vc_err *err)
{
	(void)err;
	prepared->block_rows = VC_ROUTE_ROWS;
	prepared->scratch_bytes = 2 * sizeof(uint16_t) * VC_ROUTE_ROWS;
	return 0;
}

static int predict_tree(const struct vc_prepared_model *prepared, struct vc_row_block *block,
                        struct vc_err *err)
{
	(void)err;
	vc_route_rows(block->out, block->at, &prepared->model->tree, block->x, block->first,
	              block->n, block->scratch);
	return 0;
}

const struct vc_form_ops vc_tree_form = {
        .name = "tree",
        .noun = "a tree",
        .parts = VC_PARTS_TREE,
        .takes_missing = true,
        .tags = (const char *const[]){"nodes", NULL},
        .encode = put_tree,
        .decode = read_tree,
        .open = open_tree,
        .predict = predict_tree,
};
