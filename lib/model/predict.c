/* The predictor cuts rows into blocks, and hands them to the model's form on all threads. */
#include "model/form.h"
#include <stdlib.h>

enum { MANY_VECTORS = 2000 };

struct vc_predicting_thread {
	void *scratch;  /* taken with the first block, so that idle threads cost no memory */
	double *scores; /* for a cut, if the caller wants none */
	struct vc_arena arena;
	size_t culprit;
};

int vc_predictions_open(struct vc_predictions *out, size_t n, size_t classes, bool scores,
                        struct vc_err *err)
{
	*out = (struct vc_predictions){.n = n, .classes = classes};
	if (!classes)
		return VC_NEW(out->values, n) ? 0 : vc_fail_memory(err);
	if (VC_NEW(out->labels, n) && (!scores || VC_NEW(out->scores, n * classes)))
		return 0;
	return vc_fail_memory(err);
}

void vc_predictions_free(struct vc_predictions *predictions)
{
	free(predictions->labels);
	free(predictions->values);
	free(predictions->scores);
	*predictions = (struct vc_predictions){0};
}

int vc_predictor_open(struct vc_predictor **out, const struct vc_model *model,
                      const struct vc_run *run, struct vc_err *err)
{
	if (!VC_NEW(*out, 1))
		return vc_fail_memory(err);
	**out = (struct vc_predictor){.prepared.model = model, .run = run};
	if (!VC_NEW((*out)->threads, vc_workers(run)))
		return vc_fail_memory(err);
	if (model->ops->parts == VC_PARTS_KERNEL && model->kernel.kind != VC_KERNEL_LINEAR &&
	    model->vectors.n > MANY_VECTORS)
		vc_progress_advice(run, "fit the model with --landmarks 1000");
	return model->ops->open(&(*out)->prepared, err);
}

void vc_predictor_close(struct vc_predictor *predictor)
{
	if (!predictor)
		return;
	for (size_t w = 0; predictor->threads && w < vc_workers(predictor->run); w++)
		vc_arena_free(&predictor->threads[w].arena);
	if (predictor->prepared.state)
		predictor->prepared.model->ops->close(&predictor->prepared);
	free(predictor->threads);
	free(predictor);
}

int vc_decide_in_block(struct vc_row_block *block, size_t i, const struct vc_model *model,
                       const double *f, struct vc_err *err)
{
	if (vc_decide(&block->out, i, model, f, err) == 0)
		return 0;
	block->culprit = block->first + i;
	return -1;
}

static struct vc_predictions slice(const struct vc_predictions *all, size_t first, size_t n)
{
	return (struct vc_predictions){n, all->classes, all->labels ? all->labels + first : NULL,
	                               all->values ? all->values + first : NULL,
	                               all->scores ? all->scores + first * all->classes : NULL};
}

/* A number that is missing counts as 0. */
static int gather(struct vc_row_block *block, size_t inputs, struct vc_err *err)
{
	struct vc_rows *rows = &block->rows;
	bool missing = false;

	if (vc_rows_gather(rows, block->x, inputs, block->first, block->out.n, err) < 0)
		return -1;
	for (size_t j = 0; j < inputs; j++)
		missing |= block->x[j].missing > 0;
	for (size_t p = 0; missing && p < rows->n * rows->dense; p++)
		rows->x[p] = isnan(rows->x[p]) ? 0 : rows->x[p];
	return 0;
}

int vc_predictor_block(struct vc_predictor *predictor, struct vc_row_block *block, size_t worker,
                       struct vc_err *err)
{
	const struct vc_prepared_model *prepared = &predictor->prepared;
	const struct vc_model *model = prepared->model;
	const struct vc_cut *cut = &model->cut;
	struct vc_predicting_thread *thread = &predictor->threads[worker];

	if (!thread->scratch) {
		thread->scratch = vc_arena_take(&thread->arena, prepared->scratch_bytes + 64, 1);
		if (cut->present)
			VC_TAKE(&thread->arena, thread->scores, 2 * prepared->block_rows);
	}
	if (thread->arena.failed)
		return vc_fail_memory(err);
	struct vc_predictions *out = &block->out;
	int result = prepared->gathers ? gather(block, model->input_count, err) : 0;

	block->scratch = thread->scratch;
	if (!out->scores)
		out->scores = thread->scores;
	if (result == 0)
		result = model->ops->predict(prepared, block, err);
	vc_rows_free(&block->rows);
	for (size_t i = 0; result == 0 && cut->present && i < out->n; i++)
		out->labels[i] = vc_cut_class(*cut, out->scores + 2 * i);
	return result;
}

static int predict_block(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct vc_predictor *predictor = context;
	const size_t rows = predictor->prepared.block_rows;
	struct vc_row_block block = predictor->rows;
	size_t *culprit = &predictor->threads[worker].culprit;

	block.first = index * rows;
	if (predictor->reports)
		vc_progress(predictor->run, "predicting",
		            (double)block.first / (double)block.out.n);
	block.out = slice(&block.out, block.first, vc_min_size(rows, block.out.n - block.first));
	const int result = vc_predictor_block(predictor, &block, worker, err);

	*culprit = vc_min_size(*culprit, block.culprit);
	return result;
}

int vc_predictor_run(struct vc_predictor *predictor, struct vc_predictions *out, size_t at,
                     const struct vc_column *x, size_t n, size_t *culprit, struct vc_err *err)
{
	const size_t rows = predictor->prepared.block_rows, workers = vc_workers(predictor->run);

	predictor->rows = (struct vc_row_block){.x = x, .out = slice(out, at, n), .culprit = n};
	for (size_t w = 0; w < workers; w++)
		predictor->threads[w].culprit = n;
	const int result =
	        vc_parallel(predictor->run, (n + rows - 1) / rows, predict_block, predictor, err);

	*culprit = n;
	for (size_t w = 0; w < workers; w++)
		*culprit = vc_min_size(*culprit, predictor->threads[w].culprit);
	return result;
}

int vc_predict(struct vc_predictions *out, const struct vc_model *model, const struct vc_column *x,
               size_t n, bool scores, const struct vc_run *run, struct vc_err *err)
{
	struct vc_predictor *predictor = NULL;
	size_t culprit;
	int result = vc_predictions_open(out, n, vc_class_count(&model->target), scores, err);

	if (result == 0)
		result = vc_predictor_open(&predictor, model, run, err);
	if (result == 0) {
		predictor->reports = true;
		result = vc_predictor_run(predictor, out, 0, x, n, &culprit, err);
	}
	vc_predictor_close(predictor);
	return result;
}
