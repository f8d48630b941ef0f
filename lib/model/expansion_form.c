/* The form of kernel machines: each is a bias plus a weighted sum of kernel values at vectors that
 * all the machines share. */
#include "feature/lookup.h"
#include "model/linear_sums.h"
#include "model/machines.h"
#include "numeric/expansion.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void put_kernel(struct vc_encoder *encoder)
{
	const struct vc_kernel *kernel = &encoder->model->kernel;

	vc_encode_word(encoder, "kernel", vc_kernel_names[kernel->kind]);
	vc_buf_char(encoder->out, '/');
	vc_pack_real(&encoder->packer, kernel->gamma);
	vc_pack_real(&encoder->packer, kernel->coef0);
	vc_pack_count(&encoder->packer, kernel->degree);
	vc_pack_finish(&encoder->packer);
}

static void put_vectors(struct vc_encoder *encoder)
{
	const struct vc_rows *vectors = &encoder->model->vectors;
	struct vc_packer *packer = &encoder->packer;

	vc_encode_tag(encoder, "vectors");
	vc_pack_count(packer, vectors->n);
	vc_pack_count(packer,
	              vectors->starts ? vectors->starts[vectors->n] - vectors->starts[0] : 0);
	for (size_t i = 0; i < vectors->n; i++) {
		const size_t first = vectors->starts ? vectors->starts[i] : 0;
		const size_t end = vectors->starts ? vectors->starts[i + 1] : 0;
		uint32_t next = 0;

		if (vectors->dense)
			vc_pack_reals(packer, vectors->x + i * vectors->dense, vectors->dense);
		vc_pack_count(packer, end - first);
		for (size_t p = first; p < end; p++) {
			vc_pack_count(packer, vectors->keys[p] - next);
			vc_pack_real(packer, vectors->values[p]);
			next = vectors->keys[p] + 1;
		}
	}
	vc_pack_finish(packer);
}

static const char *const unseen_kinds[] = {"keys", "numbered", NULL};

static void put_expansion(struct vc_encoder *encoder)
{
	const struct vc_model *model = encoder->model;

	for (size_t j = 0; j < encoder->model->input_count; j++)
		vc_encode_input(encoder, &encoder->model->inputs[j], NULL);
	put_kernel(encoder);
	put_vectors(encoder);
	vc_encode_machines(encoder, NULL);
	if (model->kernel.kind == VC_KERNEL_RBF && !model->drops_unseen &&
	    (model->numbered || model->vectors.sparse))
		vc_encode_word(encoder, "unseen", unseen_kinds[model->numbered != NULL]);
}

static int read_kernel(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_kernel *kernel = &decoder->model->kernel;
	const int kind = vc_decode_word(decoder, "kernel", vc_kernel_names, err);

	if (kind < 0)
		return -1;
	struct vc_unpacker *in = vc_decode_open(decoder, "kernel");

	kernel->kind = (enum vc_kernel_kind)kind;
	kernel->gamma = vc_unpack_real(in);
	kernel->coef0 = vc_unpack_real(in);
	kernel->degree = (unsigned)vc_unpack_count(in, UINT32_MAX);
	in->broken |= kind == VC_KERNEL_RBF && kernel->gamma < 0;
	return vc_decode_close(decoder, "kernel", err);
}

static int read_vectors(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_rows *vectors = &decoder->model->vectors;
	struct vc_unpacker *in = vc_decode_open(decoder, "vectors");
	size_t used = 0;

	vectors->n = vc_unpack_length(in);
	vectors->dense = decoder->dense;
	vectors->sparse = decoder->features - decoder->dense;
	const size_t cells = vectors->sparse ? vc_unpack_length(in) : vc_unpack_count(in, 0);

	if (!VC_NEW(vectors->x, vectors->n * vectors->dense) ||
	    (vectors->sparse && (!VC_NEW(vectors->starts, vectors->n + 1) ||
	                         !VC_NEW(vectors->keys, cells) || !VC_NEW(vectors->values, cells))))
		return vc_fail_memory(err);
	for (size_t i = 0; i < vectors->n && !in->broken; i++) {
		vc_unpack_reals(in, vectors->x + i * vectors->dense, vectors->dense);
		const size_t end = used + vc_unpack_count(in, cells - used);

		if (!vectors->sparse)
			continue;
		for (uint32_t next = 0; used < end && !in->broken; used++) {
			next += vc_unpack_index(in, vectors->sparse - next);
			vectors->keys[used] = next++;
			vectors->values[used] = vc_unpack_real(in);
		}
		vectors->starts[i + 1] = used;
	}
	in->broken |= used != cells;
	return vc_decode_close(decoder, "vectors", err);
}

