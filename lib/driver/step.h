/* The open step. Steps run ahead of the time that the user sees: the latest one stays open until a
 * later time is asked for. next_step.c opens it, and only step.c changes it then; a snapshot copies
 * it whole. */
#ifndef DPI_DRIVER_STEP_H
#define DPI_DRIVER_STEP_H

#include "methods/stepper.h"

typedef struct dpi_run dpi_run;

typedef struct {
    dpi_stepper stepper; /* It holds the step's start, length and dense output. */
    int32_t direction;   /* Of time: 1 or -1, or 0 if the next advance must restart. */
    bool open;
    bool dense_ready;
    bool resting; /* The open step is a rest, not the method's work. */
    dpi_clock start_time;
    dpi_clock end_time;
    dpi_state end; /* In the method's variables, as the start is. */
    double unit;   /* The time per unit of x, the dense output's variable. */
    double x_end;  /* The open step's length. */
    double x_now;  /* The place of the run's `state` in it. */
} dpi_step;

/* Drops the open step, after a change of input. */
DPI_INLINE void dpi_restart(dpi_step *step) {
    step->direction = 0;
    step->open = false;
}

/* Starts the steps afresh from the run's state. */
dp_status dpi_begin_steps(dpi_run *run, int direction);

/* Opens a step whose dense output is the straight line to the angles and rates of `end`. */
void dpi_open_straight_step(dpi_run *run, const dpi_state *end, dpi_clock end_time);

/* Runs one of the method's functions on the attempt, and explains any failure. */
dp_status dpi_call_method(dpi_run *run, dp_attempt_fn function);

/* Makes the open step end at x, which is the time `end_time`. */
dp_status dpi_truncate_step(dpi_run *run, double x, dpi_clock end_time);

/* Makes the open step's end the start of the next. */
DPI_INLINE void dpi_close_step(dpi_step *step, int width) {
    dpi_copy_state(&step->end, width, &step->stepper.start);
    step->start_time = step->end_time;
    step->open = false;
}

/* Makes x in the open step, which is the time `now`, the moment that the user sees. */
dp_status dpi_stand_at(dpi_run *run, double x, dpi_clock now);

/* The same for the start of the latest step. */
void dpi_stand_at_start(dpi_run *run);

/* Takes back the steps since dpi_stand_at_start, of a method that carries rates. */
void dpi_rewind(dpi_run *run);

/* Sets row n of the dense output to 0. */
void dpi_clear_order(dpi_run *run, int n);

/* Makes sure that the open step has its dense output. */
dp_status dpi_need_dense(dpi_run *run);

/* The angles and rates on the open step's dense output. */
dp_status dpi_dense_state(dpi_run *run, double x, dpi_state *state);

/* The same, but exact at the step's end, where an impact or a damping factor makes the rates jump.
 */
dp_status dpi_state_at(dpi_run *run, double x, dpi_state *state);

dpi_clock dpi_time_at(const dpi_step *step, double x);

#endif
