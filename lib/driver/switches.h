/* Steps that end where the forces switch. Taylor finds its own switches. Any other method steps
 * with the switches frozen, which keeps the forces smooth, and its dense output is searched
 * afterwards. */
#ifndef DPI_DRIVER_SWITCHES_H
#define DPI_DRIVER_SWITCHES_H

#include "driver/step.h"

/* The branch at the start of the step that is about to be taken. */
dp_status dpi_freeze_switches(dpi_run *run, dpi_branch *branch);

/* What a formula's Taylor step, with its rule of trust, says of the next step. */
typedef struct {
    double longest; /* No longer step is sure to see every feature, such as a narrow pulse. */
    double safe;    /* Up to this length, the error of a method of order 8 is only rounding. */
} dpi_forecast;

dp_status dpi_preview_formula(dpi_run *run, dpi_forecast *forecast);

/* Where the attempt that was accepted in `branch` has to end. Fills in the stepper's `switching`.
 */
dp_status dpi_find_switch(dpi_run *run, const dpi_branch *branch, double *x);

#endif