static int read_family(struct vc_model *model, struct vc_err *err)
{
	struct vc_dict *keys = &model->dicts[model->dict_count - 1];
	struct vc_span stem = {0}, index;
	char *name;

	for (size_t j = 0; j < model->input_count; j++)
		if (vc_split_indexed(&stem, &index, vc_span_of(model->inputs[j].name)) &&
		    vc_dict_add(keys, index) == VC_NONE)
			return vc_fail_memory(err);
	if (!keys->count || keys->count != model->input_count)
		return vc_fail(err, VC_EDATA,
		               "the model was edited or damaged: its inputs are not numbered");
	model->numbered = vc_arena_text(&model->arena, stem.text, stem.length);
	if (!VC_TAKE(&model->arena, name, stem.length + 2) || !model->numbered)
		return vc_fail_memory(err);
	snprintf(name, stem.length + 2, "%s]", model->numbered);
	model->family = (struct vc_column){.name = name, .type = VC_SPARSE, .levels = keys};
	return 0;
}

static int read_unseen(struct vc_decoder *decoder, struct vc_err *err)
{
	decoder->model->drops_unseen = !vc_decode_has(decoder, "unseen");
	const int kind = decoder->model->drops_unseen
	                         ? 0
	                         : vc_decode_word(decoder, "unseen", unseen_kinds, err);

	return kind > 0 ? read_family(decoder->model, err) : kind;
}

static int read_expansion(struct vc_decoder *decoder, struct vc_err *err)
{
	if (read_kernel(decoder, err) < 0)
		return -1;
	if (read_vectors(decoder, err) < 0)
		return -1;
	if (read_unseen(decoder, err) < 0)
		return -1;
	return vc_decode_machines(decoder, err);
}

/* Rows whose sums advance together. Each still adds its terms in their stored order. */
enum { LANES = 8 };

struct row_lanes {
	double of[LANES];
};

/* Without vectors, all is empty. */
struct expansion_state {
	struct vc_basis *basis;         /* for several machines */
	struct vc_expansion *expansion; /* for a lone one */
	double *weights;                /* of the lone one, by vector */
	struct vc_linear_sums linear;   /* for several linear ones on sparse vectors */
};

static int open_expansion(struct vc_prepared_model *prepared, struct vc_err *err)
{
	const struct vc_model *model = prepared->model;
	const struct vc_machine *machine = model->machines;
	const size_t machines = model->machine_count, vectors = model->vectors.n;
	struct expansion_state *state;

	prepared->gathers = true;
	/* The scratch is laid out in predict_machines. */
	prepared->block_rows = vc_machine_block_rows(model, machines == 1 ? 64 : 48);
	prepared->scratch_bytes =
	        sizeof(double) * (machines == 1 ? prepared->block_rows
	                                        : (machines + vectors) * LANES + machines +
	                                                  prepared->block_rows * vectors);
	if (!(prepared->state = VC_NEW(state, 1)))
		return vc_fail_memory(err);
	if (!vectors)
		return 0;
	if (machines > 1 && model->kernel.kind == VC_KERNEL_LINEAR && model->vectors.sparse > 0) {
		prepared->scratch_bytes = machines * sizeof(double);
		return vc_linear_sums_open(&state->linear, model, err);
	}
	if (machines != 1)
		return vc_basis_open(&state->basis, &model->kernel, &model->vectors, err);
	if (!VC_NEW(state->weights, vectors))
		return vc_fail_memory(err);
	for (size_t t = 0; t < machine->term_count; t++)
		state->weights[machine->terms[t].vector] += machine->terms[t].coef;
	return vc_expansion_open(&state->expansion, &model->kernel, &model->vectors, state->weights,
	                         err);
}

static void close_expansion(struct vc_prepared_model *prepared)
{
	struct expansion_state *state = prepared->state;

	if (state->basis)
		vc_basis_close(state->basis);
	vc_expansion_close(state->expansion);
	vc_arena_free(&state->linear.arena);
	free(state->weights);
	free(state);
}

