#include "convert/shuffle.h"
#include "base/rng.h"
#include "base/sort.h"
#include "convert/copy.h"
#include "csv/writer.h"
#include "data/levels.h"
#include "parse/spelling.h"
#include <stdlib.h>

struct row_store {
	struct vc_shuffle *shuffle;
	const struct vc_source *source;
	struct vc_copier copier;
	enum vc_shuffle_use use;
	struct vc_dict classes;
	struct vc_buf key, folded;
	size_t start_room, held_room, group_room, time_room, class_room;
};

static int add_label(struct row_store *store, struct vc_span label, struct vc_err *err)
{
	struct vc_shuffle *const shuffle = store->shuffle;

	if (vc_is_missing(label, &store->source->na))
		label.length = 0;
	if (store->source->merge_case) {
		vc_buf_clear(&store->folded);
		vc_fold_case(&store->folded, label);
		label = vc_span_of(vc_buf_string(&store->folded));
	}
	vc_buf_clear(&store->key);
	vc_class_key(&store->key, label);
	if (store->key.failed || store->folded.failed ||
	    !VC_RESERVE(shuffle->classes, store->class_room, shuffle->n + 1))
		return vc_fail_memory(err);
	shuffle->classes[shuffle->n] =
	        vc_dict_add(&store->classes, vc_span_of(vc_buf_string(&store->key)));
	shuffle->class_count = store->classes.count;
	return shuffle->classes[shuffle->n] == VC_NONE ? vc_fail_memory(err) : 0;
}

static int add_row(struct row_store *store, struct vc_err *err)
{
	struct vc_shuffle *const shuffle = store->shuffle;
	const struct vc_copier *const copier = &store->copier;
	const size_t row = shuffle->n;

	if (row == VC_ROWS_MAX)
		return vc_fail(err, VC_ELIMIT, "more rows than the limit of %zu", VC_ROWS_MAX);
	if (store->use == VC_TO_STRATIFY && add_label(store, copier->cells[copier->label], err) < 0)
		return -1;
	if (!VC_RESERVE(shuffle->starts, store->start_room, row + 2) ||
	    (shuffle->hold.present && !VC_RESERVE(shuffle->held, store->held_room, row + 1)) ||
	    (shuffle->by == VC_HELD_BY_GROUP &&
	     !VC_RESERVE(shuffle->groups, store->group_room, row + 1)) ||
	    (shuffle->by == VC_HELD_BY_TIME &&
	     !VC_RESERVE(shuffle->times, store->time_room, row + 1)))
		return vc_fail_memory(err);
	if (shuffle->held)
		shuffle->held[row] = copier->marks.held[copier->next - 1];
	if (shuffle->groups) {
		shuffle->groups[row] = copier->marks.groups[copier->next - 1];
		shuffle->group_count =
		        vc_max_size(shuffle->group_count, (size_t)shuffle->groups[row] + 1);
	}
	if (shuffle->times)
		shuffle->times[row] = copier->marks.times[copier->next - 1];
	if (shuffle->uncut.length > 0) {
		vc_write_cells(&shuffle->uncut,
		               copier->batch.cells + (copier->next - 1) * copier->batch.width,
		               copier->batch.width);
		vc_buf_char(&shuffle->uncut, '\n');
	}
	shuffle->starts[row] = shuffle->text.length;
	vc_copier_write(&shuffle->text, copier);
	vc_buf_char(&shuffle->text, '\n');
	shuffle->starts[++shuffle->n] = shuffle->text.length;
	return vc_buf_check(&shuffle->text, err);
}

static int keep_names(struct vc_shuffle *shuffle, const struct vc_copier *copier,
                      struct vc_err *err)
{
	shuffle->width = copier->width;
	shuffle->counts = copier->counts;
	shuffle->hold = copier->roles->hold;
	shuffle->reading = vc_arena_text(&shuffle->arena, vc_buf_string(&copier->reading),
	                                 copier->reading.length);
	if (!VC_TAKE(&shuffle->arena, shuffle->names, copier->width))
		return vc_fail_memory(err);
	for (size_t j = 0; j < copier->width; j++) {
		const struct vc_span name = copier->cells[j];

		shuffle->names[j] = (struct vc_span){
		        vc_arena_text(&shuffle->arena, name.text, name.length), name.length};
	}
	return shuffle->arena.failed ? vc_fail_memory(err) : 0;
}

