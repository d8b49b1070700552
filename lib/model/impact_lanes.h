/* What makes the rates jump: a joint that halts or hits a stop, and a jolt of the pivot. */
#ifndef LANE_IMPACT_H
#define LANE_IMPACT_H

#include "model/constants_lanes.h"
#include "model/joints_lanes.h"

typedef struct {
    lane_bits struck; /* A joint hit its stop. The rest holds only there. */
    lane_bits pushed[LANE_JOINTS];
    lane_bits on_min[LANE_JOINTS];
    lane impulse[LANE_JOINTS];
    lane rebound[LANE_JOINTS];          /* The share of each rate that came back. */
    lane_bits may_rebound[LANE_JOINTS]; /* A larger restitution would make it larger. */
    lane before[LANE_JOINTS];           /* The joints' rates. */
    lane after[LANE_JOINTS];
    lane_joint_mass mass;
    lane_pose pose; /* Without a cart, only its s and c. */
} lane_impact;

DPI_INLINE void lane_set_joint_rates(lane_bits changed, const lane rate[2], lane_state *state) {
    for (int i = 0; i < 2; i++) {
        state->y[2 + i] =
            lane_select(changed, lane_flush(i == 0 ? rate[0] : rate[0] + rate[1]), state->y[2 + i]);
        state->carry[2 + i] = lane_where(~changed, state->carry[2 + i]);
    }
}

DPI_INLINE void lane_set_extra(lane_bits changed, int v, lane value, lane_state *state) {
    state->y[v] = lane_select(changed, lane_flush(value), state->y[v]);
    state->carry[v] = lane_where(~changed, state->carry[v]);
}

/* Makes exact the rates that a step has brought to 0. */
DPI_INLINE void lane_halt_joints(const lane_bits halted[2], lane_state *state) {
    lane rate[2];
    lane_to_joints(&state->y[2], rate);
    rate[0] = lane_where(~halted[0], rate[0]);
    rate[1] = lane_where(~halted[1], rate[1]);
    lane_set_joint_rates(halted[0] | halted[1], rate, state);
}

DPI_INLINE void lane_put_on_stops(const lane *p, const lane_joints *joints, lane_bits struck,
                                  lane_state *state) {
    lane shift = lane_all(0);
    for (int j = 0; j < 2; j++) {
        const lane_bits low = LANE_MASK(joints->above_min[j] == 0);
        const lane_bits on = struck & (low | LANE_MASK(joints->below_max[j] == 0));
        shift = lane_where(
            on, shift + (lane_select(low, p[DP_MIN1 + j], p[DP_MAX1 + j]) - joints->angle[j]));
        state->y[j] = lane_select(on, lane_flush(state->y[j] + shift), state->y[j]);
        state->carry[j] = lane_where(~struck, state->carry[j]);
    }
}

/* Stops can pass an impact between them without end. When so many steps in a row have stalled, they
 * count as jammed, and are solved together. If even that goes on, each joint is only kicked off its
 * stop by what the shortest step overshoots, so they count as wedged, and all stay there. */
enum { LANE_JAMMED_STALLS = 40, LANE_WEDGED_STALLS = 56 };

/* Turns back the joints that move into their stops. A rebound whose square is below `least` is too
 * small to matter, and becomes resting contact. A joint that is just leaving its stop takes no
 * part, since holding it could add energy. `cart` is NULL without one. */
