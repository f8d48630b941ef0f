/* The label column: classes, or numbers for regression. */
#include "data/whole/column_typing.h"
#include <math.h>
#include <stdio.h>

static const char *other_task(const struct vc_typing *typing, const char *otherwise)
{
	const char *advice = typing->load->source->other_task;

	return advice ? advice : otherwise;
}

static int type_numbers(const struct vc_typing *typing, size_t index, struct vc_err *err)
{
	struct vc_data *data = typing->data;
	struct vc_column column = {.name = data->target.name};
	char remedy[200];

	snprintf(remedy, sizeof remedy,
	         "regression needs a numeric label; fix it, name another with -y, or %s if these "
	         "are classes",
	         other_task(typing, "use ridge-fit --classify"));
	if (vc_type_values(&column, typing, index, remedy, err) < 0)
		return -1;
	for (size_t row = 0; column.missing && row < data->n; row++)
		if (isnan(column.values[row]))
			return vc_fail_missing_label(data, row, column.missing, err);
	data->y = column.values;
	data->target.format = column.format;
	return 0;
}

static bool is_missing_number(struct vc_span label)
{
	return vc_is_missing_word(label) || vc_is_placeholder(label);
}

struct spread {
	bool numeric;    /* some levels are numbers, and all others are placeholders */
	bool fractional; /* some are not whole */
};

static struct spread survey(const struct vc_dict *labels)
{
	struct spread spread = {0};

	for (size_t i = 0; i < labels->count; i++) {
		double value;

		if (vc_read_number(&value, labels->items[i], VC_DECIMAL_POINT) ||
		    vc_read_number(&value, labels->items[i], VC_DECIMAL_COMMA)) {
			spread.numeric = true;
			spread.fractional |= value != floor(value);
		} else if (!is_missing_number(labels->items[i])) {
			return (struct spread){0};
		}
	}
	return spread;
}

static bool looks_continuous(const struct vc_levels *levels, struct spread spread)
{
	const size_t classes = levels->dict.count;

	if (spread.fractional)
		return classes > 20 || (classes >= 5 && 2 * classes > levels->n);
	return spread.numeric && classes > 20 && classes * classes > 4 * levels->n;
}

static bool has_missing_word(const struct vc_dict *labels)
{
	for (size_t i = 0; i < labels->count; i++)
		if (vc_is_missing_word(labels->items[i]))
			return true;
	return false;
}

int vc_find_unlabelled(size_t *count, struct vc_typing *typing, struct vc_err *err)
{
	struct vc_load_slot *slot = &typing->load->slots[typing->roles.label];
	struct vc_levels *levels = &slot->levels;

	*count = 0;
	if (slot->holding == VC_HOLD_VALUES) {
		for (size_t i = 0; slot->has_missing && i < typing->load->n; i++)
			*count += isnan(slot->values[i]) != 0;
		return 0;
	}
	const bool as_text = typing->roles.of[typing->roles.label] & VC_ROLE_TEXT;
	const bool numeric = typing->labels == VC_REGRESS || survey(&levels->dict).numeric;

	typing->blank_only_label |= !numeric && (as_text ? has_missing_word(&levels->dict)
	                                                 : vc_levels_blank_only(levels));
	const bool spare =
	        typing->labels == VC_AS_WRITTEN || (as_text && typing->labels == VC_CLASSIFY);

	if (!typing->blank_only_label &&
	    vc_levels_drop(levels, numeric && !spare ? is_missing_number : vc_is_missing_word,
	                   err) < 0)
		return -1;
	*count = levels->missing;
	return 0;
}

/* 1, +1 and 1.0 are one class, but 250.1 and 250.10, or 1 and 01, could be two codes. */
static int merge_numbers(const struct vc_typing *typing, struct vc_levels *levels,
                         struct vc_err *err)
{
	struct vc_span twins[2];