/* An option comes before a role that an earlier program gave. */
static int choose_unit(struct row_store *store, struct vc_err *err)
{
	const struct vc_row_roles *const roles = store->copier.roles;
	struct vc_shuffle *const shuffle = store->shuffle;

	if (store->source->group && store->source->time)
		return vc_fail(err, VC_EUSAGE, "--group and --time clash; give one");
	if (roles->column[VC_GROUP] != VC_NONE && !store->source->time)
		shuffle->by = VC_HELD_BY_GROUP;
	else if (roles->column[VC_TIME] != VC_NONE)
		shuffle->by = VC_HELD_BY_TIME;
	if (store->use == VC_TO_STRATIFY && shuffle->by != VC_HELD_BY_ROW)
		return vc_fail(err, VC_EUSAGE,
		               "--stratify would part groups or times; leave it out");
	return 0;
}

/* The next program takes the last column for the label. */
static void place_label(struct row_store *store, const struct vc_run *run)
{
	struct vc_copier *const copier = &store->copier;

	if (!store->source->label || copier->label + 1 == copier->width)
		return;
	vc_tell(run, VC_NOTE,
	        store->use == VC_TO_HOLD
	                ? "the label '%.*s' is now the last column"
	                : "the label '%.*s' stays in its place; give -y to the next program too",
	        VC_QUOTE(copier->cells[copier->label]));
	if (store->use == VC_TO_HOLD)
		vc_copier_move_label_last(copier);
}

static int read_rows(struct row_store *store, const struct vc_run *run, struct vc_err *err)
{
	int found;

	if (vc_copier_open(&store->copier, store->source, run, err) < 0)
		return -1;
	store->copier.holding = store->use == VC_TO_HOLD;
	place_label(store, run);
	if (keep_names(store->shuffle, &store->copier, err) < 0)
		return -1;
	if (choose_unit(store, err) < 0)
		return -1;
	if (store->use == VC_TO_HOLD && store->copier.counts.used < store->copier.counts.inputs) {
		const struct vc_dict *const names = vc_reader_names(store->copier.reader);

		vc_write_header(&store->shuffle->uncut, names->items, names->count);
		vc_buf_char(&store->shuffle->uncut, '\n');
	}
	while ((found = vc_copier_next(&store->copier, err)) > 0)
		if (add_row(store, err) < 0)
			return -1;
	if (found == 0 && store->shuffle->n == 0)
		return vc_fail(err, VC_EDATA, "%s: a header but no rows", store->copier.file);
	store->shuffle->hold = store->copier.roles->hold; /* now that its rows are counted */
	return found < 0 ? -1 : vc_buf_check(&store->shuffle->uncut, err);
}

/* The k-th of a class's m rows moves to (k + 1/2) / m of the way along. */
static int spread_classes(struct vc_shuffle *shuffle, struct vc_err *err)
{
	double *sizes, *passed, *places;
	uint32_t *moved;

	VC_TAKE(&shuffle->arena, sizes, shuffle->class_count);
	VC_TAKE(&shuffle->arena, passed, shuffle->class_count);
	VC_TAKE(&shuffle->arena, places, shuffle->n);
	VC_TAKE(&shuffle->arena, moved, shuffle->n);
	if (shuffle->arena.failed)
		return vc_fail_memory(err);
	for (size_t i = 0; i < shuffle->n; i++)
		sizes[shuffle->classes[i]]++;
	for (size_t i = 0; i < shuffle->n; i++) {
		const uint32_t class = shuffle->classes[shuffle->order[i]];

		places[i] = (passed[class]++ + 0.5) / sizes[class];
	}
	if (vc_sort_order(moved, places, shuffle->n, err) < 0)
		return -1;
	for (size_t i = 0; i < shuffle->n; i++)
		moved[i] = shuffle->order[moved[i]];
	shuffle->order = moved;
	return 0;
}

/* Rows with equal keys form a unit, and keep their order within it. */
static int order_by(struct vc_shuffle *shuffle, const double *keys, struct vc_err *err)
{
	if (!VC_TAKE(&shuffle->arena, shuffle->ends, shuffle->n + 1))
		return vc_fail_memory(err);
	if (vc_sort_order(shuffle->order, keys, shuffle->n, err) < 0)
		return -1;
	for (size_t i = 1; i <= shuffle->n; i++)
		if (i == shuffle->n || keys[shuffle->order[i]] != keys[shuffle->order[i - 1]])
			shuffle->ends[++shuffle->units] = (uint32_t)i;
	return 0;
}

