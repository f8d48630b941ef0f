#include "csv/rows/sieve.h"
