/* Takes the next step: applies the rules, has the method attempt it, and ends it at a switch. */
#include "base/exact.h"

#include "base/check.h"
#include "driver/run.h"
#include "math/state_lanes.h"

#include <math.h>

/* The damping factor acts on the rates, so a vector potential must be left out of it. */
static void apply_damping_factor(dpi_run *run, double factor) {
    const dpi_variables variables =
        run->model.traits.has_vector_potential ? run->step.stepper.variables : DPI_RATES;
    dpi_state *end = &run->step.end;
    dpi_convert_to_rates(&run->model, variables, end->y);
    for (int j = 0; j < 2 + dpi_has_cart(&run->model); j++) {
        const int v = j < 2 ? 2 + j : DPI_CART_V;
        end->y[v] = lane_flush(run->step.direction > 0 ? end->y[v] * factor : end->y[v] / factor);
        end->carry[v] = 0;
    }
    dpi_convert_from_rates(&run->model, variables, end->y);
}

/* Cuts the attempt short at its first switch, and takes the rest of a fixed step later. */
static dp_status end_at_switch(dpi_run *run, dpi_control *next) {
    dpi_step *step = &run->step;
    double x = 0;
    step->open = true;
    step->dense_ready = false;
    dp_status status = dpi_find_switch(run, step->stepper.branch, &x);
    if (status == DP_OK && x < step->x_end) {
        status = dpi_truncate_step(run, x, dpi_time_at(step, x));
        next->off_grid = run->integrator.control == DP_CONTROL_FIXED_STEP;
    }
    step->open = false;
    return status;
}

static dp_status take_step(dpi_run *run, dpi_clock target, double allowed, double impulse[3]) {
    dpi_step *step = &run->step;
    const dpi_stepper *stepper = &step->stepper;
    const dp_attempt *attempt = &stepper->attempt;
    dpi_control next = run->control;
    DPI_TRY(dpi_attempt_step(run, target.hi, allowed, &next));
    dpi_move_row(&stepper->start, run->model.width, attempt->change, attempt->row_change,
                 &step->end);
    DPI_TRY(
        dpi_check_range(&run->model, stepper->variables, &step->end, attempt->t, &run->failure));
    step->unit = attempt->unit != 0 ? attempt->unit : attempt->h;
    step->x_end = attempt->h / step->unit;
    if (!(step->x_end > 0 && step->x_end <= DBL_MAX)) {
        return DPI_FAIL(&run->failure, DP_ERROR_CALLBACK,
                        "the integrator gave unit = %.15g: it must be finite, with the sign of h",
                        attempt->unit);
    }
    const bool fixed = run->integrator.control == DP_CONTROL_FIXED_STEP;
    step->end_time = fixed && !next.off_grid       ? next.grid
                     : fabs(attempt->h) == allowed ? target
                                                   : lane_clock_plus(step->start_time, attempt->h);
    step->dense_ready = attempt->degree != 0 && run->settings.method != DPI_CUSTOM;
    if (stepper->branch != NULL && run->model.traits.switches) {
        DPI_TRY(end_at_switch(run, &next));
    } else if (stepper->branch != NULL) {
        step->stepper.switching.stalls += stepper->switching.leaps;
    }
    if (stepper->switching.stalls >= DPI_MOST_STALLS) {
        step->stepper.switching.stalls = 0; /* A later call may try again. */
        return dpi_explain_chatter(&run->model, attempt->t, &run->failure);
    }
    if (stepper->switching.switched && run->model.traits.has_rows) {
        dpi_jump_rows(&run->model, &stepper->switching, attempt, step->unit, run->tolerance,
                      &step->end, impulse);
    }
    if (fixed && !next.off_grid && run->settings.option[DP_OPTION_DAMPING_FACTOR] != 1) {
        apply_damping_factor(run, run->settings.option[DP_OPTION_DAMPING_FACTOR]);
    }
    run->control = next;
    return DP_OK;
}

/* For a method that only samples the forces. */
static dp_status take_frozen_step(dpi_run *run, dpi_clock target, double allowed,
                                  double impulse[3]) {
    dpi_branch branch;
    DPI_TRY(dpi_freeze_switches(run, &branch));
    run->step.stepper.branch = &branch;
    const dp_status status = take_step(run, target, allowed, impulse);
    run->step.stepper.branch = NULL;
    return status;
}

