#include "csv/rows/fast_numbers.h"
