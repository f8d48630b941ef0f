/* Random tables and random models of each form over them. */
#ifndef VC_TESTS_SAMPLE_MODEL_H
#define VC_TESTS_SAMPLE_MODEL_H
#include "base/rng.h"
#include "check.h"
#include "model/model.h"
#include <string.h>

enum { SAMPLE_COLUMNS = 6 };

struct sample {
	struct vc_rng rng;
	struct vc_arena arena;
	struct vc_dict dicts[SAMPLE_COLUMNS + 1];
	struct vc_column x[SAMPLE_COLUMNS];
	struct vc_data data;
	struct vc_model model;
};

static inline uint32_t sample_below(struct sample *sample, size_t limit)
{
	return (uint32_t)vc_rng_below(&sample->rng, limit);
}

/* Zeros, whole numbers, repeats and full doubles, since each is stored in its own way. */
static inline double sample_real(struct sample *sample)
{
	switch (sample_below(sample, 5)) {
	case 0:
	case 1:
		return 0;
	case 2:
		return sample_below(sample, 40) / 8.0 - 2;
	case 3:
		return sample_below(sample, 40) == 0 ? 31 : sample_below(sample, 3);
	default:
		return vc_rng_normal(&sample->rng);
	}
}

static inline const struct vc_dict *sample_names(struct vc_dict *dict, size_t count)
{
	static const char *const odd[] = {"a b",      "c/d:e=f",      "100%",
	                                  "'\"\\$`;", "\xc3\xa9\t\n", ":end="};

	for (size_t i = 0; i < count; i++) {
		char text[32];

		snprintf(text, sizeof text, "%03zu%s", i, odd[i % VC_COUNT(odd)]);
		REQUIRE(vc_dict_add(dict, vc_span_of(text)) == i);
	}
	return dict;
}

static inline void sample_column(struct sample *sample, size_t j, enum vc_type type, bool holed)
{
	static const char *const names[] = {"u", "v w", "z(a%20b,1,2)", "p/q", "r=:s", "t[]"};
	const size_t n = sample->data.n;
	const size_t levels = type == VC_TEXT && j % 2 ? 300 : 7;
	struct vc_column *column = &sample->x[j];
	double *values;
	uint32_t *codes;
	size_t *starts;

	REQUIRE(VC_TAKE(&sample->arena, values, n * 7) && VC_TAKE(&sample->arena, codes, n * 7) &&
	        VC_TAKE(&sample->arena, starts, n + 1));
	*column = (struct vc_column){
	        .name = names[j], .type = type, .values = values, .codes = codes, .starts = starts};
	if (!vc_is_ordered(column))
		column->levels = sample_names(&sample->dicts[j], levels);
	for (size_t i = 0; i < n && type != VC_SPARSE; i++) {
		const uint32_t luck = holed ? sample_below(sample, 10) : 2;

		values[i] = luck == 0 ? NAN : sample_real(sample);
		codes[i] = luck == 0   ? VC_MISSING
		           : luck == 1 ? VC_UNSEEN
		                       : sample_below(sample, levels);
	}
	for (size_t i = 0, end = 0; i < n && type == VC_SPARSE; starts[++i] = end)
		for (uint32_t key = 0; key < levels; key++)
			if ((values[end] = sample_real(sample)) != 0)
				codes[end++] = key;
}

static inline void sample_test(struct sample *sample, struct vc_node *node, uint32_t *used)
{
	node->input = sample_below(sample, sample->data.d);
	node->missing_left = sample_below(sample, 2);
	node->cut = sample_real(sample);
	node->first_level = *used;
	const struct vc_dict *levels = sample->x[node->input].levels;

	for (uint32_t level = 0; levels && level < levels->count; level++)
		if (sample_below(sample, 2))
			sample->model.tree.levels[(*used)++] = level;
	node->level_count = *used - node->first_level;
}

