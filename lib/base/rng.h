/* Seeded random numbers, the same on every machine. */
#ifndef VC_BASE_RNG_H
#define VC_BASE_RNG_H
#include <stddef.h>
#include <stdint.h>

struct vc_rng {
	uint64_t state;
};

/* Each use of one seed takes its own `stream`, so that a split and the folds are unrelated. */
struct vc_rng vc_rng_seed(uint64_t seed, const char *stream);

uint64_t vc_rng_next(struct vc_rng *rng);
size_t vc_rng_below(struct vc_rng *rng, size_t limit); /* uniform on 0..limit-1; limit > 0 */
double vc_rng_uniform(struct vc_rng *rng);             /* in [0, 1) */
double vc_rng_normal(struct vc_rng *rng);
void vc_rng_shuffle(struct vc_rng *rng, uint32_t *items, size_t count);
void vc_rng_permutation(struct vc_rng *rng, uint32_t *items, size_t count); /* of 0..count-1 */

/* A bijection whose every output bit depends on every input bit. */
static inline uint64_t vc_mix(uint64_t bits)
{
	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
	return bits ^ (bits >> 31);
}
#endif
