#include "learn/guarantee.h"
#include "base/rng.h"
#include "learn/independence/independence.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EVERY_KIND = VC_EV_ALL | VC_EV_HELD | VC_EV_TEST };

static void doubt_if(struct vc_doubts *doubts, bool holds, unsigned kinds, unsigned why)
{
	doubts->unproven |= holds ? kinds : 0;
	doubts->why |= holds ? why : 0;
}

int vc_find_doubts(struct vc_doubts *doubts, const struct vc_data *data,
                   const uint64_t *input_hashes, const struct vc_run *run, struct vc_err *err)
{
	const struct vc_hold *const hold = &data->hold;
	const bool by_group = hold->present && hold->by == VC_HELD_BY_GROUP;
	const bool by_time = hold->present && hold->by == VC_HELD_BY_TIME;
	unsigned signs = 0;

	if (vc_find_signs(&signs, data, input_hashes, data->independent, run, err) < 0)
		return -1;
	doubt_if(doubts, signs != 0, EVERY_KIND, signs);
	doubts->sweeping = signs != 0;
	/* The slots of the learners' own evidence belong to the whole, unweighted table. */
	doubt_if(doubts, hold->present, VC_EV_ALL, VC_WHY_HELD);
	doubt_if(doubts, data->weights != NULL, VC_EV_ALL, VC_WHY_WEIGHTS);
	doubt_if(doubts, data->groups || by_group, VC_EV_ALL | VC_EV_TEST, VC_WHY_GROUPED);
	doubt_if(doubts, hold->present && by_group != (data->groups != NULL), VC_EV_HELD,
	         VC_WHY_GROUPED);
	doubt_if(doubts, data->times || by_time, EVERY_KIND, VC_WHY_LATEST);
	doubt_if(doubts, hold->present && isinf(hold->bits), VC_EV_HELD | VC_EV_TEST,
	         VC_WHY_UNPAID);
	return 0;
}

/* Digests of a fit's settings and of its variant, and which fit it is. */
struct code_word {
	uint64_t settings, variant;
	size_t fit;
};

static int compare_words(const void *a, const void *b)
{
	const struct code_word *const x = a, *const y = b;

	if (x->settings != y->settings)
		return x->settings < y->settings ? -1 : 1;
	if (x->variant != y->variant)
		return x->variant < y->variant ? -1 : 1;
	return (x->fit > y->fit) - (x->fit < y->fit);
}

/* Rows of equal settings have one weight among them. Those that nothing tells apart become variants
 * of one another, and if the learner's variants claim more than all, each pays the excess. */
static void share_weight(struct vc_fits *fits, const struct code_word *words, size_t count)
{
	double claimed = 0;

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && words[end].variant == words[first].variant)
			end++;
		claimed += exp2(-fits->items[words[first].fit].variant_bits);
		for (size_t i = first; end - first > 1 && i < end; i++)
			vc_fit_variant(&fits->items[words[i].fit], i - first, end - first);
	}
	for (size_t i = 0; claimed > 1 + 1e-9 && i < count; i++)
		fits->items[words[i].fit].variant_bits += log2(claimed);
}

static int share_weights(struct vc_fits *fits, const struct vc_stage *stage, struct vc_err *err)
{
	struct code_word *words = NULL;

	if (!VC_NEW(words, fits->count))
		return vc_fail_memory(err);
	for (size_t i = 0; i < fits->count; i++) {
		const struct vc_fit *const fit = &fits->items[i];

		words[i] =
		        (struct code_word){vc_stage_digest(stage, fit->choices, fit->choice_count),
		                           fit->variant_digest, i};
	}
	qsort(words, fits->count, sizeof *words, compare_words);
	for (size_t first = 0, end = 0; first < fits->count; first = end) {
		while (end < fits->count && words[end].settings == words[first].settings)
			end++;
		share_weight(fits, words + first, end - first);
	}
	free(words);
	return 0;
}

static void put_bits(struct vc_fit *fit, const struct vc_data *data, const struct vc_stage *stage)
{
	const struct vc_stage_table table = {.columns = data->columns,
	                                     .inputs = data->all_count,
	                                     .used = data->d,
	                                     .classes = vc_class_count(&data->target)};
	const struct vc_hold *const hold = &data->hold;
	const double bits = hold->bits +
	                    vc_stage_bits(stage, &table, fit->choices, fit->choice_count) +
	                    fit->variant_bits;
	const uint64_t digest =
	        vc_stage_digest(stage, fit->choices, fit->choice_count) + fit->variant_digest;
	char text[VC_HOLD_TABLE_SIZE];

	if (hold->present) {
		vc_hold_table(text, hold);
		vc_put_word(&fit->evidence, "held_table", text);
		vc_put_number(&fit->evidence, "held_bits",
		              vc_round_bits(bits - log2(VC_HELD_SHARE)));
	}
	vc_put_number(&fit->evidence, "code_bits",
	              vc_round_bits(bits + (hold->present ? VC_HOLD_BITS_ON_TESTS : 0)));
	snprintf(text, sizeof text, "c%012" PRIx64, vc_mix(digest) >> 16);
	vc_put_word(&fit->evidence, "code_id", text);
}

int vc_put_guarantees(struct vc_fits *fits, const struct vc_data *data,
                      const struct vc_training *training, struct vc_doubts doubts,
                      struct vc_err *err)
{
	if (share_weights(fits, &training->stage, err) < 0)
		return -1;
	for (struct vc_fit *fit = fits->items; fit < fits->items + fits->count; fit++) {
		fit->unproven |= doubts.unproven;
		fit->why |= doubts.why;
		if (doubts.sweeping)
			fit->why &= ~(unsigned)VC_WHY_OF_TRAINING;
		put_bits(fit, data, &training->stage);
		if (data->independent)
			vc_put_word(&fit->evidence, "independent", "yes");
	}
	return 0;
}
