#include "model/decide.h"
#include "numeric/expansion.h"
#include <stdlib.h>

/* Rows whose sums advance together. Each still adds its terms in their stored order. */
enum { LANES = 8 };

struct lanes {
	double of[LANES];
};

struct worker {
	uint16_t *route;
	double *f;            /* for each machine */
	struct lanes *sums;   /* for each machine */
	double *values;       /* a block's kernel values, or its sums for a lone machine */
	struct lanes *turned; /* for each vector */
	struct vc_arena arena;
	size_t culprit;
};

struct vc_predictor {
	const struct vc_model *model;
	const struct vc_run *run;
	struct vc_basis *basis;         /* for several machines */
	struct vc_expansion *expansion; /* for a lone one */
	double *weights;                /* of the lone one, by vector */
	size_t block;                   /* rows in one task */
	struct worker *workers;
	size_t worker_count;
};

struct job {
	struct vc_predictor *predictor;
	struct vc_predictions *out;
	const struct vc_column *x;
	size_t at, n;
};

int vc_predictions_open(struct vc_predictions *out, size_t n, size_t classes, bool scores,
                        struct vc_err *err)
{
	*out = (struct vc_predictions){.n = n, .classes = classes};
	if (!classes)
		return VC_NEW(out->values, n) ? 0 : vc_fail_memory(err);
	if (VC_NEW(out->labels, n) && (!scores || VC_NEW(out->scores, n * classes)))
		return 0;
	vc_predictions_free(out);
	return vc_fail_memory(err);
}

void vc_predictions_free(struct vc_predictions *predictions)
{
	free(predictions->labels);
	free(predictions->values);
	free(predictions->scores);
	*predictions = (struct vc_predictions){0};
}

static size_t block_rows(const struct vc_model *model)
{
	if (model->form == VC_TREE)
		return VC_ROUTE_ROWS;
	/* As many rows as keep a task's features and kernel values in cache. */
	const size_t rows = ((size_t)1 << 16) / (model->input_count + model->vectors.n + 1);
	const size_t least = model->form == VC_LINEAR ? 8 : model->machine_count == 1 ? 64 : 48;

	return vc_max_size(least, vc_min_size(rows, 1024) / least * least);
}

static int open_kernel(struct vc_predictor *predictor, struct vc_err *err)
{
	const struct vc_model *model = predictor->model;
	const struct vc_machine *machine = model->machines;

	if (model->machine_count != 1)
		return vc_basis_open(&predictor->basis, &model->kernel, &model->vectors, err);
	if (!VC_NEW(predictor->weights, model->vectors.n))
		return vc_fail_memory(err);
	for (size_t t = 0; t < machine->term_count; t++)
		predictor->weights[machine->terms[t].vector] += machine->terms[t].coef;
	return vc_expansion_open(&predictor->expansion, &model->kernel, &model->vectors,
	                         predictor->weights, err);
}

int vc_predictor_open(struct vc_predictor **out, const struct vc_model *model,
                      const struct vc_run *run, struct vc_err *err)
{
	struct vc_predictor *predictor;

	*out = NULL;
	if (!VC_NEW(predictor, 1))
		return vc_fail_memory(err);
	*predictor = (struct vc_predictor){.model = model, .run = run, .block = block_rows(model)};
	int result = VC_NEW(predictor->workers, vc_workers(run)) ? 0 : vc_fail_memory(err);

	if (!result)
		predictor->worker_count = vc_workers(run);
	if (!result && model->form == VC_EXPANSION && model->vectors.n)
		result = open_kernel(predictor, err);
	if (result)
		vc_predictor_close(predictor);
	else
		*out = predictor;
	return result;
}

void vc_predictor_close(struct vc_predictor *predictor)
{
	if (!predictor)
		return;
	for (size_t w = 0; w < predictor->worker_count; w++)
		vc_arena_free(&predictor->workers[w].arena);
	if (predictor->basis)
		vc_basis_close(predictor->basis);
	vc_expansion_close(predictor->expansion);
	free(predictor->weights);
	free(predictor->workers);
	free(predictor);
}

/* A worker gets its memory with its first task, so idle threads cost none. */
static bool equip(struct worker *worker, const struct vc_predictor *predictor)
{
	const struct vc_model *model = predictor->model;

	if (worker->f)
		return !worker->arena.failed;
	VC_TAKE(&worker->arena, worker->f, model->machine_count);
	if (model->form == VC_TREE)
		VC_TAKE(&worker->arena, worker->route, 2 * predictor->block);
	if (predictor->expansion)
		VC_TAKE(&worker->arena, worker->values, predictor->block);
	if (predictor->basis) {
		VC_TAKE(&worker->arena, worker->sums, model->machine_count);
		VC_TAKE(&worker->arena, worker->values, predictor->block * model->vectors.n);
		VC_TAKE(&worker->arena, worker->turned, model->vectors.n);
	}
	return !worker->arena.failed;
}

