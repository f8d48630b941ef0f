/* Where the table starts in a sample, and whether it starts with a header. */
#ifndef VC_CSV_HEADER_H
#define VC_CSV_HEADER_H
#include "csv/first_rows.h"

enum { VC_HEADER_LINES = 3 }; /* at most: the names, and two of units or further names */

struct vc_heading {
	size_t row;         /* the header, or else the first row of data */
	size_t first, last; /* of the header's rows: others may hold units, or further names */
	bool named;         /* it is a header */
	bool unsure;        /* its names are numbers, so it might be data */
	bool recurs;        /* its names also occur as values, so a row equal to it is data */
	bool shifted;       /* it lacks a name for the first field, as R writes it */
};

int vc_find_heading(struct vc_heading *heading, const struct vc_sample *sample,
                    const struct vc_source *source, struct vc_err *err);

/* Whether the first field of the rows from `row` on could number or name the rows. */
int vc_could_be_index(bool *index, const struct vc_sample *sample, size_t row, struct vc_err *err);
#endif
