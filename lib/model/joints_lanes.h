/* The joints: their angles q and rates v, their springs, and whether dry friction or a stop holds
 * them. Arrays here have one lane a joint, in either layout. */
#ifndef LANE_JOINTS_H
#define LANE_JOINTS_H

#include "math/state_lanes.h"
#include "model/equations_lanes.h"

typedef struct {
    lane angle[2];
    lane rate[2];
    /* The distances inside the stops. Within rounding of a stop, or past it, they are 0. */
    lane above_min[2];
    lane below_max[2];
    lane_bits outside[2]; /* Past a stop by more than rounding. */
} lane_joints;

DPI_INLINE void lane_to_joints(const lane link[LANE_LINKS], lane joint[2]) {
    joint[0] = LANE_FIRST(link);
    joint[1] = LANE_SECOND(link) - joint[0];
}

/* Adds joint torques, times `scale`, to the generalised torques on the links. */
DPI_INLINE void lane_add_joint_torques(const lane joint[2], const lane scale[LANE_LINKS],
                                       lane link[LANE_LINKS]) {
    LANE_FOR_LINKS (i) {
        link[i] += LANE_BY_LINK(i, joint[0] - joint[1], joint[1]) * scale[i];
    }
}

DPI_INLINE void lane_find_joints(const lane_parameter *p, const lane_state *state,
                                 lane_joints *joints) {
    lane turns[2];
    lane_to_joints(state->y, joints->angle);
    lane_to_joints(state->turns, turns);
    lane_to_joints(&state->y[LANE_LINKS], joints->rate);
    LANE_UNROLL
    for (int j = 0; j < 2; j++) {
        const lane q = joints->angle[j] = lane_unwrap(joints->angle[j], turns[j]);
        /* The elbow's angle is a difference, and has the rounding of its parts. */
        const lane blur = 8 * DBL_EPSILON *
                          (j == 0 ? lane_abs(q) : lane_abs(q) + lane_abs(joints->angle[0]) + 4.0);
        const lane above = q - LANE_PARAMETER(p, DP_MIN1 + j);
        const lane below = LANE_PARAMETER(p, DP_MAX1 + j) - q;
        joints->above_min[j] = lane_where(LANE_MASK(above > blur), above);
        joints->below_max[j] = lane_where(LANE_MASK(below > blur), below);
        joints->outside[j] = LANE_MASK(lane_min(above, below) < -blur);
    }
}

DPI_INLINE lane lane_spring_torque(const lane_parameter *p, const lane_joints *joints, int j) {
    return LANE_PARAMETER(p, DP_SPRING1 + j) * (LANE_PARAMETER(p, DP_REST1 + j) - joints->angle[j]);
}

/* The mass matrix for the joints' rates. */
typedef struct {
    lane own[2];
    lane shared;
} lane_joint_mass;

/* From A_1, A_2 and the entry between them. It is linear, so it serves their variations too. */
DPI_INLINE lane_joint_mass lane_mass_of_joints(lane first, lane second, lane between) {
    return (lane_joint_mass){{(first + between) + (second + between), second}, second + between};
}

DPI_INLINE lane_joint_mass lane_joint_mass_at(const lane_coefficients *k, lane c) {
    const lane first = LANE_FIRST(k->inertia);
    return lane_mass_of_joints(first, LANE_SECOND(k->inertia),
                               first * (LANE_FIRST(k->coupling) * c + LANE_FIRST(k->rotor)));
}

/* What each joint does: it is held by a torque between `low` and `high`, or slips under one of
 * them. */
typedef struct {
    lane low[2];
    lane high[2];
    lane torque[2];
    lane_bits held[2];
} lane_mode;

DPI_INLINE void lane_try_to_hold(lane_mode *mode, int j, lane needed, lane slack) {
    mode->held[j] = LANE_MASK(mode->low[j] < mode->high[j]) &
                    LANE_MASK(needed >= mode->low[j] - slack) &
                    LANE_MASK(needed <= mode->high[j] + slack);
    mode->torque[j] =
        lane_select(mode->held[j], needed, lane_min(lane_max(needed, mode->low[j]), mode->high[j]));
}

