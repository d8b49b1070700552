/* The Taylor series of a small variation of the motion, by its start or by a parameter, across
 * lanes of members. With d = dtheta1 - dtheta2, u_i = s w_i and v_i = c w_i, model.h varies by
 *
 *   d(steady torque) = (force_y cos(theta_i) - force_x sin(theta_i)) dtheta_i
 *   d(v_i)           = c dw_i - u_i d
 *   d(u_i)           = s dw_i + v_i d
 *   d(s w_1 w_2)     = v_1 w_2 d + u_2 dw_1 + u_1 dw_2
 *
 * The equations are linear in their constants, so a parameter adds the motion's own terms with the
 * constants' derivatives in their place. It has no packed layout. */
#ifndef LANE_VARIATION_H
#define LANE_VARIATION_H

#include "model/constants_lanes.h"
#include "model/expansion_lanes.h"

enum { LANE_NO_SLOT = -1, LANE_FORMULA_SLOTS = -2 };

/* One variation, and what it is by. */
typedef struct {
    lane y[4];
    lane lead; /* How much later the varied motion met the switch that ended the last step. */
    lane_constants raw; /* The constants' derivatives, for a built-in parameter. */
    lane follows[4];    /* Those of c1, c2, i1 and i2, which a shape may tie to it. */
    int slot;
} lane_direction;

/* The motion's series, as they multiply a variation's. */
typedef struct {
    lane_products history[DP_MAX_DEGREE + 1];
    lane stiffness[DP_MAX_DEGREE + 1][2];
    lane v1_w2[DP_MAX_DEGREE + 1];
    const lane_model *model;
    const lane_expansion *expansion;
    const lane *dense;
    int order;
    lane *varied; /* The pool of the formula's variations. */
    lane_torque_parts varied_parts;
} lane_factors;

/* The sums that make one order of the varied terms. */
typedef struct {
    lane steady[2];
    lane v[2];
    lane exchange;
} lane_varied_terms;

DPI_INLINE lane lane_parameter_change(const lane_direction *direction, const lane *p, int slot) {
    if (direction->slot == LANE_FORMULA_SLOTS && slot >= DPI_PARAMETER_COUNT) {
        return lane_select(LANE_MASK(p[slot] == 0), lane_all(1), p[slot]);
    }
    const bool may_follow = direction->slot >= 0 && slot >= DP_C1 && slot <= DP_I2;
    return may_follow ? direction->follows[slot - DP_C1] : lane_all(slot == direction->slot);
}

/* A formula's forces turn with the links, as the steady ones do. */
DPI_INLINE void lane_add_moment_stiffness(const lane_factors *factors, int n, lane stiffness[2]) {
    const lane_expansion *expansion = factors->expansion;
    lane by_x[2] = {lane_all(0), lane_all(0)};
    lane by_y[2] = {lane_all(0), lane_all(0)};
    lane_add_moment(&expansion->parts.moment_x, expansion->series.term, true, n, by_x);
    lane_add_moment(&expansion->parts.moment_y, expansion->series.term, false, n, by_y);
    LANE_FOR_LINKS (i) {
        stiffness[i] += factors->model->k->per_inertia[i] * (by_y[i] - by_x[i]);
    }
}

DPI_INLINE void lane_find_factors(lane_factors *factors) {
    const lane_products *history = factors->history;
    if (factors->model->tape != NULL) {
        lane_find_parts(factors->model->tape, factors->varied, &factors->varied_parts);
    }
    for (int n = 0; n <= factors->order; n++) {
        const lane_pose *pose = &factors->expansion->series.term[n].pose;
        LANE_FOR_LINKS (i) {
            factors->stiffness[n][i] =
                lane_steady_torque(factors->model->k, i, pose->cos[i], -pose->sin[i]);
        }
        if (factors->model->tape != NULL) {
            lane_add_moment_stiffness(factors, n, factors->stiffness[n]);
        }
        lane sum = lane_all(0);
        for (int m = 0; m <= n; m++) {
            sum += history[m].c_rate[0] * history[n - m].rate[1];
        }
        factors->v1_w2[n] = sum;
    }
}

