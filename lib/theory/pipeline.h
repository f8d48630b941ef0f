/* The code over pipelines. A pipeline is a list of programs, each with its options, that ends in
 * one row of a fitter. Its weight is 2^-bits, and all weights add up to at most 1 (Kraft's
 * inequality), so that a union bound covers every pipeline that a user could try (Blumer et al.
 * 1987; Langford 2005). vckit-theory(7) states the code. What people type is cheap. */
#ifndef VC_THEORY_PIPELINE_H
#define VC_THEORY_PIPELINE_H
#include "base/list.h"

/* Each of these is a code by itself: the weights of all its values add up to at most 1. */
double vc_code_number(double value);
double vc_code_whole(size_t value); /* 0 takes one bit */
double vc_code_index(size_t count); /* one of `count` things */
double vc_code_text(const char *text);
double vc_code_subset(size_t used, size_t all); /* `used` of `all` columns, at least one */

/* Which program comes next, after data-hold or a filter, or first of all. Where data-hold itself is
 * meant there is no choice, and no cost. INFINITY for a program that the code does not know. */
double vc_code_program(const char *program);

/* Which option is set, if the program has at most VC_CODED_OPTIONS_MAX that are paid for. */
double vc_code_option(const char *program, const char *option);
enum { VC_CODED_OPTIONS_MAX = 64 };

/* That `count` options are set, whatever their order. */
double vc_code_option_count(size_t count);

enum vc_setting_kind {
	VC_SETTING_WORDS, /* any `names`; none for a flag */
	VC_SETTING_NUMBER,
	VC_SETTING_CHOICE,  /* `value`, from 0, among `choices` */
	VC_SETTING_LIST,    /* `list`, of which each row may have taken one value */
	VC_SETTING_INPUTS,  /* `names` chose the input columns */
	VC_SETTING_COLUMN,  /* `names` is one column of the table */
	VC_SETTING_COLUMNS, /* `names` are columns, or ranges of them */
	VC_SETTING_CLASS    /* `names` is one class */
};

/* An option that is paid for, and that was given another value than its default. */
struct vc_setting {
	const char *option;
	enum vc_setting_kind kind;
	double value;
	size_t choices;
	struct vc_numbers list;
	struct vc_names names;
};

/* One program of a pipeline. */
struct vc_stage {
	const char *program;
	const struct vc_setting *settings;
	size_t count;
};

/* The table that a stage read. */
struct vc_stage_table {
	size_t columns;      /* of every kind */
	size_t inputs, used; /* those that could be inputs, and those that are */
	size_t classes;      /* 0 if there are none */
};

/* The value that a row took from a list. */
struct vc_list_choice {
	const char *option;
	double value;
	bool usual; /* it is the option's default */
};

/* The bits of the stage. A list from which there is no choice is paid for whole. */
double vc_stage_bits(const struct vc_stage *stage, const struct vc_stage_table *table,
                     const struct vc_list_choice *choices, size_t choice_count);

/* Equal for two rows only if their stages have the same settings and choices. */
uint64_t vc_stage_digest(const struct vc_stage *stage, const struct vc_list_choice *choices,
                         size_t choice_count);

/* Bits as they are written: rounded up to a hundredth. */
double vc_round_bits(double bits);

/* The share of delta that held errors have: slots 12 to 14 of 16. */
#define VC_HELD_SHARE (3.0 / 16)

/* On a test table, a pipeline that has no held rows is its fitter alone. The weight that the code
 * has for feature-code is then free, and goes to the pipelines that begin with data-hold. */
enum { VC_HOLD_BITS_ON_TESTS = 2 };
#endif
