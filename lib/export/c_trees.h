/* Sums of trees in C as tables, which compile in a moment however many trees there are. */
#ifndef VC_EXPORT_C_TREES_H
#define VC_EXPORT_C_TREES_H
#include "export/printer.h"

/* Define add_trees(v, k), which gives sum k of the forest. */
void vc_print_tree_tables(struct vc_buf *out, const struct vc_formula *formula);
#endif
