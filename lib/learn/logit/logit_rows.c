#include "learn/logit/logit_rows.h"
#include <math.h>
#include <stdlib.h>

enum {
	PROBES = 64,           /* rows from which a column's shift is chosen */
	CHUNK_CELLS = 1 << 16, /* wide rows come fewer to a chunk */
	FEWEST_ROWS = 16
};

struct rows_builder {
	struct vc_logit_rows *rows;
	const struct vc_data *data;
	size_t *firsts;   /* for each column: its first feature in the order of vc_rows_gather */
	uint32_t **found; /* for each worker: column * VC_LOGIT_CHUNK + row, for each sparse cell */
};

/* Whether most probes share one value, by the vote of Boyer and Moore. The shift is that value, or
 * else their mean. */
static bool find_shift(double *shift, const double *values, size_t n)
{
	const size_t step = n / PROBES + 1;
	size_t lead = 0, count = 0, same = 0;
	double sum = 0;

	for (size_t i = 0; i < n; i += step) {
		*shift = lead ? *shift : values[i];
		lead = values[i] == *shift ? lead + 1 : lead - 1;
	}
	for (size_t i = 0; i < n; i += step, count++) {
		same += values[i] == *shift;
		sum += values[i] - *shift;
	}
	if (2 * same > count)
		return true;
	*shift += sum / (double)count;
	return false;
}

/* A key that most rows have is dense. Until they are numbered, `place` is 1 for dense features. */
static void classify_keys(uint32_t *place, double *shifts, const struct vc_column *column, size_t n)
{
	for (size_t p = 0; p < column->starts[n]; p++) {
		place[column->codes[p]]++;
		shifts[column->codes[p]] += column->values[p];
	}
	for (size_t k = 0; k < column->levels->count; k++) {
		place[k] = 2 * (size_t)place[k] > n;
		shifts[k] = place[k] ? shifts[k] / (double)n : 0;
	}
}

static int number_features(struct rows_builder *builder, struct vc_err *err)
{
	struct vc_logit_rows *rows = builder->rows;
	const struct vc_data *data = builder->data;
	size_t count = 0;
	double *shifts;

	if (!VC_NEW(shifts, rows->features))
		return vc_fail_memory(err);
	for (size_t j = 0; j < data->d; j++) {
		if (data->x[j].type == VC_SPARSE)
			continue;
		rows->place[count] = !find_shift(&shifts[count], data->x[j].values, data->n);
		builder->firsts[j] = count++;
	}
	for (size_t j = 0; j < data->d; j++) {
		if (data->x[j].type != VC_SPARSE)
			continue;
		classify_keys(rows->place + count, shifts + count, &data->x[j], data->n);
		builder->firsts[j] = count;
		count += data->x[j].levels->count;
	}
	for (size_t f = 0; f < count; f++)
		rows->dense += rows->place[f];
	/* By column, so that the keys of a row rise as its columns are visited. */
	for (size_t j = 0, dense = 1, sparse = rows->dense; j < data->d; j++) {
		const size_t end = builder->firsts[j] + vc_feature_count(&data->x[j], 1);

		for (size_t f = builder->firsts[j]; f < end; f++) {
			rows->place[f] = (uint32_t)(rows->place[f] ? dense++ : sparse++);
			rows->shift[rows->place[f]] = shifts[f];
		}
	}
	free(shifts);
	return 0;
}

/* Fill the dense part. List in `found` the cells of ordered columns that are sparse and not 0, and
 * each row of a sparse column. Returns their number. */
static size_t scan_chunk(struct vc_logit_chunk *chunk, uint32_t *found,
                         const struct rows_builder *builder)
{
	const struct vc_logit_rows *rows = builder->rows;
	const size_t n = chunk->n, dense = rows->dense;
	size_t count = 0;

	for (size_t i = 0; i < n; i++)
		for (size_t j = 0; j < dense; j++)
			chunk->x[i * dense + j] = j ? -rows->shift[j] : 1;
	for (size_t j = 0; j < builder->data->d; j++) {
		const struct vc_column *column = &builder->data->x[j];
		const uint32_t base = (uint32_t)(j * VC_LOGIT_CHUNK);

		if (column->type == VC_SPARSE) {
			for (uint32_t i = 0; i < n; i++)
				found[count++] = base + i;
			continue;
		}
		const size_t place = rows->place[builder->firsts[j]];
		const double *values = column->values + chunk->first, shift = rows->shift[place];

		for (size_t i = 0; place < dense && i < n; i++)
			chunk->x[i * dense + place] += values[i];
		for (uint32_t i = 0; place >= dense && i < n; i++) {
			found[count] = base + i;
			count += islessgreater(values[i], shift) != 0;
		}
	}
	return count;
}

