/* Writing and reading the sections of a model cell, for the forms. vckit-model(5) has the format.
 */
#ifndef VC_MODEL_CODEC_H
#define VC_MODEL_CODEC_H
#include "model/pack.h"

/* Failures stay in `out`, `arena` and `packer`, and are tested once, at the end. */
struct vc_encoder {
	const struct vc_model *model;
	struct vc_buf *out;
	struct vc_arena arena;
	struct vc_packer packer;
};

/* Begin a section. One of packed numbers ends with vc_pack_finish. */
void vc_encode_tag(struct vc_encoder *encoder, const char *tag);

/* A section of one word. */
void vc_encode_word(struct vc_encoder *encoder, const char *tag, const char *word);

/* The next input, with those of its levels or keys that are `kept`, or all if that is NULL. */
void vc_encode_input(struct vc_encoder *encoder, const struct vc_column *input, const bool *kept);

enum { VC_SECTIONS_MAX = 24 };

/* A right checksum shows no good intent, so a form checks every index that it reads: whatever is
 * decoded must be safe to predict with and to show. */
struct vc_decoder {
	struct vc_model *model;
	size_t classes, features, dense;
	struct vc_section {
		const char *tag;
		struct vc_span payload;
	} sections[VC_SECTIONS_MAX];
	size_t section_count;
	struct vc_buf name;
	struct vc_unpacker in;
};

bool vc_decode_has(struct vc_decoder *decoder, const char *tag);

/* The index in `words` of the word that begins a section, which keeps what follows its slash. */
int vc_decode_word(struct vc_decoder *decoder, const char *tag, const char *const *words,
                   struct vc_err *err);

/* Start on a section of packed numbers; an absent one is empty. */
struct vc_unpacker *vc_decode_open(struct vc_decoder *decoder, const char *tag);

/* Fails if the section was broken or is not used up, or if the model's arena failed. */
int vc_decode_close(struct vc_decoder *decoder, const char *tag, struct vc_err *err);
#endif
