#include "data/levels.h"
#include "base/number.h"
#include "parse/caseless.h"
#include <math.h>
#include <stdlib.h>

struct entry {
	double value;
	struct vc_span text;
	uint32_t number;
};

static int compare_entries(const void *a, const void *b)
{
	const struct entry *left = a, *right = b;

	if (left->value != right->value)
		return left->value < right->value ? -1 : 1;
	return vc_span_compare(left->text, right->text);
}

int vc_dict_sort(struct vc_dict *dict, uint32_t **ranks, bool numeric, struct vc_err *err)
{
	struct entry *entries;

	if (!VC_NEW(*ranks, dict->count) || !VC_NEW(entries, dict->count))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < dict->count; i++) {
		entries[i] = (struct entry){.text = dict->items[i], .number = i};
		numeric = numeric &&
		          vc_read_number(&entries[i].value, dict->items[i], VC_DECIMAL_POINT);
	}
	for (size_t i = 0; !numeric && i < dict->count; i++)
		entries[i].value = 0;
	qsort(entries, dict->count, sizeof *entries, compare_entries);
	for (uint32_t rank = 0; rank < dict->count; rank++)
		(*ranks)[entries[rank].number] = rank;
	free(entries);
	return vc_dict_renumber(dict, *ranks, err);
}

static void recode(struct vc_levels *levels, const uint32_t *new_code)
{
	for (size_t i = 0; i < levels->n; i++)
		if (levels->codes[i] != VC_MISSING)
			levels->codes[i] = new_code[levels->codes[i]];
}

int vc_levels_sort(struct vc_levels *levels, bool numeric, struct vc_err *err)
{
	uint32_t *ranks = NULL;
	const int status = vc_dict_sort(&levels->dict, &ranks, numeric, err);

	if (status == 0)
		recode(levels, ranks);
	free(ranks);
	free(levels->counts);
	levels->counts = NULL;
	return status;
}

/* Levels with equal keys are one group. */
typedef void key_fn(struct vc_buf *key, struct vc_span level);

struct groups {
	uint32_t *of;   /* for each level; VC_MISSING drops it */
	uint32_t *head; /* for each group: its commonest level, and of those the first in byte order
	                 */
	size_t count;
};

static bool outranks(const struct vc_levels *levels, uint32_t a, uint32_t b)
{
	if (levels->counts[a] != levels->counts[b])
		return levels->counts[a] > levels->counts[b];
	return vc_span_compare(levels->dict.items[a], levels->dict.items[b]) < 0;
}

static int find_groups(struct groups *groups, const struct vc_levels *levels, key_fn *make_key,
                       struct vc_err *err)
{
	struct vc_dict keys = {0};
	struct vc_buf key = {0};
	bool sound =
	        VC_NEW(groups->of, levels->dict.count) && VC_NEW(groups->head, levels->dict.count);

	for (uint32_t i = 0; sound && i < levels->dict.count; i++) {
		vc_buf_clear(&key);
		make_key(&key, levels->dict.items[i]);
		const uint32_t group =
		        vc_dict_add(&keys, (struct vc_span){vc_buf_string(&key), key.length});

		sound = !key.failed && group != VC_NONE;
		if (sound && (group == groups->count || outranks(levels, i, groups->head[group])))
			groups->head[group] = i;
		groups->of[i] = group;
		groups->count = keys.count;
	}
	vc_buf_free(&key);
	vc_dict_free(&keys);
	return sound ? 0 : vc_fail_memory(err);
}

static int merge_groups(struct vc_levels *levels, const struct groups *groups, struct vc_err *err)
{
	struct vc_levels merged = {
	        .codes = levels->codes, .n = levels->n, .missing = levels->missing};
	bool sound = VC_NEW(merged.counts, groups->count) != NULL;

	for (size_t group = 0; sound && group < groups->count; group++)
		sound = vc_dict_add(&merged.dict, levels->dict.items[groups->head[group]]) !=
		        VC_NONE;
	if (!sound) {
		vc_levels_free(&merged);
		return vc_fail_memory(err);
	}
	for (size_t i = 0; i < levels->dict.count; i++)
		*(groups->of[i] == VC_MISSING ? &merged.missing : &merged.counts[groups->of[i]]) +=
		        levels->counts[i];
	recode(&merged, groups->of);
	vc_levels_free(levels);
	*levels = merged;
	return 0;
}

static void warn_of_case(const struct vc_levels *levels, const struct groups *groups,
                         const char *file, const char *column, const struct vc_run *run)
{
	uint32_t example = VC_NONE;

	for (uint32_t i = 0; i < levels->dict.count; i++)
		if (groups->head[groups->of[i]] != i &&
		    (example == VC_NONE || outranks(levels, i, example)))
			example = i;
	vc_tell(run, VC_WARNING,
	        "%s: column '%.120s': \"%.*s\" and \"%.*s\" differ only in letter case or width; "
	        "--merge-case makes them one",
	        file, column, VC_QUOTE(levels->dict.items[groups->head[groups->of[example]]]),
	        VC_QUOTE(levels->dict.items[example]));
}

