/* Finds the first switch in a step: where a slip ends, a joint meets a stop or breaks away, or a
 * formula has a kink or a jump. Lengths here are in the step's x. */
#ifndef LANE_SWITCHES_H
#define LANE_SWITCHES_H

#include "formula/values_lanes.h"
#include "math/guard_lanes.h"
#include "taylor/step_lanes.h"

/* The shortest step, in the motion's own time. It moves an angle by some 64 units in its last
 * place, which is enough to leave a switch behind. */
#define LANE_RESOLUTION 0x1p-46

/* In shortest steps. An honest motion meets no two switches so close together, time after time. */
#define LANE_STALL_LENGTH 1024.0

typedef struct {
    lane end;               /* In: how far to look. */
    lane x;                 /* Of the first switch, or infinity. */
    lane cause;             /* Of the first switch of a joint that moves. */
    lane halt[LANE_JOINTS]; /* Where each joint's slip ends. */
} lane_search;

DPI_INLINE lane_search lane_new_search(lane end) {
    const lane never = lane_all(INFINITY);
    return (lane_search){end, never, lane_all(LANE_BY_FORCE), {never, never, never}};
}

/* A switch that lies closer than this is stepped over, so that every step gets somewhere. `scale`
 * is the motion's own time. The length grows while the steps stall. */
DPI_INLINE lane lane_shortest_step(lane scale, lane t, bool timed, lane stalls) {
    const lane doublings = lane_round(stalls * 0.125 - 0.4375);
    const lane growth = lane_from_bits((lane_to_bits(doublings + LANE_ROUNDER) + 1023U) << 52U);
    return lane_max(LANE_RESOLUTION * scale, timed ? DBL_EPSILON * lane_abs(t) : lane_all(0)) *
           growth;
}

/* A stall is a step that a switch ends almost at once. Other short steps may lie between them,
 * where a formula has a thin layer. */
DPI_INLINE lane lane_count_stalls(lane stalls, lane_bits switched, lane_bits in_layer, lane length,
                                  lane shortest) {
    return lane_where(LANE_MASK(length <= LANE_STALL_LENGTH * shortest),
                      lane_select(switched, stalls + 1.0, lane_where(in_layer, stalls)));
}

DPI_INLINE lane lane_check_guard(lane *guard, int degree, lane_bits wanted, lane cause,
                                 lane_search *search) {
    const lane x = lane_first_violation(guard, degree, search->end, wanted);
    search->cause = lane_select(LANE_MASK(x < search->x), cause, search->cause);
    search->x = lane_min(x, search->x);
    return x;
}

/* The series of a joint's angle (`first` is 0) or rate (LANE_LINKS), from order 1 on. */
DPI_INLINE void lane_joint_series(const lane_stored *dense, const lane_orders *extra, int degree,
                                  int first, int j, lane *series) {
    if (j == LANE_CART) {
        memcpy(&series[1], &extra[first > 0].at[1], (size_t)degree * sizeof *series);
        return;
    }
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
                                         lane slip, int j, const lane_stored *dense,
                                         const lane_orders *extra, int degree, lane_bits wanted,
                                         lane_search *search) {
    DPI_ASSUME(degree >= 2);
    lane series[DP_MAX_DEGREE + 1];
    lane guard[DP_MAX_DEGREE + 1];
    const lane_bits still = LANE_MASK(joints->rate[j] == 0);
    if (lane_any(wanted & LANE_MASK(slip != 0))) {
        lane_joint_series(dense, extra, degree, LANE_LINKS, j, series);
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
    lane_joint_series(dense, extra, degree, 0, j, series);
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

DPI_INLINE void lane_search_held_joint(const lane_mode *mode, const lane *holding, int j,
                                       int degree, lane_bits wanted, lane_search *search) {
    for (int side = 1; side >= -1; side -= 2) {
        const lane limit = side > 0 ? mode->low[j] : mode->high[j];
        const lane_bits limited = wanted & mode->held[j] & lane_is_finite(limit);
        if (!lane_any(limited)) {
            continue;
        }
        lane guard[DP_MAX_DEGREE + 1];
        guard[0] = (double)side * (mode->torque[j] - limit);
        for (int n = 1; n < degree; n++) {
            guard[n] = (double)side * holding[n];
        }
        guard[degree] = lane_all(0);
        search->x = lane_min(lane_first_violation(guard, degree, search->end, limited), search->x);
    }
}

/* Each switch's argument must stay between its edges. Its series go up to `last`. */
DPI_INLINE void lane_search_formula(const dpi_tape *tape, const lane *pool, int degree, lane last,
                                    lane_bits wanted, lane_search *search) {
    for (int s = tape->leaf_end; s < tape->written_end; s++) {
        const dpi_node *node = &tape->node[s];
        if (!lane_is_watched(tape, node)) {
            continue;
        }
        const lane *row = &pool[tape->node[node->a].row];
        lane edge[2];
        lane_find_edges(node, pool[s], edge);
        for (int e = 0; e < 2; e++) {
            const lane_bits bounded = wanted & lane_is_finite(edge[e]);
            if (!lane_any(bounded)) {
                continue;
            }
            lane guard[DP_MAX_DEGREE + 1];
            guard[0] = (1.0 - 2 * e) * (pool[node->a] - edge[e]);
            for (int n = 1; n < degree; n++) {
                guard[n] =
                    lane_where(bounded & LANE_MASK(last >= (double)n), (1.0 - 2 * e) * row[n]);
            }
            guard[degree] = lane_all(0);
            search->x =
                lane_min(lane_first_violation(guard, degree, search->end, bounded), search->x);
        }
    }
}

/* The square of a joint's rate whose bounce would rise by no more than the tolerance. For a cart,
 * that is a share of link 1's length. */
DPI_INLINE void lane_least_rebounds(const lane_model *model, double tolerance,
                                    const lane_stored *dense, const lane_orders *extra, lane unit,
                                    lane least[LANE_JOINTS]) {
    const lane square = model->k->force_rate[0] * model->k->force_rate[0];
    lane first[2];
    for (int j = 0; j < lane_joint_count(model); j++) {
        const lane size = j == LANE_CART ? LANE_PARAMETER(model->p, DP_L1) : lane_all(1);
        lane_joint_series(dense, extra, 1, LANE_LINKS, j, first);
        least[j] = tolerance * size * (lane_abs(first[1] / unit) + square * size);
    }
}

#endif
