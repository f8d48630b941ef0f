/* Greedy splits against every split, and prunings against the plain quadratic recurrence. */
#include "learn/tree/cart/cart.h"
#include "learn/tree/finish.h"
#include "tree_table.h"
#include <string.h>

enum { CLASSES = 4 };
static const double WEIGHTS[CLASSES] = {1, 2.7, 0.4, 5};

struct side {
	double rows, size, weight, mass[CLASSES], sum, squares;
};

static void add_row(struct side *side, const struct tree_table *table, size_t i)
{
	const double size = table->data.weights ? table->data.weights[i] : 1;
	const double weight = size * vc_class_weight(&table->task, table->labels[i]);

	side->rows++;
	side->size += size;
	side->weight += weight;
	side->mass[table->labels[i]] += weight;
	side->sum += size * table->y[i];
	side->squares += size * table->y[i] * table->y[i];
}

/* Gini impurity times weight, or with `errors` the weight outside the heaviest class. */
static double loss_of(const struct side *side, const struct tree_table *table, bool errors)
{
	double squares = 0, most = 0;

	if (side->rows == 0)
		return 0;
	if (table->data.y)
		return side->squares - side->sum * side->sum / side->size;
	for (size_t label = 0; label < CLASSES; label++) {
		squares += side->mass[label] * side->mass[label];
		most = fmax(most, side->mass[label]);
	}
	return side->weight - (errors ? most : squares / side->weight);
}

static double tree_loss(const struct vc_tree *tree, const struct tree_table *table, bool errors)
{
	struct side *sides = calloc(tree->count, sizeof *sides);
	double loss = 0;

	REQUIRE(sides);
	for (size_t i = 0; i < table->data.n; i++)
		add_row(&sides[vc_tree_leaf(tree, table->x, i)], table, i);
	for (size_t at = 0; at < tree->count; at++) {
		CHECK(sides[at].rows == tree->nodes[at].rows);
		loss += loss_of(&sides[at], table, errors);
	}
	free(sides);
	return loss;
}

static double least_impurity(const struct tree_table *table, const struct column_shape *shapes,
                             size_t min_leaf)
{
	double least = INFINITY;

	for (size_t j = 0; j < table->data.d; j++) {
		const size_t tests =
		        shapes[j].text ? (size_t)1 << shapes[j].values : shapes[j].values;

		for (size_t test = 0; test < 2 * tests; test++) {
			struct side sides[2] = {0};

			for (size_t i = 0; i < table->data.n; i++) {
				const uint32_t code = table->codes[j][i];

				add_row(&sides[code == VC_MISSING ? test % 2
				               : shapes[j].text   ? test / 2 >> code & 1
				                                  : code <= test / 2],
				        table, i);
			}
			if (min_leaf == 1 ? sides[0].rows > 0 && sides[1].rows > 0
			                  : fmin(sides[0].size, sides[1].size) >= (double)min_leaf)
				least = fmin(least, loss_of(&sides[0], table, false) +
				                            loss_of(&sides[1], table, false));
		}
	}
	return least;
}

static void draw_case(struct tree_table *table, struct column_shape *shapes, size_t trial, size_t n,
                      size_t d)
{
	static double row_weights[TABLE_ROWS];
	static const size_t CLASS_COUNTS[] = {0, 2, 2, 3, CLASSES};
	struct vc_rng rng = vc_rng_seed(trial, "cart");
	const size_t classes = CLASS_COUNTS[trial % VC_COUNT(CLASS_COUNTS)];

	for (size_t j = 0; j < d; j++) {
		const size_t kind = vc_rng_below(&rng, 3);

		shapes[j] = (struct column_shape){kind == 0, vc_rng_below(&rng, 2) == 0,
		                                  kind == 2 ? 600 : 2 + vc_rng_below(&rng, 5)};
	}
	draw_table(table, &rng, n, classes, shapes, d);
	table->task.class_weights = classes && trial % 3 == 0 ? WEIGHTS : NULL;
	for (size_t i = 0; i < n; i++)
		row_weights[i] = (double)(1 + vc_rng_below(&rng, 24)) / 8;
	table->data.weights = trial % 11 < 4 ? row_weights : NULL;
}

