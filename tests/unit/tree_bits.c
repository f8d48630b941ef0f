/* The evidence of coded trees, recounted from the saved model and the raw table by the definitions
 * in tree_code.c, with none of the learner's own machinery. */
#include "data/reader.h"
#include "learn/tree/mdl/mdl.h"
#include "theory/inequality.h"
#include "tree_table.h"
#include <string.h>

enum { VALUES = 9, MISSING = VALUES, CLASSES = 3, OPTIONS = 2 * TABLE_COLUMNS * (VALUES + 1) };

/* A cut, or all the subsets of a text column. */
struct option {
	size_t column, value, index;
	bool text, missing_left;
};

struct code {
	const struct tree_table *table;
	const struct vc_tree *tree;
	size_t classes, option_count;
	bool known[TABLE_COLUMNS][VALUES + 1]; /* the values and levels of the pilot */
	struct option options[OPTIONS];
};

struct spot {
	bool here[TABLE_ROWS]; /* the pilot rows that arrive */
	bool cut_open[OPTIONS], level_open[TABLE_COLUMNS][VALUES + 1], root;
	double weights[OPTIONS], shares[CLASSES]; /* at first the parent's */
	double counts[CLASSES], rows;
};

static size_t cell(const struct code *code, size_t column, size_t row)
{
	return vc_min_size(code->table->codes[column][row], MISSING);
}

static double known_count(const struct code *code, size_t column, size_t end)
{
	double count = 0;

	for (size_t value = 0; value < end; value++)
		count += code->known[column][value];
	return count;
}

static void list_options(struct code *code, const struct vc_pilot *pilot)
{
	for (size_t j = 0; j < code->table->data.d; j++) {
		for (size_t i = 0; i < code->table->data.n; i++)
			code->known[j][cell(code, j, i)] |= pilot->member[i];
		if (code->table->x[j].type == VC_TEXT) {
			code->options[code->option_count++] = (struct option){j, .text = true};
			continue;
		}
		const size_t holed = code->known[j][MISSING],
		             all = (size_t)known_count(code, j, VALUES);

		for (size_t view = 0; view <= holed; view++)
			for (size_t value = 0, index = 0; value < VALUES; value++)
				if (code->known[j][value] && (++index < all || (holed && !view)))
					code->options[code->option_count++] =
					        (struct option){j, value, index, false, view};
	}
}

/* As the code has it: blanks that the pilot lacks are no part of a test. */
static bool goes_left(const struct code *code, const struct vc_node *node, size_t value)
{
	if (value == MISSING)
		return node->missing_left && code->known[node->input][MISSING];
	if (code->table->x[node->input].type != VC_TEXT)
		return (double)value <= node->cut;
	for (size_t i = 0; i < node->level_count; i++)
		if (code->tree->levels[node->first_level + i] == value)
			return true;
	return false;
}

static double entropy(const double *counts)
{
	const double rows = counts[0] + counts[1] + counts[2];
	double bits = 0;

	for (size_t label = 0; label < CLASSES; label++)
		bits += counts[label] > 0 ? counts[label] * log2(rows / counts[label]) : 0;
	return bits;
}

static double gain(const struct code *code, const struct spot *spot, size_t column,
                   const bool *left)
{
	double sides[2][CLASSES] = {0};

	for (size_t i = 0; i < code->table->data.n; i++)
		sides[left[cell(code, column, i)]][code->table->labels[i]] += spot->here[i];
	return entropy(spot->counts) - entropy(sides[0]) - entropy(sides[1]);
}

/* The largest class but `other`. */
static size_t leader(const struct spot *spot, size_t other)
{
	size_t best = other == 0;

	for (size_t label = 0; label < CLASSES; label++)
		best = label != other && spot->counts[label] > spot->counts[best] ? label : best;
	return best;
}

static double level_rows(const struct code *code, const struct spot *spot, size_t column,
                         size_t level, size_t label)
{
	double rows = 0;

	for (size_t i = 0; i < code->table->data.n; i++)
		rows += spot->here[i] && cell(code, column, i) == level &&
		        (label == CLASSES || code->table->labels[i] == label);
	return rows;
}

