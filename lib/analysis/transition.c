/* The state-transition matrix over a span of time. */
#include "base/exact.h"

#include "analysis/flow.h"
#include "analysis/jacobian.h"
#include "math/state_lanes.h"

#include <dpend/chaos.h>

#include <math.h>

/* A damped displacement decays for ever, and is kept out of the subnormal range as a state is. */
static dp_status keep_in_range(dpi_matrix *matrix, dp_failure *failure) {
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            if (!isfinite(matrix->at[i][j])) {
                return DPI_FAIL(failure, DP_ERROR_DIVERGED,
                                "an entry of the matrix overflows: the duration is too long");
            }
            matrix->at[i][j] = lane_flush(matrix->at[i][j]);
        }
    }
    return DP_OK;
}

static dp_status find_transition(dpi_flow *flow, dpi_variables variables, double duration,
                                 double matrix[16], double end[4]) {

    const dpi_model *model = &flow->run.model;
    const dpi_matrix from_momenta = dpi_rates_by_momenta(model, flow->run.state.y);

    dpi_matrix total = dpi_identity();
    for (double budget = flow->run.settings.option[DP_OPTION_BUDGET];;) {
        dpi_flow_step step;
        DPI_TRY(dpi_step_flow(flow, duration, DPI_CUT_LAST_STEP, &step));
        if (step.length == 0) {
            break;
        }
        if (budget < 1) {
            return DP_BUDGET_SPENT;
        }
        budget -= step.parts;
        total = dpi_matrix_product(&step.transition, &total);
        DPI_TRY(keep_in_range(&total, &flow->run.failure));
    }

    dpi_state last = flow->run.state;
    if (variables != DPI_RATES && duration != 0) {
        const dpi_matrix to_momenta = dpi_momenta_by_rates(model, last.y);
        total = dpi_matrix_product(&total, &from_momenta);
        total = dpi_matrix_product(&to_momenta, &total);
        DPI_TRY(keep_in_range(&total, &flow->run.failure));
    }
    memcpy(matrix, &total, sizeof total);
    if (end != NULL) {
        dpi_convert_from_rates(model, variables, last.y);
        lane_unwrap_state(&last, end);
    }
    return DP_OK;
}

dp_status dp_transition_matrix(const dp_system *system, int32_t formulation, double duration,
                               double matrix[16], double end[4]) {
    DPI_NEED_POINTERS(system != NULL && matrix != NULL);
    dpi_variables variables = DPI_RATES;
    dpi_flow flow;
    DPI_TRY_REPORTING(system, dpi_variables_of(formulation, &variables, cause));
    DPI_TRY_REPORTING(system, dpi_check_time("duration", duration, cause));
    dp_status status = dpi_begin_flow(&flow, system, duration < 0 ? -1 : 1);
    if (status == DP_OK) {
        status = find_transition(&flow, variables, duration, matrix, end);
    }
    return dpi_report(system, status, &flow.run.failure);
}
