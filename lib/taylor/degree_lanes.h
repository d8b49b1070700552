/* The series of one step, with as many orders as it needs. */
#ifndef LANE_DEGREE_H
#define LANE_DEGREE_H

#include "taylor/expansion_lanes.h"
#include "taylor/plain_lanes.h"

/* A single pendulum's steps are never cut to a span, and carry no variation. */
#ifdef LANE_PACKED
#define LANE_SERVES_ENSEMBLES 0
#else
#define LANE_SERVES_ENSEMBLES 1
#endif

/* Whether the orders up to n cover z strides: the rule of lane_step_in_units, without its
 * logarithms. `size` holds the sizes of orders 0 and 1, and `last` those from n - 3 to n. */
DPI_INLINE lane_bits lane_tail_is_small(const lane size[2], const lane last[4], int n, lane z) {
    const lane z2 = z * z;
    lane tail = lane_max(last[1], z * lane_max(last[2], z * last[3]));
    /* At order 4 there are only three to go by, which may all vanish, so x must be short anyway. */
    tail = n > 4 ? z * lane_max(last[0], z * tail) : tail;
    for (int m = 4; m <= (n > 4 ? n - 2 : n); m += 2) {
        tail *= z2;
    }
    return LANE_MASK(tail <= lane_max(size[0], z * size[1])) &
           LANE_MASK(z <= (n > 4 ? INFINITY : 2));
}

/* About what the links add to the cart's velocity within a step. Its own cannot have more digits.
 */
DPI_INLINE lane lane_shared_speed(const lane_model *model, const lane_series *series) {
    const double usual_step = 0x1p-4; /* In units. */
    return model->cart == NULL
               ? lane_all(0)
               : lane_cart_reach(model->cart) * (lane_largest(series->term[0].rate) +
                                                 usual_step * lane_largest(series->term[1].rate));
}

/* Each has its own scale. One that is still 0 may be the end of a long chain of others, so it says
 * nothing until every state has had an order. */
DPI_OUTLINE lane_bits lane_extra_covers(const lane_model *model, const lane_expansion *expansion,
                                        int n, lane z) {
    lane_bits covers = ~(lane_bits){0};
    for (int v = lane_first_driven(model); v < model->extra; v++) {
        const lane *s = expansion->extra[v].at;
        const bool is_cart = v == 1 && model->cart != NULL;
        const lane shared = is_cart ? lane_shared_speed(model, &expansion->series) : lane_all(0);
        const lane size[2] = {lane_abs(s[0]) + shared, lane_abs(s[1])};
        const lane last[4] = {lane_abs(s[n - 3]), lane_abs(s[n - 2]), lane_abs(s[n - 1]),
                              lane_abs(s[n])};
        const bool may_hide =
            lane_tape_of(model) != NULL && (model->tape->is_checked || n < 8 + model->extra);
        covers &= lane_tail_is_small(size, last, n, z) &
                  (may_hide ? LANE_MASK(size[0] + size[1] > 0) : ~(lane_bits){0});
    }
    return covers;
}

/* The same for the links' rates, over x. */
DPI_INLINE lane_bits lane_covers(const lane_request *request, const lane_series *series, int n,
                                 lane x) {
    const lane z = x * request->strides[n];
    const lane z2 = z * z;
    const lane_term *term = series->term;
    const lane size[2] = {lane_largest(term[0].rate), lane_largest(term[1].rate)};
    const lane last[4] = {lane_largest(term[n - 3].rate), lane_largest(term[n - 2].rate),
                          lane_largest(term[n - 1].rate), lane_largest(term[n].rate)};
    const lane_bits small = lane_tail_is_small(size, last, n, z);
    const double least = request->least_rate;
    return least == 0 ? small
                      : small & LANE_MASK(z2 * series->inverse_det * (least * least) <=
                                          (n + 1.0) * (n + 1.0));
}

