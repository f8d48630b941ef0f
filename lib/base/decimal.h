/* Exact conversion between a double and digits times a power of ten. */
#ifndef VC_BASE_DECIMAL_H
#define VC_BASE_DECIMAL_H
#include <stdint.h>

struct vc_scaled {
	uint64_t digits;
	int exponent;
};

/* The nearest double. */
double vc_scaled_value(struct vc_scaled number);

/* The fewest digits that read back as `value`, which is finite and above 0. */
struct vc_scaled vc_scaled_shortest(double value);
#endif
