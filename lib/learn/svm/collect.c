#include "learn/svm/collect.h"
#include "learn/svm/xi_alpha.h"
#include <math.h>
#include <string.h>

/* What the final machines of one setting say of a row. */
struct vc_svm_tally {
	uint32_t vector;  /* its index among the model's vectors */
	uint16_t settled; /* its own pairs whose verdict is known without the predictor */
	bool support;
	bool suspect; /* it might be wrong if it were left out of training */
};

static struct vc_fit *current_fit(const struct vc_svm_collector *collector)
{
	return &collector->fits->items[collector->job.fit];
}

int vc_svm_collector_open(struct vc_svm_collector *collector, const struct vc_svm_plan *plan,
                          const struct vc_rows *rows, const struct vc_svm_geometry *geometry,
                          struct vc_fits *fits, struct vc_err *err)
{
	size_t largest_fold = 0;

	*collector = (struct vc_svm_collector){
	        .plan = plan, .rows = rows, .geometry = geometry, .fits = fits};
	for (size_t k = 0; k < plan->task->fold_count; k++)
		largest_fold = vc_max_size(largest_fold,
		                           plan->by_fold.starts[k + 1] - plan->by_fold.starts[k]);
	VC_TAKE(&collector->arena, collector->tallies, rows->n);
	VC_TAKE(&collector->arena, collector->picked, rows->n);
	VC_TAKE(&collector->arena, collector->votes, largest_fold * plan->classes);
	VC_TAKE(&collector->arena, collector->probes, plan->calibration_fold ? rows->n : 0);
	VC_TAKE(&collector->arena, collector->values,
	        plan->calibration_fold ? largest_fold * plan->pair_count : 0);
	if (collector->arena.failed)
		return vc_fail_memory(err);
	return vc_svm_spread(&collector->spread, rows, plan->task->data->weights, &collector->arena,
	                     err);
}

/* The predictions of a two-class model, from its one machine's value on each of `rows`. */
static int decide_rows(struct vc_predictions *out, const struct vc_model *model,
                       const uint32_t *rows, const double *f, size_t count, struct vc_err *err)
{
	for (size_t i = 0; i < count; i++)
		if (vc_decide(out, rows[i], model, &f[i], err) < 0)
			return -1;
	return 0;
}

static int start_model(struct vc_svm_collector *collector, struct vc_err *err)
{
	const struct vc_svm_plan *plan = collector->plan;
	const size_t n = collector->rows->n, classes = vc_class_count(&plan->task->data->target);
	struct vc_fit *fit = current_fit(collector);
	struct vc_model *model = &fit->model;

	collector->summary = (struct vc_svm_summary){.converged = true,
	                                             .norm2 = -INFINITY,
	                                             .on_landmarks = collector->job.landmarks > 0};
	memset(collector->tallies, 0, n * sizeof *collector->tallies);
	model->rule = classes > 0 ? VC_VOTE : VC_VALUE;
	model->kernel = collector->geometry->kernel;
	model->has_margins = collector->job.landmarks == 0;
	if (!VC_TAKE(&model->arena, model->machines, plan->pair_count))
		return vc_fail_memory(err);
	model->machine_count = plan->pair_count;
	if (classes > 0 && model->has_margins &&
	    vc_predictions_open(&fit->trained, n, classes, classes == 2, err) < 0)
		return -1;
	if (plan->task->fold_count == 0)
		return 0;
	return vc_predictions_open(&fit->held_out, n, classes,
	                           classes == 2 || plan->calibration_fold, err);
}

static double slack_of(const struct vc_svm_problem *problem, size_t i, double f, double steps)
{
	if (problem->regress)
		return fmax(0, fabs(problem->target[i] - f) - problem->epsilon);
	return fmax(0, round((1 - problem->target[i] * f) * steps) / steps);
}

/* A number for each feature, in the model's memory and in the order of the table. */
static double *copy_features(const struct vc_svm_collector *collector, const double *values)
{
	const size_t count = collector->rows->dense + collector->rows->sparse;
	const uint32_t *columns = collector->plan->columns;
	double *copy = vc_arena_take(&current_fit(collector)->model.arena, count, sizeof *copy);

	for (size_t j = 0; copy && j < count; j++)
		copy[columns ? columns[j] : j] = values[j];
	return copy;
}