DPI_INLINE void lane_add_order(const lane_model *model, bool loaded, lane_recoil *recoil,
                               const lane_request *request, int n, lane_expansion *expansion,
                               lane_products *products, lane_stored *dense) {
    lane_extend_expansion(model, loaded, expansion->holds, recoil, n, n == request->plan->order,
                          expansion, products, dense + (size_t)(n - 1) * LANE_VARIABLES);
    if (LANE_SERVES_ENSEMBLES && request->history != NULL) {
        lane_record_products(products, &request->history[n]);
    }
}

/* Clears the orders from `first` to `last`, except in the elements of `kept`. */
DPI_OUTLINE void lane_drop_orders(const lane_model *model, lane_bits kept, int first, int last,
                                  lane_expansion *expansion, lane_stored *dense) {
    for (int n = (first - 1) * LANE_VARIABLES; n < last * LANE_VARIABLES; n++) {
        dense[n] = lane_where(kept, dense[n]);
    }
    for (int n = first; n <= last && (expansion->holds || model->extra > 0); n++) {
        for (int j = 0; j < lane_joint_count(model) && expansion->holds; j++) {
            expansion->holding[j][n - 1] = lane_where(kept, expansion->holding[j][n - 1]);
        }
        for (int v = 0; v < model->extra; v++) {
            expansion->extra[v].at[n] = lane_where(kept, expansion->extra[v].at[n]);
        }
    }
}

/* Order n of a whole step in which no joint is held. */
DPI_INLINE void lane_extend_directly(const lane_model *model, int n, lane_expansion *expansion,
                                     lane_products *products, lane_stored *dense) {
    lane_extend_expansion(model, true, false, NULL, n, false, expansion, products,
                          dense + (size_t)(n - 1) * LANE_VARIABLES);
}

/* All of its orders, in the shape that lane_taylor_step has. */
DPI_INLINE void lane_add_orders_directly(const lane_model *model, const lane_request *request,
                                         lane_expansion *expansion, lane_stored *dense) {
    const int order = request->plan->order;
    const int recorded =
        LANE_SERVES_ENSEMBLES && request->history != NULL ? request->plan->varied_order : -1;
    lane_series *series = &expansion->series;
    lane_products products;
    lane_term unused;
    lane_copy_products(&expansion->products, &products);
    int n = 1;
    if (LANE_LINKS == 1) { /* Its first two orders are special cases. */
        lane_extend_directly(model, n++, expansion, &products, dense);
        lane_extend_directly(model, n++, expansion, &products, dense);
    }
    do {
        if (n - 1 <= recorded) {
            lane_record_products(&products, &request->history[n - 1]);
        }
        lane_extend_directly(model, n, expansion, &products, dense);
    } while (++n < order);
    lane_extend_series(model->k, model->terms, true, n, series, &products, &unused,
                       dense + (size_t)(n - 1) * LANE_VARIABLES);
    LANE_FOR_LINKS (i) {
        series->term[n].rate[i] = unused.rate[i];
    }
}

/* An element that has stopped gets zeros for the orders that the others go on to, so its result
 * does not depend on them. */
