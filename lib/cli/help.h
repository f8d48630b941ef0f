/* What is written from a program's option tables: its help, and its shell completion. */
#ifndef VC_CLI_HELP_H
#define VC_CLI_HELP_H
#include "cli/cli.h"

/* `tables` ends with NULL. The first `own` of them are the program's; the rest are shared. */
void vc_write_help(struct vc_buf *out, const struct vc_program *program,
                   const struct vc_option *const *tables, size_t own);
void vc_write_bash_completion(struct vc_buf *out, const char *program,
                              const struct vc_option *const *tables);
void vc_write_zsh_completion(struct vc_buf *out, const char *program,
                             const struct vc_option *const *tables);
#endif
