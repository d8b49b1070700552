/* One Taylor step of the motion and its tangent equations, compiled for each instruction set. */
#ifndef DPI_ANALYSIS_TANGENT_H
#define DPI_ANALYSIS_TANGENT_H

#include "analysis/matrix.h"
#include "methods/stepper.h"

/* An attempt of its own length, as the Taylor method's. `transition` is d(end) / d(start). */
void dpi_tangent_step_scalar(dpi_stepper *stepper, dpi_matrix *transition);
void dpi_tangent_step_vector128(dpi_stepper *stepper, dpi_matrix *transition);
void dpi_tangent_step_avx2(dpi_stepper *stepper, dpi_matrix *transition);

/* Four displacements, and how much later each met the switch that ended the last step. */
typedef struct {
    dpi_matrix matrix;
    double lead[4];
} dpi_displacements;

/* The same attempt for a model with loads or rotors. It carries `displacements` to the step's end.
 */
int32_t dpi_attempt_with_displacements(dp_attempt *attempt, void *displacements);

#endif
