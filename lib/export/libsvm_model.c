/* A linear or kernel model as a model file of LIBSVM. */
#include "convert/libsvm.h"
#include "describe/show.h"
#include "describe/words.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CLASSES = 300 }; /* the file grows as the cube of their number */

/* LIBSVM files each vector under one class, with a coefficient against each other class. Its
 * function for the classes i < j is above 0 for i. A linear machine's one vector is its w. */
struct libsvm_entry {
	uint32_t class, vector;
	uint32_t other; /* VC_NONE for every other class */
	double coef;    /* in the function that is above 0 for `class` */
};

struct libsvm_model {
	const struct vc_model *model;
	bool weights;      /* the model has them, and no vectors */
	enum vc_rule rule; /* softmax decides as a vote of one machine does, or by the largest */
	double threshold;  /* of a cut */
	size_t classes, features;
	size_t *indices;
	struct libsvm_entry *entries;
	size_t count;
	uint32_t *machine_of; /* by pair of classes, or under VC_LARGEST by class */
	double *row;
};

static int compare_entries(const void *a, const void *b)
{
	const struct libsvm_entry *x = a, *y = b;

	if (x->class != y->class)
		return x->class < y->class ? -1 : 1;
	return (x->vector > y->vector) - (x->vector < y->vector);
}

static uint32_t negative_of(const struct libsvm_model *file, const struct vc_machine *machine)
{
	return file->classes == 2 ? !machine->positive : machine->negative;
}

/* LIBSVM refuses a number below the normal range. */
static void write_number(struct vc_buf *out, double value)
{
	vc_buf_number(out, fabs(value) < DBL_MIN ? 0 : value);
}

static void add_entry(struct libsvm_model *file, const struct vc_machine *machine, uint32_t vector,
                      double coef)
{
	const enum vc_rule rule = file->rule;
	struct libsvm_entry entry = {machine->positive, vector, negative_of(file, machine), coef};

	if (rule == VC_VALUE)
		entry = (struct libsvm_entry){0, vector, 1, coef};
	else if (rule == VC_LARGEST)
		entry.other = VC_NONE;
	else if (coef < 0)
		entry = (struct libsvm_entry){entry.other, vector, machine->positive, -coef};
	file->entries[file->count++] = entry;
}

static int list_entries(struct libsvm_model *file, struct vc_arena *arena, struct vc_err *err)
{
	const struct vc_model *model = file->model;
	const size_t classes = file->classes;
	size_t room = model->machine_count;

	for (size_t m = 0; m < model->machine_count; m++)
		room += model->machines[m].term_count;
	if (!VC_TAKE(arena, file->entries, room) || !VC_TAKE(arena, file->row, classes) ||
	    !VC_TAKE(arena, file->machine_of, classes * classes) ||
	    !VC_TAKE(arena, file->indices, file->features))
		return vc_fail_memory(err);
	for (uint32_t m = 0; m < model->machine_count; m++) {
		const struct vc_machine *machine = &model->machines[m];

		if (file->rule == VC_LARGEST) {
			file->machine_of[machine->positive] = m;
		} else if (file->rule == VC_VOTE) {
			file->machine_of[machine->positive * classes + negative_of(file, machine)] =
			        m;
			file->machine_of[negative_of(file, machine) * classes + machine->positive] =
			        m;
		}
		if (file->weights)
			add_entry(file, machine, m, 1);
		for (size_t t = 0; !file->weights && t < machine->term_count; t++)
			add_entry(file, machine, machine->terms[t].vector, machine->terms[t].coef);
	}
	qsort(file->entries, file->count, sizeof *file->entries, compare_entries);
	return 0;
}

static bool starts_vector(const struct libsvm_model *file, size_t e)
{
	return !e || compare_entries(&file->entries[e - 1], &file->entries[e]);
}

static double step_down(double value)
{
	return fabs(value) < DBL_MIN ? -DBL_MIN : nextafter(value, -INFINITY);
}

/* LIBSVM gives a value of exactly 0 to the later class. Where the earlier one is to have it, rho
 * is lowered by the least step, which turns LIBSVM's `>` into `>=`. */