/* Finds the one mode, of nine, in which each held torque is in its range and each slipping joint
 * yields the way it is pushed. It minimises a convex function over a box, so one pass does it:
 * solve for the elbow with the pivot held, and if that is too much for the pivot, once more. */
DPI_INLINE void lane_solve_mode(const lane_joint_mass *mass, const lane load[2], lane slack,
                                lane_mode *mode) {
    lane_try_to_hold(mode, 1, -load[1], slack);
    lane_try_to_hold(mode, 0, mass->shared * ((load[1] + mode->torque[1]) / mass->own[1]) - load[0],
                     slack);
    const lane yield = lane_where(~mode->held[0], (load[0] + mode->torque[0]) / mass->own[0]);
    lane_try_to_hold(mode, 1, mass->shared * yield - load[1], slack);
}

/* The loads on the joints, from lane_net_torques. */
DPI_INLINE void lane_joint_loads(const lane_coefficients *k, const lane net[LANE_LINKS],
                                 lane load[2]) {
    load[1] = LANE_SECOND(net) * LANE_SECOND(k->inertia);
    load[0] = LANE_FIRST(net) * LANE_FIRST(k->inertia) + load[1];
}

/* The mode follows from the state and the loads alone, so it needs no memory. A held torque may
 * pass its limit by a slack, and a step lets it pass by twice that: the next step then finds the
 * joint clearly slipping, whatever rounding does. */
DPI_INLINE void lane_find_mode(const lane_coefficients *k, const lane_parameter *p,
                               const lane_joints *joints, const lane_joint_mass *mass,
                               const lane load[2], lane_mode *mode) {
    lane scale = LANE_FIRST(k->inertia) * (k->force_rate[0] * k->force_rate[0]);
    LANE_UNROLL
    for (int j = 0; j < 2; j++) {
        const lane dry = LANE_PARAMETER(p, DP_DRY1 + j);
        const lane_bits still = LANE_MASK(joints->rate[j] == 0);
        const lane slipping = -dry * lane_sign(joints->rate[j]);
        mode->low[j] = lane_select(
            still, lane_select(LANE_MASK(joints->below_max[j] == 0), lane_all(-INFINITY), -dry),
            slipping);
        mode->high[j] = lane_select(
            still, lane_select(LANE_MASK(joints->above_min[j] == 0), lane_all(INFINITY), dry),
            slipping);
        scale += lane_abs(load[j]) + lane_abs(slipping);
    }
    const lane slack = 0x1p-40 * scale;
    lane_solve_mode(mass, load, slack, mode);
    LANE_UNROLL
    for (int j = 0; j < 2; j++) {
        mode->low[j] -= lane_where(mode->held[j], 2.0 * slack);
        mode->high[j] += lane_where(mode->held[j], 2.0 * slack);
    }
}

/* Which way a joint slips or is about to: -1 or 1, or 0 without friction on it. */
DPI_INLINE lane lane_slip(const lane_mode *mode, int j) {
    return lane_where(~mode->held[j], -lane_sign(mode->torque[j]));
}

/* Takes the rounding out of unwrapped angles that would put them past a stop. */
DPI_INLINE void lane_keep_within_stops(const lane *p, lane angle[2]) {
    angle[0] = lane_min(p[DP_MAX1], lane_max(p[DP_MIN1], angle[0]));
    LANE_UNROLL
    for (int side = -1; side <= 1; side += 2) {
        const lane stop = p[side < 0 ? DP_MIN2 : DP_MAX2];
        const lane_bits past = LANE_MASK(((angle[1] - angle[0]) - stop) * (double)side > 0);
        if (!lane_any(past)) {
            continue;
        }
        const lane on = angle[0] + lane_where(past, stop);
        const lane_bits short_of = LANE_MASK(((on - angle[0]) - stop) * (double)side <= 0);
        const lane nudge = side * DBL_EPSILON * lane_max(lane_abs(on), lane_abs(on - angle[0]));
        angle[1] = lane_select(past, on - lane_where(~short_of, nudge), angle[1]);
    }
}

#endif
