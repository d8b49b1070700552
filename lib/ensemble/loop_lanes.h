/* The stepping loop across lanes. Each element holds one member, which takes steps of its own
 * length and then makes way for the next. At each of its times, a member's step is either cut or
 * interpolated. */
#ifndef LANE_LOOP_H
#define LANE_LOOP_H

#include "ensemble/tasks_lanes.h"
#include "taylor/degree_lanes.h"

/* Hands over the members that are nearly still, or that have reached a checkpoint. One that stands
 * quite still for a short span loses nothing by taking its step. */
DPI_INLINE void lane_review_members(dpi_job *job, lane_group *group, lane remaining) {
    const lane_coefficients *k = &group->models.k;
    const lane speed = lane_largest(&group->state.y[LANE_LINKS]);
    lane_bits quiet = LANE_MASK(speed <= k->quiet_rate[0]);
    if (dpi_cuts_steps(job)) {
        quiet &= group->tangent.count > 0
                     ? (lane_bits){0}
                     : LANE_MASK(speed > 0) |
                           LANE_MASK(remaining * (k->force_rate[0] + k->damping_rate[0]) > 1);
    }
    LANE_FOR_EACH (e, group->active &
                          lane_flags(quiet | LANE_MASK(group->steps >= group->checkpoint))) {
        const dpi_model *model = lane_model_at(job, group, e);
        if (!(group->watched >> e & 1U)) {
            dpi_start_watchdog(job, &group->member[e]);
            group->watched |= 1U << e;
        }
        dpi_review review = {.state = lane_state_at(&group->state, e),
                             .t = LANE_AT(group->clock.hi, e),
                             .steps = LANE_AT(group->steps, e)};
        if (model == NULL || !dpi_review_member(job, &group->member[e], model, &review)) {
            group->active &= ~(1U << e);
        } else if (review.rests) {
            for (size_t v = 0; v < job->width; v++) {
                LANE_AT(group->state.y[v], e) = review.state.y[v];
                LANE_AT(group->state.carry[v], e) = 0;
            }
            LANE_AT(group->clock.hi, e) = LANE_AT(group->target, e);
            LANE_AT(group->clock.lo, e) = 0;
        }
        LANE_AT(group->checkpoint, e) = review.checkpoint;
    }
}

/* The rule of range applies to a step's end. That is worked out only where it may matter. */
DPI_RARE void lane_check_range(dpi_job *job, lane_group *group, const lane_step *step,
                               unsigned doubtful) {
    lane_state end = group->state;
    const lane x = step->length * lane_reciprocal_power(step->unit);
    lane_follow_series(group->dense, group->extra, group->model.extra, step->order, x,
                       &group->state, &end);
    LANE_FOR_EACH (e, doubtful) {
        const dpi_model *model = lane_model_at(job, group, e);
        const dpi_state state = lane_state_at(&end, e);
        lane_fail_elements(job, group, 1U << e,
                           model == NULL
                               ? DP_OK
                               : dpi_check_range(model, DPI_RATES, &state,
                                                 LANE_AT(group->clock.hi, e), &job->cause));
    }
}

/* Fails the members whose step found a formula without a value, or stalled once too often. */
DPI_INLINE void lane_check_step(dpi_job *job, lane_group *group, const lane_step *step) {
    group->stalls = step->stalls;
    const lane_bits failed =
        LANE_MASK(step->fault != 0) | LANE_MASK(step->stalls >= (double)DPI_MOST_STALLS);
    const dpi_model *model = &job->system->run.model;
    LANE_FOR_EACH (e, group->active & lane_flags(failed)) {
        const double t = LANE_AT(group->clock.hi, e);
        const int fault = (int)LANE_AT(step->fault, e);
        lane_fail_elements(job, group, 1U << e,
                           fault != 0 ? dpi_explain_fault(model->parameters.formula,
                                                          group->model.tape, fault, t, &job->cause)
                                      : dpi_explain_chatter(model, t, &job->cause));
    }
}

typedef enum { LANE_WHOLE_PLAIN, LANE_CUT_PLAIN, LANE_LOADED, LANE_VARIED } lane_step_kind;

