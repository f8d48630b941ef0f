/* Vectors of cells: all that differs between instruction sets. The operators come from the vector
 * extension of gcc and clang, which any processor can run. See instance.h. */
#ifndef VC_NUMERIC_SIMD_LANES_H
#define VC_NUMERIC_SIMD_LANES_H
#include "numeric/simd/ops.h"
#include <string.h>

/* With a sanitizer's check on every access, the unrolled tiles take minutes to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define UNROLLED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define UNROLLED
#endif
#endif
#ifndef UNROLLED
#define UNROLLED _Pragma("GCC unroll 16")
#endif
#define INLINE static inline __attribute__((always_inline))

#if SINGLE
typedef float cell;
typedef uint32_t word;
#define BY_PRECISION(single, double) single
#else
typedef double cell;
typedef uint64_t word;
#define BY_PRECISION(single, double) double
#endif

/* A tile of TILE_ROWS x TILE_VECTORS sums stays in registers, with room left for its operands. */
#if defined(SIMD_AVX512)
#include <immintrin.h>
#define X86(name) BY_PRECISION(_mm512_##name##_ps, _mm512_##name##_pd)
enum { VECTOR_BYTES = 64, TILE_ROWS = 4 };
#elif defined(SIMD_AVX2)
#include <immintrin.h>
#define X86(name) BY_PRECISION(_mm256_##name##_ps, _mm256_##name##_pd)
enum { VECTOR_BYTES = 32, TILE_ROWS = BY_PRECISION(3, 2) };
#elif defined(SIMD_NEON)
#include <arm_neon.h>
#define NEON(name) BY_PRECISION(name##_f32, name##_f64)
enum { VECTOR_BYTES = 16, TILE_ROWS = 4 };
#else
enum { VECTOR_BYTES = 16, TILE_ROWS = 2 };
#endif

enum { LANES = VECTOR_BYTES / sizeof(cell), TILE_VECTORS = 4, WIDTH = TILE_VECTORS * LANES };

typedef cell vector __attribute__((vector_size(VECTOR_BYTES)));
typedef word words __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(LANES * sizeof(double))));

INLINE vector load(const cell *from)
{
	vector loaded;

	memcpy(&loaded, from, sizeof loaded);
	return loaded;
}

INLINE void store(cell *to, vector value)
{
	memcpy(to, &value, sizeof value);
}

INLINE vector load_doubles(const double *from)
{
	doubles loaded;

	memcpy(&loaded, from, sizeof loaded);
	return __builtin_convertvector(loaded, vector);
}

INLINE void add_to_doubles(double *to, vector value)
{
#if defined(SIMD_AVX2) && SINGLE
	_mm256_storeu_pd(to, _mm256_loadu_pd(to) + _mm256_cvtps_pd(_mm256_castps256_ps128(value)));
	_mm256_storeu_pd(to + 4, _mm256_loadu_pd(to + 4) +
	                                 _mm256_cvtps_pd(_mm256_extractf128_ps(value, 1)));
#elif defined(SIMD_AVX512) && SINGLE
	_mm512_storeu_pd(to, _mm512_loadu_pd(to) + _mm512_cvtps_pd(_mm512_castps512_ps256(value)));
	_mm512_storeu_pd(to + 8, _mm512_loadu_pd(to + 8) +
	                                 _mm512_cvtps_pd(_mm512_extractf32x8_ps(value, 1)));
#else
	doubles sum;

	memcpy(&sum, to, sizeof sum);
	sum += __builtin_convertvector(value, doubles);
	memcpy(to, &sum, sizeof sum);
#endif
}

INLINE vector splat(cell value)
{
	return value - (vector){0};
}

/* a b + c */
INLINE vector multiply_add(vector a, vector b, vector c)
{
#if defined(X86)
	return X86(fmadd)(a, b, c);
#elif defined(NEON)
	return NEON(vfmaq)(c, a, b);
#else
	return a * b + c;
#endif
}

INLINE vector choose(words mask, vector yes, vector no)
{
	return (vector)((mask & (words)yes) | (~mask & (words)no));
}

/* Each gives `b` where `a` is NaN. */
INLINE vector larger(vector a, vector b)
{
#if defined(X86)
	return X86(max)(a, b);
#elif defined(NEON)
	return NEON(vmaxnmq)(a, b);
#else
	return choose((words)(a > b), a, b);
#endif
}

