/* Which names are recipes, and what the survey makes of a header. */
#include "feature/recipe.h"
#include "check.h"
#include "feature/monomial.h"
#include "feature/provenance.h"
#include <string.h>

static bool is_recipe(const char *name)
{
	struct vc_arena arena = {0};
	struct vc_recipe *recipe;
	struct vc_err err;

	REQUIRE(vc_recipe_parse(&recipe, name, VC_NUMBER, &arena, &err) == 0);
	const bool found = recipe->op != VC_OP_RAW;

	CHECK(strcmp(recipe->name, name) == 0);
	vc_arena_free(&arena);
	return found;
}

static void only_whole_and_sensible_names_are_recipes(void)
{
	static const char *const recipes[] = {"z(a,1,2)",      "z(fill(epoch(a%20b),1e9),-3,0)",
	                                      "is(sex,Male)",  "other(c,a,NA,%4EA)",
	                                      "bin(a,-inf,3)", "mul(a,pow(b,2),c[1])",
	                                      "miss(age)",     "range(a,2,2)"};
	static const char *const raw[] = {"size(cm)",   "time(s)",
	                                  "range(km)",  "z(a,1)",
	                                  "z(a,1,-2)",  "z(a,1,inf)",
	                                  "z(a,1,2",    "z(a,1,2)x",
	                                  "z(a b,1,2)", "is(a)",
	                                  "is(a,b,c)",  "is(miss(a),1)",
	                                  "mul(a)",     "mul(a,)",
	                                  "pow(a,0)",   "pow(a,1.5)",
	                                  "miss()",     "miss(%zz)",
	                                  "(a)",        "a,b",
	                                  "bin(a,3,3)", ""};

	for (size_t i = 0; i < VC_COUNT(recipes); i++)
		CHECK(is_recipe(recipes[i]));
	for (size_t i = 0; i < VC_COUNT(raw); i++)
		CHECK(!is_recipe(raw[i]));
}

/* `header` has spaces between its names, of which the first `used` are in use, or all if 0. */
static struct vc_survey survey_of(const char *header, size_t used)
{
	enum { MOST = 64 };
	const char *names[MOST];
	struct vc_column x[MOST];
	struct vc_data data = {.x = x, .all_names = names};
	struct vc_span rest = vc_span_of(header), name;
	struct vc_survey survey;
	struct vc_err err;

	for (; vc_span_next(&name, &rest, ' '); data.all_count++) {
		REQUIRE(data.all_count < MOST);
		names[data.all_count] = vc_arena_text(&data.arena, name.text, name.length);
		x[data.all_count] = (struct vc_column){.name = names[data.all_count]};
	}
	data.d = used ? used : data.all_count;
	REQUIRE(vc_survey_inputs(&survey, &data, &err) == 0);
	vc_arena_free(&data.arena);
	return survey;
}

static void the_survey_knows_rescaled_and_complete_tables(void)
{
	static const struct {
		const char *header;
		bool derived;
		size_t degree, variables, top_degree;
	} cases[] = {
	        {"a size(cm)", false, 1, 2, 1},
	        {"z(a,1,2) range(epoch(b),0,9) c z(z(d,1,2),0,0)", true, 1, 4, 1},
	        {"z(fill(a,1),1,2) b", true, 0, 0, 1},
	        {"a miss(a)", true, 0, 0, 1},
	        {"a z(a,1,2)", true, 0, 0, 1},
	        {"a is(c,x)", true, 0, 0, 1},
	        {"bin(a,0,1)", true, 0, 0, 1},
	        {"z(a,1,2)_2 b", true, 0, 0, 1},
	        {"a b pow(a,2) mul(b,a) pow(b,2)", true, 2, 2, 2},
	        {"z(a,1,2) z(pow(z(a,1,2),2),5,6) mul(a,pow(a,2))", true, 3, 1, 3},
	        {"a b pow(a,2) mul(a,b)", true, 0, 0, 2},
	        {"a b pow(a,2) mul(a,b) mul(b,a)", true, 0, 0, 2},
	        {"a b pow(a,2) mul(a,b) pow(b,3)", true, 0, 0, 3},
	        {"a b pow(a,2) mul(a,b) pow(b,2) c", true, 0, 0, 2},
	        {"fill(a,0) pow(fill(a,0),2)", true, 0, 0, 2},
	        {"a x[]", false, 0, 0, 1},
	};

	for (size_t i = 0; i < VC_COUNT(cases); i++) {
		const struct vc_survey got = survey_of(cases[i].header, 0);

		if (!CHECK(got.derived == cases[i].derived && got.degree == cases[i].degree &&
		           got.variables == cases[i].variables &&
		           got.top_degree == cases[i].top_degree &&
		           got.rescaled == (got.degree == 1) && !got.subset &&
		           got.sparse == (strstr(cases[i].header, "[]") != NULL)))
			printf("# %s\n", cases[i].header);
	}
}

static void columns_out_of_use_still_count(void)
{
	const struct vc_survey powers = survey_of("a pow(a,2)", 1),
	                       holed = survey_of("a miss(b)", 1);

	CHECK(powers.subset && powers.degree == 2 && powers.top_degree == 1);
	CHECK(holed.derived && !holed.rescaled);
}

static void too_deep_a_recipe_is_raw_but_proves_nothing(void)
{
	static const size_t depths[] = {VC_RECIPE_DEPTH, VC_RECIPE_DEPTH + 1, 100000};

	for (size_t d = 0; d < VC_COUNT(depths); d++) {
		const size_t depth = depths[d];
		struct vc_buf name = {0};

		for (size_t i = 0; i <= 2 * depth; i++)
			vc_buf_text(&name, i < depth ? "z(" : i == depth ? "a" : ",0,1)");
		const struct vc_survey survey = survey_of(name.text, 0);

		CHECK(is_recipe(name.text) == (depth == VC_RECIPE_DEPTH));
		CHECK(survey.derived && survey.rescaled == (depth == VC_RECIPE_DEPTH));
		vc_buf_free(&name);
	}
}

static void monomials_are_counted_without_overflow(void)
{
	CHECK(vc_monomial_count(2, 2, 100) == 5 && vc_monomial_count(108, 3, 1000000) == 221814);
	CHECK(vc_monomial_count(1, 1000, 1000) == 1000 &&
	      vc_monomial_count(1, 1000, 999) == SIZE_MAX);
	CHECK(vc_monomial_count(2000000, 1000, SIZE_MAX - 1) == SIZE_MAX);
}

int main(void)
{
	RUN(only_whole_and_sensible_names_are_recipes);
	RUN(the_survey_knows_rescaled_and_complete_tables);
	RUN(columns_out_of_use_still_count);
	RUN(too_deep_a_recipe_is_raw_but_proves_nothing);
	RUN(monomials_are_counted_without_overflow);
	return finish();
}
