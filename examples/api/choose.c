/* choose FILE: what `tree-grow FILE | bound | srm-select` does, through the C API. The chosen row
 * goes to standard output, and its bound and first prediction to standard error.
 *
 *	cc -o choose choose.c $(pkg-config --cflags --libs vckit)
 */
#include <stdio.h>
#include <vckit.h>

static int report(vckit *kit, const vckit_candidates *best, const vckit_table *table)
{
	vckit_model *const model = vckit_model_load(kit, best, 0);
	vckit_predictions *const predictions = model ? vckit_predict(kit, model, table) : NULL;
	const int result = predictions ? vckit_candidates_write(kit, best, stdout) : -1;

	if (result == 0)
		fprintf(stderr, "true error at most %.10g; the first row is predicted to be %s\n",
		        vckit_candidates_number(best, 0, "bound"),
		        vckit_predictions_label(predictions, 0));
	vckit_predictions_free(predictions);
	vckit_model_free(model);
	return result;
}

int main(int argc, char **argv)
{
	if (argc != 2) {
		fputs("usage: choose FILE\n", stderr);
		return 2;
	}
	vckit *const kit = vckit_open(0);
	vckit_table *const table = kit ? vckit_table_read(kit, argv[1]) : NULL;
	vckit_candidates *const ladder = table ? vckit_candidates_new(kit) : NULL;
	const int failed = !ladder || vckit_fit_trees(kit, ladder, table, NULL, 0) < 0 ||
	                   vckit_bound(kit, ladder, 0.05) < 0 ||
	                   vckit_select(kit, ladder, "bound") < 0 || report(kit, ladder, table) < 0;

	if (failed)
		fprintf(stderr, "choose: %s\n", vckit_error(kit));
	vckit_candidates_free(ladder);
	vckit_table_free(table);
	vckit_close(kit);
	return failed;
}
