/* Small random tables for the tests of trees, full of ties, levels and missing cells. */
#ifndef VC_TESTS_TREE_TABLE_H
#define VC_TESTS_TREE_TABLE_H
#include "base/rng.h"
#include "check.h"
#include "learn/learner.h"

enum { TABLE_ROWS = 1200, TABLE_COLUMNS = 3 };

struct column_shape {
	bool text, holed;
	size_t values;
};

/* Not to be moved once it is drawn. */
struct tree_table {
	struct vc_data data;
	struct vc_task task;
	struct vc_run run;
	struct vc_column x[TABLE_COLUMNS];
	struct vc_dict levels[TABLE_COLUMNS], classes;
	double values[TABLE_COLUMNS][TABLE_ROWS], y[TABLE_ROWS];
	uint32_t codes[TABLE_COLUMNS][TABLE_ROWS], labels[TABLE_ROWS];
};

static inline void name_items(struct vc_dict *dict, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char name[32];

		snprintf(name, sizeof name, "v%04zu", i);
		REQUIRE(vc_dict_add(dict, vc_span_of(name)) == i);
	}
}

/* The target leans on every column. With no classes it is a number. */
static inline void draw_table(struct tree_table *table, struct vc_rng *rng, size_t n,
                              size_t classes, const struct column_shape *shapes, size_t d)
{
	*table = (struct tree_table){.data = {.n = n, .d = d, .x = table->x, .all_count = d},
	                             .task = {.data = &table->data, .run = &table->run}};
	for (size_t j = 0; j < d; j++) {
		const struct column_shape shape = shapes[j];

		table->x[j] = (struct vc_column){
		        .name = "x", .type = VC_NUMBER, .values = table->values[j]};
		if (shape.text) {
			name_items(&table->levels[j], shape.values);
			table->x[j] = (struct vc_column){.name = "x",
			                                 .type = VC_TEXT,
			                                 .levels = &table->levels[j],
			                                 .codes = table->codes[j]};
		}
		for (size_t i = 0; i < n; i++) {
			const uint32_t value = (uint32_t)vc_rng_below(rng, shape.values);
			const bool missing = shape.holed && vc_rng_below(rng, 5) == 0;
			const size_t third = 3 * (size_t)value / shape.values;

			table->values[j][i] = missing ? NAN : (double)value;
			table->codes[j][i] = missing ? VC_MISSING : value;
			table->x[j].missing += missing;
			table->y[i] += missing ? 1 : (double)third;
		}
	}
	for (size_t i = 0; i < n; i++) {
		table->y[i] += vc_rng_below(rng, 3) == 0 ? 4 * vc_rng_uniform(rng) : 0;
		table->labels[i] = classes ? (uint32_t)((size_t)table->y[i] / 2 % classes) : 0;
	}
	name_items(&table->classes, classes);
	table->data.target =
	        (struct vc_target){.name = "y", .classes = classes ? &table->classes : NULL};
	table->data.labels = classes ? table->labels : NULL;
	table->data.y = classes ? NULL : table->y;
}

static inline void free_table(struct tree_table *table)
{
	for (size_t j = 0; j < TABLE_COLUMNS; j++)
		vc_dict_free(&table->levels[j]);
	vc_dict_free(&table->classes);
}
#endif
