/* A library to preload under glibc. The allocation or thread start whose number is in FAIL_AT
 * fails. If the program ends before that one, the file NOT_REACHED is created. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks libc for RTLD_NEXT */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static atomic_long remaining = -1;

__attribute__((constructor)) static void arm(void)
{
	const char *const text = getenv("FAIL_AT");

	remaining = text ? strtol(text, NULL, 10) : -1;
}

__attribute__((destructor)) static void report(void)
{
	if (remaining > 0)
		close(creat("NOT_REACHED", 0666));
}

static bool fails(void)
{
	if (--remaining != 0)
		return false;
	errno = ENOMEM;
	return true;
}

void *malloc(size_t size)
{
	return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
	return fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
	return fails() ? NULL : __libc_realloc(memory, size);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
	const union {
		void *found;
		int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
	} real = {dlsym(RTLD_NEXT, "pthread_create")};

	return fails() || !real.create ? EAGAIN : real.create(thread, attributes, start, argument);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
