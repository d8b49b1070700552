/* The joints: their angles q and rates v, their springs, and whether dry friction or a stop holds
 * them. Arrays here have one lane a joint, in either layout. A cart is the third joint, whose
 * entries hold values only where there is one. */
#ifndef LANE_JOINTS_H
#define LANE_JOINTS_H

#include "math/state_lanes.h"
#include "model/cart_lanes.h"

enum { LANE_CART = 2, LANE_JOINTS = 3 };

typedef struct {
    lane angle[LANE_JOINTS];
    lane rate[LANE_JOINTS];
    /* The distances inside the stops. Within rounding of a stop, or past it, they are 0. */
    lane above_min[LANE_JOINTS];
    lane below_max[LANE_JOINTS];
    lane_bits outside[LANE_JOINTS]; /* Past a stop by more than rounding. */
} lane_joints;

/* The id of joint j's parameter, from DP_DRY1, DP_MIN1 or DP_MAX1. */
DPI_INLINE int lane_of_joint(int first, int j) {
    return j < LANE_CART ? first + j : DP_CART_DRY + (first - DP_DRY1) / 2;
}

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

/* `size` is that of the numbers that the joint's angle was made from. */
DPI_INLINE void lane_find_gaps(const lane_parameter *p, int j, lane size, lane_joints *joints) {
    const lane blur = 8 * DBL_EPSILON * size;
    const lane above = joints->angle[j] - LANE_PARAMETER(p, lane_of_joint(DP_MIN1, j));
    const lane below = LANE_PARAMETER(p, lane_of_joint(DP_MAX1, j)) - joints->angle[j];
    joints->above_min[j] = lane_where(LANE_MASK(above > blur), above);
    joints->below_max[j] = lane_where(LANE_MASK(below > blur), below);
    joints->outside[j] = LANE_MASK(lane_min(above, below) < -blur);
}

/* Those of the links. */
LANE_LONG void lane_find_joints(const lane_parameter *p, const lane_state *state,
                                lane_joints *joints) {
    lane turns[2];
    lane_to_joints(state->y, joints->angle);
    lane_to_joints(state->turns, turns);
    lane_to_joints(&state->y[LANE_LINKS], joints->rate);
    LANE_UNROLL
    for (int j = 0; j < 2; j++) {
        const lane q = joints->angle[j] = lane_unwrap(joints->angle[j], turns[j]);
        lane_find_gaps(p, j, j == 0 ? lane_abs(q) : lane_abs(q) + lane_abs(joints->angle[0]) + 4.0,
                       joints);
    }
}

DPI_INLINE void lane_find_cart_joint(const lane_parameter *p, const lane_state *state,
                                     lane_joints *joints) {
    joints->angle[LANE_CART] = lane_extra_of(state, DPI_CART_X);
    joints->rate[LANE_CART] = lane_extra_of(state, DPI_CART_V);
    lane_find_gaps(p, LANE_CART, lane_abs(joints->angle[LANE_CART]), joints);
}

/* Gives their number. */
DPI_OUTLINE int lane_find_all_joints(const lane_parameter *p, bool has_cart,
                                     const lane_state *state, lane_joints *joints) {
    lane_find_joints(p, state, joints);
    if (has_cart) {
        lane_find_cart_joint(p, state, joints);
    }
    return 2 + has_cart;
}

DPI_INLINE lane lane_spring_torque(const lane_parameter *p, const lane_joints *joints, int j) {
    return LANE_PARAMETER(p, DP_SPRING1 + j) * (LANE_PARAMETER(p, DP_REST1 + j) - joints->angle[j]);
}

/* The mass matrix for the joints' rates. */
typedef struct {
    lane own[2];
    lane shared;
    lane lever[2]; /* Between each joint and the cart. */
    lane cart;
} lane_joint_mass;

/* From A_1, A_2 and the entry between them. It is linear, so it serves their variations too. */
DPI_INLINE lane_joint_mass lane_mass_of_joints(lane first, lane second, lane between) {
    return (lane_joint_mass){.own = {(first + between) + (second + between), second},
                             .shared = second + between};
}

DPI_INLINE lane_joint_mass lane_joint_mass_at(const lane_coefficients *k, lane c) {
    const lane first = LANE_FIRST(k->inertia);
    return lane_mass_of_joints(first, LANE_SECOND(k->inertia),
                               first * (LANE_FIRST(k->coupling) * c + LANE_FIRST(k->rotor)));
}