static void prune_to(struct vc_model *model, struct vc_cart *cart, const struct tree_table *table,
                     size_t k)
{
	struct vc_err err;

	vc_model_start(model, VC_TREE, &table->data);
	REQUIRE(vc_cart_prune(model, cart, k, &err) == 0);
}

static void the_first_split_is_the_best_of_all(void)
{
	static struct tree_table table;

	for (size_t trial = 0; trial < 240; trial++) {
		struct column_shape shapes[TABLE_COLUMNS];
		const size_t min_leaf = trial % 4 ? 1 : 1 + trial % 7 * 40;
		struct vc_cart *cart;
		struct vc_model model;
		struct vc_err err;

		draw_case(&table, shapes, trial, trial % 7 ? 600 : 20, 1 + trial % 2);
		REQUIRE(vc_cart_grow(&cart, &table.task, 1, min_leaf, &err) == 0);
		prune_to(&model, cart, &table, 1);
		const double least = least_impurity(&table, shapes, min_leaf);
		const double got = tree_loss(&model.tree, &table, false);

		CHECK(model.tree.count == 3 || isinf(least) || got == 0);
		if (model.tree.count == 3)
			CHECK_NEAR(got, least, 1e-7);
		vc_model_free(&model);
		vc_cart_close(cart);
		free_table(&table);
	}
}

/* Fill curve[0..splits] for the subtree, whose rows are added to `side`. Returns its splits. */
static size_t plain_curve(double *curve, struct side *side, const struct vc_tree *tree, size_t at,
                          const struct tree_table *table, const uint32_t *leaves)
{
	const struct vc_node *node = &tree->nodes[at];
	size_t splits = 0;

	if (node->left) {
		double *left = calloc(tree->count, sizeof *left), *right = left + tree->count / 2;
		struct side other = {0};

		REQUIRE(left);
		const size_t a = plain_curve(left, side, tree, node->left, table, leaves);
		const size_t b = plain_curve(right, &other, tree, node->right, table, leaves);

		side->rows += other.rows, side->size += other.size, side->weight += other.weight;
		side->sum += other.sum, side->squares += other.squares;
		for (size_t label = 0; label < CLASSES; label++)
			side->mass[label] += other.mass[label];
		splits = a + b + 1;
		for (size_t k = 1; k <= splits; k++)
			curve[k] = INFINITY;
		for (size_t i = 0; i <= a; i++)
			for (size_t j = 0; j <= b; j++)
				curve[i + j + 1] = fmin(curve[i + j + 1], left[i] + right[j]);
		free(left);
	}
	for (size_t i = 0; !node->left && i < table->data.n; i++)
		if (leaves[i] == at)
			add_row(side, table, i);
	curve[0] = loss_of(side, table, true);
	return splits;
}

static void each_pruning_is_the_best_of_its_size(void)
{
	static struct tree_table table;
	static double curve[TABLE_ROWS];
	static uint32_t leaves[TABLE_ROWS];

	for (size_t trial = 0; trial < 45; trial++) {
		struct column_shape shapes[TABLE_COLUMNS];
		struct side all = {0};
		struct vc_cart *cart;
		struct vc_model model;
		struct vc_err err;

		draw_case(&table, shapes, trial, 100 + 15 * trial, TABLE_COLUMNS);
		REQUIRE(vc_cart_grow(&cart, &table.task, VC_ANY_DEPTH, 1, &err) == 0);
		prune_to(&model, cart, &table, SIZE_MAX);
		for (size_t i = 0; i < table.data.n; i++)
			leaves[i] = vc_tree_leaf(&model.tree, table.x, i);
		const size_t splits = plain_curve(curve, &all, &model.tree, 0, &table, leaves);

		vc_model_free(&model);
		for (size_t k = 0; k <= splits; k++) {
			prune_to(&model, cart, &table, k);
			CHECK(model.tree.count == 2 * k + 1);
			CHECK_NEAR(tree_loss(&model.tree, &table, true), curve[k], 1e-7);
			vc_model_free(&model);
		}
		vc_cart_close(cart);
		free_table(&table);
	}
}

int main(void)
{
	RUN(the_first_split_is_the_best_of_all);
	RUN(each_pruning_is_the_best_of_its_size);
	return finish();
}
