#include "base/exact.h"

#include "model/dynamics.h"

#include "base/message.h"
#include "math/state_lanes.h"
#include "model/equations_lanes.h"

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
                    : check_size("p", i, y[2 + i], DPI_MAX_RATE * model->inertia[i], message));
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
    double y[4];
    lane_unwrap_state(&converted, y);
    return (dp_canonical){y[0], y[1], y[2], y[3]};
}

void dpi_solve_mass_matrix(const dpi_model *model, const dpi_pose *pose, const double momentum[2],
                           double rate[2]) {
    const dpi_coefficients *k = &model->coefficients;
    const double scaled[2] = {momentum[0] / model->inertia[0], momentum[1] / model->inertia[1]};
    const double det = lane_determinant(k, pose->s);
    for (int i = 0; i < 2; i++) {
        rate[i] = (scaled[i] - k->coupling[i] * pose->c * scaled[1 - i]) / det;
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

static void find_rates(const dpi_model *model, dpi_variables variables, const dpi_pose *pose,
                       const double y[4], double rate[2]) {
    const double potential = vector_potential(model, variables, pose);
    const double momentum[2] = {y[2] - potential, y[3] - potential};
    dpi_solve_mass_matrix(model, pose, momentum, rate);
}

void dpi_convert_to_rates(const dpi_model *model, dpi_variables variables, double y[4]) {
    if (variables != DPI_RATES) {
        dpi_pose pose;
        lane_find_pose(y, 0, &pose);
        find_rates(model, variables, &pose, y, &y[2]);
    }
}

void dpi_convert_from_rates(const dpi_model *model, dpi_variables variables, double y[4]) {
    if (variables != DPI_RATES) {
        dpi_pose pose;
        lane_find_pose(y, 0, &pose);
        const double rate[2] = {y[2], y[3]};
        for (int i = 0; i < 2; i++) {
            y[2 + i] = model->inertia[i] * rate[i] + model->coupling * pose.c * rate[1 - i] +
                       vector_potential(model, variables, &pose);
        }
    }
}

/* The callbacks' torques per inertia. */
static dp_status callback_torques(const dpi_model *model, double t, const double y[4],
                                  const double turns[2], const double rate[2], const dpi_pose *pose,
                                  double torque[2], char *message) {
    const double seen[4] = {lane_unwrap(y[0], turns[0]), lane_unwrap(y[1], turns[1]), rate[0],
                            rate[1]};
    if (!lane_in_range(seen)) {
        /* A trial step ran away. That is for the driver to reject, not for a callback to see. */
        torque[0] = torque[1] = NAN;
        return DP_OK;
    }
    const dp_state state = {seen[0], seen[1], seen[2], seen[3]};
    dpi_total_load load;
    DPI_TRY(dpi_sum_loads(model, t, &state, pose, &load, message));
    for (int i = 0; i < 2; i++) {
        torque[i] = load.torque[i] / model->inertia[i];
    }
    return DP_OK;
}

dp_status dpi_derivative(const dpi_model *model, dpi_variables variables, double t,
                         const double y[4], const double turns[2], double derivative[4],
                         char *message) {

    const dpi_coefficients *k = &model->coefficients;
    dpi_pose pose;
    lane_find_pose(y, 0, &pose);
    double rate[2] = {y[2], y[3]};
    if (variables != DPI_RATES) {
        find_rates(model, variables, &pose, y, rate);
    }
    double applied[2] = {0, 0};
    if (model->callback_count > 0) {
        DPI_TRY(callback_torques(model, t, y, turns, rate, &pose, applied, message));
    }
    if (model->terms != 0) {
        lane_add_applied(k, &pose, rate, applied);
    }

    derivative[0] = rate[0];
    derivative[1] = rate[1];
    if (variables == DPI_RATES) {
        lane_accelerations(k, &pose, rate, applied, &derivative[2]);
        return DP_OK;
    }
    lane_momentum_rates(k, &pose, rate, applied, &derivative[2]);
    const double potential_rate =
        variables == DPI_CANONICAL ? -0.5 * model->field * pose.s * (rate[0] - rate[1]) : 0;
    for (int i = 0; i < 2; i++) {
        derivative[2 + i] = model->inertia[i] * derivative[2 + i] + potential_rate;
    }
    return DP_OK;
}