static void store_cell(const struct vc_logit_chunk *chunk, size_t p, size_t row, uint32_t key,
                       double value)
{
	chunk->owners[p] = (uint8_t)row;
	chunk->keys[p] = key;
	chunk->values[p] = value;
}

/* Advance ends[i] over the sparse cells of each row i; if the chunk has room for them, store them.
 */
static void place_cells(const struct vc_logit_chunk *chunk, size_t *ends, const uint32_t *found,
                        size_t count, const struct rows_builder *builder)
{
	const struct vc_logit_rows *rows = builder->rows;

	for (size_t c = 0; c < count; c++) {
		const size_t j = found[c] / VC_LOGIT_CHUNK, i = found[c] % VC_LOGIT_CHUNK;
		const struct vc_column *column = &builder->data->x[j];
		const uint32_t *place = rows->place + builder->firsts[j];
		const size_t row = chunk->first + i;

		if (column->type != VC_SPARSE) {
			if (chunk->keys)
				store_cell(chunk, ends[i], i, *place,
				           column->values[row] - rows->shift[*place]);
			ends[i]++;
			continue;
		}
		for (size_t p = column->starts[row]; p < column->starts[row + 1]; p++) {
			const uint32_t key = place[column->codes[p]];

			if (chunk->keys && key < rows->dense) {
				chunk->x[i * rows->dense + key] += column->values[p];
			} else if (chunk->keys)
				store_cell(chunk, ends[i], i, key, column->values[p]);

			ends[i] += key >= rows->dense;
		}
	}
}

static int build_chunk(void *context, size_t index, size_t worker, struct vc_err *err)
{
	const struct rows_builder *builder = context;
	struct vc_logit_chunk *chunk = &builder->rows->chunks[index];
	struct vc_arena *arena = &builder->rows->arenas[worker];
	size_t ends[VC_LOGIT_CHUNK] = {0};

	if (!builder->found[worker] && !VC_TAKE(arena, builder->found[worker],
	                                        builder->rows->chunks->n * builder->data->d + 1))
		return vc_fail_memory(err);
	if (!VC_TAKE(arena, chunk->x, chunk->n * builder->rows->dense) ||
	    !VC_TAKE(arena, chunk->starts, chunk->n + 1))
		return vc_fail_memory(err);
	const size_t count = scan_chunk(chunk, builder->found[worker], builder);

	place_cells(chunk, ends, builder->found[worker], count, builder);
	for (size_t i = 0; i < chunk->n; i++) {
		chunk->starts[i + 1] = chunk->starts[i] + ends[i];
		chunk->cells += ends[i];
		chunk->pairs += (double)ends[i] * (double)ends[i];
		ends[i] = chunk->starts[i];
	}
	if (!VC_TAKE(arena, chunk->keys, chunk->cells) ||
	    !VC_TAKE(arena, chunk->owners, chunk->cells) ||
	    !VC_TAKE(arena, chunk->values, chunk->cells))
		return vc_fail_memory(err);
	place_cells(chunk, ends, builder->found[worker], count, builder);
	return 0;
}