static int keep_machine(struct vc_svm_collector *collector, struct vc_machine *machine,
                        const struct vc_svm_problem *problem,
                        const struct vc_svm_solution *solution, struct vc_err *err)
{
	struct vc_model *model = &current_fit(collector)->model;
	/* A slack only describes. Further digits would lengthen the model, which matters most where
	 * it has a term for nearly every row and class. */
	const double steps = model->kernel.kind == VC_KERNEL_LINEAR && !solution->w ? 100 : 1e6;
	size_t count = 0;

	for (size_t i = 0; i < problem->n; i++)
		count += solution->coef[i] != 0;
	if (!VC_TAKE(&model->arena, machine->terms, count) ||
	    (solution->w && !(machine->w = copy_features(collector, solution->w))))
		return vc_fail_memory(err);
	for (size_t i = 0; i < problem->n; i++)
		if (solution->coef[i] != 0)
			machine->terms[machine->term_count++] = (struct vc_term){
			        .row = problem->rows[i],
			        .coef = solution->coef[i],
			        .slack = slack_of(problem, i, solution->f[i], steps)};
	return 0;
}

/* A row that is right in all its own pairs has more votes than any other class can get. With two
 * classes, a row that is certainly wrong is settled as well. */
static void tally_rows(struct vc_svm_collector *collector, const struct vc_svm_problem *problem,
                       const struct vc_svm_solution *solution)
{
	size_t free_count = 0;
	double mass = 0;

	for (size_t i = 0; i < problem->n; i++) {
		free_count += solution->coef[i] != 0 && fabs(solution->coef[i]) < problem->cost[i];
		mass += fabs(solution->coef[i]);
	}
	collector->summary.mass = fmax(collector->summary.mass, mass);
	collector->summary.free_count += free_count;
	for (size_t i = 0; i < problem->n; i++) {
		struct vc_svm_tally *tally = &collector->tallies[problem->rows[i]];
		const double margin = problem->target[i] * solution->f[i];

		if ((collector->plan->classes == 2 ? fabs(margin) : margin) > solution->f_error)
			tally->settled++;
		tally->support |= solution->coef[i] != 0;
	}
}

static void tally_suspects(struct vc_svm_collector *collector, const struct vc_svm_problem *problem,
                           const struct vc_svm_solution *solution)
{
	const struct vc_xi_alpha rule = vc_xi_alpha_of(problem, solution, collector->geometry);

	for (size_t i = 0; i < problem->n; i++)
		collector->tallies[problem->rows[i]].suspect |= vc_xi_alpha_suspects(&rule, i);
}

/* The solver's values are too rough to count errors by, so those are left to the predictor. */
static int keep_landmarks(struct vc_svm_collector *collector, struct vc_machine *machine,
                          const struct vc_svm_problem *problem,
                          const struct vc_svm_solution *solution, struct vc_err *err)
{
	if (!VC_TAKE(&current_fit(collector)->model.arena, machine->terms, problem->landmark_count))
		return vc_fail_memory(err);
	for (size_t j = 0; j < problem->landmark_count; j++) {
		machine->terms[machine->term_count++] = (struct vc_term){
		        .row = problem->landmarks[j], .coef = solution->landmark_coef[j]};
		collector->tallies[problem->landmarks[j]].support = true;
		collector->summary.mass += fabs(solution->landmark_coef[j]);
	}
	return 0;
}

static int take_final(struct vc_svm_collector *collector, const struct vc_svm_problem *problem,
                      const struct vc_svm_solution *solution, struct vc_err *err)
{
	struct vc_svm_summary *summary = &collector->summary;
	struct vc_fit *fit = current_fit(collector);
	struct vc_machine *machine = &fit->model.machines[collector->job.pair];
	const struct vc_svm_pair pair = collector->plan->pairs[collector->job.pair];

	*machine = (struct vc_machine){
	        .positive = pair.positive, .negative = pair.negative, .bias = solution->bias};
	summary->objective += solution->objective;
	summary->norm2 = fmax(summary->norm2, solution->norm2);
	summary->converged &= solution->outcome == VC_SVM_CONVERGED;
	if (summary->on_landmarks)
		return keep_landmarks(collector, machine, problem, solution, err);
	if (keep_machine(collector, machine, problem, solution, err) < 0)
		return -1;
	tally_rows(collector, problem, solution);
	if (!problem->regress)
		tally_suspects(collector, problem, solution);
	if (collector->plan->classes != 2)
		return 0;
	if (vc_svm_gibbs(&summary->posterior, problem, solution, collector->geometry,
	                 collector->rows, err) < 0)
		return -1;
	return decide_rows(&fit->trained, &fit->model, problem->rows, solution->f, problem->n, err);
}

