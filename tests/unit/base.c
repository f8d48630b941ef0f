/* Lists, escapes, string sets, sorting, shuffles, the thread pool, limits and progress. */
#include "base/cgroup.h"
#include "base/dict.h"
#include "base/list.h"
#include "base/number.h"
#include "base/rng.h"
#include "base/run.h"
#include "base/sort.h"
#include "check.h"
#include "cli/console.h"
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>

static bool list_is(const char *text, const char *wanted)
{
	struct vc_arena arena = {0};
	struct vc_numbers list = {0};
	struct vc_buf got = {0};
	struct vc_err err;

	if (vc_parse_numbers(&list, text, &arena, &err) < 0)
		vc_buf_text(&got, "refused ");
	for (size_t i = 0; i < list.count; i++) {
		vc_buf_number(&got, list.items[i]);
		vc_buf_char(&got, ' ');
	}
	const bool same = vc_span_is((struct vc_span){got.text, got.length - 1}, wanted);

	vc_buf_free(&got);
	vc_arena_free(&arena);
	return same;
}

static void ranges_give_the_numbers_that_one_would_type(void)
{
	CHECK(list_is("1,2..4,inf", "1 2 3 4 inf"));
	CHECK(list_is("10..35:10", "10 20 30"));
	CHECK(list_is("2^-5..2^1:x4", "0.03125 0.125 0.5 2"));
	CHECK(list_is("0.1..0.7:0.1", "0.1 0.2 0.3 0.4 0.5 0.6 0.7"));
	CHECK(list_is("-0.3..0.2:0.1", "-0.3 -0.2 -0.1 0 0.1 0.2"));
	CHECK(list_is("0.001..10:x10", "0.001 0.01 0.1 1 10"));
	CHECK(list_is("3..1:-1", "3 2 1"));
}

static void bad_lists_are_refused(void)
{
	static const char *const bad[] = {"",        "1,",      "a",       "3..1",
	                                  "1..2:0",  "1..9:x1", "0..9:x2", "1..inf",
	                                  "1..1e12", "1...3",   "2^",      "2^9999"};

	for (size_t i = 0; i < VC_COUNT(bad); i++)
		CHECK(list_is(bad[i], "refused"));
}

static void names_split_outside_parentheses(void)
{
	struct vc_arena arena = {0};
	struct vc_names names = {0};
	struct vc_err err;

	REQUIRE(vc_parse_names(&names, "a,pow(z(x,1,2),3),b", &arena, &err) == 0 &&
	        names.count == 3);
	CHECK(strcmp(names.items[1], "pow(z(x,1,2),3)") == 0);
	vc_arena_free(&arena);
}

static void escapes_hide_syntax_and_controls(void)
{
	struct vc_buf coded = {0}, back = {0};
	char safe[64];

	vc_percent_encode(&coded, vc_span_of("a b,(%)=:\t"));
	CHECK(strcmp(coded.text, "a%20b%2C%28%25%29%3D%3A%09") == 0);
	CHECK(vc_percent_decode(&back, vc_span_of(coded.text)) &&
	      strcmp(back.text, "a b,(%)=:\t") == 0);
	CHECK(!vc_percent_decode(&back, vc_span_of("%0")) &&
	      !vc_percent_decode(&back, vc_span_of("%00")));
	vc_escape_message(safe, sizeof safe, vc_span_of("\x1b[m\n\xc3\xa9\xff\xc2\x9b"));
	CHECK(strcmp(safe, "\\x1B[m\\n\xc3\xa9\\xFF\\xC2\\x9B") == 0);
	CHECK(vc_text_width(vc_span_of("e\xcc\x81\xe6\x97\xa5")) == 3);
	vc_buf_free(&coded);
	vc_buf_free(&back);
}

static void a_dictionary_keeps_its_numbers(void)
{
	enum { N = 5000 };
	static uint32_t reversed[N];
	struct vc_dict dict = {0};
	struct vc_err err;
	char text[VC_NUMBER_SIZE];

	for (uint32_t i = 0; i < 2 * N; i++) {
		CHECK(vc_dict_add(&dict, (struct vc_span){text, vc_format_size(text, i % N)}) ==
		      i % N);
		reversed[i % N] = N - 1 - i % N;
	}
	REQUIRE(vc_dict_renumber(&dict, reversed, &err) == 0);
	CHECK(vc_dict_find(&dict, vc_span_of("1")) == N - 2 && vc_span_is(dict.items[0], "4999"));
	CHECK(vc_dict_find(&dict, vc_span_of("5000")) == VC_NONE);
	vc_dict_free(&dict);
}

static void sorting_is_stable_with_nan_last(void)
{
	enum { N = 20000 };
	static double values[N];
	static uint32_t order[N];
	struct vc_rng rng = vc_rng_seed(1, "sort");
	struct vc_err err;

	for (size_t n = 1; n <= N; n = n * 3 / 2 + 1) {
		for (size_t i = 0; i < n; i++) {
			const double value = vc_rng_normal(&rng);

			values[i] = i % 17 == 3  ? NAN
			            : i % 3 == 0 ? round(value)
			            : i % 4 == 0 ? 1 + value * (i % 8 ? 1e-9 : 1e-15)
			                         : value * pow(10, (double)(i % 40));
		}
		REQUIRE(vc_sort_order(order, values, n, &err) == 0);
		for (size_t i = 1; i < n; i++) {
			const double a = values[order[i - 1]], b = values[order[i]];

			CHECK(a == b || (isnan(a) && isnan(b)) ? order[i - 1] < order[i]
			                                       : a < b || isnan(b));
		}
	}
}

