#include "base/number.h"
#include "convert/libsvm.h"
#include "parse/names.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How many classes the note on their numbers spells out. */
enum { MOST_NAMED = 8 };

static bool parse_index(size_t *index, struct vc_span text)
{
	return vc_parse_size(index, text) && *index <= INT32_MAX;
}

static bool named_index(size_t *index, const char *name)
{
	const size_t length = strlen(name);

	return length > 3 && !memcmp(name, "x[", 2) && name[length - 1] == ']' &&
	       parse_index(index, (struct vc_span){name + 2, length - 3});
}

/* Whether the dense columns are all named x[N] with rising N, which are then their indices. */
static bool number_by_name(size_t *indices, const struct vc_column *columns, size_t d)
{
	for (size_t j = 0, count = 0; j < d; j++) {
		if (columns[j].type == VC_SPARSE)
			continue;
		if (!named_index(&indices[count], columns[j].name) ||
		    (count && indices[count] <= indices[count - 1]))
			return false;
		count++;
	}
	return true;
}

bool vc_libsvm_number(size_t *indices, const struct vc_column *columns, size_t d,
                      const size_t *places)
{
	const bool named = number_by_name(indices, columns, d);
	size_t count = 0, key = 0;

	for (size_t j = 0; j < d; j++) {
		if (columns[j].type != VC_SPARSE && !named)
			indices[count] = places ? places[j] : count + 1;
		count += columns[j].type != VC_SPARSE;
	}
	const size_t last = count ? indices[count - 1] : 0;
	bool fixed = d - count <= 1 && !(count && !indices[0]);

	for (size_t j = 0; j < d; j++) {
		const size_t offset = places ? vc_max_size(places[j], last) : last;

		for (size_t k = 0; columns[j].type == VC_SPARSE && k < columns[j].levels->count;
		     k++, count++) {
			fixed = fixed && parse_index(&key, columns[j].levels->items[k]) &&
			        offset + key <= INT32_MAX &&
			        offset + key > (k ? indices[count - 1] : offset);
			indices[count] = offset + key;
		}
	}
	for (size_t i = 0; !fixed && i < count; i++)
		indices[i] = i + 1;
	return fixed;
}

/* What all spellings of a word share, as model-score matches them. */
static struct vc_span word_key(struct vc_buf *key, struct vc_span word)
{
	vc_buf_clear(key);
	vc_fold_case(key, word);
	struct vc_span text = {vc_buf_string(key), key->length};

	text.length -= text.length > 1 && text.text[text.length - 1] == '.';
	return text;
}

static double nine_digits(uint64_t hash)
{
	return (double)(100000000 + hash % 900000000);
}

static double key_label(struct vc_span key, enum vc_decimal decimal)
{
	double value;

	if (vc_is_word(key, "no") || vc_is_word(key, "false"))
		return 0;
	if (vc_is_word(key, "yes") || vc_is_word(key, "true"))
		return 1;
	return vc_read_number(&value, key, decimal) ? value : nine_digits(vc_digest(0, key));
}

struct word_keys {
	struct vc_buf one, other;
	struct vc_dict seen, shared; /* those of the training classes, and of several of them */
};

static bool find_shared_keys(struct word_keys *keys, const struct vc_dict *training)
{
	for (size_t c = 0; training && c < training->count; c++) {
		const struct vc_span key = word_key(&keys->one, training->items[c]);
		const bool seen = vc_dict_find(&keys->seen, key) != VC_NONE;

		if (vc_dict_add(seen ? &keys->shared : &keys->seen, key) == VC_NONE)
			return false;
	}
	return true;
}

