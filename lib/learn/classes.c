#include "learn/classes.h"
#include "base/number.h"
#include <string.h>

void vc_count_classes(size_t *counts, const struct vc_data *data)
{
	for (size_t i = 0; i < data->n; i++)
		counts[data->labels[i]]++;
}

int vc_name_class(uint32_t *out, const struct vc_target *target, struct vc_span label,
                  const char *option, struct vc_err *err)
{
	const struct vc_dict *const classes = target->classes;
	struct vc_buf decoded = {0};

	*out = vc_class_find(target, label);
	if (*out == VC_NONE && vc_percent_decode(&decoded, label) && !decoded.failed)
		*out = vc_class_find(target, vc_span_of(decoded.text));
	const int result = vc_buf_check(&decoded, err);

	vc_buf_free(&decoded);
	if (result < 0 || *out != VC_NONE)
		return result;
	return vc_fail(err, VC_EDATA,
	               "%s: column '%.80s' has no class \"%.*s\"; it has \"%.*s\", %s\"%.*s\"",
	               option, target->name, VC_QUOTE(label), VC_QUOTE(classes->items[0]),
	               classes->count > 2 ? "..., " : "",
	               VC_QUOTE(classes->items[classes->count - 1]));
}

/* Each class then has the same weight in all, as if each row were repeated by its weight. */
static void balance(double *weights, const struct vc_data *data)
{
	const size_t classes = vc_class_count(&data->target);
	double total = 0;

	for (size_t i = 0; i < data->n; i++) {
		const double weight = data->weights ? data->weights[i] : 1;

		weights[data->labels[i]] += weight;
		total += weight;
	}
	for (size_t c = 0; c < classes; c++)
		weights[c] = total / ((double)classes * (weights[c] > 0 ? weights[c] : 1));
}

int vc_parse_class_weights(double *weights, const char *spec, const struct vc_data *data,
                           struct vc_err *err)
{
	const struct vc_target *const target = data ? &data->target : NULL;
	const size_t classes = target ? vc_class_count(target) : 0;
	struct vc_span item = {0}, rest = vc_span_of(spec);

	for (size_t c = 0; c < classes; c++)
		weights[c] = 0; /* not named yet */
	if (strcmp(spec, "balanced") == 0) {
		if (data)
			balance(weights, data);
		return 0;
	}
	while (vc_span_next(&item, &rest, ',')) {
		size_t after = item.length; /* the last `=`, since a label may hold one */
		double weight = 0;
		uint32_t class = 0;

		while (after > 0 && item.text[after - 1] != '=')
			after--;
		if (after < 2 ||
		    !vc_parse_finite(&weight,
		                     (struct vc_span){item.text + after, item.length - after}) ||
		    weight < 1e-9 || weight > 1e9)
			return vc_fail(err, VC_EUSAGE,
			               "--class-weight: \"%.*s\" is neither balanced nor LABEL=W "
			               "with W from 1e-9 to 1e9",
			               VC_QUOTE(item));
		if (!target)
			continue;
		if (vc_name_class(&class, target, (struct vc_span){item.text, after - 1},
		                  "--class-weight", err) < 0)
			return -1;
		if (weights[class] > 0)
			return vc_fail(err, VC_EUSAGE,
			               "--class-weight: class \"%.*s\" is given twice",
			               VC_QUOTE(target->classes->items[class]));
		weights[class] = weight;
	}
	for (size_t c = 0; c < classes; c++)
		weights[c] = weights[c] > 0 ? weights[c] : 1;
	return 0;
}
