#include "theory/pipeline.h"
#include "base/rng.h"
#include "theory/prior.h"
#include <math.h>
#include <string.h>

enum { USUAL_OPTIONS = 4 };

/* A weight, once released, is never raised. The weights leave 1/16 for later programs. */
static const struct coded_program {
	const char *name;
	double bits;
	const char *usual[USUAL_OPTIONS]; /* options that have 1/8 each */
} programs[] = {
        {"data-hold", 0, {"share", "seed", "group", "y"}},
        {"tree-boost", 2, {"k", "rate", "leaves", "y"}},
        {"feature-code", 2, {"scale", "x", "ignore", "y"}},
        {"svm-dual", 3, {"C", "gamma", "kernel", "landmarks"}},
        {"tree-grow", 3, {"min-leaf", "class-weight", "depth", "y"}},
        {"logit-fit", 4, {"lambda", "l1", "class-weight", "y"}},
        {"ridge-fit", 5, {"lambda", "classify", "kernel", "gamma"}},
        {"feature-map", 5, {"degree", "x", "ignore", "y"}},
        {"erm-stump", 6, {"each", "x", "ignore", "y"}},
        {"erm-plane", 6, {"seed", "x", "ignore", "y"}},
        {"data-convert", 6, {"to", "x", "ignore", "y"}},
        {"data-split", 6, {"train", "test", "n", "seed"}},
};

/* In every program these have 1/32 each, and each option that is named nowhere has 1/256. */
static const char *const common_options[] = {"x",      "ignore",       "positive", "group",
                                             "weight", "class-weight", "regress",  "seed"};

static const struct coded_program *find_program(const char *name)
{
	for (size_t i = 0; i < VC_COUNT(programs); i++)
		if (strcmp(programs[i].name, name) == 0)
			return &programs[i];
	return NULL;
}

double vc_code_program(const char *program)
{
	const struct coded_program *const found = find_program(program);

	return found ? found->bits : INFINITY;
}

double vc_code_option(const char *program, const char *option)
{
	const struct coded_program *const found = find_program(program);

	for (size_t i = 0; found && i < USUAL_OPTIONS; i++)
		if (strcmp(found->usual[i], option) == 0)
			return 3;
	for (size_t i = 0; i < VC_COUNT(common_options); i++)
		if (strcmp(common_options[i], option) == 0)
			return 5;
	return log2(4.0 * VC_CODED_OPTIONS_MAX);
}

/* No option has 3/4, and u of them 2^-(u+2). Each set is counted in all its u! orders. */
double vc_code_option_count(size_t count)
{
	double bits = count == 0 ? -log2(0.75) : (double)count + 2;

	for (size_t u = 2; u <= count; u++)
		bits -= log2((double)u);
	return bits;
}

static double whole_weight(double value)
{
	return 1 / ((value + 1) * (value + 2));
}

double vc_code_whole(size_t value)
{
	return -log2(whole_weight((double)value));
}

double vc_code_index(size_t count)
{
	return count > 0 ? log2((double)count) : INFINITY;
}

/* A geometric weight on all exponents, which falls by `ratio` at each step away from 0. */
static double exponent_weight(double exponent, double ratio)
{
	return (1 - ratio) / (1 + ratio) * pow(ratio, fabs(exponent));
}

static bool is_power_of_ten(double value, double exponent)
{
	double power = 1;

	if (fabs(exponent) > 22) /* further powers are not exact */
		return false;
	for (int i = 0; i < (int)fabs(exponent); i++)
		power *= 10;
	return value == (exponent < 0 ? 1 / power : power);
}

/* A mixture of five codes. */
double vc_code_number(double value)
{
	double weight = 15.0 / 32 * vc_decimal_weight(value);
	int binary = 0;

	if (isinf(value))
		return value > 0 ? 5 + log2(4.0 / 3) : 7;
	if (value >= 0 && value == floor(value))
		weight += whole_weight(value) / 8;
	if (value > 0 && frexp(value, &binary) == 0.5)
		weight += exponent_weight(binary - 1, 0.8) / 8;
	if (value > 0 && is_power_of_ten(value, round(log10(value))))
		weight += exponent_weight(round(log10(value)), 2.0 / 3) / 4;
	return -log2(weight);
}

/* After each byte, the end has 1/8; each of 40 usual bytes has 1/64, and any other 1/1024. */
double vc_code_text(const char *text)
{
	static const char usual[] = "abcdefghijklmnopqrstuvwxyz0123456789=,._";
	double bits = 1 + 3;

	if (strcmp(text, "balanced") == 0)
		return 1;
	for (; *text; text++)
		bits += strchr(usual, *text) ? 6 : 10;
	return bits;
}

