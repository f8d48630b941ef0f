/* The limits that Linux's control groups put on this process, as in a container. `root` goes before
 * each path, and is "" but in tests. SIZE_MAX where there is no limit. */
#ifndef VC_BASE_CGROUP_H
#define VC_BASE_CGROUP_H
#include <stddef.h>

size_t vc_cgroup_cores(const char *root); /* the quota of processor time, rounded up */
size_t vc_cgroup_memory(const char *root);
#endif