/* `kind` is known to the compiler, so that a plain model pays for none of the rest. */
DPI_INLINE void lane_take_step(dpi_job *job, lane_group *group, lane_step_kind kind,
                               lane remaining) {
    const bool cuts = kind == LANE_CUT_PLAIN || (kind != LANE_WHOLE_PLAIN && dpi_cuts_steps(job));
    const lane_model *model = &group->model;
    const bool is_wide = kind >= LANE_LOADED && model->extra > 0;
    /* A variation that sets the length needs all orders, as a formula's and a cart's do. */
    const bool may_stop =
        cuts && (kind != LANE_VARIED ||
                 !(group->tangent.sets_length || model->tape != NULL || model->cart != NULL));
    const lane_request request = {.t = group->clock.hi,
                                  .span = cuts ? remaining : lane_all(INFINITY),
                                  .stalls = group->stalls,
                                  .wanted = lane_mask_of(group->active),
                                  .plan = &job->plan,
                                  .direction = job->direction,
                                  .strides = may_stop ? job->strides : NULL,
                                  .least_rate = 0,
                                  .extra = group->extra,
                                  .history = NULL,
                                  .sides = NULL};
    lane_step step;
    lane_state moved;
    if (kind == LANE_WHOLE_PLAIN) {
        step.order = job->plan.order;
        step.length = lane_taylor_step(model->k, model->terms, &job->plan, request.direction,
                                       &group->state, group->dense, &step.unit);
    } else if (kind == LANE_CUT_PLAIN) {
        lane_short_plain_step(model, &request, &group->state, group->dense, &step);
    } else if (kind == LANE_LOADED) {
        LANE_SHARED(dpi_loaded_step)(model, &request, &group->state, group->dense, &step);
    } else {
        group->tangent.clock = group->clock;
        group->tangent.target = group->target;
        LANE_SHARED(dpi_varied_step)
        (model, &request, &group->tangent, &group->state, group->dense, &step, &moved);
    }
    if (kind >= LANE_LOADED) {
        lane_check_step(job, group, &step);
    }

    /* The last round takes every member that is not finished to the end of its step. */
    const lane per_unit = lane_reciprocal_power(step.unit);
    for (unsigned more = 1; more != 0;) {
        const lane x = lane_min(remaining, step.length) * per_unit;
        if (kind != LANE_VARIED) {
            lane_follow_series(group->dense, group->extra, is_wide ? model->extra : 0, step.order,
                               x, &group->state, &moved);
        }
        const lane_bits safe = lane_in_range(moved.y) &
                               lane_extra_in_range(moved.y, is_wide ? 4 + model->extra : 4) &
                               LANE_MASK(lane_largest(moved.turns) < DPI_MANY_TURNS);
        if (group->active & ~lane_flags(safe)) {
            lane_check_range(job, group, &step, group->active & ~lane_flags(safe));
        }
        if (kind == LANE_LOADED && lane_any(step.switched)) {
            lane_impact impact;
            LANE_SHARED(dpi_land)
            (model, &request, &step, group->dense,
             step.switched & LANE_MASK(remaining >= step.length), &moved, &impact);
        }
        if (cuts) {
            break;
        }
        if (job->task != DPI_SAMPLE) {
            lane_find_crossings(job, group, x, step.length * per_unit, step.unit);
        }
        const unsigned arrived = group->active & lane_flags(LANE_MASK(remaining <= step.length));
        more = arrived != 0 ? lane_store_samples(job, group, arrived, &moved) : 0;
        remaining = request.direction * lane_time_until(group->clock, group->target);
    }
    lane_copy_elements(request.wanted, &moved, &group->state);
    if (is_wide) {
        lane_copy_extra(request.wanted, model->extra, &moved, &group->state);
    }
    group->clock =
        lane_clock_after(group->clock, request.direction, step.length, request.span, group->target);
    group->steps += 1.0;
}

/* Each has a frame of its own: a plain step's series, under a formula's, would overrun a small
 * stack. */
DPI_OUTLINE void lane_take_whole_plain_step(dpi_job *job, lane_group *group, lane remaining) {
    lane_take_step(job, group, LANE_WHOLE_PLAIN, remaining);
}

DPI_OUTLINE void lane_take_cut_plain_step(dpi_job *job, lane_group *group, lane remaining) {
    lane_take_step(job, group, LANE_CUT_PLAIN, remaining);
}

DPI_OUTLINE void lane_take_other_step(dpi_job *job, lane_group *group, lane remaining) {
    lane_take_step(job, group, group->tangent.count > 0 ? LANE_VARIED : LANE_LOADED, remaining);
    if (job->task == DPI_INDICATORS) {
        lane_record_growth(job, group);
    }
}

/* How much the members under way have done, in members. */
DPI_RARE double lane_partial_work(const dpi_job *job, const lane_group *group) {
    double sum = 0;
    LANE_FOR_EACH (e, job->task != DPI_INTERVALS ? group->active : 0) {
        const dpi_member last = {.index = group->index[e], .knot = job->time_count - 1};
        const double span = dpi_time_of(job, &last) - job->members.start_time;
        sum += span != 0 ? (LANE_AT(group->clock.hi, e) - job->members.start_time) / span : 0;
    }
    return sum;
}

DPI_INLINE lane lane_remaining(const dpi_job *job, const lane_group *group) {
    return lane_where(lane_mask_of(group->active),
                      (double)job->direction * lane_time_until(group->clock, group->target));
}

DPI_INLINE void lane_run_pass(dpi_job *job, lane_group *group) {
    const bool cuts = dpi_cuts_steps(job);
    job->admitted = job->finished = job->first_item;
    for (unsigned round = 1; job->finished < job->item_count; round++) {
        if (job->outcome == DP_ERROR_CALLBACK ||
            (round % DPI_MONITOR_INTERVAL == 0 &&
             !dpi_report_progress(job, lane_partial_work(job, group)))) {
            lane_fail_elements(job, group, group->active, DP_ERROR_CALLBACK);
            dpi_cancel_the_rest(job);
            return;
        }
        if (group->active != LANE_EVERY_ELEMENT && job->admitted < job->item_count) {
            lane_admit(job, group);
        }
        lane remaining = lane_remaining(job, group);
        if (!cuts || !(group->active & lane_flags(LANE_MASK(remaining <= 0)))) {
            lane_review_members(job, group, remaining);
            remaining = lane_remaining(job, group);
        }
        unsigned arrived = cuts ? group->active & lane_flags(LANE_MASK(remaining <= 0)) : 0;
        if (arrived == 0 && group->active != 0) {
            if (group->tangent.count > 0 || (group->model.terms & DPI_LOAD_TERMS)) {
                lane_take_other_step(job, group, remaining);
            } else if (cuts) {
                lane_take_cut_plain_step(job, group, remaining);
            } else {
                lane_take_whole_plain_step(job, group, remaining);
            }
            arrived =
                cuts ? group->active & lane_flags(LANE_MASK(lane_remaining(job, group) <= 0)) : 0;
        }
        if (arrived != 0) {
            lane_arrive(job, group, arrived);
        }
    }
}

#endif