static double rho(const struct libsvm_model *file, size_t i, size_t j)
{
	const struct vc_machine *machines = file->model->machines;
	const uint32_t *of = file->machine_of;

	if (file->rule == VC_VALUE)
		return -machines->bias;
	if (file->rule == VC_LARGEST)
		return step_down(machines[of[j]].bias - machines[of[i]].bias);
	const struct vc_machine *machine = &machines[of[i * file->classes + j]];

	return machine->positive == i ? file->threshold - machine->bias
	                              : step_down(machine->bias - file->threshold);
}

static double prob_a(const struct libsvm_model *file, size_t i, size_t j)
{
	return -file->model->machines[file->machine_of[i * file->classes + j]].slope;
}

static double prob_b(const struct libsvm_model *file, size_t i, size_t j)
{
	const struct vc_machine *machine =
	        &file->model->machines[file->machine_of[i * file->classes + j]];

	return machine->positive == i ? -machine->shift : machine->shift;
}

static void write_pairs(struct vc_buf *out, const struct libsvm_model *file, const char *key,
                        double (*value)(const struct libsvm_model *, size_t, size_t))
{
	vc_buf_text(out, key);
	for (size_t i = 0; i < file->classes; i++) {
		for (size_t j = i + 1; j < file->classes; j++) {
			vc_buf_char(out, ' ');
			vc_buf_number(out, value(file, i, j) + 0.0);
		}
	}
	vc_buf_char(out, '\n');
}

static void write_setting(struct vc_buf *out, const char *key, double value)
{
	vc_buf_printf(out, "%s ", key);
	vc_buf_number(out, value);
	vc_buf_char(out, '\n');
}

/* The numbers that data-convert gives the classes. */
static int write_labels(struct vc_buf *out, const struct vc_dict *classes, struct vc_err *err)
{

	double labels[MOST_CLASSES];

	if (vc_libsvm_labels(labels, classes, classes, VC_DECIMAL_AUTO, err) < 0)
		return -1;
	vc_buf_text(out, "label");
	for (size_t c = 0; c < classes->count; c++) {
		if (labels[c] != floor(labels[c]) || fabs(labels[c]) > INT32_MAX)
			return vc_fail(err, VC_EDATA,
			               "LIBSVM's classes are whole numbers of 32 bits, and "
			               "\"%.40s\" is none; rename the classes and fit again",
			               classes->items[c].text);
		vc_buf_printf(out, " %ld", (long)labels[c]);
	}
	vc_buf_char(out, '\n');
	return 0;
}

static int write_header(struct vc_showing *show, const struct libsvm_model *file,
                        struct vc_err *err)
{
	static const char *const kernels[] = {"linear", "polynomial", "rbf", "sigmoid"};
	const struct vc_model *model = show->model;
	const enum vc_kernel_kind kind = file->weights ? VC_KERNEL_LINEAR : model->kernel.kind;
	size_t counts[MOST_CLASSES] = {0}, total = 0;
	struct vc_buf *out = &show->text;

	for (size_t e = 0; e < file->count; e++) {
		counts[file->entries[e].class] += starts_vector(file, e);
		total += starts_vector(file, e);
	}
	vc_buf_printf(out, "svm_type %s\nkernel_type %s\n",
	              file->rule == VC_VALUE ? "epsilon_svr" : "c_svc", kernels[kind]);
	if (kind == VC_KERNEL_POLY)
		write_setting(out, "degree", model->kernel.degree);
	if (kind != VC_KERNEL_LINEAR)
		write_setting(out, "gamma", model->kernel.gamma);
	if (kind == VC_KERNEL_POLY || kind == VC_KERNEL_SIGMOID)
		write_setting(out, "coef0", model->kernel.coef0);
	vc_buf_printf(out, "nr_class %zu\ntotal_sv %zu\n", file->classes, total);
	write_pairs(out, file, "rho", rho);
	if (!model->target.classes)
		return 0;
	if (write_labels(out, model->target.classes, err) < 0)
		return -1;
	if (model->calibrated && model->rule == VC_VOTE && !model->cut.present) {
		write_pairs(out, file, "probA", prob_a);
		write_pairs(out, file, "probB", prob_b);
	}
	vc_buf_text(out, "nr_sv");
	for (size_t c = 0; c < file->classes; c++)
		vc_buf_printf(out, " %zu", counts[c]);
	vc_buf_char(out, '\n');
	return 0;
}

