/* A model as a function of the two columns that a picture spans. For the boundary's own files. */
#ifndef VC_PLOT_BOUNDARY_GRID_H
#define VC_PLOT_BOUNDARY_GRID_H
#include "describe/show.h"
#include "feature/recipe.h"
#include "model/predict.h"
#include "plot/axis.h"

/* Starts as {0}. Only `data` needs freeing. */
struct vc_boundary_grid {
	struct vc_data data;
	const struct vc_column
	        *columns[2];         /* of the data; the second is NULL if there is but one */
	struct vc_plot_axis axes[2]; /* with one column, the second is the target's */
	double *heights;             /* each row's place on the second axis */
	uint32_t *classes;           /* each row's class in the model, or VC_NONE */
	struct vc_recipe **recipes;
};

/* Read show->data, and find the columns from which the model's inputs come. */
int vc_boundary_grid_open(struct vc_boundary_grid *grid, struct vc_showing *show,
                          struct vc_err *err);

/* Fill `out` along one line of the picture: at even steps across, and `height` up, from 0 to 1. */
int vc_boundary_grid_predict(struct vc_predictions *out, const struct vc_boundary_grid *grid,
                             const struct vc_model *model, struct vc_predictor *predictor,
                             double height, struct vc_err *err);
#endif
