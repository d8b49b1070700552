/* Takes one step: decides its length, runs the method, and checks what comes back. */
#include "base/exact.h"

#include "math/elementary.h"
#include "math/elementary_lanes.h"
#include "math/state_lanes.h"
#include "system/track.h"
#include "system/watch.h"

#include <math.h>

enum { MOST_REJECTIONS = 200 };

static bool has_callbacks(const dp_system *system) {
    return system->stepper.dynamics.forces.count > 0;
}

static bool is_fixed_step(const dp_system *system) {
    return system->integrator.control == DP_CONTROL_FIXED_STEP;
}

static dp_status attempt_length(dp_system *system, double length) {
    dp_attempt *attempt = &system->stepper.attempt;
    attempt->t = system->track.start_time.hi;
    attempt->h = system->track.direction * length;
    attempt->tolerance = system->tolerance;
    attempt->unit = 0;
    attempt->degree = 0;
    attempt->restarted = !system->track.continuing;
    memcpy(attempt->y, system->stepper.start.y, sizeof attempt->y);
    if (attempt->restarted) {
        memset(attempt->workspace, 0, sizeof attempt->workspace);
    }
    return dpi_call_method(system, system->integrator.attempt);
}

/* The damping factor acts on the rates, so a vector potential must be left out of it. */
static void apply_damping_factor(dp_system *system, double factor) {
    const dpi_model *model = &system->stepper.dynamics.model;
    const dpi_variables variables = model->field != 0 ? system->stepper.variables : DPI_RATES;
    dpi_state *end = &system->track.end;
    dpi_convert_to_rates(model, variables, end->y);
    for (int v = 2; v < 4; v++) {
        end->y[v] =
            lane_flush(system->track.direction > 0 ? end->y[v] * factor : end->y[v] / factor);
        end->carry[v] = 0;
    }
    dpi_convert_from_rates(model, variables, end->y);
}

static bool is_wound_too_far(const dpi_state *state) {
    if (lane_largest(state->turns) < 0.1 * DPI_MAX_ANGLE) {
        return false;
    }
    const dp_state seen = dpi_public_state(state);
    return lane_max(fabs(seen.theta1), fabs(seen.theta2)) > DPI_MAX_ANGLE;
}

static dp_status accept_attempt(dp_system *system) {
    const dpi_stepper *stepper = &system->stepper;
    const dp_attempt *attempt = &stepper->attempt;
    dpi_track *track = &system->track;
    dpi_move_state(&stepper->start, attempt->change, &track->end);
    const double *y = track->end.y;
    if (!isfinite((y[0] + y[1]) + (y[2] + y[3])) || dpi_rate_size(stepper, y) > DPI_MAX_RATE ||
        is_wound_too_far(&track->end)) {
        return DPI_REFUSE(system, DP_ERROR_DIVERGED,
                          "the step from t = %.15g gave an angle or rate that is not finite, or is "
                          "beyond the limit of %g or %g",
                          track->start_time.hi, DPI_MAX_ANGLE, DPI_MAX_RATE);
    }
    track->unit = attempt->unit != 0 ? attempt->unit : attempt->h;
    track->x_end = attempt->h / track->unit;
    if (!(track->x_end > 0 && track->x_end <= DBL_MAX)) {
        return DPI_REFUSE(system, DP_ERROR_CALLBACK,
                          "the integrator gave unit = %.15g: it must be finite, with the sign of h",
                          attempt->unit);
    }
    return DP_OK;
}

static dp_status take_fixed_step(dp_system *system, double target, double allowed) {
    dpi_track *track = &system->track;
    dpi_stepper *stepper = &system->stepper;
    double length = system->settings.option[DP_OPTION_DT];
    dpi_clock grid = track->grid;
    if (track->off_grid) {
        length = fabs(lane_time_until(track->start_time, grid.hi) + grid.lo);
    } else {
        grid = lane_clock_plus(grid, track->direction * length);
    }
    const bool cut_short = allowed < length && allowed < length - dpi_grid_slack(system, target);
    DPI_TRY(attempt_length(system, cut_short ? allowed : length));

    /* Only a steady rotation can be followed with more than two turns a step. */
    const double *change = stepper->attempt.change;
    if (lane_largest(change) > 4 * DPI_PI * dpi_leniency(&stepper->attempt) &&
        dpi_rate_size(stepper, change) > 1e-12 * dpi_rate_size(stepper, stepper->start.y)) {
        return dpi_refuse_step(stepper, "a link spins by over two turns in it");
    }
    DPI_TRY(accept_attempt(system));
    const double factor = system->settings.option[DP_OPTION_DAMPING_FACTOR];
    if (factor != 1 && !cut_short) {
        apply_damping_factor(system, factor);
    }
    track->grid = grid;
    track->off_grid = cut_short;
    track->end_time = cut_short ? (dpi_clock){target, 0} : grid;
    return DP_OK;
}

