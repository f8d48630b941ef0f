#include "feature/column_plan.h"
#include "parse/format_tags.h"
#include "parse/names.h"
#include <math.h>
#include <stdlib.h>

struct planner {
	struct vc_typed_stream *typed;
	unsigned flags;
	struct vc_dict pooled; /* text columns whose rare levels share a column, and go unnamed */
	const struct vc_column *wanted; /* the column in hand */
	struct vc_err *err;
};

/* What the recipes above a column do with its missing cells, and show of its size. */
enum { REPLACED = 1 << 0, EXPECTED = 1 << 1, ABOVE_ONE = 1 << 2 };

static int absent(const struct planner *planner, const char *name)
{
	const char *file = vc_typed_stream_file(planner->typed);
	const char *near = vc_near_name(planner->typed->lookup.names, name, false);

	if (!vc_reader_named(planner->typed->reader))
		return vc_fail(planner->err, VC_EDATA,
		               "%s: column '%.80s' is absent, as no header was found; add one, or "
		               "use --header or --delimiter",
		               file, name);
	if (planner->typed->aligned)
		return vc_fail(planner->err, VC_EDATA,
		               "%s: column '%.80s' is absent, as the first line was taken for "
		               "names; if it is a row, use --no-header",
		               file, name);
	if (near)
		return vc_fail(planner->err, VC_EDATA,
		               "%s: column '%.80s' is absent; if it is '%.80s', rename that", file,
		               name, near);
	if (vc_span_is(vc_span_of(name), planner->wanted->name))
		return vc_fail(planner->err, VC_EDATA,
		               "%s: column '%.80s' is absent; columns are matched by name", file,
		               name);
	return vc_fail(planner->err, VC_EDATA,
	               "%s: column '%.80s' is absent, and %.200s is made from it; columns are "
	               "matched by name",
	               file, name, planner->wanted->name);
}

static int take_slot(const struct planner *planner, uint32_t *slot, size_t column,
                     enum vc_column_request_kind kind, const struct vc_column *like)
{
	return vc_typed_stream_slot(planner->typed, slot, column, kind, like,
	                            planner->flags & VC_PLAN_COPY, planner->err);
}

static int take_column(const struct planner *planner, uint32_t *slot, size_t column,
                       const struct vc_column *like, unsigned context)
{
	if (take_slot(planner, slot, column, VC_REQUEST_TYPED, like) < 0)
		return -1;
	planner->typed->requests[*slot].replaced |= (context & REPLACED) != 0;
	planner->typed->requests[*slot].expected |= (context & EXPECTED) != 0;
	if (like->type == VC_DATE && !(planner->flags & VC_PLAN_UNITS_UNKNOWN))
		context |= ABOVE_ONE;
	planner->typed->requests[*slot].like.above_one |= (context & ABOVE_ONE) != 0;
	return 0;
}

static int name_level(const struct planner *planner, uint32_t *code, uint32_t slot,
                      struct vc_span level)
{
	*code = vc_dict_add(planner->typed->requests[slot].levels, level);
	return *code == VC_NONE ? vc_fail_memory(planner->err) : 0;
}

static int compare_parts(const void *a, const void *b)
{
	const struct vc_column_request_part *left = a, *right = b;

	return (left->key > right->key) - (left->key < right->key);
}

/* The wanted x[] from x[1], x[2], ... Its slot comes after theirs, so it is filled after them. */
static int gather_numbered(const struct planner *planner, struct vc_recipe *recipe,
                           struct vc_span stem)
{
	struct vc_typed_stream *typed = planner->typed;
	const struct vc_dict *names = typed->lookup.names;
	const struct vc_column number = {.type = VC_NUMBER};
	struct vc_column_request_part *parts;
	size_t count = 0, member = 0;

	if (!VC_TAKE(&typed->arena, parts, names->count))
		return vc_fail_memory(planner->err);
	for (size_t j = 0; j < names->count; j++) {
		struct vc_span family, index;

		if (!vc_split_indexed(&family, &index, names->items[j]) ||
		    vc_span_compare(family, stem) != 0)
			continue;
		member = j;
		parts[count].key = vc_dict_find(planner->wanted->levels, index);
		const unsigned context = parts[count].key == VC_NONE ? 0 : REPLACED;

		if (take_column(planner, &parts[count++].slot, j, &number, context) < 0)
			return -1;
	}
	if (take_slot(planner, &recipe->slot, member, VC_REQUEST_GATHERED, planner->wanted) < 0)
		return -1;
	qsort(parts, count, sizeof *parts, compare_parts);
	typed->requests[recipe->slot].parts = parts;
	typed->requests[recipe->slot].part_count = count;
	return 0;
}

