/* Runs a batch across the elements of a lane. Each element is a seat: its member takes steps of its
 * own length, and on finishing gives the seat to the next. Sets of seats are bit flags. */
#ifndef LANE_BATCH_H
#define LANE_BATCH_H

#include "ensemble/batch.h"
#include "methods/taylor_lanes.h"

#define LANE_EVERY_SEAT ((1U << LANE_WIDTH) - 1)
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared. */
#define LANE_FOR_SEATS(e, seats)                                                                   \
    for (unsigned e = 0; (e) < LANE_WIDTH; (e)++)                                                  \
        if ((seats) >> (e)&1U)

/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
    lane_coefficients k;
    lane_state state;
    lane_clock clock;
    lane target; /* The time of the member's next sample. */
    lane steps;
    lane checkpoint;
    lane dense[DP_MAX_DEGREE * LANE_VARIABLES];
    unsigned taken;
    unsigned terms;
    dpi_member member[LANE_WIDTH];
} lane_crew;

DPI_INLINE void lane_seat_model(lane_crew *crew, unsigned e, const dpi_model *model) {
    for (size_t n = 0; n < sizeof(dpi_coefficients) / sizeof(double); n++) {
        memcpy((char *)&crew->k + n * sizeof(lane) + e * sizeof(double),
               (const char *)&model->coefficients + n * sizeof(double), sizeof(double));
    }
    crew->terms |= model->terms;
}

/* False when no member is left to seat. The start is stored as given, to be wrapped in a vector. */
DPI_INLINE bool lane_seat_member(dpi_batch *batch, lane_crew *crew, unsigned e, bool plain) {
    dpi_member *member = &crew->member[e];
    do {
        if (batch->admitted == batch->members.count) {
            return false;
        }
        member->index = batch->admitted++;
        member->sampled = 0;
    } while (!plain && !dpi_prepare_member(batch, member));
    member->pace = (dpi_pace){0};
    if (batch->members.varied_count > 0) {
        lane_seat_model(crew, e, member->model);
    }
    const dp_state *start = &batch->members.starts[member->index];
    LANE_AT(crew->state.y[0], e) = start->theta1;
    LANE_AT(crew->state.y[1], e) = start->theta2;
    LANE_AT(crew->state.y[2], e) = start->omega1;
    LANE_AT(crew->state.y[3], e) = start->omega2;
    LANE_AT(crew->target, e) = batch->times[member->sampled];
    return true;
}

DPI_INLINE lane_bits lane_mask_of(unsigned seats) {
    lane_bits bit = {0};
    LANE_FOR_SEATS (e, LANE_EVERY_SEAT) {
        LANE_AT(bit, e) = 1U << e;
    }
    return LANE_MASK((bit & seats) != 0);
}

DPI_INLINE lane lane_clear(lane_bits mask, lane x) {
    return lane_from_bits(~mask & lane_to_bits(x));
}

DPI_INLINE void lane_finish_seats(dpi_batch *batch, lane_crew *crew, unsigned seats,
                                  dp_status status) {
    LANE_FOR_SEATS (e, seats) {
        dpi_finish_member(batch, &crew->member[e], status);
    }
    crew->taken &= ~seats;
}

DPI_INLINE void lane_fill_seats(dpi_batch *batch, lane_crew *crew) {
    const bool plain = batch->members.varied_count == 0 && batch->flip_times == NULL &&
                       batch->time_count > 0 && batch->times[0] != 0;
    unsigned seated = 0;
    LANE_FOR_SEATS (e, ~crew->taken) {
        seated |= (unsigned)lane_seat_member(batch, crew, e, plain) << e;
    }
    crew->taken |= seated;
    const unsigned invalid = seated & ~lane_flags(lane_in_range(crew->state.y));
    if (invalid != 0) {
        lane_finish_seats(batch, crew, invalid, DP_ERROR_STATE);
    }
    const lane_bits fresh = lane_mask_of(seated);
    lane_state start;
    lane_start_state(crew->state.y, &start);
    LANE_UNROLL
    for (int v = 0; v < LANE_VARIABLES; v++) {
        crew->state.y[v] = lane_select(fresh, start.y[v], crew->state.y[v]);
        crew->state.carry[v] = lane_clear(fresh, crew->state.carry[v]);
    }
    LANE_FOR_LINKS (i) {
        crew->state.turns[i] = lane_select(fresh, start.turns[i], crew->state.turns[i]);
    }
    crew->clock =
        (lane_clock){lane_clear(fresh, crew->clock.hi), lane_clear(fresh, crew->clock.lo)};
    crew->steps = lane_clear(fresh, crew->steps);
    const double budget = batch->system->settings.option[DP_OPTION_BUDGET];
    crew->checkpoint = lane_select(
        fresh, lane_all(budget < DPI_PACE_WINDOW ? budget : DPI_PACE_WINDOW), crew->checkpoint);
}

/* Hands over the members that are nearly still, or that have reached a checkpoint. */
DPI_INLINE void lane_review_seats(dpi_batch *batch, lane_crew *crew) {
    const lane speed = lane_largest(&crew->state.y[LANE_LINKS]);
    const unsigned due = crew->taken & lane_flags(LANE_MASK(speed <= crew->k.quiet_rate[0]) |
                                                  LANE_MASK(crew->steps >= crew->checkpoint));
    if (due == 0) {
        return;
    }
    LANE_FOR_SEATS (e, due) {
        dpi_state state = {
            .turns = {LANE_AT(crew->state.turns[0], e), LANE_AT(crew->state.turns[1], e)}};
        for (int v = 0; v < LANE_VARIABLES; v++) {
            state.y[v] = LANE_AT(crew->state.y[v], e);
        }
        double checkpoint = 0;
        if (!dpi_review_member(batch, &crew->member[e], &state, LANE_AT(crew->clock.hi, e),
                               LANE_AT(crew->steps, e), &checkpoint)) {
            crew->taken &= ~(1U << e);
        }
        LANE_AT(crew->checkpoint, e) = checkpoint;
    }
}

