/* How far the series of a single quantity holds, by its own scale. */
#ifndef LANE_RADIUS_H
#define LANE_RADIUS_H

#include "taylor/series_lanes.h"
#include "taylor/step_lanes.h"

/* log2 of a series' radius of convergence, from its orders up to `last`. `size` is a least scale.
 */
DPI_OUTLINE lane lane_log2_radius(const lane *series, int last, lane size) {
    lane low[3];
    LANE_UNROLL
    for (int n = 0; n < 3; n++) {
        low[n] = lane_rough_log2(
            lane_max(lane_abs(series[n]), n == 0 ? size + 1e-300 : lane_all(1e-300)));
    }
    lane radius = lane_all(64);
    LANE_UNROLL
    for (int n = last - 3; n <= last; n++) {
        const lane high = lane_rough_log2(lane_abs(series[n]));
        const lane own = lane_max((low[0] - high) * lane_reciprocal[n],
                                  lane_max((low[1] - high) * lane_reciprocal[n - 1],
                                           (low[2] - high) * lane_reciprocal[n - 2]));
        radius = lane_select(LANE_MASK(series[n] == 0), radius, lane_min(radius, own));
    }
    return radius;
}

/* The step, in units, that the series of the extra states allow. A cart's velocity counts as at
 * least `shared`. */
DPI_OUTLINE lane lane_extra_length(const lane_model *model, const dpi_taylor_plan *plan,
                                   const lane_orders *extra, lane shared) {
    lane radius = lane_all(64);
    for (int v = lane_first_driven(model); v < model->extra; v++) {
        const lane least = (v == 1 ? shared : lane_all(0)) + DPI_SMALLEST_VALUE;
        radius = lane_min(radius, lane_log2_radius(extra[v].at, plan->order, least));
    }
    return lane_rough_exp2(radius + plan->log2_stride);
}

/* The sum of the sizes of a series' terms at x. */
DPI_INLINE lane lane_size_over(const lane_orders *series, int order, lane x) {
    lane size = lane_all(0);
    for (int n = order; n >= 0; n--) {
        size = size * x + lane_abs(series->at[n]);
    }
    return size;
}

#endif
