/* The vc_boost_loops named LOOPS, compiled once for each instruction set. Most are plain loops
 * that a compiler turns into vector code. */
#include "learn/tree/boost/boost_loops.h"
#include <math.h>
#include <string.h>
#if defined(__AVX2__)
#include <immintrin.h>
#endif

enum { WIDTH = 8, LANES_AT_ONCE = 5 };

static inline uint32_t bits_of(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof bits);
	return bits;
}

static inline float float_of(uint32_t bits)
{
	float value;

	memcpy(&value, &bits, sizeof value);
	return value;
}

/* Floats of one sign order as their bits do, and a choice between integers never stops a loop
 * from becoming vector code. */
static inline float smaller(float a, float b)
{
	return float_of(bits_of(a) < bits_of(b) ? bits_of(a) : bits_of(b));
}

/* e^x to five digits, with x held within 30 of 0. */
static inline float quick_exp(float x)
{
	const float shift = 0x1.8p23F; /* leaves a whole number in the low bits of a sum */
	const float power = copysignf(smaller(fabsf(x), 30), x) * 1.44269504F;
	const float whole = power + shift, r = power - (whole - shift);
	const float near =
	        1 +
	        r * (0.69314718F +
	             r * (0.24022651F + r * (0.05550411F + r * (0.00961813F + r * 0.00133336F))));

	return float_of(bits_of(near) + (bits_of(whole) << 23));
}

static inline float hessian(float g, struct vc_curvature curvature)
{
	return curvature.flat + curvature.curved * fabsf(g) * (1 - fabsf(g));
}

static void logistic(float *restrict g, const double *restrict scores,
                     const uint32_t *restrict labels, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		const float sign = 1 - 2 * (float)(int32_t)labels[i];

		g[i] = sign / (1 + quick_exp(-sign * (float)scores[i]));
	}
}

static void softmax(float *restrict g, const double *restrict scores,
                    const uint32_t *restrict labels, size_t n, size_t classes, size_t stride)
{
	float top[VC_LANE_BLOCK], sum[VC_LANE_BLOCK];

	for (size_t i = 0; i < n; i++) {
		top[i] = -INFINITY;
		sum[i] = 0;
	}
	for (size_t c = 0; c < classes; c++) {
		for (size_t i = 0; i < n; i++) {
			const float score = g[c * stride + i] = (float)scores[c * stride + i];

			top[i] = score > top[i] ? score : top[i];
		}
	}
	for (size_t c = 0; c < classes; c++)
		for (size_t i = 0; i < n; i++)
			sum[i] += g[c * stride + i] = quick_exp(g[c * stride + i] - top[i]);
	for (size_t i = 0; i < n; i++)
		sum[i] = 1 / sum[i];
	for (size_t c = 0; c < classes; c++)
		for (size_t i = 0; i < n; i++)
			g[c * stride + i] *= sum[i];
	for (size_t i = 0; i < n; i++)
		g[labels[i] * stride + i] -= 1;
}

static struct vc_totals magnitude(const float *restrict g, const float *restrict mass, size_t n,
                                  struct vc_curvature curvature)
{
	float size[WIDTH] = {0}, h[WIDTH] = {0};
	struct vc_totals sums = {0};

	for (size_t i = 0; i < n; i += WIDTH) {
#pragma GCC unroll 1
		for (size_t k = 0; k < WIDTH; k++) {
			size[k] += fabsf(g[i + k]) * mass[i + k];
			h[k] += hessian(g[i + k], curvature) * mass[i + k];
		}
	}
	for (size_t k = 0; k < WIDTH; k++) {
		sums.g += size[k];
		sums.h += h[k];
	}
	return sums;
}

/* The nearest whole number, for a value within 2^51 of 0. */
static inline double nearest(double value)
{
	return value + 0x1.8p52 - 0x1.8p52;
}

/* A row is rounded before it is weighted, so that weight 2 gives just what two rows give. */
static inline uint32_t weighted(float value, float weight)
{
	return (uint32_t)(int32_t)nearest(nearest(value) * weight);
}

