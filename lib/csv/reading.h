/* The options that say what cells mean, as a table with held rows records them after the name of
 * its first column: held(...)read(decimal=comma,dates=dmy,na=none,text=zip,case=merged). */
#ifndef VC_CSV_READING_H
#define VC_CSV_READING_H
#include "base/mem.h"
#include "base/run.h"
#include "csv/source.h"

/* Append the record of `source`, if it has such options. `text` names its columns of --text. */
void vc_write_reading(struct vc_buf *out, const struct vc_source *source,
                      const struct vc_span *text, size_t count);

/* Cut any record off `name`, and then point `source` to a copy in `arena` that has those options
 * too. Its own decimal mark and order of dates come first. */
int vc_take_reading(const struct vc_source **source, struct vc_span *name, struct vc_arena *arena,
                    struct vc_err *err);
#endif
