/* A run: one pendulum on its way through time. It is plain data, so assignment copies it. */
#ifndef DPI_DRIVER_RUN_H
#define DPI_DRIVER_RUN_H

#include "base/message.h"
#include "driver/control.h"
#include "driver/events.h"
#include "driver/ledger.h"
#include "driver/rules.h"
#include "driver/step.h"
#include "driver/switches.h"

struct dpi_run {
    dpi_model model;
    dpi_settings settings;
    dp_integrator integrator; /* Derived from the settings, as is `tolerance`. */
    double tolerance;
    dpi_state state; /* Angles and rates at `now`: what the user sees. */
    dpi_clock now;
    double frame_remainder; /* What the durations of dp_advance_by add up to beyond `now`. */
    dpi_clock goal;         /* Where the latest call was heading. */
    bool exact_goal;        /* The clock is too large to round it to a double. */
    dpi_step step;
    dpi_control control;
    dpi_watchdog watchdog;
    dpi_ledger ledger;
    uint64_t steps;
    uint64_t rejected;
    bool has_tangent; /* Tangent equations follow its steps, and they never rest. */
    dpi_events events;
    char message[DP_MESSAGE_SIZE];
};

/* How fast the state changes, 1/s. */
DPI_INLINE double dpi_motion_rate(const dpi_run *run) {
    const double speed = dpi_rate_size(&run->model, DPI_RATES, run->state.y);
    return speed > run->model.coefficients.force_rate[0] ? speed
                                                         : run->model.coefficients.force_rate[0];
}

/* settings.c: adopts the settings and restarts, unless they conflict with each other or the model.
 */
dp_status dpi_apply_settings(dpi_run *run, const dpi_settings *settings);

/* advance.c */

/* Starts a new motion from `state`, at the current time. */
void dpi_set_state(dpi_run *run, const dpi_state *state);
void dpi_set_time(dpi_run *run, double t);

/* Adds to the rates, as far as the stops allow, and books that as an edit. */
void dpi_jump_rates(dpi_run *run, const double jump[2]);

/* Moves to `target`, and takes the steps that it uses out of `budget`. */
dp_status dpi_advance(dpi_run *run, dpi_clock target, double *budget);
dp_status dpi_advance_one_step(dpi_run *run);

#endif
