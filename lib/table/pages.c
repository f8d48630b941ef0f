#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): both hints are Linux's own
#include "table/pages.h"
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void vc_expect_dense_use(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
	/* Whole pages around the memory, since a mapping that is split cannot grow in place. */
	const size_t offset = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);

	if (size >= (size_t)4 << 20)
		(void)madvise((char *)memory - offset, size + offset, MADV_HUGEPAGE);
#else
	(void)memory;
	(void)size;
#endif
}

void vc_widen_pipe(int descriptor)
{
#ifdef F_SETPIPE_SZ
	(void)fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#else
	(void)descriptor;
#endif
}
