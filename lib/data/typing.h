/* What convert/ needs of a typed table. */
#ifndef VC_DATA_TYPING_H
#define VC_DATA_TYPING_H
#include "data/reader.h"
#endif
