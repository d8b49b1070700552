/* The stepping loop across lanes. Each element of a lane holds one member, which takes steps of its
 * own length and then makes way for the next. Sets of elements are bit flags. */
#ifndef LANE_BATCH_H
#define LANE_BATCH_H

#include "ensemble/batch.h"
#include "math/elementary.h"
#include "methods/landing_lanes.h"

typedef struct {
    lane_coefficients k;
    lane_state state;
    lane_clock clock;
    lane target; /* The time of the member's next sample. */
    lane steps;
    lane checkpoint;
    lane stalls;
    lane dense[DP_MAX_DEGREE * LANE_VARIABLES];
    lane p[DPI_SLOT_COUNT];
    unsigned active;
    unsigned terms;
    dpi_member member[LANE_WIDTH];
} lane_members;

DPI_INLINE void lane_load_model(lane_members *vector, unsigned e, const dpi_model *model) {
    for (size_t n = 0; n < sizeof(dpi_coefficients) / sizeof(double); n++) {
        memcpy((char *)&vector->k + n * sizeof(lane) + e * sizeof(double),
               (const char *)&model->coefficients + n * sizeof(double), sizeof(double));
    }
    vector->terms |= model->terms;
    for (int slot = 0; slot < DPI_SLOT_COUNT; slot++) {
        LANE_AT(vector->p[slot], e) = model->parameters.value[slot];
    }
}

/* False when no member is left to load. The start is stored as given, to be wrapped in a vector. */
DPI_INLINE bool lane_load_member(dpi_batch *batch, lane_members *vector, unsigned e, bool plain) {
    dpi_member *member = &vector->member[e];
    do {
        if (batch->admitted == batch->members.count) {
            return false;
        }
        member->index = batch->admitted++;
        member->sampled = 0;
    } while (!plain && !dpi_prepare_member(batch, member));
    member->watchdog = (dpi_watchdog){.origin = batch->members.start_time,
                                      .window_start = batch->members.start_time};
    if (batch->members.varied_count > 0) {
        lane_load_model(vector, e, member->model);
    }
    const dp_state *start = &batch->members.starts[member->index];
    LANE_AT(vector->state.y[0], e) = start->theta1;
    LANE_AT(vector->state.y[1], e) = start->theta2;
    LANE_AT(vector->state.y[2], e) = start->omega1;
    LANE_AT(vector->state.y[3], e) = start->omega2;
    LANE_AT(vector->target, e) = batch->times[member->sampled];
    return true;
}

DPI_INLINE void lane_finish_elements(dpi_batch *batch, lane_members *vector, unsigned elements,
                                     dp_status status) {
    LANE_FOR_EACH (e, elements) {
        dpi_finish_member(batch, &vector->member[e], status);
    }
    vector->active &= ~elements;
}

DPI_INLINE void lane_fill_elements(dpi_batch *batch, lane_members *vector) {
    const bool plain = batch->members.varied_count == 0 && batch->samples != NULL &&
                       !(vector->terms & DPI_CONTACT_TERMS) && batch->time_count > 0 &&
                       batch->times[0] != batch->members.start_time;
    unsigned loaded = 0;
    LANE_FOR_EACH (e, ~vector->active) {
        loaded |= (unsigned)lane_load_member(batch, vector, e, plain) << e;
    }
    vector->active |= loaded;
    const unsigned invalid = loaded & ~lane_flags(lane_in_range(vector->state.y));
    LANE_FOR_EACH (e, invalid) {
        dpi_state unused;
        lane_finish_elements(
            batch, vector, 1U << e,
            dpi_read_state(&batch->members.starts[vector->member[e].index], &unused, batch->cause));
    }
    const lane_bits fresh = lane_mask_of(loaded);
    lane_state start;
    lane_start_state(vector->state.y, &start);
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        vector->state.y[v] = lane_select(fresh, start.y[v], vector->state.y[v]);
        vector->state.carry[v] = lane_where(~fresh, vector->state.carry[v]);
    }
    LANE_FOR_LINKS (i) {
        vector->state.turns[i] = lane_select(fresh, start.turns[i], vector->state.turns[i]);
    }
    vector->clock =
        (lane_clock){lane_select(fresh, lane_all(batch->members.start_time), vector->clock.hi),
                     lane_where(~fresh, vector->clock.lo)};
    vector->steps = lane_where(~fresh, vector->steps);
    vector->stalls = lane_where(~fresh, vector->stalls);
    const double budget = batch->run->settings.option[DP_OPTION_BUDGET];
    vector->checkpoint =
        lane_select(fresh, lane_all(budget < DPI_WATCHDOG_WINDOW ? budget : DPI_WATCHDOG_WINDOW),
                    vector->checkpoint);
}

