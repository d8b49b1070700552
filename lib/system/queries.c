/* The const calls that evaluate the model, at the current state or at the caller's. */
#include "base/exact.h"

#include "system/system.h"

dp_status dp_derivative_of(const dp_system *system, int32_t formulation, double t,
                           const double y[4], double derivative[4]) {
    if (system == NULL || y == NULL || derivative == NULL) {
        return DP_ERROR_NULL;
    }
    const dpi_dynamics *dynamics = &system->stepper.dynamics;
    dpi_variables variables = DPI_RATES;
    dpi_state state;
    DPI_TRY(dpi_variables_of(formulation, &variables, NULL));
    DPI_TRY(dpi_check_time("t", t, NULL));
    DPI_TRY(dpi_read_vector(&dynamics->model, variables, y, &state, NULL));
    return dpi_derivative(dynamics, variables, t, state.y, state.turns, derivative, NULL);
}

static dp_status check_arrays(const dp_system *system, size_t count, const void *in,
                              const void *out) {
    return system == NULL || (count > 0 && (in == NULL || out == NULL)) ? DP_ERROR_NULL : DP_OK;
}

dp_status dp_canonical_of(const dp_system *system, size_t count, const dp_state *states,
                          dp_canonical *canonicals) {
    DPI_TRY(check_arrays(system, count, states, canonicals));
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY(dpi_read_state(&states[n], &state, NULL));
        dpi_convert_from_rates(&system->stepper.dynamics.model, DPI_MOMENTA, state.y);
        canonicals[n] = (dp_canonical){states[n].theta1, states[n].theta2, state.y[2], state.y[3]};
    }
    return DP_OK;
}

dp_status dp_state_of(const dp_system *system, size_t count, const dp_canonical *canonicals,
                      dp_state *states) {
    DPI_TRY(check_arrays(system, count, canonicals, states));
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY(dpi_read_canonical(&system->stepper.dynamics.model, &canonicals[n], &state, NULL));
        states[n] = (dp_state){canonicals[n].theta1, canonicals[n].theta2, state.y[2], state.y[3]};
    }
    return DP_OK;
}

dp_status dp_get_energy(const dp_system *system, dp_energy *energy) {
    DPI_TRY(check_arrays(system, 1, system, energy));
    *energy = dpi_energy(&system->stepper.dynamics.model, system->state.y);
    return DP_OK;
}

dp_status dp_get_momentum(const dp_system *system, dp_momentum *momentum) {
    DPI_TRY(check_arrays(system, 1, system, momentum));
    *momentum = dpi_momentum(&system->stepper.dynamics.model, system->state.y);
    return DP_OK;
}

dp_status dp_get_points(const dp_system *system, dp_points *points) {
    DPI_TRY(check_arrays(system, 1, system, points));
    *points = dpi_points(&system->stepper.dynamics.model, system->state.y);
    return DP_OK;
}

dp_status dp_energy_of(const dp_system *system, size_t count, const dp_state *states,
                       dp_energy *energies) {
    DPI_TRY(check_arrays(system, count, states, energies));
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY(dpi_read_state(&states[n], &state, NULL));
        energies[n] = dpi_energy(&system->stepper.dynamics.model, state.y);
    }
    return DP_OK;
}

dp_status dp_momentum_of(const dp_system *system, size_t count, const dp_state *states,
                         dp_momentum *momenta) {
    DPI_TRY(check_arrays(system, count, states, momenta));
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY(dpi_read_state(&states[n], &state, NULL));
        momenta[n] = dpi_momentum(&system->stepper.dynamics.model, state.y);
    }
    return DP_OK;
}

dp_status dp_points_of(const dp_system *system, size_t count, const dp_state *states,
                       dp_points *points) {
    DPI_TRY(check_arrays(system, count, states, points));
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY(dpi_read_state(&states[n], &state, NULL));
        points[n] = dpi_points(&system->stepper.dynamics.model, state.y);
    }
    return DP_OK;
}

dp_status dp_get_count(const dp_system *system, int32_t counter, uint64_t *count) {
    DPI_TRY(check_arrays(system, 1, system, count));
    if (counter < DP_COUNT_STEPS || counter > DP_COUNT_EVALUATIONS) {
        return DP_ERROR_ARGUMENT;
    }
    const uint64_t counts[] = {system->steps, system->rejected, system->stepper.evaluations};
    *count = counts[counter];
    return DP_OK;
}
