#include "data/match.h"
#include "data/sparse.h"
#include "parse/caseless.h"
#include "parse/format_tags.h"
#include <math.h>
#include <string.h>

/* One column of cells, and how training read its like. */
struct column_match {
	struct vc_matcher *matcher;
	const struct vc_cells *cells;
	struct vc_tags tags;
	struct vc_names na;
	bool known; /* as vc_column.above_one */
};

static struct vc_column_format format_of_cells(const struct column_match *match,
                                               enum vc_decimal usual)
{
	const struct vc_source *source = match->matcher->source;
	struct vc_tally tally = {0};

	for (size_t i = 0; i < match->cells->n; i++)
		vc_tally_add(&tally, vc_cell_at(match->cells, i), 1, &match->na);
	return vc_tally_format(&tally, (enum vc_decimal)source->decimal,
	                       (enum vc_date_order)source->dates, usual,
	                       match->matcher->layout->dialect);
}

static bool has_marks(const struct vc_cells *cells)
{
	for (size_t i = 0; i < cells->n; i++) {
		const struct vc_span cell = vc_cell_at(cells, i);

		for (size_t k = 0; k < cell.length; k++)
			if (cell.text[k] == '.' || cell.text[k] == ',')
				return true;
	}
	return false;
}

/* An option comes first, then cells that show their mark, then training, and then the rest of the
 * file. Once cells like 1.234 have been read one way, later cells cannot choose the other. */
static void settle_decimal(struct vc_column_format *seen, const struct column_match *match)
{
	const struct vc_layout *layout = match->matcher->layout;
	const struct vc_tags *tags = &match->tags;
	const bool by_comma = tags->comma_decimal && !layout->decimal;
	const struct vc_column_format shown = format_of_cells(match, tags->decimal ? tags->decimal
	                                                             : by_comma ? VC_DECIMAL_COMMA
	                                                                        : layout->decimal);

	if (shown.settled && seen->relied_on) {
		seen->settled = true;
		seen->doubtful = false;
		return;
	}
	seen->decimal = shown.decimal;
	seen->settled = shown.settled;
	seen->assumed = shown.assumed && !tags->decimal && !by_comma && !seen->relied_on;
	/* Training with decimal commas but no dot does not say what a dot is. */
	seen->doubtful = !shown.settled && !tags->decimal && !layout->decimal &&
	                 (layout->dialect == ';') != by_comma;
	seen->relied_on = true;
}

static struct vc_column_format number_format(struct vc_column_format *seen,
                                             const struct column_match *match)
{
	const struct vc_cells *cells = match->cells;
	const struct vc_run *run = match->matcher->run;

	if (!seen->settled && has_marks(cells))
		settle_decimal(seen, match);
	struct vc_column_format format = *seen;

	/* Cells that show another mark than training had are read, but decide nothing for the rest.
	 */
	if (match->known && format.settled && !match->matcher->source->decimal &&
	    format.decimal != VC_DECIMAL_AUTO) {
		format.doubtful = match->tags.decimal && match->tags.decimal != format.decimal;
		format.doubtful_comma = format.doubtful || (match->tags.comma_decimal &&
		                                            format.decimal == VC_DECIMAL_POINT);
	}
	format.type = VC_NUMBER;
	format.signs.percent |= match->tags.percent;
	if (match->tags.currency)
		format.signs.currency = match->tags.currency;
	if (cells->n && format.assumed)
		vc_column_format_tell(run, vc_cell_place(cells, 0).file, cells->column, &format);
	seen->assumed = false;
	return format;
}

static struct vc_column_format date_format(const struct vc_column_format *seen,
                                           const struct column_match *match)
{
	const bool remembered = match->tags.order && !match->matcher->source->dates;

	return (struct vc_column_format){
	        .type = VC_DATE,
	        .order = remembered ? match->tags.order : seen->order,
	        .signs = {.times = match->tags.times,
	                  .days = (match->known || seen->signs.days) && !match->tags.times,
	                  .full_years = match->known && !match->tags.short_years}};
}

/* 25% is 0.25, which suits a column of shares. A column that was written without % and went above
 * 1 may have held that as 25, unless these cells go above 1 too. */
static int check_percent(const struct column_match *match, struct vc_column_format *seen,
                         const struct vc_column *out, struct vc_err *err)
{
	const struct vc_cells *cells = match->cells;
	size_t first = cells->n;
	bool large = false;

	if (match->tags.percent || seen->told)
		return 0;
	for (size_t i = cells->n; i-- > 0;) {
		const struct vc_span cell = vc_cell_at(cells, i);

		if (!isnan(out->values[i]) && cell.text[cell.length - 1] == '%') {
			first = i;
			large |= fabs(out->values[i]) > 1;
		}
	}
	if (first == cells->n)
		return 0;
	const struct vc_place place = vc_cell_place(cells, first);

	if (out->above_one && !large)
		return vc_fail_at(
		        err, place,
		        "\"%.*s\" has a %% that training lacked; write it as training did",
		        VC_QUOTE(vc_cell_at(cells, first)));
	if (large)
		vc_tell(match->matcher->run, VC_NOTE,
		        "%s:%zu: column '%.120s': %% is read as a hundredth, so 250%% is 2.5",
		        place.file, place.line, place.column);
	seen->told = large;
	return 0;
}

