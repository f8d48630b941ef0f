/* Large nodes share their columns out among the threads; below them, whole subtrees are shared. */
#include "learn/tree/cart/grow.h"
#include "base/sort.h"
#include "learn/tree/cart/split.h"
#include "learn/tree/finish.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SUBTREES = 32, SMALL_NODE = 2048 };

struct subtree {
	uint32_t root, rows;
	struct vc_grown tree;
};

struct grower {
	struct vc_tree_sample *sample;
	const struct vc_run *run;
	size_t depth;
	struct vc_bench *benches; /* for each worker */
	struct vc_split *splits;  /* for each column of a large node */
	const struct vc_grown *top;
	struct subtree *subtrees;
	size_t subtree_count, subtree_capacity;
};

/* One node on its way to being split. */
struct step {
	struct grower *grower;
	struct vc_bench *bench;
	bool shared; /* its columns are spread over the threads */
	struct vc_patch patch;
	struct vc_split split;
};

static struct vc_bench *open_bench(struct grower *grower, size_t worker, struct vc_err *err)
{
	const struct vc_tree_sample *sample = grower->sample;
	const size_t width = vc_max_size(1, vc_class_count(&sample->data->target));
	struct vc_bench *bench = &grower->benches[worker];
	size_t levels = 0;

	if (!bench->runs) {
		for (size_t j = 0; j < sample->data->d; j++)
			levels = vc_max_size(levels, sample->ranked[j].count);
		VC_TAKE(&bench->arena, bench->runs, width);
		VC_TAKE(&bench->arena, bench->left, 2 * width);
		VC_TAKE(&bench->arena, bench->tally, (VC_NARROW_MAX + 1) * width);
		VC_TAKE(&bench->arena, bench->slots, levels + 1);
		VC_TAKE(&bench->arena, bench->goes_left, sample->data->n);
		VC_TAKE(&bench->arena, bench->spare_cells, sample->data->n);
		VC_TAKE(&bench->arena, bench->spare_rows, sample->data->n);
		if (sample->y)
			VC_TAKE(&bench->arena, bench->tally_y, VC_NARROW_MAX + 1);
	}
	if (!bench->arena.failed)
		return bench;
	(void)vc_fail_memory(err);
	return NULL;
}

/* Each fills the patch and the node's loss, and says whether the targets differ. */
static bool survey_classes(struct vc_patch *patch, struct vc_node *node,
                           const struct vc_tree_sample *sample)
{
	const uint32_t *rows = sample->rows + patch->first;
	double heaviest = 0;

	for (uint32_t start = 0; start < patch->count;) {
		const uint32_t label = sample->labels[rows[start]];
		const double weight = sample->weights[label];
		uint32_t last = start, end = (uint32_t)patch->count;

		while (last + 1 < end) {
			const uint32_t middle = last + (end - last) / 2;

			*(sample->labels[rows[middle]] == label ? &last : &end) = middle;
		}
		const double total = (end - start) * weight;

		patch->runs[patch->width++] = (struct vc_class_run){label, end, weight, total};
		patch->weight += total;
		node->loss += fmin(total, heaviest);
		heaviest = fmax(total, heaviest);
		start = end;
	}
	return patch->width > 1;
}

static bool survey_values(struct vc_patch *patch, struct vc_node *node,
                          const struct vc_tree_sample *sample)
{
	const uint32_t *rows = sample->rows + patch->first;
	const double least = sample->y[rows[0]];
	double sum = 0, rest = 0;

	for (size_t i = 0; i < patch->count; i++)
		sum += sample->y[rows[i]] - least;
	patch->weight = (double)patch->count;
	node->value = patch->mean = least + sum / patch->weight;
	for (size_t i = 0; i < patch->count; i++) {
		const double residual = sample->y[rows[i]] - patch->mean;

		rest += residual;
		node->loss += residual * residual;
	}
	patch->runs[patch->width++] = (struct vc_class_run){0, (uint32_t)patch->count, 1, rest};
	return least != sample->y[rows[patch->count - 1]];
}

