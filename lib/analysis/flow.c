#include "base/exact.h"

#include "analysis/flow.h"

#include "analysis/tangent.h"
#include "math/state_lanes.h"
#include "system/track.h"

#include <math.h>

enum { MOST_STEPS_IN_A_WHIP = 1000 };

/* Determinants of the mass matrix, as in model.h. Below the first, link 1 counts as light. Its
 * whips magnify errors by 1 / det, or det^(-3/2) under callbacks, which leaves three digits at the
 * others. */
#define LIGHT_LINK_DET 1e-3
#define SMALLEST_DET_FOR_SERIES 1e-12
#define SMALLEST_DET_FOR_CALLBACKS 1e-8

static dp_status check_flow_possible(dp_system *system) {
    const double factor = system->settings.option[DP_OPTION_DAMPING_FACTOR];
    if (factor != 1) {
        return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED,
                          "damping_factor = %.15g belongs to a fixed step, which the tangent "
                          "equations do not take: use drag1 and drag2",
                          factor);
    }
    const dpi_dynamics *dynamics = &system->stepper.dynamics;
    const double det = dynamics->model.coefficients.aligned_det[0];
    const double smallest =
        dynamics->forces.count > 0 ? SMALLEST_DET_FOR_CALLBACKS : SMALLEST_DET_FOR_SERIES;
    if (det < 0.99 * smallest) {
        return DPI_REFUSE(system, DP_ERROR_UNSUPPORTED,
                          "m1 = %.15g: link 1 has %.2g of the inertia, and the tangent equations "
                          "lose their digits below %g",
                          dynamics->model.parameters.value[DP_M1], det, smallest);
    }
    return DP_OK;
}

dp_status dpi_begin_flow(dpi_flow *flow, const dp_system *system, int direction) {
    *flow = (dpi_flow){.system = *system};
    dp_system *copy = &flow->system;
    copy->stepper.message[0] = '\0';
    DPI_TRY(check_flow_possible(copy));
    const int32_t callbacks = copy->stepper.dynamics.forces.count;
    dpi_settings settings = system->settings;
    settings.method = DPI_AUTO;
    settings.formulation = DP_LAGRANGIAN;
    if (copy->stepper.dynamics.model.coefficients.aligned_det[0] < LIGHT_LINK_DET) {
        settings.option[DP_OPTION_TOLERANCE] = dpi_default_settings().option[DP_OPTION_TOLERANCE];
    }
    DPI_TRY(dpi_apply_settings(copy, &settings, callbacks));
    copy->events.count = 0;
    copy->stepper.callback_rate = 0;

    /* Only callbacks can tell the time, and a clock that starts at zero has the most digits. */
    flow->origin = callbacks > 0 ? system->now.hi : 0;
    copy->now = (dpi_clock){flow->origin, 0};
    flow->pace = copy->track.pace = (dpi_pace){.window_start = flow->origin};
    DPI_TRY(dpi_begin_track(copy, direction));
    copy->state = copy->stepper.start;
    return DP_OK;
}

static void expand_with_best_kernel(const dpi_stepper *stepper, double span,
                                    dpi_tangent_step *step) {
#ifdef DPI_HAVE_AVX
    if (stepper->instruction_set >= DPI_AVX2) {
        dpi_tangent_step_avx2(stepper, span, step);
        return;
    }
#endif
#ifdef DPI_VECTOR128_NAME
    if (stepper->instruction_set == DPI_VECTOR128) {
        dpi_tangent_step_vector128(stepper, span, step);
        return;
    }
#endif
    dpi_tangent_step_scalar(stepper, span, step);
}

/* Moves the system by one Taylor step, which ends at `end` if it can. */
static dp_status take_series_step(dp_system *system, double end, dpi_tangent_step *tangent) {
    dpi_stepper *stepper = &system->stepper;
    const dpi_model *model = &stepper->dynamics.model;
    const double span = lane_time_until(system->now, end);
    expand_with_best_kernel(stepper, span, tangent);

    /* A damped motion that has died out stays put, clear of the subnormal numbers. */
    dpi_state next = stepper->start;
    if (lane_largest(&next.y[2]) <= model->coefficients.quiet_rate[0] &&
        dpi_is_at_rest(model, next.y, model->dissipative && span > 0)) {
        next.y[2] = next.y[3] = 0;
    } else {
        lane_move_state(&stepper->start, tangent->change, &next);
    }
    if (!lane_in_range(next.y) || !(tangent->length > 0)) {
        return DPI_REFUSE(system, DP_ERROR_DIVERGED,
                          "the step from t = %.15g gave a rate that is not finite, or is beyond "
                          "the limit of %g",
                          system->now.hi, DPI_MAX_RATE);
    }
    stepper->start = next;
    system->now = tangent->length == fabs(span)
                      ? (dpi_clock){end, 0}
                      : lane_clock_plus(system->now, system->track.direction * tangent->length);
    return DP_OK;
}

