/* The Taylor step that carries variations along. A kernel file for each width includes this once.
 */
#ifndef LANE_VARIED_H
#define LANE_VARIED_H

#include "taylor/plain_lanes.h"
#include "taylor/radius_lanes.h"
#include "taylor/sides_lanes.h"

/* A step shorter than this, in the motion's own time, lies in a layer. The rounding of the state
 * would put an error of 1e-8 into a formula's slopes there, and as a jump it is right to as much.
 */
#define LANE_BRIEF_STEP 0x1p-28

/* A layer that pushes a freed joint on makes its rate run away from far below the rounding, so the
 * variation has no digits of its own there. All steps that end this soon after a breakaway or a
 * lift-off, in the motion's own time, share its delay. A slower runaway is resolved to about as
 * much. */
#define LANE_ONSET 0x1p-20

/* A low order sees a smaller radius of convergence. So much more stride, as a power of 2, keeps it
 * from shortening the motion's steps, and costs one digit where it would have. */
#define LANE_GROWTH_SLACK 0.3

/* The size of a displacement that counts as modest for extra state v. */
DPI_INLINE lane lane_extra_scale(const lane_model *model, const lane_orders *extra, int v,
                                 lane pace) {
    if (v >= 2 * lane_first_driven(model)) {
        return lane_select(LANE_MASK(extra[v].at[0] == 0), lane_all(1), lane_abs(extra[v].at[0]));
    }
    return model->p[DP_L1] * (v == 0 ? lane_all(1) : pace);
}

/* The same as lane_variation_length, for the extra states of the variation just expanded. */
DPI_OUTLINE lane lane_varied_extra_length(const lane_motion *motion, const dpi_taylor_plan *plan,
                                          const lane_step *step, lane speed) {
    const lane_model *model = motion->model;
    const lane shared = model->cart != NULL ? lane_cart_reach(model->cart) * speed : lane_all(0);
    const lane per_unit = lane_reciprocal_power(step->unit);
    const lane x =
        lane_min(lane_extra_length(model, plan, motion->extra, shared), step->length * per_unit);
    lane size = lane_all(0);
    for (int v = 0; v < model->extra; v++) {
        motion->expansion->varied_size[v] =
            lane_size_over(&motion->extra[v], plan->order, x) + (v == 1 ? shared : lane_all(0));
        size += motion->expansion->varied_size[v];
    }
    return lane_where(lane_is_finite(size), x / per_unit);
}

/* At an equilibrium the motion's series end at once, while a variation's do not. Without a formula
 * or a cart the constants bound its rates. With one, a variation in no particular direction shows
 * them, and leaves its series in the pool for the rule of trust. `speed` receives that variation's
 * size. */
DPI_INLINE lane lane_variation_length(const lane_motion *motion, const lane_request *request,
                                      const lane_tangent *tangent, const lane_step *step,
                                      lane_varied_term *series, lane *speed) {
    const dpi_taylor_plan *plan = request->plan;
    const lane per_unit = lane_reciprocal_power(step->unit);
    *speed = lane_all(0);
    const lane_model *model = motion->model;
    if (!tangent->sets_length && model->tape == NULL && model->cart == NULL) {
        const lane rate =
            LANE_LINEAR_RATE * lane_sqrt(motion->expansion->series.inverse_det) * per_unit;
        return lane_select(step->covered, lane_all(INFINITY),
                           (plan->varied_order + 1.0) *
                               lane_rough_exp2(lane_all(plan->log2_stride)) / rate);
    }
    const lane pace = 1.0 / step->own_time;
    lane_variation probe;
    probe.slot = tangent->by_parameters ? LANE_EVERY_SLOT : LANE_NO_SLOT;
    memcpy(probe.y, (const lane[4]){lane_all(1), lane_all(-0.6), 0.5 * pace, 0.8 * pace},
           4 * sizeof *probe.y);
    for (int v = 0; v < model->extra; v++) {
        probe.y[4 + v] = 3.7 / (v + 5) * lane_extra_scale(model, request->extra, v, pace);
    }
    lane_expand_variation(motion, tangent->sets_length ? tangent->variation : &probe, series);
    *speed = lane_largest(series[0]) * (motion->model->tape != NULL ? pace : per_unit) +
             lane_largest(&series[0][2]);
    dpi_taylor_plan own = *plan;
    own.order = plan->varied_order;
    own.log2_stride += own.order < plan->order ? LANE_GROWTH_SLACK : 0;
    const lane last =
        lane_largest(&series[own.order][2]) + lane_abs(series[own.order][2] + series[own.order][3]);
    const lane length =
        lane_step_in_units(&own, (const lane[2]){*speed, *speed}, series[1]) / per_unit;
    return lane_where(lane_is_finite(last),
                      model->extra > 0
                          ? lane_min(lane_varied_extra_length(motion, plan, step, *speed), length)
                          : length);
}

