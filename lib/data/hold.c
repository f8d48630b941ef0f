#include "data/hold.h"
#include "base/mem.h"
#include "base/number.h"
#include "theory/pipeline.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char OPENING[] = "held(", CHECK[] = ",check=";
static const char *const units[] = {"row", "group", "time"};

bool vc_is_hold_name(struct vc_span name)
{
	static const char first_key[] = "held(by=";

	return name.length >= strlen(first_key) && !memcmp(name.text, first_key, strlen(first_key));
}

enum { CHECK_SIZE = 24 };

/* The end of a name: a digest of the `record` before it, and of the other names. */
static void write_check(char out[CHECK_SIZE], struct vc_span record, const struct vc_span *others,
                        size_t count)
{
	uint64_t digest = vc_digest(count, record);

	for (size_t j = 0; j < count; j++)
		digest = vc_digest(digest + others[j].length, others[j]);
	snprintf(out, CHECK_SIZE, "%s%08" PRIx64 ")", CHECK, digest >> 32);
}

static void read_table(uint64_t *table, struct vc_span value)
{
	char digits[VC_HOLD_TABLE_SIZE] = "";

	memcpy(digits, value.text, vc_min_size(value.length, sizeof digits - 1));
	*table = strtoull(digits, NULL, 16);
}

/* A value that does not parse is left as it was: the check fails in that case. */
static void read_pair(struct vc_hold *hold, struct vc_span key, struct vc_span value)
{
	for (size_t i = 0; i < VC_COUNT(units); i++)
		if (vc_span_is(key, "by") && vc_span_is(value, units[i]))
			hold->by = (enum vc_held_by)i;
	if (vc_span_is(key, "share"))
		vc_parse_finite(&hold->share, value);
	else if (vc_span_is(key, "seed"))
		vc_parse_size(&hold->seed, value);
	else if (vc_span_is(key, "n"))
		vc_parse_size(&hold->n, value);
	else if (vc_span_is(key, "m"))
		vc_parse_size(&hold->held, value);
	else if (vc_span_is(key, "table"))
		read_table(&hold->table, value);
	else if (vc_span_is(key, "bits"))
		vc_parse_number(&hold->bits, value);
}

struct vc_hold vc_hold_read(struct vc_span name, const struct vc_span *others, size_t count)
{
	struct vc_hold hold = {.present = true, .bits = INFINITY, .edited = true};
	struct vc_span rest = {name.text + strlen(OPENING), name.length - strlen(OPENING)};

	for (struct vc_span value, key; vc_span_next(&value, &rest, ',');) {
		const char *const pair = value.text;
		char check[CHECK_SIZE];

		vc_span_next(&key, &value, '=');
		if (!value.text)
			continue;
		read_pair(&hold, key, value);
		if (!vc_span_is(key, "check"))
			continue;
		const struct vc_span record = {name.text, (size_t)(pair - 1 - name.text)};

		write_check(check, record, others, count);
		hold.edited =
		        !vc_span_is((struct vc_span){pair - 1, name.length - record.length}, check);
	}
	if (!(hold.bits >= 0))
		hold.bits = INFINITY;
	return hold;
}

void vc_hold_write(struct vc_buf *out, const struct vc_hold *hold, const struct vc_span *others,
                   size_t count)
{
	const size_t start = out->length;
	char check[CHECK_SIZE] = ",edited)";

	vc_buf_printf(out, "%sby=%s,share=", OPENING, units[hold->by]);
	vc_buf_number(out, hold->share);
	vc_buf_printf(out, ",seed=%zu,n=%zu,m=%zu,table=%016" PRIx64 ",bits=", hold->seed, hold->n,
	              hold->held, hold->table);
	vc_buf_number(out, vc_round_bits(hold->bits));
	if (!hold->edited && !out->failed)
		write_check(check, (struct vc_span){out->text + start, out->length - start}, others,
		            count);
	vc_buf_text(out, check);
}

void vc_hold_table(char out[VC_HOLD_TABLE_SIZE], const struct vc_hold *hold)
{
	snprintf(out, VC_HOLD_TABLE_SIZE, "t%016" PRIx64, hold->table);
}
