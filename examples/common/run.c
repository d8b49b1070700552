#include "run.h"

#include "console.h"

#include <math.h>
#include <string.h>

/* The energy error that earns a warning, as a share of the energy above rest. */
static const double LARGE_ERROR = 1e-3;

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

run start_run(const setup *flags) {
    run started = {.system = create_pendulum(flags),
                   .duration = flags->duration.value,
                   .progress_share = 1,
                   .audit = AUDIT_VARIATION};
    require(dp_set_option(started.system, DP_OPTION_BUDGET, PROGRESS_BUDGET));

    /* Once forces do work, only the ledger can tell that from error. It costs time, which Taylor
     * at full precision need not spend. */
    if (!conserves_energy(flags)) {
        const char *method = NULL;
        require(dp_get_method(started.system, &method));
        const bool trusted = strcmp(method, "taylor") == 0 && !flags->tol.text;
        started.audit = trusted ? AUDIT_NOTHING : AUDIT_LEDGER;
        require(dp_set_ledger(started.system, !trusted));
    }
    audit_energy(&started);
    return started;
}

void restart_run(run *current, const dp_state *start) {
    require(dp_set_time(current->system, 0));
    require(dp_set_state(current->system, start));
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
    if (current->energy_error > LARGE_ERROR * current->energy_scale) {
        note("warning: the numerical energy error reached %.3g J, against %.3g J above rest; "
             "use a smaller --dt or --tol, or the default method",
             current->energy_error, current->energy_scale);
    }
    dp_destroy(current->system);
    current->system = NULL;
}
