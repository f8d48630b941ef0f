/* Errors are values. A function that fails fills the caller's vc_err and returns -1, and its caller
 * tests for `< 0`. An object starts as {0}, and whoever declared it frees it, whether or not the
 * call that filled it succeeded. */
#ifndef VC_BASE_ERR_H
#define VC_BASE_ERR_H
#include <stddef.h>

#if defined(__GNUC__)
#define VC_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define VC_PRINTF(text, first)
#endif

/* VC_EUSAGE becomes exit status 2, every other failure 1. */
enum vc_code { VC_OK, VC_EUSAGE, VC_EDATA, VC_ESYSTEM, VC_ELIMIT };

/* `text` reads "file:line: column 'age': cause; what to do", and names a command-line option only
 * after a "; ", where the C API can drop it. It may quote users' bytes as they are: whoever prints
 * it escapes them. Its size is fixed, so reporting never allocates. */
struct vc_err {
	enum vc_code code;
	char text[768];
};

void vc_err_set(struct vc_err *err, enum vc_code code, const char *format, ...) VC_PRINTF(3, 4);

/* Put a place, such as "best.tsv:2: ", before the text of an error that is already set. */
void vc_err_prefix(struct vc_err *err, const char *format, ...) VC_PRINTF(2, 3);

/* For `return vc_fail(err, code, format, ...)`. Macros, so that analysers see the -1. */
#define vc_fail(...) (vc_err_set(__VA_ARGS__), -1)
#define vc_fail_memory(err) vc_fail(err, VC_ESYSTEM, "out of memory")
#endif
