/* A table of derived columns, written piece by piece with its label last. The columns that have
 * row roles come first. */
#ifndef VC_FEATURE_DERIVE_H
#define VC_FEATURE_DERIVE_H
#include "feature/coding.h"
#include "feature/print.h"
#include "theory/pipeline.h"

/* Begin in one of the three ways below, and take pieces until it is `done`. */
struct vc_deriver {
	bool done;
	struct vc_buf text;
	struct vc_stage_table table; /* that was read */
	struct vc_data data;         /* if it has rows, the table was read whole */
	/* These may be changed before the first piece. */
	struct vc_hold hold;
	const char *doubt; /* if not NULL, the WORDS of a column doubt(by=WORDS) to write */

	const struct vc_run *run;
	struct vc_dict names;      /* of the output */
	struct vc_outlet *outlets; /* for each name, with room before them for the row roles */
	const char *role_names[VC_ROW_ROLES];
	bool role_commas[VC_ROW_ROLES]; /* as in vc_outlet */
	bool started;
	const struct vc_data *rows;       /* those to write; or NULL, and they come from `typed` */
	const struct vc_row_roles *roles; /* of that stream */
	struct vc_typed_stream typed;
	struct vc_typed_batch chunk;
	size_t next; /* row of the chunk */
	struct vc_arena arena, chunk_arena;
};

/* Read the whole table, and code it by its own statistics. */
int vc_derive_coded(struct vc_deriver *deriver, const struct vc_source *source,
                    const struct vc_coding *coding, const struct vc_run *run, struct vc_err *err);

/* Stream the table into the columns that the header of the file `coded` names. Its last name is the
 * label's, which the table may lack. Those names may hold statistics of held rows, so no proof
 * follows. */
int vc_derive_like(struct vc_deriver *deriver, const struct vc_source *source, const char *coded,
                   const struct vc_run *run, struct vc_err *err);

/* Stream the table into the monomials of its inputs. A held table is read whole, as its columns
 * must be typed without the held rows. */
int vc_derive_monomials(struct vc_deriver *deriver, const struct vc_source *source, size_t degree,
                        const struct vc_run *run, struct vc_err *err);

/* Append the next piece, which is whole lines, to `text`. */
int vc_derive_next(struct vc_deriver *deriver, struct vc_err *err);

void vc_derive_close(struct vc_deriver *deriver);

/* For the deriver's own files: type the batch that has just been read, and check its row roles. */
int vc_derive_type_batch(struct vc_deriver *deriver, struct vc_err *err);
#endif
