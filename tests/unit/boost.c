/* Boosted trees against brute force: the first tree's tests, every leaf's value, the sample, and
 * the fast predictor. */
#include "learn/tree/boost/boost.h"
#include "learn/tree/boost/boost_loops.h"
#include "model/cell.h"
#include "model/ensemble/ensemble.h"
#include "tree_table.h"
#include <string.h>

enum { CLASSES = 4 };
static struct tree_table table;

struct boost_case {
	double k, rate, leaves, min_leaf, l2;
};

static const struct vc_fit *fit_case(struct vc_fits *fits, const struct boost_case *with)
{
	struct vc_boost_params params = vc_boost_defaults();
	struct vc_err err;

	params.k = (struct vc_numbers){&with->k, 1};
	params.rate = (struct vc_numbers){&with->rate, 1};
	params.leaves = (struct vc_numbers){&with->leaves, 1};
	params.min_leaf = (struct vc_numbers){&with->min_leaf, 1};
	params.l2 = (struct vc_numbers){&with->l2, 1};
	REQUIRE(params.learner.fit(&params.learner, &table.task, fits, &err) == 0);
	REQUIRE(fits->count == 1);
	return fits->items;
}

struct naive_split {
	double gain;
	size_t leaf, input, cut;
	bool missing_left;
};

static bool goes_right(const struct naive_split *split, size_t i)
{
	const double value = table.values[split->input][i];

	return isnan(value) ? !split->missing_left : value > (double)split->cut;
}

/* The fall in squared error. */
static double gain_of(const struct naive_split *split, const size_t *leaf_of, double min_leaf)
{
	double sum[2] = {0}, rows[2] = {0};

	for (size_t i = 0; i < table.data.n; i++) {
		sum[goes_right(split, i)] += leaf_of[i] == split->leaf ? table.y[i] : 0;
		rows[goes_right(split, i)] += leaf_of[i] == split->leaf;
	}
	if (rows[0] < min_leaf || rows[1] < min_leaf)
		return 0;
	return pow(sum[0] / rows[0] - sum[1] / rows[1], 2) * rows[0] * rows[1] /
	       (rows[0] + rows[1]);
}

static double greedy_gain(const struct boost_case *with, size_t values)
{
	size_t leaf_of[TABLE_ROWS] = {0};
	double total = 0;

	for (size_t leaves = 1; leaves < (size_t)with->leaves; leaves++) {
		struct naive_split best = {0};

		for (size_t t = 0; t < leaves * table.data.d * values * 2; t++) {
			struct naive_split split = {.leaf = t / 2 / values / table.data.d,
			                            .input = t / 2 / values % table.data.d,
			                            .cut = t / 2 % values,
			                            .missing_left = t % 2};

			split.gain = gain_of(&split, leaf_of, with->min_leaf);
			best = split.gain > best.gain ? split : best;
		}
		for (size_t i = 0; best.gain > 0 && i < table.data.n; i++)
			if (leaf_of[i] == best.leaf && goes_right(&best, i))
				leaf_of[i] = leaves;
		total += best.gain;
	}
	return total;
}

static void first_tree_is_the_greedy_one(void)
{
	struct vc_rng rng = vc_rng_seed(1, "boost");

	for (size_t trial = 0; trial < 24; trial++) {
		const struct column_shape shapes[] = {
		        {false, trial % 2, 20}, {false, trial % 3, 7}, {false, false, 2}};
		const struct boost_case with = {1, 1, (double)(2 + trial % 6),
		                                (double)(1 + 5 * (trial % 4)), 0};
		struct vc_fits fits = {0};
		double gain = 0;

		draw_table(&table, &rng, 150, 0, shapes, 3);
		const struct vc_fit *fit = fit_case(&fits, &with);

		for (size_t i = 0; i < table.data.n; i++)
			gain += pow(table.y[i] - fit->model.forest.base[0], 2) -
			        pow(table.y[i] - fit->trained.values[i], 2);
		CHECK_NEAR(gain, greedy_gain(&with, 20), 1e-3);
		vc_fits_free(&fits);
		free_table(&table);
	}
}

