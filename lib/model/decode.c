/* Reading a model cell. A right checksum shows no good intent, so every index is checked: whatever
 * is decoded is safe to predict with and to show. */
#include "base/number.h"
#include "model/pack.h"
#include "parse/habit.h"
#include <stdlib.h>
#include <string.h>

enum section {
	FORM,
	TARGET,
	POSITIVE,
	NODES,
	KERNEL,
	VECTORS,
	RULE,
	MACHINES,
	CALIBRATION,
	MARGINS,
	SPREAD,
	GAIN,
	SECTIONS
};
static const char *const tags[] = {"form",    "target", "positive", "nodes",       "kernel",
                                   "vectors", "rule",   "machines", "calibration", "+margins",
                                   "+spread", "+gain",  NULL};

struct decoder {
	struct vc_model *model;
	struct vc_err *err;
	struct vc_span sections[SECTIONS]; /* text is NULL where one is absent */
	size_t classes, features, dense;
	struct vc_buf name;
	struct vc_unpacker in;
};

static int malformed(struct decoder *decoder, const char *tag)
{
	return vc_fail(decoder->err, VC_EDATA,
	               "the model was edited or damaged: its part '%s' is malformed", tag);
}

static int newer(struct decoder *decoder, struct vc_span word)
{
	return vc_fail(
	        decoder->err, VC_EDATA,
	        "the model has a newer format: this release does not know '%.*s'; upgrade vckit",
	        VC_QUOTE(word));
}

static int find_word(const char *const *words, struct vc_span word)
{
	for (int i = 0; words[i]; i++)
		if (vc_span_is(word, words[i]))
			return i;
	return -1;
}

/* The index of the word that begins a section, which is left holding what follows; or -1. */
static int take_word(struct decoder *decoder, enum section section, const char *const *words)
{
	struct vc_span word;

	if (!decoder->sections[section].text ||
	    !vc_span_next(&word, &decoder->sections[section], '/'))
		return malformed(decoder, tags[section]);
	const int index = find_word(words, word);

	return index < 0 ? newer(decoder, word) : index;
}

static bool next_section(struct vc_span *tag, struct vc_span *payload, struct vc_span *rest)
{
	if (!vc_span_next(payload, rest, ':'))
		return false;
	const char *equals = memchr(payload->text, '=', payload->length);

	*tag = (struct vc_span){payload->text,
	                        equals ? (size_t)(equals - payload->text) : payload->length};
	const size_t skip = tag->length + (equals != NULL);

	*payload = (struct vc_span){payload->text + skip, payload->length - skip};
	return true;
}

static int find_sections(struct decoder *decoder, struct vc_span rest)
{
	struct vc_span tag, payload;

	while (next_section(&tag, &payload, &rest)) {
		const int section = find_word(tags, tag);

		if (section >= 0 && decoder->sections[section].text)
			return malformed(decoder, tags[section]);
		if (section >= 0)
			decoder->sections[section] = payload;
		else if (find_word(vc_cell_types, tag) >= 0)
			decoder->model->input_count++;
		else if (!vc_span_is(tag, "habits") && (!tag.length || tag.text[0] != '+'))
			return newer(decoder, tag);
	}
	return 0;
}

/* The result lasts until the next call. */
static int unescape(struct decoder *decoder, struct vc_span *name)
{
	if (memchr(name->text, '\0', name->length))
		return malformed(decoder, "names");
	if (!memchr(name->text, '%', name->length))
		return 0;
	vc_buf_clear(&decoder->name);
	if (!vc_percent_decode(&decoder->name, *name))
		return malformed(decoder, "names");
	*name = (struct vc_span){vc_buf_string(&decoder->name), decoder->name.length};
	return vc_buf_check(&decoder->name, decoder->err);
}

/* A name, and after it levels, which are all different. */
static int read_names(struct decoder *decoder, const char **name, struct vc_dict *levels,
                      struct vc_span rest)
{
	struct vc_span piece;

	if (!rest.text || !vc_span_next(&piece, &rest, '/'))
		return malformed(decoder, tags[TARGET]);
	if (unescape(decoder, &piece))
		return -1;
	if (!(*name = vc_arena_text(&decoder->model->arena, piece.text, piece.length)))
		return vc_fail_memory(decoder->err);
	while (vc_span_next(&piece, &rest, '/')) {
		const size_t count = levels->count;

		if (unescape(decoder, &piece))
			return -1;
		if (vc_dict_add(levels, piece) == VC_NONE)
			return vc_fail_memory(decoder->err);
		if (levels->count == count)
			return malformed(decoder, "names");
	}
	return 0;
}

