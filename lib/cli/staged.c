#include "cli/staged.h"
#include "base/buf.h"
#include "base/mem.h"
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINKS_MAX = 40 };

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};

/* The files to remove if a signal ends the program. */
static _Atomic(const char *) unfinished[VC_STAGED_MAX];

/* Put `to` in the place of `from` among them. */
static void replace_unfinished(const char *from, const char *to)
{
	for (size_t i = 0; i < VC_STAGED_MAX; i++) {
		if (unfinished[i] == from) {
			unfinished[i] = to;
			return;
		}
	}
}

void vc_staged_abandon(void)
{
	for (size_t i = 0; i < VC_STAGED_MAX; i++) {
		const char *const path = unfinished[i];

		if (path)
			unlink(path);
	}
}

static void remove_and_end(int number)
{
	vc_staged_abandon();
	signal(number, SIG_DFL);
	raise(number);
}

static void catch_signals(sigset_t *caught)
{
	struct sigaction action = {.sa_handler = remove_and_end}, before;

	sigfillset(&action.sa_mask);
	sigemptyset(caught);
	for (size_t i = 0; i < VC_COUNT(fatal_signals); i++) {
		sigaddset(caught, fatal_signals[i]);
		if (sigaction(fatal_signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(fatal_signals[i], &action, NULL);
	}
}

static int cannot_write(const char *name, int error, struct vc_err *err)
{
	if (error == ENOMEM)
		return vc_fail_memory(err);
	return vc_fail(err, VC_ESYSTEM, "%s: cannot write: %s", name,
	               strerror(error ? error : EIO));
}

static bool is_standard_output(const char *name)
{
	struct stat file, standard;

	if (!name || strcmp(name, "-") == 0)
		return true;
	return stat(name, &file) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
	       file.st_dev == standard.st_dev && file.st_ino == standard.st_ino;
}

/* The folder of `path`, with its final slash, and then `name`. NULL if memory ran out. */
static char *beside(const char *path, const char *name)
{
	const char *const slash = strrchr(path, '/');
	struct vc_buf text = {0};

	vc_buf_add(&text, path, slash ? (size_t)(slash - path) + 1 : 0);
	vc_buf_text(&text, name);
	if (text.failed)
		vc_buf_free(&text);
	return text.text;
}

int vc_staged_check(const char *name, struct vc_err *err)
{
	struct stat status;

	if (is_standard_output(name))
		return 0;
	if (stat(name, &status) == 0) {
		if (S_ISDIR(status.st_mode))
			return cannot_write(name, EISDIR, err);
		return access(name, W_OK) == 0 ? 0 : cannot_write(name, errno, err);
	}
	char *const folder = beside(name, ".");
	const int error = !folder ? ENOMEM : access(folder, W_OK) == 0 ? 0 : errno;

	free(folder);
	return error == 0 ? 0 : cannot_write(name, error, err);
}

static mode_t default_mode(void)
{
	const mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

/* Where writing to `name` would put the file, even if that is the end of a link to nothing. NULL,
 * with errno set, on failure. */
static char *follow_links(const char *name)
{
	char *path = strdup(name), link[PATH_MAX];

	for (int hops = 0; path && hops < LINKS_MAX; hops++) {
		const ssize_t length = readlink(path, link, sizeof link - 1);

		if (length < 0)
			return path;
		link[length] = '\0';
		char *const next = beside(link[0] == '/' ? "" : path, link);

		free(path);
		path = next;
	}
	errno = path ? ELOOP : ENOMEM;
	free(path);
	return NULL;
}

/* The name within its folder, and that folder's status. */
static bool find_place(char base[PATH_MAX], struct stat *status, const char *name)
{
	char *const path = name ? follow_links(name) : NULL;
	char *const folder = path ? beside(path, ".") : NULL;
	const bool found = folder && stat(folder, status) == 0;

	if (found)
		snprintf(base, PATH_MAX, "%s", path + strlen(folder) - 1);
	free(folder);
	free(path);
	return found;
}

bool vc_staged_same(const char *one, const char *other)
{
	char bases[2][PATH_MAX];
	struct stat folders[2];

	return find_place(bases[0], &folders[0], one) && find_place(bases[1], &folders[1], other) &&
	       folders[0].st_dev == folders[1].st_dev && folders[0].st_ino == folders[1].st_ino &&
	       strcmp(bases[0], bases[1]) == 0;
}

/* Returns an errno value. `old` describes the file that is there now, if one is. */
static int open_temporary(struct vc_staged *file, const struct stat *old)
{
	sigset_t caught, before;

	file->target = follow_links(file->name);
	if (!file->target)
		return errno;
	char *const path = beside(file->target, ".vckit-XXXXXX");

	if (!path)
		return ENOMEM;
	catch_signals(&caught);
	pthread_sigmask(SIG_BLOCK, &caught, &before);
	const int descriptor = mkstemp(path);
	int error = descriptor < 0 ? errno : 0;

	if (descriptor >= 0)
		replace_unfinished(NULL, file->temporary = path);
	else
		free(path);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (descriptor < 0)
		return error;
	fchmod(descriptor, old ? old->st_mode & 0777 : default_mode());
	file->stream = fdopen(descriptor, "w");
	if (!file->stream) {
		error = errno;
		close(descriptor);
	}
	return error;
}

int vc_staged_open(struct vc_staged *file, const char *name, struct vc_err *err)
{
	struct stat old;
	int error = 0;

	if (is_standard_output(name)) {
		*file = (struct vc_staged){.stream = stdout, .name = "standard output"};
		return 0;
	}
	*file = (struct vc_staged){.name = name};
	const bool exists = stat(name, &old) == 0;

	if (exists && !S_ISREG(old.st_mode)) {
		file->stream = fopen(name, "w");
		error = errno;
	} else {
		error = open_temporary(file, exists ? &old : NULL);
	}
	if (file->stream)
		return 0;
	vc_staged_discard(file);
	return cannot_write(name, error, err);
}

/* Without this, a crash after the rename could leave an empty file in place of the old one. */
static bool synced(FILE *stream)
{
	return fflush(stream) == 0 && (fsync(fileno(stream)) == 0 || errno == EINVAL);
}

int vc_staged_commit(struct vc_staged *file, struct vc_err *err)
{
	int result = 0;

	errno = 0;
	const bool damaged =
	        ferror(file->stream) != 0 || (file->temporary && !synced(file->stream));

	if (fclose(file->stream) != 0 || damaged ||
	    (file->temporary && rename(file->temporary, file->target) != 0))
		result = cannot_write(file->name, errno, err);
	file->committed = result == 0;
	file->stream = NULL;
	vc_staged_discard(file);
	return result;
}

void vc_staged_discard(struct vc_staged *file)
{
	if (file->stream)
		fclose(file->stream);
	if (file->temporary && !file->committed)
		unlink(file->temporary);
	if (file->temporary)
		replace_unfinished(file->temporary, NULL);
	free(file->temporary);
	free(file->target);
	*file = (struct vc_staged){0};
}
