/* The public C API, on tables whose right answers are plain. */
#include "api/vckit.h"
#include "check.h"
#include <string.h>

static vckit *kit;

static bool field_is(const vckit_candidates *candidates, const char *field, const char *wanted)
{
	char text[64];

	return vckit_candidates_text(candidates, 0, field, text, sizeof text) == strlen(wanted) &&
	       strcmp(text, wanted) == 0;
}

static vckit_predictions *predict_first(const vckit_candidates *candidates,
                                        const vckit_table *table)
{
	vckit_model *const model = vckit_model_load(kit, candidates, 0);

	REQUIRE(model);
	vckit_predictions *const predictions = vckit_predict(kit, model, table);

	vckit_model_free(model);
	return predictions;
}

static void a_built_table_gives_a_proven_tree(void)
{
	static const char *const names[] = {"kind", "colour"};
	static const char *const rows[][2] = {
	        {"ripe", "red"}, {"not\tripe", "green"}, {"not\tripe", NULL}};
	vckit_table *const table = vckit_table_new(kit, names, 2);
	vckit_candidates *const ladder = vckit_candidates_new(kit);

	REQUIRE(table && ladder);
	for (size_t i = 0; i < 900; i++)
		CHECK(vckit_table_add_row(kit, table, rows[i % 3]) == 0);
	REQUIRE(vckit_fit_trees(kit, ladder, table, "kind", 3) == 0);
	CHECK(vckit_candidates_count(ladder) > 1);
	REQUIRE(vckit_bound(kit, ladder, 0.05) == 0 && vckit_select(kit, ladder, "bound") == 0);
	CHECK(vckit_candidates_count(ladder) == 1 && field_is(ladder, "status", "proven"));
	CHECK(vckit_candidates_number(ladder, 0, "k") == 1 &&
	      vckit_candidates_number(ladder, 0, "cv_risk") == 0);
	CHECK(vckit_candidates_number(ladder, 0, "bound") < 0.05);
	CHECK(isnan(vckit_candidates_number(ladder, 1, "bound")) &&
	      field_is(ladder, "test_risk", ""));
	CHECK(vckit_table_add_row(kit, table, (const char *[]){NULL, "blue"}) == 0);
	vckit_predictions *const predictions = predict_first(ladder, table);

	REQUIRE(predictions && vckit_predictions_count(predictions) == 901);
	for (size_t i = 0; i < 900; i++)
		CHECK(strcmp(vckit_predictions_label(predictions, i), rows[i % 3][0]) == 0);
	CHECK(!vckit_predictions_label(predictions, 901) &&
	      isnan(vckit_predictions_value(predictions, 0)));
	CHECK(strstr(vckit_notes(kit), "blue"));
	vckit_predictions_free(predictions);
	vckit_candidates_free(ladder);
	vckit_table_free(table);
}

static void a_saved_svm_loads_and_predicts(void)
{
	char path[] = "/tmp/vckit-api-XXXXXX";
	FILE *const file = fdopen(mkstemp(path), "w");
	vckit_table *const table = vckit_table_new(kit, (const char *[]){"x", "y"}, 2);
	vckit_candidates *const fitted = vckit_candidates_new(kit);

	REQUIRE(file && table && fitted);
	CHECK(vckit_table_add_numbers(kit, table, (double[]){1}, "no") == 0);
	CHECK(vckit_table_add_numbers(kit, table, (double[]){3}, "yes") == 0);
	REQUIRE(vckit_fit_svm(kit, fitted, table, NULL, 0, "linear", INFINITY, 0) == 0);
	CHECK(vckit_candidates_write(kit, fitted, file) == 0);
	fclose(file);
	vckit_candidates *const saved = vckit_candidates_read(kit, path);

	remove(path);
	REQUIRE(saved);
	CHECK_NEAR(vckit_candidates_number(saved, 0, "margin"), 1, 1e-3);
	vckit_predictions *const predictions = predict_first(saved, table);

	REQUIRE(predictions);
	CHECK(strcmp(vckit_predictions_label(predictions, 1), "yes") == 0);
	vckit_predictions_free(predictions);
	vckit_candidates_free(saved);
	vckit_candidates_free(fitted);
	vckit_table_free(table);
}

