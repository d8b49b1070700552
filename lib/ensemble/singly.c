/* Ensembles for the methods that are not vectorised. */
#include "base/exact.h"

#include "ensemble/job.h"
#include "math/lane.h"

#include <math.h>

static dp_status set_up_member(const dpi_job *job, size_t index, dp_system *system) {
    const dp_members *members = &job->members;
    dpi_wide_attempt *wide = system->run.step.stepper.wide;
    *system = (dp_system){.run = job->system->run};
    system->run.step.stepper.wide = wide;
    system->run.events = (dpi_events){.count = 0};
    system->run.ledger.enabled = false;
    system->run.steps = 0;
    system->run.model.awaits_state = true;
    dpi_clear_section(job, index);
    if (members->varied_count > 0) {
        DPI_TRY(dp_set_parameters(system, members->varied_count, members->varied,
                                  members->values + index * members->varied_count));
    }
    DPI_TRY(dp_set_time(system, members->start_time));
    DPI_TRY(dp_set_row(system, DP_LAGRANGIAN, job->width, dpi_start_of(job, index)));
    const dpi_section *section = &job->section;
    if (section->capacity > 0) {
        return dp_add_angle_event(system, section->link + 1, section->level, section->direction,
                                  DP_STOP, NULL);
    }
    return job->flip_times != NULL ? dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL) : DP_OK;
}

/* Advances in portions, to report progress between them. `unreported` counts the steps since. */
static dp_status advance_member(dpi_job *job, dp_system *system, double t, double *unreported) {
    const double budget = job->system->run.settings.option[DP_OPTION_BUDGET];
    dp_status status = DP_OK;
    do {
        const double before = (double)system->run.steps;
        system->run.settings.option[DP_OPTION_BUDGET] =
            lane_min(budget - before, DPI_MONITOR_INTERVAL - *unreported);
        status = dp_advance_to(system, t);
        *unreported += (double)system->run.steps - before;
        if (*unreported >= DPI_MONITOR_INTERVAL) {
            *unreported = 0;
            if (!dpi_report_progress(job, 0)) {
                return DP_ERROR_CALLBACK;
            }
        }
    } while (status == DP_BUDGET_SPENT && (double)system->run.steps < budget);
    return status;
}

static dp_status follow_section(dpi_job *job, size_t index, dp_system *system, double *unreported) {
    const dpi_section *section = &job->section;
    for (size_t n = index * section->capacity; n < (index + 1) * section->capacity; n++) {
        const dp_status status = advance_member(job, system, job->times[0], unreported);
        if (status != DP_STOPPED_AT_EVENT) {
            return status;
        }
        section->times[n] = system->run.events.hit.t;
        dpi_show_row(&system->run.model, &system->run.state, &section->states[n * job->width]);
    }
    return DP_OK;
}

static dp_status run_member(dpi_job *job, dpi_member *member, dp_system *system,
                            double *unreported) {
    DPI_TRY(set_up_member(job, member->index, system));
    if (job->section.capacity > 0) {
        return follow_section(job, member->index, system, unreported);
    }
    if (job->flip_times != NULL) {
        const dp_status status = advance_member(job, system, job->times[0], unreported);
        job->flip_times[member->index] =
            status == DP_STOPPED_AT_EVENT ? system->run.now.hi : INFINITY;
        return status == DP_STOPPED_AT_EVENT ? DP_OK : status;
    }
    const dp_schedule *schedule = &job->schedule;
    for (; member->knot < job->time_count; member->knot++) {
        if (schedule->input_count > 0 && member->knot > 0) {
            const size_t row = member->index * (job->time_count - 1) + member->knot - 1;
            DPI_TRY(dp_set_parameters(system, schedule->input_count, schedule->inputs,
                                      schedule->values + row * schedule->input_count));
        }
        DPI_TRY(advance_member(job, system, dpi_time_of(job, member), unreported));
        dpi_show_row(&system->run.model, &system->run.state,
                     &job->samples[(member->index * job->time_count + member->knot) * job->width]);
    }
    return DP_OK;
}

void dpi_run_singly(dpi_job *job) {
    double unreported = 0;
    while (job->admitted < job->members.count && job->outcome != DP_ERROR_CALLBACK) {
        dpi_member member = {.index = job->admitted++};
        dpi_wide_attempt wide;
        dp_system system;
        system.run.step.stepper.wide = &wide;
        const dp_status status = run_member(job, &member, &system, &unreported);
        if (status < 0) {
            job->cause = system.run.failure;
        }
        dpi_finish_member(job, &member, status);
    }
    dpi_cancel_the_rest(job);
}
