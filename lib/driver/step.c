#include "base/exact.h"

#include "base/check.h"
#include "driver/run.h"
#include "math/state_lanes.h"

#include <math.h>

/* Rates lose as many digits as the determinant lacks when they are recovered from momenta. */
#define SMALLEST_DET_FOR_MOMENTA 1e-8

dp_status dpi_begin_steps(dpi_run *run, int direction) {
    dpi_step *step = &run->step;
    dpi_stepper *stepper = &step->stepper;
    const double det = run->model.coefficients.aligned_det[0];
    if (stepper->variables != DPI_RATES && det < 0.99 * SMALLEST_DET_FOR_MOMENTA) {
        return DPI_FAIL(run->message, DP_ERROR_UNSUPPORTED,
                        "m1 = %.15g: link 1 has %.2g of the inertia, and momenta cannot hold the "
                        "digits below %g. Use the method taylor, or the Lagrangian formulation",
                        run->model.parameters.value[DP_M1], det, SMALLEST_DET_FOR_MOMENTA);
    }
    DPI_TRY(dpi_check_start(&run->model, direction, run->model.awaits_state ? &run->state : NULL,
                            run->message));
    run->model.awaits_state = false;
    stepper->switching = (dpi_switching){0};
    stepper->start = run->state;
    memset(stepper->start.carry, 0, sizeof stepper->start.carry);
    dpi_convert_from_rates(&run->model, stepper->variables, stepper->start.y);
    step->direction = direction;
    step->open = step->resting = false;
    step->start_time = run->now;
    step->x_end = step->x_now = 0;
    run->control = (dpi_control){.grid = run->now};
    return DP_OK;
}

