/* Levels recur, so a text cell whose very bytes were met before in its field is neither split nor
 * looked up again. */
#ifndef VC_CSV_ROWS_KNOWN_CELLS_H
#define VC_CSV_ROWS_KNOWN_CELLS_H
#include "csv/rows/byte_vector.h"

enum { VC_KNOWN_BYTES = 32, VC_KNOWN_BITS = 10 };

struct vc_known_cell {
	vc_bytes head, tail; /* its bytes, with the one that ends it, and then zeros */
	uint32_t field, code;
};

/* Starts as {0}. A new cell takes the place of an old one. For one thread. */
struct vc_known_cells {
	struct vc_known_cell cells[1 << VC_KNOWN_BITS];
};

/* Fill in `cell` but for its code, and give its place. VC_KNOWN_BYTES of `text` are read. */
static inline size_t vc_key_cell(struct vc_known_cell *cell, size_t field, const char *text,
                                 ptrdiff_t length)
{
	cell->head = vc_load_bytes(text) & vc_first_bytes(length);
	cell->tail = vc_load_bytes(text + 16) & vc_first_bytes(length - 16);
	cell->field = (uint32_t)field;
	const vc_two_words sums = (vc_two_words)cell->head + (vc_two_words)cell->tail;

	return (size_t)((sums[0] + 3 * sums[1] + (field << 16)) * 0x9e3779b97f4a7c15U >>
	                (64 - VC_KNOWN_BITS));
}

/* If the cell at `text` is known, set its code and give the place after its `ending`; else NULL. */
static inline const char *vc_find_known(uint32_t *code, const struct vc_known_cells *known,
                                        size_t field, const char *text, vc_bytes ending)
{
	const unsigned ends = vc_bits_of_mask(vc_load_bytes(text) == ending) |
	                      vc_bits_of_mask(vc_load_bytes(text + 16) == ending) << 16;
	struct vc_known_cell key;

	if (!ends)
		return NULL;
	const ptrdiff_t length = __builtin_ctz(ends) + 1;
	const struct vc_known_cell *const cell =
	        &known->cells[vc_key_cell(&key, field, text, length)];

	if (cell->field != key.field ||
	    vc_bits_of_mask((cell->head == key.head) & (cell->tail == key.tail)) != 0xffff)
		return NULL;
	*code = cell->code;
	return text + length;
}
#endif
