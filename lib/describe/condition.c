#include "describe/condition.h"
#include "base/decimal.h"
#include "base/sort.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* How the tests of one input bear on its subject. */
struct input_reading {
	struct vc_affine map;
	const struct vc_recipe *curve; /* a log or rank of the subject, or NULL */
	uint32_t subject;
	uint32_t *levels; /* is() and other(): the codes that the recipe lists */
	size_t level_count;
	bool lists_missing;
};

static bool is_flag(const struct vc_recipe *recipe)
{
	return recipe->op == VC_OP_BIN || recipe->op == VC_OP_MISS || recipe->op == VC_OP_IS ||
	       recipe->op == VC_OP_OTHER;
}

/* A log or a rank of a raw column, which keeps its order. */
static bool is_curve(const struct vc_recipe *recipe)
{
	return (recipe->op == VC_OP_LOG || recipe->op == VC_OP_RANK) &&
	       (recipe->first->op == VC_OP_RAW || recipe->first->op == VC_OP_EPOCH);
}

static struct vc_subject subject_of(const struct vc_recipe *core)
{
	struct vc_subject subject = {.recipe = core, .kind = VC_SUBJECT_ORDERED};

	if (core->op == VC_OP_BIN && isfinite(core->a) && isfinite(core->b))
		subject.kind = VC_SUBJECT_FLAG;
	else if (is_flag(core))
		subject.recipe = core->first;
	if (core->levels || (core->op == VC_OP_RAW && core->type == VC_TEXT))
		subject.kind = VC_SUBJECT_TEXT;
	return subject;
}

static bool list_levels(struct input_reading *reading, struct vc_dict *levels,
                        struct vc_arena *arena)
{
	const struct vc_recipe *core = reading->map.core;

	if (!VC_TAKE(arena, reading->levels, core->level_count))
		return false;
	for (size_t i = 0; i < core->level_count; i++) {
		const char *text = core->levels[i].text;

		if (!text)
			reading->lists_missing = true;
		else if ((reading->levels[reading->level_count++] =
		                  vc_dict_add(levels, vc_span_of(text))) == VC_NONE)
			return false;
	}
	qsort(reading->levels, reading->level_count, sizeof *reading->levels, vc_compare_u32);
	return true;
}

static bool read_input(struct input_reading *reading, struct vc_outline *outline,
                       const struct vc_column *input, const struct vc_recipe *recipe,
                       struct vc_arena *arena)
{
	struct vc_buf key = {0};

	reading->map = vc_recipe_unscale(recipe);
	reading->curve = is_curve(reading->map.core) ? reading->map.core : NULL;
	struct vc_subject subject =
	        subject_of(reading->curve ? reading->curve->first : reading->map.core);
	const struct vc_recipe *named =
	        subject.recipe->op == VC_OP_EPOCH ? subject.recipe->first : subject.recipe;

	subject.all_levels = input->type == VC_TEXT;
	vc_buf_printf(&key, "%d%d%s", (int)subject.kind, subject.all_levels, named->name);
	reading->subject = key.failed ? VC_NONE : vc_dict_add(&outline->names, vc_span_in(&key));
	vc_buf_free(&key);
	if (reading->subject == VC_NONE)
		return false;
	subject.levels = subject.all_levels ? input->levels : &outline->levels[reading->subject];
	if (reading->subject == outline->subject_count)
		outline->subjects[outline->subject_count++] = subject;
	return !reading->map.core->levels ||
	       list_levels(reading, &outline->levels[reading->subject], arena);
}

/* How far a cut may move up: far less than its last digit. */
static double slack_of(double cut)
{
	return fmin(1e-5, pow(10, (cut == 0 ? 0 : vc_scaled_shortest(fabs(cut)).exponent) - 3));
}

static double round_up_within(double exact, double noise, double slack)
{
	for (int digits = 1; digits <= 15; digits++) {
		const double rounded = vc_round_digits(exact - noise, digits, VC_UP);

		if (rounded - exact <= slack)
			return rounded;
	}
	return exact;
}

/* The cut in raw units. It is rounded up, by far less than the last digit of the tree's own cut,
 * which was chosen short within a gap between training values. */
