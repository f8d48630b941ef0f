/* Cuts, covers and the sign of overlap, on populations whose truth is known exactly. */
#include "base/rng.h"
#include "base/sort.h"
#include "check.h"
#include "model/training.h"
#include "score/decide/thresholds.h"
#include "score/overlap.h"
#include <string.h>

enum { CELLS = 400, MODELS = 8, MOST_ROWS = 1500 };

/* A row is one of `cells` equally likely cells, and a label. A model gives each cell a score. */
struct population {
	size_t cells;
	double positive[CELLS]; /* the chance of the positive label */
	double scores[MODELS][CELLS];
};

struct drawn_rows {
	size_t n;
	uint32_t cells[MOST_ROWS], labels[MOST_ROWS];
};

static void make_population(struct population *truth, size_t cells, double rarity,
                            struct vc_rng *rng)
{
	truth->cells = cells;
	for (size_t c = 0; c < cells; c++) {
		const double odds = 2 * vc_rng_normal(rng) - rarity;

		truth->positive[c] = 1 / (1 + exp(-odds));
		for (size_t m = 0; m < MODELS; m++)
			truth->scores[m][c] = odds + vc_rng_normal(rng);
	}
}

static void draw(struct drawn_rows *rows, size_t n, const struct population *truth,
                 struct vc_rng *rng)
{
	rows->n = n;
	for (size_t i = 0; i < n; i++) {
		rows->cells[i] = (uint32_t)vc_rng_below(rng, truth->cells);
		rows->labels[i] = vc_rng_uniform(rng) < truth->positive[rows->cells[i]];
	}
}

static struct vc_score_steps steps_of(const struct drawn_rows *rows, const double *scores)
{
	static double both[2 * MOST_ROWS];
	const struct vc_predictions predictions = {.n = rows->n, .classes = 2, .scores = both};
	struct vc_score_steps steps = {0};
	struct vc_err err;

	for (size_t i = 0; i < rows->n; i++)
		both[2 * i + 1] = scores[rows->cells[i]];
	REQUIRE(vc_score_steps_make(&steps, &predictions, rows->labels, 1, &err) == 0);
	return steps;
}

/* `others` is NULL for a table without held rows. */
static struct vc_thresholds thresholds_of(const struct drawn_rows *held,
                                          const struct drawn_rows *others, const double *scores)
{
	const struct vc_score_steps counted = steps_of(held, scores),
	                            grid = steps_of(others ? others : held, scores);
	struct vc_thresholds list = {0};
	struct vc_err err;

	REQUIRE(vc_thresholds_make(&list, &grid, others ? VC_THRESHOLDS_MAX : SIZE_MAX, false,
	                           &err) == 0);
	vc_thresholds_count(&list, &counted);
	free(counted.items);
	free(grid.items);
	return list;
}

struct true_rates {
	double recall, precision, alarms;
};

static struct true_rates rates_at(const struct population *truth, const double *scores, double at)
{
	double positives = 0, flagged = 0, caught = 0;

	for (size_t c = 0; c < truth->cells; c++) {
		positives += truth->positive[c];
		flagged += scores[c] >= at;
		caught += scores[c] >= at ? truth->positive[c] : 0;
	}
	return (struct true_rates){caught / positives, caught / flagged,
	                           (flagged - caught) / ((double)truth->cells - positives)};
}

/* Adds to *claims. */
static bool cut_is_false(size_t *claims, const struct population *truth, const double *scores,
                         const struct vc_thresholds *list, struct vc_goal goal,
                         struct vc_allowance allowance)
{
	struct vc_cut_choice choice;
	struct vc_err err;

	if (list->positives == 0 || vc_choose_cut(&choice, list, goal, allowance, &err) < 0)
		return false;
	const struct true_rates rates = rates_at(truth, scores, choice.threshold.at);

	if (!goal.on_average && goal.aim <= VC_AIM_ALARMS)
		CHECK(goal.aim == VC_AIM_RECALL      ? choice.recall_floor >= goal.value
		      : goal.aim == VC_AIM_PRECISION ? choice.precision_floor >= goal.value
		                                     : choice.alarm_ceiling <= goal.value);
	(*claims)++;
	return rates.recall < choice.recall_floor || rates.precision < choice.precision_floor ||
	       rates.alarms > choice.alarm_ceiling + 1e-12;
}

