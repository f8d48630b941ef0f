/* The predictor against plain formulas, and the model cell against the model it came from. */
#include "model/cell.h"
#include "model/pack.h"
#include "sample_model.h"
#include "score/metrics.h"
#include <float.h>

static const struct vc_run alone = {0};
static const size_t class_counts[] = {0, 2, 2, 3, 5};

static void open_case(struct sample *sample, size_t seed, size_t n)
{
	sample_open(sample, seed, (enum vc_form)(seed % 3),
	            class_counts[seed % VC_COUNT(class_counts)], n);
}

static struct vc_predictions predict(const struct vc_model *model, const struct vc_column *x,
                                     size_t n, const struct vc_run *run)
{
	struct vc_predictions out;
	struct vc_err err;

	REQUIRE(vc_predict(&out, model, x, n, true, run, &err) == 0);
	return out;
}

static bool same_row(const struct vc_predictions *a, size_t i, const struct vc_predictions *b,
                     size_t j)
{
	bool same = a->labels ? a->labels[i] == b->labels[j] : a->values[i] == b->values[j];

	for (size_t c = 0; c < a->classes; c++)
		same &= a->scores[i * a->classes + c] == b->scores[j * a->classes + c];
	return same;
}

static const struct vc_node *plain_leaf(const struct sample *sample, size_t i)
{
	const struct vc_tree *tree = &sample->model.tree;
	const struct vc_node *node = tree->nodes;

	while (node->left) {
		const struct vc_column *column = &sample->x[node->input];
		const bool text = column->type == VC_TEXT;
		bool left = !text && column->values[i] <= node->cut;

		for (size_t l = 0; l < node->level_count; l++)
			left |= tree->levels[node->first_level + l] == column->codes[i];
		if (text ? column->codes[i] == VC_MISSING : isnan(column->values[i]))
			left = node->missing_left;
		node = &tree->nodes[left ? node->left : node->right];
	}
	return node;
}

static void trees_send_rows_where_their_tests_say(void)
{
	for (size_t seed = 0; seed < 60; seed++) {
		struct sample sample;

		sample_open(&sample, seed, VC_TREE, seed % 2 * 3, seed < 2 ? 40000 : 1 + seed * 9);
		struct vc_predictions got = predict(&sample.model, sample.x, sample.data.n, &alone);

		for (size_t i = 0; i < got.n; i++) {
			const struct vc_node *leaf = plain_leaf(&sample, i);

			CHECK(got.labels ? got.labels[i] == leaf->label
			                 : got.values[i] == leaf->value);
			CHECK(leaf ==
			      &sample.model.tree
			               .nodes[vc_tree_leaf(&sample.model.tree, sample.x, i)]);
		}
		vc_predictions_free(&got);
		sample_close(&sample);
	}
}

static double plain_value(const struct vc_model *model, const struct vc_machine *machine,
                          const struct vc_rows *rows, size_t i)
{
	double sum = vc_model_has_weights(model) ? vc_rows_dot(rows, i, machine->w) : 0;

	for (size_t t = 0; t < machine->term_count; t++)
		sum += machine->terms[t].coef * vc_kernel_value(&model->kernel, rows, i,
		                                                &model->vectors,
		                                                machine->terms[t].vector);
	return machine->bias + sum;
}

/* Under the rule of the largest value, each class's score is its machine's value. */
static void machines_have_the_values_of_their_formulas(void)
{
	for (size_t seed = 0; seed < 200; seed++) {
		struct sample sample;
		struct vc_model *model = &sample.model;
		struct vc_rows rows;
		struct vc_err err;

		sample_open(&sample, seed, seed % 4 ? VC_EXPANSION : VC_LINEAR, seed % 3 ? 5 : 0,
		            1 + seed % 70);
		if (model->rule != VC_VALUE) {
			model->rule = VC_LARGEST;
			model->machine_count = 5;
			for (uint32_t m = 0; m < 5; m++)
				model->machines[m].positive = m;
		}
		struct vc_predictions got = predict(model, sample.x, sample.data.n, &alone);
		const double *values = got.scores ? got.scores : got.values;

		REQUIRE(vc_rows_gather(&rows, sample.x, sample.data.d, 0, got.n, &err) == 0);
		for (size_t at = 0; at < got.n * model->machine_count; at++) {
			const double wanted =
			        plain_value(model, &model->machines[at % model->machine_count],
			                    &rows, at / model->machine_count);

			CHECK_NEAR(values[at], wanted,
			           vc_model_has_weights(model) ? 0 : 1e-9 * (1 + fabs(wanted)));
		}
		vc_rows_free(&rows);
		vc_predictions_free(&got);
		sample_close(&sample);
	}
}

