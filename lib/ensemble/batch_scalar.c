#include "base/exact.h"

#include "ensemble/batch.h"

#define LANE_WIDTH 1
#include "ensemble/batch_lanes.h"

void dpi_run_batch_scalar(dpi_batch *batch) {
    lane_run_batch(batch);
}
