#include "model/node_codec.h"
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

static void put_test(struct vc_encoder *encoder, const struct vc_tree *tree,
                     const struct vc_node *node, size_t input)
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
		const uint32_t level = tree->levels[node->first_level + i];

		vc_pack_count(packer, level - next);
		next = level + 1;
	}
}

bool vc_encode_tested_inputs(struct vc_node_writer *writer, const struct vc_tree *trees,
                             size_t count)
{
	struct vc_encoder *encoder = writer->encoder;
	const struct vc_model *model = encoder->model;
	size_t most = 0;

	for (size_t t = 0; t < count; t++)
		most = vc_max_size(most, trees[t].count);
	VC_TAKE(&encoder->arena, writer->order, most);
	VC_TAKE(&encoder->arena, writer->waiting, most + 2);
	VC_TAKE(&encoder->arena, writer->place, model->input_count);
	if (encoder->arena.failed)
		return false;
	for (const struct vc_tree *tree = trees; tree < trees + count; tree++)
		for (size_t i = list_preorder(writer->order, writer->waiting, tree); i-- > 0;)
			if (tree->nodes[writer->order[i]].left)
				writer->place[tree->nodes[writer->order[i]].input] = 1;
	for (uint32_t j = 0, used = 0; j < model->input_count; j++) {
		if (writer->place[j]) {
			writer->place[j] = ++used;
			vc_encode_input(encoder, &model->inputs[j], NULL);
		}
	}
	return true;
}

void vc_encode_nodes(const struct vc_node_writer *writer, const struct vc_tree *tree)
{
	const size_t count = list_preorder(writer->order, writer->waiting, tree);

	vc_pack_count(&writer->encoder->packer, count);
	for (size_t i = 0; i < count; i++) {
		const struct vc_node *node = &tree->nodes[writer->order[i]];

		if (node->left) {
			put_test(writer->encoder, tree, node, writer->place[node->input] - 1);
			continue;
		}
		vc_pack_count(&writer->encoder->packer, 0);
		writer->put_leaf(writer, tree, writer->order[i]);
	}
}

static void read_test(struct vc_node_reader *reader, const struct vc_tree *tree,
                      struct vc_node *node)
{
	struct vc_decoder *decoder = reader->decoder;
	struct vc_column *input = &decoder->inputs[node->input];
	struct vc_unpacker *in = &decoder->in;

	if (input->type != VC_TEXT) {
		node->cut = vc_unpack_real(in);
	} else {
		node->first_level = (uint32_t)(reader->levels - tree->levels);
		node->level_count = (uint32_t)vc_unpack_length(in);
	}
	for (uint32_t i = 0, next = 0; i < node->level_count; i++) {
		next += vc_unpack_index(in, input->levels->count - next);
		if (in->broken)
			return;
		*reader->levels++ = next++;
	}
	/* Where the cell does not say, only these tests show that training had blanks. */
	if (!decoder->model->knows_blanks && (node->missing_left || node->cut == DBL_MAX))
		input->missing = 1;
}

void vc_decode_nodes(struct vc_node_reader *reader, struct vc_tree *tree)
{
	struct vc_model *model = reader->decoder->model;
	struct vc_unpacker *in = &reader->decoder->in;
	uint32_t waiting = VC_NONE; /* tests that lack a right child, linked through it */
	bool whole = false;

	tree->levels = reader->levels;
	VC_TAKE(&model->arena, tree->nodes, tree->count);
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
			read_test(reader, tree, node);
			continue;
		}
		reader->read_leaf(reader, tree, i);
		whole = waiting == VC_NONE;
		if (!whole) {
			struct vc_node *parent = &tree->nodes[waiting];

			waiting = parent->right;
			parent->right = i + 1;
		}
	}
	in->broken |= !whole;
}
