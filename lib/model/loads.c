#include "base/exact.h"

#include "model/loads.h"

#include "base/message.h"
#include "model/expansion_lanes.h"

dp_status dpi_sum_callbacks(const dpi_model *model, double t, const dpi_state *state,
                            const dpi_pose *pose, dpi_total_load *total, char *message) {
    const double *p = model->parameters.value;
    *total = (dpi_total_load){0};
    for (int n = 0; n < model->callback_count; n++) {
        const dpi_callback *force = &model->callback[n];
        const dp_state seen = dpi_public_state(state);
        dp_load load = {.at1 = p[DP_C1], .at2 = p[DP_C2]};
        const int32_t code = force->function(t, &seen, &load, force->user);
        if (code != 0) {
            return DPI_FAIL(message, DP_ERROR_CALLBACK,
                            "force callback %d returned %d at t = %.15g", (int)force->id, (int)code,
                            t);
        }
        /* Virtual work: theta1 moves link 1's point by at1, and all of link 2 by l1. */
        total->torque[0] += load.q1 + (load.at1 * load.fx1 + p[DP_L1] * load.fx2) * pose->cos[0] +
                            (load.at1 * load.fy1 + p[DP_L1] * load.fy2) * pose->sin[0];
        total->torque[1] +=
            load.q2 + load.at2 * (load.fx2 * pose->cos[1] + load.fy2 * pose->sin[1]);
        total->force_x[0] += load.fx1;
        total->force_y[0] += load.fy1;
        total->force_x[1] += load.fx2;
        total->force_y[1] += load.fy2;
        if (!isfinite(total->torque[0]) || !isfinite(total->torque[1])) {
            return DPI_FAIL(message, DP_ERROR_CALLBACK,
                            "force callback %d gave a load that is not finite at t = %.15g",
                            (int)force->id, t);
        }
    }
    return DP_OK;
}

static void set_switch(const dpi_node *node, const dpi_regime *regime, int index, double *pool,
                       dpi_loads *loads) {
    const double argument = pool[node->a];
    int8_t *sign = &loads->regime.sign[(int)node->number];
    *sign = (int8_t)(regime != NULL ? regime->sign[(int)node->number] : lane_sign(argument));
    pool[node->at] = *sign;
    const double margin = *sign != 0 ? *sign * argument : argument == 0 ? INFINITY : -1;
    if (node->flags != DPI_POLE) {
        loads->margin = lane_min(loads->margin, margin);
    } else if (margin < 0) {
        loads->pole = index;
    }
}

DPI_OUTLINE void find_formula_slopes(const dpi_tape *tape, const double *pool, double slope[2][4]) {
    double varied[DPI_MAX_POOL];
    for (int v = 0; v < 4; v++) {
        for (const dpi_node *node = tape->node; node != &tape->node[tape->node_count]; node++) {
            varied[node->at] = node->operation <= DPI_INPUT
                                   ? node->input == DPI_THETA1 + v
                                   : lane_find_variation(node, pool, varied, 0);
        }
        slope[0][v] = lane_output(tape, varied, DPI_Q1);
        slope[1][v] = lane_output(tape, varied, DPI_Q2);
    }
}

dp_status dpi_add_formula(const dpi_model *model, const dpi_regime *regime, double t,
                          const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                          double slope[2][4], char *message) {
    const dpi_tape *tape = dpi_tape_of(model);
    double pool[DPI_MAX_POOL];
    double y[4];
    double input[DPI_INPUT_COUNT];
    lane_unwrap_state(state, y);
    lane_inputs_at(t, y, pose, input);
    pool[0] = 0;
    for (int n = 0; n < tape->node_count; n++) {
        const dpi_node *node = &tape->node[n];
        if (lane_is_switch(node)) {
            set_switch(node, regime, n, pool, loads);
        } else {
            lane_find_value(node, model->parameters.value, input, 0, regime != NULL, pool);
        }
        if (!isfinite(pool[node->at])) {
            loads->smooth.torque[0] = NAN;
            return regime != NULL && regime->forgiving
                       ? DP_OK
                       : dpi_explain_fault(model->parameters.formula, n, t, message);
        }
    }
    for (int i = 0; i < 2; i++) {
        loads->smooth.torque[i] += lane_output(tape, pool, (dpi_output)(DPI_Q1 + i));
        loads->smooth.force_x[i] += lane_output(tape, pool, (dpi_output)(DPI_FX1 + i));
        loads->smooth.force_y[i] += lane_output(tape, pool, (dpi_output)(DPI_FY1 + i));
    }
    if (slope != NULL) {
        find_formula_slopes(tape, pool, slope);
    }
    return DP_OK;
}

