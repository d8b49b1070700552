#include "base/exact.h"

#include "system/track.h"

#include "math/state_lanes.h"

#include <math.h>

/* Rates lose as many digits as the determinant lacks when they are recovered from momenta. */
#define SMALLEST_DET_FOR_MOMENTA 1e-8

dp_status dpi_begin_track(dp_system *system, int direction) {
    dpi_stepper *stepper = &system->stepper;
    const dpi_model *model = &stepper->dynamics.model;
    const double det = model->coefficients.aligned_det[0];
    if (stepper->variables != DPI_RATES && det < 0.99 * SMALLEST_DET_FOR_MOMENTA) {
        return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED,
                          "m1 = %.15g: link 1 has %.2g of the inertia, and momenta cannot hold the "
                          "digits below %g. Use the method taylor, or the Lagrangian formulation",
                          model->parameters.value[DP_M1], det, SMALLEST_DET_FOR_MOMENTA);
    }
    stepper->start = system->state;
    memset(stepper->start.carry, 0, sizeof stepper->start.carry);
    dpi_convert_from_rates(model, stepper->variables, stepper->start.y);
    system->track = (dpi_track){.direction = direction,
                                .start_time = system->now,
                                .grid = system->now,
                                .pace = system->track.pace};
    memcpy(system->ledger.work_before_step, system->ledger.work, sizeof system->ledger.work);
    return DP_OK;
}

dp_status dpi_call_method(dp_system *system, dp_attempt_fn function) {
    dpi_stepper *stepper = &system->stepper;
    stepper->failure = DP_OK;
    const int32_t code = function(&stepper->attempt, system->settings.custom_user);
    if (stepper->failure != DP_OK) {
        return stepper->failure;
    }
    if (code != 0) {
        return DPI_REFUSE(system, DP_ERROR_CALLBACK, "the integrator returned %d at t = %.15g",
                          (int)code, system->track.start_time.hi);
    }
    return DP_OK;
}

dp_status dpi_need_dense(dp_system *system) {
    if (system->track.dense_ready) {
        return DP_OK;
    }
    dp_attempt *attempt = &system->stepper.attempt;
    if (attempt->degree == 0 && system->integrator.interpolate != NULL) {
        DPI_TRY(dpi_call_method(system, system->integrator.interpolate));
    }
    if (attempt->degree == 0) {
        DPI_TRY(dpi_call_method(system, dpi_interpolate_hermite));
    }
    if (attempt->degree < 0 || attempt->degree > DP_MAX_DEGREE) {
        return DPI_REFUSE(system, DP_ERROR_CALLBACK,
                          "the integrator gave degree = %d: it must be from 0 to %d",
                          (int)attempt->degree, DP_MAX_DEGREE);
    }
    if (attempt->degree % 2 != 0) {
        memset(attempt->dense[attempt->degree++], 0, sizeof attempt->dense[0]);
    }
    double change[4];
    dpi_dense_change((const double *)attempt->dense, attempt->degree, system->track.x_end, change);
    if (!isfinite(change[0] + change[1] + change[2] + change[3])) {
        return DPI_REFUSE(system, DP_ERROR_DIVERGED,
                          "the method's dense output is not finite at t = %.15g", attempt->t);
    }
    system->track.dense_ready = true;
    return DP_OK;
}

dp_status dpi_dense_state(dp_system *system, double x, dpi_state *state) {
    DPI_TRY(dpi_need_dense(system));
    const dpi_stepper *stepper = &system->stepper;
    double change[4];
    dpi_dense_change((const double *)stepper->attempt.dense, stepper->attempt.degree, x, change);
    dpi_move_state(&stepper->start, change, state);
    dpi_convert_to_rates(&stepper->dynamics.model, stepper->variables, state->y);
    return DP_OK;
}

dp_status dpi_state_at(dp_system *system, double x, dpi_state *state) {
    if (x != system->track.x_end) {
        return dpi_dense_state(system, x, state);
    }
    *state = system->track.end;
    dpi_convert_to_rates(&system->stepper.dynamics.model, system->stepper.variables, state->y);
    return DP_OK;
}

dpi_clock dpi_time_at(const dp_system *system, double x) {
    const dpi_track *track = &system->track;
    return x == track->x_end ? track->end_time
                             : lane_clock_plus(track->start_time, x * track->unit);
}

double dpi_grid_slack(const dp_system *system, double t) {
    if (system->integrator.control != DP_CONTROL_FIXED_STEP) {
        return 0;
    }
    const double dt = system->settings.option[DP_OPTION_DT];
    return lane_min(2 * DBL_EPSILON * (fabs(t) + dt), 1e-4 * dt);
}
