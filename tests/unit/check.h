/* The harness of the unit tests: main calls RUN for each test and returns finish(). */
#ifndef VC_TESTS_CHECK_H
#define VC_TESTS_CHECK_H
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int tests_run, tests_failed, checks_made, checks_failed;

static inline bool check_that(bool holds, const char *what, const char *file, int line)
{
	checks_made++;
	if (!holds && checks_failed++ < 10)
		printf("# %s:%d: %s\n", file, line, what);
	return holds;
}

static inline bool check_near(double got, double wanted, double tolerance, const char *what,
                              const char *file, int line)
{
	const bool holds = got == wanted || fabs(got - wanted) <= tolerance;

	if (!holds && checks_failed < 10)
		printf("# got %.17g, wanted %.17g\n", got, wanted);
	return check_that(holds, what, file, line);
}

/* A test that checks nothing fails. */
static inline void run_test(void (*test)(void), const char *name)
{
	checks_made = checks_failed = 0;
	test();
	const bool passed = checks_made > 0 && checks_failed == 0;

	tests_failed += !passed;
	printf("%s %d %s\n", passed ? "ok" : "not ok", ++tests_run, name);
}

static inline int finish(void)
{
	return tests_failed > 0 || tests_run == 0;
}

#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)
#define CHECK_NEAR(got, wanted, tolerance)                                                         \
	check_near(got, wanted, tolerance, #got, __FILE__, __LINE__)
#define RUN(test) run_test(test, #test)

/* For a step that the rest of the test cannot do without. */
#define REQUIRE(condition)                                                                         \
	do {                                                                                       \
		if (!(condition)) {                                                                \
			check_that(false, #condition, __FILE__, __LINE__);                         \
			exit(1);                                                                   \
		}                                                                                  \
	} while (0)
#endif
