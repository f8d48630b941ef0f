/* Kernel values by register tiles: a few sources against one panel. See instance.h.
 *
 * In double precision the rbf kernel sums squared differences, which nothing can cancel. In single
 * precision it sums 2 u.v - |u|^2 - |v|^2 over centred points, scaled so that this is log2 K. */
#ifndef VC_NUMERIC_SIMD_TILES_H
#define VC_NUMERIC_SIMD_TILES_H
#include "numeric/simd/lanes.h"

_Static_assert(VC_SUM_RUN % TILE_ROWS == 0 && VC_WIDTH_MAX % WIDTH == 0, "tiles must fit");

/* Write the full features of a point `stride` cells apart. Returns the norm that goes with them. */
INLINE cell pack_full(cell *out, size_t stride, const struct vc_kernel_points *points, size_t point)
{
	const size_t full = points->common.dense;
	const cell *x = BY_PRECISION(points->scaled, points->common.x) + point * full;

	for (size_t k = 0; k < full; k++)
		out[k * stride] = x[k];
	return (cell)BY_PRECISION(-points->scaled_norms[point], points->thin_norms[point]);
}

static void pack_panel(void *panel, const struct vc_kernel_points *points, const uint32_t *which,
                       size_t count)
{
	const struct vc_rows *common = &points->common;
	cell *cells = panel, *thin = cells + (1 + common->dense) * WIDTH;

	if (count < WIDTH)
		memset(cells, 0, (1 + common->dense) * WIDTH * sizeof(cell));
	memset(thin, 0, common->sparse * WIDTH * sizeof(cell));
	for (size_t c = 0; c < count; c++) {
		const size_t point = which[c];

		cells[c] = pack_full(cells + WIDTH + c, WIDTH, points, point);
		if (!common->sparse)
			continue;
		for (size_t p = common->starts[point]; p < common->starts[point + 1]; p++)
			thin[(size_t)common->keys[p] * WIDTH + c] =
			        (cell)(common->values[p] * BY_PRECISION(points->scale, 1));
	}
}

/* The list of thin features is padded with zeros, so that a tile can run to its longest. */
static void pack_source(const struct vc_sources *sources, size_t place, size_t point)
{
	const struct vc_kernel_points *points = sources->points;
	const struct vc_rows *common = &points->common;
	cell *cells = (cell *)sources->cells + place * vc_source_cells(points);
	cell *thin = cells + 1 + common->dense;
	uint32_t *slots = sources->slots + place * points->longest;
	const size_t first = common->sparse ? common->starts[point] : 0;
	const size_t length = common->sparse ? common->starts[point + 1] - first : 0;
	const double factor =
	        BY_PRECISION(2 * points->scale, points->kernel.kind == VC_KERNEL_RBF ? -2 : 1);

	cells[0] = pack_full(cells + 1, 1, points, point);
	for (size_t k = 0; SINGLE && k < common->dense; k++)
		cells[1 + k] *= 2;
	for (size_t p = 0; p < points->longest; p++) {
		thin[p] = p < length ? (cell)(factor * common->values[first + p]) : 0;
		slots[p] = p < length ? common->keys[first + p] * WIDTH : 0;
	}
	sources->lengths[place] = (uint32_t)length;
}

typedef vector tile_row[TILE_VECTORS];

INLINE void start_tile(tile_row *tile, size_t rows, const cell *const *source,
                       const struct vc_kernel_block *block, size_t first, bool radial)
{
	const cell *norms = block->panel;

	UNROLLED
	for (size_t r = 0; r < rows; r++) {
		UNROLLED
		for (size_t v = 0; v < TILE_VECTORS; v++)
			tile[r][v] = radial ? load(norms + v * LANES) + source[r][0] : splat(0);
	}
	if (!block->seeds)
		return;
	const double scale = SINGLE ? block->sources->points->scale : 1;
	const cell seed_factor = (cell)((SINGLE ? -scale : scale) * scale);

	UNROLLED
	for (size_t r = 0; r < rows; r++) {
		const double *seeds = block->seeds + (first + r) * block->seed_stride;

		UNROLLED
		for (size_t v = 0; v < TILE_VECTORS; v++)
			tile[r][v] += load_doubles(seeds + v * LANES) * seed_factor;
	}
}

