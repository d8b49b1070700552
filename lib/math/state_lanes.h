/* Angle reduction, compensated summation, time keeping and dense output. A system and an ensemble
 * both move their states with these, which is why their bits agree. */
#ifndef LANE_STATE_H
#define LANE_STATE_H

#include "math/lane.h"
#include "math/state.h"

#include <dpend/integrator.h>

/* In a state vector the angles come first, then the rates or momenta. */
enum { LANE_VARIABLES = 2 * LANE_LINKS, LANE_STATE_SIZE = DP_MAX_WIDTH * LANE_LINKS / 2 };

/* The series of one extra state, from order 0. The widest vectors have room for a cart only. */
typedef struct {
    lane at[DP_MAX_DEGREE + 1];
} lane_orders;
enum { LANE_MOST_EXTRA = LANE_WIDTH == 8 ? 2 : DPI_MOST_EXTRA };

#if LANE_WIDTH == 1
typedef dpi_state lane_state;
typedef dpi_clock lane_clock;
#else
typedef struct {
    lane y[LANE_STATE_SIZE];
    lane carry[LANE_STATE_SIZE];
    lane turns[LANE_LINKS];
} lane_state;

typedef struct {
    lane hi;
    lane lo;
} lane_clock;
#endif

/* 2 pi in three parts. The first two have 26 bits, so their products with half of the digits of a
 * turn count are exact. */
#define LANE_TURN_1 0x1.921fb5p+2
#define LANE_TURN_2 0x1.110b46p-24
#define LANE_TURN_3 0x1.1a62633145c07p-52
#define LANE_PER_TURN 0x1.45f306dc9c883p-3

DPI_INLINE lane lane_upper_digits(lane turns) {
    return (turns + 0x1.8p77) - 0x1.8p77;
}

/* Takes the whole turns out of an angle of up to DPI_MAX_ANGLE. */
DPI_INLINE lane lane_wrap(lane angle, lane *turns) {
    *turns = lane_round(angle * LANE_PER_TURN);
    const lane upper = lane_upper_digits(*turns);
    const lane lower = *turns - upper;
    const lane rough = (angle - upper * LANE_TURN_1) - lower * LANE_TURN_1;
    return ((rough - upper * LANE_TURN_2) - lower * LANE_TURN_2) - *turns * LANE_TURN_3;
}

DPI_INLINE lane lane_unwrap(lane angle, lane turns) {
    const lane upper = lane_upper_digits(turns);
    const lane lower = turns - upper;
    const lane fine = ((angle + turns * LANE_TURN_3) + lower * LANE_TURN_2) + upper * LANE_TURN_2;
    return (fine + lower * LANE_TURN_1) + upper * LANE_TURN_1;
}

DPI_INLINE lane lane_flush(lane x) {
    return lane_from_bits(lane_to_bits(x) & ~LANE_MASK(lane_abs(x) < DPI_SMALLEST_VALUE));
}

/* A state from unwrapped angles and rates. */
LANE_LONG void lane_start_state(const lane y[LANE_VARIABLES], lane_state *state) {
    LANE_FOR_LINKS (i) {
        state->y[i] = lane_flush(lane_wrap(y[i], &state->turns[i]));
        state->y[LANE_LINKS + i] = lane_flush(y[LANE_LINKS + i]);
        state->carry[i] = state->carry[LANE_LINKS + i] = lane_all(0);
    }
}

DPI_INLINE void lane_unwrap_state(const lane_state *state, lane y[LANE_VARIABLES]) {
    LANE_FOR_LINKS (i) {
        y[i] = lane_unwrap(state->y[i], state->turns[i]);
        y[LANE_LINKS + i] = state->y[LANE_LINKS + i];
    }
}

DPI_INLINE void lane_add_compensated(lane value, lane change, lane *sum, lane *carry) {
    const lane rounded = value + change;
    *carry = change - (rounded - value);
    *sum = lane_flush(rounded);
}

/* to = from + change. They may be the same state. */
LANE_LONG void lane_move_state(const lane_state *from, const lane change[LANE_VARIABLES],
                               lane_state *to) {
    LANE_FOR_LINKS (i) {
        /* The tail of 2 pi joins the change before rounding; dropping it would bias the energy. */
        const lane rotation = change[i] + from->carry[i];
        const lane turns = lane_round((from->y[i] + rotation) * LANE_PER_TURN);
        lane_add_compensated(from->y[i] - turns * (LANE_TURN_1 + LANE_TURN_2),
                             rotation - turns * LANE_TURN_3, &to->y[i], &to->carry[i]);
        to->turns[i] = from->turns[i] + turns;

        const int rate = LANE_LINKS + i;
        lane_add_compensated(from->y[rate], change[rate] + from->carry[rate], &to->y[rate],
                             &to->carry[rate]);
    }
}

