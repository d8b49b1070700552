/* Finds the two sides of the switch that ends a step, and takes the variations across it. */
#ifndef LANE_SIDES_H
#define LANE_SIDES_H

#include "taylor/saltation_lanes.h"

/* e times the fastest linear mode, in units, where the determinant is 1. */
#define LANE_LINEAR_RATE 8.0

/* A joint whose acceleration would double in this share of a unit has only just come free. */
#define LANE_JUST_FREED 0x1p-10

/* Two switches may meet by design. So many stalls in a row are chatter. */
#define LANE_CHATTER_STALLS 2.0

/* The lowest order is enough for a switch on its edge to take a side. */
enum { LANE_ONWARD_ORDER = 8 };

/* A series at x, and its slope by x. */
DPI_OUTLINE lane lane_sum_series(const lane *series, size_t stride, int last, lane x, lane *slope) {
    lane sum = lane_all(0);
    *slope = lane_all(0);
    for (int n = last; n >= 0; n--) {
        *slope = *slope * x + sum;
        sum = sum * x + series[(size_t)n * stride];
    }
    return sum;
}

/* Order n of joint j's rate. `links` is that order of the links' series. */
DPI_INLINE lane lane_rate_term(const lane *links, const lane_orders *extra, int j, int n) {
    return j == LANE_CART ? extra[1].at[n] : lane_joint_part(links, j, true);
}

/* Expands the motion, and keeps what its variations need. */
DPI_INLINE void lane_begin_motion(const lane_model *model, lane_request *request,
                                  const lane_state *state, lane *dense, lane_step *step,
                                  lane_motion *motion) {
    request->history = motion->factors.at;
    request->least_rate = LANE_LINEAR_RATE;
    LANE_SHARED(dpi_expand_step)(model, request, state, motion->expansion, dense, step);
    motion->model = model;
    motion->dense = dense;
    motion->order =
        step->order < request->plan->varied_order ? step->order : request->plan->varied_order;
    motion->abrupt = (lane_bits){0};
    motion->factors.k = model->k;
    motion->factors.terms = model->terms;
    lane_complete_factors(&motion->expansion->series, true, motion->order, &motion->factors);
}

/* Moves the formula's values, which are those of the step's start, to just before its end: the same
 * switches at the end's time and state. A brief step keeps them. They go to the spare values. */
DPI_INLINE void lane_find_values_before(const lane_motion *motion, lane_bits wanted, lane t,
                                        const lane_state *end) {
    const dpi_tape *tape = motion->model->tape;
    lane *pool = motion->expansion->pool;
    lane *before = &pool[tape->spare];
    lane input[DPI_INPUT_COUNT];
    input[DPI_TIME] = t;
    lane_unwrap_state(end, &input[DPI_THETA1]);
    LANE_FOR_LINKS (i) {
        lane_sincos(end->y[i], lane_all(0), &input[DPI_SIN1 + i], &input[DPI_COS1 + i]);
    }
    memcpy(&input[DPI_EXTRA_INPUT], &end->y[4], (size_t)tape->extra * sizeof *input);
    lane_complete_inputs(input);
    memcpy(before, pool, (size_t)tape->motion_end * sizeof *pool);
    (void)lane_evaluate(tape, motion->model->p, input, LANE_SWITCHES_FIXED, wanted, before,
                        &pool[tape->node_count]);
    (void)lane_compute(tape, tape->written_end, tape->motion_end, LANE_SWITCHES_FREE, before);
    for (int n = 0; n < tape->motion_end; n++) {
        before[n] = lane_select(motion->abrupt, pool[n], before[n]);
    }
}

/* Swaps the values before into the pool, where the variation's nodes can read them, and finds each
 * node's rate of change there. */
