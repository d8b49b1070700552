#include "base/exact.h"

#include "ensemble/lockstep.h"

#include "math/elementary.h"
#include "math/elementary_lanes.h"

static void note_given(dpi_lockstep *job, size_t count, const int32_t *ids) {
    for (size_t n = 0; n < count; n++) {
        if (ids[n] <= DP_I2) {
            job->given[ids[n]] = true;
        }
    }
}

void dpi_run_lockstep(dpi_lockstep *job) {
    dpi_batch *batch = &job->batch;
    const dpi_taylor_plan *plan = &batch->run->step.stepper.taylor;
    for (int n = 4; n <= plan->order; n += 2) {
        job->strides[n] = lane_rough_exp2(-plan->log2_stride * (plan->order + 1) / (n + 1));
    }
    note_given(job, batch->members.varied_count, batch->members.varied);
    note_given(job, job->schedule.input_count, job->schedule.inputs);
    if (batch->statuses != NULL && job->task != DPI_INTERVALS) {
        memset(batch->statuses, 0, batch->members.count * sizeof *batch->statuses);
    }
    static void (*const kernels[])(dpi_lockstep *) = {
        DPI_BY_INSTRUCTION_SET(dpi_run_lockstep_scalar, dpi_run_lockstep_vector128,
                               dpi_run_lockstep_avx2, dpi_run_lockstep_avx512)};
    const bool has_tangent =
        job->by_count > 0 || job->task == DPI_INTERVALS || job->task == DPI_INDICATORS;
    const dpi_instruction_set set = dpi_kernel_for(batch->run, has_tangent);
    /* A lone member would only wait for a wide vector. */
    const bool alone = batch->members.count == 1 && job->task != DPI_INTERVALS;
    kernels[alone ? DPI_SCALAR : set](job);
}

dp_status dpi_check_differentiable(const dpi_run *run, char *message) {
    if (!run->model.traits.has_series) {
        return DPI_FAIL(message, DP_ERROR_UNSUPPORTED,
                        "a force callback has no exact derivatives: give the force as a formula");
    }
    const double factor = run->settings.option[DP_OPTION_DAMPING_FACTOR];
    return factor == 1
               ? DP_OK
               : DPI_FAIL(message, DP_ERROR_UNSUPPORTED,
                          "damping_factor = %.15g belongs to a fixed step, which the tangent "
                          "equations do not take: use drag1 and drag2",
                          factor);
}

dp_status dpi_model_of_member(dpi_lockstep *job, const double *values, dpi_model *model) {
    *model = job->batch.run->model;
    const dpi_formula *formula = model->parameters.formula;
    for (int slot = 0; slot < DPI_SLOT_COUNT; slot++) {
        DPI_TRY(dpi_check_parameter(formula, dpi_id_of(slot), values[slot], job->batch.cause));
        model->parameters.value[slot] = values[slot];
    }
    return dpi_derive_model(model, job->batch.cause);
}

void dpi_fail_member(dpi_lockstep *job, size_t index, dp_status status) {
    dp_status *statuses = job->batch.statuses;
    if (statuses != NULL && statuses[index] == DP_OK) {
        statuses[index] = status;
    }
    if (job->task != DPI_INTERVALS || job->batch.outcome == DP_OK) {
        dpi_note_failure(&job->batch, index, status);
    }
}
