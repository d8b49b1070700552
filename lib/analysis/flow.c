#include "base/exact.h"

#include "analysis/flow.h"

#include "analysis/tangent.h"
#include "math/state_lanes.h"

#include <math.h>

enum { MOST_JOINED_STEPS = 1000 }; /* In a whip, or a pile-up of switches. */

/* Determinants of the mass matrix, as in model.h. Below the first, link 1 counts as light. Its
 * whips magnify errors by 1 / det, or det^(-3/2) under callbacks, which leaves three digits at the
 * others. */
#define LIGHT_LINK_DET 1e-3
#define SMALLEST_DET_FOR_SERIES 1e-12
#define SMALLEST_DET_FOR_CALLBACKS 1e-8

static dp_status check_flow_possible(dpi_run *run) {
    DPI_TRY(dpi_check_narrow(&run->model, "a transition matrix", &run->failure));
    DPI_TRY(dpi_check_differentiable(&run->model, &run->settings, true, &run->failure));
    const dpi_formula *formula = run->model.parameters.formula;
    if (!run->model.traits.has_series &&
        (run->model.traits.has_rows || (formula != NULL && formula->jumps))) {
        return DPI_FAIL(
            &run->failure, DP_ERROR_UNSUPPORTED,
            "the tangent equations cannot take a force callback together with dry friction, "
            "stops or a formula that jumps: give the force as a formula");
    }
    const double det = run->model.coefficients.aligned_det[0];
    const double smallest =
        run->model.traits.has_series ? SMALLEST_DET_FOR_SERIES : SMALLEST_DET_FOR_CALLBACKS;
    if (det < 0.99 * smallest) {
        return DPI_FAIL_ON(&run->failure, DP_ERROR_UNSUPPORTED, "m1",
                           "m1 = %.15g: link 1 has %.2g of the inertia, and the tangent equations "
                           "lose their digits below %g",
                           run->model.parameters.value[DP_M1], det, smallest);
    }
    return DP_OK;
}

/* The rigid body alone has a faster kernel, with the four columns across a vector. */
static int32_t attempt_with_tangent(dp_attempt *attempt, void *user) {
    static void (*const kernels[])(dpi_stepper *, dpi_matrix *) = {
        DPI_BY_WIDE_SET(dpi_tangent_step_scalar, dpi_tangent_step_vector128, dpi_tangent_step_avx2,
                        dpi_tangent_step_avx2)};
    dpi_stepper *stepper = dpi_stepper_of(attempt);
    dpi_columns *columns = user;
    if (dpi_has_loads(stepper->model)) {
        dpi_loaded_tangent_step(stepper, columns);
    } else {
        kernels[stepper->instruction_set](stepper, &columns->transition);
    }
    return DP_OK;
}

dp_status dpi_begin_flow(dpi_flow *flow, const dp_system *system, int direction) {
    *flow = (dpi_flow){.run = system->run, .monitor = system->monitor, .left = dpi_identity()};
    dpi_run *run = &flow->run;
    dpi_clear_failure(&run->failure);
    DPI_TRY(check_flow_possible(run));
    dpi_settings settings = run->settings;
    settings.method = DPI_AUTO;
    settings.formulation = DP_LAGRANGIAN;
    if (run->model.coefficients.aligned_det[0] < LIGHT_LINK_DET) {
        settings.option[DP_OPTION_TOLERANCE] = dpi_default_settings().option[DP_OPTION_TOLERANCE];
    }
    DPI_TRY(dpi_apply_settings(run, &settings));
    if (run->model.traits.has_series) {
        run->integrator.attempt = attempt_with_tangent;
    }
    const dpi_formula *formula = run->model.parameters.formula;
    dpi_plan_for_tape(formula != NULL ? &formula->varied : NULL, &run->step.stepper.taylor);
    run->has_tangent = true;
    run->events.count = 0;
    run->step.stepper.load_rate = 0;
    /* A clock that starts at zero has the most digits. */
    flow->origin = run->model.traits.depends_on_time ? run->now.hi : 0;
    dpi_set_time(run, flow->origin);
    DPI_TRY(dpi_begin_steps(run, direction));
    dpi_stand_at_start(run);
    return DP_OK;
}

static bool has_reached(const dpi_run *run, dpi_clock time, dpi_clock end) {
    return run->step.direction * dpi_time_between(time, end) <= 0;
}

/* Whether the next step may need the timing of the latest one's switch. The spectrum treats a step
 * on an elastic stop apart, so that one is never joined to the next. */
static bool piles_up(const dpi_run *run, const dpi_columns *columns) {
    const dpi_switching *switching = &run->step.stepper.switching;
    return (switching->stalls > 0 || columns->onset > 0) &&
           (switching->held == 0 || !run->model.traits.is_reversible);
}

/* Takes a Taylor step, which ends at `end` if it can, and those that pile up after it. Adds them to
 * `step`. */
