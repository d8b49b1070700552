/* The derivatives of the equations of motion with respect to the state. */
#ifndef DPI_ANALYSIS_JACOBIAN_H
#define DPI_ANALYSIS_JACOBIAN_H

#include "analysis/matrix.h"
#include "model/loads.h"

/* The loads' torques per inertia, and their derivatives by angles and rates. */
typedef struct {
    double torque[2];
    double slope[2][4];
} dpi_load_slopes;

/* `state` holds angles and rates, here and below. Without loads, all is zero. */
dp_status dpi_find_load_slopes(const dpi_model *model, double t, const dpi_state *state,
                               dpi_load_slopes *slopes, dp_failure *failure);

/* The derivatives by state v of the callbacks' torques, per inertia, and of their force on a cart.
 * `rate` is about how fast the forces change the motion, 1/s. */
dp_status dpi_difference_callbacks(const dpi_model *model, double t, const dpi_state *state, int v,
                                   double rate, double slope[3], dp_failure *failure);

/* Refuses a state at which a joint could be held, where the derivative jumps. */
dp_status dpi_check_smooth(const dpi_model *model, const dpi_state *state, dp_failure *failure);

/* The Jacobian in the Lagrangian variables. */
dpi_matrix dpi_rate_jacobian(const dpi_model *model, const double y[4],
                             const dpi_load_slopes *loads);

/* d(angles, momenta) / d(angles, rates) at angles and rates `y`, and its inverse. */
dpi_matrix dpi_momenta_by_rates(const dpi_model *model, const double y[4]);
dpi_matrix dpi_rates_by_momenta(const dpi_model *model, const double y[4]);

#endif
