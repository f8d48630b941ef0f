/* A linear model's weights, as fitted and in the units of the raw columns. */
#include "describe/weights.h"
#include "base/sort.h"
#include "describe/tabulate.h"
#include <math.h>

enum { BRIEF_ROWS = 120, BRIEF_LEAST = 4 };

struct vc_feature *vc_list_features(const struct vc_model *model, struct vc_arena *arena,
                                    struct vc_err *err)
{
	struct vc_recipe **recipes = vc_parse_inputs(model->inputs, model->input_count, arena, err);
	struct vc_feature *features;
	size_t count = 0;

	if (!recipes)
		return NULL;
	if (!VC_TAKE(arena, features, vc_feature_count(model->inputs, model->input_count))) {
		(void)vc_fail_memory(err);
		return NULL;
	}
	for (size_t j = 0; j < model->input_count; j++)
		if (model->inputs[j].type != VC_SPARSE)
			features[count++] = (struct vc_feature){recipes[j], NULL};
	for (size_t j = 0; j < model->input_count; j++) {
		const struct vc_column *input = &model->inputs[j];

		for (size_t k = 0; input->type == VC_SPARSE && k < input->levels->count; k++)
			features[count++] =
			        (struct vc_feature){recipes[j], input->levels->items[k].text};
	}
	return features;
}

void vc_feature_name(struct vc_buf *out, const struct vc_feature *feature)
{
	const struct vc_span name = vc_span_of(feature->recipe->name);

	vc_buf_add(out, name.text, name.length - (feature->key && name.length));
	if (feature->key)
		vc_buf_printf(out, "%s]", feature->key);
}

static void put_term(struct vc_tabulator *tab, const struct vc_feature *feature,
                     const struct vc_recipe *core)
{
	if (feature->key)
		vc_feature_name(&tab->cell, feature);
	else
		vc_spell_recipe(&tab->cell, core);
	vc_buf_text(&tab->cell, vc_recipe_is_date(core) ? " (seconds since 1970)" : "");
	vc_tab_put(tab, "term");
}

static void add_weight(struct vc_tabulator *tab, const struct vc_machine *machine,
                       const struct vc_feature *feature, size_t j)
{
	const struct vc_affine map = vc_recipe_unscale(feature->recipe);
	const double *spread = tab->show->model->spread;
	const bool brief = tab->show->brief;

	vc_tab_row(tab);
	if (!brief) {
		vc_feature_name(&tab->cell, feature);
		vc_tab_put(tab, "feature");
		vc_tab_number(tab, "weight", machine->w[j]);
	}
	put_term(tab, feature, map.core);
	vc_tab_number(tab, brief ? "weight" : "raw_weight", machine->w[j] / map.scale);
	if (!brief)
		vc_tab_number(tab, "if_missing",
		              map.core->op != VC_OP_RAW && map.core->op != VC_OP_EPOCH
		                      ? NAN
		                      : map.shift +
		                                map.scale * (isnan(map.absent) ? 0 : map.absent));
	vc_tab_number(tab, "per_sd", spread ? machine->w[j] * spread[j] : NAN);
	vc_tab_sides(tab, machine);
}

static void add_intercept(struct vc_tabulator *tab, const struct vc_machine *machine,
                          const struct vc_feature *features, size_t count)
{
	const bool brief = tab->show->brief;
	double raw = machine->bias;

	for (size_t j = 0; j < count; j++) {
		const struct vc_affine map = vc_recipe_unscale(features[j].recipe);

		raw -= machine->w[j] / map.scale * map.shift;
	}
	vc_tab_row(tab);
	if (!brief) {
		vc_tab_text(tab, "feature", "(intercept)");
		vc_tab_number(tab, "weight", machine->bias);
	}
	vc_tab_text(tab, "term", "(intercept)");
	vc_tab_number(tab, brief ? "weight" : "raw_weight", raw);
	if (!brief)
		vc_tab_number(tab, "if_missing", NAN);
	vc_tab_number(tab, "per_sd", NAN);
	vc_tab_sides(tab, machine);
}

static void say_meaning(struct vc_buf *out, const struct vc_model *model)
{
	vc_say_text(out, model->target.name);
	if (model->rule == VC_VALUE) {
		vc_buf_text(out, " is the sum of weight x term.\n");
	} else if (model->rule == VC_LARGEST) {
		vc_buf_text(out, " is the class whose sum of weight x term is the largest.\n");
	} else if (model->machine_count != 1) {
		vc_buf_text(out,
		            " is chosen by vote: `for` where the sum of weight x term is above "
		            "0, else `against`.\n");
	} else {
		vc_buf_text(out, " is ");
		vc_say_text(out, model->target.classes->items[model->machines->positive].text);
		vc_buf_text(out, " where the sum of weight x term is above 0, else ");
		vc_say_text(out, model->target.classes->items[model->machines->negative].text);
		vc_buf_text(out, ".\n");
	}
	vc_buf_char(out, '\n');
}

int vc_show_weights(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;

	if (model->form != VC_LINEAR)
		return vc_show_refuse(model, "weights", "a linear model", err);
	const struct vc_feature *features = vc_list_features(model, &show->arena, err);
	const size_t count = vc_feature_count(model->inputs, model->input_count);
	const size_t room =
	        vc_max_size(BRIEF_ROWS / vc_max_size(model->machine_count, 1), BRIEF_LEAST);
	const size_t shown = show->brief ? vc_min_size(count, room) : count;
	struct vc_tabulator tab = {.show = show, .err = err};
	uint32_t *order;
	double *keys;

	if (!features)
		return -1;
	if (!VC_TAKE(&show->arena, order, count) || !VC_TAKE(&show->arena, keys, count))
		return vc_fail_memory(err);
	if (show->brief)
		say_meaning(&show->text, model);
	for (size_t m = 0; m < model->machine_count && !tab.failed; m++) {
		const struct vc_machine *machine = &model->machines[m];

		for (size_t j = 0; show->brief && j < count; j++)
			keys[j] = -fabs(machine->w[j]) * (model->spread ? model->spread[j] : 1);
		tab.failed = vc_sort_order(order, keys, count, err) != 0;
		for (size_t i = 0; i < shown && !tab.failed; i++)
			add_weight(&tab, machine, &features[order[i]], order[i]);
		add_intercept(&tab, machine, features, count);
		show->omitted += count - shown;
	}
	return vc_tab_finish(&tab);
}