/* Searches exactly only where a bound on the swing comes near the upright. */
DPI_INLINE void lane_find_flips(dpi_batch *batch, lane_crew *crew, lane x, lane x_end, lane unit) {
    const int order = batch->system->stepper.taylor.order;
    lane reach[LANE_LINKS] = {0};
    for (int n = order - 1; n >= 0; n--) {
        LANE_FOR_LINKS (i) {
            reach[i] = (reach[i] + lane_abs(crew->dense[n * LANE_VARIABLES + i])) * x_end;
        }
    }
    LANE_FOR_LINKS (i) {
        reach[i] += lane_abs(crew->state.y[i]);
    }
    const unsigned near = crew->taken & lane_flags(LANE_MASK(lane_largest(reach) > 3.14159));
    LANE_FOR_SEATS (e, near) {
        dpi_swing swing[2];
        for (int i = 0; i < 2; i++) {
            swing[i].turns = LANE_AT(crew->state.turns[i], e);
            swing[i].x_end = LANE_AT(x_end, e);
            swing[i].angle.degree = order;
            swing[i].angle.coefficient[0] = LANE_AT(crew->state.y[i], e);
            for (int n = 0; n < order; n++) {
                swing[i].angle.coefficient[n + 1] = LANE_AT(crew->dense[n * LANE_VARIABLES + i], e);
            }
        }
        const dpi_clock start_time = {LANE_AT(crew->clock.hi, e), LANE_AT(crew->clock.lo, e)};
        if (dpi_member_flips(batch, &crew->member[e], swing, LANE_AT(x, e), start_time,
                             LANE_AT(unit, e))) {
            crew->taken &= ~(1U << e);
        }
    }
}

/* Stores the samples of the seats that have arrived. Returns those of them that have more to take.
 */
DPI_INLINE unsigned lane_store_samples(dpi_batch *batch, lane_crew *crew, unsigned arrived,
                                       const lane_state *state) {
    lane y[LANE_VARIABLES];
    lane_unwrap_state(state, y);
    unsigned finished = 0;
    LANE_FOR_SEATS (e, arrived) {
        dpi_member *member = &crew->member[e];
        if (batch->samples != NULL) {
            batch->samples[member->index * batch->time_count + member->sampled] =
                (dp_state){LANE_AT(y[0], e), LANE_AT(y[1], e), LANE_AT(y[2], e), LANE_AT(y[3], e)};
        }
        if (++member->sampled < batch->time_count) {
            LANE_AT(crew->target, e) = batch->times[member->sampled];
        } else {
            finished |= 1U << e;
            dpi_record_status(batch, member, DP_OK);
        }
    }
    crew->taken &= ~finished;
    return arrived & ~finished;
}

DPI_INLINE void lane_step_crew(dpi_batch *batch, lane_crew *crew) {
    const dpi_taylor_plan *plan = &batch->system->stepper.taylor;
    const double direction = batch->direction;
    lane unit;
    const lane length =
        lane_taylor_step(&crew->k, crew->terms, plan, direction, &crew->state, crew->dense, &unit);
    const lane per_unit = lane_reciprocal_power(unit);

    /* The last round takes every seat that is not finished to the end of its step. */
    lane_state moved;
    unsigned more = 0;
    do {
        const lane remaining = direction * lane_time_until(crew->clock, crew->target);
        const lane x = lane_min(remaining, length) * per_unit;
        lane change[LANE_VARIABLES];
        lane_dense_change(crew->dense, plan->order, x, change);
        lane_move_state(&crew->state, change, &moved);
        const unsigned lost = crew->taken & ~lane_flags(lane_in_range(moved.y));
        if (lost != 0) {
            lane_finish_seats(batch, crew, lost, DP_ERROR_DIVERGED);
        }
        if (batch->flip_times != NULL) {
            lane_find_flips(batch, crew, x, length * per_unit, unit);
        }
        const unsigned arrived = crew->taken & lane_flags(LANE_MASK(remaining <= length));
        more = arrived != 0 ? lane_store_samples(batch, crew, arrived, &moved) : 0;
    } while (more != 0);
    crew->state = moved;
    crew->clock = lane_clock_plus(crew->clock, direction * length);
    crew->steps += 1.0;
}

DPI_INLINE void lane_run_batch(dpi_batch *batch) {
    lane_crew crew;
    memset(&crew, 0, offsetof(lane_crew, member));
    LANE_FOR_SEATS (e, LANE_EVERY_SEAT) {
        crew.member[e].model = &batch->system->stepper.dynamics.model;
        lane_seat_model(&crew, e, crew.member[e].model);
    }
    for (unsigned round = 1; batch->finished < batch->members.count; round++) {
        if (round % DPI_PROGRESS_INTERVAL == 0 && !dpi_report_progress(batch)) {
            lane_finish_seats(batch, &crew, crew.taken, DP_ERROR_CALLBACK);
            return;
        }
        if (crew.taken != LANE_EVERY_SEAT && batch->admitted < batch->members.count) {
            lane_fill_seats(batch, &crew);
        }
        lane_review_seats(batch, &crew);
        if (crew.taken != 0) {
            lane_step_crew(batch, &crew);
        }
    }
}

#endif
