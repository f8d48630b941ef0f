#include "shatter/judge.h"

const char *vc_verdict_name(enum vc_verdict verdict)
{
	static const char *const names[] = {"no", "yes", "undecided"};

	return names[verdict];
}

int vc_judge_afford(const struct vc_judge *judge, double steps, struct vc_err *err)
{
	if (steps <= VC_SHATTER_STEP_LIMIT)
		return 0;
	return vc_fail(
	        err, VC_ELIMIT,
	        "too many labelings to enumerate: %zu points with d = %zu may take %.1e steps, "
	        "and the limit is %.0e; use fewer points, or --growth",
	        judge->points->n, judge->points->d, steps, VC_SHATTER_STEP_LIMIT);
}

static void set_power_of_two(struct vc_exact *exact, struct vc_big *out, size_t power)
{
	vc_big_set(exact, out, 1);
	vc_big_shift(exact, out, 2, power);
}

void vc_judge_count_all(struct vc_judge *judge, struct vc_shattering *out)
{
	set_power_of_two(&judge->points->exact, &out->labelings, judge->points->distinct);
}

static struct vc_judge *open_judge(const struct vc_shatter_class *class, struct vc_points *points)
{
	struct vc_arena *arena = &points->exact.arena;
	const bool axis = class->shape == VC_SHAPE_TREE || class->shape == VC_SHAPE_BOX;
	struct vc_judge *judge = axis                            ? vc_axis_judge(arena)
	                         : class->shape == VC_SHAPE_SINE ? vc_sine_judge(arena)
	                                                         : vc_linear_judge(arena);

	if (judge) {
		judge->class = class;
		judge->points = points;
		judge->witness = (struct vc_witness){.shape = class->shape, .d = points->d};
	}
	return judge;
}

static int close_judge(struct vc_judge *judge, int result, struct vc_err *err)
{
	if (judge->close)
		judge->close(judge);
	vc_buf_free(&judge->witness.text);
	return result ? -1 : vc_exact_check(&judge->points->exact, err);
}

int vc_shatter_count(struct vc_shattering *out, const struct vc_shatter_class *class,
                     struct vc_points *points, const struct vc_run *run, struct vc_err *err)
{
	struct vc_judge *judge = open_judge(class, points);

	if (!judge)
		return vc_fail_memory(err);
	judge->run = run;
	*out = (struct vc_shattering){.shattered = VC_VERDICT_NO};
	set_power_of_two(&points->exact, &out->possible, points->n);
	const int result = judge->count(judge, out, err);

	if (vc_big_compare(&out->labelings, &out->possible) == 0)
		out->shattered = VC_VERDICT_YES;
	return close_judge(judge, result, err);
}

static int list(struct vc_judge *judge, vc_labeling_fn *visit, void *context,
                const struct vc_run *run, struct vc_err *err)
{
	const size_t n = judge->points->n;
	const uint64_t count = (uint64_t)1 << n;
	char signs[VC_LISTED_POINTS_MAX + 1] = {0};

	for (uint64_t index = 0; index < count; index++) {
		struct vc_labeling labeling = {.signs = signs};
		uint64_t positives = 0;

		for (size_t i = 0; i < n; i++) {
			const bool positive = (index >> (n - 1 - i) & 1) == 0;

			signs[i] = positive ? '+' : '-';
			positives |= (uint64_t)positive << i;
		}
		vc_buf_clear(&judge->witness.text);
		labeling.realised = judge->decide(judge, positives);
		if (labeling.realised == VC_VERDICT_YES)
			labeling.witness = &judge->witness;
		if (vc_exact_check(&judge->points->exact, err) < 0 ||
		    vc_buf_check(&judge->witness.text, err) < 0 ||
		    visit(context, &labeling, err) < 0)
			return -1;
		if (index % 256 == 0)
			vc_progress(run, "deciding labelings", (double)index / (double)count);
	}
	return 0;
}

int vc_shatter_list(const struct vc_shatter_class *class, struct vc_points *points,
                    vc_labeling_fn *visit, void *context, const struct vc_run *run,
                    struct vc_err *err)
{
	if (points->n > VC_LISTED_POINTS_MAX)
		return vc_fail(
		        err, VC_ELIMIT,
		        "too many labelings to list: %zu points have 2^%zu, and the limit is %d "
		        "points; without --labelings they are only counted",
		        points->n, points->n, VC_LISTED_POINTS_MAX);
	struct vc_judge *judge = open_judge(class, points);

	if (!judge)
		return vc_fail_memory(err);
	return close_judge(
	        judge, judge->prepare(judge, err) < 0 ? -1 : list(judge, visit, context, run, err),
	        err);
}
