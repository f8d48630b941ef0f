#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks libc for F_SETPIPE_SZ, memmem */
#include "csv/input.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
	const char *magic, *advice;
} foreign[] = {
        {"\x1f\x8b", "is compressed with gzip; pipe it through gzip -dc"},
        {"\xfd\x37zXZ", "is compressed with xz; pipe it through xz -dc"},
        {"\x28\xb5\x2f\xfd", "is compressed with zstd; pipe it through zstd -dc"},
        {"BZh91AY", "is compressed with bzip2; pipe it through bzip2 -dc"},
        {"\xd0\xcf\x11\xe0",
         "is an xls workbook; save it as CSV, or pipe it through in2csv -f xls"},
        {"PAR1\x15", "is a Parquet file; export it as CSV"},
        {"SQLite format 3", "is an SQLite database; export a table with sqlite3 -csv -header"},
        {"%PDF-", "is a PDF document; export the table as CSV"},
};

static bool begins(struct vc_span text, const char *prefix)
{
	return text.length >= strlen(prefix) && !memcmp(text.text, prefix, strlen(prefix));
}

static bool mentions(struct vc_span text, const char *word)
{
	return memmem(text.text, text.length, word, strlen(word)) != NULL;
}

static const char *foreign_advice(struct vc_span head)
{
	for (size_t i = 0; i < VC_COUNT(foreign); i++)
		if (begins(head, foreign[i].magic))
			return foreign[i].advice;
	if (!begins(head, "PK\3\4"))
		return NULL;
	if (mentions(head, "[Content_Types]") || mentions(head, "xl/") ||
	    mentions(head, "docProps/"))
		return "is an xlsx workbook; save it as CSV, or pipe it through xlsx2csv";
	if (mentions(head, "opendocument"))
		return "is an OpenDocument file; save it as CSV";
	return "is a zip archive; pipe it through unzip -p";
}

static size_t regular_size(int descriptor)
{
	struct stat status;

	return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
	                       (uintmax_t)status.st_size <= SIZE_MAX / 2
	               ? (size_t)status.st_size
	               : 0;
}

/* Fill `out` unless the input ends first. */
static int read_raw(struct vc_input *input, char *out, size_t size, size_t *got, struct vc_err *err)
{
	*got = 0;
	if (input->in_memory) {
		*got = vc_min_size(size, input->memory.length);
		memcpy(out, input->memory.text, *got);
		input->memory.text += *got;
		input->memory.length -= *got;
		input->ended = *got < size;
		return 0;
	}
	while (*got < size && !input->ended) {
		const ssize_t count = read(input->descriptor, out + *got, size - *got);

		if (count < 0 && errno == EAGAIN)
			(void)poll(&(struct pollfd){.fd = input->descriptor, .events = POLLIN}, 1,
			           -1);
		else if (count < 0 && errno != EINTR)
			return vc_fail(err, VC_ESYSTEM, "%s: %s", input->name, strerror(errno));
		input->ended = count == 0;
		*got += count > 0 ? (size_t)count : 0;
	}
	if (input->ended && regular_size(input->descriptor) < input->file_size)
		return vc_fail(
		        err, VC_ESYSTEM,
		        "%s: the file shrank while it was read; run again when it is complete",
		        input->name);
	return 0;
}

/* Append the raw bytes in UTF-8, but for a last character that is not yet whole. */
static int convert_raw(struct vc_input *input, struct vc_err *err)
{
	size_t room = 16 * sizeof input->raw; /* in TSCII a byte can be four characters */

	if (!VC_RESERVE(input->text, input->capacity, input->length + room))
		return vc_fail_memory(err);
	char *from = input->raw, *to = input->text + input->length;
	const bool invalid =
	        iconv(input->converter, &from, &input->raw_length, &to, &room) == (size_t)-1 &&
	        (errno != EINVAL || input->ended);

	if (input->ended)
		iconv(input->converter, NULL, NULL, &to, &room);
	memmove(input->raw, from, input->raw_length);
	for (; input->text + input->length < to; input->length++)
		input->converted_lines += input->text[input->length] == '\n';
	if (invalid)
		return vc_fail(err, VC_EDATA,
		               "%s:%zu: the text is not valid %.40s; check --encoding", input->name,
		               input->converted_lines + 1, input->encoding);
	return 0;
}

static int read_converted(struct vc_input *input, struct vc_err *err)
{
	size_t got;

	if (read_raw(input, input->raw + input->raw_length, sizeof input->raw - input->raw_length,
	             &got, err) < 0)
		return -1;
	input->raw_length += got;
	return convert_raw(input, err);
}

