/* The owner of the open step: it begins, reads, truncates and rewinds it. */
#include "base/exact.h"

#include "base/check.h"
#include "driver/run.h"
#include "math/elementary.h"
#include "math/state_lanes.h"

#include <math.h>

dp_status dpi_begin_steps(dpi_run *run, int direction) {
    dpi_step *step = &run->step;
    dpi_stepper *stepper = &step->stepper;
    DPI_TRY(dpi_check_variables(&run->model, stepper->variables, &run->failure));
    DPI_TRY(dpi_check_start(&run->model, direction, run->model.awaits_state ? &run->state : NULL,
                            &run->failure));
    if (run->model.width > 4 && run->settings.method == DPI_CUSTOM && !run->integrator.takes_rows) {
        return dpi_check_narrow(&run->model, "an integrator without takes_rows", &run->failure);
    }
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

void dpi_open_straight_step(dpi_run *run, const dpi_state *end, dpi_clock end_time) {
    dpi_step *step = &run->step;
    const dpi_state *start = &step->stepper.start;
    dp_attempt *attempt = &step->stepper.attempt;
    step->end = *end;
    dpi_convert_from_rates(&run->model, step->stepper.variables, step->end.y);
    for (int v = 0; v < 4; v++) {
        const double turns = v < 2 ? end->turns[v] - start->turns[v] : 0;
        attempt->dense[0][v] = (step->end.y[v] - start->y[v]) + 2 * DPI_PI * turns;
        attempt->dense[1][v] = 0;
    }
    attempt->degree = 2;
    attempt->t = step->start_time.hi;
    attempt->h = step->unit = dpi_time_between(step->start_time, end_time);
    step->end_time = end_time;
    step->x_end = 1;
    step->open = step->dense_ready = true;
}

/* Copies the links' part of what a method wrote in rows to where the driver reads it. */
DPI_RARE void take_links_from_rows(dp_attempt *attempt) {
    memcpy(attempt->change, attempt->row_change, sizeof attempt->change);
    memcpy(attempt->error, attempt->row_error, sizeof attempt->error);
    for (int n = 0; n < attempt->degree && n < DP_MAX_DEGREE; n++) {
        memcpy(attempt->dense[n], &attempt->row_dense[(size_t)n * attempt->width],
               sizeof attempt->dense[n]);
    }
}

dp_status dpi_call_method(dpi_run *run, dp_attempt_fn function) {
    dpi_stepper *stepper = &run->step.stepper;
    stepper->model = &run->model;
    stepper->failure = &run->failure;
    stepper->status = DP_OK;
    dpi_lend_rows(stepper, run->model.width);
    const int32_t code = function(&stepper->attempt, run->settings.custom_user);
    if (run->model.width > 4 && run->integrator.takes_rows) {
        take_links_from_rows(&stepper->attempt);
    }
    if (stepper->status == DP_OK && code != 0) {
        return DPI_FAIL_AT(&run->failure, DP_ERROR_CALLBACK, run->step.start_time.hi,
                           "the integrator returned %d at t = %.15g", (int)code,
                           run->step.start_time.hi);
    }
    return stepper->status;
}

void dpi_clear_order(dpi_run *run, int n) {
    const int width = run->model.width;
    memset(run->step.stepper.attempt.dense[n], 0, 4 * sizeof(double));
    for (int v = 4; v < width; v++) {
        run->step.stepper.wide->dense[n * width + v] = 0;
    }
}

/* The change of the row from the start to x, in the method's variables. */
DPI_INLINE void find_change(const dpi_run *run, double x, double *change) {
    const dpi_stepper *stepper = &run->step.stepper;
    dpi_dense_change((const double *)stepper->attempt.dense, stepper->attempt.degree, x, change);
    if (run->model.width > 4) {
        dpi_extra_change(stepper->wide->dense, run->model.width, stepper->attempt.degree, x,
                         change);
    }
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
        return DPI_FAIL(&run->failure, DP_ERROR_CALLBACK,
                        "the integrator gave degree = %d: it must be from 0 to %d",
                        (int)attempt->degree, DP_MAX_DEGREE);
    }
    if (attempt->degree % 2 != 0) {
        dpi_clear_order(run, attempt->degree++);
    }
    double change[DP_MAX_WIDTH];
    find_change(run, step->x_end, change);
    double sum = 0;
    for (int v = 0; v < run->model.width; v++) {
        sum += change[v];
    }
    if (!isfinite(sum)) {
        return DPI_FAIL_AT(&run->failure, DP_ERROR_DIVERGED, attempt->t,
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
    double change[DP_MAX_WIDTH];
    find_change(run, x, change);
    dpi_move_row(&stepper->start, run->model.width, change, change, state);
    /* A built-in method's dense output stays between its ends; a user's may do anything. */
    return run->settings.method == DPI_CUSTOM
               ? dpi_check_range(&run->model, stepper->variables, state, run->step.start_time.hi,
                                 &run->failure)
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
    dpi_copy_state(&run->step.end, run->model.width, state);
    dpi_convert_to_rates(&run->model, run->step.stepper.variables, state->y);
    return DP_OK;
}

dp_status dpi_stand_at(dpi_run *run, double x, dpi_clock now) {
    dpi_state state;
    DPI_TRY(dpi_state_at(run, x, &state));
    dpi_copy_state(&state, run->model.width, &run->state);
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
