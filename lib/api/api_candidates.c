/* Candidate tables in the C API: reading, writing, bounding and selecting. */
#include "api/objects.h"
#include "base/number.h"
#include "bound/certify.h"
#include "bound/rank.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

vckit_candidates *vckit_candidates_new(vckit *kit)
{
	return vc_api_object(kit, sizeof(vckit_candidates));
}

vckit_candidates *vckit_candidates_read(vckit *kit, const char *path)
{
	vckit_candidates *const candidates = vckit_candidates_new(kit);

	if (!candidates)
		return NULL;
	/* The rows keep the name, for messages. */
	const char *const name = vc_arena_text(&candidates->stored.arena, path, strlen(path));

	if ((name ? vc_candidates_read(&candidates->stored, &name, 1, &kit->err)
	          : vc_fail_memory(&kit->err)) == 0)
		return candidates;
	vckit_candidates_free(candidates);
	return NULL;
}

static int check_rows(vckit *kit, const vckit_candidates *candidates)
{
	return candidates->stored.n > 0 ? 0
	                                : vc_fail(&kit->err, VC_EDATA, "there are no candidates");
}

int vckit_candidates_write(vckit *kit, const vckit_candidates *candidates, FILE *stream)
{
	if (!vc_api_ready(kit, candidates))
		return -1;
	if (check_rows(kit, candidates) < 0 ||
	    vc_candidates_write(stream, &candidates->stored, false, &kit->err) < 0)
		return -1;
	return fflush(stream) == 0
	               ? 0
	               : vc_fail(&kit->err, VC_ESYSTEM, "cannot write: %s", strerror(errno));
}

size_t vckit_candidates_count(const vckit_candidates *candidates)
{
	return candidates ? candidates->stored.n : 0;
}

void vckit_candidates_free(vckit_candidates *candidates)
{
	if (candidates)
		vc_candidates_free(&candidates->stored);
	free(candidates);
}

static struct vc_span field_of(const vckit_candidates *candidates, size_t row, const char *field)
{
	struct vc_span value = {0};

	return row < vckit_candidates_count(candidates) &&
	                       vc_candidates_field(&value, &candidates->stored, row, field)
	               ? value
	               : vc_span_of("");
}

double vckit_candidates_number(const vckit_candidates *candidates, size_t row, const char *field)
{
	double value = 0;

	return vc_parse_number(&value, field_of(candidates, row, field)) ? value : NAN;
}

size_t vckit_candidates_text(const vckit_candidates *candidates, size_t row, const char *field,
                             char *text, size_t size)
{
	const struct vc_span value = field_of(candidates, row, field);

	if (size > 0) {
		const size_t length = vc_min_size(value.length, size - 1);

		memcpy(text, value.text, length);
		text[length] = '\0';
	}
	return value.length;
}

int vckit_bound(vckit *kit, vckit_candidates *candidates, double delta)
{
	if (!vc_api_ready(kit, candidates))
		return -1;
	const struct vc_run *const run = vc_api_begin(kit);

	if (!(delta > 0 && delta < 1))
		return vc_fail(&kit->err, VC_EUSAGE, "delta must be above 0 and below 1");
	if (check_rows(kit, candidates) < 0)
		return -1;
	const struct vc_certification how = {.method = vc_method_find("best"), .delta = delta};

	return vc_certify_as(&candidates->stored, &how, run, &kit->err);
}

int vckit_select(vckit *kit, vckit_candidates *candidates, const char *field)
{
	if (!vc_api_ready(kit, candidates))
		return -1;
	const struct vc_run *const run = vc_api_begin(kit);

	if (check_rows(kit, candidates) < 0)
		return -1;
	return vc_rank(&candidates->stored, &(struct vc_selection){.by = field}, run, &kit->err);
}
