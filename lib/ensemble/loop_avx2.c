#include "base/exact.h"

#include "ensemble/job.h"

#ifdef DPI_HAVE_AVX
DPI_BEGIN_TARGET("avx2")
#define LANE_WIDTH 4
#define LANE_LAYOUT avx2
#include "ensemble/passes_lanes.h"

bool dpi_run_lanes_avx2(dpi_job *job) {
    return lane_run_job(job);
}
DPI_END_TARGET
#endif
