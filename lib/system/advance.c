/* Moves the system along its steps to the time asked for, firing events on the way. */
#include "base/exact.h"

#include "math/state_lanes.h"
#include "system/ledger.h"
#include "system/track.h"
#include "system/watch.h"

#include <math.h>

static void set_clock(dp_system *system, dpi_clock now) {
    system->now = now;
    system->frame_remainder = 0;
    system->ledger.moved = true;
}

/* Makes x in the open step the moment that the user sees. */
static dp_status stand_at(dp_system *system, double x, dpi_clock now) {
    if (system->ledger.enabled) {
        double work[DPI_WORK_KINDS];
        DPI_TRY(dpi_need_dense(system));
        DPI_TRY(dpi_work_until(system, x, work));
        memcpy(system->ledger.work, work, sizeof work);
    }
    DPI_TRY(dpi_state_at(system, x, &system->state));
    system->track.x_now = x;
    set_clock(system, now);
    return DP_OK;
}

/* The same for the start of the latest step, when a call ends before it gets further. */
static void stand_at_start(dp_system *system) {
    const dpi_stepper *stepper = &system->stepper;
    system->state = stepper->start;
    dpi_convert_to_rates(&stepper->dynamics.model, stepper->variables, system->state.y);
    memcpy(system->ledger.work, system->ledger.work_before_step, sizeof system->ledger.work);
    set_clock(system, system->track.start_time);
}

/* Fires the events up to x, which is the time t, and those just beyond whose time rounds to t. */
static dp_status fire_events(dp_system *system, double x, double t) {
    const dpi_track *track = &system->track;
    const double reach = lane_min(x + DBL_EPSILON * (4 * x + fabs(t / track->unit)), track->x_end);
    for (;;) {
        dpi_watch *watch = NULL;
        DPI_TRY(dpi_first_crossing(system, reach, &watch));
        if (watch == NULL) {
            return DP_OK;
        }
        const dpi_clock time = dpi_time_at(system, watch->next.x);
        if (watch->next.x > x && track->direction * (time.hi - t) > 0) {
            return DP_OK;
        }
        DPI_TRY(stand_at(system, watch->next.x, time));
        DPI_TRY(dpi_pass_crossing(system, watch));
    }
}

static dp_status close_step(dp_system *system) {
    dpi_track *track = &system->track;
    if (system->events.count > 0) {
        DPI_TRY(fire_events(system, track->x_end, track->end_time.hi));
    }
    if (system->ledger.enabled) {
        double work[DPI_WORK_KINDS];
        memcpy(work, system->ledger.work, sizeof work);
        if (track->x_now != track->x_end) {
            DPI_TRY(dpi_work_until(system, track->x_end, work));
        }
        memcpy(system->ledger.work_before_step, work, sizeof work);
    }
    for (int n = 0; n < system->events.count; n++) {
        system->events.watch[n].x = 0;
    }
    dpi_leave_step(system);
    return DP_OK;
}

static dp_status arrive(dp_system *system, double x, dpi_clock now) {
    if (system->events.count > 0) {
        DPI_TRY(fire_events(system, x, now.hi));
    }
    return stand_at(system, x, now);
}

static dp_status walk_to(dp_system *system, double target, double *budget) {
    dpi_track *track = &system->track;
    const double slack = dpi_grid_slack(system, target);
    for (;;) {
        if (!track->open) {
            if (*budget < 1) {
                return DP_BUDGET_SPENT;
            }
            *budget -= 1;
            DPI_TRY(dpi_open_step(system, target));
        }
        const double remaining = lane_time_until(track->start_time, target);
        const double excess = track->direction * (remaining - system->stepper.attempt.h);
        if (excess <= slack) {
            const double x = excess >= -slack ? track->x_end : remaining / track->unit;
            return arrive(system, lane_min(x, track->x_end), (dpi_clock){target, 0});
        }
        DPI_TRY(close_step(system));
    }
}

static dp_status walk_one_step(dp_system *system) {
    dpi_track *track = &system->track;
    if (track->open && track->x_now == track->x_end) {
        DPI_TRY(close_step(system));
    }
    if (!track->open) {
        DPI_TRY(dpi_open_step(system, INFINITY));
    }
    system->goal = track->end_time;
    return arrive(system, track->x_end, track->end_time);
}

