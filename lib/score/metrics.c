#include "score/metrics.h"
#include "base/rng.h"
#include "base/sort.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

double vc_total_loss(const struct vc_predictions *predictions, const struct vc_data *data)
{
	size_t errors = 0;
	double squares = 0;

	if (predictions->labels) {
		for (size_t i = 0; i < data->n; i++)
			errors += predictions->labels[i] != data->labels[i];
		return (double)errors;
	}
	for (size_t i = 0; i < data->n; i++) {
		const double residual = predictions->values[i] - data->y[i];

		squares += residual * residual;
	}
	return squares;
}

double vc_log_loss(const struct vc_predictions *predictions, const uint32_t *labels)
{
	const size_t classes = predictions->classes;
	double sum = 0;

	for (size_t i = 0; i < predictions->n; i++)
		sum -= log(
		        fmax(labels[i] < classes ? predictions->scores[i * classes + labels[i]] : 0,
		             1e-15));
	return sum;
}

/* Rows of one score. A tree has few scores, so gathering rows first leaves little to sort. Two
 * groups may still have the same score. */
struct score_groups {
	double *scores;
	struct score_tally {
		uint32_t rows, positives;
	} * tallies;
	size_t count, positives;
};

static void gather(struct score_groups *groups, const struct vc_predictions *predictions,
                   const uint32_t *labels, uint32_t positive)
{
	enum { RECENT_BITS = 12 };
	uint32_t recent[1 << RECENT_BITS] = {0};
	size_t count = 0, positives = 0;

	for (size_t i = 0; i < predictions->n; i++) {
		const double score = predictions->scores[i * predictions->classes + positive];
		const bool hit = labels[i] == positive;
		uint64_t bits;

		memcpy(&bits, &score, sizeof bits);
		uint32_t *group = &recent[vc_mix(bits) >> (64 - RECENT_BITS)];

		if (count == 0 || groups->scores[*group] != score) {
			*group = (uint32_t)count;
			groups->scores[count] = score;
			groups->tallies[count++] = (struct score_tally){0};
		}
		groups->tallies[*group].rows++;
		groups->tallies[*group].positives += hit;
		positives += hit;
	}
	groups->count = count;
	groups->positives = positives;
}

/* Walk down from the best score. Within a tie the gain curve is a straight line. */
static void trace(struct vc_ranking *out, const struct score_groups *groups, const uint32_t *order,
                  size_t n)
{
	const double all = (double)groups->positives;
	double rows = 0, positives = 0, wins = 0;
	size_t point = 0;

	for (size_t g = groups->count; g > 0;) {
		const double score = groups->scores[order[g - 1]];
		double tied = 0, hits = 0;

		do {
			tied += groups->tallies[order[--g]].rows;
			hits += groups->tallies[order[g]].positives;
		} while (g > 0 && groups->scores[order[g - 1]] == score);
		wins += (tied - hits) * (positives + hits / 2);
		for (; point < VC_GAIN_POINTS; point++) {
			const double depth = (double)n * (double)(point + 1) / (VC_GAIN_POINTS + 1);

			if (depth > rows + tied)
				break;
			out->gain[point] = (positives + hits * (depth - rows) / tied) / all;
		}
		rows += tied;
		positives += hits;
	}
	out->share = all / (double)n;
	out->auc = wins / (all * ((double)n - all));
}

static bool open_groups(struct score_groups *groups, size_t most)
{
	*groups = (struct score_groups){.scores = vc_alloc(most, sizeof *groups->scores),
	                                .tallies = vc_alloc(most, sizeof *groups->tallies)};
	return groups->scores && groups->tallies;
}

/* Rank the n rows of `groups`, and free them. */
static int rank_groups(struct vc_ranking *out, struct score_groups *groups, size_t n,
                       struct vc_err *err)
{
	uint32_t *order = NULL;
	int result = groups->scores && groups->tallies ? 0 : vc_fail_memory(err);

	*out = (struct vc_ranking){.auc = NAN};
	if (result == 0 && groups->positives > 0 && groups->positives < n) {
		result = VC_NEW(order, groups->count)
		                 ? vc_sort_order(order, groups->scores, groups->count, err)
		                 : vc_fail_memory(err);
		if (result == 0)
			trace(out, groups, order, n);
	}
	free(order);
	free(groups->scores);
	free(groups->tallies);
	return result;
}

int vc_rank_quality(struct vc_ranking *out, const struct vc_predictions *predictions,
                    const uint32_t *labels, uint32_t positive, struct vc_err *err)
{
	struct score_groups groups;

	if (open_groups(&groups, predictions->n))
		gather(&groups, predictions, labels, positive);
	return rank_groups(out, &groups, predictions->n, err);
}

int vc_rank_leaves(struct vc_ranking *out, const struct vc_tree *tree, uint32_t positive,
                   struct vc_err *err)
{
	struct score_groups groups;
	const bool opened = open_groups(&groups, tree->count);
	size_t n = 0;

	for (uint32_t i = 0; opened && i < tree->count; i++) {
		const struct vc_node *leaf = &tree->nodes[i];
		double shares[2];

		if (leaf->left || !leaf->rows)
			continue;
		const uint32_t errors = (uint32_t)leaf->loss;
		const uint32_t hits = leaf->label == positive ? leaf->rows - errors : errors;

		vc_leaf_shares(shares, tree, i, 2);
		groups.scores[groups.count] = shares[positive];
		groups.tallies[groups.count++] = (struct score_tally){leaf->rows, hits};
		groups.positives += hits;
		n += leaf->rows;
	}
	return rank_groups(out, &groups, n, err);
}

double vc_gain_robustness(const struct vc_ranking *test, const double trained[VC_GAIN_POINTS])
{
	double apart = 0, possible = 0;

	if (isnan(test->auc))
		return NAN;
	for (size_t point = 0; point < VC_GAIN_POINTS; point++) {
		const double depth = (double)(point + 1) / (VC_GAIN_POINTS + 1);

		apart += fabs(test->gain[point] - trained[point]);
		possible += fmin(1, depth / test->share) - depth;
	}
	return fmax(0, 1 - apart / possible);
}
