/* Reading new rows as the training rows were read: a stream's, and the held rows of a table. */
#ifndef VC_DATA_MATCH_H
#define VC_DATA_MATCH_H
#include "csv/layout.h"
#include "data/column_cells.h"

enum { VC_UNSEEN_LEVEL, VC_OTHER_CASE, VC_ODDITIES };

/* Cells of one of those sorts. */
struct vc_oddity {
	size_t count;
	struct vc_place first;
	char text[81];
};

struct vc_matcher {
	const struct vc_source *source;
	const struct vc_run *run;
	const struct vc_layout *layout; /* of the file that the cells are from */
	struct vc_arena *arena;         /* for the results */
	struct vc_oddity oddities[VC_ODDITIES];
};

/* A column with the type, levels and format of `like`, as vc_reader_column describes. `seen` is
 * what the file's earlier cells have shown of the column, and learns from these. */
int vc_match_column(struct vc_column *out, struct vc_matcher *matcher,
                    struct vc_column_format *seen, const struct vc_cells *cells,
                    const struct vc_column *like, struct vc_err *err);

/* Give the counted warning on unseen levels, and the note on letter case. */
void vc_matcher_report(const struct vc_matcher *matcher);
#endif
