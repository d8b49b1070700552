/* The stepping loop across lanes. Each element of a lane holds one member, which takes steps of its
 * own length and then makes way for the next. Sets of elements are bit flags. */
#ifndef LANE_BATCH_H
#define LANE_BATCH_H

#include "ensemble/batch.h"
#include "methods/taylor_lanes.h"

typedef struct {
    lane_coefficients k;
    lane_state state;
    lane_clock clock;
    lane target; /* The time of the member's next sample. */
    lane steps;
    lane checkpoint;
    lane dense[DP_MAX_DEGREE * LANE_VARIABLES];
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
    member->watchdog = (dpi_watchdog){0};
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
    const bool plain = batch->members.varied_count == 0 && batch->flip_times == NULL &&
                       batch->time_count > 0 && batch->times[0] != 0;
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
        (lane_clock){lane_where(~fresh, vector->clock.hi), lane_where(~fresh, vector->clock.lo)};
    vector->steps = lane_where(~fresh, vector->steps);
    const double budget = batch->run->settings.option[DP_OPTION_BUDGET];
    vector->checkpoint =
        lane_select(fresh, lane_all(budget < DPI_WATCHDOG_WINDOW ? budget : DPI_WATCHDOG_WINDOW),
                    vector->checkpoint);
}

DPI_INLINE dpi_state lane_state_at(const lane_state *state, unsigned e) {
    dpi_state one;
    for (size_t n = 0; n < sizeof one / sizeof(double); n++) {
        memcpy((double *)&one + n, (const double *)state + n * LANE_WIDTH + e, sizeof(double));
    }
    return one;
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

/* Searches exactly only where a bound on the swing comes near the upright. */
DPI_INLINE void lane_find_flips(dpi_batch *batch, lane_members *vector, lane x, lane x_end,
                                lane unit) {
    const int order = batch->run->step.stepper.taylor.order;
    lane reach[LANE_LINKS] = {0};
    for (int n = order - 1; n >= 0; n--) {
        LANE_FOR_LINKS (i) {
            reach[i] = (reach[i] + lane_abs(vector->dense[n * LANE_VARIABLES + i])) * x_end;
        }
    }
    LANE_FOR_LINKS (i) {
        reach[i] += lane_abs(vector->state.y[i]);
    }
    const unsigned near = vector->active & lane_flags(LANE_MASK(lane_largest(reach) > 3.14159));
    LANE_FOR_EACH (e, near) {
        dpi_link_motion motion[2];
        for (int i = 0; i < 2; i++) {
            motion[i].turns = LANE_AT(vector->state.turns[i], e);
            motion[i].x_end = LANE_AT(x_end, e);
            motion[i].angle.degree = order;
            motion[i].angle.coefficient[0] = LANE_AT(vector->state.y[i], e);
            for (int n = 0; n < order; n++) {
                motion[i].angle.coefficient[n + 1] =
                    LANE_AT(vector->dense[n * LANE_VARIABLES + i], e);
            }
        }
        const dpi_clock start_time = {LANE_AT(vector->clock.hi, e), LANE_AT(vector->clock.lo, e)};
        if (dpi_member_flips(batch, &vector->member[e], motion, LANE_AT(x, e), start_time,
                             LANE_AT(unit, e))) {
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

DPI_INLINE void lane_step_members(dpi_batch *batch, lane_members *vector) {
    const dpi_taylor_plan *plan = &batch->run->step.stepper.taylor;
    const double direction = batch->direction;
    lane unit;
    const lane length = lane_taylor_step(&vector->k, vector->terms, plan, direction, &vector->state,
                                         vector->dense, &unit);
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
        if (batch->flip_times != NULL) {
            lane_find_flips(batch, vector, x, length * per_unit, unit);
        }
        const unsigned arrived = vector->active & lane_flags(LANE_MASK(remaining <= length));
        more = arrived != 0 ? lane_store_samples(batch, vector, arrived, &moved) : 0;
    } while (more != 0);
    vector->state = moved;
    vector->clock = lane_clock_plus(vector->clock, direction * length);
    vector->steps += 1.0;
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
        if (vector.active != 0) {
            lane_step_members(batch, &vector);
        }
    }
}

#endif
