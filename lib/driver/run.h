/* A run: one pendulum on its way through time. It is plain data, so assignment copies it, but for
 * the rows of a step with extra states. */
#ifndef DPI_DRIVER_RUN_H
#define DPI_DRIVER_RUN_H

#include "base/failure.h"
#include "driver/events.h"
#include "driver/ledger.h"
#include "driver/rules.h"
#include "driver/step.h"
#include "driver/step_length.h"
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
    /* The jolt of the latest carried frame, spread over it as an acceleration, and its times. */
    double jolt[2];
    double jolt_from;
    double jolt_until;
    bool was_touched; /* The run stands at the end of a frame in which a surface or torso acted. */
    dpi_events events;
    dp_failure failure;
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

/* The time from which the next frame counts, with what the latest one left over. */
DPI_INLINE dpi_clock dpi_frame_start(const dpi_run *run) {
    return (dpi_clock){run->now.hi, run->now.lo + run->frame_remainder};
}

/* next_step.c: takes one step toward `target`, which may be infinite, and leaves it open. */
dp_status dpi_open_step(dpi_run *run, dpi_clock target);

/* advance.c */

/* Starts a new motion from `state`, at the current time. */
void dpi_set_state(dpi_run *run, const dpi_state *state);
void dpi_set_time(dpi_run *run, double t);

/* Adds to the links' rates and to any cart's, as far as the stops allow, and books that as an edit.
 */
void dpi_jump_rates(dpi_run *run, const double jump[3]);

/* Moves to `target`, within what is left of a call. */
dp_status dpi_advance(dpi_run *run, dpi_clock target, dpi_call *call);
dp_status dpi_advance_one_step(dpi_run *run);

/* Moves along a step that was taken elsewhere, straight to the angles and rates of `end`. It held
 * the joints in `held`, and ends with an `impulse` on each. */
dp_status dpi_follow_step(dpi_run *run, const dpi_state *end, dpi_clock end_time, int32_t held,
                          const double impulse[2]);

#endif
