#include "feature/pilot.h"
#include "base/rng.h"

static size_t usual_divisor(size_t n)
{
	return vc_min_size(32, vc_max_size(4, n / 64));
}

static int draw(struct vc_pilot *pilot, size_t n, size_t s, struct vc_arena *arena,
                struct vc_err *err)
{
	struct vc_rng rng = vc_rng_seed(0, "pilot");
	const size_t count = (n + s - 1) / s;
	bool *member;

	if (!VC_TAKE(arena, member, n))
		return vc_fail_memory(err);
	/* Floyd's method: every subset of this size is equally likely. */
	for (size_t last = n - count; last < n; last++) {
		const size_t row = vc_rng_below(&rng, last + 1);

		member[member[row] ? last : row] = true;
	}
	*pilot = (struct vc_pilot){member, count};
	return 0;
}

int vc_pilot_draw(struct vc_pilot *pilot, size_t n, struct vc_arena *arena, struct vc_err *err)
{
	return draw(pilot, n, usual_divisor(n), arena, err);
}

int vc_pilot_draw_larger(struct vc_pilot *pilot, size_t n, size_t classes, struct vc_arena *arena,
                         struct vc_err *err)
{
	return draw(pilot, n, vc_min_size(usual_divisor(n), vc_max_size(8, n / (1000 * classes))),
	            arena, err);
}
