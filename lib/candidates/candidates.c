/* The cells and fields of a table. */
#include "candidates/candidates.h"
#include "base/number.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct vc_span not_available = {"NA", 2};

/* Rows have spare cells of NA, so that adding many columns does not copy them many times. */
static size_t room_for(size_t width)
{
	size_t room = 8;

	while (room < width)
		room *= 2;
	return room;
}

/* Give `row` room for `width` cells, keeping its first `kept`. */
static bool widen(struct vc_candidates *candidates, struct vc_candidates_row *row, size_t kept,
                  size_t width)
{
	const size_t room = room_for(width);
	struct vc_span *cells;

	if (!VC_TAKE(&candidates->arena, cells, room))
		return false;
	for (size_t j = 0; j < room; j++)
		cells[j] = j < kept ? row->cells[j] : not_available;
	row->cells = cells;
	return true;
}

int vc_candidates_column(struct vc_candidates *candidates, size_t *index, const char *name,
                         struct vc_err *err)
{
	const size_t width = candidates->columns.count;
	uint32_t found = vc_dict_find(&candidates->columns, vc_span_of(name));

	if (found == VC_NONE) {
		for (size_t i = 0; i < candidates->n && width == room_for(width); i++)
			if (!widen(candidates, &candidates->rows[i], width, width + 1))
				return vc_fail_memory(err);
		found = vc_dict_add(&candidates->columns, vc_span_of(name));
		if (found == VC_NONE)
			return vc_fail_memory(err);
	}
	*index = found;
	return 0;
}

int vc_candidates_add_row(struct vc_candidates *candidates, struct vc_err *err)
{
	struct vc_candidates_row row = {.file = "-"};

	if (!VC_RESERVE(candidates->rows, candidates->capacity, candidates->n + 1) ||
	    !widen(candidates, &row, 0, candidates->columns.count))
		return vc_fail_memory(err);
	candidates->rows[candidates->n++] = row;
	return 0;
}

int vc_candidates_set(struct vc_candidates *candidates, size_t row, size_t column,
                      struct vc_span text, struct vc_err *err)
{
	if (text.length == 0)
		text = not_available;
	else if (!(text.text = vc_arena_text(&candidates->arena, text.text, text.length)))
		return vc_fail_memory(err);
	candidates->rows[row].cells[column] = text;
	return 0;
}

int vc_candidates_set_number(struct vc_candidates *candidates, size_t row, size_t column,
                             double value, struct vc_err *err)
{
	char text[VC_PLAIN_SIZE];
	const size_t length = vc_format_plain(text, value);

	return vc_candidates_set(candidates, row, column, (struct vc_span){text, length}, err);
}

static bool is_present(struct vc_span cell)
{
	return cell.length > 0 && !vc_span_is(cell, "NA");
}

static bool find_cell(struct vc_span *out, const struct vc_candidates *candidates, size_t row,
                      const char *name)
{
	const uint32_t column = vc_dict_find(&candidates->columns, vc_span_of(name));

	if (column == VC_NONE || !is_present(candidates->rows[row].cells[column]))
		return false;
	*out = candidates->rows[row].cells[column];
	return true;
}

static bool has_key(struct vc_span pair, struct vc_span key)
{
	return pair.length > key.length && pair.text[key.length] == '=' &&
	       memcmp(pair.text, key.text, key.length) == 0;
}

static bool find_key(struct vc_span *out, const struct vc_candidates *candidates, size_t row,
                     const char *name)
{
	static const char *const lists[] = {"params", "evidence"};
	const struct vc_span key = vc_span_of(name);

	for (size_t i = 0; i < VC_COUNT(lists); i++) {
		struct vc_span rest, pair;

		if (!find_cell(&rest, candidates, row, lists[i]))
			continue;
		while (vc_span_next(&pair, &rest, ',')) {
			if (has_key(pair, key)) {
				out->text = pair.text + key.length + 1;
				out->length = pair.length - key.length - 1;
				return true;
			}
		}
	}
	return false;
}

