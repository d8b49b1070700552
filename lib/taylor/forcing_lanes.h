/* What the loads and a varied parameter add to the series of a variation, across members.
 *
 * The equations are linear in their constants, so a parameter adds the motion's own terms with the
 * constants' derivatives in their place. A formula adds the variation that its tape holds. */
#ifndef LANE_FORCING_H
#define LANE_FORCING_H

#include "taylor/varied_cart_lanes.h"

/* In place of a slot: a variation by all parameters at once, in no particular ratio, and one by the
 * time that a formula reads. */
enum { LANE_EVERY_SLOT = -2, LANE_TIME_SLOT = -3 };

/* A step of the motion, for the variations that follow it. */
typedef struct {
    lane_factors factors;
    const lane_model *model;
    lane_expansion *expansion;
    const lane *dense;
    int order;          /* Of the variations. */
    lane_orders *extra; /* Receives the series of the extra states of a variation. */
    lane_bits abrupt;   /* The step is so brief that the formula acts on a variation as a jump. */
} lane_motion;

DPI_INLINE lane lane_parameter_change(const lane_variation *variation, const lane *p, int slot) {
    if (variation->slot == LANE_EVERY_SLOT) {
        const double golden = 0.6180339887498949 * (slot + 1);
        return (1.5 + golden - lane_round(lane_all(golden))) *
               lane_select(LANE_MASK(p[slot] == 0) | ~lane_is_finite(p[slot]), lane_all(1),
                           p[slot]);
    }
    const bool may_follow = variation->slot >= 0 && slot >= DP_C1 && slot <= DP_I2;
    return may_follow ? variation->follows[slot - DP_C1] : lane_all(slot == variation->slot);
}

/* Gives the nodes of the formula's variation their values, for changes of the time and the state.
 */
DPI_OUTLINE void lane_vary_values(const lane_model *model, const lane_variation *variation,
                                  lane time, const lane *x, lane *pool) {
    const dpi_tape *tape = model->tape;
    for (int n = tape->motion_end; n < tape->varied_leaf_end; n++) {
        const dpi_node *node = &tape->node[n];
        pool[n] = node->operation == DPI_PARAMETER
                      ? lane_parameter_change(variation, model->p, node->b)
                  : node->input == DPI_TIME ? time
                                            : x[node->input - DPI_THETA1];
    }
    (void)lane_compute(tape, tape->varied_leaf_end, tape->node_count, LANE_SWITCHES_FREE, pool);
}

/* Order n of the variation of the formula's drive i. */
DPI_INLINE lane lane_varied_drive(const lane_motion *motion, int i, int n) {
    const dpi_tape *tape = motion->model->tape;
    const int node = tape->node[tape->output[DPI_Q1 + i]].variation;
    return lane_where(~motion->abrupt,
                      motion->expansion->pool[n == 0 ? node : tape->node[node].row + n]);
}

/* Adds order n of the formula's varied torques, per inertia. At order 0, `x` is a whole row. */
DPI_INLINE void lane_add_varied_formula(const lane_motion *motion, const lane_variation *variation,
                                        int n, const lane *x, lane torque[2]) {
    const dpi_tape *tape = motion->model->tape;
    lane *pool = motion->expansion->pool;
    if (n == 0) {
        lane_vary_values(motion->model, variation, lane_all(variation->slot == LANE_TIME_SLOT), x,
                         pool);
    } else {
        lane_begin_order(tape, &tape->variation, n, lane_reciprocal[n], pool);
        LANE_UNROLL
        for (int v = 0; v < 4; v++) {
            *lane_at(&pool[n], tape->input_row[1][DPI_THETA1 + v]) = x[v];
        }
        for (int v = 0; v < tape->extra; v++) {
            *lane_at(&pool[n], tape->input_row[1][DPI_EXTRA_INPUT + v]) = motion->extra[v].at[n];
        }
        lane_finish_order(tape, &tape->variation, n, pool);
    }
    LANE_FOR_LINKS (i) {
        torque[i] += motion->model->k->per_inertia[i] * lane_varied_drive(motion, i, n);
    }
}

