/* Numbers in letters of six bits: exact, and far quicker and shorter than decimals. */
#include "model/pack.h"
#include <math.h>
#include <string.h>

static const char letters[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_";

/* The first letter of a real. Below WHOLE it is the value itself. */
enum {
	WHOLE = 30,  /* a count follows, which is the value */
	ZEROS = 31,  /* a count follows: that many zeros of a list */
	RECENT = 32, /* with the next letter, ten bits that name a recent real */
	FULL = 48    /* with the next ten letters, the 64 bits of a double */
};
enum { MORE = 32, LONGEST = 16, NO_LETTER = 64 };

static size_t recent_slot(uint64_t bits)
{
	return (size_t)(((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U) >> 54);
}

static void flush(struct vc_packer *packer)
{
	vc_buf_add(packer->out, packer->pending, packer->length);
	packer->length = 0;
}

/* Where to write up to LONGEST letters. */
static char *room(struct vc_packer *packer)
{
	if (packer->length + LONGEST > sizeof packer->pending)
		flush(packer);
	return packer->pending + packer->length;
}

static size_t spell_count(char *text, uint64_t count)
{
	size_t length = 0;

	for (; count >= MORE; count /= MORE)
		text[length++] = letters[MORE + count % MORE];
	text[length++] = letters[count];
	return length;
}

void vc_pack_count(struct vc_packer *packer, size_t count)
{
	const size_t length = spell_count(room(packer), count);

	packer->length += length;
}

static size_t spell_real(char *text, struct vc_packer *packer, double value)
{
	uint64_t bits;

	if (value >= 0 && value <= UINT32_MAX && value == (uint32_t)value) {
		text[0] = letters[value < WHOLE ? (uint32_t)value : WHOLE];
		return value < WHOLE ? 1 : 1 + spell_count(text + 1, (uint32_t)value);
	}
	memcpy(&bits, &value, sizeof bits);
	const size_t slot = recent_slot(bits);

	if (packer->recent[slot] == bits) {
		text[0] = letters[RECENT + slot / 64];
		text[1] = letters[slot % 64];
		return 2;
	}
	packer->recent[slot] = bits;
	packer->not_finite |= !isfinite(value);
	text[0] = letters[FULL + (bits >> 60)];
	for (unsigned i = 1; i <= 10; i++)
		text[i] = letters[(bits >> (60 - 6 * i)) % 64];
	return 11;
}

void vc_pack_real(struct vc_packer *packer, double value)
{
	const size_t length = spell_real(room(packer), packer, value);

	packer->length += length;
}

void vc_pack_reals(struct vc_packer *packer, const double *values, size_t count)
{
	for (size_t i = 0; i < count;) {
		size_t zeros = 0;

		while (i + zeros < count && values[i + zeros] == 0)
			zeros++;
		if (zeros < 2) {
			vc_pack_real(packer, values[i++]);
			continue;
		}
		char *text = room(packer);

		text[0] = letters[ZEROS];
		packer->length += 1 + spell_count(text + 1, zeros);
		i += zeros;
	}
}

void vc_pack_finish(struct vc_packer *packer)
{
	flush(packer);
	memset(packer->recent, 0, sizeof packer->recent);
}

static unsigned letter_value(unsigned char letter)
{
	/* One more than the value, for each ASCII byte from '-' on. */
	static const unsigned char values['z' - '-' + 1] = {
	        63, 0,  0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 0,  0,  0,  0,  0,  0,  0,
	        37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56,
	        57, 58, 59, 60, 61, 62, 0,  0,  0,  0,  64, 0,  11, 12, 13, 14, 15, 16, 17, 18,
	        19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36};
	const unsigned at = (unsigned)letter - '-';

	return at < sizeof values && values[at] ? values[at] - 1U : NO_LETTER;
}

static unsigned fault(struct vc_unpacker *unpacker)
{
	unpacker->broken = true;
	unpacker->rest.length = 0;
	return 0;
}

static inline unsigned next_letter(struct vc_unpacker *unpacker)
{
	if (!unpacker->rest.length)
		return fault(unpacker);
	const unsigned value = letter_value((unsigned char)*unpacker->rest.text++);

	unpacker->rest.length--;
	return value == NO_LETTER ? fault(unpacker) : value;
}

size_t vc_unpack_count(struct vc_unpacker *unpacker, size_t most)
{
	uint64_t count = 0;

	for (unsigned shift = 0; shift < 60; shift += 5) {
		const unsigned letter = next_letter(unpacker);

		count |= (uint64_t)(letter % MORE) << shift;
		if (letter < MORE)
			return count <= most && !unpacker->broken ? (size_t)count : fault(unpacker);
	}
	return fault(unpacker);
}

uint32_t vc_unpack_index(struct vc_unpacker *unpacker, size_t limit)
{
	return limit ? (uint32_t)vc_unpack_count(unpacker, vc_min_size(limit, UINT32_MAX) - 1)
	             : fault(unpacker);
}

size_t vc_unpack_length(struct vc_unpacker *unpacker)
{
	return vc_unpack_count(unpacker, vc_min_size(unpacker->rest.length, VC_ROWS_MAX));
}

static double real_after(struct vc_unpacker *unpacker, unsigned letter)
{
	uint64_t bits;
	double value;

	if (letter < WHOLE)
		return letter;
	if (letter == WHOLE)
		return (double)vc_unpack_count(unpacker, UINT32_MAX);
	if (letter == ZEROS)
		return fault(unpacker);
	if (letter < FULL) {
		bits = unpacker->recent[(letter - RECENT) * 64 + next_letter(unpacker)];
	} else {
		bits = letter - FULL;
		for (unsigned i = 0; i < 10; i++)
			bits = bits << 6 | next_letter(unpacker);
		unpacker->recent[recent_slot(bits)] = bits;
	}
	memcpy(&value, &bits, sizeof value);
	return isfinite(value) && !unpacker->broken ? value : fault(unpacker);
}

double vc_unpack_real(struct vc_unpacker *unpacker)
{
	return real_after(unpacker, next_letter(unpacker));
}

void vc_unpack_reals(struct vc_unpacker *unpacker, double *values, size_t count)
{
	for (size_t i = 0; i < count && !unpacker->broken;) {
		const unsigned letter = next_letter(unpacker);

		if (letter == ZEROS)
			i += vc_unpack_count(unpacker, count - i);
		else
			values[i++] = real_after(unpacker, letter);
	}
}
