/* The grid of settings, each of which has a ladder. */
#include "learn/tree/boost/boost_ladder.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum boost_axis { RATE, LEAVES, MIN_LEAF, L2, AXES };

static const struct {
	const char *option, *key;
	double usual; /* 0 where it depends on the rows */
} axes[AXES] = {{"rate", "rate", 0.1},
                {"leaves", "leaves", 31},
                {"min-leaf", "min_leaf", 0},
                {"l2", "l2", 0.1}};

static struct vc_numbers values_of(const struct vc_boost_params *params, size_t axis)
{
	const struct vc_numbers lists[AXES] = {params->rate, params->leaves, params->min_leaf,
	                                       params->l2};

	return lists[axis].count > 0 ? lists[axis] : (struct vc_numbers){&axes[axis].usual, 1};
}

static double grid_size(const struct vc_boost_params *params)
{
	double size = 1;

	for (size_t axis = 0; axis < AXES; axis++)
		size *= (double)values_of(params, axis).count;
	return size;
}

/* 1 for COL=up, -1 for COL=down, and else 0. */
static int8_t read_direction(struct vc_span *column, const char *item)
{
	const char *equals = strrchr(item, '=');

	*column = (struct vc_span){item, equals ? (size_t)(equals - item) : 0};
	if (column->length == 0)
		return 0;
	return (int8_t)((strcmp(equals, "=up") == 0) - (strcmp(equals, "=down") == 0));
}

static int check(struct vc_learner *self, struct vc_err *err)
{
	const struct vc_boost_params *params = (const struct vc_boost_params *)self;
	struct vc_span column;

	if (grid_size(params) * fmax((double)params->k.count, 1) > VC_GRID_MAX)
		return vc_fail(err, VC_EUSAGE,
		               "the grid has more than %d settings; shorten its lists",
		               VC_GRID_MAX);
	for (size_t i = 0; i < params->monotone.count; i++)
		if (!read_direction(&column, params->monotone.items[i]))
			return vc_fail(err, VC_EUSAGE,
			               "--monotone: \"%.80s\" is not COL=up or COL=down",
			               params->monotone.items[i]);
	return 0;
}

static int find_input(size_t *input, const struct vc_data *data, struct vc_span name,
                      struct vc_err *err)
{
	for (*input = 0; *input < data->d; ++*input)
		if (vc_span_is(name, data->x[*input].name))
			return 0;
	return vc_fail(err, VC_EDATA, "%s: there is no input column '%.*s'; check --monotone",
	               vc_data_file(data, 0), VC_QUOTE(name));
}

static int read_monotone(int8_t *ways, struct vc_names items, const struct vc_data *data,
                         struct vc_err *err)
{
	const char *file = vc_data_file(data, 0);

	if (vc_class_count(&data->target) > 2)
		return vc_fail(
		        err, VC_EDATA,
		        "%s: column '%.80s': with more than two classes no one score can be made "
		        "to rise or fall; leave out --monotone",
		        file, data->target.name);
	for (size_t i = 0; i < items.count; i++) {
		struct vc_span name;
		int8_t way = read_direction(&name, items.items[i]);
		size_t j;

		if (find_input(&j, data, name, err) < 0)
			return -1;
		if (data->labels && data->target.positive == 0) /* the output is for class 1 */
			way = (int8_t)-way;
		if (!vc_is_ordered(&data->x[j]))
			return vc_fail(err, VC_EDATA,
			               "%s: column '%.80s': it is text, which has no order; take "
			               "it out of "
			               "--monotone",
			               file, data->x[j].name);
		if (ways[j] == -way)
			return vc_fail(err, VC_EUSAGE,
			               "--monotone: '%.80s' cannot go both up and down",
			               data->x[j].name);
		ways[j] = way;
	}
	return 0;
}