static double option_gain(const struct code *code, const struct spot *spot,
                          const struct option *option)
{
	bool left[VALUES + 1];
	double rates[VALUES + 1], best = 0, seen = 0;

	for (size_t value = 0; value <= VALUES; value++) {
		left[value] = value == MISSING ? option->missing_left : value <= option->value;
		rates[value] =
		        level_rows(code, spot, option->column, value, leader(spot, CLASSES)) /
		        level_rows(code, spot, option->column, value, CLASSES);
	}
	if (!option->text)
		return gain(code, spot, option->column, left);
	for (size_t last = 0; last <= VALUES; last++) {
		for (size_t level = 0; level <= VALUES; level++)
			left[level] = rates[level] < rates[last] ||
			              (rates[level] == rates[last] && level <= last);
		best = fmax(best, gain(code, spot, option->column, left));
		seen += !isnan(rates[last]);
	}
	return best - seen / 2;
}

static double coarseness(const struct option *option)
{
	double weight = 1;

	for (size_t index = option->index; index > 0 && index % 2 == 0; index /= 2)
		weight *= 1.5;
	return weight;
}

static bool is_mixed(const struct spot *spot)
{
	return spot->counts[leader(spot, CLASSES)] < spot->rows;
}

static void spread_options(const struct code *code, struct spot *spot)
{
	double own[OPTIONS], views[TABLE_COLUMNS][2] = {0}, view_count = 0, inherited = 0;

	for (size_t o = 0; o < code->option_count; o++) {
		const struct option *option = &code->options[o];
		double *view = &views[option->column][option->missing_left];
		bool open = !option->text && spot->cut_open[o];

		for (size_t level = 0; option->text && level <= VALUES; level++)
			open |= spot->level_open[option->column][level];
		own[o] = open ? coarseness(option) : 0;
		view_count += open && *view == 0;
		*view += own[o];
		inherited += open ? spot->weights[o] : 0;
	}
	for (size_t o = 0; o < code->option_count; o++) {
		const struct option *option = &code->options[o];
		const double even =
		        own[o] / views[option->column][option->missing_left] / view_count;

		spot->weights[o] = own[o] == 0  ? 0
		                   : spot->root ? even
		                                : (even + spot->weights[o] / inherited) / 2;
	}
}

static void tilt_options(const struct code *code, struct spot *spot)
{
	double gains[OPTIONS], top = 0, total = 0;

	for (size_t o = 0; o < code->option_count; o++) {
		gains[o] = option_gain(code, spot, &code->options[o]);
		top = spot->weights[o] > 0 ? fmax(top, gains[o]) : top;
	}
	for (size_t o = 0; o < code->option_count; o++)
		total += gains[o] = spot->weights[o] * exp2(2 * gains[o] / sqrt(top + 4));
	for (size_t o = 0; o < code->option_count; o++)
		spot->weights[o] = spot->weights[o] / 4 + 0.75 * gains[o] / total;
}

static double choose(double n, double j)
{
	return j == 0 ? 1 : choose(n - 1, j - 1) * n / j;
}

static double subset_weight(const struct code *code, const struct spot *spot,
                            const struct vc_node *node)
{
	const size_t first = leader(spot, CLASSES), labels[] = {first, leader(spot, first)};
	double products[4] = {1, 1, 1, 1}, open = 0, listed = 0;

	for (size_t level = 0; level <= VALUES; level++) {
		if (!spot->level_open[node->input][level]) {
			CHECK(!goes_left(code, node, level));
			continue;
		}
		open++;
		listed += goes_left(code, node, level);
		for (size_t way = 0; way < 4; way++) {
			const double m = level_rows(code, spot, node->input, level, CLASSES);
			const double h =
			        level_rows(code, spot, node->input, level, labels[way / 2]);
			const double share = fmin(spot->shares[labels[way / 2]], 0.99);
			const double bar = way % 2 ? (1 + share) / 2 : share;
			const double z =
			        (h + share - (m + 1) * bar) / sqrt((m + 1) * bar * (1 - bar));
			const double odds = m > 0 && is_mixed(spot)
			                            ? fmax(-5, fmin(5, 1.7 * z - 3 / (m + 1)))
			                            : -3;

			products[way] /= 1 + exp(goes_left(code, node, level) ? -odds : odds);
		}
	}
	return 0.25 / (listed * (listed + 1) * choose(open, listed)) +
	       0.1875 * (products[0] + products[1] + products[2] + products[3]);
}

