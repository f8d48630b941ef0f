/* CART (Breiman, Friedman, Olshen and Stone 1984): each node takes the split that most lowers the
 * Gini impurity or the squared error. Columns are sorted once, and a split divides each sorted list
 * in place, as in SPRINT (Shafer, Agrawal and Mehta 1996). Large nodes share their columns out
 * among the threads; below them, whole subtrees are shared. */
#include "learn/tree/cart/grow.h"
#include "base/sort.h"
#include "learn/tree/cart/split.h"
#include "learn/tree/finish.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SUBTREES = 32, SMALL_NODE = 2048 };

/* A node that is yet to be grown. Its rows begin at `first` in the sample's list. */
struct open_node {
	uint32_t at, first, rows, depth;
};

struct open_nodes {
	struct open_node *items;
	size_t count, capacity;
};

struct grown_subtree {
	struct open_node root;
	struct vc_tree_builder builder;
};

struct grower {
	struct vc_tree_sample *sample;
	const struct vc_run *run;
	size_t depth;
	struct vc_split_scratch *scratches; /* for each worker */
	struct vc_cart_split *splits;       /* for each column of a large node */
	struct grown_subtree *subtrees;
	size_t subtree_count, subtree_capacity;
};

/* One node on its way to being split. */
struct split_step {
	struct grower *grower;
	struct vc_split_scratch *scratch;
	bool shared; /* its columns are spread over the threads */
	struct vc_node_rows part;
	struct vc_cart_split split;
};

/* NULL if memory ran out. */
static struct vc_split_scratch *open_scratch(struct grower *grower, size_t worker)
{
	const struct vc_tree_sample *sample = grower->sample;
	const size_t width = vc_max_size(1, vc_class_count(&sample->data->target));
	struct vc_split_scratch *scratch = &grower->scratches[worker];
	size_t levels = 0;

	if (!scratch->runs) {
		for (size_t j = 0; j < sample->data->d; j++)
			levels = vc_max_size(levels, sample->ranked[j].count);
		VC_TAKE(&scratch->arena, scratch->runs, width);
		VC_TAKE(&scratch->arena, scratch->left, 2 * width);
		VC_TAKE(&scratch->arena, scratch->tally, (VC_NARROW_MAX + 1) * width);
		VC_TAKE(&scratch->arena, scratch->slots, levels + 1);
		VC_TAKE(&scratch->arena, scratch->goes_left, sample->data->n);
		VC_TAKE(&scratch->arena, scratch->spare_cells, sample->data->n);
		VC_TAKE(&scratch->arena, scratch->spare_rows, sample->data->n);
		if (sample->y)
			VC_TAKE(&scratch->arena, scratch->tally_y, VC_NARROW_MAX + 1);
	}
	return scratch->arena.failed ? NULL : scratch;
}

/* Each fills the `part` and the node's loss, and says whether the targets differ. */
static bool survey_classes(struct vc_node_rows *part, struct vc_node *node,
                           const struct vc_tree_sample *sample)
{
	const uint32_t *rows = sample->rows + part->first;
	double heaviest = 0;

	for (uint32_t start = 0; start < part->count;) {
		const uint32_t label = sample->labels[rows[start]];
		const double weight = sample->weights[label];
		uint32_t last = start, end = (uint32_t)part->count;

		while (last + 1 < end) {
			const uint32_t middle = last + (end - last) / 2;

			*(sample->labels[rows[middle]] == label ? &last : &end) = middle;
		}
		const double total = (end - start) * weight;

		part->runs[part->width++] = (struct vc_class_run){label, end, weight, total};
		part->weight += total;
		node->loss += fmin(total, heaviest);
		heaviest = fmax(total, heaviest);
		start = end;
	}
	return part->width > 1;
}

static bool survey_values(struct vc_node_rows *part, struct vc_node *node,
                          const struct vc_tree_sample *sample)
{
	const uint32_t *rows = sample->rows + part->first;
	const double least = sample->y[rows[0]];
	double sum = 0, rest = 0;

	for (size_t i = 0; i < part->count; i++)
		sum += sample->y[rows[i]] - least;
	part->weight = (double)part->count;
	node->value = part->mean = least + sum / part->weight;
	for (size_t i = 0; i < part->count; i++) {
		const double residual = sample->y[rows[i]] - part->mean;

		rest += residual;
		node->loss += residual * residual;
	}
	part->runs[part->width++] = (struct vc_class_run){0, (uint32_t)part->count, 1, rest};
	return least != sample->y[rows[part->count - 1]];
}