	if (vc_levels_merge_numbers(levels, twins, err) < 0)
		return -1;
	if (!twins[0].text)
		return 0;
	return vc_fail(err, VC_EDATA,
	               "%s: column '%.120s': the labels \"%.*s\" and \"%.*s\" may be one number or "
	               "two codes; write them alike, or use --text to keep them apart",
	               typing->data->file_names[0], typing->data->target.name, VC_QUOTE(twins[0]),
	               VC_QUOTE(twins[1]));
}

static int make_classes(const struct vc_typing *typing, size_t index, struct vc_err *err)
{
	const struct vc_data *data = typing->data;
	const struct vc_load *load = typing->load;
	struct vc_levels *levels = &load->slots[index].levels;
	const bool as_text = typing->roles.of[index] & VC_ROLE_TEXT;
	const struct spread spread = as_text ? (struct spread){0} : survey(&levels->dict);

	if (!as_text && !looks_continuous(levels, spread) && merge_numbers(typing, levels, err) < 0)
		return -1;
	if (looks_continuous(levels, spread))
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.120s': the label looks continuous, with %zu values "
		               "in %zu rows; %s, or name it in --text if they are classes",
		               data->file_names[0], data->target.name, levels->dict.count,
		               levels->n, other_task(typing, "use tree-grow --regress"));
	if (levels->dict.count > VC_CLASSES_MAX)
		return vc_fail(err, VC_ELIMIT,
		               "%s: column '%.120s': %zu classes, and the limit is %d; name the "
		               "label with -y",
		               data->file_names[0], data->target.name, levels->dict.count,
		               VC_CLASSES_MAX);
	const bool thin = !as_text && 4 * levels->dict.count > levels->n;

	if (thin && levels->dict.count > 200)
		return vc_fail(err, VC_EDATA,
		               "%s: column '%.120s': the label has %zu classes in %zu rows, too "
		               "many to learn; name another with -y, or use --text to confirm it",
		               data->file_names[0], data->target.name, levels->dict.count,
		               levels->n);
	if (typing->blank_only_label && !as_text)
		vc_tell(load->run, VC_NOTE,
		        "%s: column '%.120s' has empty cells, so NA, ? or NaN is a class there; if "
		        "it means missing, name it in --na",
		        data->file_names[0], data->target.name);
	if (thin && levels->dict.count > 20)
		vc_tell(load->run, VC_WARNING,
		        "%s: column '%.120s' is the label, and has %zu classes in %zu rows; name "
		        "another with -y, or use --text to confirm it",
		        data->file_names[0], data->target.name, levels->dict.count, levels->n);
	if (!as_text)
		vc_levels_warn_of_dot(levels, data->file_names[0], data->target.name, load->run);
	return vc_levels_settle_case(levels, load->source->merge_case, data->file_names[0],
	                             data->target.name, load->run, err);
}

int vc_type_label(const struct vc_typing *typing, struct vc_err *err)
{
	static const struct vc_column_format text = {.type = VC_TEXT};
	const size_t index = typing->roles.label;
	const enum vc_labels labels = typing->labels;
	struct vc_data *data = typing->data;
	const struct vc_load *load = typing->load;
	struct vc_levels *levels = &load->slots[index].levels;

	if (labels == VC_REGRESS)
		return type_numbers(typing, index, err);
	if (labels == VC_CLASSIFY && make_classes(typing, index, err) < 0)
		return -1;
	if (labels == VC_AS_WRITTEN && load->source->merge_case &&
	    vc_levels_settle_case(levels, true, data->file_names[0], data->target.name, load->run,
	                          err) < 0)
		return -1;
	if (vc_tags_write(&data->target.format,
	                  (struct vc_tags){.blank_only = typing->blank_only_label}, &text,
	                  &load->source->na, &data->arena, err) < 0)
		return -1;
	data->labels = levels->codes;
	data->target.positive = (uint32_t)(vc_max_size(levels->dict.count, 1) - 1);
	return vc_keep_levels(&data->target.classes, data, levels, true, err);
}
