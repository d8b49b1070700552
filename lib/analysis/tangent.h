/* One Taylor step of the motion and its tangent equations, compiled for each instruction set. */
#ifndef DPI_ANALYSIS_TANGENT_H
#define DPI_ANALYSIS_TANGENT_H

#include "analysis/matrix.h"
#include "methods/stepper.h"

/* An attempt of its own length, as the Taylor method's. `transition` is d(end) / d(start). */
void dpi_tangent_step_scalar(dpi_stepper *stepper, dpi_matrix *transition);
void dpi_tangent_step_vector128(dpi_stepper *stepper, dpi_matrix *transition);
void dpi_tangent_step_avx2(dpi_stepper *stepper, dpi_matrix *transition);

/* Switches that pile up in one instant share their timing, which no matrix holds. So the same four
 * variations go on from step to step, for as long as that lasts. */
typedef struct {
    dpi_matrix transition; /* Since the first of those steps. */
    double delay[4];       /* As in lane_variation, and the next as in lane_tangent. */
    double onset;
} dpi_columns;

/* The same attempt for a model with loads. It moves `columns` to its end. */
void dpi_loaded_tangent_step(dpi_stepper *stepper, dpi_columns *columns);

#endif
