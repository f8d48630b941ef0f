#include "feature/held_table.h"
#include "convert/holding.h"
#include "feature/recipe.h"
#include <math.h>

/* Products and dates take nothing from other rows; means, ranks and lists of levels do. */
static bool uses_other_rows(const struct vc_recipe *recipe)
{
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		if (uses_other_rows(part))
			return true;
	return recipe->op != VC_OP_RAW && recipe->op != VC_OP_EPOCH && recipe->op != VC_OP_MUL &&
	       recipe->op != VC_OP_POW;
}

int vc_read_and_hold(struct vc_shuffle *table, struct vc_hold *hold, const struct vc_source *source,
                     const struct vc_stage *stage, const struct vc_run *run, struct vc_err *err)
{
	if (vc_shuffle_read(table, source, hold->seed, VC_TO_HOLD, run, err) < 0)
		return -1;
	if (vc_hold_rows(hold, table, err) < 0)
		return -1;
	hold->bits = vc_stage_bits(stage, &table->counts, NULL, 0);
	for (size_t j = 0; j < table->width && isfinite(hold->bits); j++) {
		struct vc_recipe *recipe;

		if (vc_recipe_parse(&recipe, table->names[j].text, VC_NUMBER, &table->arena, err) <
		    0)
			return -1;
		if (!uses_other_rows(recipe))
			continue;
		hold->bits = INFINITY;
		vc_tell(run, VC_WARNING,
		        "column '%.80s' was coded from all the rows, the held ones too, so no "
		        "bound will be proven; run data-hold before feature-code",
		        table->names[j].text);
	}
	return 0;
}

void vc_write_marked_row(struct vc_buf *out, const struct vc_shuffle *table, size_t row)
{
	const struct vc_span cells = vc_shuffle_row(table, row);

	vc_buf_add(out, table->held[row] ? "1\t" : "0\t", 2);
	if (table->doubt)
		vc_buf_text(out, "1\t");
	vc_buf_add(out, cells.text, cells.length);
}
