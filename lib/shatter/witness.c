#include "shatter/witness.h"
#include <math.h>

static double tree_value(const struct vc_witness *witness, const double *x)
{
	const struct vc_witness_node *node = witness->nodes;

	while (node->left)
		node = &witness->nodes[x[node->feature] <= node->cut ? node->left : node->right];
	return node->positive ? 1 : -1;
}

static double polynomial_value(const struct vc_witness *witness, const double *x)
{
	double sum = 0;

	for (size_t t = 0; t < witness->terms; t++) {
		double term = witness->coefficients[t];

		for (size_t j = 0; j < witness->d; j++)
			for (unsigned power = witness->exponents[t * witness->d + j]; power;
			     power--)
				term *= x[j];
		sum += term;
	}
	return sum;
}

double vc_witness_value(const struct vc_witness *witness, const double *x)
{
	double value = witness->shape == VC_SHAPE_BALL ? witness->radius2 : 1;

	switch (witness->shape) {
	case VC_SHAPE_TREE:
		return tree_value(witness, x);
	case VC_SHAPE_POLYNOMIAL:
		return polynomial_value(witness, x);
	case VC_SHAPE_SINE:
		return sin(witness->frequency * x[0]);
	case VC_SHAPE_BOX:
		for (size_t j = 0; j < witness->d; j++)
			value = fmin(value, fmin(x[j] - witness->low[j], witness->high[j] - x[j]));
		break;
	case VC_SHAPE_BALL:
		for (size_t j = 0; j < witness->d; j++)
			value -= (x[j] - witness->centre[j]) * (x[j] - witness->centre[j]);
		break;
	}
	return value;
}