/* The rule of range applies to a step's end. That is worked out only where it may matter. */
DPI_INLINE void lane_check_range(dpi_batch *batch, lane_members *vector, const lane_state *moved,
                                 lane x_end) {
    const lane_bits safe =
        lane_in_range(moved->y) & LANE_MASK(lane_largest(moved->turns) < DPI_MANY_TURNS);
    const unsigned doubtful = vector->active & ~lane_flags(safe);
    if (doubtful == 0) {
        return;
    }
    lane change[LANE_VARIABLES];
    lane_state end;
    lane_dense_change(vector->dense, batch->run->step.stepper.taylor.order, x_end, change);
    lane_move_state(&vector->state, change, &end);
    LANE_FOR_EACH (e, doubtful) {
        const dpi_state state = lane_state_at(&end, e);
        const dp_status status = dpi_check_range(vector->member[e].model, DPI_RATES, &state,
                                                 LANE_AT(vector->clock.hi, e), batch->cause);
        lane_finish_elements(batch, vector, (unsigned)(status != DP_OK) << e, status);
    }
}

/* Hands over the members that are nearly still, or that have reached a checkpoint. */
DPI_INLINE void lane_review_elements(dpi_batch *batch, lane_members *vector) {
    const lane speed = lane_largest(&vector->state.y[LANE_LINKS]);
    const unsigned due =
        vector->active & lane_flags(LANE_MASK(speed <= vector->k.quiet_rate[0]) |
                                    LANE_MASK(vector->steps >= vector->checkpoint));
    if (due == 0) {
        return;
    }
    LANE_FOR_EACH (e, due) {
        dpi_state state = lane_state_at(&vector->state, e);
        double checkpoint = 0;
        if (!dpi_review_member(batch, &vector->member[e], &state, LANE_AT(vector->clock.hi, e),
                               LANE_AT(vector->steps, e), &checkpoint)) {
            vector->active &= ~(1U << e);
        }
        LANE_AT(vector->checkpoint, e) = checkpoint;
    }
}

/* Searches exactly only where a bound on the swing comes near the upright or the section. */
DPI_INLINE void lane_find_crossings(dpi_batch *batch, lane_members *vector, lane x, lane x_end,
                                    lane unit) {
    const int order = batch->run->step.stepper.taylor.order;
    lane reach[LANE_LINKS] = {0};
    for (int n = order - 1; n >= 0; n--) {
        LANE_FOR_LINKS (i) {
            reach[i] = (reach[i] + lane_abs(vector->dense[n * LANE_VARIABLES + i])) * x_end;
        }
    }
    lane_bits near = {0};
    LANE_FOR_LINKS (i) {
        if (batch->flip_times != NULL || i == batch->section.link) {
            lane turns;
            const double level = batch->flip_times != NULL ? DPI_PI : batch->section.level;
            near |= LANE_MASK(lane_abs(lane_wrap(vector->state.y[i] - level, &turns)) <=
                              reach[i] + 1e-6);
        }
    }
    LANE_FOR_EACH (e, vector->active & lane_flags(near)) {
        dpi_member_step step;
        step.start = lane_state_at(&vector->state, e);
        step.start_time = (dpi_clock){LANE_AT(vector->clock.hi, e), LANE_AT(vector->clock.lo, e)};
        step.degree = order;
        step.unit = LANE_AT(unit, e);
        step.x_end = LANE_AT(x_end, e);
        for (int n = 0; n < order * LANE_VARIABLES; n++) {
            step.dense[n / 4][n % 4] = LANE_AT(vector->dense[n], e);
        }
        if (dpi_search_member(batch, &vector->member[e], &step, LANE_AT(x, e))) {
            vector->active &= ~(1U << e);
        }
    }
}

/* Stores the samples of the elements that have arrived. Returns those of them that have more to
 * take.
 */
DPI_INLINE unsigned lane_store_samples(dpi_batch *batch, lane_members *vector, unsigned arrived,
                                       const lane_state *state) {
    lane y[LANE_VARIABLES];
    lane_unwrap_state(state, y);
    if (vector->terms & DPI_CONTACT_TERMS) {
        lane_keep_within_stops(vector->p, y);
    }
    unsigned finished = 0;
    LANE_FOR_EACH (e, arrived) {
        dpi_member *member = &vector->member[e];
        if (batch->samples != NULL) {
            batch->samples[member->index * batch->time_count + member->sampled] =
                (dp_state){LANE_AT(y[0], e), LANE_AT(y[1], e), LANE_AT(y[2], e), LANE_AT(y[3], e)};
        }
        if (++member->sampled < batch->time_count) {
            LANE_AT(vector->target, e) = batch->times[member->sampled];
        } else {
            finished |= 1U << e;
            dpi_record_status(batch, member, DP_OK);
        }
    }
    vector->active &= ~finished;
    return arrived & ~finished;
}

