/* What the lockstep calls do with a group: rollouts, derivatives, indicators of chaos and crowds.
 */
#ifndef LANE_TASKS_H
#define LANE_TASKS_H

#include "ensemble/lockstep_lanes.h"

/* More variations than this take further passes, which bounds the stack. */
enum { LANE_MOST_DIRECTIONS = 8 };

/* Starts from the states at `row` of a table whose rows are `stride` doubles long. The parameters
 * still have to be adopted. */
DPI_OUTLINE lane_change lane_start_group(dpi_lockstep *job, lane_group *group, const double *starts,
                                         const size_t row[LANE_WIDTH], size_t stride, lane t,
                                         lane_bits *suspects) {
    const dp_members *members = &job->batch.members;
    lane y[4];
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        y[v] = lane_gather(starts + v, row, stride);
    }
    group->active = lane_mask_of(group->present);
    const bool cancelled = job->batch.outcome == DP_ERROR_CALLBACK;
    LANE_FOR_EACH (e, group->present &
                          (cancelled ? LANE_EVERY_ELEMENT : ~lane_flags(lane_in_range(y)))) {
        const dp_state start = {LANE_AT(y[0], e), LANE_AT(y[1], e), LANE_AT(y[2], e),
                                LANE_AT(y[3], e)};
        dpi_state unused;
        lane_fail_element(job, group, e,
                          cancelled ? DP_ERROR_CALLBACK
                                    : dpi_read_state(&start, &unused, job->batch.cause));
    }
    lane_start_state(y, &group->state);
    group->clock = (lane_clock){t, lane_all(0)};
    group->steps = group->stalls = lane_all(0);
    *suspects = (lane_bits){0};
    const lane_change change = lane_load_parameters(group, members->varied_count, members->varied,
                                                    members->values, group->member, suspects);
    return group->model.terms & DPI_CONTACT_TERMS ? LANE_EVERYTHING : change;
}

DPI_INLINE void lane_load_inputs(dpi_lockstep *job, lane_group *group, const size_t row[LANE_WIDTH],
                                 lane_change change, lane_bits suspects) {
    const dp_schedule *schedule = &job->schedule;
    const lane_change more = lane_load_parameters(group, schedule->input_count, schedule->inputs,
                                                  schedule->values, row, &suspects);
    lane_adopt_parameters(job, group, more > change ? more : change, suspects);
}

/* The state as the user sees it, or NaN for a member that has failed. */
DPI_INLINE void lane_show_group(const lane_group *group, lane y[4]) {
    lane_unwrap_state(&group->state, y);
    if (group->model.terms & DPI_CONTACT_TERMS) {
        lane_keep_within_stops(group->p, y);
    }
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        y[v] = lane_select(group->active, y[v], lane_all(NAN));
    }
}

/* `count` lanes go side by side into each member's `row` of a table. */
DPI_INLINE void lane_scatter(const lane *x, size_t count, unsigned elements,
                             const size_t row[LANE_WIDTH], size_t stride, double *table) {
    LANE_UNROLL_FULLY
    LANE_FOR_EACH (e, elements) {
        LANE_UNROLL
        for (size_t n = 0; n < count; n++) {
            table[row[e] * stride + n] = LANE_AT(x[n], e);
        }
    }
}

/* Aims the variations of one pass, which are the columns from `first` on. */
DPI_INLINE void lane_aim_pass(const dpi_lockstep *job, lane_group *group, size_t first,
                              size_t columns) {
    group->tangent.count =
        (int)(columns - first < LANE_MOST_DIRECTIONS ? columns - first : LANE_MOST_DIRECTIONS);
    const size_t starts = columns - job->by_count;
    for (size_t n = first; n < first + (size_t)group->tangent.count; n++) {
        lane_aim_direction(job, group, n < starts ? DP_BY_THETA1 + (int32_t)n : job->by[n - starts],
                           &group->tangent.direction[n - first]);
    }
}