static void arrive(const struct code *code, struct spot *spot)
{
	memset(spot->counts, 0, sizeof spot->counts);
	for (size_t i = 0; i < code->table->data.n; i++)
		spot->counts[code->table->labels[i]] += spot->here[i];
	spot->rows = spot->counts[0] + spot->counts[1] + spot->counts[2];
	for (size_t label = 0; label < code->classes; label++)
		spot->shares[label] =
		        (spot->counts[label] + 2 * spot->shares[label]) / (spot->rows + 2);
}

static struct spot child_of(const struct code *code, const struct spot *spot,
                            const struct vc_node *node, bool left)
{
	struct spot child = *spot;

	child.root = false;
	for (size_t i = 0; i < code->table->data.n; i++)
		child.here[i] &= goes_left(code, node, cell(code, node->input, i)) == left;
	for (size_t level = 0; level <= VALUES; level++)
		child.level_open[node->input][level] &= goes_left(code, node, level) == left;
	for (size_t o = 0; o < code->option_count; o++)
		if (code->options[o].column == node->input &&
		    code->options[o].missing_left == goes_left(code, node, MISSING))
			child.cut_open[o] &= left ? (double)code->options[o].value < node->cut
			                          : (double)code->options[o].value > node->cut;
	arrive(code, &child);
	return child;
}

static double label_weight(const struct code *code, const struct spot *spot, size_t wanted)
{
	const double top = fmax(spot->shares[0], fmax(spot->shares[1], spot->shares[2]));
	double weights[CLASSES] = {0};

	for (size_t label = 0; label < code->classes; label++)
		weights[label] = spot->shares[label] *
		                 exp(-(spot->rows + 2) * pow(top - spot->shares[label], 2) /
		                     (2 * (top + spot->shares[label])));
	return (31 * weights[wanted] / (weights[0] + weights[1] + weights[2]) +
	        1 / (double)code->classes) /
	       32;
}

static double splits_of(const struct vc_tree *tree, size_t at)
{
	const struct vc_node *node = &tree->nodes[at];

	return node->left ? 1 + splits_of(tree, node->left) + splits_of(tree, node->right) : 0;
}

/* Polya's urn gives the beta-binomial law. */
static double shape_weight(const struct spot *left, const struct spot *right, double i, double j)
{
	const double on_left = entropy(left->counts) + 0.1 * left->rows + 1;
	const double on_right = entropy(right->counts) + 0.1 * right->rows + 1;
	const double a = 1 + floor(15 * on_left / (on_left + on_right));
	double weight = choose(i + j, i);

	for (size_t draw = 0; (double)draw < i + j; draw++)
		weight *= ((double)draw < i ? a + (double)draw : 16 - a + (double)draw - i) /
		          (16 + (double)draw);
	return weight;
}

static double guided_bits(const struct code *code, struct spot *spot, size_t at)
{
	const struct vc_node *nodes = code->tree->nodes, *node = &nodes[at];
	double weight = 0;

	if (!node->left)
		return -log2(label_weight(code, spot, node->label));
	spread_options(code, spot);
	if (is_mixed(spot))
		tilt_options(code, spot);
	for (size_t o = 0; o < code->option_count; o++) {
		const struct option *option = &code->options[o];

		if (option->column == node->input && option->text)
			weight = spot->weights[o] * subset_weight(code, spot, node);
		else if (option->column == node->input && (double)option->value == node->cut &&
		         option->missing_left == goes_left(code, node, MISSING))
			weight = spot->weights[o];
	}
	struct spot left = child_of(code, spot, node, true),
	            right = child_of(code, spot, node, false);

	weight *= shape_weight(&left, &right, splits_of(code->tree, node->left),
	                       splits_of(code->tree, node->right));
	if (!nodes[node->left].left && !nodes[node->right].left) {
		CHECK(nodes[node->left].label != nodes[node->right].label);
		weight /= 1 - label_weight(code, &right, nodes[node->left].label);
	}
	return guided_bits(code, &left, node->left) + guided_bits(code, &right, node->right) -
	       log2(weight);
}