static int read_target(struct decoder *decoder)
{
	struct vc_model *model = decoder->model;
	struct vc_dict *classes = &model->dicts[0];
	size_t positive = 0;

	if (read_names(decoder, &model->target.name, classes, decoder->sections[TARGET]))
		return -1;
	decoder->classes = classes->count;
	if (!classes->count)
		return 0;
	if (classes->count > VC_CLASSES_MAX || !decoder->sections[POSITIVE].text ||
	    !vc_parse_size(&positive, decoder->sections[POSITIVE]) || positive >= classes->count)
		return malformed(decoder, tags[TARGET]);
	model->target.classes = classes;
	model->target.positive = (uint32_t)positive;
	return 0;
}

/* `input` is the one before them, or NULL. */
static int read_habits(struct decoder *decoder, struct vc_column *input, struct vc_span text)
{
	if (!input || !vc_is_ordered(input) || input->habits || !text.length)
		return malformed(decoder, "habits");
	if (unescape(decoder, &text))
		return -1;
	if (!(input->habits = vc_arena_text(&decoder->model->arena, text.text, text.length)))
		return vc_fail_memory(decoder->err);
	return vc_habits_length(input->habits) == text.length ? 0 : newer(decoder, text);
}

static int read_columns(struct decoder *decoder, struct vc_span rest)
{
	struct vc_model *model = decoder->model;
	struct vc_column *inputs;
	struct vc_span tag, payload;

	if (!VC_TAKE(&model->arena, inputs, model->input_count) ||
	    !VC_NEW(model->dicts, model->input_count + 1))
		return vc_fail_memory(decoder->err);
	model->inputs = inputs;
	model->dict_count = model->input_count + 1;
	for (size_t j = 0; next_section(&tag, &payload, &rest);) {
		const int type = find_word(vc_cell_types, tag);

		if (vc_span_is(tag, "habits") &&
		    read_habits(decoder, j ? &inputs[j - 1] : NULL, payload))
			return -1;
		if (type < 0)
			continue;
		struct vc_column *input = &inputs[j];
		struct vc_dict *levels = &model->dicts[++j];

		input->type = (enum vc_type)type;
		input->levels = vc_is_ordered(input) ? NULL : levels;
		if (read_names(decoder, &input->name, levels, payload))
			return -1;
		if (type == (model->form == VC_TREE ? VC_SPARSE : VC_TEXT) ||
		    (vc_is_ordered(input) && levels->count))
			return malformed(decoder, vc_cell_types[type]);
		decoder->dense += type != VC_SPARSE;
	}
	decoder->features = vc_feature_count(inputs, model->input_count);
	return read_target(decoder);
}

static struct vc_unpacker *open_section(struct decoder *decoder, enum section section)
{
	decoder->in = (struct vc_unpacker){.rest = decoder->sections[section]};
	return &decoder->in;
}

static int close_section(struct decoder *decoder, enum section section)
{
	if (decoder->model->arena.failed)
		return vc_fail_memory(decoder->err);
	return decoder->in.broken || decoder->in.rest.length ? malformed(decoder, tags[section])
	                                                     : 0;
}

static void read_leaf(struct decoder *decoder, size_t index)
{
	struct vc_tree *tree = &decoder->model->tree;
	struct vc_node *leaf = &tree->nodes[index];
	struct vc_unpacker *in = &decoder->in;

	leaf->rows = (uint32_t)vc_unpack_count(in, UINT32_MAX);
	leaf->loss = vc_unpack_real(in);
	if (!decoder->classes) {
		leaf->value = vc_unpack_real(in);
		return;
	}
	double *mass = tree->mass + index * decoder->classes;

	leaf->label = vc_unpack_index(in, decoder->classes);
	vc_unpack_reals(in, mass, decoder->classes);
	for (size_t c = 0; c < decoder->classes; c++)
		in->broken |= mass[c] < 0;
}

/* `used` counts the entries of the tree's levels. */
static void read_test(struct decoder *decoder, struct vc_node *node, uint32_t *used)
{
	const struct vc_column *input = &decoder->model->inputs[node->input];
	struct vc_unpacker *in = &decoder->in;

	if (input->type != VC_TEXT) {
		node->cut = vc_unpack_real(in);
		return;
	}
	node->first_level = *used;
	node->level_count = (uint32_t)vc_unpack_length(in);
	for (uint32_t i = 0, next = 0; i < node->level_count; i++) {
		next += vc_unpack_index(in, input->levels->count - next);
		if (in->broken)
			return;
		decoder->model->tree.levels[(*used)++] = next++;
	}
}