static bool is_marker(const char *tags, double value)
{
	for (double marker; vc_tags_next_marker(&marker, &tags);)
		if (value == marker)
			return true;
	return false;
}

static int match_values(struct vc_column *out, const struct column_match *match,
                        struct vc_column_format *seen, struct vc_err *err)
{
	const struct vc_cells *cells = match->cells;
	struct vc_column_format format =
	        out->type == VC_DATE ? date_format(seen, match) : number_format(seen, match);
	double *values, marker;

	if (!VC_TAKE(match->matcher->arena, values, cells->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < cells->n; i++) {
		const struct vc_span cell = vc_cell_at(cells, i);

		if (vc_column_format_read(&values[i], &format, cell, &match->na))
			continue;
		if (format.signs.percent && is_marker(out->format, values[i]))
			continue; /* -999 needs no % */
		if (format.type == VC_DATE && format.order == VC_DATES_AUTO)
			format.order = seen->order = format_of_cells(match, VC_DECIMAL_AUTO).order;
		if (!vc_column_format_read(&values[i], &format, cell, &match->na))
			return vc_column_format_refuse(err, vc_cell_place(cells, i), &format, cell,
			                               "fix it, or name it in --na");
	}
	for (const char *rest = out->format; vc_tags_next_marker(&marker, &rest);)
		for (size_t i = 0; i < cells->n; i++)
			values[i] = values[i] == marker ? NAN : values[i];
	for (size_t i = 0; i < cells->n; i++)
		out->missing += isnan(values[i]) != 0;
	out->values = values;
	return out->type == VC_NUMBER ? check_percent(match, seen, out, err) : 0;
}

static void count_oddity(const struct column_match *match, unsigned sort, size_t row)
{
	struct vc_oddity *oddity = &match->matcher->oddities[sort];
	const struct vc_span cell = vc_cell_at(match->cells, row);

	if (!match->cells->counted)
		return;
	unsigned char *counted = &match->cells->counted[row * match->cells->stride];

	if (!(*counted >> sort & 1) && !oddity->count++) {
		oddity->first = vc_cell_place(match->cells, row);
		memcpy(oddity->text, cell.text, vc_min_size(cell.length, sizeof oddity->text - 1));
	}
	*counted |= (unsigned char)(1U << sort);
}

static int match_codes(struct vc_column *out, const struct column_match *match, struct vc_err *err)
{
	const struct vc_cells *cells = match->cells;
	struct vc_caseless folded = {0};
	uint32_t *codes;
	int status = VC_TAKE(match->matcher->arena, codes, cells->n) ? 0 : vc_fail_memory(err);

	for (size_t i = 0; status == 0 && i < cells->n; i++) {
		const struct vc_span cell = vc_cell_at(cells, i);

		if (match->tags.blank_only ? vc_is_blank(cell, &match->na)
		                           : vc_is_missing(cell, &match->na)) {
			codes[i] = VC_MISSING;
			out->missing++;
		} else if (!out->levels) {
			codes[i] = VC_UNSEEN;
		} else if ((codes[i] = vc_dict_find(out->levels, cell)) == VC_NONE) {
			status = vc_caseless_find(&codes[i], &folded, out->levels, cell, err);
			count_oddity(match, codes[i] == VC_NONE ? VC_UNSEEN_LEVEL : VC_OTHER_CASE,
			             i);
			codes[i] = codes[i] == VC_NONE ? VC_UNSEEN : codes[i];
		}
	}
	vc_caseless_free(&folded);
	out->codes = codes;
	return status;
}

int vc_match_column(struct vc_column *out, struct vc_matcher *matcher,
                    struct vc_column_format *seen, const struct vc_cells *cells,
                    const struct vc_column *like, struct vc_err *err)
{
	struct column_match match = {.matcher = matcher,
	                             .cells = cells,
	                             .tags = vc_tags_read(like->format),
	                             .known = like->above_one};

	*out = (struct vc_column){.name = like->name,
	                          .type = like->type,
	                          .levels = like->levels,
	                          .format = like->format,
	                          .above_one = like->above_one};
	if (out->type == VC_SPARSE)
		return vc_sparse_match(out, cells, matcher->arena, matcher->run, err);
	if (vc_tags_missing_words(&match.na, like->format, &matcher->source->na, matcher->arena,
	                          err) < 0)
		return -1;
	return out->type == VC_TEXT ? match_codes(out, &match, err)
	                            : match_values(out, &match, seen, err);
}

void vc_matcher_report(const struct vc_matcher *matcher)
{
	static const char *const sorts[VC_ODDITIES] = {
	        "an unseen level", "a level that matches only when letter case is ignored"};

	for (unsigned sort = 0; sort < VC_ODDITIES; sort++) {
		const struct vc_oddity *oddity = &matcher->oddities[sort];

		if (oddity->count)
			vc_tell(matcher->run, sort == VC_UNSEEN_LEVEL ? VC_WARNING : VC_NOTE,
			        "%zu cell%s %s, such as \"%s\" at %s:%zu in column '%.120s'",
			        oddity->count, oddity->count == 1 ? " has" : "s have", sorts[sort],
			        oddity->text, oddity->first.file, oddity->first.line,
			        oddity->first.column);
	}
}
