/* The name of the column that marks held rows, which records how they were chosen and what the
 * programs since have cost:
 *   held(by=row,share=0.25,seed=1,n=1000,m=250,table=0123456789abcdef,bits=0.42,check=89abcdef) */
#ifndef VC_DATA_HOLD_H
#define VC_DATA_HOLD_H
#include "base/text.h"

enum vc_held_by { VC_HELD_BY_ROW, VC_HELD_BY_GROUP, VC_HELD_BY_TIME };

#define VC_DEFAULT_SHARE 0.25
enum { VC_DEFAULT_HOLD_SEED = 1 };

/* {0} is a table without held rows. */
struct vc_hold {
	bool present;
	enum vc_held_by by;
	double share;
	size_t seed;
	size_t n, held; /* rows in all, and those that are held */
	uint64_t table; /* a digest of the table that was held, and of the choice of its rows */
	double bits;    /* of the pipeline so far; INFINITY once a stage may have seen held rows */
	bool edited;    /* the table is no longer as a program of ours wrote it */
};

bool vc_is_hold_name(struct vc_span name);

/* Read such a name. `others` are the names of all other columns, in order. If the name is damaged,
 * or was written for other names, the hold is `edited`. Whoever has counted the rows sets that too
 * if they are not `n` and `held`. */
struct vc_hold vc_hold_read(struct vc_span name, const struct vc_span *others, size_t count);

/* Append the name. The bits are rounded up, and a hold that is `edited` stays so. */
void vc_hold_write(struct vc_buf *out, const struct vc_hold *hold, const struct vc_span *others,
                   size_t count);

enum { VC_HOLD_TABLE_SIZE = 18 };

/* `table` as the key held_table has it: the letter t and sixteen hexadecimal digits. */
void vc_hold_table(char out[VC_HOLD_TABLE_SIZE], const struct vc_hold *hold);
#endif