static void a_row_does_not_depend_on_its_batch_or_the_threads(void)
{
	struct vc_run threads = {0};
	struct vc_err err;

	REQUIRE(vc_pool_open(&threads.pool, 3, &err) == 0);
	for (size_t seed = 0; seed < 30; seed++) {
		struct sample sample;

		open_case(&sample, seed, 2500);
		struct vc_predictions all = predict(&sample.model, sample.x, 2500, &threads);

		for (uint32_t i = 0; i < 2500; i += 97) {
			struct vc_column x[SAMPLE_COLUMNS];

			for (size_t j = 0; j < sample.data.d; j++)
				REQUIRE(vc_column_pick(&x[j], &sample.x[j], &i, 1, &sample.arena,
				                       &err) == 0);
			struct vc_predictions one = predict(&sample.model, x, 1, &alone);

			CHECK(same_row(&all, i, &one, 0));
			vc_predictions_free(&one);
		}
		vc_predictions_free(&all);
		sample_close(&sample);
	}
	vc_pool_close(threads.pool);
}

static void the_predicted_class_has_the_highest_score(void)
{
	for (size_t seed = 0; seed < 600; seed++) {
		struct sample sample;

		open_case(&sample, seed, 60);
		struct vc_predictions got = predict(&sample.model, sample.x, 60, &alone);

		for (size_t i = 0; i < got.n && got.labels; i++) {
			const double *scores = got.scores + i * got.classes,
			             top = scores[got.labels[i]];
			double total = 0;

			for (size_t c = 0; c < got.classes; c++) {
				const bool may_tie = !sample.model.calibrated && c > got.labels[i];

				CHECK(c == got.labels[i] || scores[c] < top ||
				      (may_tie && scores[c] == top));
				total += scores[c];
			}
			if (sample.model.calibrated || vc_model_tree(&sample.model))
				CHECK_NEAR(total, 1, 1e-12);
		}
		vc_predictions_free(&got);
		sample_close(&sample);
	}
}

static void coupling_recovers_probabilities_and_follows_the_vote(void)
{
	const double p[] = {0.2, 0.5, 0.3};
	struct vc_machine machines[] = {{.positive = 1, .negative = 0, .slope = 1},
	                                {.positive = 2, .negative = 0, .slope = 1},
	                                {.positive = 2, .negative = 1, .slope = 1}};
	const struct vc_model model = {
	        .machines = machines, .machine_count = 3, .calibrated = true};
	struct vc_predictions got;
	struct vc_err err;

	REQUIRE(vc_predictions_open(&got, 3, 3, true, &err) == 0);
	CHECK(vc_decide(&got, 0, &model,
	                (double[]){log(p[1] / p[0]), log(p[2] / p[0]), log(p[2] / p[1])},
	                &err) == 0);
	for (size_t c = 0; c < 3; c++)
		CHECK_NEAR(got.scores[c], p[c], 1e-15);
	/* Class 0 barely wins both its votes, while 1 beats 2 by far. */
	CHECK(vc_decide(&got, 1, &model, (double[]){-0.01, -0.01, -9}, &err) == 0);
	CHECK(got.labels[1] == 0 && got.scores[3] > got.scores[4]);
	CHECK_NEAR(got.scores[3], got.scores[4], 1e-15);
	/* A circle of votes goes to the earliest class. */
	CHECK(vc_decide(&got, 2, &model, (double[]){1, -1, 5}, &err) == 0 && got.labels[2] == 0);
	CHECK(vc_decide(&got, 2, &model, (double[]){1, NAN, 5}, &err) < 0);
	vc_predictions_free(&got);
}

/* The sample's column for an input of a decoded model, with the keys that the model kept. */
static struct vc_column column_for(struct sample *sample, const struct vc_column *input)
{
	const struct vc_column *from = sample->x;
	size_t *starts;
	uint32_t *codes;
	double *values;

	while (strcmp(from->name, input->name) != 0)
		REQUIRE(++from < sample->x + sample->data.d);
	CHECK(from->type == input->type);
	if (input->type != VC_SPARSE)
		return *from;
	const size_t n = sample->data.n;

