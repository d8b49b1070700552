/* The Taylor step of any model. Without loads it has the bits of the faster one in taylor_lanes.h,
 * so members with and without them can share a vector. */
#ifndef LANE_LOADED_H
#define LANE_LOADED_H

#include "methods/reach_lanes.h"
#include "methods/switches_lanes.h"
#include "methods/taylor_lanes.h"

typedef struct {
    lane t;
    lane span; /* The longest step that is wanted. */
    lane stalls;
    lane_bits wanted; /* The elements that hold a pendulum. */
    const dpi_taylor_plan *plan;
    double direction;
    /* For a short span, the series may stop at the order that it needs. Then this holds the stride
     * for each order, and `least_rate` is a frequency, in units, that the series must also resolve.
     */
    const double *strides;
    double least_rate;
    lane_products *history; /* Receives each order's products, unless it is NULL. */
} lane_request;

typedef struct {
    lane length; /* Positive in both directions of time. */
    lane reach;
    lane shortest;
    lane at_pole; /* A pole that is nearer than this, in time, has been reached. */
    lane stalls;
    lane cause; /* A LANE_BY_*, where a switch ends the step. */
    lane orders;
    lane_bits switched;
    lane_bits halted[2];
    lane_bits covered; /* The series stopped early, since it covers the span. */
    int order;         /* The highest of `orders`. */
} lane_step;

/* Whether the orders up to n cover x: the rule of lane_step_in_units, without its logarithms. */
DPI_INLINE lane_bits lane_covers(const lane_request *request, const lane_series *series, int n,
                                 lane x) {
    const lane z = x * request->strides[n];
    const lane z2 = z * z;
    const lane_term *term = series->term;
    lane tail =
        lane_max(lane_largest(term[n - 2].rate),
                 z * lane_max(lane_largest(term[n - 1].rate), z * lane_largest(term[n].rate)));
    /* At order 4 there are only three to go by, which may all vanish, so x must be short anyway. */
    tail = n > 4 ? z * lane_max(lane_largest(term[n - 3].rate), z * tail) : tail;
    for (int m = 4; m <= (n > 4 ? n - 2 : n); m += 2) {
        tail *= z2;
    }
    const lane_bits small = LANE_MASK(tail <= lane_max(lane_largest(series->term[0].rate),
                                                       z * lane_largest(series->term[1].rate))) &
                            LANE_MASK(z <= (n > 4 ? INFINITY : 2));
    const double least = request->least_rate;
    return least == 0 ? small
                      : small & LANE_MASK(z2 * series->inverse_det * (least * least) <=
                                          (n + 1.0) * (n + 1.0));
}

DPI_INLINE void lane_add_order(const lane_model *model, bool loaded, const lane_request *request,
                               int n, lane_expansion *expansion, lane_products *products,
                               lane_stored *dense) {
    lane_extend_expansion(model, loaded, n, expansion, products,
                          dense + (size_t)(n - 1) * LANE_VARIABLES);
    if (request->history != NULL) {
        lane_copy_products(products, &request->history[n]);
    }
}

/* Clears the orders from `first` to `last`, except in the elements of `kept`. */
DPI_OUTLINE void lane_drop_orders(lane_bits kept, int first, int last, lane_expansion *expansion,
                                  lane_stored *dense) {
    for (int n = (first - 1) * LANE_VARIABLES; n < last * LANE_VARIABLES; n++) {
        dense[n] = lane_where(kept, dense[n]);
    }
    for (int n = first - 1; n < last && expansion->holds; n++) {
        expansion->holding[0][n] = lane_where(kept, expansion->holding[0][n]);
        expansion->holding[1][n] = lane_where(kept, expansion->holding[1][n]);
    }
}

/* Order n under loads that need no tape at each order: springs, friction that slips, and drives. */
DPI_INLINE void lane_extend_directly(const lane_model *model, bool has_moments, int n,
                                     lane_expansion *expansion, lane_products *products,
                                     lane_stored *dense) {
    lane_series *series = &expansion->series;
    lane load[LANE_LINKS];
    lane angle[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        angle[i] = products->rate[i] * (series->unit * lane_reciprocal[n]);
        load[i] = lane_all(0);
    }
    if (model->terms & DPI_SPRING_TERMS) {
        lane_add_spring_change(expansion, angle, load);
    }
    lane_extend_series(model->k, model->terms, true, n, series, products, &series->term[n],
                       dense + (size_t)(n - 1) * LANE_VARIABLES);
    if (model->tape != NULL) {
        lane_add_formula_torques(model->k, &expansion->parts, has_moments, series->term, n, load);
    }
    LANE_FOR_LINKS (i) {
        series->load[i] = load[i];
    }
}

