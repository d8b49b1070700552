#include "base/exact.h"

#include "ensemble/lockstep.h"

#ifdef DPI_VECTOR128_NAME
#define LANE_WIDTH 2
#include "ensemble/batch_lanes.h"
#include "ensemble/tasks_lanes.h"

void dpi_run_batch_vector128(dpi_batch *batch) {
    lane_run_batch(batch);
}

void dpi_run_lockstep_vector128(dpi_lockstep *job) {
    lane_run_task(job);
}
#endif