	REQUIRE(VC_TAKE(&sample->arena, starts, n + 1) &&
	        VC_TAKE(&sample->arena, codes, from->starts[n]) &&
	        VC_TAKE(&sample->arena, values, from->starts[n]));
	for (size_t i = 0, end = 0; i < n; starts[++i] = end) {
		for (size_t p = from->starts[i]; p < from->starts[i + 1]; p++) {
			values[end] = from->values[p];
			codes[end] =
			        vc_dict_find(input->levels, from->levels->items[from->codes[p]]);
			end += codes[end] != VC_NONE;
		}
	}
	return (struct vc_column){.type = VC_SPARSE,
	                          .levels = input->levels,
	                          .values = values,
	                          .codes = codes,
	                          .starts = starts};
}

static struct vc_span encode(struct vc_buf *cell, const struct vc_model *model)
{
	struct vc_err err;

	REQUIRE(vc_model_encode(cell, model, &alone, &err) == 0);
	return (struct vc_span){cell->text, cell->length};
}

static void a_model_encoded_and_decoded_predicts_the_same(void)
{
	for (size_t seed = 0; seed < 600; seed++) {
		struct sample sample;
		struct vc_buf cell = {0}, again = {0};
		struct vc_model decoded;
		struct vc_column x[SAMPLE_COLUMNS];
		struct vc_err err;

		open_case(&sample, seed, 60);
		REQUIRE(vc_model_decode(&decoded, encode(&cell, &sample.model), &err) == 0);
		for (size_t j = 0; j < decoded.input_count; j++)
			x[j] = column_for(&sample, &decoded.inputs[j]);
		struct vc_predictions before = predict(&sample.model, sample.x, 60, &alone);
		struct vc_predictions after = predict(&decoded, x, 60, &alone);

		for (size_t i = 0; i < 60; i++)
			CHECK(same_row(&before, i, &after, i));
		for (size_t c = 0; c < before.classes; c++)
			CHECK(vc_span_is(decoded.target.classes->items[c],
			                 sample.data.target.classes->items[c].text));
		for (size_t m = 0; m < decoded.machine_count; m++)
			for (size_t t = 0; t < decoded.machines[m].term_count; t++)
				CHECK(decoded.machines[m].terms[t].row ==
				              sample.model.machines[m].terms[t].row &&
				      decoded.machines[m].terms[t].slack ==
				              sample.model.machines[m].terms[t].slack);
		CHECK(vc_span_is(encode(&again, &decoded), cell.text));
		CHECK(!strpbrk(cell.text, " \t\n'\"\\$`;\xc3"));
		vc_predictions_free(&before);
		vc_predictions_free(&after);
		vc_buf_free(&cell);
		vc_buf_free(&again);
		vc_model_free(&decoded);
		sample_close(&sample);
	}
}

static void packed_reals_keep_their_bits(void)
{
	enum { COUNT = 20000 };
	static double values[COUNT] = {DBL_MAX, -DBL_MAX, DBL_TRUE_MIN, 29,
	                               30,      31,       4294967295.0, 4294967296.0},
	              back[COUNT];
	struct vc_rng rng = vc_rng_seed(1, "reals");
	struct vc_buf text = {0};
	struct vc_packer packer = {.out = &text};

	for (size_t i = 8; i < COUNT; i++) {
		const uint64_t bits = vc_rng_next(&rng) & ~((uint64_t)1 << 52);

		memcpy(&values[i], &bits, sizeof bits);
		if (i % 2)
			values[i] = values[vc_rng_below(&rng, i)];
	}
	vc_pack_reals(&packer, values, COUNT);
	vc_pack_finish(&packer);
	struct vc_unpacker unpacker = {.rest = {text.text, text.length}};

	vc_unpack_reals(&unpacker, back, COUNT);
	CHECK(!unpacker.broken && unpacker.rest.length == 0);
	for (size_t i = 0; i < COUNT; i++)
		CHECK(back[i] == values[i]);
	vc_buf_free(&text);
}

static bool is_refused(const char *text, size_t length, const char *cause)
{
	struct vc_model model;
	struct vc_err err;
	const bool refused = vc_model_decode(&model, (struct vc_span){text, length}, &err) < 0;

	vc_model_free(&model);
	return refused && strstr(err.text, cause);
}

