/* What can be measured on a state. `y` holds wrapped angles and rates. */
#ifndef DPI_MODEL_OBSERVABLES_H
#define DPI_MODEL_OBSERVABLES_H

#include "model/dynamics.h"
#include "model/forces.h"

dp_energy dpi_energy(const dpi_model *model, const double y[4]);

double dpi_lowest_potential(const dpi_model *model);

dp_points dpi_points(const dpi_model *model, const double y[4]);

dp_momentum dpi_momentum(const dpi_model *model, const double y[4]);

dp_status dpi_power(const dpi_model *model, double t, const dpi_state *state,
                    double power[DPI_WORK_KINDS], char *message);

/* False if the energy is too low for `link` ever to reach `angle`, in this direction of time. */
bool dpi_can_reach(const dpi_model *model, int direction, const double y[4], int link,
                   double angle);

/* The same for either link and the upright. */
bool dpi_can_flip(const dpi_model *model, int direction, const double y[4]);

#endif