static int try_column(struct vc_cart_split *best, const struct split_step *step, size_t j,
                      struct vc_split_scratch *scratch, struct vc_err *err)
{
	const struct vc_tree_sample *sample = step->grower->sample;

	if (!sample->sorted[j])
		return vc_split_binned(best, sample, &step->part, (uint32_t)j, scratch, err);
	vc_split_sorted(best, sample, &step->part, (uint32_t)j, scratch);
	return 0;
}

static int column_task(void *context, size_t j, size_t worker, struct vc_err *err)
{
	const struct split_step *step = context;
	struct vc_split_scratch *scratch = open_scratch(step->grower, worker);

	step->grower->splits[j].gain = -1;
	return scratch ? try_column(&step->grower->splits[j], step, j, scratch, err)
	               : vc_fail_memory(err);
}

/* Ties go to the leftmost column. */
static int choose_split(struct split_step *step, struct vc_err *err)
{
	const struct grower *grower = step->grower;
	const size_t d = grower->sample->data->d;

	step->split.gain = -1;
	if (step->shared && vc_parallel(grower->run, d, column_task, step, err) < 0)
		return -1;
	for (size_t j = 0; j < d; j++)
		if (!step->shared) {
			if (try_column(&step->split, step, j, step->scratch, err) < 0)
				return -1;
		} else if (grower->splits[j].gain > step->split.gain) {
			step->split = grower->splits[j];
		}
	return 0;
}

/* The smaller side is listed, so that levels which the node never saw follow most of its rows. */
static int set_subset(const struct vc_node *node, struct vc_tree_builder *builder,
                      struct split_step *step, struct vc_err *err)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_ranked_column *ranked = &sample->ranked[node->input];
	const uint32_t *rows = sample->rows + step->part.first;
	struct vc_split_scratch *scratch = step->scratch;
	struct vc_cart_split again = {.gain = -1};
	size_t marked = 0;

	if (try_column(&again, step, node->input, scratch, err) < 0)
		return -1;
	for (size_t b = 0; b < scratch->bin_count; b++)
		marked += scratch->bins[b].left ? scratch->bins[b].rows : 0;
	const bool swap = 2 * marked > step->part.count;

	step->split.left_rows = (uint32_t)(swap ? step->part.count - marked : marked);
	for (const struct vc_rank_bin *bin = scratch->bins;
	     bin < scratch->bins + scratch->bin_count; bin++) {
		scratch->slots[bin->rank] = bin->left != swap;
		if (bin->left != swap &&
		    vc_builder_list(builder, bin->rank == ranked->count ? VC_MISSING : bin->rank,
		                    err) < 0)
			return -1;
	}
	for (size_t i = 0; i < step->part.count; i++)
		scratch->goes_left[rows[i]] = scratch->slots[vc_rank_at(ranked, rows[i])];
	for (size_t b = 0; b < scratch->bin_count; b++)
		scratch->slots[scratch->bins[b].rank] = 0;
	return 0;
}

static void set_sorted_cut(struct vc_node *node, const struct split_step *step)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_column *column = &sample->data->x[node->input];
	const struct vc_sorted_cell *cells = sample->sorted[node->input] + step->part.first;
	const struct vc_cart_split *split = &step->split;
	const size_t count = step->part.count, last = split->last_left;
	const size_t right_end = count - (split->left_rows - last - 1);
	bool *goes_left = step->scratch->goes_left;

	for (size_t i = 0; i < count; i++)
		goes_left[cells[i].row] = i <= last || i >= right_end;
	if (split->first_right != VC_MISSING)
		node->cut = vc_cut_between(column, column->values[sample->origin[cells[last].row]],
		                           column->values[sample->origin[cells[last + 1].row]]);
	else
		node->cut = sample->largest[node->input];
}