/* The distance of a row is its cell's score. */
static double true_coverage(const struct population *truth, const double *scores,
                            const struct drawn_rows *rows, size_t rank)
{
	double distances[MOST_ROWS];
	size_t covered = 0;

	for (size_t i = 0; i < rows->n; i++)
		distances[i] = scores[rows->cells[i]];
	qsort(distances, rows->n, sizeof *distances, vc_compare_doubles);
	for (size_t c = 0; c < truth->cells; c++)
		covered += scores[c] <= distances[rank - 1];
	return (double)covered / (double)truth->cells;
}

/* The user tries every model with every goal on the same held rows, and wins if any claim is false.
 */
static double share_that_a_user_wins(double refund)
{
	static const struct vc_goal goals[] = {
	        {0.5, VC_AIM_RECALL, false},    {0.7, VC_AIM_RECALL, true},
	        {0.1, VC_AIM_PRECISION, false}, {0.3, VC_AIM_PRECISION, true},
	        {0.1, VC_AIM_ALARMS, false},    {0.25, VC_AIM_ALARMS, false},
	        {0.05, VC_AIM_TOP, false},      {10, VC_AIM_COST, false},
	};
	enum { SAMPLES = 60 };
	const struct vc_allowance allowance = {.log_delta = log(0.2 / MODELS) + refund,
	                                       .two_class = true};
	struct vc_rng rng = vc_rng_seed(1, "decision");
	static struct population truth;
	static struct drawn_rows held, others;
	size_t wins = 0, claims = 0;

	for (size_t sample = 0; sample < SAMPLES; sample++) {
		bool won = false;

		make_population(&truth, sample % 2 ? 12 : CELLS, sample % 3 ? 4.5 : 1, &rng);
		draw(&held, MOST_ROWS, &truth, &rng);
		draw(&others, 600, &truth, &rng);
		for (size_t m = 0; m < MODELS; m++) {
			const struct vc_thresholds list =
			        thresholds_of(&held, &others, truth.scores[m]);
			const struct vc_goal cover = {0.9, VC_AIM_COVERAGE, m % 2};
			struct vc_cover_choice choice;
			struct vc_err err;

			CHECK(list.count <= VC_THRESHOLDS_MAX);
			for (size_t g = 0; g < VC_COUNT(goals); g++)
				won |= cut_is_false(&claims, &truth, truth.scores[m], &list,
				                    goals[g], allowance);
			REQUIRE(vc_choose_cover(&choice, held.n, cover, allowance, &err) == 0);
			won |= true_coverage(&truth, truth.scores[m], &held, choice.rank) <
			       choice.floor;
			free(list.items);
		}
		wins += won;
	}
	CHECK(claims > (size_t)SAMPLES * MODELS * VC_COUNT(goals) * 3 / 4);
	return (double)wins / SAMPLES;
}

static void a_user_who_tunes_on_the_held_rows_gets_no_false_limit(void)
{
	CHECK(share_that_a_user_wins(0) <= 0.2);
}

/* Each claim then has about the whole of delta. */
static void limits_that_are_not_paid_for_are_often_false(void)
{
	CHECK(share_that_a_user_wins(log(MODELS * 64)) > 0.4);
}

