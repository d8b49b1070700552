/* The stepping loop: moves a run along its steps to the time asked for, and on the way fires events
 * and keeps the ledger. */
#include "base/exact.h"

#include "driver/run.h"
#include "math/state_lanes.h"

#include <math.h>

void dpi_set_state(dpi_run *run, const dpi_state *state) {
    run->state = *state;
    run->model.awaits_state = false;
    run->events.held = -1;
    run->jolt[0] = run->jolt[1] = 0;
    run->was_touched = false;
    run->step.stepper.load_rate = 0;
    run->watchdog = (dpi_watchdog){.origin = run->now.hi, .window_start = run->now.hi};
    for (int n = 0; n < run->events.count; n++) {
        run->events.item[n].anchored = false;
    }
    dpi_restart(&run->step);
    dpi_reset_ledger(run);
}

void dpi_set_time(dpi_run *run, double t) {
    for (int n = 0; n < run->events.count; n++) {
        dpi_event *event = &run->events.item[n];
        event->residual = event->fired_at == run->now.hi ? event->residual : 0;
        event->fired_at = t;
    }
    run->now = run->goal = (dpi_clock){t, 0};
    run->exact_goal = false;
    run->frame_remainder = run->jolt[0] = run->jolt[1] = 0;
    run->watchdog = (dpi_watchdog){.origin = t, .window_start = t};
    dpi_restart(&run->step);
}

void dpi_jump_rates(dpi_run *run, const double jump[3]) {
    dpi_state state = run->state;
    state.y[2] = lane_flush(state.y[2] + jump[0]);
    state.y[3] = lane_flush(state.y[3] + jump[1]);
    bool moves = state.y[2] != run->state.y[2] || state.y[3] != run->state.y[3];
    if (dpi_has_cart(&run->model)) {
        state.y[DPI_CART_V] = lane_flush(state.y[DPI_CART_V] + jump[2]);
        moves = moves || state.y[DPI_CART_V] != run->state.y[DPI_CART_V];
    }
    /* A frame loop may apply an impulse of zero. That should not alter the run. */
    if (!moves) {
        return;
    }
    if (!run->model.awaits_state ||
        dpi_check_stops(&run->model, &state, DP_ERROR_STATE, NULL) == DP_OK) {
        dpi_respect_rows(&run->model, &state);
    }
    const double variation = dpi_energy_variation(run);
    run->state = state;
    run->ledger.moved = true;
    dpi_record_edit(run, variation);
    dpi_restart(&run->step);
}

static void note_move(dpi_run *run, const double work[DPI_WORK_KINDS]) {
    memmove(run->ledger.work, work, sizeof run->ledger.work);
    run->ledger.moved = true;
    run->was_touched = false;
    run->frame_remainder = 0;
}

static dp_status move_to(dpi_run *run, double x, dpi_clock now) {
    double work[DPI_WORK_KINDS] = {0};
    if (run->ledger.enabled) {
        DPI_TRY(dpi_need_dense(run));
        DPI_TRY(dpi_work_until(run, x, work));
    }
    DPI_TRY(dpi_stand_at(run, x, now));
    note_move(run, work);
    return DP_OK;
}

static dp_status fire_contacts(dpi_run *run, int32_t contacts, double x) {
    for (dpi_event *event = NULL; (event = dpi_pending_contact(&run->events, contacts)) != NULL;) {
        DPI_TRY(move_to(run, x, dpi_time_at(&run->step, x)));
        DPI_TRY(dpi_pass_contact(run, event, contacts));
    }
    return DP_OK;
}

/* Fires the events up to x, which is the time t, and those just beyond whose time rounds to t. */
static dp_status fire_events(dpi_run *run, double x, double t) {
    const dpi_step *step = &run->step;
    const double rounding = DBL_EPSILON * (4 * x + fabs(t / step->unit));
    const double x_searched = lane_min(x + lane_min(rounding, 0x1p-20 * step->x_end), step->x_end);
    DPI_TRY(fire_contacts(run, DPI_STICKS + DPI_RELEASES, 0));
    for (;;) {
        dpi_event *event = NULL;
        DPI_TRY(dpi_first_crossing(run, x_searched, t, &event));
        if (event == NULL) {
            return x == step->x_end ? fire_contacts(run, DPI_IMPACTS, x) : DP_OK;
        }
        const dpi_clock time = dpi_time_at(step, event->next.x);
        if (event->next.x > x && step->direction * (time.hi - t) > 0) {
            return DP_OK;
        }
        DPI_TRY(move_to(run, event->next.x, time));
        DPI_TRY(dpi_pass_crossing(run, event));
    }
}

static dp_status arrive(dpi_run *run, double x, dpi_clock now) {
    if (run->events.count > 0) {
        DPI_TRY(fire_events(run, x, now.hi));
    }
    return move_to(run, x, now);
}

