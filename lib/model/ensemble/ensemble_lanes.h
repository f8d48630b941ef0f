/* Sending many rows down a tree at once. Cells become bytes, stored column by column in lanes, and
 * every test of the tree is then made on every row: that is more work than following each row's
 * path, but it has no branch and takes 32 rows in an instruction. */
#ifndef VC_MODEL_ENSEMBLE_ENSEMBLE_LANES_H
#define VC_MODEL_ENSEMBLE_ENSEMBLE_LANES_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	VC_LANE_CUTS = 254,   /* the most in a lane of numbers */
	VC_LANE_LEVELS = 254, /* the most in a lane of text */
	VC_LANE_ALIGN = 32,   /* a lane is padded to a multiple of this many rows */
	VC_LANE_BLOCK = 2048  /* the most rows in one call */
};

/* In a lane of numbers, a present cell's byte is 1 plus the number of cuts below it. */
enum { VC_BYTE_MISSING, VC_BYTE_OTHER, VC_BYTE_FIRST_LEVEL };

/* Rows start in leaf 0. Step s takes those of leaf `from` that fail its test to leaf s + 1. */
struct vc_lane_step {
	uint32_t lane;
	uint16_t from;
	bool text;
	uint8_t low, high; /* numbers: these bytes and those between them pass */
	uint8_t set[32];   /* text: byte b passes if bit b % 8 of set[b / 8] is 1 */
};

static inline bool vc_step_passes(const struct vc_lane_step *step, uint8_t byte)
{
	return step->text ? step->set[byte / 8] >> byte % 8 & 1
	                  : step->low <= byte && byte <= step->high;
}

static inline void vc_step_admit(struct vc_lane_step *step, size_t byte)
{
	step->set[byte / 8] |= (uint8_t)(1U << byte % 8);
}

/* The bytes of n numbers, by `count` rising cuts. */
void vc_lane_fill(uint8_t *bytes, const double *values, size_t n, const double *cuts, size_t count);

/* The bytes of n text cells, by the byte of each of `count` levels. */
void vc_lane_fill_text(uint8_t *bytes, const uint32_t *codes, size_t n, const uint8_t *by_level,
                       size_t count);

struct vc_lane_loops {
	/* Give the leaf of each of n rows, and of their padding. Lane j starts at bytes + j stride.
	 */
	void (*sweep)(uint16_t *leaves, const struct vc_lane_step *steps, size_t count,
	              const uint8_t *bytes, size_t stride, size_t n);
	/* Add the value of each row's leaf to its sum. */
	void (*add_values)(double *sums, const uint16_t *leaves, const double *values, size_t n);
};

extern const struct vc_lane_loops vc_lanes_portable, vc_lanes_avx2;
const struct vc_lane_loops *vc_best_lane_loops(void);
#endif
