/* The public lockstep calls: they check their arguments, and start the task. */
#include "base/exact.h"

#include "base/memory.h"
#include "ensemble/lockstep.h"

static dp_status check_schedule(dpi_lockstep *job, const dp_schedule *given, char *message) {
    dp_schedule *schedule = &job->schedule;
    dpi_batch *batch = &job->batch;
    DPI_NEED_POINTERS(given != NULL);
    DPI_TRY(
        dpi_read_sized(given, given->size, sizeof *schedule, schedule, sizeof *schedule, message));
    if (schedule->knot_count == 0) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT,
                        "knot_count = 0: the first knot is the start, so there must be one");
    }
    DPI_NEED_POINTERS(schedule->knots != NULL &&
                      (schedule->input_count == 0 || schedule->inputs != NULL));
    const dpi_formula *formula = batch->run->model.parameters.formula;
    DPI_TRY(dpi_check_parameter_ids(formula, schedule->input_count, schedule->inputs, message));
    for (size_t n = 0; n < schedule->input_count * batch->members.varied_count; n++) {
        const int32_t id = schedule->inputs[n % schedule->input_count];
        if (id == batch->members.varied[n / schedule->input_count]) {
            return DPI_FAIL(message, DP_ERROR_ARGUMENT, "%s is both an input and varied",
                            dpi_describe_parameter(formula, id).name);
        }
    }
    schedule->input_count *= schedule->knot_count > 1 && batch->members.count > 0;
    DPI_NEED_POINTERS(schedule->input_count == 0 || schedule->values != NULL);
    batch->time_count = schedule->knot_count;
    batch->times = schedule->knots;
    batch->members.start_time = schedule->knots[0];
    return DP_OK;
}

static dp_status check_by(const dpi_run *run, size_t count, const int32_t *by, int32_t lowest,
                          char *message) {
    DPI_NEED_POINTERS(count == 0 || by != NULL);
    for (size_t n = 0; n < count; n++) {
        if (by[n] < lowest || by[n] >= 0) {
            DPI_TRY(dpi_check_parameter_ids(run->model.parameters.formula, 1, &by[n], message));
        }
    }
    return dpi_check_differentiable(run, message);
}

/* `matrices` is how many doubles of derivatives a member has. */
static dp_status check_job(dpi_lockstep *job, size_t matrices, char *message) {
    dpi_batch *batch = &job->batch;
    const dp_members *members = &batch->members;
    const size_t count = members->count;
    const size_t inputs = job->schedule.input_count;
    DPI_TRY(dpi_check_times(members->start_time, batch->time_count, batch->times, &batch->direction,
                            message));
    DPI_TRY(members->varied_count + inputs == 0
                ? dpi_check_start(&batch->run->model, batch->direction, NULL, message)
                : DP_OK);
    const dpi_array arrays[] = {
        {"states", batch->samples, count * batch->time_count * sizeof(dp_state)},
        {"derivatives", job->derivatives, count * matrices * sizeof(double)},
        {"indicators", job->indicators, count * sizeof(dp_indicators)},
        {"crowd", job->crowd, count * sizeof(dp_carried)},
        {"points", job->points, count * 4 * sizeof(double)},
        {"statuses", batch->statuses, count * sizeof(dp_status)},
        {"starts", job->crowd == NULL ? members->starts : NULL, count * sizeof(dp_state)},
        {"varied", members->varied, members->varied_count * sizeof(int32_t)},
        {"values", members->values, count * members->varied_count * sizeof(double)},
        {"times", batch->times, batch->time_count * sizeof(double)},
        {"inputs", job->schedule.inputs, inputs * sizeof(int32_t)},
        {"the inputs' values", job->schedule.values,
         count * (batch->time_count - 1) * inputs * sizeof(double)},
        {"by", job->by, job->by_count * sizeof(int32_t)},
        {"moves", job->moves, count * 2 * sizeof(double)}};
    return dpi_check_overlaps(6, sizeof arrays / sizeof *arrays, arrays, message);
}