static double root(double x, int degree) {
    return lane_rough_exp2(lane_rough_log2(lane_min(lane_max(x, 1e-100), 1e100)) / degree);
}

/* A callback's force may jump, and no step resolves a jump better than the clock does. */
static bool straddles_a_jump(const dp_system *system, double first_length, double error) {
    const dp_attempt *attempt = &system->stepper.attempt;
    return has_callbacks(system) && isfinite(error) && lane_largest(attempt->change) < 1e-6 &&
           fabs(attempt->h) <= 4 * DBL_EPSILON * lane_max(fabs(attempt->t), first_length);
}

/* An estimate that the method forgot would pass every step, so the error starts out marked. */
static dp_status attempt_with_estimate(dp_system *system, double length) {
    double *error = system->stepper.attempt.error;
    error[0] = error[1] = error[2] = error[3] = -DBL_MAX;
    DPI_TRY(attempt_length(system, length));
    for (int v = 0; v < 4; v++) {
        if (error[v] == -DBL_MAX) {
            return DPI_REFUSE(system, DP_ERROR_CALLBACK, "the integrator did not fill in error[%d]",
                              v);
        }
    }
    return DP_OK;
}

static dp_status take_controlled_step(dp_system *system, double allowed) {
    dpi_track *track = &system->track;
    dpi_stepper *stepper = &system->stepper;
    const dpi_coefficients *k = &stepper->dynamics.model.coefficients;
    const int order = system->integrator.error_order;
    const double speed = dpi_rate_size(stepper, stepper->start.y);
    const double rate = lane_max(speed, k->force_rate[0]);
    const double natural_time = rate > 0 ? lane_min(1 / rate, DPI_MAX_TIME) : DPI_MAX_TIME;
    if (has_callbacks(system)) {
        stepper->callback_rate = lane_max(stepper->callback_rate, speed);
    }
    double proposal = track->next_length;
    if (proposal == 0) {
        proposal = rate > 0 ? natural_time * root(system->tolerance, order)
                            : system->settings.option[DP_OPTION_DT];
    }
    proposal = lane_min(proposal, 2 * natural_time);
    const double first_length = lane_min(proposal, allowed);

    for (int rejections = 0; rejections < MOST_REJECTIONS; rejections++) {
        const double length = lane_min(proposal, allowed);
        DPI_TRY(attempt_with_estimate(system, length));
        const double error = dpi_error_size(stepper, stepper->attempt.error);
        const double growth = lane_min(lane_max(0.85 / root(error, order), 0.2), 6);
        if (error <= 1 || straddles_a_jump(system, first_length, error)) {
            const double next = length * (rejections > 0 || error > 1 ? 1 : growth);
            /* A step that the caller cut short says little about a full one. */
            track->next_length = length < proposal ? lane_max(next, proposal) : next;
            return accept_attempt(system);
        }
        system->rejected++;
        proposal = length * growth;
    }
    return DPI_REFUSE(system, DP_ERROR_TOO_MANY_STEPS,
                      "no step from t = %.15g meets tol = %g, down to a length of %.2g",
                      track->start_time.hi, system->tolerance, proposal);
}

static dp_status take_own_step(dp_system *system, double allowed) {
    DPI_TRY(attempt_length(system, allowed));
    const double length = system->track.direction * system->stepper.attempt.h;
    if (!(length > 0 && length <= allowed && length <= DBL_MAX)) {
        return DPI_REFUSE(
            system, system->settings.method == DPI_CUSTOM ? DP_ERROR_CALLBACK : DP_ERROR_DIVERGED,
            "the method chose h = %.15g at t = %.15g: it must be finite, go the way "
            "of time, and be no longer than %g",
            system->stepper.attempt.h, system->track.start_time.hi, allowed);
    }
    return accept_attempt(system);
}

