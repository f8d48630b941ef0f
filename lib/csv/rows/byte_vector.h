/* Sixteen bytes of text at once. Every x86-64 has SSE2, so nothing is chosen at run time. */
#ifndef VC_CSV_ROWS_BYTE_VECTOR_H
#define VC_CSV_ROWS_BYTE_VECTOR_H
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#if defined(__SSE2__)
#include <emmintrin.h>
#endif

typedef signed char vc_bytes __attribute__((vector_size(16)));
typedef unsigned char vc_unsigned_bytes __attribute__((vector_size(16)));
typedef uint64_t vc_two_words __attribute__((vector_size(16)));

static inline vc_bytes vc_load_bytes(const char *text)
{
	vc_bytes bytes;

	memcpy(&bytes, text, sizeof bytes);
	return bytes;
}

static inline vc_bytes vc_all_bytes(char byte)
{
	return (vc_bytes){0} + (signed char)byte;
}

/* A mask of the first `count` bytes, for a count from -16 to 32. */
static inline vc_bytes vc_first_bytes(ptrdiff_t count)
{
	static const uint64_t masks[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};

	return vc_load_bytes((const char *)masks + 32 - count);
}

/* The first byte of the half is the lowest of the word. */
static inline uint64_t vc_half_of(vc_bytes bytes, int half)
{
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return __builtin_bswap64(((vc_two_words)bytes)[half]);
#else
	return ((vc_two_words)bytes)[half];
#endif
}

/* Bit i is set if byte i of a comparison's result is. */
static inline unsigned vc_bits_of_mask(vc_bytes mask)
{
#if defined(__SSE2__)
	return (unsigned)_mm_movemask_epi8((__m128i)mask);
#else
	const uint64_t highs = 0x8080808080808080U, gather = 0x2040810204081U;

	return (unsigned)((vc_half_of(mask, 0) & highs) * gather >> 56 |
	                  (vc_half_of(mask, 1) & highs) * gather >> 56 << 8);
#endif
}

/* The number that eight digits make, each a byte from 0 to 9, the first in the lowest. */
static inline uint64_t vc_join_eight_digits(uint64_t word)
{
	word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
	word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
	return word * (1 + (10000ULL << 32)) >> 32;
}

static inline uint64_t vc_join_sixteen_digits(vc_bytes digits)
{
#if defined(__SSE2__)
	const __m128i twos =
	        _mm_srli_epi16(_mm_mullo_epi16((__m128i)digits, _mm_set1_epi16(1 + (10 << 8))), 8);
	const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(100 + (1 << 16)));
	const __m128i eights =
	        _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(10000 + (1 << 16)));
	const uint64_t both = ((vc_two_words)eights)[0];

	return (both & UINT32_MAX) * 100000000 + (both >> 32);
#else
	return vc_join_eight_digits(vc_half_of(digits, 0)) * 100000000 +
	       vc_join_eight_digits(vc_half_of(digits, 1));
#endif
}
#endif