static double recount_guided(const struct code *code, const struct vc_pilot *pilot)
{
	const double all = (double)code->table->data.all_count, used = (double)code->table->data.d;
	struct spot root = {.root = true};

	memcpy(root.here, pilot->member, code->table->data.n);
	memset(root.cut_open, true, sizeof root.cut_open);
	memcpy(root.level_open, code->known, sizeof code->known);
	for (size_t label = 0; label < code->classes; label++)
		root.shares[label] = 1 / (double)code->classes;
	arrive(code, &root);
	return guided_bits(code, &root, 0) +
	       log2(all == used ? 16.0 / 15 : 16 * all * choose(all, used));
}

static double recount_plain(const struct code *code)
{
	const double k = splits_of(code->tree, 0);
	double bits = log2(choose(2 * k, k) / (k + 1)) + (k + 1) * log2((double)code->classes);

	for (const struct vc_node *node = code->tree->nodes;
	     node < code->tree->nodes + code->tree->count; node++) {
		const double q = node->level_count + goes_left(code, node, MISSING);

		if (!node->left)
			continue;
		bits += log2((double)code->table->data.all_count);
		if (code->table->x[node->input].type == VC_TEXT) {
			bits += log2(q * (q + 1) *
			             choose(known_count(code, node->input, VALUES + 1), q));
			for (size_t level = 0; level <= VALUES; level++)
				CHECK(code->known[node->input][level] ||
				      !goes_left(code, node, level));
		} else {
			bits += log2(known_count(code, node->input, VALUES));
			CHECK(code->known[node->input][(size_t)node->cut] && q == 0);
		}
	}
	return bits;
}

/* Such blanks go with most of the pilot's rows, whatever the counted rows hold. */
static void check_blanks(const struct code *code, size_t at, const bool *here)
{
	const struct vc_node *node = &code->tree->nodes[at];
	bool sides[2][TABLE_ROWS] = {{0}};
	size_t rows[2] = {0};

	if (!node->left)
		return;
	for (size_t i = 0; i < code->table->data.n; i++) {
		const bool left = goes_left(code, node, cell(code, node->input, i));

		sides[left][i] = here[i];
		rows[left] += here[i];
	}
	if (!code->known[node->input][MISSING] && rows[0] != rows[1])
		CHECK(node->missing_left == (rows[1] > rows[0]));
	check_blanks(code, node->left, sides[1]);
	check_blanks(code, node->right, sides[0]);
}

/* Leave blanks in the counted rows alone. */
static void fill_pilot(struct tree_table *table, const struct vc_pilot *pilot)
{
	for (size_t j = 0; j < table->data.d; j++)
		for (size_t i = 0; i < table->data.n; i++)
			if (pilot->member[i] && table->codes[j][i] == VC_MISSING) {
				table->values[j][i] = table->codes[j][i] = 0;
				table->x[j].missing--;
			}
}

static double evidence(const struct vc_fit *fit, const char *key)
{
	const char *found = strstr(vc_buf_string(&fit->evidence), key);

	REQUIRE(found);
	return strtod(found + strlen(key), NULL);
}

static void check_fit(const struct vc_fit *fit, const struct tree_table *table,
                      const struct vc_tree_coding *coding)
{
	struct code code = {table, &fit->model.tree, .classes = table->classes.count};
	double errors = 0;

	list_options(&code, &coding->pilot);
	check_blanks(&code, 0, coding->pilot.member);
	const double bits =
	        coding->guided ? recount_guided(&code, &coding->pilot) : recount_plain(&code);

	for (size_t i = 0; i < table->data.n; i++)
		errors += !coding->pilot.member[i] &&
		          code.tree->nodes[vc_tree_leaf(code.tree, table->x, i)].label !=
		                  table->labels[i];
	CHECK(evidence(fit, "bits=") >= bits);
	CHECK_NEAR(evidence(fit, "bits="), bits, 1e-7 * (bits + 1));
	CHECK(evidence(fit, "counted_errors=") == errors);
	CHECK(evidence(fit, "counted_n=") == (double)(table->data.n - coding->pilot.count));
	CHECK(fit->k == splits_of(code.tree, 0));
	CHECK(evidence(fit, "prior=") <= 1 / (16 * (fit->k + 1) * (fit->k + 2)));
}