/* The damping factor acts on the rates, so a vector potential must be left out of it. */
static void apply_damping_factor(dpi_run *run, double factor) {
    const dpi_variables variables = run->model.field != 0 ? run->step.stepper.variables : DPI_RATES;
    dpi_state *end = &run->step.end;
    dpi_convert_to_rates(&run->model, variables, end->y);
    for (int v = 2; v < 4; v++) {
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
    dp_status status = dpi_find_switch(run, step->stepper.regime, &x);
    if (status == DP_OK && x < step->x_end) {
        status = dpi_truncate_step(run, x, dpi_time_at(step, x));
        next->off_grid = run->integrator.control == DP_CONTROL_FIXED_STEP;
    }
    step->open = false;
    return status;
}

static dp_status take_step(dpi_run *run, dpi_clock target, double allowed, double impulse[2]) {
    dpi_step *step = &run->step;
    const dpi_stepper *stepper = &step->stepper;
    const dp_attempt *attempt = &stepper->attempt;
    dpi_control next = run->control;
    DPI_TRY(dpi_attempt_step(run, target.hi, allowed, &next));
    dpi_move_state(&stepper->start, attempt->change, &step->end);
    DPI_TRY(dpi_check_range(&run->model, stepper->variables, &step->end, attempt->t, run->message));
    step->unit = attempt->unit != 0 ? attempt->unit : attempt->h;
    step->x_end = attempt->h / step->unit;
    if (!(step->x_end > 0 && step->x_end <= DBL_MAX)) {
        return DPI_FAIL(run->message, DP_ERROR_CALLBACK,
                        "the integrator gave unit = %.15g: it must be finite, with the sign of h",
                        attempt->unit);
    }
    const bool fixed = run->integrator.control == DP_CONTROL_FIXED_STEP;
    step->end_time = fixed && !next.off_grid       ? next.grid
                     : fabs(attempt->h) == allowed ? target
                                                   : lane_clock_plus(step->start_time, attempt->h);
    step->dense_ready = attempt->degree != 0 && run->settings.method != DPI_CUSTOM;
    if (stepper->regime != NULL && run->model.traits.switches) {
        DPI_TRY(end_at_switch(run, &next));
    }
    const int32_t stalls = stepper->switching.stalls;
    if (stalls > 0) {
        step->stepper.switching.stalls %= DPI_MOST_STALLS; /* A later call may try again. */
        DPI_TRY(dpi_check_stalls(stalls, attempt->t, run->message));
    }
    if (stepper->switching.switched && (run->model.terms & DPI_CONTACT_TERMS)) {
        dpi_land(run, impulse);
    }
    if (fixed && !next.off_grid && run->settings.option[DP_OPTION_DAMPING_FACTOR] != 1) {
        apply_damping_factor(run, run->settings.option[DP_OPTION_DAMPING_FACTOR]);
    }
    run->control = next;
    return DP_OK;
}

/* For a method that only samples the forces. */
static dp_status take_frozen_step(dpi_run *run, dpi_clock target, double allowed,
                                  double impulse[2]) {
    dpi_regime regime;
    DPI_TRY(dpi_freeze_switches(run, &regime));
    run->step.stepper.regime = &regime;
    const dp_status status = take_step(run, target, allowed, impulse);
    run->step.stepper.regime = NULL;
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
    memset(attempt->dense, 0, 2 * sizeof attempt->dense[0]);
    step->x_end = 1;
    step->dense_ready = true;
    dpi_regime regime = {0};
    if (run->model.terms & DPI_CONTACT_TERMS) {
        (void)dpi_freeze_switches(run, &regime);
    }
    step->stepper.switching = (dpi_switching){.held = regime.held[0] + 2 * regime.held[1]};
    step->end = step->stepper.start;
    run->control.grid = step->end_time = lane_clock_plus(step->start_time, attempt->h);
}

static dp_status check_progress(dpi_run *run, double target) {
    const dpi_stepper *stepper = &run->step.stepper;
    dpi_state start = stepper->start;
    dpi_convert_to_rates(&run->model, stepper->variables, start.y);
    const dpi_progress progress = {.t = run->step.start_time.hi,
                                   .target = target,
                                   .speed = dpi_speed(stepper, stepper->start.y),
                                   .may_stop = dpi_may_stop(run, &start),
                                   .fixed_step = run->integrator.control == DP_CONTROL_FIXED_STEP,
                                   .has_tangent = run->has_tangent};
    return dpi_check_progress(&run->watchdog, &run->model, &run->settings, &progress, run->message);
}

dp_status dpi_open_step(dpi_run *run, dpi_clock target) {
    dpi_step *step = &run->step;
    dpi_stepper *stepper = &step->stepper;
    DPI_ASSERT(!step->open && step->direction != 0);
    stepper->model = &run->model;
    if (run->watchdog.window_steps >= DPI_WATCHDOG_WINDOW) {
        DPI_TRY(check_progress(run, target.hi));
    }
    /* What a callback reads may change once this call returns, so its steps end at the target. */
    const bool ends_at_target = run->model.traits.reads_outside || run->has_tangent;
    const double allowed =
        ends_at_target ? fabs(dpi_time_between(step->start_time, target)) : INFINITY;
    stepper->time_limit = ends_at_target ? target.hi : step->direction * (double)INFINITY;

    step->resting = dpi_comes_to_rest(&run->model, &run->settings, step->direction,
                                      stepper->variables, &stepper->start);
    double impulse[2] = {0, 0};
    if (step->resting && !run->has_tangent) {
        take_rest(run, target.hi);
    } else {
        const bool frozen = (run->model.terms & (DPI_FORMULA_TERMS | DPI_CONTACT_TERMS)) &&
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

dp_status dpi_need_dense(dpi_run *run) {
    dpi_step *step = &run->step;
    DPI_ASSERT(step->open);
    if (step->dense_ready) {
        return DP_OK;
    }
    dp_attempt *attempt = &step->stepper.attempt;
    if (attempt->degree == 0 && run->integrator.interpolate != NULL) {
        DPI_TRY(dpi_call_method(run, run->integrator.interpolate));
    }
    if (attempt->degree == 0) {
        DPI_TRY(dpi_call_method(run, dpi_interpolate_hermite));
    }
    if (attempt->degree < 0 || attempt->degree > DP_MAX_DEGREE) {
        return DPI_FAIL(run->message, DP_ERROR_CALLBACK,
                        "the integrator gave degree = %d: it must be from 0 to %d",
                        (int)attempt->degree, DP_MAX_DEGREE);
    }
    if (attempt->degree % 2 != 0) {
        memset(attempt->dense[attempt->degree++], 0, sizeof attempt->dense[0]);
    }
    double change[4];
    dpi_dense_change((const double *)attempt->dense, attempt->degree, step->x_end, change);
    if (!isfinite(change[0] + change[1] + change[2] + change[3])) {
        return DPI_FAIL(run->message, DP_ERROR_DIVERGED,
                        "the method's dense output is not finite at t = %.15g", attempt->t);
    }
    step->dense_ready = true;
    return DP_OK;
}

/* In the method's variables. */
static dp_status interpolate(dpi_run *run, double x, dpi_state *state) {
    DPI_ASSERT(x >= 0 && x <= run->step.x_end);
    DPI_TRY(dpi_need_dense(run));
    const dpi_stepper *stepper = &run->step.stepper;
    double change[4];
    dpi_dense_change((const double *)stepper->attempt.dense, stepper->attempt.degree, x, change);
    dpi_move_state(&stepper->start, change, state);
    /* A built-in method's dense output stays between its ends; a user's may do anything. */
    return run->settings.method == DPI_CUSTOM
               ? dpi_check_range(&run->model, stepper->variables, state, run->step.start_time.hi,
                                 run->message)
               : DP_OK;
}

dp_status dpi_truncate_step(dpi_run *run, double x, dpi_clock end_time) {
    dpi_step *step = &run->step;
    DPI_TRY(interpolate(run, x, &step->end));
    step->x_end = x;
    step->stepper.attempt.h = x * step->unit;
    step->end_time = end_time;
    return DP_OK;
}

dp_status dpi_dense_state(dpi_run *run, double x, dpi_state *state) {
    DPI_TRY(interpolate(run, x, state));
    dpi_convert_to_rates(&run->model, run->step.stepper.variables, state->y);
    return DP_OK;
}

dp_status dpi_state_at(dpi_run *run, double x, dpi_state *state) {
    if (x != run->step.x_end) {
        return dpi_dense_state(run, x, state);
    }
    *state = run->step.end;
    dpi_convert_to_rates(&run->model, run->step.stepper.variables, state->y);
    return DP_OK;
}

dp_status dpi_stand_at(dpi_run *run, double x, dpi_clock now) {
    dpi_state state;
    DPI_TRY(dpi_state_at(run, x, &state));
    run->state = state;
    run->step.x_now = x;
    run->now = now;
    return DP_OK;
}

void dpi_stand_at_start(dpi_run *run) {
    run->state = run->step.stepper.start;
    dpi_convert_to_rates(&run->model, run->step.stepper.variables, run->state.y);
    run->now = run->step.start_time;
}

void dpi_rewind(dpi_run *run) {
    DPI_ASSERT(!run->step.open && run->step.stepper.variables == DPI_RATES);
    run->step.stepper.start = run->state;
    run->step.start_time = run->now;
}

dpi_clock dpi_time_at(const dpi_step *step, double x) {
    return x == step->x_end ? step->end_time : lane_clock_plus(step->start_time, x * step->unit);
}
