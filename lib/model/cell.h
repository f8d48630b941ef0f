/* A model as one cell of text: a format version, the model, and a checksum. */
#ifndef VC_MODEL_CELL_H
#define VC_MODEL_CELL_H
#include "candidates/candidates.h"
#include "model/model.h"

/* Append the cell. A tree keeps only the inputs that it tests, with its nodes in preorder, and a
 * linear model only the sparse keys that have weight. A number that is not finite is an error. */
int vc_model_encode(struct vc_buf *out, const struct vc_model *model, const struct vc_run *run,
                    struct vc_err *err);

/* The checksum that ends an encoded cell, as text fit for a file name. */
struct vc_span vc_model_checksum(struct vc_span cell);

/* Refuses a cell that is cut short, edited or of a newer format, and says which. */
int vc_model_decode(struct vc_model *model, struct vc_span cell, struct vc_err *err);

/* The model of a row, from its cell, or from the file that the cell names as `@` and a
 * percent-encoded path. Errors carry the row's place. */
int vc_model_load(struct vc_model *model, const struct vc_candidates *candidates, size_t row,
                  struct vc_err *err);
#endif
