/* The public ensemble calls that cut their steps: they check their arguments, and start the task.
 */
#include "base/exact.h"

#include "base/memory.h"
#include "ensemble/job.h"

static dp_status check_schedule(dpi_job *job, const dp_schedule *given, dp_failure *failure) {
    dp_schedule *schedule = &job->schedule;
    DPI_NEED_POINTERS(given != NULL);
    DPI_TRY(
        dpi_read_sized(given, given->size, sizeof *schedule, schedule, sizeof *schedule, failure));
    if (schedule->knot_count == 0) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "knot_count",
                           "knot_count = 0: the first knot is the start, so there must be one");
    }
    DPI_NEED_POINTERS(schedule->knots != NULL &&
                      (schedule->input_count == 0 || schedule->inputs != NULL));
    const dpi_formula *formula = job->system->run.model.parameters.formula;
    DPI_TRY(dpi_check_parameter_ids(formula, schedule->input_count, schedule->inputs, failure));
    for (size_t n = 0; n < schedule->input_count * job->members.varied_count; n++) {
        const int32_t id = schedule->inputs[n % schedule->input_count];
        if (id == job->members.varied[n / schedule->input_count]) {
            return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, dpi_describe_parameter(formula, id).name,
                               "%s is both an input and varied",
                               dpi_describe_parameter(formula, id).name);
        }
    }
    schedule->input_count *= schedule->knot_count > 1 && job->members.count > 0;
    DPI_NEED_POINTERS(schedule->input_count == 0 || schedule->values != NULL);
    job->time_count = schedule->knot_count;
    job->times = schedule->knots;
    job->members.start_time = schedule->knots[0];
    return DP_OK;
}

static dp_status check_by(const dpi_run *run, size_t count, const int32_t *by, bool takes_states,
                          dp_failure *failure) {
    DPI_NEED_POINTERS(count == 0 || by != NULL);
    for (size_t n = 0; n < count; n++) {
        const int index = dpi_state_index(by[n]);
        if (!takes_states || index < 0 || index >= run->model.width) {
            DPI_TRY(dpi_check_parameter_ids(run->model.parameters.formula, 1, &by[n], failure));
        }
    }
    return dpi_check_differentiable(&run->model, &run->settings, false, failure);
}

/* The members are read already. A member has `matrices` doubles of derivatives. */
static dp_status check_and_run(dpi_job *job, size_t matrices, dp_status *statuses) {
    job->statuses = statuses;
    DPI_TRY_REPORTING(job->system, dpi_check_job(job, matrices, cause));
    return dpi_run_job(job);
}

static dp_status begin_rollout(dpi_job *job, const dp_system *system, const dp_members *members,
                               const dp_schedule *schedule, dp_failure *failure) {
    DPI_TRY(dpi_begin_job(job, system, members, true, failure));
    DPI_NEED_POINTERS(job->samples != NULL || job->members.count == 0);
    return check_schedule(job, schedule, failure);
}

dp_status dp_ensemble_rollout(const dp_system *system, const dp_members *members,
                              const dp_schedule *schedule, dp_state *states, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL);
    dpi_job job = {.samples = (double *)states, .task = DPI_FOLLOW};
    DPI_TRY_REPORTING(system, begin_rollout(&job, system, members, schedule, cause));
    return check_and_run(&job, 0, statuses);
}

dp_status dp_ensemble_sensitivities(const dp_system *system, const dp_members *members,
                                    size_t time_count, const double *times, size_t by_count,
                                    const int32_t *by, dp_state *samples, double *derivatives,
                                    dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL && (time_count == 0 || times != NULL));
    dpi_job job = {.time_count = time_count,
                   .times = times,
                   .samples = (double *)samples,
                   .task = DPI_FOLLOW,
                   .by_count = by_count,
                   .by = by};
    job.derivatives = derivatives;
    DPI_TRY_REPORTING(system, dpi_begin_job(&job, system, members, true, cause));
    DPI_NEED_POINTERS(job.members.count * time_count == 0 ||
                      (samples != NULL && (by_count == 0 || derivatives != NULL)));
    DPI_TRY_REPORTING(system, check_by(&system->run, by_count, by, true, cause));
    job.needs_series = true;
    return check_and_run(&job, time_count * job.width * by_count, statuses);
}

dp_status dp_ensemble_linearise(const dp_system *system, const dp_members *members,
                                const dp_schedule *schedule, size_t by_count, const int32_t *by,
                                dp_state *states, double *matrices, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL);
    dpi_job job = {
        .samples = (double *)states, .task = DPI_INTERVALS, .by_count = by_count, .by = by};
    job.derivatives = matrices;
    DPI_TRY_REPORTING(system, begin_rollout(&job, system, members, schedule, cause));
    const size_t intervals = job.time_count - 1;
    DPI_NEED_POINTERS(matrices != NULL || job.members.count * intervals == 0);
    DPI_TRY_REPORTING(system, check_by(&system->run, by_count, by, false, cause));
    return check_and_run(&job, intervals * job.width * (job.width + by_count), statuses);
}

static dp_status begin_span(dpi_job *job, const dp_system *system, const dp_members *members,
                            dp_failure *failure) {
    DPI_TRY(dpi_begin_job(job, system, members, true, failure));
    DPI_NEED_POINTERS(job->members.count == 0 || job->indicators != NULL);
    DPI_TRY(dpi_check_frame(job->duration, failure));
    return dpi_end_job_after(job, job->duration, failure);
}

dp_status dp_ensemble_indicators(const dp_system *system, const dp_members *members,
                                 double duration, dp_indicators *indicators, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL);
    dpi_job job = {.task = DPI_INDICATORS, .duration = duration, .indicators = indicators};
    DPI_TRY_REPORTING(system, begin_span(&job, system, members, cause));
    DPI_TRY_REPORTING(
        system, dpi_check_differentiable(&system->run.model, &system->run.settings, false, cause));
    return check_and_run(&job, 0, statuses);
}
