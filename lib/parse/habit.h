/* Former names of parse/format_tags.h. */
#ifndef VC_PARSE_HABIT_H
#define VC_PARSE_HABIT_H
#include "parse/format_tags.h"

#define vc_habits_length vc_tags_length
#endif
