/* Finds the first switch in a step: where a slip ends, a joint meets a stop or breaks away, or a
 * formula has a kink or a jump. Lengths here are in the step's x. */
#ifndef LANE_SWITCHES_H
#define LANE_SWITCHES_H

#include "math/guard_lanes.h"
#include "model/expansion_lanes.h"

/* What ends a step. Each of the first three has one value a joint, and the last one a node. */
enum { LANE_BY_HALT = 0, LANE_BY_MIN = 2, LANE_BY_MAX = 4, LANE_BY_NO_JUMP = 6, LANE_BY_NODE = 7 };

typedef struct {
    lane end; /* In: how far to look. */
    lane x;   /* Of the first switch, or infinity. */
    lane cause;
    lane halt[2]; /* Where each joint's slip ends. */
} lane_search;

DPI_INLINE lane_search lane_new_search(lane end) {
    const lane never = lane_all(INFINITY);
    return (lane_search){end, never, lane_all(LANE_BY_NO_JUMP), {never, never}};
}

/* A switch that lies closer than this is stepped over, so that every step gets somewhere. `scale`
 * is the motion's own time. The length grows while the steps stall. */
DPI_INLINE lane lane_shortest_step(lane scale, lane t, bool timed, lane stalls) {
    const lane doublings = lane_round(stalls * 0.125 - 0.4375);
    const lane growth = lane_from_bits((lane_to_bits(doublings + LANE_ROUNDER) + 1023U) << 52U);
    return lane_max(0x1p-46 * scale, timed ? DBL_EPSILON * lane_abs(t) : lane_all(0)) * growth;
}

DPI_INLINE lane lane_count_stalls(lane stalls, lane_bits switched, lane length, lane shortest) {
    return lane_where(switched & LANE_MASK(length <= 1024.0 * shortest), stalls + 1.0);
}

DPI_INLINE lane lane_check_guard(lane *guard, int degree, lane_bits wanted, lane cause,
                                 lane_search *search) {
    const lane x = lane_first_violation(guard, degree, search->end, wanted);
    search->cause = lane_select(LANE_MASK(x < search->x), cause, search->cause);
    search->x = lane_min(x, search->x);
    return x;
}

/* The series of a joint's angle (`first` is 0) or rate (LANE_LINKS), from order 1 on. */
DPI_INLINE void lane_joint_series(const lane_stored *dense, int degree, int first, int j,
                                  lane *series) {
    for (int n = 1; n <= degree; n++) {
        lane link[LANE_LINKS];
        LANE_FOR_LINKS (i) {
            link[i] = dense[(n - 1) * LANE_VARIABLES + first + i];
        }
        series[n] = j == 0 ? LANE_FIRST(link) : LANE_SECOND(link) - LANE_FIRST(link);
    }
}

/* The switches of a joint that moves. One that starts on a bound is leaving it, as its mode says,
 * so a first term that points the other way is only the error of the polynomial. */
DPI_INLINE void lane_search_moving_joint(const lane_joints *joints, const lane_mode *mode,
                                         lane slip, int j, const lane_stored *dense, int degree,
                                         lane_bits wanted, lane_search *search) {
    DPI_ASSUME(degree >= 2);
    lane series[DP_MAX_DEGREE + 1];
    lane guard[DP_MAX_DEGREE + 1];
    const lane_bits still = LANE_MASK(joints->rate[j] == 0);
    if (lane_any(wanted & LANE_MASK(slip != 0))) {
        lane_joint_series(dense, degree, LANE_LINKS, j, series);
        series[0] = joints->rate[j];
        for (int n = 0; n <= degree; n++) {
            guard[n] = slip * series[n];
        }
        guard[1] = lane_where(~still | LANE_MASK(guard[1] > 0), guard[1]);
        search->halt[j] = lane_check_guard(guard, degree, wanted & LANE_MASK(slip != 0),
                                           lane_all(LANE_BY_HALT + j), search);
    }
    wanted &= ~mode->held[j] & lane_is_finite(lane_min(joints->above_min[j], joints->below_max[j]));
    if (!lane_any(wanted)) {
        return;
    }
    lane_joint_series(dense, degree, 0, j, series);
    lane swing = lane_all(0);
    for (int n = degree; n >= 1; n--) {
        swing = (swing + lane_abs(series[n])) * search->end;
    }
    for (int side = 1; side >= -1; side -= 2) {
        guard[0] = side > 0 ? joints->above_min[j] : joints->below_max[j];
        const lane_bits near = wanted & LANE_MASK(guard[0] <= swing);
        if (!lane_any(near)) {
            continue;
        }
        for (int n = 1; n <= degree; n++) {
            guard[n] = (double)side * series[n];
        }
        const lane_bits leaving = still & LANE_MASK(guard[0] == 0);
        guard[1] = lane_where(~leaving, guard[1]);
        guard[2] = lane_where(~leaving | LANE_MASK(guard[2] > 0), guard[2]);
        (void)lane_check_guard(guard, degree, near,
                               lane_all((side > 0 ? LANE_BY_MIN : LANE_BY_MAX) + j), search);
    }
}

DPI_INLINE void lane_search_held_joint(const lane_expansion *expansion, int j, int degree,
                                       lane_bits wanted, lane_search *search) {
    const lane *holding = expansion->holding[j];
    for (int side = 1; side >= -1; side -= 2) {
        const lane limit = side > 0 ? expansion->mode.low[j] : expansion->mode.high[j];
        const lane_bits limited = wanted & expansion->mode.held[j] & lane_is_finite(limit);
        if (!lane_any(limited)) {
            continue;
        }
        lane guard[DP_MAX_DEGREE + 1];
        guard[0] = (double)side * (expansion->mode.torque[j] - limit);
        for (int n = 1; n < degree; n++) {
            guard[n] = (double)side * holding[n];
        }
        guard[degree] = lane_all(0);
        (void)lane_check_guard(guard, degree, limited, lane_all(LANE_BY_NO_JUMP), search);
    }
}

/* A switch keeps its sign, and a root must not run on below zero. One that stands at 0 may not
 * leave it either way. */
DPI_INLINE void lane_search_formula(const dpi_tape *tape, const lane *pool, int degree,
                                    lane_bits wanted, lane_search *search) {
    for (int w = 0; w < tape->watched_count; w++) {
        const dpi_node *node = &tape->node[tape->watched[w]];
        const bool is_root = node->operation == DPI_SQRT || node->operation == DPI_POWER;
        if (!is_root && (node->operation != DPI_SIGN || node->flags == DPI_POLE)) {
            continue;
        }
        const lane sign = lane_sign(pool[node->at]);
        lane guard[DP_MAX_DEGREE + 1];
        for (int n = 0; n <= degree; n++) {
            guard[n] = lane_select(LANE_MASK(sign == 0), -lane_abs(pool[node->a + n]),
                                   sign * pool[(is_root ? node->at : node->a) + n]);
        }
        (void)lane_check_guard(
            guard, degree, wanted,
            lane_all(is_root ? LANE_BY_NO_JUMP : LANE_BY_NODE + tape->watched[w]), search);
    }
}

/* The square of a joint's rate whose bounce would rise by no more than the tolerance. */
DPI_INLINE void lane_faint_rebounds(const lane_coefficients *k, double tolerance,
                                    const lane_stored *dense, lane unit, lane faint[2]) {
    lane first[2];
    for (int j = 0; j < 2; j++) {
        lane_joint_series(dense, 1, LANE_LINKS, j, first);
        faint[j] = tolerance * (lane_abs(first[1] / unit) + k->force_rate[0] * k->force_rate[0]);
    }
}

#endif
