/* The derivatives of the equations of motion with respect to the state. */
#ifndef DPI_ANALYSIS_JACOBIAN_H
#define DPI_ANALYSIS_JACOBIAN_H

#include "analysis/matrix.h"
#include "model/dynamics.h"

/* The callbacks' torques per inertia, and their derivatives by angles and rates. */
typedef struct {
    double torque[2];
    double slope[2][4];
} dpi_callback_slopes;

/* `state` holds angles and rates, here and below. Without callbacks, all is zero. */
dp_status dpi_find_callback_slopes(const dpi_model *model, double t, const dpi_state *state,
                                   dpi_callback_slopes *slopes, char *message);

/* The Jacobian in the Lagrangian variables. */
dpi_matrix dpi_rate_jacobian(const dpi_model *model, const double y[4],
                             const dpi_callback_slopes *callbacks);

/* d(angles, momenta) / d(angles, rates) at angles and rates `y`, and its inverse. */
dpi_matrix dpi_momenta_by_rates(const dpi_model *model, const double y[4]);
dpi_matrix dpi_rates_by_momenta(const dpi_model *model, const double y[4]);

#endif
