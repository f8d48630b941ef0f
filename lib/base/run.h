/* What long work needs from its caller: threads, and somewhere to send notes and progress. */
#ifndef VC_BASE_RUN_H
#define VC_BASE_RUN_H
#include "base/err.h"
#include <stdbool.h>

enum vc_tone { VC_NOTE, VC_WARNING };

/* A callback may be NULL, and may be called from any thread. */
struct vc_listener {
	void (*tell)(struct vc_listener *self, enum vc_tone tone, const char *text);
	void (*progress)(struct vc_listener *self, const char *what, double fraction);
	void (*advise)(struct vc_listener *self, const char *advice, bool at_most);
};

/* {0} is one thread and silence. */
struct vc_run {
	struct vc_pool *pool;
	struct vc_listener *listener;
};

void vc_tell(const struct vc_run *run, enum vc_tone tone, const char *format, ...) VC_PRINTF(3, 4);

/* Costs a reading of the clock and a lock. `what` is a literal. `fraction` is in [0, 1], or
 * negative if unknown. */
void vc_progress(const struct vc_run *run, const char *what, double fraction);

/* Name a faster way, for the note that is given if the job proves long. `advice` is a literal. */
void vc_progress_advice(const struct vc_run *run, const char *advice);

/* The same for a search, whose progress is through a budget that it may not need. */
void vc_progress_budget(const struct vc_run *run, const char *advice);

/* A run for one part of a job, whose progress from 0 to 1 is the whole's from `from` to `to`. */
struct vc_run_part {
	struct vc_listener listener;
	struct vc_run run;
	const struct vc_run *whole;
	const char *what; /* in place of the part's own words, unless it is NULL */
	double from, to;
};

/* Start `part`, and give its run. A quiet part drops its notes and warnings. */
const struct vc_run *vc_run_part(struct vc_run_part *part, const struct vc_run *whole,
                                 const char *what, double from, double to, bool quiet);

double vc_seconds(void);      /* a monotonic clock */
size_t vc_memory_limit(void); /* bytes that this process can hope to use */

/* `worker` is below vc_workers(), and no two running tasks of one loop share it. */
typedef int vc_task_fn(void *context, size_t index, size_t worker, struct vc_err *err);

/* Call `task` for each index below `count`; they are handed out in order, to whichever thread is
 * free, the caller included. Starting a loop costs about a microsecond. A loop inside a task of
 * another runs in that task's thread, unless the outer count is 1. After a failure no more tasks
 * start, and the error of the lowest index is returned. Results must depend on `index` alone:
 * cut work into blocks by its size, never by the number of workers. */
int vc_parallel(const struct vc_run *run, size_t count, vc_task_fn *task, void *context,
                struct vc_err *err);
size_t vc_workers(const struct vc_run *run);

enum { VC_THREADS_MAX = 1024 };

/* `threads` = 0 takes the cores that the process may use. Threads start with the first loop. */
int vc_pool_open(struct vc_pool **pool, size_t threads, struct vc_err *err);
void vc_pool_close(struct vc_pool *pool);
#endif