static bool comes_to_rest(dp_system *system) {
    dpi_stepper *stepper = &system->stepper;
    const dpi_model *model = &stepper->dynamics.model;
    const bool has_potential = stepper->variables == DPI_CANONICAL && model->field != 0;
    if (!has_potential &&
        dpi_rate_size(stepper, stepper->start.y) > model->coefficients.quiet_rate[0]) {
        return false;
    }
    double y[4];
    memcpy(y, stepper->start.y, sizeof y);
    dpi_convert_to_rates(model, stepper->variables, y);
    const bool damped = model->dissipative || system->settings.option[DP_OPTION_DAMPING_FACTOR] < 1;
    if (!dpi_is_at_rest(model, y, damped && system->track.direction > 0)) {
        return false;
    }
    y[2] = y[3] = 0;
    dpi_convert_from_rates(model, stepper->variables, y);
    memcpy(stepper->start.y, y, sizeof y);
    memset(stepper->start.carry, 0, sizeof stepper->start.carry);
    return true;
}

/* One step covers a whole rest, unless the caller counts steps, or a function of time is watched.
 */
static void take_rest(dp_system *system, double target) {
    const double rate = system->stepper.dynamics.model.coefficients.force_rate[0];
    double length = 4 * DPI_MAX_TIME;
    if (isinf(target) || dpi_watches_a_function(system)) {
        length = is_fixed_step(system) || rate == 0 ? system->settings.option[DP_OPTION_DT]
                                                    : lane_min(1 / rate, DPI_MAX_TIME);
    }
    dpi_track *track = &system->track;
    dp_attempt *attempt = &system->stepper.attempt;
    attempt->h = track->unit = track->direction * length;
    attempt->degree = 2;
    memset(attempt->dense, 0, 2 * sizeof attempt->dense[0]);
    track->x_end = 1;
    track->end = system->stepper.start;
    track->grid = track->end_time = lane_clock_plus(track->start_time, attempt->h);
}

static dp_status keep_pace(dp_system *system, double target) {
    dpi_track *track = &system->track;
    if (track->pace.window_steps < DPI_PACE_WINDOW) {
        return DP_OK;
    }
    const double t = track->start_time.hi;
    const bool open_ended = isinf(target) || dpi_may_stop(system) ||
                            system->settings.option[DP_OPTION_DAMPING_FACTOR] < 1;
    return dpi_check_pace(
        &track->pace, &system->stepper.dynamics.model,
        is_fixed_step(system) ? INFINITY : system->settings.option[DP_OPTION_CRAWL_LIMIT], t,
        open_ended ? 0 : target - t, dpi_rate_size(&system->stepper, system->stepper.start.y),
        system->stepper.message);
}

dp_status dpi_open_step(dp_system *system, double target) {
    dpi_track *track = &system->track;
    DPI_TRY(keep_pace(system, target));
    /* What a callback reads may change once this call returns, so its steps end at the target. */
    const double allowed =
        has_callbacks(system) ? fabs(lane_time_until(track->start_time, target)) : INFINITY;
    system->stepper.time_limit =
        has_callbacks(system) ? target : track->direction * (double)INFINITY;

    track->resting = !has_callbacks(system) && comes_to_rest(system);
    if (track->resting) {
        take_rest(system, target);
    } else if (is_fixed_step(system)) {
        DPI_TRY(take_fixed_step(system, target, allowed));
    } else {
        DPI_TRY(system->integrator.control == DP_CONTROL_OWN_LENGTH
                    ? take_own_step(system, allowed)
                    : take_controlled_step(system, allowed));
        const double h = system->stepper.attempt.h;
        track->end_time =
            fabs(h) == allowed ? (dpi_clock){target, 0} : lane_clock_plus(track->start_time, h);
    }
    if (fabs(system->stepper.attempt.h) < allowed) {
        track->pace.window_steps++;
    } else {
        /* Short frames are no sign of trouble, so such a step stays out of the pace. */
        track->pace.window_start += system->stepper.attempt.h;
    }
    track->open = true;
    track->continuing = true;
    track->dense_ready =
        system->stepper.attempt.degree != 0 && system->settings.method != DPI_CUSTOM;
    track->x_now = 0;
    system->steps++;
    return DP_OK;
}
