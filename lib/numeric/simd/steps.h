/* The two scans of one step of sequential minimal optimisation. See instance.h.
 *
 * A value's lowest bits are replaced by its position, so that a plain maximum finds both. */
#ifndef VC_NUMERIC_SIMD_STEPS_H
#define VC_NUMERIC_SIMD_STEPS_H
#include "numeric/simd/lanes.h"

#define POSITION_MASK ((word)VC_BLOCK_MAX - 1)

INLINE words first_positions(void)
{
	static const word counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
	words positions;

	memcpy(&positions, counting, sizeof positions);
	return positions;
}

INLINE vector tagged(vector value, words positions)
{
	return (vector)(((words)value & ~POSITION_MASK) | positions);
}

INLINE size_t position_of_largest(vector a, vector b)
{
	const cell largest = largest_lane(larger(a, b));
	word bits;

	memcpy(&bits, &largest, sizeof bits);
	return bits & POSITION_MASK;
}

static size_t partner(const struct vc_block *block, const void *row, double diagonal, double slope)
{
	const cell *residual = block->residual, *down = block->down, *others = block->diagonal;
	const vector flattest = splat(BY_PRECISION(1e-7F, 1e-15));
	vector best[2] = {0};
	words positions = first_positions();

	for (size_t first = 0; first < block->size; first += (size_t)2 * LANES) {
		UNROLLED
		for (size_t v = 0; v < 2; v++, positions += LANES) {
			const size_t at = first + v * LANES;
			const vector violation = larger(
			        (cell)slope - (load(residual + at) + load(down + at)), splat(0));
			const vector curvature =
			        multiply_add(load((const cell *)row + at), splat(-2),
			                     load(others + at) + (cell)diagonal);
			const vector gain =
			        rough_quotient(violation * violation, larger(curvature, flattest));

			best[v] = larger(tagged(gain, positions), best[v]);
		}
	}
	return position_of_largest(best[0], best[1]);
}

static struct vc_extremes take_step(const struct vc_block *block, const void *rising,
                                    const void *falling, double step)
{
	cell *residual = block->residual;
	const cell *up = block->up, *down = block->down;
	const size_t size = block->size;
	vector highest[2] = {splat((cell)-VC_BLOCKED), splat((cell)-VC_BLOCKED)};
	vector lowest[2] = {splat((cell)VC_BLOCKED), splat((cell)VC_BLOCKED)};
	words positions = first_positions();

	for (size_t first = 0; first < size; first += (size_t)2 * LANES) {
		UNROLLED
		for (size_t v = 0; v < 2; v++, positions += LANES) {
			const size_t at = first + v * LANES;
			const vector change =
			        load((const cell *)falling + at) - load((const cell *)rising + at);
			const vector now =
			        multiply_add(change, splat((cell)step), load(residual + at));

			store(residual + at, now);
			highest[v] = larger(tagged(now + load(up + at), positions), highest[v]);
			lowest[v] = smaller(now + load(down + at), lowest[v]);
		}
	}
	return (struct vc_extremes){position_of_largest(highest[0], highest[1]),
	                            -largest_lane(-smaller(lowest[0], lowest[1]))};
}
#endif
