/* What each task does when a member enters a lane, and when it arrives at one of its times. */
#ifndef LANE_TASKS_H
#define LANE_TASKS_H

#include "base/check.h"
#include "ensemble/group_lanes.h"
#include "math/elementary.h"

enum { LANE_CARRIED_SIZE = sizeof(dp_carried) / sizeof(double) };

/* Starts the variations of this pass in the fresh elements. */
DPI_OUTLINE void lane_aim_variations(const dpi_job *job, lane_group *group, lane_bits fresh) {
    const size_t starts = job->column_count - job->by_count;
    for (int n = 0; n < group->tangent.count; n++) {
        const size_t column = group->first_column + (size_t)n;
        const int32_t by =
            column < starts ? DP_BY_STATE + (int32_t)column : job->by[column - starts];
        lane_variation *variation = &group->tangent.variation[n];
        variation->slot = by < 0 ? LANE_NO_SLOT : dpi_slot_of(by);
        variation->delay = lane_select(fresh, lane_all(NAN), variation->delay);
        for (int v = 0; v < (int)job->width; v++) {
            variation->y[v] =
                lane_select(fresh, lane_all(v == dpi_state_index(by)), variation->y[v]);
        }
        if (by >= 0 && by < DPI_PARAMETER_COUNT) {
            lane_differentiate_constants(&group->models, by, &variation->raw, &variation->cart,
                                         variation->follows);
        }
    }
}

DPI_RARE void lane_begin_growth(const dpi_job *job, lane_group *group, lane_bits fresh) {
    const lane rate = lane_max(group->models.k.force_rate[0], lane_largest(&group->state.y[2]));
    const lane time = 1.0 / lane_max(rate, lane_all(1 / job->duration));
    /* Oblique to every axis, so that no symmetry can hide the fastest growth. */
    const double oblique[DP_MAX_WIDTH] = {2, 4, 5, 6, 3, -4, 5, 2, -3, 4, 6, -5, 3, 2};
    double square = 0;
    for (size_t v = 0; v < job->width; v++) {
        square += oblique[v] * oblique[v];
    }
    lane_variation *variation = group->tangent.variation;
    variation->slot = LANE_NO_SLOT;
    variation->delay = lane_select(fresh, lane_all(NAN), variation->delay);
    for (int v = 0; v < (int)job->width; v++) {
        const lane y = (oblique[v] / sqrt(square)) / lane_weight_of(&group->models, v, time);
        variation->y[v] = lane_select(fresh, y, variation->y[v]);
    }
    lane_growth *growth = &group->growth;
    *growth =
        (lane_growth){lane_select(fresh, time, growth->time), lane_where(~fresh, growth->elapsed),
                      lane_where(~fresh, growth->logarithm),  lane_where(~fresh, growth->weighted),
                      lane_where(~fresh, growth->megno),      lane_where(~fresh, growth->integral)};
}

/* After each step, the displacement's length goes back to 1. MEGNO (Cincotta and Simo, 2000) is
 * Y(t) = (2 / t) times the integral of s d(logarithm(s)). */
DPI_OUTLINE void lane_record_growth(const dpi_job *job, lane_group *group) {
    lane_growth *growth = &group->growth;
    const lane now = (group->clock.hi - job->members.start_time) + group->clock.lo;
    const lane_bits moved = LANE_MASK(now > growth->elapsed);
    lane *y = group->tangent.variation->y;
    lane square =
        (y[0] * y[0] + y[1] * y[1]) + (y[2] * y[2] + y[3] * y[3]) * (growth->time * growth->time);
    for (int v = 4; v < (int)job->width; v++) {
        const lane part = y[v] * lane_weight_of(&group->models, v, growth->time);
        square += part * part;
    }
    const lane_bits gone = LANE_MASK(square < DBL_MIN);
    const lane scale = lane_select(moved & ~gone, 1.0 / lane_sqrt(square), lane_all(1));
    for (size_t v = 0; v < job->width; v++) {
        y[v] *= scale;
    }
    group->tangent.variation->delay *= scale;
    lane tail;
    const lane gain =
        lane_where(moved, lane_select(gone, lane_all(-INFINITY), 0.5 * lane_log(square, &tail)));
    const lane before = growth->megno;
    growth->logarithm += gain;
    growth->weighted += lane_where(moved, (growth->elapsed + now) * gain);
    growth->megno = lane_select(moved, growth->weighted / now, growth->megno);
    growth->integral += lane_where(moved, 0.5 * (before + growth->megno) * (now - growth->elapsed));
    growth->elapsed = lane_max(now, growth->elapsed);
}

