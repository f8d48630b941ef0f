#include "csv/header.h"
#include "base/dict.h"
#include "base/number.h"
#include "parse/column_format.h"
#include <stdlib.h>

enum {
	BODY_ROWS = 40,  /* that are looked at to tell which fields hold values */
	TITLE_ROWS = 20, /* as wide as the table, that may stand above its header */
	MANY_ROWS = 20   /* enough for the levels of a column to recur */
};

struct header_search {
	const struct vc_sample *sample;
	const struct vc_names *na;
	bool *copies;  /* for each row: it repeats the one that is being judged */
	bool *ordered; /* for each field: most of its cells are numbers or dates */
};

/* What one row has in the fields that are ordered. */
struct row_kinds {
	size_t values, words;
};

static enum vc_kind kind_of(const struct header_search *search, size_t row, size_t field)
{
	struct vc_tally ignored = {0};

	return vc_tally_add(&ignored, vc_sample_cell(search->sample, row, field), 1, search->na);
}

static bool fits(const struct vc_sample *sample, size_t row)
{
	return sample->rows[row].used <= sample->width && sample->rows[row].count >= sample->width;
}

/* Judged from the last rows, which are the farthest from any title. */
static void find_ordered(struct header_search *search)
{
	const struct vc_sample *sample = search->sample;
	const size_t first = sample->n > BODY_ROWS ? sample->n - BODY_ROWS : 0;

	for (size_t field = 0; field < sample->width; field++) {
		size_t values = 0, words = 0;

		for (size_t row = first; row < sample->n; row++) {
			if (!fits(sample, row) || sample->rows[row].remark)
				continue;
			const enum vc_kind kind = kind_of(search, row, field);

			values += kind == VC_IS_NUMBER || kind == VC_IS_DATE;
			words += kind == VC_IS_WORD && values;
		}
		search->ordered[field] = values > words;
	}
}

static struct row_kinds look_at(const struct header_search *search, size_t row)
{
	struct row_kinds looks = {0};

	for (size_t field = 0; field < search->sample->width; field++) {
		const enum vc_kind kind =
		        search->ordered[field] ? kind_of(search, row, field) : VC_IS_BLANK;

		looks.values += kind == VC_IS_NUMBER || kind == VC_IS_DATE;
		looks.words += kind == VC_IS_WORD;
	}
	return looks;
}

static bool same_cell(const struct vc_sample *sample, size_t a, size_t b, size_t field)
{
	return !vc_span_compare(vc_sample_cell(sample, a, field), vc_sample_cell(sample, b, field));
}

static bool same_row(const struct vc_sample *sample, size_t a, size_t b)
{
	for (size_t field = 0; field < sample->rows[a].count; field++)
		if (!same_cell(sample, a, b, field))
			return false;
	return true;
}

/* Whether the cell occurs again below, other than in the rows that `copies` marks, if any. */
static bool recurs(const struct vc_sample *sample, const bool *copies, size_t row, size_t field)
{
	for (size_t other = row + 1; other < sample->n; other++)
		if (field < sample->rows[other].count && !(copies && copies[other]) &&
		    same_cell(sample, row, other, field))
			return true;
	return false;
}

static bool is_quoted_header(const struct vc_sample *sample, size_t row)
{
	return sample->rows[row].quoted >= sample->rows[row].count &&
	       (row + 1 == sample->n ||
	        sample->rows[row + 1].quoted < sample->rows[row + 1].filled);
}

/* Whether the words of `row` are new to their columns, and in some column that is remarkable. */
static bool has_new_words(bool *remarkable, const struct header_search *search, const bool *copies,
                          size_t row)
{
	const struct vc_sample *sample = search->sample;

	for (size_t field = 0; field < sample->width; field++) {
		if (kind_of(search, row, field) != VC_IS_WORD)
			continue;
		if (recurs(sample, copies, row, field))
			return false;
		*remarkable |=
		        sample->n - row > MANY_ROWS && recurs(sample, copies, row + 1, field);
	}
	return true;
}

