/* Planes, polynomials and balls: each is a plane through the origin once the points are lifted. */
#include "numeric/simplex.h"
#include "shatter/judge.h"
#include "theory/growth.h"
#include <math.h>
#include <string.h>

enum { CONFLICTS_KEPT = 64, SMALL_SIZES = 9 };

/* Points that no rule can give these signs. */
struct conflict {
	uint64_t points, positives;
};

struct linear {
	struct vc_judge judge;
	struct vc_exact *exact;
	bool ball;
	/* A row for each point: its monomials, or for a ball (1, 2x, -|x|^2). A ball has one more
	 * row, which asks that the last weight be positive. */
	struct vc_integer_matrix lifted;
	uint32_t *basis;
	size_t rank;
	double limbs; /* of a typical number during elimination */

	uint64_t positives; /* the rows of the other points are negated */
	struct vc_simplex simplex;
	struct vc_big *weights, size, sum;
	struct conflict conflicts[CONFLICTS_KEPT];
	size_t conflict_count;
};

static void lift_to_monomials(struct linear *linear, struct vc_big *row, const struct vc_big *x)
{
	const struct vc_points *points = linear->judge.points;
	const unsigned *exponent = linear->judge.witness.exponents;

	for (size_t t = 0; t < linear->lifted.columns; t++) {
		size_t lacking = linear->judge.class->order;

		vc_big_set(linear->exact, &row[t], 1);
		for (size_t j = 0; j < points->d; j++)
			for (unsigned power = *exponent++; power > 0; power--, lacking--)
				vc_big_multiply(linear->exact, &row[t], &row[t], &x[j]);
		vc_big_shift(linear->exact, &row[t], 10, lacking * points->places);
	}
}

static void lift_to_paraboloid(struct linear *linear, struct vc_big *row, const struct vc_big *x)
{
	const size_t d = linear->judge.points->d, places = linear->judge.points->places;

	vc_big_set(linear->exact, &row[0], 1);
	vc_big_shift(linear->exact, &row[0], 10, 2 * places);
	for (size_t j = 0; j < d; j++) {
		vc_big_add(linear->exact, &row[j + 1], &x[j], &x[j]);
		vc_big_shift(linear->exact, &row[j + 1], 10, places);
	}
	vc_big_dot(linear->exact, &row[d + 1], x, x, d);
	vc_big_negate(&row[d + 1]);
}

/* The limbs of the largest lifted number. */
static double lifted_limbs(const struct linear *linear)
{
	const struct vc_points *points = linear->judge.points;
	size_t bits = points->places * 10 / 3;

	for (size_t i = 0; i < points->n * points->d; i++)
		bits = vc_max_size(bits, vc_big_bits(&points->cells[i]));
	return (double)(bits * (linear->ball ? 2 : linear->judge.class->order)) / 32;
}

static int list_terms(struct linear *linear, size_t terms, struct vc_err *err)
{
	struct vc_witness *witness = &linear->judge.witness;
	const size_t d = witness->d;

	witness->terms = terms;
	if (!VC_TAKE(&linear->exact->arena, witness->exponents, terms * d))
		return vc_fail_memory(err);
	for (size_t t = 1; t < terms; t++) {
		unsigned *exponents = witness->exponents + t * d;

		memcpy(exponents, exponents - d, d * sizeof *exponents);
		vc_shatter_next_term(exponents, d, linear->judge.class->order);
	}
	return 0;
}

static int lift(struct linear *linear, struct vc_err *err)
{
	struct vc_points *points = linear->judge.points;

	linear->exact = &points->exact;
	linear->ball = linear->judge.class->shape == VC_SHAPE_BALL;
	const size_t n = points->n, d = points->d;
	const double terms = linear->ball ? (double)d + 2 : vc_shatter_terms(linear->judge.class);
	const double limbs = lifted_limbs(linear), cells = (double)n * terms;
	const double degree = (double)linear->judge.class->order;

	/* Memory is charged as steps too, at a rate that keeps it to some hundred megabytes. */
	if (vc_judge_afford(&linear->judge,
	                    cells * (5 * fmin((double)n, terms) + limbs * (limbs + degree) +
	                             200 * (limbs + 16)) +
	                            300 * terms * (double)d,
	                    err) < 0 ||
	    (!linear->ball && list_terms(linear, (size_t)terms, err) < 0) ||
	    vc_integer_matrix_open(linear->exact, &linear->lifted, n + linear->ball, (size_t)terms,
	                           err) < 0)
		return -1;
	for (size_t i = 0; i < n; i++)
		(linear->ball ? lift_to_paraboloid : lift_to_monomials)(
		        linear, vc_integer_row(&linear->lifted, i), &points->cells[i * d]);
	if (linear->ball)
		vc_big_set(linear->exact, &vc_integer_row(&linear->lifted, n)[d + 1], 1);
	if (!VC_TAKE(&linear->exact->arena, linear->basis, (size_t)terms))
		return vc_fail_memory(err);
	if (vc_integer_rank(linear->exact, &linear->rank, linear->basis, &linear->lifted,
	                    (uint64_t)(VC_SHATTER_STEP_LIMIT / 20), err) < 0)
		return -1;
	linear->limbs = 1 + limbs * (double)linear->rank / 2;
	return 0;
}

