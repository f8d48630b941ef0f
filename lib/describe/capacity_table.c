#include "describe/capacity_table.h"
#include "shatter/capacity.h"

int vc_tabulate_shattering(struct vc_buf *out, const char *name,
                           const struct vc_shatter_class *class, struct vc_points *points,
                           const struct vc_run *run, struct vc_err *err)
{
	struct vc_shattering found;

	if (vc_shatter_count(&found, class, points, run, err) < 0)
		return -1;
	vc_buf_printf(out, "class\tn\td\tlabelings\tpossible\tshattered\n%s\t%zu\t%zu\t", name,
	              points->n, points->d);
	if (vc_big_sign(&found.labelings) == 0)
		vc_buf_text(out, "NA");
	else
		vc_big_write(&points->exact, out, &found.labelings, 0);
	vc_buf_char(out, '\t');
	vc_big_write(&points->exact, out, &found.possible, 0);
	vc_buf_printf(out, "\t%s\n", vc_verdict_name(found.shattered));
	return vc_exact_check(&points->exact, err);
}

int vc_tabulate_dimension(struct vc_buf *out, const char *name,
                          const struct vc_shatter_class *class, struct vc_err *err)
{
	struct vc_dimension dimension;

	if (vc_shatter_dimension(&dimension, class, err) < 0)
		return -1;
	vc_buf_printf(out, "class\td\tvc\tkind\n%s\t%zu\t", name, class->d);
	vc_buf_plain(out, dimension.vc);
	vc_buf_text(out, dimension.exact ? "\texact\n" : "\tupper\n");
	return 0;
}

int vc_tabulate_growth(struct vc_buf *out, const char *name, const struct vc_shatter_class *class,
                       const double *sizes, size_t count, struct vc_err *err)
{
	struct vc_growth growth = {0};
	int result = 0;

	vc_buf_text(out, "class\td\tn\tgrowth\tlog_growth\tkind\n");
	for (size_t i = 0; i < count && result == 0; i++) {
		const size_t n = (size_t)sizes[i];

		result = vc_shatter_growth(&growth, class, n, err);
		vc_buf_printf(out, "%s\t%zu\t%zu\t%s\t", name, class->d, n,
		              growth.digits.length ? growth.digits.text : "NA");
		vc_buf_plain(out, growth.log);
		vc_buf_text(out, growth.exact ? "\texact\n" : "\tupper\n");
	}
	vc_buf_free(&growth.digits);
	return result;
}