static size_t draw_rows(struct vc_grad_sum *restrict out, double *squares,
                        const struct vc_boost_rows *rows, const float *restrict g, size_t first,
                        size_t n, const struct vc_row_draw *draw)
{
	const struct vc_row_draw by = *draw;
	const uint32_t *restrict key = rows->key + first;
	const float *restrict pull = rows->pull + first;
	float chance[VC_LANE_BLOCK], gs[VC_LANE_BLOCK], ps[VC_LANE_BLOCK], ws[VC_LANE_BLOCK],
	        ms[VC_LANE_BLOCK];
	uint32_t which[VC_LANE_BLOCK];
	size_t count = 0;
	double sum = 0, other = 0;

	g += first;
	for (size_t start = 0; start < n; start += VC_LANE_ALIGN) {
		uint32_t drawn = 0;

		for (uint32_t k = 0; k < VC_LANE_ALIGN; k++) {
			const size_t i = start + k;
			uint32_t luck = (key[i] ^ by.salt) * 0x85ebca6bU;

			luck = (luck ^ luck >> 13) * 0xc2b2ae35U;
			chance[i] = (fabsf(g[i]) + by.h_share * hessian(g[i], by.curvature)) *
			            pull[i] * by.rate;
			drawn |= (uint32_t)((float)(int32_t)(luck >> 8 | 1) * 0x1p-24F < chance[i])
			         << k;
		}
		for (; drawn; drawn &= drawn - 1)
			which[count++] = (uint32_t)start + (uint32_t)__builtin_ctz(drawn);
	}
	for (size_t k = 0; k < count; k++) {
		gs[k] = g[which[k]];
		ps[k] = chance[which[k]];
		ws[k] = rows->weight[first + which[k]];
		ms[k] = rows->mass[first + which[k]];
	}
	for (size_t k = 0; k < count; k++) {
		const float factor = ms[k] / ws[k] / smaller(ps[k], 1);
		const float scaled = gs[k] * by.g_scale * factor;

		out[k] = (struct vc_grad_sum){
		        .g = weighted(scaled, ws[k]),
		        .h = weighted(hessian(gs[k], by.curvature) * by.h_scale * factor, ws[k]),
		        .weight = (uint32_t)(int32_t)(ws[k] * by.weight_scale),
		        .row = (uint32_t)first + which[k]};
		ps[k] = scaled * ws[k] * scaled;
	}
	for (size_t k = 0; k < count; k += 2) {
		sum += ps[k];
		other += k + 1 < count ? ps[k + 1] : 0;
	}
	*squares = sum + other;
	return count;
}

static inline void add_row(struct vc_grad_sum *to, const struct vc_grad_sum *row)
{
#if defined(__AVX2__)
	*(__m128i *)to = _mm_add_epi32(*(const __m128i *)to, *(const __m128i *)row);
#else
	*to = vc_grad_sum_plus(*to, *row);
#endif
}

static void pick(uint8_t *restrict out, const uint8_t *restrict bytes,
                 const struct vc_grad_sum *restrict drawn, size_t n)
{
	size_t i = 0;

	for (; i + WIDTH <= n;
	     i += WIDTH) { /* stores are the slow part, and these merge into one */
		uint64_t eight = 0;

		for (size_t k = 0; k < WIDTH; k++)
			eight |= (uint64_t)bytes[drawn[i + k].row] << 8 * k;
		for (size_t k = 0; k < WIDTH; k++)
			out[i + k] = (uint8_t)(eight >> 8 * k);
	}
	for (; i < n; i++)
		out[i] = bytes[drawn[i].row];
}

/* A few lanes at a time, so that their bins stay in the nearest cache. */
static inline void count_lanes(struct vc_grad_sum *histogram, const struct vc_drawn_rows *sample,
                               const uint32_t *list, size_t n, size_t first, size_t width)
{
	const struct vc_grad_sum *drawn = sample->drawn;
	const uint8_t *bytes[LANES_AT_ONCE];
	struct vc_grad_sum *bins[LANES_AT_ONCE];

	for (size_t k = 0; k < width; k++) {
		bytes[k] = sample->bytes + (first + k) * sample->rows->stride;
		bins[k] = histogram + sample->rows->lanes[sample->lanes[first + k]].offset;
	}
	for (const uint32_t *end = list + n; list < end; list++) {
		const size_t at = *list;
		const struct vc_grad_sum row = drawn[at];

		for (size_t k = 0; k < width; k++)
			add_row(&bins[k][bytes[k][at]], &row);
	}
}

static void count_rows(struct vc_grad_sum *histogram, const struct vc_drawn_rows *sample,
                       const uint32_t *list, size_t n)
{
	size_t passes = (sample->lane_count + LANES_AT_ONCE - 1) / LANES_AT_ONCE;

	for (size_t first = 0; passes > 0; passes--) {
		const size_t width = (sample->lane_count - first) / passes;

		if (width == 1) /* a constant width unrolls */
			count_lanes(histogram, sample, list, n, first, 1);
		else if (width == 2)
			count_lanes(histogram, sample, list, n, first, 2);
		else if (width == 3)
			count_lanes(histogram, sample, list, n, first, 3);
		else if (width == 4)
			count_lanes(histogram, sample, list, n, first, 4);
		else
			count_lanes(histogram, sample, list, n, first, LANES_AT_ONCE);
		first += width;
	}
}

