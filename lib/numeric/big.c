#include "numeric/big.h"
#include <math.h>
#include <string.h>

enum { LIMB_BITS = 32, CALL_STEPS = 12, BILLION = 1000000000 };

int vc_exact_check(const struct vc_exact *exact, struct vc_err *err)
{
	return exact->arena.failed ? vc_fail_memory(err) : 0;
}

void vc_exact_free(struct vc_exact *exact)
{
	vc_arena_free(&exact->arena);
	*exact = (struct vc_exact){0};
}

/* Room for `need` limbs, keeping the value. */
static bool reserve(struct vc_exact *exact, struct vc_big *a, size_t need)
{
	if (need <= a->capacity && a->limbs)
		return true;
	const size_t capacity = need + need / 2 + 2;
	uint32_t *limbs = vc_arena_take(&exact->arena, capacity, sizeof *limbs);

	if (!limbs)
		return false;
	if (a->limbs)
		memcpy(limbs, a->limbs, a->length * sizeof *limbs);
	a->limbs = limbs;
	a->capacity = capacity;
	return true;
}

static void settle(struct vc_big *a, size_t length, bool negative)
{
	while (length > 0 && a->limbs[length - 1] == 0)
		length--;
	a->length = length;
	a->negative = negative && length > 0;
}

static uint64_t limb(const struct vc_big *a, size_t i)
{
	return i < a->length ? a->limbs[i] : 0;
}

void vc_big_set(struct vc_exact *exact, struct vc_big *out, int64_t value)
{
	const uint64_t size = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;

	if (!reserve(exact, out, 2))
		return;
	out->limbs[0] = (uint32_t)size;
	out->limbs[1] = (uint32_t)(size >> LIMB_BITS);
	settle(out, 2, value < 0);
}

void vc_big_copy(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a)
{
	if (out == a || !reserve(exact, out, a->length))
		return;
	for (size_t i = 0; i < a->length; i++)
		out->limbs[i] = a->limbs[i];
	out->length = a->length;
	out->negative = a->negative;
}

int vc_big_compare_sizes(const struct vc_big *a, const struct vc_big *b)
{
	if (a->length != b->length)
		return a->length < b->length ? -1 : 1;
	for (size_t i = a->length; i-- > 0;)
		if (a->limbs[i] != b->limbs[i])
			return a->limbs[i] < b->limbs[i] ? -1 : 1;
	return 0;
}

int vc_big_compare(const struct vc_big *a, const struct vc_big *b)
{
	if (a->negative != b->negative)
		return a->negative ? -1 : 1;
	return a->negative ? vc_big_compare_sizes(b, a) : vc_big_compare_sizes(a, b);
}

/* a + b, where b is taken to have the sign `b_negative`. */
static void add_signed(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                       const struct vc_big *b, bool b_negative)
{
	const bool opposed = a->negative != b_negative, a_leads = vc_big_compare_sizes(a, b) >= 0;
	const struct vc_big *large = a_leads ? a : b, *small = a_leads ? b : a;
	const size_t length = large->length;
	uint64_t carry = 0;

	if (!reserve(exact, out, length + 1))
		return;
	for (size_t i = 0; i < length; i++) {
		const uint64_t term = limb(small, i) + carry;
		const uint64_t sum = opposed ? large->limbs[i] - term : large->limbs[i] + term;

		out->limbs[i] = (uint32_t)sum;
		carry = (sum >> LIMB_BITS) & 1;
	}
	out->limbs[length] = (uint32_t)carry;
	settle(out, length + 1, a_leads ? a->negative : b_negative);
	exact->steps += CALL_STEPS + length;
}

void vc_big_add(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                const struct vc_big *b)
{
	add_signed(exact, out, a, b, b->negative);
}

void vc_big_subtract(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                     const struct vc_big *b)
{
	add_signed(exact, out, a, b, !b->negative);
}

