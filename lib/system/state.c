/* Setting and reading the state, the clock and the ledger. */
#include "base/exact.h"

#include "system/system.h"

static dp_status start_from(dp_system *system, const dpi_state *state) {
    DPI_TRY(dpi_check_stops(&system->run.model, state, DP_ERROR_STATE, &system->run.failure));
    dpi_set_state(&system->run, state);
    return DP_OK;
}

/* The extra states stay as they are. */
static dp_status start_links_from(dp_system *system, const dpi_state *links) {
    dpi_state state = system->run.state;
    dpi_copy_state(links, 4, &state);
    return start_from(system, &state);
}

dp_status dp_set_state(dp_system *system, const dp_state *state) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_state checked;
    DPI_TRY(dpi_read_state(state, &checked, &system->run.failure));
    return start_links_from(system, &checked);
}

dp_status dp_set_row(dp_system *system, int32_t formulation, size_t width, const double *row) {
    DPI_TRY(dpi_check_changeable(system));
    dp_failure *failure = &system->run.failure;
    dpi_variables variables = DPI_RATES;
    dpi_state checked = {0};
    DPI_NEED(failure, row);
    DPI_TRY(dpi_variables_of(formulation, &variables, failure));
    DPI_TRY(dpi_check_width(&system->run.model, width, failure));
    DPI_TRY(dpi_read_row(&system->run.model, variables, row, &checked, failure));
    return start_from(system, &checked);
}

dp_status dp_get_row(const dp_system *system, int32_t formulation, size_t width, double *row) {
    DPI_NEED_POINTERS(system != NULL && row != NULL);
    const dpi_model *model = &system->run.model;
    dpi_variables variables = DPI_RATES;
    DPI_TRY_REPORTING(system, dpi_variables_of(formulation, &variables, cause));
    DPI_TRY_REPORTING(system, dpi_check_width(model, width, cause));
    dpi_show_row(model, &system->run.state, row);
    if (variables != DPI_RATES) {
        dpi_state converted = system->run.state;
        dpi_convert_from_rates(model, variables, converted.y);
        dpi_copy_rates(model, converted.y, row);
    }
    return DP_OK;
}

dp_status dp_get_state_name(const dp_system *system, int32_t index, const char **name) {
    DPI_NEED_POINTERS(system != NULL && name != NULL);
    *name = dpi_state_name(&system->run.model, index);
    return DP_OK;
}

dp_status dp_get_state(const dp_system *system, dp_state *state) {
    DPI_NEED_POINTERS(system != NULL && state != NULL);
    *state = dpi_shown_state(&system->run.model, &system->run.state);
    return DP_OK;
}

dp_status dp_set_canonical(dp_system *system, const dp_canonical *canonical) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_state checked;
    DPI_TRY(dpi_read_canonical(&system->run.model, canonical, &checked, &system->run.failure));
    return start_links_from(system, &checked);
}

dp_status dp_get_canonical(const dp_system *system, dp_canonical *canonical) {
    DPI_NEED_POINTERS(system != NULL && canonical != NULL);
    *canonical = dpi_public_canonical(&system->run.model, &system->run.state);
    return DP_OK;
}

dp_status dp_set_time(dp_system *system, double t) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_time("t", t, &system->run.failure));
    dpi_set_time(&system->run, t);
    return DP_OK;
}

dp_status dp_get_time(const dp_system *system, double *t) {
    DPI_NEED_POINTERS(system != NULL && t != NULL);
    *t = system->run.now.hi;
    return DP_OK;
}

dp_status dp_get_energy_variation(const dp_system *system, double *variation) {
    DPI_NEED_POINTERS(system != NULL && variation != NULL);
    *variation = dpi_energy_variation(&system->run);
    return DP_OK;
}

dp_status dp_set_ledger(dp_system *system, int32_t enabled) {
    DPI_TRY(dpi_check_changeable(system));
    if (enabled != 0 && enabled != 1) {
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "enabled", "enabled = %d: must be 0 or 1",
                          (int)enabled);
    }
    if (!enabled || system->run.ledger.enabled) {
        system->run.ledger.enabled = enabled != 0;
        return DP_OK;
    }
    system->busy = true;
    const dp_status status = dpi_open_ledger(&system->run);
    system->busy = false;
    return status;
}

dp_status dp_get_ledger(const dp_system *system, dp_ledger *ledger) {
    DPI_NEED_POINTERS(system != NULL && ledger != NULL);
    DPI_REQUIRE(system, system->run.ledger.enabled, DP_ERROR_UNSUPPORTED, NULL,
                "the ledger is off: switch it on before the run");
    const double *work = system->run.ledger.work;
    *ledger = (dp_ledger){.variation = dpi_energy_variation(&system->run),
                          .dissipation = work[DPI_DISSIPATION],
                          .drive = work[DPI_DRIVE],
                          .callbacks = work[DPI_CALLBACKS],
                          .edits = system->run.ledger.edits};
    ledger->error = ledger->variation -
                    (ledger->dissipation + ledger->drive + ledger->callbacks + ledger->edits);
    return DP_OK;
}