DPI_INLINE void lane_add_orders(const lane_model *model, bool loaded, lane_recoil *recoil,
                                const lane_request *request, lane_expansion *expansion,
                                lane_stored *dense, lane_step *step) {
    const bool may_stop = LANE_SERVES_ENSEMBLES && request->strides != NULL;
    const int highest = request->plan->order;
    /* NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): some kernels never stop early. */
    const lane x = request->span * lane_reciprocal_power(expansion->series.unit);
    lane_products products;
    lane_copy_products(&expansion->products, &products);
    if (LANE_SERVES_ENSEMBLES && request->history != NULL) {
        lane_record_products(&products, request->history);
    }
    step->covered = (lane_bits){0};
    step->orders = lane_all(highest);
    int n = loaded || !LANE_IS_FAST ? 0 : 4;
    LANE_UNROLL
    for (int first = 1; first <= n; first++) { /* Most short steps need no more than these. */
        lane_add_order(model, loaded, recoil, request, first, expansion, &products, dense);
    }
    for (;; lane_add_order(model, loaded, recoil, request, ++n, expansion, &products, dense)) {
        if (may_stop && n % 2 == 0 && n > 2) {
            if (lane_any(step->covered)) {
                lane_drop_orders(model, ~step->covered, n - 1, n, expansion, dense);
            }
            lane_bits now = ~step->covered & lane_covers(request, &expansion->series, n, x);
            if (loaded && lane_tape_of(model) != NULL && lane_tape_of(model)->is_checked) {
                /* Rates that are all 0 say nothing of the orders that the forces need. */
                now &= LANE_MASK(lane_largest(expansion->series.term[0].rate) > 0);
            }
            if (recoil != NULL && lane_any(now)) {
                now &= lane_extra_covers(model, expansion, n, x * request->strides[n]);
            }
            step->orders = lane_select(now, lane_all(n), step->orders);
            step->covered |= now;
        }
        if (n == highest || (may_stop && !lane_any(request->wanted & ~step->covered))) {
            step->order = n;
            return;
        }
    }
}

/* Any step under loads. Most are whole ones, with four states and no joint held, and have a loop of
 * their own without this one's branches. */
DPI_OUTLINE void lane_add_any_orders(const lane_model *given, const lane_request *request,
                                     lane_expansion *expansion, lane_stored *dense,
                                     lane_step *step) {
    const lane_model model = *given; /* A copy, which no store to a series can alias. */
    lane_add_orders(&model, true, model.extra > 0 ? &expansion->cart.recoil : NULL, request,
                    expansion, dense, step);
}

DPI_INLINE void lane_add_loaded_orders(const lane_model *model, const lane_model *given,
                                       const lane_request *request, lane_expansion *expansion,
                                       lane_stored *dense, lane_step *step) {
    const int highest = request->plan->order;
    if (lane_tape_of(model) != NULL) {
        lane_expand_clock(lane_tape_of(model), expansion->series.unit, highest, lane_reciprocal,
                          expansion->pool);
    }
    if (!LANE_IS_FAST || model->extra > 0 || request->strides != NULL || expansion->holds ||
        (request->history != NULL && request->plan->varied_order == highest)) {
        lane_add_any_orders(given, request, expansion, dense, step);
        return;
    }
    step->covered = (lane_bits){0};
    step->orders = lane_all(highest);
    step->order = highest;
    lane_add_orders_directly(model, request, expansion, dense);
}

/* The length that the series of the rates allow. A speed below `least_speed` counts as that. */
DPI_INLINE lane lane_natural_length(const lane_request *request, const lane_series *series,
                                    const lane_stored *dense, const lane_step *step, lane longest,
                                    lane least_speed) {
    lane length = request->span;
    if (lane_any(request->wanted & ~step->covered)) {
        const lane speed = lane_max(lane_largest(series->term[0].rate), least_speed);
        const lane x = lane_step_in_units(request->plan, (const lane[2]){speed, speed}, dense);
        length = lane_select(step->covered, length, lane_min(length, x * lane_abs(series->unit)));
    }
    return lane_min(lane_min(longest, lane_all(request->plan->max_step)), length);
}

/* A step without loads that may stop early, where it covers the span. */
DPI_INLINE void lane_short_plain_step(const lane_model *model, const lane_request *request,
                                      const lane_state *state, lane_stored *dense,
                                      lane_step *step) {
    lane_expansion expansion;
    lane_begin_expansion(model, false, request, state, LANE_SWITCHES_FREE, &expansion);
    const lane longest = lane_choose_unit(model->k, request->direction, &expansion.series);
    lane_add_orders(model, false, NULL, request, &expansion, dense, step);
    step->unit = expansion.series.unit;
    step->length =
        lane_natural_length(request, &expansion.series, dense, step, longest, lane_all(0));
}

#endif
