#include "base/exact.h"

#include "analysis/tangent.h"
#include "methods/attempt_lanes.h"
#include "methods/tangent_step_lanes.h"

int32_t dpi_attempt_with_displacements(dp_attempt *attempt, void *displacements) {
    dpi_stepper *stepper = dpi_stepper_of(attempt);
    dpi_displacements *carried = displacements;
    const dpi_model *one = stepper->model;
    const lane_model model = {.k = &one->coefficients,
                              .p = one->parameters.value,
                              .tape = dpi_tape_of(one),
                              .terms = one->terms};
    lane_direction directions[4];
    for (int n = 0; n < 4; n++) {
        directions[n] = (lane_direction){.lead = carried->lead[n], .slot = LANE_NO_SLOT};
        for (int v = 0; v < 4; v++) {
            directions[n].y[v] = carried->matrix.at[v][n];
        }
    }
    lane_request request = lane_request_of(stepper);
    request.span = fabs(attempt->h);
    dpi_state end = stepper->start;
    lane_expansion expansion;
    lane_step step;
    double *dense = (double *)attempt->dense;
    lane_step_with_tangent(&model, &request, &(lane_tangent){directions, 4, false}, &end,
                           &expansion, dense, &step);
    lane_report_step(&expansion, &step, stepper);
    attempt->h = request.direction * step.length;
    attempt->unit = expansion.series.unit;
    attempt->degree = step.order;
    dpi_dense_change(dense, step.order, attempt->h / attempt->unit, attempt->change);
    for (int n = 0; n < 4; n++) {
        carried->lead[n] = directions[n].lead;
        for (int v = 0; v < 4; v++) {
            carried->matrix.at[v][n] = directions[n].y[v];
        }
    }
    return DP_OK;
}