static void set_binned_cut(struct vc_node *node, const struct split_step *step)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_ranked_column *ranked = &sample->ranked[node->input];
	const struct vc_cart_split split = step->split;
	const uint32_t *rows = sample->rows + step->part.first;
	const uint32_t also = split.missing_left ? ranked->count : 0;
	const uint8_t *ranks = ranked->narrow;
	bool *goes_left = step->scratch->goes_left;

	for (size_t i = 0; i < step->part.count; i++)
		goes_left[rows[i]] = (ranks[rows[i]] <= split.last_left) | (ranks[rows[i]] == also);
	if (split.first_right != VC_MISSING)
		node->cut = vc_cut_between(&sample->data->x[node->input],
		                           ranked->values[split.last_left],
		                           ranked->values[split.first_right]);
	else
		node->cut = ranked->values[ranked->count - 1];
}

/* Set the node's test, and `goes_left` for its rows. */
static int set_test(struct vc_node *node, struct vc_tree_builder *builder, struct split_step *step,
                    struct vc_err *err)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_cart_split *split = &step->split;
	const struct vc_column *column = &sample->data->x[split->column];

	node->input = split->column;
	if (!vc_is_ordered(column))
		return set_subset(node, builder, step, err);
	if (sample->sorted[split->column])
		set_sorted_cut(node, step);
	else
		set_binned_cut(node, step);
	node->missing_left = split->saw_missing
	                             ? split->missing_left
	                             : column->missing && 2 * (size_t)split->left_rows > node->rows;
	return 0;
}

/* Both keep each side in order, and have no branch that depends on the data. */
static void divide_cells(struct vc_sorted_cell *cells, size_t count, const bool *goes_left,
                         struct vc_sorted_cell *spare)
{
	size_t left = 0;

	for (size_t i = 0; i < count; i++) {
		const struct vc_sorted_cell cell = cells[i];

		cells[left] = spare[i - left] = cell;
		left += goes_left[cell.row];
	}
	memcpy(cells + left, spare, (count - left) * sizeof *cells);
}

static void divide_rows(uint32_t *rows, size_t count, const bool *goes_left, uint32_t *spare)
{
	size_t left = 0;

	for (size_t i = 0; i < count; i++) {
		const uint32_t row = rows[i];

		rows[left] = spare[i - left] = row;
		left += goes_left[row];
	}
	memcpy(rows + left, spare, (count - left) * sizeof *rows);
}

/* List j is a column's, or the rows themselves if j is d. */
static void divide_list(const struct split_step *step, size_t j, struct vc_split_scratch *scratch)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_node_rows *part = &step->part;

	if (j == sample->data->d)
		divide_rows(sample->rows + part->first, part->count, step->scratch->goes_left,
		            scratch->spare_rows);
	else if (sample->sorted[j] && (j != step->split.column || step->split.missing_left))
		divide_cells(sample->sorted[j] + part->first, part->count, step->scratch->goes_left,
		             scratch->spare_cells);
}

static int divide_task(void *context, size_t j, size_t worker, struct vc_err *err)
{
	const struct split_step *step = context;
	struct vc_split_scratch *scratch = open_scratch(step->grower, worker);

	if (!scratch)
		return vc_fail_memory(err);
	divide_list(step, j, scratch);
	return 0;
}

/* Describe a node, and if it can be split, give it two children that are open. */
static int grow_node(struct vc_tree_builder *builder, struct open_nodes *open, struct open_node at,
                     struct split_step *step, struct vc_err *err)
{
	const struct grower *grower = step->grower;
	const struct vc_tree_sample *sample = grower->sample;
	struct vc_node *node = &builder->tree.nodes[at.at];

	node->rows = at.rows;
	step->part = (struct vc_node_rows){at.first, at.rows, .runs = step->scratch->runs};
	const bool mixed = sample->y ? survey_values(&step->part, node, sample)
	                             : survey_classes(&step->part, node, sample);

	if (!mixed || at.depth >= grower->depth || at.rows / 2 < sample->min_leaf)
		return 0;
	if (choose_split(step, err) < 0)
		return -1;
	if (step->split.gain < 0)
		return 0;
	if (set_test(node, builder, step, err) < 0)
		return -1;
	if (vc_builder_split(builder, at.at, *node, err) < 0)
		return -1;
	const uint32_t left = (uint32_t)builder->tree.count - 2, rows = step->split.left_rows;

