/* A variation across the switch that ends a step.
 *
 * The varied motion meets a joint's switch later, by some `delay`. So the variation follows the
 * motion for that long, takes the linearised impact, and goes back under the forces that act after
 * the switch. Together that is the saltation matrix. A formula's jumps add their impulses, each
 * with its own timing (formula/jumps_lanes.h). */
#ifndef LANE_SALTATION_H
#define LANE_SALTATION_H

#include "formula/jumps_lanes.h"
#include "taylor/forcing_lanes.h"

/* Impacts can pile up in one instant, ever slower. Below this share of the motion's pace, the
 * variation's distance from a stop has no digits left, so they keep the delay of those before. */
#define LANE_TIMED_IMPACT 0x1p-26

/* The two sides of a switch. */
typedef struct {
    lane before[4 + LANE_MOST_EXTRA]; /* The derivative of the state by time. */
    lane after[4 + LANE_MOST_EXTRA];
    lane cause;       /* A LANE_BY_*. */
    lane least_speed; /* In a pile-up of impacts, the slowest that still has a timing; else 0. */
    lane duration;    /* Of an abrupt step that follows the forces, as no leap does; or 0. */
    lane_bits crossing;
    lane_bits abrupt;       /* The whole step is the instant, so `before` is at its start. */
    lane_bits chatters;     /* Switches pile up. */
    lane_bits in_onset;     /* The step follows a breakaway or a lift-off at once. */
    lane_bits breaks_away;  /* A joint does, and each variation holds its delay already. */
    lane_bits changes_mode; /* A joint is held on one side only. */
    lane_impact impact;
    lane_instant instant;
} lane_sides;

DPI_INLINE bool lane_may_jump(const lane_model *model) {
    return model->tape != NULL && model->tape->is_checked;
}

/* Joint j's angle in a row, or its rate. */
DPI_INLINE lane lane_joint_part(const lane *y, int j, bool of_rate) {
    const lane *pair = &y[of_rate ? 2 : 0];
    return j == LANE_CART ? y[of_rate ? DPI_CART_V : DPI_CART_X]
           : j == 0       ? pair[0]
                          : pair[1] - pair[0];
}

/* Where a switch keeps the delay of one before it, since they pile up in one instant. */
DPI_INLINE lane_bits lane_shares_delay(const lane_sides *sides, const lane_variation *variation) {
    return (sides->chatters | sides->in_onset) & lane_is_finite(variation->delay);
}

DPI_INLINE lane lane_known_delay(const lane_variation *variation) {
    return lane_where(lane_is_finite(variation->delay), variation->delay);
}

/* The derivative of the state by time, where the variation stands. Over an abrupt step it has kept
 * the forces of the start, but its angles have followed the rates, which a slow bounce can tell. */
DPI_INLINE void lane_find_slope_reached(const lane_model *model, const lane_sides *sides,
                                        lane *slope) {
    const lane followed = lane_where(~sides->in_onset, sides->duration);
    memcpy(slope, sides->before, sizeof sides->before);
    LANE_FOR_LINKS (i) {
        slope[i] += followed * slope[2 + i];
    }
    if (model->cart != NULL) {
        slope[DPI_CART_X] += followed * slope[DPI_CART_V];
    }
}

DPI_INLINE lane lane_joint_delay(const lane_model *model, const lane_sides *sides,
                                 const lane *slope, const lane_variation *variation) {
    lane excess = lane_all(0);
    lane speed = lane_all(0);
    lane least = lane_all(0);
    for (int cause = LANE_BY_HALT; cause < LANE_BY_FORCE; cause++) {
        const int j = cause % LANE_JOINTS;
        if (j == lane_joint_count(model)) {
            continue;
        }
        const lane_bits chosen = LANE_MASK(sides->cause == (double)cause);
        const bool halts = cause < LANE_BY_MIN;
        const bool is_moved =
            !halts && variation->slot == lane_of_joint(cause < LANE_BY_MAX ? DP_MIN1 : DP_MAX1, j);
        excess = lane_select(
            chosen, lane_joint_part(variation->y, j, halts) - (is_moved ? 1.0 : 0.0), excess);
        speed = lane_select(chosen, lane_joint_part(slope, j, halts), speed);
        least = lane_select(
            halts ? (lane_bits){0} : chosen,
            j == LANE_CART ? sides->least_speed * model->p[DP_L1] : sides->least_speed, least);
    }
    return lane_select(LANE_MASK(lane_abs(speed) < least) | sides->breaks_away |
                           lane_shares_delay(sides, variation),
                       lane_known_delay(variation), -excess * lane_safe_reciprocal(speed));
}

