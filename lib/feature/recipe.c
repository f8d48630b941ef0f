/* Parsing recipes, and writing their arguments. */
#include "feature/recipe.h"
#include "base/number.h"
#include "parse/format_tags.h"
#include <math.h>
#include <string.h>

/* What follows the first argument: `numbers` numbers, or a list of levels, factors or knots. */
static const struct {
	const char *word;
	enum vc_type argument;
	unsigned numbers;
} ops[] = {
        [VC_OP_EPOCH] = {"epoch", VC_DATE, 0},   [VC_OP_Z] = {"z", VC_NUMBER, 2},
        [VC_OP_RANGE] = {"range", VC_NUMBER, 2}, [VC_OP_FILL] = {"fill", VC_NUMBER, 1},
        [VC_OP_BIN] = {"bin", VC_NUMBER, 2},     [VC_OP_MISS] = {"miss", VC_NUMBER, 0},
        [VC_OP_IS] = {"is", VC_TEXT, 0},         [VC_OP_OTHER] = {"other", VC_TEXT, 0},
        [VC_OP_MUL] = {"mul", VC_NUMBER, 0},     [VC_OP_POW] = {"pow", VC_NUMBER, 1},
        [VC_OP_LOG] = {"log", VC_NUMBER, 1},     [VC_OP_RANK] = {"rank", VC_NUMBER, 0},
};

struct parser {
	const char *at;
	struct vc_arena *arena;
	struct vc_buf text;
	size_t deepest;
};

static bool skip(struct parser *parser, char byte)
{
	const bool found = *parser->at == byte;

	parser->at += found;
	return found;
}

/* The text up to the next byte that percent-encoding never leaves. */
static struct vc_span next_word(struct parser *parser)
{
	const char *start = parser->at;

	while ((unsigned char)*parser->at > ' ' && !strchr(",()=:", *parser->at))
		parser->at++;
	return (struct vc_span){start, (size_t)(parser->at - start)};
}

static const char *decode(struct parser *parser, struct vc_span word)
{
	if (!word.length)
		return NULL;
	if (!memchr(word.text, '%', word.length))
		return vc_arena_text(parser->arena, word.text, word.length);
	vc_buf_clear(&parser->text);
	if (!vc_percent_decode(&parser->text, word) || parser->text.failed)
		return NULL;
	return vc_arena_text(parser->arena, parser->text.text, parser->text.length);
}

static bool parse_levels(struct parser *parser, struct vc_recipe *recipe)
{
	for (const char *at = parser->at; *at && *at != ')'; at++)
		recipe->level_count += *at == ',';
	if (!recipe->level_count || (recipe->op == VC_OP_IS && recipe->level_count > 1) ||
	    !VC_TAKE(parser->arena, recipe->levels, recipe->level_count))
		return false;
	for (size_t i = 0; i < recipe->level_count; i++) {
		if (!skip(parser, ','))
			return false;
		const struct vc_span word = next_word(parser);

		recipe->levels[i].code = VC_MISSING;
		if (!vc_span_is(word, "NA") && !(recipe->levels[i].text = decode(parser, word)))
			return false;
	}
	return true;
}

static bool parse_knots(struct parser *parser, struct vc_recipe *recipe)
{
	size_t count = 0;

	for (const char *at = parser->at; *at && *at != ')'; at++)
		count += *at == ',';
	if (!count || count % 2 || !VC_TAKE(parser->arena, recipe->knots, count))
		return false;
	recipe->knot_count = count / 2;
	for (size_t i = 0; i < count; i++)
		if (!skip(parser, ',') || !vc_parse_finite(&recipe->knots[i], next_word(parser)) ||
		    (i && i % 2 == 0 && recipe->knots[i] <= recipe->knots[i - 2]))
			return false;
	return true;
}

static bool parse_numbers(struct parser *parser, struct vc_recipe *recipe)
{
	double *numbers[] = {&recipe->a, &recipe->b};

	for (unsigned i = 0; i < VC_COUNT(numbers) && i < ops[recipe->op].numbers; i++)
		if (!skip(parser, ',') || !vc_parse_number(numbers[i], next_word(parser)) ||
		    (isinf(*numbers[i]) && recipe->op != VC_OP_BIN))
			return false;
	switch (recipe->op) {
	case VC_OP_Z:
		return recipe->b >= 0;
	case VC_OP_RANGE:
		return recipe->a <= recipe->b;
	case VC_OP_BIN:
		return recipe->a < recipe->b;
	case VC_OP_LOG:
		return recipe->a > 0;
	case VC_OP_POW:
		return recipe->a >= 1 && recipe->a <= VC_POWER_MAX && recipe->a == floor(recipe->a);
	default:
		return true;
	}
}

static struct vc_recipe *parse_value(struct parser *parser, enum vc_type type, size_t depth);

static bool parse_arguments(struct parser *parser, struct vc_recipe *recipe, size_t depth)
{
	struct vc_recipe *last = parse_value(parser, ops[recipe->op].argument, depth);

	recipe->first = last;
	if (!last)
		return false;
	if (last->type == VC_TEXT)
		return parse_levels(parser, recipe);
	if (recipe->op == VC_OP_RANK)
		return parse_knots(parser, recipe);
	if (recipe->op != VC_OP_MUL)
		return parse_numbers(parser, recipe);
	while (last && skip(parser, ','))
		last = last->next = parse_value(parser, VC_NUMBER, depth);
	return last && last != recipe->first;
}

