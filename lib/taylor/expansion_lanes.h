/* The Taylor series of a pendulum with loads. Springs, a formula and dry friction add torque to the
 * rigid body's series, order by order, and a held joint changes only its 2 x 2 solve. A formula's
 * own state gains an order from the order before of its rate. */
#ifndef LANE_EXPANSION_H
#define LANE_EXPANSION_H

#include "taylor/cart_lanes.h"
#include "taylor/step_lanes.h"
#include "taylor/torques_lanes.h"

typedef struct {
    lane_series series;
    lane_products products;        /* Of order 0. */
    lane pivot_spring[LANE_LINKS]; /* Stiffnesses, per inertia. */
    lane elbow_spring[LANE_LINKS];
    lane_joints joints;
    lane_joint_mass mass;
    lane_mode mode;
    lane slip[LANE_JOINTS]; /* Which way each joint slips against friction: -1 or 1, or else 0. */
    lane holding[LANE_JOINTS]
                [DP_MAX_DEGREE + 1]; /* The series of the torques that hold the joints. */
    lane_torque_parts parts;
    lane_faults faults;
    lane_bits overflows;               /* The series is not finite in any unit. */
    lane_cart_series cart;             /* Without one, only its recoil, which is all zeros. */
    lane cart_rate;                    /* The frequency that the cart's forces set. */
    lane varied_size[LANE_MOST_EXTRA]; /* Of each extra state's variation, under a varied tape. */
    lane *pool;                        /* The formula's. */
    lane_orders *extra;                /* The request's. */
    bool holds;                        /* Any element holds a joint. */
} lane_expansion;

/* loaded_lanes.h: a step's series, and in `step->length` what the series of the rates allow. */
void LANE_SHARED(dpi_expand_step)(const lane_model *model, const lane_request *request,
                                  const lane_state *state, lane_expansion *expansion,
                                  lane_stored *dense, lane_step *step);

/* length_lanes.h: ends a step of at most `step->length`. `varied_speed` is the size of the
 * variation whose series a varied tape holds. */
void LANE_SHARED(dpi_end_step)(const lane_model *model, const lane_request *request,
                               lane_expansion *expansion, lane_stored *dense, lane varied_speed,
                               lane_step *step);

/* One order of a formula's inputs, but for the extra states. */
DPI_INLINE void lane_read_inputs(lane t, const lane angle[LANE_LINKS], const lane_pose *pose,
                                 const lane_products *products, lane input[DPI_INPUT_COUNT]) {
    const lane *const pairs[] = {angle,     products->rate,     pose->sin,
                                 pose->cos, products->sin_rate, products->cos_rate};
    input[DPI_TIME] = t;
    LANE_UNROLL_FULLY
    for (int n = 0; n < 6; n++) {
        const int first = n < 2 ? DPI_THETA1 + 2 * n : DPI_SIN1 + 2 * (n - 2);
        input[first] = LANE_FIRST(pairs[n]);
        input[first + 1] = LANE_SECOND(pairs[n]);
    }
}

DPI_INLINE void lane_begin_formula(const lane_model *model, const lane_request *request,
                                   const lane_state *state, lane_switch_rule rule,
                                   lane_expansion *expansion) {
    const dpi_tape *tape = lane_tape_of(model);
    lane *pool = expansion->pool;
    lane y[LANE_VARIABLES];
    lane input[DPI_INPUT_COUNT];
    lane_unwrap_state(state, y);
    lane_read_inputs(request->t, y, &expansion->series.term[0].pose, &expansion->products, input);
    for (int v = 0; v < model->extra; v++) {
        input[DPI_EXTRA_INPUT + v] = lane_extra_of(state, 4 + v);
    }
    expansion->faults =
        lane_evaluate(tape, model->p, input, rule, request->wanted, pool, &pool[tape->node_count]);
    (void)lane_compute(tape, tape->written_end, tape->motion_end, LANE_SWITCHES_FREE, pool);
    LANE_FOR_LINKS (i) {
        expansion->series.load[i] +=
            model->k->per_inertia[i] *
            LANE_BY_LINK(i, pool[tape->output[DPI_Q1]], pool[tape->output[DPI_Q2]]);
    }
    lane_find_parts(tape, pool, &expansion->parts);
}

/* Order n of the formula's drive on extra state v. */
DPI_INLINE lane lane_extra_drive(const dpi_tape *tape, const lane *pool, int v, int n) {
    const int node = tape->output[DPI_EXTRA_RATE + v];
    return n == 0 ? pool[node]
                  : pool[tape->factor[DPI_EXTRA_RATE + v]] * pool[tape->node[node].row + n];
}