/* `out` is neither operand. */
static void multiply(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                     const struct vc_big *b)
{
	const size_t rows = a->length, width = b->length;

	out->length = 0;
	out->negative = false;
	if (rows == 0 || width == 0 || !reserve(exact, out, rows + width))
		return;
	for (size_t i = 0; i < rows; i++) {
		const uint64_t factor = a->limbs[i];
		uint32_t *sum = out->limbs + i;
		uint64_t carry = 0;

		for (size_t j = 0; j < width; j++) {
			carry += factor * b->limbs[j] + (i > 0 ? sum[j] : 0);
			sum[j] = (uint32_t)carry;
			carry >>= LIMB_BITS;
		}
		sum[width] = (uint32_t)carry;
	}
	settle(out, rows + width, a->negative != b->negative);
	exact->steps += CALL_STEPS + rows * width;
}

void vc_big_multiply(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                     const struct vc_big *b)
{
	multiply(exact, &exact->product, a, b);
	vc_big_copy(exact, out, &exact->product);
}

void vc_big_scale(struct vc_exact *exact, struct vc_big *a, uint32_t factor, uint32_t addend)
{
	uint64_t carry = addend;

	if (!reserve(exact, a, a->length + 1))
		return;
	for (size_t i = 0; i < a->length; i++) {
		carry += (uint64_t)a->limbs[i] * factor;
		a->limbs[i] = (uint32_t)carry;
		carry >>= LIMB_BITS;
	}
	a->limbs[a->length] = (uint32_t)carry;
	settle(a, a->length + 1, a->negative);
	exact->steps += CALL_STEPS + a->length;
}

void vc_big_shift(struct vc_exact *exact, struct vc_big *a, uint32_t base, size_t power)
{
	while (power > 0) {
		uint32_t factor = 1;

		for (; power > 0 && factor <= UINT32_MAX / base; power--)
			factor *= base;
		vc_big_scale(exact, a, factor, 0);
	}
}

uint32_t vc_big_shrink(struct vc_big *a, uint32_t divisor)
{
	uint64_t rest = 0;

	for (size_t i = a->length; i-- > 0;) {
		rest = rest << LIMB_BITS | a->limbs[i];
		a->limbs[i] = (uint32_t)(rest / divisor);
		rest %= divisor;
	}
	settle(a, a->length, a->negative);
	return (uint32_t)rest;
}

uint32_t vc_big_residue(const struct vc_big *a, uint32_t modulus)
{
	uint64_t rest = 0;

	for (size_t i = a->length; i-- > 0;)
		rest = (rest << LIMB_BITS | a->limbs[i]) % modulus;
	return (uint32_t)(a->negative && rest ? modulus - rest : rest);
}

size_t vc_big_bits(const struct vc_big *a)
{
	if (a->length == 0)
		return 0;
	return (a->length - 1) * LIMB_BITS + (size_t)ilogb(a->limbs[a->length - 1]) + 1;
}

/* One limb of a long division: take the most multiples of `divisor` that fit from the width + 1
 * limbs of `window`. The divisor's top bit is set, so the guess is at most two too high. */
static uint32_t divide_window(uint32_t *window, const uint32_t *divisor, size_t width)
{
	const uint64_t top = (uint64_t)window[width] << LIMB_BITS | window[width - 1];
	uint64_t guess = top / divisor[width - 1], carry = 0;

	if (guess > UINT32_MAX)
		guess = UINT32_MAX;
	for (size_t i = 0; i < width; i++) {
		const uint64_t taken = guess * divisor[i] + carry;

		carry = (taken >> LIMB_BITS) + (window[i] < (uint32_t)taken);
		window[i] -= (uint32_t)taken;
	}
	int64_t high = (int64_t)window[width] - (int64_t)carry;

	for (; high < 0; guess--) {
		carry = 0;
		for (size_t i = 0; i < width; i++) {
			carry += (uint64_t)window[i] + divisor[i];
			window[i] = (uint32_t)carry;
			carry >>= LIMB_BITS;
		}
		high += (int64_t)carry;
	}
	window[width] = 0;
	return (uint32_t)guess;
}