static int try_column(struct vc_split *best, const struct step *step, size_t j,
                      struct vc_bench *bench, struct vc_err *err)
{
	const struct vc_tree_sample *sample = step->grower->sample;

	if (!sample->sorted[j])
		return vc_split_binned(best, sample, &step->patch, (uint32_t)j, bench, err);
	vc_split_sorted(best, sample, &step->patch, (uint32_t)j, bench);
	return 0;
}

static int column_task(void *context, size_t j, size_t worker, struct vc_err *err)
{
	const struct step *step = context;
	struct vc_bench *bench = open_bench(step->grower, worker, err);

	step->grower->splits[j].gain = -1;
	return bench ? try_column(&step->grower->splits[j], step, j, bench, err) : -1;
}

/* Ties go to the leftmost column. */
static int choose_split(struct step *step, struct vc_err *err)
{
	const struct grower *grower = step->grower;
	const size_t d = grower->sample->data->d;

	step->split.gain = -1;
	if (step->shared && vc_parallel(grower->run, d, column_task, step, err))
		return -1;
	for (size_t j = 0; j < d; j++)
		if (!step->shared) {
			if (try_column(&step->split, step, j, step->bench, err))
				return -1;
		} else if (grower->splits[j].gain > step->split.gain) {
			step->split = grower->splits[j];
		}
	return 0;
}

/* The smaller side is listed, so that levels which the node never saw follow most of its rows. */
static int set_subset(struct vc_node *node, struct vc_grown *tree, struct step *step,
                      struct vc_err *err)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_ranked_column *ranked = &sample->ranked[node->input];
	const uint32_t *rows = sample->rows + step->patch.first;
	struct vc_bench *bench = step->bench;
	struct vc_split again = {.gain = -1};
	size_t marked = 0;

	if (try_column(&again, step, node->input, bench, err))
		return -1;
	if (!VC_RESERVE(tree->levels, tree->level_capacity, tree->level_count + bench->bin_count))
		return vc_fail_memory(err);
	for (size_t b = 0; b < bench->bin_count; b++)
		marked += bench->bins[b].left ? bench->bins[b].rows : 0;
	const bool swap = 2 * marked > step->patch.count;

	step->split.left_rows = (uint32_t)(swap ? step->patch.count - marked : marked);
	node->first_level = (uint32_t)tree->level_count;
	for (const struct vc_bin *bin = bench->bins; bin < bench->bins + bench->bin_count; bin++) {
		bench->slots[bin->rank] = bin->left != swap;
		if (bin->rank == ranked->count)
			node->missing_left = bin->left != swap;
		else if (bin->left != swap)
			tree->levels[tree->level_count + node->level_count++] = bin->rank;
	}
	qsort(tree->levels + tree->level_count, node->level_count, sizeof *tree->levels,
	      vc_compare_u32);
	tree->level_count += node->level_count;
	for (size_t i = 0; i < step->patch.count; i++)
		bench->goes_left[rows[i]] = bench->slots[vc_rank_at(ranked, rows[i])];
	for (size_t b = 0; b < bench->bin_count; b++)
		bench->slots[bench->bins[b].rank] = 0;
	return 0;
}

static void set_sorted_cut(struct vc_node *node, const struct step *step)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_column *column = &sample->data->x[node->input];
	const struct vc_sorted_cell *cells = sample->sorted[node->input] + step->patch.first;
	const struct vc_split *split = &step->split;
	const size_t count = step->patch.count, last = split->last_left;
	const size_t right_end = count - (split->left_rows - last - 1);
	bool *goes_left = step->bench->goes_left;

	for (size_t i = 0; i < count; i++)
		goes_left[cells[i].row] = i <= last || i >= right_end;
	if (split->first_right != VC_MISSING)
		node->cut = vc_cut_between(column, column->values[sample->origin[cells[last].row]],
		                           column->values[sample->origin[cells[last + 1].row]]);
	else
		node->cut = sample->largest[node->input];
}

