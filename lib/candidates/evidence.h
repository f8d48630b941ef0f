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
	VC_EV_ALL = (1 << 4) - 1, /* those from the training rows */
	VC_EV_HELD = 1 << 4,      /* errors on held rows, and the limits of a cut or cover */
	VC_EV_TEST = 1 << 5       /* errors on a test table */
};

/* Bits of a set. Their names, joined by `+`, are the value of the key `why`. */
enum vc_doubt {
	VC_WHY_RECIPE = 1 << 0, /* inputs were derived from these rows, or by an unpaid map */
	VC_WHY_SPARSE = 1 << 1, /* the sparse keys are those that these rows show */
	VC_WHY_LEVELS = 1 << 2, /* the class rests on the levels that these rows show */
	VC_WHY_SUBSET = 1 << 3, /* a kernel on some of the columns, a choice that is not paid for */
	VC_WHY_INDEFINITE = 1 << 4, /* a sigmoid kernel, or a negative coef0 */
	VC_WHY_NO_SLOT = 1 << 5, /* no share of delta is set aside for this family and evidence */
	VC_WHY_HELD = 1 << 6,    /* the training rows are only a part of a held table */
	VC_WHY_WEIGHTS = 1 << 7, /* the rows have weights */
	/* These reach beyond the evidence from training rows. */
	VC_WHY_GROUPED = 1 << 8, /* the rows are in groups, and the claim counts rows */
	VC_WHY_LATEST = 1 << 9,  /* the held rows are the latest, not a random choice */
	VC_WHY_LIMIT = 1 << 10,  /* a limit on time cut the search short */
	VC_WHY_UNPAID = 1 << 11, /* a stage of the pipeline may have seen the held rows */
	/* Signs that the rows are not independent draws. */
	VC_WHY_COPIES = 1 << 12,
	VC_WHY_GROUPS = 1 << 13,
	VC_WHY_TIME = 1 << 14,
	VC_WHY_LEAK = 1 << 15,
	VC_WHY_EDITED = 1 << 16,
	/* What a test table shows. */
	VC_WHY_OVERLAP = 1 << 17, /* it has rows that the model was trained on */
	VC_WHY_REFUTED = 1 << 18, /* its error is clearly above the bound */
	VC_WHY_MIX = 1 << 19,     /* it has one class, or the classes in other shares */
	VC_WHY_OF_TRAINING = (1 << 8) - 1,
	VC_WHY_OF_TEST = VC_WHY_OVERLAP | VC_WHY_REFUTED | VC_WHY_MIX
};

void vc_write_kinds(struct vc_buf *out, unsigned kinds);
void vc_write_doubts(struct vc_buf *out, unsigned doubts);

/* A kind that is not known makes all kinds unproven. A reason that is not known is passed over. */
unsigned vc_read_kinds(struct vc_span text);
unsigned vc_read_doubts(struct vc_span text);
#endif
