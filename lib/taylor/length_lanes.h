/* Where a step under loads ends: at its first switch, or sooner if its forces cannot be trusted
 * that far. Lengths here are in the step's x.
 *
 * At a singular point, such as the zero of a root or a layer thinner than the clock resolves, not
 * even the finest step can be trusted. The step then leaps across by Euler's method, which is exact
 * to rounding over so short a time unless the force has a pole. */
#ifndef LANE_LENGTH_H
#define LANE_LENGTH_H

#include "formula/trust_lanes.h"
#include "taylor/degree_lanes.h"
#include "taylor/radius_lanes.h"
#include "taylor/switches_lanes.h"

/* A force's error is largest at the end of a step, and its mean is some 20 times less. So this many
 * times the plan's aim is seldom exceeded by a step that the rates' own series allow. */
#define LANE_ALLOWANCE 96.0

/* The most steps that a smooth motion takes in its own time. */
#define LANE_USUAL_STEPS 64.0

/* A leap may give the rates at most this share of their size. More, and it has met a pole. */
#define LANE_POLE_IMPULSE 0x1p-36
/* How far ahead a pole is looked for, in finest steps. */
#define LANE_POLE_DISTANCE 64.0

/* A rate, in the motion's own time, whose fourth power is still a normal number. */
#define LANE_LEAST_LIFT 1e-60

/* From the longest step down to the finest takes some 30 rounds. */
enum { LANE_MOST_SHRINKINGS = 64 };

/* A held joint's rate shows nothing of a formula's forces, but its holding torque does. */
DPI_INLINE lane lane_holding_length(const lane_model *model, const dpi_taylor_plan *plan,
                                    const lane_expansion *expansion, const lane_step *step,
                                    lane x) {
    const lane_mode *mode = &expansion->mode;
    for (int j = 0; j < lane_joint_count(model) && step->order == plan->order; j++) {
        const lane room = lane_min(mode->high[j] - mode->torque[j], mode->torque[j] - mode->low[j]);
        const lane radius = lane_log2_radius(expansion->holding[j], plan->order - 1,
                                             lane_min(room, lane_all(1e300)));
        x = lane_select(mode->held[j] & ~step->covered,
                        lane_min(x, lane_rough_exp2(radius + plan->log2_stride)), x);
    }
    return x;
}

DPI_OUTLINE void lane_search_step(const lane_model *model, const lane_expansion *expansion,
                                  const lane_stored *dense, const lane_step *step, lane_bits wanted,
                                  lane_bits in_formula, lane_search *search) {
    for (int j = 0; j < lane_joint_count(model) && (model->terms & DPI_CONTACT_TERMS); j++) {
        lane_search_moving_joint(&expansion->joints, &expansion->mode, expansion->slip[j], j, dense,
                                 expansion->extra, step->order, wanted, search);
    }
    for (int j = 0; j < lane_joint_count(model) && expansion->holds; j++) {
        lane_search_held_joint(&expansion->mode, expansion->holding[j], j, step->order, wanted,
                               search);
    }
    if (lane_tape_of(model) != NULL && lane_tape_of(model)->switches) {
        lane_search_formula(lane_tape_of(model), expansion->pool, step->order, step->orders - 1.0,
                            in_formula, search);
    }
}

/* What the doubts of the other drives do to the extra states over x, each relative to its size. */
DPI_OUTLINE lane lane_extra_doubt(const lane_model *model, const lane_expansion *expansion,
                                  const lane_step *step, lane x, lane allowed,
                                  const lane_doubts *doubts) {
    lane sum = lane_all(0);
    for (int v = lane_first_driven(model); v < model->extra; v++) {
        lane per_drive = x * lane_abs(step->unit);
        lane size = lane_size_over(&expansion->extra[v], step->order, x);
        if (v == 1 && model->cart != NULL) {
            const lane_mode *mode = &expansion->mode;
            per_drive /= expansion->cart.free_mass;
            size += lane_shared_speed(model, &expansion->series);
            if (expansion->holds) {
                size += lane_where(mode->held[LANE_CART],
                                   lane_abs(mode->torque[LANE_CART]) * per_drive);
            }
        }
        sum += doubts->extra[0][v] * per_drive / (allowed * size + DPI_SMALLEST_VALUE);
        if (model->tape->node_count > model->tape->motion_end) {
            sum += doubts->extra[1][v] * per_drive /
                   (allowed * expansion->varied_size[v] + DPI_SMALLEST_VALUE);
        }
    }
    return sum;
}

/* How many times too large the doubts of a step of length x are. `varied_speed` is the size of the
 * variation that the tape carries. */