/* The steps of one vc_big_cross. */
static double cross_steps(const struct linear *linear)
{
	return 60 + 4 * linear->limbs * linear->limbs;
}

static int count(struct vc_judge *judge, struct vc_shattering *out, struct vc_err *err)
{
	struct linear *linear = (struct linear *)judge;
	uint64_t regions;

	if (lift(linear, err) < 0)
		return -1;
	if (linear->rank == judge->points->distinct + linear->ball) {
		vc_judge_count_all(judge, out);
		return 0;
	}
	const double sets = exp(vc_log_sauer((double)linear->lifted.rows, (double)linear->rank));

	if (vc_judge_afford(judge, 2 * sets * cross_steps(linear), err) < 0)
		return -1;
	if (vc_integer_regions(linear->exact, &regions, &linear->lifted, linear->basis,
	                       linear->rank, judge->run, err) < 0)
		return -1;
	vc_big_set(linear->exact, &out->labelings, (int64_t)(linear->ball ? regions / 2 : regions));
	return 0;
}

static int prepare(struct vc_judge *judge, struct vc_err *err)
{
	struct linear *linear = (struct linear *)judge;

	if (lift(linear, err) < 0)
		return -1;
	const double n = (double)judge->points->n, rank = (double)linear->rank;
	const size_t terms = linear->lifted.columns;
	const double realised = exp(vc_log_growth_plane(n, rank - 1));
	const double programs = fmin(exp2(n), n * realised), width = (double)terms + 1;

	if (vc_judge_afford(judge,
	                    programs * (rank + 2) * width * (width + n) * cross_steps(linear),
	                    err) < 0)
		return -1;
	if (vc_simplex_open(&linear->simplex, linear->exact, terms, err) < 0)
		return -1;
	linear->positives = UINT64_MAX;
	if (!VC_TAKE(&linear->exact->arena, linear->weights, terms) ||
	    !VC_TAKE(&linear->exact->arena, judge->witness.coefficients, terms) ||
	    !VC_TAKE(&linear->exact->arena, judge->witness.centre, judge->points->d))
		return vc_fail_memory(err);
	return 0;
}

/* Scale the solution so that |unit| becomes linear->size, round it, and check it on every point. */
static bool rounds_well(struct linear *linear, const struct vc_big *unit)
{
	struct vc_exact *exact = linear->exact;
	const size_t terms = linear->lifted.columns;

	for (size_t t = 0; t < terms; t++) {
		struct vc_big *weight = &linear->weights[t];

		vc_big_multiply(exact, weight, &linear->simplex.v[t], &linear->size);
		vc_big_scale(exact, weight, 2, 0);
		vc_big_divide(exact, weight, weight, unit);
		vc_big_scale(exact, weight, 1, 1);
		vc_big_shrink(weight, 2);
		if (unit->negative)
			vc_big_negate(weight);
	}
	for (size_t i = 0; i < linear->lifted.rows; i++) {
		vc_big_dot(exact, &linear->sum, linear->weights, vc_integer_row(&linear->lifted, i),
		           terms);
		if (vc_big_sign(&linear->sum) <= 0)
			return exact->arena.failed;
	}
	return true;
}

/* Find short weights. Every inequality is strict, so some precision will do. Returns the power of
 * ten that a ball's last weight is. */
static size_t shorten(struct linear *linear)
{
	const struct vc_big *v = linear->simplex.v, *unit = &v[linear->lifted.columns - 1];
	size_t power = 0;

	for (size_t t = 0; t < linear->lifted.columns && !linear->ball; t++)
		if (vc_big_compare_sizes(&v[t], unit) > 0)
			unit = &v[t];
	for (int size = 1; size <= (linear->ball ? 1 : SMALL_SIZES); size++) {
		vc_big_set(linear->exact, &linear->size, size);
		if (rounds_well(linear, unit))
			return 0;
	}
	vc_big_set(linear->exact, &linear->size, 1);
	do {
		vc_big_scale(linear->exact, &linear->size, 10, 0);
		power++;
	} while (!rounds_well(linear, unit));
	return power;
}