static int read_tree(struct decoder *decoder)
{
	struct vc_model *model = decoder->model;
	struct vc_tree *tree = &model->tree;
	struct vc_unpacker *in = open_section(decoder, NODES);
	uint32_t used = 0, waiting = VC_NONE; /* tests that lack a right child, linked through it */
	bool whole = false;

	model->rule = decoder->classes ? VC_VOTE : VC_VALUE;
	tree->count = vc_unpack_length(in);
	VC_TAKE(&model->arena, tree->nodes, tree->count);
	VC_TAKE(&model->arena, tree->levels, in->rest.length);
	if (decoder->classes)
		VC_TAKE(&model->arena, tree->mass, tree->count * decoder->classes);
	for (uint32_t i = 0; i < tree->count && !in->broken && !model->arena.failed; i++) {
		const size_t kind = vc_unpack_count(in, 2 * model->input_count);
		struct vc_node *node = &tree->nodes[i];

		in->broken |= whole;
		if (kind) {
			*node = (struct vc_node){.left = i + 1,
			                         .right = waiting,
			                         .input = (uint32_t)((kind - 1) / 2),
			                         .missing_left = (kind - 1) % 2};
			waiting = i;
			read_test(decoder, node, &used);
			continue;
		}
		read_leaf(decoder, i);
		whole = waiting == VC_NONE;
		if (!whole) {
			struct vc_node *parent = &tree->nodes[waiting];

			waiting = parent->right;
			parent->right = i + 1;
		}
	}
	in->broken |= !whole;
	return close_section(decoder, NODES);
}

static int read_kernel(struct decoder *decoder)
{
	struct vc_kernel *kernel = &decoder->model->kernel;
	const int kind = take_word(decoder, KERNEL, vc_kernel_names);

	if (kind < 0)
		return -1;
	struct vc_unpacker *in = open_section(decoder, KERNEL);

	kernel->kind = (enum vc_kernel_kind)kind;
	kernel->gamma = vc_unpack_real(in);
	kernel->coef0 = vc_unpack_real(in);
	kernel->degree = (unsigned)vc_unpack_count(in, UINT32_MAX);
	in->broken |= kind == VC_KERNEL_RBF && kernel->gamma < 0;
	return close_section(decoder, KERNEL);
}

static int read_vectors(struct decoder *decoder)
{
	struct vc_rows *vectors = &decoder->model->vectors;
	struct vc_unpacker *in = open_section(decoder, VECTORS);
	size_t used = 0;

	vectors->n = vc_unpack_length(in);
	vectors->dense = decoder->dense;
	vectors->sparse = decoder->features - decoder->dense;
	const size_t cells = vectors->sparse ? vc_unpack_length(in) : vc_unpack_count(in, 0);

	if (!VC_NEW(vectors->x, vectors->n * vectors->dense) ||
	    (vectors->sparse && (!VC_NEW(vectors->starts, vectors->n + 1) ||
	                         !VC_NEW(vectors->keys, cells) || !VC_NEW(vectors->values, cells))))
		return vc_fail_memory(decoder->err);
	for (size_t i = 0; i < vectors->n && !in->broken; i++) {
		vc_unpack_reals(in, vectors->x + i * vectors->dense, vectors->dense);
		const size_t end = used + vc_unpack_count(in, cells - used);

		if (!vectors->sparse)
			continue;
		for (uint32_t next = 0; used < end && !in->broken; used++) {
			next += vc_unpack_index(in, vectors->sparse - next);
			vectors->keys[used] = next++;
			vectors->values[used] = vc_unpack_real(in);
		}
		vectors->starts[i + 1] = used;
	}
	in->broken |= used != cells;
	return close_section(decoder, VECTORS);
}

static uint32_t read_step(struct vc_unpacker *in, uint32_t from, size_t limit)
{
	const uint64_t step = vc_unpack_count(in, SIZE_MAX);
	const uint64_t to = step % 2 ? from - (step + 1) / 2 : from + step / 2;

	in->broken |= to >= limit;
	return (uint32_t)to;
}