static bool has_reached(const dp_system *system, double end) {
    return system->track.direction * lane_time_until(system->now, end) <= 0;
}

/* Whether the links turn far faster than their energy suggests. A light link 1 does so for an
 * instant whenever the links pass through alignment. */
static bool is_whipping(const dpi_stepper *stepper) {
    const dpi_model *model = &stepper->dynamics.model;
    const dpi_coefficients *k = &model->coefficients;
    if (k->aligned_det[0] >= LIGHT_LINK_DET) {
        return false;
    }
    const double *y = stepper->start.y;
    const double own = model->inertia[0] * y[2] * y[2];
    const double swing = model->inertia[0] * k->force_rate[0] * k->force_rate[0];
    return own > 100 * (dpi_energy(model, y).kinetic + swing);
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
static dp_status follow_whip(dp_system *system, double end, dpi_flow_step *step) {
    const dpi_stepper *stepper = &system->stepper;
    double lead[4] = {0, 0, 0, 0};
    double motion[4];
    for (int steps = 0;; steps++) {
        DPI_TRY(dpi_derivative(&stepper->dynamics, DPI_RATES, 0, stepper->start.y,
                               stepper->start.turns, motion, NULL));
        if (steps == MOST_STEPS_IN_A_WHIP || !is_whipping(stepper) || has_reached(system, end)) {
            break;
        }
        take_out_lead(motion, &step->transition, lead);
        dpi_tangent_step tangent;
        DPI_TRY(take_series_step(system, end, &tangent));
        step->length += tangent.length;
        step->transition = dpi_matrix_product(&tangent.transition, &step->transition);
        step->parts++;
    }
    for (int v = 0; v < 4; v++) {
        for (int n = 0; n < 4; n++) {
            step->transition.at[v][n] += lead[n] * motion[v];
        }
    }
    return DP_OK;
}

static dp_status step_by_series(dp_system *system, double end, dpi_ending ending,
                                dpi_flow_step *step) {
    const dpi_clock before = system->now;
    dpi_tangent_step tangent;
    dp_status status = take_series_step(system, end, &tangent);
    *step = (dpi_flow_step){tangent.length, 1, tangent.transition};
    if (status == DP_OK && is_whipping(&system->stepper)) {
        status = follow_whip(system, end, step);
    }
    if (status == DP_OK && (ending == DPI_CUT_LAST_STEP || !has_reached(system, end))) {
        system->state = system->stepper.start;
    } else {
        system->stepper.start = system->state;
        system->now = before;
        step->length = 0;
    }
    return status;
}

static dp_status keep_flow_pace(dpi_flow *flow, double end) {
    dp_system *system = &flow->system;
    /* Damping excuses a long run because rest is free. The tangent never rests. */
    dpi_model restless = system->stepper.dynamics.model;
    restless.coefficients.damping[0] = restless.coefficients.damping[1] = 0;
    /* A step costs about four plain ones, and a crawl should be refused as soon. */
    flow->pace.crawled += flow->pace.crawled > 0 ? 3 * DPI_PACE_WINDOW : 0;
    return dpi_check_pace(&flow->pace, &restless, system->settings.option[DP_OPTION_CRAWL_LIMIT],
                          system->now.hi, end - system->now.hi, lane_largest(&system->state.y[2]),
                          system->stepper.message);
}

dp_status dpi_step_flow(dpi_flow *flow, double duration, dpi_ending ending, dpi_flow_step *step) {
    dp_system *system = &flow->system;
    const double end = flow->origin + duration;
    step->length = 0;
    if (has_reached(system, end)) {
        return DP_OK;
    }
    if (flow->pace.window_steps >= DPI_PACE_WINDOW) {
        DPI_TRY(keep_flow_pace(flow, end));
    }
    DPI_TRY(system->stepper.dynamics.forces.count > 0 ? dpi_step_sampled(flow, end, ending, step)
                                                      : step_by_series(system, end, ending, step));
    flow->pace.window_steps += step->length > 0 ? step->parts : 0;
    return DP_OK;
}
