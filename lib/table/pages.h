/* Hints to the system about large transfers. They change no result, and may do nothing. */
#ifndef VC_TABLE_PAGES_H
#define VC_TABLE_PAGES_H
#include <stddef.h>

/* All of this memory is about to be written, so large pages would save faults. */
void vc_expect_dense_use(void *memory, size_t size);

/* Much is about to be read from `descriptor`: if it is a pipe, let it hold more. */
void vc_widen_pipe(int descriptor);
#endif
