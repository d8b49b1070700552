#include "base/exact.h"

#include "model/variables.h"

#include "base/failure.h"
#include "model/joints_lanes.h"

#include <math.h>

const dpi_row dpi_empty_row = {
    {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
_Static_assert(DP_MAX_WIDTH == 14, "dpi_empty_row needs a NaN for each state");

dp_status dpi_variables_of(int32_t formulation, dpi_variables *variables, dp_failure *failure) {
    if (formulation != DP_LAGRANGIAN && formulation != DP_HAMILTONIAN) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "formulation",
                           "formulation = %d: must be DP_LAGRANGIAN or DP_HAMILTONIAN",
                           (int)formulation);
    }
    *variables = formulation == DP_LAGRANGIAN ? DPI_RATES : DPI_MOMENTA;
    return DP_OK;
}

static dp_status check_size(const char *name, double value, double limit, dp_failure *failure) {
    if (fabs(value) <= limit) {
        return DP_OK;
    }
    return DPI_FAIL_ON(failure, DP_ERROR_STATE, name,
                       "%s = %.15g: must be finite and at most %g in size", name, value, limit);
}

dp_status dpi_read_vector(const dpi_model *model, dpi_variables variables, const double *y,
                          dpi_state *state, dp_failure *failure) {
    for (int i = 0; i < 2; i++) {
        DPI_TRY(check_size(i == 0 ? "theta1" : "theta2", y[i], DPI_MAX_ANGLE, failure));
        DPI_TRY(variables == DPI_RATES
                    ? check_size(i == 0 ? "omega1" : "omega2", y[2 + i], DPI_MAX_RATE, failure)
                    : check_size(i == 0 ? "p1" : "p2", y[2 + i],
                                 DPI_MAX_RATE * model->coefficients.inertia[i], failure));
    }
    lane_start_state(y, state);
    for (int v = 4; model != NULL && v < model->width; v++) {
        DPI_TRY(check_size(dpi_state_name(model, v), y[v], DPI_MAX_EXTRA, failure));
        state->y[v] = lane_flush(y[v]);
        state->carry[v] = 0;
    }
    return DP_OK;
}

dp_status dpi_read_state(const dp_state *state, dpi_state *checked, dp_failure *failure) {
    DPI_NEED(failure, state);
    const double y[4] = {state->theta1, state->theta2, state->omega1, state->omega2};
    return dpi_read_vector(NULL, DPI_RATES, y, checked, failure);
}

void dpi_public_row(const dpi_model *model, const dpi_state *state, double *row) {
    lane_unwrap_state(state, row);
    for (int v = 4; v < model->width; v++) {
        row[v] = state->y[v];
    }
}

dp_state dpi_shown_state(const dpi_model *model, const dpi_state *state) {
    double y[4];
    lane_unwrap_state(state, y);
    if ((model->terms & DPI_CONTACT_TERMS) && !model->awaits_state) {
        lane_keep_within_stops(model->parameters.value, y);
    }
    return (dp_state){y[0], y[1], y[2], y[3]};
}

void dpi_show_row(const dpi_model *model, const dpi_state *state, double *row) {
    const dp_state links = dpi_shown_state(model, state);
    memcpy(row, &links, sizeof links);
    for (int v = 4; v < model->width; v++) {
        const bool is_bounded = v == DPI_CART_X && dpi_has_cart(model) && !model->awaits_state;
        row[v] = is_bounded ? lane_keep_on_rail(model->parameters.value, state->y[v]) : state->y[v];
    }
}

void dpi_confine(const double *p, bool has_cart, double rounding, double *y) {
    const double x = has_cart ? y[DPI_CART_X] : 0;
    const double joint[LANE_JOINTS] = {y[0], y[1] - y[0], x};
    const double size[LANE_JOINTS] = {fabs(y[0]), fabs(y[0]) + fabs(y[1]), fabs(x)};
    double shift[LANE_JOINTS];
    for (int j = 0; j < 2 + has_cart; j++) {
        shift[j] = lane_min(p[lane_of_joint(DP_MAX1, j)],
                            lane_max(p[lane_of_joint(DP_MIN1, j)], joint[j])) -
                   joint[j];
        if (!(fabs(shift[j]) <= rounding * (size[j] + fabs(shift[j]))) && shift[j] != 0) {
            return;
        }
    }
    y[1] += shift[0] + shift[1];
    y[0] += shift[0];
    lane_keep_within_stops(p, y);
    if (has_cart) {
        y[DPI_CART_X] = lane_keep_on_rail(p, x);
    }
}

