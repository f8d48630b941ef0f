#include "learn/independence/independence.h"
#include "learn/independence/inspection.h"
#include <string.h>

#define UNPROVEN ", so no bound is proven; "
#define VOUCH ", or give --independent if the rows are separate draws"

enum { DEPENDENCE = VC_WHY_COPIES | VC_WHY_GROUPS | VC_WHY_TIME };

static bool begins(const char *name, const char *opening)
{
	return strncmp(name, opening, strlen(opening)) == 0;
}

/* The first input that model-apply wrote, or NULL. */
static const char *find_leak(const struct vc_inspection *table)
{
	static const char *const companions[] = {"low", "high", "classes", "baseline"};
	const struct vc_data *const data = table->data;
	bool applied = strcmp(data->target.name, "predicted") == 0;

	for (size_t j = 0; j < data->all_count; j++)
		applied |= strcmp(data->all_names[j], "predicted") == 0;
	for (size_t j = 0; j < table->width; j++)
		applied |= strcmp(table->columns[j].raw_name, "predicted") == 0;
	for (size_t j = 0; j < data->d; j++) {
		const char *const name = table->columns[j].raw_name;

		if (strcmp(name, "predicted") == 0 || begins(name, "score(") ||
		    begins(name, "from("))
			return name;
		for (size_t i = 0; applied && i < VC_COUNT(companions); i++)
			if (strcmp(name, companions[i]) == 0)
				return name;
	}
	return NULL;
}

static int check_copies(unsigned *why, const struct vc_inspection *table, const struct vc_run *run,
                        struct vc_err *err)
{
	const char *const file = vc_data_file(table->data, 0);
	uint32_t class;
	const int found = vc_find_copies(&class, table, err);

	if (found <= 0)
		return found;
	*why |= VC_WHY_COPIES;
	if (class == VC_NONE)
		vc_tell(run, VC_WARNING,
		        "%s: far more rows repeat than chance explains" UNPROVEN
		        "remove the copies" VOUCH,
		        file);
	else
		vc_tell(run, VC_WARNING,
		        "%s: far more rows of the class \"%.*s\" repeat than chance "
		        "explains" UNPROVEN "use --class-weight in place of copies" VOUCH,
		        file, VC_QUOTE(table->data->target.classes->items[class]));
	return 0;
}

static int check_groups(unsigned *why, const struct vc_inspection *table, const struct vc_run *run,
                        struct vc_err *err)
{
	const char *column;
	const int found = vc_find_groups(&column, table, run, err);

	if (found <= 0)
		return found;
	*why |= VC_WHY_GROUPS;
	vc_tell(run, VC_WARNING,
	        "%s: column '%.80s' seems to identify groups of rows" UNPROVEN
	        "start with data-hold --group and that column" VOUCH,
	        vc_data_file(table->data, 0), column);
	return 0;
}

static int check_time(unsigned *why, const struct vc_inspection *table, const struct vc_run *run,
                      struct vc_err *err)
{
	const char *column;
	const int found = vc_find_serial(&column, table, err);

	if (found <= 0)
		return found;
	*why |= VC_WHY_TIME;
	vc_tell(run, VC_WARNING,
	        "%s: neighbours along column '%.80s' are alike, as in a time series" UNPROVEN
	        "test on the latest rows with data-hold --time" VOUCH,
	        vc_data_file(table->data, 0), column);
	return 0;
}

static void check_runs(unsigned *why, const struct vc_inspection *table, const struct vc_run *run)
{
	if (!vc_has_runs(table))
		return;
	*why |= VC_WHY_GROUPS;
	vc_tell(run, VC_WARNING,
	        "%s: runs of neighbouring rows are alike, as if each were one customer's" UNPROVEN
	        "keep the column that identifies them and name it with data-hold --group" VOUCH,
	        vc_data_file(table->data, 0));
}

static int check_rows(unsigned *why, const struct vc_inspection *table, const struct vc_run *run,
                      struct vc_err *err)
{
	const struct vc_data *const data = table->data;

	if (!(*why & VC_WHY_COPIES) && check_copies(why, table, run, err) < 0)
		return -1;
	if (!(*why & VC_WHY_GROUPS) && check_groups(why, table, run, err) < 0)
		return -1;
	const bool by_time = data->hold.present && data->hold.by == VC_HELD_BY_TIME;

	if (!(*why & VC_WHY_TIME) && !by_time && check_time(why, table, run, err) < 0)
		return -1;
	if (!(*why & DEPENDENCE))
		check_runs(why, table, run);
	return 0;
}

static int check_table(unsigned *why, const struct vc_inspection *table, bool independent,
                       const struct vc_run *run, struct vc_err *err)
{
	const char *const file = vc_data_file(table->data, 0), *const leak = find_leak(table);

	/* The filter that recorded these has said what to do. */
	if (table->data->doubt)
		*why = vc_read_doubts(vc_span_of(table->data->doubt)) &
		       (VC_WHY_LEAK | (independent ? 0 : DEPENDENCE));
	if (table->data->hold.edited) {
		*why |= VC_WHY_EDITED;
		vc_tell(run, VC_WARNING,
		        "%s: rows or columns were changed after data-hold" UNPROVEN
		        "change the table first, and then hold it",
		        file);
	}
	if (leak && !(*why & VC_WHY_LEAK)) {
		*why |= VC_WHY_LEAK;
		vc_tell(run, VC_WARNING,
		        "%s: column '%.80s' is a model's output" UNPROVEN
		        "leave it out with --ignore",
		        file, leak);
	}
	return independent ? 0 : check_rows(why, table, run, err);
}

int vc_find_signs(unsigned *why, const struct vc_data *data, bool independent,
                  const struct vc_run *run, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct vc_inspection table;
	int status = vc_inspect(&table, data, &arena, err);

	*why = 0;
	if (status == 0)
		status = check_table(why, &table, independent, run, err);
	vc_arena_free(&arena);
	return status;
}