/* The gradient and hessian of output o of row i, whose outputs are f. */
static void derive(double *g, double *h, const double *f, size_t o, size_t i)
{
	const size_t classes = vc_class_count(&table.data.target);
	double p = 0;

	if (classes == 0) {
		*g = f[0] - table.y[i];
		*h = 1;
		return;
	}
	for (size_t c = 0; c < classes; c++)
		p += exp(classes == 2 ? -f[0] * (double)c : f[c] - f[o]);
	p = 1 / p;
	*g = p - (table.labels[i] == (classes == 2 ? 1 : o));
	*h = p * (1 - p) * (classes == 2 ? 1 : (double)classes / (double)(classes - 1));
}

static void check_leaves(const struct vc_tree *tree, size_t o, double (*f)[CLASSES],
                         const struct boost_case *with)
{
	for (uint32_t leaf = 0; leaf < tree->count; leaf++) {
		double g_sum = 0, h_sum = 0, rows = 0, g, h;

		for (size_t i = 0; i < table.data.n; i++) {
			if (vc_tree_leaf(tree, table.x, i) != leaf)
				continue;
			derive(&g, &h, f[i], o, i);
			g_sum += g;
			h_sum += h;
			rows++;
		}
		const double step = -with->rate * g_sum / (h_sum + with->l2);

		if (tree->nodes[leaf].left)
			continue;
		CHECK(tree->nodes[leaf].rows == rows && rows >= with->min_leaf);
		CHECK_NEAR(tree->nodes[leaf].value, table.data.y ? step : fmax(-1, fmin(step, 1)),
		           2e-4);
	}
}

static void each_leaf_takes_newtons_step(void)
{
	static const struct column_shape shapes[] = {
	        {false, true, 300}, {true, true, 9}, {true, false, 4}};
	static double f[TABLE_ROWS][CLASSES];
	const struct boost_case with = {8, 0.3, 7, 5, 2};
	struct vc_rng rng = vc_rng_seed(2, "boost");

	for (size_t classes = 0; classes <= CLASSES; classes += 2) {
		struct vc_fits fits = {0};

		draw_table(&table, &rng, 500, classes, shapes, 3);
		const struct vc_forest *forest = &fit_case(&fits, &with)->model.forest;

		CHECK(forest->count == 8 * forest->outputs);
		for (size_t i = 0; i < table.data.n; i++)
			memcpy(f[i], forest->base, forest->outputs * sizeof *forest->base);
		for (const struct vc_tree *round = forest->trees;
		     round < forest->trees + forest->count; round += forest->outputs) {
			for (size_t o = 0; o < forest->outputs; o++)
				check_leaves(&round[o], o, f, &with);
			for (size_t o = 0; o < forest->outputs; o++)
				for (size_t i = 0; i < table.data.n; i++)
					f[i][o] +=
					        round[o].nodes[vc_tree_leaf(&round[o], table.x, i)]
					                .value;
		}
		vc_fits_free(&fits);
		free_table(&table);
	}
}

static void the_sample_is_unbiased(void)
{
	enum { ROWS = 1000, TRIALS = 2000 };
	static const struct column_shape shapes[] = {{false, false, 30}, {false, false, 12}};
	static struct vc_grad_sum drawn[ROWS];
	static float g[VC_LANE_BLOCK];
	struct vc_row_draw draw = {{1, 0}, 0.2F, 0.3F, 1000, 1000, 1, 0};
	struct vc_rng rng = vc_rng_seed(3, "boost");
	struct vc_boost_rows rows = {0};
	double wanted = 0, g_sum = 0, h_sum = 0, count = 0, squares;
	struct vc_err err;

	draw_table(&table, &rng, ROWS, 0, shapes, 2);
	REQUIRE(vc_boost_rows_open(&rows, &table.task, NULL, 0, &table.run, &err) == 0);
	for (size_t i = 0; i < ROWS; i++)
		wanted += g[i] = (float)(pow(vc_rng_uniform(&rng), 3) - 0.05);
	for (size_t trial = 0; trial < TRIALS; trial++) {
		draw.salt = (uint32_t)vc_rng_next(&rng);
		for (size_t k =
		             vc_best_boost_loops()->draw(drawn, &squares, &rows, g, 0, ROWS, &draw);
		     k-- > 0; count++) {
			g_sum += (int32_t)drawn[k].g;
			h_sum += drawn[k].h;
		}
	}
	CHECK(count < 0.3 * ROWS * TRIALS);
	CHECK_NEAR(g_sum / draw.g_scale / TRIALS, wanted, 0.01 * wanted);
	CHECK_NEAR(h_sum / draw.h_scale / TRIALS, ROWS, 0.01 * ROWS);
	vc_boost_rows_close(&rows);
	free_table(&table);
}

