/* A file that is replaced whole or not at all, even if a signal ends the program. */
#ifndef VC_CLI_STAGED_H
#define VC_CLI_STAGED_H
#include "base/err.h"
#include <stdbool.h>
#include <stdio.h>

enum { VC_STAGED_MAX = 2 }; /* files that may be open at once */

struct vc_staged {
	FILE *stream;
	const char *name; /* as the user gave it */
	char *target;     /* what the temporary file will replace; NULL for a device or a pipe */
	char *temporary;
	bool committed;
};

/* Fail now if `name` plainly cannot be written, so that no long work is done in vain. */
int vc_staged_check(const char *name, struct vc_err *err);

/* Whether two names, which may be NULL, lead to one place, even if no file is there yet. */
bool vc_staged_same(const char *one, const char *other);

/* NULL and "-" are standard output. */
int vc_staged_open(struct vc_staged *file, const char *name, struct vc_err *err);

/* Close the file and put it in place. On failure it is discarded. */
int vc_staged_commit(struct vc_staged *file, struct vc_err *err);
void vc_staged_discard(struct vc_staged *file);

/* Remove every temporary file. Safe in a signal handler. */
void vc_staged_abandon(void);
#endif