/* Lines end in CR alone if most of the first line ends outside quotes do. */
static enum vc_line_ends judge_line_ends(const char *text, size_t length)
{
	size_t feeds = 0, returns = 0;
	bool quoted = false;

	if (!memchr(text, '\r', length))
		return memchr(text, '\n', length) ? VC_ENDS_LF : VC_ENDS_UNKNOWN;
	for (size_t i = 0; i + 1 < length; i++) {
		quoted ^= text[i] == '"';
		if (quoted && feeds + returns)
			continue;
		feeds += text[i + 1] == '\n';
		returns += text[i] == '\r' && text[i + 1] != '\n' && text[i + 1] != '\r';
	}
	if (!feeds && !returns)
		return VC_ENDS_UNKNOWN;
	return returns > feeds ? VC_ENDS_CR : VC_ENDS_LF;
}

static void mend_line_ends(struct vc_input *input, size_t from)
{
	char *text = input->text;

	if (input->line_ends == VC_ENDS_UNKNOWN) {
		input->line_ends = judge_line_ends(text, input->length);
		from = 0;
	}
	if (input->line_ends != VC_ENDS_CR)
		return;
	for (size_t i = from; i < input->length; i++)
		if (text[i] == '\r' && (i + 1 == input->length || text[i + 1] != '\n'))
			text[i] = '\n';
}

int vc_input_fill(struct vc_input *input, size_t length, struct vc_err *err)
{
	const size_t from = input->length;

	while (input->length < length && !input->ended) {
		size_t got;

		if (input->converts) {
			if (read_converted(input, err) < 0)
				return -1;
			continue;
		}
		if (!VC_RESERVE(input->text, input->capacity, length))
			return vc_fail_memory(err);
		if (read_raw(input, input->text + input->length, length - input->length, &got,
		             err) < 0)
			return -1;
		input->length += got;
	}
	mend_line_ends(input, from);
	return 0;
}

static int open_bytes(struct vc_input *input, const struct vc_source *source, size_t index,
                      struct vc_err *err)
{
	*input = (struct vc_input){.name = "stdin",
	                           .descriptor = STDIN_FILENO,
	                           .first_line = 1,
	                           .may_map = source->owns_process};
	if (source->memory) {
		input->name = source->memory_name ? source->memory_name : "memory";
		input->in_memory = true;
		input->memory = (struct vc_span){source->memory, source->memory_size};
	} else if (source->file_count && strcmp(source->files[index], "-") != 0) {
		input->name = source->files[index];
		input->descriptor = open(input->name, O_RDONLY | O_CLOEXEC);
		if (input->descriptor < 0)
			return vc_fail(err, VC_ESYSTEM, "%s: %s", input->name, strerror(errno));
		input->owns_descriptor = true;
	}
	input->file_size = input->in_memory ? 0 : regular_size(input->descriptor);
	if (!source->encoding)
		return 0;
	input->encoding = source->encoding;
	input->converter = iconv_open("UTF-8", source->encoding);
	input->converts = (intptr_t)input->converter != -1;
	if (input->converts)
		return 0;
	if (errno != EINVAL)
		return vc_fail_memory(err);
	return vc_fail(err, VC_EUSAGE, "--encoding: \"%.40s\" is unknown; iconv -l lists the names",
	               source->encoding);
}

static int skip_lines(struct vc_input *input, size_t count, struct vc_err *err)
{
	while (input->first_line <= count && input->length) {
		size_t done = 0;

		for (; done < input->length && input->first_line <= count; done++)
			input->first_line += input->text[done] == '\n';
		vc_input_drop(input, done);
		if (vc_input_fill(input, VC_SAMPLE_SIZE, err) < 0)
			return -1;
	}
	if (count && !input->length)
		return vc_fail(err, VC_EDATA,
		               "%s: nothing follows the first %zu lines; lower --skip", input->name,
		               count);
	return 0;
}

int vc_input_open(struct vc_input *input, const struct vc_source *source, size_t index,
                  struct vc_err *err)
{
	if (open_bytes(input, source, index, err) < 0)
		return -1;
	if (vc_input_fill(input, VC_SAMPLE_SIZE, err) < 0)
		return -1;
	const struct vc_span head = {input->text, vc_min_size(input->length, VC_INPUT_PIECE)};
	const char *advice = foreign_advice(head);