/* The members are read already. */
static dp_status run_job(const dp_system *system, dpi_lockstep *job, size_t matrices,
                         dp_status *statuses) {
    job->batch.statuses = statuses;
    DPI_TRY_REPORTING(system, check_job(job, matrices, cause));
    dpi_run_lockstep(job);
    return dpi_report(system, job->batch.outcome, job->batch.message);
}

static dp_status begin_rollout(dpi_lockstep *job, const dp_system *system,
                               const dp_members *members, const dp_schedule *schedule,
                               char *message) {
    DPI_TRY(dpi_begin_batch(&job->batch, system, members, true, message));
    DPI_NEED_POINTERS(job->batch.samples != NULL || job->batch.members.count == 0);
    return check_schedule(job, schedule, message);
}

dp_status dp_ensemble_rollout(const dp_system *system, const dp_members *members,
                              const dp_schedule *schedule, dp_state *states, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL);
    dpi_lockstep job = {.batch = {.samples = states, .statuses = statuses}, .task = DPI_FOLLOW};
    DPI_TRY_REPORTING(system, begin_rollout(&job, system, members, schedule, cause));
    if (dpi_method_in_use(&system->run.settings, &system->run.model) == DPI_TAYLOR) {
        return run_job(system, &job, 0, statuses);
    }
    DPI_TRY_REPORTING(system, check_job(&job, 0, cause));
    dpi_run_batch_singly(&job.batch, &job.schedule);
    return dpi_report(system, job.batch.outcome, job.batch.message);
}

dp_status dp_ensemble_sensitivities(const dp_system *system, const dp_members *members,
                                    size_t time_count, const double *times, size_t by_count,
                                    const int32_t *by, dp_state *samples, double *derivatives,
                                    dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL && (time_count == 0 || times != NULL));
    dpi_lockstep job = {.batch = {.time_count = time_count, .times = times, .samples = samples},
                        .task = DPI_FOLLOW,
                        .by_count = by_count,
                        .by = by};
    job.derivatives = derivatives;
    DPI_TRY_REPORTING(system, dpi_begin_batch(&job.batch, system, members, true, cause));
    DPI_NEED_POINTERS(job.batch.members.count * time_count == 0 ||
                      (samples != NULL && (by_count == 0 || derivatives != NULL)));
    DPI_TRY_REPORTING(system, check_by(&system->run, by_count, by, DP_BY_THETA1, cause));
    return run_job(system, &job, time_count * 4 * by_count, statuses);
}

dp_status dp_ensemble_linearise(const dp_system *system, const dp_members *members,
                                const dp_schedule *schedule, size_t by_count, const int32_t *by,
                                dp_state *states, double *matrices, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL);
    dpi_lockstep job = {
        .batch = {.samples = states}, .task = DPI_FOLLOW, .by_count = by_count, .by = by};
    job.batch.statuses = statuses;
    job.derivatives = matrices;
    DPI_TRY_REPORTING(system, begin_rollout(&job, system, members, schedule, cause));
    const size_t intervals = job.batch.time_count - 1;
    DPI_NEED_POINTERS(matrices != NULL || job.batch.members.count * intervals == 0);
    DPI_TRY_REPORTING(system, check_by(&system->run, by_count, by, 0, cause));
    DPI_TRY_REPORTING(system, check_job(&job, intervals * 4 * (4 + by_count), cause));
    job.by_count = 0;
    dpi_run_lockstep(&job);
    job.task = DPI_INTERVALS;
    job.by_count = by_count;
    dpi_run_lockstep(&job);
    return dpi_report(system, job.batch.outcome, job.batch.message);
}

