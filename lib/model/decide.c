/* From a leaf, or from the outputs of a model, to a class and its scores. */
#include "model/predict.h"
#include <float.h>
#include <math.h>
#include <string.h>

static double finite_part(double value)
{
	return isinf(value) ? copysign(DBL_MAX, value) : value + 0.0;
}

/* Raise the winner by the least step that makes it the first of the highest scores. */
static void break_tie(double *scores, size_t classes, uint32_t winner)
{
	for (size_t c = 0; c < classes; c++)
		if (c < winner ? scores[c] >= scores[winner] : scores[c] > scores[winner])
			scores[winner] = nextafter(scores[c], DBL_MAX);
}

void vc_leaf_shares(double *scores, const struct vc_tree *tree, uint32_t leaf, size_t classes)
{
	const double *mass = tree->mass + leaf * classes;
	double total = 0;

	for (size_t c = 0; c < classes; c++)
		total += mass[c];
	const bool weighed = total > 0 && isfinite(total);

	for (size_t c = 0; c < classes; c++)
		scores[c] = weighed ? mass[c] / total : 1 / (double)classes;
	break_tie(scores, classes, tree->nodes[leaf].label);
}

static uint32_t count_votes(uint16_t *votes, const struct vc_model *model, size_t classes,
                            const double *f)
{
	uint32_t winner = 0;

	memset(votes, 0, classes * sizeof *votes);
	for (size_t m = 0; m < model->machine_count; m++) {
		const uint32_t sides[] = {model->machines[m].negative, model->machines[m].positive};

		votes[sides[f[m] > 0]]++;
	}
	for (uint32_t c = 1; c < classes; c++)
		if (votes[c] > votes[winner])
			winner = c;
	return winner;
}

/* A class's votes, moved by under a fifth according to its machines' values. The winner's extra
 * half keeps it above the classes that tied with it. */
static void vote_scores(double *scores, const uint16_t *votes, const struct vc_model *model,
                        size_t classes, const double *f, uint32_t winner)
{
	memset(scores, 0, classes * sizeof *scores);
	for (size_t m = 0; m < model->machine_count; m++) {
		scores[model->machines[m].positive] += finite_part(f[m]);
		scores[model->machines[m].negative] -= finite_part(f[m]);
	}
	for (size_t c = 0; c < classes; c++) {
		const double sum = finite_part(scores[c]);

		scores[c] = classes == 2 ? sum : votes[c] + sum / (1 + fabs(sum)) / 5;
	}
	if (classes == 2)
		break_tie(scores, classes, winner);
	else
		scores[winner] += 0.5;
}

/* The nearest probabilities in which the winner leads: it and the classes above it share their
 * mean, and it gets the least step more. */
static void pool_with_winner(double *p, size_t classes, uint32_t winner)
{
	double level = p[winner], highest = 0;

	/* Start from all classes above the winner, and shed those that fall below the mean. */
	for (size_t last = 0;;) {
		double sum = p[winner];
		size_t count = 1;

		for (size_t c = 0; c < classes; c++) {
			if (c != winner && p[c] > level) {
				sum += p[c];
				count++;
			}
		}
		if (count == 1 || count == last || sum / (double)count <= level)
			break;
		level = sum / (double)count;
		last = count;
	}
	for (size_t c = 0; c < classes; c++) {
		p[c] = fmin(p[c], level);
		if (c != winner)
			highest = fmax(highest, p[c]);
	}
	p[winner] = highest < level ? level : nextafter(level, 1);
}

/* With two classes, odds that go against the machine's sign stop just short of even. They still
 * rise with f, so the rows keep their order. */
static double log_odds(const struct vc_machine *machine, double f, size_t classes)
{
	const double z = machine->slope * f + machine->shift, faint = 1e-3 * machine->slope * f;

	if (classes > 2)
		return z;
	return f > 0 ? fmax(z, faint) : fmin(z, faint);
}

/* Pairwise coupling in closed form (Price, Knerr, Personnaz and Dreyfus 1995). If the odds of j
 * against i are p_j / p_i, then 1 / p_i is 1 plus their sum over j; as the machines are not quite
 * consistent, the result is normalised. */
