/* The table's evidence, and how it looks on a terminal. */
#include "candidates/candidates.h"
#include "check.h"
#include <string.h>

static struct vc_candidates candidates_of(const char *text)
{
	struct vc_candidates candidates = {0};
	struct vc_err err;
	const struct vc_source source = {.memory = text, .memory_size = strlen(text)};

	REQUIRE(vc_candidates_read_source(&candidates, &source, NULL, &err) == 0);
	return candidates;
}

/* Frees the table. */
static bool is_written_as(struct vc_candidates *candidates, bool terminal, const char *wanted)
{
	struct vc_err err;
	char *text = NULL;
	size_t length;
	FILE *stream = open_memstream(&text, &length);

	REQUIRE(stream && vc_candidates_write(stream, candidates, terminal, &err) == 0);
	REQUIRE(fclose(stream) == 0);
	const bool same = strcmp(text, wanted) == 0;

	free(text);
	vc_candidates_free(candidates);
	return same;
}

static void evidence_is_replaced_added_and_removed(void)
{
	struct vc_candidates candidates = candidates_of("n\tevidence\n1\ta=1,ab=2,c=3\n2\ta=1\n");
	struct vc_err err;

	CHECK(vc_candidates_set_evidence(&candidates, 0, "a", vc_span_of("9"), &err) == 0);
	CHECK(vc_candidates_set_evidence(&candidates, 0, "c", vc_span_of(""), &err) == 0);
	CHECK(vc_candidates_set_evidence(&candidates, 0, "b", vc_span_of("4"), &err) == 0);
	CHECK(vc_candidates_set_evidence(&candidates, 1, "a", vc_span_of(""), &err) == 0);
	CHECK(is_written_as(&candidates, false, "n\tevidence\n1\ta=9,ab=2,b=4\n2\tNA\n"));
}

static void a_column_comes_before_params_and_params_before_evidence(void)
{
	struct vc_candidates candidates =
	        candidates_of("a\tparams\tevidence\n1\ta=2,b=3\ta=4,b=5,c=6,e=NA\n");
	struct vc_span text;

	CHECK(vc_candidates_field(&text, &candidates, 0, "a") && vc_span_is(text, "1"));
	CHECK(vc_candidates_field(&text, &candidates, 0, "b") && vc_span_is(text, "3"));
	CHECK(vc_candidates_field(&text, &candidates, 0, "c") && vc_span_is(text, "6"));
	CHECK(!vc_candidates_field(&text, &candidates, 0, "e") &&
	      vc_candidates_has(&candidates, "e"));
	CHECK(!vc_candidates_has(&candidates, "f"));
	vc_candidates_free(&candidates);
}

static void a_terminal_gets_aligned_escaped_and_shortened_cells(void)
{
	struct vc_candidates candidates =
	        candidates_of("n\tname\tmodel\n1000\t\x1b[m\tm\n"
	                      "5\té\tééééééééééééééééééééééééééééééééééééééééééééé\n");

	CHECK(is_written_as(&candidates, true,
	                    "n     name    model\n"
	                    "1000  \\x1B[m  m\n"
	                    "5     é       ééééééééééééééééé...\n"));
}

static void fields_have_distinct_names_and_begin_with_the_columns(void)
{
	for (const struct vc_field_info *field = vc_fields; field->name; field++)
		CHECK(vc_field_find(vc_span_of(field->name)) == field);
	CHECK(strcmp(vc_fields[VC_COL_BOUND].name, "bound") == 0);
	CHECK(strcmp(vc_fields[VC_COL_MODEL].name, "model") == 0);
}

int main(void)
{
	RUN(evidence_is_replaced_added_and_removed);
	RUN(a_column_comes_before_params_and_params_before_evidence);
	RUN(a_terminal_gets_aligned_escaped_and_shortened_cells);
	RUN(fields_have_distinct_names_and_begin_with_the_columns);
	return finish();
}
