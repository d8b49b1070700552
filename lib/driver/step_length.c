#include "base/exact.h"

#include "driver/run.h"
#include "math/elementary.h"
#include "math/elementary_lanes.h"
#include "math/state_lanes.h"

#include <math.h>

enum { MOST_REJECTIONS = 200 };

#define SHORTEST_PULSE 0.08 /* s */

static dp_status attempt_length(dpi_run *run, double length) {
    dpi_stepper *stepper = &run->step.stepper;
    dp_attempt *attempt = &stepper->attempt;
    attempt->t = run->step.start_time.hi;
    stepper->time_rest = run->step.start_time.lo;
    attempt->h = run->step.direction * length;
    attempt->tolerance = run->tolerance;
    attempt->unit = 0;
    attempt->degree = 0;
    attempt->restarted = !run->control.continuing;
    memcpy(attempt->y, stepper->start.y, sizeof attempt->y);
    if (attempt->restarted) {
        memset(attempt->workspace, 0, sizeof attempt->workspace);
    }
    if (run->model.width > 4 && run->integrator.takes_rows) {
        memcpy(stepper->wide->y, stepper->start.y, (size_t)run->model.width * sizeof(double));
        if (attempt->restarted) {
            memset(stepper->wide->workspace, 0, sizeof stepper->wide->workspace);
        }
    }
    return dpi_call_method(run, run->integrator.attempt);
}

double dpi_grid_slack(const dpi_run *run, double t) {
    if (run->integrator.control != DP_CONTROL_FIXED_STEP) {
        return 0;
    }
    const double dt = dpi_fixed_step(&run->settings);
    return lane_min(2 * DBL_EPSILON * (fabs(t) + dt), 1e-4 * dt);
}

/* Only a steady rotation can be followed with more than two turns a step. */
static bool spins_too_far(const dpi_stepper *stepper) {
    const double *change = stepper->attempt.change;
    return lane_largest(change) > 4 * DPI_PI * dpi_leniency(&stepper->attempt) &&
           dpi_speed(stepper, change) > 1e-12 * dpi_speed(stepper, stepper->start.y);
}

static dp_status attempt_fixed_step(dpi_run *run, double target, double allowed,
                                    dpi_control *next) {
    double length = dpi_fixed_step(&run->settings);
    if (next->off_grid) {
        length = fabs(lane_time_until(run->step.start_time, next->grid.hi) + next->grid.lo);
    } else {
        next->grid = lane_clock_plus(next->grid, run->step.direction * length);
    }
    next->off_grid = allowed < length && allowed < length - dpi_grid_slack(run, target);
    DPI_TRY(attempt_length(run, next->off_grid ? allowed : length));
    return spins_too_far(&run->step.stepper)
               ? dpi_refuse_step(&run->step.stepper, "a link spins by over two turns in it")
               : DP_OK;
}

static double root(double x, int degree) {
    return lane_rough_exp2(lane_rough_log2(lane_min(lane_max(x, 1e-100), 1e100)) / degree);
}

/* A callback's force may jump, and no step resolves a jump better than the clock does. */
static bool straddles_a_jump(const dpi_run *run, double first_length, double error) {
    const dp_attempt *attempt = &run->step.stepper.attempt;
    return !run->model.traits.has_series && isfinite(error) &&
           lane_largest(attempt->change) < 1e-6 &&
           fabs(attempt->h) <= 4 * DBL_EPSILON * lane_max(fabs(attempt->t), first_length);
}

/* An estimate that the method forgot would pass every step, so the error starts out marked. */
static dp_status attempt_with_estimate(dpi_run *run, double length) {
    dpi_lend_rows(&run->step.stepper, run->model.width);
    double *error = run->step.stepper.attempt.row_error;
    for (int v = 0; v < run->model.width; v++) {
        error[v] = -DBL_MAX;
    }
    DPI_TRY(attempt_length(run, length));
    for (int v = 0; v < run->model.width; v++) {
        if (error[v] == -DBL_MAX) {
            return DPI_FAIL(&run->failure, DP_ERROR_CALLBACK,
                            "the integrator did not fill in error[%d]", v);
        }
    }
    return DP_OK;
}

/* A method sees a callback's force only where it samples it, so steps must be shorter than a pulse.
 * They may grow with the run, which keeps a very long one possible in any unit of time. */
static double longest_step(const dpi_run *run) {
    const double max_step = run->settings.option[DP_OPTION_MAX_STEP];
    if (max_step < INFINITY || run->model.traits.has_series) {
        return max_step;
    }
    const double elapsed = fabs(lane_time_until(run->step.start_time, run->watchdog.origin));
    const double longest = lane_max(SHORTEST_PULSE, elapsed / 128);
    const double rate = run->model.coefficients.force_rate[0];
    return rate * longest > 0.25 ? 0.25 / rate : longest;
}

