/* feature-map: polynomial features, for generalised linear classifiers. */
#include "cli/derive_filter.h"

int main(int argc, char **argv)
{
	size_t degree = 0;
	const struct vc_option options[] = {
	        VC_SIZE("degree", "P", &degree, "write every product of up to P inputs",
	                VC_FROM(1, VC_POWER_MAX)),
	        {0},
	};
	const struct vc_program program = {
	        .name = "feature-map",
	        .about = "write the polynomial features of a table",
	        .example = "feature-map --degree 2 rings.tsv | erm-plane",
	        .options = options,
	        .shares = VC_READS_DATA | VC_THREADED | VC_IN_PLACE,
	};
	struct vc_deriver deriver = {0};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	const int result =
	        degree ? vc_derive_monomials(&deriver, &cli.source, degree, &cli.run, &cli.err)
	               : vc_fail(&cli.err, VC_EUSAGE, "--degree is missing; try --degree 2");

	return vc_derive_filter_finish(&cli, &deriver, result);
}
