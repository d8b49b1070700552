#include "base/exact.h"

#include "analysis/tangent.h"
#include "methods/attempt_lanes.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): the step writes to the pool. */
DPI_OUTLINE void step_in_pool(dpi_stepper *stepper, dpi_matrix *transition, double *pool) {
    dp_attempt *attempt = &stepper->attempt;
    const dpi_model *one = stepper->model;
    const dpi_formula *formula = one->parameters.formula;
    const lane_model model =
        lane_model_of(one, &one->coefficients, formula != NULL ? &formula->varied : NULL);
    lane_variation columns[4] = {0};
    for (int n = 0; n < 4; n++) {
        columns[n].y[n] = 1;
        columns[n].delay = NAN;
        columns[n].slot = LANE_NO_SLOT;
    }
    double starts[4 * 4];
    lane_request request = lane_request_of(stepper);
    request.span = fabs(attempt->h);
    const lane_tangent tangent = {.variation = columns,
                                  .pool = pool,
                                  .starts = starts,
                                  .count = 4,
                                  .clock = {attempt->t, stepper->time_rest},
                                  .target = stepper->time_limit};
    dpi_state end = stepper->start;
    lane_step step;
    double *dense = (double *)attempt->dense;
    dpi_varied_step_scalar(&model, &request, &tangent, &end, dense, &step);
    lane_report_step(&model, &step, stepper);

    attempt->h = request.direction * step.length;
    attempt->unit = step.unit;
    attempt->degree = step.order;
    dpi_dense_change(dense, step.order, attempt->h / attempt->unit, attempt->change);
    for (int n = 0; n < 16; n++) {
        transition->at[n / 4][n % 4] = columns[n % 4].y[n / 4];
    }
}

/* A frame of its own, so that only a formula pays for the pool. */
DPI_OUTLINE void step_with_formula(dpi_stepper *stepper, dpi_matrix *transition) {
    double pool[DPI_MAX_VARIED_POOL];
    step_in_pool(stepper, transition, pool);
}

void dpi_loaded_tangent_step(dpi_stepper *stepper, dpi_matrix *transition) {
    if (stepper->model->parameters.formula != NULL) {
        step_with_formula(stepper, transition);
    } else {
        step_in_pool(stepper, transition, NULL);
    }
}
