/* The public ensemble calls: they check their arguments and pick a kernel. */
#include "base/exact.h"

#include "base/memory.h"
#include "ensemble/batch.h"

static dp_status check_members(const dp_members *given, dp_members *members, char *message) {
    DPI_NEED_POINTERS(given != NULL);
    const size_t first_size = offsetof(dp_members, user) + sizeof(void *);
    DPI_TRY(dpi_read_sized(given, given->size, first_size, members, sizeof *members, message));
    const bool varies = members->varied_count > 0;
    if ((varies && members->varied == NULL) ||
        (members->count > 0 && (members->starts == NULL || (varies && members->values == NULL)))) {
        return DP_ERROR_NULL;
    }
    return dpi_check_parameter_ids(members->varied_count, members->varied, message);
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
        {"statuses", batch->statuses, count * sizeof(dp_status)},
        {"starts", in_place ? NULL : members->starts, count * sizeof(dp_state)},
        {"varied", members->varied, members->varied_count * sizeof(int32_t)},
        {"values", members->values, count * members->varied_count * sizeof(double)},
        {"times", batch->times, batch->time_count * sizeof(double)}};
    return dpi_check_overlaps(3, sizeof arrays / sizeof *arrays, arrays, message);
}

static void run_kernel(dpi_batch *batch) {
    const dpi_run *run = batch->run;
    if (dpi_method_in_use(&run->settings, &run->model) != DPI_TAYLOR) {
        dpi_run_batch_singly(batch);
        return;
    }
    static void (*const kernels[])(dpi_batch *) = {DPI_BY_INSTRUCTION_SET(
        dpi_run_batch_scalar, dpi_run_batch_vector128, dpi_run_batch_avx2, dpi_run_batch_avx512)};
    kernels[run->step.stepper.instruction_set](batch);
}

static dp_status run_batch(const dp_system *system, const dp_members *members, dpi_batch *batch,
                           dp_status *statuses) {
    if (system == NULL || (batch->time_count > 0 && batch->times == NULL)) {
        return DP_ERROR_NULL;
    }
    batch->run = &system->run;
    batch->statuses = statuses;
    DPI_TRY_REPORTING(system, check_members(members, &batch->members, cause));
    if (batch->members.count > 0 && batch->time_count > 0 && batch->samples == NULL &&
        batch->flip_times == NULL) {
        return DP_ERROR_NULL;
    }
    DPI_TRY_REPORTING(
        system, dpi_check_times(0, batch->time_count, batch->times, &batch->direction, cause));
    DPI_TRY_REPORTING(system, check_overlaps(batch, cause));
    run_kernel(batch);
    while (batch->admitted < batch->members.count) {
        const dpi_member cancelled = {.index = batch->admitted++};
        dpi_finish_member(batch, &cancelled, DP_ERROR_CALLBACK);
    }
    return dpi_report(system, batch->outcome, batch->message);
}

dp_status dp_ensemble_advance(const dp_system *system, const dp_members *members, double duration,
                              dp_state *ends, dp_status *statuses) {
    dpi_batch batch = {.time_count = 1, .times = &duration, .samples = ends, .keeps_starts = true};
    return run_batch(system, members, &batch, statuses);
}

dp_status dp_ensemble_sample(const dp_system *system, const dp_members *members, size_t time_count,
                             const double *times, dp_state *samples, dp_status *statuses) {
    dpi_batch batch = {.time_count = time_count, .times = times, .samples = samples};
    return run_batch(system, members, &batch, statuses);
}

dp_status dp_ensemble_first_flip(const dp_system *system, const dp_members *members,
                                 double duration, double *times, dp_status *statuses) {
    dpi_batch batch = {.time_count = 1, .times = &duration};
    batch.flip_times = times;
    return run_batch(system, members, &batch, statuses);
}

dp_status dp_can_flip(const dp_system *system, const dp_state *state, int32_t *possible) {
    DPI_NEED_POINTERS(system != NULL && possible != NULL);
    dpi_state start;
    DPI_TRY_REPORTING(system, dpi_read_state(state, &start, cause));
    *possible = dpi_can_flip(&system->run.model, 1, start.y);
    return DP_OK;
}