bool vc_big_divide(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                   const struct vc_big *b)
{
	struct vc_big *rest = &exact->dividend, *divisor = &exact->divisor;
	const bool negative = a->negative != b->negative, zero = a->length == 0;
	const size_t length = a->length, width = b->length;

	if (width == 0 || length < width) {
		settle(out, 0, false);
		return zero;
	}
	if (width == 1) {
		const uint32_t small = b->limbs[0];

		vc_big_copy(exact, out, a);
		out->negative = negative;
		exact->steps += CALL_STEPS + 4 * length;
		return vc_big_shrink(out, small) == 0;
	}
	const uint32_t lift = (uint32_t)1 << (width * LIMB_BITS - vc_big_bits(b));

	vc_big_copy(exact, rest, a);
	vc_big_copy(exact, divisor, b);
	vc_big_scale(exact, rest, lift, 0); /* which also writes the limb above the top */
	vc_big_scale(exact, divisor, lift, 0);
	if (exact->arena.failed || !reserve(exact, out, length - width + 1))
		return false;
	for (size_t i = length - width + 1; i-- > 0;)
		out->limbs[i] = divide_window(rest->limbs + i, divisor->limbs, width);
	settle(out, length - width + 1, negative);
	settle(rest, width, false);
	exact->steps += 2 * (length - width + 1) * (width + 4);
	return rest->length == 0;
}

void vc_big_cross(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                  const struct vc_big *b, const struct vc_big *c, const struct vc_big *d,
                  const struct vc_big *e)
{
	multiply(exact, &exact->left, a, b);
	multiply(exact, &exact->right, c, d);
	vc_big_subtract(exact, e ? &exact->left : out, &exact->left, &exact->right);
	if (e)
		vc_big_divide(exact, out, &exact->left, e);
}

void vc_big_dot(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                const struct vc_big *b, size_t count)
{
	settle(out, 0, false);
	for (size_t i = 0; i < count; i++) {
		multiply(exact, &exact->product, &a[i], &b[i]);
		if (exact->product.length > 0)
			vc_big_add(exact, out, out, &exact->product);
	}
}

double vc_big_double(const struct vc_big *a, long shift)
{
	const size_t skipped = a->length > 3 ? a->length - 3 : 0;
	double top = 0;

	for (size_t i = a->length; i-- > skipped;)
		top = top * 0x1p32 + a->limbs[i];
	return scalbln(a->negative ? -top : top, (long)skipped * LIMB_BITS - shift);
}

double vc_big_ratio(const struct vc_big *a, const struct vc_big *b)
{
	const long above = (long)vc_big_bits(a), below = (long)vc_big_bits(b);

	return scalbln(vc_big_double(a, above) / vc_big_double(b, below), above - below);
}

static void reverse(char *text, size_t length)
{
	for (size_t i = 0; i < length / 2; i++) {
		const char held = text[i];

		text[i] = text[length - 1 - i];
		text[length - 1 - i] = held;
	}
}

void vc_big_write(struct vc_exact *exact, struct vc_buf *out, const struct vc_big *a, size_t places)
{
	struct vc_big *rest = &exact->dividend;
	const size_t start = out->length;
	uint32_t group = 0;
	bool begun = false;

	vc_big_copy(exact, rest, a);
	for (size_t place = 0; place <= places || group > 0 || rest->length > 0; place++) {
		if (place % 9 == 0)
			group = vc_big_shrink(rest, BILLION);
		if (place == places && begun)
			vc_buf_char(out, '.');
		begun = begun || group % 10 != 0 || place >= places;
		if (begun)
			vc_buf_char(out, (char)('0' + group % 10));
		group /= 10;
	}
	if (a->negative)
		vc_buf_char(out, '-');
	if (!out->failed)
		reverse(out->text + start, out->length - start);
}