static void sum_terms(struct lanes *restrict sums, const struct vc_machine *machine,
                      const struct lanes *restrict turned)
{
	*sums = (struct lanes){0};
	for (size_t t = 0; t < machine->term_count; t++) {
		const struct lanes *values = &turned[machine->terms[t].vector];
		const double coef = machine->terms[t].coef;

		for (size_t lane = 0; lane < LANES; lane++)
			sums->of[lane] += coef * values->of[lane];
	}
}

/* Lanes past the block's last row hold stale values, and their sums are never read. */
static void expand(struct worker *worker, const struct vc_predictor *predictor, size_t first)
{
	const struct vc_model *model = predictor->model;
	const size_t vectors = model->vectors.n;
	const double *values = worker->values + first * vectors;

	for (size_t j = 0; j < vectors; j++)
		for (size_t lane = 0; lane < LANES; lane++)
			worker->turned[j].of[lane] = values[lane * vectors + j];
	for (size_t m = 0; m < model->machine_count; m++)
		sum_terms(&worker->sums[m], &model->machines[m], worker->turned);
}

/* The value of machine m on row i, less its bias. */
static double sum_of(const struct worker *worker, const struct vc_predictor *predictor, size_t m,
                     const struct vc_rows *rows, size_t i)
{
	if (predictor->basis)
		return worker->sums[m].of[i % LANES];
	if (predictor->expansion)
		return worker->values[i];
	return predictor->model->form == VC_LINEAR
	               ? vc_rows_dot(rows, i, predictor->model->machines[m].w)
	               : 0;
}

static int decide_rows(const struct job *job, struct worker *worker, const struct vc_rows *rows,
                       size_t first, struct vc_err *err)
{
	const struct vc_predictor *predictor = job->predictor;
	const struct vc_model *model = predictor->model;

	if (predictor->expansion &&
	    vc_expansion_sums(worker->values, predictor->expansion, rows, err))
		return -1;
	if (predictor->basis &&
	    vc_basis_values(worker->values, predictor->basis, rows, 0, rows->n, err))
		return -1;
	for (size_t i = 0; i < rows->n; i++) {
		if (predictor->basis && i % LANES == 0)
			expand(worker, predictor, i);
		for (size_t m = 0; m < model->machine_count; m++)
			worker->f[m] =
			        model->machines[m].bias + sum_of(worker, predictor, m, rows, i);
		if (vc_decide(job->out, job->at + first + i, model, worker->f, err)) {
			worker->culprit = first + i;
			return -1;
		}
	}
	return 0;
}

static int predict_block(void *context, size_t index, size_t worker_index, struct vc_err *err)
{
	const struct job *job = context;
	const struct vc_predictor *predictor = job->predictor;
	const struct vc_model *model = predictor->model;
	struct worker *worker = &predictor->workers[worker_index];
	const size_t first = index * predictor->block;
	const size_t n = vc_min_size(predictor->block, job->n - first);
	struct vc_rows rows = {0};

	if (!equip(worker, predictor))
		return vc_fail_memory(err);
	if (model->form == VC_TREE) {
		vc_route_rows(job->out, job->at, &model->tree, job->x, first, n, worker->route);
		return 0;
	}
	if (vc_rows_gather(&rows, job->x, model->input_count, first, n, err))
		return -1;
	const int result = decide_rows(job, worker, &rows, first, err);

	vc_rows_free(&rows);
	return result;
}

int vc_predictor_run(struct vc_predictor *predictor, struct vc_predictions *out, size_t at,
                     const struct vc_column *x, size_t n, size_t *culprit, struct vc_err *err)
{
	struct job job = {predictor, out, x, at, n};
	const size_t blocks = (n + predictor->block - 1) / predictor->block;

	for (size_t w = 0; w < predictor->worker_count; w++)
		predictor->workers[w].culprit = n;
	const int result = vc_parallel(predictor->run, blocks, predict_block, &job, err);

	*culprit = n;
	for (size_t w = 0; w < predictor->worker_count; w++)
		*culprit = vc_min_size(*culprit, predictor->workers[w].culprit);
	return result;
}

int vc_predict(struct vc_predictions *out, const struct vc_model *model, const struct vc_column *x,
               size_t n, bool scores, const struct vc_run *run, struct vc_err *err)
{
	struct vc_predictor *predictor = NULL;
	size_t culprit;

	if (vc_predictions_open(out, n, vc_class_count(&model->target), scores, err))
		return -1;
	const bool failed = vc_predictor_open(&predictor, model, run, err) ||
	                    vc_predictor_run(predictor, out, 0, x, n, &culprit, err);

	vc_predictor_close(predictor);
	if (failed)
		vc_predictions_free(out);
	return failed ? -1 : 0;
}
