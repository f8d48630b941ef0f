#include "numeric/postings.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

double vc_sparse_compare(bool distance, const struct vc_rows *a, size_t i, const struct vc_rows *b,
                         size_t j)
{
	size_t p = a->starts ? a->starts[i] : 0, q = b->starts ? b->starts[j] : 0;
	const size_t p_end = a->starts ? a->starts[i + 1] : 0;
	const size_t q_end = b->starts ? b->starts[j + 1] : 0;
	double sum = 0;

	while (p < p_end || q < q_end) {
		const bool in_a = q == q_end || (p < p_end && a->keys[p] <= b->keys[q]);
		const bool in_b = p == p_end || (q < q_end && b->keys[q] <= a->keys[p]);
		const double u = in_a ? a->values[p++] : 0, v = in_b ? b->values[q++] : 0;

		sum += distance ? (u - v) * (u - v) : u * v;
	}
	return sum;
}

static double squared_length(const struct vc_rows *rows, size_t i)
{
	double sum = 0;

	for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
		sum += rows->values[p] * rows->values[p];
	return sum;
}

/* The list of `key`, or the free slot where it belongs. */
static struct vc_posting_list *find_list(const struct vc_postings *index, uint32_t key)
{
	const uint64_t mask = UINT64_MAX >> index->shift;
	uint64_t slot = (key * 0x9e3779b97f4a7c15U) >> index->shift;

	while (index->lists[slot].count && index->lists[slot].key != key)
		slot = (slot + 1) & mask;
	return &index->lists[slot];
}

static void fill_lists(struct vc_postings *index, size_t slots)
{
	const struct vc_rows *rare = &index->points->rare;

	memset(index->lists, 0, slots * sizeof *index->lists);
	for (size_t r = 0; r < index->count; r++) {
		const size_t i = index->which[r];

		for (size_t p = rare->starts[i]; p < rare->starts[i + 1]; p++) {
			struct vc_posting_list *list = find_list(index, rare->keys[p]);

			list->key = rare->keys[p];
			list->count++;
		}
	}
	/* Each list starts at its end, and is filled backwards. */
	for (size_t slot = 0, end = 0; slot < slots; slot++)
		index->lists[slot].start = end += index->lists[slot].count;
	for (size_t r = index->count; r-- > 0;) {
		const size_t i = index->which[r];

		for (size_t p = rare->starts[i]; p < rare->starts[i + 1]; p++)
			index->entries[--find_list(index, rare->keys[p])->start] =
			        (struct vc_posting){r, rare->values[p]};
	}
}

int vc_postings_build(struct vc_postings *index, const struct vc_kernel_points *points,
                      const uint32_t *which, size_t count, struct vc_err *err)
{
	const struct vc_rows *rare = &points->rare;
	size_t cells = 0, slots = 2;

	for (size_t r = 0; r < count; r++)
		cells += rare->starts[which[r] + 1] - rare->starts[which[r]];
	for (index->shift = 63; slots < 3 * vc_min_size(cells, rare->sparse); slots *= 2)
		index->shift--;
	if (!VC_RESERVE(index->lists, index->list_capacity, slots) ||
	    !VC_RESERVE(index->entries, index->entry_capacity, cells + 1) ||
	    !VC_RESERVE(index->norms, index->norm_capacity, count))
		return vc_fail_memory(err);
	index->points = points;
	index->which = which;
	index->count = count;
	index->largest_norm = 0;
	for (size_t r = 0; r < count; r++) {
		index->norms[r] = squared_length(rare, which[r]);
		index->largest_norm = fmax(index->largest_norm, index->norms[r]);
	}
	fill_lists(index, slots);
	return 0;
}

/* Long rows are merged instead, unless their kernel value is 0 whatever has cancelled. */
static void mend_distances(double *out, size_t stride, const struct vc_postings *index,
                           const struct vc_rows *rare, size_t i, double norm)
{
	const double gamma = index->points->kernel.gamma;

	for (size_t r = 0; r < index->count; r++) {
		const double size = gamma * (norm + index->norms[r]);

		if (size > 2 * VC_NORM_LIMIT && !(gamma * out[r * stride] > 750 + 1e-6 * size))
			out[r * stride] = vc_sparse_compare(true, &index->points->rare,
			                                    index->which[r], rare, i);
	}
}

void vc_postings_compare(double *out, size_t stride, const struct vc_postings *index,
                         const struct vc_rows *rare, size_t i)
{
	const struct vc_kernel *kernel = &index->points->kernel;
	const bool distance = kernel->kind == VC_KERNEL_RBF;
	const double norm = distance ? squared_length(rare, i) : 0;

	for (size_t r = 0; r < index->count; r++)
		out[r * stride] = distance ? norm + index->norms[r] : 0;
	for (size_t p = rare->starts[i]; p < rare->starts[i + 1]; p++) {
		const struct vc_posting_list *list = find_list(index, rare->keys[p]);
		const struct vc_posting *entries = index->entries + list->start;
		const double value = distance ? -2 * rare->values[p] : rare->values[p];

		for (size_t e = 0; e < list->count; e++)
			out[entries[e].item * stride] += value * entries[e].value;
	}
	if (distance && kernel->gamma * (norm + index->largest_norm) > 2 * VC_NORM_LIMIT)
		mend_distances(out, stride, index, rare, i, norm);
}

void vc_postings_free(struct vc_postings *index)
{
	free(index->lists);
	free(index->entries);
	free(index->norms);
	*index = (struct vc_postings){0};
}