/* All of its orders, in the shape that lane_taylor_step has. */
DPI_INLINE void lane_add_orders_directly(const lane_model *model, bool has_moments, int order,
                                         lane_expansion *expansion, lane_stored *dense) {
    lane_series *series = &expansion->series;
    lane_products products;
    lane_term unused;
    lane_copy_products(&expansion->products, &products);
    lane_extend_directly(model, has_moments, 1, expansion, &products, dense);
    lane_extend_directly(model, has_moments, 2, expansion, &products, dense);
    int n = 3;
    do {
        lane_extend_directly(model, has_moments, n, expansion, &products, dense);
    } while (++n < order);
    lane_extend_series(model->k, model->terms, true, n, series, &products, &unused,
                       dense + (size_t)(n - 1) * LANE_VARIABLES);
    LANE_FOR_LINKS (i) {
        series->term[n].rate[i] = unused.rate[i];
    }
}

/* An element that has stopped gets zeros for the orders that the others go on to, so its result
 * does not depend on them. */
DPI_INLINE void lane_add_orders(const lane_model *model, bool loaded, const lane_request *request,
                                lane_expansion *expansion, lane_stored *dense, lane_step *step) {
    const bool may_stop = request->strides != NULL;
    const int highest = request->plan->order;
    const lane x = request->span * lane_reciprocal_power(expansion->series.unit);
    lane_products products;
    lane_copy_products(&expansion->products, &products);
    if (request->history != NULL) {
        lane_copy_products(&products, request->history);
    }
    if (loaded && model->tape != NULL) {
        lane_expand_clock(model->tape, expansion->series.unit, highest, lane_reciprocal,
                          expansion->pool);
    }
    step->covered = (lane_bits){0};
    step->orders = lane_all(highest);
    if (loaded && !may_stop && request->history == NULL && !expansion->holds &&
        (model->tape == NULL || model->tape->instruction_count == model->tape->clock_end)) {
        if (model->tape != NULL &&
            !(expansion->parts.moment_x.is_zero && expansion->parts.moment_y.is_zero)) {
            lane_add_orders_directly(model, true, highest, expansion, dense);
        } else {
            lane_add_orders_directly(model, false, highest, expansion, dense);
        }
        step->order = highest;
        return;
    }
    int n = loaded ? 0 : 4;
    LANE_UNROLL
    for (int first = 1; first <= n; first++) { /* Most short steps need no more than these. */
        lane_add_order(model, loaded, request, first, expansion, &products, dense);
    }
    for (;; lane_add_order(model, loaded, request, ++n, expansion, &products, dense)) {
        if (may_stop && n % 2 == 0 && n > 2) {
            if (lane_any(step->covered)) {
                lane_drop_orders(~step->covered, n - 1, n, expansion, dense);
            }
            const lane_bits now = ~step->covered & lane_covers(request, &expansion->series, n, x);
            step->orders = lane_select(now, lane_all(n), step->orders);
            step->covered |= now;
        }
        if (n == highest || (may_stop && !lane_any(request->wanted & ~step->covered))) {
            step->order = n;
            return;
        }
    }
}

/* A switch whose argument starts at 0 takes the sign that the argument is about to have. */
DPI_INLINE lane_bits lane_resolve_switches(const dpi_tape *tape, int order, lane *pool) {
    lane_bits changed = {0};
    for (int w = 0; w < tape->watched_count; w++) {
        const dpi_node *node = &tape->node[tape->watched[w]];
        lane *sign = &pool[node->at];
        if (lane_is_switch(node) && node->flags != DPI_POLE && lane_any(LANE_MASK(*sign == 0))) {
            const lane before = *sign;
            for (int n = 1; n <= order; n++) {
                *sign = lane_select(LANE_MASK(*sign == 0), lane_sign(pool[node->a + n]), *sign);
            }
            changed |= LANE_MASK(*sign != before);
        }
    }
    return changed;
}

/* Builds the series, and returns the longest step worth taking. It starts again if a switch had no
 * sign yet, or if a singularity is so near that the series overflows in this unit. */
DPI_INLINE lane lane_expand(const lane_model *model, bool loaded, const lane_request *request,
                            const lane_state *state, lane_expansion *expansion, lane_stored *dense,
                            lane_step *step) {
    lane_series *series = &expansion->series;
    const dpi_tape *tape = loaded ? model->tape : NULL;
    lane shrink = lane_all(1);
    for (int pass = 0;; pass++) {
        lane_begin_expansion(model, loaded, request->t, state, pass > 0, expansion);
        lane longest = lane_choose_unit(model->k, request->direction, series);
        if (loaded) {
            const lane own_time = lane_abs(series->unit);
            lane frequency = lane_sqrt(lane_largest(series->load));
            if (tape != NULL) {
                /* Without a steady force, only the clock gives a scale to a formula's own times. */
                frequency = lane_max(frequency, lane_where(LANE_MASK(model->k->force_rate[0] == 0),
                                                           1.0 / (1.0 + lane_abs(request->t))));
            }
            const lane load_time = lane_reciprocal_power(lane_max(frequency, lane_all(1e-100)));
            longest = lane_min(longest, 16.0 * load_time);
            series->unit = request->direction * lane_min(own_time, load_time) * shrink;
            step->shortest = lane_shortest_step(lane_min(own_time, load_time), request->t,
                                                tape != NULL && tape->timed, request->stalls);
            step->at_pole =
                64.0 * lane_max(step->shortest, 0x1p-46 * lane_min(own_time, 0x1p20 * load_time));
        }
        lane_add_orders(model, loaded, request, expansion, dense, step);
        if (tape == NULL || tape->watched_count == 0 || pass == 4) {
            return longest;
        }
        const lane_bits overflows =
            ~lane_is_finite(lane_largest(series->term[step->order].rate) * 1e20 +
                            LANE_FIRST(series->load) * 0.0 + LANE_SECOND(series->load) * 0.0);
        const lane_bits resolved =
            pass == 0 ? lane_resolve_switches(tape, step->order, expansion->pool) : (lane_bits){0};
        shrink = lane_select(overflows, shrink * 0x1p-20, shrink);
        if (!lane_any(request->wanted & LANE_MASK(expansion->fault == 0) &
                      (overflows | resolved))) {
            return longest;
        }
    }
}

