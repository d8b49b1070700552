#include "base/exact.h"

#include "model/loads.h"

#include "base/failure.h"
#include "model/formula.h"
#include "model/joints_lanes.h"

dp_status dpi_sum_callbacks(const dpi_model *model, double t, const dpi_state *state,
                            const dpi_pose *pose, dpi_total_load *total, dp_failure *failure) {
    const double *p = model->parameters.value;
    *total = (dpi_total_load){0};
    for (int n = 0; n < model->callback_count; n++) {
        const dpi_callback *force = &model->callback[n];
        dpi_row seen = dpi_empty_row;
        dpi_public_row(model, state, seen.y);
        dp_load load = {.at1 = p[DP_C1], .at2 = p[DP_C2]};
        const int32_t code = force->function(t, &seen.links, &load, force->user);
        if (code != 0) {
            return DPI_FAIL_AT(failure, DP_ERROR_CALLBACK, t,
                               "force callback %d returned %d at t = %.15g",
                               (int)model->callback_id[n], (int)code, t);
        }
        /* Virtual work: theta1 moves link 1's point by at1, and all of link 2 by l1. */
        total->torque[0] += load.q1 + (load.at1 * load.fx1 + p[DP_L1] * load.fx2) * pose->cos[0] +
                            (load.at1 * load.fy1 + p[DP_L1] * load.fy2) * pose->sin[0];
        total->torque[1] +=
            load.q2 + load.at2 * (load.fx2 * pose->cos[1] + load.fy2 * pose->sin[1]);
        total->torque[2] += load.fx1 + load.fx2;
        total->force_x[0] += load.fx1;
        total->force_y[0] += load.fy1;
        total->force_x[1] += load.fx2;
        total->force_y[1] += load.fy2;
        if (!isfinite(total->torque[0]) || !isfinite(total->torque[1])) {
            return DPI_FAIL_AT(failure, DP_ERROR_CALLBACK, t,
                               "force callback %d gave a load that is not finite at t = %.15g",
                               (int)model->callback_id[n], t);
        }
    }
    return DP_OK;
}

dp_status dpi_freeze_callbacks(dpi_model *model, double t, const dpi_state *state,
                               dp_failure *failure) {
    if (model->callback_count == 0) {
        return DP_OK;
    }
    dpi_pose pose;
    dpi_total_load load;
    dpi_find_pose(state->y, &pose);
    DPI_TRY(dpi_sum_callbacks(model, t, state, &pose, &load, failure));
    for (int i = 0; i < 2; i++) {
        model->coefficients.torque[i] += load.torque[i] * model->coefficients.per_inertia[i];
    }
    model->cart.force += load.torque[2];
    model->terms |= DPI_PUSH_TERMS;
    model->callback_count = 0;
    return DP_OK;
}

/* Adds friction and the stops. With a joint held, it finds the accelerations too. */
static void add_contact(const dpi_model *model, const dpi_branch *given, const lane_joints *joints,
                        const dpi_pose *pose, const double *y, dpi_loads *loads) {
    const dpi_coefficients *k = &model->coefficients;
    const int count = 2 + dpi_has_cart(model);
    lane_joint_mass mass = lane_joint_mass_at(k, pose->c);
    double net[2];
    double load[LANE_JOINTS] = {0};
    lane_net_torques(k, pose, &y[2], loads->applied, net);
    lane_joint_loads(k, net, load);
    if (count == LANE_JOINTS) {
        lane_add_cart_mass_at(&model->cart, pose->cos, &mass);
        load[LANE_CART] = loads->on_cart + dpi_cart_pull(model, pose, y);
    }
    lane_mode mode = {0};
    if (given == NULL) {
        lane_find_mode(k, model->parameters.value, count, joints, &mass, load, &mode);
    }
    dpi_branch *branch = &loads->branch;
    double total[LANE_JOINTS];
    for (int j = 0; j < count; j++) {
        branch->held[j] = given != NULL ? given->held[j] : mode.held[j] != 0;
        branch->low[j] = given != NULL ? given->low[j] : mode.low[j];
        branch->high[j] = given != NULL ? given->high[j] : mode.high[j];
        branch->torque[j] = given != NULL ? given->torque[j] : mode.torque[j];
        mode.held[j] = LANE_MASK(branch->held[j]);
        total[j] = load[j] + branch->torque[j];
    }
    if (dpi_held_joints(branch) != 0) {
        double needed[LANE_JOINTS];
        lane_solve_yield(&mass, count, mode.held, total, loads->acceleration);
        lane_joint_momenta(&mass, count, loads->acceleration, needed);
        loads->acceleration[1] += loads->acceleration[0];
        for (int j = 0; j < count; j++) {
            if (branch->held[j]) {
                const double torque = branch->torque[j] = needed[j] - load[j];
                loads->margin = lane_min(
                    loads->margin, lane_min(torque - branch->low[j], branch->high[j] - torque));
            }
        }
    }
    lane_add_joint_torques(branch->torque, k->per_inertia, loads->applied);
}

