/* Plans a job, and picks the kernel for it. */
#include "base/exact.h"

#include "ensemble/job.h"

#include "math/elementary_lanes.h"

/* Takes the widest instruction set that has room for the job. */
static void run_kernel(dpi_job *job) {
    static bool (*const kernels[])(dpi_job *) = {DPI_BY_WIDE_SET(
        dpi_run_lanes_scalar, dpi_run_lanes_vector128, dpi_run_lanes_avx2, dpi_run_lanes_avx512)};
    /* A lone member would only wait for a wide vector. */
    int set = job->item_count - job->first_item == 1
                  ? DPI_SCALAR
                  : (int)job->system->run.step.stepper.instruction_set;
    while (!kernels[set](job) && set > DPI_SCALAR) {
        set--;
    }
}

static void run_lanes(dpi_job *job) {
    const dpi_run *run = &job->system->run;
    const bool varied = dpi_variation_count(job) > 0;
    const dpi_formula *formula = run->model.parameters.formula;
    const dpi_tape *tape = formula == NULL ? NULL : varied ? &formula->varied : &formula->tape;
    const dpi_taylor_plan *plan = &job->plan;
    job->plan = run->step.stepper.taylor;
    dpi_plan_for_tape(tape, &job->plan);
    if (job->task == DPI_INDICATORS) {
        dpi_plan_for_growth(&run->model, &job->plan);
    }
    for (int n = 4; n <= plan->order && dpi_cuts_steps(job); n += 2) {
        job->strides[n] = lane_rough_exp2(-plan->log2_stride * (plan->order + 1) / (n + 1));
    }
    job->tape = tape;
    run_kernel(job);
}

void dpi_run_items(dpi_job *job, size_t from, size_t to) {
    job->first_item = from;
    job->item_count = to;
    job->passes_done = 0;
    job->pass_share = (double)to / (double)job->members.count;
    run_lanes(job);
}

dp_status dpi_run_job(dpi_job *job) {
    const dpi_run *run = &job->system->run;
    job->item_count = job->members.count;
    job->column_count = job->by_count;
    job->pass_share = 1;
    if (job->statuses != NULL) {
        memset(job->statuses, 0, job->members.count * sizeof *job->statuses);
    }
    const bool takes_any_method = job->task <= DPI_FOLLOW && !job->needs_series;
    if (takes_any_method && dpi_method_in_use(&run->settings, &run->model) != DPI_TAYLOR) {
        dpi_run_singly(job);
    } else if (job->task == DPI_INTERVALS) {
        /* The motion comes first. After it, the intervals are independent, and can fill the lanes.
         */
        job->task = DPI_FOLLOW;
        job->column_count = 0;
        job->pass_share = 0.125;
        run_lanes(job);
        job->task = DPI_INTERVALS;
        job->item_count *= job->time_count - 1;
        job->column_count = job->width + job->by_count;
        job->pass_share = 1 - job->passes_done;
        run_lanes(job);
    } else {
        run_lanes(job);
    }
    return dpi_report(job->system, job->outcome, &job->failure);
}
