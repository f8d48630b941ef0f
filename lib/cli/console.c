#include "cli/console.h"
#include "base/text.h"
#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const double SILENT_SECONDS = 2, REDRAW_SECONDS = 0.2;

static void erase(struct vc_console *console)
{
	if (console->drawn)
		fputs("\r\033[K", stderr);
	console->drawn = false;
}

void vc_console_say(struct vc_console *console, const char *kind, const char *text)
{
	char safe[2048];

	vc_escape_message(safe, sizeof safe, vc_span_of(text));
	flockfile(stderr);
	erase(console);
	fprintf(stderr, "%s: %s%s\n", console->program, kind, safe);
	funlockfile(stderr);
}

static void tell(struct vc_listener *self, enum vc_tone tone, const char *text)
{
	vc_console_say((struct vc_console *)self,
	               tone == VC_WARNING ? "warning: " : "note: ", text);
}

static void draw(struct vc_listener *self, const char *what, double fraction)
{
	struct vc_console *const console = (struct vc_console *)self;
	const double now = vc_seconds();
	char safe[52], share[16] = "";

	if (ftrylockfile(stderr) != 0)
		return;
	if (now >= console->next_draw) {
		vc_escape_message(safe, sizeof safe, vc_span_of(what));
		if (fraction >= 0)
			snprintf(share, sizeof share, " %d%%,", (int)(100 * fmin(fraction, 1)));
		fprintf(stderr, "\r%s: %s:%s %.0f s\033[K\r", console->program, safe, share,
		        now - console->start);
		console->drawn = true;
		console->next_draw = now + REDRAW_SECONDS;
	}
	funlockfile(stderr);
}

void vc_console_open(struct vc_console *console, const char *program, bool quiet)
{
	const double now = vc_seconds();

	*console = (struct vc_console){
	        .listener.tell = quiet ? NULL : tell,
	        .listener.progress = quiet || !isatty(STDERR_FILENO) ? NULL : draw,
	        .program = program,
	        .start = now,
	        .next_draw = now + SILENT_SECONDS,
	};
}

void vc_console_settle(struct vc_console *console)
{
	flockfile(stderr);
	erase(console);
	console->next_draw = INFINITY;
	funlockfile(stderr);
}
