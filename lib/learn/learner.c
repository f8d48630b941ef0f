#include "learn/learner.h"
#include "base/rng.h"
#include <math.h>
#include <stdlib.h>

int vc_fits_append(struct vc_fit **fit, struct vc_fits *fits, const char *family, enum vc_form form,
                   const struct vc_data *data, struct vc_err *err)
{
	if (!VC_RESERVE(fits->items, fits->capacity, fits->count + 1))
		return vc_fail_memory(err);
	*fit = &fits->items[fits->count++];
	**fit = (struct vc_fit){.family = family, .k = NAN, .vc = NAN};
	vc_model_start(&(*fit)->model, form, data);
	return 0;
}

void vc_fit_free(struct vc_fit *fit)
{
	vc_buf_free(&fit->params);
	vc_buf_free(&fit->evidence);
	vc_model_free(&fit->model);
	vc_predictions_free(&fit->trained);
	vc_predictions_free(&fit->held_out);
}

void vc_fits_free(struct vc_fits *fits)
{
	for (size_t i = 0; i < fits->count; i++)
		vc_fit_free(&fits->items[i]);
	free(fits->items);
	*fits = (struct vc_fits){0};
}

void vc_put_number(struct vc_buf *list, const char *key, double value)
{
	if (isnan(value))
		return;
	vc_buf_key(list, key);
	vc_buf_number(list, value);
}

void vc_put_word(struct vc_buf *list, const char *key, const char *word)
{
	vc_buf_key(list, key);
	vc_percent_encode(list, vc_span_of(word));
}

void vc_fit_chose(struct vc_fit *fit, const char *option, double value, double usual)
{
	if (fit->choice_count < VC_FIT_CHOICES_MAX)
		fit->choices[fit->choice_count++] =
		        (struct vc_list_choice){option, value, value == usual};
}

void vc_fit_variant(struct vc_fit *fit, size_t index, size_t count)
{
	fit->variant_bits += index < count ? vc_code_index(count) : INFINITY;
	fit->variant_digest = vc_mix(fit->variant_digest + index + 1);
}

void vc_fit_doubt(struct vc_fit *fit, unsigned kinds, enum vc_doubt why)
{
	fit->unproven |= kinds;
	fit->why |= kinds ? (unsigned)why : 0;
}
