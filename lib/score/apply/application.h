/* A stream of rows, copied with a model's predictions after each. */
#ifndef VC_SCORE_APPLY_APPLICATION_H
#define VC_SCORE_APPLY_APPLICATION_H
#include "model/stream/bind.h"
#include "score/apply/explain.h"

enum { VC_APPLIED_PIECES = 32 };

/* A batch that outlives the reader's. */
struct vc_kept_batch {
	struct vc_typed_batch chunk;
	struct vc_buf text; /* its rows as they are written, without line ends */
	size_t *starts;     /* of each in `text`, and then the end */
	struct vc_arena arena;
	struct vc_err failure; /* of reading it */
};

struct vc_application {
	bool scores, explain; /* set before opening */
	const struct vc_model *model;
	struct vc_typed_stream typed;
	struct vc_plan plan;
	struct vc_predictor *predictor;
	struct vc_explainer explainer;
	struct vc_kept_batch now, next;
	bool has_next;
	size_t done, piece_rows; /* rows of `now` that are written, and in one piece */
	struct vc_chunk_piece *predicted;
	struct vc_buf pieces[VC_APPLIED_PIECES];
};

/* Borrows `model`, `source` and `run`. Appends the header's line. */
int vc_application_open(struct vc_application *job, struct vc_buf *header,
                        const struct vc_model *model, const struct vc_source *source,
                        const struct vc_run *run, struct vc_err *err);

/* Put the lines of some more rows into the first of `pieces`, and return how many those are. At the
 * end that is 0, and the counted notes and warnings are given. */
int vc_application_next(struct vc_application *job, struct vc_err *err);

void vc_application_close(struct vc_application *job);
#endif
