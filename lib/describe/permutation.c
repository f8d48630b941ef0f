/* Permutation importance (Breiman 2001): how much worse a model does when one column's cells are
 * shuffled among the rows, which keeps their values and takes away what they tell. */
#include "base/rng.h"
#include "describe/row_sample.h"
#include "score/metrics.h"
#include <math.h>
#include <stdlib.h>

/* A small table is shuffled several times, up to about as many rows in all as a large one gives. */
enum { MOST_ROWS = 20000, MOST_SHUFFLES = 20 };

struct shuffled_column {
	size_t column;
	double rise, se, auc_drop;
};

struct shuffling {
	struct vc_showing *show;
	struct vc_row_sample sample;
	uint32_t *labels, *order;
	double *y;
	double *loss, *rise; /* of each row: unshuffled, and its mean change */
	double auc;          /* unshuffled; NaN unless there are rows of two classes */
	size_t shuffles;
};

static double row_loss(const struct shuffling *job, size_t r)
{
	const struct vc_predictions *predictions = &job->sample.predictions;

	return predictions->labels ? predictions->labels[r] != job->labels[r]
	                           : pow(predictions->values[r] - job->y[r], 2);
}

static int predict(struct shuffling *job, double *auc, size_t column, const uint32_t *donors,
                   struct vc_err *err)
{
	struct vc_ranking ranking = {.auc = NAN};

	if (vc_row_sample_predict(&job->sample, column, donors, err) < 0)
		return -1;
	if (job->sample.predictions.classes == 2 &&
	    vc_rank_quality(&ranking, &job->sample.predictions, job->labels, 1, err) < 0)
		return -1;
	*auc = ranking.auc;
	return 0;
}

/* Every column gets the same shuffles, so that the differences between columns are less noisy. */
static int measure(struct shuffling *job, struct shuffled_column *out, struct vc_err *err)
{
	const size_t n = job->sample.n;
	struct vc_rng rng = vc_rng_seed(1, "importance");
	double squares = 0;

	for (size_t s = 0; s < job->shuffles; s++) {
		double auc;

		vc_rng_permutation(&rng, job->order, n);
		if (predict(job, &auc, out->column, job->order, err) < 0)
			return -1;
		out->auc_drop += (job->auc - auc) / (double)job->shuffles;
		for (size_t r = 0; r < n; r++)
			job->rise[r] += (row_loss(job, r) - job->loss[r]) / (double)job->shuffles;
	}
	for (size_t r = 0; r < n; r++)
		out->rise += job->rise[r];
	out->rise /= (double)n;
	for (size_t r = 0; r < n; job->rise[r++] = 0)
		squares += pow(job->rise[r] - out->rise, 2);
	out->se = sqrt(squares / (double)(n - 1) / (double)n);
	return 0;
}

static int start(struct shuffling *job, struct vc_err *err)
{
	struct vc_row_sample *sample = &job->sample;
	struct vc_arena *arena = &job->show->arena;
	const struct vc_outcome *truth = &sample->truth;
	const size_t n = sample->n;

	if (n < 2)
		return vc_fail(err, VC_EDATA, "%s: one row cannot be shuffled",
		               sample->chunk.batch.file);
	VC_TAKE(arena, job->labels, n);
	VC_TAKE(arena, job->order, n);
	VC_TAKE(arena, job->y, n);
	VC_TAKE(arena, job->loss, n);
	VC_TAKE(arena, job->rise, n);
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t r = 0; r < n; r++) {
		job->labels[r] = truth->labels ? truth->labels[sample->rows[r]] : 0;
		job->y[r] = truth->y ? truth->y[sample->rows[r]] : 0;
	}
	if (predict(job, &job->auc, 0, NULL, err) < 0)
		return -1;
	for (size_t r = 0; r < n; r++)
		job->loss[r] = row_loss(job, r);
	job->shuffles = vc_min_size(MOST_ROWS / n, MOST_SHUFFLES);
	return 0;
}

static int compare_shuffled(const void *a, const void *b)
{
	const struct shuffled_column *x = a, *y = b;

	if (x->rise > y->rise || x->rise < y->rise)
		return x->rise > y->rise ? -1 : 1;
	if (x->auc_drop > y->auc_drop || x->auc_drop < y->auc_drop)
		return x->auc_drop > y->auc_drop ? -1 : 1;
	return (x->column > y->column) - (x->column < y->column);
}

static int tabulate(struct shuffling *job, struct vc_err *err)
{
	const struct vc_dict *names = vc_row_sample_names(&job->sample);
	struct vc_showing *show = job->show;
	struct shuffled_column *columns;
	size_t count = 0;

	if (!VC_TAKE(&show->arena, columns, job->sample.used_count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < names->count; j++) {
		if (!job->sample.used[j])
			continue;
		vc_progress(show->run, "shuffling", (double)count / (double)job->sample.used_count);
		columns[count].column = j;
		if (measure(job, &columns[count++], err) < 0)
			return -1;
	}
	qsort(columns, count, sizeof *columns, compare_shuffled);
	vc_tab_columns(show, "column importance se");
	for (const struct shuffled_column *column = columns; column < columns + count; column++) {
		vc_tab_row(show);
		vc_tab_text(show, "column", names->items[column->column].text);
		vc_tab_number(show, "importance", column->rise);
		vc_tab_number(show, "se", column->se);
		if (job->sample.predictions.classes == 2)
			vc_tab_number(show, "auc_drop", column->auc_drop);
	}
	return 0;
}

int vc_show_permutation(struct vc_showing *show, struct vc_err *err)
{
	struct shuffling job = {.show = show};
	int result = vc_row_sample_open(&job.sample, show, true, MOST_ROWS, err);

	if (result == 0)
		result = start(&job, err);
	if (result == 0)
		result = tabulate(&job, err);
	vc_row_sample_close(&job.sample);
	return result;
}
