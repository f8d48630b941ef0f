/* The lines that every scoring script has, and those for sparse columns. Each list ends with NULL.
 */
#ifndef VC_EXPORT_AWK_H
#define VC_EXPORT_AWK_H

extern const char *const vc_awk_common[], *const vc_awk_sparse[];
#endif