static double raw_cut(const struct vc_affine *map, double cut, bool date)
{
	if (map->shift == 0 && map->scale == 1)
		return cut;
	const double exact = map->shift + map->scale * cut;
	const double noise = 4 * DBL_EPSILON * fmax(fabs(exact), fabs(map->shift));
	const double slack = map->scale * slack_of(cut);

	if (!isfinite(exact) || fabs(exact) <= noise)
		return isfinite(exact) ? 0 : exact;
	if (date && slack >= 1)
		return floor(exact + noise);
	return round_up_within(exact, noise, slack);
}

/* The greatest raw value whose log or rank is at most `value`. */
static double undo_curve(const struct vc_recipe *curve, double value)
{
	const double *knot = curve->knots;

	if (curve->op == VC_OP_LOG)
		return copysign(curve->a * expm1(fabs(value)), value);
	if (value < knot[1] || value >= knot[2 * curve->knot_count - 1])
		return value < knot[1] ? -INFINITY : INFINITY;
	while (knot[3] <= value)
		knot += 2;
	return knot[0] + (knot[2] - knot[0]) * ((value - knot[1]) / (knot[3] - knot[1]));
}

static double cut_of(const struct input_reading *reading, double cut)
{
	const struct vc_affine *map = &reading->map;

	if (cut == DBL_MAX) /* it parts present cells from missing ones */
		return INFINITY;
	if (!reading->curve)
		return raw_cut(map, cut, vc_recipe_is_date(map->core));
	const double exact = undo_curve(reading->curve, map->shift + map->scale * cut);
	const double beyond =
	        undo_curve(reading->curve, map->shift + map->scale * (cut + slack_of(cut)));

	if (vc_recipe_is_date(reading->curve->first) && beyond - exact >= 1)
		return floor(exact);
	return isfinite(exact) ? round_up_within(exact, 0, beyond - exact) : exact;
}

/* Where a recipe that is 0 or 1 has the value `on`. */
static void flag_condition(struct vc_condition *out, const struct input_reading *reading, bool on)
{
	const struct vc_recipe *core = reading->map.core;

	if (core->levels) {
		out->except = on != (core->op == VC_OP_IS);
		out->missing = out->except != reading->lists_missing;
		out->levels = reading->levels;
		out->level_count = reading->level_count;
	} else if (core->op == VC_OP_MISS || (isinf(core->a) && isinf(core->b))) {
		out->missing = on == (core->op == VC_OP_MISS);
		out->high = out->missing ? -INFINITY : INFINITY;
	} else {
		/* A bin with two ends is a subject of its own, cut between 0 and 1. */
		const double edge = isinf(core->a) ? core->b : isinf(core->b) ? core->a : 0.5;

		*(on == (isinf(core->a) != 0) ? &out->high : &out->low) = edge;
		out->missing = !on;
	}
}

static struct vc_condition condition_of(const struct vc_tree *tree, const struct vc_node *node,
                                        const struct input_reading *reading, bool left)
{
	const struct vc_affine *map = &reading->map;
	struct vc_condition out = {.subject = reading->subject,
	                           .missing = node->missing_left == left,
	                           .low = -INFINITY,
	                           .high = INFINITY,
	                           .except = !left};

	if (map->core->op == VC_OP_RAW && map->core->type == VC_TEXT) {
		out.levels = node->level_count ? tree->levels + node->first_level : NULL;
		out.level_count = node->level_count;
	} else if (is_flag(map->core)) {
		const bool off = ((0 - map->shift) / map->scale <= node->cut) == left;
		const bool on = ((1 - map->shift) / map->scale <= node->cut) == left;

		if (on != off) {
			flag_condition(&out, reading, on);
		} else { /* every row goes one way */
			out.except = out.missing = on;
			out.high = on ? INFINITY : -INFINITY;
		}
	} else {
		*(left ? &out.high : &out.low) = cut_of(reading, node->cut);
		if (!isnan(map->absent))
			out.missing = (map->absent <= node->cut) == left;
	}
	return out;
}

void vc_outline_turn_to(struct vc_outline *outline, const struct vc_tree *tree)
{
	const struct input_reading *readings = outline->readings;
	struct vc_branch *branches = outline->branches;

	outline->tree = tree;
	for (uint32_t i = 0; i < tree->count; i++) {
		const struct vc_node *node = &tree->nodes[i];

		for (int side = 0; node->left && side < 2; side++)
			branches[side ? node->right : node->left] = (struct vc_branch){
			        .condition =
			                condition_of(tree, node, &readings[node->input], !side),
			        .parent = i,
			        .depth = branches[i].depth + 1};
	}
	for (size_t i = tree->count; i--;) {
		const struct vc_node *node = &tree->nodes[i];

		branches[i].rows = node->left
		                           ? branches[node->left].rows + branches[node->right].rows
		                           : node->rows;
	}
}

