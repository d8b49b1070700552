#include "base/exact.h"

#include "model/dynamics.h"

#include "base/message.h"
#include "model/joints_lanes.h"

#include <math.h>

dp_status dpi_variables_of(int32_t formulation, dpi_variables *variables, char *message) {
    if (formulation != DP_LAGRANGIAN && formulation != DP_HAMILTONIAN) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT,
                        "formulation = %d: must be DP_LAGRANGIAN or DP_HAMILTONIAN",
                        (int)formulation);
    }
    *variables = formulation == DP_LAGRANGIAN ? DPI_RATES : DPI_MOMENTA;
    return DP_OK;
}

static dp_status check_size(const char *name, int link, double value, double limit, char *message) {
    if (fabs(value) <= limit) {
        return DP_OK;
    }
    return DPI_FAIL(message, DP_ERROR_STATE, "%s%d = %.15g: must be finite and at most %g in size",
                    name, link + 1, value, limit);
}

dp_status dpi_read_vector(const dpi_model *model, dpi_variables variables, const double y[4],
                          dpi_state *state, char *message) {
    for (int i = 0; i < 2; i++) {
        DPI_TRY(check_size("theta", i, y[i], DPI_MAX_ANGLE, message));
        DPI_TRY(variables == DPI_RATES
                    ? check_size("omega", i, y[2 + i], DPI_MAX_RATE, message)
                    : check_size("p", i, y[2 + i], DPI_MAX_RATE * model->coefficients.inertia[i],
                                 message));
    }
    lane_start_state(y, state);
    return DP_OK;
}

dp_status dpi_read_state(const dp_state *state, dpi_state *checked, char *message) {
    DPI_NEED(message, state);
    const double y[4] = {state->theta1, state->theta2, state->omega1, state->omega2};
    return dpi_read_vector(NULL, DPI_RATES, y, checked, message);
}

dp_state dpi_public_state(const dpi_state *state) {
    double y[4];
    lane_unwrap_state(state, y);
    return (dp_state){y[0], y[1], y[2], y[3]};
}

dp_state dpi_shown_state(const dpi_model *model, const dpi_state *state) {
    double y[4];
    lane_unwrap_state(state, y);
    if ((model->terms & DPI_CONTACT_TERMS) && !model->awaits_state) {
        lane_keep_within_stops(model->parameters.value, y);
    }
    return (dp_state){y[0], y[1], y[2], y[3]};
}

dp_status dpi_check_stops(const dpi_model *model, const dpi_state *state, dp_status status,
                          char *message) {
    if (!(model->terms & DPI_CONTACT_TERMS)) {
        return DP_OK;
    }
    const double *p = model->parameters.value;
    lane_joints joints;
    lane_find_joints(p, state, &joints);
    for (int j = 0; j < 2; j++) {
        const bool low = joints.angle[j] < p[DP_MIN1 + j];
        if (joints.outside[j]) {
            return DPI_FAIL(message, status, "%s = %.15g lies %s%d = %.15g",
                            j == 0 ? "theta1" : "theta2 - theta1", joints.angle[j],
                            low ? "below the stop min" : "above the stop max", j + 1,
                            p[(low ? DP_MIN1 : DP_MAX1) + j]);
        }
    }
    return DP_OK;
}

dp_status dpi_read_canonical(const dpi_model *model, const dp_canonical *canonical,
                             dpi_state *state, char *message) {
    DPI_NEED(message, canonical);
    const double y[4] = {canonical->theta1, canonical->theta2, canonical->p1, canonical->p2};
    DPI_TRY(dpi_read_vector(model, DPI_MOMENTA, y, state, message));
    dpi_convert_to_rates(model, DPI_MOMENTA, state->y);
    DPI_TRY(check_size("omega", 0, state->y[2], DPI_MAX_RATE, message));
    return check_size("omega", 1, state->y[3], DPI_MAX_RATE, message);
}

dp_canonical dpi_public_canonical(const dpi_model *model, const dpi_state *state) {
    dpi_state converted = *state;
    dpi_convert_from_rates(model, DPI_MOMENTA, converted.y);
    const dp_state shown = dpi_shown_state(model, state);
    return (dp_canonical){shown.theta1, shown.theta2, converted.y[2], converted.y[3]};
}

void dpi_solve_mass_matrix(const dpi_model *model, const dpi_pose *pose, const double momentum[2],
                           double rate[2]) {
    const dpi_coefficients *k = &model->coefficients;
    const double scaled[2] = {momentum[0] / model->coefficients.inertia[0],
                              momentum[1] / model->coefficients.inertia[1]};
    const double det = lane_determinant(k, pose);
    for (int i = 0; i < 2; i++) {
        rate[i] = (scaled[i] - lane_across(k, i, pose->c) * scaled[1 - i]) / det;
    }
}

/* It vanishes at alignment, so that small swings keep their digits. */
static double vector_potential(const dpi_model *model, dpi_variables variables,
                               const dpi_pose *pose) {
    if (variables != DPI_CANONICAL || model->field == 0) {
        return 0;
    }
    return 0.5 * model->field * (pose->c > 0 ? -pose->s * pose->s / (1 + pose->c) : pose->c - 1);
}

void dpi_find_rates(const dpi_model *model, dpi_variables variables, const dpi_pose *pose,
                    const double y[4], double rate[2]) {
    const double potential = vector_potential(model, variables, pose);
    const double momentum[2] = {y[2] - potential, y[3] - potential};
    dpi_solve_mass_matrix(model, pose, momentum, rate);
}

void dpi_convert_to_rates(const dpi_model *model, dpi_variables variables, double y[4]) {
    if (variables != DPI_RATES) {
        dpi_pose pose;
        lane_find_pose(y, 0, &pose);
        dpi_find_rates(model, variables, &pose, y, &y[2]);
    }
}

void dpi_convert_from_rates(const dpi_model *model, dpi_variables variables, double y[4]) {
    if (variables != DPI_RATES) {
        dpi_pose pose;
        lane_find_pose(y, 0, &pose);
        const double rate[2] = {y[2], y[3]};
        for (int i = 0; i < 2; i++) {
            y[2 + i] = model->coefficients.inertia[i] * rate[i] +
                       (model->coupling * pose.c + model->rotor) * rate[1 - i] +
                       vector_potential(model, variables, &pose);
        }
    }
}