/* The derivative in the method's variables, at `offset` into the attempt. */
static dp_status slope_at(dpi_stepper *stepper, double offset, const double *y, double *slope) {
    return dp_attempt_derivative(&stepper->attempt, stepper->attempt.t + offset, y, slope);
}

static double speed_of_difference(const dpi_stepper *stepper, const double a[4],
                                  const double b[4]) {
    return dpi_speed(stepper, (const double[4]){0, 0, a[2] - b[2], a[3] - b[3]});
}

/* The attempt's error, where 1 is allowed. A large clock rounds the times that the forces see, and
 * no shorter step removes that noise: `noisy` says that it set the allowance. */
static dp_status measure_error(dpi_run *run, double rate, double *error, bool *noisy) {
    dpi_stepper *stepper = &run->step.stepper;
    const dp_attempt *attempt = &stepper->attempt;
    const double rounding = DBL_EPSILON * fabs(attempt->t);
    *error = dpi_error_size(stepper, attempt->row_error, 0);
    *noisy = false;
    const bool suspect = *error > 1 ? fabs(attempt->t) > 1024 * fabs(attempt->h)
                                    : rounding * rate > 256 * run->tolerance;
    if (suspect && run->model.traits.depends_on_time && *error > 0.05) {
        double early[DP_MAX_WIDTH];
        double late[DP_MAX_WIDTH];
        DPI_TRY(slope_at(stepper, 0, attempt->row, early));
        DPI_TRY(slope_at(stepper, attempt->h, attempt->row, late));
        const double noise = 2 * rounding * speed_of_difference(stepper, late, early);
        const double relieved = dpi_error_size(stepper, attempt->row_error, noise);
        *noisy = relieved < *error;
        *error = lane_min(relieved, *error);
    }
    return DP_OK;
}

/* Moves only the rates of a row along `slope`. */
static void follow_acceleration(const dpi_model *model, const double *y, double h,
                                const double *slope, double *moved) {
    for (int v = 0; v < model->width; v++) {
        const bool is_rate = v == 2 || v == 3 || (v == DPI_CART_V && dpi_has_cart(model));
        moved[v] = is_rate ? y[v] + h * slope[v] : y[v];
    }
}

/* Where a force jumps with the rates and pushes back from both sides, the motion would cross the
 * jump for ever. The sign is that following the acceleration twice brings the first one back. */
static dp_status check_for_chatter(dpi_run *run) {
    dpi_stepper *stepper = &run->step.stepper;
    const double *y = stepper->attempt.row;
    const double h = 32 * stepper->attempt.h;
    double here[DP_MAX_WIDTH];
    double across[DP_MAX_WIDTH];
    DPI_TRY(slope_at(stepper, 0, y, here));
    DPI_TRY(slope_at(stepper, 0, y, across));
    if (speed_of_difference(stepper, across, here) > 0) {
        return DPI_FAIL_AT(
            &run->failure, DP_ERROR_TOO_MANY_STEPS, stepper->attempt.t,
            "a callback gives different forces for the same state at t = %.15g, so no step is "
            "short enough. Draw a random force between calls, and hold it during each",
            stepper->attempt.t);
    }
    double beyond[DP_MAX_WIDTH] = {0};
    follow_acceleration(&run->model, y, h, here, beyond);
    DPI_TRY(slope_at(stepper, 0, beyond, across));
    const double jump = speed_of_difference(stepper, across, here);
    for (int times = 2; times <= 1024 && jump > 0.1 * dpi_speed(stepper, here); times *= 8) {
        double back[DP_MAX_WIDTH];
        double returned[DP_MAX_WIDTH];
        follow_acceleration(&run->model, beyond, times * h, across, returned);
        DPI_TRY(slope_at(stepper, 0, returned, back));
        if (speed_of_difference(stepper, back, here) < 0.01 * jump) {
            return dpi_explain_chatter(&run->model, stepper->attempt.t, &run->failure);
        }
    }
    return DP_OK;
}

static dp_status count_short_step(dpi_run *run, bool is_short, dpi_control *next) {
    enum { SUSPICIOUS = 128, BETWEEN_CHECKS = 16 };
    next->short_steps = is_short ? next->short_steps + 1 : 0;
    if (next->short_steps < SUSPICIOUS || isinf(run->settings.option[DP_OPTION_CRAWL_LIMIT])) {
        next->short_steps %= SUSPICIOUS;
        return DP_OK;
    }
    next->short_steps -= BETWEEN_CHECKS;
    return check_for_chatter(run);
}

