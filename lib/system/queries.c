/* The const calls that evaluate the model, at the current state or at the caller's. */
#include "base/exact.h"

#include "model/formula.h"
#include "system/system.h"

dp_status dp_derivative_of(const dp_system *system, int32_t formulation, double t,
                           const double y[4], double derivative[4]) {
    return dp_derivative_of_row(system, formulation, t, 4, y, derivative);
}

dp_status dp_derivative_of_row(const dp_system *system, int32_t formulation, double t, size_t width,
                               const double *row, double *derivative) {
    DPI_NEED_POINTERS(system != NULL && row != NULL && derivative != NULL);
    const dpi_model *model = &system->run.model;
    dpi_variables variables = DPI_RATES;
    dpi_state state;
    DPI_TRY_REPORTING(system, dpi_variables_of(formulation, &variables, cause));
    DPI_TRY_REPORTING(system, dpi_check_time("t", t, cause));
    DPI_TRY_REPORTING(system, dpi_check_width(model, width, cause));
    DPI_TRY_REPORTING(system, dpi_read_vector(model, variables, row, &state, cause));
    DPI_TRY_REPORTING(
        system, dpi_derivative(model, NULL, variables, t, state.y, state.turns, derivative, cause));
    return DP_OK;
}

/* Reads a dp_state for `what`, which unless it is NULL depends on a cart's states but not on a
 * formula's. */
static dp_status read_links(const dpi_model *model, const char *what, const dp_state *given,
                            dpi_state *state, dp_failure *failure) {
    *state = (dpi_state){0};
    DPI_TRY(what != NULL ? dpi_check_no_cart(model, what, failure) : DP_OK);
    return dpi_read_state(given, state, failure);
}

#define NEED_ARRAYS(system, count, in, out)                                                        \
    DPI_NEED_POINTERS((system) != NULL && ((count) == 0 || ((in) != NULL && (out) != NULL)))

dp_status dp_canonical_of(const dp_system *system, size_t count, const dp_state *states,
                          dp_canonical *canonicals) {
    NEED_ARRAYS(system, count, states, canonicals);
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY_REPORTING(
            system, read_links(&system->run.model, "a dp_canonical", &states[n], &state, cause));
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
#define DEFINE_OBSERVABLE(name, one, many, what)                                                   \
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
            DPI_TRY_REPORTING(system,                                                              \
                              read_links(&system->run.model, what, &states[n], &state, cause));    \
            (many)[n] = dpi_##name(&system->run.model, &state);                                    \
        }                                                                                          \
        return DP_OK;                                                                              \
    }

DEFINE_OBSERVABLE(momentum, momentum, momenta, "the momentum of a dp_state")
DEFINE_OBSERVABLE(points, points, points, NULL)

static dp_status find_energy(const dpi_model *model, const dpi_state *state, double lowest,
                             dp_energy *energy, dp_failure *failure) {
    dp_energy found = dpi_energy(model, state);
    double unused = 0;
    DPI_TRY(dpi_has_potential(model) && !isfinite(found.potential)
                ? model->parameters.calls->power(model, 0, state, &unused, failure)
                : DP_OK);
    found.above_rest -= lowest;
    *energy = found;
    return DP_OK;
}

dp_status dp_get_energy(const dp_system *system, dp_energy *energy) {
    DPI_NEED_POINTERS(system != NULL && energy != NULL);
    const dpi_model *model = &system->run.model;
    DPI_TRY_REPORTING(
        system, find_energy(model, &system->run.state, dpi_lowest_height(model), energy, cause));
    return DP_OK;
}

dp_status dp_energy_of(const dp_system *system, size_t count, const dp_state *states,
                       dp_energy *energies) {
    NEED_ARRAYS(system, count, states, energies);
    const double lowest = dpi_lowest_height(&system->run.model);
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY_REPORTING(system, read_links(&system->run.model, "the energy of a dp_state",
                                             &states[n], &state, cause));
        DPI_TRY_REPORTING(system,
                          find_energy(&system->run.model, &state, lowest, &energies[n], cause));
    }
    return DP_OK;
}

dp_status dp_observe_rows(const dp_system *system, int32_t formulation, size_t count, size_t width,
                          const double *rows, double *converted, dp_energy *energies,
                          dp_momentum *momenta) {
    NEED_ARRAYS(system, count, rows, rows);
    const dpi_model *model = &system->run.model;
    dpi_variables variables = DPI_RATES;
    DPI_TRY_REPORTING(system, dpi_variables_of(formulation, &variables, cause));
    DPI_TRY_REPORTING(system, dpi_check_width(model, width, cause));
    const double lowest = energies != NULL ? dpi_lowest_height(model) : 0;
    for (size_t n = 0; n < count; n++) {
        dpi_state state;
        DPI_TRY_REPORTING(system, dpi_read_row(model, variables, &rows[n * width], &state, cause));
        DPI_TRY_REPORTING(system, energies != NULL
                                      ? find_energy(model, &state, lowest, &energies[n], cause)
                                      : DP_OK);
        if (momenta != NULL) {
            momenta[n] = dpi_momentum(model, &state);
        }
        if (converted != NULL) {
            dpi_convert_from_rates(model, variables == DPI_RATES ? DPI_MOMENTA : DPI_RATES,
                                   state.y);
            memmove(&converted[n * width], &rows[n * width], width * sizeof *rows);
            dpi_copy_rates(model, state.y, &converted[n * width]);
        }
    }
    return DP_OK;
}

dp_status dp_get_count(const dp_system *system, int32_t counter, uint64_t *count) {
    DPI_NEED_POINTERS(system != NULL && count != NULL);
    DPI_REQUIRE(system, counter >= DP_COUNT_STEPS && counter <= DP_COUNT_EVALUATIONS,
                DP_ERROR_ARGUMENT, "counter", "counter = %d: must be a DP_COUNT_*", (int)counter);
    const uint64_t counts[] = {system->run.steps, system->run.rejected,
                               system->run.step.stepper.evaluations};
    *count = counts[counter];
    return DP_OK;
}
