/* A table of derived columns, written piece by piece with its label last. */
#ifndef VC_FEATURE_DERIVE_H
#define VC_FEATURE_DERIVE_H
#include "feature/coding.h"
#include "feature/print.h"

/* Starts as {0}. Begin with one of the three ways below, take pieces until it is `done`, and close
 * it whatever happened. Users touch only `done` and `text`. */
struct vc_deriver {
	bool done;
	struct vc_buf text;
	const struct vc_run *run;
	struct vc_dict names; /* of the output */
	struct vc_outlet *outlets;
	bool started;
	/* The rows come from `data` if it has any, and else from `typed`. */
	struct vc_data data;
	struct vc_typed_stream typed;
	struct vc_typed_batch chunk;
	size_t next; /* row of the chunk */
	struct vc_arena arena, chunk_arena;
};

/* Read the whole table, and code it by its own statistics. */
int vc_derive_coded(struct vc_deriver *deriver, const struct vc_source *source,
                    const struct vc_coding *coding, const struct vc_run *run, struct vc_err *err);

/* Stream the table into the columns that the header of the file `coded` names. Its last name is the
 * label's, which the table may lack. */
int vc_derive_like(struct vc_deriver *deriver, const struct vc_source *source, const char *coded,
                   const struct vc_run *run, struct vc_err *err);

/* Stream the table into the monomials of its inputs. */
int vc_derive_monomials(struct vc_deriver *deriver, const struct vc_source *source, size_t degree,
                        const struct vc_run *run, struct vc_err *err);

/* Append the next piece, which is whole lines, to `text`. */
int vc_derive_next(struct vc_deriver *deriver, struct vc_err *err);

void vc_derive_close(struct vc_deriver *deriver);
#endif
