#include "base/run.h"
#include "base/cgroup.h"
#include "base/mem.h"
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

void vc_tell(const struct vc_run *run, enum vc_tone tone, const char *format, ...)
{
	char text[sizeof((struct vc_err){0}.text)];
	va_list arguments;

	if (!run->listener || !run->listener->tell)
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	run->listener->tell(run->listener, tone, text);
}

void vc_progress(const struct vc_run *run, const char *what, double fraction)
{
	if (run->listener && run->listener->progress)
		run->listener->progress(run->listener, what, fraction);
}

static void advise(const struct vc_run *run, const char *advice, bool at_most)
{
	if (run->listener && run->listener->advise)
		run->listener->advise(run->listener, advice, at_most);
}

void vc_progress_advice(const struct vc_run *run, const char *advice)
{
	advise(run, advice, false);
}

void vc_progress_budget(const struct vc_run *run, const char *advice)
{
	advise(run, advice, true);
}

static void relay_tell(struct vc_listener *self, enum vc_tone tone, const char *text)
{
	vc_tell(((const struct vc_run_part *)self)->whole, tone, "%s", text);
}

static void relay_progress(struct vc_listener *self, const char *what, double fraction)
{
	const struct vc_run_part *const part = (const struct vc_run_part *)self;
	const double done = fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;

	vc_progress(part->whole, part->what ? part->what : what,
	            part->from + done * (part->to - part->from));
}

static void relay_advice(struct vc_listener *self, const char *advice, bool at_most)
{
	advise(((const struct vc_run_part *)self)->whole, advice, at_most);
}

const struct vc_run *vc_run_part(struct vc_run_part *part, const struct vc_run *whole,
                                 const char *what, double from, double to, bool quiet)
{
	*part = (struct vc_run_part){
	        .listener = {quiet ? NULL : relay_tell, relay_progress, relay_advice},
	        .run = {whole->pool, &part->listener},
	        .whole = whole,
	        .what = what,
	        .from = from,
	        .to = to,
	};
	return &part->run;
}

double vc_seconds(void)
{
	struct timespec now = {0};

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

size_t vc_memory_limit(void)
{
	static const int limits[] = {RLIMIT_AS, RLIMIT_DATA};
	size_t bytes = SIZE_MAX;

#if defined(_SC_PHYS_PAGES)
	const long pages = sysconf(_SC_PHYS_PAGES), page = sysconf(_SC_PAGESIZE);

	if (pages > 0 && page > 0 && (size_t)pages < SIZE_MAX / (size_t)page)
		bytes = (size_t)pages * (size_t)page;
#endif
	for (size_t i = 0; i < VC_COUNT(limits); i++) {
		struct rlimit limit;

		if (getrlimit(limits[i], &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
		    limit.rlim_cur < bytes)
			bytes = (size_t)limit.rlim_cur;
	}
	return vc_min_size(bytes, vc_cgroup_memory(""));
}
