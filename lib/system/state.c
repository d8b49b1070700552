/* Setting and reading the state, the clock and the ledger. */
#include "base/exact.h"

#include "system/system.h"

dp_status dp_set_state(dp_system *system, const dp_state *state) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_state checked;
    DPI_TRY(dpi_read_state(state, &checked, system->run.message));
    DPI_TRY(dpi_check_stops(&system->run.model, &checked, DP_ERROR_STATE, system->run.message));
    dpi_set_state(&system->run, &checked);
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
    DPI_TRY(dpi_read_canonical(&system->run.model, canonical, &checked, system->run.message));
    DPI_TRY(dpi_check_stops(&system->run.model, &checked, DP_ERROR_STATE, system->run.message));
    dpi_set_state(&system->run, &checked);
    return DP_OK;
}

dp_status dp_get_canonical(const dp_system *system, dp_canonical *canonical) {
    DPI_NEED_POINTERS(system != NULL && canonical != NULL);
    *canonical = dpi_public_canonical(&system->run.model, &system->run.state);
    return DP_OK;
}

dp_status dp_set_time(dp_system *system, double t) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_time("t", t, system->run.message));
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
        return DPI_REFUSE(system, DP_ERROR_ARGUMENT, "enabled = %d: must be 0 or 1", (int)enabled);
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
    DPI_REQUIRE(system, system->run.ledger.enabled, DP_ERROR_UNSUPPORTED,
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