static dp_status attempt_controlled_step(dpi_run *run, double allowed, double safe,
                                         dpi_control *next) {
    dpi_stepper *stepper = &run->step.stepper;
    const int order = run->integrator.error_order;
    const double speed = dpi_speed(stepper, stepper->start.y);
    const double rate = lane_max(speed, run->model.coefficients.force_rate[0]);
    const double natural_time = rate > 0 ? lane_min(1 / rate, DPI_MAX_TIME) : DPI_MAX_TIME;
    const bool sampled = !run->model.traits.has_series;
    if (run->model.traits.has_own_rates) {
        stepper->load_rate = lane_max(stepper->load_rate, speed);
    }
    double proposal = next->next_length;
    if (proposal == 0) {
        proposal = rate > 0 ? natural_time * root(run->tolerance, order)
                            : run->settings.option[DP_OPTION_DT];
    }
    proposal = lane_min(proposal, lane_min(2 * natural_time, longest_step(run)));
    const double first_length = lane_min(proposal, allowed);
    const double surely_fine = order >= 8 || stepper->switching.leaps ? safe : 0;

    for (int rejections = 0; rejections < MOST_REJECTIONS; rejections++) {
        const double length = lane_min(proposal, allowed);
        DPI_TRY(attempt_with_estimate(run, length));
        double error = 0;
        bool noisy = false;
        DPI_TRY(measure_error(run, rate, &error, &noisy));
        const double growth = lane_min(lane_max(0.85 / root(error, order), 0.2), 6);
        if (error <= 1 || (length <= surely_fine && isfinite(error)) ||
            straddles_a_jump(run, first_length, error)) {
            double grown =
                lane_max(length * (rejections > 0 || error > 1 ? 1 : growth), surely_fine);
            if (noisy) {
                /* Noise hides the error that would stop the growth, and short steps average it out.
                 */
                grown = lane_min(grown, 4 * natural_time * root(run->tolerance, order));
            }
            /* A step that the caller cut short says little about a full one. */
            next->next_length = length < proposal ? lane_max(grown, proposal) : grown;
            return count_short_step(run,
                                    sampled && length * lane_max(rate, stepper->load_rate) < 1e-4 &&
                                        length < allowed,
                                    next);
        }
        run->rejected++;
        proposal = length > surely_fine ? lane_max(length * growth, surely_fine) : length * growth;
    }
    return DPI_FAIL_AT(&run->failure, DP_ERROR_TOO_MANY_STEPS, stepper->attempt.t,
                       "no step from t = %.15g meets tol = %g, down to a length of %.2g",
                       stepper->attempt.t, run->tolerance, proposal);
}

static dp_status attempt_own_length(dpi_run *run, double allowed) {
    DPI_TRY(attempt_length(run, allowed));
    const dp_attempt *attempt = &run->step.stepper.attempt;
    const double length = run->step.direction * attempt->h;
    if (!(length > 0 && length <= allowed && length <= DBL_MAX)) {
        return DPI_FAIL_AT(&run->failure,
                           run->settings.method == DPI_CUSTOM ? DP_ERROR_CALLBACK
                                                              : DP_ERROR_DIVERGED,
                           run->step.start_time.hi,
                           "the method chose h = %.15g at t = %.15g: it must be finite, go the way "
                           "of time, and be no longer than %g",
                           attempt->h, run->step.start_time.hi, allowed);
    }
    if (run->settings.method == DPI_CUSTOM && spins_too_far(&run->step.stepper)) {
        return DPI_FAIL_AT(&run->failure, DP_ERROR_DIVERGED, attempt->t,
                           "the integrator's step of h = %.6g at t = %.15g cannot be right: a link "
                           "spins by over two turns in it",
                           attempt->h, attempt->t);
    }
    return DP_OK;
}

dp_status dpi_attempt_step(dpi_run *run, double target, double allowed, dpi_control *next) {
    dpi_forecast forecast = {INFINITY, 0};
    if (run->step.stepper.branch != NULL) {
        DPI_TRY(dpi_preview_formula(run, &forecast));
    }
    const double trusted = lane_min(allowed, forecast.longest);
    switch (run->integrator.control) {
    case DP_CONTROL_FIXED_STEP:
        return attempt_fixed_step(run, target, trusted, next);
    case DP_CONTROL_OWN_LENGTH:
        return attempt_own_length(run, lane_min(trusted, longest_step(run)));
    default:
        return attempt_controlled_step(run, trusted, forecast.safe, next);
    }
}