INLINE void add_full(tile_row *tile, size_t rows, const cell *const *source, const cell *panel,
                     size_t first, size_t end, bool differences)
{
	for (size_t k = 1 + first; k <= end; k++) {
		UNROLLED
		for (size_t v = 0; v < TILE_VECTORS; v++) {
			const vector theirs = load(panel + k * WIDTH + v * LANES);

			UNROLLED
			for (size_t r = 0; r < rows; r++) {
				const vector ours = splat(source[r][k]), apart = ours - theirs;

				tile[r][v] = differences ? multiply_add(apart, apart, tile[r][v])
				                         : multiply_add(ours, theirs, tile[r][v]);
			}
		}
	}
}

/* A run with a sum of its own, which keeps the bound on rounding small when features are many. */
INLINE void add_run(tile_row *tile, size_t rows, const cell *const *source, const cell *panel,
                    size_t first, size_t end)
{
	volatile tile_row before[TILE_ROWS]; /* there are no registers to spare */

	UNROLLED
	for (size_t r = 0; r < rows; r++) {
		UNROLLED
		for (size_t v = 0; v < TILE_VECTORS; v++) {
			before[r][v] = tile[r][v];
			tile[r][v] = splat(0);
		}
	}
	add_full(tile, rows, source, panel, first, end, false);
	UNROLLED
	for (size_t r = 0; r < rows; r++) {
		UNROLLED
		for (size_t v = 0; v < TILE_VECTORS; v++)
			tile[r][v] += before[r][v];
	}
}

INLINE void add_thin(tile_row *tile, size_t rows, const cell *const *source,
                     const struct vc_kernel_block *block, size_t first)
{
	const struct vc_sources *sources = block->sources;
	const size_t skip = 1 + sources->points->common.dense;
	const cell *thin = (const cell *)block->panel + skip * WIDTH;
	const uint32_t *slots[TILE_ROWS];
	size_t length = 0;

	UNROLLED
	for (size_t r = 0; r < rows; r++) {
		const size_t place = block->which[first + r];

		slots[r] = sources->slots + place * sources->points->longest;
		length = vc_max_size(length, sources->lengths[place]);
	}
	for (size_t p = 0; p < length; p++) {
		UNROLLED
		for (size_t r = 0; r < rows; r++) {
			const vector ours = splat(source[r][skip + p]);
			const cell *theirs = thin + slots[r][p];

			UNROLLED
			for (size_t v = 0; v < TILE_VECTORS; v++)
				tile[r][v] =
				        multiply_add(ours, load(theirs + v * LANES), tile[r][v]);
		}
	}
}

/* From a tile's sum to the kernel's value. */
INLINE vector finish(vector sum, const struct vc_kernel *kernel, bool radial)
{
#if SINGLE
	(void)kernel;
	(void)radial;
	return power_of_two(sum);
#else
	if (radial)
		return exponential(-kernel->gamma * choose((words)(sum < 0), splat(0), sum));
	if (kernel->kind == VC_KERNEL_LINEAR)
		return sum;
	sum = kernel->gamma * sum + kernel->coef0;
	return kernel->kind == VC_KERNEL_POLY ? whole_power(sum, kernel->degree)
	                                      : hyperbolic_tangent(sum);
#endif
}

/* The sums of sources first..first+rows-1. `rows` and `radial` are constants at each call. */
INLINE void fill_tile(tile_row *tile, size_t rows, const struct vc_kernel_block *block,
                      size_t first, bool radial)
{
	const struct vc_kernel_points *points = block->sources->points;
	const size_t full = points->common.dense;
	const cell *source[TILE_ROWS];

	UNROLLED
	for (size_t r = 0; r < rows; r++)
		source[r] = (const cell *)block->sources->cells +
		            block->which[first + r] * vc_source_cells(points);
	start_tile(tile, rows, source, block, first, radial);
	add_full(tile, rows, source, block->panel, 0,
	         SINGLE ? vc_min_size(full, VC_FEATURE_RUN) : full, radial && !SINGLE);
	for (size_t k = VC_FEATURE_RUN; SINGLE && k < full; k += VC_FEATURE_RUN)
		add_run(tile, rows, source, block->panel, k, vc_min_size(full, k + VC_FEATURE_RUN));
	if (points->longest)
		add_thin(tile, rows, source, block, first);
}

