#include "cli/derive_filter.h"

static int write_table(struct vc_cli *cli, struct vc_deriver *deriver)
{
	if (deriver->hold.present && deriver->data.n)
		deriver->hold.bits += vc_stage_bits(&cli->stage, &deriver->table, NULL, 0);
	while (!deriver->done) {
		if (vc_derive_next(deriver, &cli->err) < 0)
			return -1;
		if (vc_cli_write(cli, &deriver->text) < 0)
			return -1;
	}
	return 0;
}

int vc_derive_filter_finish(struct vc_cli *cli, struct vc_deriver *deriver, int result)
{
	if (result == 0)
		result = write_table(cli, deriver);
	vc_derive_close(deriver);
	return vc_cli_finish(cli, result);
}
