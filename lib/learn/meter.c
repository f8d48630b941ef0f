#include "learn/meter.h"
#include <math.h>

void vc_meter_add(struct vc_meter *meter, double work)
{
	const uint64_t step = (uint64_t)(work / meter->work * 0x1p50);
	const double done = (double)(atomic_fetch_add(&meter->done, step) + step) / 0x1p50;

	vc_progress(meter->run, meter->what,
	            meter->guessed && done > 0.7 ? 1 - 0.09 / (done - 0.4) : fmin(done, 1));
}

static void advance(struct vc_listener *self, const char *what, double fraction)
{
	struct vc_meter_part *part = (struct vc_meter_part *)self;
	const double done = fmin(fraction, 1);
	double before = atomic_load(&part->done);

	(void)what;
	while (done > before && !atomic_compare_exchange_weak(&part->done, &before, done))
		continue;
	vc_meter_add(part->meter, fmax(done - before, 0) * part->work);
}

const struct vc_run *vc_meter_part(struct vc_meter_part *part, struct vc_meter *meter, double work)
{
	*part = (struct vc_meter_part){.listener.progress = advance,
	                               .run = {meter->run->pool, &part->listener},
	                               .meter = meter,
	                               .work = work};
	return &part->run;
}
