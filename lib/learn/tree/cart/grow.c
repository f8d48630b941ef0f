/* CART (Breiman, Friedman, Olshen and Stone 1984): each node takes the split that most lowers the
 * Gini impurity or the squared error. Columns of many values are sorted once, and a split divides
 * each sorted list in place, as in SPRINT (Shafer, Agrawal and Mehta 1996). Large nodes share their
 * columns out among the threads; below them, whole subtrees are shared. */
#include "learn/tree/cart/grow.h"
#include "base/sort.h"
#include "learn/tree/cart/class_counts.h"
#include "learn/tree/cart/divide.h"
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SUBTREES = 32, SMALL_NODE = 2048 };

/* Splits that each peel off a few rows take quadratic time. So from a node that is deeper than
 * DEEP, and whose depth times rows is above PEELING (less with many classes), every split leaves a
 * quarter on each side if any can. */
enum { DEEP = 256, PEELING = 1 << 25 };

/* A node that is yet to be grown. Its rows begin at `first` in the sample's list. */
struct open_node {
	uint32_t at, first, rows, depth;
	bool balanced;
	uint64_t constant; /* those of the first 64 columns that are known to have one value here */
	uint32_t *counts;  /* its histogram, from malloc, or NULL */
};

struct open_nodes {
	struct open_node *items;
	size_t count, capacity;
};

struct grown_subtree {
	struct open_node root;
	struct vc_tree_builder builder;
};

struct column_split {
	struct vc_cart_split best;
	bool constant;
};

struct grower {
	struct vc_tree_sample *sample;
	const struct vc_run *run;
	size_t depth;
	struct vc_split_scratch *scratches; /* for each worker */
	struct column_split *splits;        /* for each column of a large node */
	struct grown_subtree *subtrees;
	size_t subtree_count, subtree_capacity;
	atomic_size_t done; /* of the root's work_below */
};

/* One node on its way to being split. */
struct split_step {
	struct grower *grower;
	struct vc_split_scratch *scratch;
	bool shared; /* its columns are spread over the threads */
	struct open_node node;
	struct vc_node_rows part;
	struct vc_cart_split split;
	struct open_node smaller, larger; /* its children */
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

/* Each fills `part` and the node's loss, and says whether the targets differ. */
static bool survey_classes(struct vc_node_rows *part, struct vc_node *node,
                           const struct vc_tree_sample *sample)
{
	const uint32_t *rows = sample->rows + part->first;
	double heaviest = 0;

	for (uint32_t start = 0; start < part->count;) {
		const uint32_t label = sample->labels[rows[start]];
		const double weight = sample->class_weights[label];
		uint32_t last = start, end = (uint32_t)part->count;

		while (last + 1 < end) {
			const uint32_t middle = last + (end - last) / 2;

			*(sample->labels[rows[middle]] == label ? &last : &end) = middle;
		}
		const double size = vc_size_of_rows(sample, rows + start, end - start),
		             total = size * weight;

		part->runs[part->width++] = (struct vc_class_run){label, end, size, weight, total};
		part->size += size;
		part->weight += total;
		node->loss += total < heaviest ? total : heaviest;
		heaviest = total > heaviest ? total : heaviest;
		start = end;
	}
	return part->width > 1;
}

static bool survey_values(struct vc_node_rows *part, struct vc_node *node,
                          const struct vc_tree_sample *sample)
{
	const uint32_t *rows = sample->rows + part->first;
	const double least = sample->y[rows[0]], *weights = sample->weights;
	double sum = 0, rest = 0, loss = 0;

	for (size_t i = 0; i < part->count; i++)
		sum = vc_add_weighted(sum, sample->y[rows[i]] - least, weights, rows[i]);
	part->size = part->weight = vc_size_of_rows(sample, rows, part->count);
	node->value = part->mean = least + sum / part->weight;
	for (size_t i = 0; i < part->count; i++) {
		const double residual = sample->y[rows[i]] - part->mean;

		rest = vc_add_weighted(rest, residual, weights, rows[i]);
		loss = vc_add_weighted(loss, residual * residual, weights, rows[i]);
	}
	node->loss = loss;
	part->runs[part->width++] =
	        (struct vc_class_run){0, (uint32_t)part->count, part->size, 1, rest};
	return least != sample->y[rows[part->count - 1]];
}

static uint64_t column_bit(size_t j)
{
	return j < 64 ? UINT64_C(1) << j : 0;
}

static int try_column(struct vc_cart_split *best, const struct split_step *step, size_t j,
                      struct vc_split_scratch *scratch, struct vc_err *err)
{
	const struct vc_tree_sample *sample = step->grower->sample;