DPI_RARE void lane_prepare_instant(const lane_model *model, lane *pool, lane_sides *sides) {
    const dpi_tape *tape = model->tape;
    lane *after = &pool[tape->spare];
    lane *rate = &pool[tape->node_count];
    for (int n = 0; n < tape->motion_end; n++) {
        const lane value = pool[n];
        pool[n] = after[n];
        after[n] = value;
    }
    lane_variation by_time;
    by_time.slot = LANE_NO_SLOT;
    lane_vary_values(model, &by_time, lane_all(1), sides->before, pool);
    for (int n = 0; n < tape->written_end; n++) {
        rate[n] = pool[tape->node[n].variation];
    }
    sides->instant =
        (lane_instant){tape, pool, after, rate, &rate[tape->written_end], lane_all(NAN)};
}

DPI_INLINE lane lane_time_after(const lane_request *request, const lane_tangent *tangent,
                                const lane_step *step) {
    return lane_clock_after(tangent->clock, request->direction, step->length, request->span,
                            tangent->target)
        .hi;
}

/* The switch that gives the instant its timing. A joint's last bounce can lie within rounding of
 * its stop, which then catches it wherever a step ends, too slowly for its angle to time that. Only
 * a jump of the forces needs a timing there, and has that of the joint's rate, as at a halt. */
DPI_INLINE lane lane_timing_cause(const lane_model *model, const lane_step *step,
                                  const lane_sides *sides) {
    const lane_impact *impact = &sides->impact;
    const lane_bits by_joint =
        step->halted[0] | step->halted[1] | step->halted[LANE_CART] | impact->struck;
    lane cause = step->cause;
    for (int j = 0; j < lane_joint_count(model) && lane_any(impact->struck); j++) {
        const lane size = j == LANE_CART ? model->p[DP_L1] : lane_all(1);
        const lane_bits by_stop = LANE_MASK(step->cause == (double)(LANE_BY_MIN + j)) |
                                  LANE_MASK(step->cause == (double)(LANE_BY_MAX + j));
        const lane_bits caught =
            impact->struck & LANE_MASK(impact->rebound[j] == 0) &
            LANE_MASK(lane_abs(impact->before[j]) * step->own_time < LANE_TIMED_IMPACT * size);
        cause =
            lane_select(by_stop & caught & LANE_MASK(step->stalls < LANE_CHATTER_STALLS),
                        lane_all(lane_may_jump(model) ? LANE_BY_HALT + j : LANE_BY_FORCE), cause);
    }
    return lane_select(by_joint, cause, lane_all(LANE_BY_FORCE));
}

/* Takes what the switch needs from the step's expansion, which is then free for the other side. */
DPI_RARE void lane_find_side_before(const lane_motion *motion, const lane_request *request,
                                    const lane_tangent *tangent, const lane_step *step,
                                    const lane_state *end, lane_sides *sides) {
    const lane_model *model = motion->model;
    const bool may_jump = lane_may_jump(model);
    const lane x = lane_where(~motion->abrupt, step->length * lane_reciprocal_power(step->unit));
    for (int v = 0; v < 4 + model->extra; v++) {
        lane slope;
        const lane over_x =
            lane_sum_series(v < 4 ? &motion->dense[v] : &request->extra[v - 4].at[1], v < 4 ? 4 : 1,
                            step->order - 1, x, &slope);
        const lane rate = over_x + slope * x;
        sides->before[v] =
            (may_jump && v < 4 ? lane_select(step->leaps, sides->before[v], rate) : rate) /
            step->unit;
    }
    sides->cause = lane_timing_cause(model, step, sides);
    sides->abrupt = motion->abrupt;
    sides->duration = lane_where(motion->abrupt & ~step->leaps, request->direction * step->length);
    sides->chatters =
        may_jump ? step->switched & ~step->leaps & LANE_MASK(step->stalls >= LANE_CHATTER_STALLS)
                 : (lane_bits){0};
    sides->least_speed = lane_where(LANE_MASK(step->stalls >= LANE_CHATTER_STALLS),
                                    LANE_TIMED_IMPACT / step->own_time);
    sides->breaks_away = (lane_bits){0};
    if (may_jump) {
        lane_find_values_before(motion, sides->crossing, lane_time_after(request, tangent, step),
                                end);
    }
}