/* Sizes near 1 and near `all` are cheap. */
double vc_code_subset(size_t used, size_t all)
{
	if (used == 0 || used > all)
		return INFINITY;
	const size_t left_out = all - used, fewer = vc_min_size(used, left_out);
	double bits = 1 + vc_code_whole(vc_min_size(used - 1, left_out));

	for (size_t i = 0; i < fewer; i++)
		bits += log2((double)(all - i) / (double)(i + 1));
	return bits;
}

static const struct vc_list_choice *find_choice(const struct vc_list_choice *choices, size_t count,
                                                const char *option)
{
	for (size_t i = 0; i < count; i++)
		if (strcmp(choices[i].option, option) == 0)
			return &choices[i];
	return NULL;
}

/* One value of the list has 15/16, and the whole list the rest. */
static double list_bits(struct vc_numbers list, const struct vc_list_choice *choice)
{
	double bits = 4 + vc_code_whole(list.count);

	if (choice)
		return log2(16.0 / 15) + vc_code_number(choice->value);
	for (size_t i = 0; i < list.count; i++)
		bits += vc_code_number(list.items[i]);
	return bits;
}

/* Each item is the columns from a first to a last. */
static double columns_bits(struct vc_names names, size_t columns)
{
	return vc_code_whole(names.count - 1) + 2 * (double)names.count * vc_code_index(columns);
}

static double words_bits(struct vc_names names)
{
	double bits = names.count > 0 ? vc_code_whole(names.count - 1) : 0;

	for (size_t i = 0; i < names.count; i++)
		bits += vc_code_text(names.items[i]);
	return bits;
}

static double value_bits(const struct vc_setting *setting, const struct vc_stage_table *table,
                         const struct vc_list_choice *choice)
{
	switch (setting->kind) {
	case VC_SETTING_NUMBER:
		/* Up to 2^11 whole numbers of 64 bits round to one double. */
		return vc_code_number(setting->value) + (fabs(setting->value) >= 0x1p53 ? 11 : 0);
	case VC_SETTING_CHOICE:
		return vc_code_index(setting->choices);
	case VC_SETTING_LIST:
		return list_bits(setting->list, choice);
	case VC_SETTING_INPUTS:
		return vc_code_subset(table->used, table->inputs);
	case VC_SETTING_COLUMN:
		return vc_code_index(table->columns);
	case VC_SETTING_COLUMNS:
		return columns_bits(setting->names, table->columns);
	case VC_SETTING_CLASS:
		return vc_code_index(table->classes);
	default:
		return words_bits(setting->names);
	}
}

double vc_stage_bits(const struct vc_stage *stage, const struct vc_stage_table *table,
                     const struct vc_list_choice *choices, size_t choice_count)
{
	double bits = vc_code_program(stage->program);
	size_t count = 0;

	for (size_t i = 0; i < stage->count; i++) {
		const struct vc_setting *const setting = &stage->settings[i];
		const struct vc_list_choice *const choice =
		        find_choice(choices, choice_count, setting->option);

		if (choice && choice->usual)
			continue;
		bits += vc_code_option(stage->program, setting->option) +
		        value_bits(setting, table, choice);
		count++;
	}
	return bits + vc_code_option_count(count);
}

static uint64_t digest_number(uint64_t state, double value)
{
	uint64_t bits = 0;

	memcpy(&bits, &value, sizeof bits);
	return vc_mix(state + bits);
}

static uint64_t digest_setting(const struct vc_setting *setting,
                               const struct vc_list_choice *choice)
{
	uint64_t digest = digest_number(vc_digest(0, vc_span_of(setting->option)), setting->value);

	if (choice)
		return digest_number(digest, choice->value);
	for (size_t i = 0; i < setting->list.count; i++)
		digest = digest_number(digest, setting->list.items[i]);
	for (size_t i = 0; i < setting->names.count; i++)
		digest = vc_mix(vc_digest(digest, vc_span_of(setting->names.items[i])));
	return digest;
}

uint64_t vc_stage_digest(const struct vc_stage *stage, const struct vc_list_choice *choices,
                         size_t choice_count)
{
	uint64_t digest = vc_digest(0, vc_span_of(stage->program));

	for (size_t i = 0; i < stage->count; i++) {
		const struct vc_list_choice *const choice =
		        find_choice(choices, choice_count, stage->settings[i].option);

		if (!choice || !choice->usual)
			digest += digest_setting(&stage->settings[i], choice);
	}
	return digest;
}

double vc_round_bits(double bits)
{
	return ceil(bits * 100) / 100;
}