INLINE vector smaller(vector a, vector b)
{
#if defined(X86)
	return X86(min)(a, b);
#elif defined(NEON)
	return NEON(vminnmq)(a, b);
#else
	return choose((words)(a < b), a, b);
#endif
}

/* a / b, to three digits or more. */
INLINE vector rough_quotient(vector a, vector b)
{
#if defined(SIMD_AVX512)
	return a * X86(rcp14)(b);
#elif defined(SIMD_AVX2) && SINGLE
	return a * _mm256_rcp_ps(b);
#else
	return a / b;
#endif
}

INLINE cell largest_lane(vector value)
{
#if defined(SIMD_AVX512)
	return X86(reduce_max)(value);
#elif defined(SIMD_AVX2) && SINGLE
	value = larger(value, _mm256_permute2f128_ps(value, value, 1));
	value = larger(value, _mm256_permute_ps(value, 0x4e));
	return larger(value, _mm256_permute_ps(value, 0xb1))[0];
#elif defined(NEON)
	return NEON(vmaxvq)(value);
#else
	cell largest = value[0];

	for (size_t lane = 1; lane < LANES; lane++)
		largest = value[lane] > largest ? value[lane] : largest;
	return largest;
#endif
}

/* Adding this rounds to a whole number, and leaves that number in the low bits. */
#define ROUNDER BY_PRECISION(0x1.8p23F, 0x1.8p52)

/* value x 2^k, where `rounded` is k + ROUNDER and the result is a normal number. */
INLINE vector times_power_of_two(vector value, vector rounded)
{
#if defined(SIMD_AVX512)
	return X86(scalef)(value, rounded - ROUNDER);
#else
	return (vector)((words)value + ((words)rounded << BY_PRECISION(23, 52)));
#endif
}

INLINE vector polynomial(vector x, const cell *terms, size_t count)
{
	vector sum = splat(terms[0]);

	UNROLLED
	for (size_t i = 1; i < count; i++)
		sum = multiply_add(sum, x, splat(terms[i]));
	return sum;
}

#if SINGLE
/* 2^x for x below 1, within 3e-7 of itself. It stops at 2^-60, as subnormal products are slow. */
INLINE vector power_of_two(vector x)
{
	static const cell minimax[] = {0.00132647273F, 0.00967151299F, 0.0555073358F,
	                               0.240222424F,   0.693147004F,   1};

	x = larger(x, splat(-60));
	const vector rounded = x + ROUNDER;

	return times_power_of_two(polynomial(x - (rounded - ROUNDER), minimax, VC_COUNT(minimax)),
	                          rounded);
}
#else
/* e^x for x <= 0, within 2e-15 of itself; 0 below -700 and for NaN. */
INLINE vector exponential(vector x)
{
	static const cell chebyshev[] = {2.7626368812298976e-07,
	                                 2.7632653620967225e-06,
	                                 2.4801504318888373e-05,
	                                 0.0001984119061989548,
	                                 0.0013888888932511072,
	                                 0.008333333367329769,
	                                 0.04166666666657308,
	                                 0.1666666666661561,
	                                 0.5000000000000006,
	                                 1.0000000000000013,
	                                 1.0};
	const words in_range = (words)(x > -700);

	x = larger(x, splat(-700));
	const vector rounded = multiply_add(x, splat(0x1.71547652b82fep0), splat(ROUNDER));
	const vector whole = rounded - ROUNDER;

	/* ln 2 comes in two parts, of which the first has exact products. */
	x = multiply_add(whole, splat(-0x1.62e42feep-1), x);
	x = multiply_add(whole, splat(-0x1.a39ef35793c76p-33), x);
	x = times_power_of_two(polynomial(x, chebyshev, VC_COUNT(chebyshev)), rounded);
	return (vector)((words)x & in_range);
}

/* Within 2e-15 of tanh x. */
INLINE vector hyperbolic_tangent(vector x)
{
	const words sign = (words)x & (words)splat(-0.0);
	const vector decay = exponential(-2 * (vector)((words)x ^ sign));

	return (vector)((words)((1 - decay) / (1 + decay)) | sign);
}

INLINE vector whole_power(vector x, unsigned exponent)
{
	vector power = exponent & 1 ? x : splat(1);

	while (exponent >>= 1) {
		x *= x;
		if (exponent & 1)
			power *= x;
	}
	return power;
}
#endif
#endif