/* Number the support vectors, and give the model what its form holds besides machines. */
static int finish_model(struct vc_svm_collector *collector, struct vc_err *err)
{
	const struct vc_rows *rows = collector->rows;
	struct vc_model *model = &current_fit(collector)->model;
	struct vc_svm_summary *summary = &collector->summary;

	for (uint32_t i = 0; i < rows->n; i++) {
		summary->suspects += collector->tallies[i].suspect;
		collector->tallies[i].vector = (uint32_t)summary->support;
		if (collector->tallies[i].support)
			collector->picked[summary->support++] = i;
	}
	if (collector->plan->keeps_weights) {
		model->spread = copy_features(collector, collector->spread);
		return model->spread ? 0 : vc_fail_memory(err);
	}
	for (size_t m = 0; m < model->machine_count; m++) {
		struct vc_term *terms = model->machines[m].terms;

		for (size_t t = 0; t < model->machines[m].term_count; t++)
			terms[t].vector = collector->tallies[terms[t].row].vector;
	}
	return vc_rows_pick(&model->vectors, rows, collector->picked, summary->support, err);
}

static int predict_rows(struct vc_fit *fit, const struct vc_task *task, const uint32_t *which,
                        size_t count, const struct vc_run *run, struct vc_err *err)
{
	struct vc_predictions *trained = &fit->trained, exact = {0};
	struct vc_data part = {0};
	int result = vc_data_pick(&part, task->data, which, count, err);

	if (result == 0)
		result = vc_predict(&exact, &fit->model, part.x, count, trained->scores != NULL,
		                    run, err);
	for (size_t i = 0; i < count && result == 0; i++) {
		trained->labels[which[i]] = exact.labels[i];
		if (trained->scores)
			memcpy(trained->scores + which[i] * exact.classes,
			       exact.scores + i * exact.classes,
			       exact.classes * sizeof *exact.scores);
	}
	vc_predictions_free(&exact);
	vc_data_free(&part);
	return result;
}

static int finish_trained(struct vc_svm_collector *collector, struct vc_err *err)
{
	const struct vc_svm_plan *plan = collector->plan;
	const struct vc_data *data = plan->task->data;
	struct vc_fit *fit = current_fit(collector);
	struct vc_meter_part part;
	const struct vc_run *run = vc_meter_part(&part, plan->meter, plan->recount_work);
	size_t doubtful = 0;

	for (uint32_t i = 0; i < fit->trained.n; i++) {
		if (collector->tallies[i].settled < plan->present - 1)
			collector->picked[doubtful++] = i;
		else if (plan->classes > 2)
			fit->trained.labels[i] = data->labels[i];
	}
	if (doubtful > 0 &&
	    predict_rows(fit, plan->task, collector->picked, doubtful, run, err) < 0)
		return -1;
	vc_progress(run, "counting errors", 1);
	return 0;
}

static void take_probes(struct vc_svm_collector *collector, const struct vc_svm_problem *problem,
                        const struct vc_svm_solution *solution)
{
	const struct vc_task *task = collector->plan->task;
	const uint32_t positive = collector->plan->pairs[collector->job.pair].positive;

	for (size_t i = 0; i < problem->probe_count; i++) {
		const uint32_t label = task->data->labels[problem->probes[i]];
		const double rows =
		        task->data->weights ? task->data->weights[problem->probes[i]] : 1;

		collector->probes[collector->probe_count++] = (struct vc_svm_probe){
		        .f = solution->probe_f[i],
		        .rows = rows,
		        .weight = rows * (task->class_weights ? task->class_weights[label] : 1),
		        .positive = label == positive};
	}
}

/* The predictor keeps the vote's winner on top, whatever the curves. */
static void finish_calibration(struct vc_svm_collector *collector)
{
	struct vc_model *model = &current_fit(collector)->model;
	const struct vc_svm_curve curve =
	        vc_svm_calibrate(collector->probes, collector->probe_count);

	model->machines[collector->job.pair].slope = curve.slope;
	model->machines[collector->job.pair].shift = curve.shift;
	model->calibrated = true;
	collector->probe_count = 0;
}

/* For probabilities, which need all the machines of a fold at once. Where the other folds lack one
 * of the pair's classes, the other class wins. */
static void keep_values(struct vc_svm_collector *collector, const struct vc_svm_problem *problem,
                        const struct vc_svm_solution *solution)
{
	const struct vc_svm_plan *plan = collector->plan;
	const size_t positive = plan->pairs[collector->job.pair].positive;
	double lone = -1;

	for (size_t k = plan->by_class.starts[positive];
	     !solution && k < plan->by_class.starts[positive + 1]; k++)
		if (plan->task->fold[plan->by_class.rows[k]] != collector->job.fold)
			lone = 1;
	for (size_t i = 0; i < problem->probe_count; i++)
		collector->values[i * plan->pair_count + collector->job.pair] =
		        solution ? solution->probe_f[i] : lone;
}

