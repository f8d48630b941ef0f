/* srm-plot: risk, penalty and bound against complexity, or any fields of any table. */
#include "base/number.h"
#include "cli/cli.h"
#include "parse/date.h"
#include "plot/chart/chart.h"
#include <stdlib.h>
#include <string.h>

enum logs { LOG_AUTO, LOG_NONE, LOG_X, LOG_Y, LOG_XY };

struct settings {
	struct vc_chart_request request;
	struct vc_screen screen;
	const char *x_limits, *y_limits;
	int logs;
	bool svg, ascii;
};

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value ? value : "";
}

/* The locale is read from its name and never adopted. */
static bool locale_is_utf8(void)
{
	const char *name = *variable("LC_ALL")     ? variable("LC_ALL")
	                   : *variable("LC_CTYPE") ? variable("LC_CTYPE")
	                                           : variable("LANG");

	return strstr(name, "UTF-8") || strstr(name, "utf8") || strstr(name, "UTF8") ||
	       strstr(name, "utf-8");
}

static int draw(struct vc_cli *cli, struct settings *settings, const struct vc_chart *chart)
{
	struct vc_buf text = {0};
	int result = vc_cli_output(cli);

	settings->screen.unicode = !settings->ascii && locale_is_utf8();
	settings->screen.colour =
	        cli->terminal && !*variable("NO_COLOR") && strcmp(variable("TERM"), "dumb") != 0;
	if (result == 0 && settings->svg)
		vc_chart_svg(&text, chart);
	else if (result == 0)
		result = vc_chart_text(&text, chart, &settings->screen, &cli->err);
	if (result == 0)
		result = vc_cli_write(cli, &text);
	vc_buf_free(&text);
	return result;
}

/* LOW,HIGH: numbers or dates, of which one may be left out. */
static int read_limits(struct vc_axis_limits *limits, const char *option, const char *text,
                       struct vc_err *err)
{
	struct vc_span rest = vc_span_of(text ? text : ","), end;
	double ends[2] = {NAN, NAN};
	size_t count = 0;
	bool valid = true;

	for (; valid && vc_span_next(&end, &rest, ','); count++)
		valid = count < 2 && (!end.length || vc_parse_finite(&ends[count], end) ||
		                      vc_read_date(&ends[count], end, VC_DATES_AUTO));
	*limits = (struct vc_axis_limits){ends[0], ends[1]};
	if (valid && count == 2 && !(ends[0] >= ends[1]))
		return 0;
	return vc_fail(
	        err, VC_EUSAGE,
	        "--%s takes LOW,HIGH with LOW below HIGH, not '%.80s'; either may be left out",
	        option, text);
}

static int work(struct vc_cli *cli, struct settings *settings)
{
	struct vc_chart_request *request = &settings->request;
	const int logs = settings->logs;
	struct vc_candidates candidates = {0};
	struct vc_chart chart = {0};

	if (request->bars && request->scatter)
		return vc_fail(&cli->err, VC_EUSAGE,
		               "--bars and --scatter cannot be used together");
	if (read_limits(&request->x_limits, "xlim", settings->x_limits, &cli->err) < 0)
		return -1;
	if (read_limits(&request->y_limits, "ylim", settings->y_limits, &cli->err) < 0)
		return -1;
	if (logs != LOG_AUTO) {
		request->x_scale = logs == LOG_X || logs == LOG_XY ? VC_AXIS_LOG : VC_AXIS_LINEAR;
		request->y_scale = logs == LOG_Y || logs == LOG_XY ? VC_AXIS_LOG : VC_AXIS_LINEAR;
	}
	int result = vc_candidates_read(&candidates, cli->operands.items, cli->operands.count,
	                                &cli->err);

	if (result == 0)
		result = vc_chart_make(&chart, &candidates, request, &cli->err);
	if (result == 0)
		result = draw(cli, settings, &chart);
	vc_chart_free(&chart);
	vc_candidates_free(&candidates);
	return result;
}

int main(int argc, char **argv)
{
	static const char *const logs[] = {"auto", "none", "x", "y", "xy", NULL};
	struct settings settings = {.screen = {.width = 80, .height = 19}};
	struct vc_chart_request *request = &settings.request;
	const struct vc_option options[] = {
	        VC_STRING("x", "FIELD", &request->x,
	                  "the field across (k, or the setting that varies)"),
	        VC_NAMES("y", &request->y, "the fields to draw (the risks, penalty and bound)"),
	        VC_STRING("per", "FIELD", &request->per,
	                  "a curve or panel for each value (family)"),
	        VC_FLAG("bars", &request->bars, "a bar for each value of x (if x is names)"),
	        VC_FLAG("scatter", &request->scatter, "a point for each row, and no lines"),
	        VC_STRING("xlim", "LOW,HIGH", &settings.x_limits, "the ends of the x axis"),
	        VC_STRING("ylim", "LOW,HIGH", &settings.y_limits, "the ends of the y axis"),
	        VC_FLAG("svg", &settings.svg, "write SVG, not text"),
	        VC_CHOICE("log", "AXES", &settings.logs, logs, "the logarithmic axes (auto)"),
	        VC_STRING("title", "TEXT", &request->title, "a title above the picture"),
	        VC_STRING("xlabel", "TEXT", &request->x_label, "the label of x (its field)"),
	        VC_STRING("ylabel", "TEXT", &request->y_label, "the label of y (its fields)"),
	        VC_SIZE("width", "N", &settings.screen.width, "columns of text (80)",
	                VC_FROM(50, 1000)),
	        VC_SIZE("height", "N", &settings.screen.height,
	                "about N rows of text in a panel (19)", VC_FROM(5, 500)),
	        VC_FLAG("ascii", &settings.ascii, "draw in ASCII whatever the locale"),
	        {0},
	};
	const struct vc_program program = {
	        .name = "srm-plot",
	        .about =
	                "draw risk, penalty and bound against complexity, or any fields of a table",
	        .example = "tree-grow census.tsv | bound | srm-plot",
	        .options = options,
	};
	struct vc_cli cli;

	vc_cli_start(&cli, &program, argc, argv);
	settings.svg |= vc_cli_names_svg(&cli);
	return vc_cli_finish(&cli, work(&cli, &settings));
}
