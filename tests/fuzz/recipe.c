/* The first line is a list of names between tabs, and the rest a table. The names are surveyed,
 * and computed from the table. Then the table is coded and mapped, which must give recipes that
 * bind. */
#include "feature/derive.h"
#include "feature/provenance.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { NAMES = 16 };
static const struct vc_run alone = {0};

static void compute(const struct vc_data *wanted, const struct vc_source *source,
                    struct vc_arena *arena)
{
	struct vc_typed_stream typed;
	struct vc_plan plan;
	struct vc_typed_batch chunk;
	const struct vc_column *x;
	struct vc_err err;

	if (vc_typed_stream_open(&typed, source, &alone, &err) == 0 &&
	    vc_plan_make(&plan, &typed, wanted->x, wanted->d, VC_PLAN_COMPLETE, &err) == 0 &&
	    vc_typed_stream_next(&typed, &chunk, arena, &err) == 0 && chunk.batch.n > 0 &&
	    vc_plan_columns(&x, &plan, &chunk, 0, chunk.batch.n, arena, &err) == 0) {
		for (size_t j = 0; j < wanted->d; j++)
			for (size_t i = 0; i < chunk.batch.n && x[j].type == VC_NUMBER; i++)
				if (!isfinite(x[j].values[i]))
					abort();
		vc_typed_stream_report(&typed);
	}
	vc_typed_stream_close(&typed);
}

static void derive(const struct vc_source *source, size_t way)
{
	const struct vc_coding coding = {
	        .scale = (int)(way % 3), .bins = way == 3 ? 3 : 0, .max_levels = 3};
	struct vc_deriver deriver = {0};
	struct vc_err err;
	int result = way < 4 ? vc_derive_coded(&deriver, source, &coding, &alone, &err)
	                     : vc_derive_monomials(&deriver, source,
	                                           source->memory_size < 200 ? 2 : 1, &alone, &err);

	while (!result && !deriver.done)
		result = vc_derive_next(&deriver, &err);
	vc_derive_close(&deriver);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static const struct vc_dict no_keys = {0};
	const char *names[NAMES];
	struct vc_column x[NAMES];
	struct vc_data wanted = {.x = x, .all_names = names};
	struct vc_span rest = {(const char *)bytes, size}, line = {0}, name;
	struct vc_survey survey;
	struct vc_err err;

	vc_span_next(&line, &rest, '\n');
	for (; wanted.d < NAMES && vc_span_next(&name, &line, '\t');
	     wanted.all_count = ++wanted.d) {
		names[wanted.d] = vc_arena_text(&wanted.arena, name.text, name.length);
		x[wanted.d] = (struct vc_column){.name = names[wanted.d],
		                                 .type = strstr(names[wanted.d], "[]") ? VC_SPARSE
		                                                                       : VC_NUMBER,
		                                 .levels = &no_keys};
	}
	if (vc_survey_inputs(&survey, &wanted, &err) ||
	    (survey.rescaled && survey.variables != wanted.d))
		abort();
	if (rest.text) {
		const struct vc_source source = {.memory = rest.text, .memory_size = rest.length};

		compute(&wanted, &source, &wanted.arena);
		derive(&source, size % 5);
	}
	vc_arena_free(&wanted.arena);
	return 0;
}
