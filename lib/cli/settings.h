/* A command line as a stage of a pipeline: the options that are paid for and differ from their
 * defaults. It reads the table of options, so a new option cannot be forgotten. */
#ifndef VC_CLI_SETTINGS_H
#define VC_CLI_SETTINGS_H
#include "cli/option.h"

struct vc_option_value;

/* Before parsing, copy the value of every option of `tables`, a list that ends with NULL. */
int vc_copy_defaults(const struct vc_option_value **defaults, const struct vc_option *const *tables,
                     struct vc_arena *arena, struct vc_err *err);

/* After parsing, fill in the settings of `stage`. */
int vc_collect_settings(struct vc_stage *stage, const struct vc_option_value *defaults,
                        const struct vc_option *const *tables, struct vc_arena *arena,
                        struct vc_err *err);
#endif
