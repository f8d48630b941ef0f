/* The progress of a job whose parts run side by side. */
#ifndef VC_LEARN_METER_H
#define VC_LEARN_METER_H
#include "base/run.h"
#include <stdatomic.h>
#include <stdint.h>

struct vc_meter {
	const struct vc_run *run;
	const char *what;
	double work;  /* of all the parts, in any unit */
	bool guessed; /* the work may be exceeded, so progress slows near it and stays below 1 */
	_Atomic uint64_t done; /* in 2^-50 of the work */
};

struct vc_meter_part {
	struct vc_listener listener;
	struct vc_run run;
	struct vc_meter *meter;
	double work;
	_Atomic double done;
};

/* Start `part`, and give a run that has the meter's threads and takes the part's own progress.
 * Progress that falls is ignored, and so are notes. */
const struct vc_run *vc_meter_part(struct vc_meter_part *part, struct vc_meter *meter, double work);

/* Count a whole part as done. */
void vc_meter_add(struct vc_meter *meter, double work);
#endif
