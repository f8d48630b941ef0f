/* Writing a derived table, once its columns are chosen and bound. */
#include "csv/writer.h"
#include "feature/derive.h"
#include <string.h>

int vc_derive_type_batch(struct vc_deriver *deriver, struct vc_err *err)
{
	struct vc_row_marks marks;

	if (vc_reader_marks(deriver->typed.reader, &marks, &deriver->chunk_arena, err) < 0)
		return -1;
	return vc_typed_stream_type(&deriver->typed, &deriver->chunk, &deriver->chunk_arena, err);
}

/* The cells of a row role: those of the table, or of the stream's current batch. */
static struct vc_outlet role_outlet(const struct vc_deriver *deriver, enum vc_row_role role)
{
	static const struct vc_span one = {"1", 1};
	const struct vc_batch *batch = &deriver->chunk.batch;

	if (role == VC_DOUBT)
		return (struct vc_outlet){.cells = &one};
	if (deriver->rows)
		return (struct vc_outlet){.cells = deriver->rows->passed[role].cells,
		                          .stride = 1,
		                          .comma = deriver->rows->passed[role].comma};
	return (struct vc_outlet){.cells = batch->n ? batch->cells + deriver->roles->column[role]
	                                            : NULL,
	                          .stride = batch->width,
	                          .comma = deriver->role_commas[role]};
}

static int print_rows(struct vc_deriver *deriver, size_t end, struct vc_err *err)
{
	struct vc_outlet *first = deriver->outlets;

	for (enum vc_row_role role = VC_ROW_ROLES; role-- > VC_HELD;)
		if (deriver->role_names[role])
			*--first = role_outlet(deriver, role);
	return vc_print_rows(&deriver->text, first,
	                     (size_t)(deriver->outlets - first) + deriver->names.count,
	                     &deriver->chunk, &deriver->next, end, deriver->run, err);
}

/* The name of the held column ends with a digest of the others, so it is made last. */
static int write_header(struct vc_deriver *deriver, struct vc_err *err)
{
	struct vc_buf doubt = {0}, held = {0};
	struct vc_span *names;
	size_t count = 0;

	if (!VC_TAKE(&deriver->arena, names, VC_ROW_ROLES + deriver->names.count))
		return vc_fail_memory(err);
	if (deriver->doubt) {
		vc_write_role_name(&doubt, VC_DOUBT, vc_span_of(deriver->doubt));
		deriver->role_names[VC_DOUBT] =
		        vc_arena_text(&deriver->arena, vc_buf_string(&doubt), doubt.length);
	}
	for (size_t role = 0; role < VC_ROW_ROLES; role++)
		if (deriver->role_names[role])
			names[count++] = vc_span_of(deriver->role_names[role]);
	memcpy(names + count, deriver->names.items, deriver->names.count * sizeof *names);
	count += deriver->names.count;
	if (deriver->hold.present) {
		vc_hold_write(&held, &deriver->hold, names + 1, count - 1);
		names[0] = vc_span_of(vc_buf_string(&held));
	}
	vc_write_header(&deriver->text, names, count);
	vc_buf_char(&deriver->text, '\n');
	deriver->text.failed |= doubt.failed || held.failed || deriver->arena.failed;
	vc_buf_free(&doubt);
	vc_buf_free(&held);
	return vc_buf_check(&deriver->text, err);
}

static int next_of_data(struct vc_deriver *deriver, struct vc_err *err)
{
	enum { MOST_ROWS = 1 << 16 };
	const struct vc_data *data = deriver->rows;
	size_t end = data->files ? deriver->next : data->n;

	/* A piece stays within one file, which its errors name. */
	while (end < data->n && end - deriver->next < MOST_ROWS &&
	       data->files[end] == data->files[deriver->next])
		end++;
	deriver->chunk.batch.file = vc_data_file(data, deriver->next);
	vc_progress(deriver->run, "writing", (double)deriver->next / (double)data->n);
	const int result = print_rows(deriver, end, err);

	deriver->done = deriver->next == data->n;
	return result;
}

static void point_at_cells(struct vc_deriver *deriver)
{
	const struct vc_batch *batch = &deriver->chunk.batch;

	for (size_t j = 0; j < deriver->names.count; j++) {
		struct vc_outlet *outlet = &deriver->outlets[j];

		if (outlet->recipe->slot < VC_SLOT_ZERO && outlet->recipe->key == VC_NONE) {
			outlet->cells =
			        batch->cells + deriver->typed.requests[outlet->recipe->slot].column;
			outlet->stride = batch->width;
		}
	}
}

static int next_of_stream(struct vc_deriver *deriver, struct vc_err *err)
{
	struct vc_typed_batch *chunk = &deriver->chunk;

	if (chunk->batch.n > 0 && deriver->next == chunk->batch.n) {
		vc_arena_free(&deriver->chunk_arena);
		deriver->next = 0;
		if (vc_reader_next(deriver->typed.reader, &chunk->batch, err) < 0)
			return -1;
		if (vc_derive_type_batch(deriver, err) < 0)
			return -1;
	}
	if (chunk->batch.n == 0) {
		deriver->done = true;
		vc_typed_stream_report(&deriver->typed);
		return 0;
	}
	if (deriver->next == 0)
		point_at_cells(deriver);
	return print_rows(deriver, chunk->batch.n, err);
}

int vc_derive_next(struct vc_deriver *deriver, struct vc_err *err)
{
	if (!deriver->started && write_header(deriver, err) < 0)
		return -1;
	deriver->started = true;
	return deriver->rows ? next_of_data(deriver, err) : next_of_stream(deriver, err);
}

void vc_derive_close(struct vc_deriver *deriver)
{
	vc_buf_free(&deriver->text);
	vc_typed_stream_close(&deriver->typed);
	vc_data_free(&deriver->data);
	vc_dict_free(&deriver->names);
	vc_arena_free(&deriver->arena);
	vc_arena_free(&deriver->chunk_arena);
}
