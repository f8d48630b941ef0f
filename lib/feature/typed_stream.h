/* The columns that are read from a stream, each once, however many plans use it. */
#ifndef VC_FEATURE_TYPED_STREAM_H
#define VC_FEATURE_TYPED_STREAM_H
#include "data/reader.h"
#include "feature/lookup.h"

enum vc_column_request_kind {
	VC_REQUEST_TYPED,   /* with a given type, and given levels or keys */
	VC_REQUEST_NAMED,   /* text or sparse, with the levels or keys that recipes name */
	VC_REQUEST_PARTIAL, /* text, of which recipes name only some levels: none counts as unseen
	                     */
	VC_REQUEST_SPELLED, /* text, whose levels grow as they are read */
	VC_REQUEST_GATHERED /* a sparse x[], put together from the columns x[1], x[2], ... */
};

struct vc_column_request_part {
	uint32_t key, slot;
};

/* One way of reading one column. Request s gives column s of each chunk, its "slot". */
struct vc_column_request {
	enum vc_column_request_kind kind;
	size_t column; /* in the stream */
	struct vc_column like;
	struct vc_dict *levels;               /* like.levels, if the stream owns them */
	struct vc_column_request_part *parts; /* gathered: by rising key, VC_NONE if it is unseen */
	size_t part_count;
	uint32_t next;   /* another request of the same column, or VC_NONE */
	bool exact_case; /* partial: a cell in another letter case may be another level */
	bool replaced;   /* some plan puts a number in place of a missing cell */
	bool expected;   /* some recipe shows that training had missing cells */
};

struct vc_typed_stream {
	struct vc_reader *reader;
	const struct vc_source *source;
	const struct vc_run *run;
	struct vc_lookup lookup;
	struct vc_column_request *requests;
	size_t count, capacity;
	uint32_t *first_request; /* of each column of the stream */
	bool aligned;            /* a model has said what its columns were by position */
	bool case_told;
	size_t surprises; /* missing cells where training had none */
	char first_surprise[400];
	bool text_surprise; /* the first is text */
	struct vc_arena arena;
};

/* One batch. Its text lasts until the next is read, and the rest as long as its arena. */
struct vc_typed_batch {
	struct vc_batch batch;
	const struct vc_column *columns; /* by slot */
};

/* Opens the reader. Borrows `source` and `run`. */
int vc_typed_stream_open(struct vc_typed_stream *typed, const struct vc_source *source,
                         const struct vc_run *run, struct vc_err *err);

/* Whether a list of files, which may be empty, stands for or includes standard input. */
bool vc_reads_stdin(const char *const *files, size_t count);

/* The first file's name, for messages. */
const char *vc_typed_stream_file(const struct vc_typed_stream *typed);

/* The column that -y names; without -y, the one that answers to `name`, if any; else VC_NONE. */
int vc_typed_stream_label(struct vc_typed_stream *typed, uint32_t *column, const char *name,
                          struct vc_err *err);

/* The slot that reads a column of the stream in this way. Only VC_REQUEST_TYPED and
 * VC_REQUEST_GATHERED read like->levels, which they borrow unless `copy` is set; text without
 * levels only tells which cells are missing. All slots are taken before the first chunk is typed.
 */
int vc_typed_stream_slot(struct vc_typed_stream *typed, uint32_t *slot, size_t column,
                         enum vc_column_request_kind kind, const struct vc_column *like, bool copy,
                         struct vc_err *err);

/* Fill chunk->columns from chunk->batch, which is the reader's current one. */
int vc_typed_stream_type(struct vc_typed_stream *typed, struct vc_typed_batch *chunk,
                         struct vc_arena *arena, struct vc_err *err);

/* Read and type the next batch. chunk->batch.n is 0 at the end. */
int vc_typed_stream_next(struct vc_typed_stream *typed, struct vc_typed_batch *chunk,
                         struct vc_arena *arena, struct vc_err *err);

/* Give the counted notes and warnings, once all is read. */
void vc_typed_stream_report(const struct vc_typed_stream *typed);

void vc_typed_stream_close(struct vc_typed_stream *typed);
#endif