/* A raw column that the stream lacks, which may still be there in LIBSVM's other spelling. */
static int bind_indexed(const struct planner *planner, struct vc_recipe *recipe)
{
	const struct vc_column vector = {.type = VC_SPARSE};
	struct vc_span stem, index;
	uint32_t sparse;
	bool numbered;

	if (!vc_split_indexed(&stem, &index, vc_span_of(recipe->name)) ||
	    recipe->type != (index.length ? VC_NUMBER : VC_SPARSE))
		return absent(planner, recipe->name);
	if (vc_lookup_stem(&planner->typed->lookup, &numbered, &sparse, stem, planner->err) < 0)
		return -1;
	if (sparse != VC_NONE) {
		if (take_slot(planner, &recipe->slot, sparse, VC_REQUEST_NAMED, &vector) < 0)
			return -1;
		return name_level(planner, &recipe->key, recipe->slot, index);
	}
	if (!numbered)
		return absent(planner, recipe->name);
	if (!index.length)
		return gather_numbered(planner, recipe, stem);
	recipe->slot = VC_SLOT_ZERO;
	return 0;
}

static int bind_raw(const struct planner *planner, struct vc_recipe *recipe, unsigned context)
{
	const struct vc_column like = {.type = recipe->type,
	                               .levels =
	                                       recipe->type == VC_TEXT || recipe->type == VC_SPARSE
	                                               ? planner->wanted->levels
	                                               : NULL,
	                               .format = recipe->format};
	uint32_t column;

	if (vc_lookup_column(&planner->typed->lookup, &column, recipe->name, planner->err) < 0)
		return -1;
	return column == VC_NONE ? bind_indexed(planner, recipe)
	                         : take_column(planner, &recipe->slot, column, &like, context);
}

/* Where the recipes name only some levels, a level that they lack may have been in training: it is
 * no news. Letter case is then ignored only if no two levels of training differed by that alone. */
static int bind_levels(const struct planner *planner, struct vc_recipe *recipe)
{
	struct vc_recipe *raw = recipe->first;
	const struct vc_column text = {.type = VC_TEXT, .format = raw->format};
	const bool partial = planner->flags & VC_PLAN_PARTIAL ||
	                     vc_dict_find(&planner->pooled, vc_span_of(raw->name)) != VC_NONE;
	uint32_t column;

	if (vc_lookup_column(&planner->typed->lookup, &column, raw->name, planner->err) < 0)
		return -1;
	if (column == VC_NONE)
		return absent(planner, raw->name);
	if (take_slot(planner, &raw->slot, column,
	              partial && !planner->typed->source->merge_case ? VC_REQUEST_PARTIAL
	                                                             : VC_REQUEST_NAMED,
	              &text) < 0)
		return -1;
	planner->typed->requests[raw->slot].exact_case |=
	        planner->flags & VC_PLAN_UNITS_UNKNOWN || vc_tags_read(raw->format).exact_case;
	planner->typed->requests[raw->slot].replaced = !(planner->flags & VC_PLAN_PARTIAL);
	for (size_t i = 0; i < recipe->level_count; i++) {
		struct vc_level *level = &recipe->levels[i];

		planner->typed->requests[raw->slot].expected |=
		        !level->text || recipe->op == VC_OP_OTHER;
		if (level->text &&
		    name_level(planner, &level->code, raw->slot, vc_span_of(level->text)) < 0)
			return -1;
	}
	return 0;
}

/* Whether the constants of `recipe` show that its argument went above 1 in size. */
static bool shows_size(const struct vc_recipe *recipe)
{
	const double a = isinf(recipe->a) ? 0 : fabs(recipe->a),
	             b = isinf(recipe->b) ? 0 : fabs(recipe->b);

	if (recipe->op == VC_OP_RANK)
		return fmax(-recipe->knots[0], recipe->knots[2 * recipe->knot_count - 2]) > 1;
	return recipe->op != VC_OP_POW &&
	       fmax(a, b) > (recipe->op == VC_OP_LOG ? 1.0 / VC_LOG_REACH : 1);
}

static int bind(const struct planner *planner, struct vc_recipe *recipe, unsigned context)
{
	if (recipe->op == VC_OP_RAW ||
	    vc_dict_find(planner->typed->lookup.names, vc_span_of(recipe->name)) != VC_NONE)
		return bind_raw(planner, recipe, context);
	if (recipe->levels)
		return bind_levels(planner, recipe);
	if (recipe->op == VC_OP_Z || recipe->op == VC_OP_RANGE)
		context |= REPLACED;
	if (recipe->op == VC_OP_FILL || recipe->op == VC_OP_MISS)
		context |= EXPECTED;
	if (recipe->op != VC_OP_FILL && recipe->op != VC_OP_POW)
		context &= ~(unsigned)ABOVE_ONE;
	if (shows_size(recipe) && !(planner->flags & VC_PLAN_UNITS_UNKNOWN))
		context |= ABOVE_ONE;
	for (struct vc_recipe *part = recipe->first; part; part = part->next)
		if (bind(planner, part, context) < 0)
			return -1;
	return 0;
}

