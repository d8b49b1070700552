#include "base/exact.h"

#include "driver/rules.h"

#include "base/failure.h"
#include "math/state_lanes.h"
#include "model/formula.h"

#include <math.h>

#define CRAWL_STEPS_PER_NATURAL_TIME 1e4
#define MOST_STEPS_IN_A_CALL 1e12
#define DECAY_TIMES_TO_REST 1e4 /* Ample: some hundred are usual. */

dp_status dpi_check_range(const dpi_model *model, dpi_variables variables, const dpi_state *state,
                          double t, dp_failure *failure) {
    const double *y = state->y;
    bool good = isfinite((y[0] + y[1]) + (y[2] + y[3])) &&
                dpi_rate_size(model, variables, y) <= DPI_MAX_RATE;
    if (good && lane_largest(state->turns) >= DPI_MANY_TURNS) {
        double seen[DP_MAX_WIDTH];
        dpi_public_row(model, state, seen);
        good = lane_largest(seen) <= DPI_MAX_ANGLE;
    }
    for (int v = 4; v < model->width; v++) {
        if (!(fabs(y[v]) <= DPI_MAX_EXTRA)) {
            return DPI_FAIL_ON_AT(
                failure, DP_ERROR_DIVERGED, dpi_state_name(model, v), t,
                "the step from t = %.15g gave %s = %g: it must be finite, and at most %g in size",
                t, dpi_state_name(model, v), y[v], DPI_MAX_EXTRA);
        }
    }
    return good ? DP_OK
                : DPI_FAIL_AT(
                      failure, DP_ERROR_DIVERGED, t,
                      "the step from t = %.15g gave an angle or rate that is not finite, or is "
                      "beyond the limit of %g or %g",
                      t, DPI_MAX_ANGLE, DPI_MAX_RATE);
}

/* If the motion is over, makes `state` exactly still. */
static bool comes_to_rest(const dpi_model *model, const dpi_settings *settings, int direction,
                          dpi_variables variables, dpi_state *state) {
    const bool has_potential = variables == DPI_CANONICAL && model->traits.has_vector_potential;
    if (!has_potential &&
        dpi_rate_size(model, variables, state->y) > model->coefficients.quiet_rate[0]) {
        return false;
    }
    dpi_state still = *state;
    double *y = still.y;
    dpi_convert_to_rates(model, variables, y);
    const bool damped =
        model->traits.loses_energy || settings->option[DP_OPTION_DAMPING_FACTOR] < 1;
    if (!dpi_is_at_rest(model, &still, damped && direction > 0)) {
        return false;
    }
    dpi_make_still(model, y);
    dpi_convert_from_rates(model, variables, y);
    memcpy(state->y, y, sizeof still.y);
    memset(state->carry, 0, sizeof state->carry);
    return true;
}

/* A light link 1 has a fast mode, 1 / sqrt(det) times the slow one. Following it is honest work, as
 * far as m1 / m2 = 1e-12. */
static double natural_rate_of(const dpi_coefficients *k) {
    const double det = k->aligned_det[0] > 1e-12 ? k->aligned_det[0] : 1e-12;
    const double rate = k->force_rate[0] > 0 ? k->force_rate[0] : k->damping_rate[0];
    return det < 1e-6 ? rate * 1e-3 / sqrt(det) : rate;
}

/* For a target that is out of reach. Damping may still bring the pendulum to rest, after which time
 * costs nothing, or an event may stop it. Neither is certain, so the wait has a limit. */
static dp_status check_distance(dpi_watchdog *watchdog, const dpi_model *model,
                                const dpi_settings *settings, const dpi_progress *progress,
                                double step, double speed, dp_failure *failure) {
    const double remaining = progress->target - progress->t;
    double decay_rate = dpi_decay_rate(model, speed);
    if (model->traits.bounds_energy) {
        decay_rate += (1 - settings->option[DP_OPTION_DAMPING_FACTOR]) / dpi_fixed_step(settings);
    }
    const bool settles = remaining > 0 && !progress->has_tangent &&
                         decay_rate * step * MOST_STEPS_IN_A_CALL > DECAY_TIMES_TO_REST;
    if (!settles && !progress->may_stop) {
        return DPI_FAIL_ON(failure, DP_ERROR_TOO_MANY_STEPS, "duration",
                           "the remaining duration of %.6g is too long for steps (dt) of %.2g at a "
                           "spin (omega) of %.2g: one call takes at most %g steps, and no event or "
                           "damping can end it sooner",
                           remaining, step, speed, MOST_STEPS_IN_A_CALL);
    }
    if (!settles || decay_rate * (progress->t - watchdog->origin) > DECAY_TIMES_TO_REST) {
        watchdog->waited += DPI_WATCHDOG_WINDOW;
    }
    if (watchdog->waited > 16 * settings->option[DP_OPTION_CRAWL_LIMIT]) {
        watchdog->waited = 0;
        return DPI_FAIL_AT(
            failure, DP_ERROR_TOO_MANY_STEPS, progress->t,
            "the remaining duration of %.6g is out of reach, and by t = %.15g neither an event nor "
            "damping has ended the run in 16 times crawl_limit = %g steps; raise that to go on",
            remaining, progress->t, settings->option[DP_OPTION_CRAWL_LIMIT]);
    }
    return DP_OK;
}