/* Fails the elements whose motion lies on an edge of the formula, across which `variation` has no
 * derivative. */
DPI_RARE void lane_check_edge(const lane_model *model, const lane_variation *variation, lane edge,
                              const lane_expansion *expansion, lane_step *step) {
    lane *pool = expansion->pool;
    const dpi_tape *tape = model->tape;
    lane size = lane_largest(variation->y) + lane_largest(&variation->y[2]) * step->own_time;
    for (int v = 0; v < model->extra; v++) {
        size += lane_abs(variation->y[4 + v]) /
                lane_extra_scale(model, expansion->extra, v, 1.0 / step->own_time);
    }
    const lane own =
        variation->slot >= 0 ? 1.0 / (lane_abs(model->p[variation->slot]) + 1.0) : lane_all(0);
    const lane scale = size * lane_largest(model->k->inertia) / (step->own_time * step->own_time);
    lane_vary_values(model, variation, lane_all(0), variation->y, pool);
    const lane share = LANE_TINY_SHIFT / (size + own + DPI_SMALLEST_VALUE);
    const lane_bits fails = LANE_MASK(edge != 0) & LANE_MASK(step->fault == 0) &
                            ~lane_has_derivative(tape, share, scale, pool, &pool[tape->spare]);
    step->fault = lane_select(fails, -edge, step->fault);
}

DPI_INLINE void lane_sum_variation(const lane_motion *motion, const lane_step *step,
                                   lane_bits wanted, lane_varied_term *series,
                                   lane_variation *variation) {
    const lane x = step->length * lane_reciprocal_power(step->unit);
    lane y[4] = {lane_all(0), lane_all(0), lane_all(0), lane_all(0)};
    for (int n = motion->order; n >= 0; n--) {
        const lane_bits counts = LANE_MASK(step->orders >= (double)n);
        LANE_UNROLL
        for (int v = 0; v < 4; v++) {
            y[v] = y[v] * x + lane_where(counts, series[n][v]);
        }
    }
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        variation->y[v] = lane_select(wanted, lane_flush(y[v]), variation->y[v]);
    }
    for (int v = 0; v < motion->model->extra; v++) {
        lane sum = lane_all(0);
        for (int n = step->order; n >= 0; n--) {
            sum =
                sum * x + lane_where(LANE_MASK(step->orders >= (double)n), motion->extra[v].at[n]);
        }
        variation->y[4 + v] = lane_select(wanted, lane_flush(sum), variation->y[4 + v]);
    }
}

/* Keeps variation n as it starts a step, and forgets its delay where that step `lasts`. */
DPI_OUTLINE void lane_note_start(const lane_tangent *tangent, int n, int width, lane_bits lasts) {
    lane_variation *variation = &tangent->variation[n];
    memcpy(&tangent->starts[(ptrdiff_t)n * width], variation->y, (size_t)width * sizeof(lane));
    variation->delay = lane_select(lasts, lane_all(NAN), variation->delay);
}

/* Lands on the switch that ends the step, and takes the variations across it. To save stack, each
 * part has a frame of its own, and the series after the switch go into `room`. */