DPI_OUTLINE lane lane_expand_loaded(const lane_model *model, const lane_request *request,
                                    const lane_state *state, lane_expansion *expansion,
                                    lane_stored *dense, lane_step *step) {
    const lane_model own_model = *model; /* Copies, which no store to a series can alias. */
    const lane_request own_request = {.t = request->t,
                                      .span = request->span,
                                      .stalls = request->stalls,
                                      .wanted = request->wanted,
                                      .plan = request->plan,
                                      .direction = request->direction,
                                      .strides = request->strides,
                                      .least_rate = request->least_rate,
                                      .history = request->history};
    return lane_expand(&own_model, true, &own_request, state, expansion, dense, step);
}

/* The length that the series of the rates allow. */
DPI_INLINE lane lane_natural_length(const lane_request *request, const lane_series *series,
                                    const lane_stored *dense, const lane_step *step, lane longest) {
    lane length = request->span;
    if (lane_any(request->wanted & ~step->covered)) {
        const lane x = lane_step_in_units(request->plan, series->term[0].rate, dense);
        length = lane_select(step->covered, length, lane_min(length, x * lane_abs(series->unit)));
    }
    return lane_min(lane_min(longest, lane_all(request->plan->max_step)), length);
}

/* Ends a step of `step->reach` at its first switch. Where even the shortest step is beyond the
 * series, as at the zero of a root, it is taken by Euler's method. */
DPI_OUTLINE void lane_end_at_switch(const lane_model *model, const lane_request *request,
                                    const lane_state *state, lane_expansion *expansion,
                                    lane_stored *dense, lane_step *step) {
    const dpi_tape *tape = model->tape;
    const lane unit = lane_abs(expansion->series.unit);
    const lane per_unit = lane_reciprocal_power(unit);
    const lane shortest = lane_min(step->shortest, request->span) * per_unit;
    lane_search search = lane_new_search(step->reach * per_unit);
    lane_bits hops = {0};
    if (tape != NULL) {
        search.end = lane_formula_reach(tape, request->plan, search.end, step->at_pole * per_unit,
                                        expansion);
        if (tape->sparse) {
            search.end = lane_sparse_reach(model, request->plan, request->t, state, dense,
                                           search.end, shortest, expansion);
        }
        hops = ~LANE_MASK(search.end >= shortest);
        if (lane_any(hops)) {
            lane_drop_orders(~hops, 2, step->order, expansion, dense);
            search.end = lane_select(hops, shortest, search.end);
            step->orders = lane_select(hops, lane_all(1), step->orders);
        }
        step->reach = search.end * unit;
        lane_search_formula(tape, expansion->pool, step->order, request->wanted & ~hops, &search);
    }
    for (int j = 0; j < 2 && (model->terms & DPI_CONTACT_TERMS); j++) {
        lane_search_moving_joint(&expansion->joints, &expansion->mode, expansion->slip[j], j, dense,
                                 step->order, request->wanted, &search);
        if (expansion->holds) {
            lane_search_held_joint(expansion, j, step->order, request->wanted, &search);
        }
    }
    const lane x = lane_min(lane_max(search.x, shortest), search.end);
    step->length = x * unit;
    step->cause = search.cause;
    step->switched = lane_is_finite(search.x);
    step->halted[0] = LANE_MASK(search.halt[0] <= x * (1 + 8 * DBL_EPSILON));
    step->halted[1] = LANE_MASK(search.halt[1] <= x * (1 + 8 * DBL_EPSILON));
    step->stalls =
        lane_count_stalls(request->stalls, step->switched | hops, step->length, step->shortest);
}

/* Fills `dense`, as lane_taylor_step does. The unit is that of the expansion's series. */
DPI_INLINE void lane_loaded_step(const lane_model *model, const lane_request *request,
                                 const lane_state *state, lane_expansion *expansion,
                                 lane_stored *dense, lane_step *step) {
    const lane longest = lane_expand_loaded(model, request, state, expansion, dense, step);
    step->reach = lane_natural_length(request, &expansion->series, dense, step, longest);
    lane_end_at_switch(model, request, state, expansion, dense, step);
}

#endif