	scratch->constant = step->node.constant & column_bit(j);
	if (scratch->constant)
		return 0;
	if (!sample->sorted[j])
		return vc_split_binned(best, sample, &step->part, (uint32_t)j, scratch, err);
	vc_split_sorted(best, sample, &step->part, (uint32_t)j, scratch);
	return 0;
}

static int column_task(void *context, size_t j, size_t worker, struct vc_err *err)
{
	const struct split_step *step = context;
	struct vc_split_scratch *scratch = open_scratch(step->grower, worker);
	struct column_split *own = &step->grower->splits[j];

	if (!scratch)
		return vc_fail_memory(err);
	own->best.gain = -1;
	const int result = try_column(&own->best, step, j, scratch, err);

	own->constant = scratch->constant;
	return result;
}

/* The gain that bins give a split of two classes into pure sides, where rounding cannot give
 * another split more; else INFINITY. */
static double perfect_gain(const struct vc_node_rows *part, const struct vc_tree_sample *sample)
{
	const struct vc_class_run *runs = part->runs;

	if (part->width != 2 || part->count > SMALL_NODE || sample->weights ||
	    part->weight != part->size)
		return INFINITY;
	return 2 * runs[0].total * runs[1].total / part->weight;
}

/* Sorted columns round a perfect split's gain in their own way, but all alike. */
static bool is_unbeatable(const struct vc_cart_split *best, double perfect,
                          const struct vc_tree_sample *sample, size_t column)
{
	if (!sample->sorted[column])
		return best->gain >= perfect;
	return best->gain >= perfect * (1 - 1e-9) && sample->sorted[best->column];
}

/* Ties go to the leftmost column. */
static int choose_split(struct split_step *step, struct vc_err *err)
{
	const struct grower *grower = step->grower;
	const size_t d = grower->sample->data->d;
	const double perfect = perfect_gain(&step->part, grower->sample);

	step->split.gain = -1;
	if (step->shared && vc_parallel(grower->run, d, column_task, step, err) < 0)
		return -1;
	for (size_t j = 0; step->shared && j < d; j++) {
		if (grower->splits[j].best.gain > step->split.gain)
			step->split = grower->splits[j].best;
		step->node.constant |= grower->splits[j].constant ? column_bit(j) : 0;
	}
	for (size_t j = 0; !step->shared && j < d; j++) {
		if (is_unbeatable(&step->split, perfect, grower->sample, j))
			continue;
		if (try_column(&step->split, step, j, step->scratch, err) < 0)
			return -1;
		step->node.constant |= step->scratch->constant ? column_bit(j) : 0;
	}
	return 0;
}

/* Bring the children up to date in one column, or past the columns in one block of histograms. */
static void divide_part(const struct split_step *step, size_t j, struct vc_split_scratch *scratch)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct open_node *smaller = &step->smaller;

	if (j >= sample->data->d)
		vc_move_counts(smaller->counts, step->larger.counts, sample, j - sample->data->d,
		               sample->rows + smaller->first, smaller->rows);
	else if (sample->sorted[j] && !(step->node.constant & column_bit(j)) &&
	         (j != step->split.column || step->split.missing_left))
		vc_divide_cells(sample->sorted[j] + step->part.first, step->part.count,
		                step->scratch->goes_left, scratch->spare_cells, sample->loops);
}