/* Order 0 of the extra states, and of the cart's forces. */
DPI_OUTLINE void lane_begin_extra(const lane_model *model, const lane_state *state,
                                  lane_expansion *expansion) {
    for (int v = 0; v < model->extra; v++) {
        expansion->extra[v].at[0] = lane_extra_of(state, 4 + v);
    }
    if (model->cart == NULL) {
        expansion->cart.recoil = (lane_recoil){0};
        return;
    }
    lane_begin_cart(model->k, model->cart, &expansion->products, expansion->extra,
                    &expansion->series, &expansion->cart);
    if (lane_tape_of(model) != NULL) {
        expansion->cart.recoil.force += lane_extra_drive(model->tape, expansion->pool, 1, 0);
    }
    if (model->terms & DPI_CONTACT_TERMS) {
        lane_find_cart_joint(model->p, state, &expansion->joints);
    }
}

DPI_OUTLINE void lane_finish_cart_start(const lane_model *model, lane_expansion *expansion) {
    const lane_mode *mode = &expansion->mode;
    if (model->terms & DPI_CONTACT_TERMS) {
        expansion->cart.recoil.force += lane_where(~mode->held[LANE_CART], mode->torque[LANE_CART]);
    }
    expansion->cart_rate = lane_couple_cart(model->k, model->cart, mode->held[LANE_CART],
                                            &expansion->series, &expansion->cart);
}

/* A joint without friction slips the way it moves, or from rest the way it yields. */
DPI_RARE void lane_mind_slips(const lane_model *model, lane *load, lane_expansion *expansion) {
    const int count = lane_joint_count(model);
    const lane_mode *mode = &expansion->mode;
    lane yield[LANE_JOINTS];
    for (int j = 0; j < count; j++) {
        load[j] += mode->torque[j];
    }
    lane_solve_yield(&expansion->mass, count, mode->held, load, yield);
    for (int j = 0; j < count; j++) {
        const lane rate = expansion->joints.rate[j];
        const lane_bits is_known = mode->held[j] | LANE_MASK(expansion->slip[j] != 0);
        if (model->minds_slip[j]) {
            expansion->slip[j] =
                lane_select(is_known, expansion->slip[j],
                            lane_sign(lane_select(LANE_MASK(rate == 0), yield[j], rate)));
        }
    }
}

/* While both joints move on a fixed pivot, the mode needs no solving. */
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
    lane load[LANE_JOINTS];
    LANE_FOR_LINKS (i) {
        applied[i] = series->load[i];
    }
    lane_add_applied(k, &first->pose, first->rate, applied);
    lane_net_torques(k, &first->pose, first->rate, applied, net);
    lane_joint_loads(k, net, load);
    const lane_joint_mass mass = expansion->mass = lane_joint_mass_at(k, first->pose.c);
    if (model->cart != NULL) {
        lane outward[LANE_LINKS];
        LANE_FOR_LINKS (i) {
            outward[i] = expansion->products.sin_rate[i] * first->rate[i];
        }
        lane_add_cart_mass_at(model->cart, first->pose.cos, &expansion->mass);
        load[LANE_CART] = expansion->cart.recoil.force + lane_by_levers(model->cart, outward);
    }
    const int count = lane_joint_count(model);
    lane_find_mode(k, model->p, count, &expansion->joints, &expansion->mass, load,
                   &expansion->mode);
    for (int j = 0; j < count; j++) {
        expansion->slip[j] = lane_slip(mode, j);
    }
#ifndef LANE_PACKED
    if (model->minds_slip[0] || model->minds_slip[1] || model->minds_slip[LANE_CART]) {
        lane_mind_slips(model, load, expansion);
    }
#endif
    const lane friction[2] = {lane_where(~mode->held[0], mode->torque[0]),
                              lane_where(~mode->held[1], mode->torque[1])};
    lane_add_joint_torques(friction, k->per_inertia, series->load);
    expansion->holds = lane_any(mode->held[0] | mode->held[1] | mode->held[LANE_CART]);
    const lane as_one = lane_where(~mode->held[0], 1.0 / mass.own[0]);
    LANE_FOR_LINKS (i) {
        series->gain[i] = lane_select(mode->held[1], LANE_FIRST(k->inertia) * as_one,
                                      lane_where(~mode->held[0], series->gain[i]));
        series->keep[i] = lane_select(mode->held[1], mass.shared * as_one, series->keep[i]);
    }
}

