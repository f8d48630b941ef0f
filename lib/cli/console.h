/* Standard error: one-line diagnostics, and a line of progress on a terminal. */
#ifndef VC_CLI_CONSOLE_H
#define VC_CLI_CONSOLE_H
#include "base/run.h"

struct vc_console {
	struct vc_listener listener;
	const char *program;
	double start, next_draw; /* these and the rest are under the lock of stderr */
	bool drawn;
};

/* A quiet console prints errors only. */
void vc_console_open(struct vc_console *console, const char *program, bool quiet);

/* `program: kind text`, escaped, in one write. Never allocates. */
void vc_console_say(struct vc_console *console, const char *kind, const char *text);

/* Erase the line of progress and draw no more. */
void vc_console_settle(struct vc_console *console);
#endif
