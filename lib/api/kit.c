/* The context of the C API: its threads, its error and its notes. */
#include "api/objects.h"
#include "parse/spelling.h"
#include <stdlib.h>
#include <string.h>

static bool names_option(const char *clause, size_t length)
{
	for (size_t i = 0; i + 2 < length; i++) {
		if (clause[i] != ' ' || clause[i + 1] != '-')
			continue;
		const size_t dashes = strspn(clause + i + 1, "-");

		if (dashes <= 2 && vc_is_letter(clause[i + 1 + dashes]))
			return true;
	}
	return false;
}

/* `message` up to the first clause of advice that only a command line could follow. */
static struct vc_span without_options(const char *message)
{
	for (const char *clause = strstr(message, "; "); clause;) {
		const char *const next = strstr(clause + 1, "; ");

		if (names_option(clause, next ? (size_t)(next - clause) : strlen(clause)))
			return (struct vc_span){message, (size_t)(clause - message)};
		clause = next;
	}
	return vc_span_of(message);
}

static void keep_note(struct vc_listener *self, enum vc_tone tone, const char *text)
{
	vckit *const kit = (vckit *)self;

	pthread_mutex_lock(&kit->notes_lock);
	vc_buf_text(&kit->notes, tone == VC_WARNING ? "warning: " : "note: ");
	vc_escape_terminal(&kit->notes, without_options(text));
	vc_buf_char(&kit->notes, '\n');
	pthread_mutex_unlock(&kit->notes_lock);
}

const char *vckit_version(void)
{
	return VC_VERSION;
}

vckit *vckit_open(size_t threads)
{
	vckit *kit = NULL;

	if (!VC_NEW(kit, 1) || pthread_mutex_init(&kit->notes_lock, NULL) != 0) {
		free(kit);
		return NULL;
	}
	kit->listener.tell = keep_note;
	kit->run.listener = &kit->listener;
	if (vc_pool_open(&kit->run.pool, threads, &kit->err) == 0)
		return kit;
	vckit_close(kit);
	return NULL;
}

void vckit_close(vckit *kit)
{
	if (!kit)
		return;
	vc_pool_close(kit->run.pool);
	pthread_mutex_destroy(&kit->notes_lock);
	vc_buf_free(&kit->notes);
	free(kit);
}

const char *vckit_error(vckit *kit)
{
	if (!kit)
		return "out of memory";
	vc_escape_message(kit->message, sizeof kit->message, without_options(kit->err.text));
	return kit->message;
}

const char *vckit_notes(const vckit *kit)
{
	if (!kit)
		return "";
	return kit->notes.failed ? "warning: notes were lost for lack of memory\n"
	                         : vc_buf_string(&kit->notes);
}

void *vc_api_object(vckit *kit, size_t size)
{
	if (!kit)
		return NULL;
	void *const object = vc_zalloc(1, size);

	if (!object)
		(void)vc_fail_memory(&kit->err);
	return object;
}

const struct vc_run *vc_api_begin(vckit *kit)
{
	vc_buf_free(&kit->notes);
	return &kit->run;
}
