#include "base/exact.h"

#include "ensemble/batch.h"

#ifdef DPI_VECTOR128_NAME
#define LANE_WIDTH 2
#include "ensemble/batch_lanes.h"

void dpi_run_batch_vector128(dpi_batch *batch) {
    lane_run_batch(batch);
}
#endif