static int draw_order(struct vc_shuffle *shuffle, struct vc_rng rng, struct vc_err *err)
{
	uint32_t *places;
	double *keys;

	if (!VC_TAKE(&shuffle->arena, shuffle->order, shuffle->n))
		return vc_fail_memory(err);
	if (shuffle->times)
		return order_by(shuffle, shuffle->times, err);
	if (!shuffle->groups) {
		shuffle->units = shuffle->n;
		vc_rng_permutation(&rng, shuffle->order, shuffle->n);
		return shuffle->classes ? spread_classes(shuffle, err) : 0;
	}
	if (!VC_TAKE(&shuffle->arena, places, shuffle->group_count) ||
	    !VC_TAKE(&shuffle->arena, keys, shuffle->n))
		return vc_fail_memory(err);
	vc_rng_permutation(&rng, places, shuffle->group_count);
	for (size_t i = 0; i < shuffle->n; i++)
		keys[i] = places[shuffle->groups[i]];
	return order_by(shuffle, keys, err);
}

int vc_shuffle_read(struct vc_shuffle *shuffle, const struct vc_source *source, uint64_t seed,
                    enum vc_shuffle_use use, const struct vc_run *run, struct vc_err *err)
{
	struct row_store store = {.shuffle = shuffle, .source = source, .use = use};
	const int status = read_rows(&store, run, err);

	vc_copier_close(&store.copier);
	vc_dict_free(&store.classes);
	vc_buf_free(&store.key);
	vc_buf_free(&store.folded);
	return status < 0
	               ? -1
	               : draw_order(shuffle,
	                            vc_rng_seed(seed, use == VC_TO_HOLD ? "hold" : "split"), err);
}

/* The number of whole units among the first `rows` rows. */
static size_t units_within(const struct vc_shuffle *shuffle, size_t rows)
{
	size_t units = 0;

	while (units < shuffle->units && shuffle->ends[units + 1] <= rows)
		units++;
	return units;
}

size_t vc_shuffle_floor(const struct vc_shuffle *shuffle, size_t rows)
{
	return shuffle->ends ? shuffle->ends[units_within(shuffle, rows)] : rows;
}

size_t vc_shuffle_cut(const struct vc_shuffle *shuffle, uint64_t parts)
{
	const size_t all = shuffle->groups ? shuffle->units : shuffle->n;
	const size_t wanted = (size_t)((parts * all + VC_SHARE_PARTS / 2) / VC_SHARE_PARTS);

	if (!shuffle->times)
		return shuffle->ends ? shuffle->ends[wanted] : wanted;
	const size_t units = units_within(shuffle, wanted), below = shuffle->ends[units];

	if (below == wanted)
		return wanted;
	const size_t above = shuffle->ends[units + 1];

	/* The nearer change of time, unless that would leave a part empty. */
	return below == 0 || (above < all && above - wanted < wanted - below) ? above : below;
}

const char *vc_shuffle_unit_name(const struct vc_shuffle *shuffle)
{
	return shuffle->groups ? "group" : shuffle->times ? "distinct time" : "row";
}

int vc_shuffle_header(struct vc_buf *out, const struct vc_shuffle *shuffle,
                      const struct vc_hold *hold, struct vc_err *err)
{
	const size_t skipped = shuffle->hold.present, added = shuffle->doubt != NULL;
	const size_t others = shuffle->width - skipped + added;
	struct vc_buf name = {0};
	struct vc_span *names;

	if (!VC_NEW(names, others + 1))
		return vc_fail_memory(err);
	if (added)
		names[1] = vc_span_of(shuffle->doubt);
	for (size_t j = skipped; j < shuffle->width; j++)
		names[1 + added + j - skipped] = shuffle->names[j];
	if (hold->present) {
		/* Only a first column is known for a row index by its empty name. */
		if (names[1 + added].length == 0)
			names[1 + added] = vc_span_of("Unnamed: 0");
		vc_hold_write(&name, hold, names + 1, others);
		vc_buf_text(&name, shuffle->reading);
		names[0] = vc_span_of(vc_buf_string(&name));
	}
	vc_write_header(out, names + !hold->present, others + hold->present);
	vc_buf_char(out, '\n');
	const int status = vc_buf_check(&name, err);

	vc_buf_free(&name);
	free(names);
	return status;
}

void vc_shuffle_free(struct vc_shuffle *shuffle)
{
	vc_buf_free(&shuffle->text);
	vc_buf_free(&shuffle->uncut);
	free(shuffle->starts);
	free(shuffle->held);
	free(shuffle->groups);
	free(shuffle->classes);
	free(shuffle->times);
	vc_arena_free(&shuffle->arena);
}