/* Sets the pivots' velocity for the frame, and gives its change. */
DPI_INLINE lane_change lane_begin_frame(const dpi_job *job, lane_group *group, lane jolt[2],
                                        lane_bits *suspects) {
    for (int axis = 0; axis < 2; axis++) {
        const lane before =
            lane_gather(&job->crowd->pivot_vx + axis, group->index, LANE_CARRIED_SIZE);
        group->pivot_velocity[axis] =
            job->duration == 0   ? before
            : job->moves != NULL ? lane_gather(job->moves + axis, group->index, 2) / job->duration
                                 : lane_all(0);
        jolt[axis] = group->pivot_velocity[axis] - before;
    }
    return lane_set_pivot_velocity(&group->models, group->pivot_velocity, suspects);
}

/* Makes the times of their next knots the targets of `elements`. */
DPI_INLINE void lane_aim_at_knots(const dpi_job *job, lane_group *group, unsigned elements) {
    if (job->periods != NULL) {
        LANE_FOR_EACH (e, elements) {
            LANE_AT(group->target, e) = dpi_time_of(job, &group->member[e]);
        }
    } else if (job->time_count > 0) {
        size_t knot[LANE_WIDTH];
        LANE_UNROLL_FULLY
        for (unsigned e = 0; e < LANE_WIDTH; e++) {
            knot[e] = elements >> e & 1U ? group->member[e].knot : 0;
        }
        group->target =
            lane_select(lane_mask_of(elements), lane_gather(job->times, knot, 1), group->target);
    }
}

/* Gives the next items to the idle elements, and returns those. `row` receives where they start, in
 * the table of starts, and `t` when. */
DPI_INLINE unsigned lane_assign_items(dpi_job *job, lane_group *group, size_t row[LANE_WIDTH],
                                      lane *t) {
    const size_t intervals = job->time_count > 0 ? job->time_count - 1 : 0;
    const bool by_intervals = job->task == DPI_INTERVALS;
    DPI_ASSUME(!by_intervals || intervals > 0);
    const size_t items = job->item_count;
    size_t item = job->admitted;
    size_t index = by_intervals ? item / intervals : item;
    size_t knot = by_intervals ? item % intervals + 1 : 0;
    size_t first_knot[LANE_WIDTH] = {0};
    unsigned fresh = 0;
    LANE_FOR_EACH (e, item < items ? ~group->active : 0) {
        group->member[e].index = group->index[e] = index;
        group->member[e].knot = knot;
        group->interval[e] = by_intervals ? item : item * intervals;
        first_knot[e] = knot - by_intervals;
        fresh |= 1U << e;
        item++;
        index += !by_intervals || knot == intervals;
        knot = by_intervals ? (knot == intervals ? 1 : knot + 1) : 0;
    }
    job->admitted = item;
    for (unsigned e = 0; e < LANE_WIDTH; e++) {
        row[e] = by_intervals ? group->interval[e] + group->index[e] : group->index[e];
    }
    *t = lane_select(lane_mask_of(fresh),
                     by_intervals ? lane_gather(job->times, first_knot, 1)
                                  : lane_all(job->members.start_time),
                     *t);
    group->watched &= ~fresh;
    lane_aim_at_knots(job, group, fresh);
    return fresh;
}

