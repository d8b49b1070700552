/* The checks that every ensemble call makes of its arguments. */
#include "base/exact.h"

#include "base/memory.h"
#include "ensemble/job.h"

/* A duration must keep this share of its digits when it is added to the start. */
#define DURATION_ROUNDING 0x1p-12

dp_status dpi_begin_job(dpi_job *job, const dp_system *system, const dp_members *given,
                        bool has_starts, dp_failure *failure) {
    DPI_NEED_POINTERS(given != NULL);
    dp_members *members = &job->members;
    job->system = system;
    const size_t first_size = offsetof(dp_members, user) + sizeof(void *);
    DPI_TRY(dpi_read_sized(given, given->size, first_size, members, sizeof *members, failure));
    const bool varies = members->varied_count > 0;
    if ((varies && members->varied == NULL) ||
        (members->count > 0 &&
         ((has_starts && members->starts == NULL) || (varies && members->values == NULL)))) {
        return DP_ERROR_NULL;
    }
    job->width = members->width != 0 && has_starts ? (size_t)members->width : 4;
    DPI_TRY(has_starts ? dpi_check_width(&system->run.model, job->width, failure)
                       : dpi_check_narrow(&system->run.model, "a crowd", failure));
    DPI_TRY(dpi_check_time("start_time", members->start_time, failure));
    return dpi_check_parameter_ids(system->run.model.parameters.formula, members->varied_count,
                                   members->varied, failure);
}

dp_status dpi_end_job_after(dpi_job *job, double duration, dp_failure *failure) {
    const double start = job->members.start_time;
    DPI_TRY(dpi_check_time("duration", duration, failure));
    job->duration = duration;
    job->end_time = start + duration;
    job->time_count = 1;
    job->times = &job->end_time;
    if (fabs((job->end_time - start) - duration) > DURATION_ROUNDING * fabs(duration)) {
        return DPI_FAIL_ON(failure, DP_ERROR_ARGUMENT, "start_time",
                           "start_time = %.15g: it is too large to resolve a duration of %.6g",
                           start, duration);
    }
    return DP_OK;
}

dp_status dpi_check_job(dpi_job *job, size_t matrices, dp_failure *failure) {
    const dp_members *members = &job->members;
    const size_t count = members->count;
    const size_t inputs = job->schedule.input_count;
    DPI_TRY(dpi_check_times(members->start_time, job->periods == NULL ? job->time_count : 0,
                            job->times, &job->direction, failure));
    DPI_TRY(members->varied_count + inputs == 0
                ? dpi_check_start(&job->system->run.model, job->direction, NULL, failure)
                : DP_OK);
    /* Members finish out of order, so an output that overlaps another array would spoil it. */
    const size_t row = job->width * sizeof(double);
    const bool reads_starts =
        job->crowd == NULL &&
        !(job->keeps_starts && job->samples == (const double *)members->starts);
    const dpi_array arrays[] = {
        {job->keeps_starts             ? "ends"
         : job->schedule.knots != NULL ? "states"
                                       : "samples",
         job->samples, count * job->time_count * row},
        {"times", job->flip_times, count * sizeof(double)},
        {"times", job->section.times, count * job->section.capacity * sizeof(double)},
        {"states", job->section.states, count * job->section.capacity * row},
        {"derivatives", job->derivatives, count * matrices * sizeof(double)},
        {"indicators", job->indicators, count * sizeof(dp_indicators)},
        {"crowd", job->crowd, count * sizeof(dp_carried)},
        {"points", job->points, count * 4 * sizeof(double)},
        {"statuses", job->statuses, count * sizeof(dp_status)},
        {"starts", reads_starts ? members->starts : NULL, count * row},
        {"varied", members->varied, members->varied_count * sizeof(int32_t)},
        {"values", members->values, count * members->varied_count * sizeof(double)},
        {"times", job->times, job->time_count * sizeof(double)},
        {"inputs", job->schedule.inputs, inputs * sizeof(int32_t)},
        {"the inputs' values", job->schedule.values,
         count * (job->time_count - 1) * inputs * sizeof(double)},
        {"periods", job->periods, count * sizeof(double)},
        {"by", job->by, job->by_count * sizeof(int32_t)},
        {"moves", job->moves, count * 2 * sizeof(double)}};
    enum { OUTPUT_COUNT = 9 };
    return dpi_check_overlaps(OUTPUT_COUNT, sizeof arrays / sizeof *arrays, arrays, failure);
}
