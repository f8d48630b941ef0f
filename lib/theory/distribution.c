#include "theory/distribution.h"
#include "base/mem.h"
#include <math.h>

/* Numbers are whole millionths, so a label can be worked out from exactly what is written. */
enum { UNIT = 1000000 };

static void put_millionths(struct vc_buf *out, int64_t value, char after)
{
	char text[32], *const end = text + sizeof text, *at = end;
	const uint64_t size = (uint64_t)(value < 0 ? -value : value);
	uint64_t whole = size / UNIT, fraction = size % UNIT;

	*--at = after;
	if (fraction > 0) {
		int places = 6;

		for (; fraction % 10 == 0; fraction /= 10)
			places--;
		for (; places > 0; places--, fraction /= 10)
			*--at = (char)('0' + fraction % 10);
		*--at = '.';
	}
	do {
		*--at = (char)('0' + whole % 10);
		whole /= 10;
	} while (whole > 0);
	if (value < 0)
		*--at = '-';
	vc_buf_add(out, at, (size_t)(end - at));
}

static void put_real(struct vc_buf *out, double value, char after)
{
	put_millionths(out, llrint(value * UNIT), after);
}

/* Write a feature that is uniform on [-1, 1), and return it in millionths. */
static int64_t put_uniform(struct vc_draw *draw, struct vc_buf *out)
{
	const int64_t value = (int64_t)vc_rng_below(&draw->rng, 2 * (size_t)UNIT) - UNIT;

	put_millionths(out, value, '\t');
	return value;
}

static bool chance(struct vc_rng *rng, double probability)
{
	return vc_rng_uniform(rng) < probability;
}

static bool after_noise(struct vc_draw *draw, bool label)
{
	return label != chance(&draw->noise_rng, draw->noise);
}

static void put_sign(struct vc_draw *draw, struct vc_buf *out, bool positive)
{
	vc_buf_text(out, after_noise(draw, positive) ? "1\n" : "-1\n");
}

static void gauss_row(struct vc_draw *draw, struct vc_buf *out)
{
	const bool positive = chance(&draw->rng, 0.5);
	const double mean = (positive ? 1 : -1) / sqrt((double)draw->d);

	for (size_t j = 0; j < draw->d; j++)
		put_real(out, mean + vc_rng_normal(&draw->rng), '\t');
	put_sign(draw, out, positive);
}

static double gauss_risk(void)
{
	return erfc(sqrt(0.5)) / 2;
}

static void plane_row(struct vc_draw *draw, struct vc_buf *out)
{
	int64_t sum = 0;

	for (size_t j = 0; j < draw->d; j++)
		sum += put_uniform(draw, out);
	put_sign(draw, out, sum >= 0);
}

static void rings_row(struct vc_draw *draw, struct vc_buf *out)
{
	const bool inner = chance(&draw->rng, 0.5);
	const double radius = (inner ? 0.3 : 0.7) + 0.3 * vc_rng_uniform(&draw->rng);
	struct vc_rng replay;
	double square = 0;

	/* The direction is drawn twice, to measure and to write, so that it needs no memory. */
	do {
		replay = draw->rng;
		for (size_t j = 0; j < draw->d; j++) {
			const double value = vc_rng_normal(&draw->rng);

			square += value * value;
		}
	} while (square == 0);
	for (size_t j = 0; j < draw->d; j++)
		put_real(out, vc_rng_normal(&replay) * radius / sqrt(square), '\t');
	put_sign(draw, out, inner);
}

static void checker_row(struct vc_draw *draw, struct vc_buf *out)
{
	int64_t squares = 0;

	for (size_t j = 0; j < draw->d; j++) {
		const int64_t value = put_uniform(draw, out);

		if (j < 2)
			squares += (value + UNIT) / (UNIT / 2);
	}
	put_sign(draw, out, squares % 2 == 0);
}

static void coin_row(struct vc_draw *draw, struct vc_buf *out)
{
	for (size_t j = 0; j < draw->d; j++)
		put_uniform(draw, out);
	put_sign(draw, out, chance(&draw->rng, 0.5));
}

static double coin_risk(void)
{
	return 0.5;
}

static void wave_row(struct vc_draw *draw, struct vc_buf *out)
{
	const double x = (double)put_uniform(draw, out) / UNIT;

	for (size_t j = 1; j < draw->d; j++)
		put_uniform(draw, out);
	put_real(out, sin(M_PI * x) + draw->noise * vc_rng_normal(&draw->noise_rng), '\n');
}

/* A level of a text column. Those that are `marked` raise the chance of a high income. */
struct drawn_level {
	const char *name;
	unsigned percent;
	bool marked;
};

static const struct drawn_level educations[] = {{"school", 40, false},
                                                {"college", 25, false},
                                                {"bachelor", 25, true},
                                                {"master", 10, true}};
static const struct drawn_level jobs[] = {
        {"clerk", 20, false},   {"craft", 20, false},  {"sales", 18, false}, {"service", 17, false},
        {"engineer", 10, true}, {"manager", 10, true}, {"NA", 5, false}};