static void add_pair(struct vc_buf *list, const char *key, struct vc_span text)
{
	if (text.length > 0) {
		vc_buf_key(list, key);
		vc_buf_add(list, text.text, text.length);
	}
}

int vc_candidates_set_evidence(struct vc_candidates *candidates, size_t row, const char *key,
                               struct vc_span text, struct vc_err *err)
{
	const uint32_t own = vc_dict_find(&candidates->columns, vc_span_of(key));
	struct vc_buf list = {0};
	struct vc_span rest, pair;
	size_t column;

	/* A column of that name would hide the key, so it takes the value too. */
	if (own != VC_NONE && vc_candidates_set(candidates, row, own, text, err) < 0)
		return -1;
	if (vc_candidates_column(candidates, &column, "evidence", err) < 0)
		return -1;
	const bool any = find_cell(&rest, candidates, row, "evidence");

	while (any && vc_span_next(&pair, &rest, ',')) {
		if (has_key(pair, vc_span_of(key))) {
			add_pair(&list, key, text);
			text.length = 0;
			continue;
		}
		if (list.length > 0)
			vc_buf_char(&list, ',');
		vc_buf_add(&list, pair.text, pair.length);
	}
	add_pair(&list, key, text);
	int result = vc_buf_check(&list, err);

	if (result == 0)
		result = vc_candidates_set(candidates, row, column,
		                           vc_span_of(vc_buf_string(&list)), err);
	vc_buf_free(&list);
	return result;
}

int vc_candidates_set_field(struct vc_candidates *candidates, size_t row, const char *name,
                            struct vc_span text, struct vc_err *err)
{
	const uint32_t column = vc_dict_find(&candidates->columns, vc_span_of(name));

	return column == VC_NONE ? vc_candidates_set_evidence(candidates, row, name, text, err)
	                         : vc_candidates_set(candidates, row, column, text, err);
}

bool vc_candidates_field(struct vc_span *out, const struct vc_candidates *candidates, size_t row,
                         const char *name)
{
	struct vc_span value;

	if (!find_cell(&value, candidates, row, name) &&
	    !(find_key(&value, candidates, row, name) && is_present(value)))
		return false;
	*out = value;
	return true;
}

double vc_field_value(const struct vc_candidates *candidates, size_t row, const char *name)
{
	struct vc_span text;
	double value;

	return vc_candidates_field(&text, candidates, row, name) && vc_parse_number(&value, text)
	               ? value
	               : NAN;
}

bool vc_field_is(const struct vc_candidates *candidates, size_t row, const char *name,
                 const char *value)
{
	struct vc_span text;

	return vc_candidates_field(&text, candidates, row, name) && vc_span_is(text, value);
}

bool vc_candidates_has(const struct vc_candidates *candidates, const char *name)
{
	struct vc_span value;

	if (vc_dict_find(&candidates->columns, vc_span_of(name)) != VC_NONE)
		return true;
	for (size_t row = 0; row < candidates->n; row++)
		if (find_key(&value, candidates, row, name))
			return true;
	return false;
}

int vc_candidates_blame(const struct vc_candidates *candidates, size_t row, struct vc_err *err)
{
	if (candidates->rows[row].line > 0)
		vc_err_prefix(err, "%s:%zu: ", candidates->rows[row].file,
		              candidates->rows[row].line);
	return -1;
}

int vc_candidates_number(double *out, const struct vc_candidates *candidates, size_t row,
                         const char *name, struct vc_err *err)
{
	struct vc_span text;

	*out = NAN;
	if (!vc_candidates_field(&text, candidates, row, name) || vc_parse_number(out, text))
		return 0;
	vc_err_set(err, VC_EDATA, "field '%s': \"%.*s\" is not a number", name, VC_QUOTE(text));
	return vc_candidates_blame(candidates, row, err);
}

void vc_candidates_free(struct vc_candidates *candidates)
{
	vc_dict_free(&candidates->columns);
	vc_arena_free(&candidates->arena);
	free(candidates->rows);
	*candidates = (struct vc_candidates){0};
}
