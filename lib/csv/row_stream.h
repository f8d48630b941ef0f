#include "csv/rows/row_stream.h"
