/* Ensembles for the methods that are not vectorised. */
#include "base/exact.h"

#include "ensemble/batch.h"
#include "math/lane.h"

#include <math.h>

static dp_status set_up_member(const dpi_batch *batch, size_t index, dp_system *system) {
    const dp_members *members = &batch->members;
    *system = (dp_system){.run = *batch->run};
    system->run.events = (dpi_events){.count = 0};
    system->run.ledger.enabled = false;
    system->run.steps = 0;
    system->run.model.awaits_state = true;
    dpi_clear_section(batch, index);
    if (members->varied_count > 0) {
        DPI_TRY(dp_set_parameters(system, members->varied_count, members->varied,
                                  members->values + index * members->varied_count));
    }
    DPI_TRY(dp_set_time(system, members->start_time));
    DPI_TRY(dp_set_state(system, &members->starts[index]));
    const dpi_section *section = &batch->section;
    if (section->capacity > 0) {
        return dp_add_angle_event(system, section->link + 1, section->level, section->direction,
                                  DP_STOP, NULL);
    }
    return batch->flip_times != NULL ? dp_add_flip_event(system, DP_EITHER, DP_STOP, NULL) : DP_OK;
}

/* Advances in portions, to report progress between them. `unreported` counts the steps since. */
static dp_status advance_member(dpi_batch *batch, dp_system *system, double t, double *unreported) {
    const double budget = batch->run->settings.option[DP_OPTION_BUDGET];
    dp_status status = DP_OK;
    do {
        const double before = (double)system->run.steps;
        system->run.settings.option[DP_OPTION_BUDGET] =
            lane_min(budget - before, DPI_PROGRESS_INTERVAL - *unreported);
        status = dp_advance_to(system, t);
        *unreported += (double)system->run.steps - before;
        if (*unreported >= DPI_PROGRESS_INTERVAL) {
            *unreported = 0;
            if (!dpi_report_progress(batch)) {
                return DP_ERROR_CALLBACK;
            }
        }
    } while (status == DP_BUDGET_SPENT && (double)system->run.steps < budget);
    return status;
}

static dp_status follow_section(dpi_batch *batch, size_t index, dp_system *system,
                                double *unreported) {
    const dpi_section *section = &batch->section;
    for (size_t n = index * section->capacity; n < (index + 1) * section->capacity; n++) {
        const dp_status status = advance_member(batch, system, batch->times[0], unreported);
        if (status != DP_STOPPED_AT_EVENT) {
            return status;
        }
        section->times[n] = system->run.events.hit.t;
        section->states[n] = system->run.events.hit.state;
    }
    return DP_OK;
}

static dp_status run_member(dpi_batch *batch, const dp_schedule *schedule, dpi_member *member,
                            dp_system *system, double *unreported) {
    DPI_TRY(set_up_member(batch, member->index, system));
    if (batch->section.capacity > 0) {
        return follow_section(batch, member->index, system, unreported);
    }
    if (batch->flip_times != NULL) {
        const dp_status status = advance_member(batch, system, batch->times[0], unreported);
        batch->flip_times[member->index] =
            status == DP_STOPPED_AT_EVENT ? system->run.now.hi : INFINITY;
        return status == DP_STOPPED_AT_EVENT ? DP_OK : status;
    }
    for (; member->sampled < batch->time_count; member->sampled++) {
        if (schedule != NULL && schedule->input_count > 0 && member->sampled > 0) {
            const size_t row = member->index * (batch->time_count - 1) + member->sampled - 1;
            DPI_TRY(dp_set_parameters(system, schedule->input_count, schedule->inputs,
                                      schedule->values + row * schedule->input_count));
        }
        DPI_TRY(advance_member(batch, system, batch->times[member->sampled], unreported));
        batch->samples[member->index * batch->time_count + member->sampled] =
            dpi_shown_state(&system->run.model, &system->run.state);
    }
    return DP_OK;
}

void dpi_run_batch_singly(dpi_batch *batch, const dp_schedule *schedule) {
    double unreported = 0;
    while (batch->admitted < batch->members.count && batch->outcome != DP_ERROR_CALLBACK) {
        dpi_member member = {.index = batch->admitted++};
        dp_system system;
        const dp_status status = run_member(batch, schedule, &member, &system, &unreported);
        if (status < 0) {
            memcpy(batch->cause, system.run.message, sizeof batch->cause);
        }
        dpi_finish_member(batch, &member, status);
    }
    dpi_cancel_the_rest(batch);
}
