#include "learn/tree/params.h"
#include "base/sort.h"
#include <math.h>
#include <stdlib.h>

enum { EVERY_SIZE_TO = 32, USUAL_RUNGS = 128 };

/* A ladder may take LADDER_BYTES more than the usual one could with up to MANY_CLASSES. */
enum { LADDER_BYTES = 600000000, NODES_A_ROW = 12, MANY_CLASSES = 300 };

size_t vc_next_tree_size(size_t k)
{
	return k + (k < EVERY_SIZE_TO ? 1 : k / 4);
}

static size_t usual_sizes(double *sizes, size_t most)
{
	size_t count = 0;

	for (size_t k = 0; k < most && count + 1 < USUAL_RUNGS; k = vc_next_tree_size(k))
		sizes[count++] = (double)k;
	sizes[count++] = INFINITY;
	return count;
}

static size_t asked_sizes(double *sizes, const struct vc_numbers *asked, size_t most)
{
	size_t count = 0;

	for (size_t i = 0; i < asked->count; i++)
		sizes[i] = asked->items[i] < (double)most ? asked->items[i] : INFINITY;
	qsort(sizes, asked->count, sizeof *sizes, vc_compare_doubles);
	for (size_t i = 0; i < asked->count; i++)
		if (count == 0 || sizes[i] != sizes[count - 1])
			sizes[count++] = sizes[i];
	return count;
}

int vc_tree_ladder(struct vc_numbers *sizes, const struct vc_tree_params *params,
                   const struct vc_task *task, size_t most, struct vc_arena *arena,
                   struct vc_err *err)
{
	size_t count = task->like ? task->like->count : params->k.count;
	double *items;

	if (!VC_TAKE(arena, items, vc_max_size(count, USUAL_RUNGS)))
		return vc_fail_memory(err);
	if (task->like)
		for (size_t i = 0; i < count; i++)
			items[i] = task->like->items[i].setting;
	else
		count = count ? asked_sizes(items, &params->k, most) : usual_sizes(items, most);
	*sizes = (struct vc_numbers){items, count};
	return 0;
}

static double node_bytes(size_t classes)
{
	return (double)(sizeof(struct vc_node) + classes * sizeof(double));
}

int vc_check_ladder_size(struct vc_numbers sizes, size_t most, const struct vc_data *data,
                         struct vc_err *err)
{
	const size_t classes = vc_class_count(&data->target);
	const double usual =
	        NODES_A_ROW * (double)data->n * node_bytes(vc_min_size(classes, MANY_CLASSES));
	const double limit = fmin((double)vc_memory_limit(), LADDER_BYTES + usual);
	double nodes = 0;

	for (size_t i = 0; i < sizes.count; i++)
		nodes += 2 * fmin(sizes.items[i], (double)most) + 1;
	const double bytes = nodes * node_bytes(classes);

	if (bytes <= limit)
		return 0;
	if (classes > MANY_CLASSES)
		return vc_fail(err, VC_ELIMIT,
		               "%s: column '%.80s': with its %zu classes these trees would take "
		               "%.1f GB, and %.1f GB is the most; choose another label with -y, "
		               "merge rare classes, or ask for small trees with --cart -k 0..32",
		               vc_data_file(data, 0), data->target.name, classes, bytes / 1e9,
		               limit / 1e9);
	return vc_fail(err, VC_ELIMIT,
	               "%zu trees with %.0f nodes in all would take %.1f GB, and %.1f GB is the "
	               "most; ask for fewer sizes, as with -k 1..%.0f:x2",
	               sizes.count, nodes, bytes / 1e9, limit / 1e9,
	               fmin(sizes.items[sizes.count - 1], (double)most));
}

void vc_put_tree_limits(struct vc_fit *fit, const struct vc_tree_params *params)
{
	if (params->depth != VC_ANY_DEPTH)
		vc_put_number(&fit->params, "depth", (double)params->depth);
	if (params->min_leaf > 1)
		vc_put_number(&fit->params, "min_leaf", (double)params->min_leaf);
}