DPI_OUTLINE void lane_store_derivatives(dpi_lockstep *job, lane_group *group, size_t first,
                                        size_t columns, const size_t row[LANE_WIDTH]) {
    lane size = lane_all(0);
    for (int n = 0; n < group->tangent.count; n++) {
        const lane *y = group->tangent.direction[n].y;
        size += (lane_abs(y[0]) + lane_abs(y[1])) + (lane_abs(y[2]) + lane_abs(y[3]));
    }
    LANE_FOR_EACH (e, lane_flags(group->active & ~lane_is_finite(size))) {
        lane_fail_element(job, group, e,
                          DPI_FAIL(job->batch.cause, DP_ERROR_DIVERGED,
                                   "a derivative overflows: the time is too long"));
    }
    for (size_t v = 0; v < 4; v++) {
        lane line[LANE_MOST_DIRECTIONS];
        for (int n = 0; n < group->tangent.count; n++) {
            line[n] = lane_select(group->active, group->tangent.direction[n].y[v], lane_all(NAN));
        }
        lane_scatter(line, (size_t)group->tangent.count, group->present, row, 4 * columns,
                     job->derivatives + v * columns + first);
    }
}

DPI_INLINE void lane_follow_group(dpi_lockstep *job, lane_group *group, size_t first) {
    const dpi_batch *batch = &job->batch;
    const size_t count = batch->time_count;
    size_t sample[LANE_WIDTH];
    size_t interval[LANE_WIDTH];
    for (unsigned e = 0; e < LANE_WIDTH; e++) {
        sample[e] = group->member[e] * count;
        interval[e] = sample[e] - group->member[e];
    }
    lane_bits suspects;
    const lane_change change =
        lane_start_group(job, group, &batch->members.starts->theta1, group->member, 4,
                         lane_all(batch->members.start_time), &suspects);
    lane_load_inputs(job, group, interval, change, suspects);
    lane_aim_pass(job, group, first, job->by_count);
    for (size_t n = 0; n < count; n++) {
        if (n > 1 && job->schedule.input_count > 0) {
            for (unsigned e = 0; e < LANE_WIDTH; e++) {
                interval[e]++;
            }
            lane_load_inputs(job, group, interval, LANE_NOTHING, (lane_bits){0});
        }
        for (unsigned e = 0; e < LANE_WIDTH; e++) { /* Each row is a stream of its own. */
            DPI_PREFETCH(&batch->samples[sample[e] + (n + 1 < count)]);
            if (n + 2 < count && job->schedule.input_count > 0) {
                DPI_PREFETCH(&job->schedule.values[(interval[e] + 1) * job->schedule.input_count]);
            }
        }
        lane_go_to(job, group, lane_all(batch->times[n]));
        if (job->by_count > 0) {
            lane_store_derivatives(job, group, first, job->by_count, sample);
        }
        lane y[4];
        lane_show_group(group, y);
        lane_scatter(y, 4, group->present, sample, 4, &batch->samples->theta1);
        for (unsigned e = 0; e < LANE_WIDTH; e++) {
            sample[e]++;
        }
    }
}

/* Here each element is one `interval` of a member. */
DPI_INLINE void lane_differentiate_intervals(dpi_lockstep *job, lane_group *group,
                                             const size_t interval[LANE_WIDTH], size_t first) {
    const dpi_batch *batch = &job->batch;
    size_t sample[LANE_WIDTH];
    size_t knot[LANE_WIDTH];
    for (unsigned e = 0; e < LANE_WIDTH; e++) {
        group->member[e] = interval[e] / (batch->time_count - 1);
        sample[e] = interval[e] + group->member[e];
        knot[e] = sample[e] - group->member[e] * batch->time_count;
    }
    lane_bits suspects;
    const lane_change change = lane_start_group(job, group, &batch->samples->theta1, sample, 4,
                                                lane_gather(batch->times, knot, 1), &suspects);
    lane_load_inputs(job, group, interval, change, suspects);
    lane_aim_pass(job, group, first, 4 + job->by_count);
    lane_go_to(job, group, lane_gather(batch->times + 1, knot, 1));
    lane_store_derivatives(job, group, first, 4 + job->by_count, interval);
}

/* The logarithm of a variation's length, with rates in radians per `time`. It leaves the length 1.
 */
