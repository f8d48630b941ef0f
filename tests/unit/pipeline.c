/* The code over pipelines: its weights add up to at most 1, and what people type is cheap. */
#include "theory/pipeline.h"
#include "base/dict.h"
#include "base/number.h"
#include "check.h"
#include "data/hold.h"
#include <string.h>

static const char *const programs[] = {"tree-boost", "feature-code", "svm-dual",    "tree-grow",
                                       "logit-fit",  "ridge-fit",    "feature-map", "erm-stump",
                                       "erm-plane",  "data-convert", "data-split"};

/* Nearly all of the weight is counted, so a code that spent too much would show. */
static void check_sum(double sum, double least)
{
	if (!CHECK(sum <= 1 + 1e-12 && sum >= least))
		printf("# the weights add up to %.9g\n", sum);
}

static double weight_once(struct vc_dict *seen, double value)
{
	char text[VC_NUMBER_SIZE];
	const size_t before = seen->count;

	REQUIRE(vc_dict_add(seen, (struct vc_span){text, vc_format_number(text, value)}) !=
	        VC_NONE);
	return seen->count > before ? exp2(-vc_code_number(value)) : 0;
}

static void numbers_weigh_at_most_one(void)
{
	struct vc_dict seen = {0};
	double sum = weight_once(&seen, 0) + weight_once(&seen, INFINITY) +
	             weight_once(&seen, -INFINITY);

	for (int exponent = -24; exponent <= 24; exponent++) {
		for (int digits = -999; digits <= 999; digits++) {
			char text[40];

			snprintf(text, sizeof text, "%de%d", digits, exponent);
			sum += weight_once(&seen, strtod(text, NULL));
		}
	}
	for (int exponent = -200; exponent <= 200; exponent++)
		sum += weight_once(&seen, ldexp(1, exponent));
	check_sum(sum, 0.93);
	vc_dict_free(&seen);
}

static void wholes_and_texts_weigh_at_most_one(void)
{
	double sum = 0, next_byte = 0;

	for (size_t value = 0; value < 10000; value++)
		sum += exp2(-vc_code_whole(value));
	check_sum(sum, 0.999);
	for (int byte = 1; byte < 256; byte++)
		next_byte += exp2(vc_code_text("") - vc_code_text((const char[]){(char)byte, 0}));
	CHECK_NEAR(vc_code_text("a\tb") - vc_code_text("a\t"), vc_code_text("b") - vc_code_text(""),
	           0);
	REQUIRE(next_byte < 1);
	check_sum(exp2(-vc_code_text("balanced")) + exp2(-vc_code_text("")) / (1 - next_byte),
	          0.85);
}

static void subsets_weigh_at_most_one(void)
{
	for (size_t all = 1; all <= 14; all++) {
		double sum = 0;

		for (unsigned mask = 1; mask < 1U << all; mask++)
			sum += exp2(-vc_code_subset((size_t)__builtin_popcount(mask), all));
		check_sum(sum, 0.25);
	}
}

/* The weight of all sets of options, given the weight of each. */
static double all_sets(const double *weights, size_t count)
{
	double of_size[VC_CODED_OPTIONS_MAX + 1] = {1}, sum = 0;

	for (size_t i = 0; i < count; i++)
		for (size_t u = i + 1; u > 0; u--)
			of_size[u] += of_size[u - 1] * weights[i];
	for (size_t u = 0; u <= count; u++)
		sum += of_size[u] * exp2(-vc_code_option_count(u));
	return sum;
}

