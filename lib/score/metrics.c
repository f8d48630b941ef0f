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

	/* Sixteen such probabilities multiply without underflow, and share one logarithm. */
	for (size_t i = 0; i < predictions->n;) {
		double product = 1;

		for (const size_t end = vc_min_size(i + 16, predictions->n); i < end; i++) {
			const double p = labels[i] < classes
			                         ? predictions->scores[i * classes + labels[i]]
			                         : 0;

			product *= p > 1e-15 ? p : 1e-15;
		}
		sum -= log(product);
	}
	return sum;
}

double vc_cover_share(const struct vc_model *model, const struct vc_predictions *predictions,
                      const uint32_t *labels, const double *y)
{
	const double radius = model->cover.radius;
	size_t covered = 0;

	for (size_t i = 0; i < predictions->n; i++)
		covered += y ? predictions->values[i] - radius <= y[i] &&
		                           y[i] <= predictions->values[i] + radius
		             : labels[i] < predictions->classes &&
		                           vc_cover_holds(model, predictions, i, labels[i]);
	return (double)covered / (double)predictions->n;
}

double vc_cover_width(const struct vc_model *model, const struct vc_predictions *predictions)
{
	size_t members = 0;

	if (!predictions->classes)
		return 2 * model->cover.radius;
	for (size_t i = 0; i < predictions->n; i++)
		for (uint32_t c = 0; c < predictions->classes; c++)
			members += vc_cover_holds(model, predictions, i, c);
	return (double)members / (double)predictions->n;
}

/* Rows of one score. A tree has few scores, so gathering rows first leaves little to sort. Two
 * groups may still have the same score. */
struct score_groups {
	double *scores;
	struct score_tally {
		uint32_t rows, positives;
	} * tallies;
	size_t count;
};

static void gather(struct score_groups *groups, const struct vc_predictions *predictions,
                   const uint32_t *labels, uint32_t positive)
{
	enum { RECENT_BITS = 12 };
	uint32_t recent[1 << RECENT_BITS] = {0};
	size_t count = 0;

	for (size_t i = 0; i < predictions->n; i++) {
		const double score = predictions->scores[i * predictions->classes + positive];
		const bool hit = labels && labels[i] == positive;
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
	}
	groups->count = count;
}

static bool open_groups(struct score_groups *groups, size_t most)
{
	*groups = (struct score_groups){.scores = vc_alloc(most, sizeof *groups->scores),
	                                .tallies = vc_alloc(most, sizeof *groups->tallies)};
	return groups->scores && groups->tallies;
}

/* Frees the groups. */
static int sort_groups(struct vc_score_steps *steps, struct score_groups *groups,
                       struct vc_err *err)
{
	uint32_t *order = NULL;
	int result = groups->scores && groups->tallies && VC_NEW(order, groups->count) &&
	                             VC_NEW(steps->items, groups->count + 1)
	                     ? vc_sort_order(order, groups->scores, groups->count, err)
	                     : vc_fail_memory(err);

	if (result == 0) {
		struct vc_score_step step = steps->items[0] =
		        (struct vc_score_step){.score = INFINITY};

		for (size_t g = groups->count; g-- > 0;) {
			steps->count += groups->scores[order[g]] != step.score;
			step.score = groups->scores[order[g]];
			step.rows += groups->tallies[order[g]].rows;
			step.positives += groups->tallies[order[g]].positives;
			steps->items[steps->count] = step;
		}
	}
	free(order);
	free(groups->scores);
	free(groups->tallies);
	return result;
}

int vc_score_steps_make(struct vc_score_steps *steps, const struct vc_predictions *predictions,
                        const uint32_t *labels, uint32_t positive, struct vc_err *err)
{
	struct score_groups groups;

	if (open_groups(&groups, predictions->n))
		gather(&groups, predictions, labels, positive);
	return sort_groups(steps, &groups, err);
}

/* Walk down from the best score. Within a tie the gain curve is a straight line. */
static struct vc_ranking trace(const struct vc_score_steps *steps)
{
	const double n = steps->items[steps->count].rows,
	             all = steps->items[steps->count].positives;
	struct vc_ranking ranking = {.auc = NAN};
	double wins = 0;

	if (all == 0 || all == n)
		return ranking;
	for (size_t s = 1, point = 0; s <= steps->count; s++) {
		const struct vc_score_step above = steps->items[s - 1];
		const double tied = steps->items[s].rows - above.rows;
		const double hits = steps->items[s].positives - above.positives;

		wins += (tied - hits) * (above.positives + hits / 2);
		for (; point < VC_GAIN_POINTS; point++) {
			const double depth = n * (double)(point + 1) / (VC_GAIN_POINTS + 1);

			if (depth > above.rows + tied)
				break;
			ranking.gain[point] =
			        (above.positives + hits * (depth - above.rows) / tied) / all;
		}
	}
	ranking.share = all / n;
	ranking.auc = wins / (all * (n - all));
	return ranking;
}

static int rank_groups(struct vc_ranking *out, struct score_groups *groups, struct vc_err *err)
{
	struct vc_score_steps steps = {0};
	const int result = sort_groups(&steps, groups, err);

	*out = result == 0 ? trace(&steps) : (struct vc_ranking){.auc = NAN};
	free(steps.items);
	return result;
}

int vc_rank_quality(struct vc_ranking *out, const struct vc_predictions *predictions,
                    const uint32_t *labels, uint32_t positive, struct vc_err *err)
{
	struct score_groups groups;

	if (open_groups(&groups, predictions->n))
		gather(&groups, predictions, labels, positive);
	return rank_groups(out, &groups, err);
}

int vc_rank_leaves(struct vc_ranking *out, const struct vc_tree *tree, uint32_t positive,
                   struct vc_err *err)
{
	struct score_groups groups;
	const bool opened = open_groups(&groups, tree->count);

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
	}
	return rank_groups(out, &groups, err);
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
