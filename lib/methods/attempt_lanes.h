/* The Taylor attempt of a single pendulum, whose plain structs have the layout of the lane ones. */
#ifndef LANE_ATTEMPT_H
#define LANE_ATTEMPT_H

#include "methods/stepper.h"
#include "taylor/plain_lanes.h"
#include "taylor/step_lanes.h"

DPI_INLINE lane_request lane_request_of(const dpi_stepper *stepper) {
    return (lane_request){.plan = &stepper->taylor,
                          .direction = stepper->attempt.h > 0 ? 1 : -1,
                          .t = lane_all(stepper->attempt.t),
                          .span = lane_all(INFINITY),
                          .stalls = lane_all(stepper->switching.stalls),
                          .wanted = ~(lane_bits){0},
                          .sides = stepper->branch != NULL ? stepper->branch->side : NULL};
}

/* One bit a joint. */
DPI_INLINE int32_t lane_joint_bits(const lane_bits of_joint[LANE_JOINTS]) {
    return lane_any(of_joint[0]) + 2 * lane_any(of_joint[1]) + 4 * lane_any(of_joint[LANE_CART]);
}

DPI_INLINE void lane_report_step(const lane_model *model, const lane_step *step,
                                 dpi_stepper *stepper) {
    stepper->switching = (dpi_switching){.stalls = (int32_t)LANE_AT(step->stalls, 0),
                                         .held = lane_joint_bits(step->held),
                                         .halted = lane_joint_bits(step->halted),
                                         .switched = lane_any(step->switched),
                                         .leaps = lane_any(step->leaps)};
    if (LANE_AT(step->fault, 0) != 0) {
        stepper->status =
            dpi_explain_fault(stepper->model->parameters.formula, model->tape,
                              (int)LANE_AT(step->fault, 0), stepper->attempt.t, stepper->failure);
    }
}

/* Each kind of step makes its own copies, lane by lane, so that the plain one loads only what it
 * uses. */
DPI_INLINE void lane_read_stepper(const dpi_stepper *stepper, lane_coefficients *k,
                                  lane_state *state) {
    LANE_UNROLL_FULLY
    for (size_t n = 0; n < sizeof *k / sizeof(lane); n++) {
        ((lane *)k)[n] = ((const lane_stored *)&stepper->model->coefficients)[n];
    }
    lane_read_links(&stepper->start, state);
}

DPI_INLINE void lane_report_extra(const lane_orders *extra, const lane_step *step,
                                  dpi_stepper *stepper) {
    const int width = stepper->model->width;
    dpi_wide_attempt *wide = stepper->wide;
    const lane x = step->length * lane_reciprocal_power(step->unit);
    for (int v = 4; v < width; v++) {
        for (int n = 0; n < step->order; n++) {
            wide->dense[n * width + v] = LANE_AT(extra[v - 4].at[n + 1], 0);
        }
        wide->change[v] = LANE_AT(lane_change_over(&extra[v - 4].at[1], 1, step->order, x), 0);
    }
}

DPI_OUTLINE lane lane_loaded_attempt(dpi_stepper *stepper, lane *unit) {
    lane_coefficients k;
    lane_state state;
    lane_read_stepper(stepper, &k, &state);
    const dpi_model *one = stepper->model;
    const lane_model model = lane_model_of(one, &k, dpi_tape_of(one));
    lane_orders extra[DPI_MOST_EXTRA];
    lane_request request = lane_request_of(stepper);
    request.extra = extra;
    if (model.extra > 0) {
        memcpy(state.y, stepper->start.y, sizeof state.y);
    }
    lane_step step;
    LANE_SHARED(dpi_loaded_step)
    (&model, &request, &state, (lane_stored *)stepper->attempt.dense, &step);
    lane_report_step(&model, &step, stepper);
    if (model.extra > 0) {
        lane_report_extra(extra, &step, stepper);
    }
    *unit = step.unit;
    return step.length;
}

DPI_OUTLINE lane lane_plain_attempt(dpi_stepper *stepper, lane *unit) {
    lane_coefficients k;
    lane_state state;
    lane_read_stepper(stepper, &k, &state);
    return lane_taylor_step(&k, stepper->model->terms, &stepper->taylor,
                            stepper->attempt.h > 0 ? 1 : -1, &state,
                            (lane_stored *)stepper->attempt.dense, unit);
}

/* `loaded` says whether the model has loads, which a kernel for formulas knows. */
DPI_INLINE void lane_taylor_attempt(dpi_stepper *stepper, bool loaded) {
    dp_attempt *attempt = &stepper->attempt;
    lane_stored *dense = (lane_stored *)attempt->dense;
    const double direction = attempt->h > 0 ? 1 : -1;
    lane unit;
    const lane length =
        loaded ? lane_loaded_attempt(stepper, &unit) : lane_plain_attempt(stepper, &unit);
    lane change[LANE_VARIABLES];
    lane_dense_change(dense, stepper->taylor.order, length * lane_reciprocal_power(unit), change);
    memcpy(attempt->change, change, sizeof change);
    attempt->h = direction * LANE_AT(length, 0);
    attempt->unit = LANE_AT(unit, 0);
    attempt->degree = stepper->taylor.order;
}

#endif
