#include "base/exact.h"

#include "base/cpu.h"
#include "math/state.h"

#ifdef DPI_VECTOR128_NAME
#define LANE_WIDTH 2
#define LANE_LAYOUT packed_angles
#define LANE_PACKED
#endif
#include "math/state_lanes.h"

void dpi_move_state(const dpi_state *from, const double change[4], dpi_state *to) {
    lane_state state;
    lane packed_change[LANE_VARIABLES];
    lane_read_links(from, &state);
    memcpy(packed_change, change, sizeof packed_change);
    lane_move_state(&state, packed_change, &state);
    memcpy(to->y, state.y, sizeof packed_change);
    memcpy(to->carry, state.carry, sizeof packed_change);
    memcpy(to->turns, state.turns, sizeof state.turns);
}

void dpi_dense_change(const double *dense, int degree, double x, double change[4]) {
    lane packed_change[LANE_VARIABLES];
    lane_dense_change((const lane_stored *)dense, degree, lane_all(x), packed_change);
    memcpy(change, packed_change, sizeof packed_change);
}
