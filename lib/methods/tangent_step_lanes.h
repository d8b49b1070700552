/* A Taylor step that carries variations along, through its switch too.
 *
 * The varied motion meets a switch later, by its `lead`. So a variation follows the motion for that
 * long, takes the linearised impact, and goes back under the new forces as the next step begins.
 * Together that is the saltation matrix. */
#ifndef LANE_TANGENT_STEP_H
#define LANE_TANGENT_STEP_H

#include "methods/landing_lanes.h"
#include "methods/variation_lanes.h"

/* e times the fastest linear mode, in units, where the determinant is 1. */
#define LANE_LINEAR_RATE 8.0

typedef struct {
    lane_direction *direction;
    int count;
    bool sets_length; /* The first variation has its say in the length of the step. */
} lane_tangent;

/* A series and its slope by x. */
DPI_OUTLINE lane lane_sum_series(const lane *series, size_t stride, int last, lane orders, lane x,
                                 lane *slope) {
    lane sum = lane_all(0);
    *slope = lane_all(0);
    for (int n = last; n >= 0; n--) {
        *slope = *slope * x + sum;
        sum = sum * x + lane_where(LANE_MASK(orders >= (double)n), series[(size_t)n * stride]);
    }
    return sum;
}

/* The lead in x, from the variation `y` and the motion's `slope` by x at the switch. */
DPI_INLINE lane lane_find_lead(const lane_factors *factors, const lane_direction *direction,
                               const lane_step *step, lane x, const lane y[4],
                               const lane slope[4]) {
    const lane_model *model = factors->model;
    lane excess = lane_all(0);
    lane speed = lane_all(0);
    for (int cause = LANE_BY_HALT; cause < LANE_BY_NO_JUMP; cause++) {
        const lane_bits chosen = LANE_MASK(step->cause == (double)cause);
        const int first = cause < LANE_BY_MIN ? 2 : 0;
        lane joint[2];
        lane_to_joints(&y[first], joint);
        const bool is_moved =
            cause >= LANE_BY_MIN && direction->slot == DP_MIN1 + cause - LANE_BY_MIN;
        excess = lane_select(chosen, joint[cause % 2] - (is_moved ? 1.0 : 0.0), excess);
        lane_to_joints(&slope[first], joint);
        speed = lane_select(chosen, joint[cause % 2], speed);
    }
    for (int w = 0; model->tape != NULL && model->tape->jumps && w < model->tape->watched_count;
         w++) {
        const lane_bits chosen =
            LANE_MASK(step->cause == (double)(LANE_BY_NODE + model->tape->watched[w]));
        if (lane_any(chosen)) {
            const int argument = model->tape->node[model->tape->watched[w]].a;
            lane rate;
            excess = lane_select(chosen,
                                 lane_sum_series(&factors->varied[argument], 1, step->order - 1,
                                                 step->orders, x, &rate),
                                 excess);
            (void)lane_sum_series(&factors->expansion->pool[argument], 1, step->order, step->orders,
                                  x, &rate);
            speed = lane_select(chosen, rate, speed);
        }
    }
    return lane_where(step->switched, -excess * lane_safe_reciprocal(speed));
}

/* The impact, linearised with the same joints pushed. A joint that is not keeps its momentum. */
DPI_INLINE void lane_vary_impact(const lane_model *model, const lane_direction *direction,
                                 const lane_impact *impact, lane y[4]) {
    const lane_constants *raw = &direction->raw;
    const lane coupling = model->k->coupling[0] * model->k->inertia[0];
    const lane_joint_mass heavier = lane_mass_of_joints(raw->inertia[0], raw->inertia[1],
                                                        (raw->coupling * impact->c + raw->rotor) -
                                                            coupling * impact->s * (y[0] - y[1]));
    lane before[2];
    lane bounced[2];
    lane after[2];
    lane_to_joints(&y[2], before);
    for (int j = 0; j < 2; j++) {
        const lane livelier = lane_where(LANE_MASK(impact->rebound[j] > 0),
                                         lane_all(direction->slot == DP_RESTITUTION));
        bounced[j] = -impact->rebound[j] * before[j] - livelier * impact->before[j];
    }
    for (int j = 0; j < 2; j++) {
        const lane passed_on = impact->mass.shared * (bounced[1 - j] - before[1 - j]) +
                               heavier.shared * (impact->after[1 - j] - impact->before[1 - j]) +
                               heavier.own[j] * (impact->after[j] - impact->before[j]);
        after[j] =
            lane_select(impact->pushed[j], bounced[j], before[j] - passed_on / impact->mass.own[j]);
    }
    y[2] = lane_select(impact->struck, after[0], y[2]);
    y[3] = lane_select(impact->struck, after[0] + after[1], y[3]);
}

