#include "learn/svm/twins.h"
#include "base/rng.h"
#include <stdlib.h>
#include <string.h>

/* Of a set of equal rows, those with the least and the greatest label. */
struct slot {
	uint64_t hash;
	uint32_t low, high;
	bool used;
};

static uint64_t hash_cell(size_t feature, double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof bits);
	return value == 0 ? 0 : vc_mix(bits + vc_mix(feature));
}

static uint64_t hash_row(const struct vc_rows *rows, size_t i)
{
	uint64_t hash = 0;

	for (size_t j = 0; j < rows->dense; j++)
		hash += hash_cell(j, rows->x[i * rows->dense + j]);
	if (rows->starts)
		for (size_t p = rows->starts[i]; p < rows->starts[i + 1]; p++)
			hash += hash_cell(rows->dense + rows->keys[p], rows->values[p]);
	return hash;
}

static size_t skip_zeros(const struct vc_rows *rows, size_t p, size_t end)
{
	while (p < end && rows->values[p] == 0)
		p++;
	return p;
}

static bool equal_rows(const struct vc_rows *rows, size_t a, size_t b)
{
	for (size_t j = 0; j < rows->dense; j++)
		if (rows->x[a * rows->dense + j] != rows->x[b * rows->dense + j])
			return false;
	if (!rows->starts)
		return true;
	const size_t p_end = rows->starts[a + 1], q_end = rows->starts[b + 1];

	for (size_t p = rows->starts[a], q = rows->starts[b];; p++, q++) {
		p = skip_zeros(rows, p, p_end);
		q = skip_zeros(rows, q, q_end);
		if (p == p_end || q == q_end)
			return p == p_end && q == q_end;
		if (rows->keys[p] != rows->keys[q] || rows->values[p] != rows->values[q])
			return false;
	}
}

static double label_of(const struct vc_data *data, size_t row)
{
	return data->labels ? data->labels[row] : data->y[row];
}

static int refuse(const struct vc_data *data, const struct slot *slot, struct vc_err *err)
{
	const size_t first = vc_min_size(slot->low, slot->high);
	const size_t second = vc_max_size(slot->low, slot->high);
	const char *file = vc_data_file(data, first), *other = vc_data_file(data, second);
	const char *cause =
	        data->labels ? "different labels" : "labels that differ by more than twice epsilon";

	if (file == other)
		return vc_fail(err, VC_EDATA,
		               "%s: not separable: lines %zu and %zu have equal inputs and %s; "
		               "use a finite -C",
		               file, data->lines[first], data->lines[second], cause);
	return vc_fail(err, VC_EDATA,
	               "not separable: %s:%zu and %s:%zu have equal inputs and %s; use a finite -C",
	               file, data->lines[first], other, data->lines[second], cause);
}

int vc_svm_refuse_twins(const struct vc_rows *rows, const struct vc_data *data, double epsilon,
                        struct vc_err *err)
{
	const size_t size = 2 * rows->n + 1;
	struct slot *slots;
	int result = 0;

	if (!VC_NEW(slots, size))
		return vc_fail_memory(err);
	for (uint32_t i = 0; i < rows->n && result == 0; i++) {
		const uint64_t hash = hash_row(rows, i);
		size_t at = hash % size;

		while (slots[at].used &&
		       (slots[at].hash != hash || !equal_rows(rows, slots[at].low, i)))
			at = (at + 1) % size;
		struct slot *slot = &slots[at];

		if (!slot->used)
			*slot = (struct slot){hash, i, i, true};
		else if (label_of(data, i) < label_of(data, slot->low))
			slot->low = i;
		else if (label_of(data, i) > label_of(data, slot->high))
			slot->high = i;
		if (label_of(data, slot->high) - label_of(data, slot->low) > 2 * epsilon)
			result = refuse(data, slot, err);
	}
	free(slots);
	return result;
}
