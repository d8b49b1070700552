#include "base/exact.h"

#include "ensemble/batch.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx2")
#define LANE_WIDTH 4
#include "ensemble/batch_lanes.h"

void dpi_run_batch_avx2(dpi_batch *batch) {
    lane_run_batch(batch);
}
DPI_END_TARGET
#endif
