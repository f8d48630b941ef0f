/* The inner loop of the search. It takes many candidate tests at once, one in each lane of a
 * vector, and finds for each the best stump on either side, in one pass over each column. */
#ifndef VC_LEARN_TREE_EXACT_SCAN_H
#define VC_LEARN_TREE_EXACT_SCAN_H
#include "learn/tree/stump/sorted_view.h"
#include "numeric/simd/level.h"

enum {
	VC_LANES = 32,                 /* on every processor, so that the search is the same */
	VC_SCAN_TEXT_CLASSES_MAX = 64, /* a text column costs the square of the classes */
	VC_LEFT = 0,
	VC_RIGHT = 1
};

struct vc_scan {
	const struct vc_sorted_view *view; /* sorted */
	const uint32_t *marks; /* for each row, a bit for each lane in which it goes left */
	size_t lanes;          /* in use */
	size_t first, end;     /* the columns that stumps may test */
	void *room;            /* vc_scan_room bytes, aligned to 64 */
	/* Results, by side and lane: rows, and how many the best leaf and stump get right. */
	int32_t rows[2][VC_LANES], leaf[2][VC_LANES], stump[2][VC_LANES];
};

/* With more than two classes: whether an ordered column has few enough groups for one pass. */
static inline bool vc_scans_by_group(const struct vc_sorted_view *view,
                                     const struct vc_order *order)
{
	return order->groups * view->classes < 2 * view->n;
}

size_t vc_scan_room(const struct vc_sorted_view *view);
void vc_scan_stumps(struct vc_scan *scan, enum vc_simd_level level);

/* Its forms. Narrow lanes hold 16 bits, and wide ones 32. */
void vc_scan_narrow_neon(struct vc_scan *scan);
void vc_scan_wide_neon(struct vc_scan *scan);
void vc_scan_narrow_avx2(struct vc_scan *scan);
void vc_scan_wide_avx2(struct vc_scan *scan);
void vc_scan_narrow_avx512(struct vc_scan *scan);
void vc_scan_wide_avx512(struct vc_scan *scan);
#endif