DPI_INLINE lane_joint_mass lane_vary_mass(const lane_model *model, const lane_variation *variation,
                                          const lane_pose *pose, const lane *y) {
    const lane_constants *raw = &variation->raw;
    const lane coupling = model->k->coupling[0] * model->k->inertia[0];
    lane_joint_mass mass = lane_mass_of_joints(raw->inertia[0], raw->inertia[1],
                                               (raw->coupling * pose->c + raw->rotor) -
                                                   coupling * pose->s * (y[0] - y[1]));
    if (model->cart != NULL) {
        lane lever[2];
        for (int i = 0; i < 2; i++) {
            lever[i] = variation->cart.lever[i] * pose->cos[i] -
                       model->cart->lever[i] * pose->sin[i] * y[i];
        }
        lane_add_cart_mass(variation->cart.mass, lever[0], lever[1], &mass);
    }
    return mass;
}

/* The varied joint meets its stop too, and exactly: a steep force there would magnify any rest. */
DPI_INLINE void lane_put_varied_on_stops(const lane_model *model, const lane_variation *variation,
                                         const lane_impact *impact, lane *y) {
    for (int j = 0; j < lane_joint_count(model); j++) {
        const lane_bits arrives = impact->struck & impact->may_rebound[j];
        const lane stop =
            lane_select(impact->on_min[j], lane_all(variation->slot == lane_of_joint(DP_MIN1, j)),
                        lane_all(variation->slot == lane_of_joint(DP_MAX1, j)));
        if (j == 0) {
            y[1] = lane_select(arrives, stop + (y[1] - y[0]), y[1]);
        }
        const int v = j == LANE_CART ? DPI_CART_X : j;
        y[v] = lane_select(arrives, j == 1 ? y[0] + stop : stop, y[v]);
    }
}

/* The impact, linearised with the same joints pushed. A joint that is not keeps its momentum. */
DPI_RARE void lane_vary_impact(const lane_model *model, const lane_variation *variation,
                               const lane_impact *impact, lane *y) {
    const int count = lane_joint_count(model);
    const lane_joint_mass varied_mass = lane_vary_mass(model, variation, &impact->pose, y);
    lane rate[LANE_JOINTS];
    lane jump[LANE_JOINTS];
    lane varied_jump[LANE_JOINTS];
    for (int j = 0; j < count; j++) {
        /* Also from a restitution of 0. If the joint then stays on its stop, that takes it back. */
        const lane varied_rebound =
            lane_where(impact->may_rebound[j], lane_all(variation->slot == DP_RESTITUTION));
        const lane before = lane_joint_part(y, j, true);
        rate[j] =
            lane_select(impact->pushed[j],
                        -impact->rebound[j] * before - varied_rebound * impact->before[j], before);
        jump[j] = impact->after[j] - impact->before[j];
        varied_jump[j] = rate[j] - before;
    }
    lane passed_on[LANE_JOINTS];
    lane by_mass[LANE_JOINTS];
    lane_joint_momenta(&impact->mass, count, varied_jump, passed_on);
    lane_joint_momenta(&varied_mass, count, jump, by_mass);
    for (int j = 0; j < count; j++) {
        passed_on[j] += by_mass[j];
    }
    lane_solve_yield(&impact->mass, count, impact->pushed, passed_on, jump);
    y[2] = lane_select(impact->struck, rate[0] - jump[0], y[2]);
    y[3] = lane_select(impact->struck, (rate[0] - jump[0]) + (rate[1] - jump[1]), y[3]);
    if (model->cart != NULL) {
        y[DPI_CART_V] =
            lane_select(impact->struck, rate[LANE_CART] - jump[LANE_CART], y[DPI_CART_V]);
    }
}

/* The impulse of each of the formula's drives on a variation that is late by `delay`. A jump
 * that frees a joint, or holds one, changes the motion by more than its force, so its timing is
 * given as a further delay, and only the rest of the impulse is left. `timing` receives how late
 * the switch is, whatever its cause. */