/* The request for the series just after the switch, which points to `plan`. */
DPI_INLINE lane_request lane_request_onward(const lane_request *request,
                                            const lane_tangent *tangent, const lane_step *step,
                                            const lane_sides *sides, dpi_taylor_plan *plan) {
    *plan = *request->plan;
    plan->order = LANE_ONWARD_ORDER;
    return (lane_request){.t = lane_time_after(request, tangent, step),
                          .span = lane_all(INFINITY),
                          .wanted = sides->crossing,
                          .plan = plan,
                          .direction = request->direction,
                          .extra = request->extra};
}

/* The motion after the switch, without the jumps that it sets off. */
DPI_RARE void lane_begin_without_jumps(lane_motion *motion, const lane_request *request,
                                       const lane_tangent *tangent, const lane_step *step,
                                       const lane_state *end, const lane_sides *sides,
                                       lane *dense) {
    dpi_taylor_plan plan;
    lane_request onward = lane_request_onward(request, tangent, step, sides, &plan);
    lane_step next;
    onward.stays_on_edges = true;
    lane_begin_motion(motion->model, &onward, end, dense, &next, motion);
    motion->order = 1;
}

/* The variation of each joint's acceleration, times the unit. */
DPI_OUTLINE void lane_vary_accelerations(const lane_motion *motion, const lane_variation *variation,
                                         lane of_joint[LANE_JOINTS]) {
    lane_varied_term series[2];
    lane_expand_variation(motion, variation, series);
    for (int j = 0; j < lane_joint_count(motion->model); j++) {
        of_joint[j] = lane_rate_term(series[1], motion->extra, j, 1);
    }
}

/* Where the formula's forces changed within an abrupt step, which is then part of a layer. */
DPI_INLINE lane_bits lane_is_in_layer(const lane_motion *motion, const lane_sides *sides) {
    const dpi_tape *tape = motion->model->tape;
    const lane *pool = motion->expansion->pool;
    const lane_instant instant = {.before = &pool[tape->spare], .after = pool};
    lane_bits changed = {0};
    for (int i = 0; i < 2 + 2 * lane_first_driven(motion->model); i++) {
        changed |= lane_is_noticeable(&instant, tape->output[DPI_Q1 + i]);
    }
    return changed & sides->abrupt;
}

/* A joint breaks away with no acceleration, so its timing matters only if that sets off a jump, as
 * of sign(omega1). `motion` is the one after `step`, without that jump. The freed joint's
 * acceleration a passes through 0 there, and a varied one does so later by -da / a'. The slope a'
 * is taken along the held motion, since the free one's has the gain of any layer in the rate. A
 * breakaway that a layer causes has the layer's timing instead.
 *
 * Gives the elements in which a joint breaks away, and each of their variations that delay. */
DPI_RARE lane_bits lane_time_breakaway(const lane_motion *motion, const lane_tangent *tangent,
                                       const lane_step *step, const lane_sides *sides,
                                       lane_bits wanted) {
    const lane_expansion *expansion = motion->expansion;
    const int joints = lane_joint_count(motion->model);
    wanted &= ~lane_is_in_layer(motion, sides);
    lane_variation by_time;
    by_time.slot = LANE_TIME_SLOT;
    memcpy(by_time.y, sides->before, sizeof by_time.y);
    lane slope[LANE_JOINTS];
    lane_vary_accelerations(motion, &by_time, slope);
    lane_bits breaks[LANE_JOINTS] = {0};
    for (int j = 0; j < joints; j++) {
        const lane first = lane_rate_term(motion->dense, expansion->extra, j, 1);
        const lane second = 0.5 * expansion->series.unit * slope[j];
        breaks[j] = wanted & step->held[j] & ~expansion->mode.held[j] &
                    LANE_MASK(lane_abs(first) < LANE_JUST_FREED * lane_abs(second));
    }
    for (int n = 0; n < tangent->count; n++) {
        lane_variation *variation = &tangent->variation[n];
        lane varied[LANE_JOINTS];
        lane_vary_accelerations(motion, variation, varied);
        for (int j = 0; j < joints; j++) {
            variation->delay = lane_select(breaks[j], -varied[j] / slope[j], variation->delay);
        }
    }
    return breaks[0] | breaks[1] | breaks[LANE_CART];
}

