#include "cli/console.h"
#include "base/text.h"
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const double SILENT_SECONDS = 2, REDRAW_SECONDS = 0.2;
static const double SETTLING_SECONDS = 4; /* of a step, before its pace is trusted for the note */
static const double LONG_SECONDS = 60;

static void erase(struct vc_console *console)
{
	if (console->drawn)
		fputs("\r\033[K", stderr);
	console->drawn = false;
}

static void say(struct vc_console *console, const char *kind, const char *text)
{
	char safe[2048];

	vc_escape_message(safe, sizeof safe, vc_span_of(text));
	erase(console);
	fprintf(stderr, "%s: %s%s\n", console->program, kind, safe);
}

void vc_console_say(struct vc_console *console, const char *kind, const char *text)
{
	pthread_mutex_lock(&console->lock);
	say(console, kind, text);
	pthread_mutex_unlock(&console->lock);
}

static void tell(struct vc_listener *self, enum vc_tone tone, const char *text)
{
	vc_console_say((struct vc_console *)self,
	               tone == VC_WARNING ? "warning: " : "note: ", text);
}

void vc_job_step_advance(struct vc_job_step *step, const char *what, double fraction, double now)
{
	if (!step->what ||
	    ((fraction < step->done || step->done < 0) && strcmp(step->what, what) != 0))
		*step = (struct vc_job_step){.start = now, .done = -1};
	step->what = what;
	if (step->done <= 0) { /* setting up says nothing of the pace */
		step->moving = step->older_time = step->newer_time = now;
		step->older_done = step->newer_done = fmin(fraction, 1);
	}
	step->done = fmax(step->done, fmin(fraction, 1));
	/* So the pace is that of the last half to three quarters of the step. */
	if (now - step->moving >= 2 * (step->newer_time - step->moving) &&
	    step->done > step->newer_done) {
		step->older_time = step->newer_time;
		step->older_done = step->newer_done;
		step->newer_time = now;
		step->newer_done = step->done;
	}
}

double vc_job_step_left(const struct vc_job_step *step, double now)
{
	const double gained = step->done - fmax(step->older_done, 0);

	return gained > 0 && now - step->moving >= 1
	               ? (1 - step->done) * (now - step->older_time) / gained
	               : NAN;
}

enum { DURATION_SIZE = 40 };

static void say_duration(char out[DURATION_SIZE], double seconds)
{
	if (seconds < 90)
		snprintf(out, DURATION_SIZE, "%.0f s", fmax(ceil(seconds), 1));
	else if (seconds < 90 * 60)
		snprintf(out, DURATION_SIZE, "%.0f minutes", seconds / 60);
	else if (seconds < 48 * 3600)
		snprintf(out, DURATION_SIZE, "%.0f hours", seconds / 3600);
	else
		snprintf(out, DURATION_SIZE, "%.0f days", fmin(seconds / 86400, 9999));
}

static void draw(struct vc_console *console, double now, double left)
{
	char what[40], share[16] = "", duration[DURATION_SIZE], rest[DURATION_SIZE + 16] = "";

	vc_escape_message(what, sizeof what, vc_span_of(console->step.what));
	if (console->step.done >= 0)
		snprintf(share, sizeof share, " %d%%,", (int)fmin(100 * console->step.done, 99));
	if (left >= 0) {
		say_duration(duration, left);
		snprintf(rest, sizeof rest, ", %s %s left", console->at_most ? "at most" : "about",
		         duration);
	}
	fprintf(stderr, "\r%s: %s:%s %.0f s%s\033[K\r", console->program, what, share,
	        now - console->start, rest);
	console->drawn = true;
}

static void note_if_long(struct vc_console *console, double now, double left)
{
	const double spent = now - console->step.start;
	const char *const advice =
	        console->advice ? console->advice : "try a sample first, from data-split -n";
	char duration[DURATION_SIZE], text[300];

	const bool long_left = now - console->step.moving >= SETTLING_SECONDS &&
	                       spent + left >= LONG_SECONDS && left >= LONG_SECONDS / 4;

	if (console->warned || !(isnan(left) ? spent >= LONG_SECONDS : long_left))
		return;
	console->warned = true;
	say_duration(duration, isnan(left) ? spent : left);
	if (isnan(left))
		snprintf(text, sizeof text, "this has taken %s, and its end is not in sight; %s",
		         duration, advice);
	else
		snprintf(text, sizeof text, "this may take %s %s more; %s",
		         console->at_most ? "at most about" : "about", duration, advice);
	say(console, "note: ", text);
}

static void advance(struct vc_listener *self, const char *what, double fraction)
{
	struct vc_console *const console = (struct vc_console *)self;

	if (pthread_mutex_trylock(&console->lock) != 0)
		return;
	const double now = vc_seconds();

	vc_job_step_advance(&console->step, what, fraction, now);
	if (now >= console->next_look) {
		const double left = vc_job_step_left(&console->step, now);

		note_if_long(console, now, left);
		if (console->terminal)
			draw(console, now, left);
		console->next_look = now + REDRAW_SECONDS;
	}
	pthread_mutex_unlock(&console->lock);
}

static void advise(struct vc_listener *self, const char *advice, bool at_most)
{
	struct vc_console *const console = (struct vc_console *)self;

	pthread_mutex_lock(&console->lock);
	console->advice = advice;
	console->at_most = at_most;
	pthread_mutex_unlock(&console->lock);
}

void vc_console_open(struct vc_console *console, bool quiet)
{
	console->terminal = isatty(STDERR_FILENO);
	console->start = vc_seconds();
	console->next_look = console->start + SILENT_SECONDS;
	if (!quiet)
		console->listener = (struct vc_listener){tell, advance, advise};
}

void vc_console_settle(struct vc_console *console)
{
	pthread_mutex_lock(&console->lock);
	erase(console);
	console->next_look = INFINITY;
	pthread_mutex_unlock(&console->lock);
}
