/* One Taylor step of the rigid body with its transition matrix. The motion is expanded once, and
 * LANE_COLUMNS columns of the matrix share a vector. */
#ifndef LANE_TANGENT_H
#define LANE_TANGENT_H

#include "analysis/tangent.h"
#include "taylor/plain_lanes.h"
#include "taylor/variation_lanes.h"

enum { LANE_PASSES = 4 / LANE_COLUMNS };

/* The step in units that the tangent allows. The motion's own series cannot tell: at an equilibrium
 * or in rigid rotation it ends early, while displacements still swing or grow. */
DPI_INLINE double lane_tangent_length(const dpi_taylor_plan *plan, double unit,
                                      lane_varied_term *series) {
    lane radius = lane_all(64);
    for (int n = plan->order - 3; n <= plan->order; n++) {
        double rates[2 * LANE_COLUMNS];
        memcpy(rates, &series[n][2], sizeof rates);
        lane size = lane_all(0);
        for (int e = 0; e < 2 * LANE_COLUMNS; e++) {
            size = lane_max(size, lane_abs(lane_all(rates[e])));
        }
        size = lane_max(size * lane_abs(lane_all(unit)), lane_all(1e-300));
        radius = lane_min(radius, lane_rough_log2(size) * (-1.0 / n));
    }
    return LANE_AT(lane_rough_exp2(radius + plan->log2_stride), 0);
}

/* The sum at x, as the columns of `transition` from `first` on. */
DPI_INLINE void lane_sum_tangent(lane_varied_term *series, int order, double x, int first,
                                 dpi_matrix *transition) {
    lane_varied_term sum = {series[order][0], series[order][1], series[order][2], series[order][3]};
    for (int n = order - 1; n >= 0; n--) {
        LANE_UNROLL
        for (int v = 0; v < 4; v++) {
            sum[v] = sum[v] * x + series[n][v];
        }
    }
    for (int v = 0; v < 4; v++) {
        memcpy(&transition->at[v][first], &sum[v], sizeof sum[v]);
    }
}

/* As lane_taylor_step, but it keeps the factors. Returns the length that the motion allows. */
DPI_INLINE double lane_expand_motion(const dpi_stepper *stepper, double direction,
                                     lane_stored *dense, lane_factors *factors) {
    lane_coefficients k;
    lane_state state;
    memcpy(&k, &stepper->model->coefficients, sizeof k);
    lane_read_links(&stepper->start, &state);
    const int order = stepper->taylor.order;
    lane_series series;
    lane_products products = lane_begin_series(&k, &state, &series);
    const lane longest = lane_choose_unit(&k, direction, &series);
    lane_record_products(&products, &factors->at[0]);
    for (int n = 1; n <= 4 || n <= order; n++) { /* The choice of step reads four orders. */
        lane_extend_series(&k, factors->terms, false, n, &series, &products, &series.term[n],
                           dense + (size_t)(n - 1) * LANE_VARIABLES);
        lane_record_products(&products, &factors->at[n]);
    }
    lane_complete_factors(&series, false, order, factors);
    const lane x = lane_step_in_units(&stepper->taylor, series.term[0].rate, dense);
    return LANE_AT(lane_min(longest, x * lane_abs(series.unit)), 0);
}

DPI_INLINE void lane_expand_columns(const lane_factors *factors, int order, lane_varied_term *x) {
    lane_varied_sums sum = {0};
    lane_add_varied(&factors->at[0], x[0], &sum);
    for (int n = 1; n <= order; n++) {
        lane_varied torque[2];
        lane_vary_torques(factors, n - 1, x, &sum, torque);
        lane_extend_variation(factors, n, torque, NULL, x, &sum);
    }
}

DPI_INLINE void lane_tangent_step(dpi_stepper *stepper, dpi_matrix *transition) {
    dp_attempt *attempt = &stepper->attempt;
    const double span = attempt->h;
    const double direction = span > 0 ? 1 : -1;
    const int order = stepper->taylor.order;
    lane_stored *dense = (lane_stored *)attempt->dense;
    lane_factors factors;
    factors.k = &stepper->model->coefficients;
    factors.terms = stepper->model->terms;
    double length = lane_expand_motion(stepper, direction, dense, &factors);
    const double unit = factors.unit;
    length = length > direction * span ? direction * span : length;

    /* Rates are displaced by one radian a unit, so that all columns are of a size. */
    const double per_unit = 1 / (direction * unit);
    const dpi_matrix start = {
        {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, per_unit, 0}, {0, 0, 0, per_unit}}};
    lane_varied_term series[LANE_PASSES][DP_MAX_DEGREE + 1];
    for (int pass = 0; pass < LANE_PASSES; pass++) {
        for (int v = 0; v < 4; v++) {
            memcpy(&series[pass][0][v], &start.at[v][pass * LANE_COLUMNS], sizeof(lane_varied));
        }
        lane_expand_columns(&factors, order, series[pass]);
        const double allowed =
            lane_tangent_length(&stepper->taylor, unit, series[pass]) * (direction * unit);
        length = length > allowed ? allowed : length;
    }

    lane change[LANE_VARIABLES];
    lane_dense_change(dense, order, lane_all(length * per_unit), change);
    memcpy(attempt->change, change, sizeof change);
    for (int pass = 0; pass < LANE_PASSES; pass++) {
        lane_sum_tangent(series[pass], order, length * per_unit, pass * LANE_COLUMNS, transition);
    }
    for (int v = 0; v < 4; v++) {
        transition->at[v][2] *= direction * unit;
        transition->at[v][3] *= direction * unit;
    }
    attempt->h = direction * length;
    attempt->unit = unit;
    attempt->degree = order;
}

#endif