static dp_status check_progress(dpi_watchdog *watchdog, const dpi_model *model,
                                const dpi_settings *settings, const dpi_progress *progress,
                                double speed, dp_failure *failure) {
    const dpi_coefficients *k = &model->coefficients;
    const double limit = progress->fixed_step ? INFINITY : settings->option[DP_OPTION_CRAWL_LIMIT];
    const bool open_ended = isinf(progress->target) || progress->may_stop ||
                            settings->option[DP_OPTION_DAMPING_FACTOR] < 1;
    const double remaining = open_ended ? 0 : progress->target - progress->t;
    const double step = fabs(progress->t - watchdog->window_start) / DPI_WATCHDOG_WINDOW;
    const double natural_rate = natural_rate_of(k);
    const bool crawling =
        natural_rate > 0 && step * natural_rate * CRAWL_STEPS_PER_NATURAL_TIME < 1;
    /* A step with tangents costs about four plain ones, and its crawl is refused as soon. */
    const double cost = DPI_WATCHDOG_WINDOW * (progress->has_tangent ? 4 : 1);
    const double crawled = crawling ? watchdog->crawled + cost : 0;
    /* Once it is plainly no passing phase, the steps still to come count too. */
    const double foreseen = crawled > limit / 8 ? fabs(remaining) / step : 0;
    const bool stuck = crawled > limit || crawled + foreseen > limit;
    watchdog->window_start = progress->t;
    watchdog->window_steps = 0;
    watchdog->crawled = stuck ? 0 : crawled;

    if (stuck) {
        return DPI_FAIL_AT(
            failure, DP_ERROR_TOO_MANY_STEPS, progress->t,
            "%s: steps are only %.2g long at t = %.15g, so it takes over crawl_limit = %g "
            "of them; raise that to go on",
            dpi_cause_of_short_steps(model, step, speed), step, progress->t, limit);
    }
    if (isfinite(progress->target) &&
        fabs(progress->target - progress->t) > step * MOST_STEPS_IN_A_CALL) {
        return check_distance(watchdog, model, settings, progress, step, speed, failure);
    }
    watchdog->waited = 0;
    return DP_OK;
}

dp_status dpi_apply_rules(dpi_watchdog *watchdog, const dpi_model *model,
                          const dpi_settings *settings, const dpi_progress *progress,
                          dpi_state *state, bool *rests, dp_failure *failure) {
    if (watchdog->window_steps >= DPI_WATCHDOG_WINDOW) {
        DPI_TRY(check_progress(watchdog, model, settings, progress,
                               dpi_rate_size(model, progress->variables, state->y), failure));
    }
    *rests = comes_to_rest(model, settings, progress->direction, progress->variables, state);
    return DP_OK;
}

dp_status dpi_spend_step(dpi_call *call, double t, dp_failure *failure) {
    if (call->budget < 1) {
        return DP_BUDGET_SPENT;
    }
    call->budget -= 1;
    return ++call->steps % DPI_MONITOR_INTERVAL != 0
               ? DP_OK
               : dpi_ask_monitor(call->monitor, (t - call->from) / (call->to - call->from),
                                 failure);
}

dp_status dpi_check_undamped(const dpi_settings *settings, const char *why, dp_failure *failure) {
    const double factor = settings->option[DP_OPTION_DAMPING_FACTOR];
    return factor == 1
               ? DP_OK
               : dpi_refuse_damping_factor(factor, settings->option[DP_OPTION_DT], why, failure);
}

dp_status dpi_check_differentiable(const dpi_model *model, const dpi_settings *settings,
                                   bool takes_callbacks, dp_failure *failure) {
    if (!model->traits.has_series && !takes_callbacks) {
        return DPI_FAIL(failure, DP_ERROR_UNSUPPORTED,
                        "a force callback has no exact derivatives: give the force as a formula");
    }
    DPI_TRY(dpi_check_undamped(
        settings, "belongs to a fixed step, which the tangent equations do not take", failure));
    return dpi_check_varied_tape(model, failure);
}

dp_status dpi_check_time(const char *name, double t, dp_failure *failure) {
    if (fabs(t) <= DPI_MAX_TIME) {
        return DP_OK;
    }
    return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, name,
                       "%s = %.15g: must be finite and at most %g in size", name, t, DPI_MAX_TIME);
}

dp_status dpi_check_frame(double duration, dp_failure *failure) {
    return duration > 0 && duration <= DPI_MAX_TIME
               ? DP_OK
               : DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "duration",
                             "duration = %.15g: must be positive, and at most %g", duration,
                             DPI_MAX_TIME);
}

dp_status dpi_check_times(double start, size_t count, const double *times, int *direction,
                          dp_failure *failure) {
    *direction = count > 0 && times[count - 1] < start ? -1 : 1;
    double previous = start;
    for (size_t n = 0; n < count; n++) {
        DPI_TRY(dpi_check_time("one of the times", times[n], failure));
        if (*direction * (times[n] - previous) < 0) {
            return DPI_FAIL_ON(
                failure, DP_ERROR_ARGUMENT, "times",
                "times[%lu] = %.15g follows %.15g: the times must lead away from the "
                "current one, %.15g, in one direction",
                (unsigned long)n, times[n], previous, start);
        }
        previous = times[n];
    }
    return DP_OK;
}