INLINE void store_tile(cell *out, size_t stride, size_t rows, const struct vc_kernel_block *block,
                       size_t first, bool radial)
{
	const struct vc_kernel kernel = block->sources->points->kernel;
	tile_row tile[TILE_ROWS];

	fill_tile(tile, rows, block, first, radial);
	UNROLLED
	for (size_t r = 0; r < rows; r++) {
		UNROLLED
		for (size_t v = 0; v < TILE_VECTORS; v++)
			store(out + (first + r) * stride + v * LANES,
			      finish(tile[r][v], &kernel, radial));
	}
}

INLINE void store_tiles(cell *out, size_t stride, const struct vc_kernel_block *block, bool radial)
{
	size_t first = 0;

	for (; first + TILE_ROWS <= block->count; first += TILE_ROWS)
		store_tile(out, stride, TILE_ROWS, block, first, radial);
	for (; first < block->count; first++)
		store_tile(out, stride, 1, block, first, radial);
}

INLINE bool is_radial(const struct vc_kernel_block *block)
{
	return SINGLE || block->sources->points->kernel.kind == VC_KERNEL_RBF;
}

static void values(void *out, size_t stride, const struct vc_kernel_block *block)
{
	if (is_radial(block))
		store_tiles(out, stride, block, true);
	else
		store_tiles(out, stride, block, false);
}

INLINE void weigh_tile(tile_row run, const cell *weights, size_t rows,
                       const struct vc_kernel_block *block, size_t first, bool radial)
{
	const struct vc_kernel *kernel = &block->sources->points->kernel;
	tile_row tile[TILE_ROWS];

	fill_tile(tile, rows, block, first, radial);
	UNROLLED
	for (size_t r = 0; r < rows; r++) {
		UNROLLED
		for (size_t v = 0; v < TILE_VECTORS; v++)
			run[v] = multiply_add(splat(weights[first + r]),
			                      finish(tile[r][v], kernel, radial), run[v]);
	}
}

INLINE void end_run(double *sums, const tile_row run)
{
	UNROLLED
	for (size_t v = 0; v < TILE_VECTORS; v++)
		add_to_doubles(sums + v * LANES, run[v]);
}

INLINE void weigh_tiles(double *restrict sums, const cell *weights,
                        const struct vc_kernel_block *block, bool radial)
{
	for (size_t first = 0; first < block->count;) {
		const size_t end = vc_min_size(first + VC_SUM_RUN, block->count);
		tile_row run = {0};

		for (; first + TILE_ROWS <= end; first += TILE_ROWS)
			weigh_tile(run, weights, TILE_ROWS, block, first, radial);
		for (; first < end; first++)
			weigh_tile(run, weights, 1, block, first, radial);
		end_run(sums, run);
	}
}

static void weighted_sums(double *sums, const void *weights, const struct vc_kernel_block *block)
{
	if (is_radial(block))
		weigh_tiles(sums, weights, block, true);
	else
		weigh_tiles(sums, weights, block, false);
}

static void stored_sums(double *sums, const void *weights, void *const *rows, size_t skip,
                        size_t count)
{
	for (size_t first = 0; first < count;) {
		const size_t end = vc_min_size(first + VC_SUM_RUN, count);
		tile_row run = {0};

		for (; first < end; first++) {
			const vector weight = splat(((const cell *)weights)[first]);
			const cell *row = (const cell *)rows[first] + skip;

			UNROLLED
			for (size_t v = 0; v < TILE_VECTORS; v++)
				run[v] = multiply_add(weight, load(row + v * LANES), run[v]);
		}
		end_run(sums, run);
	}
}
#endif
