/* The vc_lane_loops named LOOPS, compiled once for each instruction set. */
#include "model/ensemble/ensemble_lanes.h"
#include <string.h>
#if defined(__AVX2__)
#include <immintrin.h>
#endif

static void sweep_numbers(uint8_t *restrict leaves, const uint8_t *restrict bytes, size_t n,
                          const struct vc_lane_step *step, uint8_t from, uint8_t to)
{
	/* Shifted so that one signed comparison tests both ends. */
	const uint8_t shift = (uint8_t)(128 - step->low);
	const int8_t last = (int8_t)(step->high - step->low - 128);

	for (size_t i = 0; i < n; i++) {
		const uint8_t fails = (int8_t)(uint8_t)(bytes[i] + shift) > last ? to : 0;
		const uint8_t moved = leaves[i] == from ? fails : 0;

		leaves[i] = moved > leaves[i] ? moved : leaves[i];
	}
}

static void sweep_text(uint8_t *restrict leaves, const uint8_t *restrict bytes, size_t n,
                       const struct vc_lane_step *step, uint8_t from, uint8_t to)
{
#if defined(__AVX2__)
	const __m256i set = _mm256_loadu_si256((const __m256i *)step->set);
	const __m256i low = _mm256_permute2x128_si256(set, set, 0x00);
	const __m256i high = _mm256_permute2x128_si256(set, set, 0x11);
	const __m256i bits = _mm256_set1_epi64x((long long)0x8040201008040201U);

	for (size_t i = 0; i < n; i += 32) {
		const __m256i x = _mm256_loadu_si256((const __m256i *)(bytes + i));
		const __m256i leaf = _mm256_loadu_si256((const __m256i *)(leaves + i));
		const __m256i at = _mm256_and_si256(_mm256_srli_epi16(x, 3), _mm256_set1_epi8(15));
		const __m256i octet = _mm256_blendv_epi8(_mm256_shuffle_epi8(low, at),
		                                         _mm256_shuffle_epi8(high, at), x);
		const __m256i bit =
		        _mm256_shuffle_epi8(bits, _mm256_and_si256(x, _mm256_set1_epi8(7)));
		const __m256i moves =
		        _mm256_andnot_si256(_mm256_cmpeq_epi8(_mm256_and_si256(octet, bit), bit),
		                            _mm256_cmpeq_epi8(leaf, _mm256_set1_epi8((char)from)));

		_mm256_storeu_si256((__m256i *)(leaves + i),
		                    _mm256_blendv_epi8(leaf, _mm256_set1_epi8((char)to), moves));
	}
#else
	for (size_t i = 0; i < n; i++)
		if (leaves[i] == from)
			leaves[i] = vc_step_passes(step, bytes[i]) ? from : to;
#endif
}

static void sweep(uint16_t *leaves, const struct vc_lane_step *steps, size_t count,
                  const uint8_t *bytes, size_t stride, size_t n)
{
	_Alignas(32) uint8_t narrow[VC_LANE_BLOCK], moved[VC_LANE_BLOCK];
	size_t s = 0;

	n = (n + VC_LANE_ALIGN - 1) / VC_LANE_ALIGN * VC_LANE_ALIGN;
	memset(narrow, 0, n);
	for (; s < count && s < UINT8_MAX; s++)
		(steps[s].text ? sweep_text : sweep_numbers)(narrow, bytes + steps[s].lane * stride,
		                                             n, &steps[s], (uint8_t)steps[s].from,
		                                             (uint8_t)(s + 1));
	for (size_t i = 0; i < n; i++)
		leaves[i] = narrow[i];
	for (; s < count; s++) { /* these leaves' numbers do not fit a byte */
		const uint16_t from = steps[s].from, to = (uint16_t)(s + 1);

		memset(moved, 0, n);
		(steps[s].text ? sweep_text : sweep_numbers)(moved, bytes + steps[s].lane * stride,
		                                             n, &steps[s], 0, 1);
		for (size_t i = 0; i < n; i++)
			leaves[i] = (leaves[i] == from) & moved[i] ? to : leaves[i];
	}
}

static void add_values(double *restrict sums, const uint16_t *restrict leaves,
                       const double *restrict values, size_t n)
{
	size_t i = 0;

#if defined(__AVX2__)
	for (; i + 4 <= n; i += 4) {
		const __m256d four = _mm256_setr_pd(values[leaves[i]], values[leaves[i + 1]],
		                                    values[leaves[i + 2]], values[leaves[i + 3]]);

		_mm256_storeu_pd(sums + i, _mm256_add_pd(_mm256_loadu_pd(sums + i), four));
	}
#endif
	for (; i < n; i++)
		sums[i] += values[leaves[i]];
}

const struct vc_lane_loops LOOPS = {sweep, add_values};
