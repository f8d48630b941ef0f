/* Standard error: one-line diagnostics, a line of progress on a terminal, and one note if the job
 * proves long. */
#ifndef VC_CLI_CONSOLE_H
#define VC_CLI_CONSOLE_H
#include "base/run.h"
#include <pthread.h>

/* One step of a job, such as reading or fitting, whose progress runs from 0 to 1. */
struct vc_job_step {
	const char *what;
	double start, moving; /* when it began, and when some of it was first done */
	double done;          /* `done` never falls; negative while it is unknown */
	/* Two earlier moments, each with what was done by then. The pace is taken from the older.
	 */
	double older_time, older_done, newer_time, newer_done;
};

struct vc_console {
	struct vc_listener listener;
	const char *program;
	bool terminal;
	pthread_mutex_t lock; /* over the rest, and over writing */
	double start, next_look;
	struct vc_job_step step;
	const char *advice;
	bool at_most; /* the job may end long before its estimate */
	bool drawn, warned;
};

/* Enough for vc_console_say and vc_console_settle. */
#define VC_CONSOLE(name)                                                                           \
	{                                                                                          \
		.program = (name), .lock = PTHREAD_MUTEX_INITIALIZER                               \
	}

/* A quiet console prints errors only. */
void vc_console_open(struct vc_console *console, bool quiet);

/* `program: kind text`, escaped, in one write. Never allocates. */
void vc_console_say(struct vc_console *console, const char *kind, const char *text);

/* Erase the line of progress and draw no more. */
void vc_console_settle(struct vc_console *console);

/* Note that `fraction` of `what` was done at the time `now`. */
void vc_job_step_advance(struct vc_job_step *step, const char *what, double fraction, double now);

/* The seconds that the step still needs, at its recent pace; NaN if that is unknown. */
double vc_job_step_left(const struct vc_job_step *step, double now);
#endif
