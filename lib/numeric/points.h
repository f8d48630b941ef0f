/* Rows with their features sorted by how a kernel handles them fastest:
 *   full   features differ in most rows, and are multiplied as dense tiles;
 *   thin   ones have one usual value, as 0/1 columns do, and only the other values cost time;
 *   rare   ones are sparse keys that few rows have, and are matched through an index. */
#ifndef VC_NUMERIC_POINTS_H
#define VC_NUMERIC_POINTS_H
#include "base/mem.h"
#include "numeric/kernel.h"

/* Where each feature goes. */
struct vc_feature_plan {
	size_t full, thin;
	uint32_t *columns; /* the dense columns: the full ones, then the thin */
	double *usual;     /* for each of `columns`; taken off its values. 0 unless rbf */
	size_t key_count;  /* sparse keys that are thin; they come after the thin columns */
	uint32_t *keys;    /* rising */
};

/* All memory comes from an arena, or is borrowed from the rows. */
struct vc_kernel_points {
	struct vc_kernel kernel;
	struct vc_rows
	        common; /* the full features as its dense part, the thin as its sparse part */
	struct vc_rows rare;
	size_t longest;     /* the most thin features in one row */
	double *thin_norms; /* squared lengths over the thin features */

	/* For single precision, where the squared distance times scale^2 is -log2 K. */
	double scale;
	float *scaled;        /* the full features, centred and multiplied by `scale` */
	double *scaled_norms; /* squared lengths over both kinds */
};

/* Plan for `rows`, and arrange them by that plan. */
int vc_points_open(struct vc_kernel_points *points, struct vc_feature_plan *plan,
                   const struct vc_kernel *kernel, const struct vc_rows *rows,
                   struct vc_arena *arena, struct vc_err *err);

/* Arrange `count` rows, from `first` on, by a plan that was made for others. */
int vc_points_like(struct vc_kernel_points *points, const struct vc_feature_plan *plan,
                   const struct vc_kernel *kernel, const struct vc_rows *rows, size_t first,
                   size_t count, struct vc_arena *arena, struct vc_err *err);

/* Fill in the members for single precision. The kernel is rbf. */
int vc_points_centre(struct vc_kernel_points *points, struct vc_arena *arena, struct vc_err *err);

/* Where gamma times a squared length passes this, |u|^2 + |v|^2 - 2 u.v cancels too much. */
#define VC_NORM_LIMIT 1024.0
#endif