static const struct drawn_level regions[] = {
        {"north", 25, false}, {"south", 25, false}, {"east", 25, false}, {"west", 25, false}};

enum { YOUNGEST = 22, AGES = 44, FEWEST_HOURS = 20, HOUR_STEPS = 21, FULL_TIME = 35 };
static const double hours_missing = 0.04;

static double high_income_chance(size_t age, bool degree, bool senior_job, bool part_time)
{
	if (degree)
		return age < 30 ? 0.15 : part_time ? 0.3 : 0.9;
	return !senior_job ? 0.04 : age < 40 ? 0.2 : 0.85;
}

static bool put_level(struct vc_draw *draw, struct vc_buf *out, const struct drawn_level *level)
{
	for (size_t left = vc_rng_below(&draw->rng, 100); left >= level->percent; level++)
		left -= level->percent;
	vc_buf_text(out, level->name);
	vc_buf_char(out, '\t');
	return level->marked;
}

static void people_row(struct vc_draw *draw, struct vc_buf *out)
{
	struct vc_rng *rng = &draw->rng;
	const size_t age = YOUNGEST + vc_rng_below(rng, AGES);
	const bool known = !chance(rng, hours_missing);
	size_t hours = FEWEST_HOURS + vc_rng_below(rng, HOUR_STEPS);

	hours += vc_rng_below(rng, HOUR_STEPS);
	put_real(out, (double)age, '\t');
	const bool degree = put_level(draw, out, educations);
	const bool senior_job = put_level(draw, out, jobs);

	if (known)
		put_real(out, (double)hours, '\t');
	else
		vc_buf_text(out, "NA\t");
	put_level(draw, out, regions);
	put_real(out, (double)vc_rng_below(rng, 400) / 10, '\t');
	const double high = high_income_chance(age, degree, senior_job, known && hours < FULL_TIME);

	vc_buf_text(out, after_noise(draw, chance(rng, high)) ? "high\n" : "low\n");
}

static double marked_share(const struct drawn_level *levels, size_t count)
{
	double percent = 0;

	for (size_t i = 0; i < count; i++)
		percent += levels[i].marked ? levels[i].percent : 0;
	return percent / 100;
}

static double people_risk(void)
{
	const double gap = FULL_TIME - FEWEST_HOURS;
	const double shares[] = {
	        marked_share(educations, VC_COUNT(educations)), marked_share(jobs, VC_COUNT(jobs)),
	        (1 - hours_missing) * gap * (gap + 1) / 2 / (HOUR_STEPS * HOUR_STEPS)};
	double risk = 0;

	for (size_t age = YOUNGEST; age < YOUNGEST + AGES; age++) {
		for (unsigned traits = 0; traits < 8; traits++) {
			const double high =
			        high_income_chance(age, traits & 1, traits & 2, traits & 4);
			double weight = 1.0 / AGES;

			for (unsigned i = 0; i < 3; i++)
				weight *= traits >> i & 1 ? shares[i] : 1 - shares[i];
			risk += weight * fmin(high, 1 - high);
		}
	}
	return risk;
}

const struct vc_distribution vc_distributions[] = {
        {.name = "gauss", .d = 2, .row = gauss_row, .clean_risk = gauss_risk},
        {.name = "plane", .d = 2, .row = plane_row},
        {.name = "rings", .d = 2, .row = rings_row},
        {.name = "checker", .d = 2, .row = checker_row},
        {.name = "coin", .d = 2, .row = coin_row, .clean_risk = coin_risk},
        {.name = "people",
         .d = 6,
         .header = "age\teducation\tjob\thours\tregion\tcommute\tincome\n",
         .row = people_row,
         .clean_risk = people_risk},
        {.name = "wave", .regress = true, .d = 1, .noise = 0.1, .row = wave_row},
        {0},
};

struct vc_draw vc_draw_start(const struct vc_distribution *from, size_t d, double noise,
                             uint64_t seed)
{
	return (struct vc_draw){.from = from,
	                        .d = d == 0 || from->header ? from->d : d,
	                        .noise = isnan(noise) ? from->noise : noise,
	                        .rng = vc_rng_seed(seed, from->name),
	                        .noise_rng = vc_rng_seed(seed, "label noise")};
}

double vc_draw_bayes_risk(const struct vc_draw *draw)
{
	if (draw->from->regress)
		return draw->noise * draw->noise;
	const double clean = draw->from->clean_risk ? draw->from->clean_risk() : 0;

	/* Past one half, the best rule is the opposite of the clean one. */
	return clean + fmin(draw->noise, 1 - draw->noise) * (1 - 2 * clean);
}

void vc_draw_header(const struct vc_draw *draw, struct vc_buf *out)
{
	if (draw->from->header) {
		vc_buf_text(out, draw->from->header);
		return;
	}
	for (size_t j = 1; j <= draw->d; j++)
		vc_buf_printf(out, "x%zu\t", j);
	vc_buf_text(out, "y\n");
}

void vc_draw_row(struct vc_draw *draw, struct vc_buf *out)
{
	draw->from->row(draw, out);
}
