/* The form of a single tree. To predict, a block of rows is divided at each node, which costs no
 * branch for each row and reads one column at a time. */
#include "model/node_codec.h"
#include <math.h>
#include <string.h>

enum { BLOCK_ROWS = 16384 };

static void put_leaf(const struct vc_node_writer *writer, const struct vc_tree *tree,
                     uint32_t index)
{
	struct vc_encoder *encoder = writer->encoder;
	const struct vc_node *leaf = &tree->nodes[index];
	const size_t classes = vc_class_count(&encoder->model->target);
	struct vc_packer *packer = &encoder->packer;

	vc_pack_count(packer, leaf->rows);
	vc_pack_real(packer, leaf->loss);
	if (!classes) {
		vc_pack_real(packer, leaf->value);
		return;
	}
	vc_pack_count(packer, leaf->label);
	vc_pack_reals(packer, tree->mass + index * classes, classes);
}

static void put_tree(struct vc_encoder *encoder)
{
	struct vc_node_writer writer = {.encoder = encoder, .put_leaf = put_leaf};

	if (!vc_encode_tested_inputs(&writer, &encoder->model->tree, 1))
		return;
	vc_encode_tag(encoder, "nodes");
	vc_encode_nodes(&writer, &encoder->model->tree);
	vc_pack_finish(&encoder->packer);
}

static void read_leaf(const struct vc_node_reader *reader, struct vc_tree *tree, uint32_t index)
{
	struct vc_decoder *decoder = reader->decoder;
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

static int read_tree(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	struct vc_tree *tree = &model->tree;
	struct vc_unpacker *in = vc_decode_open(decoder, "nodes");
	struct vc_node_reader reader = {.decoder = decoder, .read_leaf = read_leaf};

	model->rule = decoder->classes ? VC_VOTE : VC_VALUE;
	tree->count = vc_unpack_length(in);
	VC_TAKE(&model->arena, reader.levels, in->rest.length);
	if (decoder->classes)
		VC_TAKE(&model->arena, tree->mass, tree->count * decoder->classes);
	vc_decode_nodes(&reader, tree);
	return vc_decode_close(decoder, "nodes", err);
}

static int open_tree(struct vc_prepared_model *prepared, struct vc_err *err)
{
	(void)err;
	prepared->block_rows = BLOCK_ROWS;
	prepared->scratch_bytes = 2 * sizeof(uint16_t) * BLOCK_ROWS;
	return 0;
}

static uint32_t walk(const struct vc_tree *tree, uint32_t at, const struct vc_column *x, size_t i)
{
	while (tree->nodes[at].left) {
		const struct vc_node *node = &tree->nodes[at];

		at = vc_goes_left(tree, node, &x[node->input], i) ? node->left : node->right;
	}
	return at;
}

uint32_t vc_tree_leaf(const struct vc_tree *tree, const struct vc_column *x, size_t i)
{
	return walk(tree, 0, x, i);
}

/* Rows that go left close up in place, and the others gather in `right`. */
struct row_division {
	uint16_t *left, *right;
};

static inline void place(struct row_division *division, uint16_t row, bool left)
{
	*division->left = *division->right = row;
	division->left += left;
	division->right += !left;
}

static struct row_division divide_values(struct row_division division, size_t count,
                                         const struct vc_node *node, const double *values)
{
	const uint16_t *rows = division.left;
	const double cut = node->cut;

	if (node->missing_left)
		for (size_t i = 0; i < count; i++)
			place(&division, rows[i], !(values[rows[i]] > cut));
	else
		for (size_t i = 0; i < count; i++)
			place(&division, rows[i], values[rows[i]] <= cut);
	return division;
}

enum { TABLE_LEVELS = 254 };

static struct row_division divide_levels(struct row_division division, size_t count,
                                         const struct vc_tree *tree, const struct vc_node *node,
                                         const struct vc_column *column, size_t first)
{
	const uint16_t *rows = division.left;
	const uint32_t *codes = column->codes + first;

	if (!column->levels || column->levels->count > TABLE_LEVELS) {
		for (size_t i = 0; i < count; i++)
			place(&division, rows[i], vc_level_goes_left(tree, node, codes[rows[i]]));
		return division;
	}
	/* The low bytes of VC_UNSEEN and VC_MISSING are the two entries past the levels. */
	bool left[TABLE_LEVELS + 2] = {0};

	for (size_t i = 0; i < node->level_count; i++)
		left[(uint8_t)tree->levels[node->first_level + i]] = true;
	left[(uint8_t)VC_MISSING] = node->missing_left;
	for (size_t i = 0; i < count; i++)
		place(&division, rows[i], left[(uint8_t)codes[rows[i]]]);
	return division;
}

struct node_part {
	uint32_t node;
	uint16_t *rows;
	size_t count;
};

/* Put the rows that go left first, and return their number. */
static size_t divide(struct node_part part, uint16_t *spare, const struct vc_tree *tree,
                     const struct vc_column *x, size_t first)
{
	const struct vc_node *node = &tree->nodes[part.node];
	const struct vc_column *column = &x[node->input];
	struct row_division division = {part.rows, spare};

	if (column->type == VC_TEXT)
		division = divide_levels(division, part.count, tree, node, column, first);
	else
		division = divide_values(division, part.count, node, column->values + first);
	memcpy(division.left, spare, (size_t)(division.right - spare) * sizeof *spare);
	return (size_t)(division.left - part.rows);
}

static void decide_leaf(const struct vc_predictions *out, const uint16_t *rows, size_t count,
                        const struct vc_tree *tree, uint32_t leaf)
{
	const size_t classes = out->classes;
	const uint32_t label = tree->nodes[leaf].label;

	if (!out->labels) {
		for (size_t i = 0; i < count; i++)
			out->values[rows[i]] = tree->nodes[leaf].value + 0.0;
		return;
	}
	for (size_t i = 0; i < count; i++)
		out->labels[rows[i]] = label;
	if (!out->scores)
		return;
	double *shares = out->scores + rows[0] * classes;

	vc_leaf_shares(shares, tree, leaf, classes);
	for (size_t i = 1; i < count; i++) {
		double *scores = out->scores + rows[i] * classes;

		if (classes == 2) /* a fixed size is copied without a call */
			memcpy(scores, shares, 2 * sizeof *scores);
		else
			memcpy(scores, shares, classes * sizeof *scores);
	}
}

static int predict_tree(const struct vc_prepared_model *prepared, struct vc_row_block *block,
                        struct vc_err *err)
{
	const struct vc_tree *tree = &prepared->model->tree;
	const struct vc_column *x = block->x;
	const size_t first = block->first, n = block->out.n;
	uint16_t *scratch = block->scratch;
	/* The smaller side is taken first, so at most log2(n) parts wait. */
	struct node_part waiting[32] = {{0, scratch, n}};

	for (size_t i = 0; i < n; i++)
		scratch[i] = (uint16_t)i;
	for (size_t depth = n > 0; depth > 0;) {
		const struct node_part part = waiting[--depth];
		const struct vc_node *node = &tree->nodes[part.node];

		if (!node->left || part.count == 1) {
			decide_leaf(&block->out, part.rows, part.count, tree,
			            walk(tree, part.node, x, first + part.rows[0]));
			continue;
		}
		const size_t count = divide(part, scratch + n, tree, x, first);
		const struct node_part sides[] = {
		        {node->left, part.rows, count},
		        {node->right, part.rows + count, part.count - count}};
		const size_t larger = sides[1].count > count;

		waiting[depth++] = sides[larger];
		if (sides[!larger].count)
			waiting[depth++] = sides[!larger];
	}
	(void)err;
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
