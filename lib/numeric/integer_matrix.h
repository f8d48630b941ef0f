/* Exact linear algebra over the integers. All memory belongs to the vc_exact. */
#ifndef VC_NUMERIC_INTEGER_MATRIX_H
#define VC_NUMERIC_INTEGER_MATRIX_H
#include "base/run.h"
#include "numeric/big.h"

struct vc_integer_matrix {
	size_t rows, columns;
	struct vc_big *cells; /* row by row */
};

static inline struct vc_big *vc_integer_row(const struct vc_integer_matrix *matrix, size_t row)
{
	return matrix->cells + row * matrix->columns;
}

/* A matrix of zeros. */
int vc_integer_matrix_open(struct vc_exact *exact, struct vc_integer_matrix *matrix, size_t rows,
                           size_t columns, struct vc_err *err);

/* The span of rows that come one at a time, in memory that does not grow with their number. */
struct vc_echelon {
	struct vc_integer_matrix rows; /* the next row is to be written at number `rank` */
	uint32_t *leads; /* columns that are independent and span the rest, in no order */
	size_t rank;
};

/* For at most `most` rows. */
int vc_echelon_open(struct vc_exact *exact, struct vc_echelon *echelon, size_t most, size_t columns,
                    struct vc_err *err);

/* Take in the next row. True if it raises the rank. */
bool vc_echelon_add(struct vc_exact *exact, struct vc_echelon *echelon);

/* Fill `basis` with the numbers of columns that are independent and span all the others,
 * and *rank with their count. Fails with VC_ELIMIT once exact->steps passes `step_limit`. */
int vc_integer_rank(struct vc_exact *exact, size_t *rank, uint32_t *basis,
                    const struct vc_integer_matrix *matrix, uint64_t step_limit,
                    struct vc_err *err);

/* The number of ways to give the rows signs so that some v has a positive product with each
 * signed row: the regions that their hyperplanes cut space into. The columns in `basis` span the
 * rest. It visits every set of at most `rank` rows and recurses `rank` deep, so the caller limits
 * both. */
int vc_integer_regions(struct vc_exact *exact, uint64_t *count,
                       const struct vc_integer_matrix *matrix, const uint32_t *basis, size_t rank,
                       const struct vc_run *run, struct vc_err *err);
#endif
