/* Contributions against Shapley's formula, summed over every coalition. */
#include "score/apply/explain.h"
#include "sample_model.h"

static const struct vc_run alone = {0};

struct game {
	const struct vc_model *model;
	const struct vc_column *x;
	size_t row, class;
	unsigned player_bit[SAMPLE_COLUMNS]; /* of each input */
};

static double rows_below(const struct vc_tree *tree, uint32_t at)
{
	const struct vc_node *node = &tree->nodes[at];

	return node->left ? rows_below(tree, node->left) + rows_below(tree, node->right)
	                  : node->rows;
}

static double expected(const struct game *game, const struct vc_tree *tree, uint32_t at,
                       unsigned coalition)
{
	const struct vc_node *node = &tree->nodes[at];
	double shares[8];

	if (!node->left && !tree->mass)
		return node->value;
	if (!node->left) {
		vc_leaf_shares(shares, tree, at, vc_class_count(&game->model->target));
		return shares[game->class];
	}
	if (coalition & game->player_bit[node->input])
		return expected(game, tree,
		                vc_goes_left(tree, node, &game->x[node->input], game->row)
		                        ? node->left
		                        : node->right,
		                coalition);
	const double all = rows_below(tree, at),
	             left = all > 0 ? rows_below(tree, node->left) / all : 0.5;

	return left * expected(game, tree, node->left, coalition) +
	       (1 - left) * expected(game, tree, node->right, coalition);
}

static double shapley_value(const struct game *game, size_t player, size_t players)
{
	double sum = 0;

	for (unsigned coalition = 0; coalition < 1U << players; coalition++) {
		double size = 0;

		if (coalition >> player & 1)
			continue;
		for (size_t p = 0; p < players; p++)
			size += coalition >> p & 1;
		sum += tgamma(size + 1) * tgamma((double)players - size) /
		       tgamma((double)players + 1) *
		       (expected(game, &game->model->tree, 0, coalition | 1U << player) -
		        expected(game, &game->model->tree, 0, coalition));
	}
	return sum;
}

/* The first two inputs are made from one raw column, and so are one player. */
static void share_a_column(struct sample *sample, struct game *game)
{
	const bool shared = sample->data.d > 1 && sample->x[0].type == VC_NUMBER &&
	                    sample->x[1].type == VC_NUMBER;

	if (shared)
		sample->x[1].name = "z(u,0,2)";
	for (size_t j = 0; j < sample->data.d; j++)
		game->player_bit[j] = 1U << (j - (shared && j > 0));
}

static void a_tree_gives_the_shapley_values_of_its_raw_columns(void)
{
	static const size_t class_counts[] = {0, 2, 3};

	for (size_t seed = 0; seed < 150; seed++) {
		struct sample sample;
		struct game game = {.model = &sample.model, .x = sample.x};
		struct vc_explainer explainer = {0};
		struct vc_predictions out = {0};
		struct vc_err err;
		double *scratch;

		sample_open(&sample, seed, VC_TREE, class_counts[seed % 3], 3);
		share_a_column(&sample, &game);
		for (size_t n = 0; n < sample.model.tree.count; n++)
			sample.model.tree.nodes[n].rows = sample_below(&sample, seed % 4 ? 90 : 2);
		REQUIRE(vc_predict(&out, &sample.model, sample.x, 3, true, &alone, &err) == 0);
		REQUIRE(vc_explainer_open(&explainer, &sample.model, &err) == 0);
		REQUIRE(VC_TAKE(&sample.arena, scratch, explainer.scratch));
		for (game.row = 0; game.row < 3; game.row++) {
			const double *parts =
			        vc_explain(&explainer, sample.x, game.row, &out, scratch);
			double sum = parts[0];

			game.class = out.classes > 2 ? out.labels[game.row]
			                             : sample.model.target.positive;
			CHECK_NEAR(parts[0], expected(&game, &sample.model.tree, 0, 0), 1e-12);
			for (size_t p = 0; p < explainer.columns.count; p++) {
				CHECK_NEAR(parts[1 + p],
				           shapley_value(&game, p, explainer.columns.count), 1e-12);
				sum += parts[1 + p];
			}
			CHECK_NEAR(sum,
			           out.classes ? out.scores[game.row * out.classes + game.class]
			                       : out.values[game.row],
			           1e-12);
		}
		vc_explainer_close(&explainer);
		vc_predictions_free(&out);
		sample_close(&sample);
	}
}

/* One leaf, at the end of a chain of tests on 120 columns, has the value 1. By symmetry each
 * column has the same share of what that is above the mean. */
static void a_long_path_loses_no_digits(void)
{
	enum { DEPTH = 120 };
	static struct vc_node nodes[2 * DEPTH + 1];
	static struct vc_column x[DEPTH];
	static uint32_t players[DEPTH];
	static const double one = 1;
	double values[2 * DEPTH + 1] = {[2 * DEPTH] = 1}, shares[DEPTH] = {0}, *scratch;
	const struct vc_tree tree = {.nodes = nodes, .count = VC_COUNT(nodes)};
	struct vc_shapley_tree laid;
	struct vc_arena arena = {0};

	/* Without rows, every test passes half. */
	for (uint32_t d = 0; d < DEPTH; d++) {
		nodes[2 * (size_t)d] =
		        (struct vc_node){.left = 2 * d + 1, .right = 2 * d + 2, .input = d};
		x[d].values = &one;
		players[d] = d;
	}
	vc_shapley_open(&laid, &tree, players, &arena);
	REQUIRE(!arena.failed && VC_TAKE(&arena, scratch, vc_shapley_scratch(&laid)));
	vc_shapley_add(shares, &laid, values, 1, x, 0, scratch);
	for (size_t d = 0; d < DEPTH; d++)
		CHECK_NEAR(shares[d], 1.0 / DEPTH, 1e-14);
	vc_arena_free(&arena);
}

int main(void)
{
	RUN(a_tree_gives_the_shapley_values_of_its_raw_columns);
	RUN(a_long_path_loses_no_digits);
	return finish();
}