/* Two spellings of a word may share a number if the training table is known to lack one. */
static int check_labels(const double *labels, const struct vc_dict *classes, struct word_keys *keys,
                        bool has_training, enum vc_decimal decimal, struct vc_err *err)
{
	const struct vc_span *names = classes->items;

	for (size_t c = 0, words = 0; c < classes->count; c++) {
		double value;

		if (vc_read_number(&value, names[c], decimal))
			continue;
		if (++words > VC_CLASSES_MAX)
			return vc_fail(err, VC_ELIMIT, "more classes than the limit of %d",
			               VC_CLASSES_MAX);
		for (size_t other = 0; other < classes->count; other++) {
			if (other == c || labels[other] != labels[c])
				continue;
			const bool alike = !vc_span_compare(word_key(&keys->one, names[c]),
			                                    word_key(&keys->other, names[other]));

			if (!alike || !has_training)
				return vc_fail(err, VC_EDATA,
				               "the classes \"%.*s\" and \"%.*s\" get the same "
				               "number in LIBSVM's format; %s",
				               VC_QUOTE(names[c]), VC_QUOTE(names[other]),
				               alike ? "write them alike, or keep them apart with "
				                       "--like and the training table"
				                     : "rename one");
		}
	}
	return 0;
}

int vc_libsvm_labels(double *labels, const struct vc_dict *classes, const struct vc_dict *training,
                     enum vc_decimal decimal, struct vc_err *err)
{
	struct word_keys keys = {0};
	const bool found = find_shared_keys(&keys, training);

	for (size_t c = 0; c < classes->count; c++) {
		if (vc_read_number(&labels[c], classes->items[c], decimal))
			continue;
		const struct vc_span key = word_key(&keys.one, classes->items[c]);

		labels[c] = vc_dict_find(&keys.shared, key) == VC_NONE
		                    ? key_label(key, decimal)
		                    : nine_digits(vc_digest(1, classes->items[c]));
	}
	int status = check_labels(labels, classes, &keys, training != NULL, decimal, err);

	if (!found || keys.one.failed || keys.other.failed)
		status = vc_fail_memory(err);
	vc_buf_free(&keys.one);
	vc_buf_free(&keys.other);
	vc_dict_free(&keys.seen);
	vc_dict_free(&keys.shared);
	return status;
}

static int check_inputs(const struct vc_data *data, struct vc_err *err)
{
	const struct vc_passed_column *passed = data->all ? data->all->passed : data->passed;

	for (size_t role = 0; role < VC_ROW_ROLES; role++)
		if (passed[role].name && role != VC_DOUBT)
			return vc_fail(err, VC_EDATA,
			               "%s: column '%.60s': LIBSVM's format cannot mark held rows, "
			               "groups, weights or times; cut the column out",
			               data->file_names[0], passed[role].name);
	// ROLES
	for (const struct vc_column *column = data->x; column < data->x + data->d; column++) {
		if (column->type == VC_TEXT)
			return vc_fail(err, VC_EDATA,
			               "%s: column '%.120s': LIBSVM's format holds no text; pipe "
			               "the table through feature-code",
			               data->file_names[0], column->name);
		for (size_t row = 0; column->missing && row < data->n; row++)
			if (isnan(column->values[row]))
				return vc_fail_at(err, vc_data_place(data, row, column->name),
				                  "LIBSVM's format holds no missing cell; pipe the "
				                  "table through feature-code");
	}
	return 0;
}

static int tell_labels(const struct vc_libsvm_export *export, const struct vc_run *run,
                       struct vc_err *err)
{
	const struct vc_dict *classes = export->data.target.classes;
	struct vc_buf list = {0};

	for (size_t c = 0; c < classes->count && c < MOST_NAMED; c++)
		vc_buf_printf(&list, "%s%.15g is \"%.40s\"", c ? ", " : "", export->labels[c],
		              classes->items[c].text);
	const int status = vc_buf_check(&list, err);

	if (status == 0)
		vc_tell(run, VC_NOTE, "the %zu classes are numbered, alike in every file: %s%s",
		        classes->count, vc_buf_string(&list),
		        classes->count > MOST_NAMED ? ", and so on" : "");
	vc_buf_free(&list);
	return status;
}

static int number_labels(struct vc_libsvm_export *export, const struct vc_source *source,
                         const struct vc_dict *training, const struct vc_run *run,
                         struct vc_err *err)
{
	struct vc_data *data = &export->data;
	const struct vc_dict *classes = data->target.classes;
	struct vc_tally tally = {0};

