/* The envelope of a model cell: its version, its checksum, and the file that may hold it. */
#include "model/cell.h"
#include "base/number.h"
#include "model/pack.h"
#include <errno.h>
#include <string.h>

const char *const vc_cell_types[] = {"number", "date", "text", "sparse", NULL};

/* A bijection of `sum` and of `word`, so a change within one word always shows. */
static uint64_t absorb(uint64_t sum, uint64_t word)
{
	sum = (sum ^ word) * 0x9e3779b97f4a7c15U;
	return sum ^ (sum >> 29);
}

static uint64_t little_endian(const unsigned char *b)
{
	return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
	       (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
	       (uint64_t)b[7] << 56;
}

static void spell_checksum(char digits[VC_CHECKSUM_DIGITS], const char *text, size_t length)
{
	unsigned char last[8] = {0};
	uint64_t sum = 0;

	for (size_t i = 0; i + 8 <= length; i += 8)
		sum = absorb(sum, little_endian((const unsigned char *)text + i));
	memcpy(last, text + length / 8 * 8, length % 8);
	sum = absorb(absorb(sum, little_endian(last)), length);
	for (size_t i = VC_CHECKSUM_DIGITS; i > 0; sum /= 16)
		digits[--i] = "0123456789abcdef"[sum % 16];
}

void vc_cell_seal(struct vc_buf *out, size_t start)
{
	char digits[VC_CHECKSUM_DIGITS];

	spell_checksum(digits, vc_buf_string(out) + start, out->length - start);
	vc_buf_text(out, VC_CELL_END);
	vc_buf_add(out, digits, sizeof digits);
}

struct vc_span vc_model_checksum(struct vc_span cell)
{
	const size_t length = vc_min_size(cell.length, VC_CHECKSUM_DIGITS);

	return (struct vc_span){cell.text + cell.length - length, length};
}

static int cut_short(struct vc_err *err)
{
	return vc_fail(err, VC_EDATA,
	               "the model is cut short: it lacks its final checksum; copy the whole row");
}

static int check_version(size_t *version, struct vc_span *rest, struct vc_err *err)
{
	const size_t magic = strlen(VC_CELL_MAGIC);
	struct vc_span head;

	if (!rest->length || !vc_span_next(&head, rest, ':') ||
	    memcmp(head.text, VC_CELL_MAGIC, vc_min_size(magic, head.length)) != 0)
		return vc_fail(err, VC_EDATA,
		               "not a model, or an edited one: it must begin with '" VC_CELL_MAGIC
		               "'");
	if (head.length <= magic && !rest->length)
		return cut_short(err);
	if (head.length <= magic ||
	    !vc_parse_size(version, (struct vc_span){head.text + magic, head.length - magic}) ||
	    *version == 0)
		return vc_fail(err, VC_EDATA, "the model was edited: it has no format version");
	if (*version > VC_CELL_VERSION)
		return vc_fail(
		        err, VC_EDATA,
		        "the model has the newer format %zu, and this release reads up to format "
		        "%d; upgrade vckit",
		        *version, VC_CELL_VERSION);
	return 0;
}

/* Whether text was added after the checksum, or digits to it. */
static bool runs_past_its_end(struct vc_span sections)
{
	const size_t mark = strlen(VC_CELL_END);

	for (size_t i = 0; i + mark + VC_CHECKSUM_DIGITS < sections.length; i++)
		if (memcmp(sections.text + i, VC_CELL_END, mark) == 0)
			return true;
	return false;
}

int vc_cell_unseal(struct vc_span *sections, size_t *version, struct vc_span cell,
                   struct vc_err *err)
{
	const size_t mark = strlen(VC_CELL_END), tail = mark + VC_CHECKSUM_DIGITS;
	char digits[VC_CHECKSUM_DIGITS];

	*sections = cell;
	if (check_version(version, sections, err) < 0)
		return -1;
	if (sections->length >= tail &&
	    memcmp(cell.text + cell.length - tail, VC_CELL_END, mark) == 0) {
		sections->length -= tail;
		spell_checksum(digits, cell.text, cell.length - tail);
		if (memcmp(digits, vc_model_checksum(cell).text, sizeof digits) == 0)
			return 0;
	} else if (!runs_past_its_end(*sections)) {
		return cut_short(err);
	}
	return vc_fail(err, VC_EDATA,
	               "the model was edited or damaged: its checksum is wrong; fit it again");
}

static bool is_safe(unsigned char byte)
{
	return (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z') ||
	       (byte && strchr("(),.+-_[]", byte));
}

void vc_cell_name(struct vc_buf *out, struct vc_span name)
{
	size_t start = 0;

	for (size_t i = 0; i < name.length; i++) {
		if (is_safe((unsigned char)name.text[i]))
			continue;
		vc_buf_add(out, name.text + start, i - start);
		vc_buf_printf(out, "%%%02X", (unsigned char)name.text[i]);
		start = i + 1;
	}
	vc_buf_add(out, name.text + start, name.length - start);
}

/* Stops early in a file that is no model, which may be endless. */
static int read_model_file(struct vc_buf *text, const char *path, struct vc_err *err)
{
	FILE *file = fopen(path, "rb");
	char block[16384];
	size_t length;

	if (!file)
		return vc_fail(err, VC_EDATA, "%s", strerror(errno));
	while (!text->failed && (length = fread(block, 1, sizeof block, file)) > 0) {
		vc_buf_add(text, block, length);
		if (strncmp(vc_buf_string(text), VC_CELL_MAGIC, strlen(VC_CELL_MAGIC)) != 0)
			break;
	}
	const int cause = ferror(file) ? errno : 0;

	fclose(file);
	if (cause)
		return vc_fail(err, VC_EDATA, "%s", strerror(cause));
	while (text->length && strchr("\r\n", text->text[text->length - 1]))
		text->length--;
	return vc_buf_check(text, err);
}

/* A file named by a checksum must hold that model, or the row's figures describe another. */
static int check_file_name(const char *path, struct vc_span cell, struct vc_err *err)
{
	const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

	if (strspn(name, "0123456789abcdef") == VC_CHECKSUM_DIGITS &&
	    memcmp(name, vc_model_checksum(cell).text, VC_CHECKSUM_DIGITS) != 0)
		return vc_fail(err, VC_EDATA, "it holds another model than its name says");
	return 0;
}

static int load_file(struct vc_model *model, struct vc_span encoded, struct vc_err *err)
{
	struct vc_buf path = {0}, text = {0};
	int result = vc_percent_decode(&path, encoded)
	                     ? vc_buf_check(&path, err)
	                     : vc_fail(err, VC_EDATA, "the path of the model file has a stray %%");

	if (result == 0) {
		const char *name = vc_buf_string(&path);

		result = read_model_file(&text, name, err);
		const struct vc_span cell = {vc_buf_string(&text), text.length};

		if (result == 0)
			result = vc_model_decode(model, cell, err);
		if (result == 0)
			result = check_file_name(name, cell, err);
		if (result < 0)
			vc_err_prefix(err, "model file %.300s: ", name);
	}
	vc_buf_free(&path);
	vc_buf_free(&text);
	return result;
}

int vc_model_load(struct vc_model *model, const struct vc_candidates *candidates, size_t row,
                  struct vc_err *err)
{
	struct vc_span cell;
	int result;

	*model = (struct vc_model){0};
	if (!vc_candidates_field(&cell, candidates, row, "model"))
		result = vc_fail(err, VC_EDATA,
		                 "the row has no model; give a row that a fitter wrote");
	else if (cell.length && cell.text[0] == '@')
		result = load_file(model, (struct vc_span){cell.text + 1, cell.length - 1}, err);
	else
		result = vc_model_decode(model, cell, err);
	return result < 0 ? vc_candidates_blame(candidates, row, err) : 0;
}
