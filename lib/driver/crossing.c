#include "base/exact.h"

#include "driver/crossing.h"

#include "math/elementary.h"
#include "math/state_lanes.h"

#include <math.h>

#define TURN (2 * DPI_PI)

static double winding_of(double level, double angle, double turns, double blur) {
    const double nearest = lane_round((angle - level) / TURN);
    const double beyond = angle - (level + nearest * TURN);
    const double side = beyond > 0 ? 1 : -1;
    return 2 * (turns + nearest) + (fabs(beyond) <= blur ? 0 : side);
}

double dpi_starting_winding(double level, double angle, double turns) {
    return winding_of(level, angle, turns, DBL_EPSILON * (fabs(angle) + TURN * fabs(turns)));
}

bool dpi_is_on_level(double winding) {
    return 2 * lane_round(winding / 2) == winding;
}

dpi_crossing dpi_next_crossing(const dpi_link_motion *motion, double level, double x,
                               double winding) {
    const double start = motion->angle.coefficient[0];
    const double swing = dpi_polynomial_swing(&motion->angle, motion->x_end) * (1 + 1e-12);
    if (winding_of(level, start - swing, motion->turns, 0) == winding &&
        winding_of(level, start + swing, motion->turns, 0) == winding) {
        return (dpi_crossing){motion->x_end, winding, 0};
    }
    /* Between its turning points the angle is monotonic, so its ends tell what it has crossed. */
    double ends[DP_MAX_DEGREE + 1];
    const int turning_count = dpi_turning_points(&motion->angle, motion->x_end, ends);
    ends[turning_count] = motion->x_end;
    for (int piece = 0; piece <= turning_count; piece++) {
        if (ends[piece] <= x) {
            continue;
        }
        const double end_winding =
            winding_of(level, dpi_polynomial_at(&motion->angle, ends[piece]), motion->turns, 0);
        const int sense = end_winding > winding ? 1 : -1;
        const double next_level = winding + (dpi_is_on_level(winding) ? 2 : 1) * sense;
        if (sense * (end_winding - next_level) >= 0) {
            const double target = level + (next_level / 2 - motion->turns) * TURN;
            return (dpi_crossing){
                dpi_polynomial_arrival(&motion->angle, target, sense, x, ends[piece]), next_level,
                sense};
        }
        winding = end_winding;
        x = ends[piece];
    }
    return (dpi_crossing){motion->x_end, winding, 0};
}
