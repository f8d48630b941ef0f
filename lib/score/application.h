/* A stream of rows, copied with a model's predictions after each. */
#ifndef VC_SCORE_APPLICATION_H
#define VC_SCORE_APPLICATION_H
#include "model/bind.h"
#include "score/explain.h"

enum { VC_APPLIED_PIECES = 16 };

struct vc_application {
	bool scores, explain; /* set before opening */
	const struct vc_model *model;
	struct vc_typed_stream typed;
	struct vc_plan plan;
	struct vc_predictor *predictor;
	struct vc_explainer explainer;
	/* The batch in hand, of which `done` rows are written. */
	struct vc_typed_batch chunk;
	struct vc_predictions predictions;
	struct vc_arena arena;
	size_t done, piece_rows;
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
