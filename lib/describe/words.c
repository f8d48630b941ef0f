#include "describe/words.h"
#include "csv/writer.h"
#include <math.h>
#include <string.h>

void vc_say_text(struct vc_buf *out, const char *text)
{
	vc_escape_terminal(out, vc_span_of(text));
}

void vc_spell_level(struct vc_buf *out, const char *level)
{
	const bool quoted = !*level || strpbrk(level, ",{}\"") || strstr(level, " or ");
	struct vc_span rest = vc_span_of(level), piece;

	if (!quoted) {
		vc_buf_text(out, level);
		return;
	}
	for (const char *mark = "\""; vc_span_next(&piece, &rest, '"'); mark = "\"\"") {
		vc_buf_text(out, mark);
		vc_buf_add(out, piece.text, piece.length);
	}
	vc_buf_char(out, '"');
}

void vc_say_spelt(struct vc_buf *out, struct vc_buf *spelt)
{
	vc_escape_terminal(out, vc_span_in(spelt));
	vc_buf_retire(spelt, out);
}

void vc_say_level(struct vc_buf *out, const char *level)
{
	struct vc_buf spelt = {0};

	vc_spell_level(&spelt, level);
	vc_say_spelt(out, &spelt);
}

void vc_say_digits(struct vc_buf *out, double value, int digits)
{
	vc_buf_number(out,
	              (isfinite(value) && digits <= 15 ? vc_round_digits(value, digits, VC_NEAREST)
	                                               : value) +
	                      0.0);
}