/* By the curves of the final model: two numbers for each machine, which five refits of each fold
 * would hardly change. */
static int decide_fold(struct vc_svm_collector *collector, struct vc_err *err)
{
	const struct vc_svm_groups *by_fold = &collector->plan->by_fold;
	const size_t first = by_fold->starts[collector->job.fold];
	struct vc_fit *fit = current_fit(collector);

	for (size_t k = first; k < by_fold->starts[collector->job.fold + 1]; k++)
		if (vc_decide(&fit->held_out, by_fold->rows[k], &fit->model,
		              collector->values + (k - first) * collector->plan->pair_count,
		              err) < 0)
			return -1;
	return 0;
}

static int take_fold(struct vc_svm_collector *collector, const struct vc_svm_problem *problem,
                     const struct vc_svm_solution *solution, struct vc_err *err)
{
	const size_t classes = collector->plan->classes;
	const struct vc_svm_pair pair = collector->plan->pairs[collector->job.pair];
	struct vc_fit *fit = current_fit(collector);

	if (classes == 2)
		return decide_rows(&fit->held_out, &fit->model, problem->probes, solution->probe_f,
		                   problem->probe_count, err);
	for (size_t i = 0; i < problem->probe_count; i++) {
		const double f = solution->probe_f[i];

		if (problem->regress)
			fit->held_out.values[problem->probes[i]] = f;
		else
			collector->votes[i * classes + (f > 0 ? pair.positive : pair.negative)]++;
	}
	return 0;
}

static void count_votes(struct vc_svm_collector *collector)
{
	const struct vc_svm_plan *plan = collector->plan;
	const size_t fold = collector->job.fold, first = plan->by_fold.starts[fold];
	const size_t count = plan->by_fold.starts[fold + 1] - first;

	for (size_t i = 0; i < count; i++) {
		const uint16_t *votes = collector->votes + i * plan->classes;
		uint32_t best = 0;

		for (uint32_t c = 1; c < plan->classes; c++)
			best = votes[c] > votes[best] ? c : best;
		current_fit(collector)->held_out.labels[plan->by_fold.rows[first + i]] = best;
	}
	memset(collector->votes, 0, count * plan->classes * sizeof *collector->votes);
}

int vc_svm_collector_flush(struct vc_svm_collector *collector, struct vc_err *err)
{
	if (!collector->running)
		return 0;
	collector->running = false;
	if (collector->job.purpose == VC_SVM_CALIBRATION)
		finish_calibration(collector);
	if (collector->job.purpose == VC_SVM_FOLD && collector->plan->calibration_fold)
		return decide_fold(collector, err);
	if (collector->job.purpose == VC_SVM_FOLD && collector->plan->classes > 2)
		count_votes(collector);
	if (collector->job.purpose != VC_SVM_FINAL)
		return 0;
	if (finish_model(collector, err) < 0)
		return -1;
	if (finish_trained(collector, err) < 0)
		return -1;
	vc_svm_put_evidence(current_fit(collector), &collector->summary, collector->geometry,
	                    collector->plan->task);
	return 0;
}

static bool same_run(const struct vc_svm_job *a, const struct vc_svm_job *b)
{
	return a->fit == b->fit && a->purpose == b->purpose &&
	       (a->purpose == VC_SVM_CALIBRATION ? a->pair == b->pair : a->fold == b->fold);
}

int vc_svm_collect(struct vc_svm_collector *collector, const struct vc_svm_job *job,
                   const struct vc_svm_problem *problem, const struct vc_svm_solution *solution,
                   struct vc_err *err)
{
	if (!same_run(job, &collector->job) && vc_svm_collector_flush(collector, err) < 0)
		return -1;
	collector->job = *job;
	collector->running = true;
	if (job->purpose == VC_SVM_FOLD && collector->plan->calibration_fold)
		keep_values(collector, problem, solution);
	if (!solution)
		return 0;
	if (job->purpose == VC_SVM_FOLD)
		return collector->plan->calibration_fold
		               ? 0
		               : take_fold(collector, problem, solution, err);
	if (job->purpose == VC_SVM_CALIBRATION) {
		take_probes(collector, problem, solution);
		return 0;
	}
	if (job->pair == 0 && start_model(collector, err) < 0)
		return -1;
	return take_final(collector, problem, solution, err);
}
