/* A guard is a polynomial that a step must keep from going negative. This finds where it would. */
#ifndef LANE_GUARD_H
#define LANE_GUARD_H

#include "math/lane.h"
#include "math/roots.h"

/* Divides by x for as long as that leaves a constant of 0, so a motion may start on the bound. */
DPI_INLINE void lane_deflate(lane *guard, int degree) {
    lane_bits on_bound = LANE_MASK(guard[0] == 0);
    if (!lane_any(on_bound)) {
        return;
    }
    lane size = lane_all(0);
    for (int n = 1; n <= degree; n++) {
        size += lane_abs(guard[n]);
    }
    for (on_bound &= LANE_MASK(size > 0); lane_any(on_bound);
         on_bound &= LANE_MASK(guard[0] == 0)) {
        for (int n = 0; n < degree; n++) {
            guard[n] = lane_select(on_bound, guard[n + 1], guard[n]);
        }
        guard[degree] = lane_where(~on_bound, guard[degree]);
    }
}

/* The slow and sure way, for one element: between turning points a polynomial is monotonic. */
DPI_RARE double lane_first_descent(const lane *guard, int degree, unsigned e, double end) {
    (void)e;
    dpi_polynomial polynomial = {.degree = degree};
    for (int n = 0; n <= degree; n++) {
        polynomial.coefficient[n] = LANE_AT(guard[n], e);
    }
    double ends[DP_MAX_DEGREE + 1];
    const int count = dpi_turning_points(&polynomial, end, ends);
    ends[count] = end;
    for (int piece = 0; piece <= count; piece++) {
        if (dpi_polynomial_at(&polynomial, ends[piece]) < 0) {
            return dpi_polynomial_arrival(&polynomial, 0, -1, piece > 0 ? ends[piece - 1] : 0,
                                          ends[piece]);
        }
    }
    return INFINITY;
}

/* The first x in [0, end] at which a guard of even degree goes negative, or infinity. It may change
 * `guard`. Each round moves as far as a parabola that lies below the guard stays positive, so it
 * passes no root, and closes in on one as fast as Newton's method. */
DPI_OUTLINE lane lane_first_violation(lane *guard, int degree, lane end, lane_bits wanted) {
    lane_deflate(guard, degree);
    lane descent = lane_all(0);
    lane bend = lane_all(0);
    for (int n = degree; n >= 2; n--) {
        descent = descent * end + lane_max(-guard[n], lane_all(0));
        bend = bend * end + lane_max(-guard[n], lane_all(0)) * (double)(n * (n - 1));
    }
    const lane least = guard[0] + lane_min(lane_all(0), (guard[1] - descent * end) * end);
    lane root = lane_select(wanted & LANE_MASK(guard[0] < 0), lane_all(0), lane_all(INFINITY));
    lane_bits open = wanted & LANE_MASK(guard[0] > 0) & LANE_MASK(least < 0);
    lane x = lane_all(0);
    lane value = guard[0];
    lane slope = guard[1];
    for (int round = 0; round < 16 && lane_any(open); round++) {
        const lane spread = lane_sqrt(slope * slope + 2.0 * bend * lane_max(value, lane_all(0)));
        const lane_bits falls = LANE_MASK(slope < 0);
        const lane move = lane_select(falls, 2.0 * value, spread + slope) /
                          lane_select(falls, spread - slope, bend);
        x = lane_select(open, x + move, x);
        open &= LANE_MASK(x <= end);
        /* The next move would be the square of this one, and lost in rounding. */
        const lane_bits found = open & falls & LANE_MASK(lane_abs(move) <= 0x1p-27 * x) &
                                LANE_MASK(bend * move * move <= -0x1p-52 * slope * x);
        root = lane_select(found, x * (1 + 4 * DBL_EPSILON), root);
        open &= ~found;
        if (!lane_any(open)) {
            break;
        }
        const lane x2 = x * x;
        lane even = guard[degree];
        lane odd = lane_all(0);
        lane even_slope = lane_all(0);
        lane odd_slope = lane_all(0);
        for (int n = degree - 2; n >= 0; n -= 2) {
            even_slope = even_slope * x2 + even;
            odd_slope = odd_slope * x2 + odd;
            even = even * x2 + guard[n];
            odd = odd * x2 + guard[n + 1];
        }
        value = even + odd * x;
        slope = odd + 2.0 * x * (even_slope + odd_slope * x);
    }
    LANE_FOR_EACH (e, lane_flags(open)) {
        LANE_AT(root, e) = lane_first_descent(guard, degree, e, LANE_AT(end, e));
    }
    return root;
}

#endif
