/* The tangent equations: they follow the driver's steps on a private copy of a run, and give each
 * step its state-transition matrix. */
#ifndef DPI_ANALYSIS_FLOW_H
#define DPI_ANALYSIS_FLOW_H

#include "analysis/matrix.h"
#include "system/system.h"

/* Assignment copies it. */
typedef struct {
    dpi_run run; /* Its `state` and `now` are at the end of the latest step. */
    dpi_monitor monitor;
    uint32_t steps;
    double origin;   /* The system's time at the start. */
    dpi_matrix left; /* Projects onto the displacements that the stops have left. */

    /* For callbacks only. */
    int32_t substeps;    /* Taken within the open step. */
    bool sampled;        /* `jacobian` is known. */
    dpi_matrix jacobian; /* At `now`. */
    double next_length;  /* The proposal for the tangent's next step. */
    double load_rate;    /* The rate that the callbacks' forces set at `now`, 1/s. */
} dpi_flow;

typedef struct {
    double length; /* Positive, or 0 if no step was taken. */
    int32_t parts; /* The steps of the method that it took. */
    dpi_matrix transition;
} dpi_flow_step;

/* A step that is cut short at the end of a run would put a longer run on another trajectory. */
typedef enum { DPI_WHOLE_STEPS_ONLY, DPI_CUT_LAST_STEP } dpi_ending;

/* `direction` is that of time. Failures are explained in the copy's message, here and below. */
dp_status dpi_begin_flow(dpi_flow *flow, const dp_system *system, int direction);

/* Takes a step toward the time `duration` after the start, unless it is there, or `ending` forbids
 * the step. A failure leaves the flow where it was. */
dp_status dpi_step_flow(dpi_flow *flow, double duration, dpi_ending ending, dpi_flow_step *step);

/* sampled.c: the same for a system with force callbacks, toward the system's time `end`. */
dp_status dpi_step_sampled(dpi_flow *flow, dpi_clock end, dpi_ending ending, dpi_flow_step *step);

DPI_INLINE double dpi_flow_elapsed(const dpi_flow *flow) {
    return (flow->run.now.hi - flow->origin) + flow->run.now.lo;
}

#endif
