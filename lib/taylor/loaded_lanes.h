/* The Taylor step of a model with loads. A kernel file for each layout includes this once. */
#ifndef LANE_LOADED_H
#define LANE_LOADED_H

#include "taylor/length_lanes.h"

/* A switch may wait for another to take its side, and a series may overflow twice. The number is
 * odd, so that a switch that goes to and fro ends on its first side. */
enum { LANE_MOST_EXPANSIONS = 5 };

/* Each shrinks the coefficient of order 22 by 1e132. */
#define LANE_SMALLER_UNIT 0x1p-20

/* Chooses the unit and the step's time scales. Returns the longest step worth taking. */
DPI_INLINE lane lane_choose_scales(const lane_model *model, const lane_request *request,
                                   lane_expansion *expansion, lane_step *step) {
    lane_series *series = &expansion->series;
    const lane longest = lane_choose_unit(model->k, request->direction, series);
    const bool timed = lane_tape_of(model) != NULL && lane_tape_of(model)->is_timed;
    lane own_time = lane_abs(series->unit);
    lane frequency = lane_sqrt(lane_largest(series->load));
    if (model->cart != NULL) {
        frequency = lane_max(frequency, expansion->cart_rate);
    }
    if (lane_tape_of(model) != NULL) {
        /* Without a steady force, only the clock gives a scale to a formula's own times. */
        const lane by_clock =
            lane_where(LANE_MASK(model->k->force_rate[0] == 0), 1.0 / (1.0 + lane_abs(request->t)));
        frequency = lane_max(frequency, by_clock);
        own_time = lane_min(own_time, lane_reciprocal_power(lane_max(by_clock, lane_all(1e-100))));
    }
    const lane load_time = lane_reciprocal_power(lane_max(frequency, lane_all(1e-100)));
    series->unit = request->direction * lane_min(own_time, load_time);
    step->shortest = lane_shortest_step(lane_abs(series->unit), request->t, timed, request->stalls);
    /* Toward a pole the load grows without bound, while the state gains no digits. */
    step->own_time = lane_min(own_time, 0x1p20 * load_time);
    step->finest = lane_shortest_step(step->own_time, request->t, timed, lane_all(0));
    return lane_min(longest, 16.0 * load_time);
}

/* Builds the series. It starts again if a switch had no side yet, or if a singular point is so near
 * that the series overflows in this unit. */
DPI_INLINE lane lane_expand(const lane_model *given, const lane_request *request,
                            const lane_state *state, lane_expansion *expansion, lane_stored *dense,
                            lane_step *step) {
    const lane_model copy = *given; /* A copy, which no store to a series can alias. */
    const lane_model *model = &copy;

    lane_series *series = &expansion->series;
    const dpi_tape *tape = lane_tape_of(model);
    lane shrink = lane_all(1);
    for (int pass = 1;; pass++) {
        lane_begin_expansion(model, true, request, state,
                             pass > 1 ? LANE_SWITCHES_ON_EDGE : LANE_SWITCHES_FREE, expansion);
        const lane longest = lane_choose_scales(model, request, expansion, step);
        step->unit = series->unit *= shrink;
        step->fault = expansion->faults.fatal;
        lane_add_loaded_orders(model, given, request, expansion, dense, step);
        if (tape == NULL) {
            return longest;
        }
        lane last[LANE_LINKS];
        LANE_FOR_LINKS (i) {
            last[i] = lane_abs(dense[step->order * LANE_VARIABLES - LANE_LINKS + i]);
        }
        for (int v = 0; v < model->extra; v++) { /* Each beside its own size. */
            const lane *own = expansion->extra[v].at;
            last[0] += lane_abs(own[step->order]) / (lane_abs(own[0]) + 1.0);
        }
        const lane headroom = lane_all(1e20); /* For the products of the last order. */
        expansion->overflows = ~lane_is_finite((LANE_FIRST(last) + LANE_SECOND(last)) * headroom);
        if (pass == LANE_MOST_EXPANSIONS) {
            return longest;
        }
        const lane_bits retries = expansion->overflows & LANE_MASK(expansion->faults.infinite == 0);
        const lane_bits chosen =
            tape->switches && !request->stays_on_edges
                ? lane_choose_sides(tape, step->order - 1, step->orders - 1.0, expansion->pool)
                : (lane_bits){0};
        shrink = lane_select(retries, shrink * LANE_SMALLER_UNIT, shrink);
        if (!lane_any(request->wanted & LANE_MASK(step->fault == 0) & (retries | chosen))) {
            return longest;
        }
    }
}

void LANE_SHARED(dpi_expand_step)(const lane_model *model, const lane_request *request,
                                  const lane_state *state, lane_expansion *expansion,
                                  lane_stored *dense, lane_step *step) {
    const lane longest = lane_expand(model, request, state, expansion, dense, step);
    lane least_speed = lane_all(0);
    if (lane_tape_of(model) != NULL || model->cart != NULL) {
        /* From rest under a force that starts at 0, it is what the finest step would give. */
        const lane x = step->finest * lane_reciprocal_power(step->unit);
        lane second[LANE_LINKS];
        LANE_FOR_LINKS (i) {
            second[i] = dense[LANE_VARIABLES + LANE_LINKS + i];
        }
        least_speed =
            lane_largest(second) * (x * x) + (DPI_SMALLEST_VALUE + request->plan->least_speed);
    }
    step->length =
        lane_natural_length(request, &expansion->series, dense, step, longest, least_speed);
    if (model->extra > 0 && lane_any(request->wanted & ~step->covered)) {
        const lane shared = lane_shared_speed(model, &expansion->series);
        const lane x = lane_extra_length(model, request->plan, expansion->extra, shared);
        step->length = lane_select(step->covered, step->length,
                                   lane_min(x * lane_abs(step->unit), step->length));
    }
}

DPI_OUTLINE void lane_step_in_pool(const lane_model *model, const lane_request *request,
                                   const lane_state *state, lane_stored *dense, lane_step *step,
                                   lane *pool) {
    lane_expansion expansion;
    expansion.pool = pool;
    LANE_SHARED(dpi_expand_step)(model, request, state, &expansion, dense, step);
    LANE_SHARED(dpi_end_step)(model, request, &expansion, dense, lane_all(0), step);
}

/* A frame of its own, so that only a formula pays for the pool. */
DPI_OUTLINE void lane_step_with_formula(const lane_model *model, const lane_request *request,
                                        const lane_state *state, lane_stored *dense,
                                        lane_step *step) {
    lane pool[DPI_POOL_SLOTS(LANE_WIDTH)];
    lane_step_in_pool(model, request, state, dense, step, pool);
    const dpi_tape *tape = model->tape;
    for (int n = tape->leaf_end, s = 0; request->sides != NULL && n < tape->written_end; n++) {
        if (lane_is_watched(tape, &tape->node[n])) {
            request->sides[s++] = LANE_AT(pool[n], 0);
        }
    }
}

void LANE_SHARED(dpi_loaded_step)(const lane_model *model, const lane_request *request,
                                  const lane_state *state, lane_stored *dense, lane_step *step) {
    if (lane_tape_of(model) != NULL) {
        lane_step_with_formula(model, request, state, dense, step);
    } else {
        lane_step_in_pool(model, request, state, dense, step, NULL);
    }
}

#endif
