/* A whole table at once. */
#ifndef VC_DATA_WHOLE_READ_ALL_H
#define VC_DATA_WHOLE_READ_ALL_H
#include "csv/rows/row_stream.h"
#include "data/reader.h"

/* As vc_data_read, from a stream that has given no batch. It can then only be closed. */
int vc_read_all(struct vc_data *data, struct vc_row_stream *stream, enum vc_labels labels,
                struct vc_err *err);
#endif
