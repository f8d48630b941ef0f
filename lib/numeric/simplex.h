/* An exact linear program: is there a v whose product with each of some rows is positive? */
#ifndef VC_NUMERIC_SIMPLEX_H
#define VC_NUMERIC_SIMPLEX_H
#include "numeric/integer_matrix.h"

/* Either there is such a v, or zero is a mean of the rows (Gordan's theorem). The simplex method
 * looks for that mean in integers, and where it fails its prices are v. */
struct vc_simplex {
	struct vc_exact *exact;
	size_t width;
	struct vc_big *v;   /* after VC_SEPARABLE: `width` integers */
	uint32_t *conflict; /* after VC_INSEPARABLE: at most width + 1 rows that allow no v */
	size_t conflict_count;

	struct vc_integer_matrix inverse; /* of the basis, times `scale`; then a row of prices */
	struct vc_big *column, scale, value, worst;
	uint32_t *basis;
};

enum vc_separation { VC_INSEPARABLE, VC_SEPARABLE, VC_UNSETTLED };

/* For rows of `width` numbers. Its memory belongs to `exact`. */
int vc_simplex_open(struct vc_simplex *simplex, struct vc_exact *exact, size_t width,
                    struct vc_err *err);

/* Decide for the first `count` rows of `matrix`. VC_UNSETTLED means that exact->steps passed
 * `step_limit`, or that memory ran out. */
enum vc_separation vc_simplex_solve(struct vc_simplex *simplex,
                                    const struct vc_integer_matrix *matrix, size_t count,
                                    uint64_t step_limit);
#endif