static int divide_task(void *context, size_t j, size_t worker, struct vc_err *err)
{
	const struct split_step *step = context;
	struct vc_split_scratch *scratch = open_scratch(step->grower, worker);

	if (!scratch)
		return vc_fail_memory(err);
	divide_part(step, j, scratch);
	return 0;
}

/* Whether the node is sure not to be split, and so needs no lists and no histogram. */
static bool is_leaf(const struct open_node *node, const struct grower *grower)
{
	const uint32_t *rows = grower->sample->rows + node->first, *labels = grower->sample->labels;

	return node->rows == 1 || node->depth >= grower->depth ||
	       (labels && labels[rows[0]] == labels[rows[node->rows - 1]]);
}

/* The smaller child is grown first, so that few histograms wait. */
static int open_children(struct open_nodes *open, struct split_step *step, uint32_t left,
                         uint32_t left_rows, struct vc_err *err)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	struct open_node *node = &step->node, sides[2];

	if (!VC_RESERVE(open->items, open->capacity, open->count + 2))
		return vc_fail_memory(err);
	for (uint32_t side = 0; side < 2; side++)
		sides[side] = (struct open_node){.at = left + side,
		                                 .first = node->first + side * left_rows,
		                                 .rows = side ? node->rows - left_rows : left_rows,
		                                 .depth = node->depth + 1,
		                                 .balanced = node->balanced,
		                                 .constant = node->constant};
	const size_t larger = sides[1].rows > sides[0].rows;

	if (vc_repays_counting(sample, sides[!larger].rows) &&
	    !VC_NEW(sides[!larger].counts, sample->histogram_size))
		return vc_fail_memory(err);
	if (vc_repays_counting(sample, sides[larger].rows)) {
		sides[larger].counts = node->counts;
		node->counts = NULL;
	}
	open->items[open->count++] = step->larger = sides[larger];
	open->items[open->count++] = step->smaller = sides[!larger];
	if (is_leaf(&sides[0], step->grower) && is_leaf(&sides[1], step->grower))
		return 0;
	const size_t parts = sample->data->d + (step->larger.counts ? vc_count_blocks(sample) : 0);

	if (step->shared)
		return vc_parallel(step->grower->run, parts, divide_task, step, err);
	for (size_t j = 0; j < parts; j++)
		divide_part(step, j, step->scratch);
	return 0;
}

/* Describe the step's node, and if it can be split, give it two children that are open. */
static int grow_node(struct vc_tree_builder *builder, struct open_nodes *open,
                     struct split_step *step, struct vc_err *err)
{
	struct vc_tree_sample *sample = step->grower->sample;
	struct open_node *at = &step->node;
	struct vc_node_rows *part = &step->part;
	struct vc_node *node = &builder->tree.nodes[at->at];
	size_t left_rows;

	node->rows = at->rows;
	*part = (struct vc_node_rows){at->first, at->rows, .runs = step->scratch->runs,
	                              .counts = at->counts};
	const bool mixed = (sample->y ? survey_values : survey_classes)(part, node, sample);

	if (!mixed || at->depth >= step->grower->depth || part->size < 2 * sample->least)
		return 0;
	at->balanced |= at->depth > DEEP &&
	                (uint64_t)at->depth * at->rows > PEELING / (1 + part->width / 8);
	step->split.gain = -1;
	part->least = part->size / 4;
	if (at->balanced && part->least > sample->least && choose_split(step, err) < 0)
		return -1;
	if (step->split.gain < 0) {
		part->least = sample->least;
		if (choose_split(step, err) < 0)
			return -1;
	}
	if (step->split.gain < 0)
		return 0;
	if (vc_apply_split(&left_rows, builder, at->at, &step->split, sample, part, step->scratch,
	                   err) < 0)
		return -1;
	if (left_rows == 0)
		return 0;
	return open_children(open, step, (uint32_t)builder->tree.count - 2, (uint32_t)left_rows,
	                     err);
}

