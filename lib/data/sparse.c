#include "data/sparse.h"
#include "base/number.h"
#include "data/levels.h"
#include "parse/spelling.h"
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 256, AHEAD = 16 };

/* Keys are first tried as their own codes, which needs no table and no order among the threads. */
enum keying { AS_NUMBERS, ADD_TO_KEYS, FIND_IN_KEYS };

struct sparse_job {
	const struct vc_cells *cells;
	const struct vc_run *run;
	size_t *starts;
	uint32_t *codes;
	double *values;
	enum keying keying;
	const struct vc_dict *keys;
	struct vc_dict *new_keys;
	atomic_bool has_words;   /* some key is not a plain whole number */
	const uint32_t *recoded; /* if not NULL, the final code for each first one */
};

struct sparse_pair {
	uint32_t code;
	double value;
};

static size_t block_end(const struct sparse_job *job, size_t block)
{
	return vc_min_size((block + 1) * BLOCK_ROWS, job->cells->n);
}

static int each_block(struct sparse_job *job, const struct vc_run *run, vc_task_fn *task,
                      struct vc_err *err)
{
	return vc_parallel(run, (job->cells->n + BLOCK_ROWS - 1) / BLOCK_ROWS, task, job, err);
}

/* In runs short enough to be summed in a byte, which compilers turn into vector code. */
static size_t count_commas(struct vc_span cell)
{
	size_t count = 0;

	for (size_t from = 0; from < cell.length; from += 240) {
		const size_t length = vc_min_size(240, cell.length - from);
		unsigned char some = 0;

		for (size_t i = 0; i < length; i++)
			some = (unsigned char)(some + (cell.text[from + i] == ','));
		count += some;
	}
	return count;
}

static int count_block(void *context, size_t block, size_t worker, struct vc_err *err)
{
	const struct sparse_job *job = context;

	(void)worker, (void)err;
	for (size_t i = block * BLOCK_ROWS; i < block_end(job, block); i++) {
		const struct vc_span cell = vc_cell_at(job->cells, i);

		job->starts[i + 1] =
		        !cell.length || vc_span_is(cell, "0") ? 0 : 1 + count_commas(cell);
	}
	return 0;
}

/* A pair whose key is up to nine digits without a leading zero. Returns its end, or NULL. */
static const char *scan_numbered(struct sparse_pair *pair, const char *start, const char *end)
{
	const char *at = start;

	for (pair->code = 0; at < end && vc_is_digit(*at); at++)
		pair->code = 10 * pair->code + (uint32_t)(*at - '0');
	if (at == start || at - start > 9 || (*start == '0' && at - start > 1) || at == end ||
	    *at != ':')
		return NULL;
	at = vc_scan_number(&pair->value, at + 1, end);
	return at && (at == end || *at == ',') && isfinite(pair->value) ? at : NULL;
}

static bool read_numbered_row(const struct sparse_job *job, size_t row)
{
	const struct vc_span cell = vc_cell_at(job->cells, row);
	const char *at = cell.text, *end = at + cell.length;

	for (size_t p = job->starts[row]; p < job->starts[row + 1]; p++) {
		struct sparse_pair pair;

		if (!(at = scan_numbered(&pair, at, end)))
			return false;
		at += at < end;
		job->codes[p] = pair.code;
		job->values[p] = pair.value;
	}
	return true;
}

static int read_named_row(const struct sparse_job *job, size_t row, struct vc_err *err)
{
	struct vc_span rest = vc_cell_at(job->cells, row), text;

	for (size_t p = job->starts[row];
	     p < job->starts[row + 1] && vc_span_next(&text, &rest, ','); p++) {
		size_t after = text.length;

		while (after && text.text[after - 1] != ':')
			after--;
		const struct vc_span key =
		        vc_span_trim((struct vc_span){text.text, after ? after - 1 : 0});
		const struct vc_span value =
		        vc_span_trim((struct vc_span){text.text + after, text.length - after});

		if (!key.length || !vc_parse_finite(&job->values[p], value))
			return vc_fail_at(err, vc_cell_place(job->cells, row),
			                  "\"%.*s\" is not a key, a colon and a finite number; "
			                  "write 0 for a row "
			                  "without pairs",
			                  VC_QUOTE(text));
		if (job->keying == FIND_IN_KEYS)
			job->codes[p] = vc_dict_find(job->keys, key);
		else if ((job->codes[p] = vc_dict_add(job->new_keys, key)) == VC_NONE)
			return vc_fail_memory(err);
	}
	return 0;
}

static int read_block(void *context, size_t block, size_t worker, struct vc_err *err)
{
	struct sparse_job *job = context;

	(void)worker;
	for (size_t i = block * BLOCK_ROWS; i < block_end(job, block); i++) {
		if (job->keying != AS_NUMBERS) {
			if (read_named_row(job, i, err) < 0)
				return -1;
		} else if (job->has_words || !read_numbered_row(job, i)) {
			job->has_words = true;
			break;
		}
	}
	return 0;
}

static int compare_pairs(const void *a, const void *b)
{
	const struct sparse_pair *left = a, *right = b;

	return (left->code > right->code) - (left->code < right->code);
}

static int sort_row(const struct sparse_job *job, size_t row, struct vc_err *err)
{
	const size_t count = job->starts[row + 1] - job->starts[row];
	uint32_t *codes = job->codes + job->starts[row];
	double *values = job->values + job->starts[row];
	struct sparse_pair *pairs;

	if (!VC_NEW(pairs, count))
		return vc_fail_memory(err);
	for (size_t p = 0; p < count; p++)
		pairs[p] = (struct sparse_pair){codes[p], values[p]};
	qsort(pairs, count, sizeof *pairs, compare_pairs);
	for (size_t p = 0; p < count; p++) {
		codes[p] = pairs[p].code;
		values[p] = pairs[p].value;
	}
	free(pairs);
	for (size_t p = 1; p < count && codes[p] != VC_NONE; p++)
		if (codes[p] == codes[p - 1])
			return vc_fail_at(err, vc_cell_place(job->cells, row),
			                  "the key \"%.*s\" occurs twice; keep one",
			                  VC_QUOTE(job->keys->items[codes[p]]));
	return 0;
}