static void write_feature(struct vc_buf *out, const struct libsvm_model *file, size_t j,
                          double value)
{
	if (fabs(value) < DBL_MIN)
		return;
	vc_buf_size(out, file->indices[j]);
	vc_buf_char(out, ':');
	vc_buf_number(out, value);
	vc_buf_char(out, ' ');
}

static void write_vector(struct vc_buf *out, const struct libsvm_model *file,
                         const struct libsvm_entry *entry)
{
	const struct vc_model *model = file->model;
	const struct vc_rows *rows = &model->vectors;
	const size_t v = entry->vector;

	for (size_t other = 0; other < file->classes; other++) {
		if (other != entry->class) {
			write_number(out, (other > entry->class ? 1 : -1) * file->row[other]);
			vc_buf_char(out, ' ');
		}
		file->row[other] = 0;
	}
	if (file->weights) {
		for (size_t j = 0; j < file->features; j++)
			write_feature(out, file, j, model->machines[v].w[j]);
	} else {
		for (size_t j = 0; j < rows->dense; j++)
			write_feature(out, file, j, rows->x[v * rows->dense + j]);
		for (size_t p = rows->starts ? rows->starts[v] : 0;
		     rows->starts && p < rows->starts[v + 1]; p++)
			write_feature(out, file, rows->dense + rows->keys[p], rows->values[p]);
	}
	vc_buf_char(out, '\n');
}

static void write_vectors(struct vc_buf *out, const struct libsvm_model *file)
{
	vc_buf_text(out, "SV\n");
	for (size_t e = 0; e < file->count; e++) {
		const struct libsvm_entry *entry = &file->entries[e];

		if (entry->other != VC_NONE)
			file->row[entry->other] += entry->coef;
		for (size_t c = 0; entry->other == VC_NONE && c < file->classes; c++)
			file->row[c] += entry->coef;
		if (e + 1 == file->count || starts_vector(file, e + 1))
			write_vector(out, file, entry);
	}
}

/* Number the features as data-convert numbers a file with `all` inputs, in which the model's have
 * these places, from 1. */
static int number_features(struct libsvm_model *file, const size_t *places, size_t all,
                           struct vc_err *err)
{
	const struct vc_model *model = file->model;
	const struct vc_kernel *kernel = vc_model_kernel(model);
	bool sparse = false;

	for (size_t j = 0; j < model->input_count; j++) {
		sparse |= model->inputs[j].type == VC_SPARSE;
		if (j && places[j] < places[j - 1])
			return vc_fail(err, VC_EDATA,
			               "the column '%.80s' stands earlier than in training; give "
			               "the columns in that order",
			               model->inputs[j].name);
	}
	if (all > model->input_count && (sparse || (kernel && kernel->kind == VC_KERNEL_RBF)))
		return vc_fail(err, VC_EDATA,
		               "svm-predict would count every column of the table, and the model "
		               "uses %zu of %zu; cut those out with the label, give that file to "
		               "--data, and convert it",
		               model->input_count, all);
	if (!vc_libsvm_number(file->indices, model->inputs, model->input_count,
	                      all > model->input_count ? places : NULL))
		return vc_fail(
		        err, VC_EDATA,
		        "LIBSVM's format numbers its features, and these sparse keys have no fixed "
		        "numbers; use one sparse column with whole numbers from 1 as keys");
	return 0;
}