/* Names such as 0, 1, 2 or 1990, 2000, 2010: rising numbers, with some further sign of a header. */
static bool has_numbers_for_names(const struct header_search *search, const bool *copies,
                                  size_t row)
{
	const struct vc_sample *sample = search->sample;
	size_t count = 0, whole;
	bool counted = true, years = true, unlike = false, remarkable = false;
	double previous = 0, name;

	for (size_t field = 0; field < sample->width; field++) {
		if (!vc_parse_finite(&name, vc_sample_cell(sample, row, field)))
			continue;
		if (count && name <= previous)
			return false;
		counted &= vc_parse_size(&whole, vc_sample_cell(sample, row, field)) &&
		           (count ? name == previous + 1 : name <= 1);
		years &= name >= 1900 && name <= 2100;
		if (row + 1 < sample->n && kind_of(search, row + 1, field) != VC_IS_BLANK) {
			const bool is_whole =
			        vc_parse_size(&whole, vc_sample_cell(sample, row + 1, field));

			unlike |= !is_whole;
			years &= !is_whole || whole < 1900 || whole > 2100;
		}
		previous = name;
		count++;
	}
	if (count < 2 || row + 1 == sample->n || !has_new_words(&remarkable, search, copies, row))
		return false;
	return remarkable || years ||
	       (counted && unlike && (count >= 3 || !vc_sample_cell(sample, row, 0).length));
}

/* The same for rows that have the same cells in any order. */
static uint64_t hash_cells(const struct vc_sample *sample, size_t row)
{
	uint64_t sum = 0;

	for (size_t field = 0; field < sample->rows[row].used; field++)
		sum += vc_hash(vc_sample_cell(sample, row, field));
	return sum;
}

/* Decide whether heading->row holds names. */
static void judge(struct vc_heading *heading, const struct header_search *search)
{
	const struct vc_sample *sample = search->sample;
	const size_t row = heading->row, count = sample->rows[row].count;
	const struct row_kinds looks = look_at(search, row);
	size_t recurring = 0, numbers = 0;
	bool *const copies = search->copies;
	const uint64_t hash = hash_cells(sample, row);

	for (size_t other = row + 1; other < sample->n; other++)
		copies[other] = hash_cells(sample, other) == hash;
	for (size_t field = 0; field < count; field++) {
		const enum vc_kind kind = kind_of(search, row, field);

		recurring += kind == VC_IS_WORD && recurs(sample, copies, row, field);
		/* A mark such as ? stands for a value in a field of values. */
		numbers += kind == VC_IS_BLANK ? field < sample->width && search->ordered[field] &&
		                                         vc_sample_cell(sample, row, field).length
		                               : kind != VC_IS_WORD;
	}
	heading->recurs = recurring > 0 && !looks.words;
	heading->unsure = false;
	if (is_quoted_header(sample, row)) {
		heading->named = true;
	} else if (looks.words) {
		/* One stray word among values does not make names of them. */
		heading->named = !looks.values || !recurring;
		heading->unsure = heading->named && looks.values >= looks.words;
	} else if (looks.values) {
		heading->named = heading->unsure = has_numbers_for_names(search, copies, row);
	} else {
		heading->named = 2 * (recurring + numbers) + (sample->n > MANY_ROWS) <=
		                 sample->rows[row].filled;
	}
}

/* Whether a table could start at `row`. A title that a spreadsheet has padded fills few cells. */
static bool could_start(const struct header_search *search, size_t row)
{
	const struct vc_sample *sample = search->sample;
	const struct vc_sample_row *at = &sample->rows[row];

	if (at->remark || !fits(sample, row))
		return false;
	if (at->filled > 1 || sample->width == 1 || look_at(search, row).values)
		return true;
	return sample->width == 2 && at->used == 2;
}

/* Titles can be as wide as the table. The real header is then a row of words that is fuller than
 * they are, or set off from them by an empty line. */
