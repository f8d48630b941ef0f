#include "export/libsvm_labels.h"
#include "parse/column_format.h"
#include "parse/spelling.h"
#include <math.h>

int vc_write_libsvm_labels(struct vc_buf *out, const struct vc_dict *classes, struct vc_err *err)
{
	const struct vc_names no_markers = {0};
	struct vc_tally tally = {0};

	for (size_t c = 0; c < classes->count; c++)
		vc_tally_add(&tally, classes->items[c], 1, &no_markers);
	const struct vc_column_format form =
	        vc_tally_format(&tally, VC_DECIMAL_AUTO, VC_DATES_AUTO, VC_DECIMAL_AUTO, '\t');
	const bool numeric = tally.numbers && !tally.words && !tally.dates;

	vc_buf_text(out, "label");
	for (size_t c = 0; c < classes->count; c++) {
		double label = (double)c;

		if (numeric && (!vc_read_number(&label, classes->items[c], form.decimal) ||
		                label != floor(label) || fabs(label) > INT32_MAX))
			return vc_fail(
			        err, VC_EDATA,
			        "LIBSVM's classes are whole numbers of 32 bits, and \"%.40s\" is "
			        "none; rename the classes and fit again",
			        classes->items[c].text);
		vc_buf_printf(out, " %ld", (long)label);
	}
	vc_buf_char(out, '\n');
	return 0;
}