static void check_against_walking(const struct vc_model *model, const double *trained)
{
	const struct vc_forest *forest = &model->forest;
	struct vc_predictions predicted = {0};
	struct vc_err err;

	REQUIRE(model->input_count == table.data.d);
	REQUIRE(vc_predict(&predicted, model, table.x, table.data.n, false, &table.run, &err) == 0);
	for (size_t i = 0; i < table.data.n; i++) {
		double sum = forest->base[0];

		for (size_t t = 0; t < forest->count; t++)
			sum += forest->trees[t]
			               .nodes[vc_tree_leaf(&forest->trees[t], table.x, i)]
			               .value;
		CHECK(predicted.values[i] == sum && sum == trained[i]);
	}
	vc_predictions_free(&predicted);
}

/* Also with more leaves than a byte can number. */
static void prediction_is_the_sum_of_the_leaves(void)
{
	struct vc_rng rng = vc_rng_seed(4, "boost");

	for (size_t trial = 0; trial < 4; trial++) {
		const struct column_shape shapes[] = {
		        {false, true, 900}, {true, true, trial % 2 ? 150 : 5}, {false, false, 40}};
		const struct boost_case with = {6, 0.5, trial < 2 ? 31 : 600, 1, 0};
		struct vc_model decoded = {0};
		struct vc_fits fits = {0};
		struct vc_buf cell = {0};
		struct vc_err err;

		draw_table(&table, &rng, TABLE_ROWS, 0, shapes, 3);
		const struct vc_fit *fit = fit_case(&fits, &with);

		CHECK(trial < 2 || fit->model.forest.trees[0].count > 600);
		check_against_walking(&fit->model, fit->trained.values);
		REQUIRE(vc_model_encode(&cell, &fit->model, &table.run, &err) == 0);
		REQUIRE(vc_model_decode(&decoded, (struct vc_span){cell.text, cell.length}, &err) ==
		        0);
		check_against_walking(&decoded, fit->trained.values);
		CHECK(decoded.forest.trees[5].nodes[0].rows == TABLE_ROWS);
		vc_model_free(&decoded);
		vc_buf_free(&cell);
		vc_fits_free(&fits);
		free_table(&table);
	}
}

/* Even where the largest value rounds up to a power of two. */
static void rounded_values_are_stored_exactly(void)
{
	static const struct column_shape shape = {false, false, 2};
	const struct boost_case with = {1, 1, 2, 1, 0};
	struct vc_rng rng = vc_rng_seed(5, "boost");

	draw_table(&table, &rng, 40, 0, &shape, 1);
	for (int bits = 1; bits < 30; bits++) {
		double values[] = {1 - ldexp(1, -bits), 0.3333 + 1e-5 * bits};
		struct vc_fits fits = {0};
		struct vc_model decoded = {0};
		struct vc_buf cell = {0};
		struct vc_err err;
		const struct vc_model *model = &fit_case(&fits, &with)->model;

		vc_round_leaf_values(values, 2);
		REQUIRE(model->forest.trees[0].count == 3);
		for (size_t l = 0; l < 2; l++)
			model->forest.trees[0].nodes[1 + l].value = values[l];
		REQUIRE(vc_model_encode(&cell, model, &table.run, &err) == 0);
		REQUIRE(vc_model_decode(&decoded, (struct vc_span){cell.text, cell.length}, &err) ==
		        0);
		for (size_t l = 0; l < 2; l++)
			CHECK(decoded.forest.trees[0].nodes[1 + l].value == values[l]);
		vc_model_free(&decoded);
		vc_buf_free(&cell);
		vc_fits_free(&fits);
	}
	free_table(&table);
}

int main(void)
{
	RUN(first_tree_is_the_greedy_one);
	RUN(each_leaf_takes_newtons_step);
	RUN(the_sample_is_unbiased);
	RUN(prediction_is_the_sum_of_the_leaves);
	RUN(rounded_values_are_stored_exactly);
	return finish();
}