static size_t pass_titles(const struct header_search *search, size_t start)
{
	const struct vc_sample *sample = search->sample;
	const size_t limit = vc_min_size(sample->n, start + TITLE_ROWS);
	bool values_above = look_at(search, start).values > 0;

	for (size_t row = start + 1; row + 1 < limit; row++) {
		const struct vc_sample_row *here = &sample->rows[row];
		const size_t filled =
		        sample->rows[start].filled + !vc_sample_cell(sample, start, 0).length;

		if (!could_start(search, row))
			continue;
		const struct row_kinds looks = look_at(search, row);
		const bool set_off = here->line > here[-1].next_line,
		           fuller = here->filled > filled;
		const bool wordy = looks.words && !values_above && !same_row(sample, start, row);

		bool ignored = false;

		if (!looks.values &&
		    ((fuller && set_off) ||
		     (wordy && (fuller || (set_off && here->filled == filled)))) &&
		    has_new_words(&ignored, search, NULL, row))
			start = row;
		else if (here->filled == sample->width)
			break;
		values_above |= looks.values > 0;
	}
	return start;
}

static size_t find_start(const struct header_search *search)
{
	const struct vc_sample *sample = search->sample;
	size_t start = 0;

	for (size_t row = 0; row < sample->n; row++)
		if (could_start(search, row))
			return pass_titles(search, row);
	while (start + 1 < sample->n && sample->rows[start].remark)
		start++;
	return start;
}

int vc_could_be_index(bool *index, const struct vc_sample *sample, size_t row, struct vc_err *err)
{
	struct vc_dict seen = {0};
	size_t whole = 0, other_numbers = 0, value;
	double number;

	for (size_t i = row; i < sample->n; i++) {
		const struct vc_span cell = vc_sample_cell(sample, i, 0);

		if (vc_dict_add(&seen, cell) == VC_NONE) {
			vc_dict_free(&seen);
			return vc_fail_memory(err);
		}
		if (vc_parse_size(&value, cell))
			whole++;
		else
			other_numbers += vc_parse_finite(&number, cell);
	}
	/* Tables that were joined repeat their index, and R then writes 1.1 and 1.2. */
	const size_t count = sample->n - row;
	const bool counts_up = count >= 3 && vc_span_is(vc_sample_cell(sample, row, 0), "0") &&
	                       vc_span_is(vc_sample_cell(sample, row + 1, 0), "1") &&
	                       vc_span_is(vc_sample_cell(sample, row + 2, 0), "2");

	*index = counts_up || (2 * other_numbers <= whole && 10 * seen.count >= 9 * count);
	vc_dict_free(&seen);
	return 0;
}

/* Data follows a line that does not fit it. That line may be a header after all: behind a comment
 * mark, without a name for the index, or over ragged rows, which must not pass for a title. */
static int look_above(struct vc_heading *heading, const struct header_search *search,
                      struct vc_err *err)
{
	const struct vc_sample *sample = search->sample;
	size_t row = heading->row - 1;
	const struct vc_sample_row *above = &sample->rows[row];
	const bool adjacent = above->next_line == above[1].line;

	if (above->remark) {
		const size_t mark = sample->separator == ' ';
		const struct row_kinds looks = look_at(search, row);

		if (adjacent && above->count == sample->width + mark &&
		    above->filled == above->count && !looks.values)
			*heading = (struct vc_heading){.row = row, .named = true};
		return 0;
	}
	if (above->count + 1 == sample->width &&
	    (sample->n - heading->row >= 2 || vc_sample_is_r_row(sample)) && above->count > 1 &&
	    sample->agreeing == sample->n - heading->row) {
		if (vc_could_be_index(&heading->shifted, sample, heading->row, err) < 0)
			return -1;
		if (heading->shifted && !look_at(search, row).values) {
			*heading = (struct vc_heading){.row = row, .named = true, .shifted = true};
			return 0;
		}
		heading->shifted = false;
	}
	if (above->filled < 2 || (sample->separator == ' ' && !adjacent))
		return 0;
	while (row > 0 && sample->rows[row - 1].filled > 1 && !sample->rows[row - 1].remark &&
	       sample->rows[row - 1].next_line == sample->rows[row].line)
		row--;
	*heading = (struct vc_heading){.row = row, .named = !look_at(search, row).values};
	return 0;
}

/* What stands in the ordered fields of `row`, unless that is several different words. */
static struct vc_span only_word(const struct header_search *search, size_t row)
{
	struct vc_span word = {"", 0};

