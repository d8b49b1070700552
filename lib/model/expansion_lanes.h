/* The Taylor series of a pendulum with loads. Springs, a formula and dry friction add torque to the
 * rigid body's series, order by order, and a held joint changes only its 2 x 2 solve. */
#ifndef LANE_EXPANSION_H
#define LANE_EXPANSION_H

#include "model/joints_lanes.h"
#include "model/torques_lanes.h"

typedef struct {
    const lane_coefficients *k;
    const lane_parameter *p;
    const dpi_tape *tape; /* NULL without a formula. */
    unsigned terms;
    bool minds_slip[2]; /* A step ends where the joint turns, as if it had dry friction. */
} lane_model;

typedef struct {
    lane_series series;
    lane_products products;        /* Of order 0. */
    lane pivot_spring[LANE_LINKS]; /* Stiffnesses, per inertia. */
    lane elbow_spring[LANE_LINKS];
    lane_joints joints;
    lane_joint_mass mass;
    lane_mode mode;
    lane slip[2]; /* Which way each joint slips against friction: -1 or 1, or else 0. */
    lane holding[2][DP_MAX_DEGREE + 1]; /* The series of the torques that hold the joints. */
    bool holds;                         /* Any element holds a joint. */
    lane *pool;                         /* The formula's. */
    lane_torque_parts parts;
    lane fault; /* The first node without a finite value, or 0. */
} lane_expansion;

/* One order of a formula's inputs. */
DPI_INLINE void lane_read_inputs(lane t, const lane angle[LANE_LINKS], const lane_pose *pose,
                                 const lane_products *products, lane input[DPI_INPUT_COUNT]) {
    const lane *const pairs[] = {angle,     products->rate,     pose->sin,
                                 pose->cos, products->sin_rate, products->cos_rate};
    input[DPI_TIME] = t;
    LANE_UNROLL_FULLY
    for (int n = 0; n < 6; n++) {
        input[DPI_THETA1 + 2 * n] = LANE_FIRST(pairs[n]);
        input[DPI_THETA2 + 2 * n] = LANE_SECOND(pairs[n]);
    }
}

/* A formula's inputs at a state, whose angles are unwrapped in `y`. */
DPI_INLINE void lane_inputs_at(lane t, const lane y[LANE_VARIABLES], const lane_pose *pose,
                               lane input[DPI_INPUT_COUNT]) {
    lane_term term = {.pose = *pose};
    LANE_FOR_LINKS (i) {
        term.rate[i] = y[LANE_LINKS + i];
    }
    const lane_products products = lane_multiply(&term, &term);
    lane_read_inputs(t, y, pose, &products, input);
}

DPI_INLINE bool lane_is_switch(const dpi_node *node) {
    return node->operation == DPI_SIGN && node->a_degree > 0;
}

/* A switch whose argument is 0 keeps what it has if `resolved`, and is 0 otherwise. */
DPI_INLINE void lane_begin_formula(const lane_model *model, lane t, const lane_state *state,
                                   bool resolved, lane_expansion *expansion) {
    const dpi_tape *tape = model->tape;
    lane *pool = expansion->pool;
    lane y[LANE_VARIABLES];
    lane input[DPI_INPUT_COUNT];
    lane_unwrap_state(state, y);
    lane_read_inputs(t, y, &expansion->series.term[0].pose, &expansion->products, input);
    lane_bits finite = ~(lane_bits){0};
    pool[0] = lane_all(0);
    for (const dpi_node *node = tape->node; node != &tape->node[tape->node_count]; node++) {
        if (resolved && lane_is_switch(node)) {
            pool[node->at] = lane_select(LANE_MASK(pool[node->a] == 0), pool[node->at],
                                         lane_sign(pool[node->a]));
        } else {
            lane_find_value(node, model->p, input, 0, false, pool);
        }
        finite &= lane_is_finite(pool[node->at]);
    }
    for (int n = lane_any(~finite) ? tape->node_count - 1 : 0; n > 0; n--) {
        expansion->fault =
            lane_select(lane_is_finite(pool[tape->node[n].at]), expansion->fault, lane_all(n));
    }
    LANE_FOR_LINKS (i) {
        expansion->series.load[i] +=
            model->k->per_inertia[i] *
            LANE_BY_LINK(i, lane_output(tape, pool, DPI_Q1), lane_output(tape, pool, DPI_Q2));
    }
    lane_find_parts(tape, pool, &expansion->parts);
    lane_prepare_rows(tape, pool);
}

