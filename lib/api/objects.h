/* What the opaque types of vckit.h hold. */
#ifndef VC_API_OBJECTS_H
#define VC_API_OBJECTS_H
#pragma GCC visibility push(default)
#include "api/vckit.h"
#pragma GCC visibility pop

#include "candidates/candidates.h"
#include "data/reader.h"
#include <pthread.h>

struct vckit {
	struct vc_listener listener;
	struct vc_run run;
	struct vc_err err;
	char message[2048]; /* the error, escaped */
	pthread_mutex_t notes_lock;
	struct vc_buf notes;
};

/* The bytes of a file, or rows written as TSV, so that the one reader gives them their types. */
struct vckit_table {
	struct vc_buf text;
	char *path;     /* NULL unless it was read */
	size_t columns; /* 0 unless rows can be added */
	bool built;     /* its cells came from the caller, so nothing need be detected */
};

struct vckit_candidates {
	struct vc_candidates stored;
};

/* Whether a call can go on. If `objects` is false, one of them is the NULL of an earlier failure,
 * whose error stands. */
static inline bool vc_api_ready(vckit *kit, bool objects)
{
	if (kit && !objects && !kit->err.text[0])
		vc_err_set(&kit->err, VC_EUSAGE, "an object is NULL");
	return kit && objects;
}

/* Zeros for a new object; NULL without a kit, or with the error set if memory ran out. */
void *vc_api_object(vckit *kit, size_t size);

/* The run for a new call, whose notes replace the last call's. */
const struct vc_run *vc_api_begin(vckit *kit);

struct vc_source vc_api_source(const vckit_table *table);
#endif