DPI_INLINE lane lane_renormalise(lane_direction *direction, lane time, lane_bits wanted) {
    lane *y = direction->y;
    const lane square = (y[0] * y[0] + y[1] * y[1]) + (y[2] * y[2] + y[3] * y[3]) * (time * time);
    const lane_bits gone = LANE_MASK(square < DBL_MIN);
    const lane scale = lane_select(wanted & ~gone, 1.0 / lane_sqrt(square), lane_all(1));
    LANE_UNROLL
    for (int v = 0; v < 4; v++) {
        y[v] *= scale;
    }
    direction->lead *= scale;
    lane tail;
    return lane_where(wanted,
                      lane_select(gone, lane_all(-INFINITY), 0.5 * lane_log(square, &tail)));
}

/* MEGNO (Cincotta and Simo, 2000) is Y(t) = (2 / t) times the integral of s d(growth(s)). */
DPI_INLINE void lane_measure_growth(dpi_lockstep *job, lane_group *group) {
    const dp_members *members = &job->batch.members;
    lane_bits suspects;
    const lane_change change = lane_start_group(job, group, &members->starts->theta1, group->member,
                                                4, lane_all(members->start_time), &suspects);
    lane_adopt_parameters(job, group, change, suspects);
    const lane rate = lane_max(group->k.force_rate[0], lane_largest(&group->state.y[2]));
    const lane time = 1.0 / lane_max(rate, lane_all(1 / job->duration));
    lane_direction *direction = group->tangent.direction;
    /* Oblique to every axis, so that no symmetry can hide the fastest growth. */
    *direction = (lane_direction){
        .y = {lane_all(2 / 9.0), lane_all(4 / 9.0), (5 / 9.0) / time, (6 / 9.0) / time},
        .slot = LANE_NO_SLOT};
    group->tangent = (lane_tangent){direction, 1, true};
    lane elapsed = lane_all(0);
    lane growth = lane_all(0);
    lane weighted = lane_all(0);
    lane megno = lane_all(0);
    lane integral = lane_all(0);
    for (bool more = true; more;) {
        more = lane_approach(job, group, lane_all(job->batch.end_time));
        const lane now = (group->clock.hi - members->start_time) + group->clock.lo;
        const lane_bits moved = LANE_MASK(now > elapsed);
        const lane gain = lane_renormalise(direction, time, moved);
        const lane before = megno;
        growth += gain;
        weighted += lane_where(moved, (elapsed + now) * gain);
        megno = lane_select(moved, weighted / now, megno);
        integral += lane_where(moved, 0.5 * (before + megno) * (now - elapsed));
        elapsed = lane_max(now, elapsed);
    }
    const lane results[2] = {lane_select(group->active, growth / elapsed, lane_all(NAN)),
                             lane_select(group->active, integral / elapsed, lane_all(NAN))};
    lane_scatter(results, 2, group->present, group->member, 2, &job->indicators->exponent);
}

DPI_INLINE void lane_store_points(const dpi_lockstep *job, const lane_group *group) {
    lane point[4];
    LANE_FOR_LINKS (i) {
        lane sine;
        lane cosine;
        lane_sincos(group->state.y[i], lane_all(0), &sine, &cosine);
        const lane length = lane_select(group->active, group->p[DP_L1 + i], lane_all(NAN));
        point[2 * i] = i == 0 ? length * sine : point[0] + length * sine;
        point[2 * i + 1] = i == 0 ? -length * cosine : point[1] - length * cosine;
    }
    lane_scatter(point, 4, group->present, group->member, 4, job->points);
}