/* Corrects the links' accelerations on a still pivot for the cart's, and finds that. */
static void accelerate_cart(const dpi_model *model, const dpi_pose *pose, const double *y,
                            dpi_loads *loads) {
    double *acceleration = loads->acceleration;
    const double passed_on =
        lane_by_levers(&model->cart, (const double[2]){pose->cos[0] * acceleration[0],
                                                       pose->cos[1] * acceleration[1]});
    const double force = (loads->on_cart + loads->branch.torque[LANE_CART]) +
                         (dpi_cart_pull(model, pose, y) - passed_on);
    double change[3];
    dpi_solve_masses(model, pose, (const double[3]){0, 0, force}, change);
    acceleration[0] += change[0];
    acceleration[1] += change[1];
    acceleration[2] = change[2];
}

dp_status dpi_find_loads(const dpi_model *model, const dpi_branch *branch, double t,
                         const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                         dp_failure *failure) {
    const dpi_coefficients *k = &model->coefficients;
    const double *p = model->parameters.value;
    const double *rate = &state->y[2];
    memset(&loads->branch, 0, offsetof(dpi_branch, side));
    loads->margin = INFINITY;
    DPI_TRY(dpi_sum_callbacks(model, t, state, pose, &loads->smooth, failure));
    if (model->terms & DPI_FORMULA_TERMS) {
        DPI_TRY(model->parameters.calls->add_loads(model, branch, t, state, pose, loads, failure));
    }
    lane_joints joints;
    const bool has_contact = (model->terms & DPI_CONTACT_TERMS) != 0;
    if (has_contact || (model->terms & DPI_SPRING_TERMS)) {
        (void)lane_find_all_joints(p, dpi_has_cart(model), state, &joints);
        const double springs[2] = {lane_spring_torque(p, &joints, 0),
                                   lane_spring_torque(p, &joints, 1)};
        lane_add_joint_torques(springs, (const double[2]){1, 1}, loads->smooth.torque);
    }
    for (int i = 0; i < 2; i++) {
        loads->applied[i] = loads->smooth.torque[i] / k->inertia[i];
    }
    lane_add_applied(k, pose, rate, loads->applied);
    loads->acceleration[2] = 0;
    loads->on_cart =
        dpi_has_cart(model)
            ? dpi_add_cart_loads(model, pose, state->y, loads->applied) + loads->smooth.torque[2]
            : 0;
    if (has_contact) {
        add_contact(model, branch != NULL && branch->only_sides ? NULL : branch, &joints, pose,
                    state->y, loads);
    }
    if (dpi_held_joints(&loads->branch) == 0) {
        lane_accelerations(k, model->terms, pose, rate, loads->applied, loads->acceleration);
        if (dpi_has_cart(model)) {
            accelerate_cart(model, pose, state->y, loads);
        }
    }
    return DP_OK;
}

static dp_status loads_on_trial(const dpi_model *model, const dpi_branch *branch, double t,
                                const dpi_state *state, const dpi_pose *pose, dpi_loads *loads,
                                dp_failure *failure) {
    double seen[4];
    lane_unwrap_state(state, seen);
    if (lane_in_range(seen) & lane_extra_in_range(state->y, model->width)) {
        return dpi_find_loads(model, branch, t, state, pose, loads, failure);
    }
    /* A trial step ran away. That is for the driver to reject, not for a load to see. */
    *loads = (dpi_loads){.applied = {NAN, NAN}, .acceleration = {NAN, NAN, NAN}};
    return DP_OK;
}

/* The extra states' part of a derivative, and the cart's share in that of the links' momenta. */
static void add_extra_rates(const dpi_model *model, dpi_variables variables, const dpi_pose *pose,
                            const double *y, const dpi_loads *loads, double *derivative) {
    const bool has_cart = dpi_has_cart(model);
    for (int v = 4 + 2 * has_cart; v < model->width; v++) {
        derivative[v] = loads->extra_rate[v - 4];
    }
    if (!has_cart) {
        return;
    }
    derivative[DPI_CART_X] = y[DPI_CART_V];
    derivative[DPI_CART_V] = variables == DPI_RATES ? loads->acceleration[2] : loads->on_cart;
    for (int i = 0; i < 2 && variables != DPI_RATES; i++) {
        const double sin_rate = pose->sin[i] * y[2 + i];
        derivative[2 + i] -= model->cart.lever[i] * sin_rate * y[DPI_CART_V];
        derivative[DPI_CART_V] -= variables == DPI_CANONICAL ? model->cart.field[i] * sin_rate : 0;
    }
}

dp_status dpi_derivative(const dpi_model *model, const dpi_branch *branch, dpi_variables variables,
                         double t, const double *y, const double turns[2], double *derivative,
                         dp_failure *failure) {
    const dpi_coefficients *k = &model->coefficients;
    dpi_state state;
    memcpy(state.y, y, 4 * sizeof *y);
    for (int v = 4; v < model->width; v++) {
        state.y[v] = y[v];
    }
    dpi_pose pose;
    dpi_find_pose(y, &pose);
    if (variables != DPI_RATES) {
        dpi_find_rates(model, variables, &pose, state.y);
    }
    const double *rate = &state.y[2];
    dpi_loads loads;
    if (dpi_has_loads(model)) {
        memcpy(state.turns, turns, sizeof state.turns);
        DPI_TRY(loads_on_trial(model, branch, t, &state, &pose, &loads, failure));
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
    if (dpi_has_loads(model) && model->width > 4) {
        add_extra_rates(model, variables, &pose, state.y, &loads, derivative);
    }
    return DP_OK;
}
