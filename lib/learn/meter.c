#include "learn/meter.h"
#include <math.h>

void vc_meter_add(struct vc_meter *meter, double work)
{
	const uint64_t step = (uint64_t)(work / meter->work * 0x1p50);
	const uint64_t done = atomic_fetch_add(&meter->done, step) + step;

	vc_progress(meter->run, meter->what, fmin((double)done / 0x1p50, 1));
}

static void advance(struct vc_listener *self, const char *what, double fraction)
{
	struct vc_meter_part *part = (struct vc_meter_part *)self;
	const double done = fmin(fmax(fraction, part->done), 1);

	(void)what;
	vc_meter_add(part->meter, (done - part->done) * part->work);
	part->done = done;
}

const struct vc_run *vc_meter_part(struct vc_meter_part *part, struct vc_meter *meter, double work)
{
	*part = (struct vc_meter_part){.listener.progress = advance,
	                               .run = {meter->run->pool, &part->listener},
	                               .meter = meter,
	                               .work = work};
	return &part->run;
}