dp_status dpi_check_stops(const dpi_model *model, const dpi_state *state, dp_status status,
                          dp_failure *failure) {
    if (!(model->terms & DPI_CONTACT_TERMS)) {
        return DP_OK;
    }
    const double *p = model->parameters.value;
    lane_joints joints;
    const int count = lane_find_all_joints(p, dpi_has_cart(model), state, &joints);
    for (int j = 0; j < count; j++) {
        const bool low = joints.angle[j] < p[lane_of_joint(DP_MIN1, j)];
        const int stop = lane_of_joint(low ? DP_MIN1 : DP_MAX1, j);
        const char *name = dpi_state_name(model, j == LANE_CART ? DPI_CART_X : j);
        if (joints.outside[j]) {
            return DPI_FAIL_ON(failure, status, name, "%s%s = %.15g lies %s the stop %s = %.15g",
                               name, j == 1 ? " - theta1" : "", joints.angle[j],
                               low ? "below" : "above", dp_parameter_name(stop), p[stop]);
        }
    }
    return DP_OK;
}

dp_status dpi_read_row(const dpi_model *model, dpi_variables variables, const double *row,
                       dpi_state *state, dp_failure *failure) {
    DPI_TRY(dpi_read_vector(model, variables, row, state, failure));
    dpi_convert_to_rates(model, variables, state->y);
    DPI_TRY(check_size("omega1", state->y[2], DPI_MAX_RATE, failure));
    DPI_TRY(dpi_has_cart(model) ? check_size("cart_v", state->y[DPI_CART_V], DPI_MAX_EXTRA, failure)
                                : DP_OK);
    return check_size("omega2", state->y[3], DPI_MAX_RATE, failure);
}

dp_status dpi_read_canonical(const dpi_model *model, const dp_canonical *canonical,
                             dpi_state *state, dp_failure *failure) {
    DPI_NEED(failure, canonical);
    DPI_TRY(dpi_check_no_cart(model, "a dp_canonical", failure));
    const double y[DP_MAX_WIDTH] = {canonical->theta1, canonical->theta2, canonical->p1,
                                    canonical->p2};
    return dpi_read_row(model, DPI_MOMENTA, y, state, failure);
}

dp_canonical dpi_public_canonical(const dpi_model *model, const dpi_state *state) {
    dpi_state converted = *state;
    dpi_convert_from_rates(model, DPI_MOMENTA, converted.y);
    const dp_state shown = dpi_shown_state(model, state);
    return (dp_canonical){shown.theta1, shown.theta2, converted.y[2], converted.y[3]};
}

/* It vanishes at alignment, so that small swings keep their digits. */
static double vector_potential(const dpi_model *model, dpi_variables variables,
                               const dpi_pose *pose) {
    if (variables != DPI_CANONICAL || model->field == 0) {
        return 0;
    }
    return 0.5 * model->field * (pose->c > 0 ? -pose->s * pose->s / (1 + pose->c) : pose->c - 1);
}

static double rail_potential(const dpi_model *model, dpi_variables variables,
                             const dpi_pose *pose) {
    return variables == DPI_CANONICAL ? dpi_rail_potential(model, pose) : 0;
}

void dpi_find_rates(const dpi_model *model, dpi_variables variables, const dpi_pose *pose,
                    double *y) {
    const double potential = vector_potential(model, variables, pose);
    const bool has_cart = dpi_has_cart(model);
    const double momentum[3] = {y[2] - potential, y[3] - potential,
                                has_cart ? y[DPI_CART_V] - rail_potential(model, variables, pose)
                                         : 0};
    double rate[3];
    dpi_solve_masses(model, pose, momentum, rate);
    y[2] = rate[0];
    y[3] = rate[1];
    if (has_cart) {
        y[DPI_CART_V] = rate[2];
    }
}

void dpi_convert_to_rates(const dpi_model *model, dpi_variables variables, double *y) {
    if (variables != DPI_RATES) {
        dpi_pose pose;
        dpi_find_pose(y, &pose);
        dpi_find_rates(model, variables, &pose, y);
    }
}

void dpi_convert_from_rates(const dpi_model *model, dpi_variables variables, double *y) {
    if (variables == DPI_RATES) {
        return;
    }
    dpi_pose pose;
    dpi_find_pose(y, &pose);
    const double along_rail = dpi_has_cart(model) ? dpi_rail_momentum(model, &pose, y) : 0;
    const double rate[2] = {y[2], y[3]};
    for (int i = 0; i < 2; i++) {
        y[2 + i] = model->coefficients.inertia[i] * rate[i] +
                   (model->coupling * pose.c + model->rotor) * rate[1 - i] +
                   vector_potential(model, variables, &pose);
    }
    if (dpi_has_cart(model)) {
        y[2] += model->cart.lever[0] * pose.cos[0] * y[DPI_CART_V];
        y[3] += model->cart.lever[1] * pose.cos[1] * y[DPI_CART_V];
        y[DPI_CART_V] = along_rail + rail_potential(model, variables, &pose);
    }
}