static void set_binned_cut(struct vc_node *node, const struct step *step)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_ranked_column *ranked = &sample->ranked[node->input];
	const struct vc_split split = step->split;
	const uint32_t *rows = sample->rows + step->patch.first;
	const uint32_t also = split.missing_left ? ranked->count : 0;
	const uint8_t *ranks = ranked->narrow;
	bool *goes_left = step->bench->goes_left;

	for (size_t i = 0; i < step->patch.count; i++)
		goes_left[rows[i]] = (ranks[rows[i]] <= split.last_left) | (ranks[rows[i]] == also);
	if (split.first_right != VC_MISSING)
		node->cut = vc_cut_between(&sample->data->x[node->input],
		                           ranked->values[split.last_left],
		                           ranked->values[split.first_right]);
	else
		node->cut = ranked->values[ranked->count - 1];
}

/* Set the node's test, and `goes_left` for its rows. */
static int set_test(struct vc_node *node, struct vc_grown *tree, struct step *step,
                    struct vc_err *err)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_split *split = &step->split;
	const struct vc_column *column = &sample->data->x[split->column];

	node->input = split->column;
	if (!vc_is_ordered(column))
		return set_subset(node, tree, step, err);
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
static void divide_list(const struct step *step, size_t j, struct vc_bench *bench)
{
	const struct vc_tree_sample *sample = step->grower->sample;
	const struct vc_patch *patch = &step->patch;

	if (j == sample->data->d)
		divide_rows(sample->rows + patch->first, patch->count, step->bench->goes_left,
		            bench->spare_rows);
	else if (sample->sorted[j] && (j != step->split.column || step->split.missing_left))
		divide_cells(sample->sorted[j] + patch->first, patch->count, step->bench->goes_left,
		             bench->spare_cells);
}

static int divide_task(void *context, size_t j, size_t worker, struct vc_err *err)
{
	const struct step *step = context;
	struct vc_bench *bench = open_bench(step->grower, worker, err);

	if (!bench)
		return -1;
	divide_list(step, j, bench);
	return 0;
}

/* Describe node `at`, and if it can be split, add its two children. */
static int grow_node(struct vc_grown *tree, size_t at, struct step *step, struct vc_err *err)
{
	const struct grower *grower = step->grower;
	const struct vc_tree_sample *sample = grower->sample;

	if (!VC_RESERVE(tree->nodes, tree->capacity, tree->count + 2))
		return vc_fail_memory(err);
	struct vc_node *node = &tree->nodes[at].node;
	const uint32_t first = tree->nodes[at].first, depth = tree->nodes[at].depth;

	step->patch = (struct vc_patch){first, node->rows, .runs = step->bench->runs};
	const bool mixed = sample->y ? survey_values(&step->patch, node, sample)
	                             : survey_classes(&step->patch, node, sample);

	if (!mixed || depth >= grower->depth || node->rows / 2 < sample->min_leaf)
		return 0;
	if (choose_split(step, err))
		return -1;
	if (step->split.gain < 0)
		return 0;
	if (set_test(node, tree, step, err))
		return -1;
	const uint32_t left_rows = step->split.left_rows;

	node->left = (uint32_t)tree->count++;
	node->right = (uint32_t)tree->count++;
	tree->nodes[node->left] = (struct vc_grown_node){{.rows = left_rows}, first, depth + 1};
	tree->nodes[node->right] = (struct vc_grown_node){
	        {.rows = node->rows - left_rows}, first + left_rows, depth + 1};
	if (step->shared)
		return vc_parallel(grower->run, sample->data->d + 1, divide_task, step, err);
	for (size_t j = 0; j <= sample->data->d; j++)
		divide_list(step, j, step->bench);
	return 0;
}

static int plant(struct vc_grown *tree, struct vc_grown_node root, struct vc_err *err)
{
	if (!VC_RESERVE(tree->nodes, tree->capacity, 1))
		return vc_fail_memory(err);
	tree->nodes[tree->count++] = root;
	return 0;
}