static void shuffles_are_uniform(void)
{
	struct vc_rng rng = vc_rng_seed(1, "shuffle");
	double seen[3][3] = {{0}};
	uint32_t items[3];

	for (int i = 0; i < 60000; i++) {
		vc_rng_permutation(&rng, items, 3);
		seen[items[0]][items[1]]++;
	}
	for (int a = 0; a < 3; a++)
		for (int b = 0; b < 3; b++)
			CHECK_NEAR(seen[a][b], a == b ? 0 : 10000, 400);
}

struct tally {
	const struct vc_run *run;
	size_t visits[64][8];
};

static int visit(void *context, size_t index, size_t worker, struct vc_err *err)
{
	size_t *const visits = context;

	visits[index]++;
	return worker < 4 ? 0 : vc_fail(err, VC_ESYSTEM, "no such worker");
}

static int visit_row(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct tally *const tally = context;

	(void)worker;
	if (index >= 40)
		return vc_fail(err, VC_EDATA, "%zu", index);
	return vc_parallel(tally->run, 8, visit, tally->visits[index], err);
}

static void loops_run_each_task_once_and_report_the_first_failure(void)
{
	struct vc_run run = {0};
	struct tally tally = {.run = &run};
	struct vc_err err;

	REQUIRE(vc_pool_open(&run.pool, 4, &err) == 0);
	for (int i = 0; i < 1000; i++) {
		CHECK(vc_parallel(&run, 40, visit_row, &tally, &err) == 0);
		CHECK(vc_parallel(&run, 64, visit_row, &tally, &err) < 0 &&
		      strcmp(err.text, "40") == 0);
	}
	for (size_t i = 0; i < 320; i++)
		CHECK(tally.visits[i / 8][i % 8] == 2000);
	vc_pool_close(run.pool);
}

static void put_file(const char *root, const char *name, const char *text)
{
	char path[400];

	snprintf(path, sizeof path, "%s/%s", root, name);
	for (char *slash = strchr(path + strlen(root) + 1, '/'); slash;
	     slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	FILE *const file = fopen(path, "w");

	REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

static void control_groups_limit_cores_and_memory(void)
{
	char root[] = "/tmp/vckit-cgroup-XXXXXX";

	REQUIRE(mkdtemp(root));
	CHECK(vc_cgroup_cores(root) == SIZE_MAX && vc_cgroup_memory(root) == SIZE_MAX);
	put_file(root, "proc/self/cgroup", "1:name=other:/x\n0::/outer/inner\n");
	put_file(root, "sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
	CHECK(vc_cgroup_cores(root) == SIZE_MAX);
	put_file(root, "sys/fs/cgroup/outer/cpu.max", "250000 100000\n");
	CHECK(vc_cgroup_cores(root) == 3);
	put_file(root, "sys/fs/cgroup/cpu.max", "20000 100000\n");
	CHECK(vc_cgroup_cores(root) == 1);
	put_file(root, "sys/fs/cgroup/outer/inner/memory.max", "1048576\n");
	CHECK(vc_cgroup_memory(root) == 1048576);
	put_file(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
	put_file(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
	CHECK(vc_cgroup_cores(root) == SIZE_MAX);
	put_file(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
	CHECK(vc_cgroup_cores(root) == 4);
	CHECK(nftw(root, remove_entry, 8, FTW_DEPTH) == 0);
}

static void the_time_left_follows_the_recent_pace(void)
{
	struct vc_job_step step = {0};

	vc_job_step_advance(&step, "reading", 1, 0);
	for (int second = 0; second <= 10; second++)
		vc_job_step_advance(&step, "fitting", second / 100.0, 5 + second);
	CHECK_NEAR(vc_job_step_left(&step, 15), 90, 1e-6);
	vc_job_step_advance(&step, "fitting", 0.05, 15);
	CHECK(step.done == 0.1);
	for (int second = 1; second <= 100; second++)
		vc_job_step_advance(&step, "fitting", 0.1 + second / 1000.0, 15 + second);
	CHECK_NEAR(vc_job_step_left(&step, 115), 800, 1e-6);
	vc_job_step_advance(&step, "writing", -1, 115);
	CHECK(isnan(vc_job_step_left(&step, 120)));
}

int main(void)
{
	RUN(ranges_give_the_numbers_that_one_would_type);
	RUN(bad_lists_are_refused);
	RUN(names_split_outside_parentheses);
	RUN(escapes_hide_syntax_and_controls);
	RUN(a_dictionary_keeps_its_numbers);
	RUN(sorting_is_stable_with_nan_last);
	RUN(shuffles_are_uniform);
	RUN(loops_run_each_task_once_and_report_the_first_failure);
	RUN(control_groups_limit_cores_and_memory);
	RUN(the_time_left_follows_the_recent_pace);
	return finish();
}