static void read_machine(struct decoder *decoder, struct vc_machine *machine)
{
	struct vc_model *model = decoder->model;
	struct vc_unpacker *in = &decoder->in;
	struct vc_term term = {0};

	if (model->rule != VC_VALUE)
		machine->positive = vc_unpack_index(in, decoder->classes);
	if (model->rule == VC_VOTE) {
		machine->negative = vc_unpack_index(in, decoder->classes);
		in->broken |= machine->negative == machine->positive;
	}
	machine->bias = vc_unpack_real(in);
	if (model->form == VC_LINEAR && VC_TAKE(&model->arena, machine->w, decoder->features))
		vc_unpack_reals(in, machine->w, decoder->features);
	machine->term_count = vc_unpack_length(in);
	if (!VC_TAKE(&model->arena, machine->terms, machine->term_count))
		return;
	for (size_t t = 0; t < machine->term_count && !in->broken; t++) {
		if (model->form == VC_EXPANSION)
			term.vector = read_step(in, term.vector, model->vectors.n);
		term.row = read_step(in, term.row, UINT32_MAX);
		term.coef = vc_unpack_real(in);
		term.slack = vc_unpack_real(in);
		machine->terms[t] = term;
	}
}

static size_t most_machines(enum vc_rule rule, size_t classes)
{
	if (rule == VC_VALUE)
		return classes == 0;
	return rule == VC_VOTE ? classes * (classes - 1) / 2 : classes;
}

static int read_machines(struct decoder *decoder)
{
	struct vc_model *model = decoder->model;
	const int rule = take_word(decoder, RULE, vc_cell_rules);

	if (rule < 0)
		return -1;
	struct vc_unpacker *in = open_section(decoder, MACHINES);

	model->rule = (enum vc_rule)rule;
	model->machine_count = vc_unpack_length(in);
	in->broken |= model->machine_count == 0 ||
	              model->machine_count > most_machines(model->rule, decoder->classes);
	VC_TAKE(&model->arena, model->machines, model->machine_count);
	for (size_t m = 0; m < model->machine_count && !in->broken && !model->arena.failed; m++)
		read_machine(decoder, &model->machines[m]);
	return close_section(decoder, MACHINES);
}

static int read_calibration(struct decoder *decoder)
{
	struct vc_model *model = decoder->model;
	struct vc_unpacker *in = open_section(decoder, CALIBRATION);

	model->calibrated = true;
	in->broken |= model->rule != VC_VOTE;
	for (size_t m = 0; m < model->machine_count; m++) {
		model->machines[m].slope = vc_unpack_real(in);
		model->machines[m].shift = vc_unpack_real(in);
	}
	return close_section(decoder, CALIBRATION);
}

static int read_functions(struct decoder *decoder)
{
	struct vc_model *model = decoder->model;

	if (model->form == VC_EXPANSION && (read_kernel(decoder) || read_vectors(decoder)))
		return -1;
	if (read_machines(decoder) ||
	    (decoder->sections[CALIBRATION].text && read_calibration(decoder)))
		return -1;
	model->has_margins = decoder->sections[MARGINS].text != NULL;
	if (model->form != VC_LINEAR || !decoder->sections[SPREAD].text)
		return 0;
	if (VC_TAKE(&model->arena, model->spread, decoder->features))
		vc_unpack_reals(open_section(decoder, SPREAD), model->spread, decoder->features);
	return close_section(decoder, SPREAD);
}

static int read_model(struct decoder *decoder, struct vc_span sections)
{
	struct vc_model *model = decoder->model;

	if (find_sections(decoder, sections))
		return -1;
	const int form = take_word(decoder, FORM, vc_cell_forms);

	if (form < 0)
		return -1;
	vc_model_start(model, (enum vc_form)form, &(struct vc_data){.d = model->input_count});
	if (read_columns(decoder, sections) ||
	    (form == VC_TREE ? read_tree(decoder) : read_functions(decoder)))
		return -1;
	if (!decoder->sections[GAIN].text)
		return 0;
	model->has_gain = true;
	vc_unpack_reals(open_section(decoder, GAIN), model->gain, VC_GAIN_POINTS);
	return close_section(decoder, GAIN);
}

int vc_model_decode(struct vc_model *model, struct vc_span cell, struct vc_err *err)
{
	struct decoder decoder = {.model = model, .err = err};
	struct vc_span sections;

	*model = (struct vc_model){0};
	const bool failed = vc_cell_unseal(&sections, cell, err) || read_model(&decoder, sections);

	vc_buf_free(&decoder.name);
	if (failed)
		vc_model_free(model);
	return failed ? -1 : 0;
}