static void add(struct vc_grad_sum *restrict to, const struct vc_grad_sum *restrict bins,
                size_t count)
{
	for (size_t b = 0; b < count; b++)
		to[b] = vc_grad_sum_plus(to[b], bins[b]);
}

static void subtract(struct vc_grad_sum *restrict from, const struct vc_grad_sum *restrict bins,
                     size_t count)
{
	for (size_t b = 0; b < count; b++)
		from[b] = vc_grad_sum_minus(from[b], bins[b]);
}

/* Rows are written to both ends, and later ones overwrite those that are at the wrong one. */
static size_t divide(uint32_t *restrict out, const uint32_t *restrict list, size_t n,
                     const uint8_t *bytes, const uint8_t *passes)
{
	size_t left = 0, i = 0;

#if defined(__AVX2__)
	/* For each set of four rows that pass, an order with those first. */
	static _Alignas(16) const int32_t orders[16][4] = {
	        {0, 1, 2, 3}, {0, 1, 2, 3}, {1, 0, 2, 3}, {0, 1, 2, 3}, {2, 0, 1, 3}, {0, 2, 1, 3},
	        {1, 2, 0, 3}, {0, 1, 2, 3}, {3, 0, 1, 2}, {0, 3, 1, 2}, {1, 3, 0, 2}, {0, 1, 3, 2},
	        {2, 3, 0, 1}, {0, 2, 3, 1}, {1, 2, 3, 0}, {0, 1, 2, 3}};

	for (; i + 8 <= n; i += 4) {
		unsigned set = 0;

		for (size_t k = 0; k < 4; k++)
			set |= (unsigned)passes[bytes[list[i + k]]] << k;
		const __m128 rows = _mm_permutevar_ps(_mm_loadu_ps((const float *)(list + i)),
		                                      *(const __m128i *)orders[set]);

		_mm_storeu_ps((float *)(out + left), rows);
		_mm_storeu_ps((float *)(out + left + n - i - 4), rows);
		left += (size_t)__builtin_popcount(set);
	}
#endif
	for (; i < n; i++) {
		out[left] = out[left + n - 1 - i] = list[i];
		left += passes[bytes[list[i]]];
	}
	return left;
}

#if defined(__AVX2__)
/* vc_cut_score of eight sums, of which pair[i] holds numbers i and i + 4. */
static inline __m256 score_eight(const struct vc_cut_scan *scan, const __m256i pair[4])
{
	const __m256i gh01 = _mm256_unpacklo_epi32(pair[0], pair[1]);
	const __m256i gh23 = _mm256_unpacklo_epi32(pair[2], pair[3]);
	const __m256i g = _mm256_unpacklo_epi64(gh01, gh23), h = _mm256_unpackhi_epi64(gh01, gh23);
	const __m256i weight = _mm256_unpacklo_epi64(_mm256_unpackhi_epi32(pair[0], pair[1]),
	                                             _mm256_unpackhi_epi32(pair[2], pair[3]));
	const __m256i lighter = _mm256_min_epi32(
	        weight, _mm256_sub_epi32(_mm256_set1_epi32((int)scan->total.weight), weight));
	const __m256 l2 = _mm256_set1_ps(scan->l2);
	const __m256 gl = _mm256_cvtepi32_ps(g), hl = _mm256_add_ps(_mm256_cvtepi32_ps(h), l2);
	const __m256 gr =
	        _mm256_cvtepi32_ps(_mm256_sub_epi32(_mm256_set1_epi32((int)scan->total.g), g));
	const __m256 hr = _mm256_add_ps(
	        _mm256_cvtepi32_ps(_mm256_sub_epi32(_mm256_set1_epi32((int)scan->total.h), h)), l2);
	const __m256 above = _mm256_add_ps(_mm256_mul_ps(_mm256_mul_ps(gl, gl), hr),
	                                   _mm256_mul_ps(_mm256_mul_ps(gr, gr), hl));

	return _mm256_andnot_ps(
	        _mm256_castsi256_ps(_mm256_cmpgt_epi32(_mm256_set1_epi32(scan->least), lighter)),
	        _mm256_div_ps(above, _mm256_mul_ps(hl, hr)));
}