/* With all of delta on one claim there is no slack, so a rank that is off by one shows. */
static void a_single_claim_fails_at_most_as_often_as_delta_and_nearly_so(void)
{
	enum { SAMPLES = 1500, ROWS = 40 };
	const struct vc_allowance once = {.log_delta = log(0.2), .once = true};
	const struct vc_goal goals[] = {{0.7, VC_AIM_RECALL, false},
	                                {0.25, VC_AIM_ALARMS, false},
	                                {0.8, VC_AIM_COVERAGE, false}};
	struct vc_rng rng = vc_rng_seed(2, "decision");
	static struct population truth;
	static struct drawn_rows rows;
	struct vc_cover_choice cover;
	struct vc_err err;

	REQUIRE(vc_choose_cover(&cover, ROWS, goals[2], once, &err) == 0);
	for (int tied = 0; tied < 2; tied++) {
		size_t false_claims[3] = {0}, claims = 0;

		make_population(&truth, tied ? 9 : CELLS, 0, &rng);
		for (size_t sample = 0; sample < SAMPLES; sample++) {
			draw(&rows, ROWS, &truth, &rng);
			const struct vc_thresholds list =
			        thresholds_of(&rows, NULL, truth.scores[0]);

			for (size_t g = 0; g < 2; g++)
				false_claims[g] += cut_is_false(&claims, &truth, truth.scores[0],
				                                &list, goals[g], once);
			false_claims[2] += true_coverage(&truth, truth.scores[0], &rows,
			                                 cover.rank) < cover.floor;
			free(list.items);
		}
		for (size_t g = 0; g < 3; g++) {
			CHECK((double)false_claims[g] < SAMPLES * 0.23); /* three standard errors */
			CHECK(tied || (double)false_claims[g] > SAMPLES * 0.1);
		}
	}
}

static void on_average_has_the_rank_of_split_conformal_prediction(void)
{
	const struct vc_allowance allowance = {.log_delta = -10};

	for (size_t percent = 1; percent < 100; percent++) {
		const struct vc_goal goal = {(double)percent / 100, VC_AIM_COVERAGE, true};
		size_t fewest = 0;

		for (size_t m = 1; m <= 120; m++) {
			const size_t rank = (percent * (m + 1) + 99) / 100;
			struct vc_cover_choice choice;
			struct vc_err err;
			const int result = vc_choose_cover(&choice, m, goal, allowance, &err);

			CHECK(rank > m ? result < 0 : result == 0 && choice.rank == rank);
			fewest = !fewest && rank <= m ? m : fewest;
		}
		CHECK(vc_trials_needed(goal.value, true, 0) == (double)fewest);
	}
}

static void a_refusal_names_a_target_and_a_size_that_pass(void)
{
	const struct vc_allowance allowance = {.log_delta = -9};
	struct vc_cover_choice choice;
	struct vc_err err;

	for (size_t m = 5; m < 90; m += 7) {
		struct vc_goal goal = {0.9, VC_AIM_COVERAGE, false};
		const size_t needed =
		        (size_t)vc_trials_needed(0.9, false, vc_goal_log_delta(goal, allowance));

		CHECK(vc_choose_cover(&choice, needed, goal, allowance, &err) == 0);
		CHECK(vc_choose_cover(&choice, needed - 1, goal, allowance, &err) < 0);
		CHECK(vc_choose_cover(&choice, m, goal, allowance, &err) < 0);
		goal.value = choice.best;
		CHECK(vc_choose_cover(&choice, m, goal, allowance, &err) == 0);
	}
}

static void the_weights_of_all_claims_add_up_to_at_most_one(void)
{
	for (int two_class = 0; two_class < 2; two_class++) {
		const struct vc_allowance all = {.two_class = two_class};
		double sum = two_class ? 2 * 200 * exp2(-vc_grid_bits(200)) : 0;

		for (int k = -9999; two_class && k < 10000; k++)
			sum += 2 * exp2(-vc_threshold_bits(k / 1000.0));
		for (int k = 1; k < 10000; k++) {
			const double share = k / 10000.0;

			for (int average = 0; average < 2; average++)
				sum += exp(vc_goal_log_delta(
				        (struct vc_goal){share, VC_AIM_COVERAGE, average}, all));
			if (two_class)
				sum += 2 * exp(vc_goal_log_delta(
				                   (struct vc_goal){share, VC_AIM_RECALL, false},
				                   all)) +
				       2 * exp(vc_goal_log_delta(
				                   (struct vc_goal){share, VC_AIM_ALARMS, false},
				                   all));
		}
		CHECK(sum > 0.6 && sum <= 1);
	}
}

/* A table of one column, whose values follow a power law: a larger `skew` repeats more rows. Of
 * the test rows the first `shared` are training rows. */
