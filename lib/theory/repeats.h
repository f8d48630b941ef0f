/* How often the rows of a table repeat, and whether independent draws could repeat so. */
#ifndef VC_THEORY_REPEATS_H
#define VC_THEORY_REPEATS_H
#include "base/err.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VC_REPEATS_MAX = 2048 };

/* A fair sample of the distinct rows, or all of them if they are few. */
struct vc_repeats {
	size_t count;
	uint32_t first[VC_REPEATS_MAX], times[VC_REPEATS_MAX];
};

/* `hashes` are well mixed, and equal for equal rows. O(n) time. */
void vc_sample_repeats(struct vc_repeats *repeats, const uint64_t *hashes, size_t n);

/* Whether many rows occur about the same number of times, as in a file that was joined to itself.
 * This is rare for independent draws from any distribution, however few rows it allows. */
bool vc_repeats_are_uniform(const struct vc_repeats *repeats);

/* Both steps in one. */
bool vc_has_copies(const uint64_t *hashes, size_t n);

/* 1 if too many rows occur twice for the few that occur three times, as when two files that share
 * some rows were joined; else 0. It takes 3 to 5 sqrt(n) pairs. All rows are counted only where
 * `sample`, which is theirs, points that way. */
int vc_too_many_pairs(const struct vc_repeats *sample, const uint64_t *hashes, size_t n,
                      struct vc_err *err);
#endif