static size_t scan_bins(struct vc_cut_scan *scan, struct vc_grad_sum left,
                        const struct vc_grad_sum *bins, size_t count)
{
	const struct vc_cut_scan rule = *scan;
	const __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
	__m256 scores[256 / WIDTH], top = _mm256_setzero_ps();
	__m128i sum = *(const __m128i *)&left;

	for (size_t b = 0; b < count; b += WIDTH) {
		const __m256i inside =
		        _mm256_cmpgt_epi32(_mm256_set1_epi32((int)(count - b)), places);
		__m128i sums[WIDTH];
		__m256i pair[4];

		for (size_t k = 0; k < WIDTH; k++)
			sums[k] = sum = _mm_add_epi32(sum, *(const __m128i *)&bins[b + k]);
		for (size_t k = 0; k < 4; k++)
			pair[k] = _mm256_set_m128i(sums[k + 4], sums[k]);
		scores[b / WIDTH] =
		        _mm256_and_ps(score_eight(&rule, pair), _mm256_castsi256_ps(inside));
		top = _mm256_max_ps(top, scores[b / WIDTH]);
	}
	if (!_mm256_movemask_ps(_mm256_cmp_ps(top, _mm256_set1_ps(rule.best), _CMP_GT_OQ)))
		return 0;
	top = _mm256_max_ps(top, _mm256_permute2f128_ps(top, top, 1));
	top = _mm256_max_ps(top, _mm256_permute_ps(top, 0x4e));
	top = _mm256_max_ps(top, _mm256_permute_ps(top, 0xb1));
	scan->best = _mm256_cvtss_f32(top);
	for (size_t b = 0; b < count; b += WIDTH) {
		const int equal =
		        _mm256_movemask_ps(_mm256_cmp_ps(scores[b / WIDTH], top, _CMP_EQ_OQ));

		if (equal)
			return b + (size_t)__builtin_ctz((unsigned)equal) + 1;
	}
	return 0;
}
#else
static size_t scan_bins(struct vc_cut_scan *scan, struct vc_grad_sum left,
                        const struct vc_grad_sum *bins, size_t count)
{
	size_t best = 0;

	for (size_t b = 0; b < count; b++) {
		left = vc_grad_sum_plus(left, bins[b]);
		const float score = vc_cut_score(scan, left);

		if (score > scan->best) {
			scan->best = score;
			best = b + 1;
		}
	}
	return best;
}
#endif

/* Four sums for each leaf, so that a run of rows in one leaf does not wait on a single one. */
static void gather(struct vc_totals *restrict sums, const uint16_t *restrict leaves,
                   const struct vc_boost_rows *rows, const float *restrict g, size_t first,
                   size_t n, struct vc_curvature curvature)
{
	const float *restrict mass = rows->mass + first, *restrict weight = rows->weight + first;

	g += first;
	for (size_t i = 0; i < n; i += 4) {
#if defined(__AVX2__)
		const __m128 slope = _mm_loadu_ps(g + i);
		const __m128 size = _mm_andnot_ps(_mm_set1_ps(-0.0F), slope);
		const __m128 curve =
		        _mm_add_ps(_mm_set1_ps(curvature.flat),
		                   _mm_mul_ps(_mm_mul_ps(_mm_set1_ps(curvature.curved), size),
		                              _mm_sub_ps(_mm_set1_ps(1), size)));
		const __m256d m = _mm256_cvtps_pd(_mm_loadu_ps(mass + i));
		const __m256d gm = _mm256_mul_pd(_mm256_cvtps_pd(slope), m);
		const __m256d hm = _mm256_mul_pd(_mm256_cvtps_pd(curve), m);
		const __m256d w = _mm256_cvtps_pd(_mm_loadu_ps(weight + i));
		const __m256d even = _mm256_unpacklo_pd(gm, hm), odd = _mm256_unpackhi_pd(gm, hm);
		const __m256d w_odd = _mm256_unpackhi_pd(w, w);
		const __m256d row[4] = {_mm256_permute2f128_pd(even, w, 0x20),
		                        _mm256_permute2f128_pd(odd, w_odd, 0x20),
		                        _mm256_permute2f128_pd(even, w, 0x31),
		                        _mm256_permute2f128_pd(odd, w_odd, 0x31)};

		for (size_t k = 0; k < 4; k++) {
			double *sum = (double *)&sums[4 * (size_t)leaves[i + k] + k];

			_mm256_storeu_pd(sum, _mm256_add_pd(_mm256_loadu_pd(sum), row[k]));
		}
#else
		for (size_t k = 0; k < 4; k++) {
			struct vc_totals *sum = &sums[4 * (size_t)leaves[i + k] + k];

			sum->g += (double)g[i + k] * mass[i + k];
			sum->h += (double)hessian(g[i + k], curvature) * mass[i + k];
			sum->weight += weight[i + k];
		}
#endif
	}
}

const struct vc_boost_loops LOOPS = {.lanes = &LANES,
                                     .logistic = logistic,
                                     .softmax = softmax,
                                     .magnitude = magnitude,
                                     .draw = draw_rows,
                                     .pick = pick,
                                     .count = count_rows,
                                     .add = add,
                                     .subtract = subtract,
                                     .divide = divide,
                                     .scan = scan_bins,
                                     .gather = gather};
