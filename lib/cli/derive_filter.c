#include "cli/derive_filter.h"
#include "learn/independence/independence.h"

/* The signs that the next program could no longer find. Copied rows stay copies, but among 0/1
 * columns they no longer stand out. */
static unsigned hidden_signs(const struct vc_data *data)
{
	unsigned signs = VC_WHY_GROUPS | VC_WHY_TIME | VC_WHY_LEAK;

	for (size_t j = 0; j < data->d; j++)
		signs |= data->hold.present || data->x[j].type == VC_TEXT ? VC_WHY_COPIES : 0U;
	return signs;
}

static int record_doubts(struct vc_cli *cli, struct vc_deriver *deriver)
{
	const unsigned hidden = hidden_signs(&deriver->data);
	const struct vc_data *data = &deriver->data;
	const struct vc_run silent = {.pool = cli->run.pool};
	struct vc_buf words = {0};
	unsigned why;

	if (vc_find_signs(&why, data, NULL, data->independent, &silent, &cli->err) < 0)
		return -1;
	if (!(why & hidden))
		return 0;
	if (vc_find_signs(&why, data, NULL, data->independent, &cli->run, &cli->err) < 0)
		return -1;
	vc_write_doubts(&words, why & hidden);
	if (!words.failed)
		deriver->doubt = vc_arena_text(&cli->arena, words.text, words.length);
	vc_buf_free(&words);
	return deriver->doubt ? 0 : vc_fail_memory(&cli->err);
}

static int write_table(struct vc_cli *cli, struct vc_deriver *deriver)
{
	if (deriver->data.n && record_doubts(cli, deriver) < 0)
		return -1;
	if (deriver->data.n && deriver->hold.present)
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