static dp_status finish_step(dpi_run *run) {
    dpi_step *step = &run->step;
    if (run->events.count > 0) {
        DPI_TRY(fire_events(run, step->x_end, step->end_time.hi));
    }
    if (run->ledger.enabled) {
        double work[DPI_WORK_KINDS];
        memcpy(work, run->ledger.work, sizeof work);
        if (step->x_now != step->x_end) {
            DPI_TRY(dpi_work_until(run, step->x_end, work));
        }
        memcpy(run->ledger.work_before_step, work, sizeof work);
    }
    for (int n = 0; n < run->events.count; n++) {
        run->events.item[n].x = 0;
    }
    dpi_close_step(step, run->model.width);
    return DP_OK;
}

static dp_status step_until(dpi_run *run, dpi_clock target, dpi_call *call) {
    const dpi_step *step = &run->step;
    const double slack = dpi_grid_slack(run, target.hi);
    for (;;) {
        if (!step->open) {
            DPI_TRY(dpi_spend_step(call, step->start_time.hi, &run->failure));
            DPI_TRY(dpi_open_step(run, target));
        }
        const double remaining = dpi_time_between(step->start_time, target);
        const double excess = step->direction * (remaining - step->stepper.attempt.h);
        if (excess <= slack) {
            const double x = excess >= -slack ? step->x_end : remaining / step->unit;
            return arrive(run, lane_min(x, step->x_end), target);
        }
        DPI_TRY(finish_step(run));
    }
}

static dp_status step_once(dpi_run *run) {
    const dpi_step *step = &run->step;
    if (step->open && step->x_now == step->x_end) {
        DPI_TRY(finish_step(run));
    }
    if (!step->open) {
        DPI_TRY(dpi_open_step(run, (dpi_clock){INFINITY, 0}));
    }
    run->goal = step->end_time;
    run->exact_goal = false;
    return arrive(run, step->x_end, step->end_time);
}

static dp_status begin_call(dpi_run *run, int direction) {
    const bool restarted = run->step.direction != direction;
    if (restarted) {
        DPI_TRY(dpi_begin_steps(run, direction));
        memcpy(run->ledger.work_before_step, run->ledger.work, sizeof run->ledger.work);
    }
    const dp_status status = run->events.count > 0 ? dpi_anchor_events(run, restarted) : DP_OK;
    if (status != DP_OK && restarted) {
        dpi_restart(&run->step);
    }
    return status;
}

static dp_status end_call(dpi_run *run, dp_status status) {
    dpi_step *step = &run->step;
    /* Whole steps pass unseen, so after an early end the user's view may have to catch up. */
    const double lag = dpi_time_between(run->now, step->start_time);
    if (status != DP_OK && step->direction * lag > 0) {
        dpi_stand_at_start(run);
        note_move(run, run->ledger.work_before_step);
    }
    /* What a callback reads may change before the next call, so nothing computed from it is kept.
     * Neither is a step that a custom method failed on. */
    const bool perishable = run->model.traits.reads_outside;
    const bool partway = step->open && step->x_now != step->x_end;
    if (partway && (perishable || (status < 0 && !step->dense_ready))) {
        dpi_restart(step);
    } else if (perishable && status != DP_BUDGET_SPENT) {
        run->control.continuing = false;
    }
    return status;
}

/* The way to go, or 0 to stay. A run may stand between two doubles, and be asked for the one that
 * it reports. It then moves only if the clock is so large that this shows in the state. */
static int direction_to(const dpi_run *run, dpi_clock target) {
    const dpi_step *step = &run->step;
    const double remaining = dpi_time_between(run->now, target);
    const int direction = (remaining > 0) - (remaining < 0);
    if (target.hi != run->now.hi || run->exact_goal) {
        return direction;
    }
    const double rate = dpi_motion_rate(run);
    const bool overshot = direction != step->direction;
    const bool on_event = run->events.hit.event != 0 && run->events.hit.t == target.hi;
    if (fabs(remaining) * rate <= 0x1p-42 || (overshot && on_event)) {
        return 0;
    }
    const bool in_open_step =
        step->open && step->direction * dpi_time_between(step->start_time, target) >= 0;
    return in_open_step ? step->direction : direction;
}

dp_status dpi_advance(dpi_run *run, dpi_clock target, dpi_call *call) {
    const int direction = direction_to(run, target);
    if (direction == 0) {
        return DP_OK;
    }
    const dp_status status = begin_call(run, direction);
    return end_call(run, status == DP_OK ? step_until(run, target, call) : status);
}

dp_status dpi_advance_one_step(dpi_run *run) {
    if (run->step.resting && run->step.x_now != run->step.x_end) {
        dpi_restart(&run->step);
    }
    const dp_status status = begin_call(run, 1);
    return end_call(run, status == DP_OK ? step_once(run) : status);
}

dp_status dpi_follow_step(dpi_run *run, const dpi_state *end, dpi_clock end_time, int32_t held,
                          const double impulse[2]) {
    dpi_restart(&run->step);
    DPI_TRY(begin_call(run, 1));
    dpi_open_straight_step(run, end, end_time);
    dpi_note_contacts(&run->events, held, (const double[3]){impulse[0], impulse[1], 0});
    return arrive(run, 1, end_time);
}