static void ridge_recovers_a_line(void)
{
	vckit_table *const table = vckit_table_new(kit, (const char *[]){"x", "y"}, 2);
	vckit_candidates *const fitted = vckit_candidates_new(kit);

	REQUIRE(table && fitted);
	for (int x = 0; x < 5; x++)
		CHECK(vckit_table_add_numbers(kit, table, (double[]){x, 2 * x + 0.5}, NULL) == 0);
	REQUIRE(vckit_fit_ridge(kit, fitted, table, NULL, 0, 0) == 0);
	vckit_predictions *const predictions = predict_first(fitted, table);

	REQUIRE(predictions);
	CHECK_NEAR(vckit_predictions_value(predictions, 4), 8.5, 1e-12);
	CHECK(!vckit_predictions_label(predictions, 0));
	vckit_predictions_free(predictions);
	vckit_candidates_free(fitted);
	vckit_table_free(table);
}

static void held_rows_prove_any_learner(void)
{
	vckit_table *const table = vckit_table_new(kit, (const char *[]){"x", "y"}, 2);
	vckit_candidates *const fitted = vckit_candidates_new(kit);

	for (int i = 0; i < 800; i++) {
		const double x = sin(i * i);

		CHECK(vckit_table_add_numbers(kit, table, &x, x > 0.2 ? "up" : "down") == 0);
	}
	vckit_table *const held = vckit_table_hold(kit, table, 0.25, 1, NULL);

	REQUIRE(vckit_fit_boost(kit, fitted, held, NULL, 0, 0) == 0);
	REQUIRE(vckit_fit_logit(kit, fitted, held, NULL, 0, 1) == 0);
	REQUIRE(vckit_fit_svm(kit, fitted, held, NULL, 0, "rbf", 10, 0) == 0);
	REQUIRE(vckit_bound(kit, fitted, 0.05) == 0);
	for (size_t row = 0; row < vckit_candidates_count(fitted); row++) {
		CHECK(vckit_candidates_number(fitted, row, "n") == 600);
		CHECK(vckit_candidates_number(fitted, row, "held_n") == 200);
	}
	REQUIRE(vckit_select(kit, fitted, "bound") == 0);
	CHECK(field_is(fitted, "status", "proven") && field_is(fitted, "method", "held"));
	CHECK(vckit_candidates_number(fitted, 0, "bound") < 0.1);
	CHECK(!vckit_table_hold(kit, held, 0.25, 1, NULL) && strstr(vckit_error(kit), "held"));
	CHECK(!vckit_table_hold(kit, table, 1, 1, NULL) && strstr(vckit_error(kit), "share"));
	vckit_candidates_free(fitted);
	vckit_table_free(held);
	vckit_table_free(table);
}

/* Each table draws an error or a note whose advice, in a program, names an option. */
static void messages_name_no_option(void)
{
	static const char *const cells[][4] = {{"1", "2", "3", "4o"},
	                                       {"01/02/03", "02/03/04", "03/04/05", "04/05/06"},
	                                       {"1,200", "1,300", "1,400", "1,500"},
	                                       {"a", "A", "b", "\xff"},
	                                       {"a", "A", "b", "B"}};
	size_t said = 0;

	for (size_t t = 0; t < sizeof cells / sizeof *cells; t++) {
		vckit_table *const table = vckit_table_new(kit, (const char *[]){"x", "y"}, 2);
		vckit_candidates *const fitted = vckit_candidates_new(kit);

		for (size_t i = 0; i < 4; i++)
			CHECK(vckit_table_add_row(kit, table,
			                          (const char *[]){cells[t][i], i ? "p" : "q"}) ==
			      0);
		for (size_t folds = 0; folds <= 5; folds += 5) {
			const char *const text = vckit_fit_trees(kit, fitted, table,
			                                         folds || t ? NULL : "z", folds) < 0
			                                 ? vckit_error(kit)
			                                 : vckit_notes(kit);

			said += text[0] != '\0';
			if (!CHECK(!strstr(text, "--") && !strstr(text, "-y") &&
			           !strstr(text, "-x")))
				printf("# %s\n", text);
		}
		vckit_candidates_free(fitted);
		vckit_table_free(table);
	}
	CHECK(said >= 9);
}