/* Adds friction and the stops. With a joint held, it finds the accelerations too. */
static void add_contact(const dpi_model *model, const dpi_regime *given, const lane_joints *joints,
                        const dpi_pose *pose, const double rate[2], dpi_loads *loads) {
    const dpi_coefficients *k = &model->coefficients;
    const lane_joint_mass mass = lane_joint_mass_at(k, pose->c);
    double net[2];
    double load[2];
    lane_net_torques(k, pose, rate, loads->applied, net);
    lane_joint_loads(k, net, load);
    lane_mode mode = {0};
    if (given == NULL) {
        lane_find_mode(k, model->parameters.value, joints, &mass, load, &mode);
    }
    dpi_regime *regime = &loads->regime;
    double yield[2];
    for (int j = 0; j < 2; j++) {
        regime->held[j] = given != NULL ? given->held[j] : mode.held[j] != 0;
        regime->low[j] = given != NULL ? given->low[j] : mode.low[j];
        regime->high[j] = given != NULL ? given->high[j] : mode.high[j];
        regime->torque[j] = given != NULL ? given->torque[j] : mode.torque[j];
        yield[j] = regime->held[j] ? 0 : (load[j] + regime->torque[j]) / mass.own[j];
    }
    for (int j = 0; j < 2; j++) {
        if (regime->held[j]) {
            const double torque = regime->torque[j] = mass.shared * yield[1 - j] - load[j];
            loads->margin = lane_min(loads->margin,
                                     lane_min(torque - regime->low[j], regime->high[j] - torque));
        }
    }
    lane_add_joint_torques(regime->torque, k->per_inertia, loads->applied);
    loads->acceleration[0] = yield[0];
    loads->acceleration[1] = yield[0] + yield[1];
}

dp_status dpi_find_loads(const dpi_model *model, const dpi_regime *regime, double t,
                         const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                         char *message) {
    const dpi_coefficients *k = &model->coefficients;
    const double *p = model->parameters.value;
    const double *rate = &state->y[2];
    memset(&loads->regime, 0, offsetof(dpi_regime, sign));
    loads->margin = INFINITY;
    loads->pole = 0;
    DPI_TRY(dpi_sum_callbacks(model, t, state, pose, &loads->smooth, message));
    if (model->terms & DPI_FORMULA_TERMS) {
        DPI_TRY(dpi_add_formula(model, regime, t, state, pose, loads, NULL, message));
    }
    lane_joints joints;
    const bool has_contact = (model->terms & DPI_CONTACT_TERMS) != 0;
    if (has_contact || (model->terms & DPI_SPRING_TERMS)) {
        lane_find_joints(p, state, &joints);
        const double springs[2] = {lane_spring_torque(p, &joints, 0),
                                   lane_spring_torque(p, &joints, 1)};
        lane_add_joint_torques(springs, (const double[2]){1, 1}, loads->smooth.torque);
    }
    for (int i = 0; i < 2; i++) {
        loads->applied[i] = loads->smooth.torque[i] / k->inertia[i];
    }
    lane_add_applied(k, pose, rate, loads->applied);
    if (has_contact) {
        add_contact(model, regime, &joints, pose, rate, loads);
    }
    if (!loads->regime.held[0] && !loads->regime.held[1]) {
        lane_accelerations(k, model->terms, pose, rate, loads->applied, loads->acceleration);
    }
    return DP_OK;
}

static dp_status loads_on_trial(const dpi_model *model, const dpi_regime *regime, double t,
                                const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                                char *message) {
    double seen[4];
    lane_unwrap_state(state, seen);
    if (lane_in_range(seen)) {
        return dpi_find_loads(model, regime, t, state, pose, loads, message);
    }
    /* A trial step ran away. That is for the driver to reject, not for a load to see. */
    loads->applied[0] = loads->applied[1] = loads->acceleration[0] = loads->acceleration[1] = NAN;
    return DP_OK;
}

dp_status dpi_derivative(const dpi_model *model, const dpi_regime *regime, dpi_variables variables,
                         double t, const double y[4], const double turns[2], double derivative[4],
                         char *message) {
    const dpi_coefficients *k = &model->coefficients;
    double rate[2] = {y[2], y[3]};
    dpi_pose pose;
    lane_find_pose(y, 0, &pose);
    if (variables != DPI_RATES) {
        dpi_find_rates(model, variables, &pose, y, rate);
    }
    dpi_loads loads;
    if (dpi_has_loads(model)) {
        const dpi_state state = {.y = {y[0], y[1], rate[0], rate[1]},
                                 .turns = {turns[0], turns[1]}};
        DPI_TRY(loads_on_trial(model, regime, t, &state, &pose, &loads, message));
    } else {
        loads.applied[0] = loads.applied[1] = 0;
        if (model->terms != 0) {
            lane_add_applied(k, &pose, rate, loads.applied);
        }
        if (variables == DPI_RATES) {
            lane_accelerations(k, model->terms, &pose, rate, loads.applied, loads.acceleration);
        }
    }
    if (variables != DPI_RATES) {
        lane_momentum_rates(k, &pose, rate, loads.applied, loads.acceleration);
    }
    const double potential_rate =
        variables == DPI_CANONICAL ? -0.5 * model->field * pose.s * (rate[0] - rate[1]) : 0;
    for (int i = 0; i < 2; i++) {
        derivative[i] = rate[i];
        derivative[2 + i] = variables == DPI_RATES
                                ? loads.acceleration[i]
                                : k->inertia[i] * loads.acceleration[i] + potential_rate;
    }
    return DP_OK;
}