static void bits_and_errors_equal_a_recount(void)
{
	static const double WEIGHTS[CLASSES] = {1, 2.5, 0.7};
	static struct tree_table table;
	const struct vc_tree_params params = {.depth = VC_ANY_DEPTH, .min_leaf = 1};
	size_t splits = 0;

	for (size_t trial = 0; trial < 60; trial++) {
		struct vc_rng rng = vc_rng_seed(trial, "bits");
		const struct column_shape shapes[] = {{false, trial % 2, VALUES},
		                                      {true, trial % 3 == 0, 2 + trial % 8},
		                                      {trial % 5 == 0, false, 4}};
		struct vc_tree_coding coding = {.guided = trial % 7 > 1,
		                                .effort = VC_EXPLORE_BRIEFLY};
		struct vc_arena arena = {0};
		struct vc_fits fits = {0};
		struct vc_err err;

		draw_table(&table, &rng, 2 + 5 * trial, 2 + trial / 3 % 2, shapes, TABLE_COLUMNS);
		table.data.all_count += trial % 4 == 1 ? 4 : 0;
		table.task.class_weights = trial % 6 == 5 ? WEIGHTS : NULL;
		REQUIRE(vc_pilot_draw(&coding.pilot, table.data.n, &arena, &err) == 0);
		if (trial % 3 == 0)
			fill_pilot(&table, &coding.pilot);
		REQUIRE(vc_fit_coded_trees(&params, &coding, &table.task, &fits, &err) == 0);
		for (size_t i = 0; i < fits.count; i++) {
			check_fit(&fits.items[i], &table, &coding);
			splits += (size_t)fits.items[i].k;
		}
		vc_fits_free(&fits);
		vc_arena_free(&arena);
		free_table(&table);
	}
	CHECK(splits > 1000);
}

static const char *census_path;

static double bound_of(const struct vc_fit *fit)
{
	return vc_binomial_bound(evidence(fit, "counted_errors="), evidence(fit, "counted_n="),
	                         log(0.05 * evidence(fit, "prior=")) -
	                                 log(2) * evidence(fit, "bits="));
}

static const struct vc_fit *least_bound(const struct vc_fits *fits)
{
	const struct vc_fit *best = fits->items;

	for (size_t i = 1; i < fits->count; i++)
		best = bound_of(&fits->items[i]) < bound_of(best) ? &fits->items[i] : best;
	return best;
}

/* With every 32nd row as the pilot. The figures come from another implementation. */
static void the_plain_code_gives_the_known_figures_on_census(void)
{
	const struct vc_tree_params params = {.depth = VC_ANY_DEPTH, .min_leaf = 1};
	const struct vc_source source = {.files = &census_path, .file_count = 1};
	const struct vc_run run = {0};
	static bool member[32561];
	struct vc_tree_coding coding = {{member, 1018}, false, VC_GROW_AND_PRUNE};
	struct vc_data data;
	const struct vc_task task = {.data = &data, .run = &run};
	struct vc_fits grown = {0}, refined = {0};
	struct vc_err err;

	REQUIRE(vc_data_read(&data, &source, VC_CLASSIFY, &run, &err) == 0);
	REQUIRE(data.n == VC_COUNT(member));
	for (size_t i = 0; i < data.n; i += 32)
		member[i] = true;
	REQUIRE(vc_fit_coded_trees(&params, &coding, &task, &grown, &err) == 0);
	CHECK(least_bound(&grown)->k == 4);
	CHECK(evidence(least_bound(&grown), "counted_errors=") == 4898);
	CHECK_NEAR(evidence(least_bound(&grown), "bits="), 45.313263, 1e-6);
	CHECK_NEAR(bound_of(least_bound(&grown)), 0.173497, 1e-6);
	coding.effort = VC_REFINE;
	REQUIRE(vc_fit_coded_trees(&params, &coding, &task, &refined, &err) == 0);
	printf("# refined: k = %g, bound %.6f\n", least_bound(&refined)->k,
	       bound_of(least_bound(&refined)));
	CHECK(bound_of(least_bound(&refined)) <= 0.171);
	vc_fits_free(&grown);
	vc_fits_free(&refined);
	vc_data_free(&data);
}

/* tree-grow.bats names the census file, where there is one. */
int main(int argc, char **argv)
{
	census_path = argv[1];
	if (argc > 1)
		RUN(the_plain_code_gives_the_known_figures_on_census);
	else
		RUN(bits_and_errors_equal_a_recount);
	return finish();
}
