#include "base/exact.h"

#include "analysis/flow.h"

#include "analysis/tangent.h"
#include "math/state_lanes.h"
#include "system/track.h"

#include <math.h>

dp_status dpi_begin_flow(dpi_flow *flow, const dp_system *system, int direction) {
    *flow = (dpi_flow){.system = *system};
    dp_system *copy = &flow->system;
    copy->stepper.message[0] = '\0';
    const double factor = system->settings.option[DP_OPTION_DAMPING_FACTOR];
    if (factor != 1) {
        return DPI_REFUSE(copy, DP_ERROR_UNSUPPORTED,
                          "damping_factor = %.15g belongs to a fixed step, which the tangent "
                          "equations do not take: use drag1 and drag2",
                          factor);
    }
    const int32_t callbacks = copy->stepper.dynamics.forces.count;
    dpi_settings settings = system->settings;
    settings.method = DPI_AUTO;
    settings.formulation = DP_LAGRANGIAN;
    DPI_TRY(dpi_apply_settings(copy, &settings, callbacks));
    copy->events.count = 0;
    copy->stepper.callback_rate = 0;

    /* Only callbacks can tell the time, and a clock that starts at zero has the most digits. */
    flow->origin = callbacks > 0 ? system->now.hi : 0;
    copy->now = (dpi_clock){flow->origin, 0};
    flow->pace = copy->track.pace = (dpi_pace){.window_start = flow->origin};
    return dpi_begin_track(copy, direction);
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

static dp_status step_by_series(dpi_flow *flow, double end, dpi_ending ending,
                                dpi_flow_step *step) {
    dp_system *system = &flow->system;
    dpi_stepper *stepper = &system->stepper;
    const dpi_model *model = &stepper->dynamics.model;
    const double span = lane_time_until(system->now, end);
    dpi_tangent_step tangent;
    expand_with_best_kernel(stepper, span, &tangent);
    const bool arrives = tangent.length == fabs(span);
    if (arrives && ending == DPI_WHOLE_STEPS_ONLY) {
        return DP_OK;
    }

    /* A damped motion that has died out stays put, clear of the subnormal numbers. */
    dpi_state next = stepper->start;
    if (lane_largest(&next.y[2]) <= model->coefficients.quiet_rate[0] &&
        dpi_is_at_rest(model, next.y, model->dissipative && span > 0)) {
        next.y[2] = next.y[3] = 0;
    } else {
        lane_move_state(&stepper->start, tangent.change, &next);
    }
    if (!lane_in_range(next.y) || !(tangent.length > 0)) {
        return DPI_REFUSE(system, DP_ERROR_DIVERGED,
                          "the step from t = %.15g gave a rate that is not finite, or is beyond "
                          "the limit of %g",
                          system->now.hi, DPI_MAX_RATE);
    }
    system->state = stepper->start = next;
    system->now = arrives ? (dpi_clock){end, 0}
                          : lane_clock_plus(system->now, system->track.direction * tangent.length);
    *step = (dpi_flow_step){tangent.length, tangent.transition};
    return DP_OK;
}

static dp_status keep_flow_pace(dpi_flow *flow, double end) {
    dp_system *system = &flow->system;
    /* Damping excuses a long run because rest is free. The tangent never rests. */
    dpi_model restless = system->stepper.dynamics.model;
    restless.coefficients.damping[0] = restless.coefficients.damping[1] = 0;
    return dpi_check_pace(&flow->pace, &restless, system->settings.option[DP_OPTION_CRAWL_LIMIT],
                          system->now.hi, end - system->now.hi, lane_largest(&system->state.y[2]),
                          system->stepper.message);
}

dp_status dpi_step_flow(dpi_flow *flow, double duration, dpi_ending ending, dpi_flow_step *step) {
    const dp_system *system = &flow->system;
    const double end = flow->origin + duration;
    step->length = 0;
    if (system->track.direction * lane_time_until(system->now, end) <= 0) {
        return DP_OK;
    }
    if (flow->pace.window_steps >= DPI_PACE_WINDOW) {
        DPI_TRY(keep_flow_pace(flow, end));
    }
    DPI_TRY(system->stepper.dynamics.forces.count > 0 ? dpi_step_sampled(flow, end, ending, step)
                                                      : step_by_series(flow, end, ending, step));
    flow->pace.window_steps += step->length > 0;
    return DP_OK;
}