int vc_logit_rows_make(struct vc_logit_rows *rows, const struct vc_data *data,
                       const struct vc_run *run, struct vc_err *err)
{
	const size_t size = vc_min_size(VC_LOGIT_CHUNK, CHUNK_CELLS / data->d + FEWEST_ROWS);
	struct rows_builder builder = {.rows = rows, .data = data};

	*rows = (struct vc_logit_rows){.n = data->n,
	                               .dense = 1,
	                               .features = 1 + vc_feature_count(data->x, data->d),
	                               .chunk_count = (data->n + size - 1) / size};
	VC_TAKE(&rows->arena, rows->chunks, rows->chunk_count);
	VC_TAKE(&rows->arena, rows->place, rows->features);
	VC_TAKE(&rows->arena, rows->shift, rows->features);
	VC_TAKE(&rows->arena, rows->arenas, vc_workers(run));
	VC_TAKE(&rows->arena, builder.firsts, data->d);
	VC_TAKE(&rows->arena, builder.found, vc_workers(run));
	if (rows->arena.failed)
		return vc_fail_memory(err);
	rows->arena_count = vc_workers(run);
	if (number_features(&builder, err) < 0)
		return -1;
	for (size_t c = 0; c < rows->chunk_count; c++)
		rows->chunks[c] = (struct vc_logit_chunk){
		        .first = c * size, .n = vc_min_size(size, data->n - c * size)};
	if (vc_parallel(run, rows->chunk_count, build_chunk, &builder, err) < 0)
		return -1;
	for (size_t c = 0; c < rows->chunk_count; c++) {
		rows->sparse_cells += rows->chunks[c].cells;
		rows->sparse_pairs += rows->chunks[c].pairs;
	}
	return 0;
}

int vc_logit_spread(double *spread, const struct vc_logit_rows *rows, const double *weights,
                    struct vc_err *err)
{
	struct {
		double sum, squares;
	} * moments;

	if (!VC_NEW(moments, rows->features))
		return vc_fail_memory(err);
	for (const struct vc_logit_chunk *chunk = rows->chunks;
	     chunk < rows->chunks + rows->chunk_count; chunk++) {
		for (size_t i = 0; i < chunk->n; i++) {
			const double weight = weights ? weights[chunk->first + i] : 1,
			             *x = chunk->x + i * rows->dense;

			for (size_t j = 0; j < rows->dense; j++) {
				moments[j].sum += weight * x[j];
				moments[j].squares += weight * x[j] * x[j];
			}
			for (size_t p = chunk->starts[i]; p < chunk->starts[i + 1]; p++) {
				moments[chunk->keys[p]].sum += weight * chunk->values[p];
				moments[chunk->keys[p]].squares +=
				        weight * chunk->values[p] * chunk->values[p];
			}
		}
	}
	for (size_t f = 0; f + 1 < rows->features; f++) {
		const double mean = moments[rows->place[f]].sum / moments->sum;
		const double square = moments[rows->place[f]].squares / moments->sum;

		spread[f] = isfinite(square) ? sqrt(fmax(square - mean * mean, 0)) : INFINITY;
	}
	free(moments);
	return 0;
}

int vc_logit_transpose(struct vc_logit_columns *out, const struct vc_logit_rows *rows,
                       struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_logit_chunk *const end = rows->chunks + rows->chunk_count;
	const size_t cells = rows->n * rows->dense + rows->sparse_cells;

	if (!VC_TAKE(arena, out->starts, rows->features + 2) || !VC_TAKE(arena, out->rows, cells) ||
	    !VC_TAKE(arena, out->values, cells))
		return vc_fail_memory(err);
	/* Each of these moves from the start of its feature to its end, the start of the next. */
	size_t *const next = out->starts + 1;

	for (const struct vc_logit_chunk *chunk = rows->chunks; chunk < end; chunk++)
		for (size_t p = 0; p < chunk->cells; p++)
			next[chunk->keys[p] + 1]++;
	for (size_t j = 0; j < rows->features; j++)
		next[j + 1] += next[j] + (j < rows->dense ? rows->n : 0);
	for (const struct vc_logit_chunk *chunk = rows->chunks; chunk < end; chunk++) {
		for (size_t j = 0; j < rows->dense; j++) {
			for (size_t i = 0; i < chunk->n; i++) {
				out->rows[next[j]] = (uint32_t)(chunk->first + i);
				out->values[next[j]++] = chunk->x[i * rows->dense + j];
			}
		}
		for (size_t i = 0; i < chunk->n; i++) {
			for (size_t p = chunk->starts[i]; p < chunk->starts[i + 1]; p++) {
				out->rows[next[chunk->keys[p]]] = (uint32_t)(chunk->first + i);
				out->values[next[chunk->keys[p]]++] = chunk->values[p];
			}
		}
	}
	return 0;
}

void vc_logit_rows_free(struct vc_logit_rows *rows)
{
	for (size_t i = 0; i < rows->arena_count; i++)
		vc_arena_free(&rows->arenas[i]);
	vc_arena_free(&rows->arena);
}