DPI_INLINE lane lane_formula_impulses(const lane_model *model, const lane_sides *sides,
                                      const lane_variation *variation, const lane *start,
                                      lane delay, lane *pool, lane *impulse, lane *timing) {
    const lane_instant *instant = &sides->instant;
    const uint16_t *drive = &model->tape->output[DPI_Q1];
    lane y[4 + LANE_MOST_EXTRA];
    for (int v = 0; v < 4 + model->extra; v++) {
        y[v] = lane_select(sides->abrupt, start[v], variation->y[v]) + sides->before[v] * delay;
    }
    lane_vary_values(model, variation, delay, y, pool);
    const lane_bits shares = lane_shares_delay(sides, variation);
    const lane_bits by_force = LANE_MASK(sides->cause == (double)LANE_BY_FORCE);
    const lane_bits by_formula = by_force & ~sides->breaks_away & ~shares;
    const lane lead =
        lane_find_impulses(instant, lane_where(by_formula, -lane_known_delay(variation)), impulse);
    *timing =
        lane_select(by_formula, lane_select(lane_is_finite(lead), -lead, variation->delay), delay);
    lane size = lane_all(0);
    lane largest = lane_all(0);
    lane overlap = lane_all(0);
    lane square = lane_all(0);
    for (int i = 0; i < 2 + model->extra; i++) {
        impulse[i] = lane_where((by_force | ~sides->impact.struck) & ~shares, impulse[i]);
        if (i < 2 + 2 * lane_first_driven(model)) { /* The forces. */
            const lane jump = lane_change_across(instant, drive[i]);
            size += lane_abs(instant->after[drive[i]]);
            largest = lane_max(largest, lane_abs(jump));
            overlap += impulse[i] * jump;
            square += jump * jump;
        }
    }
    const lane further = lane_where(
        sides->changes_mode & LANE_MASK(largest > LANE_NOTICEABLE * size), -overlap / square);
    for (int i = 0; i < 2 + model->extra; i++) {
        impulse[i] += further * lane_change_across(instant, drive[i]);
    }
    return further;
}

/* `after` is the expansion of the motion just after the switch. With a formula, `start` is the
 * variation at the start of the step. */
DPI_RARE void lane_cross_switch(const lane_model *model, const lane_sides *sides,
                                const lane_expansion *after, const lane *start,
                                lane_variation *variation) {
    const int width = 4 + model->extra;
    lane slope[4 + LANE_MOST_EXTRA];
    lane_find_slope_reached(model, sides, slope);
    lane delay = lane_joint_delay(model, sides, slope, variation);
    lane timing = delay;
    lane y[4 + LANE_MOST_EXTRA];
    lane kick[4 + LANE_MOST_EXTRA];
    for (int v = 0; v < width; v++) {
        /* An onset is a pure shift in time. What its step has added would count twice. */
        y[v] = (start != NULL ? lane_select(sides->in_onset, start[v], variation->y[v])
                              : variation->y[v]) +
               slope[v] * delay;
        kick[v] = lane_all(0);
    }
    if (lane_may_jump(model)) {
        lane impulse[2 + DPI_MOST_EXTRA];
        const lane further = lane_formula_impulses(model, sides, variation, start, delay,
                                                   after->pool, impulse, &timing);
        for (int v = 0; v < width; v++) {
            y[v] += sides->before[v] * further;
            kick[v] = v < 4 ? kick[v] : impulse[v - 2];
        }
        const lane *per_inertia = model->k->per_inertia;
        const lane on_cart = model->cart != NULL ? kick[DPI_CART_V] : lane_all(0);
        lane_respond(model, after,
                     (const lane[LANE_JOINTS]){impulse[0] * per_inertia[0],
                                               impulse[1] * per_inertia[1], on_cart},
                     kick);
        /* On average it comes halfway through an abrupt step, which a tiny bounce can tell. */
        LANE_FOR_LINKS (i) {
            kick[i] = 0.5 * sides->duration * kick[2 + i];
        }
        if (model->cart != NULL) {
            kick[DPI_CART_X] = 0.5 * sides->duration * kick[DPI_CART_V];
        }
        delay += further;
    }
    variation->delay = lane_select(sides->crossing, timing, variation->delay);
    if (lane_any(sides->impact.struck)) {
        lane_put_varied_on_stops(model, variation, &sides->impact, y);
        lane_vary_impact(model, variation, &sides->impact, y);
    }
    for (int v = 0; v < width; v++) {
        y[v] += kick[v] - sides->after[v] * delay;
    }
    if (after->holds) {
        lane_respect_holds(model, after, y);
    }
    for (int v = 0; v < width; v++) {
        variation->y[v] = lane_select(sides->crossing, lane_flush(y[v]), variation->y[v]);
    }
}

#endif