static void write_term(struct linear *linear, size_t t)
{
	struct vc_witness *witness = &linear->judge.witness;
	struct vc_buf *text = &witness->text;
	const struct vc_big *weight = &linear->weights[t];
	bool bare = t > 0 && vc_big_bits(weight) == 1;

	witness->coefficients[t] = vc_big_double(weight, 0);
	if (vc_big_sign(weight) == 0)
		return;
	if (!weight->negative && text->length > 0)
		vc_buf_char(text, '+');
	if (!bare)
		vc_big_write(linear->exact, text, weight, 0);
	else if (weight->negative)
		vc_buf_char(text, '-');
	for (size_t j = 0; j < witness->d; j++) {
		const unsigned power = witness->exponents[t * witness->d + j];

		if (power == 0)
			continue;
		vc_buf_printf(text, "%sx%zu", bare ? "" : "*", j + 1);
		if (power > 1)
			vc_buf_printf(text, "^%u", power);
		bare = false;
	}
}

/* With weights (u, c, t), the centre is c / t and the squared radius (|c|^2 + u t) / t^2. */
static void write_ball(struct linear *linear, size_t places)
{
	struct vc_witness *witness = &linear->judge.witness;
	struct vc_exact *exact = linear->exact;
	struct vc_big *centre = linear->weights + 1;

	for (size_t j = 0; j < witness->d; j++) {
		vc_big_negate(&centre[j]);
		vc_buf_printf(&witness->text, "%s(x%zu%s", j ? "+" : "", j + 1,
		              vc_big_sign(&centre[j]) > 0 ? "+" : "");
		witness->centre[j] =
		        vc_big_sign(&centre[j]) == 0
		                ? 0
		                : -vc_write_decimal(exact, &witness->text, &centre[j], places);
		vc_buf_text(&witness->text, ")^2");
	}
	vc_big_dot(exact, &linear->sum, centre, centre, witness->d);
	vc_big_shift(exact, &linear->weights[0], 10, places);
	vc_big_add(exact, &linear->sum, &linear->sum, &linear->weights[0]);
	if (linear->sum.negative)
		vc_big_set(exact, &linear->sum, 0);
	vc_buf_char(&witness->text, '<');
	witness->radius2 = vc_write_decimal(exact, &witness->text, &linear->sum, 2 * places);
}

static void remember_conflict(struct linear *linear)
{
	uint64_t points = 0;

	for (size_t i = 0; i < linear->simplex.conflict_count; i++)
		if (linear->simplex.conflict[i] < linear->judge.points->n)
			points |= (uint64_t)1 << linear->simplex.conflict[i];
	linear->conflicts[linear->conflict_count++ % CONFLICTS_KEPT] =
	        (struct conflict){points, linear->positives & points};
}

static enum vc_verdict decide(struct vc_judge *judge, uint64_t positives)
{
	struct linear *linear = (struct linear *)judge;
	const size_t terms = linear->lifted.columns;

	for (size_t i = 0; i < vc_min_size(linear->conflict_count, CONFLICTS_KEPT); i++)
		if ((positives & linear->conflicts[i].points) == linear->conflicts[i].positives)
			return VC_VERDICT_NO;
	for (size_t i = 0; i < judge->points->n; i++)
		for (size_t t = 0; t < terms && ((positives ^ linear->positives) >> i & 1); t++)
			vc_big_negate(&vc_integer_row(&linear->lifted, i)[t]);
	linear->positives = positives;
	switch (vc_simplex_solve(&linear->simplex, &linear->lifted, linear->lifted.rows,
	                         UINT64_MAX)) {
	case VC_UNSETTLED:
		return VC_VERDICT_UNDECIDED;
	case VC_INSEPARABLE:
		remember_conflict(linear);
		return VC_VERDICT_NO;
	case VC_SEPARABLE:
		break;
	}
	const size_t places = shorten(linear);

	if (linear->ball) {
		write_ball(linear, places);
		return VC_VERDICT_YES;
	}
	for (size_t t = 0; t < terms; t++)
		write_term(linear, t);
	vc_buf_text(&judge->witness.text, ">0");
	return VC_VERDICT_YES;
}

struct vc_judge *vc_linear_judge(struct vc_arena *arena)
{
	struct linear *linear;

	if (!VC_TAKE(arena, linear, 1))
		return NULL;
	linear->judge = (struct vc_judge){.count = count, .prepare = prepare, .decide = decide};
	return &linear->judge;
}
