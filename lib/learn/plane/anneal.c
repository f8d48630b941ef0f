/* The count of errors is blurred over a band round the plane, and the plane slides down the blurred
 * count while the band narrows: graduated optimisation (Blake and Zisserman 1987). */
#include "learn/plane/anneal.h"
#include "base/rng.h"
#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { ATTEMPTS = 4, MOVES_MAX = 4000, REGROUP = 16, REPORTED_STEPS = 1 << 20 };

#define INERTIA 0.8
#define STRIDE 0.1 /* how far a move shifts a typical point, in bands */

struct attempt {
	struct vc_incumbent best;
	struct vc_effort effort;
	double *v, *slope, *drift;
	uint32_t *near; /* the only points that are looked at until the next regrouping */
	size_t near_count, far_errors;
	uint64_t reported; /* of its steps */
	double band;
};

struct annealing {
	const struct vc_frame *frame;
	uint64_t seed;
	const struct vc_effort *whole;
	_Atomic uint64_t steps; /* of all the attempts, for progress */
	struct attempt attempts[ATTEMPTS];
};

static void regroup(struct attempt *attempt, const struct vc_frame *frame)
{
	attempt->near_count = attempt->far_errors = 0;
	for (size_t i = 0; i < frame->count; i++) {
		const double value = vc_frame_dot(vc_frame_row(frame, i), attempt->v, frame->width);

		if (fabs(value) < 3 * attempt->band)
			attempt->near[attempt->near_count++] = (uint32_t)i;
		else if (value < 0)
			attempt->far_errors += frame->points[i].weight;
	}
	attempt->effort.steps += frame->count * (frame->width / 2 + 3);
}

/* Find the slope and offer the plane. Returns the points in the band. */
static size_t survey(struct attempt *attempt, const struct vc_frame *frame)
{
	const size_t width = frame->width;
	size_t inside = 0, errors = attempt->far_errors;

	memset(attempt->slope, 0, width * sizeof *attempt->slope);
	for (size_t i = 0; i < attempt->near_count; i++) {
		const double *row = vc_frame_row(frame, attempt->near[i]);
		const double place = vc_frame_dot(row, attempt->v, width) / attempt->band;
		const double bump = 1 - place * place;

		errors += place > 0 ? 0 : (size_t)row[width + VC_POINT_WEIGHT];
		if (bump > 0) {
			vc_frame_add(attempt->slope, bump * bump * row[width + VC_POINT_WEIGHT],
			             row, width);
			inside++;
		}
	}
	attempt->effort.steps += (attempt->near_count + inside) * (width / 2 + 4) + 20 * width;
	if (errors < attempt->best.errors) {
		vc_frame_offer(frame, &attempt->best, attempt->v);
		attempt->effort.steps += frame->count * (width / 2 + 3);
	}
	return inside;
}

static void move(struct attempt *attempt, size_t width, struct vc_rng *rng)
{
	vc_frame_add(attempt->slope, -vc_frame_dot(attempt->slope, attempt->v, width), attempt->v,
	             width);
	vc_frame_normalise(attempt->slope, width);
	for (size_t j = 0; j < width; j++) {
		const double push =
		        attempt->slope[j] * sqrt((double)width) + vc_rng_uniform(rng) - 0.5;

		attempt->drift[j] = INERTIA * attempt->drift[j] + (1 - INERTIA) * push;
		attempt->v[j] += STRIDE * attempt->band * attempt->drift[j];
	}
	vc_frame_normalise(attempt->v, width);
}

static void report(struct annealing *annealing, struct attempt *attempt)
{
	const uint64_t fresh = attempt->effort.steps - attempt->reported;
	struct vc_effort all = *annealing->whole;

	if (fresh < REPORTED_STEPS)
		return;
	attempt->reported += fresh;
	all.steps += atomic_fetch_add(&annealing->steps, fresh) + fresh;
	vc_effort_report(&all);
}

/* Later attempts start with a narrower band, and so stay nearer to the incumbent. */
static int attempt_task(void *context, size_t index, size_t worker, struct vc_err *err)
{
	struct annealing *annealing = context;
	struct attempt *attempt = &annealing->attempts[index];
	const struct vc_frame *frame = annealing->frame;
	struct vc_rng rng = vc_rng_seed(annealing->seed * ATTEMPTS + index, "anneal");
	const double last = fmin((double)frame->width, (double)frame->count / 4) / 2 + 1;
	const double first = fmax(0.7 * (double)frame->count / exp2((double)index), 2 * last);

	(void)worker;
	(void)err;
	attempt->band = first / (double)frame->count / sqrt((double)frame->width);
	for (size_t moves = 0;
	     moves < MOVES_MAX && attempt->best.errors > 0 && !vc_effort_is_spent(&attempt->effort);
	     moves++) {
		const double done =
		        fmax((double)moves / MOVES_MAX,
		             (double)attempt->effort.steps / (double)(attempt->effort.limit + 1));

		if (moves % REGROUP == 0) {
			regroup(attempt, frame);
			report(annealing, attempt);
		}
		const double wanted = first * pow(last / first, done);

		attempt->band *= (double)survey(attempt, frame) > wanted ? 0.93 : 1.05;
		attempt->band = fmax(attempt->band, 1e-9);
		move(attempt, frame->width, &rng);
	}
	return 0;
}

int vc_plane_anneal(struct vc_incumbent *best, const struct vc_frame *frame, uint64_t seed,
                    struct vc_effort *effort, const struct vc_run *run, struct vc_err *err)
{
	struct annealing annealing = {.frame = frame, .seed = seed, .whole = effort};
	const size_t bytes = frame->width * sizeof *best->v;
	struct vc_arena arena = {0};

	for (size_t i = 0; i < ATTEMPTS; i++) {
		struct attempt *attempt = &annealing.attempts[i];

		if (!VC_TAKE(&arena, attempt->best.v, frame->width) ||
		    !VC_TAKE(&arena, attempt->v, frame->width) ||
		    !VC_TAKE(&arena, attempt->slope, frame->width) ||
		    !VC_TAKE(&arena, attempt->drift, frame->width) ||
		    !VC_TAKE(&arena, attempt->near, frame->count))
			break;
		memcpy(attempt->v, best->v, bytes);
		vc_frame_normalise(attempt->v, frame->width);
		attempt->best.errors = best->errors;
		attempt->effort =
		        (struct vc_effort){.limit = (effort->limit - effort->steps) / ATTEMPTS,
		                           .deadline = effort->deadline};
	}
	const int result = arena.failed ? vc_fail_memory(err)
	                                : vc_parallel(run, ATTEMPTS, attempt_task, &annealing, err);

	for (size_t i = 0; i < ATTEMPTS && result == 0; i++) {
		const struct attempt *attempt = &annealing.attempts[i];

		effort->steps += attempt->effort.steps;
		if (attempt->best.errors < best->errors) {
			best->errors = attempt->best.errors;
			memcpy(best->v, attempt->best.v, bytes);
		}
	}
	vc_arena_free(&arena);
	return result;
}