/* Gives the elements in which one is out of range. */
DPI_OUTLINE unsigned lane_load_extra(const dpi_job *job, lane_group *group, lane_bits fresh,
                                     const double *starts, const size_t row[LANE_WIDTH]) {
    for (int v = 4; v < (int)job->width; v++) {
        lane_set_extra(fresh, v, lane_gather(starts + v, row, job->width), &group->state);
    }
    return ~lane_flags(lane_extra_in_range(group->state.y, (int)job->width));
}

/* `invalid` receives those of them whose starts are out of range. */
DPI_INLINE unsigned lane_load_starts(dpi_job *job, lane_group *group, unsigned *invalid) {
    size_t row[LANE_WIDTH];
    lane t = group->clock.hi;
    const unsigned elements = lane_assign_items(job, group, row, &t);
    const lane_bits fresh = lane_mask_of(elements);
    const bool carries = job->task == DPI_CARRY;
    const double *starts = carries                      ? &job->crowd->state.theta1
                           : job->task == DPI_INTERVALS ? job->samples
                                                        : dpi_start_of(job, 0);
    lane y[4];
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        y[v] = lane_gather(starts + v, row, carries ? LANE_CARRIED_SIZE : job->width);
    }
    group->active |= elements;
    LANE_FOR_EACH (e, job->task == DPI_SECTION ? elements : 0) {
        dpi_clear_section(job, group->index[e]);
    }
    *invalid = elements & ~lane_flags(lane_in_range(y));
    lane_state start;
    lane_start_state(y, &start);
    for (int v = 0; v < 4 && *invalid != 0; v++) { /* They stay as given, for the message. */
        start.y[v] = lane_select(lane_mask_of(*invalid), y[v], start.y[v]);
    }
    lane_copy_elements(fresh, &start, &group->state);
    if (job->width > 4) {
        *invalid |= elements & lane_load_extra(job, group, fresh, starts, row);
    }
    group->clock = (lane_clock){t, lane_where(~fresh, group->clock.lo)};
    group->steps = lane_where(~fresh, group->steps);
    group->stalls = lane_where(~fresh, group->stalls);
    group->tangent.onset = lane_where(~fresh, group->tangent.onset);
    const double budget = job->system->run.settings.option[DP_OPTION_BUDGET];
    group->checkpoint =
        lane_select(fresh, lane_all(budget < DPI_WATCHDOG_WINDOW ? budget : DPI_WATCHDOG_WINDOW),
                    group->checkpoint);
    return elements;
}

/* Fills the idle elements with members, as long as there are any. */
DPI_OUTLINE void lane_admit(dpi_job *job, lane_group *group) {
    const dp_members *members = &job->members;
    unsigned invalid = 0;
    const unsigned elements = lane_load_starts(job, group, &invalid);
    const lane_bits fresh = lane_mask_of(elements);
    lane_bits suspects = lane_mask_of(invalid);
    lane jolt[2] = {lane_all(0), lane_all(0)};
    lane_change change =
        lane_load_parameters(group, members->varied_count, members->varied, members->values,
                             group->index, LANE_NOTHING, &suspects);
    if (job->task == DPI_CARRY && lane_begin_frame(job, group, jolt, &suspects) != LANE_NOTHING) {
        change = LANE_EVERYTHING;
    }
    lane_load_inputs(job, group, elements, true, change, suspects);
    if (job->task == DPI_CARRY) {
        const lane_bits jolted = lane_apply_jolt(&group->models, fresh, jolt, &group->state);
        if (lane_any(jolted)) {
            LANE_SHARED(dpi_respect_stops)(&group->model, jolted, &group->state);
        }
    } else if (job->task == DPI_INDICATORS) {
        lane_begin_growth(job, group, fresh);
    } else if (job->column_count > 0) {
        lane_aim_variations(job, group, fresh);
    }
    const bool needs_preparing =
        job->time_count == 0 ||
        (!dpi_cuts_steps(job) && (job->task != DPI_SAMPLE ||
                                  (job->periods == NULL && job->times[0] == members->start_time)));
    LANE_FOR_EACH (e, needs_preparing ? elements & group->active : 0) {
        const dpi_model *model = lane_model_at(job, group, e);
        const dpi_state start = lane_state_at(&group->state, e);
        if (model != NULL && dpi_prepare_member(job, &group->member[e], model, &start)) {
            LANE_AT(group->target, e) = dpi_time_of(job, &group->member[e]);
        } else {
            group->active &= ~(1U << e);
        }
    }
}

