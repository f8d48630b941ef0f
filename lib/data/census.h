/* What a column is, judged from its cells. Every reader types its columns here. */
#ifndef VC_DATA_CENSUS_H
#define VC_DATA_CENSUS_H
#include "csv/layout.h"
#include "data/column_cells.h"
#include "data/levels.h"

struct vc_census {
	struct vc_tally tally;
	size_t spellings[VC_IS_WORD + 1]; /* levels of each enum vc_kind */
	struct vc_column_format format;   /* its type is that of most cells */
	enum vc_type type; /* of the column: text, too, if the others are no strays */
	bool blank_only;   /* as in vc_tags */
};

/* `usual` is the decimal mark for cells that show none. */
struct vc_census vc_take_census(const struct vc_levels *levels, const struct vc_source *source,
                                enum vc_decimal usual, char dialect);

/* The same for cells that are not yet gathered into levels. */
int vc_census_of_cells(struct vc_census *census, const struct vc_cells *cells,
                       const struct vc_source *source, enum vc_decimal usual, char dialect,
                       struct vc_err *err);
#endif
