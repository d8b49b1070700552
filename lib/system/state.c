/* Setting and reading the state and the clock. */
#include "base/exact.h"

#include "system/ledger.h"
#include "system/watch.h"

#include <math.h>

static void begin_motion(dp_system *system, const dpi_state *state) {
    system->state = *state;
    system->stepper.callback_rate = 0;
    system->track.pace = (dpi_pace){.window_start = system->now.hi};
    dpi_restart(system);
    dpi_unanchor_watches(system);
    dpi_reset_ledger(system);
}

dp_status dp_set_state(dp_system *system, const dp_state *state) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_state checked;
    DPI_TRY(dpi_read_state(state, &checked, system->stepper.message));
    begin_motion(system, &checked);
    return DP_OK;
}

dp_status dp_get_state(const dp_system *system, dp_state *state) {
    if (system == NULL || state == NULL) {
        return DP_ERROR_NULL;
    }
    *state = dpi_public_state(&system->state);
    return DP_OK;
}

dp_status dp_set_canonical(dp_system *system, const dp_canonical *canonical) {
    DPI_TRY(dpi_check_changeable(system));
    dpi_state checked;
    DPI_TRY(dpi_read_canonical(&system->stepper.dynamics.model, canonical, &checked,
                               system->stepper.message));
    begin_motion(system, &checked);
    return DP_OK;
}

dp_status dp_get_canonical(const dp_system *system, dp_canonical *canonical) {
    if (system == NULL || canonical == NULL) {
        return DP_ERROR_NULL;
    }
    *canonical = dpi_public_canonical(&system->stepper.dynamics.model, &system->state);
    return DP_OK;
}

dp_status dpi_check_time(const char *name, double t, char *message) {
    if (fabs(t) <= DPI_MAX_TIME) {
        return DP_OK;
    }
    return DPI_FAIL(message, DP_ERROR_ARGUMENT, "%s = %.15g: must be finite and at most %g in size",
                    name, t, DPI_MAX_TIME);
}

dp_status dp_set_time(dp_system *system, double t) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_time("t", t, system->stepper.message));
    for (int n = 0; n < system->events.count; n++) {
        dpi_watch *watch = &system->events.watch[n];
        watch->residual = watch->fired_at == system->now.hi ? watch->residual : 0;
        watch->fired_at = t;
    }
    system->now = system->goal = (dpi_clock){t, 0};
    system->frame_remainder = 0;
    system->track.pace = (dpi_pace){.window_start = t};
    dpi_restart(system);
    return DP_OK;
}

dp_status dp_get_time(const dp_system *system, double *t) {
    if (system == NULL || t == NULL) {
        return DP_ERROR_NULL;
    }
    *t = system->now.hi;
    return DP_OK;
}
