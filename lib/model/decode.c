/* Reading the sections that every model cell has. */
#include "base/number.h"
#include "model/cell.h"
#include "model/form.h"
#include "parse/format_tags.h"
#include <stdlib.h>
#include <string.h>

static const char *const common_tags[] = {"form",  "target", "positive", "label",
                                          "cut",   "cover",  "+blanks",  "+large",
                                          "+rows", "+rough", "+gain",    NULL};

static int malformed(const char *tag, struct vc_err *err)
{
	return vc_fail(err, VC_EDATA, "the model was edited or damaged: its part '%s' is malformed",
	               tag);
}

static int newer(struct vc_span word, struct vc_err *err)
{
	return vc_fail(
	        err, VC_EDATA,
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

/* NULL if the section is absent. */
static struct vc_span *find_section(struct vc_decoder *decoder, const char *tag)
{
	for (size_t i = 0; i < decoder->section_count; i++)
		if (strcmp(decoder->sections[i].tag, tag) == 0)
			return &decoder->sections[i].payload;
	return NULL;
}

bool vc_decode_has(struct vc_decoder *decoder, const char *tag)
{
	return find_section(decoder, tag) != NULL;
}

int vc_decode_word(struct vc_decoder *decoder, const char *tag, const char *const *words,
                   struct vc_err *err)
{
	struct vc_span *payload = find_section(decoder, tag), word;

	if (!payload || !vc_span_next(&word, payload, '/'))
		return malformed(tag, err);
	const int index = find_word(words, word);

	return index < 0 ? newer(word, err) : index;
}

struct vc_unpacker *vc_decode_open(struct vc_decoder *decoder, const char *tag)
{
	const struct vc_span *payload = find_section(decoder, tag);

	decoder->in = (struct vc_unpacker){.rest = payload ? *payload : (struct vc_span){0}};
	return &decoder->in;
}

int vc_decode_close(struct vc_decoder *decoder, const char *tag, struct vc_err *err)
{
	if (decoder->model->arena.failed)
		return vc_fail_memory(err);
	return decoder->in.broken || decoder->in.rest.length ? malformed(tag, err) : 0;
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

static int find_form(struct vc_model *model, struct vc_span rest, struct vc_err *err)
{
	struct vc_span tag, name;

	do {
		if (!next_section(&tag, &name, &rest))
			return malformed("form", err);
	} while (!vc_span_is(tag, "form"));
	for (size_t i = 0; vc_forms[i]; i++) {
		if (vc_span_is(name, vc_forms[i]->name)) {
			vc_model_start(model, (enum vc_form)i, &(struct vc_data){0});
			return 0;
		}
	}
	return newer(name, err);
}

static int find_sections(struct vc_decoder *decoder, struct vc_span rest, struct vc_err *err)
{
	struct vc_span tag, payload;

	while (next_section(&tag, &payload, &rest)) {
		const char *const *tags =
		        find_word(common_tags, tag) >= 0 ? common_tags : decoder->model->ops->tags;
		const int index = find_word(tags, tag);

		if (index >= 0 && vc_decode_has(decoder, tags[index]))
			return malformed(tags[index], err);
		if (index >= 0)
			decoder->sections[decoder->section_count++] =
			        (struct vc_section){tags[index], payload};
		else if (find_word(vc_cell_types, tag) >= 0)
			decoder->model->input_count++;
		else if (!vc_span_is(tag, "habits") && (!tag.length || tag.text[0] != '+'))
			return newer(tag, err);
	}
	return 0;
}

/* The result lasts until the next call. */
static int unescape(struct vc_decoder *decoder, struct vc_span *name, struct vc_err *err)
{
	if (memchr(name->text, '\0', name->length))
		return malformed("names", err);
	if (!memchr(name->text, '%', name->length))
		return 0;
	vc_buf_clear(&decoder->name);
	if (!vc_percent_decode(&decoder->name, *name))
		return malformed("names", err);
	*name = (struct vc_span){vc_buf_string(&decoder->name), decoder->name.length};
	return vc_buf_check(&decoder->name, err);
}

static int read_text(struct vc_decoder *decoder, const char **out, struct vc_span text,
                     struct vc_err *err)
{
	if (unescape(decoder, &text, err) < 0)
		return -1;
	*out = vc_arena_text(&decoder->model->arena, text.text, text.length);
	return *out ? 0 : vc_fail_memory(err);
}

/* A name, and after it levels, which are all different. */
static int read_names(struct vc_decoder *decoder, const char **name, struct vc_dict *levels,
                      struct vc_span rest, struct vc_err *err)
{
	struct vc_span piece;

	vc_span_next(&piece, &rest, '/');
	if (read_text(decoder, name, piece, err) < 0)
		return -1;
	while (vc_span_next(&piece, &rest, '/')) {
		const size_t count = levels->count;

		if (unescape(decoder, &piece, err) < 0)
			return -1;
		if (vc_dict_add(levels, piece) == VC_NONE)
			return vc_fail_memory(err);
		if (levels->count == count)
			return malformed("names", err);
	}
	return 0;
}

static int read_format(struct vc_decoder *decoder, const char **format, struct vc_span text,
                       struct vc_err *err)
{
	if (!format || *format || !text.length)
		return malformed("habits", err);
	if (read_text(decoder, format, text, err) < 0)
		return -1;
	return (*format)[vc_tags_length(*format)] ? newer(vc_span_of(*format), err) : 0;
}

static int read_target(struct vc_decoder *decoder, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	struct vc_dict *classes = &model->dicts[0];
	const struct vc_span *names = find_section(decoder, "target");
	const struct vc_span *number = find_section(decoder, "positive");
	const struct vc_span *format = find_section(decoder, "label");
	size_t positive = 0;

	if (!names)
		return malformed("target", err);
	if (read_names(decoder, &model->target.name, classes, *names, err) < 0)
		return -1;
	if (format && read_format(decoder, &model->target.format, *format, err) < 0)
		return -1;
	decoder->classes = classes->count;
	if (!classes->count)
		return 0;
	if (classes->count > VC_CLASSES_MAX || !number || !vc_parse_size(&positive, *number) ||
	    positive >= classes->count)
		return malformed("target", err);
	model->target.classes = classes;
	model->target.positive = (uint32_t)positive;
	return 0;
}

static int read_inputs(struct vc_decoder *decoder, struct vc_span rest, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	const int refused = model->ops->takes_missing ? VC_SPARSE : VC_TEXT;
	struct vc_column *inputs;
	struct vc_span tag, payload;

	if (!VC_TAKE(&model->arena, inputs, model->input_count) ||
	    !VC_NEW(model->dicts, model->input_count + 2))
		return vc_fail_memory(err);
	model->inputs = decoder->inputs = inputs;
	model->dict_count = model->input_count + 2; /* the classes first, and one to spare */
	for (size_t j = 0; next_section(&tag, &payload, &rest);) {
		const int type = find_word(vc_cell_types, tag);

		if (vc_span_is(tag, "habits") &&
		    read_format(decoder, j ? &inputs[j - 1].format : NULL, payload, err) < 0)
			return -1;
		if (type < 0)
			continue;
		struct vc_column *input = &inputs[j];
		struct vc_dict *levels = &model->dicts[++j];

		input->type = (enum vc_type)type;
		input->levels = vc_is_ordered(input) ? NULL : levels;
		if (read_names(decoder, &input->name, levels, payload, err) < 0)
			return -1;
		if (type == refused || (vc_is_ordered(input) && levels->count))
			return malformed(vc_cell_types[type], err);
		decoder->dense += type != VC_SPARSE;
	}
	decoder->features = vc_feature_count(inputs, model->input_count);
	return 0;
}

static void read_cut(struct vc_decoder *decoder, struct vc_unpacker *in)
{
	struct vc_cut *cut = &decoder->model->cut;

	cut->present = true;
	cut->positive = vc_unpack_index(in, 2);
	cut->at = vc_unpack_real(in);
	in->broken |= decoder->classes != 2;
}

static void read_cover(struct vc_decoder *decoder, struct vc_unpacker *in)
{
	decoder->model->cover = (struct vc_cover){true, vc_unpack_real(in)};
	in->broken |= decoder->model->cover.radius < 0;
}

/* The next of a list of inputs, which starts with *next at 0; or NULL. */
static struct vc_column *next_input(struct vc_decoder *decoder, struct vc_unpacker *in,
                                    size_t *next)
{
	if (!in->rest.length)
		return NULL;
	*next += vc_unpack_index(in, decoder->model->input_count - *next);
	return in->broken ? NULL : &decoder->inputs[(*next)++];
}

static void read_blanks(struct vc_decoder *decoder, struct vc_unpacker *in)
{
	size_t next = 0;

	for (struct vc_column *input; (input = next_input(decoder, in, &next));)
		input->missing = 1;
}

static void read_large(struct vc_decoder *decoder, struct vc_unpacker *in)
{
	size_t next = 0;

	for (struct vc_column *input; (input = next_input(decoder, in, &next));)
		input->above_one = true;
}

static void read_hashes(struct vc_model *model, enum vc_hash_kind kind, struct vc_unpacker *in)
{
	const size_t count = vc_unpack_length(in);
	uint32_t *hashes, last = 0;

	VC_TAKE(&model->arena, hashes, count);
	for (size_t i = 0; hashes && i < count; i++)
		hashes[i] = last += (uint32_t)vc_unpack_count(in, UINT32_MAX - last);
	model->trained[kind] = (struct vc_stored_rows){hashes, count};
}

static void read_rows(struct vc_decoder *decoder, struct vc_unpacker *in)
{
	read_hashes(decoder->model, VC_EXACT_HASH, in);
}

static void read_rough(struct vc_decoder *decoder, struct vc_unpacker *in)
{
	read_hashes(decoder->model, VC_ROUGH_HASH, in);
}

static void read_gain(struct vc_decoder *decoder, struct vc_unpacker *in)
{
	decoder->model->has_gain = true;
	vc_unpack_reals(in, decoder->model->gain, VC_GAIN_POINTS);
}

static const struct {
	const char *tag;
	void (*read)(struct vc_decoder *decoder, struct vc_unpacker *in);
} optional_sections[] = {{"cut", read_cut},      {"cover", read_cover}, {"+blanks", read_blanks},
                         {"+large", read_large}, {"+rows", read_rows},  {"+rough", read_rough},
                         {"+gain", read_gain}};

static int read_model(struct vc_decoder *decoder, struct vc_span cell, struct vc_err *err)
{
	struct vc_model *model = decoder->model;
	struct vc_span sections;

	if (vc_cell_unseal(&sections, &decoder->version, cell, err) < 0)
		return -1;
	if (find_form(model, sections, err) < 0)
		return -1;
	if (find_sections(decoder, sections, err) < 0)
		return -1;
	if (read_inputs(decoder, sections, err) < 0)
		return -1;
	if (read_target(decoder, err) < 0)
		return -1;
	model->knows_blanks = vc_decode_has(decoder, "+blanks");
	if (model->ops->decode(decoder, err) < 0)
		return -1;
	for (size_t i = 0; i < VC_COUNT(optional_sections); i++) {
		const char *tag = optional_sections[i].tag;

		if (!vc_decode_has(decoder, tag))
			continue;
		optional_sections[i].read(decoder, vc_decode_open(decoder, tag));
		if (vc_decode_close(decoder, tag, err) < 0)
			return -1;
	}
	return 0;
}

int vc_model_decode(struct vc_model *model, struct vc_span cell, struct vc_err *err)
{
	struct vc_decoder decoder = {.model = model};

	*model = (struct vc_model){0};
	const int result = read_model(&decoder, cell, err);

	vc_buf_free(&decoder.name);
	return result;
}