static void sum_terms(struct row_lanes *restrict sums, const struct vc_machine *machine,
                      const struct row_lanes *restrict turned)
{
	*sums = (struct row_lanes){0};
	for (size_t t = 0; t < machine->term_count; t++) {
		const struct row_lanes *values = &turned[machine->terms[t].vector];
		const double coef = machine->terms[t].coef;

		for (size_t lane = 0; lane < LANES; lane++)
			sums->of[lane] += coef * values->of[lane];
	}
}

/* Cells that no vector has add the same to every squared distance, and so scale an rbf sum. */
static double unseen_factor(const struct vc_model *model, const struct vc_row_block *block,
                            size_t i)
{
	double squares = 0;

	if (model->kernel.kind != VC_KERNEL_RBF || model->drops_unseen ||
	    !(model->numbered || model->vectors.sparse))
		return 1;
	for (size_t j = 0; j < (model->numbered ? 1 : model->input_count); j++)
		squares += block->x[j].unseen ? block->x[j].unseen[block->first + i] : 0;
	return squares > 0 && model->kernel.gamma > 0 ? exp(-model->kernel.gamma * squares) : 1;
}

/* Lanes past the block's last row hold stale values, and their sums are never read. */
static int predict_machines(const struct vc_prepared_model *prepared, struct vc_row_block *block,
                            struct vc_err *err)
{
	const struct vc_rows *rows = &block->rows;
	const struct vc_model *model = prepared->model;
	const struct expansion_state *state = prepared->state;
	const size_t machines = model->machine_count, vectors = model->vectors.n;
	struct row_lanes *sums = block->scratch, *turned = sums + machines;
	double *f = (double *)(turned + vectors), *values = f + machines;

	if (state->basis && vc_basis_values(values, state->basis, rows, 0, rows->n, err) < 0)
		return -1;
	for (size_t i = 0; i < rows->n; i++) {
		if (i % LANES == 0) {
			for (size_t j = 0; j < vectors; j++)
				for (size_t lane = 0; lane < LANES; lane++)
					turned[j].of[lane] = values[(i + lane) * vectors + j];
			for (size_t m = 0; m < machines; m++)
				sum_terms(&sums[m], &model->machines[m], turned);
		}
		const double factor = unseen_factor(model, block, i);

		for (size_t m = 0; m < machines; m++)
			f[m] = model->machines[m].bias + factor * sums[m].of[i % LANES];
		if (vc_decide_in_block(block, i, model, f, err) < 0)
			return -1;
	}
	return 0;
}

static int predict_lone_machine(const struct vc_prepared_model *prepared,
                                struct vc_row_block *block, struct vc_err *err)
{
	const struct vc_rows *rows = &block->rows;
	const struct expansion_state *state = prepared->state;
	double *sums = block->scratch;

	if (state->expansion && vc_expansion_sums(sums, state->expansion, rows, err) < 0)
		return -1;
	for (size_t i = 0; i < rows->n; i++) {
		const double f =
		        prepared->model->machines->bias +
		        (state->expansion ? unseen_factor(prepared->model, block, i) * sums[i] : 0);

		if (vc_decide_in_block(block, i, prepared->model, &f, err) < 0)
			return -1;
	}
	return 0;
}

static int predict_linear(const struct vc_linear_sums *sums, struct vc_row_block *block,
                          struct vc_err *err)
{
	for (size_t i = 0; i < block->rows.n; i++) {
		vc_linear_sums_row(block->scratch, sums, &block->rows, i);
		if (vc_decide_in_block(block, i, sums->model, block->scratch, err) < 0)
			return -1;
	}
	return 0;
}

static int predict_expansion(const struct vc_prepared_model *prepared, struct vc_row_block *block,
                             struct vc_err *err)
{
	const struct expansion_state *state = prepared->state;

	if (state->linear.model)
		return predict_linear(&state->linear, block, err);
	return (prepared->model->machine_count == 1 ? predict_lone_machine
	                                            : predict_machines)(prepared, block, err);
}

const struct vc_form_ops vc_expansion_form = {
        .name = "expansion",
        .noun = "a kernel model",
        .parts = VC_PARTS_KERNEL,
        .tags = (const char *const[]){"kernel", "vectors", "unseen", VC_MACHINE_TAGS, NULL},
        .encode = put_expansion,
        .decode = read_expansion,
        .open = open_expansion,
        .predict = predict_expansion,
        .close = close_expansion,
};
