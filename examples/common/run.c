#include "run.h"

#include "console.h"

#include <math.h>
#include <string.h>

/* The energy error that earns a warning, as a share of the energy above rest. */
static const double LARGE_ERROR = 1e-3;

enum { LOOKS_AT_A_REPLAY = 256 };

static void audit_energy(run *current) {
    dp_ledger ledger = {0};
    if (current->audit == AUDIT_LEDGER) {
        require(dp_get_ledger(current->system, &ledger));
    } else if (current->audit == AUDIT_VARIATION) {
        require(dp_get_energy_variation(current->system, &ledger.error));
    }
    dp_energy energy;
    require(dp_get_energy(current->system, &energy));
    current->energy_error = fmax(current->energy_error, fabs(ledger.error));
    current->energy_scale = fmax(current->energy_scale, energy.above_rest);
}

static bool is_at_full_precision(const dp_system *system, const setup *flags) {
    const char *method = NULL;
    require(dp_get_method(system, &method));
    return strcmp(method, "taylor") == 0 && !flags->tol.text;
}

static bool has_large_error(const run *current) {
    return current->energy_error > LARGE_ERROR * current->energy_scale;
}

run start_run(const setup *flags) {
    run started = {.system = create_pendulum(flags),
                   .duration = flags->duration.value,
                   .progress_share = 1,
                   .audit = AUDIT_VARIATION};
    require(dp_set_option(started.system, DP_OPTION_BUDGET, PROGRESS_BUDGET));

    /* Once forces do work, only the ledger can tell that from error. It costs time, which Taylor
     * at full precision need not spend. */
    if (!conserves_energy(started.system)) {
        const bool trusted = is_at_full_precision(started.system, flags);
        started.audit = trusted ? AUDIT_NOTHING : AUDIT_LEDGER;
        require(dp_set_ledger(started.system, !trusted));
    }
    audit_energy(&started);
    return started;
}

void restart_run(run *current, const whole_state *start) {
    require(dp_set_time(current->system, 0));
    require(start_from(current->system, start));
}

bool run_to(run *current, double t) {
    dp_status status = DP_BUDGET_SPENT;
    while (status == DP_BUDGET_SPENT) {
        status = dp_advance_to(current->system, t);
        double now = 0;
        require(dp_get_time(current->system, &now));
        if (status == DP_ERROR_STEP_TOO_LONG) {
            fail("--dt: %s", dp_get_message(current->system));
        }
        if (status < 0) {
            fail("stopped at t = %g s of --duration %g: %s", now, current->duration,
                 dp_get_message(current->system));
        }
        audit_energy(current);
        show_progress(current->progress_from + current->progress_share * now / current->duration);
    }
    return status == DP_OK;
}

void finish_run(run *current) {
    if (has_large_error(current)) {
        note("warning: the numerical energy error reached %.3g J, against %.3g J above rest; "
             "use a smaller --dt or --tol, or the default method",
             current->energy_error, current->energy_scale);
    }
    dp_destroy(current->system);
    current->system = NULL;
}

void audit_starts(const setup *flags, size_t count, const whole_state *starts, bool until_flip) {
    run replay = start_run(flags);
    replay.progress_from = 1;
    replay.progress_share = 0;
    if (until_flip) {
        require(dp_add_flip_event(replay.system, DP_EITHER, DP_STOP, NULL));
    }
    const bool needed = replay.duration != 0 && !is_at_full_precision(replay.system, flags);
    for (size_t i = 0; needed && i < count && !has_large_error(&replay); i++) {
        restart_run(&replay, &starts[i]);
        replay.energy_error = replay.energy_scale = 0;
        audit_energy(&replay);
        bool going = true;
        for (int look = 1; going && look <= LOOKS_AT_A_REPLAY; look++) {
            going = run_to(&replay, replay.duration * look / LOOKS_AT_A_REPLAY);
        }
    }
    finish_run(&replay);
}