DPI_INLINE lane lane_distrust(const lane_model *model, const lane_request *request,
                              const lane_expansion *expansion, const lane_stored *dense,
                              const lane_step *step, lane varied_speed, lane x,
                              lane_doubts *doubts) {
    lane_find_doubts(lane_tape_of(model), x, step->order - 1, step->orders - 1.0, expansion->pool,
                     doubts);
    const lane per_torque = lane_largest(model->k->per_inertia) * (x * lane_abs(step->unit));
    lane first[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        first[i] = dense[LANE_LINKS + i];
    }
    lane speed = lane_largest(expansion->series.term[0].rate) + lane_largest(first) * x +
                 request->plan->least_speed;
    for (int j = 0; j < 2 && expansion->holds; j++) {
        speed +=
            lane_where(expansion->mode.held[j], lane_abs(expansion->mode.torque[j]) * per_torque);
    }
    /* Many short steps must not add up to more error than one of a usual length. */
    const lane share =
        lane_min(lane_all(1), LANE_USUAL_STEPS * x * lane_abs(step->unit) / step->own_time);
    const lane allowed =
        LANE_ALLOWANCE * lane_max(request->plan->aim * share, lane_all(DPI_LEAST_AIM));
    return (doubts->torque * per_torque / (allowed * speed + DPI_SMALLEST_VALUE) +
            doubts->variation * per_torque / (allowed * varied_speed + DPI_SMALLEST_VALUE)) +
           (doubts->switches / allowed +
            (model->extra > 0 ? lane_extra_doubt(model, expansion, step, x, allowed, doubts)
                              : lane_all(0)));
}

/* Shrinks x until it is trusted, or else is below `finest`. */
DPI_INLINE lane lane_trusted_length(const lane_model *model, const lane_request *request,
                                    const lane_expansion *expansion, const lane_stored *dense,
                                    lane_step *step, lane varied_speed, lane x, lane finest,
                                    lane_bits open) {
    for (int round = 0; round < LANE_MOST_SHRINKINGS && lane_any(open); round++) {
        lane_doubts doubts;
        const lane excess =
            lane_distrust(model, request, expansion, dense, step, varied_speed, x, &doubts);
        step->near_edge |= open & doubts.near_edge & LANE_MASK(excess <= 1);
        open &= ~LANE_MASK(excess <= 1);
        /* An error of the series falls as a high power of x. Any other is found by halving. */
        const lane by_order =
            0.9 *
            lane_rough_exp2(-lane_rough_log2(lane_min(excess, lane_all(1e100))) / step->orders);
        x = lane_select(open, x * lane_max(by_order, lane_all(round < 4 ? 0.5 : 0.25)), x);
        open &= LANE_MASK(x >= finest);
    }
    return lane_where(~open, x);
}

/* From the sizes of a series' orders 0, 1 and 2. */
DPI_INLINE lane_bits lane_is_steep(lane size, lane first, lane second, lane finest) {
    return LANE_MASK(first * finest > LANE_POLE_IMPULSE * size) &
           ~LANE_MASK(second * (LANE_POLE_DISTANCE * finest) < 0.125 * first);
}

/* A pole is a division by what may be zero, under which the force is steep and too large to leap
 * over. A quotient that stays finite, such as x/abs(x), is none. */
DPI_RARE lane lane_find_pole(const lane_model *model, const lane_expansion *expansion,
                             const lane_stored *dense, const lane_step *step, lane finest) {
    lane_doubts doubts;
    lane_find_doubts(lane_tape_of(model), LANE_POLE_DISTANCE * finest, 3, lane_all(3),
                     expansion->pool, &doubts);
    lane first[LANE_LINKS];
    lane second[LANE_LINKS];
    LANE_FOR_LINKS (i) {
        first[i] = dense[LANE_LINKS + i];
        second[i] = dense[LANE_VARIABLES + LANE_LINKS + i];
    }
    const lane speed = lane_largest(expansion->series.term[0].rate) + 1.0 / step->own_time;
    lane_bits steep = lane_is_steep(speed, lane_largest(first), lane_largest(second), finest);
    for (int v = lane_first_driven(model); v < model->extra; v++) {
        const lane *own = expansion->extra[v].at;
        const bool is_cart = v == 1 && model->cart != NULL;
        const lane size =
            lane_abs(own[0]) +
            (is_cart ? LANE_PARAMETER(model->p, DP_L1) / step->own_time : lane_all(0));
        steep |= lane_is_steep(size, lane_abs(own[1]), lane_abs(own[2]), finest);
    }
    return lane_where(steep, doubts.pole);
}

/* Gets the motion off a singular point that leaps have not left, by a move below rounding. Euler's
 * method never moves a variable that has no slope, so its next two orders over x are added. A
 * rate whose square would underflow, as far out on a pulse's tail, grows until it does not. */
