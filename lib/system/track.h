/* The sequence of steps behind a system: starting it, extending it, and reading states off it. */
#ifndef DPI_SYSTEM_TRACK_H
#define DPI_SYSTEM_TRACK_H

#include "system/system.h"

/* Starts the steps afresh from the current state. */
dp_status dpi_begin_track(dp_system *system, int direction);

/* Takes one step toward `target`, which may be infinite, and leaves it open. */
dp_status dpi_open_step(dp_system *system, double target);

/* Makes the open step's end the start of the next. */
DPI_INLINE void dpi_leave_step(dp_system *system) {
    system->stepper.start = system->track.end;
    system->track.start_time = system->track.end_time;
    system->track.open = false;
}

/* Runs one of the method's functions on the attempt, and explains any failure. */
dp_status dpi_call_method(dp_system *system, dp_attempt_fn function);

/* Makes sure that the open step has its dense output. */
dp_status dpi_need_dense(dp_system *system);

/* The angles and rates on the open step's dense output. */
dp_status dpi_dense_state(dp_system *system, double x, dpi_state *state);

/* The same, but exact at the step's end, where a damping factor makes the rates jump. */
dp_status dpi_state_at(dp_system *system, double x, dpi_state *state);

dpi_clock dpi_time_at(const dp_system *system, double x);

/* How far from a fixed step's end a time may lie and still mean that end: k * 0.01 and 10 k * 0.001
 * are the same time to the user, but not always the same double. */
double dpi_grid_slack(const dp_system *system, double t);

#endif
