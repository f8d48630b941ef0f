/* Polynomial features: every product of the input columns up to a degree. */
#ifndef VC_FEATURE_MONOMIAL_H
#define VC_FEATURE_MONOMIAL_H
#include "data/column.h"

enum { VC_MAP_WIDTH_MAX = 1000000, VC_MAP_HEADER_MAX = 128 << 20 };

/* The number of monomials of degree 1..degree, or SIZE_MAX if there are more than `most`. */
size_t vc_monomial_count(size_t variables, size_t degree, size_t most);

/* Add the names of the monomials in `d` numeric or date columns to `names`, by rising degree and
 * then in the order of the columns. One that is there already is not repeated. More than
 * VC_MAP_WIDTH_MAX of them, or VC_MAP_HEADER_MAX bytes, is VC_ELIMIT. */
int vc_monomial_names(struct vc_dict *names, const struct vc_column *columns, size_t d,
                      size_t degree, struct vc_err *err);
#endif