	if (advice)
		return vc_fail(err, VC_EDATA, "%s: this %s", input->name, advice);
	const char *const nul = memchr(head.text, '\0', head.length);

	if (nul && nul - head.text > 1 && !begins(head, "\xff\xfe") && !begins(head, "\xfe\xff"))
		return vc_check_text(head, input->name, 1, err);
	if (nul)
		return vc_fail(
		        err, VC_EDATA,
		        "%s:1: NUL bytes, so this is not UTF-8 text; for Excel's Unicode Text "
		        "use --encoding UTF-16",
		        input->name);
	if (begins(head, "\xef\xbb\xbf"))
		vc_input_drop(input, 3);
	return skip_lines(input, source->skip, err);
}

int vc_check_text(struct vc_span text, const char *file, size_t line, struct vc_err *err)
{
	for (size_t step; text.length; text.text += step, text.length -= step) {
		uint32_t character = (unsigned char)*text.text;

		step = character < 0x80 ? 1 : vc_utf8_decode(&character, text);
		if (!step)
			return vc_fail(err, VC_EDATA,
			               "%s:%zu: the text is not UTF-8; name its encoding, as in "
			               "--encoding WINDOWS-1252",
			               file, line);
		if (!character)
			return vc_fail(err, VC_EDATA,
			               "%s:%zu: a NUL byte; the file is damaged or not text", file,
			               line);
		line += character == '\n';
	}
	return 0;
}

int vc_fail_long_line(struct vc_err *err, const char *file, size_t line)
{
	return vc_fail(err, VC_ELIMIT,
	               "%s:%zu: the row is longer than the limit of %d MiB; look for a quote that "
	               "is not closed",
	               file, line, VC_LINE_MAX >> 20);
}

int vc_input_extend(struct vc_input *input, size_t line, struct vc_err *err)
{
	if (input->length > VC_LINE_MAX)
		return vc_fail_long_line(err, input->name, line);
	return vc_input_fill(input,
	                     vc_min_size(2 * input->length + VC_INPUT_PIECE, VC_LINE_MAX + 1), err);
}

double vc_input_share(const struct vc_input *input)
{
	if (!input->file_size)
		return -1;
	const off_t offset = lseek(input->descriptor, 0, SEEK_CUR);

	return offset < (off_t)input->file_size ? (double)offset / (double)input->file_size : 1;
}

void vc_input_drop(struct vc_input *input, size_t length)
{
	input->length -= length;
	memmove(input->text, input->text + length, input->length);
}

/* A regular file that needs no conversion is read where the system already holds it. */
static void try_mapping(struct vc_input *input)
{
	const size_t size = input->file_size;

	if (!input->may_map || !size || input->converts || input->line_ends != VC_ENDS_LF)
		return;
	const off_t offset = lseek(input->descriptor, 0, SEEK_CUR);

	if (offset < (off_t)input->length || offset >= (off_t)size ||
	    regular_size(input->descriptor) != size)
		return;
	const size_t start = (size_t)offset - input->length;
	char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, input->descriptor, 0);

	if (mapping == MAP_FAILED)
		return;
	(void)lseek(input->descriptor, 0, SEEK_END);
	free(input->text);
	input->mapping = mapping;
	input->mapping_size = size;
	input->text = mapping + start;
	input->length = size - start;
	input->ended = true;
}

static void release_file(struct vc_input *input)
{
	if (input->owns_descriptor)
		close(input->descriptor);
	input->owns_descriptor = false;
}

int vc_input_finish(struct vc_input *input, struct vc_err *err)
{
	if (!input->ended)
		try_mapping(input);
#ifdef F_SETPIPE_SZ
	/* A wider pipe means fewer switches between its two ends. It is only a hint. */
	if (!input->ended && !input->in_memory)
		(void)fcntl(input->descriptor, F_SETPIPE_SZ, 1 << 20);
#endif
	while (!input->ended) {
		if (input->length > VC_LINE_MAX && input->length > vc_memory_limit() / 3)
			return vc_fail(err, VC_ELIMIT, "%s: the table does not fit in memory",
			               input->name);
		if (vc_input_fill(input, 2 * input->length + VC_INPUT_PIECE, err) < 0)
			return -1;
	}
	release_file(input);
	return 0;
}

void vc_input_close(struct vc_input *input)
{
	release_file(input);
	if (input->converts)
		iconv_close(input->converter);
	if (input->mapping)
		munmap(input->mapping, input->mapping_size);
	else
		free(input->text);
	*input = (struct vc_input){0};
}