/* Order 0. The caller then chooses the series' unit. */
DPI_INLINE void lane_begin_expansion(const lane_model *model, bool loaded,
                                     const lane_request *request, const lane_state *state,
                                     lane_switch_rule rule, lane_expansion *expansion) {
    lane_series *series = &expansion->series;
    const lane_products first = lane_begin_series(model->k, state, series);
    lane_copy_products(&first, &expansion->products);
    expansion->holds = false;
    expansion->faults = (lane_faults){lane_all(0), lane_all(0)};
    expansion->overflows = (lane_bits){0};
    if (!loaded) {
        return;
    }
    expansion->mode.held[0] = expansion->mode.held[1] = expansion->mode.held[LANE_CART] =
        (lane_bits){0};
    expansion->extra = request->extra;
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
    if (lane_tape_of(model) != NULL) {
        lane_begin_formula(model, request, state, rule, expansion);
    }
    if (model->extra > 0) {
        lane_begin_extra(model, state, expansion);
    }
    const lane *rate = expansion->joints.rate;
    if (has_contact &&
        (model->cart != NULL || lane_any(LANE_MASK(rate[0] == 0) | LANE_MASK(rate[1] == 0)))) {
        lane_begin_contact(model, expansion);
    } else if (has_contact) {
        lane_begin_slipping(model, expansion);
    }
    if (model->cart != NULL) {
        lane_finish_cart_start(model, expansion);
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

/* The rest of the tape's order n, once the motion has that order. */
DPI_INLINE void lane_finish_formula(const dpi_tape *tape, int n, const lane angle[LANE_LINKS],
                                    const lane_products *products, lane_expansion *expansion) {
    lane *pool = expansion->pool;
    lane input[DPI_INPUT_COUNT];
    lane_read_inputs(lane_all(0), angle, &expansion->series.term[n].pose, products, input);
    LANE_UNROLL_FULLY
    for (int i = DPI_THETA1; i < DPI_INPUT_COUNT; i++) {
        if (i < DPI_EXTRA_INPUT || i >= DPI_SIN1) {
            *lane_at(&pool[n], tape->input_row[0][i]) = input[i];
        }
    }
    lane_finish_order(tape, &tape->motion, n, pool);
}

/* Completes order n of the extra states, once the links have it. It adds the cart's `load` on them.
 */
DPI_INLINE void lane_extend_extra(const lane_model *model, int n, bool is_last,
                                  const lane_products *products, lane_expansion *expansion,
                                  lane_recoil *recoil, lane load[LANE_LINKS]) {
    lane_series *series = &expansion->series;
    lane_orders *extra = expansion->extra;
    const dpi_tape *tape = lane_tape_of(model);
    const lane integrate = series->unit * lane_reciprocal[n];
    if (model->cart != NULL) {
        lane *v = extra[1].at;
        const lane per_time =
            (double)n * lane_with_sign_of(lane_reciprocal_power(series->unit), series->unit);
        extra[0].at[n] = v[n - 1] * integrate;
        v[n] = recoil->speed;
        lane_add_cart_loads(&expansion->cart, series->term, n, per_time, recoil->speed, v, load);
        recoil->force = expansion->cart.feels_rates
                            ? lane_cart_force(model->cart, extra[0].at[n], recoil->speed,
                                              products->sin_rate, products->cos_rate)
                            : -(LANE_FROM(model->cart->spring) * extra[0].at[n]);
        if (expansion->holds) {
            expansion->holding[LANE_CART][n - 1] = -recoil->impulse * per_time;
            LANE_FOR_LINKS (i) {
                series->momentum[i] -=
                    expansion->cart.lever[i] * series->term[0].pose.cos[i] * v[n];
            }
        }
    }
    if (tape == NULL) {
        return;
    }
    for (int v = 2 * lane_first_driven(model); v < model->extra; v++) {
        extra[v].at[n] = lane_extra_drive(tape, expansion->pool, v, n - 1) * integrate;
    }
    for (int v = 0; v < model->extra && !is_last; v++) {
        *lane_at(&expansion->pool[n], tape->input_row[0][DPI_EXTRA_INPUT + v]) = extra[v].at[n];
    }
}

/* Order n, of which `row` receives the angles and rates. `products` is as in lane_extend_series.
 * The last order needs no forces of its own. `holds` is whether any joint is held, and `recoil` is
 * NULL unless there are extra states. */
DPI_INLINE void lane_extend_expansion(const lane_model *model, bool loaded, bool holds,
                                      lane_recoil *recoil, int n, bool is_last,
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
    const dpi_tape *tape = lane_tape_of(model);
    const bool extends_tape = loaded && tape != NULL && !is_last;
    const bool follows_motion = extends_tape && tape->follows_motion;
    if (follows_motion) {
        lane_begin_order(tape, &tape->motion, n, lane_reciprocal[n], expansion->pool);
    }
    lane_extend_on_pivot(model->k, model->terms, loaded, n, recoil, series, products,
                         &series->term[n], row);
    if (!loaded) {
        return;
    }
    if (recoil != NULL) {
        lane_extend_extra(model, n, is_last, products, expansion, recoil, load);
    }
    if (follows_motion) {
        lane_finish_formula(tape, n, angle, products, expansion);
    }
    if (extends_tape) {
        lane_add_formula_torques(model->k, &expansion->parts, series->term, n, load);
        if (recoil != NULL && model->cart != NULL) {
            recoil->force += lane_extra_drive(tape, expansion->pool, 1, n);
        }
    }
    if (holds) {
        lane_record_holding(model->k, n, products->rate, expansion);
    }
    LANE_FOR_LINKS (i) {
        series->load[i] = load[i];
    }
}

#endif