static void couple(double *p, const struct vc_model *model, size_t classes, const double *f,
                   uint32_t winner)
{
	const double surest = 600; /* log odds whose sums still fit a double */
	double total = 0;

	memset(p, 0, classes * sizeof *p);
	for (size_t m = 0; m < model->machine_count; m++) {
		const struct vc_machine *machine = &model->machines[m];
		const double z = log_odds(machine, finite_part(f[m]), classes);
		const double odds = exp(fmax(-surest, fmin(surest, z)));

		p[machine->positive] += 1 / odds;
		p[machine->negative] += odds;
	}
	for (size_t c = 0; c < classes; c++) {
		p[c] = p[c] > 0 ? 1 / (1 + p[c]) : 0; /* a class without machines had no rows */
		total += p[c];
	}
	for (size_t c = 0; c < classes; c++)
		p[c] = total > 0 ? p[c] / total : c == winner;
	pool_with_winner(p, classes, winner);
}

static uint32_t decide_by_vote(double *scores, const struct vc_model *model, size_t classes,
                               const double *f)
{
	uint16_t votes[VC_CLASSES_MAX];
	const uint32_t winner = count_votes(votes, model, classes, f);

	if (scores && model->calibrated)
		couple(scores, model, classes, f, winner);
	else if (scores)
		vote_scores(scores, votes, model, classes, f, winner);
	return winner;
}

static uint32_t decide_by_largest(double *scores, const struct vc_model *model, size_t classes,
                                  const double *f)
{
	uint32_t winner = VC_NONE;
	double largest = -INFINITY, least = 0;

	for (size_t m = 0; m < model->machine_count; m++) {
		const uint32_t class = model->machines[m].positive;

		if (f[m] > largest || (f[m] == largest && class < winner)) {
			largest = f[m];
			winner = class;
		}
		least = fmin(least, f[m]);
	}
	if (winner == VC_NONE)
		winner = 0;
	if (!scores)
		return winner;
	for (size_t c = 0; c < classes; c++)
		scores[c] = finite_part(least - 1); /* stays only for a class that had no rows */
	for (size_t m = 0; m < model->machine_count; m++)
		scores[model->machines[m].positive] = finite_part(f[m]);
	break_tie(scores, classes, winner);
	return winner;
}

static uint32_t decide_by_softmax(double *scores, size_t classes, const double *f)
{
	uint32_t winner = classes == 2 && f[0] > 0;
	double total = 0;

	for (uint32_t c = 1; classes != 2 && c < classes; c++)
		winner = f[c] > f[winner] ? c : winner;
	if (!scores)
		return winner;
	if (classes == 2) {
		scores[0] = 1 / (1 + exp(f[0]));
		scores[1] = 1 / (1 + exp(-f[0]));
	} else {
		for (size_t c = 0; c < classes; c++)
			total += scores[c] = exp(finite_part(f[c]) - finite_part(f[winner]));
		for (size_t c = 0; c < classes; c++)
			scores[c] /= total;
	}
	break_tie(scores, classes, winner);
	return winner;
}

int vc_decide(struct vc_predictions *out, size_t i, const struct vc_model *model, const double *f,
              struct vc_err *err)
{
	const size_t outputs = model->machine_count + model->forest.outputs;
	double *scores = out->scores ? out->scores + i * out->classes : NULL;
	bool overflow = model->rule == VC_VALUE && isinf(f[0]);

	for (size_t m = 0; m < outputs; m++)
		overflow |= isnan(f[m]);
	if (overflow)
		return vc_fail(err, VC_EDATA,
		               "the model's value overflows; scale the columns with feature-code");
	if (model->rule == VC_VALUE)
		out->values[i] = f[0] + 0.0;
	else if (model->rule == VC_SOFTMAX)
		out->labels[i] = decide_by_softmax(scores, out->classes, f);
	else if (model->rule == VC_VOTE)
		out->labels[i] = decide_by_vote(scores, model, out->classes, f);
	else
		out->labels[i] = decide_by_largest(scores, model, out->classes, f);
	return 0;
}

double vc_class_distance(const struct vc_model *model, const double *scores, uint32_t class)
{
	double best = scores[class];

	if (vc_model_has_probabilities(model))
		return 1 - scores[class];
	for (size_t c = 0; c < model->target.classes->count; c++)
		best = fmax(best, scores[c]);
	return finite_part(best - scores[class]);
}

bool vc_cover_holds(const struct vc_model *model, const struct vc_predictions *predictions,
                    size_t i, uint32_t class)
{
	const double *scores = predictions->scores + i * predictions->classes;
	const uint32_t predicted = predictions->labels[i];

	/* Without a cut the best score is the predicted class's, and needs no search. */
	if (!model->cut.present && !vc_model_has_probabilities(model))
		return finite_part(scores[predicted] - scores[class]) <= model->cover.radius;
	return class == predicted || vc_class_distance(model, scores, class) <= model->cover.radius;
}
