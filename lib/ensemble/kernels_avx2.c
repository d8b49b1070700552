#include "base/exact.h"

#include "ensemble/lockstep.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx2")
#define LANE_WIDTH 4
#include "ensemble/batch_lanes.h"
#include "ensemble/tasks_lanes.h"

void dpi_run_batch_avx2(dpi_batch *batch) {
    lane_run_batch(batch);
}

void dpi_run_lockstep_avx2(dpi_lockstep *job) {
    lane_run_task(job);
}
DPI_END_TARGET
#endif
