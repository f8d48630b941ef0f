/* The nodes of trees in a cell: their number, then each before its left and its right subtree. A
 * form chooses what a leaf holds. */
#ifndef VC_MODEL_NODE_CODEC_H
#define VC_MODEL_NODE_CODEC_H
#include "model/form.h"

struct vc_node_writer {
	struct vc_encoder *encoder;
	uint32_t *place; /* 1 + each input's number in the cell, or 0 */
	uint32_t *order, *waiting;
	void (*put_leaf)(const struct vc_node_writer *writer, const struct vc_tree *tree,
	                 uint32_t index);
	double quantum; /* for put_leaf */
};

/* Write the inputs that these trees test, and get ready for their nodes. False if memory ran out.
 */
bool vc_encode_tested_inputs(struct vc_node_writer *writer, const struct vc_tree *trees,
                             size_t count);
void vc_encode_nodes(const struct vc_node_writer *writer, const struct vc_tree *tree);

struct vc_node_reader {
	struct vc_decoder *decoder;
	uint32_t *levels; /* room for a level for each letter that is left in the section */
	void (*read_leaf)(const struct vc_node_reader *reader, struct vc_tree *tree,
	                  uint32_t index);
	double quantum; /* for read_leaf */
};

/* Read tree->count nodes. Failures stay in the decoder and in the model's arena. */
void vc_decode_nodes(struct vc_node_reader *reader, struct vc_tree *tree);
#endif
