/* The public ensemble calls: they check their arguments and pick a kernel. */
#include "base/exact.h"

#include "base/memory.h"
#include "ensemble/batch.h"
#include "math/state_lanes.h"

dp_status dpi_begin_batch(dpi_batch *batch, const dp_system *system, const dp_members *given,
                          bool has_starts, char *message) {
    DPI_NEED_POINTERS(given != NULL);
    dp_members *members = &batch->members;
    batch->run = &system->run;
    const size_t first_size = offsetof(dp_members, user) + sizeof(void *);
    DPI_TRY(dpi_read_sized(given, given->size, first_size, members, sizeof *members, message));
    const bool varies = members->varied_count > 0;
    if ((varies && members->varied == NULL) ||
        (members->count > 0 &&
         ((has_starts && members->starts == NULL) || (varies && members->values == NULL)))) {
        return DP_ERROR_NULL;
    }
    DPI_TRY(dpi_check_time("start_time", members->start_time, message));
    return dpi_check_parameter_ids(system->run.model.parameters.formula, members->varied_count,
                                   members->varied, message);
}

dp_status dpi_find_end_time(const dpi_batch *batch, double duration, double *end, char *message) {
    const double start = batch->members.start_time;
    DPI_TRY(dpi_check_time("duration", duration, message));
    *end = start + duration;
    if (fabs((*end - start) - duration) > 0x1p-12 * fabs(duration)) {
        return DPI_FAIL(message, DP_ERROR_ARGUMENT,
                        "start_time = %.15g: it is too large to resolve a duration of %.6g", start,
                        duration);
    }
    return DP_OK;
}

dpi_instruction_set dpi_kernel_for(const dpi_run *run, bool has_tangent) {
    const dpi_tape *tape = dpi_tape_of(&run->model);
    int set = (int)run->step.stepper.instruction_set;
    for (int width = (int)(1U << (unsigned)set); tape != NULL && width > 1; width /= 2) {
        set -=
            tape->pool_size > (has_tangent ? DPI_TANGENT_POOL_SLOTS(width) : DPI_POOL_SLOTS(width));
    }
    return (dpi_instruction_set)set;
}

/* Members finish out of order, so an output that overlaps another array would spoil it. */
static dp_status check_overlaps(const dpi_batch *batch, char *message) {
    const dp_members *members = &batch->members;
    const size_t count = members->count;
    const bool in_place = batch->keeps_starts && batch->samples == members->starts;
    const dpi_array arrays[] = {
        {batch->keeps_starts ? "ends" : "samples", batch->samples,
         count * batch->time_count * sizeof(dp_state)},
        {"times", batch->flip_times, count * sizeof(double)},
        {"times", batch->section.times, count * batch->section.capacity * sizeof(double)},
        {"states", batch->section.states, count * batch->section.capacity * sizeof(dp_state)},
        {"statuses", batch->statuses, count * sizeof(dp_status)},
        {"starts", in_place ? NULL : members->starts, count * sizeof(dp_state)},
        {"varied", members->varied, members->varied_count * sizeof(int32_t)},
        {"values", members->values, count * members->varied_count * sizeof(double)},
        {"times", batch->times, batch->time_count * sizeof(double)}};
    return dpi_check_overlaps(5, sizeof arrays / sizeof *arrays, arrays, message);
}

static void run_kernel(dpi_batch *batch) {
    const dpi_run *run = batch->run;
    if (dpi_method_in_use(&run->settings, &run->model) != DPI_TAYLOR) {
        dpi_run_batch_singly(batch, NULL);
        return;
    }
    static void (*const kernels[])(dpi_batch *) = {DPI_BY_INSTRUCTION_SET(
        dpi_run_batch_scalar, dpi_run_batch_vector128, dpi_run_batch_avx2, dpi_run_batch_avx512)};
    kernels[dpi_kernel_for(run, false)](batch);
    dpi_cancel_the_rest(batch);
}

/* With `duration`, the batch has the one time that lies so long after the start. */
static dp_status run_batch(const dp_system *system, const dp_members *members,
                           const double *duration, dpi_batch *batch, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL && (batch->time_count == 0 || batch->times != NULL));
    batch->statuses = statuses;
    DPI_TRY_REPORTING(system, dpi_begin_batch(batch, system, members, true, cause));
    if (duration != NULL) {
        DPI_TRY_REPORTING(system, dpi_find_end_time(batch, *duration, &batch->end_time, cause));
        batch->time_count = 1;
        batch->times = &batch->end_time;
    }
    DPI_NEED_POINTERS(batch->members.count == 0 || batch->time_count == 0 ||
                      batch->samples != NULL || batch->flip_times != NULL ||
                      batch->section.capacity > 0);
    DPI_TRY_REPORTING(system, dpi_check_times(batch->members.start_time, batch->time_count,
                                              batch->times, &batch->direction, cause));
    DPI_TRY_REPORTING(system,
                      batch->members.varied_count == 0
                          ? dpi_check_start(&system->run.model, batch->direction, NULL, cause)
                          : DP_OK);
    DPI_TRY_REPORTING(system, check_overlaps(batch, cause));
    run_kernel(batch);
    return dpi_report(system, batch->outcome, batch->message);
}

dp_status dp_ensemble_advance(const dp_system *system, const dp_members *members, double duration,
                              dp_state *ends, dp_status *statuses) {
    dpi_batch batch = {.samples = ends, .keeps_starts = true};
    return run_batch(system, members, &duration, &batch, statuses);
}

dp_status dp_ensemble_sample(const dp_system *system, const dp_members *members, size_t time_count,
                             const double *times, dp_state *samples, dp_status *statuses) {
    dpi_batch batch = {.time_count = time_count, .times = times, .samples = samples};
    return run_batch(system, members, NULL, &batch, statuses);
}

dp_status dp_ensemble_first_flip(const dp_system *system, const dp_members *members,
                                 double duration, double *times, dp_status *statuses) {
    dpi_batch batch = {0};
    batch.flip_times = times;
    return run_batch(system, members, &duration, &batch, statuses);
}

dp_status dp_ensemble_section(const dp_system *system, const dp_members *members, int32_t link,
                              double angle, int32_t direction, double duration, size_t capacity,
                              double *times, dp_state *states, dp_status *statuses) {
    DPI_NEED_POINTERS(system != NULL && times != NULL && states != NULL);
    DPI_TRY_REPORTING(system, dpi_check_crossing(link, angle, direction, cause));
    DPI_REQUIRE(system, capacity > 0, DP_ERROR_ARGUMENT, "capacity = 0: must be at least 1");
    double turns = 0;
    dpi_batch batch = {.section = {link - 1, direction, lane_flush(lane_wrap(angle, &turns)),
                                   capacity, NULL, states}};
    batch.section.times = times;
    return run_batch(system, members, &duration, &batch, statuses);
}

dp_status dp_can_flip(const dp_system *system, const dp_state *state, int32_t *possible) {
    DPI_NEED_POINTERS(system != NULL && possible != NULL);
    dpi_state start;
    DPI_TRY_REPORTING(system, dpi_read_state(state, &start, cause));
    *possible = dpi_can_flip(&system->run.model, 1, &start);
    return DP_OK;
}