static int number_as_trained(struct libsvm_model *file, const struct vc_showing *show,
                             size_t *places, struct vc_err *err)
{
	const struct vc_model *model = file->model;

	for (size_t j = 0; j < model->input_count; j++) {
		if (show->recipes[j]->op != VC_OP_RAW && show->recipes[j]->op != VC_OP_EPOCH)
			return vc_fail(err, VC_EDATA,
			               "LIBSVM's format holds no recipes, such as %.80s; try --as "
			               "c, or give the coded table to --data and convert that",
			               model->inputs[j].name);
		places[j] = 1 + (model->places ? model->places[j] : j);
	}
	/* The held table itself cannot be converted, and may have fewer columns than its source. */
	if (!isnan(vc_field_value(show->candidates, show->row, "held_n")))
		return vc_fail(err, VC_EDATA,
		               "LIBSVM numbers features by their places, which data-hold may have "
		               "changed; give --data the table that you will convert");
	return number_features(file, places,
	                       model->places ? model->place_count : model->input_count, err);
}

static int number_as_data(struct libsvm_model *file, const struct vc_showing *show, size_t *places,
                          struct vc_err *err)
{
	const struct vc_model *model = file->model;
	struct vc_data data = {0};
	int result = vc_data_read(&data, show->data, VC_AS_WRITTEN, show->run, err);

	for (size_t j = 0; j < model->input_count && result == 0; j++) {
		for (size_t at = 0; at < data.all_count && !places[j]; at++)
			places[j] =
			        strcmp(data.all_names[at], model->inputs[j].name) == 0 ? at + 1 : 0;
		if (!places[j])
			result = vc_fail(err, VC_EDATA,
			                 "%s: column '%.200s' is absent; give the columns that the "
			                 "model was fitted to, as feature-code --like writes them",
			                 data.file_names[0], model->inputs[j].name);
	}
	if (result == 0)
		result = number_features(file, places, data.all_count, err);
	vc_data_free(&data);
	return result;
}

static int check_model(const struct libsvm_model *file, struct vc_err *err)
{
	const struct vc_model *model = file->model;
	const size_t classes = file->classes;

	if (vc_model_tree(model) || vc_model_forest(model))
		return vc_fail(err, VC_EDATA, "LIBSVM's format holds no tree; try --as c");
	if (model->cover.present)
		return vc_fail(err, VC_EDATA,
		               "LIBSVM's format holds no interval or set of classes; try --as c");
	if (!isfinite(file->threshold))
		return vc_fail(err, VC_EDATA, "LIBSVM's format cannot hold this cut; try --as c");
	if (classes > MOST_CLASSES)
		return vc_fail(err, VC_ELIMIT,
		               "a LIBSVM model may have %d classes here, and there are %zu",
		               MOST_CLASSES, classes);
	if (model->machine_count !=
	    (file->rule == VC_LARGEST ? classes : classes * (classes - 1) / 2))
		return vc_fail(err, VC_EDATA,
		               "LIBSVM's format cannot hold a class that had no training rows");
	if (model->drops_unseen && model->vectors.sparse &&
	    vc_model_kernel(model)->kind == VC_KERNEL_RBF)
		return vc_fail(err, VC_EDATA,
		               "this stored model leaves unseen keys out of its distances, and "
		               "LIBSVM counts them; fit it again");
	return 0;
}

int vc_show_libsvm(struct vc_showing *show, struct vc_err *err)
{
	const struct vc_model *model = show->model;
	const size_t classes = model->target.classes ? model->target.classes->count : 2;
	struct libsvm_model file = {.model = model,
	                            .weights = vc_model_has_weights(model),
	                            .rule = model->rule != VC_SOFTMAX ? model->rule
	                                    : classes == 2            ? VC_VOTE
	                                                              : VC_LARGEST,
	                            .threshold = model->cut.present ? vc_deciding_sum(model) : 0,
	                            .classes = classes,
	                            .features = show->feature_count};
	size_t *places;

	if (check_model(&file, err) < 0)
		return -1;
	if (!VC_TAKE(&show->arena, places, model->input_count))
		return vc_fail_memory(err);
	if (list_entries(&file, &show->arena, err) < 0)
		return -1;
	if ((show->data ? number_as_data : number_as_trained)(&file, show, places, err) < 0)
		return -1;
	if (write_header(show, &file, err) < 0)
		return -1;
	write_vectors(&show->text, &file);
	return 0;
}