static dp_status set_out(dp_system *system, int direction) {
    const bool restarted = system->track.direction != direction;
    system->busy = true;
    if (restarted) {
        DPI_TRY(dpi_begin_track(system, direction));
    }
    const dp_status status =
        system->events.count > 0 ? dpi_anchor_watches(system, restarted) : DP_OK;
    if (status != DP_OK && restarted) {
        dpi_restart(system);
    }
    return status;
}

static dp_status come_back(dp_system *system, dp_status status) {
    dpi_track *track = &system->track;
    system->busy = false;
    /* Whole steps pass unseen, so after an early end the user's view may have to catch up. */
    const double lag = lane_time_until(system->now, track->start_time.hi) + track->start_time.lo;
    if (status != DP_OK && track->direction * lag > 0) {
        stand_at_start(system);
    }
    /* What a callback reads may change before the next call, so nothing computed from it is kept.
     * Neither is a step that a custom method failed on. */
    const bool has_callbacks = system->stepper.dynamics.forces.count > 0;
    const bool partway = track->open && track->x_now != track->x_end;
    if (partway && (has_callbacks || (status < 0 && !track->dense_ready))) {
        dpi_restart(system);
    } else if (has_callbacks && status != DP_BUDGET_SPENT) {
        track->continuing = false;
    }
    return status;
}

static dp_status advance(dp_system *system, double target, double *budget) {
    system->goal = (dpi_clock){target, 0};
    if (target == system->now.hi) {
        return DP_OK;
    }
    const dp_status status = set_out(system, target > system->now.hi ? 1 : -1);
    return come_back(system, status == DP_OK ? walk_to(system, target, budget) : status);
}

dp_status dp_advance_to(dp_system *system, double t) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_time("t", t, system->stepper.message));
    double budget = system->settings.option[DP_OPTION_BUDGET];
    return advance(system, t, &budget);
}

/* The state is taken at the rounded time, which dp_get_time reports, so that dp_advance_to gives
 * the same bits for it. What rounding left over counts toward the next frame. */
dp_status dp_advance_by(dp_system *system, double duration) {
    DPI_TRY(dpi_check_changeable(system));
    DPI_TRY(dpi_check_time("duration", duration, system->stepper.message));
    const dpi_clock clock = {system->now.hi, system->now.lo + system->frame_remainder};
    const dpi_clock goal = lane_clock_plus(clock, duration);
    DPI_TRY(dpi_check_time("t", goal.hi, system->stepper.message));
    system->goal = goal;
    return dp_resume(system);
}

dp_status dp_resume(dp_system *system) {
    DPI_TRY(dpi_check_changeable(system));
    const dpi_clock goal = system->goal;
    const dp_status status = dp_advance_to(system, goal.hi);
    system->goal = goal;
    if (status == DP_OK) {
        system->frame_remainder = goal.lo - system->now.lo;
    }
    return status;
}

dp_status dp_step(dp_system *system) {
    DPI_TRY(dpi_check_changeable(system));
    if (system->track.resting && system->track.x_now != system->track.x_end) {
        dpi_restart(system);
    }
    const dp_status status = set_out(system, 1);
    return come_back(system, status == DP_OK ? walk_one_step(system) : status);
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

dp_status dp_sample(dp_system *system, size_t count, const double *times, dp_state *states,
                    size_t *filled) {
    size_t unwanted = 0;
    filled = filled != NULL ? filled : &unwanted;
    *filled = 0;
    DPI_TRY(dpi_check_changeable(system));
    if (count > 0 && (times == NULL || states == NULL)) {
        return DPI_REFUSE(system, DP_ERROR_NULL, "%s is NULL", times == NULL ? "times" : "states");
    }
    int direction = 0;
    DPI_TRY(dpi_check_times(system->now.hi, count, times, &direction, system->stepper.message));
    double budget = system->settings.option[DP_OPTION_BUDGET];
    for (size_t n = 0; n < count; n++) {
        DPI_TRY(advance(system, times[n], &budget));
        states[n] = dpi_public_state(&system->state);
        *filled = n + 1;
    }
    return DP_OK;
}