static struct vc_recipe *new_raw(struct vc_arena *arena, const char *name, enum vc_type type)
{
	struct vc_recipe *recipe;

	if (!name || !VC_TAKE(arena, recipe, 1))
		return NULL;
	*recipe = (struct vc_recipe){.name = name, .type = type, .slot = VC_NONE, .key = VC_NONE};
	return recipe;
}

static struct vc_recipe *parse_raw(struct parser *parser, struct vc_span word, enum vc_type type)
{
	struct vc_recipe *recipe = new_raw(parser->arena, decode(parser, word), type);
	const size_t length = vc_tags_length(parser->at);

	if (recipe && length)
		recipe->format = vc_arena_text(parser->arena, parser->at, length);
	parser->at += length;
	return recipe;
}

/* `depth` counts the parentheses that are open. NULL if the text is no recipe. */
static struct vc_recipe *parse_value(struct parser *parser, enum vc_type type, size_t depth)
{
	const struct vc_span word = next_word(parser);
	size_t op = VC_OP_EPOCH;

	if (!skip(parser, '('))
		return parse_raw(parser, word, type);
	while (op < VC_COUNT(ops) && !vc_span_is(word, ops[op].word))
		op++;
	if (op == VC_COUNT(ops) || type != VC_NUMBER)
		return NULL;
	parser->deepest = vc_max_size(parser->deepest, depth + 1);
	struct vc_recipe *recipe = new_raw(parser->arena, "", type);

	if (!recipe || depth == VC_RECIPE_DEPTH)
		return NULL;
	recipe->op = (enum vc_op)op;
	if (!parse_arguments(parser, recipe, depth + 1) || !skip(parser, ')'))
		return NULL;
	recipe->name = vc_arena_text(parser->arena, word.text, (size_t)(parser->at - word.text));
	return recipe;
}

/* The recipe that begins the parser's text, or NULL if none does. */
static int parse_start(struct vc_recipe **recipe, struct parser *parser, struct vc_err *err)
{
	*recipe = strchr(parser->at, '(') ? parse_value(parser, VC_NUMBER, 0) : NULL;
	if (*recipe && (*recipe)->op == VC_OP_RAW)
		*recipe = NULL;
	const bool failed = parser->text.failed || parser->arena->failed;

	vc_buf_free(&parser->text);
	return failed ? vc_fail_memory(err) : 0;
}

int vc_recipe_parse(struct vc_recipe **recipe, const char *name, enum vc_type type,
                    struct vc_arena *arena, struct vc_err *err)
{
	struct parser parser = {.at = name, .arena = arena};

	*recipe = NULL;
	if (type == VC_NUMBER && parse_start(recipe, &parser, err) < 0)
		return -1;
	if (!*recipe || *parser.at)
		*recipe = new_raw(arena, vc_arena_text(arena, name, strlen(name)), type);
	return *recipe ? 0 : vc_fail_memory(err);
}

int vc_recipe_spoilt(bool *spoilt, const char *name, struct vc_arena *arena, struct vc_err *err)
{
	struct parser parser = {.at = name, .arena = arena};
	struct vc_recipe *recipe;

	if (parse_start(&recipe, &parser, err) < 0)
		return -1;
	*spoilt = recipe ? *parser.at != '\0' : parser.deepest > VC_RECIPE_DEPTH;
	return 0;
}

int vc_recipe_argument(struct vc_buf *out, const struct vc_column *column, size_t more_depth,
                       struct vc_err *err)
{
	const char *name = column->name;
	const enum vc_type type = column->type;
	struct vc_arena arena = {0};
	struct parser parser = {.at = name, .arena = &arena};
	struct vc_recipe *recipe = NULL;
	const int result = type == VC_NUMBER ? parse_start(&recipe, &parser, err) : 0;
	const bool nested = recipe && !*parser.at;

	vc_arena_free(&arena);
	if (result < 0)
		return -1;
	if ((nested || parser.deepest > VC_RECIPE_DEPTH) &&
	    parser.deepest + more_depth > VC_RECIPE_DEPTH)
		return vc_fail(
		        err, VC_ELIMIT,
		        "column '%.80s': recipes may be nested %d deep; start from the raw columns",
		        name, VC_RECIPE_DEPTH);
	if (nested) {
		vc_buf_text(out, name);
		return 0;
	}
	vc_buf_text(out, type == VC_DATE ? "epoch(" : "");
	vc_percent_encode(out, vc_span_of(name));
	vc_buf_text(out, column->format ? column->format : "");
	vc_buf_text(out, type == VC_DATE ? ")" : "");
	return 0;
}

void vc_recipe_alone(struct vc_buf *out, const struct vc_column *column, const char *argument)
{
	if (column->type == VC_DATE)
		vc_buf_text(out, argument);
	else if (column->format && !strchr(argument, '('))
		vc_buf_printf(out, "pow(%s,1)", argument); /* a raw name has no room for tags */
	else
		vc_buf_text(out, column->name);
}

void vc_recipe_level(struct vc_buf *out, const char *level)
{
	if (!level)
		vc_buf_text(out, "NA");
	else if (strcmp(level, "NA") == 0)
		vc_buf_text(out, "%4EA");
	else
		vc_percent_encode(out, vc_span_of(level));
}
