/* A linear model's weights, as fitted and in the units of the raw columns. */

#include "base/sort.h"
#include "describe/show.h"
#include <math.h>

enum { BRIEF_ROWS = 120, BRIEF_LEAST = 4 };

static void put_term(struct vc_showing *show, const struct vc_feature *feature,
                     const struct vc_recipe *core)
{
	if (feature->key)
		vc_feature_name(&show->cell, feature);
	else
		vc_spell_recipe(&show->cell, core);
	vc_buf_text(&show->cell, vc_recipe_is_date(core) ? " (seconds since 1970)" : "");
	vc_tab_put(show, "term");
}

static void add_weight(struct vc_showing *show, const struct vc_machine *machine,
                       const struct vc_feature *feature, size_t j, double weight)
{
	const struct vc_affine map = vc_recipe_unscale(feature->recipe);
	const double *spread = show->model->spread;

	const bool brief = show->brief;

	vc_tab_row(show);
	if (!brief) {
		vc_feature_name(&show->cell, feature);
		vc_tab_put(show, "feature");
		vc_tab_number(show, "weight", weight);
	}
	put_term(show, feature, map.core);
	vc_tab_number(show, brief ? "weight" : "raw_weight", weight / map.scale);
	if (!brief)
		vc_tab_number(show, "if_missing",
		              map.core->op != VC_OP_RAW && map.core->op != VC_OP_EPOCH
		                      ? NAN
		                      : map.shift +
		                                map.scale * (isnan(map.absent) ? 0 : map.absent));
	vc_tab_number(show, "per_sd", spread ? weight * spread[j] : NAN);
	vc_tab_sides(show, machine);
}

static void add_intercept(struct vc_showing *show, const struct vc_machine *machine,
                          const struct vc_feature *features, const double *w, size_t count)
{
	const bool brief = show->brief;
	const double bias = vc_shown_sign(show->model) * machine->bias;
	double raw = bias;

	for (size_t j = 0; j < count; j++) {
		const struct vc_affine map = vc_recipe_unscale(features[j].recipe);

		raw -= w[j] / map.scale * map.shift;
	}
	vc_tab_row(show);
	if (!brief) {
		vc_tab_text(show, "feature", "(intercept)");
		vc_tab_number(show, "weight", bias);
	}
	vc_tab_text(show, "term", "(intercept)");
	vc_tab_number(show, brief ? "weight" : "raw_weight", raw);
	if (!brief)
		vc_tab_number(show, "if_missing", NAN);
	vc_tab_number(show, "per_sd", NAN);
	vc_tab_sides(show, machine);
}

int vc_show_weights(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;

	if (vc_model_is_linear(model) && !vc_lists_weights(model))
		return vc_fail(
		        err, VC_ELIMIT,
		        "%zu sums of %zu weights each are too many to list; try --as importance",
		        model->machine_count, show->feature_count);
	if (!vc_model_is_linear(model))
		return vc_show_refuse(model, "weights", "a linear model", NULL, err);
	const struct vc_feature *features = show->features;
	const size_t count = show->feature_count;
	const size_t room =
	        vc_max_size(BRIEF_ROWS / vc_max_size(model->machine_count, 1), BRIEF_LEAST);
	const size_t shown = show->brief ? vc_min_size(count, room) : count;
	uint32_t *order;
	double *keys;

	if (!VC_TAKE(&show->arena, order, count) || !VC_TAKE(&show->arena, keys, count))
		return vc_fail_memory(err);
	if (show->brief)
		vc_say_meaning(&show->text, show, "weight x term");
	for (size_t m = 0; m < model->machine_count; m++) {
		const struct vc_machine *machine = &model->machines[m];
		const double *w = vc_weights_of(show, m);

		for (size_t j = 0; show->brief && j < count; j++)
			keys[j] = -fabs(w[j]) * (model->spread ? model->spread[j] : 1);
		if (vc_sort_order(order, keys, count, err) < 0)
			return -1;
		for (size_t i = 0; i < shown; i++)
			add_weight(show, machine, &features[order[i]], order[i], w[order[i]]);
		add_intercept(show, machine, features, w, count);
		show->omitted += count - shown;
	}
	return 0;
}
