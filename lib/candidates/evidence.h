/* The kinds of evidence that a row can carry, and the reasons why one may be unproven. */
#ifndef VC_CANDIDATES_EVIDENCE_H
#define VC_CANDIDATES_EVIDENCE_H
#include "base/text.h"

/* Bits of a set. Their names, joined by `+`, are the value of the key `unproven`. */
enum vc_evidence_kind {
	VC_EV_VC = 1 << 0,
	VC_EV_BITS = 1 << 1,
	VC_EV_GROWTH = 1 << 2, /* log_growth */
	VC_EV_GIBBS = 1 << 3,
	VC_EV_ALL = (1 << 4) - 1
};

/* Bits of a set. Their names, joined by `+`, are the value of the key `why`. */
enum vc_doubt {
	VC_WHY_RECIPE = 1 << 0, /* inputs were derived from these rows, or by an unpaid map */
	VC_WHY_SPARSE = 1 << 1, /* the sparse keys are those that these rows show */
	VC_WHY_LEVELS = 1 << 2, /* the class rests on the levels that these rows show */
	VC_WHY_SUBSET = 1 << 3, /* a kernel on some of the columns, a choice that is not paid for */
	VC_WHY_INDEFINITE = 1 << 4, /* a sigmoid kernel, or a negative coef0 */
	VC_WHY_NO_SLOT = 1 << 5 /* no share of delta is set aside for this family and evidence */
};

void vc_write_kinds(struct vc_buf *out, unsigned kinds);
void vc_write_doubts(struct vc_buf *out, unsigned doubts);

/* A kind that is not known makes all kinds unproven. A reason that is not known is passed over. */
unsigned vc_read_kinds(struct vc_span text);
unsigned vc_read_doubts(struct vc_span text);
#endif