/* Adds order n of the torques that a built-in parameter gives, per inertia. */
DPI_INLINE void lane_add_forcing(const lane_motion *motion, const lane_variation *variation, int n,
                                 lane torque[2]) {
    const lane_model *model = motion->model;
    const lane_expansion *expansion = motion->expansion;
    const lane_constants *raw = &variation->raw;
    const lane_pose *pose = &expansion->series.term[n].pose;
    const lane_factor *f = &motion->factors.at[n];
    LANE_FOR_LINKS (i) {
        const int j = 1 - i;
        const lane turning = raw->field * f->u[j] + raw->coupling * f->exchange;
        const lane steady = raw->force_x[i] * pose->cos[i] + raw->force_y[i] * pose->sin[i];
        const lane viscous =
            (raw->friction * f->w[j] - raw->damping[i] * f->w[i]) - raw->drag * f->v[j];
        torque[i] += ((n == 0 ? steady + raw->torque[i] : steady) +
                      (i == 0 ? viscous - turning : viscous + turning)) *
                     model->k->per_inertia[i];
    }
    lane joint[2] = {lane_all(0), lane_all(0)};
    const int slot = variation->slot;
    if (slot == DP_SPRING1 || slot == DP_SPRING2) {
        const int j = slot - DP_SPRING1;
        lane angle[2] = {model->p[DP_REST1 + j], model->p[DP_REST1 + j]};
        if (n > 0) {
            lane_to_joints(&motion->dense[(size_t)(n - 1) * LANE_VARIABLES], angle);
        }
        joint[j] = n > 0 ? -angle[j] : angle[j] - expansion->joints.angle[j];
    } else if (n == 0 && (slot == DP_REST1 || slot == DP_REST2)) {
        joint[slot - DP_REST1] = model->p[DP_SPRING1 + slot - DP_REST1];
    } else if (n == 0 && (slot == DP_DRY1 || slot == DP_DRY2)) {
        /* Also where there is no friction yet, a step ends before the rate changes its sign. */
        joint[slot - DP_DRY1] = -expansion->slip[slot - DP_DRY1];
    }
    lane_add_joint_torques(joint, model->k->per_inertia, torque);
}

/* The change of the rates, in a row, from impulses on the links, per inertia, and on the cart. */
DPI_OUTLINE void lane_respond(const lane_model *model, const lane_expansion *expansion,
                              const lane impulse[LANE_JOINTS], lane *y) {
    if (model->cart != NULL) {
        y[DPI_CART_V] = lane_solve_on_cart(&expansion->series, &expansion->cart.recoil, impulse,
                                           impulse[LANE_CART], &y[2]);
    } else {
        lane_solve_for_rates(&expansion->series, true, impulse, &y[2]);
    }
}

/* A held joint absorbs any change of its rate at once, as an impulse on it alone. */
DPI_OUTLINE void lane_respect_holds(const lane_model *model, const lane_expansion *expansion,
                                    lane *y) {
    const lane_pose *pose = &expansion->series.term[0].pose;
    const lane_bits *held = expansion->mode.held;
    const lane_bits holds = held[0] | held[1] | held[LANE_CART];
    lane momentum[LANE_JOINTS];
    lane allowed[DPI_CART_V + 1];
    LANE_FOR_LINKS (i) {
        momentum[i] = y[2 + i] + lane_across(model->k, i, pose->c) * y[3 - i];
    }
    if (model->cart != NULL) {
        momentum[LANE_CART] =
            model->cart->mass * y[DPI_CART_V] +
            lane_by_levers(model->cart, (const lane[2]){pose->cos[0] * y[2], pose->cos[1] * y[3]});
        LANE_FOR_LINKS (i) {
            momentum[i] += expansion->cart.lever[i] * pose->cos[i] * y[DPI_CART_V];
        }
    }
    lane_respond(model, expansion, momentum, allowed);
    for (int j = 0; j < lane_joint_count(model); j++) {
        const int v = j == LANE_CART ? DPI_CART_V : 2 + j;
        y[v] = lane_select(holds, allowed[v], y[v]);
    }
}