dp_status dp_backpropagate(size_t count, size_t knot_count, size_t by_count, const double *matrices,
                           const dp_state *by_states, dp_state *by_starts, double *by_parameters) {
    if (count == 0 || knot_count == 0) {
        return count == 0 ? DP_OK : DP_ERROR_ARGUMENT;
    }
    const size_t intervals = knot_count - 1;
    const size_t columns = 4 + by_count;
    DPI_NEED_POINTERS(
        by_states != NULL && by_starts != NULL &&
        (intervals == 0 || (matrices != NULL && (by_count == 0 || by_parameters != NULL))));
    const dpi_array arrays[] = {
        {"by_starts", by_starts, count * sizeof(dp_state)},
        {"by_parameters", by_parameters, count * intervals * by_count * sizeof(double)},
        {"matrices", matrices, count * intervals * 4 * columns * sizeof(double)},
        {"by_states", by_states, count * knot_count * sizeof(dp_state)}};
    DPI_TRY(dpi_check_overlaps(2, 4, arrays, NULL));
    for (size_t member = 0; member < count; member++) {
        dp_state total = by_states[member * knot_count + intervals];
        for (size_t n = intervals; n-- > 0;) {
            const size_t interval = member * intervals + n;
            double earlier[4];
            memcpy(earlier, &by_states[interval + member], sizeof earlier);
            for (size_t column = 0; column < columns; column++) {
                const double *entry = &matrices[interval * 4 * columns + column];
                const double sum =
                    (entry[0] * total.theta1 + entry[columns] * total.theta2) +
                    (entry[2 * columns] * total.omega1 + entry[3 * columns] * total.omega2);
                if (column < 4) {
                    earlier[column] += sum;
                } else {
                    by_parameters[interval * by_count + column - 4] = sum;
                }
            }
            memcpy(&total, earlier, sizeof total);
        }
        by_starts[member] = total;
    }
    return DP_OK;
}

static dp_status begin_span(dpi_lockstep *job, const dp_system *system, const dp_members *members,
                            char *message) {
    dpi_batch *batch = &job->batch;
    DPI_TRY(dpi_begin_batch(batch, system, members, job->task != DPI_CARRY, message));
    DPI_NEED_POINTERS(batch->members.count == 0 || job->indicators != NULL || job->crowd != NULL);
    DPI_TRY(dpi_check_frame(job->duration, message));
    batch->time_count = 1;
    batch->times = &batch->end_time;
    return dpi_find_end_time(batch, job->duration, &batch->end_time, message);
}

dp_status dp_ensemble_indicators(const dp_system *system, const dp_members *members,
                                 double duration, dp_indicators *indicators, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL);
    dpi_lockstep job = {.task = DPI_INDICATORS, .duration = duration, .indicators = indicators};
    DPI_TRY_REPORTING(system, begin_span(&job, system, members, cause));
    DPI_TRY_REPORTING(system, dpi_check_differentiable(&system->run, cause));
    return run_job(system, &job, 0, statuses);
}

dp_status dp_ensemble_carry(const dp_system *system, const dp_members *members, double duration,
                            const double *moves, dp_carried *crowd, double *points,
                            dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL);
    dpi_lockstep job = {.task = DPI_CARRY, .duration = duration, .moves = moves, .crowd = crowd};
    job.points = points;
    DPI_TRY_REPORTING(system, begin_span(&job, system, members, cause));
    const dpi_method method = dpi_method_in_use(&system->run.settings, &system->run.model);
    DPI_REQUIRE(system, method == DPI_TAYLOR, DP_ERROR_UNSUPPORTED,
                "a crowd needs the method taylor, not %s, and so takes no force callback",
                dpi_name_of_method(method));
    for (size_t n = 0; n < job.batch.members.varied_count; n++) {
        const int32_t id = job.batch.members.varied[n];
        DPI_REQUIRE(system, id != DP_PIVOT_VX && id != DP_PIVOT_VY, DP_ERROR_ARGUMENT,
                    "%s cannot be varied in a crowd: it follows from the moves",
                    dp_parameter_name(id));
    }
    return run_job(system, &job, 0, statuses);
}
