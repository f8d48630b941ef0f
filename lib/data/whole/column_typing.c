#include "data/whole/column_typing.h"
#include "data/census.h"
#include "data/sparse.h"
#include "data/whole/warnings.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct vc_census take_census(const struct vc_load *load, size_t index)
{
	const struct vc_layout *layout = &load->parts->layout;

	return vc_take_census(&load->slots[index].levels, load->source, layout->decimal,
	                      layout->dialect);
}

/* Fail at `row`, the first stray, and name the other words too, so that one rerun settles them. */
static int refuse_strays(const struct vc_typing *typing, const struct vc_levels *levels, size_t row,
                         const char *name, const struct vc_column_format *format,
                         const char *remedy, struct vc_err *err)
{
	enum { MOST_NAMED = 4 };
	uint32_t named[MOST_NAMED] = {levels->codes[row]};
	size_t cells = 0, count = 1;
	struct vc_buf advice = {0};
	double value;

	vc_buf_text(&advice, remedy);
	for (size_t i = row; i < levels->n; i++) {
		const uint32_t code = levels->codes[i];
		size_t same = 0;

		if (code == VC_MISSING ||
		    vc_column_format_read(&value, format, levels->dict.items[code],
		                          &typing->load->source->na))
			continue;
		cells++;
		while (same < count && named[same] != code)
			same++;
		if (same == count && count < MOST_NAMED)
			named[count++] = code;
	}
	if (cells > 1)
		vc_buf_printf(&advice, "; %zu cells do not fit", cells);
	for (size_t i = 1; i < count; i++)
		vc_buf_printf(&advice, "%s\"%.*s\"", i > 1 ? ", " : ", among them ",
		              VC_QUOTE(levels->dict.items[named[i]]));
	if (vc_buf_check(&advice, err) == 0)
		vc_column_format_refuse(err, vc_data_place(typing->data, row, name), format,
		                        levels->dict.items[named[0]], vc_buf_string(&advice));
	vc_buf_free(&advice);
	return -1;
}

/* Years of two digits are read as 1969 to 2068. A column with 55 as well as 75 may hold births, and
 * would then be out of order. */
static int check_century(const struct vc_column *column, const struct vc_data *data,
                         struct vc_err *err)
{
	const double year = 365.2425 * 86400;
	size_t late = data->n;
	bool early = false;

	for (size_t i = 0; i < data->n; i++) {
		early |= column->values[i] < 30 * year && fabs(column->values[i]) > 86400;
		late = column->values[i] >= VC_LATE_YEARS && late == data->n ? i : late;
	}
	if (!early || late == data->n)
		return 0;
	return vc_fail_at(
	        err, vc_data_place(data, late, column->name),
	        "a year of two digits leaves the century in doubt; write the years in full");
}

static int remember(struct vc_column *out, const struct vc_typing *typing, size_t index,
                    const struct vc_column_format *format, struct vc_tags tags, struct vc_err *err)
{
	if (index != typing->roles.label) {
		tags.fields = typing->place.fields;
		tags.label = typing->place.label;
	}

	if (format->type == VC_DATE && format->signs.short_years &&
	    check_century(out, typing->data, err) < 0)
		return -1;
	out->type = format->type;
	typing->readings[index].format = *format;
	return vc_tags_write(&out->format, tags, format, &typing->load->source->na,
	                     &typing->data->arena, err);
}