static void programs_and_their_options_weigh_at_most_one(void)
{
	double sum = 0, fitters = 0, weights[VC_CODED_OPTIONS_MAX];

	for (size_t i = 0; i < VC_COUNT(programs); i++) {
		const double weight = exp2(-vc_code_program(programs[i]));

		sum += weight;
		if (strncmp(programs[i], "feature-", 8) != 0 &&
		    strncmp(programs[i], "data-", 5) != 0)
			fitters += weight;
	}
	check_sum(sum + 1.0 / 16, 1); /* with the room for later programs */
	check_sum(fitters + 1.0 / 16 + exp2(-VC_HOLD_BITS_ON_TESTS), 0.9);
	CHECK(isinf(vc_code_program("awk")));
	/* A program has four cheap options of its own, and eight that are cheap in all. */
	for (size_t i = 0; i < VC_CODED_OPTIONS_MAX; i++)
		weights[i] = exp2(-vc_code_option("svm-dual", i < 4    ? "C"
		                                              : i < 12 ? "x"
		                                                       : "later"));
	check_sum(all_sets(weights, VC_CODED_OPTIONS_MAX), 0.95);
}

static void a_row_pays_for_its_own_value_and_defaults_are_cheap(void)
{
	const struct vc_stage_table table = {.columns = 12, .inputs = 10, .used = 10, .classes = 2};
	const struct vc_setting costs = {
	        .option = "C", .kind = VC_SETTING_LIST, .list = {(const double[]){1, 10, 100}, 3}};
	const struct vc_stage grid = {"svm-dual", &costs, 1}, plain = {"svm-dual", NULL, 0};
	const struct vc_list_choice ten = {"C", 10, false}, one = {"C", 1, true};
	const double before =
	        vc_stage_bits(&(struct vc_stage){.program = "data-hold"}, &table, NULL, 0) +
	        vc_stage_bits(&(struct vc_stage){.program = "feature-code"}, &table, NULL, 0);

	CHECK(before + vc_stage_bits(&grid, &table, &ten, 1) - log2(VC_HELD_SHARE) < 20);
	CHECK(vc_stage_bits(&grid, &table, &one, 1) == vc_stage_bits(&plain, &table, NULL, 0));
	CHECK(vc_stage_digest(&grid, &one, 1) == vc_stage_digest(&plain, NULL, 0));
	CHECK(vc_stage_digest(&grid, &ten, 1) != vc_stage_digest(&plain, NULL, 0));
	CHECK(vc_stage_bits(&grid, &table, NULL, 0) > vc_stage_bits(&grid, &table, &ten, 1) + 10);
}

static void a_held_name_reads_back_and_shows_any_edit(void)
{
	const struct vc_span names[] = {{"x", 1}, {"y", 1}}, swapped[] = {{"y", 1}, {"x", 1}};
	const struct vc_hold hold = {true, VC_HELD_BY_GROUP,    0.3,   7,    100,
	                             30,   0xfedcba9876543210U, 1.234, false};
	struct vc_buf name = {0};

	vc_hold_write(&name, &hold, names, 2);
	const struct vc_span span = {name.text, name.length};
	const struct vc_hold back = vc_hold_read(span, names, 2);

	CHECK(vc_is_hold_name(span) && !back.edited && back.by == hold.by && back.share == 0.3);
	CHECK(back.seed == 7 && back.n == 100 && back.held == 30 && back.table == hold.table &&
	      back.bits == 1.24);
	CHECK(vc_hold_read(span, swapped, 2).edited && vc_hold_read(span, names, 1).edited);
	for (size_t i = strlen("held(by="); i < name.length; i++) {
		name.text[i] ^= 1;
		CHECK(vc_hold_read(span, names, 2).edited);
		name.text[i] ^= 1;
		CHECK(vc_hold_read((struct vc_span){name.text, i}, names, 2).edited);
	}
	vc_buf_free(&name);
}

int main(void)
{
	RUN(numbers_weigh_at_most_one);
	RUN(wholes_and_texts_weigh_at_most_one);
	RUN(subsets_weigh_at_most_one);
	RUN(programs_and_their_options_weigh_at_most_one);
	RUN(a_row_pays_for_its_own_value_and_defaults_are_cheap);
	RUN(a_held_name_reads_back_and_shows_any_edit);
	return finish();
}