	for (size_t field = 0; field < search->sample->width; field++) {
		const struct vc_span cell = vc_sample_cell(search->sample, row, field);

		if (!search->ordered[field] || kind_of(search, row, field) != VC_IS_WORD)
			continue;
		if (word.length && vc_span_compare(word, cell))
			return (struct vc_span){"", 0};
		word = cell;
	}
	return word;
}

/* Such as cm, % or [years]. */
static bool is_unit_symbol(struct vc_span word)
{
	return *word.text == '(' || *word.text == '[' || (word.length <= 2 && *word.text != '-');
}

/* Whether `row`, right under the header, holds units or further names: new words, and no value,
 * where the rows below have values. One word beside a cell of text could be a stray in a row. */
static bool extends_header(const struct header_search *search, size_t top, size_t row,
                           bool every_row)
{
	const struct vc_sample *sample = search->sample;
	bool remarkable = false;

	if (row + 1 >= sample->n || !fits(sample, row) || same_row(sample, top, row))
		return false;
	const struct row_kinds looks = look_at(search, row);
	const size_t filled = sample->rows[row].filled;
	bool *const copies = search->copies;

	for (size_t other = row + 1; other < sample->n; other++)
		copies[other] = same_row(sample, row, other) || same_row(sample, top, other);
	if (looks.values || !looks.words || !has_new_words(&remarkable, search, copies, row))
		return false;
	const struct vc_span word = only_word(search, row);

	/* The word may mean missing to the model that is applied. */
	if (every_row && word.length && !remarkable && !is_unit_symbol(word))
		return false;
	return looks.words == filled || remarkable ||
	       (!word.length && (!every_row || filled > sample->rows[top].filled));
}

/* The names are those of the fullest row, or of the first such. */
static void extend_header(struct vc_heading *heading, const struct header_search *search,
                          bool every_row)
{
	const struct vc_sample_row *rows = search->sample->rows;

	while (heading->last + 1 - heading->first < VC_HEADER_LINES &&
	       extends_header(search, heading->first, heading->last + 1, every_row))
		if (rows[++heading->last].filled > rows[heading->row].filled)
			heading->row = heading->last;
}

/* Text under a comment, with no sign of being names, may be the first row under a name like #
 * items.
 */
static bool may_follow_names(const struct header_search *search, size_t row, bool header)
{
	const struct vc_sample *sample = search->sample;
	bool ignored = false;

	return sample->rows[row - 1].remark && !look_at(search, row).words &&
	       !is_quoted_header(sample, row) &&
	       (header || !has_new_words(&ignored, search, NULL, row));
}

static int search_heading(struct vc_heading *heading, struct header_search *search,
                          const struct vc_source *source, struct vc_err *err)
{
	const struct vc_sample *sample = search->sample;

	find_ordered(search);
	*heading = (struct vc_heading){.row = find_start(search)};
	if (source->no_header)
		return 0;
	judge(heading, search);
	const bool numbered = vc_span_is(vc_sample_cell(sample, heading->row, 0), "1");

	if (heading->row > 0 &&
	    (!heading->named || heading->unsure || numbered || vc_sample_is_r_row(sample) ||
	     may_follow_names(search, heading->row, source->header)) &&
	    look_above(heading, search, err) < 0)
		return -1;
	if (source->header) {
		heading->recurs |= !heading->named;
		heading->named = true;
		heading->unsure = false;
	}
	heading->first = heading->last = heading->row;
	if (heading->named && !heading->shifted && !sample->rows[heading->row].remark)
		extend_header(heading, search, source->every_row);
	return 0;
}

int vc_find_heading(struct vc_heading *heading, const struct vc_sample *sample,
                    const struct vc_source *source, struct vc_err *err)
{
	struct header_search search = {.sample = sample, .na = &source->na};

	if (source->header && source->no_header)
		return vc_fail(err, VC_EUSAGE, "--header and --no-header contradict each other");
	if (sample->held) {
		*heading = (struct vc_heading){.named = true};
		return 0;
	}
	const int status = VC_NEW(search.ordered, sample->width) && VC_NEW(search.copies, sample->n)
	                           ? search_heading(heading, &search, source, err)
	                           : vc_fail_memory(err);

	free(search.copies);
	free(search.ordered);
	return status;
}
