/* What makes the rates jump: a joint that halts or hits a stop, and a jolt of the pivot. */
#ifndef LANE_IMPACT_H
#define LANE_IMPACT_H

#include "model/constants_lanes.h"
#include "model/joints_lanes.h"

typedef struct {
    lane_bits struck; /* A joint hit its stop. The rest holds only there. */
    lane_bits pushed[2];
    lane impulse[2];
    lane rebound[2]; /* The share of each rate that came back. */
    lane before[2];  /* The joints' rates. */
    lane after[2];
    lane_joint_mass mass;
    lane s;
    lane c;
} lane_impact;

DPI_INLINE void lane_set_joint_rates(lane_bits changed, const lane rate[2], lane_state *state) {
    for (int i = 0; i < 2; i++) {
        state->y[2 + i] =
            lane_select(changed, lane_flush(i == 0 ? rate[0] : rate[0] + rate[1]), state->y[2 + i]);
        state->carry[2 + i] = lane_where(~changed, state->carry[2 + i]);
    }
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

/* Turns back the joints that move into their stops. A rebound whose square is below `faint` is too
 * small to matter, and becomes resting contact. A joint that is just leaving its stop takes no
 * part, since holding it could add energy, unless the two are `jammed` in an exchange without end.
 */
DPI_OUTLINE void lane_strike_stops(const lane_coefficients *k, const lane *p, double direction,
                                   lane_bits wanted, const lane faint[2], lane_bits jammed,
                                   lane_state *state, lane_impact *impact) {
    lane_joints joints;
    lane_mode mode;
    lane excess[2];
    lane_find_joints(p, state, &joints);
    impact->struck = (lane_bits){0};
    for (int j = 0; j < 2; j++) {
        impact->before[j] = joints.rate[j];
        const lane rate = direction * joints.rate[j];
        const lane_bits low = LANE_MASK(joints.above_min[j] == 0);
        const lane_bits high = LANE_MASK(joints.below_max[j] == 0);
        const lane_bits arrives = (low & LANE_MASK(rate < 0)) | (high & LANE_MASK(rate > 0));
        const lane_bits takes_part = arrives | jammed | LANE_MASK(rate == 0);
        const lane back = p[DP_RESTITUTION] * rate;
        impact->struck |= wanted & arrives;
        impact->rebound[j] =
            lane_where(arrives & ~(low & high) & ~jammed & LANE_MASK(back * back >= faint[j]),
                       p[DP_RESTITUTION]);
        excess[j] = rate + impact->rebound[j] * rate;
        mode.low[j] = lane_where(high & takes_part, lane_all(-INFINITY));
        mode.high[j] = lane_where(low & takes_part, lane_all(INFINITY));
    }
    if (!lane_any(impact->struck)) {
        return;
    }
    lane_sincos(state->y[0] - state->y[1], lane_all(0), &impact->s, &impact->c);
    const lane_joint_mass mass = impact->mass = lane_joint_mass_at(k, impact->c);
    const lane momentum[2] = {mass.own[0] * excess[0] + mass.shared * excess[1],
                              mass.own[1] * excess[1] + mass.shared * excess[0]};
    lane_solve_mode(&mass, momentum, lane_all(0), &mode);
    for (int j = 0; j < 2; j++) {
        impact->pushed[j] = impact->struck & mode.held[j];
        impact->impulse[j] = lane_where(impact->pushed[j], mode.torque[j]);
        impact->after[j] = lane_where(~mode.held[j], direction * momentum[j] / mass.own[j]) -
                           impact->rebound[j] * impact->before[j];
    }
    lane_set_joint_rates(impact->struck, impact->after, state);
    lane_put_on_stops(p, &joints, impact->struck, state);
}

/* The jump of the rates when the pivot's velocity jumps by `change`. */
DPI_INLINE void lane_jolt(const lane_coefficients *k, const lane *p, const lane change[2],
                          const lane angle[2], lane jump[2]) {
    lane_pose pose;
    lane push[2];
    lane_find_pose(angle, lane_all(0), &pose);
    for (int i = 0; i < 2; i++) {
        push[i] = -lane_moment(p, i) * k->per_inertia[i] *
                  (change[0] * pose.cos[i] + change[1] * pose.sin[i]);
    }
    const lane inverse_det = 1.0 / lane_determinant(k, &pose);
    for (int i = 0; i < 2; i++) {
        jump[i] = (push[i] - lane_across(k, i, pose.c) * push[1 - i]) * inverse_det;
    }
}

#endif