static bool failed_with(bool failed, const char *words)
{
	return failed && strstr(vckit_error(kit), words);
}

static void failures_say_why_and_add_nothing(void)
{
	vckit_table *const table = vckit_table_new(kit, (const char *[]){"x", "y"}, 2);
	vckit_candidates *const none = vckit_candidates_new(kit);

	REQUIRE(table && none);
	CHECK(vckit_table_add_numbers(kit, table, (double[]){1}, "a") == 0);
	CHECK(failed_with(!vckit_table_read(kit, "/no/such\nfile"), "/no/such\\nfile"));
	CHECK(failed_with(vckit_fit_trees(kit, none, table, NULL, 0) < 0, "only one class"));
	CHECK(failed_with(vckit_fit_svm(kit, none, table, NULL, 0, "gauss", 1, 0) < 0,
	                  "not a kernel"));
	CHECK(failed_with(vckit_fit_svm(kit, none, table, NULL, 0, "rbf", NAN, 0) < 0, "cost"));
	CHECK(failed_with(vckit_fit_svm(kit, none, table, NULL, 0, NULL, 1, 0) < 0, "NULL is not"));
	CHECK(failed_with(vckit_bound(kit, none, 1) < 0, "delta"));
	CHECK(failed_with(vckit_select(kit, none, "bound") < 0, "no candidates"));
	CHECK(failed_with(!vckit_model_load(kit, none, 0), "no row 0"));
	vckit_candidates_free(none);
	vckit_table_free(table);
}

static void a_failure_passes_down_a_chain_of_calls(void)
{
	vckit_candidates *const saved = vckit_candidates_read(kit, "/no/such/rows");
	vckit_model *const model = vckit_model_load(kit, saved, 0);
	vckit_predictions *const all = vckit_predict(kit, model, NULL);

	CHECK(vckit_table_add_row(kit, NULL, (const char *[]){"1"}) < 0);
	CHECK(vckit_table_add_numbers(kit, NULL, (double[]){1}, NULL) < 0);
	CHECK(vckit_fit_trees(kit, saved, NULL, NULL, 0) < 0);
	CHECK(vckit_fit_svm(kit, saved, NULL, NULL, 0, "rbf", 1, 0) < 0);
	CHECK(vckit_fit_ridge(kit, saved, NULL, NULL, 0, 1) < 0);
	CHECK(vckit_bound(kit, saved, 0.05) < 0 && vckit_select(kit, saved, "bound") < 0);
	CHECK(vckit_candidates_write(kit, saved, stdout) < 0);
	CHECK(vckit_candidates_count(saved) == 0 && field_is(saved, "status", ""));
	CHECK(vckit_predictions_count(all) == 0 && !vckit_predictions_label(all, 0));
	CHECK(isnan(vckit_predictions_value(all, 0)));
	CHECK(failed_with(!all, "/no/such/rows"));
	CHECK(!vckit_table_read(NULL, "/dev/null") && !vckit_table_new(NULL, NULL, 0));
}

int main(void)
{
	kit = vckit_open(2);
	REQUIRE(kit);
	RUN(a_built_table_gives_a_proven_tree);
	RUN(a_saved_svm_loads_and_predicts);
	RUN(ridge_recovers_a_line);
	RUN(held_rows_prove_any_learner);
	RUN(messages_name_no_option);
	RUN(failures_say_why_and_add_nothing);
	RUN(a_failure_passes_down_a_chain_of_calls);
	vckit_close(kit);
	return finish();
}