int vc_levels_settle_case(struct vc_levels *levels, bool merge, const char *file,
                          const char *column, const struct vc_run *run, struct vc_err *err)
{
	struct groups groups = {0};
	int status = find_groups(&groups, levels, vc_fold_case, err);

	if (status == 0 && groups.count < levels->dict.count) {
		if (merge)
			status = merge_groups(levels, &groups, err);
		else
			status = 1;
	}
	if (status > 0) {
		warn_of_case(levels, &groups, file, column, run);
	}
	free(groups.of);
	free(groups.head);
	return status;
}

void vc_levels_warn_of_dot(const struct vc_levels *levels, const char *file, const char *column,
                           const struct vc_run *run)
{
	struct vc_span example = {0};

	for (size_t i = 0; i < levels->dict.count; i++) {
		const struct vc_span level = levels->dict.items[i],
		                     bare = {level.text, level.length - 1};

		if (level.length > 1 && level.text[bare.length] == '.' &&
		    vc_dict_find(&levels->dict, bare) != VC_NONE &&
		    (!example.text || vc_span_compare(bare, example) < 0))
			example = bare;
	}
	if (example.text)
		vc_tell(run, VC_WARNING,
		        "%s: column '%.120s': \"%.*s\" and \"%.*s.\" differ only in a final dot, "
		        "and stay apart; write them alike, or use --text to confirm it",
		        file, column, VC_QUOTE(example), VC_QUOTE(example));
}

int vc_levels_adopt_case(struct vc_levels *levels, const struct vc_dict *known, struct vc_err *err)
{
	struct vc_caseless folded = {0};
	struct vc_dict respelled = {0};
	uint32_t *new_code, found;
	int status = VC_NEW(new_code, levels->dict.count) ? 0 : vc_fail_memory(err);

	for (size_t i = 0; status == 0 && i < levels->dict.count; i++) {
		status = vc_caseless_find(&found, &folded, known, levels->dict.items[i], err);
		new_code[i] = vc_dict_add(&respelled, found == VC_NONE ? levels->dict.items[i]
		                                                       : known->items[found]);
		if (new_code[i] == VC_NONE)
			status = vc_fail_memory(err);
	}
	if (status == 0)
		recode(levels, new_code);
	vc_dict_free(&levels->dict);
	levels->dict = respelled;
	vc_caseless_free(&folded);
	free(new_code);
	return status;
}

void vc_class_key(struct vc_buf *key, struct vc_span label)
{
	double value;

	if (vc_class_number(&value, label))
		vc_buf_number(key, value);
	else
		vc_buf_add(key, label.text, label.length);
}

static bool could_be_code(struct vc_span label)
{
	double value;

	return (label.length > 1 && label.text[0] == '0' && vc_is_digit(label.text[1])) ||
	       (vc_class_number(&value, label) && value != floor(value));
}

int vc_levels_merge_numbers(struct vc_levels *levels, struct vc_span twins[2], struct vc_err *err)
{
	const struct vc_span *items = levels->dict.items;
	struct groups groups = {0};
	double value;

	twins[0] = twins[1] = (struct vc_span){0};
	for (size_t i = 0; i < levels->dict.count; i++)
		if (!vc_class_number(&value, items[i]))
			return 0;
	int status = find_groups(&groups, levels, vc_class_key, err);

	for (size_t i = 0; status == 0 && i < levels->dict.count; i++) {
		const uint32_t head = groups.head[groups.of[i]];

		if (head != i && (could_be_code(items[i]) || could_be_code(items[head])) &&
		    (!twins[0].text || vc_span_compare(items[i], twins[1]) < 0)) {
			twins[0] = items[head];
			twins[1] = items[i];
		}
	}
	if (status == 0 && groups.count < levels->dict.count && !twins[0].text)
		status = merge_groups(levels, &groups, err);
	free(groups.of);
	free(groups.head);
	return status;
}

bool vc_levels_blank_only(const struct vc_levels *levels)
{
	bool doubtful = false, words = false;
	double value;

	for (size_t i = 0; levels->has_empty && i < levels->dict.count; i++) {
		const struct vc_span level = levels->dict.items[i];

		if (vc_is_missing_word(level))
			doubtful = true;
		else
			words = words ||
			        !(vc_is_placeholder(level) || vc_class_number(&value, level));
	}
	return doubtful && words;
}

int vc_levels_drop(struct vc_levels *levels, bool (*is_missing)(struct vc_span), struct vc_err *err)
{
	struct groups groups = {0};
	int status =
	        VC_NEW(groups.of, levels->dict.count) && VC_NEW(groups.head, levels->dict.count)
	                ? 0
	                : vc_fail_memory(err);

	for (uint32_t i = 0; status == 0 && i < levels->dict.count; i++) {
		groups.of[i] =
		        is_missing(levels->dict.items[i]) ? VC_MISSING : (uint32_t)groups.count;
		if (groups.of[i] != VC_MISSING)
			groups.head[groups.count++] = i;
	}
	if (status == 0 && groups.count < levels->dict.count)
		status = merge_groups(levels, &groups, err);
	free(groups.of);
	free(groups.head);
	return status;
}

void vc_levels_free(struct vc_levels *levels)
{
	vc_dict_free(&levels->dict);
	free(levels->counts);
	*levels = (struct vc_levels){0};
}