void vc_say_count(struct vc_buf *out, size_t count, const char *noun)
{
	vc_buf_printf(out, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

void vc_say_percent(struct vc_buf *out, double share, enum vc_rounding way)
{
	/* The share is rounded before it is scaled, so that the product's own error cannot tip it.
	 */
	vc_say_digits(out, isfinite(share) ? 100 * vc_round_digits(share, 3, way) : share, 3);
	vc_buf_char(out, '%');
}

void vc_say_value(struct vc_buf *out, double value, bool date)
{
	if (date)
		vc_write_date(out, value);
	else
		vc_buf_number(out, value + 0.0);
}

static void spell_operand(struct vc_buf *out, const struct vc_recipe *recipe)
{
	const bool bare = recipe->op == VC_OP_RAW || recipe->op == VC_OP_EPOCH ||
	                  recipe->op == VC_OP_POW || recipe->op == VC_OP_FILL ||
	                  recipe->op == VC_OP_LOG;

	vc_buf_text(out, bare ? "" : "(");
	vc_spell_recipe(out, recipe);
	vc_buf_text(out, bare ? "" : ")");
}

static void spell_scaled(struct vc_buf *out, const struct vc_recipe *x, double shift, double scale)
{
	if (scale == 0) {
		vc_buf_text(out, "0 * ");
		spell_operand(out, x);
		return;
	}
	vc_buf_char(out, '(');
	spell_operand(out, x);
	vc_buf_text(out, shift < 0 ? " + " : " - ");
	vc_say_digits(out, fabs(shift), fabs(shift) > 100 * fabs(scale) ? 15 : 6);
	vc_buf_text(out, ") / ");
	vc_say_digits(out, scale, 6);
}

static void spell_bin(struct vc_buf *out, const struct vc_recipe *recipe)
{
	const bool date = vc_recipe_is_date(recipe->first);

	if (isfinite(recipe->a) && isfinite(recipe->b)) {
		vc_say_value(out, recipe->a, date);
		vc_buf_text(out, " < ");
	}
	spell_operand(out, recipe->first);
	vc_buf_text(out, isfinite(recipe->b) ? " <= " : " > ");
	vc_say_value(out, isfinite(recipe->b) ? recipe->b : recipe->a, date);
}

static void spell_listed(struct vc_buf *out, const struct vc_recipe *recipe)
{
	vc_spell_recipe(out, recipe->first);
	if (recipe->op == VC_OP_IS && !recipe->levels[0].text) {
		vc_buf_text(out, " is missing");
		return;
	}
	vc_buf_text(out, recipe->op == VC_OP_IS ? " = " : " not in {");
	for (size_t i = 0; i < recipe->level_count; i++) {
		vc_buf_text(out, i ? ", " : "");
		vc_spell_level(out, recipe->levels[i].text ? recipe->levels[i].text : "NA");
	}
	vc_buf_text(out, recipe->op == VC_OP_IS ? "" : "}");
}

void vc_spell_recipe(struct vc_buf *out, const struct vc_recipe *recipe)
{
	switch (recipe->op) {
	case VC_OP_RAW:
		vc_buf_text(out, recipe->name);
		break;
	case VC_OP_EPOCH:
		vc_spell_recipe(out, recipe->first);
		break;
	case VC_OP_Z:
		spell_scaled(out, recipe->first, recipe->a, recipe->b);
		break;
	case VC_OP_RANGE:
		spell_scaled(out, recipe->first, recipe->a, recipe->b - recipe->a);
		break;
	case VC_OP_FILL:
		vc_buf_char(out, '(');
		spell_operand(out, recipe->first);
		vc_buf_text(out, ", or ");
		vc_say_digits(out, recipe->a, 6);
		vc_buf_text(out, " if missing)");
		break;
	case VC_OP_LOG:
		vc_buf_text(out, "log(1 + ");
		spell_operand(out, recipe->first);
		vc_buf_text(out, recipe->a == 1 ? "" : " / ");
		if (recipe->a != 1)
			vc_say_digits(out, recipe->a, 6);
		vc_buf_char(out, ')');
		break;
	case VC_OP_RANK:
		vc_buf_text(out, "rank of ");
		spell_operand(out, recipe->first);
		break;
	case VC_OP_BIN:
		spell_bin(out, recipe);
		break;
	case VC_OP_MISS:
		spell_operand(out, recipe->first);
		vc_buf_text(out, " is missing");
		break;
	case VC_OP_IS:
	case VC_OP_OTHER:
		spell_listed(out, recipe);
		break;
	case VC_OP_MUL:
		for (const struct vc_recipe *x = recipe->first; x; x = x->next) {
			spell_operand(out, x);
			vc_buf_text(out, x->next ? " * " : "");
		}
		break;
	case VC_OP_POW:
		vc_buf_text(out, recipe->first->op == VC_OP_POW ? "(" : "");
		spell_operand(out, recipe->first);
		vc_buf_text(out, recipe->first->op == VC_OP_POW ? ")^" : "^");
		vc_buf_number(out, recipe->a);
		break;
	}
}

void vc_say_recipe(struct vc_buf *out, const struct vc_recipe *recipe)
{
	struct vc_buf spelt = {0};

	vc_spell_recipe(&spelt, recipe);
	vc_say_spelt(out, &spelt);
}

struct vc_affine vc_recipe_unscale(const struct vc_recipe *recipe)
{
	struct vc_affine map = {recipe, 0, 1, NAN};

	for (;; map.core = map.core->first) {
		const struct vc_recipe *step = map.core;
		const bool fills = step->op == VC_OP_FILL;

		if (!fills && step->op != VC_OP_Z && step->op != VC_OP_RANGE)
			return map;
		const double width = fills ? 1 : step->op == VC_OP_Z ? step->b : step->b - step->a;
		const double absent = fills ? step->a : step->op == VC_OP_Z ? 0 : 0.5;
		const double shift = (fills ? 0 : step->a) + map.shift * width;

		if (!(map.scale * width > 0) || !isfinite(map.scale * width) || !isfinite(shift))
			return map;
		map.absent = (absent - map.shift) / map.scale;
		map.shift = shift;
		map.scale *= width;
	}
}

void vc_cut_text(struct vc_buf *text, size_t width)
{
	if (vc_text_width(vc_span_in(text)) <= width)
		return;
	text->length = vc_min_size(text->length, 4 * width);
	while (text->length && (((unsigned char)text->text[text->length] & 0xc0) == 0x80 ||
	                        vc_text_width(vc_span_in(text)) + 3 > width))
		text->length--;
	vc_buf_text(text, "...");
}

const char *vc_keep_text(struct vc_buf *text, struct vc_arena *arena)
{
	const char *copy = vc_arena_text(arena, vc_buf_string(text), text->length);

	arena->failed |= text->failed;
	vc_buf_free(text);
	*text = (struct vc_buf){0};
	return copy ? copy : "";
}