/* Set where both angles and rates are within the documented limits, so never for NaN. */
DPI_INLINE lane_bits lane_in_range(const lane y[LANE_VARIABLES]) {
    lane_bits good = ~(lane_bits){0};
    LANE_FOR_LINKS (i) {
        good &= LANE_MASK(lane_abs(y[i]) <= DPI_MAX_ANGLE) &
                LANE_MASK(lane_abs(y[LANE_LINKS + i]) <= DPI_MAX_RATE);
    }
    return good;
}

/* The state at index v of a row. */
DPI_INLINE lane lane_extra_of(const lane_state *state, int v) {
#ifdef LANE_PACKED
    return lane_all(state->y[v / 2][v % 2]);
#else
    return state->y[v];
#endif
}

#if LANE_WIDTH == 1 || defined(LANE_PACKED)
/* Copies a single pendulum's state, but for the extra ones. */
DPI_INLINE void lane_read_links(const dpi_state *from, lane_state *state) {
    memcpy(state->y, from->y, 4 * sizeof(double));
    memcpy(state->carry, from->carry, 4 * sizeof(double));
    memcpy(state->turns, from->turns, sizeof from->turns);
}
#endif

/* first[0] x + first[stride] x^2 + ..., as lane_dense_change has it. */
DPI_INLINE lane lane_change_over(const lane *first, ptrdiff_t stride, int degree, lane x) {
    const lane x2 = x * x;
    lane odd = first[(degree - 2) * stride];
    lane even = first[(degree - 1) * stride];
    for (ptrdiff_t n = degree - 4; n >= 0; n -= 2) {
        odd = odd * x2 + first[n * stride];
        even = even * x2 + first[(n + 1) * stride];
    }
    return odd * x + even * x2;
}

#ifndef LANE_PACKED
/* lane_move_state and lane_in_range for the extra states of a row. */
DPI_INLINE void lane_move_extra(const lane_state *from, int width, const lane *change,
                                lane_state *to) {
    for (int v = 4; v < width; v++) {
        lane_add_compensated(from->y[v], change[v] + from->carry[v], &to->y[v], &to->carry[v]);
    }
}

DPI_INLINE lane_bits lane_extra_in_range(const lane *y, int width) {
    lane_bits good = ~(lane_bits){0};
    for (int v = 4; v < width; v++) {
        good &= LANE_MASK(lane_abs(y[v]) <= DPI_MAX_EXTRA);
    }
    return good;
}

DPI_OUTLINE dpi_state lane_state_at(const lane_state *state, unsigned e) {
    dpi_state one;
    for (size_t n = 0; n < sizeof one / sizeof(double); n++) {
        memcpy((double *)&one + n, (const double *)state + n * LANE_WIDTH + e, sizeof(double));
    }
    return one;
}
#endif

DPI_INLINE lane_clock lane_clock_plus(lane_clock clock, lane duration) {
    const lane sum = clock.hi + duration;
    const lane added = sum - clock.hi;
    const lane tail = ((clock.hi - (sum - added)) + (duration - added)) + clock.lo;
    const lane hi = sum + tail;
    return (lane_clock){hi, tail - (hi - sum)};
}

DPI_INLINE lane lane_time_until(lane_clock clock, lane t) {
    return (t - clock.hi) - clock.lo;
}

/* change = dense[0] x + dense[1] x^2 + ..., for an even degree. `dense` has one row of
 * LANE_VARIABLES a power. Odd and even powers are summed apart, which halves the wait. */
LANE_LONG void lane_dense_change(const lane_stored *dense, int degree, lane x,
                                 lane change[LANE_VARIABLES]) {
    const lane x2 = x * x;
    const lane_stored *row = dense + (size_t)(degree - 2) * LANE_VARIABLES;
    lane odd[LANE_VARIABLES];
    lane even[LANE_VARIABLES];
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        odd[v] = row[v];
        even[v] = row[LANE_VARIABLES + v];
    }
    while (row != dense) {
        row -= (size_t)2 * LANE_VARIABLES;
        LANE_UNROLL
        for (int v = 0; v < LANE_VARIABLES; v++) {
            odd[v] = odd[v] * x2 + row[v];
            even[v] = even[v] * x2 + row[LANE_VARIABLES + v];
        }
    }
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        change[v] = odd[v] * x + even[v] * x2;
    }
}

#endif