static int convert(struct vc_column *out, const struct vc_typing *typing, size_t index,
                   const struct vc_census *census, const char *remedy, struct vc_err *err)
{
	const struct vc_column_format *format = &census->format;
	const struct vc_load_slot *slot = &typing->load->slots[index];
	const struct vc_levels *levels = &slot->levels;
	double *meanings, *values = slot->values;

	if ((!values && !VC_TAKE(&typing->data->arena, values, levels->n)) ||
	    !VC_NEW(meanings, levels->dict.count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < levels->dict.count; i++) {
		if (!vc_column_format_read(&meanings[i], format, levels->dict.items[i],
		                           &typing->load->source->na))
			meanings[i] = INFINITY;
	}
	size_t row = 0;

	for (; row < levels->n; row++) {
		values[row] = levels->codes[row] == VC_MISSING ? NAN : meanings[levels->codes[row]];
		out->missing += isnan(values[row]) != 0;
		if (isinf(values[row]))
			break;
	}
	free(meanings);
	if (row < levels->n)
		return refuse_strays(typing, levels, row, out->name, format, remedy, err);
	vc_column_format_tell(typing->load->run, typing->data->file_names[0], out->name, format);
	out->values = values;
	return remember(out, typing, index, format, (struct vc_tags){0}, err);
}

int vc_type_values(struct vc_column *out, const struct vc_typing *typing, size_t index,
                   const char *remedy, struct vc_err *err)
{
	const struct vc_load *load = typing->load;
	const struct vc_load_slot *slot = &load->slots[index];

	if (slot->holding == VC_HOLD_LEVELS) {
		struct vc_census census = take_census(load, index);

		census.format.type = VC_NUMBER;
		return convert(out, typing, index, &census, remedy, err);
	}
	struct vc_column_format format = load->parts->layout.forms[index];

	*(format.decimal == VC_DECIMAL_COMMA ? &format.signs.dots : &format.signs.commas) |=
	        slot->grouped;
	typing->readings[index].as_sampled = true;
	out->values = slot->values;
	if (slot->has_missing)
		for (size_t i = 0; i < load->n; i++)
			out->missing += isnan(slot->values[i]) != 0;
	for (size_t p = 0; p < load->part_count; p++)
		vc_column_format_tell(load->run, load->parts[p].input.name, out->name,
		                      &load->parts[p].layout.forms[index]);
	return remember(out, typing, index, &format, (struct vc_tags){0}, err);
}

int vc_keep_levels(const struct vc_dict **kept, struct vc_data *data, struct vc_levels *levels,
                   bool numeric, struct vc_err *err)
{
	if (vc_levels_sort(levels, numeric, err) < 0)
		return -1;
	*kept = &data->dicts[data->dict_count];
	data->dicts[data->dict_count++] = levels->dict;
	levels->dict = (struct vc_dict){0};
	return 0;
}

bool vc_keeps_cells(const struct vc_typing *typing, size_t index)
{
	const struct vc_source *source = typing->load->source;

	return source->keep_text ||
	       (source->keep_sparse_text && !(typing->roles.of[index] & VC_ROLE_TEXT) &&
	        vc_is_sparse_name(typing->load->parts->layout.names.items[index]));
}

int vc_keep_cells(const struct vc_span **kept, struct vc_data *data,
                  const struct vc_load_slot *slot, struct vc_err *err)
{
	const struct vc_span *cells = slot->spans;
	struct vc_span *copies;
	size_t size = 0;
	char *text;

	for (size_t i = 0; i < data->n; i++)
		size += cells[i].length;
	if (!VC_TAKE(&data->arena, copies, data->n) || !VC_TAKE(&data->arena, text, size))
		return vc_fail_memory(err);
	for (size_t i = 0; i < data->n; text += cells[i++].length)
		copies[i] = (struct vc_span){memcpy(text, cells[i].text, cells[i].length),
		                             cells[i].length};
	*kept = copies;
	return 0;
}

static bool is_spurned(const struct vc_typing *typing, size_t index)
{
	const struct vc_levels *levels = &typing->load->slots[index].levels;
	const size_t present = levels->n - levels->missing;

	return !(typing->roles.of[index] & VC_ROLE_NAMED) && present >= VC_FEWEST_FOR_IDENTIFIER &&
	       10 * levels->dict.count >= 9 * present;
}

/* Warn of text that may be meant as values. Identifiers often mix numbers and words, but not dates.
 */
static void tell_doubts(const struct vc_typing *typing, size_t index, const char *name,
                        const struct vc_census *census)
{
	const struct vc_levels *levels = &typing->load->slots[index].levels;
	const size_t *spellings = census->spellings;
	const char *file = typing->data->file_names[0];
	const bool dates =
	        census->format.type == VC_DATE ||
	        (spellings[VC_IS_DATE] > 10 && 3 * spellings[VC_IS_DATE] > levels->dict.count);
	const bool numbers =
	        census->format.type == VC_NUMBER ||
	        spellings[VC_IS_NUMBER] > 2 * (spellings[VC_IS_WORD] + spellings[VC_IS_DATE]);
	struct vc_span example;
	const char *advice = vc_suspect_text(&example, &levels->dict);

	if (advice)
		vc_tell(typing->load->run, VC_WARNING,
		        "%s: column '%.120s': cells like \"%.*s\" are text, which has no order; "
		        "%s, or use --text to confirm it",
		        file, name, VC_QUOTE(example), advice);
	else if (dates || (numbers && !is_spurned(typing, index)))
		vc_tell(typing->load->run, VC_WARNING,
		        "%s: column '%.120s' mixes %s with other cells, so it is text; use --text "
		        "to confirm it, or --na for words that mean missing",
		        file, name, dates ? "dates" : "numbers");
}

static int type_text(struct vc_column *out, bool *spurned, const struct vc_typing *typing,
                     size_t index, const struct vc_census *census, struct vc_err *err)
{
	static const struct vc_column_format text = {.type = VC_TEXT};
	const struct vc_load *load = typing->load;
	struct vc_levels *levels = &load->slots[index].levels;
	const char *file = typing->data->file_names[0];
	const bool blank_only = vc_levels_blank_only(levels);

	if (!blank_only && vc_levels_drop(levels, vc_is_missing_word, err) < 0)
		return -1;
	if (census)
		tell_doubts(typing, index, out->name, census);
	*spurned = is_spurned(typing, index);
	if (*spurned)
		return 0;
	if (census)
		vc_levels_warn_of_dot(levels, file, out->name, load->run);
	if (blank_only)
		vc_tell(load->run, VC_NOTE,
		        "%s: column '%.120s' has empty cells, so NA, ? or NaN is a level there; if "
		        "it means missing, name it in --na",
		        file, out->name);
	out->codes = levels->codes;
	out->missing = levels->missing;
	const int twins = vc_levels_settle_case(levels, load->source->merge_case, file, out->name,
	                                        load->run, err);

	if (twins < 0)
		return -1;
	if (remember(out, typing, index, &text,
	             (struct vc_tags){.exact_case = twins > 0, .blank_only = blank_only}, err) < 0)
		return -1;
	return vc_keep_levels(&out->levels, typing->data, levels, false, err);
}

static int type_sparse(struct vc_column *out, const struct vc_typing *typing, size_t index,
                       struct vc_err *err)
{
	struct vc_data *data = typing->data;
	const struct vc_cells cells = vc_slot_cells(typing, index);

	out->type = VC_SPARSE;
	return vc_sparse_read(out, &data->dicts[data->dict_count++], &cells, &data->arena,
	                      typing->load->run, err);
}

/* As numbers, the codes 007 and 7 would be one. */
static int check_codes(const struct vc_typing *typing, size_t index, const char *name,
                       struct vc_err *err)
{
	const struct vc_levels *levels = &typing->load->slots[index].levels;

	for (size_t row = 0; row < levels->n; row++) {
		if (levels->codes[row] == VC_MISSING)
			continue;
		const struct vc_span code = levels->dict.items[levels->codes[row]];

		if (!vc_is_zero_led(code))
			continue;
		for (struct vc_span bare = code; bare.length > 1 && *bare.text == '0';) {
			bare = (struct vc_span){bare.text + 1, bare.length - 1};
			if (vc_dict_find(&levels->dict, bare) != VC_NONE)
				return vc_fail_at(
				        err, vc_data_place(typing->data, row, name),
				        "\"%.*s\" and \"%.*s\" may be one number or two codes; "
				        "write them alike, or use --text to keep them apart",
				        VC_QUOTE(code), VC_QUOTE(bare));
		}
	}
	return 0;
}

int vc_type_input(struct vc_column *out, bool *spurned, const struct vc_typing *typing,
                  size_t index, struct vc_err *err)
{
	const char *const remedy = "fix it, or use --na or --text";
	const struct vc_load_slot *slot = &typing->load->slots[index];

	*spurned = false;
	if (slot->holding == VC_HOLD_SPANS)
		return type_sparse(out, typing, index, err);
	if (typing->roles.of[index] & VC_ROLE_TEXT)
		return type_text(out, spurned, typing, index, NULL, err);
	if (slot->holding == VC_HOLD_VALUES)
		return vc_type_values(out, typing, index, remedy, err);
	const struct vc_census census = take_census(typing->load, index);

	if (census.type == VC_NUMBER && census.format.signs.zero_led &&
	    check_codes(typing, index, out->name, err) < 0)
		return -1;
	if (census.type != VC_TEXT)
		return convert(out, typing, index, &census, remedy, err);
	return type_text(out, spurned, typing, index, &census, err);
}
