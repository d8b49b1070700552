/* One Taylor step of the motion and its tangent equations, compiled for each instruction set. */
#ifndef DPI_ANALYSIS_TANGENT_H
#define DPI_ANALYSIS_TANGENT_H

#include "analysis/matrix.h"
#include "methods/stepper.h"

typedef struct {
    double length;         /* Positive in both directions of time. */
    double change[4];      /* Of the angles and rates. */
    dpi_matrix transition; /* d(end) / d(start). */
} dpi_tangent_step;

/* Steps from `stepper->start`, by no more than `span`, whose sign is the direction of time. */
void dpi_tangent_step_scalar(const dpi_stepper *stepper, double span, dpi_tangent_step *step);
void dpi_tangent_step_vector128(const dpi_stepper *stepper, double span, dpi_tangent_step *step);
void dpi_tangent_step_avx2(const dpi_stepper *stepper, double span, dpi_tangent_step *step);

#endif
