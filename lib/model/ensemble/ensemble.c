/* A ladder stores the model of every rung, so a leaf is kept short: its rows, and its value as a
 * small whole multiple of a power of two that serves its whole tree. */
#include "model/ensemble/ensemble.h"
#include "model/node_codec.h"
#include <float.h>
#include <math.h>

enum { LEAF_BITS = 14, MULTIPLE_MAX = 1 << LEAF_BITS };

static double quantum_for(double largest)
{
	return ldexp(1, ilogb(fmax(largest, 0x1p-1000)) + 1 - LEAF_BITS);
}

void vc_round_leaf_values(double *values, size_t count)
{
	double largest = 0;

	for (size_t l = 0; l < count; l++)
		largest = fabs(values[l]) > largest ? fabs(values[l]) : largest;
	/* Rounding up must not take the largest to a power of two with a coarser quantum. */
	const double quantum = quantum_for(fmin(largest + largest / MULTIPLE_MAX, DBL_MAX));

	for (size_t l = 0; l < count; l++)
		values[l] = rint(values[l] / quantum) * quantum + 0.0;
}

void vc_sum_node_rows(struct vc_tree *tree)
{
	for (size_t i = tree->count; i-- > 0;) {
		struct vc_node *node = &tree->nodes[i];

		if (node->left)
			node->rows = tree->nodes[node->left].rows + tree->nodes[node->right].rows;
	}
}

/* 0, -1, 1, -2, ... are the counts 0, 1, 2, 3, ... */
static void pack_signed(struct vc_packer *packer, int value)
{
	vc_pack_count(packer, (size_t)(value < 0 ? -2 * value - 1 : 2 * value));
}

static int unpack_signed(struct vc_unpacker *in, size_t most)
{
	const int count = (int)vc_unpack_count(in, 2 * most);

	return count % 2 ? -(count + 1) / 2 : count / 2;
}

static void put_leaf(const struct vc_node_writer *writer, const struct vc_tree *tree,
                     uint32_t index)
{
	vc_pack_count(&writer->encoder->packer, tree->nodes[index].rows);
	pack_signed(&writer->encoder->packer, (int)(tree->nodes[index].value / writer->quantum));
}

static void put_ensemble(struct vc_encoder *encoder)
{
	const struct vc_forest *forest = &encoder->model->forest;
	struct vc_node_writer writer = {.encoder = encoder, .put_leaf = put_leaf};

	if (!vc_encode_tested_inputs(&writer, forest->trees, forest->count))
		return;
	vc_encode_tag(encoder, "trees");
	vc_pack_reals(&encoder->packer, forest->base, forest->outputs);
	vc_pack_count(&encoder->packer, forest->count / forest->outputs);
	for (const struct vc_tree *tree = forest->trees; tree < forest->trees + forest->count;
	     tree++) {
		double largest = 0;

		for (size_t i = 0; i < tree->count; i++)
			if (fabs(tree->nodes[i].value) > largest)
				largest = fabs(tree->nodes[i].value);
		encoder->packer.not_finite |= isinf(largest);
		if (encoder->packer.not_finite)
			break;
		writer.quantum = largest > 0 ? quantum_for(largest) : 1;
		pack_signed(&encoder->packer, ilogb(writer.quantum));
		vc_encode_nodes(&writer, tree);
	}
	vc_pack_finish(&encoder->packer);
}

static void read_leaf(const struct vc_node_reader *reader, struct vc_tree *tree, uint32_t index)
{
	struct vc_unpacker *in = &reader->decoder->in;
	struct vc_node *leaf = &tree->nodes[index];

	leaf->rows = (uint32_t)vc_unpack_count(in, UINT32_MAX);
	leaf->value = unpack_signed(in, MULTIPLE_MAX - 1) * reader->quantum;
	in->broken |= leaf->rows == 0;
}

static int read_ensemble(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	struct vc_forest *forest = &model->forest;
	struct vc_unpacker *in = vc_decode_open(decoder, "trees");
	struct vc_node_reader reader = {.decoder = decoder, .read_leaf = read_leaf};

	model->rule = decoder->classes ? VC_SOFTMAX : VC_VALUE;
	forest->outputs = decoder->classes > 2 ? decoder->classes : 1;
	in->broken |= decoder->classes == 1;
	if (!VC_TAKE(&model->arena, forest->base, forest->outputs))
		return vc_fail_memory(err);
	vc_unpack_reals(in, forest->base, forest->outputs);
	forest->count = forest->outputs * vc_unpack_count(in, in->rest.length / forest->outputs);
	VC_TAKE(&model->arena, forest->trees, forest->count);
	VC_TAKE(&model->arena, reader.levels, in->rest.length);
	for (size_t t = 0; t < forest->count && !in->broken && !model->arena.failed; t++) {
		struct vc_tree *tree = &forest->trees[t];
		uint64_t rows = 0;

		reader.quantum = ldexp(1, unpack_signed(in, 1024 - LEAF_BITS));
		tree->count = vc_unpack_length(in);
		vc_decode_nodes(&reader, tree);
		if (in->broken || model->arena.failed)
			break;
		for (size_t i = 0; i < tree->count; i++)
			rows += tree->nodes[i].rows;
		in->broken |= rows > UINT32_MAX;
		vc_sum_node_rows(tree);
	}
	return vc_decode_close(decoder, "trees", err);
}

const struct vc_form_ops vc_ensemble_form = {
        .name = "ensemble",
        .noun = "a sum of trees",
        .parts = VC_PARTS_FOREST,
        .takes_missing = true,
        .tags = (const char *const[]){"trees", NULL},
        .encode = put_ensemble,
        .decode = read_ensemble,
        .open = vc_ensemble_open,
        .predict = vc_ensemble_predict,
        .close = vc_ensemble_close,
};
