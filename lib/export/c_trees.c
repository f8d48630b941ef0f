#include "export/c_trees.h"

/* clang-format off */
static const char *const node_type[] = {
"/* A row that passes a test goes on to the next node, and any other skips `skip` more. At a leaf,",
" * `skip` leads to the next tree. */",
"enum kind { END, LEAF, VARIABLE, AT_MOST, ABOVE, IN, NOT_IN };",
"",
"static const struct node {",
"\tunsigned char kind, missing_passes;",
"\tint variable, skip;",
"\tdouble value; /* of a leaf; or a threshold; or where the test's levels start */",
"} nodes[] = {",
NULL};

static const char *const walk[] = {
"static int passes(const struct node *node, double x)",
"{",
"\tconst int *level = level_lists;",
"",
"\tif (isnan(x))",
"\t\treturn node->missing_passes;",
"\tif (node->kind <= ABOVE)",
"\t\treturn (x > node->value) == (node->kind == ABOVE);",
"\tfor (level += (long)node->value; *level >= 0 && *level != x;)",
"\t\tlevel++;",
"\treturn (*level >= 0) == (node->kind == IN);",
"}",
"",
"static double add_trees(const double *v, int k)",
"{",
"\tdouble sum = 0;",
"",
"\tfor (const struct node *node = nodes + first_nodes[k]; node->kind != END; node += 1 + node->skip) {",
"\t\twhile (node->kind >= AT_MOST)",
"\t\t\tnode += passes(node, v[node->variable]) ? 1 : 1 + node->skip;",
"\t\tsum += node->kind == LEAF ? node->value : v[node->variable];",
"\t}",
"\treturn sum;",
"}",
"",
NULL};
/* clang-format on */

struct tree_tables {
	struct vc_buf *out, levels;
	size_t nodes, level_count;
	size_t tree_end;
};

static size_t count_nodes(const struct vc_expr *expr)
{
	size_t count = 1;

	for (; expr->op == VC_X_IF; expr = expr->c)
		count += 1 + count_nodes(expr->b);
	return count;
}

static void print_node(struct tree_tables *tables, const char *kind, bool missing,
                       uint32_t variable, size_t skip, double value)
{
	vc_buf_printf(tables->out, "\t{%s, %d, %u, %zu, ", kind, missing, (unsigned)variable, skip);
	vc_print_real(tables->out, value);
	vc_buf_text(tables->out, "},\n");
	tables->nodes++;
}

static void print_tree(struct tree_tables *tables, const struct vc_expr *expr)
{
	static const char *const kinds[VC_X_COUNT] = {[VC_X_AT_MOST] = "AT_MOST",
	                                              [VC_X_ABOVE] = "ABOVE",
	                                              [VC_X_IN] = "IN",
	                                              [VC_X_NOT_IN] = "NOT_IN"};

	for (; expr->op == VC_X_IF; expr = expr->c) {
		const bool missing = expr->a->op == VC_X_OR;
		const struct vc_expr *test = missing ? expr->a->a : expr->a;

		print_node(tables, kinds[test->op], missing, test->a->index, count_nodes(expr->b),
		           test->b ? test->b->number : (double)tables->level_count);
		for (size_t i = 0; !test->b && i <= test->count; i++, tables->level_count++)
			vc_buf_printf(&tables->levels, i < test->count ? "%u, " : "-1,\n\t",
			              i < test->count ? (unsigned)test->levels[i] : 0);
		print_tree(tables, expr->b);
	}
	print_node(tables, expr->op == VC_X_NUMBER ? "LEAF" : "VARIABLE", false, expr->index,
	           tables->tree_end - tables->nodes - 1, expr->number);
}

void vc_print_tree_tables(struct vc_buf *out, const struct vc_formula *formula)
{
	struct tree_tables tables = {.out = out};
	struct vc_buf starts = {0};

	vc_print_lines(out, node_type);
	for (size_t k = 0; k < formula->sum_count; k++) {
		const struct vc_expr *sum = formula->variables[formula->sums[k]->index].value;

		vc_buf_printf(&starts, "%s%zu", k ? ", " : "", tables.nodes);
		for (size_t t = 0; t < sum->count; t++) {
			tables.tree_end = tables.nodes + count_nodes(sum->terms[t]);
			print_tree(&tables, sum->terms[t]);
		}
		print_node(&tables, "END", false, 0, 0, 0);
	}
	vc_buf_printf(out,
	              "};\n\nstatic const long first_nodes[] = {%s};\n\nstatic const int "
	              "level_lists[] = {\n\t%s-1};\n\n",
	              vc_buf_string(&starts), vc_buf_string(&tables.levels));
	vc_print_lines(out, walk);
	vc_buf_retire(&starts, out);
	vc_buf_retire(&tables.levels, out);
}