/* Adds the cart, from M and each h_i cos(theta_i). This too is linear. */
DPI_INLINE void lane_add_cart_mass(lane cart, lane first, lane second, lane_joint_mass *mass) {
    mass->lever[0] = first + second;
    mass->lever[1] = second;
    mass->cart = cart;
}

DPI_INLINE void lane_add_cart_mass_at(const lane_cart *cart, const lane cosine[LANE_LINKS],
                                      lane_joint_mass *mass) {
    lane_add_cart_mass(LANE_FROM(cart->mass), LANE_FROM(cart->lever[0]) * LANE_FIRST(cosine),
                       LANE_FROM(cart->lever[1]) * LANE_SECOND(cosine), mass);
}

/* The mass matrix of `count` joints, times their rates. */
DPI_OUTLINE void lane_joint_momenta(const lane_joint_mass *mass, int count, const lane *rate,
                                    lane *momentum) {
    for (int j = 0; j < 2; j++) {
        momentum[j] = mass->own[j] * rate[j] + mass->shared * rate[1 - j];
    }
    if (count == LANE_JOINTS) {
        momentum[0] += mass->lever[0] * rate[LANE_CART];
        momentum[1] += mass->lever[1] * rate[LANE_CART];
        momentum[LANE_CART] =
            mass->cart * rate[LANE_CART] + (mass->lever[0] * rate[0] + mass->lever[1] * rate[1]);
    }
}

/* Where the cart is free, leaves the links' joints the mass and the loads that they then have. */
DPI_INLINE void lane_eliminate_cart(lane_bits held, lane force, lane_joint_mass *mass,
                                    lane load[2]) {
    const lane per_mass = lane_where(~held, 1.0 / mass->cart);
    mass->shared -= mass->lever[0] * mass->lever[1] * per_mass;
    for (int j = 0; j < 2; j++) {
        mass->own[j] -= mass->lever[j] * mass->lever[j] * per_mass;
        load[j] -= mass->lever[j] * (force * per_mass);
    }
}

/* How `count` joints yield to their loads, when those that are held do not. */
DPI_OUTLINE void lane_solve_yield(const lane_joint_mass *whole, int count, const lane_bits *held,
                                  const lane *loads, lane *yield) {
    lane_joint_mass mass = *whole;
    lane load[2] = {loads[0], loads[1]};
    if (count == LANE_JOINTS) {
        lane_eliminate_cart(held[LANE_CART], loads[LANE_CART], &mass, load);
    }
    const lane shared = lane_where(~held[0] & ~held[1], mass.shared);
    const lane lean = shared / mass.own[1];
    yield[0] = lane_where(~held[0], (load[0] - lean * load[1]) / (mass.own[0] - lean * shared));
    yield[1] = lane_where(~held[1], (load[1] - shared * yield[0]) / mass.own[1]);
    if (count == LANE_JOINTS) {
        yield[LANE_CART] = lane_where(
            ~held[LANE_CART],
            (loads[LANE_CART] - (mass.lever[0] * yield[0] + mass.lever[1] * yield[1])) / mass.cart);
    }
}

/* What each joint does: it is held by a torque between `low` and `high`, or slips under one of
 * them. */
