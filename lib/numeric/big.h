/* Integers of any size. */
#ifndef VC_NUMERIC_BIG_H
#define VC_NUMERIC_BIG_H
#include "base/buf.h"
#include "base/mem.h"
#include <stdint.h>

/* Starts as {0}, which is zero. Its limbs belong to the vc_exact that wrote it, so it is never
 * freed alone: keep temporaries and reuse them. Copy it with vc_big_copy. */
struct vc_big {
	uint32_t *limbs; /* the magnitude, low limb first, with no zero on top */
	size_t length, capacity;
	bool negative;
};

/* The memory and scratch space of one thread's arithmetic. Starts as {0}. If memory runs out,
 * arena.failed is set and results mean nothing from then on, though every call remains safe. */
struct vc_exact {
	struct vc_arena arena;
	struct vc_big product, left, right, dividend, divisor;
	uint64_t steps; /* a count of the work done, in products of limbs */
};

int vc_exact_check(const struct vc_exact *exact, struct vc_err *err);
void vc_exact_free(struct vc_exact *exact);

/* In all of these, a result may be one of the operands. */
void vc_big_set(struct vc_exact *exact, struct vc_big *out, int64_t value);
void vc_big_copy(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a);
void vc_big_add(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                const struct vc_big *b);
void vc_big_subtract(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                     const struct vc_big *b);
void vc_big_multiply(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                     const struct vc_big *b);

/* out = a / b, rounded towards zero. True if nothing remains. */
bool vc_big_divide(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                   const struct vc_big *b);

/* out = (a b - c d) / e, where the division is exact; a NULL `e` is 1. */
void vc_big_cross(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                  const struct vc_big *b, const struct vc_big *c, const struct vc_big *d,
                  const struct vc_big *e);

/* The sum of a[i] b[i]. Here `out` is none of the operands. */
void vc_big_dot(struct vc_exact *exact, struct vc_big *out, const struct vc_big *a,
                const struct vc_big *b, size_t count);

/* In place: |a| factor + addend with the sign of a, and a base^power. */
void vc_big_scale(struct vc_exact *exact, struct vc_big *a, uint32_t factor, uint32_t addend);
void vc_big_shift(struct vc_exact *exact, struct vc_big *a, uint32_t base, size_t power);

/* In place: a / divisor, rounded towards zero. Returns what remains of |a|. */
uint32_t vc_big_shrink(struct vc_big *a, uint32_t divisor);

uint32_t vc_big_residue(const struct vc_big *a, uint32_t modulus); /* in 0..modulus-1 */
int vc_big_compare(const struct vc_big *a, const struct vc_big *b);
int vc_big_compare_sizes(const struct vc_big *a, const struct vc_big *b); /* |a| with |b| */
size_t vc_big_bits(const struct vc_big *a);

/* a / 2^shift and a / b, each within a few units of the last place. */
double vc_big_double(const struct vc_big *a, long shift);
double vc_big_ratio(const struct vc_big *a, const struct vc_big *b);

/* Write a / 10^places in full, with no exponent and no zeros that end a fraction. */
void vc_big_write(struct vc_exact *exact, struct vc_buf *out, const struct vc_big *a,
                  size_t places);

static inline int vc_big_sign(const struct vc_big *a)
{
	return a->length == 0 ? 0 : a->negative ? -1 : 1;
}

static inline void vc_big_negate(struct vc_big *a)
{
	a->negative = a->length > 0 && !a->negative;
}

static inline bool vc_big_is_odd(const struct vc_big *a)
{
	return a->length > 0 && (a->limbs[0] & 1) != 0;
}
#endif