/* A guess at the work that a node's subtree takes. It is never less than that of its children. */
static size_t work_below(uint32_t rows)
{
	return (size_t)(rows * log2(rows + 1.0));
}

static void report(struct grower *grower, size_t work)
{
	const size_t done = atomic_fetch_add(&grower->done, work) + work;

	vc_progress(grower->run, "growing the tree",
	            (double)done / (double)work_below((uint32_t)grower->sample->data->n));
}

/* Grow the tree below `root`, depth first. A shared step leaves small nodes for later. */
static int grow_from(struct vc_tree_builder *builder, struct open_node root,
                     struct split_step *step, struct vc_err *err)
{
	struct grower *grower = step->grower;
	const size_t small = vc_max_size(grower->sample->data->n / SUBTREES, SMALL_NODE);
	struct open_nodes open = {0};
	int result = vc_builder_start(builder, err);

	root.at = 0;
	for (step->node = root; result == 0; step->node = open.items[--open.count]) {
		const size_t waiting = open.count;

		if (!step->shared) {
			result = grow_node(builder, &open, step, err);
		} else if (step->node.rows > small) {
			result = grow_node(builder, &open, step, err);
			report(grower,
			       work_below(step->node.rows) -
			               (open.count > waiting ? work_below(step->smaller.rows) +
			                                               work_below(step->larger.rows)
			                                     : 0));
		} else if (VC_RESERVE(grower->subtrees, grower->subtree_capacity,
		                      grower->subtree_count + 1)) {
			grower->subtrees[grower->subtree_count++] =
			        (struct grown_subtree){.root = step->node};
			step->node.counts = NULL;
		} else {
			result = vc_fail_memory(err);
		}
		if (open.count == 0)
			break;
		free(step->node.counts);
	}
	free(step->node.counts);
	while (open.count > 0)
		free(open.items[--open.count].counts);
	free(open.items);
	return result;
}

static int subtree_task(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct grower *grower = context;
	struct open_node *root = &grower->subtrees[index].root;
	struct split_step step = {grower, open_scratch(grower, worker), .shared = false};
	struct vc_tree_builder builder = {
	        0}; /* not in the array, where threads would share lines */

	if (!step.scratch)
		return vc_fail_memory(err);
	const int result = grow_from(&builder, *root, &step, err);

	root->counts = NULL;
	grower->subtrees[index].builder = builder;
	report(grower, work_below(root->rows));
	return result;
}

static int count_root(void *context, size_t block, size_t worker, struct vc_err *err)
{
	const struct split_step *step = context;
	const struct vc_tree_sample *sample = step->grower->sample;

	(void)worker, (void)err;
	vc_move_counts(step->node.counts, NULL, sample, block, sample->rows, step->node.rows);
	return 0;
}

static int grow_top(struct vc_tree_builder *grown, struct grower *grower, struct vc_err *err)
{
	const struct vc_tree_sample *sample = grower->sample;
	struct split_step step = {grower, open_scratch(grower, 0), .shared = true,
	                          .node.rows = (uint32_t)sample->data->n};
	const bool counts = vc_repays_counting(sample, step.node.rows);

	if (!step.scratch || (counts && !VC_NEW(step.node.counts, sample->histogram_size)))
		return vc_fail_memory(err);
	if (counts &&
	    vc_parallel(grower->run, vc_count_blocks(sample), count_root, &step, err) < 0) {
		free(step.node.counts);
		return -1;
	}
	return grow_from(grown, step.node, &step, err);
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
	struct grower grower = {.sample = sample, .run = run, .depth = depth};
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
		free(subtree->root.counts);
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