DPI_INLINE void lane_add_varied_terms(const lane_factors *factors, int n, const lane x[4],
                                      lane_varied_terms *sum) {
    const lane *u = factors->history[n].s_rate;
    const lane c = factors->expansion->series.term[n].pose.c;
    const lane d = x[0] - x[1];
    LANE_FOR_LINKS (i) {
        sum->steady[i] += factors->stiffness[n][i] * x[i];
        sum->v[i] += c * x[2 + i] - u[i] * d;
    }
    sum->exchange += factors->v1_w2[n] * d + (u[1] * x[2] + u[0] * x[3]);
}

/* Order n of the varied drag, friction and Lorentz force. */
DPI_INLINE void lane_add_varied_drag(const lane_factors *factors, int n, lane (*x)[4],
                                     const lane_varied_terms *sum, lane torque[2]) {
    const lane_coefficients *k = factors->model->k;
    const bool charged = lane_any(LANE_MASK(k->lorentz[0] != 0));
    LANE_FOR_LINKS (i) {
        lane u = lane_all(0);
        for (int m = 0; m <= n && charged; m++) {
            u += factors->expansion->series.term[n - m].pose.s * x[m][3 - i] +
                 factors->history[n - m].c_rate[1 - i] * (x[m][0] - x[m][1]);
        }
        torque[i] += lane_velocity_torque(k, i, x[n][2 + i], x[n][3 - i], u, sum->v[1 - i]);
    }
}

