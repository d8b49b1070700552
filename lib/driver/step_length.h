/* Step control: chooses a step's length, and has the method attempt it. */
#ifndef DPI_DRIVER_STEP_LENGTH_H
#define DPI_DRIVER_STEP_LENGTH_H

#include "driver/step.h"

/* What one step tells the next. */
typedef struct {
    bool continuing;     /* The next attempt follows on from the last. */
    bool off_grid;       /* The latest fixed step was cut short of `grid`. */
    dpi_clock grid;      /* The restart's time plus a whole number of fixed steps. */
    double next_length;  /* The controller's proposal, or 0. */
    int32_t short_steps; /* How many in a row were far shorter than the motion suggests. */
} dpi_control;

/* Leaves an accepted attempt in the stepper, no longer than `allowed`. `next` receives what the
 * run's control becomes if the step is kept. */
dp_status dpi_attempt_step(dpi_run *run, double target, double allowed, dpi_control *next);

/* How far from a fixed step's end a time may lie and still mean that end: k * 0.01 and 10 k * 0.001
 * are the same time to the user, but not always the same double. */
double dpi_grid_slack(const dpi_run *run, double t);

#endif