DPI_RARE void lane_strike_stops(const lane_coefficients *k, const lane *p, const lane_cart *cart,
                                double direction, lane_bits wanted, const lane least[LANE_JOINTS],
                                lane stalls, lane_state *state, lane_impact *impact) {
    lane_joints joints;
    lane_mode mode = {0};
    lane excess[LANE_JOINTS];
    const int count = lane_find_all_joints(p, cart != NULL, state, &joints);
    const lane_bits jammed = LANE_MASK(stalls >= (double)LANE_JAMMED_STALLS);
    impact->struck = (lane_bits){0};
    for (int j = 0; j < count; j++) {
        impact->before[j] = joints.rate[j];
        const lane rate = direction * joints.rate[j];
        const lane_bits low = LANE_MASK(joints.above_min[j] == 0);
        const lane_bits high = LANE_MASK(joints.below_max[j] == 0);
        const lane_bits arrives = (low & LANE_MASK(rate < 0)) | (high & LANE_MASK(rate > 0));
        const lane_bits takes_part = arrives | jammed | LANE_MASK(rate == 0);
        const lane back = p[DP_RESTITUTION] * rate;
        impact->struck |= wanted & arrives;
        impact->on_min[j] = low;
        impact->may_rebound[j] = arrives & ~(low & high) & ~jammed;
        impact->rebound[j] = lane_where(impact->may_rebound[j] & LANE_MASK(back * back >= least[j]),
                                        p[DP_RESTITUTION]);
        excess[j] = rate + impact->rebound[j] * rate;
        const lane_bits wedged = (low | high) & LANE_MASK(stalls >= (double)LANE_WEDGED_STALLS);
        mode.low[j] = lane_where((high & takes_part) | wedged, lane_all(-INFINITY));
        mode.high[j] = lane_where((low & takes_part) | wedged, lane_all(INFINITY));
    }
    if (!lane_any(impact->struck)) {
        return;
    }
    lane_pose *pose = &impact->pose;
    lane_sincos(state->y[0] - state->y[1], lane_all(0), &pose->s, &pose->c);
    impact->mass = lane_joint_mass_at(k, pose->c);
    if (cart != NULL) {
        for (int i = 0; i < 2; i++) {
            lane_any_sincos(state->y[i], &pose->sin[i], &pose->cos[i]);
        }
        lane_add_cart_mass_at(cart, pose->cos, &impact->mass);
    }
    lane momentum[LANE_JOINTS];
    lane_joint_momenta(&impact->mass, count, excess, momentum);
    if (cart != NULL) {
        lane_solve_mode_on_cart(&impact->mass, momentum, lane_all(0), lane_all(0), &mode);
    } else {
        lane_solve_mode(&impact->mass, momentum, lane_all(0), &mode);
    }
    lane_solve_yield(&impact->mass, count, mode.held, momentum, impact->after);
    for (int j = 0; j < count; j++) {
        impact->pushed[j] = impact->struck & mode.held[j];
        impact->impulse[j] = lane_where(impact->pushed[j], mode.torque[j]);
        impact->after[j] = direction * impact->after[j] - impact->rebound[j] * impact->before[j];
    }
    lane_set_joint_rates(impact->struck, impact->after, state);
    lane_put_on_stops(p, &joints, impact->struck, state);
    if (cart != NULL) {
        const lane_bits low = LANE_MASK(joints.above_min[LANE_CART] == 0);
        lane_set_extra(impact->struck, DPI_CART_V, impact->after[LANE_CART], state);
        lane_set_extra(impact->struck & (low | LANE_MASK(joints.below_max[LANE_CART] == 0)),
                       DPI_CART_X, lane_select(low, p[DP_CART_MIN], p[DP_CART_MAX]), state);
    }
}

/* The jump of the rates when the pivot's velocity jumps by `change`. */
DPI_INLINE void lane_jolt(const lane_coefficients *k, const lane *p, const lane change[2],
                          const lane_pose *pose, lane jump[2]) {
    lane push[2];
    for (int i = 0; i < 2; i++) {
        push[i] = -lane_moment(p, i) * k->per_inertia[i] *
                  (change[0] * pose->cos[i] + change[1] * pose->sin[i]);
    }
    const lane inverse_det = 1.0 / lane_determinant(k, pose);
    for (int i = 0; i < 2; i++) {
        jump[i] = (push[i] - lane_across(k, i, pose->c) * push[1 - i]) * inverse_det;
    }
}

#endif
