/* How the library holds a state and a time, so that neither loses digits in a long run. */
#ifndef DPI_MATH_STATE_H
#define DPI_MATH_STATE_H

#include "base/exact.h"

#include <dpend/states.h>
#include <string.h>

#define DPI_MAX_ANGLE 1e15
#define DPI_MANY_TURNS 1e14 /* Below this, an angle is well within its limit. */
#define DPI_MAX_RATE 1e40
#define DPI_MAX_TIME 1e60
#define DPI_MAX_EXTRA 1e100

/* Smaller values become zero. That keeps states clear of the subnormal range, where results would
 * depend on whether the host flushes to zero. */
#define DPI_SMALLEST_VALUE 1e-200

/* The links' four numbers may be followed by *extra* states: a cart's two, then a formula's own.
 * Only as many as the model has hold values. */
enum { DPI_CART_X = 4, DPI_CART_V = 5, DPI_MOST_EXTRA = DP_MAX_WIDTH - 4 };

typedef struct {
    double y[DP_MAX_WIDTH]; /* Two angles within half a turn of zero, then two rates or momenta. */
    double carry[DP_MAX_WIDTH]; /* What rounding has left out of y so far. */
    double turns[2];            /* The whole turns taken out of the angles. */
} dpi_state;

/* Copies no more than a state of this width holds, for the calls that every frame makes. */
DPI_INLINE void dpi_copy_state(const dpi_state *from, int width, dpi_state *to) {
    if (width > 4) {
        *to = *from;
        return;
    }
    memcpy(to->y, from->y, 4 * sizeof(double));
    memcpy(to->carry, from->carry, 4 * sizeof(double));
    memcpy(to->turns, from->turns, sizeof to->turns);
}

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

/* The same for the extra states, in rows of `width`. */
void dpi_move_extra(const dpi_state *from, int width, const double *change, dpi_state *to);
void dpi_extra_change(const double *dense, int width, int degree, double x, double *change);

/* to = from + change for a whole row. The links' part is in `links`, and the rest in `row`. */
DPI_INLINE void dpi_move_row(const dpi_state *from, int width, const double links[4],
                             const double *row, dpi_state *to) {
    dpi_move_state(from, links, to);
    if (width > 4) {
        dpi_move_extra(from, width, row, to);
    }
}

#endif
