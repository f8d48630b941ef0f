/* The form of a single tree. To predict, a block of rows is divided at each node, which costs no
 * branch for each row and reads one column at a time. */
#include "model/form.h"
#include <float.h>
#include <math.h>
#include <string.h>

enum { BLOCK_ROWS = 16384 };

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
			/* Where the cell does not say, only these tests show that training had
			 * blanks. */
			if (!model->knows_blanks && (node->missing_left || node->cut == DBL_MAX))
				decoder->inputs[node->input].missing = 1;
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
	prepared->block_rows = BLOCK_ROWS;
	prepared->scratch_bytes = 2 * sizeof(uint16_t) * BLOCK_ROWS;
	return 0;
}

static bool level_goes_left(const struct vc_tree *tree, const struct vc_node *node, uint32_t code)
{
	size_t low = node->first_level, high = low + node->level_count;

	if (code == VC_MISSING)
		return node->missing_left;
	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (tree->levels[middle] == code)
			return true;
		if (tree->levels[middle] < code)
			low = middle + 1;
		else
			high = middle;
	}
	return false;
}

static bool goes_left(const struct vc_tree *tree, const struct vc_node *node,
                      const struct vc_column *column, size_t i)
{
	if (column->type == VC_TEXT)
		return level_goes_left(tree, node, column->codes[i]);
	return isnan(column->values[i]) ? node->missing_left : column->values[i] <= node->cut;
}

static uint32_t walk(const struct vc_tree *tree, uint32_t at, const struct vc_column *x, size_t i)
{
	while (tree->nodes[at].left) {
		const struct vc_node *node = &tree->nodes[at];

		at = goes_left(tree, node, &x[node->input], i) ? node->left : node->right;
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
			place(&division, rows[i], level_goes_left(tree, node, codes[rows[i]]));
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
