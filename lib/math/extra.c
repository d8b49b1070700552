#include "base/exact.h"

#include "math/state_lanes.h"

void dpi_move_extra(const dpi_state *from, int width, const double *change, dpi_state *to) {
    lane_move_extra(from, width, change, to);
}

void dpi_extra_change(const double *dense, int width, int degree, double x, double *change) {
    for (int v = 4; v < width; v++) {
        change[v] = lane_change_over(&dense[v], width, degree, x);
    }
}
