#include "data/census.h"

/* Most cells are values. The others are strays if they are rare, or a few markers among many
 * values; otherwise the column is a set of codes, such as 2, 4 and "more". */
static bool has_only_strays(const struct vc_census *census)
{
	const bool dates = census->format.type == VC_DATE;
	const size_t values = dates ? census->tally.dates : census->tally.numbers;
	const size_t others =
	        census->tally.words + (dates ? census->tally.numbers : census->tally.dates);

	return others <= 2 || 9 * others <= values ||
	       (census->spellings[VC_IS_WORD] <= 3 &&
	        census->spellings[dates ? VC_IS_DATE : VC_IS_NUMBER] > 10);
}

static bool is_ledger(const struct vc_dict *levels, const struct vc_census *census)
{
	size_t count = 0;

	for (size_t i = 0; census->spellings[VC_IS_WORD] && i < levels->count; i++)
		count += vc_has_open_minus(levels->items[i]);
	return count && count == census->spellings[VC_IS_WORD];
}

struct vc_census vc_take_census(const struct vc_levels *levels, const struct vc_source *source,
                                enum vc_decimal usual, char dialect)
{
	struct vc_census census = {0};

	for (size_t i = 0; i < levels->dict.count; i++)
		census.spellings[vc_tally_add(&census.tally, levels->dict.items[i],
		                              levels->counts[i], &source->na)]++;
	census.format = vc_tally_format(&census.tally, (enum vc_decimal)source->decimal,
	                                (enum vc_date_order)source->dates, usual, dialect);
	if (!census.tally.words && !census.tally.dates && !census.tally.placeholders)
		census.format.type = VC_NUMBER;
	/* Grades are few, so among many numbers a cell like 2- is refused, not made text. */
	if (census.spellings[VC_IS_NUMBER] > 10 && is_ledger(&levels->dict, &census))
		census.type = census.format.type = VC_NUMBER;
	else
		census.type = has_only_strays(&census) ? census.format.type : VC_TEXT;
	census.blank_only = census.type == VC_TEXT && vc_levels_blank_only(levels);
	return census;
}

int vc_census_of_cells(struct vc_census *census, const struct vc_cells *cells,
                       const struct vc_source *source, enum vc_decimal usual, char dialect,
                       struct vc_err *err)
{
	struct vc_levels levels = {0};
	bool sound = VC_NEW(levels.counts, cells->n) != NULL;

	for (size_t i = 0; sound && i < cells->n; i++) {
		levels.has_empty |= !vc_cell_at(cells, i).length;
		if (vc_is_blank(vc_cell_at(cells, i), &source->na))
			continue;
		const uint32_t code = vc_dict_add(&levels.dict, vc_cell_at(cells, i));

		sound = code != VC_NONE;
		if (sound)
			levels.counts[code]++;
	}
	if (sound)
		*census = vc_take_census(&levels, source, usual, dialect);
	vc_levels_free(&levels);
	return sound ? 0 : vc_fail_memory(err);
}