DPI_OUTLINE void lane_store_derivatives(dpi_job *job, lane_group *group, unsigned arrived,
                                        const size_t row[LANE_WIDTH]) {
    const lane_tangent *tangent = &group->tangent;
    lane size = lane_all(0);
    for (int n = 0; n < tangent->count; n++) {
        const lane *y = tangent->variation[n].y;
        for (size_t v = 0; v < job->width; v++) {
            size += lane_abs(y[v]);
        }
    }
    LANE_FOR_EACH (e, arrived & lane_flags(~lane_is_finite(size))) {
        lane_fail_elements(job, group, 1U << e,
                           DPI_FAIL_AT(&job->cause, DP_ERROR_DIVERGED, LANE_AT(group->clock.hi, e),
                                       "a derivative overflows: the time is too long"));
    }
    for (size_t v = 0; v < job->width; v++) {
        lane line[LANE_MOST_VARIATIONS];
        for (int n = 0; n < tangent->count; n++) {
            line[n] = tangent->variation[n].y[v];
        }
        lane_scatter(line, (size_t)tangent->count, arrived & group->active, row,
                     job->width * job->column_count,
                     job->derivatives + v * job->column_count + group->first_column);
    }
}

DPI_OUTLINE void lane_store_last_results(dpi_job *job, lane_group *group, unsigned arrived) {
    if (job->task == DPI_INTERVALS) {
        lane_store_derivatives(job, group, arrived, group->interval);
    } else if (job->task == DPI_INDICATORS) {
        const lane_growth *growth = &group->growth;
        const lane results[2] = {growth->logarithm / growth->elapsed,
                                 growth->integral / growth->elapsed};
        lane_scatter(results, 2, arrived, group->index, 2, &job->indicators->exponent);
    } else {
        lane y[LANE_CARRIED_SIZE] = {[4] = group->pivot_velocity[0], group->pivot_velocity[1]};
        lane_show_state(&group->models, &group->state, y);
        lane_scatter(y, LANE_CARRIED_SIZE, arrived, group->index, LANE_CARRIED_SIZE,
                     &job->crowd->state.theta1);
        if (job->points != NULL) {
            lane_find_points(&group->models, &group->state, y);
            lane_scatter(y, 4, arrived, group->index, 4, job->points);
        }
    }
    LANE_FOR_EACH (e, arrived & group->active) {
        job->finished++;
    }
    group->active &= ~arrived;
}

DPI_OUTLINE void lane_store_extra(dpi_job *job, lane_group *group, unsigned arrived,
                                  const lane_state *state) {
    lane y[4 + LANE_MOST_EXTRA];
    lane_show_extra(&group->models, state, (int)job->width, y);
    LANE_FOR_EACH (e, arrived) {
        double *sample =
            &job->samples[(group->index[e] * job->time_count + group->member[e].knot) * job->width];
        for (size_t v = 4; v < job->width; v++) {
            sample[v] = LANE_AT(y[v], e);
        }
    }
}

/* Stores `state` for the elements that have arrived, and aims them at their next times. Returns
 * those of them that have more. */