	if (!VC_TAKE(&data->arena, export->labels, classes->count))
		return vc_fail_memory(err);
	for (size_t c = 0; c < classes->count; c++)
		vc_tally_add(&tally, classes->items[c], 1, &source->na);
	const struct vc_column_format form = vc_tally_format(
	        &tally, (enum vc_decimal)source->decimal, VC_DATES_AUTO, VC_DECIMAL_AUTO, '\t');
	const bool numeric = tally.numbers && !tally.words && !tally.dates;

	for (size_t row = 0; row < data->n; row++) {
		const uint32_t code = data->labels[row];
		const struct vc_place place = vc_data_place(data, row, data->target.name);

		if (code == VC_MISSING || (numeric && vc_is_placeholder(classes->items[code])))
			return vc_fail_missing_label(data, row, 1, err);
		if (numeric &&
		    !vc_read_number(&export->labels[code], classes->items[code], form.decimal))
			return vc_column_format_refuse(err, place, &form, classes->items[code],
			                               "fix it");
	}
	if (numeric)
		return 0;
	if (vc_libsvm_labels(export->labels, classes, training, form.decimal, err) < 0)
		return -1;
	return tell_labels(export, run, err);
}

/* 1 if the numbers are the same whatever rows the file holds, else 0. */
static int number_features(size_t **indices, struct vc_data *data, struct vc_err *err)
{
	size_t *places, dense = 0;

	if (!VC_TAKE(&data->arena, places, data->d) ||
	    !VC_TAKE(&data->arena, *indices, vc_feature_count(data->x, data->d)))
		return vc_fail_memory(err);
	for (size_t i = 0, j = 0; i < data->all_count; i++) {
		dense += !vc_is_sparse_name(vc_span_of(data->all_names[i]));
		if (j < data->d && !strcmp(data->x[j].name, data->all_names[i]))
			places[j++] = dense;
	}
	for (size_t j = 0; j < data->d; j++)
		if (data->x[j].type == VC_SPARSE)
			places[j] = dense;
	return vc_libsvm_number(*indices, data->x, data->d, places);
}

/* Where the features of each column begin, in the order of vc_rows_gather. */
static void find_firsts(size_t *firsts, const struct vc_data *data)
{
	size_t count = 0;

	for (size_t j = 0; j < data->d; j++)
		if (data->x[j].type != VC_SPARSE)
			firsts[j] = count++;
	for (size_t j = 0; j < data->d; j++) {
		if (data->x[j].type == VC_SPARSE) {
			firsts[j] = count;
			count += data->x[j].levels->count;
		}
	}
}

/* Give each feature the index that it has in `like`. Those that `like` lacks are left out, as a
 * model fitted on it would leave them. */
static int match_features(struct vc_libsvm_export *export, struct vc_data *like,
                          struct vc_dict *names, struct vc_err *err)
{
	const struct vc_data *data = &export->data;
	size_t *wanted, *firsts, *like_firsts, index;

	if (number_features(&wanted, like, err) < 0)
		return -1;
	for (size_t j = 0; j < data->d; j++)
		if (vc_dict_add(names, vc_span_of(data->x[j].name)) == VC_NONE)
			return vc_fail_memory(err);
	if (!VC_TAKE(&like->arena, firsts, data->d) || !VC_TAKE(&like->arena, like_firsts, like->d))
		return vc_fail_memory(err);
	find_firsts(firsts, data);
	find_firsts(like_firsts, like);
	memset(export->indices, 0, vc_feature_count(data->x, data->d) * sizeof *export->indices);
	for (size_t j = 0; j < like->d; j++) {
		const struct vc_column *model = &like->x[j];
		const uint32_t own = vc_dict_find(names, vc_span_of(model->name));

		if (own == VC_NONE && named_index(&index, model->name))
			continue;
		if (own == VC_NONE ||
		    (data->x[own].type == VC_SPARSE) != (model->type == VC_SPARSE))
			return vc_fail(err, VC_EDATA, "%s: column '%.120s' of %s is absent",
			               data->file_names[0], model->name, like->file_names[0]);
		if (model->type != VC_SPARSE)
			export->indices[firsts[own]] = wanted[like_firsts[j]];
		for (size_t k = 0; model->type == VC_SPARSE && k < data->x[own].levels->count;
		     k++) {
			const uint32_t key =
			        vc_dict_find(model->levels, data->x[own].levels->items[k]);

			export->indices[firsts[own] + k] =
			        key == VC_NONE ? 0 : wanted[like_firsts[j] + key];
		}
	}
	return 0;
}