DPI_INLINE void lane_finish_variation(const lane_factors *factors, const lane_step *step,
                                      lane_bits wanted, const lane_impact *impact,
                                      lane (*series)[4], lane_direction *direction) {
    const lane unit = factors->expansion->series.unit;
    const lane x = step->length * lane_reciprocal_power(unit);
    lane y[4] = {lane_all(0), lane_all(0), lane_all(0), lane_all(0)};
    for (int n = step->order; n >= 0; n--) {
        const lane_bits counts = LANE_MASK(step->orders >= (double)n);
        LANE_UNROLL
        for (int v = 0; v < 4; v++) {
            y[v] = y[v] * x + lane_where(counts, series[n][v]);
        }
    }
    lane lead = lane_all(0);
    if (lane_any(step->switched)) {
        lane slope[4];
        for (int v = 0; v < 4; v++) {
            const lane over_x =
                lane_sum_series(&factors->dense[v], 4, step->order - 1, step->orders, x, &slope[v]);
            slope[v] = over_x + slope[v] * x;
        }
        lead = lane_find_lead(factors, direction, step, x, y, slope);
        for (int v = 0; v < 4; v++) {
            y[v] += slope[v] * lead;
        }
        if (lane_any(impact->struck)) {
            lane_vary_impact(factors->model, direction, impact, y);
        }
    }
    direction->lead = lane_select(wanted, lead * unit, direction->lead);
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        direction->y[v] = lane_select(wanted, lane_flush(y[v]), direction->y[v]);
    }
}

/* At an equilibrium the motion's series end at once, while a variation's do not. Without a formula
 * the constants bound its rates. With one, a variation in no particular direction shows them. */
DPI_INLINE lane lane_variation_reach(const lane_factors *factors, const lane_request *request,
                                     const lane_tangent *tangent, const lane_step *step,
                                     lane (*series)[4]) {
    const dpi_taylor_plan *plan = request->plan;
    const lane per_unit = lane_reciprocal_power(factors->expansion->series.unit);
    if (!tangent->sets_length && factors->model->tape == NULL) {
        const lane rate =
            LANE_LINEAR_RATE * lane_sqrt(factors->expansion->series.inverse_det) * per_unit;
        return lane_select(step->covered, lane_all(INFINITY),
                           (plan->order + 1.0) * lane_rough_exp2(lane_all(plan->log2_stride)) /
                               rate);
    }
    const lane_direction probe = {
        .y = {lane_all(1), lane_all(-0.6), 0.5 * per_unit, 0.8 * per_unit},
        .slot = LANE_FORMULA_SLOTS};
    lane_expand_variation(factors, tangent->sets_length ? tangent->direction : &probe, series);
    const lane size = lane_largest(series[0]) * per_unit + lane_largest(&series[0][2]);
    return lane_step_in_units(plan, (const lane[2]){size, size}, series[1]) / per_unit;
}

/* Takes a step from `state`, and moves that and the variations to its end. */
DPI_INLINE void lane_step_with_tangent(const lane_model *model, lane_request *request,
                                       const lane_tangent *tangent, lane_state *state,
                                       lane_expansion *expansion, lane *dense, lane_step *step) {
    lane pools[2][LANE_TANGENT_POOL];
    lane series[DP_MAX_DEGREE + 1][4];
    lane_factors factors;
    expansion->pool = pools[0];
    request->history = factors.history;
    request->least_rate = LANE_LINEAR_RATE;
    const lane longest = lane_expand_loaded(model, request, state, expansion, dense, step);
    factors.model = model;
    factors.expansion = expansion;
    factors.dense = dense;
    factors.order = step->order;
    factors.varied = pools[1];
    pools[1][0] = lane_all(0);
    lane_find_factors(&factors);
    step->reach = lane_min(lane_variation_reach(&factors, request, tangent, step, series),
                           lane_natural_length(request, &expansion->series, dense, step, longest));
    lane_end_at_switch(model, request, state, expansion, dense, step);
    lane_impact impact;
    lane_finish_step(model, true, request, step, dense, expansion->series.unit, state, &impact);
    for (int n = 0; n < tangent->count; n++) {
        if (n > 0 || !tangent->sets_length) {
            lane_expand_variation(&factors, &tangent->direction[n], series);
        }
        lane_finish_variation(&factors, step, request->wanted, &impact, series,
                              &tangent->direction[n]);
    }
    expansion->pool = NULL;
    request->history = NULL;
}

#endif