/* While both joints move, the mode needs no solving. */
DPI_INLINE void lane_begin_slipping(const lane_model *model, lane_expansion *expansion) {
    LANE_UNROLL
    for (int j = 0; j < 2; j++) {
        const lane sense = lane_sign(expansion->joints.rate[j]);
        expansion->mode.torque[j] = -LANE_PARAMETER(model->p, DP_DRY1 + j) * sense;
        expansion->slip[j] = model->minds_slip[j] ? sense : lane_slip(&expansion->mode, j);
    }
    lane_add_joint_torques(expansion->mode.torque, model->k->per_inertia, expansion->series.load);
}

/* Chooses the mode, adds the friction of slipping joints, and restricts the solve to the rest. */
DPI_INLINE void lane_begin_contact(const lane_model *model, lane_expansion *expansion) {
    const lane_coefficients *k = model->k;
    lane_series *series = &expansion->series;
    const lane_term *first = &series->term[0];
    const lane_mode *mode = &expansion->mode;
    lane applied[LANE_LINKS];
    lane net[LANE_LINKS];
    lane load[2];
    LANE_FOR_LINKS (i) {
        applied[i] = series->load[i];
    }
    lane_add_applied(k, &first->pose, first->rate, applied);
    lane_net_torques(k, &first->pose, first->rate, applied, net);
    lane_joint_loads(k, net, load);
    const lane_joint_mass mass = expansion->mass = lane_joint_mass_at(k, first->pose.c);
    lane_find_mode(k, model->p, &expansion->joints, &mass, load, &expansion->mode);

    for (int j = 0; j < 2; j++) {
        expansion->slip[j] = lane_slip(mode, j);
        if (model->minds_slip[j]) {
            const lane rate = expansion->joints.rate[j];
            const lane other = lane_where(~mode->held[1 - j], load[1 - j] + mode->torque[1 - j]);
            const lane push = load[j] * mass.own[1 - j] - mass.shared * other;
            expansion->slip[j] =
                lane_select(mode->held[j] | LANE_MASK(expansion->slip[j] != 0), expansion->slip[j],
                            lane_sign(lane_select(LANE_MASK(rate == 0), push, rate)));
        }
    }
    const lane friction[2] = {lane_where(~mode->held[0], mode->torque[0]),
                              lane_where(~mode->held[1], mode->torque[1])};
    lane_add_joint_torques(friction, k->per_inertia, series->load);
    expansion->holds = lane_any(mode->held[0] | mode->held[1]);
    const lane as_one = lane_where(~mode->held[0], 1.0 / mass.own[0]);
    LANE_FOR_LINKS (i) {
        series->gain[i] = lane_select(mode->held[1], LANE_FIRST(k->inertia) * as_one,
                                      lane_where(~mode->held[0], series->gain[i]));
        series->keep[i] = lane_select(mode->held[1], mass.shared * as_one, series->keep[i]);
    }
}

