#include "learn/independence/independence.h"
#include "data/row_hashes.h"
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

/* What the checks found. Each runs only if its sign is wanted. */
struct findings {
	const struct vc_inspection *table;
	unsigned wanted;
	int copies, near_copies, groups, serial;
	bool runs;
	uint32_t copied_class;
	const char *identifier, *clock;
};

enum { COPIES, NEAR_COPIES, RUNS, SERIAL, SIDE_BY_SIDE };

static int run_check(void *context, size_t check, size_t worker, struct vc_err *err)
{
	struct findings *const found = context;
	const struct vc_inspection *const table = found->table;
	int status = 0;

	(void)worker;
	if (check == COPIES && found->wanted & VC_WHY_COPIES)
		status = found->copies = vc_find_copies(&found->copied_class, table, err);
	if (check == NEAR_COPIES && found->wanted & VC_WHY_COPIES)
		status = found->near_copies = vc_find_near_copies(table, err);
	if (check == RUNS && found->wanted & VC_WHY_GROUPS)
		found->runs = vc_has_runs(table);
	if (check == SERIAL && found->wanted & VC_WHY_TIME)
		status = found->serial = vc_find_serial(&found->clock, table, err);
	return status < 0 ? -1 : 0;
}

static void tell_copies(const struct findings *found, const struct vc_run *run)
{
	const struct vc_data *const data = found->table->data;

	if (found->copied_class == VC_NONE)
		vc_tell(run, VC_WARNING,
		        "%s: far more rows repeat than chance explains" UNPROVEN
		        "remove the copies" VOUCH,
		        vc_data_file(data, 0));
	else
		vc_tell(run, VC_WARNING,
		        "%s: far more rows of the class \"%.*s\" repeat than chance "
		        "explains" UNPROVEN "use --class-weight in place of copies" VOUCH,
		        vc_data_file(data, 0),
		        VC_QUOTE(data->target.classes->items[found->copied_class]));
}

/* Runs and near copies are mentioned only if nothing else explains them. */
static void tell_findings(unsigned *why, const struct findings *found, const struct vc_run *run)
{
	const char *const file = vc_data_file(found->table->data, 0);

	*why |= (found->copies ? VC_WHY_COPIES : 0U) | (found->groups ? VC_WHY_GROUPS : 0U) |
	        (found->serial ? VC_WHY_TIME : 0U);
	if (found->copies)
		tell_copies(found, run);
	if (found->groups)
		vc_tell(run, VC_WARNING,
		        "%s: column '%.80s' seems to identify groups of rows" UNPROVEN
		        "start with data-hold --group and that column" VOUCH,
		        file, found->identifier);
	if (found->serial)
		vc_tell(run, VC_WARNING,
		        "%s: neighbours along column '%.80s' are alike, as in a time "
		        "series" UNPROVEN "test on the latest rows with data-hold --time" VOUCH,
		        file, found->clock);
	if (found->runs && !(*why & DEPENDENCE)) {
		*why |= VC_WHY_GROUPS;
		vc_tell(run, VC_WARNING,
		        "%s: runs of neighbouring rows are alike, as if each were one "
		        "customer's" UNPROVEN "keep the column that identifies them and name it "
		        "with data-hold --group" VOUCH,
		        file);
	}
	if (found->near_copies && !(*why & DEPENDENCE)) {
		*why |= VC_WHY_COPIES;
		vc_tell(run, VC_WARNING,
		        "%s: many rows have nearly the same numbers, as rounded copies do" UNPROVEN
		        "remove the copies" VOUCH,
		        file);
	}
}

static int check_rows(unsigned *why, const struct vc_inspection *table, const struct vc_run *run,
                      struct vc_err *err)
{
	enum { FEWEST_FOR_THREADS = 1000 }; /* fewer rows are done before a thread could start */
	const struct vc_hold *const hold = &table->data->hold;
	const bool by_time = hold->present && hold->by == VC_HELD_BY_TIME;
	const struct vc_run threads = {.pool = table->n >= FEWEST_FOR_THREADS ? run->pool : NULL};
	struct findings found = {.table = table, .wanted = ~(*why | (by_time ? VC_WHY_TIME : 0U))};

	if (vc_parallel(&threads, SIDE_BY_SIDE, run_check, &found, err) < 0)
		return -1;
	if (found.wanted & VC_WHY_GROUPS)
		found.groups = vc_find_groups(&found.identifier, table, &threads, err);
	if (found.groups < 0)
		return -1;
	tell_findings(why, &found, run);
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

int vc_find_signs(unsigned *why, const struct vc_data *data, const uint64_t *input_hashes,
                  bool independent, const struct vc_run *run, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct vc_input_pass pass = {0};
	struct vc_inspection table;
	int status = input_hashes ? 0 : vc_pass_over_inputs(&pass, data, &arena, run, err);

	*why = 0;
	if (status == 0)
		status = vc_inspect(&table, data, input_hashes ? input_hashes : pass.hashes, &arena,
		                    err);
	if (status == 0)
		status = check_table(why, &table, independent, run, err);
	vc_arena_free(&arena);
	return status;
}