DPI_RARE void lane_take_across(lane_motion *motion, const lane_request *request,
                               lane_tangent *tangent, lane_step *step, lane_bits crossing,
                               const lane slopes[4], lane_state *end, lane *room) {
    const lane_model *model = motion->model;
    lane_sides sides;
    sides.crossing = crossing;
    sides.in_onset = LANE_MASK(tangent->onset > 0);
    memcpy(sides.before, slopes, 4 * sizeof *slopes);
    LANE_SHARED(dpi_land)(model, request, step, motion->dense, step->switched, end, &sides.impact);
    lane_find_side_before(motion, request, tangent, step, end, &sides);
    const lane_bits may_break = (step->held[0] | step->held[1] | step->held[LANE_CART]) &
                                step->switched & crossing &
                                LANE_MASK(sides.cause == (double)LANE_BY_FORCE);
    if (lane_may_jump(model) && lane_any(may_break)) {
        lane_begin_without_jumps(motion, request, tangent, step, end, &sides, room);
        sides.breaks_away = lane_time_breakaway(motion, tangent, step, &sides, may_break);
    }
    lane_cross_end(motion, request, tangent, step, end, room, &sides);
    if (lane_may_jump(model)) {
        tangent->onset = lane_select(sides.breaks_away | lane_lifts_off(motion, &sides.impact),
                                     LANE_ONSET * step->own_time, tangent->onset);
    }
}

void LANE_SHARED(dpi_varied_step)(const lane_model *model, const lane_request *given,
                                  lane_tangent *tangent, const lane_state *state, lane *dense,
                                  lane_step *step, lane_state *end) {
    lane *pool = tangent->pool;
    const dpi_tape *tape = model->tape;
    lane_expansion expansion;
    lane_motion motion;
    lane_request request = *given;
    expansion.pool = pool;
    motion.expansion = &expansion;
    motion.extra = tangent->extra;
    lane_begin_motion(model, &request, state, dense, step, &motion);

    lane_varied_term series[DP_MAX_DEGREE + 1];
    lane speed;
    step->length = lane_min(lane_variation_length(&motion, &request, tangent, step, series, &speed),
                            step->length);
    lane slopes[4]; /* A leap may lift them, but its timing needs the true ones. */
    memcpy(slopes, dense, sizeof slopes);
    LANE_SHARED(dpi_end_step)(model, &request, &expansion, dense, speed, step);
    lane edge = lane_all(0);
    if (tape != NULL) {
        tangent->onset = lane_max(tangent->onset - step->length, lane_all(0));
        /* A step that is only cut short by the caller shows no layer, unless it is next to nothing.
         */
        const lane brief = lane_max(
            lane_where(LANE_MASK(step->length < request.span), LANE_BRIEF_STEP * step->own_time),
            64.0 * step->finest);
        motion.abrupt = lane_may_jump(model) ? step->leaps | LANE_MASK(tangent->onset > 0) |
                                                   LANE_MASK(step->length <= brief)
                                             : (lane_bits){0};
        edge = lane_where(request.wanted & ~motion.abrupt,
                          lane_find_edge(tape, step->order - 1, step->orders - 1.0, pool));
    }
    for (int n = 0; n < tangent->count; n++) {
        if (lane_may_jump(model)) {
            lane_note_start(tangent, n, 4 + model->extra, request.wanted & ~motion.abrupt);
        }
        if (n > 0 || !tangent->sets_length || lane_any(motion.abrupt)) {
            lane_expand_variation(&motion, &tangent->variation[n], series);
        }
        lane_sum_variation(&motion, step, request.wanted, series, &tangent->variation[n]);
        if (lane_any(LANE_MASK(edge != 0))) {
            lane_check_edge(model, &tangent->variation[n], edge, &expansion, step);
        }
    }

    const lane x = step->length * lane_reciprocal_power(step->unit);
    lane_follow_series(dense, request.extra, model->extra, step->order, x, state, end);
    const lane_bits crossing = request.wanted & (step->switched | step->near_edge | motion.abrupt);
    if (lane_any(crossing)) {
        lane_take_across(&motion, &request, tangent, step, crossing, slopes, end, (lane *)series);
    }
}

#endif
