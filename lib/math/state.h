/* How the library holds a state and a time, so that neither loses digits in a long run. */
#ifndef DPI_MATH_STATE_H
#define DPI_MATH_STATE_H

#include "base/exact.h"

#define DPI_MAX_ANGLE 1e15
#define DPI_MANY_TURNS 1e14 /* Below this, an angle is well within its limit. */
#define DPI_MAX_RATE 1e40
#define DPI_MAX_TIME 1e60

/* Smaller values become zero. That keeps states clear of the subnormal range, where results would
 * depend on whether the host flushes to zero. */
#define DPI_SMALLEST_VALUE 1e-200

typedef struct {
    double y[4];     /* Two angles within half a turn of zero, then two rates or momenta. */
    double carry[4]; /* What rounding has left out of y so far. */
    double turns[2]; /* The whole turns taken out of the angles. */
} dpi_state;

/* The time is hi + lo, and hi is the nearest double. */
typedef struct {
    double hi;
    double lo;
} dpi_clock;

DPI_INLINE double dpi_time_between(dpi_clock from, dpi_clock to) {
    return ((to.hi - from.hi) - from.lo) + to.lo;
}

/* lane_move_state and lane_dense_change for one pendulum, on both links at once. */
void dpi_move_state(const dpi_state *from, const double change[4], dpi_state *to);
void dpi_dense_change(const double *dense, int degree, double x, double change[4]);

#endif
