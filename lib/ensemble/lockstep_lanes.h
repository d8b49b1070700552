/* The stepping loop of a group: every member goes to its target, where its last step is cut. */
#ifndef LANE_LOCKSTEP_H
#define LANE_LOCKSTEP_H

#include "ensemble/group_lanes.h"

DPI_OUTLINE void lane_step_loaded_group(lane_group *group, lane_request *request, lane_step *step,
                                        lane *fault) {
    lane pool[LANE_POOL];
    lane dense[DP_MAX_DEGREE * LANE_VARIABLES];
    lane_expansion expansion;
    lane_impact impact;
    expansion.pool = pool;
    lane_loaded_step(&group->model, request, &group->state, &expansion, dense, step);
    lane_finish_step(&group->model, true, request, step, dense, expansion.series.unit,
                     &group->state, &impact);
    *fault = expansion.fault;
}

DPI_OUTLINE void lane_step_varied_group(lane_group *group, lane_request *request, lane_step *step,
                                        lane *fault) {
    lane dense[DP_MAX_DEGREE * LANE_VARIABLES];
    lane_expansion expansion;
    lane_step_with_tangent(&group->model, request, &group->tangent, &group->state, &expansion,
                           dense, step);
    *fault = expansion.fault;
}

DPI_OUTLINE lane lane_step_plain_group(const dpi_lockstep *job, lane_group *group, lane span,
                                       lane_bits wanted) {
    lane dense[DP_MAX_DEGREE * LANE_VARIABLES];
    lane_expansion expansion;
    lane_impact impact;
    lane_step step;
    const lane_request request = {.span = span,
                                  .wanted = wanted,
                                  .plan = &job->batch.run->step.stepper.taylor,
                                  .direction = job->batch.direction,
                                  .strides = job->strides};
    const lane longest =
        lane_expand(&group->model, false, &request, &group->state, &expansion, dense, &step);
    step.length = lane_natural_length(&request, &expansion.series, dense, &step, longest);
    lane_finish_step(&group->model, false, &request, &step, dense, expansion.series.unit,
                     &group->state, &impact);
    return step.length;
}

/* The budget and the watchdog, for the members that are about to take another step. */
DPI_RARE void lane_review_group(dpi_lockstep *job, lane_group *group, lane_bits due, lane target) {
    const dpi_settings *settings = &job->batch.run->settings;
    LANE_FOR_EACH (e, lane_flags(due)) {
        const double steps = LANE_AT(group->steps, e);
        const double t = LANE_AT(group->clock.hi, e);
        if (steps >= settings->option[DP_OPTION_BUDGET]) {
            lane_fail_element(job, group, e, DP_BUDGET_SPENT);
        } else if (steps == DPI_WATCHDOG_WINDOW) {
            group->watchdog[e] = (dpi_watchdog){.origin = t, .window_start = t};
        } else if (fmod(steps, DPI_WATCHDOG_WINDOW) == 0) {
            dpi_model model;
            (void)lane_model_at(job, group, e, &model);
            const dpi_progress progress = {.t = t,
                                           .target = LANE_AT(target, e),
                                           .speed = LANE_AT(lane_largest(&group->state.y[2]), e),
                                           .has_tangent = true};
            lane_fail_element(job, group, e,
                              dpi_check_progress(&group->watchdog[e], &model, settings, &progress,
                                                 job->batch.cause));
        }
    }
}

DPI_OUTLINE lane lane_step_any_group(dpi_lockstep *job, lane_group *group, lane span,
                                     lane_bits wanted) {
    /* A formula may hide anything from its low orders, and a variation that sets the length needs
     * all. */
    const bool may_stop = group->model.tape == NULL && !group->tangent.sets_length;
    lane_request request = {.t = group->clock.hi,
                            .span = span,
                            .stalls = group->stalls,
                            .wanted = wanted,
                            .plan = &job->batch.run->step.stepper.taylor,
                            .direction = job->batch.direction,
                            .strides = may_stop ? job->strides : NULL};
    lane_step step;
    lane fault;
    (group->tangent.count > 0 ? lane_step_varied_group : lane_step_loaded_group)(group, &request,
                                                                                 &step, &fault);
    group->stalls = lane_select(wanted, step.stalls, group->stalls);
    LANE_FOR_EACH (e, lane_flags(wanted & lane_has_failed(fault, &step))) {
        lane_fail_element(job, group, e,
                          dpi_explain_step(&job->batch, LANE_AT(fault, e), LANE_AT(request.t, e)));
    }
    return step.length;
}

/* Takes one step toward `target`. False once every member is there, or has failed. */
DPI_OUTLINE bool lane_approach(dpi_lockstep *job, lane_group *group, lane target) {
    const dpi_run *run = job->batch.run;
    const double direction = job->batch.direction;
    const lane span = direction * lane_time_until(group->clock, target);
    const lane_bits short_of = LANE_MASK(span > 0);
    if (!lane_any(group->active & short_of)) {
        return false;
    }
    const lane windows = group->steps * (1.0 / DPI_WATCHDOG_WINDOW);
    const lane_bits due = group->active & short_of & LANE_MASK(group->steps > 0) &
                          (LANE_MASK(lane_round(windows) == windows) |
                           LANE_MASK(group->steps >= run->settings.option[DP_OPTION_BUDGET]));
    if (lane_any(due)) {
        lane_review_group(job, group, due, target);
    }
    if (++job->rounds % DPI_PROGRESS_INTERVAL == 0 && !dpi_report_progress(&job->batch)) {
        LANE_FOR_EACH (e, lane_flags(group->active)) {
            lane_fail_element(job, group, e, DP_ERROR_CALLBACK);
        }
    }
    const lane_bits wanted = group->active & short_of;
    if (!lane_any(wanted)) {
        return false;
    }
    const bool plain = group->tangent.count == 0 && !(group->model.terms & DPI_LOAD_TERMS);
    const lane length = plain ? lane_step_plain_group(job, group, span, wanted)
                              : lane_step_any_group(job, group, span, wanted);
    const lane_bits in_range = lane_in_range(group->state.y) &
                               LANE_MASK(lane_largest(group->state.turns) < DPI_MANY_TURNS);
    if (lane_any(group->active & ~in_range)) {
        lane_examine(job, group, ~in_range);
    }
    const lane_bits arrives = ~wanted | LANE_MASK(length >= span);
    const lane_clock later = lane_clock_plus(group->clock, direction * length);
    group->clock.hi = lane_select(arrives, target, later.hi);
    group->clock.lo = lane_where(~arrives, later.lo);
    group->steps += lane_where(wanted, lane_all(1));
    return lane_any(group->active & ~arrives);
}

DPI_INLINE void lane_go_to(dpi_lockstep *job, lane_group *group, lane target) {
    while (lane_approach(job, group, target)) {
    }
}

#endif
