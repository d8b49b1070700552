/* Steps that end where the forces switch. Taylor finds its own switches. Any other method steps
 * with the switches frozen, which keeps the forces smooth, and its dense output is searched
 * afterwards. */
#ifndef DPI_DRIVER_SWITCHES_H
#define DPI_DRIVER_SWITCHES_H

#include "driver/step.h"

/* The regime at the start of the step that is about to be taken. */
dp_status dpi_freeze_switches(dpi_run *run, dpi_regime *regime);

/* What a formula's Taylor series says of the next step. */
typedef struct {
    double longest; /* No longer step is sure to see every feature, such as a narrow pulse. */
    double safe;    /* Up to this length, the error of a method of order 8 is only rounding. */
} dpi_forecast;

dp_status dpi_scout_formula(dpi_run *run, dpi_forecast *forecast);

/* Where the attempt that was accepted in `regime` has to end. Fills in the stepper's `switching`.
 */
dp_status dpi_find_switch(dpi_run *run, const dpi_regime *regime, double *x);

/* Makes the step's end the state just after its switch: halted joints are still, and those that ran
 * into a stop have bounced. Gives the impulse on each joint. */
void dpi_land(dpi_run *run, double impulse[2]);

/* The same for rates that have just been made to jump. */
void dpi_respect_stops(const dpi_model *model, dpi_state *state);

#endif