typedef struct {
    lane low[LANE_JOINTS];
    lane high[LANE_JOINTS];
    lane torque[LANE_JOINTS];
    lane_bits held[LANE_JOINTS];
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

/* The same pass once more for a cart: solve with it held, and if that is too much for it, again. */
DPI_RARE void lane_solve_mode_on_cart(const lane_joint_mass *whole, const lane loads[LANE_JOINTS],
                                      lane slack, lane cart_slack, lane_mode *mode) {
    lane_joint_mass mass = *whole;
    lane load[2] = {loads[0], loads[1]};
    for (int pass = 0; pass < 2; pass++) {
        lane_solve_mode(&mass, load, slack, mode);
        if (pass == 0) {
            lane yield[2];
            lane_solve_yield(whole, 2, mode->held,
                             (const lane[2]){load[0] + mode->torque[0], load[1] + mode->torque[1]},
                             yield);
            lane_try_to_hold(mode, LANE_CART,
                             (mass.lever[0] * yield[0] + mass.lever[1] * yield[1]) -
                                 loads[LANE_CART],
                             cart_slack);
            lane_eliminate_cart(mode->held[LANE_CART], loads[LANE_CART] + mode->torque[LANE_CART],
                                &mass, load);
        }
    }
}

/* The loads on the joints, from lane_net_torques. */
DPI_INLINE void lane_joint_loads(const lane_coefficients *k, const lane net[LANE_LINKS],
                                 lane load[2]) {
    load[1] = LANE_SECOND(net) * LANE_SECOND(k->inertia);
    load[0] = LANE_FIRST(net) * LANE_FIRST(k->inertia) + load[1];
}

/* Sets the range of joint j's torque, and gives the size of its friction if it slips. */
DPI_INLINE lane lane_bound_torque(const lane_parameter *p, const lane_joints *joints, int j,
                                  lane_mode *mode) {
    const lane dry = LANE_PARAMETER(p, lane_of_joint(DP_DRY1, j));
    const lane_bits still = LANE_MASK(joints->rate[j] == 0);
    const lane slipping = -dry * lane_sign(joints->rate[j]);
    mode->low[j] = lane_select(
        still, lane_select(LANE_MASK(joints->below_max[j] == 0), lane_all(-INFINITY), -dry),
        slipping);
    mode->high[j] = lane_select(
        still, lane_select(LANE_MASK(joints->above_min[j] == 0), lane_all(INFINITY), dry),
        slipping);
    return lane_abs(slipping);
}

DPI_INLINE void lane_widen_hold(int j, lane slack, lane_mode *mode) {
    mode->low[j] -= lane_where(mode->held[j], 2.0 * slack);
    mode->high[j] += lane_where(mode->held[j], 2.0 * slack);
}

/* The share of the loads by which a held torque may pass its limit: well above their rounding. */
#define LANE_HOLDING_SLACK 0x1p-40

/* Gives the slack of the links' joints, whose loads have the size `scale`. */
DPI_RARE lane lane_find_mode_on_cart(const lane_parameter *p, const lane_joints *joints,
                                     const lane_joint_mass *mass, const lane load[LANE_JOINTS],
                                     lane scale, lane_mode *mode) {
    const lane length = LANE_PARAMETER(p, DP_L1);
    const lane force = lane_abs(load[LANE_CART]) + lane_bound_torque(p, joints, LANE_CART, mode);
    const lane slack =
        LANE_HOLDING_SLACK *
        (scale + force * (lane_abs(mass->lever[0]) + lane_abs(mass->lever[1])) / mass->cart);
    const lane cart_slack = LANE_HOLDING_SLACK * (force + scale / length);
    lane_solve_mode_on_cart(mass, load, slack, cart_slack, mode);
    lane_widen_hold(LANE_CART, cart_slack, mode);
    return slack;
}

/* The mode of `count` joints follows from the state and the loads alone, so it needs no memory. A
 * held torque may pass its limit by a slack, and a step lets it pass by twice that: the next step
 * then finds the joint clearly slipping, whatever rounding does. */
DPI_INLINE void lane_find_mode(const lane_coefficients *k, const lane_parameter *p, int count,
                               const lane_joints *joints, const lane_joint_mass *mass,
                               const lane *load, lane_mode *mode) {
    lane scale = LANE_FIRST(k->inertia) * (k->force_rate[0] * k->force_rate[0]);
    LANE_UNROLL
    for (int j = 0; j < 2; j++) {
        scale += lane_abs(load[j]) + lane_bound_torque(p, joints, j, mode);
    }
    lane slack = LANE_HOLDING_SLACK * scale;
    if (count == LANE_JOINTS) {
        slack = lane_find_mode_on_cart(p, joints, mass, load, scale, mode);
    } else {
        lane_solve_mode(mass, load, slack, mode);
    }
    lane_widen_hold(0, slack, mode);
    lane_widen_hold(1, slack, mode);
}

/* Which way a joint slips or is about to: -1 or 1, or 0 without friction on it. */
DPI_INLINE lane lane_slip(const lane_mode *mode, int j) {
    return lane_where(~mode->held[j], -lane_sign(mode->torque[j]));
}

DPI_INLINE lane lane_keep_on_rail(const lane_parameter *p, lane x) {
    return lane_min(LANE_PARAMETER(p, DP_CART_MAX), lane_max(LANE_PARAMETER(p, DP_CART_MIN), x));
}

/* Takes the rounding out of unwrapped angles that would put them past a stop. */
LANE_LONG void lane_keep_within_stops(const lane *p, lane angle[2]) {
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