/* Order n of the torques that a built-in parameter adds, per inertia. */
DPI_INLINE void lane_add_forcing(const lane_factors *factors, const lane_direction *direction,
                                 int n, lane torque[2]) {
    const lane_model *model = factors->model;
    const lane_expansion *expansion = factors->expansion;
    const lane_constants *raw = &direction->raw;
    const lane_pose *pose = &expansion->series.term[n].pose;
    const lane_products *products = &factors->history[n];
    LANE_FOR_LINKS (i) {
        const int j = 1 - i;
        const lane turning =
            raw->field * products->s_rate[j] + raw->coupling * products->s_rate1_rate2;
        const lane steady = raw->force_x[i] * pose->cos[i] + raw->force_y[i] * pose->sin[i];
        const lane viscous =
            (raw->friction * products->rate[j] - raw->damping[i] * products->rate[i]) -
            raw->drag * products->c_rate[j];
        torque[i] += ((n == 0 ? steady + raw->torque[i] : steady) +
                      (i == 0 ? viscous - turning : viscous + turning)) *
                     model->k->per_inertia[i];
    }
    lane joint[2] = {lane_all(0), lane_all(0)};
    const int slot = direction->slot;
    if (slot == DP_SPRING1 || slot == DP_SPRING2) {
        const int j = slot - DP_SPRING1;
        lane angle[2] = {model->p[DP_REST1 + j], model->p[DP_REST1 + j]};
        if (n > 0) {
            lane_to_joints(&factors->dense[(size_t)(n - 1) * LANE_VARIABLES], angle);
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

/* Order n of the momenta that a parameter adds, per inertia. */
DPI_INLINE lane lane_forced_momentum(const lane_factors *factors, const lane_constants *raw, int n,
                                     int i) {
    const lane_products *products = &factors->history[n];
    return (raw->inertia[i] * products->rate[i] +
            (raw->coupling * products->c_rate[1 - i] + raw->rotor * products->rate[1 - i])) *
           factors->model->k->per_inertia[i];
}

DPI_INLINE void lane_vary_formula(const lane_factors *factors, const lane_direction *direction,
                                  int n, const lane x[4], lane torque[2]) {
    const dpi_tape *tape = factors->model->tape;
    lane *varied = factors->varied;
    for (const dpi_node *node = tape->node; node != &tape->node[tape->node_count]; node++) {
        if (n > 0 && node->degree == 0) {
            continue;
        }
        if (node->operation == DPI_INPUT) {
            varied[node->at + n] =
                node->input == DPI_TIME ? lane_all(0) : x[node->input - DPI_THETA1];
        } else if (node->operation == DPI_PARAMETER) {
            varied[node->at] =
                lane_parameter_change(direction, factors->model->p, (int)node->number);
        } else if (n == 0 || !node->aside) {
            varied[node->at + n] = lane_find_variation(node, factors->expansion->pool, varied, n);
        }
    }
    lane_add_formula_torques(factors->model->k, &factors->varied_parts, true,
                             factors->expansion->series.term, n, torque);
}

/* Order 0: the lead is made up under the forces that act from here on. A held joint absorbs any
 * change of its rate at once, as an impulse on it alone. */
DPI_INLINE void lane_begin_variation(const lane_factors *factors, const lane_direction *direction,
                                     lane x[4]) {
    const lane_expansion *expansion = factors->expansion;
    const lane_series *series = &expansion->series;
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        x[v] = direction->y[v];
    }
    if (lane_any(LANE_MASK(direction->lead != 0))) {
        const lane lead = direction->lead / series->unit;
        for (int v = 0; v < 4; v++) {
            x[v] -= factors->dense[v] * lead;
        }
    }
    if (expansion->holds) {
        lane momentum[2];
        lane rate[2];
        LANE_FOR_LINKS (i) {
            momentum[i] =
                x[2 + i] + lane_across(factors->model->k, i, series->term[0].pose.c) * x[3 - i];
        }
        lane_solve_for_rates(series, true, momentum, rate);
        LANE_FOR_LINKS (i) {
            x[2 + i] =
                lane_select(expansion->mode.held[0] | expansion->mode.held[1], rate[i], x[2 + i]);
        }
    }
}

/* Fills in the orders of `x`: angles, then rates. */
DPI_OUTLINE void lane_expand_variation(const lane_factors *factors, const lane_direction *direction,
                                       lane (*x)[4]) {
    const lane_model *model = factors->model;
    const lane_coefficients *k = model->k;
    const lane_series *series = &factors->expansion->series;
    const bool forced = direction->slot >= 0 && direction->slot < DPI_PARAMETER_COUNT;
    lane_begin_variation(factors, direction, x[0]);
    lane_varied_terms sum = {0};
    lane_add_varied_terms(factors, 0, x[0], &sum);
    for (int n = 1; n <= factors->order; n++) {
        const lane integrate = series->unit * lane_reciprocal[n];
        lane momentum[2];
        lane next[4];
        LANE_FOR_LINKS (i) {
            momentum[i] = sum.steady[i] - k->twist[i] * sum.exchange;
            next[i] = x[n - 1][2 + i] * integrate;
        }
        if (model->terms & DPI_VELOCITY_TERMS) {
            lane_add_varied_drag(factors, n - 1, x, &sum, momentum);
        }
        if (model->terms & DPI_SPRING_TERMS) {
            lane_add_spring_change(factors->expansion, x[n - 1], momentum);
        }
        if (forced) {
            lane_add_forcing(factors, direction, n - 1, momentum);
        }
        if (model->tape != NULL) {
            lane_vary_formula(factors, direction, n - 1, x[n - 1], momentum);
        }
        sum = (lane_varied_terms){0};
        for (int m = 0; m < n; m++) {
            lane_add_varied_terms(factors, n - m, x[m], &sum);
        }
        /* With the known part of d(v_j) moved across, the momenta are linear in the new rates. */
        LANE_FOR_LINKS (i) {
            const lane known =
                sum.v[1 - i] - factors->history[0].s_rate[1 - i] * (next[0] - next[1]);
            momentum[i] = momentum[i] * integrate - k->coupling[i] * known;
            momentum[i] = forced
                              ? momentum[i] - lane_forced_momentum(factors, &direction->raw, n, i)
                              : momentum[i];
        }
        lane_solve_for_rates(series, true, momentum, &next[2]);
        lane_add_varied_terms(factors, 0, next, &sum);
        LANE_UNROLL
        for (int v = 0; v < 4; v++) {
            x[n][v] = next[v];
        }
    }
}

#endif
