#include "base/exact.h"

#include "analysis/tangent.h"
#include "methods/attempt_lanes.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): the step writes to the pool. */
DPI_OUTLINE void step_in_pool(dpi_stepper *stepper, dpi_columns *columns, double *pool) {
    dp_attempt *attempt = &stepper->attempt;
    const dpi_model *one = stepper->model;
    const dpi_formula *formula = one->parameters.formula;
    const lane_model model =
        lane_model_of(one, &one->coefficients, formula != NULL ? &formula->varied : NULL);
    lane_variation variation[4] = {0};
    for (int n = 0; n < 4; n++) {
        for (int v = 0; v < 4; v++) {
            variation[n].y[v] = columns->transition.at[v][n];
        }
        variation[n].delay = columns->delay[n];
        variation[n].slot = LANE_NO_SLOT;
    }
    double starts[4 * 4];
    lane_request request = lane_request_of(stepper);
    request.span = fabs(attempt->h);
    lane_tangent tangent = {.variation = variation,
                            .pool = pool,
                            .starts = starts,
                            .count = 4,
                            .clock = {attempt->t, stepper->time_rest},
                            .target = stepper->time_limit,
                            .onset = columns->onset};
    dpi_state end;
    lane_step step;
    double *dense = (double *)attempt->dense;
    dpi_varied_step_scalar(&model, &request, &tangent, &stepper->start, dense, &step, &end);
    lane_report_step(&model, &step, stepper);

    attempt->h = request.direction * step.length;
    attempt->unit = step.unit;
    attempt->degree = step.order;
    dpi_dense_change(dense, step.order, attempt->h / attempt->unit, attempt->change);
    for (int n = 0; n < 16; n++) {
        columns->transition.at[n / 4][n % 4] = variation[n % 4].y[n / 4];
        columns->delay[n % 4] = variation[n % 4].delay;
    }
    columns->onset = tangent.onset;
}

/* A frame of its own, so that only a formula pays for the pool. */
DPI_OUTLINE void step_with_formula(dpi_stepper *stepper, dpi_columns *columns) {
    double pool[DPI_MAX_VARIED_POOL];
    step_in_pool(stepper, columns, pool);
}

void dpi_loaded_tangent_step(dpi_stepper *stepper, dpi_columns *columns) {
    if (stepper->model->parameters.formula != NULL) {
        step_with_formula(stepper, columns);
    } else {
        step_in_pool(stepper, columns, NULL);
    }
}
