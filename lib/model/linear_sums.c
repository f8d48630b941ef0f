#include "model/linear_sums.h"

/* Lists are filled by counting: list k's length goes into starts[k + 2], and once those are added
 * up, starts[k + 1] is where its next item goes. */
static void take_lists(struct vc_rows *lists, struct vc_arena *arena)
{
	for (size_t k = 2; k < lists->n + 2; k++)
		lists->starts[k] += lists->starts[k - 1];
	VC_TAKE(arena, lists->keys, lists->starts[lists->n + 1]);
	VC_TAKE(arena, lists->values, lists->starts[lists->n + 1]);
}

static void add_item(struct vc_rows *lists, size_t list, size_t key, double value)
{
	const size_t at = lists->starts[list + 1]++;

	lists->keys[at] = (uint32_t)key;
	lists->values[at] = value;
}

/* The keys of at least so many vectors get weights: the fewest whose table is within `room` rows.
 * Returns the rows of the table. The others keep their counts in `holders`. */
static size_t choose_common(struct vc_linear_sums *sums, size_t room)
{
	const struct vc_rows *vectors = &sums->model->vectors;
	size_t *counts = sums->holders.starts + 2, least = 1, rows = vectors->dense;

	for (size_t p = 0; p < vectors->starts[vectors->n]; p++)
		counts[vectors->keys[p]]++;
	for (size_t common = SIZE_MAX; common > room;) {
		least *= 2;
		common = 0;
		for (size_t key = 0; key < vectors->sparse; key++)
			common += counts[key] >= least;
	}
	for (size_t key = 0; key < vectors->sparse; key++) {
		sums->place_of[key] = counts[key] >= least ? (uint32_t)++rows : 0;
		counts[key] = counts[key] >= least ? 0 : counts[key];
	}
	return rows;
}

static void fill(struct vc_linear_sums *sums)
{
	const struct vc_model *model = sums->model;
	const struct vc_rows *vectors = &model->vectors;
	const size_t machines = model->machine_count;

	for (size_t m = 0; m < machines; m++)
		for (size_t t = 0; t < model->machines[m].term_count; t++)
			add_item(&sums->terms, model->machines[m].terms[t].vector, m,
			         model->machines[m].terms[t].coef);
	for (size_t v = 0; v < vectors->n; v++) {
		for (size_t j = 0; j < vectors->dense; j++)
			vc_row_add(sums->weights + j * machines, vectors->x[v * vectors->dense + j],
			           &sums->terms, v);
		for (size_t p = vectors->starts[v]; p < vectors->starts[v + 1]; p++) {
			const size_t place = sums->place_of[vectors->keys[p]];

			if (place)
				vc_row_add(sums->weights + (place - 1) * machines,
				           vectors->values[p], &sums->terms, v);
			else
				add_item(&sums->holders, vectors->keys[p], v, vectors->values[p]);
		}
	}
}

int vc_linear_sums_open(struct vc_linear_sums *sums, const struct vc_model *model,
                        struct vc_err *err)
{
	const struct vc_rows *vectors = &model->vectors;
	struct vc_arena *arena = &sums->arena;

	sums->model = model;
	sums->holders.n = vectors->sparse;
	sums->terms.n = vectors->n;
	VC_TAKE(arena, sums->place_of, vectors->sparse);
	VC_TAKE(arena, sums->holders.starts, vectors->sparse + 2);
	VC_TAKE(arena, sums->terms.starts, vectors->n + 2);
	if (arena->failed)
		return vc_fail_memory(err);
	for (size_t m = 0; m < model->machine_count; m++)
		for (size_t t = 0; t < model->machines[m].term_count; t++)
			sums->terms.starts[model->machines[m].terms[t].vector + 2]++;
	take_lists(&sums->terms, arena);
	/* The table takes about as much memory as the model does. */
	const size_t room = 2 * (vectors->starts[vectors->n] + sums->terms.starts[vectors->n + 1]);

	VC_TAKE(arena, sums->weights,
	        choose_common(sums, room / vc_max_size(model->machine_count, 1)) *
	                model->machine_count);
	take_lists(&sums->holders, arena);
	if (arena->failed)
		return vc_fail_memory(err);
	fill(sums);
	return 0;
}

void vc_linear_sums_row(double *f, const struct vc_linear_sums *sums, const struct vc_rows *rows,
                        size_t i)
{
	const size_t machines = sums->model->machine_count;
	const struct vc_rows *holders = &sums->holders;

	for (size_t m = 0; m < machines; m++)
		f[m] = sums->model->machines[m].bias;
	for (size_t j = 0; j < rows->dense; j++)
		vc_vector_add(f, rows->x[i * rows->dense + j], sums->weights + j * machines,
		              machines);
	for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++) {
		const size_t key = rows->keys[p], place = sums->place_of[key];

		if (place)
			vc_vector_add(f, rows->values[p], sums->weights + (place - 1) * machines,
			              machines);
		for (size_t h = holders->starts[key]; h < holders->starts[key + 1]; h++)
			vc_row_add(f, rows->values[p] * holders->values[h], &sums->terms,
			           holders->keys[h]);
	}
}
