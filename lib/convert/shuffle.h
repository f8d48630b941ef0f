/* The rows of a table as tab-separated text, in a seeded order. */
#ifndef VC_CONVERT_SHUFFLE_H
#define VC_CONVERT_SHUFFLE_H
#include "data/reader.h"

struct vc_shuffle {
	struct vc_buf text; /* the header, then the rows as they were read */
	size_t *ends;       /* of the header, then of each row */
	uint32_t *order;
	size_t n;
};

/* The order depends on the seed and the number of rows alone. With `stratify` it also depends on
 * the labels: every run of rows from the start holds each class in its share, as nearly as it can.
 * There is at least one row. */
int vc_shuffle_read(struct vc_shuffle *shuffle, const struct vc_source *source, uint64_t seed,
                    bool stratify, const struct vc_run *run, struct vc_err *err);

/* With its line end. */
static inline struct vc_span vc_shuffle_row(const struct vc_shuffle *shuffle, size_t place)
{
	const size_t *end = &shuffle->ends[shuffle->order[place]];

	return (struct vc_span){shuffle->text.text + end[0], end[1] - end[0]};
}

void vc_shuffle_free(struct vc_shuffle *shuffle);
#endif