/* Where an impact leaves a joint at rest, and the forces lift it off its stop at once. */
DPI_INLINE lane_bits lane_lifts_off(const lane_motion *after, const lane_impact *impact) {
    lane_bits lifts = {0};
    for (int j = 0; j < lane_joint_count(after->model) && lane_any(impact->struck); j++) {
        lifts |=
            impact->pushed[j] & LANE_MASK(impact->after[j] == 0) & ~after->expansion->mode.held[j];
    }
    return lifts & impact->struck;
}

/* A switch that goes to and fro for long is one that the motion slides along. The steps follow that
 * only roughly, so it fails the variations that would need its timing. */
DPI_RARE void lane_refuse_slide(const lane_instant *instant, const lane_tangent *tangent,
                                lane_bits slides, lane_step *step) {
    const dpi_tape *tape = instant->tape;
    lane_bits timed = {0};
    for (int n = 0; n < tangent->count; n++) {
        timed |= LANE_MASK(lane_known_delay(&tangent->variation[n]) != 0);
    }
    for (int n = tape->leaf_end; n < tape->written_end; n++) {
        if (lane_is_watched(tape, &tape->node[n])) {
            const lane_bits flips = LANE_MASK(lane_change_across(instant, n) != 0);
            step->fault = lane_select(slides & timed & flips & LANE_MASK(step->fault == 0),
                                      lane_all(-n), step->fault);
        }
    }
}

/* Takes the variations across the end of the step. `dense` is room for the series after it. */
DPI_RARE void lane_cross_end(const lane_motion *motion, const lane_request *request,
                             const lane_tangent *tangent, lane_step *step, const lane_state *end,
                             lane *dense, lane_sides *sides) {
    const lane_model *model = motion->model;
    const bool may_jump = lane_may_jump(model);
    dpi_taylor_plan plan;
    const lane_request onward = lane_request_onward(request, tangent, step, sides, &plan);
    lane_step next;
    LANE_SHARED(dpi_expand_step)(model, &onward, end, motion->expansion, dense, &next);
    sides->crossing &= LANE_MASK(next.fault == 0);
    sides->changes_mode = (lane_bits){0};
    for (int j = 0; j < LANE_JOINTS; j++) {
        sides->changes_mode |= step->held[j] ^ motion->expansion->mode.held[j];
    }
    for (int v = 0; v < 4 + model->extra; v++) {
        sides->after[v] = (v < 4 ? dense[v] : request->extra[v - 4].at[1]) / next.unit;
    }
    if (may_jump) {
        lane_prepare_instant(model, motion->expansion->pool, sides);
    }
    /* Impacts between two stops pile up as long, but they die out. */
    const lane_bits slides = sides->crossing & sides->chatters & ~sides->impact.struck &
                             LANE_MASK(step->stalls >= LANE_LONG_STALL);
    if (may_jump && lane_any(slides)) {
        lane_refuse_slide(&sides->instant, tangent, slides, step);
    }
    for (int n = 0; n < tangent->count; n++) {
        const lane *start = may_jump ? &tangent->starts[(ptrdiff_t)n * (4 + model->extra)] : NULL;
        lane_cross_switch(model, sides, motion->expansion, start, &tangent->variation[n]);
    }
}

#endif