LANE_LONG unsigned lane_store_samples(dpi_job *job, lane_group *group, unsigned arrived,
                                      const lane_state *state) {
    lane y[LANE_VARIABLES];
    lane_show_state(&group->models, state, y);
    if (job->width > 4 && job->samples != NULL) {
        lane_store_extra(job, group, arrived, state);
    }
    const size_t width = job->width;
    const size_t count = job->time_count;
    unsigned finished = 0;
    LANE_UNROLL_FULLY
    LANE_FOR_EACH (e, arrived) {
        const size_t knot = group->member[e].knot++;
        if (job->samples != NULL) {
            dp_state *sample = (dp_state *)&job->samples[(group->index[e] * count + knot) * width];
            *sample =
                (dp_state){LANE_AT(y[0], e), LANE_AT(y[1], e), LANE_AT(y[2], e), LANE_AT(y[3], e)};
            DPI_PREFETCH(sample + 1); /* Each row is a stream of its own. */
        }
        if (knot + 1 < count) {
            group->interval[e] += knot > 0;
        } else {
            finished |= 1U << e;
            job->finished++;
        }
    }
    group->active &= ~finished;
    lane_aim_at_knots(job, group, arrived & ~finished);
    return arrived & ~finished;
}

/* For the tasks that cut their steps, whose members stand exactly at their times. */
DPI_INLINE void lane_arrive(dpi_job *job, lane_group *group, unsigned arrived) {
    if (job->task != DPI_FOLLOW) {
        lane_store_last_results(job, group, arrived);
        return;
    }
    if (job->column_count > 0) {
        size_t row[LANE_WIDTH];
        for (unsigned e = 0; e < LANE_WIDTH; e++) {
            row[e] = group->index[e] * job->time_count + group->member[e].knot;
        }
        lane_store_derivatives(job, group, arrived, row);
    }
    const unsigned more = lane_store_samples(job, group, arrived & group->active, &group->state);
    if (more != 0 && job->schedule.input_count > 0) {
        lane_load_inputs(job, group, more, false, LANE_NOTHING, (lane_bits){0});
    }
}

/* Searches exactly only where a bound on the swing comes near the upright or the section. */
DPI_OUTLINE void lane_find_crossings(dpi_job *job, lane_group *group, lane x, lane x_end,
                                     lane unit) {
    const int order = job->plan.order;
    const double rounding = 1e-6; /* Ample, for an angle of any size that has been wrapped. */
    lane swing[LANE_LINKS] = {0};
    for (int n = order - 1; n >= 0; n--) {
        LANE_FOR_LINKS (i) {
            swing[i] = (swing[i] + lane_abs(group->dense[n * LANE_VARIABLES + i])) * x_end;
        }
    }
    lane_bits near = {0};
    LANE_FOR_LINKS (i) {
        if (job->task == DPI_FLIP || i == job->section.link) {
            lane turns;
            const double level = job->task == DPI_FLIP ? DPI_PI : job->section.level;
            near |= LANE_MASK(lane_abs(lane_wrap(group->state.y[i] - level, &turns)) <=
                              swing[i] + rounding);
        }
    }
    LANE_FOR_EACH (e, group->active & lane_flags(near)) {
        dpi_member_step step;
        step.start = lane_state_at(&group->state, e);
        step.start_time = (dpi_clock){LANE_AT(group->clock.hi, e), LANE_AT(group->clock.lo, e)};
        step.degree = order;
        step.unit = LANE_AT(unit, e);
        step.x_end = LANE_AT(x_end, e);
        for (int n = 0; n < order * LANE_VARIABLES; n++) {
            step.dense[n / 4][n % 4] = LANE_AT(group->dense[n], e);
        }
        for (size_t v = 4; v < job->width; v++) {
            for (size_t n = 0; n < (size_t)order; n++) {
                step.extra[n * job->width + v] = LANE_AT(group->extra[v - 4].at[n + 1], e);
            }
        }
        const dpi_model *model = lane_model_at(job, group, e);
        if (model != NULL &&
            dpi_search_member(job, &group->member[e], model, &step, LANE_AT(x, e))) {
            group->active &= ~(1U << e);
        }
    }
}

#endif
