/* The const calls that evaluate the model, at the current state or at the caller's. */
#include "base/exact.h"

#include "system/system.h"

dp_status dp_derivative_of(const dp_system *system, int32_t formulation, double t,
                           const double y[4], double derivative[4]) {
    DPI_NEED_POINTERS(system != NULL && y != NULL && derivative != NULL);
    const dpi_model *model = &system->run.model;
    dpi_variables variables = DPI_RATES;
    dpi_state state;
    DPI_TRY_REPORTING(system, dpi_variables_of(formulation, &variables, cause));
    DPI_TRY_REPORTING(system, dpi_check_time("t", t, cause));
    DPI_TRY_REPORTING(system, dpi_read_vector(model, variables, y, &state, cause));
    DPI_TRY_REPORTING(
        system, dpi_derivative(model, NULL, variables, t, state.y, state.turns, derivative, cause));
    return DP_OK;
}

#define NEED_ARRAYS(system, count, in, out)                                                        \
    DPI_NEED_POINTERS((system) != NULL && ((count) == 0 || ((in) != NULL && (out) != NULL)))

dp_status dp_canonical_of(const dp_system *system, size_t count, const dp_state *states,
                          dp_canonical *canonicals) {
    NEED_ARRAYS(system, count, states, canonicals);
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY_REPORTING(system, dpi_read_state(&states[n], &state, cause));
        dpi_convert_from_rates(&system->run.model, DPI_MOMENTA, state.y);
        canonicals[n] = (dp_canonical){states[n].theta1, states[n].theta2, state.y[2], state.y[3]};
    }
    return DP_OK;
}

dp_status dp_state_of(const dp_system *system, size_t count, const dp_canonical *canonicals,
                      dp_state *states) {
    NEED_ARRAYS(system, count, canonicals, states);
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY_REPORTING(system,
                          dpi_read_canonical(&system->run.model, &canonicals[n], &state, cause));
        states[n] = (dp_state){canonicals[n].theta1, canonicals[n].theta2, state.y[2], state.y[3]};
    }
    return DP_OK;
}

/* Defines dp_get_NAME and dp_NAME_of, from the model's dpi_NAME. */
#define DEFINE_OBSERVABLE(name, one, many)                                                         \
    dp_status dp_get_##name(const dp_system *system, dp_##name *(one)) {                           \
        DPI_NEED_POINTERS(system != NULL && (one) != NULL);                                        \
        *(one) = dpi_##name(&system->run.model, &system->run.state);                               \
        return DP_OK;                                                                              \
    }                                                                                              \
    dp_status dp_##name##_of(const dp_system *system, size_t count, const dp_state *states,        \
                             dp_##name *(many)) {                                                  \
        NEED_ARRAYS(system, count, states, many);                                                  \
        for (size_t n = 0; n < count; n++) {                                                       \
            dpi_state state;                                                                       \
            DPI_TRY_REPORTING(system, dpi_read_state(&states[n], &state, cause));                  \
            (many)[n] = dpi_##name(&system->run.model, &state);                                    \
        }                                                                                          \
        return DP_OK;                                                                              \
    }

DEFINE_OBSERVABLE(momentum, momentum, momenta)
DEFINE_OBSERVABLE(points, points, points)

dp_status dp_get_energy(const dp_system *system, dp_energy *energy) {
    DPI_NEED_POINTERS(system != NULL && energy != NULL);
    *energy = dpi_energy(&system->run.model, &system->run.state);
    energy->above_rest -= dpi_lowest_height(&system->run.model);
    return DP_OK;
}

dp_status dp_energy_of(const dp_system *system, size_t count, const dp_state *states,
                       dp_energy *energies) {
    NEED_ARRAYS(system, count, states, energies);
    const double lowest = dpi_lowest_height(&system->run.model);
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY_REPORTING(system, dpi_read_state(&states[n], &state, cause));
        energies[n] = dpi_energy(&system->run.model, &state);
        energies[n].above_rest -= lowest;
    }
    return DP_OK;
}

dp_status dp_get_count(const dp_system *system, int32_t counter, uint64_t *count) {
    DPI_NEED_POINTERS(system != NULL && count != NULL);
    DPI_REQUIRE(system, counter >= DP_COUNT_STEPS && counter <= DP_COUNT_EVALUATIONS,
                DP_ERROR_ARGUMENT, "counter = %d: must be a DP_COUNT_*", (int)counter);
    const uint64_t counts[] = {system->run.steps, system->run.rejected,
                               system->run.step.stepper.evaluations};
    *count = counts[counter];
    return DP_OK;
}