DPI_INLINE void lane_carry_group(dpi_lockstep *job, lane_group *group) {
    enum { STRIDE = sizeof(dp_carried) / sizeof(double) };
    double *crowd = &job->crowd->state.theta1;
    lane_bits suspects;
    lane_change change = lane_start_group(job, group, crowd, group->member, STRIDE,
                                          lane_all(job->batch.members.start_time), &suspects);
    lane y[STRIDE];
    lane jolt[2];
    lane_bits sped = {0};
    for (int axis = 0; axis < 2; axis++) {
        y[4 + axis] = job->moves != NULL
                          ? lane_gather(job->moves + axis, group->member, 2) / job->duration
                          : lane_all(0);
        jolt[axis] = y[4 + axis] - lane_gather(crowd + 4 + axis, group->member, STRIDE);
        sped |= LANE_MASK(y[4 + axis] != group->p[DP_PIVOT_VX + axis]);
        (void)lane_set_parameter(group, DP_PIVOT_VX + axis, y[4 + axis], &suspects);
    }
    const lane_bits feels_air =
        LANE_MASK(lane_largest(&group->p[DP_DRAG1]) + lane_abs(group->p[DP_BZ]) > 0);
    lane_adopt_parameters(job, group, lane_any(sped & feels_air) ? LANE_EVERYTHING : change,
                          suspects);
    const lane_bits jolted = ~LANE_MASK(lane_abs(jolt[0]) + lane_abs(jolt[1]) == 0);
    if (lane_any(jolted)) {
        lane jump[2];
        lane_jolt(&group->k, group->p, jolt, group->state.y, jump);
        LANE_FOR_LINKS (i) {
            group->state.y[2 + i] = lane_flush(group->state.y[2 + i] + jump[i]);
        }
        if (group->model.terms & DPI_CONTACT_TERMS) {
            lane_impact impact;
            lane_strike_stops(&group->k, group->p, 1, jolted,
                              (const lane[2]){lane_all(0), lane_all(0)}, (lane_bits){0},
                              &group->state, &impact);
        }
    }
    lane_go_to(job, group, lane_all(job->batch.end_time));
    lane_show_group(group, y);
    lane_scatter(y, STRIDE, lane_flags(group->active), group->member, STRIDE, crowd);
    if (job->points != NULL) {
        lane_store_points(job, group);
    }
}

DPI_INLINE void lane_prepare_group(const dpi_lockstep *job, lane_group *group) {
    const dpi_model *model = &job->batch.run->model;
    for (int slot = 0; slot < DPI_SLOT_COUNT; slot++) {
        group->p[slot] = lane_all(model->parameters.value[slot]);
    }
    for (size_t n = 0; n < sizeof(dpi_coefficients) / sizeof(double); n++) {
        ((lane *)&group->k)[n] = lane_all(((const double *)&model->coefficients)[n]);
    }
    group->model = (lane_model){.k = &group->k, .p = group->p, .tape = dpi_tape_of(model)};
    group->extra_terms = model->terms & DPI_FORMULA_TERMS;
    /* A parameter that is 0 has a derivative too. */
    for (size_t n = 0; n < job->by_count; n++) {
        const int32_t by = job->by[n];
        group->extra_terms |= by == DP_SPRING1 || by == DP_SPRING2 ? DPI_SPRING_TERMS : 0U;
        if (by == DP_DRY1 || by == DP_DRY2) {
            group->extra_terms |= DPI_CONTACT_TERMS;
            group->model.minds_slip[by - DP_DRY1] = true;
        }
    }
    group->model.terms = model->terms | group->extra_terms;
}

DPI_INLINE void lane_run_task(dpi_lockstep *job) {
    lane_group group;
    lane_direction directions[LANE_MOST_DIRECTIONS];
    lane_prepare_group(job, &group);
    group.tangent = (lane_tangent){directions, 0, false};
    const bool by_intervals = job->task == DPI_INTERVALS;
    const size_t count = job->batch.members.count * (by_intervals ? job->batch.time_count - 1 : 1);
    const size_t columns = job->by_count + (by_intervals ? 4 : 0);
    for (size_t start = 0; start < count; start += LANE_WIDTH) {
        const size_t present = count - start < LANE_WIDTH ? count - start : LANE_WIDTH;
        size_t index[LANE_WIDTH];
        group.present = (1U << present) - 1;
        for (size_t e = 0; e < LANE_WIDTH; e++) {
            group.member[e] = index[e] = start + (e < present ? e : present - 1);
        }
        for (size_t first = 0; first == 0 || first < columns; first += LANE_MOST_DIRECTIONS) {
            if (job->task == DPI_FOLLOW) {
                lane_follow_group(job, &group, first);
            } else if (by_intervals) {
                lane_differentiate_intervals(job, &group, index, first);
            } else if (job->task == DPI_INDICATORS) {
                lane_measure_growth(job, &group);
            } else {
                lane_carry_group(job, &group);
            }
        }
        job->batch.finished += by_intervals ? 0 : present;
    }
}

#endif
