#include "cli/settings.h"
#include <string.h>

/* Only the members for the option's kind are set. */
struct vc_option_value {
	double number;
	const char *text;
	struct vc_numbers list;
	struct vc_names names;
};

static struct vc_option_value value_of(const struct vc_option *option)
{
	switch (option->kind) {
	case VC_OPT_FLAG:
		return (struct vc_option_value){.number = *option->target.flag};
	case VC_OPT_SIZE:
		return (struct vc_option_value){.number = (double)*option->target.size};
	case VC_OPT_REAL:
		return (struct vc_option_value){.number = *option->target.real};
	case VC_OPT_CHOICE:
		return (struct vc_option_value){.number = *option->target.choice};
	case VC_OPT_NUMBERS:
		return (struct vc_option_value){.list = *option->target.numbers};
	case VC_OPT_NAMES:
		return (struct vc_option_value){.names = *option->target.names};
	default:
		return (struct vc_option_value){.text = *option->target.string};
	}
}

static bool is_default(struct vc_option_value value, struct vc_option_value usual)
{
	const bool same_text = value.text && usual.text ? strcmp(value.text, usual.text) == 0
	                                                : value.text == usual.text;

	return same_text && value.list.items == usual.list.items &&
	       value.names.items == usual.names.items &&
	       (value.number == usual.number || (isnan(value.number) && isnan(usual.number)));
}

static size_t count_options(const struct vc_option *const *tables, bool paid_only)
{
	size_t count = 0;

	for (; *tables; tables++)
		for (const struct vc_option *option = *tables; option->name; option++)
			count += !paid_only || !option->free;
	return count;
}

int vc_copy_defaults(const struct vc_option_value **defaults, const struct vc_option *const *tables,
                     struct vc_arena *arena, struct vc_err *err)
{
	struct vc_option_value *values = NULL;

	if (!VC_TAKE(arena, values, count_options(tables, false)))
		return vc_fail_memory(err);
	*defaults = values;
	for (; *tables; tables++)
		for (const struct vc_option *option = *tables; option->name; option++)
			*values++ = value_of(option);
	return 0;
}

static struct vc_setting setting_of(const struct vc_option *option)
{
	const struct vc_option_value value = value_of(option);
	struct vc_setting setting = {.option = option->name,
	                             .kind = option->means,
	                             .list = value.list,
	                             .names = value.names};

	if (option->kind == VC_OPT_STRING)
		setting.names = (struct vc_names){option->target.string, value.text != NULL};
	if (option->kind == VC_OPT_NUMBERS)
		setting.kind = VC_SETTING_LIST;
	if (option->kind != VC_OPT_SIZE && option->kind != VC_OPT_REAL &&
	    option->kind != VC_OPT_CHOICE)
		return setting;
	setting.value = value.number;
	setting.kind = option->kind == VC_OPT_CHOICE ? VC_SETTING_CHOICE : VC_SETTING_NUMBER;
	while (option->kind == VC_OPT_CHOICE && option->choices[setting.choices])
		setting.choices++;
	return setting;
}

int vc_collect_settings(struct vc_stage *stage, const struct vc_option_value *defaults,
                        const struct vc_option *const *tables, struct vc_arena *arena,
                        struct vc_err *err)
{
	const size_t paid = count_options(tables, true);
	struct vc_setting *settings = NULL;

	if (paid > VC_CODED_OPTIONS_MAX)
		return vc_fail(err, VC_ESYSTEM,
		               "more options than the code has room for; this is a bug");
	if (!VC_TAKE(arena, settings, paid))
		return vc_fail_memory(err);
	stage->settings = settings;
	for (; *tables; tables++) {
		for (const struct vc_option *option = *tables; option->name; option++, defaults++) {
			/* A program that asks whether an option was given may act on that alone. */
			const bool noticed = option->given && *option->given;

			if (!option->free && (noticed || !is_default(value_of(option), *defaults)))
				settings[stage->count++] = setting_of(option);
		}
	}
	return 0;
}
