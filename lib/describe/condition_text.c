/* Conditions in words. */
#include "describe/condition.h"
#include <math.h>

/* The listed levels or, with `others`, the rest of them; `count` in all. */
static void say_levels(struct vc_buf *out, const struct vc_condition *condition,
                       const struct vc_dict *levels, size_t count, bool others)
{
	const size_t end = others ? levels->count : count;

	vc_buf_text(out, count > 1 ? "{" : "");
	for (size_t i = 0, listed = 0, said = 0; i < end; i++) {
		if (others && listed < condition->level_count && condition->levels[listed] == i) {
			listed++;
			continue;
		}
		vc_buf_text(out, said++ ? ", " : "");
		vc_spell_level(out, levels->items[others ? i : condition->levels[i]].text);
	}
	vc_buf_text(out, count > 1 ? "}" : "");
}

static void say_set(struct vc_buf *out, const struct vc_subject *subject,
                    const struct vc_condition *condition)
{
	const size_t listed = condition->level_count, rest = subject->levels->count - listed;
	const bool turned = condition->except && subject->all_levels && rest &&
	                    (subject->like_unseen ? rest <= listed : rest + 1 < listed);
	const size_t count = turned ? rest : listed;

	if (condition->except && subject->all_levels && !rest) {
		vc_buf_text(out, "is unseen");
		return;
	}
	if (condition->except && !turned)
		vc_buf_text(out, count > 1 ? "not in " : "!= ");
	else
		vc_buf_text(out, count > 1 ? "in " : "= ");
	say_levels(out, condition, subject->levels, count, turned);
	vc_buf_text(out, turned && !subject->like_unseen ? " or unseen" : "");
}

static void say_flag(struct vc_buf *out, const struct vc_subject *subject,
                     const struct vc_condition *condition)
{
	const bool on = condition->high >= 1, off = condition->low < 0 && condition->high >= 0;

	if (on == off) {
		vc_buf_text(out, on ? "always" : "never");

	} else {
		vc_buf_text(out, on ? "" : "not (");
		vc_spell_recipe(out, subject->recipe);
		vc_buf_text(out, on ? "" : ") or missing");
	}
}

void vc_spell_condition(struct vc_buf *out, const struct vc_outline *outline,
                        const struct vc_condition *condition)
{
	const struct vc_subject *subject = &outline->subjects[condition->subject];
	const bool text = subject->kind == VC_SUBJECT_TEXT;
	const bool date = vc_recipe_is_date(subject->recipe);
	const bool below = isfinite(condition->high), above = isfinite(condition->low);
	const bool none = text ? !condition->except && !condition->level_count
	                       : condition->low >= condition->high;
	const bool all = !none && (text ? !condition->level_count : !below && !above);

	if (subject->kind == VC_SUBJECT_FLAG) {
		say_flag(out, subject, condition);
		return;
	}
	if (!none && below && above) {
		vc_say_value(out, condition->low, date);
		vc_buf_text(out, " < ");
	}
	vc_spell_recipe(out, subject->recipe);
	vc_buf_char(out, ' ');
	if (none || all) {
		static const char *const words[2][2] = {{"has no possible value", "is missing"},
		                                        {"is not missing", "is anything"}};

		vc_buf_text(out, words[all][condition->missing]);
		return;
	}
	if (text) {
		say_set(out, subject, condition);
	} else {
		vc_buf_text(out, below ? "<= " : "> ");
		vc_say_value(out, below ? condition->high : condition->low, date);
	}
	vc_buf_text(out, condition->missing && !subject->missing_unsaid ? " or missing" : "");
}

void vc_say_condition(struct vc_buf *out, const struct vc_outline *outline,
                      const struct vc_condition *condition)
{
	struct vc_buf spelt = {0};

	vc_spell_condition(&spelt, outline, condition);
	vc_say_spelt(out, &spelt);
}

static void say_unsaid_levels(struct vc_buf *out, const struct vc_subject *subject)
{
	vc_buf_text(out, !subject->like_unseen     ? "A missing "
	                 : subject->missing_unsaid ? "A missing or unseen "
	                                           : "An unseen ");
	vc_say_recipe(out, subject->recipe);
	vc_buf_text(out, " counts as ");
	if (subject->like_unseen)
		vc_say_level(out, subject->like_unseen);
	else
		vc_buf_text(out, "none of the levels named");
	vc_buf_text(out, ".\n");
}

void vc_say_unsaid(struct vc_buf *out, const struct vc_outline *outline)
{
	size_t numbers = 0, remarks = 0;

	for (size_t s = 0; s < outline->subject_count; s++) {
		const struct vc_subject *subject = &outline->subjects[s];

		if (subject->kind != VC_SUBJECT_ORDERED || !subject->missing_unsaid)
			continue;
		vc_buf_text(out, numbers++ ? " or " : "\nA missing ");
		vc_say_recipe(out, subject->recipe);
	}
	vc_buf_text(out, numbers ? " counts as above every cut.\n" : "");
	for (size_t s = 0; s < outline->subject_count; s++) {
		const struct vc_subject *subject = &outline->subjects[s];

		if (subject->kind != VC_SUBJECT_TEXT ||
		    !(subject->missing_unsaid || subject->like_unseen))
			continue;
		vc_buf_text(out, numbers + remarks++ ? "" : "\n");
		say_unsaid_levels(out, subject);
	}
}
