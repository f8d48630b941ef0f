#include "learn/svm/linear/linear_solver.h"