/* Order 0. The caller then chooses the series' unit. */
DPI_INLINE void lane_begin_expansion(const lane_model *model, bool loaded, lane t,
                                     const lane_state *state, bool resolved,
                                     lane_expansion *expansion) {
    lane_series *series = &expansion->series;
    const lane_products first = lane_begin_series(model->k, state, series);
    lane_copy_products(&first, &expansion->products);
    expansion->holds = false;
    expansion->fault = lane_all(0);
    if (!loaded) {
        return;
    }
    expansion->mode.held[0] = expansion->mode.held[1] = (lane_bits){0};
    LANE_FOR_LINKS (i) {
        series->load[i] = lane_all(0);
        series->keep[i] = LANE_BY_LINK(i, lane_all(0), lane_all(1));
        expansion->pivot_spring[i] =
            LANE_BY_LINK(i, LANE_PARAMETER(model->p, DP_SPRING1), lane_all(0)) *
            model->k->per_inertia[i];
        expansion->elbow_spring[i] =
            LANE_PARAMETER(model->p, DP_SPRING2) * model->k->per_inertia[i];
    }
    const bool has_contact = (model->terms & DPI_CONTACT_TERMS) != 0;
    if (has_contact || (model->terms & DPI_SPRING_TERMS)) {
        lane_find_joints(model->p, state, &expansion->joints);
        const lane springs[2] = {lane_spring_torque(model->p, &expansion->joints, 0),
                                 lane_spring_torque(model->p, &expansion->joints, 1)};
        lane_add_joint_torques(springs, model->k->per_inertia, series->load);
    }
    if (model->tape != NULL) {
        lane_begin_formula(model, t, state, resolved, expansion);
    }
    const lane *rate = expansion->joints.rate;
    if (has_contact && lane_any(LANE_MASK(rate[0] == 0) | LANE_MASK(rate[1] == 0))) {
        lane_begin_contact(model, expansion);
    } else if (has_contact) {
        lane_begin_slipping(model, expansion);
    }
}

/* What the solve for order n left over is order n - 1 of the holding torques. */
DPI_INLINE void lane_record_holding(const lane_coefficients *k, int n,
                                    const lane link_rate[LANE_LINKS], lane_expansion *expansion) {
    const lane_series *series = &expansion->series;
    const lane_joint_mass *mass = &expansion->mass;
    const lane scale =
        (double)n * lane_with_sign_of(lane_reciprocal_power(series->unit), series->unit);
    lane rate[2];
    lane load[2];
    lane_to_joints(link_rate, rate);
    lane_joint_loads(k, series->momentum, load);
    LANE_UNROLL
    for (int j = 0; j < 2; j++) {
        expansion->holding[j][n - 1] =
            ((mass->own[j] * rate[j] + mass->shared * rate[1 - j]) - load[j]) * scale;
    }
}

/* The springs' torque, per inertia, for a change of the links' angles. */
DPI_INLINE void lane_add_spring_change(const lane_expansion *expansion,
                                       const lane angle[LANE_LINKS], lane load[LANE_LINKS]) {
    LANE_FOR_LINKS (i) {
        load[i] += expansion->elbow_spring[i] * (LANE_OTHER(angle, i) - angle[i]) -
                   expansion->pivot_spring[i] * angle[i];
    }
}

/* Order n, of which `row` receives the angles and rates. `products` is as in lane_extend_series. */
DPI_INLINE void lane_extend_expansion(const lane_model *model, bool loaded, int n,
                                      lane_expansion *expansion, lane_products *products,
                                      lane_stored *row) {
    lane_series *series = &expansion->series;
    lane angle[LANE_LINKS];
    lane load[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        angle[i] = products->rate[i] * (series->unit * lane_reciprocal[n]);
        load[i] = lane_all(0);
    }
    if (loaded && (model->terms & DPI_SPRING_TERMS)) {
        lane_add_spring_change(expansion, angle, load);
    }
    lane_extend_series(model->k, model->terms, loaded, n, series, products, &series->term[n], row);
    if (!loaded) {
        return;
    }
    const dpi_tape *tape = model->tape;
    if (tape != NULL) {
        lane *pool = expansion->pool;
        if (tape->given_end > tape->clock_end) {
            lane input[DPI_INPUT_COUNT];
            lane_read_inputs(lane_all(0), angle, &series->term[n].pose, products, input);
            for (int w = tape->clock_end; w < tape->given_end; w++) {
                pool[n + (size_t)tape->instruction[w].at] = input[tape->instruction[w].input];
            }
        }
        lane_extend_rows(tape, n, lane_reciprocal[n], pool);
        lane_add_formula_torques(model->k, &expansion->parts, true, series->term, n, load);
    }
    if (expansion->holds) {
        lane_record_holding(model->k, n, products->rate, expansion);
    }
    LANE_FOR_LINKS (i) {
        series->load[i] = load[i];
    }
}

#endif
