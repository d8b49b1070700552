#include "base/exact.h"

#include "driver/rules.h"

#include "base/message.h"
#include "math/state_lanes.h"
#include "methods/stepper.h"

#include <math.h>

#define CRAWL_STEPS_PER_NATURAL_TIME 1e4
#define MOST_STEPS_IN_A_CALL 1e12
#define DECAY_TIMES_TO_REST 1e4 /* Ample: some hundred are usual. */

dp_status dpi_check_range(const dpi_model *model, dpi_variables variables, const dpi_state *state,
                          double t, char *message) {
    const double *y = state->y;
    bool good = isfinite((y[0] + y[1]) + (y[2] + y[3])) &&
                dpi_rate_size(model, variables, y) <= DPI_MAX_RATE;
    if (good && lane_largest(state->turns) >= DPI_MANY_TURNS) {
        const dp_state seen = dpi_public_state(state);
        good = lane_max(fabs(seen.theta1), fabs(seen.theta2)) <= DPI_MAX_ANGLE;
    }
    return good
               ? DP_OK
               : DPI_FAIL(message, DP_ERROR_DIVERGED,
                          "the step from t = %.15g gave an angle or rate that is not finite, or is "
                          "beyond the limit of %g or %g",
                          t, DPI_MAX_ANGLE, DPI_MAX_RATE);
}

dp_status dpi_check_start(const dpi_model *model, int direction, const dpi_state *state,
                          char *message) {
    if (direction < 0 && !model->traits.is_reversible) {
        return DPI_FAIL(
            message, DP_ERROR_UNSUPPORTED,
            "time cannot run backward with dry friction (dry1, dry2), or with stops and "
            "a restitution below 1: many pasts lead to the same state");
    }
    return state != NULL ? dpi_check_stops(model, state, DP_ERROR_STATE, message) : DP_OK;
}

dp_status dpi_check_stalls(double stalls, double t, char *message) {
    return stalls < DPI_MOST_STALLS
               ? DP_OK
               : DPI_FAIL(
                     message, DP_ERROR_TOO_MANY_STEPS,
                     "a force jumps or is singular at t = %.15g, and the motion chatters there "
                     "for ever. For friction that sticks, use dry1 and dry2",
                     t);
}

bool dpi_comes_to_rest(const dpi_model *model, const dpi_settings *settings, int direction,
                       dpi_variables variables, dpi_state *state) {
    const bool has_potential = variables == DPI_CANONICAL && model->field != 0;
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
    y[2] = y[3] = 0;
    dpi_convert_from_rates(model, variables, y);
    memcpy(state->y, y, sizeof still.y);
    memset(state->carry, 0, sizeof state->carry);
    return true;
}

static const char *cause_of_short_steps(const dpi_model *model, double step, double speed) {
    const dpi_coefficients *k = &model->coefficients;
    if (k->damping_rate[0] * step > 0.01) {
        return "the drag, friction or bz makes the motion stiff";
    }
    if (k->aligned_det[0] < 1e-6) {
        return "link 1 is so light (m1, i1) that it whips about";
    }
    if (model->terms & DPI_CONTACT_TERMS) {
        return "a joint rattles on its stop (restitution), or a force is stiff";
    }
    if (speed * step > 1e-3) {
        return "the spin (omega1, omega2) is very fast";
    }
    return "a force is stiff or jumps, or the method needs a looser tolerance (tol)";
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
                                double step, char *message) {
    const dpi_coefficients *k = &model->coefficients;
    const double *p = model->parameters.value;
    const double remaining = progress->target - progress->t;
    double decay_rate = model->traits.comes_to_rest
                            ? k->damping[0] + k->damping[1] +
                                  (p[DP_DRY1] + p[DP_DRY2]) * k->per_inertia[0] /
                                      (progress->speed + k->force_rate[0] + DBL_MIN)
                            : 0;
    if (model->traits.bounds_energy) {
        decay_rate += (1 - settings->option[DP_OPTION_DAMPING_FACTOR]) / dpi_fixed_step(settings);
    }
    const bool settles = remaining > 0 && !progress->has_tangent &&
                         decay_rate * step * MOST_STEPS_IN_A_CALL > DECAY_TIMES_TO_REST;
    if (!settles && !progress->may_stop) {
        return DPI_FAIL(message, DP_ERROR_TOO_MANY_STEPS,
                        "the remaining duration of %.6g is too long for steps (dt) of %.2g at a "
                        "spin (omega) of %.2g: one call takes at most %g steps, and no event or "
                        "damping can end it sooner",
                        remaining, step, progress->speed, MOST_STEPS_IN_A_CALL);
    }
    if (!settles || decay_rate * (progress->t - watchdog->origin) > DECAY_TIMES_TO_REST) {
        watchdog->waited += DPI_WATCHDOG_WINDOW;
    }
    if (watchdog->waited > 16 * settings->option[DP_OPTION_CRAWL_LIMIT]) {
        watchdog->waited = 0;
        return DPI_FAIL(
            message, DP_ERROR_TOO_MANY_STEPS,
            "the remaining duration of %.6g is out of reach, and by t = %.15g neither an event nor "
            "damping has ended the run in 16 times crawl_limit = %g steps; raise that to go on",
            remaining, progress->t, settings->option[DP_OPTION_CRAWL_LIMIT]);
    }
    return DP_OK;
}

dp_status dpi_check_progress(dpi_watchdog *watchdog, const dpi_model *model,
                             const dpi_settings *settings, const dpi_progress *progress,
                             char *message) {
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
        return DPI_FAIL(
            message, DP_ERROR_TOO_MANY_STEPS,
            "%s: steps are only %.2g long at t = %.15g, so it takes over crawl_limit = %g "
            "of them; raise that to go on",
            cause_of_short_steps(model, step, progress->speed), step, progress->t, limit);
    }
    if (isfinite(progress->target) &&
        fabs(progress->target - progress->t) > step * MOST_STEPS_IN_A_CALL) {
        return check_distance(watchdog, model, settings, progress, step, message);
    }
    watchdog->waited = 0;
    return DP_OK;
}

dp_status dpi_check_time(const char *name, double t, char *message) {
    if (fabs(t) <= DPI_MAX_TIME) {
        return DP_OK;
    }
    return DPI_FAIL(message, DP_ERROR_ARGUMENT, "%s = %.15g: must be finite and at most %g in size",
                    name, t, DPI_MAX_TIME);
}

dp_status dpi_check_frame(double duration, char *message) {
    return duration > 0 && duration <= DPI_MAX_TIME
               ? DP_OK
               : DPI_FAIL(message, DP_ERROR_ARGUMENT,
                          "duration = %.15g: must be positive, and at most %g", duration,
                          DPI_MAX_TIME);
}

dp_status dpi_check_times(double start, size_t count, const double *times, int *direction,
                          char *message) {
    *direction = count > 0 && times[count - 1] < start ? -1 : 1;
    double previous = start;
    for (size_t n = 0; n < count; n++) {
        DPI_TRY(dpi_check_time("one of the times", times[n], message));
        if (*direction * (times[n] - previous) < 0) {
            return DPI_FAIL(message, DP_ERROR_ARGUMENT,
                            "times[%lu] = %.15g follows %.15g: the times must lead away from the "
                            "current one, %.15g, in one direction",
                            (unsigned long)n, times[n], previous, start);
        }
        previous = times[n];
    }
    return DP_OK;
}
