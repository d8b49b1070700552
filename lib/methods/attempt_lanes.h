/* The Taylor attempt of a single pendulum, whose plain structs have the layout of the lane ones. */
#ifndef LANE_ATTEMPT_H
#define LANE_ATTEMPT_H

#include "methods/loaded_lanes.h"

DPI_INLINE lane_request lane_request_of(const dpi_stepper *stepper) {
    return (lane_request){.plan = &stepper->taylor,
                          .direction = stepper->attempt.h > 0 ? 1 : -1,
                          .t = lane_all(stepper->attempt.t),
                          .span = lane_all(INFINITY),
                          .stalls = lane_all(stepper->switching.stalls),
                          .wanted = ~(lane_bits){0}};
}

DPI_INLINE void lane_report_step(const lane_expansion *expansion, const lane_step *step,
                                 dpi_stepper *stepper) {
    stepper->switching = (dpi_switching){
        .stalls = (int32_t)LANE_AT(step->stalls, 0),
        .held = lane_any(expansion->mode.held[0]) + 2 * lane_any(expansion->mode.held[1]),
        .halted = lane_any(step->halted[0]) + 2 * lane_any(step->halted[1]),
        .switched = lane_any(step->switched),
        .reach = LANE_AT(step->reach, 0)};
    if (LANE_AT(expansion->fault, 0) != 0) {
        stepper->failure =
            dpi_explain_fault(stepper->model->parameters.formula, (int)LANE_AT(expansion->fault, 0),
                              stepper->attempt.t, stepper->message);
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
    memcpy(state, &stepper->start, sizeof *state);
}

DPI_OUTLINE lane lane_loaded_attempt(dpi_stepper *stepper, lane *unit) {
    lane_coefficients k;
    lane_state state;
    lane_read_stepper(stepper, &k, &state);
    const dpi_model *one = stepper->model;
    const lane_model model = {
        .k = &k, .p = one->parameters.value, .tape = dpi_tape_of(one), .terms = one->terms};
    lane pool[DPI_MAX_POOL];
    lane_expansion expansion;
    expansion.pool = pool;
    const lane_request request = lane_request_of(stepper);
    lane_step step;
    lane_loaded_step(&model, &request, &state, &expansion, (lane_stored *)stepper->attempt.dense,
                     &step);
    lane_report_step(&expansion, &step, stepper);
    *unit = expansion.series.unit;
    return step.length;
}

DPI_INLINE void lane_taylor_attempt(dpi_stepper *stepper) {
    lane_coefficients k;
    lane_state state;
    lane_read_stepper(stepper, &k, &state);
    dp_attempt *attempt = &stepper->attempt;
    lane_stored *dense = (lane_stored *)attempt->dense;
    const double direction = attempt->h > 0 ? 1 : -1;
    const unsigned terms = stepper->model->terms;

    lane unit;
    const lane length = terms & DPI_LOAD_TERMS ? lane_loaded_attempt(stepper, &unit)
                                               : lane_taylor_step(&k, terms, &stepper->taylor,
                                                                  direction, &state, dense, &unit);
    lane change[LANE_VARIABLES];
    lane_dense_change(dense, stepper->taylor.order, length * lane_reciprocal_power(unit), change);
    memcpy(attempt->change, change, sizeof change);
    attempt->h = direction * LANE_AT(length, 0);
    attempt->unit = LANE_AT(unit, 0);
    attempt->degree = stepper->taylor.order;
}

#endif
