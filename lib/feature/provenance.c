/* A rising affine map anywhere in a product leaves it a polynomial of the same degree in the raw
 * columns, so a column is known by the power of each raw column in it. */
#include "feature/provenance.h"
#include "feature/monomial.h"
#include "feature/recipe.h"
#include <stdlib.h>
#include <string.h>

struct factor {
	uint32_t variable, power;
};

struct surveyor {
	struct vc_arena arena;
	struct vc_dict variables, monomials;
	struct factor *factors; /* of the column in hand */
	size_t count, capacity;
	bool polynomial; /* all columns so far are monomials */
	bool failed;
	size_t degree;
	struct vc_buf key;
};

static size_t capped(size_t degree)
{
	return vc_min_size(degree, 1000000);
}

static size_t degree_of(const struct vc_recipe *recipe)
{
	size_t degree = 0;

	if (recipe->op == VC_OP_RAW || recipe->op == VC_OP_BIN || recipe->op == VC_OP_MISS)
		return 1;
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		degree = capped(degree + degree_of(part));
	return recipe->op == VC_OP_POW ? capped(degree * (size_t)recipe->a) : degree;
}

static void add_factors(struct surveyor *surveyor, const struct vc_recipe *recipe, size_t power)
{
	switch (recipe->op) {
	case VC_OP_RAW: {
		const uint32_t variable =
		        vc_dict_add(&surveyor->variables, vc_span_of(recipe->name));

		if (variable == VC_NONE ||
		    !VC_RESERVE(surveyor->factors, surveyor->capacity, surveyor->count + 1))
			surveyor->failed = true;
		else
			surveyor->factors[surveyor->count++] =
			        (struct factor){variable, (uint32_t)power};
		return;
	}
	case VC_OP_POW:
		add_factors(surveyor, recipe->first, capped(power * (size_t)recipe->a));
		return;
	case VC_OP_EPOCH:
	case VC_OP_Z:
	case VC_OP_RANGE:
	case VC_OP_MUL:
		for (const struct vc_recipe *part = recipe->first; part; part = part->next)
			add_factors(surveyor, part, power);
		return;
	default:
		surveyor->polynomial = false;
	}
}

static int compare_factors(const void *a, const void *b)
{
	const struct factor *left = a, *right = b;

	return (left->variable > right->variable) - (left->variable < right->variable);
}

static void add_monomial(struct surveyor *surveyor, const struct vc_recipe *recipe)
{
	struct vc_buf *key = &surveyor->key;

	surveyor->count = 0;
	add_factors(surveyor, recipe, 1);
	if (!surveyor->polynomial || surveyor->failed)
		return;
	qsort(surveyor->factors, surveyor->count, sizeof *surveyor->factors, compare_factors);
	vc_buf_clear(key);
	for (size_t i = 0; i < surveyor->count;) {
		const uint32_t variable = surveyor->factors[i].variable;
		size_t power = 0;

		for (; i < surveyor->count && surveyor->factors[i].variable == variable; i++)
			power = capped(power + surveyor->factors[i].power);
		vc_buf_size(key, variable);
		vc_buf_char(key, '^');
		vc_buf_size(key, power);
		vc_buf_char(key, ' ');
	}
	surveyor->degree = vc_max_size(surveyor->degree, degree_of(recipe));
	surveyor->failed =
	        key->failed || vc_dict_add(&surveyor->monomials,
	                                   (struct vc_span){key->text, key->length}) == VC_NONE;
}

static int survey_names(struct vc_survey *survey, struct surveyor *surveyor,
                        const struct vc_data *data, struct vc_err *err)
{
	struct vc_recipe *recipe;

	for (size_t j = 0; j < data->all_count; j++) {
		bool spoilt = false;

		if (vc_recipe_parse(&recipe, data->all_names[j], VC_NUMBER, &surveyor->arena, err) <
		    0)
			return -1;
		if (recipe->op == VC_OP_RAW &&
		    vc_recipe_spoilt(&spoilt, recipe->name, &surveyor->arena, err) < 0)
			return -1;
		survey->derived |= spoilt || recipe->op != VC_OP_RAW;
		surveyor->polynomial &= !spoilt;
		if (surveyor->polynomial)
			add_monomial(surveyor, recipe);
		if (surveyor->failed)
			return vc_fail_memory(err);
	}
	for (size_t j = 0; j < data->d; j++) {
		if (vc_recipe_parse(&recipe, data->x[j].name, VC_NUMBER, &surveyor->arena, err) < 0)
			return -1;
		survey->top_degree = vc_max_size(survey->top_degree, degree_of(recipe));
	}
	return 0;
}

static int survey_recipes(struct vc_survey *survey, const struct vc_data *data, struct vc_err *err)
{
	struct surveyor surveyor = {.polynomial = true};
	const int result = survey_names(survey, &surveyor, data, err);

	/* Different monomials of degree at most p are all of them if there are that many. */
	if (result == 0 && surveyor.polynomial && surveyor.monomials.count == data->all_count &&
	    vc_monomial_count(surveyor.variables.count, surveyor.degree, data->all_count) ==
	            data->all_count) {
		survey->degree = surveyor.degree;
		survey->variables = surveyor.variables.count;
	}
	vc_arena_free(&surveyor.arena);
	vc_dict_free(&surveyor.variables);
	vc_dict_free(&surveyor.monomials);
	vc_buf_free(&surveyor.key);
	free(surveyor.factors);
	return result;
}

int vc_survey_inputs(struct vc_survey *survey, const struct vc_data *data, struct vc_err *err)
{
	bool parentheses = false;

	*survey = (struct vc_survey){.subset = data->d < data->all_count, .top_degree = 1};
	for (size_t j = 0; j < data->all_count; j++) {
		const char *name = data->all_names[j];
		const size_t length = strlen(name);

		survey->sparse |= length >= 2 && strcmp(name + length - 2, "[]") == 0;
		parentheses |= strchr(name, '(') != NULL;
	}
	for (size_t j = 0; j < data->d; j++)
		survey->sparse |= data->x[j].type == VC_SPARSE;
	if (!parentheses) {
		survey->degree = 1;
		survey->variables = data->all_count;
	} else if (survey_recipes(survey, data, err)) {
		return -1;
	}
	if (survey->sparse)
		survey->degree = survey->variables = 0;
	survey->rescaled = survey->degree == 1;
	return 0;
}