static void every_cut_and_every_edit_is_refused(void)
{
	for (size_t seed = 0; seed < 6; seed++) {
		struct sample sample;
		struct vc_buf cell = {0};

		open_case(&sample, seed, 4);
		encode(&cell, &sample.model);
		for (size_t at = 1; at < cell.length; at++) {
			const bool in_mark = at + 21 >= cell.length && at + 16 < cell.length;

			CHECK(is_refused(cell.text, at, "cut short"));
			cell.text[at] ^= 2;
			CHECK(is_refused(cell.text, cell.length, in_mark ? "cut short" : "edited"));
			cell.text[at] ^= 2;
		}
		cell.text[strlen(VC_CELL_MAGIC)] = '3';
		CHECK(is_refused(cell.text, cell.length, "newer format"));
		vc_buf_free(&cell);
		sample_close(&sample);
	}
}

static void unknown_sections_are_refused_unless_optional(void)
{
	struct sample sample;

	open_case(&sample, 1, 4);
	for (int optional = 0; optional < 2; optional++) {
		struct vc_buf cell = {0};

		encode(&cell, &sample.model);
		cell.length -= strlen(VC_CELL_END) + VC_CHECKSUM_DIGITS;
		vc_buf_text(&cell, optional ? ":+later=1" : ":later=1");
		vc_cell_seal(&cell, 0);
		CHECK(is_refused(cell.text, cell.length, optional ? "" : "newer format") ==
		      !optional);
		vc_buf_free(&cell);
	}
	sample_close(&sample);
}

static void a_model_with_nan_is_not_encoded(void)
{
	struct sample sample;
	struct vc_buf cell = {0};
	struct vc_err err;

	open_case(&sample, 1, 4);
	sample.model.machines[0].bias = NAN;
	CHECK(vc_model_encode(&cell, &sample.model, &alone, &err) < 0 && err.code == VC_EDATA);
	vc_buf_free(&cell);
	sample_close(&sample);
}

enum { RANKED = 60 };

/* A row counts by the part of its tie that lies within the best `depth` rows. */
static double plain_gain(const double *scores, const uint32_t *labels, double depth)
{
	double found = 0, positives = 0;

	for (size_t i = 0; i < RANKED; i++) {
		double above = 0, tied = 0;

		for (size_t j = 0; j < RANKED; j++) {
			above += scores[2 * j + 1] > scores[2 * i + 1];
			tied += scores[2 * j + 1] == scores[2 * i + 1];
		}
		positives += labels[i];
		found += labels[i] * fmax(0, fmin(1, (depth - above) / tied));
	}
	return found / positives;
}

static void auc_and_gain_match_a_count_of_pairs(void)
{
	for (size_t seed = 0; seed < 40; seed++) {
		struct vc_rng rng = vc_rng_seed(seed, "ranks");
		double scores[2 * RANKED] = {0}, wins = 0, pairs = 0;
		uint32_t labels[RANKED];
		const struct vc_predictions predictions = {
		        .n = RANKED, .classes = 2, .scores = scores};
		struct vc_ranking got;
		struct vc_err err;

		for (size_t i = 0; i < RANKED; i++) {
			labels[i] = (uint32_t)vc_rng_below(&rng, 2);
			scores[2 * i + 1] =
			        (double)vc_rng_below(&rng, 1 + seed * seed + labels[i]) - 3;
		}
		for (size_t i = 0; i < RANKED; i++) {
			for (size_t j = 0; j < RANKED && labels[i]; j++) {
				pairs += !labels[j];
				wins += !labels[j] *
				        ((scores[2 * i + 1] > scores[2 * j + 1]) +
				         (scores[2 * i + 1] >= scores[2 * j + 1])) /
				        2.0;
			}
		}
		REQUIRE(vc_rank_quality(&got, &predictions, labels, 1, &err) == 0);
		CHECK_NEAR(got.auc, wins / pairs, 1e-15);
		for (size_t point = 0; point < VC_GAIN_POINTS; point++)
			CHECK_NEAR(got.gain[point],
			           plain_gain(scores, labels, 3 * (double)(point + 1)), 1e-14);
		CHECK(vc_gain_robustness(&got, got.gain) == 1);
	}
}

int main(void)
{
	RUN(trees_send_rows_where_their_tests_say);
	RUN(machines_have_the_values_of_their_formulas);
	RUN(a_row_does_not_depend_on_its_batch_or_the_threads);
	RUN(the_predicted_class_has_the_highest_score);
	RUN(coupling_recovers_probabilities_and_follows_the_vote);
	RUN(a_model_encoded_and_decoded_predicts_the_same);
	RUN(packed_reals_keep_their_bits);
	RUN(every_cut_and_every_edit_is_refused);
	RUN(unknown_sections_are_refused_unless_optional);
	RUN(a_model_with_nan_is_not_encoded);
	RUN(auc_and_gain_match_a_count_of_pairs);
	return finish();
}
