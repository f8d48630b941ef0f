/* The parts of a model cell that its writer and reader share. vckit-model(5) states the format,
 * which is frozen: every stored model must stay readable. */
#ifndef VC_MODEL_PACK_H
#define VC_MODEL_PACK_H
#include "model/model.h"

#define VC_CELL_MAGIC "vckit"
#define VC_CELL_END ":end="
enum { VC_CELL_VERSION = 2, VC_CHECKSUM_DIGITS = 16, VC_RECENT_REALS = 1024 };

extern const char *const vc_cell_types[]; /* the tag of an input, by enum vc_type; then NULL */

/* Append VC_CELL_END and the checksum of the text from `start`. */
void vc_cell_seal(struct vc_buf *out, size_t start);

/* Check the version and the checksum, and give the sections between them. */
int vc_cell_unseal(struct vc_span *sections, size_t *version, struct vc_span cell,
                   struct vc_err *err);

/* Append a name or a level, with each byte that a shell or the cell could misread as %XX. */
void vc_cell_name(struct vc_buf *out, struct vc_span name);

/* Writes the numbers of one section in letters of six bits. Starts as {.out = text}. */
struct vc_packer {
	struct vc_buf *out;
	bool not_finite; /* some real was an infinity or NaN */
	size_t length;
	char pending[4096];
	uint64_t recent[VC_RECENT_REALS];
};

void vc_pack_count(struct vc_packer *packer, size_t count);
void vc_pack_real(struct vc_packer *packer, double value);
void vc_pack_reals(struct vc_packer *packer, const double *values, size_t count);

/* Write what is pending, and forget the recent reals, as each section starts afresh. */
void vc_pack_finish(struct vc_packer *packer);

/* Starts as {.rest = payload}. After a fault every result is 0, so test `broken` once. */
struct vc_unpacker {
	struct vc_span rest;
	bool broken;
	uint64_t recent[VC_RECENT_REALS];
};

/* A count of at most `most`. */
size_t vc_unpack_count(struct vc_unpacker *unpacker, size_t most);

/* A count below `limit`. */
uint32_t vc_unpack_index(struct vc_unpacker *unpacker, size_t limit);

/* The length of a list whose items each take a letter, so that no cell can claim a vast one. */
size_t vc_unpack_length(struct vc_unpacker *unpacker);

/* Reals are always finite. `values` must hold zeros already. */
double vc_unpack_real(struct vc_unpacker *unpacker);
void vc_unpack_reals(struct vc_unpacker *unpacker, double *values, size_t count);
#endif
