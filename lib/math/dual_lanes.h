/* A number with its derivative. Where only the value is used, the compiler drops the rest. */
#ifndef LANE_DUAL_H
#define LANE_DUAL_H

#include "math/lane.h"

typedef struct {
    lane value;
    lane slope;
} lane_dual;

DPI_INLINE lane_dual lane_plus(lane_dual a, lane_dual b) {
    return (lane_dual){a.value + b.value, a.slope + b.slope};
}

DPI_INLINE lane_dual lane_minus(lane_dual a, lane_dual b) {
    return (lane_dual){a.value - b.value, a.slope - b.slope};
}

DPI_INLINE lane_dual lane_negative(lane_dual a) {
    return (lane_dual){-a.value, -a.slope};
}

DPI_INLINE lane_dual lane_times(lane_dual a, lane_dual b) {
    return (lane_dual){a.value * b.value, a.slope * b.value + a.value * b.slope};
}

DPI_INLINE lane_dual lane_times3(lane_dual a, lane_dual b, lane_dual c) {
    return lane_times(lane_times(a, b), c);
}

DPI_INLINE lane_dual lane_over(lane_dual a, double divisor) {
    return (lane_dual){a.value / divisor, a.slope / divisor};
}

#endif
