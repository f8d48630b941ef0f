#include "export/formula.h"
#include <stdlib.h>

static const struct vc_expr nothing = {.op = VC_X_MISSING};

const struct vc_expr *vc_x_node(struct vc_formula *f, struct vc_expr node)
{
	struct vc_expr *copy;

	if (f->arena.failed || !VC_TAKE(&f->arena, copy, 1))
		return &nothing;
	*copy = node;
	return copy;
}

const struct vc_expr *vc_x_number(struct vc_formula *f, double number)
{
	return vc_x_node(f, (struct vc_expr){.op = VC_X_NUMBER, .number = number + 0.0});
}

const struct vc_expr *vc_x_class(struct vc_formula *f, size_t class)
{
	return vc_x_node(f, (struct vc_expr){.op = VC_X_CLASS, .index = (uint32_t) class});
}

const struct vc_expr *vc_x(struct vc_formula *f, const struct vc_expr *a, enum vc_expr_op op,
                           const struct vc_expr *b)
{
	return vc_x_node(f, (struct vc_expr){.op = op, .a = a, .b = b});
}

const struct vc_expr *vc_x_with(struct vc_formula *f, const struct vc_expr *a, enum vc_expr_op op,
                                double b)
{
	const bool turned = b < 0 && (op == VC_X_ADD || op == VC_X_SUB);

	if (turned)
		op = op == VC_X_ADD ? VC_X_SUB : VC_X_ADD;
	return vc_x(f, a, op, vc_x_number(f, turned ? -b : b));
}

const struct vc_expr *vc_x_if(struct vc_formula *f, const struct vc_expr *test,
                              const struct vc_expr *then, const struct vc_expr *otherwise)
{
	const uint32_t nest = then->nest >= otherwise->nest ? then->nest + 1 : otherwise->nest;

	return vc_x_node(
	        f, (struct vc_expr){
	                   .op = VC_X_IF, .a = test, .b = then, .c = otherwise, .nest = nest});
}

const struct vc_expr *vc_x_either(struct vc_formula *f, const struct vc_expr *test, double then,
                                  double otherwise)
{
	return vc_x_if(f, test, vc_x_number(f, then), vc_x_number(f, otherwise));
}

const struct vc_expr *vc_x_let(struct vc_formula *f, const struct vc_expr *value)
{
	const struct vc_expr variable = {.op = VC_X_VARIABLE, .index = (uint32_t)f->count};

	if (VC_RESERVE(f->variables, f->capacity, f->count + 1))
		f->variables[f->count++] = (struct vc_formula_variable){.value = value};
	else
		f->arena.failed = true;
	return vc_x_node(f, variable);
}

const struct vc_expr *vc_x_sum(struct vc_formula *f, const struct vc_expr **terms, size_t count)
{
	const struct vc_expr sum = {.op = VC_X_SUM, .terms = terms, .count = (uint32_t)count};

	return vc_x_let(f, count ? vc_x_node(f, sum) : vc_x_number(f, 0));
}

const struct vc_expr **vc_x_list(struct vc_formula *f, size_t count)
{
	const struct vc_expr **list = vc_arena_take(&f->arena, count, sizeof(struct vc_expr *));

	for (size_t i = 0; list && i < count; i++)
		list[i] = &nothing;
	return list;
}

size_t vc_x_mentions(const struct vc_expr *expr, vc_mention_fn *visit, void *context)
{
	size_t nodes = 0;

	for (; expr; expr = expr->c) {
		const bool listed = expr->op == VC_X_SUM || expr->op == VC_X_KERNEL;

		if (expr->op == VC_X_VARIABLE)
			visit(context, expr->index);
		for (size_t t = 0; listed && t < expr->count; t++)
			nodes += vc_x_mentions(expr->terms[t], visit, context);
		nodes += 1 + vc_x_mentions(expr->a, visit, context);
		nodes += vc_x_mentions(expr->b, visit, context);
	}
	return nodes;
}

static void count_use(void *context, uint32_t variable)
{
	uint32_t *uses = context;

	uses[variable]++;
}

size_t vc_formula_uses(uint32_t *uses, const struct vc_formula *f, const bool *given)
{
	size_t nodes = 0;

	for (size_t v = f->count; v--;)
		if (uses[v] && !(given && given[v]))
			nodes += vc_x_mentions(f->variables[v].value, count_use, uses);
	return nodes;
}

void vc_output_uses(uint32_t *uses, const struct vc_formula *f, bool scores)
{
	for (size_t c = 0; c < f->classes; c++) {
		uses[f->scores[c]->index] += scores;
		if (f->members)
			uses[f->members[c]->index]++;
	}
	if (f->low) {
		uses[f->low->index]++;
		uses[f->high->index]++;
	}
	uses[f->predicted->index]++;
	vc_formula_uses(uses, f, NULL);
}

void vc_formula_free(struct vc_formula *f)
{
	for (size_t j = 0; j < f->column_count; j++) {
		vc_dict_free(&f->columns[j].levels);
		vc_dict_free(&f->columns[j].blanks);
	}
	free(f->columns);
	free(f->variables);
	free(f->step_variables);
	vc_dict_free(&f->steps);
	vc_arena_free(&f->arena);
}
