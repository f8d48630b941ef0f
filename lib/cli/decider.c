#include "cli/decider.h"
#include "score/evaluation.h"

int vc_cli_decide(struct vc_cli *cli, const struct vc_deciding *deciding)
{
	struct vc_candidates candidates = {0};
	int result = vc_read_after_data(&candidates, &cli->source, &cli->err);

	if (result == 0)
		result = vc_decide_candidates(&candidates, &cli->source, deciding, &cli->run,
		                              &cli->err);
	if (result == 0)
		result = vc_cli_write_table(cli, &candidates);
	vc_candidates_free(&candidates);
	return result;
}