int vc_outline_open(struct vc_outline *outline, const struct vc_model *model,
                    struct vc_recipe *const *recipes, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_tree *trees;
	const size_t count = vc_model_trees(&trees, model);
	size_t nodes = 0;

	outline->model = model;
	for (size_t t = 0; t < count; t++)
		nodes = vc_max_size(nodes, trees[t].count);
	if (!VC_TAKE(arena, outline->readings, model->input_count) ||
	    !VC_TAKE(arena, outline->subjects, model->input_count) ||
	    !VC_TAKE(arena, outline->levels, model->input_count) ||
	    !VC_TAKE(arena, outline->branches, nodes))
		return vc_fail_memory(err);
	for (size_t j = 0; j < model->input_count; j++)
		if (!read_input(&outline->readings[j], outline, &model->inputs[j], recipes[j],
		                arena))
			return vc_fail_memory(err);
	if (count)
		vc_outline_turn_to(outline, trees);
	return 0;
}

void vc_outline_close(struct vc_outline *outline)
{
	for (size_t s = 0; s < outline->subject_count; s++)
		vc_dict_free(&outline->levels[s]);
	vc_dict_free(&outline->names);
}

/* Whether a missing cell meets one side of a test just if a huge number or an unseen level does. */
static bool missing_is_usual(const struct vc_subject *subject, const struct vc_condition *condition)
{
	const bool above = isfinite(condition->low), below = isfinite(condition->high);

	if (subject->kind == VC_SUBJECT_TEXT)
		return condition->level_count && condition->missing == condition->except;
	return subject->kind == VC_SUBJECT_ORDERED && above != below && condition->missing == above;
}

bool vc_outline_abridge(struct vc_outline *outline, struct vc_arena *arena)
{
	struct subject_usage {
		bool tested, unusual, *listed;
	} * usages;

	if (!VC_TAKE(arena, usages, outline->subject_count))
		return false;
	for (size_t s = 0; s < outline->subject_count; s++)
		if (outline->subjects[s].all_levels &&
		    !VC_TAKE(arena, usages[s].listed, outline->subjects[s].levels->count))
			return false;
	for (size_t i = 1; i < outline->tree->count; i++) {
		const struct vc_condition *condition = &outline->branches[i].condition;
		struct subject_usage *usage = &usages[condition->subject];

		usage->tested = true;
		usage->unusual |=
		        !missing_is_usual(&outline->subjects[condition->subject], condition);
		for (size_t l = 0; usage->listed && l < condition->level_count; l++)
			usage->listed[condition->levels[l]] = true;
	}
	for (size_t s = 0; s < outline->subject_count; s++) {
		struct vc_subject *subject = &outline->subjects[s];
		const struct subject_usage *usage = &usages[s];

		subject->missing_unsaid = usage->tested && !usage->unusual;
		for (size_t l = 0; usage->tested && usage->listed && l < subject->levels->count;
		     l++)
			if (!usage->listed[l] && !subject->like_unseen)
				subject->like_unseen = subject->levels->items[l].text;
	}
	return true;
}

bool vc_condition_meet(struct vc_condition *condition, const struct vc_condition *other,
                       struct vc_arena *arena)
{
	const struct vc_condition a = *condition, b = *other;
	const bool except = a.except && b.except;
	size_t count = 0;
	uint32_t *levels;

	if (!VC_TAKE(arena, levels, a.level_count + b.level_count))
		return false;
	for (size_t i = 0, j = 0; i < a.level_count || j < b.level_count;) {
		const uint32_t next_a = i < a.level_count ? a.levels[i] : VC_NONE;
		const uint32_t next_b = j < b.level_count ? b.levels[j] : VC_NONE;
		const bool in_a = next_a <= next_b, in_b = next_b <= next_a;

		if (except || (in_a != a.except && in_b != b.except))
			levels[count++] = in_a ? next_a : next_b;
		i += in_a;
		j += in_b;
	}
	*condition = (struct vc_condition){.subject = a.subject,
	                                   .missing = a.missing && b.missing,
	                                   .low = fmax(a.low, b.low),
	                                   .high = fmin(a.high, b.high),
	                                   .except = except,
	                                   .levels = levels,
	                                   .level_count = count};
	return true;
}