DPI_INLINE void lane_lift_slopes(const lane_series *series, const lane_step *step, lane_bits wanted,
                                 lane x, lane_stored *dense) {
    const lane pace = 1.0 / step->own_time;
    for (int v = 0; v < LANE_VARIABLES; v++) {
        const bool is_rate = v >= LANE_LINKS;
        const lane rest = (dense[LANE_VARIABLES + v] + dense[2 * LANE_VARIABLES + v] * x) * x;
        const lane_bits is_slight =
            LANE_MASK(lane_abs(rest * x) <= DBL_EPSILON * (is_rate ? pace : lane_all(1)));
        lane slope = dense[v] + lane_where(is_slight, rest);
        if (is_rate) {
            const lane least = LANE_LEAST_LIFT * pace;
            const lane size = lane_abs(series->term[0].rate[v - LANE_LINKS]) + lane_abs(slope * x);
            slope = lane_select(LANE_MASK(size < least), lane_sign(slope) * least / x, slope);
        }
        dense[v] = lane_select(wanted, slope, dense[v]);
    }
}

/* Makes the step a leap in the elements of `step->leaps`, and gives its length there. */
DPI_RARE lane lane_leap(const lane_model *model, const lane_request *request,
                        lane_expansion *expansion, lane_stored *dense, lane_step *step,
                        lane_search *search) {
    const lane per_unit = lane_reciprocal_power(step->unit);
    const lane_bits leaps = step->leaps;
    if (lane_tape_of(model)->is_checked) {
        const lane pole = lane_find_pole(model, expansion, dense, step, step->finest * per_unit);
        step->fault = lane_select(leaps & LANE_MASK(step->fault == 0), pole, step->fault);
    }
    const lane length = lane_shortest_step(step->own_time, request->t,
                                           lane_tape_of(model)->is_timed, request->stalls);
    step->shortest = lane_select(leaps, length, step->shortest);
    lane_lift_slopes(&expansion->series, step,
                     leaps & LANE_MASK(request->stalls >= LANE_LONG_STALL), length * per_unit,
                     dense);
    step->orders = lane_select(leaps, lane_all(1), step->orders);
    lane_drop_orders(model, ~leaps, 2, step->order, expansion, dense);
    lane_search again = lane_new_search(lane_min(length, request->span) * per_unit);
    lane_search_step(model, expansion, dense, step, leaps, (lane_bits){0}, &again);
    search->x = lane_select(leaps, again.x, search->x);
    search->cause = lane_select(leaps, again.cause, search->cause);
    for (int j = 0; j < LANE_JOINTS; j++) {
        search->halt[j] = lane_select(leaps, again.halt[j], search->halt[j]);
    }
    return again.end;
}

void LANE_SHARED(dpi_end_step)(const lane_model *model, const lane_request *request,
                               lane_expansion *expansion, lane_stored *dense, lane varied_speed,
                               lane_step *step) {
    const dpi_tape *tape = lane_tape_of(model);
    const lane unit = lane_abs(step->unit);
    const lane per_unit = lane_reciprocal_power(unit);
    const lane finest = lane_min(step->finest, request->span) * per_unit;
    const lane_bits sound = request->wanted & LANE_MASK(step->fault == 0);
    lane_search search = lane_new_search(step->length * per_unit);
    step->leaps = step->near_edge = (lane_bits){0};
    if (tape != NULL) {
        if (expansion->holds) {
            search.end = lane_holding_length(model, request->plan, expansion, step, search.end);
        }
        step->leaps = sound & (expansion->overflows | ~LANE_MASK(search.end >= finest));
    }
    if ((tape != NULL && tape->switches) || (model->terms & DPI_CONTACT_TERMS)) {
        lane_search_step(model, expansion, dense, step, sound & ~step->leaps, sound & ~step->leaps,
                         &search);
    }
    const lane shortest = lane_min(step->shortest, request->span) * per_unit;
    lane x = lane_min(lane_max(search.x, shortest), search.end);
    if (tape != NULL && tape->is_checked) {
        const lane trusted = lane_trusted_length(model, request, expansion, dense, step,
                                                 varied_speed, x, finest, sound & ~step->leaps);
        step->leaps |= sound & LANE_MASK(trusted < x) & LANE_MASK(trusted < finest);
        search.x = lane_select(LANE_MASK(search.x > trusted), lane_all(INFINITY), search.x);
        x = trusted;
    }
    if (lane_any(step->leaps)) {
        x = lane_select(step->leaps, lane_leap(model, request, expansion, dense, step, &search), x);
    }
    step->length = x * unit;
    step->cause = search.cause;
    step->switched = lane_is_finite(search.x);
    for (int j = 0; j < LANE_JOINTS; j++) {
        step->held[j] = expansion->mode.held[j];
        step->halted[j] = LANE_MASK(search.halt[j] <= x * (1 + 8 * DBL_EPSILON));
    }
    const lane_bits in_layer =
        tape != NULL ? LANE_MASK(step->length < request->span) : (lane_bits){0};
    step->stalls = lane_count_stalls(request->stalls, step->switched | step->leaps, in_layer,
                                     step->length, step->shortest);
    /* Leaps that lead nowhere, from a state at which some value is infinite, are that value's. */
    step->fault = lane_select(LANE_MASK(step->stalls >= (double)DPI_MOST_STALLS) & sound,
                              expansion->faults.infinite, step->fault);
}

#endif
