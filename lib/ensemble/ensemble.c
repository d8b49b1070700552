/* The public ensemble calls that take a single system's steps. */
#include "base/exact.h"

#include "ensemble/job.h"
#include "math/state_lanes.h"

/* With `duration`, the job has the one time that lies so long after the start. */
static dp_status run_ensemble(const dp_system *system, const dp_members *members,
                              const double *duration, dpi_job *job, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL &&
                      (job->time_count == 0 || job->times != NULL || job->periods != NULL));
    job->statuses = statuses;
    DPI_TRY_REPORTING(system, dpi_begin_job(job, system, members, true, cause));
    DPI_TRY_REPORTING(system, duration != NULL ? dpi_end_job_after(job, *duration, cause) : DP_OK);
    DPI_NEED_POINTERS(job->members.count == 0 || job->time_count == 0 || job->samples != NULL ||
                      job->flip_times != NULL || job->section.capacity > 0);
    DPI_TRY_REPORTING(system, dpi_check_job(job, 0, cause));
    return dpi_run_job(job);
}

dp_status dp_ensemble_advance(const dp_system *system, const dp_members *members, double duration,
                              dp_state *ends, dp_status *statuses) {
    dpi_job job = {.samples = (double *)ends, .keeps_starts = true};
    return run_ensemble(system, members, &duration, &job, statuses);
}

dp_status dp_ensemble_sample(const dp_system *system, const dp_members *members, size_t time_count,
                             const double *times, dp_state *samples, dp_status *statuses) {
    dpi_job job = {.time_count = time_count, .times = times, .samples = (double *)samples};
    return run_ensemble(system, members, NULL, &job, statuses);
}

dp_status dp_ensemble_first_flip(const dp_system *system, const dp_members *members,
                                 double duration, double *times, dp_status *statuses) {
    dpi_job job = {.task = DPI_FLIP};
    job.flip_times = times;
    return run_ensemble(system, members, &duration, &job, statuses);
}

dp_status dp_ensemble_section(const dp_system *system, const dp_members *members, int32_t link,
                              double angle, int32_t direction, double duration, size_t capacity,
                              double *times, dp_state *states, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL && times != NULL && states != NULL);
    DPI_TRY_REPORTING(system, dpi_check_crossing(link, angle, direction, cause));
    DPI_REQUIRE(system, capacity > 0, DP_ERROR_ARGUMENT, "capacity",
                "capacity = 0: must be at least 1");
    double turns = 0;
    dpi_job job = {.task = DPI_SECTION,
                   .section = {link - 1, direction, lane_flush(lane_wrap(angle, &turns)), capacity,
                               NULL, (double *)states}};
    job.section.times = times;
    return run_ensemble(system, members, &duration, &job, statuses);
}

dp_status dp_ensemble_strobe(const dp_system *system, const dp_members *members,
                             const double *periods, size_t skip, size_t count, dp_state *states,
                             dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL && periods != NULL);
    dpi_job job = {
        .time_count = count, .periods = periods, .skipped = skip, .samples = (double *)states};
    DPI_TRY_REPORTING(system, dpi_begin_job(&job, system, members, true, cause));
    for (size_t n = 0; n < job.members.count; n++) {
        const double end = job.members.start_time + periods[n] * ((double)skip + (double)count);
        DPI_TRY_REPORTING(system,
                          job.members.start_time + periods[n] > job.members.start_time &&
                                  fabs(end) <= DPI_MAX_TIME
                              ? DP_OK
                              : DPI_FAIL_ON(cause, DP_ERROR_ARGUMENT, "period",
                                            "period = %.15g: must be positive, and end before %g",
                                            periods[n], DPI_MAX_TIME));
    }
    return run_ensemble(system, members, NULL, &job, statuses);
}

dp_status dp_ensemble_confine(const dp_system *system, const dp_members *members, double rounding,
                              dp_state *states) {
    DPI_NEED_POINTERS(system != NULL);
    dpi_job job = {0};
    DPI_TRY_REPORTING(system, dpi_begin_job(&job, system, members, true, cause));
    const dp_members *given = &job.members;
    DPI_NEED_POINTERS(states != NULL || given->count == 0);
    DPI_REQUIRE(system, rounding >= 0, DP_ERROR_ARGUMENT, "rounding",
                "rounding = %.15g: must be zero or positive", rounding);
    double values[DPI_SLOT_COUNT];
    memcpy(values, system->run.model.parameters.value, sizeof values);
    for (size_t n = 0; n < given->count; n++) {
        for (size_t k = 0; k < given->varied_count; k++) {
            values[dpi_slot_of(given->varied[k])] = given->values[n * given->varied_count + k];
        }
        double *row = memmove((double *)states + n * job.width, dpi_start_of(&job, n),
                              job.width * sizeof *row);
        dpi_confine(values, dpi_has_cart(&system->run.model), rounding, row);
    }
    return DP_OK;
}

dp_status dp_can_flip(const dp_system *system, const dp_state *state, int32_t *possible) {
    DPI_NEED_POINTERS(system != NULL && possible != NULL);
    dpi_state start = {0};
    DPI_TRY_REPORTING(system,
                      dpi_check_no_cart(&system->run.model, "the energy of a dp_state", cause));
    DPI_TRY_REPORTING(system, dpi_read_state(state, &start, cause));
    *possible = dpi_can_flip(&system->run.model, 1, &start);
    return DP_OK;
}