static int number_like(struct vc_libsvm_export *export, struct vc_source source, const char *file,
                       const struct vc_run *run, struct vc_err *err)
{
	struct vc_data like = {0};
	struct vc_dict names = {0};

	source.files = &file;
	source.file_count = 1;
	source.memory = NULL;
	int status = vc_data_read(&like, &source, VC_AS_WRITTEN, run, err);

	if (status == 0)
		status = match_features(export, &like, &names, err);
	if (status == 0)
		status = number_labels(export, &source, like.target.classes, run, err);
	vc_dict_free(&names);
	vc_data_free(&like);
	return status;
}

int vc_libsvm_prepare(struct vc_libsvm_export *export, const struct vc_source *source,
                      const char *like, const struct vc_run *run, struct vc_err *err)
{
	struct vc_data *data = &export->data;

	if (vc_data_read(data, source, VC_AS_WRITTEN, run, err) < 0)
		return -1;
	if (check_inputs(data, err) < 0)
		return -1;
	const int fixed = number_features(&export->indices, data, err);

	if (fixed < 0)
		return -1;
	if (!fixed && !like)
		return vc_fail(err, VC_EDATA,
		               "%s: LIBSVM's indices are whole numbers from 1, and these features "
		               "have none that another file would share; give --like and the "
		               "training table, for that table too",
		               data->file_names[0]);
	if (!VC_TAKE(&data->arena, export->pairs, vc_feature_count(data->x, data->d)))
		return vc_fail_memory(err);
	return like ? number_like(export, *source, like, run, err)
	            : number_labels(export, source, NULL, run, err);
}

/* LIBSVM refuses a subnormal number. */
static double normal_or_zero(double value)
{
	return fabs(value) < DBL_MIN ? 0 : value;
}

static size_t gather_pairs(const struct vc_libsvm_export *export, size_t row)
{
	const struct vc_data *data = &export->data;
	const size_t *indices = export->indices;
	size_t count = 0;

	for (size_t j = 0; j < data->d; j++)
		if (data->x[j].type != VC_SPARSE)
			export->pairs[count++] =
			        (struct vc_libsvm_pair){*indices++, data->x[j].values[row]};
	for (const struct vc_column *column = data->x; column < data->x + data->d; column++) {
		if (column->type != VC_SPARSE)
			continue;
		for (size_t p = column->starts[row]; p < column->starts[row + 1]; p++)
			export->pairs[count++] = (struct vc_libsvm_pair){indices[column->codes[p]],
			                                                 column->values[p]};
		indices += column->levels->count;
	}
	return count;
}

static int compare_pairs(const void *a, const void *b)
{
	const struct vc_libsvm_pair *x = a, *y = b;

	return (x->index > y->index) - (x->index < y->index);
}

void vc_libsvm_write_row(struct vc_buf *out, const struct vc_libsvm_export *export, size_t row)
{
	const size_t count = gather_pairs(export, row);
	struct vc_libsvm_pair *pairs = export->pairs;

	for (size_t p = 1; p < count; p++)
		if (pairs[p].index < pairs[p - 1].index)
			qsort(pairs, count, sizeof *pairs, compare_pairs);
	vc_buf_number(out, normal_or_zero(export->labels[export->data.labels[row]]));
	for (size_t p = 0; p < count; p++) {
		if (!pairs[p].index || normal_or_zero(pairs[p].value) == 0)
			continue;
		vc_buf_char(out, ' ');
		vc_buf_size(out, pairs[p].index);
		vc_buf_char(out, ':');
		vc_buf_number(out, pairs[p].value);
	}
	vc_buf_char(out, '\n');
}
