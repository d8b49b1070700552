/* What can be measured on a state. It holds angles and rates. */
#ifndef DPI_MODEL_OBSERVABLES_H
#define DPI_MODEL_OBSERVABLES_H

#include "model/loads.h"
#include "model/potential.h"

#include <dpend/observables.h>

/* The sources of work that the ledger tells apart. */
enum { DPI_DISSIPATION, DPI_DRIVE, DPI_CALLBACKS, DPI_WORK_KINDS };

/* `above_rest` is measured from dpi_potential_floor. */
dp_energy dpi_energy(const dpi_model *model, const dpi_state *state);

dp_points dpi_points(const dpi_model *model, const dpi_state *state);

dp_momentum dpi_momentum(const dpi_model *model, const dpi_state *state);

dp_status dpi_power(const dpi_model *model, double t, const dpi_state *state,
                    double power[DPI_WORK_KINDS], dp_failure *failure);

/* False if the energy is too low for `link` ever to reach `angle`, in this direction of time. */
bool dpi_can_reach(const dpi_model *model, int direction, const dpi_state *state, int link,
                   double angle);

/* The same for either link and the upright. */
bool dpi_can_flip(const dpi_model *model, int direction, const dpi_state *state);

#endif