/* What must be known of all the recipes before any is bound. */
static int look_ahead(struct planner *planner, const struct vc_recipe *recipe)
{
	struct vc_typed_stream *typed = planner->typed;
	const struct vc_tags tags = vc_tags_read(recipe->format);

	if (tags.fields && !typed->aligned) {
		if (vc_reader_align(typed->reader, tags.fields, tags.label, planner->err) < 0)
			return -1;
		typed->lookup.names = vc_reader_names(typed->reader);
		typed->aligned = true;
	}
	if (recipe->op == VC_OP_OTHER &&
	    vc_dict_add(&planner->pooled, vc_span_of(recipe->first->name)) == VC_NONE)
		return vc_fail_memory(planner->err);
	for (const struct vc_recipe *part = recipe->first; part; part = part->next)
		if (look_ahead(planner, part) < 0)
			return -1;
	return 0;
}

static int bind_all(struct planner *planner, struct vc_plan *plan, const struct vc_column *wanted)
{
	struct vc_arena *arena = &planner->typed->arena;

	if (!VC_TAKE(arena, plan->recipes, plan->count))
		return vc_fail_memory(planner->err);
	for (size_t j = 0; j < plan->count; j++) {
		if (vc_recipe_parse(&plan->recipes[j], wanted[j].name, wanted[j].type, arena,
		                    planner->err) < 0)
			return -1;
		plan->recipes[j]->format = wanted[j].format;
		if (look_ahead(planner, plan->recipes[j]) < 0)
			return -1;
	}
	for (size_t j = 0; j < plan->count; j++) {
		const unsigned context = (plan->flags & VC_PLAN_COMPLETE ? REPLACED : 0U) |
		                         (wanted[j].above_one ? ABOVE_ONE : 0U);

		planner->wanted = &wanted[j];
		if (bind(planner, plan->recipes[j], context) < 0)
			return -1;
	}
	return 0;
}

int vc_plan_make(struct vc_plan *plan, struct vc_typed_stream *typed,
                 const struct vc_column *wanted, size_t count, unsigned flags, struct vc_err *err)
{
	struct planner planner = {.typed = typed, .flags = flags, .err = err};

	*plan = (struct vc_plan){.count = count, .flags = flags};
	const int status = bind_all(&planner, plan, wanted);

	vc_dict_free(&planner.pooled);
	return status;
}

int vc_fail_overflow(struct vc_err *err, const struct vc_recipe *recipe,
                     const struct vc_batch *batch, size_t row)
{
	return vc_fail(err, VC_EDATA,
	               "%s:%zu: %.200s overflows; the numbers in this row are too large for it",
	               batch->file, batch->lines[row], recipe->name);
}

/* The rows of a column from `first` on. Its count of missing cells is then only an upper bound. */
static struct vc_column column_from(struct vc_column column, size_t first)
{
	if (column.unseen)
		column.unseen += first;
	if (column.type == VC_SPARSE)
		column.starts += first;
	else if (column.type == VC_TEXT)
		column.codes += first;
	else
		column.values += first;
	return column;
}

static int compute(struct vc_column *out, const struct vc_recipe *recipe, bool complete,
                   const struct vc_typed_batch *chunk, size_t first, size_t n,
                   struct vc_arena *arena, struct vc_err *err)
{
	double *values;

	if (!VC_TAKE(arena, values, n))
		return vc_fail_memory(err);
	*out = (struct vc_column){.name = recipe->name, .type = recipe->type, .values = values};
	for (size_t i = 0; i < n; i++) {
		values[i] = vc_recipe_value(recipe, chunk->columns, first + i);
		if (isfinite(values[i]))
			continue;
		if (isinf(values[i]))
			return vc_fail_overflow(err, recipe, &chunk->batch, first + i);
		if (complete)
			values[i] = 0;
		else
			out->missing++;
	}
	return 0;
}

int vc_plan_columns(const struct vc_column **x, const struct vc_plan *plan,
                    const struct vc_typed_batch *chunk, size_t first, size_t n,
                    struct vc_arena *arena, struct vc_err *err)
{
	const bool complete = plan->flags & VC_PLAN_COMPLETE;
	struct vc_column *columns;

	if (!VC_TAKE(arena, columns, plan->count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < plan->count; j++) {
		const struct vc_recipe *recipe = plan->recipes[j];
		const bool read = recipe->slot < VC_SLOT_ZERO && recipe->key == VC_NONE;
		const struct vc_column *column = read ? &chunk->columns[recipe->slot] : NULL;

		if (read && !(complete && vc_is_ordered(column) && column->missing))
			columns[j] = column_from(*column, first);
		else if (compute(&columns[j], recipe, complete, chunk, first, n, arena, err))
			return -1;
	}
	*x = columns;
	return 0;
}