	if (!VC_RESERVE(open->items, open->capacity, open->count + 2))
		return vc_fail_memory(err);
	open->items[open->count++] =
	        (struct open_node){left + 1, at.first + rows, at.rows - rows, at.depth + 1};
	open->items[open->count++] = (struct open_node){left, at.first, rows, at.depth + 1};
	if (step->shared)
		return vc_parallel(grower->run, sample->data->d + 1, divide_task, step, err);
	for (size_t j = 0; j <= sample->data->d; j++)
		divide_list(step, j, step->scratch);
	return 0;
}

/* Grow the tree below `at`, depth first. A shared step leaves small nodes for later. */
static int grow_from(struct vc_tree_builder *builder, struct open_node at, struct split_step *step,
                     struct vc_err *err)
{
	struct grower *grower = step->grower;
	const size_t small = vc_max_size(grower->sample->data->n / SUBTREES, SMALL_NODE);
	struct open_nodes open = {0};
	int result = vc_builder_start(builder, err);

	for (at.at = 0; result == 0; at = open.items[--open.count]) {
		if (!step->shared || at.rows > small)
			result = grow_node(builder, &open, at, step, err);
		else if (VC_RESERVE(grower->subtrees, grower->subtree_capacity,
		                    grower->subtree_count + 1))
			grower->subtrees[grower->subtree_count++] =
			        (struct grown_subtree){.root = at};
		else
			result = vc_fail_memory(err);
		if (step->shared || open.count == 0)
			vc_progress(grower->run, "growing the tree", -1);
		if (open.count == 0)
			break;
	}
	free(open.items);
	return result;
}

static int subtree_task(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct grower *grower = context;
	struct grown_subtree *subtree = &grower->subtrees[index];
	struct split_step step = {grower, open_scratch(grower, worker), .shared = false};

	return step.scratch ? grow_from(&subtree->builder, subtree->root, &step, err)
	                    : vc_fail_memory(err);
}

static int grow_top(struct vc_tree_builder *grown, struct grower *grower, struct vc_err *err)
{
	const struct open_node root = {.rows = (uint32_t)grower->sample->data->n};
	struct split_step step = {grower, open_scratch(grower, 0), .shared = true};

	return step.scratch ? grow_from(grown, root, &step, err) : vc_fail_memory(err);
}

static int largest_first(const void *a, const void *b)
{
	const struct open_node *x = a, *y = b;

	return x->rows != y->rows ? vc_compare_u32(&y->rows, &x->rows)
	                          : vc_compare_u32(&x->at, &y->at);
}

int vc_grow_tree(struct vc_tree_builder *grown, struct vc_tree_sample *sample, size_t depth,
                 const struct vc_run *run, struct vc_err *err)
{
	struct grower grower = {sample, run, depth, .scratches = NULL};
	int result =
	        VC_NEW(grower.scratches, vc_workers(run)) && VC_NEW(grower.splits, sample->data->d)
	                ? grow_top(grown, &grower, err)
	                : vc_fail_memory(err);

	if (result == 0 && grower.subtree_count > 0) {
		qsort(grower.subtrees, grower.subtree_count, sizeof *grower.subtrees,
		      largest_first);
		result = vc_parallel(run, grower.subtree_count, subtree_task, &grower, err);
	}
	vc_tree_sample_drop_columns(sample);
	for (size_t i = 0; i < grower.subtree_count; i++) {
		struct grown_subtree *subtree = &grower.subtrees[i];

		if (result == 0)
			result = vc_builder_graft(grown, subtree->root.at, &subtree->builder, err);
		vc_builder_free(&subtree->builder);
	}
	for (size_t i = 0; grower.scratches && i < vc_workers(run); i++) {
		free(grower.scratches[i].bins);
		free(grower.scratches[i].sums);
		vc_arena_free(&grower.scratches[i].arena);
	}
	free(grower.scratches);
	free(grower.splits);
	free(grower.subtrees);
	return result;
}