static bool shows_overlap(struct vc_rng *rng, double skew, size_t n, size_t m, size_t shared)
{
	enum { MOST = 8000 };
	static double values[2 * MOST], y[2 * MOST];
	static uint64_t hashes[MOST];
	static uint32_t stored[MOST];
	const struct vc_column trained = {.name = "v", .values = values},
	                       tested = {.values = values + n - shared};
	const struct vc_data data = {.n = n, .d = 1, .x = &trained, .y = y};
	struct vc_training_summary summary = {0};
	struct vc_overlap overlap;
	struct vc_err err;

	for (size_t i = 0; i < n + m; i++)
		values[i] = floor(pow(vc_rng_uniform(rng), fabs(skew)) * (skew < 0 ? 300 : 1e7));
	struct vc_input_pass pass;
	struct vc_arena passed = {0};

	REQUIRE(vc_pass_over_inputs(&pass, &data, &passed, &(struct vc_run){0}, &err) == 0);
	REQUIRE(vc_training_summary_make(&summary, &data, &pass, &err) == 0);
	vc_arena_free(&passed);
	memset(hashes, 0, sizeof hashes);
	vc_hash_column(hashes, VC_EXACT_HASH, &trained, NULL, summary.rows, summary.count);
	vc_hash_target(hashes, VC_EXACT_HASH, NULL, y, summary.rows, summary.count);
	for (size_t i = 0; i < summary.count; i++)
		stored[i] = vc_stored_hash(hashes[i]);
	qsort(stored, summary.count, sizeof *stored, vc_compare_u32);
	memset(hashes, 0, sizeof hashes);
	vc_hash_column(hashes, VC_EXACT_HASH, &tested, NULL, NULL, m);
	vc_hash_target(hashes, VC_EXACT_HASH, NULL, y, NULL, m);
	REQUIRE(vc_judge_overlap(&overlap, stored, summary.count, n, hashes, m, &err) == 0);
	vc_training_summary_free(&summary);
	return overlap.excessive;
}

static void overlap_shows_on_training_rows_and_not_on_honest_repeats(void)
{
	static const double skews[] = {1, 4, 8, 16, -1, -3};
	static const size_t sizes[][2] = {{100, 100}, {1000, 200}, {8000, 2000}, {500, 6000}};
	struct vc_rng rng = vc_rng_seed(3, "decision");
	size_t false_signs = 0;

	for (size_t round = 0; round < 480; round++) {
		const size_t n = sizes[round % 4][0], m = sizes[round % 4][1];
		const double skew = skews[round / 4 % VC_COUNT(skews)];

		false_signs += shows_overlap(&rng, skew, n, m, 0);
		if (round < 96 && skew > 0 && skew < 8)
			CHECK(shows_overlap(&rng, skew, n, m, vc_min_size(n, m) * 3 / 4));
	}
	CHECK(false_signs <= 2);
	size_t caught = 0;

	for (size_t round = 0; round < 40; round++) /* about five of these rows are in the sample */
		caught += shows_overlap(&rng, 1, 8000, 150, 150);
	CHECK(caught >= 30);
	caught = false_signs = 0;
	for (size_t round = 0; round < 200; round++) { /* and here some rows repeat anyway */
		caught += round < 40 && shows_overlap(&rng, 3, 8000, 300, 300);
		false_signs += shows_overlap(&rng, 3, 8000, 300, 0);
	}
	CHECK(caught >= 36 && false_signs <= 2);
}

int main(void)
{
	RUN(a_user_who_tunes_on_the_held_rows_gets_no_false_limit);
	RUN(limits_that_are_not_paid_for_are_often_false);
	RUN(a_single_claim_fails_at_most_as_often_as_delta_and_nearly_so);
	RUN(on_average_has_the_rank_of_split_conformal_prediction);
	RUN(a_refusal_names_a_target_and_a_size_that_pass);
	RUN(the_weights_of_all_claims_add_up_to_at_most_one);
	RUN(overlap_shows_on_training_rows_and_not_on_honest_repeats);
	return finish();
}