static dp_status take_series_step(dpi_flow *flow, dpi_clock end, dpi_flow_step *step) {
    dpi_run *run = &flow->run;
    dpi_columns columns = {.transition = flow->left, .delay = {NAN, NAN, NAN, NAN}};
    int32_t parts = 0;
    do {
        run->settings.custom_user = &columns;
        const dp_status status = dpi_open_step(run, end);
        run->settings.custom_user = NULL;
        DPI_TRY(status);
        dpi_close_step(&run->step, 4);
        step->length += fabs(run->step.stepper.attempt.h);
    } while (++parts < MOST_JOINED_STEPS && piles_up(run, &columns) &&
             !has_reached(run, run->step.start_time, end));
    step->transition = step->parts == 0
                           ? columns.transition
                           : dpi_matrix_product(&columns.transition, &step->transition);
    step->parts += parts;
    return DP_OK;
}

/* Whether the links turn far faster than their energy suggests. A light link 1 does so for an
 * instant whenever the links pass through alignment. */
static bool is_whipping(const dpi_stepper *stepper) {
    const dpi_model *model = stepper->model;
    const dpi_coefficients *k = &model->coefficients;
    if (k->aligned_det[0] >= LIGHT_LINK_DET || model->traits.depends_on_time ||
        model->traits.switches) {
        return false;
    }
    const double *y = stepper->start.y;
    const double own = model->coefficients.inertia[0] * y[2] * y[2];
    const double potential = model->coefficients.inertia[0] * k->force_rate[0] * k->force_rate[0];
    return own > 100 * (dpi_energy(model, &stepper->start).kinetic + potential);
}

/* Moves the part of each displacement that is a mere lead in time from `transition` to `lead`. */
static void take_out_lead(const double motion[4], dpi_matrix *transition, double lead[4]) {
    const double square = motion[0] * motion[0] + motion[1] * motion[1];
    for (int n = 0; n < 4; n++) {
        const double time =
            (motion[0] * transition->at[0][n] + motion[1] * transition->at[1][n]) / square;
        for (int v = 0; v < 4; v++) {
            transition->at[v][n] -= time * motion[v];
        }
        lead[n] += time;
    }
}

/* Extends `step` to the end of a whip. A lead in time is a displacement along the motion, which a
 * whip magnifies by det^(-3/2) and shrinks again; its rounding would swamp the rest. But a lead
 * stays the same lead for ever, so it can sit the whip out. */
static dp_status follow_whip(dpi_flow *flow, dpi_clock end, dpi_flow_step *step) {
    const dpi_run *run = &flow->run;
    const dpi_stepper *stepper = &run->step.stepper;
    double lead[4] = {0, 0, 0, 0};
    double motion[4];
    for (int steps = 0;; steps++) {
        DPI_TRY(dpi_derivative(&run->model, NULL, DPI_RATES, 0, stepper->start.y,
                               stepper->start.turns, motion, NULL));
        if (steps == MOST_JOINED_STEPS || !is_whipping(stepper) ||
            has_reached(run, run->step.start_time, end)) {
            break;
        }
        take_out_lead(motion, &step->transition, lead);
        DPI_TRY(take_series_step(flow, end, step));
    }
    for (int v = 0; v < 4; v++) {
        for (int n = 0; n < 4; n++) {
            step->transition.at[v][n] += lead[n] * motion[v];
        }
    }
    return DP_OK;
}

/* A joint that a stop has caught has no displacement left. The next step must not start from one,
 * since a force may be steep there, or have no slope at all. An elastic stop catches nothing. */
static dpi_matrix angles_left_by(const dpi_matrix *transition) {
    bool pivot_is_caught = true;
    bool elbow_is_caught = true;
    for (int n = 0; n < 4; n++) {
        pivot_is_caught &= transition->at[0][n] == 0;
        elbow_is_caught &= transition->at[1][n] == transition->at[0][n];
    }
    dpi_matrix left = dpi_identity();
    dpi_hold_joints(pivot_is_caught, elbow_is_caught, 0, &left);
    return left;
}

static dp_status step_by_series(dpi_flow *flow, dpi_clock end, dpi_ending ending,
                                dpi_flow_step *step) {
    dpi_run *run = &flow->run;
    dp_status status = take_series_step(flow, end, step);
    if (status == DP_OK && is_whipping(&run->step.stepper)) {
        status = follow_whip(flow, end, step);
    }
    if (status == DP_OK &&
        (ending == DPI_CUT_LAST_STEP || !has_reached(run, run->step.start_time, end))) {
        dpi_stand_at_start(run);
        if (!run->model.traits.is_reversible) {
            flow->left = angles_left_by(&step->transition);
        }
    } else {
        dpi_rewind(run);
        step->length = 0;
    }
    return status;
}

dp_status dpi_step_flow(dpi_flow *flow, double duration, dpi_ending ending, dpi_flow_step *step) {
    const dpi_clock end = lane_clock_plus((dpi_clock){flow->origin, 0}, duration);
    step->length = 0;
    step->parts = 0;
    if (has_reached(&flow->run, flow->run.now, end)) {
        return DP_OK;
    }
    /* A step with four variations costs about four plain ones. */
    if (++flow->steps % (DPI_MONITOR_INTERVAL / 4) == 0) {
        DPI_TRY(
            dpi_ask_monitor(&flow->monitor, dpi_flow_elapsed(flow) / duration, &flow->run.failure));
    }
    return flow->run.model.traits.has_series ? step_by_series(flow, end, ending, step)
                                             : dpi_step_sampled(flow, end, ending, step);
}