static void describe(struct vc_fit *fit, const struct vc_boost_params *params,
                     const double point[AXES])
{
	for (size_t axis = 0; axis < AXES; axis++) {
		vc_put_number(&fit->params, axes[axis].key, point[axis]);
		vc_fit_chose(fit, axes[axis].option, point[axis],
		             axes[axis].usual > 0 ? axes[axis].usual : NAN);
	}
	if (params->depth != SIZE_MAX)
		vc_put_number(&fit->params, "depth", (double)params->depth);
	if (params->additive)
		vc_put_word(&fit->params, "additive", "yes");
	for (size_t i = 0; i < params->monotone.count; i++) {
		if (i == 0)
			vc_buf_key(&fit->params, "monotone");
		else
			vc_percent_encode(&fit->params, vc_span_of(","));
		vc_percent_encode(&fit->params, vc_span_of(params->monotone.items[i]));
	}
}

/* Ten rows, or in a small table a twentieth of them. */
static double usual_min_leaf(const struct vc_data *data)
{
	double rows = 0;

	for (size_t i = 0; data->weights && i < data->n; i++)
		rows += data->weights[i];
	return fmin(fmax(floor(fmax(rows, (double)data->n) / 20), 1), 10);
}

static int fit_grid(struct vc_fits *fits, const struct vc_boost_params *params,
                    struct vc_boost_team *team, const int8_t *monotone, struct vc_err *err)
{
	const size_t size = (size_t)grid_size(params);

	for (size_t index = 0; index < size; index++) {
		const size_t first = fits->count;
		struct vc_run_part part;
		double point[AXES];

		for (size_t axis = AXES, rest = index; axis-- > 0;) {
			const struct vc_numbers values = values_of(params, axis);

			point[axis] = values.items[rest % values.count];
			rest /= values.count;
		}
		if (point[MIN_LEAF] == 0)
			point[MIN_LEAF] = usual_min_leaf(team->task->data);
		const struct vc_boost_setting setting = {.rate = point[RATE],
		                                         .l2 = point[L2],
		                                         .min_leaf = point[MIN_LEAF],
		                                         .leaves = (size_t)point[LEAVES],
		                                         .depth = params->depth,
		                                         .additive = params->additive,
		                                         .monotone = monotone};
		const struct vc_run *run =
		        vc_run_part(&part, team->task->run, NULL, (double)index / (double)size,
		                    (double)(index + 1) / (double)size, false);

		if (vc_boost_climb(fits, team, &setting, run, err) < 0)
			return -1;
		for (size_t i = first; i < fits->count; i++)
			describe(&fits->items[i], params, point);
	}
	return 0;
}

static int fit(const struct vc_learner *self, const struct vc_task *task, struct vc_fits *fits,
               struct vc_err *err)
{
	const struct vc_boost_params *params = (const struct vc_boost_params *)self;
	const struct vc_numbers leaves = values_of(params, LEAVES);
	struct vc_boost_team team = {0};
	int8_t *monotone = NULL;
	size_t most_leaves = 0;
	int result = 0;

	for (size_t i = 0; i < leaves.count; i++)
		most_leaves = vc_max_size(most_leaves, (size_t)leaves.items[i]);
	if (params->k.count == 0)
		vc_progress_budget(task->run, "set the rounds, as in -k 100");
	else
		vc_progress_advice(task->run,
		                   "lower -k or --leaves, or try fewer settings at once");
	if (params->monotone.count > 0)
		result = VC_NEW(monotone, task->data->d)
		                 ? read_monotone(monotone, params->monotone, task->data, err)
		                 : vc_fail_memory(err);
	if (result == 0)
		result = vc_boost_team_open(&team, task, params->k, most_leaves,
		                            (size_t)grid_size(params), err);
	if (result == 0)
		result = fit_grid(fits, params, &team, monotone, err);
	vc_boost_team_close(&team);
	free(monotone);
	return result;
}

struct vc_boost_params vc_boost_defaults(void)
{
	return (struct vc_boost_params){
	        .learner = {.takes = VC_TAKES_TEXT | VC_TAKES_MISSING | VC_TAKES_WEIGHTS,
	                    .runs_folds = true,
	                    .check = check,
	                    .fit = fit},
	        .depth = SIZE_MAX};
}
