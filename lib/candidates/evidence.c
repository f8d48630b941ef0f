#include "candidates/evidence.h"
#include <stddef.h>

/* In the order of their bits. */
static const char *const kind_names[] = {"vc", "bits", "log_growth", "gibbs", "held", "test", NULL};
static const char *const doubt_names[] = {
        "recipe",  "sparse",  "levels", "subset",     "indefinite", "no-slot", "held",
        "weights", "grouped", "latest", "time-limit", "unpaid",     "copies",  "groups",
        "time",    "leak",    "edited", "overlap",    "refuted",    "mix",     NULL};

static void write_set(struct vc_buf *out, unsigned set, const char *const *names)
{
	const char *separator = "";

	for (unsigned i = 0; names[i]; i++) {
		if (set & (1U << i)) {
			vc_buf_text(out, separator);
			vc_buf_text(out, names[i]);
			separator = "+";
		}
	}
}

static unsigned read_set(struct vc_span text, const char *const *names, unsigned unknown)
{
	unsigned set = 0;

	for (struct vc_span word; vc_span_next(&word, &text, '+');) {
		unsigned i = 0;

		while (names[i] && !vc_span_is(word, names[i]))
			i++;
		set |= names[i] ? 1U << i : unknown;
	}
	return set;
}

void vc_write_kinds(struct vc_buf *out, unsigned kinds)
{
	write_set(out, kinds, kind_names);
}

void vc_write_doubts(struct vc_buf *out, unsigned doubts)
{
	write_set(out, doubts, doubt_names);
}

unsigned vc_read_kinds(struct vc_span text)
{
	return read_set(text, kind_names, VC_EV_ALL | VC_EV_HELD | VC_EV_TEST);
}

unsigned vc_read_doubts(struct vc_span text)
{
	return read_set(text, doubt_names, 0);
}
