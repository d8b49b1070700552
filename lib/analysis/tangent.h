/* One Taylor step of the motion and its tangent equations, compiled for each instruction set. */
#ifndef DPI_ANALYSIS_TANGENT_H
#define DPI_ANALYSIS_TANGENT_H

#include "analysis/matrix.h"
#include "methods/stepper.h"

/* An attempt of its own length, as the Taylor method's. `transition` is d(end) / d(start). */
void dpi_tangent_step_scalar(dpi_stepper *stepper, dpi_matrix *transition);
void dpi_tangent_step_vector128(dpi_stepper *stepper, dpi_matrix *transition);
void dpi_tangent_step_avx2(dpi_stepper *stepper, dpi_matrix *transition);

/* The same attempt for a model with loads. */
void dpi_loaded_tangent_step(dpi_stepper *stepper, dpi_matrix *transition);

#endif