/* Order n of the variation of the extra states. The links have theirs, but for a cart's
 * `recoil` on their rates. */
DPI_OUTLINE void lane_vary_extra(const lane_motion *motion, const lane_variation *variation, int n,
                                 lane_varied_cart *cart, lane recoil[2]) {
    const lane_model *model = motion->model;
    for (int v = 2 * lane_first_driven(model); v < model->extra; v++) {
        motion->extra[v].at[n] =
            lane_varied_drive(motion, 2 + v, n - 1) * (motion->factors.unit * lane_reciprocal[n]);
    }
    if (model->cart == NULL) {
        return;
    }
    if (model->tape != NULL) {
        cart->force += lane_varied_drive(motion, 3, n - 1);
    }
    if (n == 1 && variation->slot == DP_CART_DRY) {
        cart->force -= motion->expansion->slip[LANE_CART];
    }
    lane_vary_recoil(n, cart, recoil);
}

/* Fills in the orders of `x`, and of the motion's `extra`. */
DPI_OUTLINE void lane_expand_variation(const lane_motion *motion, const lane_variation *variation,
                                       lane_varied_term *x) {
    const lane_model *model = motion->model;
    const lane_factors *factors = &motion->factors;
    const lane_constants *raw = &variation->raw;
    const bool forced = variation->slot >= 0 && variation->slot < DPI_PARAMETER_COUNT;
    lane start[4 + LANE_MOST_EXTRA];
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        start[v] = variation->y[v];
    }
    for (int v = 4; v < 4 + model->extra; v++) {
        start[v] = variation->y[v];
    }
    if (motion->expansion->holds) {
        lane_respect_holds(model, motion->expansion, start);
    }
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        x[0][v] = start[v];
    }
    for (int v = 0; v < model->extra; v++) {
        motion->extra[v].at[0] = start[4 + v];
    }
    lane_varied_cart cart;
    if (model->cart != NULL) {
        cart.model = model;
        cart.expansion = motion->expansion;
        cart.slope = forced ? &variation->cart : NULL;
        cart.links = x;
        cart.own = motion->extra;
        cart.charged = motion->expansion->cart.charged;
        lane_vary_cart_poses(0, &cart);
    }
    lane_varied_sums sum = {0};
    lane_add_varied(&factors->at[0], x[0], &sum);
    for (int n = 1; n <= motion->order; n++) {
        lane torque[2];
        lane inertial[2] = {lane_all(0), lane_all(0)};
        lane_vary_torques(factors, n - 1, x, &sum, torque);
        if (model->terms & DPI_SPRING_TERMS) {
            lane_add_spring_change(motion->expansion, x[n - 1], torque);
        }
        if (forced) {
            const lane_factor *f = &factors->at[n];
            lane_add_forcing(motion, variation, n - 1, torque);
            LANE_FOR_LINKS (i) {
                inertial[i] = (raw->inertia[i] * f->w[i] +
                               (raw->coupling * f->v[1 - i] + raw->rotor * f->w[1 - i])) *
                              model->k->per_inertia[i];
            }
        }
        if (model->tape != NULL) {
            lane_add_varied_formula(motion, variation, n - 1, n == 1 ? start : x[n - 1], torque);
        }
        if (model->cart != NULL) { /* Through copies, so that the rest stays in registers. */
            lane load[2] = {lane_all(0), lane_all(0)};
            lane_vary_cart_loads(n - 1, &cart, load);
            torque[0] += load[0];
            torque[1] += load[1];
        }
        lane_extend_variation(factors, n, torque, inertial, x, &sum);
        if (model->extra > 0) {
            lane_varied_term recoil = {lane_all(0), lane_all(0), lane_all(0), lane_all(0)};
            lane_vary_extra(motion, variation, n, &cart, &recoil[2]);
            lane_add_varied(&factors->at[0], recoil, &sum);
            x[n][2] += recoil[2];
            x[n][3] += recoil[3];
        }
    }
}

#endif