static int order_block(void *context, size_t block, size_t worker, struct vc_err *err)
{
	const struct sparse_job *job = context;

	(void)worker;
	for (size_t i = block * BLOCK_ROWS; i < block_end(job, block); i++) {
		uint32_t least = 0;
		bool rising = true;

		for (size_t p = job->starts[i]; p < job->starts[i + 1]; p++) {
			if (job->recoded)
				job->codes[p] = job->recoded[job->codes[p]];
			rising &= job->codes[p] >= least;
			least = job->codes[p] + (job->codes[p] != VC_NONE);
		}
		if (!rising && sort_row(job, i, err) < 0)
			return -1;
	}
	return 0;
}

static int make_room(struct sparse_job *job, struct vc_column *out, struct vc_arena *arena,
                     struct vc_err *err)
{
	const size_t n = job->cells->n;

	if (!VC_TAKE(arena, job->starts, n + 1))
		return vc_fail_memory(err);
	if (each_block(job, job->run, count_block, err) < 0)
		return -1;
	for (size_t i = 0; i < n; i++)
		job->starts[i + 1] += job->starts[i];
	if (!VC_TAKE(arena, job->codes, job->starts[n]) ||
	    !VC_TAKE(arena, job->values, job->starts[n]))
		return vc_fail_memory(err);
	out->starts = job->starts;
	out->codes = job->codes;
	out->values = job->values;
	return 0;
}

/* Number the keys that occur, through a table with a place for each number below `limit`. */
static int rank_numbers(uint32_t **ranks, const struct sparse_job *job, size_t limit,
                        struct vc_err *err)
{
	if (!VC_NEW(*ranks, limit))
		return vc_fail_memory(err);
	for (size_t p = 0, pairs = job->starts[job->cells->n]; p < pairs; p++)
		(*ranks)[job->codes[p]] = 1;
	for (size_t key = 0; key < limit; key++) {
		char text[VC_NUMBER_SIZE];

		if (key + AHEAD < limit && (*ranks)[key + AHEAD])
			vc_dict_prefetch(job->new_keys,
			                 (struct vc_span){text, vc_format_size(text, key + AHEAD)});
		if (!(*ranks)[key])
			continue;
		(*ranks)[key] = vc_dict_add(job->new_keys,
		                            (struct vc_span){text, vc_format_size(text, key)});
		if ((*ranks)[key] == VC_NONE)
			return vc_fail_memory(err);
	}
	return 0;
}

static int rank_words(uint32_t **ranks, struct sparse_job *job, struct vc_err *err)
{
	const struct vc_run one_thread = {0};
	bool whole = true;
	size_t number;

	job->keying = ADD_TO_KEYS;
	if (each_block(job, &one_thread, read_block, err) < 0)
		return -1;
	for (size_t k = 0; whole && k < job->keys->count; k++)
		whole = vc_parse_size(&number, job->keys->items[k]);
	return vc_dict_sort(job->new_keys, ranks, whole, err);
}

int vc_sparse_read(struct vc_column *out, struct vc_dict *keys, const struct vc_cells *cells,
                   struct vc_arena *arena, const struct vc_run *run, struct vc_err *err)
{
	struct sparse_job job = {.cells = cells, .run = run, .keys = keys, .new_keys = keys};
	uint32_t *ranks = NULL, largest = 0;

	if (make_room(&job, out, arena, err) < 0)
		return -1;
	if (each_block(&job, run, read_block, err) < 0)
		return -1;
	const size_t pairs = job.starts[cells->n];

	for (size_t p = 0; p < pairs; p++)
		largest = job.codes[p] > largest ? job.codes[p] : largest;
	int status = job.has_words || largest / 4 > pairs + 1024
	                     ? rank_words(&ranks, &job, err)
	                     : rank_numbers(&ranks, &job, largest + 1, err);

	job.recoded = ranks;
	if (status == 0)
		status = each_block(&job, run, order_block, err);
	free(ranks);
	out->levels = keys;
	return status;
}

int vc_sparse_match(struct vc_column *out, const struct vc_cells *cells, struct vc_arena *arena,
                    const struct vc_run *run, struct vc_err *err)
{
	const struct vc_dict none = {0};
	struct sparse_job job = {.cells = cells,
	                         .run = run,
	                         .keying = FIND_IN_KEYS,
	                         .keys = out->levels ? out->levels : &none};
	size_t kept = 0, p = 0;
	double *unseen;

	if (make_room(&job, out, arena, err) < 0)
		return -1;
	if (each_block(&job, run, read_block, err) < 0)
		return -1;
	if (each_block(&job, run, order_block, err) < 0)
		return -1;
	if (!VC_TAKE(arena, unseen, cells->n))
		return vc_fail_memory(err);
	for (size_t i = 0; i < cells->n; i++) {
		for (; p < job.starts[i + 1]; p++) {
			unseen[i] += job.codes[p] == VC_NONE ? job.values[p] * job.values[p] : 0;
			job.codes[kept] = job.codes[p];
			job.values[kept] = job.values[p];
			kept += job.codes[p] != VC_NONE;
		}
		job.starts[i + 1] = kept;
	}
	out->unseen = kept < p ? unseen : NULL;
	return 0;
}