/* Leaves are split in random order, so the nodes are not in preorder. */
static inline void sample_tree(struct sample *sample, size_t classes)
{
	struct vc_model *model = &sample->model;
	struct vc_tree *tree = &model->tree;
	const size_t count = 1 + 2 * (size_t)sample_below(sample, 40);
	uint32_t used = 0;

	REQUIRE(VC_TAKE(&model->arena, tree->nodes, count) &&
	        VC_TAKE(&model->arena, tree->levels, count * 300));
	REQUIRE(!classes || VC_TAKE(&model->arena, tree->mass, count * classes));
	for (tree->count = 1; tree->count < count;) {
		struct vc_node *node = &tree->nodes[sample_below(sample, tree->count)];

		if (node->left)
			continue;
		node->left = (uint32_t)tree->count++;
		node->right = (uint32_t)tree->count++;
		sample_test(sample, node, &used);
	}
	for (size_t i = 0; i < count; i++) {
		tree->nodes[i].value = sample_real(sample);
		for (uint32_t c = 0; c < classes; c++) {
			tree->mass[i * classes + c] = sample_below(sample, 4);
			if (tree->mass[i * classes + c] >=
			    tree->mass[i * classes + tree->nodes[i].label])
				tree->nodes[i].label = c;
		}
	}
}

static inline void sample_machine(struct sample *sample, uint32_t positive, uint32_t negative)
{
	struct vc_model *model = &sample->model;
	struct vc_machine *machine = &model->machines[model->machine_count++];
	const size_t features = vc_feature_count(sample->x, sample->data.d);

	*machine = (struct vc_machine){.positive = positive,
	                               .negative = negative,
	                               .bias = sample_real(sample),
	                               .term_count = sample_below(sample, 2 * model->vectors.n + 1),
	                               .slope = fabs(sample_real(sample))};
	REQUIRE(VC_TAKE(&model->arena, machine->terms, machine->term_count));
	for (size_t t = 0; t < machine->term_count; t++)
		machine->terms[t] = (struct vc_term){
		        sample_below(sample, model->vectors.n), sample_below(sample, 100000),
		        sample_real(sample), fabs(sample_real(sample))};
	if (!vc_model_has_weights(model))
		return;
	REQUIRE(VC_TAKE(&model->arena, machine->w, features));
	for (size_t j = 0; j < features; j++)
		machine->w[j] = sample_real(sample);
}

static inline void sample_functions(struct sample *sample, size_t classes)
{
	struct vc_model *model = &sample->model;
	struct vc_err err;

	if (vc_model_kernel(model)) {
		model->kernel = (struct vc_kernel){(enum vc_kernel_kind)sample_below(sample, 4),
		                                   0.05, 0.5, 2};
		REQUIRE(vc_rows_gather(&model->vectors, sample->x, sample->data.d, 0,
		                       sample_below(sample, vc_min_size(sample->data.n, 40) + 1),
		                       &err) == 0);
	}
	REQUIRE(VC_TAKE(&model->arena, model->machines, classes * classes + 1));
	if (classes && sample_below(sample, 4) == 0)
		model->rule = VC_LARGEST;
	model->calibrated = model->rule == VC_VOTE && sample_below(sample, 2);
	if (!classes)
		sample_machine(sample, 0, 0);
	for (uint32_t a = 0; a < classes; a++) {
		if (model->rule == VC_LARGEST)
			sample_machine(sample, a, 0);
		for (uint32_t b = 0; b < a && model->rule == VC_VOTE; b++)
			sample_machine(sample, a, b);
	}
}

/* `classes` is 0 for regression. */
static inline void sample_open(struct sample *sample, uint64_t seed, enum vc_form form,
                               size_t classes, size_t n)
{
	*sample = (struct sample){.rng = vc_rng_seed(seed, "model"),
	                          .data = {.n = n, .x = sample->x, .target.name = "the y"}};
	sample->data.d = 1 + sample_below(sample, SAMPLE_COLUMNS);
	if (classes)
		sample->data.target.classes = sample_names(&sample->dicts[SAMPLE_COLUMNS], classes);
	for (size_t j = 0; j < sample->data.d; j++) {
		const enum vc_type types[] = {VC_NUMBER, VC_DATE,
		                              form == VC_TREE ? VC_TEXT : VC_SPARSE};

		sample_column(sample, j, types[sample_below(sample, 3)], form == VC_TREE);
	}
	vc_model_start(&sample->model, form, &sample->data);
	if (form == VC_TREE)
		sample_tree(sample, classes);
	else
		sample_functions(sample, classes);
}

static inline void sample_close(struct sample *sample)
{
	vc_model_free(&sample->model);
	for (size_t j = 0; j < VC_COUNT(sample->dicts); j++)
		vc_dict_free(&sample->dicts[j]);
	vc_arena_free(&sample->arena);
}
#endif
