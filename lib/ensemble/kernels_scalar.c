#include "base/exact.h"

#include "ensemble/lockstep.h"

#define LANE_WIDTH 1
#include "ensemble/batch_lanes.h"
#include "ensemble/tasks_lanes.h"

void dpi_run_batch_scalar(dpi_batch *batch) {
    lane_run_batch(batch);
}

void dpi_run_lockstep_scalar(dpi_lockstep *job) {
    lane_run_task(job);
}
