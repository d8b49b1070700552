/* One step of the Taylor method: the unit of time, the series, and the length of the step. */
#ifndef LANE_TAYLOR_H
#define LANE_TAYLOR_H

#include "taylor/plan.h"
#include "taylor/series_lanes.h"

/* Chooses the unit of time, as a power of two near the motion's own time scale, so that the
 * coefficients stay in range in any units. Returns the longest step worth taking: where the series
 * ends early, as in rigid rotation, nothing else limits it. */
DPI_INLINE lane lane_choose_unit(const lane_coefficients *k, double direction,
                                 lane_series *series) {
    const lane frequency = lane_max(lane_largest(series->term[0].rate),
                                    lane_max(k->force_rate[0], lane_all(1 / DPI_MAX_TIME)));
    const lane decay = k->damping_rate[0] * series->inverse_det;
    series->unit = direction * lane_reciprocal_power(lane_max(frequency, decay));
    return 16.0 * lane_reciprocal_power(frequency);
}

DPI_INLINE lane lane_log2_size(const lane_stored *stored) {
    lane rate[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        rate[i] = stored[i];
    }
    return lane_rough_log2(lane_max(lane_largest(rate), lane_all(1e-300)));
}

/* The step in units. Each of the last four orders of the rates gives a radius of convergence,
 * relative to the speed or the acceleration, whichever is larger. Four are needed: from rest with
 * both links level, three in every four coefficients vanish. */
DPI_INLINE lane lane_step_in_units(const dpi_taylor_plan *plan, const lane rate[LANE_LINKS],
                                   const lane_stored *dense) {
    DPI_ASSUME(plan->order >= 8 && plan->order <= DP_MAX_DEGREE);
    const lane speed = lane_log2_size(rate);
    const lane acceleration = lane_log2_size(dense + LANE_LINKS);
    lane radius = lane_all(64);
    LANE_UNROLL
    for (int back = 3; back >= 0; back--) {
        const int n = plan->order - back;
        const lane size = lane_log2_size(dense + (size_t)(n - 1) * LANE_VARIABLES + LANE_LINKS);
        radius = lane_min(radius, lane_max((speed - size) * lane_reciprocal[n],
                                           (acceleration - size) * lane_reciprocal[n - 1]));
    }
    return lane_rough_exp2(radius + plan->log2_stride);
}

/* An odd order and the even one after it, which goes to `last`. Only even ones have a middle term.
 */
DPI_INLINE void lane_add_two_orders(const lane_coefficients *k, unsigned terms, int pair,
                                    lane_series *series, lane_products *products, lane_term *last,
                                    lane_stored *dense) {
    const int n = 2 * pair;
    DPI_ASSUME(n >= 2 && n <= DP_MAX_DEGREE);
    lane_extend_series(k, terms, false, n - 1, series, products, &series->term[n - 1],
                       dense + (size_t)(n - 2) * LANE_VARIABLES);
    lane_extend_series(k, terms, false, n, series, products, last,
                       dense + (size_t)(n - 1) * LANE_VARIABLES);
}

/* Fills `dense` (one row a power, as in dp_attempt) and `unit`, and returns the step's length,
 * which is positive in both directions of time. */
DPI_INLINE lane lane_taylor_step(const lane_coefficients *k, unsigned terms,
                                 const dpi_taylor_plan *plan, double direction,
                                 const lane_state *state, lane_stored *dense, lane *unit) {
    lane_series series;
    lane_products products = lane_begin_series(k, state, &series);
    const lane longest =
        lane_min(lane_choose_unit(k, direction, &series), lane_all(plan->max_step));

    /* The first two orders are special cases, which this keeps out of the loop. */
    int pair = 1;
    if (LANE_IS_FAST) {
        lane_add_two_orders(k, terms, pair++, &series, &products, &series.term[2], dense);
    }
    do {
        lane_add_two_orders(k, terms, pair, &series, &products, &series.term[(size_t)2 * pair],
                            dense);
    } while (++pair < plan->order / 2);
    /* Of the last order only the rates are used. Taking two orders out of the loop lets the
     * compiler drop four products of the one, and seven of the other. */
    lane_term unused;
    lane_add_two_orders(k, terms, pair, &series, &products, &unused, dense);
    *unit = series.unit;
    return lane_min(longest,
                    lane_step_in_units(plan, series.term[0].rate, dense) * lane_abs(series.unit));
}

#endif
