/* The lines that every scoring script has, and those for each form of model. Each list ends with
 * NULL. */
#ifndef VC_EXPORT_AWK_H
#define VC_EXPORT_AWK_H

extern const char *const vc_awk_common[], *const vc_awk_tree[], *const vc_awk_linear[];
#endif
