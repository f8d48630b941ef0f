/* Which rows are held depends on nothing in their cells. Holding by a hash of the content would
 * keep equal rows on one side, and the held rows would no longer be independent draws. */
#include "convert/holding.h"
#include "base/rng.h"
#include <math.h>

/* Eight bytes at a time, as vc_digest would take longer than copying the table. */
static uint64_t digest_text(struct vc_span text)
{
	const unsigned char *const bytes = (const unsigned char *)text.text;
	uint64_t state = 0;
	size_t i = 0;

	for (; i + 8 <= text.length; i += 8) {
		const unsigned char *const b = bytes + i;

		state ^= (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 |
		         (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 |
		         (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
		state = (state ^ state >> 29) * 0x9e3779b97f4a7c15U;
	}
	return vc_digest(state, (struct vc_span){text.text + i, text.length - i});
}

static uint64_t digest_places(uint64_t state, const struct vc_shuffle *shuffle, size_t first,
                              size_t end)
{
	for (size_t place = first; place < end; place++)
		state = vc_mix(state + shuffle->order[place] + 1);
	return state;
}

int vc_hold_rows(struct vc_hold *hold, struct vc_shuffle *shuffle, struct vc_err *err)
{
	const size_t cut = vc_shuffle_cut(
	        shuffle, (uint64_t)(VC_SHARE_PARTS - llround(hold->share * VC_SHARE_PARTS)));
	const char *const unit = vc_shuffle_unit_name(shuffle);

	if (shuffle->hold.present)
		return vc_fail(err, VC_EDATA,
		               "the table has held rows already, and is held only once; start from "
		               "the table before data-hold");
	if (shuffle->units == 1)
		return vc_fail(err, VC_EDATA,
		               "the table has only one %s, and holding needs at least two", unit);
	if (cut == 0 || cut == shuffle->n)
		return vc_fail(err, VC_EDATA, "that share of %zu %ss leaves no row %s; %s --share",
		               shuffle->units, unit, cut == 0 ? "to learn from" : "held",
		               cut == 0 ? "lower" : "raise");
	if (!VC_NEW(shuffle->held, shuffle->n))
		return vc_fail_memory(err);
	for (size_t place = cut; place < shuffle->n; place++)
		shuffle->held[shuffle->order[place]] = true;
	hold->present = true;
	hold->by = shuffle->by;
	hold->n = shuffle->n;
	hold->held = shuffle->n - cut;
	hold->table = digest_places(
	        digest_text((struct vc_span){shuffle->text.text, shuffle->text.length}), shuffle,
	        cut, shuffle->n);
	return 0;
}

int vc_hold_part(struct vc_hold *part, const struct vc_shuffle *shuffle, size_t first, size_t end,
                 double bits, struct vc_err *err)
{
	*part = shuffle->hold;
	part->n = end - first;
	part->held = 0;
	for (size_t place = first; place < end; place++)
		part->held += shuffle->held[shuffle->order[place]];
	if (part->held == 0 || part->held == part->n)
		return vc_fail(err, VC_EDATA,
		               "%s of a part's %zu rows are held; split the table before data-hold",
		               part->held ? "all" : "none", part->n);
	part->table = digest_places(part->table, shuffle, first, end);
	/* Labels and times are cells of the held rows, and must not choose what is learned from. */
	part->bits += shuffle->classes || shuffle->times ? INFINITY : bits;
	return 0;
}
