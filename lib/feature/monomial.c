#include "feature/monomial.h"
#include "feature/recipe.h"

size_t vc_monomial_count(size_t variables, size_t degree, size_t most)
{
	const size_t low = vc_min_size(variables, degree), high = vc_max_size(variables, degree);
	uint64_t count = 1; /* C(high + i, i) */

	for (size_t i = 1; i <= low; i++) {
		if (count > UINT64_MAX / (high + i))
			return SIZE_MAX;
		count = count * (high + i) / i;
		if (count - 1 > most)
			return SIZE_MAX;
	}
	return (size_t)count - 1;
}

/* `factors` holds the column of each of the `degree` factors, in rising order. */
static void spell(struct vc_buf *name, const char *const *arguments, const size_t *factors,
                  size_t degree)
{
	const bool product = factors[0] != factors[degree - 1];

	vc_buf_text(name, product ? "mul(" : "");
	for (size_t i = 0, power; i < degree; i += power) {
		for (power = 1; i + power < degree && factors[i + power] == factors[i];)
			power++;
		vc_buf_text(name, i ? "," : "");
		if (power > 1)
			vc_buf_printf(name, "pow(%s,%zu)", arguments[factors[i]], power);
		else
			vc_buf_text(name, arguments[factors[i]]);
	}
	vc_buf_text(name, product ? ")" : "");
}

/* Step to the next monomial of this degree; false after the last. */
static bool advance(size_t *factors, size_t degree, size_t d)
{
	size_t at = degree;

	while (at > 0 && factors[at - 1] == d - 1)
		at--;
	if (at == 0)
		return false;
	for (factors[at - 1]++; at < degree; at++)
		factors[at] = factors[at - 1];
	return true;
}

static int add_name(struct vc_dict *names, struct vc_buf *name, size_t *bytes, struct vc_err *err)
{
	*bytes += name->length + 1;
	if (*bytes > VC_MAP_HEADER_MAX)
		return vc_fail(err, VC_ELIMIT,
		               "the header would pass the limit of %d MiB; lower --degree, or use "
		               "svm-dual --kernel poly",
		               VC_MAP_HEADER_MAX >> 20);
	if (name->failed ||
	    vc_dict_add(names, (struct vc_span){vc_buf_string(name), name->length}) == VC_NONE)
		return vc_fail_memory(err);
	vc_buf_clear(name);
	return 0;
}

static int add_monomials(struct vc_dict *names, const struct vc_column *columns, size_t d,
                         size_t top, struct vc_arena *arena, struct vc_buf *name,
                         struct vc_err *err)
{
	const char **arguments;
	size_t *factors, bytes = 0;

	if (!VC_TAKE(arena, arguments, d) || !VC_TAKE(arena, factors, top))
		return vc_fail_memory(err);
	for (size_t j = 0; j < d; j++) {
		if (vc_recipe_argument(name, &columns[j], vc_min_size(top - 1, 2), err) < 0)
			return -1;
		if (!(arguments[j] = vc_arena_text(arena, vc_buf_string(name), name->length)))
			return vc_fail_memory(err);
		vc_buf_clear(name);
		vc_recipe_alone(name, &columns[j], arguments[j]);
		if (add_name(names, name, &bytes, err) < 0)
			return -1;
	}
	for (size_t degree = 2; degree <= top && d > 0; degree++) {
		for (size_t i = 0; i < degree; i++)
			factors[i] = 0;
		do {
			spell(name, arguments, factors, degree);
			if (add_name(names, name, &bytes, err) < 0)
				return -1;
		} while (advance(factors, degree, d));
	}
	return 0;
}

int vc_monomial_names(struct vc_dict *names, const struct vc_column *columns, size_t d,
                      size_t degree, struct vc_err *err)
{
	struct vc_arena arena = {0};
	struct vc_buf name = {0};

	if (vc_monomial_count(d, degree, VC_MAP_WIDTH_MAX) == SIZE_MAX)
		return vc_fail(err, VC_ELIMIT,
		               "degree %zu in %zu columns passes the limit of %d columns; lower "
		               "--degree, choose fewer with -x, or use svm-dual --kernel poly",
		               degree, d, VC_MAP_WIDTH_MAX);
	const int result = add_monomials(names, columns, d, degree, &arena, &name, err);

	vc_arena_free(&arena);
	vc_buf_free(&name);
	return result;
}