static int subtree_task(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct grower *grower = context;
	struct subtree *subtree = &grower->subtrees[index];
	struct step step = {grower, open_bench(grower, worker, err), .shared = false};
	struct vc_grown tree = {0};
	int result = step.bench ? plant(&tree, grower->top->nodes[subtree->root], err) : -1;

	for (size_t at = 0; result == 0 && at < tree.count; at++)
		result = grow_node(&tree, at, &step, err);
	subtree->tree = tree;
	vc_progress(grower->run, "growing the tree", -1);
	return result;
}

static int grow_top(struct vc_grown *tree, struct grower *grower, struct vc_err *err)
{
	const size_t n = grower->sample->data->n, small = vc_max_size(n / SUBTREES, SMALL_NODE);
	struct step step = {grower, open_bench(grower, 0, err), .shared = true};

	if (!step.bench || plant(tree, (struct vc_grown_node){.node.rows = (uint32_t)n}, err))
		return -1;
	for (uint32_t at = 0; at < tree->count; at++) {
		const uint32_t rows = tree->nodes[at].node.rows;

		if (rows > small) {
			if (grow_node(tree, at, &step, err))
				return -1;
			vc_progress(grower->run, "growing the tree", -1);
		} else if (VC_RESERVE(grower->subtrees, grower->subtree_capacity,
		                      grower->subtree_count + 1)) {
			grower->subtrees[grower->subtree_count++] =
			        (struct subtree){.root = at, .rows = rows};
		} else {
			return vc_fail_memory(err);
		}
	}
	return 0;
}

static int graft(struct vc_grown *tree, const struct subtree *subtree, struct vc_err *err)
{
	const struct vc_grown *part = &subtree->tree;
	const uint32_t offset = (uint32_t)tree->count - 1;

	if (!VC_RESERVE(tree->nodes, tree->capacity, tree->count + part->count) ||
	    !VC_RESERVE(tree->levels, tree->level_capacity, tree->level_count + part->level_count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < part->count; i++) {
		struct vc_grown_node *moved = &tree->nodes[i ? tree->count++ : subtree->root];

		*moved = part->nodes[i];
		if (moved->node.left) {
			moved->node.left += offset;
			moved->node.right += offset;
			moved->node.first_level += (uint32_t)tree->level_count;
		}
	}
	for (size_t i = 0; i < part->level_count; i++)
		tree->levels[tree->level_count++] = part->levels[i];
	return 0;
}

static int largest_first(const void *a, const void *b)
{
	const struct subtree *x = a, *y = b;

	return x->rows != y->rows ? vc_compare_u32(&y->rows, &x->rows)
	                          : vc_compare_u32(&x->root, &y->root);
}

int vc_grow_tree(struct vc_grown *tree, struct vc_tree_sample *sample, size_t depth,
                 const struct vc_run *run, struct vc_err *err)
{
	struct grower grower = {sample, run, depth, .top = tree};
	int result =
	        VC_NEW(grower.benches, vc_workers(run)) && VC_NEW(grower.splits, sample->data->d)
	                ? grow_top(tree, &grower, err)
	                : vc_fail_memory(err);

	if (result == 0 && grower.subtree_count > 0) {
		qsort(grower.subtrees, grower.subtree_count, sizeof *grower.subtrees,
		      largest_first);
		result = vc_parallel(run, grower.subtree_count, subtree_task, &grower, err);
	}
	vc_tree_sample_drop_columns(sample);
	for (size_t i = 0; i < grower.subtree_count; i++) {
		if (result == 0)
			result = graft(tree, &grower.subtrees[i], err);
		vc_grown_free(&grower.subtrees[i].tree);
	}
	for (size_t i = 0; grower.benches && i < vc_workers(run); i++) {
		free(grower.benches[i].bins);
		free(grower.benches[i].sums);
		vc_arena_free(&grower.benches[i].arena);
	}
	free(grower.benches);
	free(grower.splits);
	free(grower.subtrees);
	return result;
}

void vc_grown_free(struct vc_grown *tree)
{
	free(tree->nodes);
	free(tree->levels);
	*tree = (struct vc_grown){0};
}