/* One step covers a whole rest, unless steps are counted, or a function of time is watched. */
static void take_rest(dpi_run *run, double target) {
    const double rate = run->model.coefficients.force_rate[0];
    double length = 4 * DPI_MAX_TIME;
    if (isinf(target) || dpi_has_function_event(&run->events)) {
        length = run->integrator.control == DP_CONTROL_FIXED_STEP || rate == 0
                     ? run->settings.option[DP_OPTION_DT]
                     : lane_min(1 / rate, DPI_MAX_TIME);
        length = lane_min(length, run->settings.option[DP_OPTION_MAX_STEP]);
    }
    dpi_step *step = &run->step;
    dp_attempt *attempt = &step->stepper.attempt;
    attempt->h = step->unit = step->direction * length;
    attempt->degree = 2;
    dpi_clear_order(run, 0);
    dpi_clear_order(run, 1);
    step->x_end = 1;
    step->dense_ready = true;
    dpi_branch branch;
    const bool holds = run->model.traits.has_rows && dpi_freeze_switches(run, &branch) == DP_OK;
    step->stepper.switching = (dpi_switching){.held = holds ? dpi_held_joints(&branch) : 0};
    step->end = step->stepper.start;
    run->control.grid = step->end_time = lane_clock_plus(step->start_time, attempt->h);
}

static dp_status apply_rules(dpi_run *run, double target) {
    dpi_step *step = &run->step;
    dpi_stepper *stepper = &step->stepper;
    dpi_progress progress = {.t = step->start_time.hi,
                             .target = target,
                             .direction = step->direction,
                             .variables = stepper->variables,
                             .fixed_step = run->integrator.control == DP_CONTROL_FIXED_STEP,
                             .has_tangent = run->has_tangent};
    if (run->watchdog.window_steps >= DPI_WATCHDOG_WINDOW) {
        dpi_state start = stepper->start;
        dpi_convert_to_rates(&run->model, stepper->variables, start.y);
        progress.may_stop = dpi_may_stop(run, &start);
    }
    return dpi_apply_rules(&run->watchdog, &run->model, &run->settings, &progress, &stepper->start,
                           &step->resting, &run->failure);
}

dp_status dpi_open_step(dpi_run *run, dpi_clock target) {
    dpi_step *step = &run->step;
    dpi_stepper *stepper = &step->stepper;
    DPI_ASSERT(!step->open && step->direction != 0);
    stepper->model = &run->model;
    DPI_TRY(apply_rules(run, target.hi));
    /* What a callback reads may change once this call returns, so its steps end at the target. */
    const bool ends_at_target = run->model.traits.reads_outside || run->has_tangent;
    const double allowed =
        ends_at_target ? fabs(dpi_time_between(step->start_time, target)) : INFINITY;
    stepper->time_limit = ends_at_target ? target.hi : step->direction * (double)INFINITY;

    double impulse[3] = {0, 0, 0};
    if (step->resting && !run->has_tangent) {
        take_rest(run, target.hi);
    } else {
        const bool frozen = (dpi_tape_of(&run->model) != NULL || run->model.traits.has_rows) &&
                            dpi_method_in_use(&run->settings, &run->model) != DPI_TAYLOR;
        DPI_TRY(frozen ? take_frozen_step(run, target, allowed, impulse)
                       : take_step(run, target, allowed, impulse));
        if (step->resting) {
            step->end = stepper->start;
        }
    }
    if (fabs(stepper->attempt.h) < allowed) {
        run->watchdog.window_steps++;
    } else {
        /* Short frames are no sign of trouble, so the watchdog leaves such a step out. */
        run->watchdog.window_start += stepper->attempt.h;
    }
    if (run->model.traits.switches || run->events.held != 0 || run->events.count > 0) {
        dpi_note_contacts(&run->events, stepper->switching.held, impulse);
    }
    step->open = true;
    run->control.continuing = !stepper->switching.switched;
    step->x_now = 0;
    run->steps++;
    return DP_OK;
}
