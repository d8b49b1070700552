#include "base/exact.h"

#include "taylor/varied_lanes.h"

dp_status LANE_SHARED(dpi_vary_derivative)(const dpi_formula *formula, const lane_model *model,
                                           double t, const dpi_state *state,
                                           lane_variation *variation, dp_failure *failure) {
    const dpi_taylor_plan plan = dpi_plan_taylor(1, INFINITY, DP_MAX_DEGREE);
    double pool[DPI_MAX_VARIED_POOL];
    double dense[DP_MAX_DEGREE * 4];
    lane_orders extra[2][DPI_MOST_EXTRA];
    lane_request request = {.t = t,
                            .span = INFINITY,
                            .wanted = UINT64_MAX,
                            .plan = &plan,
                            .direction = 1,
                            .extra = extra[0]};
    lane_expansion expansion;
    lane_motion motion;
    lane_step step;
    expansion.pool = pool;
    motion.expansion = &expansion;
    motion.extra = extra[1];
    lane_begin_motion(model, &request, state, dense, &step, &motion);
    motion.order = 1;
    const double edge =
        model->tape != NULL && step.fault == 0 ? lane_find_edge(model->tape, 0, 0, pool) : 0;
    if (model->tape != NULL && edge != 0) {
        lane_check_edge(model, variation, edge, &expansion, &step);
    }
    lane_varied_term series[2];
    lane_expand_variation(&motion, variation, series);
    for (int v = 0; v < 4 + model->extra; v++) {
        variation->y[v] = (v < 4 ? series[1][v] : extra[1][v - 4].at[1]) / step.unit;
        if (!isfinite(variation->y[v]) && model->tape != NULL && step.fault == 0) {
            step.fault = -lane_max(expansion.faults.infinite, model->tape->leaf_end);
        }
    }
    return step.fault == 0 ? DP_OK
                           : dpi_explain_fault(formula, model->tape, (int)step.fault, t, failure);
}
