/* measure RUNS OUTPUT COMMAND...: run COMMAND up to RUNS times, with its output in the file OUTPUT,
 * and print the median seconds and the peak megabytes. No run starts after the first eight seconds.
 */
#include "base/mem.h"
#include "base/number.h"
#include "base/run.h"
#include "base/sort.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Negative if the command failed. */
static double time_once(const char *output, char **command)
{
	const int file = open(output, O_WRONLY | O_CREAT | O_TRUNC, 0666);
	int status = 1;

	if (file < 0)
		return -1;
	const double start = vc_seconds();
	const pid_t child = fork();

	if (child == 0) {
		dup2(file, STDOUT_FILENO);
		execvp(command[0], command);
		_exit(127);
	}
	if (child > 0)
		waitpid(child, &status, 0);
	const double seconds = vc_seconds() - start;

	close(file);
	return status == 0 ? seconds : -1;
}

int main(int argc, char **argv)
{
	double seconds[201], total = 0;
	size_t wanted = 0, runs = 0;
	struct rusage usage;

	if (argc < 4 || !vc_parse_size(&wanted, vc_span_of(argv[1])) || wanted < 1 ||
	    wanted > VC_COUNT(seconds)) {
		fputs("usage: measure RUNS OUTPUT COMMAND...\n", stderr);
		return 2;
	}
	for (; runs < wanted && total < 8; total += seconds[runs++]) {
		seconds[runs] = time_once(argv[2], argv + 3);
		if (seconds[runs] < 0) {
			fprintf(stderr, "measure: %s failed\n", argv[3]);
			return 1;
		}
	}
	qsort(seconds, runs, sizeof seconds[0], vc_compare_doubles);
	getrusage(RUSAGE_CHILDREN, &usage);
	printf("%.4g %ld\n", (seconds[runs / 2] + seconds[(runs - 1) / 2]) / 2,
	       (usage.ru_maxrss + 1023) / 1024);
	return 0;
}
