#include "base/cgroup.h"
#include "base/mem.h"
#include "base/number.h"
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_SIZE = 2048 };

/* Empty if the file cannot be read. */
static struct vc_span read_small(char text[TEXT_SIZE], const char *root, const char *folder,
                                 struct vc_span group, const char *name)
{
	char path[2 * TEXT_SIZE];

	snprintf(path, sizeof path, "%s%s%.*s/%s", root, folder, (int)group.length, group.text,
	         name);
	const int descriptor = open(path, O_RDONLY);
	const ssize_t length = descriptor < 0 ? 0 : read(descriptor, text, TEXT_SIZE);

	if (descriptor >= 0)
		close(descriptor);
	return (struct vc_span){text, length > 0 ? (size_t)length - (text[length - 1] == '\n') : 0};
}

/* A limit, or a quota and its period, which is `period` if the text has none. */
static size_t parse_limit(struct vc_span text, size_t period)
{
	struct vc_span first = {0};
	size_t limit = 0;

	vc_span_next(&first, &text, ' ');
	if (!vc_parse_size(&limit, first) || (text.text && !vc_parse_size(&period, text)) ||
	    !period)
		return SIZE_MAX; /* as for `max` and -1 */
	return vc_max_size(limit / period + (limit % period > 0), 1);
}

/* The least limit in the file `name` of the process's group and of those above it, in version 2. */
static size_t unified_limit(const char *root, const char *name)
{
	char groups[TEXT_SIZE], text[TEXT_SIZE];
	struct vc_span rest = read_small(groups, root, "/proc/self", vc_span_of(""), "cgroup");
	size_t least = SIZE_MAX;

	for (struct vc_span line; vc_span_next(&line, &rest, '\n');) {
		if (line.length < 4 || memcmp(line.text, "0::/", 4) != 0)
			continue;
		for (struct vc_span group = {line.text + 3, line.length - 3};; group.length--) {
			if (group.length + 3 == line.length || group.text[group.length] == '/')
				least = vc_min_size(
				        least, parse_limit(read_small(text, root, "/sys/fs/cgroup",
				                                      group, name),
				                           1));
			if (group.length == 0)
				break;
		}
	}
	return least;
}

/* In version 1, a container sees its own group at the top. */
static size_t legacy_limit(const char *root, const char *name, size_t period)
{
	char text[TEXT_SIZE];

	return parse_limit(read_small(text, root, "/sys/fs/cgroup", vc_span_of(""), name), period);
}

size_t vc_cgroup_cores(const char *root)
{
	const size_t period = legacy_limit(root, "cpu/cpu.cfs_period_us", 1);

	return period == SIZE_MAX ? unified_limit(root, "cpu.max")
	                          : legacy_limit(root, "cpu/cpu.cfs_quota_us", period);
}

size_t vc_cgroup_memory(const char *root)
{
	return vc_min_size(unified_limit(root, "memory.max"),
	                   legacy_limit(root, "memory/memory.limit_in_bytes", 1));
}
