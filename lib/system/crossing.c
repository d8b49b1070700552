#include "base/exact.h"

#include "system/crossing.h"

#include "math/elementary.h"
#include "math/state_lanes.h"

#include <math.h>

#define TURN (2 * DPI_PI)

static double place_of(double level, double angle, double turns, double blur) {
    const double nearest = lane_round((angle - level) / TURN);
    const double beyond = angle - (level + nearest * TURN);
    const double side = beyond > 0 ? 1 : -1;
    return 2 * (turns + nearest) + (fabs(beyond) <= blur ? 0 : side);
}

double dpi_starting_place(double level, double angle, double turns) {
    return place_of(level, angle, turns, DBL_EPSILON * (fabs(angle) + TURN * fabs(turns)));
}

bool dpi_is_on_level(double place) {
    return 2 * lane_round(place / 2) == place;
}

dpi_crossing dpi_next_crossing(const dpi_swing *swing, double level, double x, double place) {
    const double start = swing->angle.coefficient[0];
    const double reach = dpi_polynomial_reach(&swing->angle, swing->x_end) * (1 + 1e-12);
    if (place_of(level, start - reach, swing->turns, 0) == place &&
        place_of(level, start + reach, swing->turns, 0) == place) {
        return (dpi_crossing){swing->x_end, place, 0};
    }
    /* Between its turning points the angle is monotonic, so its ends tell what it has crossed. */
    double ends[DP_MAX_DEGREE + 1];
    const int turning_count = dpi_turning_points(&swing->angle, swing->x_end, ends);
    ends[turning_count] = swing->x_end;
    for (int piece = 0; piece <= turning_count; piece++) {
        if (ends[piece] <= x) {
            continue;
        }
        const double end_place =
            place_of(level, dpi_polynomial_at(&swing->angle, ends[piece]), swing->turns, 0);
        const int sense = end_place > place ? 1 : -1;
        const double next_level = place + (dpi_is_on_level(place) ? 2 : 1) * sense;
        if (sense * (end_place - next_level) >= 0) {
            const double target = level + (next_level / 2 - swing->turns) * TURN;
            return (dpi_crossing){
                dpi_polynomial_arrival(&swing->angle, target, sense, x, ends[piece]), next_level,
                sense};
        }
        place = end_place;
        x = ends[piece];
    }
    return (dpi_crossing){swing->x_end, place, 0};
}