/* Gives the unit. The members that it fails are finished. */
DPI_OUTLINE lane lane_step_under_loads(dpi_batch *batch, lane_members *vector,
                                       const lane_model *model, const lane_request *request,
                                       lane_step *step) {
    lane pool[LANE_POOL];
    lane_expansion expansion;
    expansion.pool = pool;
    lane_loaded_step(model, request, &vector->state, &expansion, vector->dense, step);
    vector->stalls = step->stalls;
    LANE_FOR_EACH (e, vector->active & lane_flags(lane_has_failed(expansion.fault, step))) {
        lane_finish_elements(
            batch, vector, 1U << e,
            dpi_explain_step(batch, LANE_AT(expansion.fault, e), LANE_AT(request->t, e)));
    }
    return expansion.series.unit;
}

/* `loaded` is known to the compiler, so that a plain model pays for none of it. */
DPI_INLINE void lane_step_members(dpi_batch *batch, lane_members *vector, bool loaded) {
    const dpi_taylor_plan *plan = &batch->run->step.stepper.taylor;
    const double direction = batch->direction;
    const lane_model model = {.k = &vector->k,
                              .p = vector->p,
                              .tape = dpi_tape_of(&batch->run->model),
                              .terms = vector->terms};
    const lane_request request = {.t = vector->clock.hi,
                                  .span = lane_all(INFINITY),
                                  .stalls = vector->stalls,
                                  .wanted = lane_mask_of(vector->active),
                                  .plan = plan,
                                  .direction = direction};
    lane_step step;
    lane unit;
    if (loaded) {
        unit = lane_step_under_loads(batch, vector, &model, &request, &step);
    }
    const lane length = loaded ? step.length
                               : lane_taylor_step(&vector->k, vector->terms, plan, direction,
                                                  &vector->state, vector->dense, &unit);
    const lane per_unit = lane_reciprocal_power(unit);

    /* The last round takes every element that is not finished to the end of its step. */
    lane_state moved;
    unsigned more = 0;
    do {
        const lane remaining = direction * lane_time_until(vector->clock, vector->target);
        const lane x = lane_min(remaining, length) * per_unit;
        lane change[LANE_VARIABLES];
        lane_dense_change(vector->dense, plan->order, x, change);
        lane_move_state(&vector->state, change, &moved);
        lane_check_range(batch, vector, &moved, length * per_unit);
        if (loaded && (vector->terms & DPI_CONTACT_TERMS) && lane_any(step.switched)) {
            lane_impact impact;
            lane_land(&model, &request, &step, vector->dense, unit,
                      step.switched & LANE_MASK(remaining >= length), &moved, &impact);
        }
        if (batch->samples == NULL) {
            lane_find_crossings(batch, vector, x, length * per_unit, unit);
        }
        const unsigned arrived = vector->active & lane_flags(LANE_MASK(remaining <= length));
        more = arrived != 0 ? lane_store_samples(batch, vector, arrived, &moved) : 0;
    } while (more != 0);
    vector->state = moved;
    vector->clock = lane_clock_plus(vector->clock, direction * length);
    vector->steps += 1.0;
}

/* Its series have a frame of their own: under a formula's, they would overrun a small stack. */
DPI_OUTLINE void lane_step_plain_members(dpi_batch *batch, lane_members *vector) {
    lane_step_members(batch, vector, false);
}

DPI_INLINE void lane_run_batch(dpi_batch *batch) {
    lane_members vector;
    memset(&vector, 0, offsetof(lane_members, member));
    LANE_FOR_EACH (e, LANE_EVERY_ELEMENT) {
        vector.member[e].model = &batch->run->model;
        lane_load_model(&vector, e, vector.member[e].model);
    }
    for (unsigned round = 1; batch->finished < batch->members.count; round++) {
        if (round % DPI_PROGRESS_INTERVAL == 0 && !dpi_report_progress(batch)) {
            lane_finish_elements(batch, &vector, vector.active, DP_ERROR_CALLBACK);
            return;
        }
        if (vector.active != LANE_EVERY_ELEMENT && batch->admitted < batch->members.count) {
            lane_fill_elements(batch, &vector);
        }
        lane_review_elements(batch, &vector);
        if (vector.active != 0 && (vector.terms & DPI_LOAD_TERMS)) {
            lane_step_members(batch, &vector, true);
        } else if (vector.active != 0) {
            lane_step_plain_members(batch, &vector);
        }
    }
}

#endif
